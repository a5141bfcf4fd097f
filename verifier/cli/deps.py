"""List the dependences between the ops of each function, and say which loops are parallel and which can be
interchanged, tiled or fused. Exits with 0 whatever the answers are, 2 for an error and 3 if a function cannot
be analysed."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from verifier.analysis.api import find_dependences
from verifier.analysis.report import Analysis
from verifier.analysis.text import analysis_text
from verifier.cli.output import print_json, print_report, progress_line
from verifier.cli.shared import add_assumption_options, add_reading_options, settings_of
from verifier.errors import UserError
from verifier.report.model import Report
from verifier.report.terminal import wants_colour


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an MLIR file, or - for standard input")
    parser.add_argument("--dot", action="store_true", help="print the dependences as a Graphviz graph")
    add_assumption_options(parser)
    add_reading_options(parser)


def run(arguments: Namespace) -> int:
    if arguments.dot and arguments.json:
        raise UserError("choose one of --dot and --json")
    settings = settings_of(arguments)
    with progress_line() as settings["progress"]:
        analysis = find_dependences(arguments.file, **settings)
    if analysis.failure:
        return print_report(Report(failure=analysis.failure), arguments.json)
    if arguments.json:
        print_json(analysis.to_json())
    elif arguments.dot:
        print(analysis.to_dot())
        if missing := tuple(each for each in analysis.functions if each.trouble):
            print(Analysis(missing), file=sys.stderr)
    else:
        print(analysis_text(analysis, wants_colour(sys.stdout)))
    return analysis.exit_status
