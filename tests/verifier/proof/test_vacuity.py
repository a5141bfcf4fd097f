"""A proof about nothing is no proof."""

import pytest

from tests.verifier.proof.families import families
from verifier.proof.order import decide
from verifier.verdict import Verdict

EMPTY = families("""
func.func @always_out_of_bounds(%m: memref<?xf32>) -> f32 {
  %n = memref.dim %m, %c0 : memref<?xf32>
  %x = memref.load %m[%n] : memref<?xf32>
  return «%x|=|%one» : f32
}

func.func @defined_only_when_empty(%m: memref<?xf32>) -> f32 {
  %n = memref.dim %m, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    affine.store «%one|=|%two», %m[%i + 1] : memref<?xf32>
  }
  return %one : f32
}

func.func @contradictory_sizes(%t: tensor<?xf32>) -> f32 {
  %four = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
  %five = tensor.cast %t : tensor<?xf32> to tensor<5xf32>
  return «%one|=|%two» : f32
}

func.func @contradictory_data(%t: tensor<?xf32>) -> f32 {
  %x = tensor.extract %t[%c0] : tensor<?xf32>
  %p = arith.cmpf ogt, %x, %one : f32
  %q = arith.cmpf olt, %x, %one : f32
  cf.assert %p, "above"
  cf.assert %q, "below"
  return «%one|=|%two» : f32
}

func.func @always_divides_by_zero(%t: tensor<?xi32>) -> tensor<?xi32> {
  %zeros = arith.subi %t, %t : tensor<?xi32>
  %r = arith.«divui|=|remui» %t, %zeros : tensor<?xi32>
  return %r : tensor<?xi32>
}

func.func @always_races(%m: memref<?xf32>) {
  scf.forall (%i) in (2) {
    memref.store «%one|=|%two», %m[%c0] : memref<?xf32>
  }
  return
}

func.func @shows_only_uninitialised(%t: tensor<?xf32>) -> tensor<?xf32> {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = arith.addf %t, «%e|=|%t» : tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @scatter_always_out_of_bounds(%m: memref<4xf32>, %at: tensor<?xi8>) {
  %n = tensor.dim %at, %c0 : tensor<?xi8>
  scf.for %i = %c0 to %n step %c1 {
    %b = tensor.extract %at[%i] : tensor<?xi8>
    %j = arith.index_castui %b : i8 to index
    %past = arith.addi %j, %c4 : index
    memref.store «%one|=|%two», %m[%past] : memref<4xf32>
  }
  return
}
""")


@pytest.mark.parametrize("name", EMPTY)
def test_a_match_that_covers_no_input_is_reported(name):
    *_, outcome = decide(EMPTY[name].pair(), frozenset(), 20)
    assert outcome.gap is not None
    assert outcome.gap.reason == "undefined-source"


@pytest.mark.parametrize("name", EMPTY)
def test_a_difference_that_no_input_shows_is_neither_proved_nor_refuted(name):
    *_, outcome = decide(EMPTY[name].pair(2), frozenset(), 5)
    assert outcome.verdict is Verdict.UNKNOWN


def test_a_fault_on_every_input_comes_with_a_run():
    (family,) = families("""
func.func @past_the_end(%m: memref<?xf32>) {
  %n = memref.dim %m, %c0 : memref<?xf32>
  memref.store «%one|%two», %m[%n] : memref<?xf32>
  return
}""").values()
    *_, outcome = decide(family.pair(), frozenset(), 20)
    assert outcome.gap.reason == "undefined-source"
    (run,) = outcome.gap.established
    assert run == "a run of before stops in memref.store at line 5: %m[3] is outside its sizes 3"
