"""The ops that take a memref apart into a pointer, an offset, sizes and strides, or build one from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import prod

from semantics.core.expressions import Expr, Var, at_most
from semantics.core.program import Property, ViewAxis
from semantics.dialects import Lowering, Operation, element_type, op
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_same_element, check_shape, ranked
from semantics.dialects.arrays.reshapes import row_major_strides
from semantics.dialects.arrays.slices import slice_lists, statics
from semantics.dialects.memref import layouts
from semantics.syntax.types import IntegerType, MemRefType, ShapedType


@dataclass(frozen=True, slots=True)
class _Descriptor:
    array: Var
    offset: Expr
    strides: Sequence[Expr]


@dataclass(slots=True)
class _BaseBuffers:
    """For each base buffer, the memref that it was extracted from."""

    descriptors: dict[Var, _Descriptor] = field(default_factory=dict)


def _describe(cx: Lowering, array: Var, type: MemRefType) -> _Descriptor:
    strides = [layouts.stride_of(cx, array, type, at) for at in range(type.rank)]
    return _Descriptor(array, layouts.offset_of(cx, array, type), strides)


def _reinterpret(
    cx: Lowering, source: Var, type: ShapedType, offset: Expr, sizes: Sequence[Expr], strides: Sequence[Expr]
) -> Var:
    lanes = cells.element_sizes(type)
    scaled = [stride * prod(lanes) for stride in strides]
    return cx.reinterpret(
        source, offset * prod(lanes), [*sizes, *lanes], [*scaled, *row_major_strides(lanes)]
    )


@op("memref.extract_aligned_pointer_as_index", "%source : type(source) -> type(result) attr-dict")
def extract_aligned_pointer_as_index(cx: Lowering, op: Operation) -> Var:
    op.typed(op["source"], MemRefType)
    return cx.inspect(cx[op["source"]], Property.ADDRESS)


@op("memref.extract_strided_metadata", "%source : type(source) -> types(results) attr-dict")
def extract_strided_metadata(cx: Lowering, op: Operation) -> list[Expr]:
    type, source = op.typed(op["source"], MemRefType), cx[op["source"]]
    rank = ranked(op, op["source"]).rank
    descriptor = _describe(cx, source, type)
    base = _reinterpret(cx, source, type, 0, (), ())
    # The results are made variables here so that `reinterpret_cast` knows them again.
    offset, *strides = (cx.let(each) for each in (descriptor.offset, *descriptor.strides))
    known = _Descriptor(source, cx.expr(offset), [cx.expr(stride) for stride in strides])
    cx.state(_BaseBuffers).descriptors[base] = known
    return [base, offset, *cx.sizes(source)[:rank], *strides]


def _as_view(
    cx: Lowering, known: _Descriptor, offset: Expr, sizes: Sequence[Expr], strides: Sequence[Expr]
) -> Var | None:
    """The same cells in the indices of a known memref, if each axis plainly runs along a dimension of it."""
    extents, rank = cx.sizes(known.array), len(known.strides)
    unused = list(range(rank))
    axes = []
    for size, stride in zip(sizes, strides, strict=True):
        along = [at for at in unused if known.strides[at] == stride and at_most(size, extents[at]) == 1]
        if not along:
            return None
        unused.remove(along[0])
        axes.append(ViewAxis(size, along[0]))
    if offset != known.offset or any(at_most(1, extents[at]) != 1 for at in unused):
        return None
    return cx.view(known.array, [0] * len(extents), axes + cells.whole_axes(cx, known.array, rank))


@op(
    "memref.reinterpret_cast",
    "%source to offset : mixed(offsets,static_offsets) , sizes : mixed(sizes,static_sizes) ,"
    " strides : mixed(strides,static_strides) attr-dict : type(source) to type(result)",
)
def reinterpret_cast(cx: Lowering, op: Operation) -> Var:
    old, new = op.typed(op["source"], MemRefType), op.typed(op.result, MemRefType)
    check_same_element(op, op["source"], op.result)
    lists = slice_lists(op)
    offsets, sizes, strides = map(cx.indices, lists)
    fits = len(offsets) == 1 and len(sizes) == len(strides) == ranked(op, op.result).rank
    op.check(fits, f"{new} needs one offset, and {new.rank} sizes and strides")
    check_shape(op, op.result, statics(lists[1]))
    for size in sizes:
        cx.require_size(size)
    source = cx[op["source"]]
    known = cx.state(_BaseBuffers).descriptors.get(source)
    if known is None and old.ranked and old.layout is None:
        known = _describe(cx, source, old)
    result = known and _as_view(cx, known, offsets[0], sizes, strides)
    result = result or _reinterpret(cx, source, new, offsets[0], sizes, strides)
    layouts.require_placement(cx, new, sizes, lambda: offsets[0], strides.__getitem__)
    return result


@op(
    "memref.view",
    "%source [ %byte_shift:index ] [ %sizes*:index ] attr-dict : type(source) to type(result)",
)
def view(cx: Lowering, op: Operation) -> Var:
    old, new = op.typed(op["source"], MemRefType), op.typed(op.result, MemRefType)
    op.check(old.rank == 1 and old.element == IntegerType(8), f"{old} is not a list of bytes")
    op.check(old.layout is None and new.layout is None, "both memrefs must have the identity layout")
    lanes = cells.element_sizes(new)
    if lanes and lanes[-1].bit_count() != 1:
        raise cx.unsupported(f"a view of bytes as {new.element}, whose padding depends on the machine,")
    sizes = [*cells.sizes_from(cx, new, op.groups["sizes"]), *lanes]
    for size in sizes:
        cx.require_size(size)
    shift = cx.index(op["byte_shift"])
    return cx.reinterpret(
        cx[op["source"]], 0, sizes, row_major_strides(sizes), element=element_type(new), byte_shift=shift
    )
