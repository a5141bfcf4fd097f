"""Taking lanes and sub-vectors out of a vector and putting them in."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from semantics.core.expressions import Expr, Var, all_of, negation, within
from semantics.core.types import Array
from semantics.dialects import Lowering, Operation, Value, core_type, op
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_same_element, check_shape, check_type
from semantics.dialects.arrays.reshapes import reshape_value
from semantics.dialects.arrays.slices import window
from semantics.dialects.vector.lanes import choose, each_lane, lanes_of, vector_or_scalar
from semantics.syntax.types import Type, VectorType, element_of

_POISON_POSITION = -1
_MOST_ELEMENTS = 1 << 16


def _position(op: Operation) -> Sequence[int | Value]:
    if "static_position" in op.attributes:
        return op.mixed("dynamic_position", "static_position")
    return op.integers("position")


def _locate(
    cx: Lowering, whole: Value, part: Value, position: Sequence[int | Value]
) -> tuple[list[Expr], Expr]:
    """The subscript of a part of a vector, and whether it is in bounds."""
    op, shape = cx.op, lanes_of(cx.op, whole)
    op.check(len(position) <= len(shape), f"{whole.type} does not have {len(position)} dimensions")
    for at, size in zip(position, shape, strict=False):
        op.check(isinstance(at, Value) or _POISON_POSITION <= at < size, f"{at} is outside {whole.type}")
    rest, element = shape[len(position) :], element_of(whole.type)
    # Some releases let a vector of one lane stand for a scalar.
    if rest or part.type not in (VectorType((), element), VectorType((1,), element)):
        check_type(op, part, vector_or_scalar(rest, element))
    index = cx.indices(position)
    return index, all_of(*map(within, index, shape))


def _extract(cx: Lowering, op: Operation, position: Sequence[int | Value]) -> Var:
    """A position out of bounds gives poison."""
    source, type = cx[op["source"]], core_type(op.result.type)
    index, inside = _locate(cx, op["source"], op.result, position)
    if not isinstance(type, Array):
        return choose(cx, inside, lambda: cx.load(source, index), lambda: cx.poison(type))
    shape = lanes_of(op, op.result)

    def part() -> Var:
        view = cells.subarray(cx, source, index)
        return view if view.type == type else reshape_value(cx, view, shape)

    if inside == 1:
        return part()
    result = cx.allocate(type.element, shape)
    with cx.when(inside):
        cx.copy(part(), result)
    return result


def _insert(cx: Lowering, op: Operation, position: Sequence[int | Value]) -> Var:
    """A position out of bounds makes every lane poison."""
    check_type(op, op.result, op["dest"].type)
    index, inside = _locate(cx, op["dest"], op["source"], position)
    part, result = cx[op["source"]], cx.clone(cx[op["dest"]])
    if isinstance(part.type, Array) and len(index) == result.array.rank:
        part = cx.load(part, [0] * part.type.rank)
    with cx.when(inside):
        if isinstance(part.type, Array):
            cx.copy(part, cells.subarray(cx, result, index))
        else:
            cx.store(part, result, index)
    with cx.when(negation(inside)), each_lane(cx, cx.sizes(result)) as lane:
        cx.store(cx.poison(result.array.element), result, lane)
    return result


def _extracted_type(op: Operation, types: Sequence[Type]) -> Sequence[Type]:
    """Before release 18 the type of the result is left out."""
    source = op.typed(op["source"], VectorType)
    rest = lanes_of(op, op["source"])[len(_position(op)) :]
    return types or [vector_or_scalar(rest, source.element)]


@op(
    "vector.extract",
    [
        "%source mixed(dynamic_position,static_position) attr-dict : type(result) from type(source)",
        "%source mixed(dynamic_position,static_position) attr-dict : type(source)",
        "%source $position attr-dict : type(source)",
    ],
    infer=_extracted_type,
)
def extract(cx: Lowering, op: Operation) -> Var:
    return _extract(cx, op, _position(op))


@op(
    "vector.insert",
    [
        "%source , %dest mixed(dynamic_position,static_position) attr-dict"
        " : type(source) into type(dest,result)",
        "%source , %dest $position attr-dict : type(source) into type(dest,result)",
    ],
)
def insert(cx: Lowering, op: Operation) -> Var:
    return _insert(cx, op, _position(op))


@op(
    "vector.extractelement",
    "%source [ (? %position : type(position) )? ] attr-dict : type(source)",
    infer=lambda op, _: [element_of(op["source"].type)],
)
def extractelement(cx: Lowering, op: Operation) -> Var:
    return _extract(cx, op, op.groups["position"])


@op(
    "vector.insertelement",
    "%source , %dest [ (? %position : type(position) )? ] attr-dict : type(dest,result)",
)
def insertelement(cx: Lowering, op: Operation) -> Var:
    return _insert(cx, op, op.groups["position"])


def _strided(
    cx: Lowering, array: Var, whole: Value, offsets: Sequence[int], sizes: Sequence[int], dropped: int = 0
) -> Var:
    """A static slice of a vector, without its first `dropped` dimensions."""
    op, shape = cx.op, lanes_of(cx.op, whole)
    op.check(set(op.integers("strides")) <= {1}, "all strides must be 1")
    fits = len(offsets) == len(sizes) <= len(shape) and all(
        0 <= first < first + size <= extent
        for first, size, extent in zip(offsets, sizes, shape, strict=False)
    )
    op.check(fits, f"the slice is not within {whole.type}")
    return window(cx, array, offsets, sizes, dropped=range(dropped))


@op(
    "vector.extract_strided_slice",
    "%source (? offsets = $offsets , sizes = $sizes , strides = $strides )? attr-dict"
    " : type(source) to type(result)",
)
def extract_strided_slice(cx: Lowering, op: Operation) -> Var:
    sizes = op.integers("sizes")
    check_shape(op, op.result, [*sizes, *lanes_of(op, op["source"])[len(sizes) :]])
    return _strided(cx, cx[op["source"]], op["source"], op.integers("offsets"), sizes)


@op(
    "vector.insert_strided_slice",
    "%source , %dest (? offsets = $offsets , strides = $strides )? attr-dict"
    " : type(source) into type(dest,result)",
)
def insert_strided_slice(cx: Lowering, op: Operation) -> Var:
    check_same_element(op, op["source"], op["dest"])
    check_type(op, op.result, op["dest"].type)
    shape = lanes_of(op, op["source"])
    missing = len(lanes_of(op, op["dest"])) - len(shape)
    source, result = cx[op["source"]], cx.clone(cx[op["dest"]])
    cx.copy(source, _strided(cx, result, op["dest"], op.integers("offsets"), [1] * missing + shape, missing))
    return result


from_elements = op("vector.from_elements", "%elements* attr-dict : type(result)")(cells.from_elements)


def _element_types(op: Operation, _: Sequence[Type]) -> list[Type]:
    count = prod(lanes_of(op, op["source"]))
    op.check(count <= _MOST_ELEMENTS, f"it is limited to {_MOST_ELEMENTS} elements")
    return [element_of(op["source"].type)] * count


@op("vector.to_elements", "%source attr-dict : type(source)", infer=_element_types)
def to_elements(cx: Lowering, op: Operation) -> list[Var]:
    source, type = cx[op["source"]], op.typed(op["source"], VectorType)
    return [cx.load(source, index) for index in cells.all_indices(op, type, len(op.results))]
