"""The benchmarks' inputs are what they claim to be. Nothing here is timed."""

import shutil
import subprocess
from pathlib import Path

import pytest

from benchmarks import programs
from benchmarks.__main__ import main
from benchmarks.bench import Bench, decide
from benchmarks.growth import FAMILIES, compiled_encoder
from benchmarks.meters import Cost, UnmeasurableError
from benchmarks.table import Comparison, Target
from verifier import Program, Verdict, check

REWRITES = {counted: generator(4) for counted, generator, _ in FAMILIES} | {
    "tiles": programs.tiled_matmul(16)
}
needs_mlir = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")


@pytest.mark.parametrize("name", REWRITES)
def test_a_generated_pair_needs_a_proof_and_has_one(name: str) -> None:
    report = check(Program(REWRITES[name].before), Program(REWRITES[name].after))
    assert report.verdict is Verdict.PROVED
    assert all(function.method != "identical" for function in report.functions)


@needs_mlir
@pytest.mark.parametrize("name", REWRITES)
def test_a_generated_pair_is_valid_mlir(name: str) -> None:
    for text in (REWRITES[name].before, REWRITES[name].after):
        assert subprocess.run(["mlir-opt-22"], input=text, text=True, capture_output=True).stderr == ""


def test_a_wrong_verdict_is_not_timed() -> None:
    with pytest.raises(UnmeasurableError, match="refuted"):
        decide(programs.tiled_matmul(16, missing=8))


@needs_mlir
def test_the_encoder_is_lowered_to_loops_and_proved(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("MLIR_OPT", "mlir-opt-22")
    rewrite = compiled_encoder(Bench(tmp_path), 1)
    assert "scf.for" in rewrite.after and "linalg." not in rewrite.after
    decide(rewrite)


@pytest.mark.parametrize(
    ("target", "missed"),
    [(Target(3), False), (Target(2), True), (Target(3, 1.5), True), (Target(3, megabytes=199), True)],
)
def test_every_limit_of_a_target_counts(target: Target, missed: bool) -> None:
    comparison = Comparison("large", Cost(3, 9, 200), "small", Cost(1, 1, 100), target)
    assert comparison.missed is missed
    assert ("**no**" in str(comparison)) is missed


def test_a_row_without_its_input_is_skipped(capsys: pytest.CaptureFixture[str]) -> None:
    assert main(["--only", "peer"]) == 0
    assert "peer: skipped: it needs --peer-suite" in capsys.readouterr().err
