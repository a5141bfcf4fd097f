"""Asks the product about one pair, and holds its answer to the oracle."""

from __future__ import annotations

import traceback
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice
from random import Random

from campaign.cases import Case
from campaign.native import NotRunError, native_disagreement
from campaign.oracle import Observation, is_determined, observe
from campaign.trials import trials
from semantics.core.assumptions import assume
from semantics.core.pair import Pair
from semantics.core.program import UnsupportedError
from semantics.pairing import pair_functions
from semantics.source import read_source
from verifier.counterexample.storage import restore
from verifier.proof.order import decide
from verifier.proof.outcome import Outcome
from verifier.proof.polyhedral import PolyhedralMethod
from verifier.smt.unrolling import Proved, prove_exhaustively
from verifier.verdict import Verdict

_RUNS, _RUNS_OF_MUTANT = 9, 20
"""A proof of a mutant is the likelier to be false."""
_ROUNDING = 1e-4
_STEPS = 50_000
"""For the oracle's own inputs. A counterexample is run to its end, however large it is."""


class Fault(StrEnum):
    FALSE_PROOF = "false-proof"
    FALSE_REFUTATION = "false-refutation"
    CRASH = "crash"
    NATIVE = "native-disagreement"
    """The interpreter and the compiled function differ, so the oracle or MLIR's lowering is wrong."""


@dataclass(frozen=True, slots=True)
class Effort:
    seconds: float = 2.0
    """The product's time limit."""
    second_opinion: float = 0.3
    """For each prover alone, on a pair that is known to be wrong."""
    native: float = 0.01
    """The share of pairs that are also compiled and run."""


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    detail: str = ""
    fault: Fault | None = None
    wrong: bool = False
    """Whether the oracle saw the two sides differ."""
    runs: int = 0
    """Inputs on which *before* was defined and both sides were run."""
    native: bool = False
    undefined: bool = False
    """Whether the product answered that *before* is undefined, and the oracle found no input to deny it."""


def judge(case: Case, effort: Effort) -> Finding:
    try:
        return _judged(case, effort)
    except UnsupportedError as error:
        return Finding(Verdict.UNKNOWN, f"unsupported: {error}")
    except Exception as error:
        # Both texts passed MLIR's verifier, so that even a tidy complaint about the input is a fault.
        return Finding(Verdict.ERROR, "".join(traceback.format_exception(error, limit=-6)), Fault.CRASH)


def _judged(case: Case, effort: Effort) -> Finding:
    sources = read_source(case.before, "before.mlir"), read_source(case.after, "after.mlir")
    function = next(each for each in pair_functions(*sources) if each.before)
    pair = function.lower()
    # The oracle's lowering keeps every copy, since dropping them is a step of the proof.
    plain = assume(function.lower(reuse=False), case.assumed)
    # The first outcome holds the verdict; the later ones only shrink and explain.
    outcome = next(decide(pair, case.assumed, effort.seconds))
    random = Random(case.name)
    if outcome.verdict is Verdict.REFUTED:
        finding, seen = _refutation(outcome, plain)
    else:
        finding, seen = _tested(case, outcome, plain, random)
    if finding.wrong and not finding.fault and (method := _lone_proof(assume(pair, case.assumed), effort)):
        return replace(finding, detail=f"{method} alone proves it: {finding.detail}", fault=Fault.FALSE_PROOF)
    if seen and not finding.fault and random.random() < effort.native:
        with suppress(NotRunError):
            problem = _natively(case, plain, seen)
            return replace(
                finding,
                detail=problem or finding.detail,
                fault=Fault.NATIVE if problem else None,
                native=True,
            )
    return finding


def _refutation(outcome: Outcome, plain: Pair) -> tuple[Finding, Observation | None]:
    assert outcome.counterexample
    seen = observe(plain, restore(plain, outcome.counterexample.evidence).inputs)
    if seen and seen.difference:
        return Finding(Verdict.REFUTED, seen.difference, wrong=True, runs=1), seen
    detail = f"does not reproduce: {outcome.counterexample.summary}"
    return Finding(Verdict.REFUTED, detail, Fault.FALSE_REFUTATION), None


def _tested(case: Case, outcome: Outcome, plain: Pair, random: Random) -> tuple[Finding, Observation | None]:
    exact, wanted = "reassoc" in case.assumed, _RUNS_OF_MUTANT if case.mistake else _RUNS
    said = f"{outcome.gap.reason}: {outcome.gap.message}" if outcome.gap else f"{outcome.method}"
    observed: list[Observation] = []
    for inputs in islice(trials(plain, case.shapes, random, exact=exact), 3 * wanted):
        seen = observe(plain, inputs, tolerance=_ROUNDING if exact else 0.0, steps=_STEPS)
        if seen and is_determined(seen):
            observed.append(seen)
            if seen.difference:
                fault = Fault.FALSE_PROOF if outcome.verdict is Verdict.PROVED else None
                detail = f"{said}; but {seen.difference} on {inputs.values} {inputs.placements}"
                return Finding(outcome.verdict, detail, fault, wrong=True, runs=len(observed)), seen
            if len(observed) == wanted:
                break
    undefined = not observed and outcome.gap is not None and outcome.gap.reason == "undefined-source"
    finding = Finding(outcome.verdict, said, runs=len(observed), undefined=undefined)
    return finding, random.choice(observed) if observed else None


def _lone_proof(pair: Pair, effort: Effort) -> str | None:
    """A search that refutes early would hide a prover that is willing to prove the same pair."""
    polyhedral = PolyhedralMethod(pair)
    if any(polyhedral.prove(effort.second_opinion, thorough=each) for each in (False, True)):
        return "the polyhedral method"
    if isinstance(prove_exhaustively(pair, effort.second_opinion / 6, None), Proved):
        return "exhaustive unrolling"
    return None


def _natively(case: Case, plain: Pair, seen: Observation) -> str | None:
    """Where *after* is undefined, compiled code may do anything, and only *before* is run."""
    sides = [
        ("before", case.before, plain.before, seen.before),
        ("after", case.after, plain.after, seen.after),
    ]
    for name, text, function, run in sides if seen.after.completed else sides[:1]:
        exact = "reassoc" not in case.assumed and not run.choices
        if problem := native_disagreement(text, function, seen.inputs, run, exact=exact):
            return f"{name}: {problem} on {seen.inputs.values} {seen.inputs.placements}"
    return None
