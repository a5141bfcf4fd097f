"""Writes small MLIR functions as text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_TYPE = re.compile(r"(?:(tensor|memref|vector)<(?:[\d?*]+x)*)?(\w+)(?(1)(?:,.*)?>)", re.DOTALL)


class NoDriverError(Exception):
    """The counterexample cannot be run natively. The message says why."""


@dataclass(frozen=True, slots=True)
class Value:
    name: str
    type: str

    @property
    def container(self) -> str | None:
        return self._parts()[1]

    @property
    def element(self) -> str:
        return self._parts()[2]

    def _parts(self) -> re.Match[str]:
        found = _TYPE.fullmatch(self.type)
        if found is None:
            raise NoDriverError(f"a value of type {self.type} cannot be built or printed")
        return found


class Body:
    """The lines of one function."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.constants: list[str] = []
        """The globals that it reads."""
        self._indices: dict[int, str] = {}

    def define(self, operation: str, type: str, name: str = "") -> Value:
        value = Value(f"%{name or len(self.lines)}", type)
        self.lines.append(f"{value.name} = {operation}")
        return value

    def index(self, *numbers: int) -> str:
        for each in numbers:
            if each not in self._indices:
                self._indices[each] = self.define(f"arith.constant {each} : index", "index", f"c{each}").name
        return ", ".join(self._indices[each] for each in numbers)

    def constant(self, literal: str, type: str) -> Value:
        return self.define(f"arith.constant {literal} : {type}", type)

    def convert(self, operation: str, value: Value, type: str) -> Value:
        if value.type == type:
            return value
        return self.define(f"arith.{operation} {value.name} : {value.type} to {type}", type)

    @contextmanager
    def loop(self, variable: str, count: int) -> Iterator[None]:
        self.lines.append(
            f"scf.for {variable} = {self.index(0)} to {self.index(count)} step {self.index(1)} {{"
        )
        start = len(self.lines)
        yield
        self.lines[start:] = [*(f"  {line}" for line in self.lines[start:]), "}"]

    def allocate(self, type: str) -> Value:
        return self.define(f"memref.alloc() : {type}", type)

    def copy(self, source: Value, target: Value) -> None:
        self.lines.append(f"memref.copy {source.name}, {target.name} : {source.type} to {target.type}")

    def cast(self, value: Value, type: str) -> Value:
        if value.type == type:
            return value
        return self.define(f"{value.container}.cast {value.name} : {value.type} to {type}", type)

    def say(self, text: str) -> None:
        self.lines.append(f'vector.print str "{text}"')

    def function(self, header: str) -> str:
        return "\n".join([f"func.func {header} {{", *(f"  {line}" for line in self.lines), "}"])


def memref_type(shape: tuple[int, ...], element: str, layout: str = "") -> str:
    return f"memref<{''.join(f'{size}x' for size in shape)}{element}{layout}>"
