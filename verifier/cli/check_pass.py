"""Run a compiler with FLAGS on INPUT, and check its output. With --each and no FLAGS, INPUT is a saved
--mlir-print-ir-after-all log or dump folder, and no compiler is run."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from verifier.api import check_dumps, check_pass
from verifier.cli.output import progress_line
from verifier.cli.shared import add_check_options, conclude, protect_inputs, settings_of
from verifier.errors import UserError


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s INPUT [options] -- FLAGS..."
    parser.add_argument("input", metavar="INPUT", help="MLIR text or bytecode, or - for standard input")
    parser.add_argument(
        "--opt", metavar="TOOL", help="the compiler; else $MLIR_OPT, an mlir-opt on the PATH, or iree-opt"
    )
    parser.add_argument("--each", action="store_true", help="check every pass, and name the first bad one")
    parser.add_argument("--start", metavar="FILE", help="for a saved log: the input of its first pass")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the compiler's outputs here")
    add_check_options(parser)


def run(arguments: Namespace) -> int:
    from_dumps = arguments.each and not arguments.flags
    if not from_dumps and arguments.start:
        raise UserError("--start goes with --each and a saved log, not with compiler flags")
    if not from_dumps and not arguments.flags:
        raise UserError("give the compiler's flags after --, as in: mlir-prove pass kernel.mlir -- --cse")
    protect_inputs(arguments, arguments.input, arguments.start)
    settings, source, keep = settings_of(arguments), arguments.input, arguments.keep
    with progress_line() as settings["progress"]:
        if from_dumps:
            report = check_dumps(source, start=arguments.start, keep=keep, **settings)
        else:
            report = check_pass(
                source, arguments.flags, opt=arguments.opt, each=arguments.each, keep=keep, **settings
            )
    return conclude(report, arguments)
