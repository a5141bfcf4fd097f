"""Sets aside the differences that an implementation is free to make.

Inexact ops may round either way, fast-math flags license other arithmetic, and `maxnumf` may give either
zero. Where a run met any of these, a difference refutes only on one of three grounds:

1. It does not depend on them: it is still there when they give poison.
2. Neither side rounded at all. Both then computed real numbers, and every licence preserves those.
3. It is much larger than what pushing each rounding error beyond its bound does to either side.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.program import Function
from semantics.core.types import Complex, Float, Type
from semantics.interpreter.outcome import Contents, Failure, Freedom, Run
from verifier.counterexample import probes
from verifier.counterexample.difference import (
    Difference,
    Doubt,
    Elements,
    Events,
    Mask,
    Shapes,
    differences,
    unequal,
)
from verifier.counterexample.survey import Survey

Runs = tuple[Run, Run]
Rerun = Callable[[Function, Function], Runs]
"""Runs two functions on the inputs in question."""

_MARGIN = 8
"""How many times larger than the effect of the perturbations a difference must be."""
_MANY = 8
_SMOOTH_SAMPLES, _ABRUPT_SAMPLES = 4, 14
"""A comparison of nearly equal values survives a perturbation by luck, so it has to survive many."""


def certain(survey: Survey, runs: Runs, found: list[Difference], rerun: Rerun) -> Difference | Doubt:
    """The first of the differences that no freedom explains."""
    before, after = runs
    choices = sorted(before.choices | after.choices, key=lambda each: (each.origin.line, each.freedom))
    met = {each.freedom: each.origin for each in choices}
    if table := survey.unpaired_constant:
        return Doubt(f"the contents of {table.origin} are elided, and only one side has them")
    if Freedom.NAN_BITS in met:
        return Doubt(f"{met[Freedom.NAN_BITS]} looks at the bits of a NaN, which are unspecified")
    if Freedom.ADDRESS in met:
        return Doubt(f"{met[Freedom.ADDRESS]} computes with an address, which is unspecified")
    licensed = any(each.freedom is Freedom.LICENCE for each in before.choices)
    if not (licensed or Freedom.ZERO_SIGN in met or _inexact_ops_differ(before, after)):
        return found[0]

    if kept := _independent(survey, found, rerun):
        return kept[0]
    if Freedom.ZERO_SIGN in met:
        return Doubt(f"{met[Freedom.ZERO_SIGN]} meets +0.0 and -0.0, and may give either")
    if licensed and (kept := _exact(survey, rerun)):
        return kept[0]
    if kept := _stable(survey, found, rerun, licensed=licensed):
        return kept[0]
    if licensed:
        return Doubt("the results differ, but only as the fast-math flags of before may allow")
    names = sorted({name.split()[0] for name in (*before.inexact, *after.inexact)})
    return Doubt(f"the results differ by rounding only, and the sides apply {', '.join(names)} differently")


def is_rounding(difference: Difference) -> bool:
    """Whether every differing element is off by little, measured against the largest of the output."""
    if not isinstance(difference, Elements) or not isinstance(difference.before.element, Float | Complex):
        return False
    mask = difference.mask
    mine, theirs = _wide(difference.before.values[mask]), _wide(difference.after.values[mask])
    if difference.after.poison[mask].any() or not (np.isfinite(mine) & np.isfinite(theirs)).all():
        return False
    with np.errstate(all="ignore"):
        gaps = np.abs(mine - theirs)
    return bool(gaps.min() > 0 and gaps.max() <= _tolerance(difference.before.element) * np.abs(mine).max())


def is_gross(difference: Difference) -> bool:
    """Whether many finite elements are off by far more than rounding explains in well-conditioned code."""
    if not isinstance(difference, Elements) or not isinstance(difference.before.element, Float | Complex):
        return False
    mine, theirs = (_wide(side.values[difference.mask]) for side in (difference.before, difference.after))
    with np.errstate(all="ignore"):
        gaps = np.abs(mine - theirs)
        large = np.isfinite(gaps) & (
            gaps > _tolerance(difference.before.element) ** 0.5 * np.abs(mine).mean()
        )
    return int(large.sum()) >= _MANY


def _inexact_ops_differ(before: Run, after: Run) -> bool:
    names = before.inexact.keys() | after.inexact.keys()
    return not all(
        np.array_equal(before.inexact.get(name, ()), after.inexact.get(name, ())) for name in names
    )


def _independent(survey: Survey, found: list[Difference], rerun: Rerun) -> list[Difference]:
    pair = survey.pair
    runs = rerun(probes.tainted(pair.before, licensed=True), probes.tainted(pair.after, licensed=False))

    def untainted(each: Elements, mine: Contents, theirs: Contents) -> Mask:
        # Poison in after may be the taint's own, but then it shows that the original value is a choice.
        return np.asarray(~mine.poison & (each.after.poison | ~theirs.poison))

    return list(_persisting(survey, found, runs, untainted))


def _exact(survey: Survey, rerun: Rerun) -> list[Difference]:
    if survey.sees_float_bits:
        return []
    before, after = rerun(probes.exact_only(survey.pair.before), probes.exact_only(survey.pair.after))
    if not before.completed:
        return []
    found = differences(replace(survey.pair, signed_zeros=False), before, after)
    return [] if isinstance(found, Doubt) else found


def _stable(survey: Survey, found: list[Difference], rerun: Rerun, *, licensed: bool) -> list[Difference]:
    pair = survey.pair
    found = list(_narrowed(found, _beyond_rounding))
    for seed in range(_ABRUPT_SAMPLES if survey.is_abrupt else _SMOOTH_SAMPLES):
        if found:
            runs = rerun(
                *(probes.perturbed(side, seed, licensed=licensed) for side in (pair.before, pair.after))
            )
            found = list(_persisting(survey, found, runs, _barely_moved))
    return found


def _persisting(
    survey: Survey, found: list[Difference], runs: Runs, keep: Callable[[Elements, Contents, Contents], Mask]
) -> Iterator[Difference]:
    """What is left of the differences in runs of rewritten functions. `keep` decides for elements."""
    again = differences(survey.pair, *runs) if runs[0].completed else []
    if isinstance(again, Doubt):
        return
    signatures = set(map(_signature, again))

    def kept(each: Elements) -> Mask:
        mine, theirs = (each.output.of(run) for run in runs)
        if mine is None or theirs is None or not mine.values.shape == theirs.values.shape == each.mask.shape:
            return np.zeros_like(each.mask)
        return keep(each, mine, theirs)

    yield from _narrowed([each for each in found if _signature(each) in signatures], kept)


def _signature(difference: Difference) -> object:
    match difference:
        case Elements():
            return difference.output
        case Shapes():
            return difference
        case Events():
            return difference.position
        case Failure():
            return difference.kind, difference.origin, difference.iteration


def _narrowed(found: list[Difference], keep: Callable[[Elements], Mask]) -> Iterator[Difference]:
    for each in found:
        if not isinstance(each, Elements):
            yield each
        elif (mask := np.asarray(each.mask & keep(each))).any():
            yield replace(each, mask=mask)


def _beyond_rounding(each: Elements) -> Mask:
    element = each.before.element
    if not isinstance(element, Float | Complex):
        return each.mask
    mine, theirs = _wide(each.before.values), _wide(each.after.values)
    with np.errstate(all="ignore"):
        gap = np.abs(mine - theirs)
        bound = _tolerance(element) * np.abs(mine) + probes.smallest_normal(_part(element))
    # Inexact ops are exact on zeros, infinities and NaN, so a wrong one of those is no rounding.
    return np.asarray(each.after.poison | ~((gap > 0) & (gap <= bound) & np.isfinite(gap)))


def _barely_moved(each: Elements, mine: Contents, theirs: Contents) -> Mask:
    steady = ~mine.poison & (theirs.poison == each.after.poison)
    for old, new in ((each.before, mine), (each.after, theirs)):
        still = ~unequal(old, new, signed_zeros=True)
        if isinstance(old.element, Float | Complex):
            with np.errstate(all="ignore"):
                gap = np.abs(_wide(each.before.values) - _wide(each.after.values))
                gap = np.where(np.isnan(gap) | each.after.poison, np.inf, gap)
                still = still | (_MARGIN * np.abs(_wide(old.values) - _wide(new.values)) < gap)
        steady = steady & still
    return np.asarray(steady)


def _part(element: Type) -> Float:
    part = element.part if isinstance(element, Complex) else element
    assert isinstance(part, Float)
    return part


def _tolerance(element: Type) -> float:
    return float(2.0 ** (-0.6 * _part(element).precision))


def _wide(values: NDArray[Any]) -> NDArray[Any]:
    with np.errstate(all="ignore"):
        return values.astype(np.complex128 if values.dtype.kind == "c" else np.float64)
