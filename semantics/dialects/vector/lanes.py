"""Vector types, and loops over the lanes of a vector."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from semantics.core.expressions import Expr, Var
from semantics.core.types import Type as CoreType
from semantics.dialects import Lowering, Operation, Value, element_type
from semantics.syntax.types import Type, VectorType


def lanes_of(op: Operation, value: Value) -> list[int]:
    """The shape of a value that must be a vector."""
    return [size or 0 for size in op.typed(value, VectorType).shape]


def vector_or_scalar(shape: Sequence[int], element: Type) -> Type:
    return VectorType(tuple(shape), element) if shape else element


def each_lane(cx: Lowering, sizes: Sequence[Expr]) -> AbstractContextManager[tuple[Var, ...]]:
    return cx.nest(sizes, [True] * len(sizes))


def lanewise(
    cx: Lowering, element: CoreType, sizes: Sequence[Expr], lane: Callable[[tuple[Var, ...]], Var]
) -> Var:
    """A fresh vector whose lanes are computed independently."""
    result = cx.allocate(element, sizes)
    with each_lane(cx, sizes) as index:
        cx.store(lane(index), result, index)
    return result


def result_lanewise(cx: Lowering, op: Operation, lane: Callable[[tuple[Var, ...]], Var]) -> Var:
    return lanewise(cx, element_type(op.result.type), lanes_of(op, op.result), lane)


def choose(cx: Lowering, condition: Expr, then: Callable[[], Var], otherwise: Callable[[], Var]) -> Var:
    """Runs only the side that the condition picks."""
    return cx.branch(condition, lambda: [then()], lambda: [otherwise()])[0]
