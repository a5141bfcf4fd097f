"""What is said beside the verdict: the assumptions that would give a proof, and why there is none."""

import pytest

from tests.verifier.proof.families import families
from verifier.proof.methods import Methods
from verifier.proof.order import decide
from verifier.proof.polyhedral import PolyhedralMethod
from verifier.proof.search import OutOfTimeError
from verifier.verdict import Verdict

PAIRS = families("""
func.func @cancelled(%x: f64) -> f64 {
  %minus_one = arith.constant -1.0 : f64
  %nothing = arith.constant 0.0 : f64
  %negated = arith.mulf %x, %minus_one : f64
  %sum = arith.addf %x, %negated : f64
  return «%sum|%nothing» : f64
}

func.func @other_zero(%x: f32) -> f32 {
  return «%zero|%minus_zero» : f32
}

func.func @forwarded(%a: memref<?xf32>, %b: memref<?xf32>) -> f32 {
  memref.store %one, %a[%c0] : memref<?xf32>
  memref.store %two, %b[%c0] : memref<?xf32>
  %x = memref.load %a[%c0] : memref<?xf32>
  return «%x|%one» : f32
}

func.func @shifted(%t: tensor<?xf32>) -> f32 {
  %x = tensor.extract %t[«%c0|%c1»] : tensor<?xf32>
  %y = arith.addf %x, %one : f32
  return %y : f32
}

func.func @even_function(%t: tensor<?xf32>) -> f32 {
  %x = tensor.extract %t[%c0] : tensor<?xf32>
  %negated = arith.negf %x : f32
  %y = math.cos «%x|%negated» : f32
  return %y : f32
}
""")


@pytest.mark.parametrize(
    ("name", "holds_if"),
    [("cancelled", ("nnan",)), ("other_zero", ("nsz",)), ("forwarded", ("no-alias",)), ("shifted", None)],
)
def test_a_refutation_names_the_fewest_assumptions_that_prove(name, holds_if):
    *_, outcome = decide(PAIRS[name].pair(), frozenset(), 60)
    assert (outcome.verdict, outcome.holds_if) == (Verdict.REFUTED, holds_if)


def test_a_witness_that_survives_the_assumptions_spares_their_proof(monkeypatch):
    outcomes = decide(PAIRS["shifted"].pair(), frozenset(), 60)
    assert next(outcomes).verdict is Verdict.REFUTED
    monkeypatch.setattr(Methods, "match", lambda *_, **__: pytest.fail("a proof was tried"))
    monkeypatch.setattr("verifier.proof.order._SHORT_REPLAY", 60)
    assert list(outcomes)[-1].holds_if is None


def test_an_unknown_says_how_far_the_searches_went():
    early, *_, last = decide(PAIRS["even_function"].pair(), frozenset(), 60)
    assert (early.verdict, last.verdict, last.gap.reason) == (Verdict.UNKNOWN, Verdict.UNKNOWN, "unproved")
    assert any(each.startswith("no counterexample") for each in early.gap.established)
    assert any(each.startswith("z3 searched the values") for each in last.gap.established)


def test_a_proof_that_runs_out_of_time_is_a_timeout(monkeypatch):
    prove = PolyhedralMethod._prove

    def slow(self, deadline, thorough):
        if thorough:
            raise OutOfTimeError
        return prove(self, deadline, thorough)

    monkeypatch.setattr(PolyhedralMethod, "_prove", slow)
    assert next(decide(PAIRS["even_function"].pair(), frozenset(), 60)).gap.reason == "timeout"
