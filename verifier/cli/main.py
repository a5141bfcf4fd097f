"""Chooses the subcommand, and turns every failure into a message and an exit status.

A subcommand is a module with `configure(parser)` and `run(arguments) -> int`. Only the chosen one is
imported. It may raise `UserError` or `TaskFailed`.
"""

from __future__ import annotations

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NamedTuple, NoReturn

from verifier.worker.pool import WORKERS
from verifier.worker.process import TaskFailed


class Command(NamedTuple):
    module: str
    summary: str
    takes_flags: bool = False
    """Whether what follows `--` is for the compiler. It arrives as `arguments.flags`."""


COMMANDS = {
    "check": Command("check", "compare two files, pairing functions by name"),
    "pass": Command("check_pass", "run a compiler, then check its output", takes_flags=True),
    "gate": Command("gate", "check a whole suite, for CI"),
    "replay": Command("replay", "run a saved counterexample"),
    "run": Command("run", "execute a function on given or random inputs"),
    "deps": Command("deps", "show dependences, and which loop changes they allow"),
    "inplace": Command("inplace", "audit in-place decisions and buffer use"),
    "ops": Command("ops", "list the supported ops"),
}

_EXIT_STATUSES = "exit status: 0 proved, 1 refuted, 2 error, 3 unknown"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        from verifier.job import UserError

        raise UserError(message, detail=f"see `{self.prog} --help`")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"mlir-prove {version('mlir-prove')}")
        parser.exit()


def build_parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="mlir-prove",
        description="Prove that an MLIR pass preserved a program, or find an input on which it did not.",
        epilog=_EXIT_STATUSES,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        inner = commands.add_parser(name, help=command.summary, allow_abbrev=False)
        if name == chosen:
            module = import_module(f"verifier.cli.{command.module}")
            inner.description = module.__doc__
            inner.set_defaults(run=module.run)
            module.configure(inner)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    chosen = words[0] if words and words[0] in COMMANDS else None
    flags: list[str] = []
    if chosen and COMMANDS[chosen].takes_flags and "--" in words:
        words, flags = words[: words.index("--")], words[words.index("--") + 1 :]
    if argv is None:
        _prepare_process()
    try:
        status = _run(chosen, words, flags)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # The reader has gone. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    return status


def _prepare_process() -> None:
    """Being terminated unwinds, which ends the compiler; and no name from a file can fail to print."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


def _run(chosen: str | None, words: list[str], flags: list[str]) -> int:
    try:
        if chosen:
            # The worker's imports are the longest part of a small check; ours go on beside them.
            WORKERS.warm_up()
        arguments = build_parser(chosen).parse_args(words, argparse.Namespace(flags=flags))
        status: int = arguments.run(arguments)
    except BrokenPipeError:
        raise
    except Exception as error:
        # Left to Python, an exception would exit with 1, which means `refuted`.
        from verifier.cli.output import print_report
        from verifier.job import UserError
        from verifier.report.model import Failure, Report
        from verifier.worker.protocol import internal_fault

        if isinstance(error, UserError | TaskFailed):
            failure = Failure(error.reason, str(error), error.detail)
        else:
            failure = Failure("internal", *internal_fault(error))
        return print_report(Report(failure=failure), as_json="--json" in words)
    return status
