"""The offsets and strides of memrefs, counted in their elements as MLIR counts them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from math import prod

from semantics.core.expressions import Expr, Var, any_of, at_most, equal, maximum
from semantics.core.program import Fault, Property, Storage, View, ViewAxis
from semantics.dialects import Lowering, element_type
from semantics.dialects.arrays.cells import element_sizes
from semantics.dialects.arrays.provenance import is_row_major
from semantics.dialects.arrays.reshapes import Groups, row_major_strides
from semantics.dialects.arrays.slices import is_empty
from semantics.syntax.affine import AffineMap
from semantics.syntax.types import MemRefType, StridedLayout


def _own_sizes(cx: Lowering, array: Var, type: MemRefType) -> Sequence[Expr]:
    return cx.sizes(array)[: array.array.rank - len(element_sizes(type))]


def _known_layout(cx: Lowering, array: Var, type: MemRefType) -> tuple[Expr | None, Sequence[Expr | None]]:
    """The offset and the strides, with `None` for those that have to be asked for at run time."""
    sizes = _own_sizes(cx, array, type)
    if isinstance(type.layout, AffineMap):
        raise cx.unsupported(f"taking the strides of {type}")
    if (type.ranked and type.layout is None) or is_row_major(cx, array):
        return 0, row_major_strides(sizes)
    return (None, [None] * len(sizes)) if type.layout is None else (type.layout.offset, type.layout.strides)


def offset_of(cx: Lowering, array: Var, type: MemRefType) -> Expr:
    offset, _ = _known_layout(cx, array, type)
    return cx.inspect(array, Property.OFFSET) // prod(element_sizes(type)) if offset is None else offset


def stride_of(cx: Lowering, array: Var, type: MemRefType, dimension: int) -> Expr:
    stride = _known_layout(cx, array, type)[1][dimension]
    if stride is None:
        return cx.inspect(array, Property.STRIDE, dimension) // prod(element_sizes(type))
    return stride


def require_placement(
    cx: Lowering,
    type: MemRefType,
    sizes: Sequence[Expr],
    actual_offset: Callable[[], Expr],
    actual_stride: Callable[[int], Expr],
) -> None:
    """Require an offset and strides to put each cell where the layout of `type` puts it."""
    if isinstance(type.layout, AffineMap):
        raise cx.unsupported(f"a cast to the layout of {type}")
    empty = is_empty(sizes)
    offset = 0 if type.layout is None else type.layout.offset
    strides = row_major_strides(sizes) if type.layout is None else type.layout.strides
    if offset is not None:
        actual = actual_offset()
        holds = any_of(equal(actual, offset), empty)
        cx.require(holds, Fault.LAYOUT_MISMATCH, "the offset is {}, not {}", actual, offset)
    for at, (size, stride) in enumerate(zip(sizes, strides, strict=True)):
        if stride is not None and size != 1:
            actual = actual_stride(at)
            holds = any_of(equal(actual, stride), equal(size, 1), empty)
            message = f"the stride of dimension {at} is {{}}, not {{}}"
            cx.require(holds, Fault.LAYOUT_MISMATCH, message, actual, stride)


def require_layout(cx: Lowering, array: Var, known: MemRefType, wanted: MemRefType) -> None:
    """Require an array of the type `known` to have the layout of `wanted`."""
    if wanted.ranked and not (known.ranked and known.layout == wanted.layout):
        offset, stride = partial(offset_of, cx, array, known), partial(stride_of, cx, array, known)
        require_placement(cx, wanted, _own_sizes(cx, array, wanted), offset, stride)


def require_view_layout(cx: Lowering, view: Var, known: MemRefType, wanted: MemRefType) -> None:
    """The same for a `View` of an array of the type `known`, whose layout follows from that array's."""
    made = cx.definition(view)
    assert isinstance(made, View)

    def moved(dimension: int | None, steps: Expr) -> Expr:
        return 0 if dimension is None or steps == 0 else steps * stride_of(cx, made.source, known, dimension)

    require_placement(
        cx,
        wanted,
        _own_sizes(cx, view, wanted),
        lambda: sum(map(moved, range(known.rank), made.offsets), offset_of(cx, made.source, known)),
        lambda at: moved(made.axes[at].source, made.axes[at].stride),
    )


def require_contiguous(cx: Lowering, array: Var, type: MemRefType, groups: Groups) -> None:
    """In each group, a dimension must step over exactly the next one whose size is not 1."""
    if type.layout is None:
        return
    sizes = cx.sizes(array)
    for group in groups:
        varying = [at for at in group if at < type.rank and sizes[at] != 1]
        strides = {at: stride_of(cx, array, type, at) for at in varying if len(varying) > 1}
        for outer, inner in combinations(varying, 2):
            holds = any_of(
                equal(strides[outer], strides[inner] * sizes[inner]),
                *[at_most(2, sizes[at]) for at in varying if outer < at < inner],
                *[equal(sizes[at], 1) for at in (outer, inner)],
                is_empty(sizes),
            )
            message = f"dimensions {outer} and {inner} with strides {{}} and {{}} are not contiguous"
            cx.require(holds, Fault.LAYOUT_MISMATCH, message, strides[outer], strides[inner])


def admits_row_major(type: MemRefType, sizes: Sequence[Expr]) -> bool:
    """Whether a fresh allocation has the type's layout.

    No op can tell where a layout that is not strided puts a cell, so any placement will do for it.
    """
    if not isinstance(type.layout, StridedLayout):
        return True
    pairs = zip(type.layout.strides, row_major_strides(sizes), strict=True)
    return type.layout.offset in (0, None) and all(stride in (None, dense) for stride, dense in pairs)


def allocate(
    cx: Lowering, type: MemRefType, sizes: Sequence[Expr], storage: Storage, symbols: Sequence[Expr] = ()
) -> Var:
    """A fresh memref. `symbols` gives the layout's dynamic offset and strides; without it they are free."""
    lanes = element_sizes(type)
    if not isinstance(type.layout, StridedLayout) or (not symbols and admits_row_major(type, sizes)):
        return cx.allocate(element_type(type), [*sizes, *lanes], storage)
    given = iter(symbols)
    offset = next(given, 0) if type.layout.offset is None else type.layout.offset
    fixed = [next(given, None) if stride is None else stride for stride in type.layout.strides]
    for number in (offset, *fixed):
        if isinstance(number, int) and number < 0:
            raise cx.unsupported(f"allocating {type}, whose layout reaches before its start")
        if number is not None:
            cx.require(at_most(0, number), Fault.LAYOUT_MISMATCH, "the layout holds a negative {}", number)
    for size in sizes:
        cx.require_size(size)
    span: Expr = 1
    for size, stride in zip(sizes, fixed, strict=True):
        span += maximum(size - 1, 0) * (0 if stride is None else stride)
    axes = []
    for size, stride in zip(reversed(sizes), reversed(fixed), strict=True):
        axes.append(ViewAxis(size, 0, span if stride is None else stride))
        span *= size if stride is None else 1
    cells = cx.allocate(element_type(type), [offset + span, *lanes], storage)
    inner = [ViewAxis(size, at) for at, size in enumerate(lanes, start=1)]
    return cx.view(cells, [offset, *[0] * len(lanes)], [*reversed(axes), *inner])


def duplicate(cx: Lowering, source: Var, type: MemRefType, storage: Storage, read_only: bool = False) -> Var:
    """A fresh memref with the contents of `source` and the layout of `type`."""
    sizes = _own_sizes(cx, source, type)
    if admits_row_major(type, sizes):
        return cx.clone(source, storage, read_only=read_only)
    result = allocate(cx, type, sizes, storage)
    cx.copy(source, result)
    if not read_only:
        return result
    placed = cx.definition(result)
    assert isinstance(placed, View)
    return cx.view(cx.clone(placed.source, storage, read_only=True), placed.offsets, placed.axes)
