from pathlib import Path

import pytest

from tests.verifier.gate.suites import by_case, compiler, lit_test, pair, write
from tests.verifier.programs import SUM, scalar
from verifier.gate.config import find_config
from verifier.gate.discovery import discover

PIPELINES = """
opt = "bin/toy-opt"
exclude = ["old/"]

[[pipeline]]
name = "right"
inputs = ["kernels/**/*.mlir"]
flags = ["-swap"]

[[pipeline]]
name = "wrong"
inputs = ["kernels/a.mlir"]
flags = ["-break"]
"""


@pytest.mark.parametrize("in_project_file", [False, True])
def test_inputs_times_pipelines(gate, monkeypatch, in_project_file):
    compiler()
    for name in ("a", "deep/b", "old/c"):
        write(f"kernels/{name}.mlir", scalar(SUM))
    if in_project_file:
        write("pyproject.toml", "[tool.mlir-prove]" + PIPELINES.replace("[[", "[[tool.mlir-prove."))
    else:
        write("mlir-prove.toml", PIPELINES)
    expected = {
        "kernels/a.mlir [right]": "proved",
        "kernels/a.mlir [wrong]": "refuted",
        "kernels/deep/b.mlir [right]": "proved",
    }
    assert by_case(gate("--json")) == by_case(gate("--json", ".")) == expected
    assert list(by_case(gate("--json", "kernels/deep"))) == ["kernels/deep/b.mlir [right]"]
    monkeypatch.chdir("kernels/deep")
    assert sorted(by_case(gate("--json")).values()) == sorted(expected.values())


def test_settings_add_up_by_path_and_pipeline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(
        "mlir-prove.toml",
        """
        assume = ["nonempty"]
        timeout = 5
        override = [
          {paths = ["fast/"], assume = ["reassoc"], pure = ["ours.*"], timeout = 7},
          {pipelines = ["*-fuse*"], assume = ["no-alias"]},
        ]
        """,
    )
    lit_test("fast/a.mlir", "toy-opt %s -cse -fuse")
    lit_test("slow.mlir", "toy-opt %s -cse")
    fast, slow = (case.options for case in discover([], find_config(None), {"assume": "nnan"}).cases)
    assert (set(fast.assume), fast.pure, fast.timeout) == (
        {"nonempty", "reassoc", "no-alias", "nnan"},
        ("ours.*",),
        7,
    )
    assert (slow.assume, slow.pure, slow.timeout) == (("nonempty", "nnan"), (), 5)


@pytest.mark.parametrize(("words", "timeout"), [((), 7), (("--timeout", "30"), 30)])
def test_the_command_line_wins_only_where_it_is_given(gate, monkeypatch, words, timeout):
    seen = []
    monkeypatch.setattr("verifier.gate.checking.run_job", lambda _, job: seen.append(job.options.timeout))
    write("mlir-prove.toml", "timeout = 7")
    pair("case", "proved")
    gate("--no-cache", *words)
    assert seen == [timeout]


def test_declarations_reach_the_prover(gate):
    pair("case", "unknown")
    assert gate().status == 3
    write("mlir-prove.toml", 'effectful = ["ours.*"]')
    assert gate().status == 1


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('\nasume = ["nsz"]', "mlir-prove.toml:2: unknown key 'asume'; did you mean 'assume'?"),
        ("[[override]]\npath = []", "mlir-prove.toml:2: unknown key 'path'; did you mean 'paths'?"),
        ('[[override]]\nopt = "x"', "unknown key 'opt' in this table"),
        ('assume = ["fast"]', "unknown assumption 'fast'"),
        ('timeout = "long"', "$.timeout"),
        ("timeout = 0", "the timeout must be above 0"),
        ("format = 2", "$.format"),
        ("timeout = ", "line 1"),
        ('pipeline = [{name = "p", inputs = ["none/*"], flags = ["-a"]}]', "no input that matches none/*"),
        ('pipeline = [{name = "p", inputs = ["*.toml"], flags = ["-a=%t"]}]', "uses %t"),
        ("pipeline = [" + '{name = "p", inputs = ["a"], flags = ["-a"]},' * 2 + "]", "two pipelines"),
    ],
)
def test_a_mistake_is_a_located_error(gate, text, said):
    pair("case", "proved")
    Path("mlir-prove.toml").write_text(text + "\n")
    ran = gate()
    assert ran.status == 2
    assert said in ran.err
