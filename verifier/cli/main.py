"""Chooses the subcommand, and turns every failure into a message and an exit status.

A subcommand is a module with `configure(parser)` and `run(arguments) -> int`. Only the chosen one is
imported. It may raise a `CheckError`.
"""

from __future__ import annotations

import argparse
import errno
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple, NoReturn

from verifier.errors import CheckError, UserError
from verifier.process_setup import abandon_output, prepare_process
from verifier.worker.pool import WORKERS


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
_ERROR_STATUS = 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(message, detail=f"see `{self.prog} --help`")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"mlir-prove {version('mlir-prove')}")
        parser.exit()


def build_parser(chosen: str) -> argparse.ArgumentParser:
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
    """Left to Python, an exception would exit with 1, which means `refuted`."""
    if argv is None:
        prepare_process()
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:
        abandon_output()
        return 128 + signal.SIGPIPE
    except OSError as error:
        with suppress(OSError):
            print(f"error: cannot write: {error.strerror}", file=sys.stderr)
        abandon_output()
        return _ERROR_STATUS
    return status


def _run(words: list[str]) -> int:
    chosen = next((word for word in words if not word.startswith("-")), "")
    command, flags = COMMANDS.get(chosen), []
    if command and command.takes_flags and "--" in words:
        words, flags = words[: words.index("--")], words[words.index("--") + 1 :]
    try:
        if command:
            # The worker's imports are the longest part of a small check; ours go on beside them.
            WORKERS.warm_up()
        arguments, strays = build_parser(chosen).parse_known_args(words, argparse.Namespace(flags=flags))
        if strays:
            hint = "; the compiler's flags go after --" if command and command.takes_flags else ""
            message = f"unrecognized arguments: {' '.join(strays)}{hint}"
            raise UserError(message, detail=f"see `mlir-prove {chosen} --help`")
        status: int = arguments.run(arguments)
    except KeyboardInterrupt:
        _print_failure(CheckError("interrupted", "interrupted"), words)
        return 128 + signal.SIGINT
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.EPIPE, errno.ENOSPC):
            raise
        return _print_failure(error, words)
    return status


def _print_failure(error: Exception, words: list[str]) -> int:
    from verifier.cli.output import print_report
    from verifier.report.model import Failure, Report

    return print_report(Report(failure=Failure.of(error)), as_json="--json" in words)
