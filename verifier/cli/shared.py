"""The options that several commands take, and the report that `check` and `pass` end with."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path
from typing import cast

from verifier.api import Settings
from verifier.cli.output import print_report
from verifier.errors import UserError
from verifier.files import STANDARD_INPUT, refuse_overwriting, write_text
from verifier.job import Options
from verifier.report.model import Failure, Report
from verifier.verdict import ASSUMPTIONS, Requirement


def add_repeatable(parser: ArgumentParser, option: str, metavar: str, description: str) -> None:
    parser.add_argument(option, action="append", default=[], metavar=metavar, help=description)


def add_output(parser: ArgumentParser, option: str, description: str) -> None:
    parser.add_argument(option, type=_output_file, metavar="FILE", help=description)


def _output_file(name: str) -> Path:
    if name == STANDARD_INPUT:
        raise ArgumentTypeError("give a file's name; for standard output, /dev/stdout")
    return Path(name)


def protect_inputs(arguments: Namespace, *inputs: str | None) -> None:
    """A slip on the command line must not cost the user a program."""
    refuse_overwriting(filter(None, (arguments.html, arguments.markdown)), filter(None, inputs))


def add_reading_options(parser: ArgumentParser) -> None:
    """For any command that reads functions from a file."""
    add_repeatable(parser, "--function", "NAME", "only this function (repeatable)")
    parser.add_argument(
        "--split-input-file", action="store_true", help="read the parts between `// -----` apart"
    )
    add_repeatable(parser, "--pure", "OPS", "unknown ops that have no effect: names or globs, with commas")
    add_repeatable(parser, "--effectful", "OPS", "unknown ops that must neither move nor change")
    add_limit_options(parser)


def add_limit_options(parser: ArgumentParser) -> None:
    default = Options()
    parser.add_argument(
        "--timeout",
        type=float,
        default=default.timeout,
        metavar="SECONDS",
        help=f"for each function ({default.timeout:g})",
    )
    parser.add_argument(
        "--memory-limit",
        type=int,
        default=default.memory_limit,
        metavar="MB",
        help=f"for the worker ({default.memory_limit})",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object, for errors too")


def add_assumption_options(parser: ArgumentParser) -> None:
    add_repeatable(parser, "--assume", "LIST", f"a comma list of: {', '.join(ASSUMPTIONS)}")
    add_repeatable(parser, "--where", "CONDITION", "narrow the inputs: 'dim(arg0, 0) %% 8 == 0' (repeatable)")


def add_check_options(parser: ArgumentParser) -> None:
    add_assumption_options(parser)
    add_repeatable(parser, "--require", "LIST", f"beyond values, a comma list of: {', '.join(Requirement)}")
    add_reading_options(parser)
    add_report_options(parser)


def add_report_options(parser: ArgumentParser) -> None:
    parser.add_argument("--save", type=Path, metavar="DIR", help="write a folder for each counterexample")
    add_output(parser, "--html", "write a self-contained HTML report")
    add_output(parser, "--markdown", "write a report to paste into an issue")
    parser.add_argument(
        "--verbose", action="store_true", help="show the matched statements and their relations"
    )
    parser.add_argument("--dump-smt", type=Path, metavar="DIR", help="write the SMT queries")


def settings_of(arguments: Namespace) -> Settings:
    """The settings among whichever options the command has."""
    given = {name: value for name, value in vars(arguments).items() if name in Settings.__optional_keys__}
    return cast(Settings, given)


def conclude(report: Report, arguments: Namespace) -> int:
    return print_report(write_reports(report, arguments), arguments.json)


def write_reports(report: Report, arguments: Namespace) -> Report:
    """A report that cannot be written must not cost the user the results."""
    try:
        if arguments.html:
            from verifier.report.html import html_report

            write_text(arguments.html, html_report(report))
        if arguments.markdown:
            from verifier.report.markdown import markdown_report

            write_text(arguments.markdown, markdown_report(report))
    except UserError as error:
        report = replace(report, failure=report.failure or Failure.of(error))
    return report
