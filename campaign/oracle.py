"""Compares two functions by running them, one element at a time.

Nothing here comes from `verifier`: the comparison is written a second time, from the documented meaning.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from semantics.core.pair import Pair
from semantics.core.program import Fault
from semantics.core.types import Float
from semantics.interpreter.execution import run
from semantics.interpreter.inputs import Inputs
from semantics.interpreter.outcome import Contents, Freedom, Limits, Run


@dataclass(frozen=True, slots=True, eq=False)
class Observation:
    """Both runs on an input for which *before* is defined."""

    inputs: Inputs
    before: Run
    after: Run
    difference: str | None


def observe(
    pair: Pair, inputs: Inputs, *, tolerance: float = 0.0, steps: int | None = None
) -> Observation | None:
    """`None` if the input shows nothing. `tolerance` is relative to the largest element of an output."""
    before = run(pair.before, inputs, Limits(steps), vectorise=False)
    if not before.completed:
        return None
    after = run(pair.after, inputs, Limits(steps), after=True, vectorise=False)
    if after.gave_up or (after.fault and after.fault.kind is Fault.EXCLUDED):
        return None
    return Observation(inputs, before, after, next(_differences(pair, before, after, tolerance), None))


def is_determined(observation: Observation) -> bool:
    """Whether no op had a choice of results, other than by a fast-math flag."""
    choices = observation.before.choices | observation.after.choices
    return all(each.freedom is Freedom.LICENCE for each in choices)


def _differences(pair: Pair, before: Run, after: Run, tolerance: float) -> Iterator[str]:
    if after.fault:
        yield f"after is undefined in {after.fault.origin}: {after.fault.message}"
        return
    if [each.name for each in before.events] != [each.name for each in after.events]:
        yield "the calls differ"
        return
    outputs: list[tuple[str, Contents | None, Contents | None]] = [
        (f"result{at}", *both) for at, both in enumerate(zip(before.results, after.results, strict=True))
    ]
    outputs += [(each.key, before.final[each.key], after.final[each.key]) for each in pair.observed()]
    for mine, theirs in zip(before.events, after.events, strict=True):
        outputs += [(mine.name, *both) for both in zip(mine.operands, theirs.operands, strict=True)]
    for name, expected, actual in outputs:
        if expected is not None and actual is None:
            yield f"{name} was freed"
        elif expected and actual and (problem := mismatch(expected, actual, pair.signed_zeros, tolerance)):
            yield f"{name}{problem}"


def mismatch(expected: Contents, actual: Contents, signed_zeros: bool, tolerance: float = 0.0) -> str | None:
    mine, theirs = expected.values, actual.values
    if mine.shape != theirs.shape:
        return f" has the shape {theirs.shape}, not {mine.shape}"
    same = mine == theirs
    if isinstance(expected.element, Float):
        with np.errstate(all="ignore"):
            if tolerance:
                scale = np.abs(mine[np.isfinite(mine) & ~expected.poison]).max(initial=0)
                same = same | (np.abs(mine - theirs) <= tolerance * scale)
            if signed_zeros:
                same = same & (np.signbit(mine) == np.signbit(theirs))
            same = same | (np.isnan(mine) & np.isnan(theirs))
    for cell in map(tuple, np.argwhere(~expected.poison & (actual.poison | ~same))):
        shown = "poison" if actual.poison[cell] else theirs[cell]
        return f"{list(map(int, cell))} is {shown}, not {mine[cell]}"
    return None
