"""The Python API. Each function does what its command does, and returns the report that it would print.

A fault of the input, the compiler or the worker is a report whose verdict is `error`. Only a bad option
raises, with `UserError`. The functions may be called from several threads at once.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypedDict, Unpack

from verifier.errors import UserError
from verifier.files import STANDARD_INPUT, Input, make_folder, name_of, read_program, refuse_overwriting
from verifier.job import Invocation, Job, Options, Program
from verifier.report.model import Failure, FunctionReport, Report
from verifier.verdict import Verdict
from verifier.worker.pool import WORKERS
from verifier.worker.process import Worker
from verifier.worker.supervise import Progress, run_job, silent

__all__ = [
    "FunctionReport",
    "Program",
    "Report",
    "UserError",
    "Verdict",
    "check",
    "check_dumps",
    "check_pass",
]

Location = str | os.PathLike[str]
Names = str | Iterable[str]


class Settings(TypedDict, total=False):
    """The keyword arguments that all checks share. They are named after the command's options."""

    assume: Names
    where: Names
    require: Names
    function: Names
    split_input_file: bool
    pure: Names
    effectful: Names
    timeout: float
    memory_limit: int
    verbose: bool
    dump_smt: Location | None
    save: Location | None
    progress: Progress


def check(before: Input, after: Input, **settings: Unpack[Settings]) -> Report:
    """Checks that each function of `after` refines the one of that name in `before`."""
    if before == after == STANDARD_INPUT:
        raise UserError("only one of the two programs can be standard input")

    def work(worker: Worker, options: Options, progress: Progress) -> Report:
        return run_job(worker, Job(read_program(before), read_program(after), options), progress)

    return reported(work, settings)


def check_pass(
    source: Input,
    flags: Iterable[str],
    *,
    opt: Location | None = None,
    each: bool = False,
    keep: Location | None = None,
    **settings: Unpack[Settings],
) -> Report:
    """Runs a compiler with `flags` on `source` and checks its output; with `each`, after every pass too."""
    if isinstance(flags, str):
        raise UserError("give the compiler's flags as a list of strings")
    folder = _keeping(keep, source)

    def work(worker: Worker, options: Options, progress: Progress) -> Report:
        from verifier.compiler.pipeline import compile_job, kept
        from verifier.compiler.tool import find_tool

        compiler = Invocation(find_tool(opt), tuple(flags))
        progress(f"running {compiler.name}")
        try:
            job = compile_job(source, compiler, options)
            job = replace(job, after=kept(job.after, folder, "output.mlir"))
            if not each:
                return run_job(worker, job, progress)
            from verifier.compiler.recording import record_job
            from verifier.each_pass import check_each

            return check_each(worker, job, record_job(job), folder, progress)
        except UserError as error:
            return Report(failure=Failure.of(error), compiler=compiler)

    return reported(work, settings)


def check_dumps(
    dumps: Input, *, start: Input | None = None, keep: Location | None = None, **settings: Unpack[Settings]
) -> Report:
    """Checks every pass in a `--mlir-print-ir-after-all` log or dump folder. `start` is the input."""
    folder = _keeping(keep, *filter(None, (dumps, start)))

    def work(worker: Worker, options: Options, progress: Progress) -> Report:
        from verifier.compiler.pipeline import kept
        from verifier.compiler.snapshots import load_history
        from verifier.each_pass import check_each

        first = None if start is None else read_program(start)
        history = load_history(dumps, first.text if first else None)
        first = first or kept(Program(history.start, f"<start of {name_of(dumps)}>"), folder, "00-start.mlir")
        last = kept(Program(history.snapshots[-1].text, f"<end of {name_of(dumps)}>"), folder, "output.mlir")
        return check_each(worker, Job(first, last, options), history, folder, progress)

    return reported(work, settings)


def _keeping(keep: Location | None, *inputs: Input) -> Path | None:
    if keep is None:
        return None
    refuse_overwriting((*Path(keep).glob("output.mlir"), *Path(keep).glob("[0-9]*-*.mlir")), inputs)
    return Path(keep)


def options_of(settings: Settings) -> Options:
    """Raises `UserError` for a bad value, and `TypeError` for a keyword that is no setting."""
    for name in settings.keys() - Settings.__optional_keys__:
        raise TypeError(f"unexpected keyword argument '{name}'")
    default, dump_smt = Options(), settings.get("dump_smt")
    return Options(
        assume=_comma_list(settings.get("assume", ())),
        where=tuple(filter(str.strip, _strings(settings.get("where", ())))),
        require=_comma_list(settings.get("require", ())),
        functions=tuple(name.removeprefix("@") for name in _strings(settings.get("function", ()))),
        split_input_file=settings.get("split_input_file", False),
        pure=_comma_list(settings.get("pure", ())),
        effectful=_comma_list(settings.get("effectful", ())),
        timeout=settings.get("timeout", default.timeout),
        memory_limit=settings.get("memory_limit", default.memory_limit),
        verbose=settings.get("verbose", False),
        dump_smt=None if dump_smt is None else Path(dump_smt).absolute(),
    )


def _strings(given: Names) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _comma_list(given: Names) -> tuple[str, ...]:
    return tuple(name for each in _strings(given) for part in each.split(",") if (name := part.strip()))


def reported(work: Callable[[Worker, Options, Progress], Report], settings: Settings) -> Report:
    """Runs `work` on a borrowed worker, and saves the counterexamples if that is asked for."""
    options, save = options_of(settings), settings.get("save")
    report = Report()
    try:
        if options.dump_smt:
            make_folder(options.dump_smt)
        with WORKERS.borrow() as worker:
            report = work(worker, options, settings.get("progress", silent))
        if save is not None and report.verdict is Verdict.REFUTED:
            from verifier.report.saving import save_counterexamples

            report = save_counterexamples(report, Path(save))
    except UserError as error:
        report = replace(report, failure=Failure.of(error))
    return report
