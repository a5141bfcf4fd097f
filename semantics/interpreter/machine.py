"""The state of a run, and the checked operations on its memory."""

from __future__ import annotations

import math
import time
import weakref
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from semantics.core.expressions import Expr, Var
from semantics.core.numbers import dtype_of
from semantics.core.program import Allocate, Clone, Fault, Free, Origin, Require, Storage
from semantics.core.types import Array, Type
from semantics.interpreter.conflicts import Access, Ledger
from semantics.interpreter.memory import Buffer, Strided, put, take
from semantics.interpreter.notes import Notes
from semantics.interpreter.outcome import Contents, Failure, GaveUpError, Iteration, Limits, UndefinedError
from semantics.interpreter.primitives import Mask, Value
from semantics.interpreter.views import Reference, whole

_STEPS_BETWEEN_CHECKS = 1000
_NEGLIGIBLE_BYTES = 1 << 14


def name_of(variable: Var) -> str:
    return variable.name or "a temporary"


def shown(sizes: Sequence[int]) -> str:
    return "x".join(map(str, sizes)) or "1"


def worded(statement: Require, value: Callable[[Expr], object]) -> str:
    message, *pieces = statement.message.split("{}", len(statement.shown))
    return message + "".join(
        f"{value(each)}{piece}" for each, piece in zip(statement.shown, pieces, strict=False)
    )


class Machine:
    def __init__(self, limits: Limits) -> None:
        self.values: dict[Var, Value] = {}
        """A single value or `None` for poison, a `Reference` for an array, or a watch's token."""
        self.loop_variables: list[Var] = []
        self.ledgers: list[Ledger] = []
        """One for each enclosing loop that is being stepped and has a parallel axis."""
        self.notes = Notes()
        self.limits = limits
        self.steps = 0
        self.next_check = 0
        self._deadline = math.inf if limits.seconds is None else time.monotonic() + limits.seconds
        self._large: weakref.WeakSet[Buffer] = weakref.WeakSet()

    def check_budget(self) -> None:
        most = math.inf if self.limits.steps is None else self.limits.steps
        if self.steps > most:
            raise GaveUpError(f"the run takes more than {most} steps")
        if time.monotonic() > self._deadline:
            raise GaveUpError(f"the run takes more than {self.limits.seconds:.3g} seconds")
        self.next_check = int(min(self.steps + _STEPS_BETWEEN_CHECKS, most))

    def remaining(self) -> Limits:
        seconds = None if self.limits.seconds is None else max(self._deadline - time.monotonic(), 0)
        return replace(self.limits, seconds=seconds)

    def reserve(self, count: int, element: Type) -> None:
        needed = count * dtype_of(element).itemsize
        if needed > _NEGLIGIBLE_BYTES:
            self.check_budget()
            if needed + sum(each.values.nbytes for each in self._large) > self.limits.memory:
                raise GaveUpError(f"the run needs more than {self.limits.memory} bytes of arrays")

    def account(self, buffer: Buffer) -> None:
        if buffer.values.nbytes > _NEGLIGIBLE_BYTES:
            self._large.add(buffer)

    def iteration(self) -> Iteration:
        return tuple((each.name, self.values[each]) for each in self.loop_variables)

    def fail(self, kind: Fault, origin: Origin, message: str, **details: Any) -> NoReturn:
        raise UndefinedError(Failure(kind, origin, message, self.iteration(), **details))

    def allocate(self, statement: Allocate | Clone, sizes: tuple[int, ...]) -> Reference:
        """A buffer of zeros, none of them poison yet."""
        name, element = name_of(statement.result), statement.result.array.element
        if any(size < 0 for size in sizes):
            self.fail(
                Fault.NEGATIVE_SIZE, statement.origin, f"{name} is given the sizes {list(sizes)}", array=name
            )
        self.reserve(math.prod(sizes), element)
        values = np.zeros(math.prod(sizes), dtype_of(element))
        buffer = Buffer(name, statement.origin, statement.storage, sizes, values)
        buffer.freeable = statement.storage is Storage.HEAP
        self.account(buffer)
        self.notes.allocated(buffer, 1, values.nbytes)
        return whole(buffer, element)

    def adopt(self, variable: Var, origin: Origin, values: NDArray[Any]) -> Reference:
        """An array that comes from outside the function."""
        buffer = Buffer(name_of(variable), origin, None, values.shape, values.ravel())
        self.account(buffer)
        return whole(buffer, variable.array.element)

    def free(self, statement: Free) -> None:
        buffer: Buffer = self.values[statement.array].buffer
        name = name_of(statement.array)
        if buffer.freed:
            message = f"{name} was already freed by {buffer.freed}"
            self.fail(Fault.INVALID_FREE, statement.origin, message, array=name, cause=buffer.freed)
        if not (buffer.freeable or (statement.scope_exit and buffer.storage is Storage.STACK)):
            self.fail(Fault.INVALID_FREE, statement.origin, f"{name} is not on the heap", array=name)
        buffer.freed = statement.origin
        self.notes.released(buffer, 1, buffer.values.nbytes)
        if buffer.values.size:
            self._record(Access(buffer, Strided(0, buffer.values.shape, (1,)), True, statement.origin))

    def require_live(self, variable: Var, origin: Origin) -> Reference:
        array: Reference = self.values[variable]
        if array.buffer.freed:
            message = f"{name_of(variable)} was freed by {array.buffer.freed}"
            self.fail(
                Fault.USE_AFTER_FREE, origin, message, array=name_of(variable), cause=array.buffer.freed
            )
        return array

    def require_writable(self, variable: Var, origin: Origin) -> None:
        if self.values[variable].buffer.read_only:
            name = name_of(variable)
            self.fail(Fault.WRITE_TO_CONSTANT, origin, f"{name} is read-only", array=name)

    def locate(self, variable: Var, index: Sequence[int], origin: Origin) -> int:
        """The position of an element that may be accessed."""
        array = self.require_live(variable, origin)
        for subscript, size in zip(index, array.sizes, strict=True):
            if not 0 <= subscript < size:
                self._out_of_bounds(variable, index, origin, f"its sizes {shown(array.sizes)}")
        position: int = array.position(index)
        if not 0 <= position <= array.buffer.values.size - (array.width or 1):
            self._out_of_bounds(variable, index, origin, f"the allocation {array.buffer.name}")
        return position

    def _out_of_bounds(self, variable: Var, index: Sequence[int], origin: Origin, bound: str) -> NoReturn:
        name = name_of(variable)
        self.fail(
            Fault.OUT_OF_BOUNDS, origin, f"{name}{list(index)} is outside {bound}", array=name, cell=(*index,)
        )

    def all_cells(self, variable: Var, origin: Origin) -> Strided:
        """The cells of a view, all of which may be accessed."""
        array, name = self.require_live(variable, origin), name_of(variable)
        if any(size < 0 for size in array.sizes):
            self.fail(Fault.NEGATIVE_SIZE, origin, f"{name} has the sizes {list(array.sizes)}", array=name)
        cells = array.cells()
        low, high = cells.span()
        if 0 not in cells.shape and (low < 0 or high >= array.buffer.values.size):
            message = f"{name} reaches outside the allocation {array.buffer.name}"
            self.fail(Fault.OUT_OF_BOUNDS, origin, message, array=name)
        return cells

    def read(self, array: Reference, cells: Strided, origin: Origin) -> tuple[NDArray[Any], Mask | None]:
        self._record(Access(array.buffer, cells, False, origin))
        return array.read(cells)

    def write(
        self, array: Reference, cells: Strided, values: Any, poison: Mask | None, origin: Origin
    ) -> None:
        array.write(cells, values, poison)
        if array.width:
            self.notes.stored_as_bytes(origin, values)
        self.publish(Access(array.buffer, cells, True, origin))

    def publish(self, access: Access) -> None:
        """Lets watches and race detection know of an access that has happened."""
        log = access.buffer.writes
        if access.writes and log:
            put(log.stamps, access.cells, log.stamp(access.origin), access.mask)
        self._record(access)

    def _record(self, access: Access) -> None:
        if 0 not in access.cells.shape:
            for ledger in self.ledgers:
                ledger.add(access)

    def copy(self, source: Var, target: Var, origin: Origin) -> None:
        reader, writer = self.values[source], self.values[target]
        taken, given = self.all_cells(source, origin), self.all_cells(target, origin)
        if reader.sizes != writer.sizes:
            sizes = (
                f"{name_of(source)} is {shown(reader.sizes)} and {name_of(target)} is {shown(writer.sizes)}"
            )
            self.fail(Fault.SIZE_MISMATCH, origin, sizes)
        if 0 in reader.sizes:
            return
        self.require_writable(target, origin)
        if reader.buffer is writer.buffer:
            mine, theirs = take(reader.buffer.values, taken), take(reader.buffer.values, given)
            if taken.start == given.start and mine.strides == theirs.strides:
                return
            if np.shares_memory(mine, theirs):
                message = f"{name_of(source)} and {name_of(target)} overlap in {reader.buffer.name}"
                self.fail(Fault.OVERLAPPING_COPY, origin, message, array=reader.buffer.name)
        self.write(writer, given, *self.read(reader, taken, origin), origin)

    def contents(self, variable: Var, origin: Origin, *, last_use: bool = False) -> Contents:
        """A scalar's value, or a snapshot of an array. Nothing is copied if the run is over."""
        if not isinstance(variable.type, Array):
            value = self.values[variable]
            values = np.array(0 if value is None else value, dtype_of(variable.type))
            return Contents(variable.type, values, np.array(value is None))
        array = self.values[variable]
        values, poison = self.read(array, self.all_cells(variable, origin), origin)
        poison = np.broadcast_to(False, values.shape) if poison is None else poison
        return Contents(array.element, values if last_use else values.copy(), poison)
