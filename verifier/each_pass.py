"""Checks a pipeline one pass at a time, so that the pass at fault can be named."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from verifier.compiler.pipeline import kept
from verifier.compiler.snapshots import History
from verifier.job import Job, Program
from verifier.report.model import Failure, PassReport, Report
from verifier.worker.process import Worker
from verifier.worker.supervise import Progress, run_job, silent


def _pass_jobs(ends: Job, history: History, keep: Path | None) -> list[tuple[str, Job]]:
    """Each pass's name and job. `ends.before` is where the first one starts."""
    jobs = []
    before, reprinted = ends.before, ends.reprinted
    # A requirement is about the pipeline's output: buffers leak until the pass that frees them.
    options = replace(ends.options, require=())
    for position, snapshot in enumerate(history.snapshots, 1):
        after = Program(snapshot.text, f"<after pass {position}, {snapshot.name}>")
        after = kept(after, keep, f"{position:02}-{re.sub(r'[^A-Za-z0-9_-]', '_', snapshot.name)[:100]}.mlir")
        # No compiler is named: the pipeline's flags would not make this `after` from this `before`.
        jobs.append((snapshot.name, Job(before, after, options, reprinted)))
        before, reprinted = after, None
    return jobs


def check_each(
    worker: Worker, ends: Job, history: History, keep: Path | None = None, progress: Progress = silent
) -> Report:
    passes = []
    for position, (name, job) in enumerate(_pass_jobs(ends, history, keep), 1):
        where = f"pass {position} of {len(history.snapshots)}, {name}"
        passes.append(PassReport(position, name, run_job(worker, job, _prefixed(where, progress))))
    report = replace(run_job(worker, ends, _prefixed("end to end", progress)), passes=tuple(passes))
    if history.unchecked:
        note = f"{history.unchecked} is not checked: the dumps do not show its input; give that with --start"
        report = replace(report, notes=(*report.notes, note))
    if history.failed and not report.failure:
        report = replace(report, failure=Failure("compiler", f"the compiler failed in {history.failed}"))
    return report


def _prefixed(prefix: str, progress: Progress) -> Progress:
    return lambda doing: progress(f"{prefix}: {doing}")
