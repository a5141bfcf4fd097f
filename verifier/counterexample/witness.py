"""Runs both sides on one input, and says whether that refutes."""

from __future__ import annotations

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from semantics.core.pair import Pair
from semantics.core.program import Effect, Function
from semantics.interpreter.execution import run
from semantics.interpreter.inputs import Cell, Generated, Inputs, Pattern
from semantics.interpreter.outcome import Limits, Run
from verifier.counterexample.difference import (
    Difference,
    Doubt,
    Elements,
    Output,
    Shapes,
    differences,
    output_keys,
)
from verifier.counterexample.latitude import Runs, certain, is_gross, is_rounding
from verifier.counterexample.placements import Arrangement
from verifier.counterexample.survey import Survey

OutputShapes = Mapping[str, Cell | None]


@dataclass(frozen=True, slots=True)
class Focus:
    """The one element to compute of a program too large to run. Faults and shapes count in any case."""

    output: str | None = None
    cell: Cell = ()


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    inputs: Inputs
    arrangement: Arrangement = Arrangement()  # noqa: RUF009
    """What gave the placements, so that they can be made again for other sizes."""
    steps: int | None = None
    """A limit for inputs that may well make a loop run for ever."""
    focus: Focus | None = None

    @property
    def elements(self) -> int:
        return sum(math.prod(data.shape) for data in self.inputs.values.values())


@dataclass(frozen=True, slots=True, eq=False)
class Witness:
    """An input on which *before* is defined and *after* does something else."""

    trial: Trial
    difference: Difference
    unknown_ops: tuple[str, ...]
    """The unknown ops that were run. The refutation takes their results for independent inputs."""
    seconds: float
    """How long the runs took."""

    @property
    def inputs(self) -> Inputs:
        return self.trial.inputs

    @property
    def is_blatant(self) -> bool:
        """Whether ordinary inputs show a large difference, so that hardly any assumption will excuse it."""
        ordinary = all(
            isinstance(data, Generated) and data.rule.pattern is Pattern.REALS and not data.cells
            for data in self.inputs.values.values()
        )
        return ordinary and not self.trial.arrangement.overlaps and is_gross(self.difference)


@dataclass(frozen=True, slots=True, eq=False)
class Attempt:
    before: Run
    after: Run | None = None
    """`None` unless *before* completed."""
    witness: Witness | None = None
    doubt: Doubt | None = None
    shapes: OutputShapes = field(default_factory=dict)
    """If a focused attempt found nothing: the shapes of the outputs, in which to choose another cell."""
    promising: bool = False
    """Whether time ran out while a large difference was being confirmed."""

    @property
    def gave_up(self) -> str | None:
        return (self.after or self.before).gave_up


def limits_until(deadline: float, steps: int | None = None) -> Limits:
    """Deadlines are on the clock of `time.monotonic`."""
    return Limits(steps, max(deadline - time.monotonic(), 0))


def attempt(survey: Survey, trial: Trial, deadline: float) -> Attempt:
    started, pair = time.monotonic(), survey.pair
    runner = _Runner(trial, deadline)
    runs = before, after = runner.both(pair.before, pair.after)
    if not before.completed:
        return Attempt(before)
    found = runner.shape_differences(pair) or differences(pair, before, after)
    if not found:
        return Attempt(before, after, shapes=runner.shapes[False])
    difference = found if isinstance(found, Doubt) else certain(survey, runs, found, runner.both)
    if isinstance(difference, Doubt) and time.monotonic() >= deadline:
        late = Run(gave_up="there was no time to tell whether the difference is rounding")
        return Attempt(before, late, promising=not isinstance(found, Doubt) and not is_rounding(found[0]))
    if isinstance(difference, Doubt):
        return Attempt(before, after, doubt=difference)
    if isinstance(difference, Elements) and trial.focus and trial.focus.output:
        difference = replace(difference, output=Output(trial.focus.output), only=trial.focus.cell)
    unknown = {each.origin.op for each in (*before.events, *after.events) if each.effect is Effect.UNKNOWN}
    witness = Witness(trial, difference, tuple(sorted(unknown)), time.monotonic() - started)
    return Attempt(before, after, witness)


class _Runner:
    """A focused run is presented as that of a function whose one result is the element in focus."""

    def __init__(self, trial: Trial, deadline: float) -> None:
        self._trial = trial
        self._deadline = deadline
        self.shapes: dict[bool, OutputShapes] = {False: {}, True: {}}
        """What the latest focused runs of *before* (False) and *after* (True) found."""

    def both(self, before: Function, after: Function) -> Runs:
        mine = self._run(before, after=False)
        return mine, self._run(after, after=True) if mine.completed else mine

    def _run(self, function: Function, *, after: bool) -> Run:
        inputs, focus = self._trial.inputs, self._trial.focus
        limits = limits_until(self._deadline, self._trial.steps)
        if focus is None:
            return run(function, inputs, limits, after=after)
        from semantics.interpreter.focus import run_focused

        focused = run_focused(function, inputs, focus.output, focus.cell, limits, after=after)
        self.shapes[after] = focused.shapes
        # A refutation needs all of *before* to be defined, and not just the part that was run.
        return Run(gave_up=focused.doubt) if focused.doubt and not after else focused.run

    def shape_differences(self, pair: Pair) -> list[Difference]:
        mine, theirs = self.shapes[False], self.shapes[True]
        return [
            Shapes(Output(key), shape, theirs[key])
            for key in output_keys(pair)
            if key in theirs and (shape := mine[key]) is not None and shape != theirs[key]
        ]
