"""Runs both sides on one input, and says whether that refutes."""

from __future__ import annotations

import time
from dataclasses import dataclass

from semantics.core.program import Effect, Function
from semantics.interpreter.execution import run
from semantics.interpreter.inputs import Inputs
from semantics.interpreter.outcome import Limits, Run
from verifier.counterexample.difference import Difference, Doubt, differences
from verifier.counterexample.latitude import Runs, certain
from verifier.counterexample.placements import Arrangement
from verifier.counterexample.survey import Survey


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    inputs: Inputs
    arrangement: Arrangement = Arrangement()  # noqa: RUF009
    """What gave the placements, so that they can be made again for other sizes."""
    steps: int | None = None
    """A limit for inputs that may well make a loop run for ever."""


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


@dataclass(frozen=True, slots=True, eq=False)
class Attempt:
    before: Run
    after: Run | None = None
    """`None` unless *before* completed."""
    witness: Witness | None = None
    doubt: Doubt | None = None

    @property
    def gave_up(self) -> str | None:
        return (self.after or self.before).gave_up


def attempt(survey: Survey, trial: Trial, deadline: float) -> Attempt:
    """`deadline` is on the clock of `time.monotonic`."""
    started = time.monotonic()

    def execute(function: Function, *, after: bool) -> Run:
        limits = Limits(trial.steps, max(deadline - time.monotonic(), 0))
        return run(function, trial.inputs, limits, after=after)

    def rerun(before: Function, after: Function) -> Runs:
        mine = execute(before, after=False)
        return mine, execute(after, after=True) if mine.completed else mine

    runs = before, after = rerun(survey.pair.before, survey.pair.after)
    if not before.completed:
        return Attempt(before)
    found = differences(survey.pair, before, after)
    if not found:
        return Attempt(before, after)
    difference = found if isinstance(found, Doubt) else certain(survey, runs, found, rerun)
    if isinstance(difference, Doubt):
        return Attempt(before, after, doubt=difference)
    unknown = {each.origin.op for each in (*before.events, *after.events) if each.effect is Effect.UNKNOWN}
    return Attempt(
        before, after, Witness(trial, difference, tuple(sorted(unknown)), time.monotonic() - started)
    )
