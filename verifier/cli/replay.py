"""Run both programs of a folder from --save on its input. Exits with 1 if they differ, and 0 if not."""

from __future__ import annotations

import os
import re
import time
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from verifier.cli.output import print_json, print_report
from verifier.cli.shared import add_limit_options
from verifier.counterexample.folder import MANIFEST, Subject, load
from verifier.errors import UserError
from verifier.job import Invocation, Job, Options, Program
from verifier.report.json_form import FORMAT
from verifier.report.model import FunctionId, FunctionReport, Report
from verifier.report.terminal import printable
from verifier.worker.pool import WORKERS

_REACHES_OUT = re.compile(r"^-+load\b|plugin|reproducer|tree-dir|output|log-actions|profile-actions|snapshot")
"""A folder may come from anyone, and these flags would have the compiler load code or write files."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder that holds counterexample.json")
    how = parser.add_mutually_exclusive_group()
    how.add_argument(
        "--native", action="store_true", help="compile the reproducer and run it with mlir-runner"
    )
    how.add_argument("--opt", metavar="TOOL", help="make `after` anew: the saved flags through this compiler")
    add_limit_options(parser)


def run(arguments: Namespace) -> int:
    _require_one_folder(arguments.folder)
    subject = load(arguments.folder).subject
    options = Options(
        assume=subject.assumed,
        where=subject.where,
        require=subject.required,
        pure=subject.pure,
        effectful=subject.effectful,
        timeout=arguments.timeout,
        memory_limit=arguments.memory_limit,
    )
    return _native(arguments) if arguments.native else _interpreted(arguments, subject, options)


def _require_one_folder(folder: Path) -> None:
    if os.path.lexists(folder / MANIFEST):
        return
    meant = [folder.parent / MANIFEST] if os.path.isfile(folder) else sorted(folder.glob(f"*/{MANIFEST}"))
    hint = "\n".join(f"did you mean {each.parent}?" for each in meant[:10] if os.path.isfile(each))
    raise UserError(f"{folder} is not a folder that holds a {MANIFEST}", "input", hint)


def _interpreted(arguments: Namespace, subject: Subject, options: Options) -> int:
    folder: Path = arguments.folder
    before = Program(subject.before, str(folder / "before.mlir"))
    job = Job(before, Program(subject.after, str(folder / "after.mlir")), options, inplace=subject.inplace)
    if arguments.opt:
        job = _recompiled(job, subject, arguments.opt)
    request = (folder.absolute(), job, FunctionId(subject.function, subject.module))
    started = time.monotonic()
    with WORKERS.borrow() as worker:
        function: FunctionReport = worker.call(
            "verifier.worker.replaying:replay_folder", request, options.memory_limit
        )
    if not function.counterexample:
        return _outcome(arguments, False, f"{function.id} shows no difference: {'; '.join(function.notes)}")
    report = Report((replace(function, seconds=time.monotonic() - started),), job=job, compiler=job.compiler)
    if arguments.json:
        print_json({**report.to_json(), "differs": True})
        return 1
    return print_report(report, as_json=False)


def _recompiled(job: Job, subject: Subject, tool: str) -> Job:
    from verifier.compiler.pipeline import compile_job
    from verifier.compiler.tool import find_tool

    if not subject.flags:
        raise UserError(
            "this folder holds no compiler flags; only `pass` saves them, and with --each only for the ends"
        )
    for flag in subject.flags:
        if flag.startswith("@") or _REACHES_OUT.search(flag):
            raise UserError(f"will not pass on the saved flag {flag}; if you trust it, use `pass` yourself")
    return compile_job(job.before, Invocation(find_tool(tool), subject.flags), job.options)


def _native(arguments: Namespace) -> int:
    from verifier.counterexample.native import replay_native

    done = replay_native(arguments.folder, arguments.timeout)
    said = f"compiled natively, the two {'differ' if done.differs else 'agree'}"
    return _outcome(arguments, done.differs, said, before=done.before, after=done.after)


def _outcome(arguments: Namespace, differs: bool, message: str, **values: str) -> int:
    if arguments.json:
        print_json({"format": FORMAT, "differs": differs, "message": message, **values})
    else:
        print(printable("\n".join([message, *(f"  {side:<7}{value}" for side, value in values.items())])))
    return int(differs)
