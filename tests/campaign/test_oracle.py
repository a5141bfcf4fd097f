"""The campaign can fail: it catches a product that lies, and shrinks the evidence."""

import tomllib
from itertools import islice
from random import Random

import pytest

from campaign import judge as judging
from campaign.cases import Case
from campaign.judge import Effort, Fault, judge
from campaign.mutation import all_mutants
from campaign.native import native_disagreement
from campaign.oracle import observe
from campaign.reduction import reduced
from campaign.tally import save
from campaign.trials import trials
from semantics.pairing import pair_functions
from semantics.source import read_source
from verifier import check
from verifier.proof.order import decide
from verifier.proof.outcome import Outcome
from verifier.verdict import Verdict

EFFORT = Effort(seconds=60, native=0)
BEFORE = """\
func.func @f(%a: memref<?xf32>, %b: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant -0.0 : f32
  %n = memref.dim %a, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xf32>
    %y = arith.addf %x, %zero : f32
    affine.store %y, %b[%i] : memref<?xf32>
  }
  return
}
"""
RIGHT = BEFORE.replace("%x, %zero", "%zero, %x")
WRONG = {
    "on any input": BEFORE.replace("addf", "mulf"),
    "on a negative zero": BEFORE.replace("-0.0", "0.0"),
    "on an empty buffer": BEFORE.replace("  affine.for", "  affine.load %a[0] : memref<?xf32>\n  affine.for"),
    "on overlapping buffers": BEFORE.replace("[%i]", "[symbol(%n) - 1 - %i]"),
    "by leaving a cell uninitialised": BEFORE.replace(
        "%x = affine.load %a", "%t = memref.alloc(%n) : memref<?xf32>\n%x = affine.load %t"
    ),
}


def lowered(after):
    (function,) = pair_functions(read_source(BEFORE, "before.mlir"), read_source(after, "after.mlir"))
    return function.lower(reuse=False)


def answering(monkeypatch, outcome):
    monkeypatch.setattr(judging, "decide", lambda *_: iter([outcome]))


def test_right_answers_are_no_faults():
    right, wrong = (judge(Case("", BEFORE, after), EFFORT) for after in (RIGHT, WRONG["on any input"]))
    assert (right.verdict, right.fault, right.wrong) == (Verdict.PROVED, None, False)
    assert (wrong.verdict, wrong.fault, wrong.wrong) == (Verdict.REFUTED, None, True)


@pytest.mark.parametrize("how", WRONG)
def test_a_false_proof_is_caught(monkeypatch, how):
    answering(monkeypatch, Outcome(Verdict.PROVED))
    # The oracle draws its inputs at random, and only some draws hold a given edge value.
    cases = (Case(name, BEFORE, WRONG[how], mistake="planted") for name in "abcd")
    assert any(judge(case, EFFORT).fault is Fault.FALSE_PROOF for case in cases)


def test_a_false_proof_behind_a_refutation_is_caught(monkeypatch):
    class Credulous:
        def __init__(self, _): ...
        def prove(self, *_, **__):
            return True

    monkeypatch.setattr(judging, "PolyhedralMethod", Credulous)
    finding = judge(Case("", BEFORE, WRONG["on any input"]), EFFORT)
    assert (finding.verdict, finding.fault) == (Verdict.REFUTED, Fault.FALSE_PROOF)


def test_a_false_refutation_is_caught(monkeypatch):
    answering(monkeypatch, next(decide(lowered(WRONG["on any input"]), frozenset(), 60)))
    assert judge(Case("", BEFORE, RIGHT), EFFORT).fault is Fault.FALSE_REFUTATION


def test_an_exception_is_a_crash(monkeypatch):
    monkeypatch.setattr(judging, "decide", lambda *_: 1 / 0)
    assert judge(Case("", BEFORE, RIGHT), EFFORT).fault is Fault.CRASH


@pytest.mark.usefixtures("compiler")
def test_compiled_code_is_held_to_the_run():
    pair = lowered(RIGHT)
    overlapping = next(
        each for each in islice(trials(pair, (), Random(0), exact=False), 9) if each.placements
    )
    run = observe(pair, overlapping).before
    assert native_disagreement(BEFORE, pair.before, overlapping, run, exact=True) is None
    assert "natively" in native_disagreement(WRONG["on any input"], pair.before, overlapping, run, exact=True)


@pytest.mark.usefixtures("compiler")
def test_a_failure_shrinks_and_is_saved(tmp_path):
    steps = "".join(f"  %v{at + 1} = arith.xori %v{at}, %a : i8\n" for at in range(3))
    body = f"  %v0 = arith.maxsi %a, %b : i8\n{steps}  return %v3 : i8\n"
    before = f"func.func @f(%a: i8, %b: i8) -> i8 {{\n{body}}}\n"
    after = next(each.text for each in all_mutants(before, "confused_op") if "maxui" in each.text)
    case = Case("", before, after, passes=("cse", "canonicalize"), mistake="confused_op")
    small = reduced(case, lambda each: "maxui" in each.after and judge(each, EFFORT).wrong, seconds=600)
    assert (small.passes, len(small.before.splitlines())) == ((), 4)
    save(tmp_path, small, judge(small, EFFORT))
    expected = tomllib.loads((tmp_path / "case.toml").read_text())["expect"]
    assert expected == check(tmp_path / "before.mlir", tmp_path / "after.mlir").status == "refuted"


def test_a_long_counterexample_is_run_to_its_end():
    before = """func.func @f(%x: i32) -> i32 {
      %r = affine.for %i = 0 to 60000 iter_args(%a = %x) -> i32 {
        %b = arith.addi %a, %x : i32
        affine.yield %b : i32
      }
      return %r : i32
    }"""
    finding = judge(Case("", before, before.replace("addi", "subi")), EFFORT)
    assert (finding.verdict, finding.fault) == (Verdict.REFUTED, None)
