"""Generic operations. The custom and the generic form of an op are both read into this."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from semantics.core.program import Origin
from semantics.errors import InputError
from semantics.syntax.attributes import (
    DYNAMIC,
    FALSE,
    ArrayAttr,
    Attribute,
    DenseAttr,
    IntegerAttr,
    OpaqueAttr,
    StringAttr,
)
from semantics.syntax.elements import integers_of
from semantics.syntax.tokens import Document
from semantics.syntax.types import ShapedType, Type

_Kind = TypeVar("_Kind")


@dataclass(slots=True, eq=False)
class Value:
    name: str
    type: Type


@dataclass(slots=True, eq=False)
class Block:
    arguments: list[Value] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)
    name: str = ""


@dataclass(slots=True, eq=False)
class Region:
    blocks: list[Block] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Operation:
    """An op. A reader fills it in; after that it does not change.

    The accessors raise a located `InputError` when the op lacks what is asked for.
    """

    name: str
    """The current name, whichever alias was written."""
    origin: Origin
    """Holds the name as written."""
    document: Document
    groups: dict[str, list[Value]] = field(default_factory=dict)
    """The operands, under the names that the op's definition gives them."""
    results: list[Value] = field(default_factory=list)
    attributes: dict[str, Attribute] = field(default_factory=dict)
    properties: frozenset[str] = frozenset()
    """The attributes that the generic form puts in `<{...}>`, which says that the op declares them."""
    regions: list[Region] = field(default_factory=list)
    successors: list[Block] = field(default_factory=list)
    foreign: ForeignSyntax | None = None

    def error(self, message: str) -> InputError:
        return self.document.error(f"{self.origin.op}: {message}", self.origin.line, self.origin.column)

    def check(self, condition: object, message: str) -> None:
        """Reject the op as invalid MLIR unless the condition holds."""
        if not condition:
            raise self.error(message)

    @property
    def operands(self) -> list[Value]:
        return [value for group in self.groups.values() for value in group]

    def __getitem__(self, name: str) -> Value:
        """The single operand of that name."""
        group = self.groups[name]
        if len(group) != 1:
            raise self.error(f"expected one '{name}' operand, found {len(group)}")
        return group[0]

    def optional(self, name: str) -> Value | None:
        return self[name] if self.groups[name] else None

    @property
    def result(self) -> Value:
        if len(self.results) != 1:
            raise self.error(f"expected one result, found {len(self.results)}")
        return self.results[0]

    def walk(self) -> Iterator[Operation]:
        """This op and all within it, in no particular order."""
        pending = [self]
        while pending:
            yield (op := pending.pop())
            for region in op.regions:
                for block in region.blocks:
                    pending += block.operations

    def region(self, position: int = 0) -> Region:
        self.check(position < len(self.regions), "a region is missing")
        return self.regions[position]

    def typed(self, value: Value, kind: type[_Kind]) -> _Kind:
        """The type of an operand or result, which must be of the given class."""
        if not isinstance(value.type, kind):
            wanted = kind.__name__.removesuffix("Type").lower()
            raise self.error(f"{value.name} has type {value.type}, but a {wanted} type is needed")
        return value.type

    def shaped(self, value: Value) -> ShapedType:
        return self.typed(value, ShapedType)

    def attribute(self, name: str, kind: type[_Kind]) -> _Kind:
        attribute = self.attributes.get(name)
        if not isinstance(attribute, kind):
            raise self.error(
                f"attribute '{name}' is {'missing' if attribute is None else 'of the wrong kind'}"
            )
        return attribute

    def items(self, name: str, kind: type[_Kind]) -> list[_Kind]:
        """The items of an array attribute, which must all be of the given class."""
        items = self.attribute(name, ArrayAttr).items
        fitting: list[_Kind] = [item for item in items if isinstance(item, kind)]
        self.check(len(fitting) == len(items), f"attribute '{name}' holds an item of the wrong kind")
        return fitting

    def is_set(self, *names: str) -> bool:
        """Whether a unit attribute is there under one of its names. One that is not may print as `false`."""
        return any(self.attributes.get(name, FALSE) != FALSE for name in names)

    def integer(self, name: str, default: int | None = None) -> int:
        if default is not None and name not in self.attributes:
            return default
        return self.attribute(name, IntegerAttr).value

    def integers(self, name: str) -> list[int]:
        """A list of integers or booleans, written as `[1, 2]`, `array<i64: 1, 2>` or `dense<[1, 2]>`."""
        attribute = self.attributes.get(name)
        if isinstance(attribute, DenseAttr) and (values := integers_of(attribute)) is not None:
            return values
        return [item.value for item in self.items(name, IntegerAttr)]

    def string(self, name: str, default: str | None = None) -> str:
        if default is not None and name not in self.attributes:
            return default
        return self.attribute(name, StringAttr).value

    def keyword(self, name: str, default: str | None = None) -> str:
        """The case of an enumeration: `add` for `#vector.kind<add>` and for `"add"`."""
        attribute = self.attributes.get(name)
        return attribute.body if isinstance(attribute, OpaqueAttr) else self.string(name, default)

    def flags(self, name: str) -> frozenset[str]:
        """The cases of a bit enumeration such as `#arith.fastmath<nnan,ninf>`."""
        return frozenset(self.keyword(name, "none").split(",")) - {"none"}

    def mixed(self, group: str, static: str) -> list[int | Value]:
        """A list like `[%i, 4]`, held as a group of operands and an attribute with gaps for them."""
        numbers, values = self.integers(static), self.groups[group]
        # Releases before 16 mark a dynamic size with -1.
        mark = -1 if values and DYNAMIC not in numbers else DYNAMIC
        self.check(numbers.count(mark) == len(values), f"'{static}' does not fit the number of operands")
        remaining = iter(values)
        return [next(remaining) if number == mark else number for number in numbers]

    def set_mixed(self, group: str, static: str, items: list[int | Value]) -> None:
        self.groups[group] = [item for item in items if isinstance(item, Value)]
        numbers = (item if isinstance(item, int) else DYNAMIC for item in items)
        self.attributes[static] = ArrayAttr.of_integers(numbers)


@dataclass(frozen=True, slots=True)
class ForeignSyntax:
    """What could be made of an op in a custom syntax that we do not know."""

    text: str
    """Its tokens, without locations, with aliases expanded and values numbered."""
    residue: str
    """Those tokens that are neither operands, types, punctuation nor the attribute dictionary."""
    obstacle: str = ""
    """Why it cannot be taken for an event, if it cannot."""
    unresolved: tuple[str, ...] = ()
    """The names of values and blocks in it that were not in scope."""
    types: tuple[Type, ...] = ()
    """The types that were taken out of the residue."""
