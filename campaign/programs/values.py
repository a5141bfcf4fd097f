"""The values of a generated program, with types that remember how their sizes are related."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal["scalar", "tensor", "memref", "vector"]


@dataclass(frozen=True, slots=True)
class Size:
    """`symbol + constant`, or just the constant. Every symbol is at least 0."""

    constant: int
    symbol: str | None = None

    @property
    def static(self) -> int | None:
        return None if self.symbol else self.constant

    def plus(self, more: int) -> Size:
        return Size(self.constant + more, self.symbol)


Shape = tuple[Size, ...]


@dataclass(frozen=True, slots=True)
class Layout:
    """`None` is a number that is known only at run time."""

    strides: tuple[int | None, ...]
    offset: int | None = 0


@dataclass(frozen=True, slots=True)
class Type:
    element: str
    kind: Kind = "scalar"
    shape: Shape = ()
    layout: Layout | None = None

    def __str__(self) -> str:
        if self.kind == "scalar":
            return self.element
        sizes = "".join(f"{_spelled(size.static)}x" for size in self.shape)
        if self.layout is None:
            return f"{self.kind}<{sizes}{self.element}>"
        strides = listed(map(_spelled, self.layout.strides))
        return f"memref<{sizes}{self.element}, strided<[{strides}], offset: {_spelled(self.layout.offset)}>>"

    @property
    def strided(self) -> Layout:
        strides: list[int | None] = [1]
        for size in reversed(self.shape):
            strides.insert(0, times(strides[0], size.static))
        return self.layout or Layout(tuple(strides[1:]))


INDEX = Type("index")


@dataclass(frozen=True, slots=True)
class Value:
    name: str
    type: Type

    def __str__(self) -> str:
        return self.name

    @property
    def shape(self) -> Shape:
        return self.type.shape


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def types_of(values: Iterable[Value]) -> str:
    return listed(value.type for value in values)


def typed(values: Iterable[Value]) -> str:
    """`%a, %b : A, B`, or nothing."""
    items = list(values)
    return f"{listed(items)} : {types_of(items)}" if items else ""


def times(left: int | None, right: int | None) -> int | None:
    if left == 0 or right == 0:
        return 0
    return None if left is None or right is None else left * right


def _spelled(number: int | None) -> str:
    return "?" if number is None else str(number)
