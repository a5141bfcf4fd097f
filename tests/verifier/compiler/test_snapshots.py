import re
import subprocess

import pytest

from tests.tools import tool
from verifier.compiler.dumps import read_log
from verifier.compiler.recording import record
from verifier.compiler.snapshots import load_history
from verifier.compiler.splicing import inline_aliases, symbols
from verifier.errors import UserError
from verifier.job import Invocation, Program

TWO = """\
#map = affine_map<(d0) -> (d0 + 1)>
func.func private @outside(i32)
func.func @first(%x: i32,
                 %unused: i32 {my.note = "}"}) -> i32 attributes {my.flag} {
  // A stray { in a comment.
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  %c = arith.subi %a, %b : i32
  return %c : i32
}
func.func @second(%i: index) -> index {
  %a = affine.apply #map(%i)
  %b = affine.apply #map(%i)
  %c = arith.subi %a, %b : index
  return %c : index
}
"""
NESTED = "--pass-pipeline=builtin.module(func.func(cse,canonicalize),inline)"
TOOLS = ["mlir-opt-16", "mlir-opt-19", "mlir-opt-22", "iree-opt"]


def assert_nested_passes_are_regrouped(history):
    cse, canonicalize = history.snapshots[:2]
    assert (cse.name, canonicalize.name) == ("cse", "canonicalize")
    assert [cse.text.count(op) for op in ("arith.addi", "affine.apply", "arith.subi")] == [1, 1, 2]
    assert "arith.subi" not in canonicalize.text
    assert all("@outside" in each.text for each in history.snapshots)
    assert history.snapshots[-1].name == "inline"


@pytest.mark.parametrize("name", TOOLS)
def test_recording_a_nested_pipeline(name):
    history = record(Invocation(tool(name), (NESTED, "--mlir-print-op-generic")), TWO.encode(), 60)
    assert_nested_passes_are_regrouped(history)
    assert len(history.snapshots) == 3, "the inliner's own canonicalize is part of the inliner"
    assert history.start.count("arith.addi") == 2


@pytest.mark.parametrize("name", ["mlir-opt-13", "mlir-opt-14"])
def test_releases_with_unprefixed_flags(name):
    history = record(Invocation(tool(name), ("--cse", "--canonicalize")), b"func @f() { return }", 60)
    assert [each.name for each in history.snapshots] == ["CSE", "Canonicalizer"]


@pytest.mark.parametrize("extra", [[], ["--mlir-print-ir-module-scope"], ["--mlir-print-ir-before-all"]])
def test_a_log_that_holds_the_output_too(extra):
    command = [tool("mlir-opt-22"), NESTED, "--mlir-print-ir-after-all", "--mlir-disable-threading", *extra]
    log = subprocess.run(
        command, input=TWO, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ).stdout
    history = load_history(Program(log), TWO)
    assert_nested_passes_are_regrouped(history)
    assert history.snapshots[-1].text.count("@first") == 1
    alone = load_history(Program(log))
    assert alone.unchecked == (None if "--mlir-print-ir-before-all" in extra else "cse")
    assert alone.snapshots[0].name == ("canonicalize" if alone.unchecked else "cse")


def test_a_dump_folder(tmp_path):
    flags = [NESTED, "--mlir-print-ir-after-all", f"--mlir-print-ir-tree-dir={tmp_path}"]
    subprocess.run([tool("mlir-opt-22"), *flags], input=TWO, text=True, capture_output=True, check=True)
    assert_nested_passes_are_regrouped(load_history(tmp_path, TWO))


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("CSE ('func' operation: @f)", ("CSE", "f", False)),
        ("CSE (cse) ('builtin.module' operation)", ("cse", None, False)),
        ("InterpreterPass Failed (transform-interpreter)", ("transform-interpreter", None, True)),
        (
            "InlinerPass: inline{default-pipeline=any(cse) } ('func.func' operation: @g)",
            ("inline", "g", False),
        ),
        ("(anonymous namespace)::Mine (mine)", ("mine", None, False)),
    ],
)
def test_headers(header, expected):
    (dump,) = read_log(f"// -----// IR Dump After {header} //----- //\r\nmodule {{\r\n}}\r\n\r\n")
    assert (dump.name, dump.symbol, dump.failed) == expected
    assert dump.text == "module {\n}\n"


def test_a_diagnostic_ends_a_dump():
    log = (
        "// -----// IR Dump After CSE //----- //\nmodule {\n}\n\na.mlir:3:1: warning: odd\n  %0 = x.y\n  ^\n"
    )
    assert read_log(log)[0].text == "module {\n}\n"


def test_a_function_dump_that_fits_two_places_is_refused():
    start = "".join(f"module @{name} {{\n  func.func @f() {{\n    return\n  }}\n}}\n" for name in "ab")
    log = "// -----// IR Dump After CSE //----- //\nfunc.func @f() {\n  return\n}\n"
    with pytest.raises(UserError, match="module-scope"):
        load_history(Program(log), start)


def test_symbols_skip_strings_comments_attributes_and_declarations():
    first, second = symbols(TWO)
    assert (first.name, second.name) == ("first", "second")
    assert re.fullmatch(r"func.func @first.*return %c : i32\n}", TWO[first.start : first.end], re.DOTALL)


def test_aliases_are_inlined_whole_and_not_in_strings():
    text = '#a = 1\n#a1 = [#a]\nx.y {p = #a1, q = "#a"}\n'
    assert inline_aliases(text) == 'x.y {p = [1], q = "#a"}\n'
