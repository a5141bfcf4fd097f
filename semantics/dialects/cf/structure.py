"""Lowers a reducible graph of blocks to nested `If`s and loops, following its dominator tree.

The blocks that a block dominates are lowered within its scope, so they see its values. Where control may
leave for one of several blocks, it carries a selector and the arguments of each, the unused ones as poison.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from semantics.core.expressions import Expr, Var, equal
from semantics.core.program import Fault
from semantics.core.types import BOOL, Array, Int
from semantics.dialects import Lowering, Operation, Region, core_type, shape_of
from semantics.dialects.cf.counted import CountedLoop, counted_loop
from semantics.dialects.cf.graph import RETURN, Graph
from semantics.dialects.cf.ops import Edge
from semantics.representation import carried_shape
from semantics.syntax.ir import Block
from semantics.syntax.types import Type


@dataclass(frozen=True, slots=True)
class _Jump:
    """Where control goes next: to the target whose place in the graph's order is `selector`."""

    selector: Expr
    arguments: dict[Block, list[Var]]


def lower_graph(
    cx: Lowering, region: Region, arguments: Sequence[Expr], yields: Sequence[Type] | None
) -> list[Var]:
    if yields is None:
        raise cx.unsupported(f"a branch within {cx.op.name}")
    graph = Graph(region)
    cx.op.check(graph.entry not in graph.back_edges, "the entry block cannot be branched to")
    structure = _Structure(cx, graph, yields)
    values = [each if isinstance(each, Var) else cx.let(each) for each in arguments]
    return structure.pack(structure.run(graph.entry, values), [RETURN])


class _Structure:
    def __init__(self, cx: Lowering, graph: Graph, yields: Sequence[Type]) -> None:
        self.cx = cx
        self.graph = graph
        self.yields = yields

    def jump(self, target: Block, arguments: Sequence[Var]) -> _Jump:
        return _Jump(self.graph.order[target], {target: list(arguments)})

    def run(self, root: Block, arguments: Sequence[Var]) -> _Jump:
        """Lower the blocks that `root` dominates."""
        return self._follow(root, self._enter(root, arguments))

    def _follow(self, root: Block, jump: _Jump) -> _Jump:
        while inner := [
            each for each in jump.arguments if each is not root and self.graph.dominates(root, each)
        ]:
            target = min(inner, key=self.graph.order.__getitem__)
            if len(jump.arguments) == 1:
                jump = self._enter(target, jump.arguments[target])
            else:
                jump = self._perhaps_run(target, jump)
        return jump

    def _perhaps_run(self, target: Block, jump: _Jump) -> _Jump:
        others = {block: values for block, values in jump.arguments.items() if block is not target}
        return self._either(
            equal(jump.selector, self.graph.order[target]),
            lambda: self.run(target, jump.arguments[target]),
            lambda: _Jump(jump.selector, others),
            self.graph.exits[target] | set(others),
        )

    def _either(
        self,
        condition: Expr,
        then: Callable[[], _Jump],
        otherwise: Callable[[], _Jump],
        targets: Collection[Block],
    ) -> _Jump:
        ordered = sorted(targets, key=self.graph.order.__getitem__)
        with self.cx.deeper():
            values = self.cx.branch(
                condition, lambda: self.pack(then(), ordered), lambda: self.pack(otherwise(), ordered)
            )
        return self._unpack(values, ordered)

    def _types(self, target: Block) -> Sequence[Type]:
        return self.yields if target is RETURN else [argument.type for argument in target.arguments]

    def pack(self, jump: _Jump, targets: Sequence[Block]) -> list[Var]:
        values = []
        for target in targets:
            values += jump.arguments.get(target) or [self._unused(type) for type in self._types(target)]
        return [*values, self.cx.let(jump.selector)] if len(targets) > 1 else values

    def _unpack(self, values: Sequence[Var], targets: Sequence[Block]) -> _Jump:
        remaining = iter(values)
        arguments = {target: list(islice(remaining, len(self._types(target)))) for target in targets}
        if len(targets) > 1:
            return _Jump(self.cx.expr(values[-1]), arguments)
        return _Jump(self.graph.order[targets[0]] if targets else 0, arguments)

    def _unused(self, type: Type) -> Var:
        held = core_type(type)
        if isinstance(held, Array):
            return self.cx.allocate(held.element, [size or 0 for size in shape_of(type)])
        return self.cx.poison(held)

    def _enter(self, block: Block, arguments: Sequence[Var]) -> _Jump:
        if block not in self.graph.back_edges:
            return self._step(block, arguments)
        with self.cx.deeper():
            loop = self._counted(block)
            return self._count(loop, arguments) if loop else self._repeat(block, arguments)

    def _step(self, block: Block, arguments: Sequence[Var]) -> _Jump:
        cx, last = self.cx, self.cx.enter(block, arguments)
        if last is None:
            raise cx.op.error("one of its blocks has no terminator")
        with cx.at(last):
            if last.name == "ub.unreachable":
                cx.require(0, Fault.ASSERTION, "unreachable code is reached")
                return _Jump(0, {})
            edges = self.graph.edges[block]
            if not edges:
                return self.jump(RETURN, cx.yielded(last, self.yields))
            if len(edges) == 1:
                return self.jump(edges[0].target, cx.all(edges[0].arguments))
            return self._choose(
                self._conditions(last), edges if last.name == "cf.cond_br" else edges[1:] + edges[:1]
            )

    def _conditions(self, branch: Operation) -> list[Expr]:
        tested = branch["condition" if branch.name == "cf.cond_br" else "flag"]
        value, type = self.cx.index(tested), core_type(tested.type)
        assert isinstance(type, Int)
        if branch.name == "cf.cond_br":
            branch.check(type == BOOL, "its condition must be i1")
            return [value]
        cases = branch.integers("case_values")
        branch.check(len(cases) + 1 == len(branch.successors), "it needs one value for each case")
        return [equal(value, type.wrap(case)) for case in cases]

    def _choose(self, conditions: Sequence[Expr], edges: Sequence[Edge]) -> _Jump:
        """Take the first edge whose condition holds, or else the last edge."""
        if not conditions:
            return self._take(edges[0])
        targets = set().union(*(self._reach(edge.target) for edge in edges))
        return self._either(
            conditions[0],
            lambda: self._take(edges[0]),
            lambda: self._choose(conditions[1:], edges[1:]),
            targets,
        )

    def _inlined(self, target: Block) -> bool:
        return len(self.graph.entries[target]) == 1 and target not in self.graph.back_edges

    def _reach(self, target: Block) -> set[Block]:
        return self.graph.exits[target] if self._inlined(target) else {target}

    def _take(self, edge: Edge) -> _Jump:
        follow = self.run if self._inlined(edge.target) else self.jump
        return follow(edge.target, self.cx.all(edge.arguments))

    def _repeat(self, head: Block, arguments: Sequence[Var]) -> _Jump:
        """What follows the loop is dominated by its head too, and so runs within the last iteration."""
        cx, targets = self.cx, [head, *sorted(self.graph.exits[head], key=self.graph.order.__getitem__)]

        def iteration(carried: Sequence[Var]) -> list[Var]:
            jump = self._follow(head, self._step(head, carried[: len(arguments)]))
            return [cx.let(equal(jump.selector, self.graph.order[head]), BOOL), *self.pack(jump, targets)]

        shapes = [carried_shape(type) for target in targets for type in self._types(target)]
        final = self._unpack(
            cx.repeat(iteration, self.pack(self.jump(head, arguments), targets), shapes), targets
        )
        del final.arguments[head]
        return final

    def _counted(self, head: Block) -> CountedLoop | None:
        branch, graph = head.operations[-1], self.graph
        if branch.name != "cf.cond_br":
            return None
        stay, leave = graph.edges[head]
        if len(graph.entries[stay.target]) != 1 or stay.target is head or leave.target is head:
            return None
        inside = all(graph.dominates(stay.target, source) for source, _ in graph.back_edges[head])
        if not inside or graph.exits[stay.target] != {head}:
            return None
        passed = [edge.arguments for _, edge in graph.back_edges[head]]
        return counted_loop(
            self.cx, head, branch["condition"], head.arguments, graph.subtree(stay.target), passed
        )

    def _count(self, loop: CountedLoop, arguments: Sequence[Var]) -> _Jump:
        cx, head = self.cx, loop.head
        stay, leave = self.graph.edges[head]

        def iteration(values: Sequence[Var]) -> list[Var]:
            cx.enter(head, values)
            return self.pack(self.run(stay.target, cx.all(stay.arguments)), [head])

        with cx.at(head.operations[-1]):
            cx.enter(head, loop.lower(cx, arguments, iteration))
            return self.jump(leave.target, cx.all(leave.arguments))
