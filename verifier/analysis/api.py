"""`deps` and `inplace` as functions. As in `verifier.api`, only a bad option raises."""

from __future__ import annotations

import time
from contextlib import closing
from dataclasses import replace
from typing import Unpack

from verifier.analysis.report import Analysed, Analysis, Audit, Request
from verifier.api import Settings, options_of, reported
from verifier.files import Input, read_program
from verifier.job import ANNOTATION, Job, Options, UserError
from verifier.report.model import Failure, FunctionId, Report
from verifier.verdict import Gap, Verdict
from verifier.worker.pool import WORKERS
from verifier.worker.process import TaskFailed, Worker
from verifier.worker.supervise import Listing, Progress, Started, run_job, silent

_NOTHING = "nothing-to-check"
_HOW_TO_ANNOTATE = 'annotate tensor code with mlir-opt --one-shot-bufferize="test-analysis-only"'


def find_dependences(source: Input, **settings: Unpack[Settings]) -> Analysis:
    """The dependences in each function of `source`, and the changes to its loops that they allow."""
    options = options_of(settings)
    try:
        request = Request(read_program(source), options)
    except UserError as error:
        return Analysis(failure=Failure.of(error))
    found = _analyse("find_dependences", request, settings.get("progress", silent))
    if found.functions or found.failure:
        return found
    return Analysis(failure=Failure(_NOTHING, f"{request.program.name} has no function with a body"))


def audit_inplace(source: Input, **settings: Unpack[Settings]) -> Audit:
    """Checks recorded in-place decisions, and lists the copies and allocations of `source`."""
    options = options_of(settings)
    try:
        program = read_program(source)
    except UserError as error:
        return Audit(buffers=Analysis(failure=Failure.of(error)))

    def work(worker: Worker, options: Options, progress: Progress) -> Report:
        return run_job(worker, Job(program, program, options, inplace=True), progress)

    decisions = reported(work, settings) if ANNOTATION in program.text else None
    if decisions and decisions.failure:
        if decisions.failure.reason != _NOTHING:
            return Audit(decisions)
        decisions = None
    checked = decisions.functions if decisions else ()
    request = Request(
        program, options, frozenset(each.id for each in checked if each.verdict is Verdict.PROVED)
    )
    buffers = _analyse("list_buffers", request, settings.get("progress", silent))
    if not (decisions or buffers.functions or buffers.failure):
        message = f"nothing to check: {program.name} has neither in-place decisions nor memrefs"
        buffers = Analysis(failure=Failure(_NOTHING, message, _HOW_TO_ANNOTATE))
    return Audit(decisions, buffers)


def _analyse(task: str, request: Request, progress: Progress) -> Analysis:
    """Whatever becomes of the worker costs a single function."""
    options = request.options
    results: list[Analysed] = []
    functions: tuple[FunctionId, ...] = ()
    failure = None
    with WORKERS.borrow() as worker:
        while True:
            started = None
            progress(f"reading {request.program.name}")
            request = replace(request, done=len(results))
            try:
                with closing(
                    worker.stream(f"verifier.analysis.tasks:{task}", request, options.memory_limit)
                ) as work:
                    for message in work:
                        match message:
                            case Listing():
                                functions = message.functions
                            case Started(index):
                                started = time.monotonic()
                                progress(f"analysing {functions[index]} ({index + 1} of {len(functions)})")
                                results.append(Analysed(functions[index]))
                            case Analysed():
                                results[-1] = message
            except TaskFailed as stop:
                if started is None:
                    failure = Failure(stop.reason, str(stop), stop.detail)
                else:
                    results[-1] = _interrupted(results[-1], stop, time.monotonic() - started)
                    if len(results) < len(functions):
                        continue
            return Analysis(tuple(results), failure, options.assumed, options.where)


def _interrupted(last: Analysed, stop: TaskFailed, seconds: float) -> Analysed:
    failure = Failure(stop.reason, str(stop), stop.detail)
    if failure.verdict is Verdict.ERROR:
        return replace(last, failure=failure, seconds=seconds)
    advice = "a longer --timeout" if stop.reason == "timeout" else "a higher --memory-limit"
    gap = None if last.findings else Gap(stop.reason, str(stop), advice=advice)
    return replace(last, gap=gap, seconds=seconds)
