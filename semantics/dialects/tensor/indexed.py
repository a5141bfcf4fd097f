"""`tensor.gather` and `tensor.scatter`, which move whole slices to and from listed coordinates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from semantics.core.expressions import Expr, Var
from semantics.core.types import BOOL
from semantics.dialects import Lowering, Operation, Value, op
from semantics.dialects.arith.scalars import signed_value
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_same_element, check_shape, check_type, ranked
from semantics.dialects.arrays.shapes import own_sizes
from semantics.syntax.types import IndexType, IntegerType


@dataclass(frozen=True, slots=True)
class _Selection:
    """The slices of a whole tensor at a batch of coordinates, and the tensor that lists those slices."""

    coordinates: Var
    dimensions: Sequence[int]
    """Those of the whole tensor that the coordinates refer to."""
    whole: Sequence[Expr]
    batch: Sequence[Expr]
    listed: Sequence[int]
    """The dimensions of the whole tensor that follow the batch in the list of slices."""

    def slice_sizes(self) -> list[Expr]:
        return [1 if at in self.dimensions else self.whole[at] for at in self.listed]

    def position(self, cx: Lowering, entry: Sequence[Expr]) -> list[Expr]:
        return [
            signed_value(cx, cx.load(self.coordinates, [*entry, at])) for at in range(len(self.dimensions))
        ]

    @contextmanager
    def elements(self, cx: Lowering) -> Iterator[tuple[list[Expr], list[Expr]]]:
        """Loop over the selected elements. Gives the index into the whole tensor and into the list."""
        with cx.nest(self.batch) as entry:
            chosen = dict(zip(self.dimensions, self.position(cx, entry), strict=True))
            with cx.nest(self.slice_sizes()) as inner:
                index = dict(zip(self.listed, inner, strict=True)) | chosen
                yield [index[at] for at in range(len(self.whole))], [*entry, *inner]

    def require_unique(self, cx: Lowering) -> None:
        """Each entry marks its coordinates in parallel, so that two equal ones race."""
        marks = cx.allocate(BOOL, [self.whole[at] for at in self.dimensions])
        with cx.nest(self.batch, [True] * len(self.batch)) as entry:
            cx.store(cx.constant(BOOL, 1), marks, self.position(cx, entry))


def _selection(cx: Lowering, op: Operation, attribute: str, whole: Value, slices: Value) -> _Selection:
    type, indices, dimensions = ranked(op, whole), ranked(op, op["indices"]), op.integers(attribute)
    check_same_element(op, whole, slices)
    ordered = dimensions == sorted(set(dimensions)) and all(0 <= at < type.rank for at in dimensions)
    op.check(dimensions and ordered, f"'{attribute}' must list dimensions of {type} in increasing order")
    fits = indices.shape[-1:] == (len(dimensions),) and isinstance(indices.element, IntegerType | IndexType)
    op.check(fits, f"{indices} does not hold lists of {len(dimensions)} coordinates")
    reduced = ranked(op, slices).rank != indices.rank - 1 + type.rank
    listed = [at for at in range(type.rank) if not (reduced and at in dimensions)]
    shape = [1 if at in dimensions else type.shape[at] for at in listed]
    check_shape(op, slices, [*indices.shape[:-1], *shape])
    coordinates = cx[op["indices"]]
    selection = _Selection(coordinates, dimensions, own_sizes(cx, whole), cx.sizes(coordinates)[:-1], listed)
    if op.is_set("unique"):
        selection.require_unique(cx)
    return selection


@op(
    "tensor.gather",
    "%source [ %indices ] gather_dims ( $gather_dims:integers ) unit(unique) attr-dict : functional-type",
)
def gather(cx: Lowering, op: Operation) -> Var:
    selection, source = _selection(cx, op, "gather_dims", op["source"], op.result), cx[op["source"]]
    result = cells.uninitialised(cx, op.shaped(op.result), [*selection.batch, *selection.slice_sizes()])
    with selection.elements(cx) as (in_whole, in_list):
        cells.write(cx, cells.read(cx, source, in_whole), result, in_list)
    return result


@op(
    "tensor.scatter",
    "%source into %dest [ %indices ] scatter_dims ( $scatter_dims:integers ) unit(unique) attr-dict"
    " : functional-type",
)
def scatter(cx: Lowering, op: Operation) -> Var:
    op.check(op.is_set("unique"), "it needs the attribute 'unique'")
    check_type(op, op.result, op["dest"].type)
    selection, source = _selection(cx, op, "scatter_dims", op["dest"], op["source"]), cx[op["source"]]
    cx.require_same_sizes(own_sizes(cx, op["source"]), [*selection.batch, *selection.slice_sizes()])
    result = cx.clone(cx[op["dest"]])
    with selection.elements(cx) as (in_whole, in_list):
        cells.write(cx, cells.read(cx, source, in_list), result, in_whole)
    return result
