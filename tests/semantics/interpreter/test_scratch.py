from dataclasses import replace

import pytest

from semantics.core.expressions import equal
from semantics.core.program import Fault, Storage
from semantics.core.types import F32
from semantics.interpreter.execution import run
from semantics.interpreter.outcome import Limits
from semantics.interpreter.scratch import privatised
from tests.semantics.interpreter.programs import Program, RandomProgram, assert_same_run, seeded


def row_sums(rows, *, cells=1, once=False, parallel=False, ending=lambda program, scratch: None):
    """Sums each row in a scratch buffer, which is cleared for each row or only `once`."""
    program = Program()
    matrix, sums = program.argument(F32, rows, 8), program.argument(F32, rows)
    scratch = program.allocate(F32, [cells], Storage.HEAP)
    with program.nest([rows], [parallel]) as (i,):
        with program.when(equal(i, 0) if once else 1), program.nest([cells]) as cell:
            program.store(program.constant(F32, 0), scratch, cell)
        with program.nest([8]) as (j,):
            total = program.apply("addf", program.load(scratch, [j % cells]), program.load(matrix, [i, j]))
            program.store(total, scratch, [j % cells])
        program.store(program.load(scratch, [0]), sums, [i])
    return program.finish(*filter(None, [ending(program, scratch)]))


def check_against_the_stepper(function):
    found = run(function, seeded(function))
    assert_same_run(found, run(function, seeded(function), vectorise=False))
    return found


@pytest.mark.parametrize("cells", [1, 4])
def test_a_loop_that_reuses_a_scratch_buffer_takes_few_steps(cells):
    function = row_sums(20_000, cells=cells)
    assert run(function, seeded(function), Limits(steps=10_000)).completed
    assert len(check_against_the_stepper(row_sums(50, cells=cells)).leaks) == 1


def test_a_value_that_an_earlier_iteration_left_is_kept():
    function = row_sums(50, once=True)
    assert privatised(function)
    assert not check_against_the_stepper(function).final["arg1"].poison.any()


def test_sharing_it_between_parallel_iterations_is_still_a_race():
    assert check_against_the_stepper(row_sums(50, parallel=True)).fault.kind is Fault.RACE


@pytest.mark.parametrize(
    "ending",
    [
        lambda program, scratch: program.free(scratch),
        lambda program, scratch: program.free(scratch) or program.free(scratch),
        lambda program, scratch: program.free(scratch) or program.load(scratch, [0]),
        lambda program, scratch: program.load(scratch, [0]),
        lambda _, scratch: scratch,
    ],
)
def test_what_follows_the_loop_sees_the_shared_buffer(ending):
    check_against_the_stepper(row_sums(50, ending=ending))


class WithScratch(RandomProgram):
    """Each loop gets a buffer of its own, allocated in front of it and perhaps cleared in each iteration."""

    def random_loop(self, scope):
        inner = scope.inner()
        inner.arrays.append(scratch := self.allocate(F32, [self.random.randint(1, 2)], Storage.HEAP))
        with self.nest([self.random.randint(1, 5)], [self.chance(0.1)]) as counters:
            with self.when(equal(counters[0], 0) if self.chance(0.3) else 1):
                for cell in range(self.sizes(scratch)[0]):
                    self.store(self.value(scope.inner(*counters), F32), scratch, [cell])
            self.statements_in(inner.inner(*counters), 3)


def test_random_programs_run_as_they_do_without_private_copies():
    programs = [each for each in map(WithScratch, range(200)) if privatised(each.function)]
    assert len(programs) >= 100
    for each in programs:
        found, expected = (run(each.function, each.inputs, vectorise=fast) for fast in (True, False))
        # Ops whose results are never shown leave notes only if their operands are not poison.
        assert_same_run(replace(found, choices=expected.choices, inexact=expected.inexact), expected)
