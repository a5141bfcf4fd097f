"""Checks a pipeline one pass at a time, so that the pass at fault can be named."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from semantics.syntax.splits import split_texts
from verifier.compiler.pipeline import kept
from verifier.compiler.snapshots import History, Snapshot, record
from verifier.job import Job, Program
from verifier.report.model import Failure, PassReport, Report
from verifier.worker.process import Worker
from verifier.worker.supervise import Progress, run_job, silent

_BETWEEN_SPLITS = "// -----\n"


def record_job(job: Job) -> History:
    """The snapshots of a job that `compile_job` made. Raises `UserError`."""
    assert job.compiler
    # Nothing in a log says where one split ends, so each is compiled alone.
    parts = split_texts(job.before.text) if job.options.split_input_file else [job.before.text]
    return _joined([record(job.compiler, part.encode(), job.options.setup_timeout) for part in parts])


def _joined(histories: Sequence[History]) -> History:
    """A split without functions skips the nested passes, so the longest history sets the order."""
    if len(histories) == 1:
        return histories[0]
    texts = [history.start for history in histories]
    start = _BETWEEN_SPLITS.join(texts)
    pending = [deque(history.snapshots) for history in histories]
    snapshots = []
    while any(pending):
        name = max(pending, key=len)[0].name
        for split, queue in enumerate(pending):
            if queue and queue[0].name == name:
                texts[split] = queue.popleft().text
        snapshots.append(Snapshot(name, _BETWEEN_SPLITS.join(texts)))
    return History(start, tuple(snapshots), next((each.failed for each in histories if each.failed), None))


def pass_jobs(ends: Job, history: History, keep: Path | None = None) -> list[tuple[str, Job]]:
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
    for position, (name, job) in enumerate(pass_jobs(ends, history, keep), 1):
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
