"""Times mlir-prove and prints a Markdown table. Exits with 1 if a target is missed or an answer is wrong."""

from __future__ import annotations

import compileall
import os
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import semantics
import verifier
from benchmarks import commands, growth, peer
from benchmarks.bench import Bench, SkippedError
from benchmarks.meters import UnmeasurableError
from benchmarks.table import HEADING, Comparison

ROWS: dict[str, Callable[[Bench], Iterator[Comparison]]] = {
    "peer": peer.peer_suite,
    "scale": peer.scale_suite,
    "tiny": peer.tiny_pair,
    "cold": commands.cold_start,
    "run": commands.interpreter,
    "cores": commands.two_cores,
    "commands": commands.every_command,
    "shapes": growth.shapes,
    "layers": growth.layers,
    "tenfold": growth.tenfold,
}
"""`tenfold` is last because its inputs make this process large, and its children would inherit the peak."""


def main(argv: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--peer-binary", type=Path, metavar="PATH", help="an mlir-tv executable")
    parser.add_argument("--peer-suite", type=Path, metavar="DIR", help="cases made of mlir-tv's tests")
    parser.add_argument("--scale-suite", type=Path, metavar="DIR", help="large cases that mlir-tv can read")
    parser.add_argument(
        "--only", action="append", choices=ROWS, metavar="ROW", help=f"{', '.join(ROWS)} (repeatable)"
    )
    given = parser.parse_args(argv)
    if given.peer_binary and not (given.peer_binary.is_file() and os.access(given.peer_binary, os.X_OK)):
        parser.error(f"{given.peer_binary} is not an executable file")
    # pip compiles what it installs, but not an editable checkout.
    for folder in (*semantics.__path__, *verifier.__path__):
        compileall.compile_dir(folder, quiet=1)
    failed = False
    print(HEADING)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), given.peer_binary, given.peer_suite, given.scale_suite)
        for name in (name for name in ROWS if name in (given.only or ROWS)):
            try:
                for comparison in ROWS[name](bench):
                    print(comparison, flush=True)
                    failed |= comparison.missed
            except SkippedError as reason:
                print(f"{name}: skipped: {reason}", file=sys.stderr)
            except UnmeasurableError as reason:
                print(f"{name}: failed: {reason}", file=sys.stderr)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
