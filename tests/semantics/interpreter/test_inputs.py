from __future__ import annotations

import numpy as np
import pytest

from semantics.core.numbers import dtype_of, float_bits
from semantics.core.program import Fault
from semantics.core.types import BF16, BOOL, F32, Complex, Int, Opaque
from semantics.interpreter.execution import run
from semantics.interpreter.inputs import Generated, InputError, Inputs, Pattern, Placement, Rule, materialise
from tests.semantics.interpreter.programs import I32, Program


@pytest.mark.parametrize("pattern", Pattern)
@pytest.mark.parametrize("element", [BOOL, Int(5), Int(128), BF16, F32, Complex(F32), Opaque("!t")], ids=str)
def test_a_window_is_part_of_the_whole(pattern, element):
    data = Generated((4, 6), Rule(pattern, 3, bits=(0, 1)), {(2, 3): 1})
    whole, part = materialise(data, element), materialise(data, element, [range(1, 3), range(2, 5)])
    assert whole.dtype == dtype_of(element)
    assert repr(part.tolist()) == repr(whole[1:3, 2:5].tolist())
    assert len(set(map(repr, whole.ravel()))) > 1


def test_rules():
    assert materialise(Generated((5,), Rule(Pattern.IOTA, low=1, high=3)), I32).tolist() == [1, 2, 3, 1, 2]
    assert set(materialise(Generated((200,), Rule(low=-1, high=1)), F32).tolist()) == {-1, 0, 1}
    huge = Generated((1 << 30, 1 << 30), cells={(5, (1 << 30) - 1): float_bits(F32, 0.5)})
    assert materialise(huge, F32, [range(5, 6), range((1 << 30) - 1, 1 << 30)]).tolist() == [[0.5]]


def shift():
    program = Program()
    source, target = program.argument(I32, 3), program.argument(I32, 3, strides=(None,), offset=None)
    with program.nest([3]) as index:
        program.store(program.load(source, index), target, index)
    return program.finish()


@pytest.mark.parametrize(
    ("placement", "expected"),
    [(Placement("t"), [1, 2, 3]), (Placement("s", 1), [1, 1, 1]), (Placement("s", 2, (-1,)), [9, 8, 9])],
)
def test_arguments_overlap_as_placed(placement, expected):
    values = {"arg0": np.array([1, 2, 3]), "arg1": np.array([7, 8, 9])}
    outcome = run(shift(), Inputs(values, {"arg0": Placement("s"), "arg1": placement}))
    assert outcome.final["arg1"].values.tolist() == expected
    assert values["arg1"].tolist() == [7, 8, 9]


def test_inputs_that_the_types_rule_out():
    values = {"arg0": Generated((3,)), "arg1": Generated((3,))}
    assert run(shift(), Inputs(values, {"arg1": Placement("s", 0, (0,))})).fault.kind is Fault.EXCLUDED
    wrong = Inputs({**values, "arg1": Generated((4,))})
    assert run(shift(), wrong).fault.kind is Fault.EXCLUDED
    assert run(shift(), wrong, after=True).fault.kind is Fault.SIZE_MISMATCH
    with pytest.raises(InputError, match="no input for arg1"):
        run(shift(), Inputs({"arg0": Generated((3,))}))
