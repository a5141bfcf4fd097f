"""Runs one job on one worker. Whatever becomes of the worker costs a single function."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

from verifier.job import Job, Options
from verifier.report.model import Failure, FunctionId, FunctionReport, Report
from verifier.verdict import Gap, Verdict
from verifier.worker.process import TaskFailed, Worker

Progress = Callable[[str], None]
"""Told, in a few words, what is being worked on."""


def silent(_: str) -> None:
    """Shows no progress."""


@dataclass(frozen=True, slots=True)
class Assignment:
    job: Job
    done: int
    """How many of the listed functions already have their result."""


@dataclass(frozen=True, slots=True)
class Listing:
    """The worker's first answer: what there is to check."""

    functions: tuple[FunctionId, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Started:
    """The reports that follow, each better than the last, are about this function."""

    index: int


def run_job(worker: Worker, job: Job, progress: Progress = silent) -> Report:
    """Never raises for a fault of the input or of the worker."""
    results: list[FunctionReport] = []
    listing = Listing((), ())
    failure = None
    while True:
        progress(f"reading {job.before.name}")
        started = None
        assignment = Assignment(job, len(results))
        try:
            task = worker.stream("verifier.worker.checking:check_job", assignment, job.options.memory_limit)
            with closing(task):
                for message in task:
                    match message:
                        case Listing():
                            listing = message
                        case Started(index):
                            started, function = time.monotonic(), listing.functions[index]
                            progress(f"checking {function} ({index + 1} of {len(listing.functions)})")
                            results.append(blank_report(function, job.options))
                        case FunctionReport():
                            results[-1] = message
        except TaskFailed as stop:
            if started is None:
                failure = _reading_failure(stop)
            else:
                results[-1] = _interrupted(results[-1], stop, job.options, time.monotonic() - started)
                if len(results) < len(listing.functions):
                    continue
        return Report(tuple(results), failure, listing.notes, job=job, compiler=job.compiler)


def blank_report(function: FunctionId, options: Options) -> FunctionReport:
    required = tuple(each.value for each in options.required)
    return FunctionReport(
        function, Verdict.UNKNOWN, assumed=options.assumed, where=options.where, required=required
    )


def _reading_failure(stop: TaskFailed) -> Failure:
    failure = Failure(stop.reason, str(stop), stop.detail)
    if failure.verdict is Verdict.UNKNOWN:
        return replace(failure, message=f"{stop} while the input was being read")
    return failure


def _interrupted(last: FunctionReport, stop: TaskFailed, options: Options, seconds: float) -> FunctionReport:
    last = replace(last, seconds=seconds)
    if last.verdict is not Verdict.UNKNOWN or last.reason == "undefined-source":
        return replace(last, notes=(*last.notes, f"the verdict stands, but work on it was cut short: {stop}"))
    if stop.reason == "timeout":
        message, advice = f"no answer within {options.timeout:g} s", "a longer --timeout"
    elif stop.reason == "memory":
        message, advice = f"no answer within {options.memory_limit} MB", "a higher --memory-limit"
    else:
        failure = Failure(stop.reason, str(stop), stop.detail)
        return replace(last, verdict=Verdict.ERROR, gap=None, failure=failure)
    advice += ", smaller sizes with --where, or one pass at a time with `pass --each`"
    if last.gap:
        message = f"{message}; until then: {last.gap.message}"
    gap = replace(last.gap or Gap("", ""), reason=stop.reason, message=message, advice=advice)
    return replace(last, gap=gap)
