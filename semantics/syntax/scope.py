"""The names of values and blocks while a file is read."""

from __future__ import annotations

from dataclasses import dataclass, field

from semantics.syntax.cursor import Cursor
from semantics.syntax.ir import Block, Value
from semantics.syntax.types import OpaqueType, Type

UNTYPED = OpaqueType("?")
"""The type of a value of which nothing has told the type."""


@dataclass(slots=True)
class _RegionNames:
    ordered: bool
    """Whether, within a block, a value must be defined before it is used."""
    block_start: int = 0
    values: list[str] = field(default_factory=list)
    blocks: dict[str, Block] = field(default_factory=dict)
    awaited_blocks: dict[str, int] = field(default_factory=dict)


class Scope:
    """The names within one op that is isolated from above, such as a function."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self.values: dict[str, Value] = {}
        self._awaited: dict[str, tuple[Value, int]] = {}
        """Values used ahead of their definition, with the position of the first use."""
        self.unsettled: set[Value] = set()
        """Values whose type is a guess until it is spelled out at a use."""
        self._regions = [_RegionNames(ordered=False)]

    def find(self, name: str) -> Value | None:
        return self.values.get(name.removesuffix("#0"))

    def use(self, name: str, position: int) -> Value:
        value = self.values.get(name) or self.find(name)
        if value is None:
            name = name.removesuffix("#0")
            value, _ = self._awaited.setdefault(name, (Value(name, UNTYPED), position))
            if value.type is UNTYPED:
                self.unsettled.add(value)
        return value

    def settle(self, value: Value, type: Type, position: int) -> None:
        """Check a value against the type that the text gives it."""
        if value in self.unsettled:
            self.unsettled.remove(value)
            value.type = type
        elif value.type is not type and value.type != type:
            raise self._cursor.error(f"{value.name} has type {value.type}, but is used as {type}", position)

    def define(self, name: str, type: Type, position: int) -> Value:
        if name in self.values:
            raise self._cursor.error(f"{name} is defined twice", position)
        region = self._regions[-1]
        if name in self._awaited:
            value, use = self._awaited.pop(name)
            if region.ordered and use >= region.block_start:
                raise self._cursor.error(f"{name} is used before it is defined", use)
            if region.ordered and len(region.blocks) == 0:
                raise self._cursor.error(f"{name} is not defined", use)
            self.settle(value, type, use)
        else:
            value = Value(name, type)
        self.values[name] = value
        region.values.append(name)
        return value

    def enter_region(self, ordered: bool) -> None:
        self._regions.append(_RegionNames(ordered, self._cursor.position))

    def leave_region(self) -> None:
        region = self._regions.pop()
        for name, position in region.awaited_blocks.items():
            raise self._cursor.error(f"block {name} is not defined", position)
        for name in region.values:
            del self.values[name]

    def use_block(self, name: str, position: int) -> Block:
        region = self._regions[-1]
        if name not in region.blocks:
            region.blocks[name] = Block(name=name)
            region.awaited_blocks[name] = position
        return region.blocks[name]

    def define_block(self, name: str, position: int) -> Block:
        region = self._regions[-1]
        if name in region.blocks and region.awaited_blocks.pop(name, None) is None:
            raise self._cursor.error(f"block {name} is defined twice", position)
        region.block_start = position
        return region.blocks.setdefault(name, Block(name=name))

    def close(self) -> None:
        for name, (_, position) in self._awaited.items():
            raise self._cursor.error(f"{name} is not defined", position)
