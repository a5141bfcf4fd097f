"""`deps` and `inplace` as functions. As in `verifier.api`, only a bad option raises."""

from __future__ import annotations

from dataclasses import replace
from typing import Unpack

from verifier.analysis.report import Analysed, Analysis, Audit, Request
from verifier.api import Settings, options_of, reported
from verifier.errors import UserError
from verifier.files import Input, read_program
from verifier.job import ANNOTATION, Job, Options
from verifier.report.model import NOTHING_TO_CHECK, Failure, Report
from verifier.verdict import Verdict
from verifier.worker.pool import WORKERS
from verifier.worker.process import Worker
from verifier.worker.supervise import Progress, Task, limit_gap, run_job, silent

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
    message = f"nothing to check: {request.program.name} has no function with a body"
    return Analysis(failure=Failure(NOTHING_TO_CHECK, message))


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
        if decisions.failure.reason != NOTHING_TO_CHECK:
            return Audit(decisions)
        decisions = None
    checked = decisions.functions if decisions else ()
    request = Request(
        program, options, frozenset(each.id for each in checked if each.verdict is Verdict.PROVED)
    )
    buffers = _analyse("list_buffers", request, settings.get("progress", silent))
    if not (decisions or buffers.functions or buffers.failure):
        message = f"nothing to check: {program.name} has neither in-place decisions nor memrefs"
        buffers = Analysis(failure=Failure(NOTHING_TO_CHECK, message, _HOW_TO_ANNOTATE))
    return Audit(decisions, buffers)


def _analyse(name: str, request: Request, progress: Progress) -> Analysis:
    options = request.options

    def interrupted(last: Analysed, stop: Failure, seconds: float) -> Analysed:
        if stop.verdict is Verdict.ERROR:
            return replace(last, failure=stop, seconds=seconds)
        return replace(last, gap=None if last.findings else limit_gap(stop, options), seconds=seconds)

    task = Task(
        f"verifier.analysis.tasks:{name}", request, request.program.name, options, Analysed, interrupted
    )
    with WORKERS.borrow() as worker:
        results, failure, _ = task.run(worker, progress)
    return Analysis(results, failure, options.assumed, options.where)
