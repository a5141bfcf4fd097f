"""What a check asks and what it answers. This module is light: the supervising process imports it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

ASSUMPTIONS = ("no-alias", "nonempty", "nsz", "reassoc", "contract", "nnan", "ninf")


class Requirement(StrEnum):
    """What `--require` can ask of *after*, beyond the right values."""

    FRESH_RESULTS = "fresh-results"
    NO_NEW_ALLOCATIONS = "no-new-allocations"
    NO_LEAKS = "no-leaks"
    ARGUMENTS_UNCHANGED = "arguments-unchanged"


class Verdict(StrEnum):
    """In the order in which one function's verdict outranks another's."""

    REFUTED = "refuted"
    ERROR = "error"
    UNKNOWN = "unknown"
    PROVED = "proved"

    @property
    def exit_status(self) -> int:
        return {"proved": 0, "refuted": 1, "error": 2, "unknown": 3}[self.value]


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict of several checks together. Having checked nothing is an error."""
    return min(verdicts, key=list(Verdict).index, default=Verdict.ERROR)


@dataclass(frozen=True, slots=True)
class Gap:
    """Why a function is `unknown`."""

    reason: str
    """A short stable word, such as `unsupported`, `undefined-source`, `timeout` or `unproved`."""
    message: str
    side: str | None = None
    """`before` or `after`: the file that `op` and `line` refer to."""
    op: str | None = None
    line: int | None = None
    established: tuple[str, ...] = ()
    advice: str | None = None
