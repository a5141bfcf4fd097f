from __future__ import annotations

import random

import numpy as np

from semantics.core.expressions import OPERATORS, Term, Var, substitute
from semantics.core.program import Fault, ViewAxis
from semantics.core.types import F32, INDEX
from semantics.interpreter.execution import run
from semantics.interpreter.focus import run_focused
from semantics.interpreter.inputs import materialise
from semantics.interpreter.outcome import Limits
from semantics.interpreter.slicing.intervals import Interval, bounds
from tests.semantics.interpreter.programs import Program, RandomProgram, seeded, tiled_matmul

SMALL = Limits(steps=200_000, memory=1 << 20)
SIZE = 3001


def test_bounds_hold_every_value():
    generator, x, y = random.Random(0), Var(), Var()

    def expression(depth, names=("+", "+", "*", "floordiv", "mod", "min", "max", "<=", "==", "and", "or")):
        if depth == 0 or (len(names) == len(OPERATORS) + 1 and generator.random() < 0.3):
            return generator.choice([x, y, generator.randint(-4, 6)])
        name = generator.choice(names)
        if name in ("and", "or"):
            return Term(name, expression(2, ("<=", "==")), expression(1, ("<=",)))
        return Term(name, expression(depth - 1), expression(depth - 1))

    for _ in range(1500):
        term, box = (
            expression(3),
            {each: Interval(*sorted(generator.choices(range(-3, 6), k=2))) for each in (x, y)},
        )
        low, high = bounds(term, box)
        for _ in range(6):
            assert low <= substitute(term, {each: generator.randint(*box[each]) for each in box}) <= high


def test_random_programs_agree_with_a_full_run():
    compared = faults = 0
    for seed in range(300):
        program = RandomProgram(seed)
        function, inputs = program.function, program.inputs
        focused = run_focused(function, inputs)
        if focused.run.gave_up:
            continue
        full = run(function, inputs)
        if focused.run.fault or full.fault:
            assert full.fault and (focused.run.fault or focused.doubt), seed
            faults += focused.run.fault is not None
            continue
        for key, contents in full.final.items():
            changed = np.argwhere(contents.values != materialise(inputs.values[key], contents.element))
            for cell in map(tuple, changed[:: max(len(changed) // 2, 1)].tolist()):
                (element,) = run_focused(function, inputs, key, cell).run.results
                assert element.poison == contents.poison[cell], seed
                assert element.poison or np.array_equal(
                    element.values, contents.values[cell], equal_nan=True
                ), seed
                compared += 1
    assert compared > 200 and faults > 5


def test_one_element_of_a_huge_matmul():
    function, last = tiled_matmul(SIZE, 64), range(SIZE - 1, SIZE)
    inputs = seeded(function)
    row = materialise(inputs.values["arg0"], F32, [last, range(SIZE)])[0]
    column = materialise(inputs.values["arg1"], F32, [range(SIZE), range(7, 8)])[:, 0]
    first = materialise(inputs.values["arg2"], F32, [last, range(7, 8)])[0]
    focused = run_focused(function, inputs, "arg2", (SIZE - 1, 7), SMALL)
    assert focused.doubt is None and focused.shapes["arg2"] == (SIZE, SIZE)
    assert focused.run.results[0].values == np.add.accumulate(np.append(first, row * column))[-1]
    short = run_focused(
        tiled_matmul(SIZE, 64, rows=SIZE - 1), inputs, "arg2", (SIZE - 1, 7), SMALL, trace=True
    )
    trace = short.run.results[0].trace()
    assert (trace.value, trace.source.key, trace.source.cell) == (first[0], "arg2", (SIZE - 1, 7))


def test_a_fault_in_the_last_tile_is_found_without_running():
    function = tiled_matmul(1 << 20 | 1, 64, clamp=False)
    fault = run_focused(function, seeded(function), limits=SMALL).run.fault
    assert (fault.kind, fault.iteration) == (Fault.OUT_OF_BOUNDS, (("%i", 1 << 20), ("%j", 0)))


def test_a_race_or_a_gather_in_the_skipped_part_is_a_doubt():
    for parallel, words in ((True, "may race"), (False, "may fault")):
        program = Program()
        array, table = program.argument(F32, 1 << 30), program.argument(INDEX, 1 << 30)
        with program.nest([1 << 30], [parallel]) as (index,):
            target = index // 2 if parallel else program.load(table, [index])
            program.store(program.constant(F32, 1), array, [target])
        function = program.finish()
        assert words in run_focused(function, seeded(function), limits=SMALL).doubt


def test_a_private_copy_of_a_tile_keeps_no_other_iteration():
    program = Program()
    array = program.argument(F32, 1 << 36)
    with program.nest([1 << 30], [True]) as (tile,):
        window = program.view(array, [tile * 64], [ViewAxis(64, 0)])
        copy = program.clone(window)
        with program.nest([64]) as index:
            program.store(program.apply("negf", program.load(copy, index)), copy, index)
        program.copy(copy, window)
    function = program.finish()
    inputs = seeded(function)
    focused = run_focused(function, inputs, "arg0", (1 << 35,), SMALL)
    (given,) = materialise(inputs.values["arg0"], F32, [range(1 << 35, (1 << 35) + 1)])
    assert (focused.doubt, focused.run.results[0].values) == (None, -given)
