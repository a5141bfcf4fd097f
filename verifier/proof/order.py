"""The order in which the methods are tried: cheap proofs, cheap refutations, then the costly ones."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from semantics.core.assumptions import assume, relevant_assumptions
from semantics.core.pair import Pair
from verifier.proof.methods import Conclusion, Methods, Proof, Refutation
from verifier.proof.outcome import Outcome
from verifier.verdict import Gap, Verdict

if TYPE_CHECKING:
    from verifier.counterexample.witness import Witness

_SHORT_MATCH = 0.4
_BRIEF_UNROLLING = 1.5
_HOLDS_IF_SECONDS = 10.0
_SHORT_REPLAY, _LONG_REPLAY = 0.2, 3.0


def decide(
    pair: Pair,
    assumed: frozenset[str],
    seconds: float,
    *,
    verbose: bool = False,
    dump_smt: Path | None = None,
) -> Iterator[Outcome]:
    """Yields ever better outcomes. If the process is killed, the last one stands."""
    methods = Methods(assume(pair, assumed), time.monotonic() + seconds * 0.95, dump_smt)
    conclusion = _conclude(methods)
    if conclusion is None:
        yield Outcome(Verdict.UNKNOWN, None, methods.defined_on, gap=methods.gap())
        conclusion = methods.last_search()
    witnesses = []
    match conclusion:
        case Proof(method):
            steps = methods.steps if verbose and method == "polyhedral" else ()
            yield Outcome(Verdict.PROVED, method, methods.defined_on, steps=steps)
            return
        case Gap():
            yield Outcome(Verdict.UNKNOWN, None, methods.defined_on, gap=conclusion)
            return
        case None:
            outcome = Outcome(Verdict.UNKNOWN, None, methods.defined_on, gap=methods.gap())
        case Refutation(witness, method, affected):
            from verifier.counterexample.describe import describe
            from verifier.counterexample.explain import explain
            from verifier.counterexample.shrink import shrink

            plain = describe(methods.pair, witness)
            outcome = Outcome(Verdict.REFUTED, method, methods.defined_on, plain, affected=affected)
            yield outcome
            witness = shrink(methods.pair, witness, methods.share(0.3, 1.0))
            outcome = replace(outcome, counterexample=explain(methods.pair, witness, methods.share(0.3, 1.5)))
            witnesses.append(witness)
    yield outcome
    if more := _holds_if(pair, assumed, witnesses, methods.share(1, _HOLDS_IF_SECONDS)):
        yield replace(outcome, holds_if=more)


def _conclude(methods: Methods) -> Conclusion | None:
    """Nobody knows whether matching or searching will succeed, so each has a short turn before a long one."""
    return (
        (methods.unroll() if methods.is_straight else None)
        or methods.match(thorough=False)
        or methods.glance()
        or methods.match(thorough=True, pause=_SHORT_MATCH)
        or methods.search()
        or methods.match(thorough=True)
        or methods.undefined_source()
        or (None if methods.is_straight else methods.unroll() or methods.undefined_source())
    )


def _conclude_briefly(methods: Methods, witnesses: list[Witness]) -> Conclusion | None:
    """For when only a proof is of use. A refutation merely saves the time of looking for one."""
    if found := methods.replay(witnesses, _SHORT_REPLAY):
        return found
    if methods.is_straight:
        return methods.unroll(_BRIEF_UNROLLING) or methods.match(thorough=False)
    return (
        methods.match(thorough=False)
        or methods.glance()
        or methods.match(thorough=True, pause=_SHORT_MATCH)
        or (methods.replay(witnesses, _LONG_REPLAY) if methods.is_paused else None)
        or methods.match(thorough=True)
        or methods.undefined_source()
        or methods.unroll(_BRIEF_UNROLLING)
    )


def _holds_if(
    pair: Pair, assumed: frozenset[str], witnesses: list[Witness], seconds: float
) -> tuple[str, ...] | None:
    """A smallest set of further assumptions under which the pair is proved."""
    deadline = time.monotonic() + seconds
    candidates = tuple(name for name in relevant_assumptions(pair) if name not in assumed)

    def holds(names: tuple[str, ...]) -> bool:
        conclusion = _conclude_briefly(Methods(assume(pair, assumed.union(names)), deadline), witnesses)
        if isinstance(conclusion, Refutation) and conclusion.witness not in witnesses:
            witnesses.append(conclusion.witness)
        return isinstance(conclusion, Proof)

    if not candidates or not holds(candidates):
        return None
    for count in range(1, len(candidates)):
        for names in combinations(candidates, count):
            if time.monotonic() > deadline:
                return None
            if holds(names):
                return names
    return candidates
