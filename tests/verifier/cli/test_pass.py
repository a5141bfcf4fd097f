import subprocess
from pathlib import Path

import pytest

from tests.tools import tool
from tests.verifier.programs import DIFFERENCE, REDUNDANT, SUM, SWAPPED, scalar


@pytest.fixture
def buggy(tmp_path):
    """A compiler whose one pass turns sums into differences."""
    path = tmp_path / "buggy-opt"
    path.write_text(
        '#!/bin/sh\n[ -f "$1" ] && { exec < "$1"; shift; }\n'
        'if [ "$1" = --cse ]; then sed s/addi/subi/; else cat; fi\n'
    )
    path.chmod(0o755)
    return path


def test_untouched_functions_are_identical_whatever_they_hold(prove, opt):
    odd = 'func.func @odd(%x : f32)->f32{ %y = "my.op"(%x) {b=1, a=2.0} : (f32)->f32\n func.return %y:f32 }\n'
    flags = ("--allow-unregistered-dialect", "--cse")
    ran = prove("pass", "a.mlir", "--opt", opt, "--json", "--", *flags, a=REDUNDANT + odd)
    assert ran.status == 0
    assert [each["method"] == "identical" for each in ran.json["functions"]] == [False, True]
    assert ran.json["compiler"] == {"tool": opt, "flags": list(flags)}


def test_bytecode_goes_through_the_compiler(prove, opt):
    code = subprocess.run([opt, "--emit-bytecode"], input=REDUNDANT.encode(), capture_output=True).stdout
    ran = prove("pass", "a.mlir", "--opt", opt, "--json", "--", "--cse", a=code)
    assert ran.verdicts == {"twice": ("proved", None)}


def test_a_compiler_that_fails_is_quoted(prove, opt):
    ran = prove("pass", "a.mlir", "--opt", opt, "--", "--no-such-pass", a=REDUNDANT)
    assert ran.status == 2
    assert "failed" in ran.err
    assert "Unknown command line argument '--no-such-pass'" in ran.err


def test_lines_refer_to_files_that_can_be_opened(prove, buggy):
    ran = prove("pass", "a.mlir", "--opt", buggy, "--keep", "kept", "--", "--cse", a="\n" + scalar(SUM))
    assert ran.status == 1
    assert "arith.subi at kept/output.mlir:3" in ran.out
    assert "arith.subi" in Path("kept/output.mlir").read_text().splitlines()[2]


def test_replaying_through_a_mended_compiler(prove, buggy, opt):
    ran = prove("pass", "a.mlir", "--opt", buggy, "--save", "out", "--json", "--", "--cse", a=scalar(SUM))
    folder = Path(ran.json["functions"][0]["saved"])
    assert prove("replay", folder, "--opt", buggy).status == 1
    assert prove("replay", folder, "--opt", opt).status == 0
    manifest = folder / "counterexample.json"
    manifest.write_text(manifest.read_text().replace("--cse", "--load-pass-plugin=absent.so"))
    assert "will not pass on" in prove("replay", folder, "--opt", opt).err


def test_replaying_natively(prove):
    tool("mlir-runner-22")
    prove("check", "a.mlir", "b.mlir", "--save", "out", a=scalar(SUM), b=scalar(DIFFERENCE))
    ran = prove("replay", "out/f", "--native", "--json")
    assert (ran.status, ran.json["differs"]) == (1, True)
    assert ran.json["before"] != ran.json["after"]


def test_replaying_beside_the_folder(prove):
    prove("check", "a.mlir", "b.mlir", "--save", "out", a=scalar(SUM), b=scalar(DIFFERENCE))
    for path in ("out", "out/f/counterexample.json"):
        ran = prove("replay", path)
        assert (ran.status, ran.err.splitlines()[-1]) == (2, "did you mean out/f?")
    assert prove("replay", "out/f").out.count(" in before, but ") == 1


@pytest.mark.parametrize(
    "flags",
    [
        ["--mlir-elide-elementsattrs-if-larger=2"],
        ["--mlir-elide-elementsattrs-if-larger", "2"],
        ["--emit-bytecode"],
        ["--mlir-print-ir-after-change"],
        ["--mlir-print-ir-tree-dir=tree"],
    ],
)
def test_flags_that_hide_the_program_are_dropped(prove, opt, flags):
    text = """func.func @f() -> tensor<4xi8> {
      %c = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi8>
      return %c : tensor<4xi8>
    }"""
    ran = prove("pass", "a.mlir", "--opt", opt, "--each", "--json", "--", "--cse", *flags, a=text)
    assert (ran.status, len(ran.json["passes"]), ran.json["compiler"]["flags"]) == (0, 1, ["--cse"])


def test_a_flag_before_the_dashes(prove):
    assert "the compiler's flags go after --" in prove("pass", "a.mlir", "--cse").err


def test_keeping_overwrites_no_input(prove, buggy):
    ran = prove("pass", "output.mlir", "--opt", buggy, "--keep", ".", "--", "--cse", output=scalar(SUM))
    assert (ran.status, Path("output.mlir").read_text()) == (2, scalar(SUM))


def test_each_pass_of_a_nested_pipeline_over_splits(prove, opt):
    text = "// -----\n".join([REDUNDANT, "// Nothing here.\n", scalar(SUM)])
    pipeline = "--pass-pipeline=builtin.module(func.func(cse),symbol-dce)"
    ran = prove(
        "pass", "a.mlir", "--opt", opt, "--each", "--split-input-file", "--json", "--", pipeline, a=text
    )
    assert ran.status == 0
    found = [
        (each["name"], each["counts"]["proved"], each["counts"]["unchanged"]) for each in ran.json["passes"]
    ]
    assert found == [("cse", 1, 1), ("symbol-dce", 0, 2)]


def log(*dumps):
    return "".join(f"// -----// IR Dump After {name} //----- //\n{text}\n" for name, text in dumps)


def test_the_first_bad_pass_is_first_in_the_pipeline_not_in_the_log(prove):
    dumps = log(
        ("Early (early)", scalar(SWAPPED)),
        ("Late (late)", scalar(DIFFERENCE)),
        ("Early (early)", scalar(DIFFERENCE, "g")),
        ("Late (late)", scalar(DIFFERENCE, "g")),
    )
    words = ("pass", "log.mlir", "--each", "--start", "a.mlir")
    ran = prove(*words, "--json", log=dumps, a=scalar(SUM) + scalar(SUM, "g"))
    assert (ran.status, ran.json["first_bad_pass"]) == (1, {"position": 1, "name": "early"})
    assert "the first bad pass is early" in prove(*words).out


def test_checking_goes_on_past_an_unknown_step(prove):
    opaque = scalar('"my.add"(%x, %y) : (i32, i32) -> i32 //')
    dumps = log(("Hide", opaque), ("Show", scalar(SUM)), ("Break", scalar(DIFFERENCE)))
    ran = prove("pass", "log.mlir", "--each", "--json", log=dumps)
    assert [(each["name"], each["verdict"]) for each in ran.json["passes"]] == [
        ("Show", "unknown"),
        ("Break", "refuted"),
    ]
    assert "Hide is not checked" in ran.json["notes"][0]


def test_a_file_without_dumps(prove):
    assert "no `IR Dump After`" in prove("pass", "a.mlir", "--each", a=REDUNDANT).err
