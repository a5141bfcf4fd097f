"""Takes one case from its files to its result."""

from __future__ import annotations

import hashlib
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from verifier.counterexample.model import Evidence
from verifier.files import read_program, write_text
from verifier.gate.cache import Cache
from verifier.gate.case import Case, Checked, Compilation, Skip, StoredPair
from verifier.gate.compiling import Shortened, compile_case
from verifier.job import Job, Program
from verifier.report.model import NOTHING_TO_CHECK, Failure, FunctionReport, Report
from verifier.verdict import Verdict
from verifier.worker.pool import WORKERS
from verifier.worker.supervise import run_job

Prover = Callable[[Job], Report]

_BRIEFLY = 2.0
_NO_FUNCTION = Skip("no-function", "it has no function to compare")


def prove_here(job: Job) -> Report:
    with WORKERS.borrow() as worker:
        return run_job(worker, job)


@dataclass(frozen=True, slots=True)
class Checker:
    """What all the cases of a run share. Any number of threads may use it."""

    prove: Prover = prove_here
    cache: Cache | None = None
    tool: str | None = None
    stop_at: tuple[str, ...] = ()
    save: Path | None = None
    pages: Path | None = None
    """The folder for the HTML report of each case that is not proved."""

    def check(self, case: Case) -> Checked:
        """Whatever goes wrong is this case's result."""
        started = time.monotonic()
        try:
            checked = self._decided(case)
        except Exception as error:
            checked = Checked(case, Report(failure=Failure.of(error)))
        return replace(self._written_down(checked), seconds=time.monotonic() - started)

    def _decided(self, case: Case) -> Checked:
        match case.work:
            case Skip() as skip:
                return Checked(case, skip)
            case Failure() as failure:
                return Checked(case, Report(failure=failure))
            case StoredPair(before, after):
                return self._whole(case, Job(read_program(before), read_program(after), case.options))
            case Compilation() as work:
                return self._compiled(case, work)

    def _compiled(self, case: Case, work: Compilation) -> Checked:
        assert self.tool
        match compile_case(work, self.tool, case.options, self.stop_at):
            case Skip() as skip:
                return Checked(case, skip)
            case Shortened() as pipeline:
                return self._up_to_last_readable(case, pipeline)
            case Job() as job:
                return self._whole(case, job, may_be_empty=bool(work.written_for))

    def _whole(self, case: Case, job: Job, *, may_be_empty: bool = False) -> Checked:
        report, cached = self._report(job)
        is_empty = report.failure and report.failure.reason == NOTHING_TO_CHECK
        if is_empty and (may_be_empty or job.options.functions_may_lack):
            return Checked(case, _NO_FUNCTION)
        return Checked(case, report, cached=cached)

    def _up_to_last_readable(self, case: Case, pipeline: Shortened) -> Checked:
        """The passes just before a lowering to LLVM prepare for it, and often cannot be followed either.

        Loops that have become branches are seldom provable. So if an earlier step has them whole, only the
        last such step is tried, and briefly.
        """
        obstacle, all_cached = pipeline.obstacle, True
        structured = [step for step in pipeline.steps if not pipeline.dissolves_loops(step)]
        last = list(pipeline.steps[-1:])
        for step in reversed(pipeline.steps if not structured else dict.fromkeys([*structured, *last])):
            is_attempt = bool(structured) and step not in structured
            options = pipeline.start.options
            options = replace(options, timeout=min(options.timeout, _BRIEFLY)) if is_attempt else options
            # No compiler is named: its flags would not make this `after`.
            after = Program(step.text, f"<after {step.name}>")
            report, cached = self._report(
                replace(pipeline.start, after=after, options=options, compiler=None)
            )
            all_cached &= cached
            if report.failure and report.failure.reason == NOTHING_TO_CHECK and options.functions_may_lack:
                return Checked(case, _NO_FUNCTION)
            if is_attempt and report.verdict is Verdict.UNKNOWN:
                obstacle = Skip(
                    "leaves-dialects", "later passes turn loops into branches, which were not followed"
                )
            elif report.verdict is not Verdict.REFUTED and (op := _unreadable_output(report)):
                obstacle = Skip("leaves-dialects", f"{step.name} gives {op}, which cannot be read")
            else:
                stopped = f"checked up to {step.name}, because {obstacle.message}"
                report = replace(report, notes=(*report.notes, stopped))
                return Checked(case, report, stopped, cached=all_cached)
        return Checked(case, obstacle)

    def _report(self, job: Job) -> tuple[Report, bool]:
        """The report, and whether it is from the cache. Queries are only dumped if they are asked."""
        cache = None if job.options.dump_smt else self.cache
        if cache and (known := cache.load(job)):
            return known, True
        report = self.prove(job)
        if cache:
            cache.store(job, report)
        return report, False

    def _written_down(self, checked: Checked) -> Checked:
        """Writes all that needs the programs, and then lets them go."""
        report, page = checked.outcome, None
        if isinstance(report, Skip):
            return checked
        proved = report.verdict is Verdict.PROVED
        try:
            if self.save and report.verdict is Verdict.REFUTED:
                from verifier.report.saving import save_counterexamples

                report = save_counterexamples(report, self.save)
            if self.pages and not proved:
                from verifier.report.html import html_report

                file = self.pages / _page_name(checked.case)
                write_text(file, html_report(report))
                page = file
        except Exception as error:
            report = replace(report, failure=report.failure or Failure.of(error))
        explanation = "" if proved and not checked.case.options.verbose else str(report)
        light = replace(report, job=None, functions=tuple(map(_without_evidence, report.functions)))
        return replace(checked, outcome=light, explanation=explanation, page=page)


def _unreadable_output(report: Report) -> str | None:
    for gap in (function.gap for function in report.functions):
        if gap and (gap.reason, gap.side) == ("unsupported", "after"):
            return gap.op or "a type"
    return None


def _without_evidence(function: FunctionReport) -> FunctionReport:
    example = function.counterexample
    return replace(function, counterexample=replace(example, evidence=Evidence())) if example else function


def _page_name(case: Case) -> str:
    digest = hashlib.sha256(ascii((str(case.path), case.pipeline)).encode()).hexdigest()
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', case.path.stem)[:80]}-{digest[:12]}.html"
