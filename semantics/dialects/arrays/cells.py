"""Reading and writing elements, and filling arrays with them.

An element that is a vector takes up the trailing dimensions of its array, so a subscript may be shorter
than the array's rank.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from math import prod

from semantics.core.expressions import Expr, Var, within
from semantics.core.program import Fault, ViewAxis
from semantics.core.types import Array, holds_arrays
from semantics.dialects import Lowering, Operation, Value, element_type
from semantics.dialects.arrays.checks import check_type, ranked
from semantics.representation import lanes_of
from semantics.syntax.types import ShapedType, VectorType


def subscripts(cx: Lowering, op: Operation, array: Value, group: str = "indices") -> list[Expr]:
    """The op's operands in `group`, which must be one index for each dimension of `array`."""
    rank, indices = ranked(op, array).rank, op.groups[group]
    if len(indices) != rank:
        raise op.error(f"{array.type} takes {rank} indices, not {len(indices)}")
    return cx.indices(indices)


def whole_axes(cx: Lowering, array: Var, first: int = 0) -> list[ViewAxis]:
    """The axes that run over all of each dimension from `first` on."""
    return [ViewAxis(size, at) for at, size in enumerate(cx.sizes(array)) if at >= first]


def subarray(cx: Lowering, array: Var, index: Sequence[Expr]) -> Var:
    """The view at a subscript of the leading dimensions, which the caller knows to be in bounds."""
    if not index:
        return array
    trailing = whole_axes(cx, array, len(index))
    return cx.view(array, [*index, *[0] * len(trailing)], trailing)


def _checked_subarray(cx: Lowering, array: Var, index: Sequence[Expr]) -> Var:
    for at, (position, size) in enumerate(zip(index, cx.sizes(array), strict=False)):
        message = f"index {{}} is outside dimension {at} of size {{}}"
        cx.require(within(position, size), Fault.OUT_OF_BOUNDS, message, position, size)
    return subarray(cx, array, index)


def read(cx: Lowering, array: Var, index: Sequence[Expr], element_is_vector: bool = False) -> Var:
    if element_is_vector or len(index) < array.array.rank:
        return cx.clone(_checked_subarray(cx, array, index))
    return cx.load(array, index)


def read_element(cx: Lowering, op: Operation, array: Value) -> Var:
    """The element of `array` at the op's `indices`."""
    type = op.shaped(array)
    check_type(op, op.result, type.element)
    return read(cx, cx[array], subscripts(cx, op, array), isinstance(type.element, VectorType))


def write(cx: Lowering, value: Var, array: Var, index: Sequence[Expr]) -> None:
    if isinstance(value.type, Array) and not holds_arrays(array.type):
        cx.copy(value, _checked_subarray(cx, array, index))
    else:
        cx.store(value, array, index)


def element_sizes(type: ShapedType) -> list[int]:
    return list(lanes_of(type))


def sizes_from(cx: Lowering, type: ShapedType, dynamic: Sequence[Value]) -> list[Expr]:
    """The sizes of a type's own dimensions, with an operand for each `?`."""
    cx.op.check(type.ranked, f"{type} has no rank")
    if len(dynamic) != type.shape.count(None):
        raise cx.op.error(f"{type} has {type.shape.count(None)} dynamic sizes, but {len(dynamic)} are given")
    given = iter(cx.indices(dynamic))
    return [next(given) if size is None else size for size in type.shape]


def uninitialised(cx: Lowering, type: ShapedType, sizes: Sequence[Expr]) -> Var:
    return cx.allocate(element_type(type), [*sizes, *element_sizes(type)])


def filled(
    cx: Lowering, type: ShapedType, sizes: Sequence[Expr], element: Callable[[tuple[Var, ...]], Var]
) -> Var:
    """A fresh tensor or vector that holds `element(index)` at each index, computed in row-major order."""
    result = uninitialised(cx, type, sizes)
    with cx.nest(sizes) as index:
        write(cx, element(index), result, index)
    return result


def splat(cx: Lowering, op: Operation, value: Value, dynamic: Sequence[Value] = ()) -> Var:
    type = op.shaped(op.result)
    check_type(op, value, type.element)
    element = cx[value]
    return filled(cx, type, sizes_from(cx, type, dynamic), lambda _: element)


def all_indices(op: Operation, type: ShapedType, count: int) -> list[tuple[int, ...]]:
    """Each index of a static shape in row-major order. There must be `count` of them."""
    sizes = [size for size in type.shape if size is not None]
    op.check(type.ranked and len(sizes) == type.rank, f"{type} does not have a static shape")
    op.check(prod(sizes) == count, f"{type} has {prod(sizes)} elements, not {count}")
    return list(product(*map(range, sizes))) if count else []


def from_elements(cx: Lowering, op: Operation) -> Var:
    type, elements = op.shaped(op.result), op.groups["elements"]
    indices = all_indices(op, type, len(elements))
    result = uninitialised(cx, type, sizes_from(cx, type, ()))
    for index, element in zip(indices, elements, strict=True):
        check_type(op, element, type.element)
        write(cx, cx[element], result, index)
    return result
