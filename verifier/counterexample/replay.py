"""Runs a saved counterexample again."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

from semantics.core.pair import Pair
from verifier.counterexample.explain import explain
from verifier.counterexample.folder import FolderError, load
from verifier.counterexample.model import Counterexample
from verifier.counterexample.storage import restore
from verifier.counterexample.survey import Survey
from verifier.counterexample.witness import attempt

_EXPLAINING_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class Replay:
    counterexample: Counterexample | None
    """`None` unless the two programs differ on the saved inputs."""
    note: str


def replay(folder: Path, pair: Pair) -> Replay:
    """Nothing but the inputs is taken from the folder: both programs are run and compared afresh."""
    outcome = attempt(Survey(pair), restore(pair, load(folder).counterexample.evidence), math.inf)
    if outcome.witness:
        counterexample = explain(pair, outcome.witness, _EXPLAINING_SECONDS)
        return Replay(counterexample, counterexample.summary)
    if outcome.gave_up:
        raise FolderError(f"the saved inputs cannot be run: {outcome.gave_up}")
    if fault := outcome.before.fault:
        return Replay(None, f"before is undefined on these inputs, in {fault.origin}: {fault.message}")
    return Replay(None, outcome.doubt.message if outcome.doubt else "both sides agree on the saved inputs")
