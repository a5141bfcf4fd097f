"""Runs a task that goes through functions. Whatever becomes of the worker costs a single one of them."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from verifier.errors import TaskFailed
from verifier.job import Job, Options
from verifier.report.model import Failure, FunctionId, FunctionReport, Report
from verifier.verdict import Gap, Verdict
from verifier.worker.process import Worker

Progress = Callable[[str], None]
"""Told, in a few words, what is being worked on."""

_Result = TypeVar("_Result")


def silent(_: str) -> None:
    """Shows no progress."""


@dataclass(frozen=True, slots=True)
class Listing:
    """The worker's first answer: what there is to check."""

    functions: tuple[FunctionId, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Started:
    """The results that follow, each better than the last, are about this function."""

    index: int


@dataclass(frozen=True, slots=True)
class Task(Generic[_Result]):
    name: str
    """Of a generator that takes `argument` and the number of functions that already have their result."""
    argument: object
    file: str
    options: Options
    blank: Callable[[FunctionId], _Result]
    """A function's result until the worker gives one."""
    interrupted: Callable[[_Result, Failure, float], _Result]
    """What becomes of the last result if the worker stops after so many seconds."""

    def run(self, worker: Worker, progress: Progress) -> tuple[tuple[_Result, ...], Failure | None, Listing]:
        """Never raises for a fault of the input or of the worker."""
        results: list[_Result] = []
        listing, failure = Listing(), None
        while True:
            progress(f"reading {self.file}")
            started = None
            messages = worker.stream(self.name, (self.argument, len(results)), self.options.memory_limit)
            try:
                with closing(messages):
                    for message in messages:
                        match message:
                            case Listing():
                                listing = message
                            case Started(index):
                                started, function = time.monotonic(), listing.functions[index]
                                progress(f"checking {function} ({index + 1} of {len(listing.functions)})")
                                results.append(self.blank(function))
                            case _:
                                results[-1] = message
            except TaskFailed as stop:
                if started is None:
                    failure = _while_reading(Failure.of(stop))
                else:
                    results[-1] = self.interrupted(results[-1], Failure.of(stop), time.monotonic() - started)
                    if len(results) < len(listing.functions):
                        continue
            return tuple(results), failure, listing


def _while_reading(failure: Failure) -> Failure:
    if failure.verdict is Verdict.UNKNOWN:
        return replace(failure, message=f"{failure.message} while the input was being read")
    return failure


def run_job(worker: Worker, job: Job, progress: Progress = silent) -> Report:
    options = job.options
    task: Task[FunctionReport] = Task(
        "verifier.worker.checking:check_job",
        job,
        job.before.name,
        options,
        lambda function: blank_report(function, options),
        lambda last, stop, seconds: _interrupted(replace(last, seconds=seconds), stop, options),
    )
    results, failure, listing = task.run(worker, progress)
    return Report(results, failure, listing.notes, job=job, compiler=job.compiler)


def blank_report(function: FunctionId, options: Options) -> FunctionReport:
    required = tuple(each.value for each in options.required)
    return FunctionReport(
        function, Verdict.UNKNOWN, assumed=options.assumed, where=options.where, required=required
    )


def limit_gap(stop: Failure, options: Options) -> Gap:
    """For a worker that was stopped by `--timeout` or by `--memory-limit`."""
    if stop.reason == "timeout":
        return Gap(stop.reason, f"no answer within {options.timeout:g} s", advice="a longer --timeout")
    return Gap(stop.reason, f"no answer within {options.memory_limit} MB", advice="a higher --memory-limit")


def _interrupted(last: FunctionReport, stop: Failure, options: Options) -> FunctionReport:
    if last.verdict is not Verdict.UNKNOWN or last.reason == "undefined-source":
        note = f"the verdict stands, but work on it was cut short: {stop.message}"
        return replace(last, notes=(*last.notes, note))
    if stop.verdict is Verdict.ERROR:
        return replace(last, verdict=Verdict.ERROR, gap=None, failure=stop)
    limit = limit_gap(stop, options)
    message = f"{limit.message}; until then: {last.gap.message}" if last.gap else limit.message
    advice = f"{limit.advice}, smaller sizes with --where, or one pass at a time with `pass --each`"
    return replace(last, gap=replace(last.gap or limit, reason=limit.reason, message=message, advice=advice))
