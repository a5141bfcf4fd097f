"""Execute one function in the interpreter. Exits with 0 if it completes, 1 if its behaviour is undefined
on this input, 2 for an error and 3 if it cannot be run to its end."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from textwrap import indent

from verifier.api import options_of
from verifier.cli.output import print_json, progress_line
from verifier.cli.shared import add_reading_options, add_repeatable, settings_of
from verifier.execution.model import RunReport, RunRequest, Value
from verifier.files import read_program, refuse_overwriting
from verifier.job import Program
from verifier.report.json_form import FORMAT
from verifier.report.terminal import printable
from verifier.report.wording import excerpt
from verifier.worker.pool import WORKERS

_EXIT_STATUS = {"completed": 0, "undefined": 1, "unknown": 3}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an MLIR file, or - for standard input")
    add_repeatable(
        parser, "--input", "VALUE", "FILE.npz, or [KEY=] and FILE.npy, a number or a list (repeatable)"
    )
    add_repeatable(
        parser, "--size", "SIZE", "for random inputs: every dynamic size (4), or KEY=4x8 (repeatable)"
    )
    parser.add_argument("--seed", type=int, default=0, help="for the inputs that are not given (%(default)s)")
    parser.add_argument("--output", metavar="FILE.npz", help="save the results and the final buffers")
    add_reading_options(parser)


def run(arguments: Namespace) -> int:
    refuse_overwriting([Path(arguments.output)] if arguments.output else [], [arguments.file])
    options, program = options_of(settings_of(arguments)), read_program(arguments.file)
    inputs, sizes = tuple(arguments.input), tuple(arguments.size)
    request = RunRequest(program, options, os.getcwd(), inputs, sizes, arguments.seed, arguments.output)
    with WORKERS.borrow() as worker, progress_line() as progress:
        progress(f"running {program.name}")
        report: RunReport = worker.call("verifier.execution.task:run_function", request, options.memory_limit)
    if arguments.json:
        print_json({"format": FORMAT, "status": report.status, **asdict(report)})
    else:
        print(printable("\n".join(_lines(report, program))))
    return _EXIT_STATUS[report.status]


def _lines(report: RunReport, program: Program) -> Iterator[str]:
    yield from (_shown("input", value) for value in report.inputs)
    for event in report.events:
        yield f"event   {event.name} at line {event.line}"
        yield from (_shown("", value) for value in event.operands)
    yield from (_shown("output", value) for value in report.outputs)
    yield from (f"note    {note}" for note in report.notes)
    if fault := report.fault:
        place = fault.place
        yield f"{program.name}:{place.line}:{place.column}: {fault.kind} in {place.op}: {fault.message}"
        yield f"  {excerpt(program, place.line)}"
        if fault.iteration:
            loops = (f"{name or f'loop {depth}'} = {at}" for depth, (name, at) in enumerate(fault.iteration))
            yield f"  in the iteration {', '.join(loops)}"
    yield f"{report.status}: {report.function}" + (f": {report.gave_up}" if report.gave_up else "")


def _shown(role: str, value: Value) -> str:
    heading = f"{role:<8}{value.key} : {'x'.join((*map(str, value.shape), value.element))} ="
    return (
        f"{heading}\n{indent(value.preview, ' ' * 10)}"
        if "\n" in value.preview
        else f"{heading} {value.preview}"
    )
