"""No method proves a wrong program, and the polyhedral one proves its right twin."""

import pytest

from tests.verifier.proof.catalogue import FAMILIES
from tests.verifier.proof.families import is_proved
from verifier.proof.lockstep import in_lockstep
from verifier.smt.unrolling import Proved, prove_exhaustively

WRONG = [(name, variant) for name, family in FAMILIES.items() for variant in family.wrong]


@pytest.mark.parametrize("name", FAMILIES)
def test_the_right_program_is_proved(name):
    assert FAMILIES[name].wrong
    assert is_proved(FAMILIES[name].pair())


@pytest.mark.parametrize(("name", "variant"), WRONG)
def test_a_wrong_program_is_not_proved(name, variant):
    pair = FAMILIES[name].pair(variant)
    assert not is_proved(pair)
    assert not in_lockstep(pair)
    assert not isinstance(prove_exhaustively(pair, 0.5), Proved)
