"""Allocations, and sets of their cells."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semantics.core.program import Origin, Storage
from semantics.interpreter.inputs import Cell
from semantics.interpreter.primitives import Mask, Masked


class Strided(NamedTuple):
    """The positions `start + sum of stride * i` for each index `i` within `shape`."""

    start: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    def span(self) -> tuple[int, int]:
        """The lowest and highest position, if there is any."""
        low = high = self.start
        for size, stride in zip(self.shape, self.strides, strict=True):
            if stride < 0:
                low += (size - 1) * stride
            else:
                high += (size - 1) * stride
        return low, high

    def surely_distinct(self) -> bool:
        """Whether each stride clears all that the smaller ones reach."""
        reach = 0
        moves = [
            (abs(stride), size) for size, stride in zip(self.shape, self.strides, strict=True) if size > 1
        ]
        for stride, size in sorted(moves):
            if stride <= reach:
                return False
            reach += (size - 1) * stride
        return True


Cells = Strided | NDArray[np.int64]


def positions(cells: Cells) -> NDArray[np.int64]:
    if not isinstance(cells, Strided):
        return cells
    found = np.full((1,) * len(cells.shape), cells.start, np.int64)
    for dimension, (size, stride) in enumerate(zip(cells.shape, cells.strides, strict=True)):
        if size != 1:
            found = found + (np.arange(size) * stride).reshape((-1,) + (1,) * (found.ndim - dimension - 1))
    return found


def span(cells: Cells) -> tuple[int, int]:
    return cells.span() if isinstance(cells, Strided) else (int(cells.min()), int(cells.max()))


def take(flat: NDArray[Any], cells: Cells) -> NDArray[Any]:
    """For strided cells, the result shares memory with `flat`."""
    if not isinstance(cells, Strided):
        return flat.take(cells)
    if 0 in cells.shape:
        return np.empty(cells.shape, flat.dtype)
    strides = _byte_strides(cells.shape, cells.strides, flat.itemsize)
    return np.ndarray(cells.shape, flat.dtype, flat, cells.start * flat.itemsize, strides)


@lru_cache(maxsize=256)
def _byte_strides(shape: tuple[int, ...], strides: tuple[int, ...], item: int) -> tuple[int, ...]:
    return tuple(stride * item if size > 1 else 0 for size, stride in zip(shape, strides, strict=True))


def put(flat: NDArray[Any], cells: Cells, values: Any, mask: Mask | None = None) -> None:
    """`values` and `mask` broadcast to the shape of `cells`."""
    if isinstance(cells, Strided):
        np.copyto(take(flat, cells), values, where=True if mask is None else mask)
    elif mask is None:
        flat[cells] = values
    else:
        chosen = np.broadcast_to(mask, cells.shape)
        flat[cells[chosen]] = np.broadcast_to(values, cells.shape)[chosen]


@dataclass(eq=False)
class Buffer:
    """One allocation, held flat."""

    name: str
    origin: Origin
    storage: Storage | None
    shape: tuple[int, ...]
    """Only serves to name cells."""
    values: NDArray[Any]
    poison: Mask | None = None
    """`None` if no cell is poison."""
    read_only: bool = False
    freeable: bool = False
    freed: Origin | None = None
    writes: WriteLog | None = None
    """Kept from the first `Watch` on."""
    corner: Cell = ()
    """If the buffer holds only a part of an array, the first cell of that part."""
    _cleared: int = 0
    """Cells written since the last look for poison. Looking once per whole buffer keeps the cost linear."""

    def cell(self, position: int) -> Cell:
        index = np.unravel_index(position, self.shape)
        return tuple(int(each) + first for each, first in zip_longest(index, self.corner, fillvalue=0))

    def read(self, cells: Cells) -> Masked:
        """The values may share memory with the buffer."""
        poison = None if self.poison is None else take(self.poison, cells)
        return take(self.values, cells), poison.copy() if poison is not None and poison.any() else None

    def write(self, cells: Cells, values: Any, poison: Mask | None, mask: Mask | None = None) -> None:
        put(self.values, cells, values, mask)
        if poison is not None:
            put(self.poison_mask(), cells, poison, mask)
        elif self.poison is not None:
            put(self.poison, cells, False, mask)
            self._cleared += math.prod(cells.shape)
            if self._cleared >= self.poison.size:
                self._cleared, self.poison = 0, self.poison if self.poison.any() else None

    def poison_mask(self) -> Mask:
        if self.poison is None:
            self.poison = np.zeros(self.values.size, np.bool_)
        return self.poison


@dataclass(eq=False)
class WriteLog:
    """For each cell, the op that wrote it last, as a stamp that grows from one `Watch` to the next."""

    stamps: NDArray[np.int32]
    writers: list[Origin] = field(default_factory=list)
    """Stamp `n` is `writers[n - 1]`."""
    _recent: dict[Origin, int] = field(default_factory=dict)

    def watch(self) -> int:
        """A stamp that only later writes exceed."""
        self._recent.clear()
        return len(self.writers)

    def stamp(self, writer: Origin) -> int:
        if writer not in self._recent:
            self.writers.append(writer)
            self._recent[writer] = len(self.writers)
        return self._recent[writer]

    def first_change(self, cells: Cells, since: int) -> tuple[int, Origin] | None:
        if len(self.writers) == since or not math.prod(cells.shape):
            return None
        changed = take(self.stamps, cells) > since
        if not changed.any():
            return None
        position = int(positions(cells)[changed].flat[0])
        return position, self.writers[self.stamps[position] - 1]
