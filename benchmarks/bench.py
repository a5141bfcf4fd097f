"""What the benchmarks share: a scratch folder, the inputs from outside, and ways to call the product."""

from __future__ import annotations

import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.meters import Cost, UnmeasurableError, command, median, warm
from benchmarks.programs import Rewrite, scalar_chain, tiled_matmul
from verifier.api import check
from verifier.compiler.tool import find_tool
from verifier.errors import UserError
from verifier.job import Program
from verifier.verdict import Verdict

MLIR_PROVE = Path(sysconfig.get_path("scripts"), "mlir-prove")
IMPORTS = "import z3, islpy, lark, numpy"
REPEATS = 5
"""For work that takes under a second. The median counts."""
_PATIENCE = 600


class SkippedError(Exception):
    """Something that the benchmark needs was not given or is not installed."""


@dataclass(frozen=True)
class Bench:
    scratch: Path
    peer_binary: Path | None = None
    peer_suite: Path | None = None
    scale_suite: Path | None = None

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def file(self, text: str) -> Path:
        path = self.folder() / "input.mlir"
        path.write_text(text)
        return path

    @cached_property
    def imports(self) -> Cost:
        """The least that any program built on these libraries costs."""
        return command(sys.executable, "-c", IMPORTS, repeats=REPEATS)

    @cached_property
    def compiler(self) -> str:
        try:
            return find_tool()
        except UserError as error:
            raise SkippedError(error) from None


def decide(rewrite: Rewrite, expected: Verdict = Verdict.PROVED) -> None:
    report = check(Program(rewrite.before), Program(rewrite.after), timeout=_PATIENCE)
    if report.verdict is not expected:
        raise UnmeasurableError(f"expected {expected}, but got:\n{report}")


def warm_up() -> None:
    """Loads the provers and the search, on pairs that are not among those measured."""
    decide(scalar_chain(2))
    decide(tiled_matmul(8))
    decide(tiled_matmul(24, missing=8), Verdict.REFUTED)


def warm_checks(
    rewrites: Sequence[Rewrite], expected: Verdict = Verdict.PROVED, repeats: int = 3
) -> list[Cost]:
    """They take turns, so that a change in the machine's speed hits all of them."""

    def once(rewrite: Rewrite) -> Cost:
        with warm(warm_up) as meter:
            return meter.cost(lambda: decide(rewrite, expected))

    rounds = [[once(rewrite) for rewrite in rewrites] for _ in range(repeats)]
    return [median(costs) for costs in zip(*rounds, strict=True)]
