"""Slices given by offsets, sizes and strides, which may drop dimensions of size 1."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from semantics.core.expressions import Expr, Var, all_of, any_of, at_most, below, equal, within
from semantics.core.program import Fault, ViewAxis
from semantics.dialects import Lowering, Operation, Value
from semantics.dialects.arrays.cells import whole_axes
from semantics.dialects.arrays.checks import StaticShape, check_same_element, ranked

SLICE_SYNTAX = "mixed(offsets,static_offsets) mixed(sizes,static_sizes) mixed(strides,static_strides)"


def is_empty(sizes: Sequence[Expr]) -> Expr:
    return any_of(*[equal(size, 0) for size in sizes])


def require_inside(
    cx: Lowering, array: Var, offsets: Sequence[Expr], sizes: Sequence[Expr], strides: Sequence[Expr]
) -> None:
    """Bounds hold in each leading dimension, but an empty slice is never out of bounds."""
    extents = cx.sizes(array)
    for size in sizes:
        if size not in extents:
            cx.require_size(size)
    empty = is_empty(sizes)
    for at, (first, size, stride) in enumerate(zip(offsets, sizes, strides, strict=True)):
        last = first + (size - 1) * stride
        if isinstance(stride, int) and stride >= 0:
            inside = all_of(at_most(0, first), below(last, extents[at]))
        else:
            inside = all_of(within(first, extents[at]), within(last, extents[at]))
        message = f"a slice from {{}} to {{}} leaves dimension {at} of size {{}}"
        cx.require(any_of(inside, empty), Fault.OUT_OF_BOUNDS, message, first, last, extents[at])


def window(
    cx: Lowering,
    array: Var,
    offsets: Sequence[Expr],
    sizes: Sequence[Expr],
    strides: Sequence[Expr] | None = None,
    dropped: Collection[int] = (),
) -> Var:
    """A checked slice of the leading dimensions. Those in `dropped` have size 1 and are left out."""
    steps = [1] * len(sizes) if strides is None else strides
    require_inside(cx, array, offsets, sizes, steps)
    axes = [ViewAxis(size, at, steps[at]) for at, size in enumerate(sizes) if at not in dropped]
    trailing = whole_axes(cx, array, len(sizes))
    return cx.view(array, [*offsets, *[0] * len(trailing)], [*axes, *trailing])


def statics(items: Sequence[int | Value]) -> list[int | None]:
    return [item if isinstance(item, int) else None for item in items]


def slice_lists(op: Operation) -> list[list[int | Value]]:
    """The offsets, the sizes and the strides."""
    return [op.mixed(name, f"static_{name}") for name in ("offsets", "sizes", "strides")]


def dropped_dimensions(sizes: StaticShape, shape: StaticShape) -> set[int] | None:
    """Which sizes of 1 to leave out to get the shape, if that can be done.

    Early releases let a `?` on one side stand for a number on the other, so that is tried next.
    """
    for loose in (False, True):
        dropped: set[int] = set()
        for at, size in enumerate(sizes):
            kept = at - len(dropped)
            spare = len(dropped) < len(sizes) - len(shape)
            if kept < len(shape) and size == shape[kept]:
                continue
            if size == 1 and spare:
                dropped.add(at)
            elif not (loose and kept < len(shape) and None in (size, shape[kept])):
                break
        else:
            if len(sizes) - len(dropped) == len(shape):
                return dropped
    return None


def sliced(cx: Lowering, op: Operation, array: Var, whole: Value, part: Value) -> Var:
    """The slice of `array` that the op describes. `whole` has the array's type and `part` the slice's."""
    rank, shape = ranked(op, whole).rank, ranked(op, part).shape
    check_same_element(op, whole, part)
    offsets, sizes, strides = slice_lists(op)
    if not len(offsets) == len(sizes) == len(strides) <= rank:
        raise op.error(f"{whole.type} needs {rank} offsets, sizes and strides")
    # Before release 14, trailing dimensions that are taken whole could be left out.
    rest = rank - len(sizes)
    dropped = dropped_dimensions([*statics(sizes), *op.shaped(whole).shape[len(sizes) :]], shape)
    if dropped is None:
        raise op.error(f"a slice with these sizes cannot have type {part.type}")
    extents = [*cx.indices(sizes), *cx.sizes(array)[len(sizes) : rank]]
    return window(
        cx, array, cx.indices([*offsets, *[0] * rest]), extents, cx.indices([*strides, *[1] * rest]), dropped
    )
