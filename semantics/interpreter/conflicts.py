"""Finds two iterations of a loop that touch one cell, at least one of them writing.

Each iteration has a number. Every write paints its cells with its number; then there is a conflict exactly
if some access finds a painted cell with a number other than its own.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from semantics.core.expressions import Var
from semantics.core.program import Origin
from semantics.interpreter.memory import Buffer, Cells, Strided, positions, put, span, take
from semantics.interpreter.primitives import Mask


class Lane(NamedTuple):
    """A dimension of an access, along which a loop's axis takes `size` iterations from number `start`."""

    variable: Var | None
    start: int
    size: int


@dataclass(slots=True, eq=False)
class Access:
    """What many iterations touch. The first dimensions of `cells` go with `lanes`, and may broadcast."""

    buffer: Buffer
    cells: Cells
    writes: bool
    origin: Origin
    lanes: tuple[Lane, ...] = ()
    mask: Mask | None = None

    def key(self) -> Hashable:
        """Equal for accesses that touch the same cells in the same iterations."""
        cells = self.cells if isinstance(self.cells, Strided) else (self.cells.shape, self.cells.tobytes())
        mask = None if self.mask is None else (self.mask.shape, self.mask.tobytes())
        return self.buffer, cells, self.writes, self.lanes, mask


class Party(NamedTuple):
    number: int
    origin: Origin
    writes: bool


class Conflict(NamedTuple):
    buffer: Buffer
    position: int
    parties: tuple[Party, Party]


class _Touches(NamedTuple):
    cells: Cells
    numbers: Any
    mask: Mask | None
    origin: Origin
    writes: bool


class Ledger:
    """The accesses of one execution of a loop to the buffers that it may write."""

    def __init__(self, buffers: frozenset[Buffer], weights: Mapping[Var, int]) -> None:
        self.buffers = buffers
        self.weights = weights
        """An iteration's number is the weighted sum of its numbers along these axes."""
        self.base = 0
        """The part of that sum from axes that are not lanes of the accesses now being added."""
        self.size = 0
        self._bulk: dict[Buffer, list[tuple[Access, int]]] = defaultdict(list)
        self._single: dict[Buffer, dict[tuple[Origin, bool], list[tuple[int, int]]]] = defaultdict(dict)

    def add(self, access: Access) -> None:
        if access.buffer in self.buffers:
            self.size += 1
            self._bulk[access.buffer].append((access, self.base))

    def add_cell(self, buffer: Buffer, position: int, writes: bool, origin: Origin) -> None:
        if buffer in self.buffers:
            self.size += 1
            self._single[buffer].setdefault((origin, writes), []).append((position, self.base))

    def conflict(self) -> Conflict | None:
        for buffer in {**self._bulk, **self._single}:
            if buffer in self._single or not self._plainly_apart(self._bulk[buffer]):
                found = _paint(buffer, list(self._touches(buffer)))
                if found:
                    return found
        return None

    def _plainly_apart(self, entries: Sequence[tuple[Access, int]]) -> bool:
        """Whether one strided set with distinct cells holds all accesses, with a dimension for each axis."""
        patterns, starts = set(), set()
        counts: Counter[tuple[Var | None, int]] = Counter()
        reaches: Counter[int] = Counter()
        for access, base in entries:
            if not isinstance(access.cells, Strided):
                return False
            start, numbered = access.cells.start, {}
            inner: Counter[int] = Counter()
            for lane, size, stride in zip_longest(access.lanes, *access.cells[1:]):
                first = lane.start if lane else 0
                start -= first * stride
                if lane and lane.variable in self.weights:
                    numbered[lane.variable, stride] = first + lane.size
                elif stride:
                    inner[stride] += first + size - 1
            patterns.add((base, tuple(numbered)))
            starts.add(start)
            counts |= Counter(numbered)
            reaches |= inner
        if len(patterns) != 1:
            return not patterns
        lowest = min(starts)
        if spacing := math.gcd(*(start - lowest for start in starts)):
            reaches[spacing] += (max(starts) - lowest) // spacing
        shape = (*counts.values(), *(reach + 1 for reach in reaches.values()))
        return Strided(0, shape, (*(stride for _, stride in counts), *reaches)).surely_distinct()

    def _touches(self, buffer: Buffer) -> Iterator[_Touches]:
        for (origin, writes), rows in self._single.get(buffer, {}).items():
            table = np.array(rows, np.int64)
            yield _Touches(table[:, 0], table[:, 1], None, origin, writes)
        for access, base in self._bulk.get(buffer, ()):
            sizes, weights = [1] * len(access.cells.shape), [0] * len(access.cells.shape)
            for dimension, lane in enumerate(access.lanes):
                if lane.variable is not None and lane.variable in self.weights:
                    sizes[dimension], weights[dimension] = lane.size, self.weights[lane.variable]
                    base += lane.start * weights[dimension]
            numbers = positions(Strided(base, tuple(sizes), tuple(weights)))
            yield _Touches(access.cells, numbers, access.mask, access.origin, access.writes)


def _paint(buffer: Buffer, touches: list[_Touches]) -> Conflict | None:
    if not any(each.writes for each in touches):
        return None
    spans = [span(each.cells) for each in touches]
    low, high = min(low for low, _ in spans), max(high for _, high in spans)
    if high - low < 64 * sum(math.prod(each.cells.shape) for each in touches):
        size, places = high - low + 1, [_shifted(each.cells, -low) for each in touches]
    else:
        used = np.unique(np.concatenate([positions(each.cells).ravel() for each in touches]))
        size, places = len(used), [np.asarray(used.searchsorted(positions(each.cells))) for each in touches]
    painted = np.full(size, -1, np.int64)
    for each, place in zip(touches, places, strict=True):
        if each.writes:
            put(painted, place, each.numbers, each.mask)
    for each, place in zip(touches, places, strict=True):
        found = take(painted, place)
        clash = _where(each, (found != each.numbers) & (found >= 0))
        if clash is not None:
            position, number, other = (
                _first(part, clash) for part in (positions(each.cells), each.numbers, found)
            )
            writer = next(one for one in touches if one.writes and _writes_at(one, position, other))
            parties = Party(other, writer.origin, True), Party(number, each.origin, each.writes)
            return Conflict(buffer, position, parties if other < number else parties[::-1])
    return None


def _shifted(cells: Cells, distance: int) -> Cells:
    return cells._replace(start=cells.start + distance) if isinstance(cells, Strided) else cells + distance


def _where(touches: _Touches, condition: Any) -> Mask | None:
    active = np.asarray(condition if touches.mask is None else condition & touches.mask)
    return active if active.any() else None


def _first(values: Any, where: Mask) -> int:
    return int(np.broadcast_to(values, where.shape).flat[int(where.argmax())])


def _writes_at(touches: _Touches, position: int, number: int) -> bool:
    return _where(touches, (positions(touches.cells) == position) & (touches.numbers == number)) is not None


def weights_of(variables: Sequence[Var], counts: Sequence[int]) -> dict[Var, int]:
    """Weights that number iterations in lexicographic order."""
    if math.prod(counts) >> 62:
        raise OverflowError("a loop has too many iterations to number")
    return {variable: math.prod(counts[at + 1 :]) for at, variable in enumerate(variables)}
