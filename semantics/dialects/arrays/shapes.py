"""Asking for an array's rank and sizes, and casting between types that say more or less about them."""

from __future__ import annotations

from semantics.core.expressions import Expr, Var, equal, within
from semantics.core.program import Fault
from semantics.core.types import BOOL
from semantics.dialects import Lowering, Operation, Value, shape_of
from semantics.dialects.arrays.cells import element_sizes

DIM_SYNTAX = "attr-dict %source , %index:index attr-dict : type(source)"
CAST_SYNTAX = "%source attr-dict : type(source) to type(result)"


def own_sizes(cx: Lowering, value: Value) -> tuple[Expr, ...]:
    """The sizes of a value, ranked or not, without those of its elements. This is no use of its contents."""
    trailing = len(element_sizes(cx.op.shaped(value)))
    sizes = cx.sizes(cx.peek(value))
    return sizes[: len(sizes) - trailing]


def dimension(cx: Lowering, op: Operation) -> Expr:
    sizes, position = own_sizes(cx, op["source"]), cx.index(op["index"])
    message = f"there is no dimension {{}} in rank {len(sizes)}"
    cx.require(within(position, len(sizes)), Fault.OUT_OF_BOUNDS, message, position)
    if isinstance(position, int) or not sizes:
        return sizes[position] if isinstance(position, int) and 0 <= position < len(sizes) else 0
    size = cx.let(sizes[0])
    for at in range(1, len(sizes)):
        size = cx.apply("select", cx.let(equal(position, at), BOOL), cx.let(sizes[at]), size)
    return size


def with_rank(cx: Lowering, array: Var, rank: int) -> Var:
    """The array under an unranked value, which is required to have the rank."""
    if array.array.rank == rank:
        return array
    cx.require(0, Fault.SIZE_MISMATCH, f"an array of rank {array.array.rank} is used as one of rank {rank}")
    return cx.allocate(array.array.element, [0] * rank)


def as_result(cx: Lowering, op: Operation, array: Var) -> Var:
    """The array, required to have whatever rank and sizes the type of the op's result gives."""
    type = op.shaped(op.result)
    if not type.ranked:
        return array
    return cx.with_shape(with_rank(cx, array, len(shape_of(type))), shape_of(type))
