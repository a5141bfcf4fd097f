"""Everything that a run depends on: arguments, globals, and what the outside world answers."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.numbers import dtype_of
from semantics.core.program import Table
from semantics.core.types import Complex, Float, Int, Type
from semantics.interpreter import floats, integers
from semantics.interpreter.primitives import from_bits, meaning

Cell = tuple[int, ...]
_BATCH = 1 << 15


class InputError(ValueError):
    """The inputs are missing or malformed, whatever the function does."""


class Pattern(StrEnum):
    INTEGERS = "integers"
    """Scattered whole numbers from `low` to `high`, both included."""
    REALS = "reals"
    """Scattered numbers between `low` and `high`. For an integer type, as `INTEGERS`."""
    IOTA = "iota"
    """`low`, `low + 1`... in row-major order, starting again after `high`."""
    BITS = "bits"
    """Any bit pattern."""
    CHOICE = "choice"
    """Scattered picks from `bits`. With one of them, a constant."""


@dataclass(frozen=True, slots=True)
class Rule:
    """Gives each row-major position a value, the same on every machine."""

    pattern: Pattern = Pattern.INTEGERS
    seed: int = 0
    low: int = -4
    high: int = 4
    bits: tuple[int, ...] = ()
    """Integers, or the bit patterns of floats."""

    def salted(self, *salt: str | int | bytes) -> Rule:
        """The same kind of values, scattered independently."""
        digest = hashlib.blake2b(repr((self.seed, *salt)).encode(), digest_size=8).digest()
        return replace(self, seed=int.from_bytes(digest, "little"))

    def at(self, element: Type, positions: NDArray[Any]) -> NDArray[Any]:
        """The values at a one-dimensional array of positions."""
        with np.errstate(all="ignore"):
            return self._at(element, positions.astype(np.uint64))

    def _at(self, element: Type, positions: NDArray[np.uint64]) -> NDArray[Any]:
        if self.pattern is Pattern.CHOICE:
            options = np.array([from_bits(element, each) for each in self.bits], dtype_of(element))
            return options.take((self._noise(positions) % np.uint64(len(options))).view(np.int64))
        if isinstance(element, Complex):
            parts = [self._at(element.part, 2 * positions + part) for part in (0, 1)]
            return meaning("complex", (element.part,) * 2, element, frozenset()).array(*parts)[0]
        noise = positions if self.pattern is Pattern.IOTA else self._noise(positions)
        if isinstance(element, Float) and self.pattern is Pattern.BITS:
            return noise.astype(f"u{element.width // 8}").view(dtype_of(element))
        if isinstance(element, Float) and self.pattern is Pattern.REALS:
            reals = (noise >> 11).view(np.int64) * ((self.high - self.low) / 2**53) + self.low
            return np.asarray(floats.narrow(element, reals))
        count = self.high - self.low + 1
        if self.pattern is not Pattern.BITS and count < 1 << 64:
            noise = noise - noise // np.uint64(count) * np.uint64(count) + np.uint64(self.low % (1 << 64))
        whole = noise.view(np.int64)
        if isinstance(element, Float):
            return np.asarray(floats.narrow(element, floats.widen(whole)))
        if isinstance(element, Int) and element.width <= 64:
            return integers.wrap_array(element, whole)
        return whole.astype(dtype_of(element))

    def _noise(self, positions: NDArray[np.uint64]) -> NDArray[np.uint64]:
        return scramble(positions + np.uint64((self.seed + 1) * 0xD1342543DE82EF95 % (1 << 64)))


def scramble(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The SplitMix64 generator (Steele, Lea and Flood) at the given steps."""
    mixed = words * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed


@dataclass(frozen=True, slots=True)
class Generated:
    """An array of any size, or a scalar if `shape` is empty, given by a rule and exceptions to it."""

    shape: tuple[int, ...]
    rule: Rule = Rule()
    cells: Mapping[Cell, int] = field(default_factory=dict)
    """Integers, or the bit patterns of floats."""

    def window(self, element: Type, box: Sequence[range]) -> NDArray[Any]:
        """The cells within a range of each dimension."""
        values = np.empty([len(each) for each in box], dtype_of(element))
        flat = values.reshape(-1)
        for start in range(0, flat.size, _BATCH):
            positions = np.arange(start, min(start + _BATCH, flat.size))
            if values.shape != self.shape:
                positions = self._positions(box, np.unravel_index(positions, values.shape))
            flat[start : start + _BATCH] = self.rule.at(element, positions)
        for cell, bits in self.cells.items():
            if len(cell) == len(box) and all(at in span for at, span in zip(cell, box, strict=True)):
                place = tuple(at - span.start for at, span in zip(cell, box, strict=True))
                values[place] = from_bits(element, bits)
        return values

    def _positions(self, box: Sequence[range], index: Sequence[NDArray[Any]]) -> NDArray[Any]:
        positions = np.zeros(len(index[0]), np.int64)
        for size, span, subscripts in zip(self.shape, box, index, strict=True):
            positions = positions * size + subscripts + span.start
        return positions


Data = NDArray[Any] | Generated
"""A scalar is an array of rank 0."""


def materialise(data: Data, element: Type, box: Sequence[range] | None = None) -> NDArray[Any]:
    """A fresh row-major array with the dtype of `element`: all of `data`, or the part within `box`."""
    box = [range(size) for size in data.shape] if box is None else box
    if isinstance(data, Generated):
        return data.window(element, box)
    part = np.asarray(data[tuple(slice(each.start, each.stop) for each in box)], data.dtype)
    if isinstance(element, Int) and element.width <= 64:
        part = integers.wrap_array(element, part if part.dtype.kind in "biu" else part.astype(np.int64))
    with np.errstate(all="ignore"):
        return np.array(part, dtype_of(element), order="C")


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a memref argument lies. Arguments that name the same storage may overlap.

    Where they do, the later argument's value is the one in the cell.
    """

    storage: str
    start: int = 0
    """The position in the storage of the element whose subscripts are all 0. It may be negative."""
    strides: tuple[int, ...] | None = None
    """By default the parameter's own, and the densest where those are dynamic."""
    offset: int = 0
    """What the memref reports as its offset, if its type leaves that open."""


@dataclass(frozen=True, slots=True)
class World:
    """What events answer, and what tables of unknown contents hold.

    An answer depends only on the event's name and on how many events of that name came before.
    That of a pure event depends on its name and its operands' values.
    """

    rule: Rule = Rule()
    size: int = 2
    """Every dynamic size of an event's result."""
    writes: bool = True
    """Whether events overwrite the buffers that they may write."""
    answers: Mapping[tuple[str, int, str], Data] = field(default_factory=dict)
    """Exceptions, by the event's name, its count from 0, and `result0`... or `operand0`..."""
    tables: Mapping[str, Data] = field(default_factory=dict)

    def table(self, statement: Table) -> Data:
        contents = statement.contents
        if isinstance(contents, str):
            return self.tables.get(contents, Generated(statement.shape, self.rule.salted(contents)))
        return np.broadcast_to(contents, statement.shape)


@dataclass(frozen=True, slots=True)
class Inputs:
    values: Mapping[str, Data]
    """By `Parameter.key`."""
    placements: Mapping[str, Placement] = field(default_factory=dict)
    """A memref that is not listed has storage of its own. A tensor always has."""
    world: World = World()
