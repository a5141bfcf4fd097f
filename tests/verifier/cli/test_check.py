import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.verifier.programs import DIFFERENCE, SUM, SWAPPED, scalar
from verifier import files

CHECK = ("check", "a.mlir", "b.mlir")


def test_a_proof_has_the_fields_of_the_contract(prove):
    ran = prove(*CHECK, "--json", "--assume", "nsz,no-alias", a=scalar(SUM), b=scalar(SWAPPED))
    assert (ran.status, ran.json["format"], ran.json["verdict"]) == (0, 1, "proved")
    (function,) = ran.json["functions"]
    assert function["assumed"] == ["no-alias", "nsz"]
    assert function["method"] not in (None, "identical")
    assert function["reason"] is function["holds_if"] is function["counterexample"] is None
    assert function["seconds"] >= 0


def test_a_refutation_shows_inputs_values_and_the_line(prove):
    ran = prove(*CHECK, a=scalar(SUM), b=scalar(DIFFERENCE))
    assert ran.status == 1
    for shown in ("%x : i32 = ", "before", "arith.subi at b.mlir:2", "2 | %r = arith.subi", "1 refuted"):
        assert shown in ran.out
    assert "\x1b" not in ran.out


def test_the_worst_verdict_wins_and_nothing_is_passed_over(prove):
    kept = scalar(SUM, "same")
    before = kept + scalar(SUM, "lost") + scalar(SUM, "helper", "private")
    ran = prove(*CHECK, "--json", a=before, b=kept)
    assert ran.status == 2
    assert ran.verdicts == {"same": ("proved", None), "lost": ("error", "missing-function")}
    assert ran.json["counts"]["unchanged"] == 1
    assert "@helper" in ran.json["notes"][0]
    assert prove(*CHECK, a=before + scalar(SUM), b=kept + scalar(DIFFERENCE)).status == 1


def test_choosing_a_function(prove):
    before, after = scalar(SUM) + scalar(SUM, "g"), scalar(DIFFERENCE) + scalar(SWAPPED, "g")
    assert prove(*CHECK, "--function", "@g", "--json", a=before, b=after).verdicts == {"g": ("proved", None)}
    ran = prove(*CHECK, "--function", "h")
    assert ran.status == 2
    assert "no function @h; it has @f, @g" in ran.err


def test_splits_are_told_apart_and_each_is_saved_and_replayed(prove, tmp_path):
    before = "// -----\n".join([scalar(SUM)] * 3)
    after = "// -----\n".join([scalar(DIFFERENCE), scalar(SWAPPED), scalar(DIFFERENCE)])
    ran = prove(*CHECK, "--split-input-file", "--json", "--save", "out", a=before, b=after)
    found = [(each["split"], each["verdict"]) for each in ran.json["functions"]]
    assert found == [(0, "refuted"), (1, "proved"), (2, "refuted")]
    saved = [each["saved"] for each in ran.json["functions"] if each["saved"]]
    assert len(set(saved)) == 2
    for folder in saved:
        assert {"inputs.npz", "report.html", "report.md"} <= set(os.listdir(folder))
        assert prove("replay", folder).status == 1
    (tmp_path / saved[0] / "after.mlir").write_text(scalar(SWAPPED))
    mended = prove("replay", saved[0], "--json")
    assert (mended.status, mended.json["differs"]) == (0, False)


def test_where_narrows_the_inputs(prove):
    assert prove(*CHECK, "--where", "arg1 == 0", a=scalar(SUM), b=scalar(DIFFERENCE)).status == 0
    assert prove(*CHECK, "--where", "arg1 ==").status == 2
    ran = prove(*CHECK, "--where", "arg1 > 1", "--where", "arg1 < 0")
    assert (ran.status, "every input is excluded" in ran.out) == (3, True)


@pytest.mark.parametrize(
    ("condition", "excluded"),
    [("dim(arg0, 0) < 0", "every input"), ("dim(arg0, 0) == 0", "every input without a size of 0")],
)
def test_a_condition_that_leaves_no_size_is_named(prove, condition, excluded):
    before = "func.func @f(%t: tensor<?xi32>) -> tensor<?xi32> {\n return %t : tensor<?xi32>\n}"
    after = before.replace("return %t", "%r = arith.andi %t, %t : tensor<?xi32>\n return %r")
    ran = prove(*CHECK, "--where", condition, a=before, b=after)
    assert ran.status == 3
    assert f"{excluded} is excluded: the input does not satisfy {condition}" in ran.out


def test_declaring_an_unknown_op(prove):
    def program(second):
        call = '"my.op"(%x) : (i32) -> i32'
        body = f"%a = {call}\n {f'%b = {call}' if second == '%b' else ''}\n return %a, {second} : i32, i32"
        return f"func.func @f(%x: i32) -> (i32, i32) {{\n {body}\n}}"

    ran = prove(*CHECK, a=program("%b"), b=program("%a"))
    assert (ran.status, "declare it with --pure" in ran.out) == (3, True)
    assert prove(*CHECK, "--pure", "other.op,my.*").status == 0
    assert prove(*CHECK, "--effectful", "my.op", "--save", "out").status == 1
    assert prove("replay", "out/f").status == 1


def test_an_unsupported_op_is_quoted_from_its_own_side(prove):
    recursive = scalar("func.call @f(%x, %y) : (i32, i32) -> i32 //")
    ran = prove(*CHECK, a=scalar(SUM), b="\n" + recursive)
    assert ran.status == 3
    assert "func.call at b.mlir:3" in ran.out


def test_queries_and_reports_on_request(prove, tmp_path):
    options = ("--dump-smt", "smt", "--html", "r/a.html", "--markdown", "r/a.md", "--json")
    doubled = scalar("arith.muli %x, %two").replace("{\n", "{\n  %two = arith.constant 2 : i32\n")
    ran = prove(*CHECK, *options, a=scalar("arith.addi %x, %x"), b=doubled)
    assert ran.status == 0
    assert any("assert" in query.read_text() for query in (tmp_path / "smt").rglob("*.smt2"))
    assert all("proved" in (tmp_path / "r" / name).read_text() for name in ("a.html", "a.md"))


def test_standard_input_with_a_byte_order_mark(prove, monkeypatch):
    text = "\ufeff" + scalar(SUM).replace("\n", "\r\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert prove("check", "-", "b.mlir", b=scalar(SWAPPED)).status == 0


@pytest.mark.parametrize(
    ("contents", "said"),
    [
        (b" \n", "a.mlir: the file is empty"),
        (b"\x7fELF\0\0", "binary file"),
        (scalar(SUM).encode("utf-16"), "UTF-16"),
        (b"ML\xefR\x0d\0", "bytecode"),
        (b"module {}", "nothing to check"),
        (scalar("arith.addi %x, %z").encode(), "a.mlir:2:"),
    ],
)
def test_bad_input(prove, contents, said):
    ran = prove(*CHECK, a=contents, b=scalar(SUM))
    assert ran.status == 2
    assert said in ran.err
    assert said in prove(*CHECK, "--json").json["error"]["message"]


def test_a_folder_a_missing_file_and_an_oversized_one(prove, monkeypatch):
    assert "is a folder" in prove("check", ".", "b.mlir").err
    assert "a.mlir: No such file" in prove(*CHECK).err
    monkeypatch.setattr(files, "FILE_SIZE_LIMIT", 10)
    assert "larger than the limit" in prove(*CHECK, a=scalar(SUM)).err


@pytest.mark.parametrize(
    "words",
    [
        ["check", "a.mlir"],
        ["check", "-", "-"],
        [*CHECK, "--assume", "fast"],
        [*CHECK, "--timeout", "nan"],
        [*CHECK, "--timeout", "0"],
        [*CHECK, "--frobnicate"],
        [*CHECK, "--markdown", "-"],
        ["--verbose", *CHECK],
        ["pass", "a.mlir"],
        ["frobnicate"],
    ],
)
def test_bad_usage_is_json_too(prove, words):
    ran = prove(*words, "--json")
    assert (ran.status, ran.json["verdict"], ran.json["functions"]) == (2, "error", [])
    assert ran.json["error"]["reason"] == "usage"


def test_an_unwritable_report_keeps_the_results(prove):
    ran = prove(*CHECK, "--json", "--html", "a.mlir/report.html", a=scalar(SUM), b=scalar(SWAPPED))
    assert (ran.status, ran.json["error"]["reason"], ran.verdicts) == (2, "output", {"f": ("proved", None)})


def test_the_supervisor_imports_nothing_heavy(prove):
    prove(*CHECK, a=scalar(SUM), b=scalar(DIFFERENCE))
    script = (
        "import sys; from verifier.cli.main import main\n"
        "status = main(['check', 'a.mlir', 'b.mlir', '--json', '--save', 'out'])\n"
        "sys.exit(str({'numpy', 'lark', 'islpy', 'z3'} & sys.modules.keys() or status))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stderr, json.loads(done.stdout)["verdict"]) == ("1\n", "refuted")


def test_a_counterexample_that_cannot_be_saved_is_still_a_refutation(prove):
    words = (*CHECK, "--save", "a.mlir", "--markdown", "r.md", "--html", "r.html")
    ran = prove(*words, a=scalar(SUM), b=scalar(DIFFERENCE))
    assert ran.status == 1
    assert ran.out.endswith(
        "error: cannot make the folder a.mlir: a file has that name\nrefuted: 1 refuted\n"
    )
    assert all("cannot make the folder" in Path(name).read_text() for name in ("r.md", "r.html"))


@pytest.mark.parametrize("option", ["--html", "--markdown"])
def test_a_report_overwrites_no_input(prove, option):
    ran = prove(*CHECK, option, "./b.mlir", a=scalar(SUM), b=scalar(SWAPPED))
    assert (ran.status, Path("b.mlir").read_text()) == (2, scalar(SWAPPED))


def test_a_misspelt_condition_is_an_error_though_nothing_changed(prove):
    assert "not a condition" in prove("check", "a.mlir", "a.mlir", "--where", "arg1 ==", a=scalar(SUM)).err
