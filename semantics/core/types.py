"""The types of core values."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Int:
    """A signless integer. MLIR's `index` is `Int(64)`."""

    width: int

    @property
    def lowest(self) -> int:
        """Values are held signed, except that `i1` is 0 or 1."""
        return 0 if self.width == 1 else -(1 << (self.width - 1))

    @property
    def highest(self) -> int:
        return self.lowest + (1 << self.width) - 1

    def wrap(self, value: int) -> int:
        return (value - self.lowest) % (1 << self.width) + self.lowest

    def __str__(self) -> str:
        return f"i{self.width}"


@dataclass(frozen=True, slots=True)
class Float:
    """A binary float format. `precision` counts the hidden bit."""

    name: str
    width: int
    exponent_bits: int
    precision: int
    ieee: bool = True
    """Whether infinities, NaN, signed zeros and the bias are laid out as in IEEE 754."""

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Complex:
    part: Float

    def __str__(self) -> str:
        return f"complex<{self.part}>"


@dataclass(frozen=True, slots=True)
class Opaque:
    """A type whose values can only be moved and compared."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Array:
    """A reference to cells of an allocation: a memref, or the storage of a tensor or a vector."""

    element: Type
    rank: int

    def __str__(self) -> str:
        return f"array<{'?x' * self.rank}{self.element}>"


Scalar = Int | Float | Complex | Opaque
Type = Scalar | Array

BOOL = Int(1)
INDEX = Int(64)
F16 = Float("f16", 16, 5, 11)
BF16 = Float("bf16", 16, 8, 8)
F32 = Float("f32", 32, 8, 24)
F64 = Float("f64", 64, 11, 53)

FLOATS = {
    kind.name: kind
    for kind in (
        F16,
        BF16,
        F32,
        F64,
        Float("f8E5M2", 8, 5, 3),
        Float("f8E4M3", 8, 4, 4),
        Float("f8E3M4", 8, 3, 5),
        Float("f8E4M3FN", 8, 4, 4, ieee=False),
        Float("f8E5M2FNUZ", 8, 5, 3, ieee=False),
        Float("f8E4M3FNUZ", 8, 4, 4, ieee=False),
        Float("f8E4M3B11FNUZ", 8, 4, 4, ieee=False),
        Float("f8E8M0FNU", 8, 8, 1, ieee=False),
    )
}


def holds_arrays(type: Type) -> bool:
    """Whether it is a memref of memrefs. Only the interpreter follows references through memory."""
    return isinstance(type, Array) and isinstance(type.element, Array)
