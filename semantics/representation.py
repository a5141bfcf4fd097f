"""How the values of each MLIR type are held in core."""

from __future__ import annotations

from semantics.core import types as core
from semantics.core.program import Passing, UnsupportedError
from semantics.syntax.elements import number_type
from semantics.syntax.scope import UNTYPED
from semantics.syntax.types import MemRefType, Shape, ShapedType, TensorType, Type, VectorType


def core_type(type: Type) -> core.Type:
    """A scalar or an array. An element type that is a vector adds its dimensions at the end."""
    if isinstance(type, ShapedType):
        if not type.ranked:
            raise UnsupportedError(f"the rank of a value of type {type} is not known")
        return core.Array(element_type(type), len(shape_of(type)))
    if type is UNTYPED:
        raise UnsupportedError("the type of a result cannot be told from the op's custom syntax")
    return number_type(type) or core.Opaque(str(type))


def element_type(type: Type) -> core.Type:
    """The scalars that a type is made of."""
    if not isinstance(type, ShapedType):
        return core_type(type)
    if isinstance(type.element, TensorType | MemRefType):
        raise UnsupportedError(f"{type} has tensors or memrefs as its elements")
    if isinstance(type, VectorType) and type.scalable:
        raise UnsupportedError(f"the length of the scalable {type} depends on the machine")
    if isinstance(type, TensorType) and type.encoding is not None:
        raise UnsupportedError(f"the encoding of {type} may change its meaning")
    return element_type(type.element)


def shape_of(type: Type) -> Shape:
    """The shape of the array that holds a value; empty for a scalar."""
    return type.shape + shape_of(type.element) if isinstance(type, ShapedType) else ()


def carried_shape(type: Type) -> Shape | None:
    """The shape as `Builder.loop` takes it: `None` if the type is unranked."""
    return None if isinstance(type, ShapedType) and not type.ranked else shape_of(type)


def passing_of(type: Type) -> Passing:
    if isinstance(type, MemRefType):
        return Passing.MEMREF
    return Passing.VALUE if isinstance(type, ShapedType) else Passing.SCALAR
