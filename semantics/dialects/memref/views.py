"""The ops that give another view of the same cells in terms of the source's own indices."""

from __future__ import annotations

from itertools import combinations

from semantics.core.expressions import Var
from semantics.core.program import ViewAxis
from semantics.dialects import Lowering, Operation, op
from semantics.dialects.arrays import reshapes, shapes
from semantics.dialects.arrays.cells import whole_axes
from semantics.dialects.arrays.checks import check_alike, check_permutation, check_shape, check_type, ranked
from semantics.dialects.arrays.provenance import surely_apart
from semantics.dialects.arrays.slices import SLICE_SYNTAX, sliced
from semantics.dialects.memref import layouts
from semantics.syntax.affine import AffineMap, Dim
from semantics.syntax.types import INDEX_TYPE, MemRefType

dim = op("memref.dim", shapes.DIM_SYNTAX, infer=lambda *_: [INDEX_TYPE])(shapes.dimension)


@op("memref.rank", "%source attr-dict : type(source)", infer=lambda *_: [INDEX_TYPE])
def rank(cx: Lowering, op: Operation) -> int:
    return len(shapes.own_sizes(cx, op["source"]))


def _types(op: Operation) -> tuple[MemRefType, MemRefType]:
    return op.typed(op["source"], MemRefType), op.typed(op.result, MemRefType)


def _cast(cx: Lowering, op: Operation) -> Var:
    check_alike(op, op.result, op["source"])
    result = shapes.as_result(cx, op, cx[op["source"]])
    layouts.require_layout(cx, result, *_types(op))
    return result


cast = op("memref.cast", shapes.CAST_SYNTAX)(_cast)
memory_space_cast = op("memref.memory_space_cast", shapes.CAST_SYNTAX)(_cast)


@op("memref.subview", f"%source {SLICE_SYNTAX} attr-dict : type(source) to type(result)")
def subview(cx: Lowering, op: Operation) -> Var:
    """Where the verifier compares the result's layout with the slice, what is required of it folds away."""
    (old, new), source = _types(op), cx[op["source"]]
    result = sliced(cx, op, source, op["source"], op.result)
    if not isinstance(old.layout, AffineMap) and not isinstance(new.layout, AffineMap):
        layouts.require_view_layout(cx, result, old, new)
    return result


@op("memref.transpose", "%source $permutation:map attr-dict : type(source) to type(result)")
def transpose(cx: Lowering, op: Operation) -> Var:
    shape, results = (
        ranked(op, op["source"], MemRefType).shape,
        op.attribute("permutation", AffineMap).results,
    )
    order = [result.position if isinstance(result, Dim) else -1 for result in results]
    check_permutation(op, order, len(shape))
    check_shape(op, op.result, [shape[at] for at in order])
    source = cx[op["source"]]
    axes = [ViewAxis(cx.sizes(source)[at], at) for at in order] + whole_axes(cx, source, len(order))
    return cx.view(source, [0] * len(axes), axes)


expand_shape = op("memref.expand_shape", reshapes.EXPAND_SYNTAX, aliases="linalg.expand_shape")(
    reshapes.expanded
)


@op("memref.collapse_shape", reshapes.COLLAPSE_SYNTAX, aliases="linalg.collapse_shape")
def collapse_shape(cx: Lowering, op: Operation) -> Var:
    groups, source = reshapes.reassociation(op, op["source"], op.result), cx[op["source"]]

    def contiguous() -> Var:
        layouts.require_contiguous(cx, source, _types(op)[0], groups)
        return source

    return reshapes.collapse(cx, source, groups, contiguous)


@op("memref.reshape", reshapes.RESHAPE_SYNTAX)
def reshape(cx: Lowering, op: Operation) -> Var:
    old, new = _types(op)
    op.check(old.layout is None and new.layout is None, "both memrefs must have the identity layout")
    sizes, source = reshapes.requested_sizes(cx, op), cx[op["source"]]
    dense = MemRefType((None,) * len(shapes.own_sizes(cx, op["source"])), old.element)
    layouts.require_layout(cx, source, old, dense)
    return reshapes.reshape(
        cx, source, sizes, lambda groups: reshapes.collapse(cx, source, groups, lambda: source)
    )


@op("memref.assume_alignment", "%source , $alignment:integer attr-dict : type(source,result)")
def assume_alignment(cx: Lowering, op: Operation) -> list[Var]:
    """It has no result before release 21."""
    for result in op.results:
        check_type(op, result, op.typed(op["source"], MemRefType))
    return [cx[op["source"]]] if op.results else []


@op(
    "memref.distinct_objects",
    "%memrefs* attr-dict : types(memrefs)",
    infer=lambda op, _: [value.type for value in op.operands],
)
def distinct_objects(cx: Lowering, op: Operation) -> list[Var]:
    arrays = cx.all(op.operands)
    if not all(surely_apart(cx, *pair) for pair in combinations(arrays, 2)):
        raise cx.unsupported("a promise that memrefs of unknown origin are never accessed at the same cell")
    return arrays
