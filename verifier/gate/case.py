"""One unit of a suite, and what came of checking it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from verifier.files import Input
from verifier.job import Options
from verifier.report.model import Failure, Report

Flags = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class StoredPair:
    before: Path
    after: Path


@dataclass(frozen=True, slots=True)
class Compilation:
    source: Input
    stages: tuple[Flags, ...]
    """The flags of each call of the compiler. Each call reads what the one before it printed."""
    written_for: str | None = None
    """The tool that a RUN line names. Pipelines from the configuration have none."""


@dataclass(frozen=True, slots=True)
class Skip:
    """Why a case holds no transformation that could be checked."""

    reason: str
    message: str

    @property
    def depends_on_compiler(self) -> bool:
        """Such a skip can hide a lost proof. The others follow from the test's own text."""
        return self.reason in ("needs-own-tool", "leaves-dialects")


Work = StoredPair | Compilation | Skip | Failure


@dataclass(frozen=True, slots=True)
class Case:
    path: Path
    work: Work
    options: Options = field(default_factory=Options)
    pipeline: str = ""
    """A pipeline's name, or a RUN line's flags. With the path, it identifies the case across edits."""
    line: int | None = None
    """Where the RUN line starts."""
    expect: str = "proved"
    """A verdict, or a reason such as `undefined-source`."""

    @property
    def name(self) -> str:
        if self.line:
            return f"{self.path}:{self.line}"
        return f"{self.path} [{self.pipeline}]" if self.pipeline else str(self.path)


@dataclass(frozen=True, slots=True)
class Checked:
    """Holds neither programs nor inputs, so that a suite's memory does not grow with their size."""

    case: Case
    outcome: Report | Skip
    stopped: str | None = None
    """If only the start of the pipeline was checked: where that ended, and why."""
    explanation: str = ""
    """What `check` would print, unless all was proved."""
    page: Path | None = None
    """The case's own HTML report."""
    cached: bool = False
    seconds: float = 0.0
