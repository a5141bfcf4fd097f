"""MLIR's types. `str` of a type is its canonical spelling."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from semantics.syntax.affine import AffineExpr, AffineMap, Binary, Dim, Symbol

if TYPE_CHECKING:
    from semantics.syntax.attributes import Attribute

Shape = tuple[int | None, ...]
"""Sizes, with `None` for `?`."""


def _spelled(number: int | None) -> str:
    return "?" if number is None else str(number)


@dataclass(frozen=True, slots=True)
class IntegerType:
    width: int
    signedness: str = ""
    """`s`, `u`, or empty for a signless integer."""

    def __str__(self) -> str:
        return f"{self.signedness}i{self.width}"


@dataclass(frozen=True, slots=True)
class IndexType:
    def __str__(self) -> str:
        return "index"


@dataclass(frozen=True, slots=True)
class FloatType:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class ComplexType:
    part: Type

    def __str__(self) -> str:
        return f"complex<{self.part}>"


@dataclass(frozen=True, slots=True)
class OpaqueType:
    """Any other type, such as `none`, a tuple or a dialect's own."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class FunctionType:
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.inputs))}) -> ({', '.join(map(str, self.results))})"


@dataclass(frozen=True, slots=True)
class StridedLayout:
    strides: Shape
    offset: int | None = 0

    def __str__(self) -> str:
        offset = "" if self.offset == 0 else f", offset: {_spelled(self.offset)}"
        return f"strided<[{', '.join(map(_spelled, self.strides))}]{offset}>"


@dataclass(frozen=True, slots=True)
class ShapedType:
    shape: Shape
    """Empty for an unranked type."""
    element: Type
    ranked: bool = True

    @property
    def rank(self) -> int:
        return len(self.shape)

    def _spell(self, kind: str, *extras: object) -> str:
        sizes = "".join(f"{_spelled(size)}x" for size in self.shape) if self.ranked else "*x"
        return f"{kind}<{sizes}{self.element}{''.join(f', {each}' for each in extras if each is not None)}>"


@dataclass(frozen=True, slots=True)
class TensorType(ShapedType):
    encoding: Attribute | None = None

    def __str__(self) -> str:
        return self._spell("tensor", self.encoding)


@dataclass(frozen=True, slots=True)
class MemRefType(ShapedType):
    layout: StridedLayout | AffineMap | None = None
    """`None` for the identity. A map that merely spells out strides is held as those strides."""
    space: Attribute | None = None

    def __str__(self) -> str:
        return self._spell("memref", self.layout, self.space)


@dataclass(frozen=True, slots=True)
class VectorType(ShapedType):
    scalable: tuple[int, ...] = ()
    """The dimensions whose size is a multiple of `vscale`."""

    def __str__(self) -> str:
        sizes = (f"[{size}]x" if at in self.scalable else f"{size}x" for at, size in enumerate(self.shape))
        return f"vector<{''.join(sizes)}{self.element}>"


Type = IntegerType | IndexType | FloatType | ComplexType | OpaqueType | FunctionType | ShapedType

I1 = IntegerType(1)
I32 = IntegerType(32)
I64 = IntegerType(64)
INDEX_TYPE = IndexType()


def element_of(type: Type) -> Type:
    """The element type of a shaped type; any other type itself."""
    return type.element if isinstance(type, ShapedType) else type


def layout_of(map: AffineMap) -> StridedLayout | AffineMap | None:
    """The simplest form of a layout map. Releases before 16 print strides as maps."""
    if map.results == AffineMap.identity(map.dims).results:
        return None
    if len(map.results) != 1:
        return map
    # Keyed by dimension, with -1 for the offset.
    factors: dict[int, int | Symbol] = {}
    for term in _summands(map.results[0]):
        match term:
            case int() | Symbol():
                position, factor = -1, term
            case Dim(position):
                factor = 1
            case Binary("*", Dim(position), int() | Symbol() as factor):
                pass
            case Binary("*", Symbol() as factor, Dim(position)):
                pass
            case _:
                return map
        if position in factors:
            return map
        factors[position] = factor
    ordered = [factors.get(position, 0) for position in range(-1, map.dims)]
    # A strided layout binds its symbols in this order, and each once.
    if [each.position for each in ordered if isinstance(each, Symbol)] != list(range(map.symbols)):
        return map
    offset, *strides = (each if isinstance(each, int) else None for each in ordered)
    return StridedLayout(tuple(strides), offset)


def _summands(expression: AffineExpr) -> list[AffineExpr]:
    if isinstance(expression, Binary) and expression.operator == "+":
        return _summands(expression.left) + _summands(expression.right)
    return [expression]
