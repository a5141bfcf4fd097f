"""Runs many iterations of a loop in lockstep.

The iterations are run on the guess that they are independent, and the accesses that they made are checked
afterwards (Rauchwerger and Padua, "The LRPD test"). If no cell that one iteration wrote was touched by
another, each saw just what it would have seen alone, so the outcome is that of running them in order.
Axes that fail the check are undone and run in order, which keeps the order of every reduction.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from semantics.core.expressions import Var
from semantics.core.program import Axis, Load, Loop
from semantics.interpreter import survey
from semantics.interpreter.accumulation import Accumulation, folded, subscript_variables
from semantics.interpreter.broadcast import Broadcaster
from semantics.interpreter.conflicts import Conflict, Lane, Ledger
from semantics.interpreter.notes import Notes
from semantics.interpreter.primitives import held
from semantics.interpreter.speculation import DependenceError, Frame, lane_weights
from semantics.interpreter.stepper import Stepper
from semantics.interpreter.varying import (
    RetreatError,
    Spread,
    Whole,
    as_array,
    operate,
    padded,
)


@dataclass(frozen=True, slots=True)
class Tuning:
    """These sizes affect only speed."""

    fewest: int = 24
    """Fewer iterations than this are faster one at a time."""
    width: int = 1 << 17
    """How many iterations are run at once."""
    outer_width: int = 256
    """The most taken along an axis whose body holds loops, to leave room for those."""
    hot: int = 100
    """So many iterations of a loop, taken one at a time, pay for translating it."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """The iterations `numbers` of an axis. Where `count` varies, only those below it exist."""

    axis: Axis
    lower: Whole
    step: Whole
    count: Whole
    numbers: range


class Lockstep(Broadcaster):
    def __init__(self, machine: Stepper, tuning: Tuning) -> None:
        super().__init__(machine)
        self.tuning = tuning
        self._dependent: set[Var] = set()
        self._traits: dict[Loop, survey.LoopTraits] = {}

    def traits(self, loop: Loop) -> survey.LoopTraits:
        if loop not in self._traits:
            self._traits[loop] = survey.traits(loop)
        return self._traits[loop]

    def speculate(self, loop: Loop, stretches: Sequence[Stretch], outer: Frame) -> bool:
        """Runs the iterations if some axis is independent, and adds their accesses to `outer`."""
        while True:
            several = [each for each in stretches if len(each.numbers) > 1]
            free = [each for each in several if each.axis.variable not in self._dependent]
            spread = [] if self.traits(loop).carries else free
            if any(each.axis.parallel and each not in spread for each in several):
                raise RetreatError
            if not spread and (self.lanes.frames or not self._accumulation(loop, stretches[-1])):
                return False
            try:
                self._attempt(loop, stretches, spread, outer)
            except DependenceError as error:
                own = {each.axis.variable for each in spread if not each.axis.parallel} & error.axes
                self._dependent |= own
                if enclosing := error.axes - {each.axis.variable for each in spread}:
                    raise DependenceError(enclosing) from None
                if not own:
                    raise RetreatError from None
            else:
                return True

    def _attempt(
        self, loop: Loop, stretches: Sequence[Stretch], spread: Sequence[Stretch], outer: Frame
    ) -> None:
        machine, lanes = self.machine, self.lanes
        frame, notes = Frame(machine.written_buffers(loop), outer.logged), machine.notes
        carried = {each: self.values[each] for each in loop.carried}
        lanes.frames.append(frame)
        machine.notes = Notes()
        try:
            ordered = [each for each in stretches if each not in spread]
            for chunk in itertools.product(*self._chunks(loop, spread)):
                with lanes.restored():
                    if all(
                        self._enter(each, lanes.extend(lane))
                        for each, lane in zip(spread, chunk, strict=True)
                    ):
                        self._in_order(loop, ordered)
            self._check(frame, spread)
            outer.absorb(frame)
            notes.absorb(machine.notes)
        except (RetreatError, DependenceError):
            frame.undo()
            self.values.update(carried)
            raise
        finally:
            lanes.frames.pop()
            machine.notes = notes

    def _chunks(self, loop: Loop, spread: Sequence[Stretch]) -> list[list[Lane]]:
        """Inner axes are served first. A short axis is kept whole even at some excess, to keep rows long."""
        tuning, taken, chunks = self.tuning, math.prod(self.lanes.sizes), []
        most = tuning.outer_width if self.traits(loop).nested else tuning.width
        for stretch in reversed(spread):
            numbers = stretch.numbers
            short = len(numbers) <= tuning.outer_width // 4 and taken * len(numbers) <= 4 * tuning.width
            size = len(numbers) if short else max(1, min(len(numbers), tuning.width // taken, most))
            if len(numbers) > size << 16:
                raise RetreatError
            chunks.append(
                [Lane(stretch.axis.variable, at, min(size, numbers.stop - at)) for at in numbers[::size]]
            )
            taken *= size
        return chunks[::-1]

    def _enter(self, stretch: Stretch, number: Whole) -> bool:
        self.values[stretch.axis.variable] = stretch.lower + number * stretch.step
        return self.lanes.narrow(operate("<=", number + 1, stretch.count))

    def _check(self, frame: Frame, spread: Sequence[Stretch]) -> None:
        own = [Lane(each.axis.variable, each.numbers.start, len(each.numbers)) for each in spread]
        ledger = Ledger(frame.written, lane_weights([*self.lanes.axes, *own]))
        for access, _ in frame.entries.values():
            ledger.add(access)
        if conflict := ledger.conflict():
            raise DependenceError([_first_difference(ledger, conflict)])

    def _in_order(self, loop: Loop, stretches: Sequence[Stretch]) -> None:
        """Where iterations are spread out too, the carried values are known to stay as they are."""
        if not stretches:
            self.block(loop.body)
            if self.traits(loop).carries:
                self._carry(loop)
            return
        if len(stretches) == 1 and (accumulation := self._accumulation(loop, stretches[0])):
            self._accumulate(loop, stretches[0], accumulation)
            return
        for number in stretches[0].numbers:
            with self.lanes.restored():
                if self._enter(stretches[0], number):
                    self._in_order(loop, stretches[1:])

    def _accumulation(self, loop: Loop, stretch: Stretch) -> Accumulation | None:
        """The loop's accumulation, if the total stays in one place along this axis and no term reads it."""
        found = self.traits(loop).accumulation
        if not found or self.lanes.mask is not None or not isinstance(stretch.count, int):
            return None
        if len(stretch.numbers) < self.tuning.fewest or math.prod(self.lanes.sizes) > self.tuning.outer_width:
            return None
        if store := found.store:
            arrays = [each.array for each in found.terms.statements if isinstance(each, Load)]
            buffer = self.values[store.array].buffer
            if any(self.values[each].buffer is buffer for each in arrays):
                return None
            if stretch.axis.variable in subscript_variables(store):
                return None
        return None if self.machine.operation(found.combine).noted else found

    def _accumulate(self, loop: Loop, stretch: Stretch, accumulation: Accumulation) -> None:
        lanes, values, combine, store = self.lanes, self.values, accumulation.combine, accumulation.store
        kind, operation = combine.result.type, self.machine.operation(combine)
        index = [self.evaluate(each) for each in store.index] if store else []
        first = lanes.load(values[store.array], index, store.origin) if store else values[loop.carried[0]]
        total, size = as_array(first, kind), max(1, self.tuning.width // math.prod(lanes.sizes))
        for start in stretch.numbers[::size]:
            with lanes.restored():
                self._enter(stretch, lanes.extend(Lane(None, start, min(size, stretch.numbers.stop - start))))
                self.block(accumulation.terms)
                terms = as_array(values[accumulation.terms.results[0]], kind)
                total = folded(
                    combine, operation.meaning, total, terms, padded(lanes.sizes, 1), len(lanes.sizes) - 1
                )
        self.machine.notes.chose(operation.licence)
        if store:
            lanes.store(values[store.array], index, total, store.origin)
        elif lanes.sizes:
            values[loop.carried[0]] = Spread(*total)
        else:
            values[loop.carried[0]] = (
                None if total[1] is not None and total[1].any() else held(kind, total[0].flat[0])
            )

    def _carry(self, loop: Loop) -> None:
        following = [
            self.merged(self.lanes.mask, self.values[result], self.values[carried], carried.type)
            for result, carried in zip(loop.body.results, loop.carried, strict=True)
        ]
        self.values.update(zip(loop.carried, following, strict=True))

    def loop(self, loop: Loop) -> None:
        stretches = []
        for axis in loop.axes:
            lower, upper, step = (
                self.evaluate(axis.lower),
                self.evaluate(axis.upper),
                self.evaluate(axis.step),
            )
            self.lanes.require(operate("<=", 1, step))
            count = operate("floordiv", upper + lower * -1 + step + -1, step)
            most = count if isinstance(count, int) else int((count.table() * self.lanes.active(True)).max())
            stretches.append(Stretch(axis, lower, step, count, range(most)))
        self.machine.assign(loop.carried, loop.initial)
        if all(each.numbers for each in stretches) and not self.speculate(
            loop, stretches, self.lanes.frames[-1]
        ):
            self._in_order(loop, stretches)
        self.machine.assign(loop.results, loop.carried)


def _first_difference(ledger: Ledger, conflict: Conflict) -> Var:
    one, other = (party.number for party in conflict.parties)
    return next(variable for variable, weight in ledger.weights.items() if one // weight != other // weight)
