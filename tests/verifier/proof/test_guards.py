"""Each test takes one guard away and sees a wrong program proved: so that guard is what stops it."""

import pytest

from semantics.core.pair import Pair
from semantics.core.program import Fault
from tests.verifier.proof.catalogue import FAMILIES
from tests.verifier.proof.families import is_proved
from verifier.polyhedral import arithmetic, domains, forms, memory_safety, neutral, scopes
from verifier.polyhedral.graph import Literal
from verifier.proof import claims, obligations, reordering, rules, unfolding
from verifier.smt.query import Holds, Undecided


def assert_stopped_by(guard, monkeypatch, name, variant):
    pair = FAMILIES[name].pair(variant)
    assert not is_proved(pair)
    monkeypatch.setattr(*guard)
    assert is_proved(pair)


@pytest.mark.parametrize(
    ("fault", "name", "variant"),
    [
        (Fault.OUT_OF_BOUNDS, "unused_load", 2),
        (Fault.OUT_OF_BOUNDS, "load_hoisted_from_a_branch_on_data", 2),
        (Fault.OUT_OF_BOUNDS, "reinterpreted_past_the_end", 2),
        (Fault.NEGATIVE_SIZE, "negative_size", 2),
        (Fault.SIZE_MISMATCH, "narrower_signature", 2),
        (Fault.LAYOUT_MISMATCH, "narrower_layout", 2),
        (Fault.USE_AFTER_FREE, "freed_too_early", 2),
        (Fault.USE_AFTER_FREE, "frees_what_it_may_not", 4),
        (Fault.INVALID_FREE, "freed_in_every_iteration", 2),
        (Fault.INVALID_FREE, "frees_what_it_may_not", 2),
        (Fault.WRITE_TO_CONSTANT, "write_to_a_constant", 2),
        (Fault.OVERLAPPING_COPY, "shift_by_a_copy", 2),
        (Fault.OVERLAPPING_COPY, "copy_between_views_of_two_strides", 2),
        (Fault.POISON_USE, "branch_on_uninitialised", 2),
        (Fault.POISON_USE, "poison_in_a_view", 2),
        (Fault.DIVISION, "division_by_other_data", 2),
        (Fault.RACE, "race_on_a_sum", 2),
        (Fault.RACE, "race_with_a_free", 2),
        (Fault.RACE, "loop_made_parallel", 2),
        (Fault.RACE, "event_hoisted", 3),
        (Fault.STALE_TENSOR, "stale_tensor", 2),
        (Fault.ASSERTION, "new_assertion", 2),
        (Fault.EXCLUDED, "loop_that_does_not_end", 2),
    ],
)
def test_each_kind_of_fault_is_an_obligation(monkeypatch, fault, name, variant):
    needed = obligations._needed

    def others(before, after):
        return (each for each in needed(before, after) if each.fault is not fault)

    assert_stopped_by((obligations, "_needed", others), monkeypatch, name, variant)


def without_bases(relation, before, after):
    premises = claims.related(relation, before, after)
    return (each for each in premises if not isinstance(each.after, Literal))


def same_name(before, after):
    return getattr(before, "primitive", 0) == getattr(after, "primitive", 1)


def narrowed_everywhere(domain, form, low, high):
    return forms.narrowed(form, low, high)


def always(value):
    return lambda *_, **__: value


GUARDS = {
    "base case": ((rules, "related", without_bases), "base_of_a_recurrence", 2),
    "cell of an input": ((rules, "same_input", always([])), "other_cell_of_an_input", 2),
    "entries of a table": ((rules, "_same_value", always(True)), "reversed_table", 2),
    "overlap": ((Pair, "overlapping", always([])), "stores_swapped", 2),
    "strides of a copy": ((memory_safety, "_same_strides", always(True)), "rows_copied_at_once", 2),
    "shifted pointer": ((scopes.Structure, "may_be_shifted", always(False)), "address_of_a_shifted_view", 2),
    "observed global": ((obligations, "_may_change", always(False)), "global_is_observed", 2),
    "wrapping": ((arithmetic.Arithmetic, "wrapped", lambda _, form, kind: form), "addition_wraps", 2),
    "unsigned": ((arithmetic.Arithmetic, "_unsigned", lambda _, form, kind: form), "unsigned_comparison", 2),
    "local interval": ((domains.Domain, "narrowed", narrowed_everywhere), "sign_known_in_one_arm", 2),
    "poison": ((claims.Setting, "may_be_poison", always(False)), "poison_deep_under_an_operand", 2),
    "flags": ((rules, "same_operation", same_name), "new_fast_math_flag", 2),
    "sign of zero": ((obligations, "ignores_zero_signs", always(True)), "zero_sign_under_a_division", 2),
    "bits of NaN": ((claims.Setting, "shows_nan_bits", False), "sign_of_a_constant_nan", 2),
    "solver": ((unfolding, "refines", always(Holds())), "operands_do_not_commute", 2),
    "neutral step": ((neutral, "_may_be", always(False)), "padding_of_a_sum", 2),
    "licence": ((reordering.Reorder, "_is_licensed", always(True)), "no_promise_in_a_new_order", 2),
    "absorbed constants": ((reordering, "_same_constants", always(True)), "constant_of_a_maximum", 2),
}


@pytest.mark.parametrize("guard", GUARDS)
def test_each_side_condition_is_needed(monkeypatch, guard):
    assert_stopped_by(GUARDS[guard][0], monkeypatch, *GUARDS[guard][1:])


def test_a_solver_that_gives_up_proves_nothing(monkeypatch):
    pair = FAMILIES["operands_do_not_commute"].pair()
    assert is_proved(pair)
    monkeypatch.setattr(unfolding, "refines", always(Undecided()))
    assert not is_proved(pair)
