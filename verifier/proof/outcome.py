"""What is known about one pair of core functions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from verifier.verdict import Gap, Verdict

if TYPE_CHECKING:
    from verifier.counterexample.model import Counterexample


@dataclass(frozen=True, slots=True)
class Outcome:
    verdict: Verdict
    method: str | None = None
    """`lockstep`, `polyhedral` or `exhaustive` for a proof; for a refutation, what gave the input."""
    defined_on: str | None = None
    """In words, the sizes on which *before* is defined."""
    counterexample: Counterexample | None = None
    gap: Gap | None = None
    holds_if: tuple[str, ...] | None = None
    affected: str | None = None
    """For a refutation, the sizes and elements for which the proof fails."""
    steps: tuple[str, ...] = ()
    """For a proof, when asked for: the matched statements and their relations."""
