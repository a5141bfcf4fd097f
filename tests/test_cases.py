"""Every pair of the gallery gets its verdict, and no program of it differs from itself."""

from __future__ import annotations

import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest

from semantics.pairing import pair_functions
from semantics.source import read_source
from verifier import Verdict, check, check_pass
from verifier.proof.order import decide

CASES = Path(__file__).parent.parent / "cases"
SECONDS = 30


@dataclass(frozen=True)
class Case:
    folder: Path
    expect: str
    assume: frozenset[str]

    @staticmethod
    def read(label: Path) -> Case:
        fields = tomllib.loads(label.read_text())
        return Case(label.parent, fields["expect"], frozenset(fields.get("assume", ())))

    def __str__(self) -> str:
        return self.folder.relative_to(CASES).as_posix()


GALLERY = [Case.read(label) for label in sorted(CASES.rglob("case.toml"))]


def verdicts_against_itself(path: Path, assume: frozenset[str]) -> set[Verdict]:
    """Goes below the API, which would answer `identical` without running the prover."""
    source = read_source(path.read_text(), path.name, split=True)
    verdicts = set()
    for function in pair_functions(source, source):
        *_, outcome = decide(function.lower(), assume, SECONDS)
        verdicts.add(outcome.verdict)
    return verdicts


def test_the_stories_show_both_verdicts() -> None:
    assert {case.expect for case in GALLERY if case.folder.parent.name == "stories"} == {"proved", "refuted"}


@pytest.mark.parametrize("case", GALLERY, ids=str)
def test_pair_gets_its_verdict(case: Case) -> None:
    before, after = case.folder / "before.mlir", case.folder / "after.mlir"
    report = check(before, after, assume=case.assume, timeout=SECONDS)
    assert report.status == case.expect, str(report)


@pytest.mark.parametrize("side", ["before", "after"])
@pytest.mark.parametrize("case", GALLERY, ids=str)
def test_side_refines_itself(case: Case, side: str) -> None:
    verdicts = verdicts_against_itself(case.folder / f"{side}.mlir", case.assume)
    # A wrong output may be undefined on every input, and then there is nothing to prove.
    if side == "after" and case.expect == "refuted":
        assert verdicts <= {Verdict.PROVED, Verdict.UNKNOWN}
    else:
        assert verdicts == {Verdict.PROVED}


@pytest.mark.parametrize("compiler", ["mlir-opt-22", "iree-opt"])
def test_kernel_survives_cse_and_bufferization(compiler: str) -> None:
    tool = shutil.which(compiler) or pytest.skip(f"needs {compiler}")
    flags = ["--cse", "--one-shot-bufferize=bufferize-function-boundaries"]
    report = check_pass(CASES / "kernel.mlir", flags, opt=tool, timeout=SECONDS)
    assert report.status == "proved", str(report)
