"""RUN lines become cases."""

from pathlib import Path

import pytest

from tests.verifier.gate.suites import by_case, compiler, lit_test, write
from tests.verifier.programs import SUM, scalar
from verifier.errors import UserError
from verifier.gate.case import Skip
from verifier.gate.lit_script import read_script
from verifier.gate.lit_tests import lit_cases

DEFINITIONS = r"""
// DEFINE: %{size} = 4
// DEFINE: %{compile} = my-opt %s \
// DEFINE:     -tile=%{size}
// RUN: %{compile} -at=%(line+1)
// REDEFINE: %{size} = 8
// CHECK: something
// RUN: %{compile} \
// CHECK: between
// RUN:   -cse\
// RUN: -fold
// END.
// RUN: my-opt %s -never
"""


@pytest.fixture
def found(tmp_path):
    def find(text, **options):
        test = write(tmp_path / "a folder" / "t.mlir", text)
        return lit_cases(test, options.get("substitutions", {}), options.get("tools", ()))

    return find


@pytest.mark.parametrize(
    ("run", "stages"),
    [
        ("mlir-opt %s -cse | FileCheck %s", [["-cse"]]),
        ("my-opt -cse -split-input-file %s 2>&1 | FileCheck %s", [["-cse", "-split-input-file"]]),
        ("my-opt < %s -a|my-opt -b - | runner -e main", [["-a"], ["-b"]]),
        ("cat %s | my-opt -a", [["-a"]]),
        ("env A=1 B=2 /usr/bin/mlir-opt-17 %s -a", [["-a"]]),
        ("%my_opt %s -a", [["-a"]]),
        ('my-opt %s -tile="sizes=1,2 peel" -b', [["-tile=sizes=1,2 peel", "-b"]]),
        ("my-opt -pass-pipeline 'm(f(a{x=1}),b)' %s", [["-pass-pipeline=m(f(a{x=1}),b)"]]),
        ("my-opt -own-flag 4 %s", [["-own-flag=4"]]),
        ("my-opt %s -a -o /dev/null -mlir-print-ir-after=a -emit-bytecode", [["-a"]]),
        ("my-opt %s -mlir-elide-elementsattrs-if-larger 8 -a", [["-a"]]),
        ("my-opt %s -verify-diagnostics -a", [["-a"]]),
        ("rm -f %t && my-opt %s -a > %t; FileCheck %s < %t", [["-a"]]),
        ("my-opt %s '-a=$(date);100%%'", [["-a=$(date);100%"]]),
    ],
)
def test_the_opt_calls_of_a_run_line(found, run, stages):
    (case,) = found(f"// RUN: {run}\n")
    assert (case.work.source, list(map(list, case.work.stages))) == (case.path, stages)


def test_paths_stay_one_word(found):
    (case,) = found("// RUN: my-opt %S/other.mlir -library=%S/lib.mlir -self=%s")
    folder = case.path.parent
    assert case.work.source.resolve() == folder / "other.mlir"
    assert case.work.stages == ((f"-library={folder}/lib.mlir", f"-self={case.path}"),)
    assert str(folder) not in case.pipeline


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_definitions_and_continuations(found, line_end):
    assert [(case.line, case.pipeline) for case in found(DEFINITIONS.replace("\n", line_end))] == [
        (5, "-tile=4 -at=6"),
        (8, "-tile=8 -cse -fold"),
    ]


def test_lit_reads_the_same_commands(tmp_path):
    runner = pytest.importorskip("lit.TestRunner")
    script = runner._parseKeywords(str(write(tmp_path / "t.mlir", DEFINITIONS)))["RUN:"]
    theirs = [line.partition(")")[2].split() for line in runner.applySubstitutions(script, [])]
    assert [run.text.split() for run in read_script(DEFINITIONS, "t", {}).runs] == theirs


def test_temporary_files_chain_calls_and_repeats_count_once(found):
    runs = ["my-opt %s -a -o %t.1", "my-opt %t.1 -b > %t.2", "my-opt -c < %t.2", "my-opt -a %s | FileCheck"]
    cases = found("".join(f"// RUN: {run}\n" for run in runs))
    assert [case.pipeline for case in cases] == ["-a", "-a | -b", "-a | -b | -c"]
    assert {case.work.source for case in cases} == {cases[0].path}


def test_configured_tools_and_substitutions(found):
    (case,) = found("// RUN: driver %s %passes", tools=["driver"], substitutions={"%passes": "-a -b"})
    assert case.work.stages == (("-a", "-b"),)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no-run-line"),
        ("// RUN: runner %s | opt -O3", "no-opt-call"),
        ("// RUN: my-opt --help | FileCheck %s", "no-opt-call"),
        ("// RUN: not --crash my-opt %s", "diagnostics"),
        ("// RUN: my-opt %s -verify-diagnostics\n// expected-error @+1 {{no}}", "diagnostics"),
        ("// RUN: my-opt %s -a\n// XFAIL: *", "disabled"),
        ("// RUN: translate %s | my-opt -a", "generated-input"),
        ("// RUN: split-file %s %t\n// RUN: my-opt %t/a.mlir -a", "generated-input"),
        ("// RUN: my-opt %s -load-pass-plugin=%shlibdir/a.so", "substitution"),
        ("// RUN: my-opt %s %passes", "substitution"),
    ],
)
def test_what_is_skipped(found, text, reason):
    (case,) = found(text)
    assert isinstance(case.work, Skip)
    assert case.work.reason == reason


@pytest.mark.parametrize(
    "text",
    [
        "// RUN: my-opt %s \\",
        "// RUN: my-opt %s -a='b",
        "// DEFINE: %{a}",
        "// RUN: " + "x" * 200_000,
        "".join(f"// DEFINE: %{{a{n + 1}}} = " + f"%{{a{n}}}" * 9 + "\n" for n in range(30))
        + "// RUN: %{a30}",
    ],
    ids=["backslash", "quote", "definition", "length", "expansion"],
)
def test_a_malformed_script_is_a_located_error(found, text):
    with pytest.raises(UserError, match=r"t\.mlir:\d+: "):
        found(text)


def test_only_the_compiler_runs(gate):
    lit_test("a.mlir", "touch ran && toy-opt %s -swap > written | tee also")
    lit_test("b.mlir", "toy-opt %s -swap | toy-opt -break | FileCheck %s")
    lit_test("c.mlir", "toy-opt %s -split-input-file -swap", body="// -----\n".join([scalar(SUM)] * 2))
    ran = gate("--json", "--opt", compiler())
    assert by_case(ran) == {"a.mlir:1": "proved", "b.mlir:1": "refuted", "c.mlir:1": "proved"}
    assert ran.json["counts"]["proved"] == 3
    assert sorted(path.name for path in Path().iterdir()) == ["a.mlir", "b.mlir", "bin", "c.mlir"]


def test_only_another_tool_may_lack_a_pass(gate):
    lit_test("ours.mlir", "toy-opt %s -gone")
    lit_test("theirs.mlir", "their-opt %s -special", "their-opt %s -swap | their-opt -special")
    ran = gate("--json", "--opt", compiler("toy-opt-19"))
    assert by_case(ran) == {"ours.mlir:1": "error", "theirs.mlir:1": "skipped", "theirs.mlir:2": "proved"}
    assert by_case(ran, "skipped")["theirs.mlir:1"]["reason"] == "needs-own-tool"
    assert "lacks -special" in by_case(ran, "stopped")["theirs.mlir:2"]
