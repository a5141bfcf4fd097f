from __future__ import annotations

import functools
import operator

import numpy as np
import pytest

from semantics.core.expressions import Var, at_most
from semantics.core.program import Axis, Fault
from semantics.core.types import BF16, BOOL, F16, F32, FLOATS, Complex, Float, Int, Opaque
from semantics.interpreter.execution import complete, run
from semantics.interpreter.inputs import materialise
from semantics.interpreter.lockstep import Tuning
from semantics.interpreter.outcome import Limits
from semantics.interpreter.translation import Translation
from semantics.interpreter.vectoriser import Vectoriser
from tests.semantics.interpreter.programs import Program, RandomProgram, assert_same_run, seeded, tiled_matmul

FEW_STEPS = Limits(steps=20_000)


@pytest.mark.parametrize("tuning", [Tuning(0), Tuning(0, 6, 2), Tuning(0, 1 << 17, 2)], ids=str)
def test_random_programs_run_as_they_do_one_element_at_a_time(tuning):
    vectorised = 0
    for seed in range(tuning.width + tuning.outer_width, tuning.width + tuning.outer_width + 200):
        program = RandomProgram(seed)
        machine = Vectoriser(program.function, program.inputs, Limits(), False, tuning)
        found = complete(machine)
        assert_same_run(found, run(program.function, program.inputs, vectorise=False, trace=seed % 8 == 0))
        vectorised += found.completed and machine.leaps > 0
    assert vectorised > 50


@pytest.mark.parametrize("fewest", [24, 1 << 30])
def test_translated_loops_run_as_they_do_one_element_at_a_time(fewest, monkeypatch):
    counts, original = [], Translation.run

    def counted(self, machine, span):
        counts.append((done := original(self, machine, span), len(span)))
        return done

    monkeypatch.setattr(Translation, "run", counted)
    for seed in range(fewest, fewest + 400):
        program = RandomProgram(seed)
        found = complete(Vectoriser(program.function, program.inputs, Limits(), False, Tuning(fewest, hot=0)))
        assert_same_run(found, run(program.function, program.inputs, vectorise=False))
    assert sum(done == wanted for done, wanted in counts) > 100
    assert any(done < wanted for done, wanted in counts)


def test_the_stores_of_an_iteration_that_meets_poison_are_made_once():
    program = Program()
    array, spoiled = program.argument(F32, 301), program.allocate(F32, [300])
    with program.nest([250]) as (index,):
        program.store(program.constant(F32, 1), spoiled, [index])
    with program.nest([300]) as (index,):
        total = program.apply("addf", program.load(array, [index]), program.load(array, [index + 1]))
        program.store(total, array, [index + 1])
        program.load(spoiled, [index])
    function = program.finish()
    assert_same_run(run(function, seeded(function)), run(function, seeded(function), vectorise=False))


def test_a_ragged_tiled_matmul_keeps_its_order_and_takes_few_steps():
    function = tiled_matmul(100, 16)
    inputs = seeded(function)
    left, right, expected = (materialise(each, F32) for each in inputs.values.values())
    for k in range(100):
        expected += left[:, k, None] * right[k]
    np.testing.assert_array_equal(run(function, inputs, FEW_STEPS).final["arg2"].values, expected)


def test_a_fault_in_a_late_iteration_is_found_in_few_steps():
    program = Program()
    array = program.argument(F32, 200_000)
    with program.nest([200_000]) as (index,):
        program.store(program.constant(F32, 1), array, [index + 1])
    function = program.finish()
    fault = run(function, seeded(function), FEW_STEPS).fault
    assert (fault.kind, fault.cell) == (Fault.OUT_OF_BOUNDS, (200_000,))


def test_a_race_between_distant_iterations_is_found_in_few_steps():
    program = Program()
    array = program.argument(F32, 200_000)
    with program.nest([200_001], [True]) as (index,):
        program.store(program.constant(F32, 1), array, [index % 200_000])
    function = program.finish()
    fault = run(function, seeded(function), FEW_STEPS).fault
    assert [each.iteration[0][1] for each in fault.race] == [0, 200_000]


def test_a_long_sum_keeps_its_order_and_takes_few_steps():
    program, counter = Program(), Var()
    array = program.argument(F32, 500_000)
    function = program.finish(
        *program.loop(
            [Axis(counter, 0, 500_000)],
            lambda total: [program.apply("addf", total[0], program.load(array, [counter]))],
            [program.constant(F32, 0)],
        )
    )
    inputs = seeded(function)
    expected = functools.reduce(operator.add, materialise(inputs.values["arg0"], F32))
    assert run(function, inputs, FEW_STEPS).results[0].values == expected


@pytest.mark.parametrize(
    "kind", [BOOL, Int(5), Int(128), F16, BF16, FLOATS["f8E4M3FN"], Complex(F32), Opaque("!t")], ids=str
)
@pytest.mark.parametrize("size", [0, 30])
def test_every_element_type(kind, size):
    program = Program()
    source, scalar = program.argument(kind, size, size), program.scalar(kind)
    target, totals = program.clone(source), program.argument(kind, size)
    with program.nest([size, size]) as (i, j):
        value = program.apply(
            "select", program.let(at_most(i, j), BOOL), program.load(source, [j, i]), scalar
        )
        program.store(value, target, [i, j])
    if isinstance(kind, Int | Float):
        with program.nest([size, size]) as (i, j):
            parts = program.load(totals, [i]), program.load(target, [i, j])
            program.store(program.apply("addi" if isinstance(kind, Int) else "addf", *parts), totals, [i])
    function = program.finish(target, scalar)
    fast, slow = (run(function, seeded(function), trace=each) for each in (False, True))
    for one, other in zip(
        (*fast.results, fast.final["arg2"]), (*slow.results, slow.final["arg2"]), strict=True
    ):
        assert repr(one.values.tolist()) == repr(other.values.tolist())
