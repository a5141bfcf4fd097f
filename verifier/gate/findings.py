"""Breaks a case's result into findings, and decides which of them fail the gate."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from verifier.files import name_of
from verifier.gate.case import Case, Checked, Compilation, Skip, StoredPair
from verifier.report import wording
from verifier.report.model import FunctionId, FunctionReport, Report
from verifier.verdict import Verdict

STATUSES = (*wording.STATUSES, "skipped")
_NEVER_EXPECTED = ("output", "crash", "internal")


@dataclass(frozen=True, slots=True)
class Finding:
    """About one function, or else about the whole case."""

    status: str
    reason: str | None
    message: str
    function: FunctionReport | None = None
    needs_excuse: bool = True
    excuse: Literal["expected", "baseline"] | None = None

    @property
    def fails(self) -> bool:
        return self.needs_excuse and not self.excuse

    @property
    def verdict(self) -> Verdict:
        """What it makes of the gate if it fails. A skip only does when it has lost a proof."""
        return Verdict.UNKNOWN if self.status == "skipped" else Verdict(self.status)

    @property
    def id(self) -> FunctionId | None:
        return self.function.id if self.function else None

    @property
    def cause(self) -> str:
        gap = self.function and self.function.gap
        return f"{self.reason}: {gap.op}" if gap and gap.op else self.reason or self.status

    def __str__(self) -> str:
        return f"{self.id}: {self.message}" if self.id else self.message


@dataclass(frozen=True, slots=True)
class Result:
    checked: Checked
    findings: tuple[Finding, ...]

    @property
    def case(self) -> Case:
        return self.checked.case

    @property
    def status(self) -> str:
        return min((finding.status for finding in self.findings), key=STATUSES.index)

    @property
    def failing(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.fails]

    @property
    def excuse(self) -> str | None:
        """Why the case passes though it is not proved."""
        return None if self.failing else next(filter(None, (each.excuse for each in self.findings)), None)

    @property
    def headline(self) -> str:
        telling = self.failing or [
            each for each in self.findings if each.status not in ("proved", "unchanged")
        ]
        if not telling:
            return wording.tally(self.findings)
        first = min(telling, key=lambda finding: STATUSES.index(finding.status))
        return str(first) + (f" (and {len(telling) - 1} more)" if len(telling) > 1 else "")

    def place(self, finding: Finding) -> tuple[Path, int]:
        """The line of the user's files that is nearest to the finding."""
        function, work = finding.function, self.case.work
        match work:
            case StoredPair(before, after):
                sides = {"after": after, "before": before}
            case Compilation(source) if function and not function.reprinted:
                sides = {"before": Path(name_of(source))}
            case _:
                sides = {}
        for side, file in sides.items():
            if function and (line := min(_lines(function, side), default=None)):
                return file, line
        return (work.before, 1) if isinstance(work, StoredPair) else (self.case.path, self.case.line or 1)


def _lines(function: FunctionReport, side: str) -> Iterator[int]:
    if function.counterexample:
        yield from (place.line for place in function.counterexample.guilty if place.side == side)
    if function.gap and function.gap.side == side and function.gap.line:
        yield function.gap.line


def judge(checked: Checked) -> Result:
    """Without regard to any baseline."""
    outcome = checked.outcome
    if isinstance(outcome, Skip):
        return Result(checked, (Finding("skipped", outcome.reason, outcome.message, needs_excuse=False),))
    return Result(checked, tuple(_against(checked.case.expect, outcome)))


def _against(expect: str, report: Report) -> list[Finding]:
    findings = [
        Finding(each.status, each.reason, wording.headline(each), each, each.verdict is not Verdict.PROVED)
        for each in report.functions
    ]
    if failure := report.failure:
        findings.append(Finding(failure.verdict.value, failure.reason, failure.message))
    if expect == Verdict.PROVED:
        return findings
    if report.verdict is Verdict.PROVED:
        return [*findings, Finding("error", "unexpected-proof", f"expected {expect}, but it was proved")]

    def is_expected(finding: Finding) -> bool:
        foreseen = expect in (report.verdict.value, finding.reason)
        return finding.needs_excuse and foreseen and finding.reason not in _NEVER_EXPECTED

    return [replace(each, excuse="expected") if is_expected(each) else each for each in findings]
