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
    """What the cells of a type's array hold: scalars, or for a memref of memrefs references."""
    if not isinstance(type, ShapedType):
        return core_type(type)
    if isinstance(type, MemRefType) and isinstance(type.element, MemRefType):
        return core_type(type.element)
    if isinstance(type.element, TensorType | MemRefType):
        raise UnsupportedError(f"{type} has tensors or memrefs as its elements")
    if isinstance(type, VectorType) and type.scalable:
        raise UnsupportedError(f"the length of the scalable {type} depends on the machine")
    if isinstance(type, TensorType) and type.encoding is not None:
        raise UnsupportedError(f"the encoding of {type} may change its meaning")
    return element_type(type.element)


def shape_of(type: Type) -> Shape:
    """The shape of the array that holds a value; empty for a scalar."""
    return type.shape + lanes_of(type) if isinstance(type, ShapedType) else ()


def lanes_of(type: ShapedType) -> tuple[int, ...]:
    """The trailing dimensions that one element takes up."""
    lanes = shape_of(type.element) if isinstance(type.element, VectorType) else ()
    return tuple([size for size in lanes if size is not None])


def carried_shape(type: Type) -> Shape | None:
    """The shape as `Builder.loop` takes it: `None` if the type is unranked."""
    return None if isinstance(type, ShapedType) and not type.ranked else shape_of(type)


def passing_of(type: Type) -> Passing:
    if isinstance(type, MemRefType):
        return Passing.MEMREF
    return Passing.VALUE if isinstance(type, ShapedType) else Passing.SCALAR


def require_flat(*types: Type) -> None:
    """Refuses a memref of memrefs where the outside world would give or see it."""
    for type in types:
        if isinstance(type, MemRefType) and isinstance(type.element, MemRefType):
            raise UnsupportedError(f"{type} has memrefs as its elements, and is not local to the function")
