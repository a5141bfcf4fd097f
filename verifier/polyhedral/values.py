"""Builds the value graph: where each variable's value comes from."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import blake2b
from typing import TYPE_CHECKING

import islpy as isl

from semantics.core.expressions import Var
from semantics.core.program import (
    Apply,
    Constant,
    Effect,
    Event,
    If,
    Inspect,
    Let,
    Load,
    Loop,
    Property,
    Table,
    UnsupportedError,
)
from semantics.core.types import INDEX, Array, Float, Int, Type
from verifier.polyhedral import forms
from verifier.polyhedral.domains import StaleModelError
from verifier.polyhedral.expressions import Expressions
from verifier.polyhedral.graph import (
    Index,
    Input,
    Literal,
    Node,
    Operand,
    Operation,
    Pending,
    Piece,
    Poison,
    Reference,
    Source,
    follow,
    merged,
    only,
    through,
)
from verifier.polyhedral.neutral import Neutrals, passed_operand
from verifier.polyhedral.relations import SET, agreeing, earlier_instances, identity, pairs, union_of_sets
from verifier.polyhedral.scopes import Allocation, Scope, Site
from verifier.polyhedral.shortcuts import skip_cycle

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model


class Values:
    def __init__(self, model: Model, neutrals: Neutrals | None) -> None:
        self._model = model
        self._sources: dict[Var, Source] = {}
        self._open: set[Var] = set()
        self._invariant: set[Var] = set()
        self._literals: dict[tuple[Type, int], Literal] = {}
        self._poisons: dict[Type, Poison] = {}
        self._initial: dict[Allocation, Node] = {}
        self._addresses: dict[Var, Reference] = {}
        self._neutrals = neutrals
        self._expressions = Expressions(model)
        self.expression = self._expressions.integer
        self.condition = self._expressions.condition
        self.computed = self._expressions.operation

    @property
    def has_poison(self) -> bool:
        return bool(self._poisons)

    def _points(self, scope: Scope | None = None) -> isl.Set:
        return self._model.domains.of(scope or self._model.structure.top).points

    def literal(self, kind: Type, bits: int) -> Literal:
        if (kind, bits) not in self._literals:
            self._literals[kind, bits] = Literal(kind, self._points(), 0, bits=bits)
        return self._literals[kind, bits]

    def poison(self, kind: Type) -> Poison:
        if kind not in self._poisons:
            self._poisons[kind] = Poison(kind, self._points(), 0)
        return self._poisons[kind]

    def initial(self, allocation: Allocation, kind: Type) -> Node:
        """What an allocation holds before anything writes it."""
        made = allocation.site.statement if allocation.site else None
        if made is not None and not isinstance(made, Table):
            return self.poison(kind)
        if allocation not in self._initial:
            rank = allocation.variable.array.rank
            cells = self._model.context.convert.set(forms.TRUE, rank)
            if made is None:
                self._initial[allocation] = Input(kind, cells, rank, key=allocation.key)
            else:
                self._initial[allocation] = self._table(made, kind, cells)
        return self._initial[allocation]

    def _table(self, table: Table, kind: Type, cells: isl.Set) -> Node:
        contents, rank = table.contents, len(table.shape)
        if isinstance(contents, str):
            return Input(kind, cells, rank, table.origin, key=(contents, table.shape, kind))
        data = repr(contents.tolist()).encode() if contents.dtype.hasobject else contents.tobytes()
        first = data[: contents.itemsize]
        if contents.size and not contents.dtype.hasobject and data == first * contents.size:
            if isinstance(kind, Int):
                return self.literal(kind, int(contents.flat[0]))
            if isinstance(kind, Float):
                return self.literal(kind, int(contents.flat[:1].view(f"uint{kind.width}")[0]))
        key = (blake2b(data).digest(), contents.shape, kind)
        points = cells if contents.ndim else self._points()
        return Input(kind, points, contents.ndim, table.origin, key=key, contents=contents)

    def source(self, variable: Var) -> Source:
        """Holds a `Pending` node only while the source of that node's variable is being worked out."""
        if variable not in self._sources:
            scope = self._model.structure.scope_of[variable]
            points = self._points(scope)
            if variable not in self._sources:
                pending = Pending(variable.type, points, scope.depth, variable=variable)
                self._sources[variable] = only(pending)
                self._open.add(variable)
                found = self.settled(self._derive(variable, scope, points), points)
                self._open.remove(variable)
                self._sources[variable] = self._without_cycle(pending, found)
        source = self._sources[variable]
        if any(isinstance(node, Pending) for node, _ in source):
            source = self.settled(source, self._points(self._model.structure.scope_of[variable]))
            self._sources[variable] = source
        return source

    def settled(self, source: Source, points: isl.Set) -> Source:
        """Replaces the pending nodes whose variables now have a source."""
        ready = [isinstance(node, Pending) and node.variable not in self._open for node, _ in source]
        if not any(ready):
            return source
        pieces: list[Piece] = []
        for piece, replace in zip(source, ready, strict=True):
            node, function = piece
            if replace and isinstance(node, Pending) and function is None:
                return self.source(node.variable)
            relation = follow(identity(points), piece)
            if replace and isinstance(node, Pending):
                pieces += through(relation, self.source(node.variable))
            else:
                pieces.append((node, relation))
        return merged(pieces)

    def _without_cycle(self, pending: Pending, source: Source) -> Source:
        """Resolves a variable that is sometimes just its own earlier value."""
        steps = [function for node, function in source if node is pending]
        if not steps:
            return source
        assert steps[0] is not None
        here = identity(pending.domain)
        exits = [(piece[0], follow(here, piece)) for piece in source if piece[0] is not pending]
        if (resolved := skip_cycle(follow(here, (pending, steps[0])), exits)) is not None:
            return resolved

        def operands() -> tuple[Operand, ...]:
            return (Operand(self.settled(source, pending.domain)),)

        return only(
            Operation(pending.type, pending.domain, pending.depth, primitive="copy", find_operands=operands)
        )

    def _derive(self, variable: Var, scope: Scope, points: isl.Set) -> Source:
        model, kind = self._model, variable.type
        site = model.structure.definition.get(variable)
        match statement := site.statement if site else None:
            case Constant(value=value):
                return only(self.literal(kind, value))
            case Apply(primitive="poison"):
                return only(self.poison(kind))
            case Apply() if site:
                return self._apply(statement, site)
            case Let() if site:
                return self._expressions.let(statement, site)
            case Inspect() if site:
                return self._inspect(statement, site)
            case Load() if site:
                return self._load(statement, site)
            case Event() if site:
                return self._event(statement, site)
            case If() if site:
                return self._branch_result(statement, site, statement.results.index(variable))
            case Loop() if site and variable in statement.carried:
                return self._carried(statement, site, statement.carried.index(variable))
            case Loop() if site and variable in statement.results:
                return self._loop_result(statement, site, statement.results.index(variable))
            case Loop(origin):
                return only(
                    Index(kind, points, scope.depth, origin, form=model.domains.loop_variables[variable])
                )
        if isinstance(kind, Array):
            return only(Reference(kind, points, scope.depth, array=variable))
        return only(Input(kind, points, 0, key=model.structure.parameters[variable].key))

    def _operation(self, site: Site, result: Var, name: str, operands: Iterable[Var | Source]) -> Operation:
        def find() -> tuple[Operand, ...]:
            sources = [self.source(each) if isinstance(each, Var) else each for each in operands]
            return tuple([Operand(self.settled(each, self._points(site.scope))) for each in sources])

        statement, scope = site.statement, site.scope
        flags = statement.flags if isinstance(statement, Apply) else frozenset()
        variable = result if isinstance(statement, Apply) else None
        return Operation(
            result.type,
            self._points(scope),
            scope.depth,
            statement.origin,
            primitive=name,
            find_operands=find,
            flags=flags,
            variable=variable,
        )

    def _apply(self, statement: Apply, site: Site) -> Source:
        if statement.primitive == "select" and not statement.flags:
            selector, then, otherwise = statement.operands
            form = self._model.indices.form(selector)
            if form is not None and (isinstance(then.type, Array) or self._model.context.is_control(form)):
                domain, taken = self._model.domains.of(site.scope), forms.nonnegative(form - 1)
                self._model.context.note_branch(taken)
                return self._cases(
                    [(domain.where(taken), then), (domain.where(forms.negated(taken)), otherwise)]
                )
        if isinstance(statement.result.type, Array):
            raise StaleModelError(choice=statement.result)
        if (passed := passed_operand(self._model, statement)) is not None:
            return self.source(passed)
        node = self._operation(site, statement.result, statement.primitive, statement.operands)
        if self._neutrals is None or not (idle := self._neutrals.idle_steps(statement)):
            return only(node)
        working = identity(node.domain.subtract(union_of_sets(steps for steps, _ in idle)))
        return merged([(node, working), *self._cases(idle)])

    def _cases(self, cases: list[tuple[isl.Set, Var]]) -> Source:
        taken = [(points, value) for points, value in cases if not points.is_empty()]
        return merged(
            piece for points, value in taken for piece in through(identity(points), self.source(value))
        )

    def _branch_result(self, branch: If, site: Site, slot: int) -> Source:
        then, otherwise = branch.then.results[slot], branch.otherwise.results[slot]
        if then is otherwise or (isinstance(then.type, Array) and self._pass_one_array(then, otherwise)):
            return self.source(then)
        if self._model.domains.is_data_dependent(site):
            if isinstance(then.type, Array):
                raise StaleModelError(choice=branch.results[slot])
            operands = (self.condition(branch.condition, site), then, otherwise)
            return only(self._operation(site, branch.results[slot], "select", operands))
        return self._cases([(self._points(site.inner[0]), then), (self._points(site.inner[1]), otherwise)])

    def _pass_one_array(self, first: Var, second: Var) -> bool:
        """Whether inner loops and branches only hand both on from one array of an enclosing block."""
        match self.source(first), self.source(second):
            case [(one, None)], [(other, None)]:
                return one is other
        return False

    def _carried(self, loop: Loop, site: Site, slot: int) -> Source:
        variable, points = loop.carried[slot], self._points(site.inner[0])
        passed = self.source(loop.body.results[slot])
        match passed:
            case [(Pending(variable=same), None)] if same is variable:
                self._invariant.add(variable)
                return self.source(loop.initial[slot])
        previous = earlier_instances(points, site.scope.depth).lexmax().coalesce()
        first = identity(points.subtract(previous.domain()).coalesce())
        return merged([*through(first, self.source(loop.initial[slot])), *through(previous, passed)])

    def _loop_result(self, loop: Loop, site: Site, slot: int) -> Source:
        self.source(loop.carried[slot])
        if loop.carried[slot] in self._invariant:
            return self.source(loop.initial[slot])
        outer = self._points(site.scope)
        last = agreeing(pairs(outer, self._points(site.inner[0])), site.scope.depth).lexmax().coalesce()
        skipped = identity(outer.subtract(last.domain()).coalesce())
        final = through(last, self.source(loop.body.results[slot]))
        return merged([*final, *through(skipped, self.source(loop.initial[slot]))])

    def _load(self, load: Load, site: Site) -> Source:
        access, kind = self._model.places.access(site), load.result.type

        def contents() -> Source:
            read = self._model.dataflow.read
            parts = [
                read(each, cells, site.scope, site.position, kind) for each, cells in access.cells.items()
            ]
            return parts[0] if len(parts) == 1 else merged(piece for part in parts for piece in part)

        if not access.dynamic:
            return contents()

        def operands() -> tuple[Operand, ...]:
            positions = [Operand(self.expression(subscript, site)) for subscript in access.dynamic]
            return (*positions, Operand(contents(), access.instances))

        points, depth = self._points(site.scope), site.scope.depth
        return only(Operation(kind, points, depth, load.origin, primitive="gather", find_operands=operands))

    def _event(self, event: Event, site: Site) -> Source:
        def operands() -> tuple[Operand, ...]:
            scopes = [self._model.structure.scope_of[each] for each in event.operands]
            return tuple(
                Operand(self.source(each), self._points(scope) if scope.depth > site.scope.depth else None)
                for each, scope in zip(event.operands, scopes, strict=True)
            )

        points, name = self._points(site.scope), f"event {event.name}"
        kind, depth = event.results[0].type, points.dim(SET)
        flags = frozenset({"pure"} if event.effect is Effect.PURE else ())
        return only(
            Operation(kind, points, depth, event.origin, primitive=name, find_operands=operands, flags=flags)
        )

    def _inspect(self, statement: Inspect, site: Site) -> Source:
        if statement.property is Property.ADDRESS:
            if self._model.structure.may_be_shifted(statement.array):
                raise UnsupportedError("the pointer of a view of bytes is used", statement.origin)
            return self.address(statement.array)
        pieces: list[Piece] = []
        for piece in self.source(statement.array):
            view, function = piece
            if not isinstance(view, Reference):
                raise UnsupportedError("which buffer is inspected depends on data", statement.origin)
            value = self._model.places.inspect(view.array, statement.property, statement.dimension)
            source = self._expressions.exact(
                value, self._model.structure.scope_of[view.array], statement.origin
            )
            if function is None:
                return source
            pieces += through(follow(identity(self._points(site.scope)), piece), source)
        return merged(pieces)

    def address(self, array: Var, seen: tuple[Var, ...] = ()) -> Source:
        """The allocation under a view, and the iteration that made it."""
        structure = self._model.structure
        roots = structure.roots(array)
        base = self._model.places.base(array) if len(roots) > 1 or roots[0].carried else roots[0].variable
        points = self._points(structure.scope_of[base])
        if base in structure.allocations:
            if base not in self._addresses:
                depth = structure.allocations[base].depth
                self._addresses[base] = Reference(INDEX, points, depth, array=base, address=True)
            return only(self._addresses[base])
        pieces: list[Piece] = []
        for piece in self.source(base):
            if not isinstance(piece[0], Reference) or base in seen:
                origin = structure.definition[base].statement.origin
                raise UnsupportedError("which buffer is meant depends on data", origin)
            pieces += through(follow(identity(points), piece), self.address(piece[0].array, (*seen, base)))
        return merged(pieces)
