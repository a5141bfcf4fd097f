"""Recognises `while (i < n) { ...; i += step; }`, which the prover handles far better as a `Loop`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from semantics.core.expressions import Expr, Var, ceildiv, maximum
from semantics.core.pair import SIZE_LIMIT
from semantics.core.program import Axis
from semantics.core.types import Int
from semantics.dialects import Lowering, Operation, Value
from semantics.dialects.arith.scalars import INTEGER_PREDICATES
from semantics.representation import carried_shape
from semantics.syntax.attributes import IntegerAttr, StringAttr
from semantics.syntax.ir import Block

_SIGNED_LESS = (StringAttr("slt"), IntegerAttr(INTEGER_PREDICATES.index("slt")))


@dataclass(frozen=True, slots=True)
class CountedLoop:
    head: Block
    position: int
    """Which of the carried values is the counter."""
    upper: Expr
    step: int

    def lower(
        self, cx: Lowering, initial: Sequence[Var], body: Callable[[Sequence[Var]], Sequence[Var]]
    ) -> list[Var]:
        """`body` maps all carried values to the next. Gives them as the failing test sees them."""
        at = self.position
        counter, lower = Var(initial[at].type), cx.expr(initial[at])

        def iteration(others: Sequence[Var]) -> list[Var]:
            following = body([*others[:at], counter, *others[at:]])
            return [*following[:at], *following[at + 1 :]]

        shapes = [carried_shape(argument.type) for argument in self.head.arguments]
        del shapes[at]
        axis = Axis(counter, lower, self.upper, self.step)
        results = cx.loop([axis], iteration, [*initial[:at], *initial[at + 1 :]], shapes)
        trips = ceildiv(maximum(self.upper - lower, 0), self.step)
        return [*results[:at], cx.let(lower + trips * self.step, counter.type), *results[at:]]


def counted_loop(
    cx: Lowering,
    head: Block,
    condition: Value,
    current: Sequence[Value],
    body: Sequence[Block],
    passed: Sequence[Sequence[Value]],
) -> CountedLoop | None:
    """The loop that goes on while `condition`, computed by `head`, holds, if it is a counted one.

    The blocks of `body` see the carried values as `current`, and hand one of `passed` back to `head`.
    """
    if len(head.operations) != 2:
        return None
    test = head.operations[0]
    less = len(test.attributes) == 1 and test.attributes.get("predicate") in _SIGNED_LESS
    if test.name != "arith.cmpi" or test.results != [condition] or not less:
        return None
    if (
        test["lhs"] not in head.arguments
        or test["rhs"] in head.arguments
        or test["lhs"].type != test["rhs"].type
    ):
        return None
    position, bound = head.arguments.index(test["lhs"]), cx.peek(test["rhs"])
    if any(len(values) != len(current) for values in passed):
        return None
    definitions = {result: op for block in body for op in block.operations for result in op.results}
    arguments = {argument for block in (head, *body) for argument in block.arguments} | {condition}
    steps = {_step(cx, definitions, arguments, current[position], values[position]) for values in passed}
    step, upper = steps.pop(), cx.expr(bound)
    if steps or step is None or step < 1 or not isinstance(bound.type, Int) or bound.type.width < 2:
        return None
    # The last increment must not wrap, or the loop would go on.
    highest = SIZE_LIMIT if upper in cx.argument_sizes else bound.type.highest
    if (upper if isinstance(upper, int) else highest) - 1 + step > bound.type.highest:
        return None
    return CountedLoop(head, position, upper, step)


def _step(
    cx: Lowering, definitions: dict[Value, Operation], arguments: set[Value], counter: Value, following: Value
) -> int | None:
    increment = definitions.get(following)
    if increment is None or increment.name != "arith.addi" or "nuw" in increment.flags("overflowFlags"):
        return None
    others = [value for value in increment.operands if value is not counter]
    if len(others) != 1:
        return None
    inner = definitions.get(others[0])
    if inner is not None:
        value = inner.attributes.get("value") if inner.name == "arith.constant" else None
        return value.value if isinstance(value, IntegerAttr) else None
    step = cx.index(others[0]) if others[0] not in arguments else None
    return step if isinstance(step, int) else None
