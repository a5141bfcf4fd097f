"""What a run shows."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from semantics.core.program import Effect, Fault, Origin, Storage
from semantics.core.types import Type

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from semantics.interpreter.inputs import Cell
    from semantics.interpreter.provenance import Trace

Iteration = tuple[tuple[str, int], ...]
"""The name and value of each enclosing loop's variable, outermost first."""


@dataclass(frozen=True, slots=True)
class Limits:
    """A run that would pass one of these gives up."""

    steps: int | None = None
    """Statements executed. One that is applied to many iterations at once counts once."""
    seconds: float | None = None
    memory: int = 1 << 30
    """Bytes of array storage alive at one time."""


@dataclass(frozen=True, slots=True, eq=False)
class Contents:
    """An array, or a scalar as an array of rank 0. Where `poison` is set, `values` means nothing."""

    element: Type
    values: NDArray[Any]
    poison: NDArray[np.bool_]
    traces: Callable[[Cell], Trace] | None = None
    """In a traced run, gives the `Trace` of each element."""

    def trace(self, cell: Cell = ()) -> Trace:
        assert self.traces is not None, "the run was not traced"
        return self.traces(cell)


@dataclass(frozen=True, slots=True, eq=False)
class Occurrence:
    """An event that happened. Pure ones are not listed."""

    origin: Origin
    name: str
    effect: Effect
    operands: tuple[Contents, ...]
    results: tuple[Contents, ...]
    iteration: Iteration


@dataclass(frozen=True, slots=True)
class Allocation:
    """The storage of an argument or a global, or all that one statement allocated."""

    name: str
    """A parameter's key, or the name of the statement's result."""
    origin: Origin
    storage: Storage | None
    """`None` for what the function did not allocate: parameters, constants and the results of events."""
    count: int = 1
    bytes: int = 0
    """Of all `count` allocations together."""


@dataclass(frozen=True, slots=True)
class Touch:
    """One of the two accesses of a race."""

    origin: Origin
    iteration: Iteration
    """The parallel axes of the loop that races."""
    writes: bool


@dataclass(frozen=True, slots=True)
class Failure:
    """Undefined behaviour, or an input that is excluded."""

    kind: Fault
    origin: Origin
    message: str
    iteration: Iteration = ()
    array: str | None = None
    cell: Cell | None = None
    """The subscripts that were out of bounds; for a race or a stale tensor, the cell of the allocation."""
    cause: Origin | None = None
    """The write or the free that made this use undefined."""
    race: tuple[Touch, Touch] | None = None


class Freedom(StrEnum):
    ZERO_SIGN = "zero-sign"
    """`maxnumf` or `minnumf` met +0 and -0, and may give either."""
    NAN_BITS = "nan-bits"
    """The sign or payload of a NaN was looked at, in a run that computed one."""
    LICENCE = "licence"
    """An op with a fast-math flag that allows several results was run."""
    ADDRESS = "address"
    """An address was used for more than comparing it for equality."""


@dataclass(frozen=True, slots=True)
class Choice:
    """A place where the semantics allows several outcomes and the run took one."""

    freedom: Freedom
    origin: Origin
    flags: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True, eq=False)
class Run:
    """If it has a `fault` or `gave_up`, it has no results and no final contents."""

    results: tuple[Contents, ...] = ()
    final: Mapping[str, Contents | None] = field(default_factory=dict)
    """Every array parameter by key; `None` if it was freed."""
    events: tuple[Occurrence, ...] = ()
    fault: Failure | None = None
    gave_up: str | None = None
    choices: frozenset[Choice] = frozenset()
    inexact: Mapping[str, NDArray[np.uint64]] = field(default_factory=dict)
    """For each inexact primitive that was applied, such as `exp f32`, the sorted hashes of its operands."""
    allocations: tuple[Allocation, ...] = ()
    leaks: tuple[Allocation, ...] = ()
    """Heap allocations that were neither freed nor returned."""
    shares: tuple[Allocation | None, ...] = ()
    """For each result the storage that it lies in; `None` for a scalar."""
    steps: int = 0

    @property
    def completed(self) -> bool:
        return self.fault is None and self.gave_up is None


class UndefinedError(Exception):
    """Ends a run with a fault."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


class GaveUpError(Exception):
    """Ends a run without an answer."""
