"""Memory accesses whose positions depend on data: on a vector of offsets, or on how many lanes are on."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from semantics.core.expressions import Expr, Var
from semantics.core.program import Axis
from semantics.core.types import INDEX
from semantics.dialects import Lowering, Operation, Value, op
from semantics.dialects.arith.scalars import signed_value
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_same_element, check_shape, check_type, ranked
from semantics.dialects.arrays.reshapes import row_major_strides
from semantics.dialects.vector.lanes import choose, each_lane, lanes_of, result_lanewise
from semantics.dialects.vector.masks import enclosing_mask, is_on, mask_array
from semantics.dialects.vector.transfers import (
    ALIGNMENT,
    MASKED_LOAD_SYNTAX,
    MASKED_STORE_SYNTAX,
    destination,
)
from semantics.syntax.types import IndexType, IntegerType, MemRefType, VectorType


def _start(cx: Lowering, op: Operation, vector: Value) -> tuple[list[Expr], Var | None]:
    """The subscript that the accesses start from, and the mask."""
    op.check(ranked(op, op["base"]).rank, "its base needs a dimension")
    check_same_element(op, op["base"], vector)
    return cells.subscripts(cx, op, op["base"]), mask_array(cx, op["mask"], lanes_of(op, vector))


def _offsets(cx: Lowering, op: Operation, vector: Value) -> Var:
    check_shape(op, op["offsets"], lanes_of(op, vector))
    op.check(isinstance(op.shaped(op["offsets"]).element, IntegerType | IndexType), "offsets are integers")
    return cx[op["offsets"]]


def _moved(cx: Lowering, array: Var, start: Sequence[Expr], offset: Var) -> list[Expr]:
    """The subscript `offset` cells on in row-major order.

    The first dimension takes whatever is left over, so it is in bounds exactly if the position is.
    """
    sizes = cx.sizes(array)
    strides = row_major_strides(sizes)
    position = sum((at * stride for at, stride in zip(start, strides, strict=True)), signed_value(cx, offset))
    return [position // strides[0], *[position // strides[at] % sizes[at] for at in range(1, len(sizes))]]


@op(
    "vector.gather",
    f"%base [ %indices*:index ] [ %offsets ] , %mask , %pass_thru {ALIGNMENT} attr-dict"
    " : type(base) , type(offsets) , type(mask) , type(pass_thru) into type(result)",
)
def gather(cx: Lowering, op: Operation) -> Var:
    check_type(op, op["pass_thru"], op.result.type)
    (start, mask), offsets = _start(cx, op, op.result), _offsets(cx, op, op.result)
    enclosing = mask_array(cx, enclosing_mask(cx), lanes_of(op, op.result))
    array, kept = cx[op["base"]], cx[op["pass_thru"]]

    def fetch(lane: Sequence[Var]) -> Var:
        return choose(
            cx,
            is_on(cx, mask, lane),
            lambda: cx.load(array, _moved(cx, array, start, cx.load(offsets, lane))),
            lambda: cx.load(kept, lane),
        )

    def lane(at: Sequence[Var]) -> Var:
        return choose(cx, is_on(cx, enclosing, at), lambda: fetch(at), lambda: cx.poison(array.array.element))

    return result_lanewise(cx, op, lane)


@op(
    "vector.scatter",
    f"%base [ %indices*:index ] [ %offsets ] , %mask , %vector {ALIGNMENT} attr-dict"
    " : type(base) , type(offsets) , type(mask) , type(vector) (? -> type(result) )?",
)
def scatter(cx: Lowering, op: Operation) -> list[Var]:
    """Two lanes with one offset are undefined: they race."""
    (start, mask), offsets = _start(cx, op, op["vector"]), _offsets(cx, op, op["vector"])
    vector, (array, results) = cx[op["vector"]], destination(cx, op)
    with each_lane(cx, cx.sizes(vector)) as lane, cx.when(is_on(cx, mask, lane)):
        cx.store(cx.load(vector, lane), array, _moved(cx, array, start, cx.load(offsets, lane)))
    return results


def _each_packed_lane(
    cx: Lowering, op: Operation, vector: Value, move: Callable[[Sequence[Var], Sequence[Expr]], None]
) -> None:
    """Calls `move(lane, cell)` for each lane that is on. Within a row, those take consecutive cells."""
    base, shape = op.typed(op["base"], MemRefType), lanes_of(op, vector)
    start, mask = _start(cx, op, vector)
    op.check(shape, "the vector needs a dimension")
    if len(shape) > base.rank:
        raise cx.unsupported(f"an access to {base} as the higher-ranked {vector.type}")
    with cx.nest(shape[:-1]) as row:
        steps: list[Expr] = [*[0] * (base.rank - len(shape)), *row]
        leading = [first + step for first, step in zip(start, steps, strict=False)]
        column = Var(INDEX)

        def advance(carried: Sequence[Var]) -> list[Var]:
            (count,) = carried
            on = is_on(cx, mask, [*row, column])
            with cx.when(on):
                move([*row, column], [*leading, start[-1] + count])
            return [cx.let(count + on)]

        cx.loop([Axis(column, 0, shape[-1])], advance, [cx.let(0)])


@op("vector.expandload", MASKED_LOAD_SYNTAX)
def expandload(cx: Lowering, op: Operation) -> Var:
    check_type(op, op["pass_thru"], op.typed(op.result, VectorType))
    array, result = cx[op["base"]], cx.clone(cx[op["pass_thru"]])
    _each_packed_lane(cx, op, op.result, lambda lane, cell: cx.store(cx.load(array, cell), result, lane))
    return result


@op("vector.compressstore", MASKED_STORE_SYNTAX)
def compressstore(cx: Lowering, op: Operation) -> None:
    array, vector = cx[op["base"]], cx[op["vector"]]
    _each_packed_lane(cx, op, op["vector"], lambda lane, cell: cx.store(cx.load(vector, lane), array, cell))
