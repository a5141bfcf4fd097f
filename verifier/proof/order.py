"""The order in which the methods are tried."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from semantics.core.pair import Pair
from verifier.proof.outcome import Outcome
from verifier.verdict import Gap, Verdict


def decide(
    pair: Pair,
    assumed: frozenset[str],
    seconds: float,
    *,
    verbose: bool = False,
    dump_smt: Path | None = None,
) -> Iterator[Outcome]:
    """Yields ever better outcomes. If the process is killed, the last one stands."""
    yield Outcome(Verdict.UNKNOWN, gap=Gap("unproved", "no method applies"))
