"""MLIR's attributes. `str` gives a spelling that tells any two apart."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from semantics.syntax.affine import AffineMap, AffineSet
from semantics.syntax.types import I1, I64, ShapedType, StridedLayout, Type

DYNAMIC = -(1 << 63)
"""Stands for an operand in a list such as `static_sizes`."""


def quoted(text: str) -> str:
    """The string literal that `cursor.unquote` reads as `text`."""
    return '"' + re.sub(r"[^ !#-\[\]-~]", lambda match: f"\\{ord(match[0]):02X}", text) + '"'


@dataclass(frozen=True, slots=True)
class UnitAttr:
    def __str__(self) -> str:
        return "unit"


@dataclass(frozen=True, slots=True)
class IntegerAttr:
    """Also `true` and `false`. The value is wrapped as `Int.wrap` does."""

    value: int
    type: Type = I64

    def __str__(self) -> str:
        return f"{self.value} : {self.type}"


@dataclass(frozen=True, slots=True)
class FloatAttr:
    bits: int
    type: Type

    def __str__(self) -> str:
        return f"{self.bits:#x} : {self.type}"


@dataclass(frozen=True, slots=True)
class StringAttr:
    value: str

    def __str__(self) -> str:
        return quoted(self.value)


@dataclass(frozen=True, slots=True)
class SymbolAttr:
    path: tuple[str, ...]
    """`@outer::@inner` has two parts."""

    def __str__(self) -> str:
        return "::".join(
            f"@{name if name.isascii() and name.isidentifier() else quoted(name)}" for name in self.path
        )


@dataclass(frozen=True, slots=True)
class TypeAttr:
    type: Type

    def __str__(self) -> str:
        return str(self.type)


@dataclass(frozen=True, slots=True)
class ArrayAttr:
    items: tuple[Attribute, ...]
    element: Type | None = None
    """Set for `array<i64: 1, 2>`."""

    @staticmethod
    def of_integers(values: Iterable[int]) -> ArrayAttr:
        return ArrayAttr(tuple([IntegerAttr(value) for value in values]), I64)

    def __str__(self) -> str:
        items = ", ".join(map(str, self.items))
        return f"[{items}]" if self.element is None else f"array<{self.element}: {items}>"


@dataclass(frozen=True, slots=True)
class DictionaryAttr:
    entries: tuple[tuple[str, Attribute], ...]
    """Sorted by name."""

    def get(self, name: str) -> Attribute | None:
        return dict(self.entries).get(name)

    def __str__(self) -> str:
        names = (name if name.isascii() and name.isidentifier() else quoted(name) for name, _ in self.entries)
        pairs = zip(names, self.entries, strict=True)
        return f"{{{', '.join(f'{name} = {value}' for name, (_, value) in pairs)}}}"


@dataclass(frozen=True, slots=True)
class DenseAttr:
    """Known elements, however they were written. `elements.contents` gives them as an array."""

    type: ShapedType
    data: bytes
    """All elements in row-major order, or one element if they are all the same."""

    def __str__(self) -> str:
        short = len(self.data) <= 32
        digest = self.data.hex() if short else f"sha256 {hashlib.sha256(self.data).hexdigest()}"
        return f"dense<{digest}> : {self.type}"


@dataclass(frozen=True, slots=True)
class ResourceAttr:
    """Elements that the file does not hold."""

    type: ShapedType
    name: str

    def __str__(self) -> str:
        return f"dense_resource<{self.name}> : {self.type}"


@dataclass(frozen=True, slots=True)
class OpaqueAttr:
    """Any other attribute. `#arith.fastmath<nnan, ninf>` has the body `nnan,ninf`."""

    name: str
    body: str = ""
    type: Type | None = None

    def __str__(self) -> str:
        return self.name + (f"<{self.body}>" if self.body else "") + (f" : {self.type}" if self.type else "")


Attribute = (
    UnitAttr
    | IntegerAttr
    | FloatAttr
    | StringAttr
    | SymbolAttr
    | TypeAttr
    | ArrayAttr
    | DictionaryAttr
    | DenseAttr
    | ResourceAttr
    | OpaqueAttr
    | AffineMap
    | AffineSet
    | StridedLayout
)

UNIT = UnitAttr()
FALSE = IntegerAttr(0, I1)
