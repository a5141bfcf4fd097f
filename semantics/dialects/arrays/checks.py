"""The rules on types that MLIR's verifiers enforce for shaped values."""

from __future__ import annotations

from collections.abc import Sequence

from semantics.dialects import Operation, Value
from semantics.syntax.types import ShapedType, Type, element_of

StaticShape = Sequence[int | None]


def compatible(shape: StaticShape, other: StaticShape) -> bool:
    """Whether one array could have both shapes."""
    return len(shape) == len(other) and all(
        size == rival or None in (size, rival) for size, rival in zip(shape, other, strict=True)
    )


def ranked(op: Operation, value: Value, kind: type[ShapedType] = ShapedType) -> ShapedType:
    type = op.typed(value, kind)
    if not type.ranked:
        raise op.error(f"{value.name} has type {type}, but a ranked type is needed")
    return type


def check_type(op: Operation, value: Value, wanted: Type) -> None:
    if value.type != wanted:
        raise op.error(f"{value.name} has type {value.type}, but {wanted} is needed")


def check_shape(op: Operation, value: Value, shape: StaticShape) -> None:
    type = op.shaped(value)
    if type.ranked and not compatible(type.shape, shape):
        spelled = ", ".join("?" if size is None else str(size) for size in shape)
        raise op.error(f"{value.name} has type {type}, but the shape [{spelled}] is needed")


def check_same_element(op: Operation, value: Value, other: Value) -> None:
    if element_of(value.type) != element_of(other.type):
        raise op.error(f"{value.type} and {other.type} have different element types")


def check_same_shape(op: Operation, value: Value, other: Value) -> None:
    if op.shaped(other).ranked:
        check_shape(op, value, op.shaped(other).shape)


def check_alike(op: Operation, value: Value, other: Value) -> None:
    """The two could hold the same contents."""
    check_same_element(op, value, other)
    check_same_shape(op, value, other)


def check_permutation(op: Operation, order: Sequence[int], rank: int) -> None:
    op.check(sorted(order) == list(range(rank)), f"{list(order)} is not a permutation of {rank} dimensions")
