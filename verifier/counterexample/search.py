"""Looks for an input that tells two programs apart. It proposes inputs; only `witness` judges them."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from semantics.core.pair import Pair
from semantics.core.program import Fault
from semantics.interpreter.outcome import Failure, Run
from verifier.counterexample.difference import output_keys
from verifier.counterexample.plans import Plan, Planner, knobs_of
from verifier.counterexample.sizes import Knob
from verifier.counterexample.survey import Survey
from verifier.counterexample.witness import Attempt, Focus, OutputShapes, Trial, Witness, attempt
from verifier.lead import Cell, Lead

_MOST_PLANS = 400
_LARGE = 1 << 20
"""With more input elements than this, single elements are tried before the whole."""


class Search:
    """Each method gives up after `seconds`. The same calls on the same pair try the same inputs."""

    def __init__(self, pair: Pair, sizes: Callable[[Lead], Lead | None] | None = None) -> None:
        """`sizes` maps wished-for sizes and integer scalars to the nearest on which *before* is defined."""
        self.pair = pair
        self.before_defined = False
        """Whether *before* was defined on some input with no dynamic size of 0."""
        self.before_specified = False
        """Whether some run of *before* showed an element that is not poison."""
        self.before_fault: Failure | None = None
        self.doubt: str | None = None
        """A difference that was seen but may not refute."""
        self.promising = False
        """Whether a large difference was seen, which more time would probably confirm."""
        self._nearest = sizes
        self._survey = Survey(pair)
        self._planner = Planner(self._survey)
        self._quick = self._planner.quick()
        self._thorough = itertools.islice(self._planner.thorough(), _MOST_PLANS)
        self._too_costly: set[tuple[Cell, ...]] = set()
        self._interrupted: list[tuple[Plan, float]] = []
        """Plans that ran out of time, with the seconds that they had."""
        self._unfinished: Plan | None = None
        """The first completion of a lead that ran out of time."""
        self._compared = self._undefined = self._abandoned = self._largest = 0

    def follow(self, lead: Lead, seconds: float) -> Witness | None:
        """Completes the lead in several ways."""
        earlier = len(self._interrupted)
        witness = self._try(self._planner.following(lead), seconds)
        self._unfinished = self._unfinished or next((plan for plan, _ in self._interrupted[earlier:]), None)
        return witness

    def finish(self, seconds: float) -> Witness | None:
        """A run cannot be resumed, so one that a lead asked for and that was cut short gets all the time."""
        if (plan := self._unfinished) is None:
            return None
        trial = self._planner.trial(plan, self._planner.wish(plan))
        return self._record(trial, attempt(self._survey, trial, time.monotonic() + seconds)).witness

    def quick(self, seconds: float) -> Witness | None:
        """Tries a handful of the most telling inputs."""
        return self._try(self._quick, seconds)

    def among_overlaps(self, seconds: float) -> Witness | None:
        """For a pair that is right wherever its arguments lie apart."""
        return self._try(self._planner.overlaps(), seconds)

    def thorough(self, seconds: float) -> Witness | None:
        """Tries some hundreds of inputs, going on where earlier calls stopped."""
        again = [plan for plan, had in self._interrupted if 2 * had < seconds]
        self._interrupted = [each for each in self._interrupted if 2 * each[1] >= seconds]
        return self._try(itertools.chain(again, self._quick, self._thorough), seconds)

    @property
    def is_starved(self) -> bool:
        """Whether runs were abandoned, and none came to a comparison."""
        return self._abandoned > 0 and not self._compared

    @property
    def tried(self) -> str:
        """How far the search went."""
        words = f"both sides were run on {self._compared} input{'s' * (self._compared != 1)}"
        if self._largest:
            words += f", with dynamic sizes up to {self._largest}"
        if self._undefined:
            words += f"; before was undefined on {self._undefined} more"
        if self._abandoned:
            words += f"; {self._abandoned} more took too much time or memory"
        return words

    def _try(self, plans: Iterable[Plan], seconds: float) -> Witness | None:
        deadline = time.monotonic() + seconds
        for plan in plans:
            knobs, left = self._planner.wish(plan), deadline - time.monotonic()
            outcome = self._attempt(plan, knobs, deadline)
            if outcome.before.fault and not plan.reckless and (fitted := self._fitted(knobs)) != knobs:
                cells = {place: bits for place, bits in plan.cells.items() if (place[0], None) not in fitted}
                outcome = self._attempt(replace(plan, cells=cells), fitted, deadline)
            if outcome.gave_up and not plan.reckless:
                self._interrupted.append((plan, left))
            if outcome.witness or time.monotonic() >= deadline:
                return outcome.witness
        return None

    def _attempt(self, plan: Plan, knobs: Mapping[Knob, int], deadline: float) -> Attempt:
        """Runs the programs whole, or where that is too costly, single elements of them."""
        trial = self._planner.trial(plan, knobs)
        shapes = tuple(data.shape for data in trial.inputs.values.values())
        partial = None
        if trial.elements > _LARGE or (shapes in self._too_costly and not self._compared):
            # If one element takes too long, the whole will too.
            fraction = 0.5 if self._compared else 0.9
            partial = self._attempt_elements(trial, plan.suspect, _share(deadline, fraction))
            if partial and (partial.witness or partial.before.fault or partial.promising):
                return self._record(trial, partial)
        # A whole run leaves time for single elements, and for other sizes.
        elements_next = partial is None and not self._compared and not trial.inputs.placements
        hasty = self._compared > 0 if self._planner.ties.groups else elements_next
        outcome = attempt(self._survey, trial, _share(deadline, 0.7 if hasty else 1))
        self.promising |= outcome.promising
        if outcome.gave_up and partial is None and not plan.reckless:
            self._too_costly.add(shapes)
            partial = self._attempt_elements(trial, plan.suspect, _share(deadline, 0.7))
        return self._record(
            trial, partial if outcome.gave_up and partial and not partial.gave_up else outcome
        )

    def _attempt_elements(
        self, trial: Trial, suspect: tuple[str, Cell] | None, deadline: float
    ) -> Attempt | None:
        if trial.inputs.placements:
            return None
        known = suspect is not None and suspect[0] in output_keys(self.pair)
        outcome = attempt(
            self._survey, replace(trial, focus=Focus(*suspect) if suspect and known else Focus()), deadline
        )
        for focus in _corners(self.pair, outcome.shapes):
            outcome = attempt(self._survey, replace(trial, focus=focus), deadline)
            if outcome.witness or outcome.gave_up:
                break
        return outcome

    def _fitted(self, knobs: Mapping[Knob, int]) -> Mapping[Knob, int]:
        if self._nearest is None or not knobs:
            return knobs
        sizes = {
            (key, dimension): value for (key, dimension), value in knobs.items() if dimension is not None
        }
        scalars: dict[tuple[str, Cell], int] = {
            (key, ()): value for (key, dimension), value in knobs.items() if dimension is None
        }
        nearest = knobs_of(self._nearest(Lead(sizes, scalars)) or Lead())
        return {knob: nearest.get(knob, value) for knob, value in knobs.items()}

    def _record(self, trial: Trial, outcome: Attempt) -> Attempt:
        dynamic = [
            size
            for parameter in self.pair.before.parameters
            for size, static in zip(trial.inputs.values[parameter.key].shape, parameter.shape, strict=True)
            if static is None
        ]
        if outcome.before.completed:
            self.before_defined |= math.prod(dynamic) > 0
            self.before_specified = self.before_specified or self._shows_a_value(outcome.before)
        if fault := outcome.before.fault:
            self._undefined += 1
            if self.before_fault is None or self.before_fault.kind is Fault.EXCLUDED:
                self.before_fault = fault
        elif outcome.gave_up:
            self._abandoned += 1
        else:
            self._compared += 1
            self._largest = max([self._largest, *dynamic])
        self.promising |= outcome.promising
        if outcome.doubt and self.doubt is None:
            self.doubt = outcome.doubt.message
        return outcome

    def _shows_a_value(self, run: Run) -> bool:
        shown = [*run.results, *(run.final.get(each.key) for each in self.pair.observed())]
        shown += [operand for event in run.events for operand in event.operands]
        return any(each is not None and not each.poison.all() for each in shown)


def _share(deadline: float, fraction: float) -> float:
    return (
        deadline
        if fraction == 1 or math.isinf(deadline)
        else deadline - (deadline - time.monotonic()) * (1 - fraction)
    )


def _corners(pair: Pair, shapes: OutputShapes) -> Iterator[Focus]:
    """The last, the first and an inner element of each output. The last tile is the likeliest to be wrong."""
    for position in (1, 0, 0.618):
        for key in output_keys(pair):
            if (shape := shapes.get(key)) is not None and all(shape):
                yield Focus(key, tuple(int((size - 1) * position) for size in shape))
