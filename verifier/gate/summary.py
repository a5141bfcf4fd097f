"""The result of a whole gate."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from verifier.gate.baseline import Entry
from verifier.gate.findings import STATUSES, Finding, Result
from verifier.report.model import Failure
from verifier.report.wording import counts
from verifier.verdict import Verdict, worst


@dataclass(frozen=True, slots=True, repr=False)
class Summary:
    results: tuple[Result, ...] = ()
    failure: Failure | None = None
    """What is wrong with the run as a whole: it checked nothing, was interrupted, or could not write."""
    unneeded: tuple[Entry, ...] = ()
    """The entries of the baseline that can go."""
    compiler: str | None = None
    notes: tuple[str, ...] = ()
    seconds: float = 0.0

    @property
    def findings(self) -> list[Finding]:
        return [finding for result in self.results for finding in result.findings]

    @property
    def failing(self) -> list[Result]:
        return [result for result in self.results if result.failing]

    @property
    def verdict(self) -> Verdict:
        """The worst that is neither expected nor in the baseline. `proved` means that the gate passes."""
        verdicts = [finding.verdict for finding in self.findings if finding.fails]
        return worst([Verdict.PROVED, *verdicts, *([Verdict.ERROR] if self.failure else [])])

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.PROVED

    @property
    def interrupted(self) -> bool:
        return self.failure is not None and self.failure.reason == "interrupted"

    @property
    def counts(self) -> dict[str, int]:
        """Of functions; but a case that is skipped or cannot be read counts once."""
        return counts(self.findings, STATUSES)

    @property
    def cached(self) -> int:
        return sum(result.checked.cached for result in self.results)

    def causes(self, status: str) -> list[tuple[str, int]]:
        """Why findings have this status, most frequent first."""
        found = Counter(finding.cause for finding in self.findings if finding.status == status)
        return sorted(found.items(), key=lambda item: (-item[1], item[0]))

    @property
    def conclusion(self) -> str:
        excuses = Counter(result.excuse for result in self.results)
        parts = (
            (len(self.failing), "failing"),
            (excuses["expected"], "not proved, as expected"),
            (excuses["baseline"], "accepted by the baseline"),
            (sum(bool(result.checked.stopped) for result in self.results), "checked in part"),
            (self.cached, "from the cache"),
        )
        total = f"{len(self.results)} case{'' if len(self.results) == 1 else 's'} in {self.seconds:.1f} s"
        said = [total, *(f"{count} {what}" for count, what in parts if count)]
        return "; ".join([self.failure.message, *said] if self.failure else said)

    def to_json(self) -> dict[str, object]:
        """The object that `--json` prints."""
        from verifier.gate.reports.json_form import summary_json

        return summary_json(self)

    def __str__(self) -> str:
        from verifier.gate.reports.terminal import terminal_summary

        return terminal_summary(self)

    def __repr__(self) -> str:
        return f"<Summary {self.verdict}: {self.conclusion}>"
