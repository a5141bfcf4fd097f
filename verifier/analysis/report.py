"""The reports of `deps` and `inplace`. This module is light: the supervising process imports it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field

from verifier.analysis.model import Buffers, Dependences
from verifier.job import Options, Program
from verifier.report.json_form import FORMAT
from verifier.report.model import Failure, FunctionId, Report
from verifier.verdict import Gap, Verdict, worst

ANALYSED = "analysed"


@dataclass(frozen=True, slots=True)
class Request:
    program: Program
    options: Options
    proved: frozenset[FunctionId] = frozenset()
    """The functions whose in-place decisions are right."""


@dataclass(frozen=True, slots=True)
class Analysed:
    id: FunctionId
    findings: Dependences | Buffers | None = None
    gap: Gap | None = None
    failure: Failure | None = None
    seconds: float = 0.0

    @property
    def trouble(self) -> Verdict | None:
        return Verdict.ERROR if self.failure else Verdict.UNKNOWN if self.gap else None

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.id.name,
            "module": list(self.id.module),
            "split": self.id.split,
            "status": self.trouble or ANALYSED,
            "seconds": round(self.seconds, 4),
            "gap": self.gap and asdict(self.gap),
            "error": self.failure and asdict(self.failure),
            **(asdict(self.findings) if self.findings else {}),
        }


@dataclass(frozen=True, slots=True)
class Analysis:
    """What `deps` found in each function, or what `inplace` lists for it."""

    functions: tuple[Analysed, ...] = ()
    failure: Failure | None = None
    assumed: tuple[str, ...] = ()
    where: tuple[str, ...] = ()

    @property
    def trouble(self) -> Verdict | None:
        """`error` or `unknown`, unless every function was analysed."""
        found = [self.failure.verdict if self.failure else None, *(each.trouble for each in self.functions)]
        return worst(filter(None, found)) if any(found) else None

    @property
    def exit_status(self) -> int:
        return self.trouble.exit_status if self.trouble else 0

    def to_json(self) -> dict[str, object]:
        """The object that `deps --json` prints."""
        return {
            "format": FORMAT,
            "status": self.trouble or ANALYSED,
            "error": self.failure and asdict(self.failure),
            "assumed": list(self.assumed),
            "where": list(self.where),
            "functions": [each.to_json() for each in self.functions],
        }

    def to_dot(self) -> str:
        """The dependences as a Graphviz graph."""
        from verifier.analysis.graphviz import graph

        return graph(self)

    def __str__(self) -> str:
        from verifier.analysis.text import analysis_text

        return analysis_text(self)


@dataclass(frozen=True, slots=True)
class Audit:
    """What `inplace` found."""

    decisions: Report | None = None
    """The verdicts on the annotated functions, if there are any."""
    buffers: Analysis = field(default_factory=Analysis)

    @property
    def verdict(self) -> Verdict | None:
        """`None` if there was nothing to prove, and the listing is complete."""
        found = [self.decisions.verdict if self.decisions else None, self.buffers.trouble]
        return worst(filter(None, found)) if any(found) else None

    @property
    def exit_status(self) -> int:
        return self.verdict.exit_status if self.verdict else 0

    def to_json(self) -> dict[str, object]:
        """The object that `inplace --json` prints: that of `check`, and `buffers`."""
        shown = (self.decisions or Report(failure=self.buffers.failure)).to_json()
        return {
            **shown,
            "verdict": self.verdict,
            "buffers": [each.to_json() for each in self.buffers.functions],
        }

    def __str__(self) -> str:
        from verifier.analysis.text import audit_text

        return audit_text(self)
