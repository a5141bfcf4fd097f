"""The ops that repeat or rearrange lanes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod

from semantics.core.expressions import Var
from semantics.core.program import ViewAxis
from semantics.core.types import Int
from semantics.dialects import Lowering, Operation, element_type, op
from semantics.dialects.arith.scalars import require_kind
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_permutation, check_same_element, check_shape, check_type
from semantics.dialects.arrays.reshapes import reshape_value
from semantics.dialects.arrays.shapes import CAST_SYNTAX
from semantics.dialects.vector.lanes import lanes_of, result_lanewise
from semantics.syntax.types import Type, VectorType


@op("vector.splat", "%input attr-dict : type(result)")
def splat(cx: Lowering, op: Operation) -> Var:
    return cells.splat(cx, op, op["input"])


@op("vector.broadcast", CAST_SYNTAX)
def broadcast(cx: Lowering, op: Operation) -> Var:
    shape = lanes_of(op, op.result)
    if not isinstance(op["source"].type, VectorType):
        return cells.splat(cx, op, op["source"])
    source, old = cx[op["source"]], lanes_of(op, op["source"])
    added = len(shape) - len(old)
    fits = added >= 0 and all(size in (1, new) for size, new in zip(old, shape[added:], strict=True))
    op.check(fits, f"{op['source'].type} cannot be broadcast to {op.result.type}")
    axes = [
        ViewAxis(size, at if at >= 0 and old[at] == size else None) for at, size in enumerate(shape, -added)
    ]
    return cx.view(source, [0] * len(old), axes)


@op("vector.step", "attr-dict : type(result)")
def step(cx: Lowering, op: Operation) -> Var:
    op.check(len(lanes_of(op, op.result)) == 1, "the vector must have rank 1")
    element = element_type(op.result.type)
    require_kind(cx, element, Int)
    return result_lanewise(cx, op, lambda lane: cx.let(lane[0], element))


@op(
    "vector.transpose", "%source , $permutation attr-dict : type(source) to type(result)", attributes="transp"
)
def transpose(cx: Lowering, op: Operation) -> Var:
    order = op.integers("transp" if "transp" in op.attributes else "permutation")
    shape = lanes_of(op, op["source"])
    check_permutation(op, order, len(shape))
    check_shape(op, op.result, [shape[at] for at in order])
    return cx.view(cx[op["source"]], [0] * len(shape), [ViewAxis(shape[at], at) for at in order])


@op("vector.shape_cast", CAST_SYNTAX)
def shape_cast(cx: Lowering, op: Operation) -> Var:
    source, shape = cx[op["source"]], lanes_of(op, op.result)
    op.check(prod(lanes_of(op, op["source"])) == prod(shape), "the numbers of lanes differ")
    return reshape_value(cx, source, shape)


@dataclass(frozen=True, slots=True)
class _Run:
    """Consecutive positions of a shuffle that take evenly spaced positions of one operand."""

    start: int
    operand: int
    first: int
    length: int = 1
    stride: int = 1


def _runs(mask: Sequence[int], split: int) -> Iterator[_Run]:
    """The runs that make up a mask. Positions from `split` on are the second operand's; -1 is in no run."""
    run = None
    for at, picked in enumerate(mask):
        operand, position = (1, picked - split) if picked >= split else (0, picked)
        if run is not None and picked >= 0 and run.operand == operand:
            stride = position - run.first if run.length == 1 else run.stride
            if position == run.first + run.length * stride:
                run = replace(run, length=run.length + 1, stride=stride)
                continue
        if run is not None:
            yield run
        run = _Run(at, operand, position) if picked >= 0 else None
    if run is not None:
        yield run


def _shuffled_type(op: Operation, _: Sequence[Type] = ()) -> list[Type]:
    type = op.typed(op["v1"], VectorType)
    return [VectorType((len(op.integers("mask")), *type.shape[1:]), type.element)]


@op("vector.shuffle", "%v1 , %v2 $mask attr-dict : type(v1) , type(v2)", infer=_shuffled_type)
def shuffle(cx: Lowering, op: Operation) -> Var:
    check_type(op, op.result, *_shuffled_type(op))
    check_same_element(op, op["v1"], op["v2"])
    one, other, mask = lanes_of(op, op["v1"]), lanes_of(op, op["v2"]), op.integers("mask")
    op.check(len(one) == len(other) and one[1:] == other[1:], "only the first sizes may differ")
    sources = [array if one else reshape_value(cx, array, [1]) for array in cx.all(op.operands)]
    split, rest = ((shape or [1])[0] for shape in (one, other))
    op.check(all(-1 <= at < split + rest for at in mask), "the mask is out of range")
    result = cx.allocate(sources[0].array.element, lanes_of(op, op.result))
    trailing = cells.whole_axes(cx, result, 1)

    def rows(array: Var, first: int, length: int, stride: int = 1) -> Var:
        return cx.view(array, [first, *[0] * len(trailing)], [ViewAxis(length, 0, stride), *trailing])

    for run in _runs(mask, split):
        cx.copy(
            rows(sources[run.operand], run.first, run.length, run.stride), rows(result, run.start, run.length)
        )
    return result


def _every_other(cx: Lowering, array: Var, half: Sequence[int], first: int) -> Var:
    """The even or the odd lanes of the last dimension, with the shape `half`."""
    last = array.array.rank - 1
    axes = [ViewAxis(size, at, 2 if at == last else 1) for at, size in enumerate(half)]
    return cx.view(array, [*[0] * last, first], axes)


def _doubled(shape: Sequence[int]) -> list[int]:
    return [*shape[:-1], 2 * prod(shape[-1:])]


def _interleaved_type(op: Operation, types: Sequence[Type]) -> Sequence[Type]:
    """Release 18 leaves out the type of the result."""
    return types or [replace(op.typed(op["lhs"], VectorType), shape=tuple(_doubled(lanes_of(op, op["lhs"]))))]


@op(
    "vector.interleave",
    "%lhs , %rhs attr-dict : type(lhs,rhs) (? -> type(result) )?",
    infer=_interleaved_type,
)
def interleave(cx: Lowering, op: Operation) -> Var:
    half, parts = lanes_of(op, op["lhs"]), cx.all(op.operands)
    check_type(op, op["rhs"], op["lhs"].type)
    check_shape(op, op.result, _doubled(half))
    result = cx.allocate(parts[0].array.element, _doubled(half))
    for first, part in enumerate(parts):
        cx.copy(part, _every_other(cx, result, half, first))
    return result


@op("vector.deinterleave", "%source attr-dict : type(source) -> type(result,result)")
def deinterleave(cx: Lowering, op: Operation) -> list[Var]:
    source, shape = cx[op["source"]], lanes_of(op, op["source"])
    op.check(shape and shape[-1] % 2 == 0, "the last size must be even")
    half = [*shape[:-1], shape[-1] // 2]
    for result in op.results:
        check_shape(op, result, half)
    return [_every_other(cx, source, half, first) for first in (0, 1)]
