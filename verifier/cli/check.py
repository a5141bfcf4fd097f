"""Prove that each function of AFTER behaves like its namesake in BEFORE, or find an input that differs."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from verifier.api import check
from verifier.cli.output import progress_line
from verifier.cli.shared import add_check_options, conclude, protect_inputs, settings_of


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("before", metavar="BEFORE", help="the original file, or - for standard input")
    parser.add_argument("after", metavar="AFTER", help="the transformed file, or -")
    add_check_options(parser)


def run(arguments: Namespace) -> int:
    protect_inputs(arguments, arguments.before, arguments.after)
    settings = settings_of(arguments)
    with progress_line() as settings["progress"]:
        report = check(arguments.before, arguments.after, **settings)
    return conclude(report, arguments)
