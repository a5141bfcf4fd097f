"""The stand-in for an opt tool, the assertions, and the example workflow."""

import json
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from tests.tools import ROOT, tool
from tests.verifier.gate.suites import UNKNOWN_OP, compiler, lit_test, write
from tests.verifier.programs import DIFFERENCE, REDUNDANT, SUM, SWAPPED, scalar
from verifier import assert_proved, preserving

DOCS = ROOT / "docs"

LIT_CONFIG = """\
import os
import lit.formats

config.name = "stand-in"
config.suffixes = [".mlir"]
config.test_format = lit.formats.ShTest()
config.substitutions += [("mlir-opt", {stand_in!r}), ("FileCheck", {filecheck!r})]
config.environment.update({{key: value for key, value in os.environ.items() if key.startswith("MLIR_PROVE")}})
"""


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLIR_PROVE_OPT", str(compiler()))
    monkeypatch.setenv("MLIR_PROVE_LOG", str(tmp_path / "log"))
    write("in.mlir", scalar(SUM))
    return tool("mlir-prove-opt")


def run(*words, given=""):
    done = subprocess.run(words, input=given, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout, done.stderr


def logged():
    return sorted(json.loads(file.read_text())["verdict"] for file in Path("log").glob("*.json"))


@pytest.mark.parametrize(
    ("words", "verdicts"),
    [
        ("-swap -chatter", ["proved"]),
        ("in.mlir -unheard-of", []),
        ("missing.mlir", []),
        ("in.mlir -abort", []),
    ],
)
def test_the_stand_in_changes_nothing(stand_in, words, verdicts):
    real, ours = (run(each, *words.split(), given=scalar(SUM)) for each in (compiler(), stand_in))
    assert ours == real
    assert (real[0] == -signal.SIGABRT) is ("abort" in words)
    assert logged() == verdicts


def test_what_fails_the_stand_in(stand_in, monkeypatch):
    status, printed, said = run(stand_in, "in.mlir", "-break")
    assert (status, printed) == (1, scalar(DIFFERENCE))
    assert "refuted" in said
    monkeypatch.setenv("MLIR_PROVE_FAIL_ON", "never")
    assert run(stand_in, "in.mlir", "-break") == (0, scalar(DIFFERENCE), "")
    assert logged() == ["refuted"] * 2


def test_the_stand_in_does_not_call_itself_for_ever(stand_in, monkeypatch):
    monkeypatch.setenv("MLIR_PROVE_OPT", stand_in)
    status, _, said = run(stand_in, "in.mlir")
    assert status == 2
    assert "$MLIR_PROVE_OPT" in said


def test_the_stand_in_rewrites_a_file_in_place(stand_in, opt, monkeypatch):
    monkeypatch.setenv("MLIR_PROVE_OPT", opt)
    write("in.mlir", REDUNDANT)
    assert run(stand_in, "in.mlir", "--cse", "-o", "in.mlir") == (0, "", "")
    assert Path("in.mlir").read_text().count("addi") == 1
    (record,) = Path("log").iterdir()
    assert json.loads(record.read_text())["message"] == "1 proved"


def test_under_lit_a_miscompile_fails_a_test_that_filecheck_passes(stand_in):
    write("test/lit.cfg.py", LIT_CONFIG.format(stand_in=stand_in, filecheck=tool("filecheck")))
    for name in ("swap", "break"):
        lit_test(f"test/{name}.mlir", f"mlir-opt %s -{name} | FileCheck %s\n// CHECK: {{{{^}}}}func.func @f")
    status, printed, _ = run(tool("lit"), "-v", "-j1", "test")
    assert status == 1
    assert "PASS: stand-in :: swap.mlir" in printed
    assert "FAIL: stand-in :: break.mlir" in printed
    assert "refuted" in printed
    assert logged() == ["proved", "refuted"]


def test_assert_proved(tmp_path):
    assert assert_proved(write(tmp_path / "a.mlir", scalar(SUM)), scalar(SWAPPED)).status == "proved"
    with pytest.raises(AssertionError, match="refuted"):
        assert_proved(scalar(SUM), scalar(DIFFERENCE))
    with pytest.raises(AssertionError, match="unknown"):
        assert_proved(scalar(UNKNOWN_OP), scalar(SUM))


def test_preserving():
    class Module:
        body = SUM

        def __str__(self):
            return scalar(self.body)

    module = Module()
    with preserving(module):
        module.body = SWAPPED
    with pytest.raises(AssertionError, match="refuted"), preserving(module):
        module.body = DIFFERENCE


def test_actionlint_accepts_the_workflow():
    assert run(tool("actionlint"), DOCS / "gate-workflow.yml") == (0, "", "")


def test_the_workflow_uses_real_options():
    from verifier.cli.main import build_parser

    command = re.search(r"mlir-prove gate(.*\\\n)*.*", (DOCS / "gate-workflow.yml").read_text())[0]
    words = shlex.split(command.replace("\\\n", "").replace("$SHARD", "1"))
    assert build_parser("gate").parse_args(words[1:]).shard == (1, 4)
