"""Recognises `while (i < n) { ...; i += step; }`, which the prover handles far better as a `Loop`.

The two differ where the counter wraps or does not go up. Unless types and constants rule that out, a test at
run time chooses between a `Loop` and a `While`. The sizes on which *before* is defined often settle it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from semantics.core.expressions import Expr, Var, all_of, any_of, at_most, below, ceildiv, maximum
from semantics.core.pair import SIZE_LIMIT
from semantics.core.program import Axis
from semantics.core.types import Int
from semantics.dialects import Lowering, Operation, Value
from semantics.dialects.arith.scalars import INTEGER_PREDICATES
from semantics.representation import carried_shape
from semantics.syntax.attributes import Attribute, IntegerAttr, StringAttr
from semantics.syntax.ir import Block

_LESS: dict[Attribute | None, str] = {
    spelling: name
    for name in ("slt", "ult")
    for spelling in (StringAttr(name), IntegerAttr(INTEGER_PREDICATES.index(name)))
}

Body = Callable[[Sequence[Var]], Sequence[Var]]


class _Wrapping:
    """Marks the `While` form. Loops inside it get no second form, or each level would double the code."""


@dataclass(frozen=True, slots=True)
class CountedLoop:
    head: Block
    position: int
    """Which of the carried values is the counter."""
    predicate: str
    bound: Var
    step: Expr

    def lower(self, cx: Lowering, initial: Sequence[Var], body: Body) -> list[Var]:
        """`body` maps all carried values to the next. Gives them as the failing test sees them."""
        lower, upper = cx.expr(initial[self.position]), cx.expr(self.bound)
        counts = self._counts(cx, lower, upper)
        if counts != 1 and cx.enclosing(_Wrapping) is not None:
            counts = 0

        def either() -> list[Var]:
            return cx.branch(
                counts, lambda: self._count(cx, initial, body), lambda: self._repeat(cx, initial, body)
            )

        # A step that is never added may be poison.
        entered = 1 if isinstance(self.step, int) else below(lower, upper)
        return cx.branch(entered, either, lambda: initial)

    def _counts(self, cx: Lowering, lower: Expr, upper: Expr) -> Expr:
        """A condition under which the counter goes up and stays within the signed range."""
        assert isinstance(self.bound.type, Int)
        highest, second = self.bound.type.highest, lower + self.step
        most = SIZE_LIMIT if upper in cx.argument_sizes else highest
        fits = any_of(
            at_most(upper - 1 + self.step, highest),
            at_most(most - 1 + self.step, highest) if isinstance(self.step, int) else 0,
            at_most(upper, lower),
            all_of(at_most(upper, second), at_most(second, highest)),
        )
        signed = 1 if self.predicate == "slt" else all_of(at_most(0, lower), at_most(0, upper))
        return all_of(at_most(1, self.step), fits, signed)

    def _count(self, cx: Lowering, initial: Sequence[Var], body: Body) -> list[Var]:
        at = self.position
        counter, lower, upper = Var(self.bound.type), cx.expr(initial[at]), cx.expr(self.bound)

        def iteration(others: Sequence[Var]) -> list[Var]:
            following = body([*others[:at], counter, *others[at:]])
            return [*following[:at], *following[at + 1 :]]

        shapes = [carried_shape(argument.type) for argument in self.head.arguments]
        del shapes[at]
        axis = Axis(counter, lower, upper, self.step)
        results = cx.loop([axis], iteration, [*initial[:at], *initial[at + 1 :]], shapes)
        trips = ceildiv(maximum(upper - lower, 0), self.step)
        return [*results[:at], cx.let(lower + trips * self.step, counter.type), *results[at:]]

    def _repeat(self, cx: Lowering, initial: Sequence[Var], body: Body) -> list[Var]:
        def iteration(values: Sequence[Var]) -> list[Var]:
            go_on = cx.apply(self.predicate, values[self.position], self.bound)
            return [go_on, *cx.branch(go_on, lambda: body(values), lambda: values)]

        with cx.providing(_Wrapping()):
            return cx.repeat(iteration, initial, [carried_shape(each.type) for each in self.head.arguments])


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
    predicate = _LESS.get(test.attributes.get("predicate")) if len(test.attributes) == 1 else None
    if test.name != "arith.cmpi" or test.results != [condition] or predicate is None:
        return None
    if (
        test["lhs"] not in head.arguments
        or test["rhs"] in head.arguments
        or test["lhs"].type != test["rhs"].type
    ):
        return None
    position, bound = head.arguments.index(test["lhs"]), cx.peek(test["rhs"])
    if not isinstance(bound.type, Int) or bound.type.width < 2:
        return None
    if any(len(values) != len(current) for values in passed):
        return None
    definitions = {result: op for block in body for op in block.operations for result in op.results}
    arguments = {argument for block in (head, *body) for argument in block.arguments} | {condition}
    steps = {_step(cx, definitions, arguments, current[position], values[position]) for values in passed}
    step = steps.pop()
    if steps or step is None or (predicate == "ult" and not isinstance(step, int)):
        return None
    return CountedLoop(
        head, position, predicate, bound, bound.type.wrap(step) if isinstance(step, int) else step
    )


def _step(
    cx: Lowering, definitions: dict[Value, Operation], arguments: set[Value], counter: Value, following: Value
) -> Expr | None:
    increment = definitions.get(following)
    if increment is None or increment.name != "arith.addi" or "nuw" in increment.flags("overflowFlags"):
        return None
    others = [value for value in increment.operands if value is not counter]
    if len(others) != 1 or others[0] in arguments:
        return None
    inner = definitions.get(others[0])
    if inner is None:
        return cx.index(others[0])
    value = inner.attributes.get("value") if inner.name == "arith.constant" else None
    return value.value if isinstance(value, IntegerAttr) else None
