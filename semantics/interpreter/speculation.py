"""The memory of iterations that are run at once: logged, so that it can be checked, and undone."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from semantics.core.expressions import Var
from semantics.core.numbers import dtype_of
from semantics.core.program import Allocate, Clone, Free, Origin, Storage
from semantics.interpreter.conflicts import Access, Lane, Ledger, weights_of
from semantics.interpreter.machine import Machine, name_of
from semantics.interpreter.memory import Buffer, Cells, Strided
from semantics.interpreter.primitives import Mask, Masked
from semantics.interpreter.varying import (
    RANK,
    RetreatError,
    Spread,
    Whole,
    bounds,
    operate,
    padded,
    ramp,
    table_of,
)
from semantics.interpreter.views import Reference, row_major

_MOST_CELLS_AT_ONCE = 1 << 22
_MOST_LOGGED_BYTES = 1 << 27
_BYTES_PER_ENTRY = 1000
_RECENT_ACCESSES = 32


class DependenceError(Exception):
    """Iterations that differ along these axes depend on each other."""

    def __init__(self, axes: Iterable[Var | None]) -> None:
        self.axes = {axis for axis in axes if axis is not None}


class Frame:
    """One attempt at a loop."""

    def __init__(self, written: frozenset[Buffer], logged: frozenset[Buffer]) -> None:
        self.written = written
        """The older buffers that the loop may write."""
        self.logged = logged | written
        """With those that an enclosing loop may write."""
        self.entries: dict[Hashable, tuple[Access, Masked | None]] = {}
        """Each distinct access in order, and for a write what the cells held before."""
        self.recent: dict[Hashable, Access] = {}
        """Accesses that are checked and logged already. A reduction repeats those to its accumulator."""
        self._bytes = 0

    def add(self, key: Hashable, access: Access, earlier: Masked | None) -> None:
        self.entries[key] = access, earlier
        self._bytes += _BYTES_PER_ENTRY + (0 if earlier is None else earlier[0].nbytes)
        self._bytes += sum(
            2 * each.nbytes for each in (access.cells, access.mask) if isinstance(each, np.ndarray)
        )
        if self._bytes > _MOST_LOGGED_BYTES:
            raise RetreatError

    def absorb(self, inner: Frame) -> None:
        for key, (access, earlier) in inner.entries.items():
            if access.buffer in self.logged and key not in self.entries:
                self.add(key, access, earlier)

    def undo(self) -> None:
        """A cell ends with the value from the first entry that covers it, which precedes all writes to it."""
        for access, earlier in reversed(self.entries.values()):
            if earlier is not None:
                access.buffer.write(access.cells, *earlier)


@dataclass(eq=False, kw_only=True)
class PrivateBuffer(Buffer):
    """An allocation inside the iterations: each has the `capacity` cells from its own `slot` on."""

    slot: Whole
    capacity: Whole
    frame: Frame
    mask: Mask | None
    tally: tuple[int, int]
    """How many allocations this stands for, and their bytes."""
    watched: bool = False


class Lanes:
    """The iterations now being run: all positions along `axes`, or those in `mask`, of which there is one."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.axes: tuple[Lane, ...] = ()
        self.sizes: tuple[int, ...] = ()
        self.mask: Mask | None = None
        self.frames: list[Frame] = []

    @contextmanager
    def restored(self) -> Iterator[None]:
        """Undoes `extend` and `narrow`."""
        saved = self.axes, self.sizes, self.mask
        try:
            yield
        finally:
            self.axes, self.sizes, self.mask = saved

    def extend(self, lane: Lane) -> Whole:
        """Adds a dimension, and gives the iteration number along it."""
        self.axes, self.sizes = (*self.axes, lane), (*self.sizes, lane.size)
        if len(self.sizes) > RANK or math.prod(self.sizes) > _MOST_CELLS_AT_ONCE:
            raise RetreatError
        return ramp(lane.start, (0,) * (len(self.sizes) - 1) + (1,), self.sizes)

    def narrow(self, condition: Whole) -> bool:
        """Keeps the iterations where the condition holds, unless there is none."""
        if isinstance(condition, int):
            return bool(condition)
        mask = self.active(condition.table() != 0)
        if not mask.any():
            return False
        self.mask = mask
        return True

    def active(self, where: Any) -> Mask:
        return np.asarray(where if self.mask is None else where & self.mask)

    def require(self, condition: Whole) -> None:
        if bounds(condition)[0] < 1 and self.active(table_of(condition) == 0).any():
            raise RetreatError

    def require_within(self, value: Whole, limit: Whole) -> None:
        low, high = bounds(value)
        if low < 0:
            self.require(operate("<=", 0, value))
        if high >= bounds(limit)[0]:
            self.require(operate("<=", value + 1, limit))

    def _cells(self, array: Reference, index: Sequence[Whole], writes: bool) -> Cells:
        buffer, spare = array.buffer, (array.width or 1) - 1
        for subscript, size in zip(index, array.sizes, strict=True):
            self.require_within(subscript, size)
        position, end = array.position(index), buffer.values.size - spare
        if isinstance(buffer, PrivateBuffer):
            self.require_within(position + buffer.slot * -1, buffer.capacity + -spare)
        else:
            self.require_within(position, end)
        low, high = bounds(position)
        cells: Cells
        if isinstance(position, int):
            cells = Strided(position, padded((), 1), padded((), 0))
        elif low < 0 or high >= end:
            cells = position.table().clip(0, end - 1)
        else:
            cells = position.strided() if position.slopes else position.table()
        cells = self._for_writing(cells) if writes else cells
        return array.occupied(cells)  # type: ignore[type-var]

    def _for_writing(self, cells: Cells) -> Cells:
        """Finds the commonest dependence early: an axis along which the same cell is written."""
        shape = padded(self.sizes, 1)
        if cells.shape == shape:
            return cells
        varies = cells.shape if self.mask is None else np.broadcast_shapes(cells.shape, self.mask.shape)
        stuck = [lane.variable for lane, size in zip(self.axes, varies, strict=False) if size < lane.size]
        if stuck:
            raise RetreatError if None in stuck else DependenceError(stuck)
        return cells._replace(shape=shape) if isinstance(cells, Strided) else np.broadcast_to(cells, shape)

    def _access(self, array: Reference, index: Sequence[Whole], writes: bool, origin: Origin) -> Access:
        buffer, frame = array.buffer, self.frames[-1]
        watched = isinstance(buffer, PrivateBuffer) and buffer.watched
        if buffer.freed or (writes and (buffer.read_only or watched)):
            raise RetreatError
        recent = (array, writes, self.axes, *index)
        if self.mask is None and recent in frame.recent:
            return frame.recent[recent]
        cells = self._cells(array, index, writes)
        access = Access(buffer, cells, writes, origin, self.axes, array.per_cell(self.mask))
        if len(frame.recent) > _RECENT_ACCESSES:
            frame.recent.clear()
        if self.mask is None:
            frame.recent[recent] = access
        if buffer in frame.logged and (key := access.key()) not in frame.entries:
            frame.add(key, access, _copied(buffer.read(cells)) if writes else None)
        return access

    def load(self, array: Reference, index: Sequence[Whole], origin: Origin) -> Spread:
        found = array.read(self._access(array, index, False, origin).cells)
        may_change = array.buffer in self.frames[-1].logged or isinstance(array.buffer, PrivateBuffer)
        return Spread(*(_copied(found) if may_change else found))

    def store(self, array: Reference, index: Sequence[Whole], value: Masked, origin: Origin) -> None:
        array.write(self._access(array, index, True, origin).cells, *value, self.mask)
        if array.width:
            self.machine.notes.stored_as_bytes(origin, value[0])

    def copy(self, source: Reference, target: Reference, origin: Origin) -> None:
        if source.buffer.freed or target.buffer.freed:
            raise RetreatError
        for size, other in zip(source.sizes, target.sizes, strict=True):
            self.require(operate("==", size + other * -1, 0))
            self.require(operate("<=", 0, size))
        with self.restored():
            outer, index = self.axes, []
            for size in source.sizes:
                most = bounds(size)[1]
                index.append(self.extend(Lane(None, 0, most)) if most > 1 else 0)
                if not self.narrow(operate("<=", index[-1] + 1, size)):
                    return
            if source.buffer is target.buffer:
                if source.position(index) + target.position(index) * -1 == 0 and not target.buffer.read_only:
                    self._cells(source, index, False)
                    return
                self._require_apart(source, target, index, outer, origin)
            value = self.load(source, index, origin)
            self.store(target, index, (value.values, value.poison), origin)

    def _require_apart(
        self,
        source: Reference,
        target: Reference,
        index: Sequence[Whole],
        outer: Sequence[Lane],
        origin: Origin,
    ) -> None:
        """Numbering the read and the write of each iteration differently makes their overlap a conflict."""
        weights = {variable: 2 * weight for variable, weight in lane_weights(outer).items()}
        ledger = Ledger(frozenset({source.buffer}), weights)
        for array, writes in ((source, False), (target, True)):
            ledger.base = int(writes)
            cells = self._cells(array, index, writes)
            ledger.add(Access(array.buffer, cells, writes, origin, self.axes, array.per_cell(self.mask)))
        if ledger.conflict():
            raise RetreatError

    def allocate(self, statement: Allocate | Clone, sizes: tuple[Whole, ...]) -> Reference:
        element = statement.result.array.element
        capacity: Whole = 1
        for size in sizes:
            self.require(operate("<=", 0, size))
            capacity = capacity * size
        room, dtype = max(bounds(capacity)[1], 0), dtype_of(element)
        total = room * math.prod(self.sizes)
        if total > _MOST_CELLS_AT_ONCE:
            raise RetreatError
        count = self._sum(1)
        buffer = PrivateBuffer(
            name_of(statement.result),
            statement.origin,
            statement.storage,
            (total,),
            np.zeros(total, dtype),
            np.ones(total, np.bool_),
            slot=ramp(0, row_major((*self.sizes, room))[:-1], self.sizes),
            capacity=capacity,
            frame=self.frames[-1],
            mask=self.mask,
            tally=(count, self._sum(capacity) * dtype.itemsize),
        )
        self.machine.notes.allocated(buffer, *buffer.tally)
        return Reference(buffer, element, sizes, row_major(sizes), 0, buffer.slot)

    def _sum(self, value: Whole) -> int:
        terms = np.asarray(table_of(value) * self.active(True))
        return int(terms.sum()) * math.prod(self.sizes) // terms.size

    def free(self, statement: Free, buffer: Buffer) -> None:
        """Only an allocation of just these iterations can end."""
        allowed = buffer.storage is Storage.HEAP or (statement.scope_exit and buffer.storage is Storage.STACK)
        if not isinstance(buffer, PrivateBuffer) or buffer.freed or not allowed:
            raise RetreatError
        if buffer.frame is not self.frames[-1] or buffer.mask is not self.mask:
            raise RetreatError
        buffer.freed = statement.origin
        self.machine.notes.released(buffer, *buffer.tally)


def _copied(found: Masked) -> Masked:
    return found[0].copy(order="K"), found[1]


def lane_weights(lanes: Sequence[Lane]) -> dict[Var, int]:
    named = [lane for lane in lanes if lane.variable is not None]
    return weights_of(
        [lane.variable for lane in named if lane.variable], [lane.start + lane.size for lane in named]
    )
