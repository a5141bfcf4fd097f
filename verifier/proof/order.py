"""The order in which the methods are tried: cheap proofs, cheap refutations, then the costly ones."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from semantics.core.assumptions import assume, relevant_assumptions
from semantics.core.pair import Pair
from semantics.core.program import Fault, Loop, While
from semantics.core.traversal import walk
from verifier.lead import Lead
from verifier.proof.outcome import Outcome
from verifier.verdict import Gap, Verdict

if TYPE_CHECKING:
    from verifier.counterexample.search import Search
    from verifier.counterexample.witness import Witness
    from verifier.proof.polyhedral import PolyhedralMethod

_SHORT_TURN = 0.05
_ADVICE = "narrow the inputs with --assume or --where, check each pass alone, or raise --timeout"


def decide(
    pair: Pair,
    assumed: frozenset[str],
    seconds: float,
    *,
    verbose: bool = False,
    dump_smt: Path | None = None,
) -> Iterator[Outcome]:
    """Yields ever better outcomes. If the process is killed, the last one stands."""
    deadline = time.monotonic() + seconds * 0.95
    attempt = _Attempt(assume(pair, assumed), deadline, dump_smt)
    outcome = yield from attempt.outcomes(verbose)
    settled = outcome.verdict is Verdict.PROVED or (outcome.gap and outcome.gap.reason == "undefined-source")
    if not settled and (more := _holds_if(pair, assumed, deadline)):
        yield replace(outcome, holds_if=more)


def _holds_if(pair: Pair, assumed: frozenset[str], deadline: float) -> tuple[str, ...] | None:
    """A smallest set of further assumptions under which the pair is proved."""
    candidates = tuple(name for name in relevant_assumptions(pair) if name not in assumed)

    def holds(names: tuple[str, ...]) -> bool:
        share = time.monotonic() + (deadline - time.monotonic()) / 2
        return _Attempt(assume(pair, assumed.union(names)), share, None).holds()

    if not candidates or not holds(candidates):
        return None
    for count in range(1, len(candidates)):
        for names in combinations(candidates, count):
            if time.monotonic() > deadline:
                return None
            if holds(names):
                return names
    return candidates


class _Attempt:
    def __init__(self, pair: Pair, deadline: float, dump: Path | None) -> None:
        self._pair = pair
        self._deadline = deadline
        self._dump = dump
        self._undefined: Gap | None = None
        self._unrolled = False
        self._solver_leads: list[Lead] = []
        self._used: Lead | None = None

    def _share(self, fraction: float, at_most: float = 1e9) -> float:
        return max(0.0, min((self._deadline - time.monotonic()) * fraction, at_most))

    @cached_property
    def _polyhedral(self) -> PolyhedralMethod:
        from verifier.proof.polyhedral import PolyhedralMethod

        return PolyhedralMethod(self._pair, self._dump)

    @cached_property
    def _search(self) -> Search:
        return self._new_search()

    def _new_search(self) -> Search:
        from verifier.counterexample.search import Search

        return Search(self._pair, None if self._is_straight else self._polyhedral.nearest_defined)

    @cached_property
    def _is_straight(self) -> bool:
        """Code without loops or dynamic sizes needs no isl, unless unrolling fails."""
        sides = (self._pair.before, self._pair.after)
        looping = any(isinstance(each, Loop | While) for side in sides for each in walk(side.body))
        return not looping and not any(None in each.shape for each in self._pair.before.parameters)

    def holds(self) -> bool:
        return self._conclusion(searching=False) in ("polyhedral", "lockstep", "exhaustive")

    def outcomes(self, verbose: bool) -> Generator[Outcome, None, Outcome]:
        conclusion = self._conclusion(searching=True)
        defined_on = self._polyhedral.defined_on if "_polyhedral" in self.__dict__ else None
        if isinstance(conclusion, str):
            steps = self._polyhedral.steps() if verbose and conclusion == "polyhedral" else ()
            outcome = Outcome(Verdict.PROVED, conclusion, defined_on, steps=steps)
        elif isinstance(conclusion, Gap):
            outcome = Outcome(Verdict.UNKNOWN, None, defined_on, gap=conclusion)
        else:
            from verifier.counterexample.describe import describe
            from verifier.counterexample.explain import explain
            from verifier.counterexample.shrink import shrink

            method = (
                "testing"
                if self._used is None
                else "solver"
                if self._used in self._solver_leads
                else "polyhedral"
            )
            outcome = Outcome(Verdict.REFUTED, method, defined_on, describe(self._pair, conclusion))
            outcome = replace(outcome, affected=self._used.affected if self._used else None)
            yield outcome
            smaller = shrink(self._pair, conclusion, self._share(0.3, 1.0))
            outcome = replace(outcome, counterexample=explain(self._pair, smaller, self._share(0.3, 1.5)))
        yield outcome
        return outcome

    def _conclusion(self, *, searching: bool) -> str | Witness | Gap:
        """The method of a proof, an input that refutes, or why there is neither."""
        if self._is_straight:
            if self._unroll():
                return "exhaustive"
            if witness := self._follow(self._solver_leads):
                return witness
        polyhedral = self._polyhedral
        if not self._undefined and polyhedral.prove(self._share(0.8), thorough=False):
            return self._unless_empty(polyhedral.method)
        leads = polyhedral.leads(self._share(0.1))
        # Nobody knows yet which of the two will succeed, so each gets a short turn before its long one.
        for turn in (_SHORT_TURN, None):
            search = self._new_search() if turn else self._search
            seconds = self._share(0.25, turn or 1e9)
            if witness := self._follow(leads, search, seconds) or search.quick(min(seconds, 2.0)):
                return witness
            if not turn and (witness := search.thorough(self._share(0.1, 1.0))):
                return witness
            if self._undefined or polyhedral.source_is_undefined:
                return self._undefined or polyhedral.gap or self._gap()
            if polyhedral.prove(self._share(0.5), thorough=True, pause=turn and 8 * turn):
                return self._unless_empty(polyhedral.method)
        if not self._unrolled:
            if self._unroll():
                return "exhaustive"
            if witness := self._follow(self._solver_leads):
                return witness
        return self._undefined or (self._last_search() if searching else None) or self._gap()

    def _unroll(self) -> bool:
        from verifier.smt.unrolling import Failed, Proved, UndefinedSource, prove_exhaustively

        self._unrolled = True
        match prove_exhaustively(self._pair, self._share(0.4), self._dump):
            case Proved():
                return True
            case Failed(leads):
                self._solver_leads += leads
            case UndefinedSource(message, origin):
                self._undefined = Gap("undefined-source", message, "before", origin.op, origin.line)
        return False

    def _follow(
        self, leads: Iterable[Lead], search: Search | None = None, seconds: float = 0
    ) -> Witness | None:
        for lead in leads:
            if witness := (search or self._search).follow(lead, seconds or self._share(0.3)):
                self._used = lead
                return witness
        return None

    def _last_search(self) -> Witness | None:
        from verifier.smt.unrolling import bounded_leads

        witness = self._follow(self._polyhedral.leads(self._share(0.1))) or self._search.thorough(
            self._share(0.3, 3.0)
        )
        for lead in () if witness else bounded_leads(self._pair, self._share(0.5, 8.0), self._dump):
            self._solver_leads.append(lead)
            if witness := self._follow([lead]):
                break
        return witness or self._search.thorough(self._share(0.6, 8.0))

    def _unless_empty(self, method: str) -> str | Witness | Gap:
        """Where definedness depends on data, a proof counts unless *before* faults on all that is tried."""
        if not self._polyhedral.rests_on_data:
            return method
        search = self._search
        witness = search.quick(self._share(0.3, 0.5))
        if not (witness or search.before_defined) and search.before_fault:
            witness = search.thorough(self._share(0.3, 2.0))
        if witness:
            return witness
        fault = search.before_fault
        if search.before_defined or fault is None or fault.kind is Fault.EXCLUDED:
            return method
        message = f"before was undefined on every input that was tried: {fault.message}"
        return Gap("undefined-source", message, "before", fault.origin.op, fault.origin.line)

    def _gap(self) -> Gap:
        gap = self._polyhedral.gap or Gap("unproved", "no method applies")
        message = f"{gap.message}; {self._search.doubt}" if self._search.doubt else gap.message
        established = (*gap.established, f"no counterexample: {self._search.tried}")
        return replace(gap, message=message, established=established, advice=_ADVICE)
