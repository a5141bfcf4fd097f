"""A stepper that hands loops to `Lockstep` wherever that works, and else to their `Translation`."""

from __future__ import annotations

import math
from collections import Counter

from semantics.core.expressions import Var
from semantics.core.program import Function, Loop
from semantics.interpreter.inputs import Inputs
from semantics.interpreter.lockstep import Lockstep, Stretch, Tuning
from semantics.interpreter.outcome import Limits
from semantics.interpreter.speculation import Frame
from semantics.interpreter.stepper import Nest, Stepper
from semantics.interpreter.translation import Translation, translated
from semantics.interpreter.varying import RetreatError

_MOST_DEFEATS = 2
_ITERATIONS_PER_INNER_LOOP = 6


class Vectoriser(Stepper):
    def __init__(
        self, function: Function, inputs: Inputs, limits: Limits, after: bool, tuning: Tuning | None = None
    ) -> None:
        super().__init__(function, inputs, limits, after)
        self.lockstep = Lockstep(self, tuning or Tuning())
        self.leaps = 0
        """How many stretches of iterations were run in lockstep."""
        self._defeats: Counter[Var] = Counter()
        self._stepped: Counter[Loop] = Counter()
        self._translations: dict[Loop, Translation | None] = {}

    def leap(self, nest: Nest, level: int) -> int:
        done = self._in_lockstep(nest, level)
        # A translation keeps no record of its accesses, which a search for races would need.
        if level + 1 < len(nest.ranges) or self.ledgers or not (rest := nest.ranges[level][done:]):
            return done
        loop = nest.loop
        if loop not in self._translations:
            self._stepped[loop] += len(rest)
            if self._stepped[loop] < self.lockstep.tuning.hot:
                return done
            self._translations[loop] = translated(self, loop)
        translation = self._translations[loop]
        return done + (translation.run(self, rest) if translation else 0)

    def _in_lockstep(self, nest: Nest, level: int) -> int:
        """Halves the stretch after each retreat, so that the stepper takes over close to a fault."""
        variable, count = nest.loop.axes[level].variable, len(nest.ranges[level])
        each = math.prod(map(len, nest.ranges[level + 1 :]))
        fewest = self.lockstep.tuning.fewest
        if count * each * _ITERATIONS_PER_INNER_LOOP < fewest or self._defeats[variable] >= _MOST_DEFEATS:
            return 0
        traits = self.lockstep.traits(nest.loop)
        if (traits.carries and not traits.accumulation) or not traits.spreadable:
            return 0
        each *= _ITERATIONS_PER_INNER_LOOP if traits.nested else 1
        done, width = 0, count
        while (size := min(width, count - done)) > 1 and size * each >= fewest:
            try:
                if not self._run(nest, level, range(done, done + size)):
                    break
                done += size
            except RetreatError:
                width = size // 2
        self._defeats[variable] += width < count and done + width < count
        return done

    def _run(self, nest: Nest, level: int, numbers: range) -> bool:
        stretches = [
            Stretch(axis, values.start, values.step, len(values), range(len(values)) if at else numbers)
            for at, (axis, values) in enumerate(zip(nest.loop.axes[level:], nest.ranges[level:], strict=True))
        ]
        logged = self.written_buffers(nest.loop).union(*(ledger.buffers for ledger in self.ledgers))
        outcome = Frame(frozenset(), logged)
        if not self.lockstep.speculate(nest.loop, stretches, outcome):
            return False
        self.leaps += 1
        # A whole nest that ran in lockstep has been checked for races already.
        checked = nest.ledger if level == 0 and len(numbers) == len(nest.ranges[0]) else None
        ledgers, self.ledgers = self.ledgers, [each for each in self.ledgers if each is not checked]
        for access, _ in outcome.entries.values():
            self.publish(access)
        self.ledgers = ledgers
        self.look_for_race(nest, nest.ledger is not None and nest.ledger.size > 2 * nest.checked)
        return True
