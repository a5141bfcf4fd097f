"""`softmax`, as the four loop nests into which MLIR 22 decomposes it."""

from __future__ import annotations

import math

from semantics.core.expressions import Var
from semantics.core.types import Float
from semantics.dialects import Lowering, Operation, op
from semantics.dialects.linalg.structured import verify_destinations
from semantics.syntax.types import TensorType


def _reduce(cx: Lowering, source: Var, dimension: int, primitive: str, neutral: float) -> Var:
    sizes, element = cx.sizes(source), source.array.element
    start = cx.constant(element, neutral)
    totals = cx.generate(element, sizes[:dimension] + sizes[dimension + 1 :], lambda _: start)
    with cx.nest(sizes, [at != dimension for at in range(len(sizes))]) as index:
        row = index[:dimension] + index[dimension + 1 :]
        cx.store(cx.apply(primitive, cx.load(source, index), cx.load(totals, row)), totals, row)
    return totals


@op(
    "linalg.softmax",
    "attr-dict dimension ( $dimension:integer ) ins ( %ins : type(ins) ) outs ( %outs : type(outs) ) "
    "(? -> types(results) )?",
)
def softmax(cx: Lowering, op: Operation) -> list[Var]:
    verify_destinations(op)
    dimension, given, wanted = op.integer("dimension"), op.shaped(op["ins"]), op.shaped(op["outs"])
    op.check(given.element == wanted.element, "its operands must have one element type")
    op.check(
        given.rank == wanted.rank
        and all(None in pair or pair[0] == pair[1] for pair in zip(given.shape, wanted.shape, strict=True)),
        "its operands must have compatible shapes",
    )
    op.check(0 <= dimension < given.rank, f"'dimension' must be in [0, {given.rank})")
    source, target = cx[op["ins"]], cx[op["outs"]]
    sizes, element = cx.sizes(source), source.array.element
    if not isinstance(element, Float) or len(sizes) != given.rank:
        raise cx.unsupported(f"the softmax of {given.element}")
    cx.require_same_sizes(sizes, cx.sizes(target))

    def against_row(primitive: str, array: Var, totals: Var, index: tuple[Var, ...]) -> Var:
        row = index[:dimension] + index[dimension + 1 :]
        return cx.apply(primitive, cx.load(array, index), cx.load(totals, row))

    peaks = _reduce(cx, source, dimension, "maxnumf", math.nan)
    powers = cx.generate(element, sizes, lambda at: cx.apply("exp", against_row("subf", source, peaks, at)))
    sums = _reduce(cx, powers, dimension, "addf", 0)
    if isinstance(wanted, TensorType):
        target = cx.clone(target)
    with cx.nest(sizes, [True] * len(sizes)) as index:
        cx.store(against_row("divf", powers, sums, index), target, index)
    return [target] * len(op.results)
