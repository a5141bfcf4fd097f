"""On the output of --one-shot-bufferize="test-analysis-only": prove or refute the recorded decisions,
and find the copies that are needless. On bufferized code: list allocations, copies and leaks, and say which
results are fresh."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from verifier.analysis.api import audit_inplace
from verifier.analysis.text import audit_text
from verifier.cli.output import print_json, progress_line
from verifier.cli.shared import (
    add_assumption_options,
    add_reading_options,
    add_report_options,
    protect_inputs,
    settings_of,
    write_reports,
)
from verifier.report.terminal import wants_colour


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an MLIR file, or - for standard input")
    add_assumption_options(parser)
    add_reading_options(parser)
    add_report_options(parser)


def run(arguments: Namespace) -> int:
    protect_inputs(arguments, arguments.file)
    settings = settings_of(arguments)
    with progress_line() as settings["progress"]:
        audit = audit_inplace(arguments.file, **settings)
    if audit.decisions:
        audit = replace(audit, decisions=write_reports(audit.decisions, arguments))
    elif arguments.html or arguments.markdown:
        print("no report is written, since there are no decisions to prove", file=sys.stderr)
    if arguments.json:
        print_json(audit.to_json())
    else:
        found = audit.buffers.functions or (audit.decisions and audit.decisions.functions)
        stream = sys.stdout if found else sys.stderr
        print(audit_text(audit, wants_colour(stream)), file=stream)
    return audit.exit_status
