"""The results of a check. This module is light: the supervising process imports it."""

from __future__ import annotations

from dataclasses import dataclass, field

from verifier.counterexample.model import Counterexample
from verifier.errors import as_check_error
from verifier.job import Invocation, Job, Program
from verifier.verdict import Gap, Verdict, worst

IDENTICAL = "identical"
NOTHING_TO_CHECK = "nothing-to-check"


@dataclass(frozen=True, slots=True)
class Failure:
    """Why something could not be checked."""

    reason: str
    """`usage`, `input`, `output`, `compiler`, `nothing-to-check`, `missing-function`, `interrupted`,
    `crash` or `internal`; or `timeout` or `memory`, which leave the verdict `unknown`."""
    message: str
    detail: str = ""
    """Preformatted: the line with a caret, what the compiler printed, or the trace of an internal fault."""

    @staticmethod
    def of(error: Exception) -> Failure:
        stop = as_check_error(error)
        return Failure(stop.reason, str(stop), stop.detail)

    @property
    def verdict(self) -> Verdict:
        return Verdict.UNKNOWN if self.reason in ("timeout", "memory") else Verdict.ERROR


@dataclass(frozen=True, slots=True)
class FunctionId:
    name: str
    module: tuple[str, ...] = ()
    split: int = 0

    def __str__(self) -> str:
        path = "::".join(f"@{_spelt(part)}" for part in (*self.module, self.name))
        return f"{path} (split {self.split})" if self.split else path

    def answers_to(self, name: str) -> bool:
        """`name` has no leading `@`. It is bare, quoted, or as reports print it: `inner::@f (split 2)`."""
        path = "::".join((*self.module, self.name))
        return name in (self.name, f'"{self.name}"', str(self)[1:]) or name.replace("::@", "::") == path


def _spelt(name: str) -> str:
    """A name must not break its line, nor look like a path."""
    return name if name.isprintable() and "::" not in name else f'"{repr(name)[1:-1]}"'


@dataclass(frozen=True, slots=True)
class FunctionReport:
    id: FunctionId
    verdict: Verdict
    method: str | None = None
    assumed: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    holds_if: tuple[str, ...] | None = None
    defined_on: str | None = None
    affected: str | None = None
    counterexample: Counterexample | None = None
    gap: Gap | None = None
    failure: Failure | None = None
    steps: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    """Well below `seconds` if the machine was busy."""
    reprinted: bool = False
    """Whether the lines of *before* are those of `Job.reprinted`."""
    saved: str | None = None
    """The folder that holds the counterexample."""
    required: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.id.name

    @property
    def reason(self) -> str | None:
        cause = self.counterexample or self.failure or self.gap
        return cause.reason if cause else None

    @property
    def status(self) -> str:
        """The verdict, except that unchanged functions are counted apart."""
        return "unchanged" if self.method == IDENTICAL else self.verdict.value


@dataclass(frozen=True, slots=True)
class PassReport:
    """The check of one pass of a pipeline."""

    position: int
    """Counted from 1."""
    name: str
    report: Report


@dataclass(frozen=True, slots=True)
class Report:
    functions: tuple[FunctionReport, ...] = ()
    failure: Failure | None = None
    notes: tuple[str, ...] = ()
    passes: tuple[PassReport, ...] = ()
    """Filled when each pass is checked; `functions` then compares the two ends."""
    job: Job | None = field(default=None, repr=False)
    """`None` if the programs could not be had."""
    compiler: Invocation | None = None

    @property
    def verdict(self) -> Verdict:
        parts = (*self.functions, *(each.report for each in self.passes), self.failure)
        return worst(part.verdict for part in parts if part)

    @property
    def status(self) -> str:
        """The verdict, or `unchanged` if every function is."""
        changed = any(function.method != IDENTICAL for function in self.functions)
        return "unchanged" if self.verdict is Verdict.PROVED and not changed else self.verdict.value

    @property
    def first_bad_pass(self) -> PassReport | None:
        return next((each for each in self.passes if each.report.verdict is Verdict.REFUTED), None)

    def programs(self, function: FunctionReport) -> tuple[Program, Program]:
        """The texts to which the function's line numbers refer."""
        assert self.job, "a report with functions has a job"
        reprinted = self.job.reprinted if function.reprinted else None
        return reprinted or self.job.before, self.job.after

    def to_json(self) -> dict[str, object]:
        """The object that `--json` prints."""
        from verifier.report.json_form import report_json

        return report_json(self)

    def __str__(self) -> str:
        from verifier.report.terminal import terminal_report

        return terminal_report(self)
