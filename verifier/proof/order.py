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

_SHORT_MATCH = 2.0
_BRIEF_UNROLLING = 1.5
_HOLDS_IF_SECONDS, _HOPELESS_SECONDS = 10.0, 1.0
_SHORT_REPLAY, _LONG_REPLAY = 0.1, 3.0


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
    conclusion, holds_if = _conclude(methods), None
    is_open = conclusion is None
    if is_open:
        yield _unknown(methods, methods.gap())
        # This comes first because the last search takes all the time that it is given.
        if holds_if := _holds_if(pair, assumed, [], methods.share(0.6, _HOLDS_IF_SECONDS)):
            yield _unknown(methods, methods.gap(), holds_if)
        conclusion = methods.last_search()
    match conclusion:
        case Proof(method):
            steps = methods.steps if verbose and method == "polyhedral" else ()
            yield Outcome(Verdict.PROVED, method, methods.defined_on, steps=steps)
        case Gap() | None:
            yield _unknown(methods, conclusion or methods.gap(), holds_if)
        case Refutation(witness, method, affected):
            from verifier.counterexample.describe import describe
            from verifier.counterexample.explain import explain
            from verifier.counterexample.shrink import shrink

            plain = describe(methods.pair, witness)
            outcome = Outcome(Verdict.REFUTED, method, methods.defined_on, plain, None, holds_if, affected)
            yield outcome
            patience = _HOPELESS_SECONDS if witness.is_blatant else _HOLDS_IF_SECONDS
            witness = shrink(methods.pair, witness, methods.share(0.3, 1.0))
            outcome = replace(outcome, counterexample=explain(methods.pair, witness, methods.share(0.3, 1.5)))
            yield outcome
            seconds = methods.share(1, patience)
            if not is_open and (holds_if := _holds_if(pair, assumed, [witness], seconds)):
                yield replace(outcome, holds_if=holds_if)


def _unknown(methods: Methods, gap: Gap, holds_if: tuple[str, ...] | None = None) -> Outcome:
    return Outcome(Verdict.UNKNOWN, None, methods.defined_on, gap=gap, holds_if=holds_if)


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


def _conclude_briefly(methods: Methods, witnesses: list[Witness], *, unrolling: bool) -> Conclusion | None:
    """For when only a proof is of use. A refutation merely saves the time of looking for one."""
    if found := methods.replay(witnesses, _SHORT_REPLAY):
        return found
    if methods.is_straight:
        return methods.unroll(_BRIEF_UNROLLING) or methods.match(thorough=False)
    return (
        methods.match(thorough=False)
        or methods.match(thorough=True, pause=_SHORT_MATCH)
        or (methods.replay(witnesses, _LONG_REPLAY) or methods.glance() if methods.is_paused else None)
        or methods.match(thorough=True)
        or methods.undefined_source()
        or (methods.unroll(_BRIEF_UNROLLING) if unrolling else None)
    )


def _holds_if(
    pair: Pair, assumed: frozenset[str], witnesses: list[Witness], seconds: float
) -> tuple[str, ...] | None:
    """A smallest set of further assumptions under which the pair is proved."""
    deadline = time.monotonic() + seconds
    candidates = tuple(name for name in relevant_assumptions(pair) if name not in assumed)

    def proof(names: tuple[str, ...], *, unrolling: bool) -> Proof | None:
        methods = Methods(assume(pair, assumed.union(names)), deadline)
        conclusion = _conclude_briefly(methods, witnesses, unrolling=unrolling)
        if isinstance(conclusion, Refutation) and conclusion.witness not in witnesses:
            witnesses.append(conclusion.witness)
        return conclusion if isinstance(conclusion, Proof) else None

    if not candidates or not (under_all := proof(candidates, unrolling=True)):
        return None
    for count in range(1, len(candidates)):
        for names in combinations(candidates, count):
            if time.monotonic() > deadline:
                return None
            # Unrolling loops is slow to fail, so it is tried again only if it was needed.
            if proof(names, unrolling=under_all.method == "exhaustive"):
                return names
    return candidates
