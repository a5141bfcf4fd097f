"""The polyhedral method as one object: quick and thorough attempts, and what their failures suggest."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from semantics.core.pair import Pair
from verifier.lead import Lead
from verifier.polyhedral.approach import Approach
from verifier.polyhedral.memory_safety import Hazard
from verifier.proof import leads
from verifier.proof.budget import NoAnswerError, modelling
from verifier.proof.checker import Certificate
from verifier.proof.lockstep import in_lockstep
from verifier.proof.matching import OpenGoal, shows_only_poison
from verifier.proof.obligations import Obligations, source_alone
from verifier.proof.search import OutOfTimeError
from verifier.proof.variants import Variant
from verifier.verdict import Gap

_LUMPED_SECONDS = 2.0
_SOURCE_SECONDS = 3.0


class PolyhedralMethod:
    def __init__(self, pair: Pair, dump: Path | None = None) -> None:
        self._pair = pair
        self._lumped = Variant(pair, dump, Approach(lumped=True))
        self._apart = Variant(replace(pair, no_alias=True), dump)
        self._cellwise = Variant(pair, dump)
        self._latest: Variant | None = None
        """The variant that gave the proof, or whose failure says most."""
        self._source: Obligations | None = None
        self._given_up = False
        self._stopped_by: Gap | None = None

    @cached_property
    def method(self) -> str:
        return "lockstep" if in_lockstep(self._pair) else "polyhedral"

    @property
    def _needed(self) -> Obligations | None:
        return self._latest.needed if self._latest else self._source

    @property
    def gap(self) -> Gap | None:
        """Why the last attempt gave no proof."""
        result = self._latest.result if self._latest else None
        if result is None or isinstance(result, Certificate) or self.source_is_undefined:
            return self._stopped_by
        return leads.goal_gap(result) if isinstance(result, OpenGoal) else leads.hazard_gap(result)

    @property
    def source_is_undefined(self) -> bool:
        return self._stopped_by is not None and self._stopped_by.reason == "undefined-source"

    @property
    def holds_apart(self) -> bool:
        """Whether the pair was proved for arguments that do not overlap."""
        return isinstance(self._apart.result, Certificate)

    @property
    def ran_out_of_time(self) -> bool:
        return self._stopped_by is not None and self._stopped_by.reason == "timeout"

    @property
    def rests_on_data(self) -> bool:
        """Whether *before* has requirements that the context does not express."""
        needed = self._needed
        return needed is None or bool(needed.facts) or needed.setting.context.is_approximate

    def prove(self, seconds: float, *, thorough: bool, pause: float | None = None) -> bool:
        """After `pause` seconds the search stops between two steps, and may be started again."""
        if self._given_up:
            return False
        if self.method == "lockstep":
            # The proof stands without the model, which can only show that it is about nothing.
            self._attempt(min(seconds, _SOURCE_SECONDS), thorough, pause)
            return not self.source_is_undefined
        return self._attempt(seconds, thorough, pause)

    def _attempt(self, seconds: float, thorough: bool, pause: float | None) -> bool:
        started, self._stopped_by = time.monotonic(), None
        try:
            with modelling(seconds, "before"):
                if self.method == "lockstep":
                    needed = source_alone(self._pair)
                elif proof := self._prove(started + min(seconds, pause or seconds), thorough):
                    self._latest, needed = proof, proof.needed
                else:
                    return False
                if not shows_only_poison(needed, started + seconds):
                    self._source = needed
                    return True
            origin = self._pair.before.returned
            message = "every element that before shows is uninitialised or poison"
            self._stopped_by = Gap("undefined-source", message, "before", origin.op, origin.line)
        except NoAnswerError as error:
            self._stopped_by = error.gap
        except OutOfTimeError:
            self._stopped_by = Gap("timeout", "the polyhedral proof ran out of time")
            return False
        self._given_up = True
        return False

    def _prove(self, deadline: float, thorough: bool) -> Variant | None:
        lumped = self._lumped
        overlap = lumped.needed.setting.before.overlap
        self._latest = lumped
        if lumped.matches(deadline, thorough=False) or not overlap.did_lump:
            return lumped.proved(deadline, thorough)
        # What fails without overlap fails with it too, and gives better leads.
        if not self._apart.proved(deadline, thorough):
            self._latest = self._apart
            return None
        if not thorough:
            return None
        with suppress(OutOfTimeError):
            if proof := lumped.proved(min(deadline, time.monotonic() + _LUMPED_SECONDS), thorough):
                return proof
        self._cellwise.matches(deadline, thorough=False)
        self._latest = self._cellwise
        return self._cellwise.proved(deadline, thorough)

    def leads(self, seconds: float) -> list[Lead]:
        found: list[Lead] = []
        if self._latest is not None and not self._given_up:
            setting, result = self._latest.needed.setting, self._latest.result
            with suppress(NoAnswerError), modelling(seconds):
                if isinstance(result, Hazard):
                    found += leads.hazard_leads(setting.after, result)
                elif isinstance(result, OpenGoal):
                    found += leads.goal_leads(setting, result)
        return found

    def nearest_defined(self, wish: Lead) -> Lead | None:
        return leads.nearest_defined(self._needed.setting.context, wish) if self._needed else None

    @property
    def defined_on(self) -> str | None:
        return self._needed.setting.context.describe() if self._needed else None

    def steps(self) -> tuple[str, ...]:
        result = self._latest.result if self._latest else None
        claims = [step.claim for step in result.steps] if isinstance(result, Certificate) else []
        return tuple(
            f"{claim.before.origin} = {claim.after.origin} on {claim.relation}"
            for claim in claims
            if claim.before.origin and claim.after.origin
        )
