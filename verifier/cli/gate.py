"""Check every transformation in a suite: the RUN lines of lit tests, stored pairs, and the pipelines of
mlir-prove.toml. Any result but a proof fails the gate, unless it is expected or in the baseline."""

from __future__ import annotations

import re
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from verifier.cli.output import print_json
from verifier.cli.shared import add_check_options, add_output, settings_of
from verifier.errors import UserError
from verifier.files import refuse_overwriting, write_text
from verifier.gate.config import layered
from verifier.gate.reports.terminal import showing_progress, terminal_summary
from verifier.gate.run import run_gate
from verifier.gate.summary import Summary
from verifier.report.model import Failure
from verifier.report.terminal import wants_colour


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH ...] [options]"
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="tests, pairs or folders; else those of the configuration")
    add("--opt", metavar="TOOL", help="the compiler, in place of the one that each RUN line names")
    add("--config", metavar="FILE", help="else the nearest mlir-prove.toml, or [tool.mlir-prove]")
    add("--baseline", metavar="FILE", help="accept the results that this file lists")
    add("--update-baseline", action="store_true", help="write today's results to the baseline")
    add("-j", "--jobs", type=int, metavar="N", help="cases at a time (all cores)")
    add("--cache-dir", metavar="DIR", help="else $MLIR_PROVE_CACHE, or the user's cache folder")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add("--shard", type=_shard, default=(1, 1), metavar="K/N", help="only the Kth of N parts, from 1")
    add("--dask", metavar="ADDRESS", help="prove on the Dask cluster with this scheduler")
    add_output(parser, "--junit", "write JUnit XML")
    add_output(parser, "--sarif", "write SARIF, for code scanning")
    add_check_options(parser)
    # What the command line does not say, the configuration may.
    parser.set_defaults(timeout=None, memory_limit=None)


def _shard(text: str) -> tuple[int, int]:
    if not (parts := re.fullmatch(r"([0-9]+)/([0-9]+)", text)):
        raise ArgumentTypeError(f"'{text}' is not of the form K/N, such as 2/4")
    return int(parts[1]), int(parts[2])


def run(arguments: Namespace) -> int:
    index: Path | None = arguments.html
    outputs = (arguments.junit, arguments.sarif, arguments.markdown, index)
    inputs = (*arguments.paths, arguments.baseline, arguments.config)
    refuse_overwriting(filter(None, outputs), filter(None, inputs))
    with showing_progress(sys.stderr if arguments.json else sys.stdout) as observe:
        summary = run_gate(
            arguments.paths,
            opt=arguments.opt,
            config=arguments.config,
            baseline=arguments.baseline,
            update_baseline=arguments.update_baseline,
            jobs=arguments.jobs,
            cache=not arguments.no_cache and (arguments.cache_dir or True),
            shard=arguments.shard,
            dask=arguments.dask,
            pages=index and index.parent / f"{index.stem}-cases",
            observe=observe,
            **layered(settings_of(arguments)),
        )
    for file, text in _reports(summary, arguments):
        try:
            write_text(file, text)
        except UserError as error:
            summary = replace(summary, failure=summary.failure or Failure.of(error))
    if arguments.json:
        print_json(summary.to_json())
    else:
        print(terminal_summary(summary, wants_colour(sys.stdout)))
    return 128 + signal.SIGINT if summary.interrupted else summary.verdict.exit_status


def _reports(summary: Summary, arguments: Namespace) -> Iterator[tuple[Path, str]]:
    if arguments.junit:
        from verifier.gate.reports.junit import junit_summary

        yield arguments.junit, junit_summary(summary)
    if arguments.sarif:
        from verifier.gate.reports.sarif import sarif_summary

        yield arguments.sarif, sarif_summary(summary)
    if arguments.markdown:
        from verifier.gate.reports.markdown import markdown_summary

        yield arguments.markdown, markdown_summary(summary)
    if arguments.html:
        from verifier.gate.reports.html import html_summary

        yield arguments.html, html_summary(summary, arguments.html)
