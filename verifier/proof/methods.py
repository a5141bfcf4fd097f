"""The methods as they work on one pair under one set of assumptions, and the time that each step gets.

A step gets a fraction of the time that is left, so that later steps get some too. Steps that only search
also have a limit in CPU seconds, so that a longer timeout does not delay the steps after them, and a busy
machine does not cut them short.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from semantics.core.estimate import least_steps
from semantics.core.pair import Pair
from semantics.core.program import Fault, Loop, While
from semantics.core.traversal import walk
from verifier.lead import Lead
from verifier.verdict import Gap

if TYPE_CHECKING:
    from verifier.counterexample.search import Search
    from verifier.counterexample.witness import Witness
    from verifier.proof.polyhedral import PolyhedralMethod

_RUNS_AGAINST_ROUNDING = 6
_MARGIN = 0.02
_SHORT_RUN = 1_000_000
"""So many statements take about a second, even where no iterations can run at once."""
_ADVICE = "narrow the inputs with --assume or --where, check each pass alone, or raise --timeout"


@dataclass(frozen=True, slots=True)
class Proof:
    method: str


@dataclass(frozen=True, slots=True)
class Refutation:
    witness: Witness
    method: str = "testing"
    affected: str | None = None


Conclusion = Proof | Refutation | Gap
"""A gap is a conclusion only if no method could close it: *before* is undefined."""


class Methods:
    """Each step returns a conclusion, or `None` if it has none."""

    def __init__(self, pair: Pair, deadline: float, dump: Path | None = None) -> None:
        self.pair = pair
        self._deadline = deadline
        self._dump = dump
        self._started, self._started_cpu = time.monotonic(), time.process_time()
        self._modelled = False
        self._undefined: Gap | None = None
        self._established: list[str] = []
        self._out_of_time = False

    def share(self, fraction: float, at_most: float = math.inf) -> float:
        """In seconds of the wall clock, where `at_most` is in CPU seconds."""
        return max(0.0, min((self._deadline - time.monotonic()) * fraction, at_most * self._slowdown))

    @property
    def _slowdown(self) -> float:
        """How long a CPU second has been taking. The margin keeps the first moments from deciding."""
        wall, cpu = time.monotonic() - self._started, time.process_time() - self._started_cpu
        return max(1.0, (wall + _MARGIN) / (cpu + _MARGIN))

    @property
    def _is_static(self) -> bool:
        return not any(None in each.shape for each in self.pair.before.parameters)

    @property
    def _runs_are_slow(self) -> bool:
        """No run has ended in its time, and there are no smaller sizes to turn to."""
        return self._is_static and self._search.is_starved

    @cached_property
    def is_straight(self) -> bool:
        """Code without loops or dynamic sizes needs no isl, unless unrolling fails."""
        sides = (self.pair.before, self.pair.after)
        looping = any(isinstance(each, Loop | While) for side in sides for each in walk(side.body))
        return self._is_static and not looping

    @cached_property
    def _polyhedral(self) -> PolyhedralMethod:
        from verifier.proof.polyhedral import PolyhedralMethod

        self._modelled = True
        return PolyhedralMethod(self.pair, self._dump)

    @cached_property
    def _leads(self) -> list[Lead]:
        """Those of the first proof that failed."""
        return self._polyhedral.leads(self.share(0.1))

    @cached_property
    def _search(self) -> Search:
        return self._new_search()

    def _new_search(self) -> Search:
        from verifier.counterexample.search import Search

        return Search(self.pair, None if self.is_straight else self._polyhedral.nearest_defined)

    @property
    def defined_on(self) -> str | None:
        return self._polyhedral.defined_on if self._modelled else None

    @property
    def steps(self) -> tuple[str, ...]:
        return self._polyhedral.steps() if self._modelled else ()

    def unroll(self, at_most: float = math.inf) -> Conclusion | None:
        from verifier.smt.unrolling import Failed, Proved, UndefinedSource, prove_exhaustively

        match prove_exhaustively(self.pair, min(self.share(0.4), at_most), self._dump):
            case Proved():
                return Proof("exhaustive")
            case Failed(leads):
                return _follow(self._search, leads, "solver", self.share(0.3))
            case UndefinedSource(message, origin):
                self._undefined = Gap("undefined-source", message, "before", origin.op, origin.line)
        return None

    def match(self, *, thorough: bool, pause: float | None = None) -> Conclusion | None:
        seconds, pause = self.share(0.5 if thorough else 0.8), pause and self.share(0.3, pause)
        if self._undefined or not self._polyhedral.prove(seconds, thorough=thorough, pause=pause):
            return None
        return self._unless_empty(Proof(self._polyhedral.method))

    def undefined_source(self) -> Gap | None:
        """To be asked after a search, since shapes and faults may refute all the same."""
        gap = self._undefined or (self._polyhedral.gap if self._polyhedral.source_is_undefined else None)
        fault = self._search.before_fault if gap else None
        if gap is None or fault is None or fault.kind is Fault.EXCLUDED:
            return gap
        return replace(gap, established=(f"a run of before stops in {fault.origin}: {fault.message}",))

    @property
    def is_paused(self) -> bool:
        """Whether matching stopped for lack of time, and not for lack of ideas."""
        return self._polyhedral.ran_out_of_time

    def replay(self, witnesses: Sequence[Witness], at_most: float) -> Refutation | None:
        """Tries inputs that refuted under other assumptions, if there is time to rule out rounding."""
        from verifier.counterexample.survey import Survey
        from verifier.counterexample.witness import attempt

        for witness in witnesses:
            seconds = self.share(0.4, at_most)
            excluded = self.pair.no_alias and witness.trial.arrangement.overlaps
            if excluded or _RUNS_AGAINST_ROUNDING * witness.seconds > seconds:
                continue
            if attempt(Survey(self.pair), witness.trial, time.monotonic() + seconds).witness:
                return Refutation(witness)
        return None

    def glance(self) -> Refutation | None:
        """A search of its own, because what it abandons for haste says nothing of the pair."""
        search = self._new_search()
        if self._polyhedral.holds_apart:
            return _tested(search.among_overlaps(self.share(0.25, 2.0)))
        found = _follow(search, self._leads, "polyhedral", self.share(0.25, 0.15))
        found = found or _tested(search.quick(self.share(0.25, 0.05)))
        if not found and search.is_starved and least_steps(self.pair.before) < _SHORT_RUN:
            return _finish(search, self.share(0.25, 2.0))
        return found

    def search(self) -> Refutation | None:
        search = self._search
        if self._polyhedral.holds_apart and (witness := search.among_overlaps(self.share(0.25, 4.0))):
            return Refutation(witness)
        if found := _follow(search, self._leads, "polyhedral", self.share(0.25, 4.0)):
            return found
        if self._runs_are_slow:
            return self._patient_search(self.share(0.75)) if search.promising else None
        return _tested(search.quick(self.share(0.25, 2.0)) or search.thorough(self.share(0.1, 1.0)))

    def last_search(self) -> Refutation | None:
        search, leads = self._search, self._polyhedral.leads(self.share(0.1)) or self._leads
        if self._runs_are_slow:
            left = self.share(1)
            found = self._patient_search(left)
            self._out_of_time = search.is_starved and self.share(1) < left / 2
            if found or search.is_starved:
                return found or self._bounded_search()
        return (
            _finish(search, self.share(0.5))
            or _follow(search, leads, "polyhedral", self.share(0.4))
            or _tested(search.thorough(self.share(0.3, 3.0)))
            or self._bounded_search()
            or _tested(search.thorough(self.share(0.6, 8.0)))
        )

    def _patient_search(self, seconds: float) -> Refutation | None:
        """Shares of the time would each start the same run again, so one input gets all of it."""
        method = "polyhedral" if self._leads else "testing"
        return _follow(self._search, self._leads[:1] or [Lead()], method, seconds)

    def _bounded_search(self) -> Refutation | None:
        for lead in self._bounded_leads():
            if found := _follow(self._search, [lead], "solver", self.share(0.3)):
                return found
        return None

    def _bounded_leads(self) -> Iterator[Lead]:
        from verifier.smt.unrolling import bounded_leads

        extent = yield from bounded_leads(self.pair, min(self.share(0.5), 8.0), self._dump)
        self._established.append(extent)

    def _unless_empty(self, proof: Proof) -> Conclusion:
        """Where definedness depends on data, a proof counts unless *before* faults on all that is tried."""
        if not self._polyhedral.rests_on_data:
            return proof
        search = self._search
        witness = search.quick(self.share(0.3, 0.5))
        if not (witness or search.before_defined) and search.before_fault:
            witness = search.thorough(self.share(0.3, 2.0))
        if witness:
            return Refutation(witness)
        fault = search.before_fault
        if search.before_defined or fault is None or fault.kind is Fault.EXCLUDED:
            return proof
        message = f"before was undefined on every input that was tried: {fault.message}"
        return Gap("undefined-source", message, "before", fault.origin.op, fault.origin.line)

    def gap(self) -> Gap:
        """Why there is no conclusion so far."""
        gap, search = self._polyhedral.gap or Gap("unproved", "no method applies"), self._search
        late = self.is_paused or (self._out_of_time and gap.reason == "unproved")
        return replace(
            gap,
            reason="timeout" if late else gap.reason,
            message=f"{gap.message}; {search.doubt}" if search.doubt else gap.message,
            established=(*gap.established, f"no counterexample: {search.tried}", *self._established),
            advice=_ADVICE,
        )


def _tested(witness: Witness | None) -> Refutation | None:
    return Refutation(witness) if witness else None


def _finish(search: Search, seconds: float) -> Refutation | None:
    witness = search.finish(seconds)
    return Refutation(witness, "polyhedral") if witness else None


def _follow(search: Search, leads: Sequence[Lead], method: str, seconds: float) -> Refutation | None:
    """The first lead is the likeliest, and a run that is cut short is wasted: each gets most of the rest."""
    deadline = time.monotonic() + seconds
    for number, lead in enumerate(leads, 1):
        left = deadline - time.monotonic()
        if left > 0 and (witness := search.follow(lead, left * (0.8 if number < len(leads) else 1))):
            return Refutation(witness, method, lead.affected)
    return None
