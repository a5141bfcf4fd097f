"""Compares two concrete runs. With `latitude`, this is all that is trusted for a refutation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.pair import Pair
from semantics.core.program import Effect, Fault, Origin
from semantics.core.types import Complex, Float
from semantics.interpreter.inputs import Cell
from semantics.interpreter.outcome import Contents, Failure, Occurrence, Run

Mask = NDArray[np.bool_]

_DECLARE = "declare it with --pure or --effectful"


@dataclass(frozen=True, slots=True)
class Output:
    """Something that a run shows: a result, the final contents of a parameter, or an event's operand."""

    key: str
    """`result0`..., a parameter's key, or `event`."""
    event: int = 0
    """Counts the events that are known to be effects."""
    operand: int = 0
    origins: tuple[Origin, Origin] | None = None
    """For an event, its op on either side."""

    def of(self, run: Run) -> Contents | None:
        """`None` if the run does not show it."""
        if self.key == "event":
            events = effects(run)
            operands = events[self.event].operands if self.event < len(events) else ()
            return operands[self.operand] if self.operand < len(operands) else None
        if self.key.startswith("result"):
            number = int(self.key.removeprefix("result"))
            return run.results[number] if number < len(run.results) else None
        return run.final.get(self.key)


@dataclass(frozen=True, slots=True, eq=False)
class Elements:
    """An output has the right shape and wrong elements."""

    output: Output
    before: Contents
    after: Contents
    mask: Mask
    """The elements that differ. There is at least one."""
    only: Cell | None = None
    """If just one element was computed, its subscripts. The arrays then have rank 0."""

    @property
    def cell(self) -> Cell:
        """The first element that differs."""
        return self.first if self.only is None else self.only

    @property
    def first(self) -> Cell:
        """Where `cell` lies in the arrays."""
        return tuple(map(int, np.unravel_index(np.argmax(self.mask), self.mask.shape)))


@dataclass(frozen=True, slots=True)
class Shapes:
    output: Output
    before: tuple[int, ...]
    after: tuple[int, ...] | None
    """`None` if *after* frees an argument that *before* leaves to the caller."""


@dataclass(frozen=True, slots=True, eq=False)
class Events:
    """The first position at which the sides have different effects, or only one has any."""

    position: int
    before: Occurrence | None
    after: Occurrence | None


Difference = Elements | Shapes | Events | Failure


@dataclass(frozen=True, slots=True)
class Doubt:
    """A difference that was seen, and that may not refute."""

    message: str


def differences(pair: Pair, before: Run, after: Run) -> list[Difference] | Doubt:
    """Every way in which `after` fails to refine `before`, which must have completed."""
    if after.gave_up or (after.fault and after.fault.kind is Fault.EXCLUDED):
        return []
    if doubt := _changed_unknown_op(pair, before, after):
        return Doubt(f"{doubt.message}; {_DECLARE}")
    if after.fault:
        return [after.fault]
    found = list(_effect_differences(pair, before, after))
    # A focused run has a result even if its function has none.
    for output in map(Output, dict.fromkeys(["result0", *output_keys(pair)])):
        if (mine := output.of(before)) is not None:
            found += _compared(pair, output, mine, output.of(after))
    if not found and [each.name for each in before.events] != [each.name for each in after.events]:
        return Doubt(f"an unknown op with results is moved past another event; {_DECLARE}")
    return found


def output_keys(pair: Pair) -> list[str]:
    results = (f"result{number}" for number in range(len(pair.before.body.results)))
    return [*results, *(each.key for each in pair.observed())]


def effects(run: Run) -> list[Occurrence]:
    return [each for each in run.events if not _may_be_pure(each)]


def unequal(before: Contents, after: Contents, *, signed_zeros: bool) -> Mask:
    """Where `after` is not allowed by `before`. Their shapes are equal."""
    mine, theirs = before.values, after.values
    if isinstance(before.element, Complex):
        values = _unequal_floats(mine.real, theirs.real, signed_zeros)
        values = values | _unequal_floats(mine.imag, theirs.imag, signed_zeros)
    elif isinstance(before.element, Float):
        values = _unequal_floats(mine, theirs, signed_zeros)
    else:
        values = mine != theirs
    return np.asarray((values | after.poison) & ~before.poison)


def _unequal_floats(mine: NDArray[Any], theirs: NDArray[Any], signed_zeros: bool) -> Mask:
    bits = f"u{mine.itemsize}"
    with np.errstate(invalid="ignore"):
        differ = mine.view(bits) != theirs.view(bits) if signed_zeros else mine != theirs
        return np.asarray(differ & ~(np.isnan(mine) & np.isnan(theirs)) if differ.any() else differ)


def _compared(pair: Pair, output: Output, before: Contents, after: Contents | None) -> Iterator[Difference]:
    if after is None or before.values.shape != after.values.shape:
        yield Shapes(output, before.values.shape, None if after is None else after.values.shape)
    elif (mask := unequal(before, after, signed_zeros=pair.signed_zeros)).any():
        yield Elements(output, before, after, mask)


def _same_op(before: Occurrence, after: Occurrence) -> bool:
    mine, theirs = ([each.element for each in event.operands] for event in (before, after))
    return before.name == after.name and mine == theirs


def _effect_differences(pair: Pair, before: Run, after: Run) -> Iterator[Difference]:
    mine, theirs = effects(before), effects(after)
    for position in range(max(len(mine), len(theirs))):
        expected, actual = (events[position] if position < len(events) else None for events in (mine, theirs))
        if expected is None or actual is None or not _same_op(expected, actual):
            yield Events(position, expected, actual)
            return
        for operand, contents in enumerate(expected.operands):
            output = Output("event", position, operand, (expected.origin, actual.origin))
            yield from _compared(pair, output, contents, actual.operands[operand])


def _may_be_pure(event: Occurrence) -> bool:
    return event.effect is Effect.UNKNOWN and bool(event.results)


def _changed_unknown_op(pair: Pair, before: Run, after: Run) -> Doubt | None:
    """The results of unknown ops are independent inputs only if both sides run the same ones alike."""
    mine, theirs = ([each for each in run.events if _may_be_pure(each)] for run in (before, after))
    for expected, actual in zip(mine, theirs, strict=False):
        if not _same_op(expected, actual):
            return Doubt(f"where before runs the unknown op {expected.origin}, after runs {actual.origin}")
        couples = zip(expected.operands, actual.operands, strict=True)
        if any(any(_compared(pair, Output("event"), *couple)) for couple in couples):
            return Doubt(f"after gives the unknown op {actual.origin} other operands, and it may not mind")
    if len(theirs) > len(mine):
        return Doubt(f"after adds the unknown op {theirs[len(mine)].origin}, which is right if it is pure")
    if len(theirs) < len(mine) and after.completed:
        return Doubt(f"after drops the unknown op {mine[len(theirs)].origin}, which is right if it is pure")
    return None
