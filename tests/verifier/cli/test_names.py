"""Odd names of functions and files stay readable and apart."""

import os
from pathlib import Path

import pytest

from tests.tools import tool
from tests.verifier.programs import DIFFERENCE, SUM, scalar

NAMES = {
    '"../up"': "../up",
    r'"a\22b"': 'a"b',
    r'"a\\b"': "a\\b",
    '"<img src=x>"': "<img src=x>",
    r'"e\1B[2J\0Aline"': "e\x1b[2J\nline",
    '"größe"': "größe",
    r'"\FF"': r"\xff",
    r'"\\xff"': r"\x5cxff",
    '"a::b"': "a::b",
}


def functions(expression):
    return "".join(scalar(expression, name) for name in NAMES)


def test_each_is_reported_saved_and_replayed(prove):
    words = ("check", "a.mlir", "b.mlir")
    found = prove(*words, "--json", "--save", "out", a=functions(SUM), b=functions(DIFFERENCE)).json
    assert [each["name"] for each in found["functions"]] == list(NAMES.values())
    assert len(os.listdir("out")) == len(NAMES)
    for each in found["functions"]:
        assert Path(each["saved"]).parent == Path("out")
        assert prove("replay", each["saved"], "--json").verdicts == {each["name"]: ("refuted", "value")}
    assert r'refuted   @"e\x1b[2J\nline": ' in prove(*words).out


@pytest.mark.parametrize("name", ["größe", '@"größe"', "@größe"])
def test_choosing_one(prove, name):
    ran = prove("check", "a.mlir", "a.mlir", "--json", "--function", name, a=functions(SUM))
    assert list(ran.verdicts) == ["größe"]


@pytest.mark.parametrize(("name", "result"), [("f", 7), ("@inner::@f", 10), ("@f (split 1)", 3)])
def test_each_of_equal_names_can_be_run(prove, name, result):
    inner = f"module @inner {{\n{scalar('arith.muli %x, %y')}}}\n"
    text = f"{inner}{scalar(SUM)}// -----\n{scalar(DIFFERENCE)}"
    ran = prove("run", "a.mlir", "--split-input-file", "--input=5", "--input=2", "--function", name, a=text)
    assert f"result0 : i32 = {result}\n" in ran.out


@pytest.mark.parametrize("name", [os.fsdecode(b"\xff"), "two\nlines"])
def test_a_file_with_an_odd_name(prove, name):
    words = ("check", "a.mlir", f"{name}.mlir", "--json", "--save", "out", "--html", "report.html")
    ran = prove(*words, **{"a": scalar(SUM), name: scalar(DIFFERENCE)})
    assert (ran.status, ran.json["error"]) == (1, None)


@pytest.mark.parametrize("name", [r'"a\22b"', '"größe"', r'"\FF"'])
def test_the_reproducer_compiles(prove, name):
    tool("mlir-runner-22")
    prove("check", "a.mlir", "b.mlir", "--save", "out", a=scalar(SUM, name), b=scalar(DIFFERENCE, name))
    assert prove("replay", *Path("out").iterdir(), "--native").status == 1


def test_an_option_that_cannot_be_saved_leaves_the_verdict(prove):
    words = ("check", "a.mlir", "b.mlir", "--json", "--save", "out", "--pure", os.fsdecode(b"\xff"))
    ran = prove(*words, a=scalar(SUM), b=scalar(DIFFERENCE))
    assert (ran.status, ran.json["error"]["reason"]) == (1, "output")
