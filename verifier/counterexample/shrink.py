"""Makes a witness easier to read: plain placements, small sizes and small distinct values.

Every step is judged by a fresh run, and must keep the kind of the difference.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from semantics.core.pair import Pair
from semantics.core.program import Parameter
from semantics.core.types import Float
from semantics.interpreter.inputs import Cell, Generated, Pattern, Rule, materialise
from semantics.interpreter.primitives import held, to_bits
from verifier.counterexample import fills
from verifier.counterexample.describe import reason
from verifier.counterexample.difference import Difference, Elements
from verifier.counterexample.latitude import is_rounding
from verifier.counterexample.placements import Arrangement, Layout, place
from verifier.counterexample.sizes import Knob, Ties
from verifier.counterexample.survey import Survey, element_of
from verifier.counterexample.witness import Witness, attempt

_MOST_ATTEMPTS = 120
_LARGEST_WHOLE = 1 << 22
_LARGEST_BISECTED = 256
"""Larger inputs are not searched for the single cells that matter."""
_SMALL = Rule(Pattern.INTEGERS, 0, -3, 4)


def shrink(pair: Pair, witness: Witness, seconds: float) -> Witness:
    shrinker = _Shrinker(Survey(pair), witness, time.monotonic() + seconds)
    shrinker.unfocus()
    shrinker.untangle()
    shrinker.lower_sizes()
    if shrinker.renumber():
        # Values that fail everywhere may allow smaller sizes than the lucky ones did.
        shrinker.lower_sizes()
        shrinker.renumber()
    if shrinker.isolate_cells():
        shrinker.lower_sizes()
    return shrinker.best


def _is_finite(difference: Difference) -> bool:
    if not isinstance(difference, Elements) or not isinstance(difference.before.element, Float):
        return True
    return all(math.isfinite(side.values[difference.first]) for side in (difference.before, difference.after))


class _Shrinker:
    def __init__(self, survey: Survey, witness: Witness, deadline: float) -> None:
        self.best = witness
        self._survey = survey
        self._parameters = {each.key: each for each in survey.pair.before.parameters}
        self._ties = Ties(survey.pair.before, survey.structural)
        self._deadline = deadline
        self._attempts = 0
        self._failed: set[tuple[tuple[Knob, int], ...]] = set()

    @property
    def _values(self) -> dict[str, Generated]:
        return {key: data for key, data in self.best.inputs.values.items() if isinstance(data, Generated)}

    @property
    def _exhausted(self) -> bool:
        return self._attempts >= _MOST_ATTEMPTS or time.monotonic() + self.best.seconds > self._deadline

    def _accept(self, changed: Mapping[str, Generated], arrangement: Arrangement | None = None) -> bool:
        if self._exhausted:
            return False
        self._attempts += 1
        trial, old = self.best.trial, self.best.difference
        values = {**trial.inputs.values, **changed}
        arrangement = arrangement or trial.arrangement
        placements = place(self._survey.pair, {key: data.shape for key, data in values.items()}, arrangement)
        inputs = replace(trial.inputs, values=values, placements=placements)
        smaller = replace(trial, inputs=inputs, arrangement=arrangement)
        if smaller.elements < trial.elements:
            # The element in focus may be gone.
            smaller = replace(smaller, focus=None)
        found = attempt(self._survey, smaller, self._deadline).witness
        if found is None or reason(found.difference) != reason(old):
            return False
        if _is_finite(found.difference) < _is_finite(old) or is_rounding(found.difference) > is_rounding(old):
            return False
        self.best = found
        return True

    def unfocus(self) -> None:
        """A whole run shows which other elements differ."""
        trial = self.best.trial
        if trial.focus and trial.elements <= _LARGEST_WHOLE:
            whole = attempt(self._survey, replace(trial, focus=None), self._deadline)
            self.best = whole.witness or self.best

    def untangle(self) -> None:
        arrangement = self.best.trial.arrangement
        for plainer in (
            Arrangement(),
            Arrangement(arrangement.layout),
            Arrangement(Layout.DENSE, arrangement.overlaps),
        ):
            if (
                self.best.inputs.placements
                and plainer != self.best.trial.arrangement
                and self._accept({}, plainer)
            ):
                return

    def lower_sizes(self) -> None:
        self._failed.clear()
        for leader, *_ in (*self._ties.groups, *self._ties.groups):
            now = self._knobs()[leader]
            sign, failing = (-1 if now < 0 else 1), 0
            if now == 0 and leader[1] is not None:
                self._set(leader, 1)
            # Doubling finds a small size in few runs, and bisection then the very smallest.
            while failing + 1 < (size := abs(self._knobs()[leader])) and not self._exhausted:
                guess = min(2 * failing or 1, (failing + size) // 2)
                if not self._set(leader, sign * guess) or abs(self._knobs()[leader]) >= size:
                    failing = guess

    def _knobs(self) -> dict[Knob, int]:
        values = self.best.inputs.values
        return {
            (key, dimension): int(materialise(values[key], element_of(self._parameters[key].variable)))
            if dimension is None
            else values[key].shape[dimension]
            for group in self._ties.groups
            for key, dimension in group
        }

    def _set(self, knob: Knob, value: int) -> bool:
        old = self._knobs()
        knobs = self._ties.repair(old | {knob: value}, [knob])
        emptied = any(new == 0 != old[each] for each, new in knobs.items() if each[1] is not None)
        if emptied or knobs[knob] != value or tuple(knobs.items()) in self._failed:
            return False
        changed = {key: self._resized(key, data, knobs) for key, data in self._values.items()}
        if self._accept(changed) or self._accept_smaller_subscripts(changed):
            return True
        self._failed.add(tuple(knobs.items()))
        return False

    def _resized(self, key: str, data: Generated, knobs: Mapping[Knob, int]) -> Generated:
        if (key, None) in knobs:
            return Generated((), fills.constant(0), {(): knobs[key, None]})
        shape = tuple(knobs.get((key, dimension), size) for dimension, size in enumerate(data.shape))
        cells = {
            tuple(min(index, size - 1) for index, size in zip(cell, shape, strict=True)): bits
            for cell, bits in sorted(data.cells.items(), reverse=True)
        }
        return Generated(shape, data.rule, cells)

    def _accept_smaller_subscripts(self, changed: dict[str, Generated]) -> bool:
        zeros = {
            key: Generated(data.shape, fills.constant(0))
            for key, data in changed.items()
            if key in self._survey.structural and data.shape
        }
        return bool(zeros) and self._accept(changed | zeros)

    def _plain(self) -> dict[str, Generated]:
        """Counts through all the inputs that hold data."""
        plain, first = {}, 1
        for key, data in self._values.items():
            if key not in self._survey.structural:
                plain[key] = Generated(data.shape, fills.counting(first))
                first += min(math.prod(data.shape), 100)
        return plain

    def renumber(self) -> bool:
        """Says whether all the values could be replaced at once."""
        plain = self._plain()
        small = {key: Generated(data.shape, _SMALL.salted(key)) for key, data in plain.items()}
        if not plain or all(self._values[key] == data for key, data in plain.items()):
            return False
        if self._accept(plain) or self._accept(small):
            return True
        for key in plain if len(plain) > 1 else ():
            _ = self._accept({key: plain[key]}) or self._accept({key: small[key]})
        return False

    def isolate_cells(self) -> bool:
        """Keeps an input's odd values only in the cells that matter. Says whether any were found."""
        old = self.best
        for key, plain in self._plain().items():
            data, parameter = self._values[key], self._parameters[key]
            readable = (
                data.rule.pattern is Pattern.INTEGERS and None not in parameter.shape and not data.cells
            )
            if not readable and (data.cells or data.rule.pattern is not Pattern.IOTA):
                self._bisect(key, plain)
        return self.best is not old

    def _bisect(self, key: str, plain: Generated) -> None:
        """Zeller's delta debugging, dropping ever smaller runs of cells."""
        if math.prod(plain.shape) > _LARGEST_BISECTED:
            return
        needed = dict(_cells(self._parameters[key], self._values[key]))
        length = len(needed) // 2
        while length and not self._exhausted:
            order = list(needed)
            for start in range(0, len(order), length):
                dropped = set(order[start : start + length])
                kept = {cell: bits for cell, bits in needed.items() if cell not in dropped}
                if self._accept({key: replace(plain, cells=kept)}):
                    needed = kept
            length = min(length, len(needed)) // 2


def _cells(parameter: Parameter, data: Generated) -> Iterator[tuple[Cell, int]]:
    kind = element_of(parameter.variable)
    for cell, value in np.ndenumerate(materialise(data, kind)):
        yield cell, to_bits(kind, held(kind, value))
