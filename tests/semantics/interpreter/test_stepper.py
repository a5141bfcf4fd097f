from __future__ import annotations

import math

import numpy as np
import pytest

from semantics.core import program as core
from semantics.core.expressions import Var, at_most
from semantics.core.program import Axis, Effect, Fault, Property, Storage, ViewAxis
from semantics.core.types import BOOL, F32, INDEX
from semantics.interpreter.execution import run
from semantics.interpreter.inputs import Inputs, World
from semantics.interpreter.outcome import Freedom, Limits
from semantics.interpreter.provenance import Given, Uninitialised
from tests.semantics.interpreter.programs import I8, I32, Program, seeded


def outcome(program, *results, **options):
    function = program.finish(*results)
    return run(function, seeded(function), **options)


def part(program, array, start, size, stride=1):
    return program.view(array, [start], [ViewAxis(size, 0, stride)])


def freed(program):
    program.free(array := program.allocate(F32, [4], Storage.HEAP))
    return array


def stale(program, array, change):
    token = program.watch(part(program, array, 0, 2))
    change()
    program.emit(core.Unchanged(program.origin, token))


def zero(program):
    return program.constant(F32, 0)


FAULTS = [
    (Fault.OUT_OF_BOUNDS, lambda p, a: p.load(part(p, a, 0, 2), [2])),
    (Fault.OUT_OF_BOUNDS, lambda p, a: p.store(zero(p), a, [-1])),
    (Fault.OUT_OF_BOUNDS, lambda p, a: p.load(p.reinterpret(a, 3, [2], [1]), [1])),
    (Fault.OUT_OF_BOUNDS, lambda p, a: p.clone(p.reinterpret(a, 3, [2], [1]))),
    (Fault.NEGATIVE_SIZE, lambda p, a: p.allocate(F32, [-1])),
    (Fault.SIZE_MISMATCH, lambda p, a: p.copy(a, p.allocate(F32, [3]))),
    (Fault.USE_AFTER_FREE, lambda p, a: p.load(freed(p), [0])),
    (Fault.USE_AFTER_FREE, lambda p, a: p.copy(a, freed(p))),
    (Fault.INVALID_FREE, lambda p, a: p.free(freed(p))),
    (Fault.INVALID_FREE, lambda p, a: p.free(p.allocate(F32, [1], Storage.STACK))),
    (Fault.WRITE_TO_CONSTANT, lambda p, a: p.store(zero(p), p.table(F32, [4], "weights"), [0])),
    (Fault.WRITE_TO_CONSTANT, lambda p, a: p.copy(a, p.clone(a, read_only=True))),
    (Fault.OVERLAPPING_COPY, lambda p, a: p.copy(part(p, a, 0, 2), part(p, a, 0, 2, 2))),
    (Fault.BAD_STEP, lambda p, a: p.loop([Axis(Var(), 0, 0, 0)], lambda _: [])),
    (Fault.POISON_USE, lambda p, a: p.load(a, [p.load(p.allocate(INDEX, []), [])])),
    (Fault.STALE_TENSOR, lambda p, a: stale(p, a, lambda: p.store(zero(p), a, [1]))),
    (Fault.STALE_TENSOR, lambda p, a: stale(p, a, lambda: p.free(a))),
    (None, lambda p, a: stale(p, a, lambda: p.store(zero(p), a, [2]))),
    (None, lambda p, a: p.copy(a, a)),
    (None, lambda p, a: p.copy(part(p, a, 0, 2, 2), part(p, a, 1, 2, 2))),
    (None, lambda p, a: p.clone(part(p, a, 9, 0))),
    (None, lambda p, a: p.free(p.allocate(F32, [1], Storage.STACK), scope_exit=True)),
]


@pytest.mark.parametrize("trace", [False, True])
@pytest.mark.parametrize(("kind", "build"), FAULTS)
def test_undefined_behaviour(kind, build, trace):
    program = Program()
    build(program, program.argument(F32, 4))
    fault = outcome(program, trace=trace).fault
    assert (fault and fault.kind) == kind


def test_a_fault_names_its_bound_and_iteration():
    program, counter = Program(), Var(INDEX, "%i")
    program.loop(
        [Axis(counter, 1, 9, 3)],
        lambda _: program.require(at_most(counter, 5), Fault.ASSERTION, "{} is over {}", counter, 5) or [],
    )
    fault = outcome(program).fault
    assert (fault.message, fault.iteration) == ("7 is over 5", (("%i", 7),))


def test_use_after_free_names_the_free():
    program = Program()
    fault = outcome(program, freed(program)).fault
    assert (fault.kind, fault.cause.line) == (Fault.USE_AFTER_FREE, 2)


@pytest.mark.parametrize(("parallel", "races"), [((True, False), False), ((False, True), True)])
def test_only_parallel_axes_race(parallel, races):
    program = Program()
    array = program.argument(F32, 2)
    with program.nest([2, 2], parallel) as (row, _):
        program.store(zero(program), array, [row])
    assert (outcome(program).fault is not None) == races


def test_a_race_names_both_iterations_and_the_cell():
    program, counter = Program(), Var(INDEX, "%i")
    array = program.argument(F32, 9)
    program.loop(
        [Axis(counter, 2, 7, 4, parallel=True)],
        lambda _: program.store(program.load(array, [counter - 2]), array, [counter + 2]) or [],
    )
    fault = outcome(program).fault
    assert (fault.kind, fault.cell) == (Fault.RACE, (4,))
    assert [(each.iteration, each.writes) for each in fault.race] == [
        ((("%i", 2),), True),
        ((("%i", 6),), False),
    ]


def test_an_affine_overflow_is_excluded_before_and_wraps_after():
    program = Program()
    function = program.finish(program.let(program.scalar(INDEX) * 2 // 2, affine=True))
    inputs = Inputs({"arg0": np.array(1 << 62)})
    assert run(function, inputs).fault.kind is Fault.EXCLUDED
    assert run(function, inputs, after=True).results[0].values == -(1 << 62)


def test_poison_spreads_but_select_ignores_what_it_does_not_pick():
    program = Program()
    value, poison = zero(program), program.poison(F32)
    picked = program.apply("select", program.constant(BOOL, 1), value, poison)
    results = outcome(program, program.apply("mulf", value, poison), picked).results
    assert [bool(each.poison) for each in results] == [True, False]


def test_collapse_ignores_the_stride_of_a_unit_dimension():
    program = Program()
    column = program.view(program.argument(I32, 3, 3), [0, 1], [ViewAxis(3, 0), ViewAxis(1, 1)])
    function = program.finish(program.collapse(column, [[0, 1]]))
    assert run(function, Inputs({"arg0": np.arange(9).reshape(3, 3)})).results[0].values.tolist() == [1, 4, 7]


def test_a_view_of_bytes():
    program = Program()
    raw = program.allocate(I8, [6])
    program.store(
        program.constant(I32, 0x04030201),
        program.reinterpret(raw, 0, [1], [1], element=I32, byte_shift=1),
        [0],
    )
    (result,) = outcome(program, raw).results
    assert result.values[1:5].tolist() == [1, 2, 3, 4]
    assert result.poison.tolist() == [True, False, False, False, False, True]


def test_leaks_and_shared_storage():
    program = Program()
    argument = program.argument(F32, 4)
    with program.nest([3]):
        program.allocate(F32, [2], Storage.HEAP)
    freed(program)
    found = outcome(program, program.clone(argument, Storage.HEAP), part(program, argument, 1, 2))
    assert [(each.count, each.bytes) for each in found.leaks] == [(3, 24)]
    assert (found.shares[0].storage, found.shares[1].name) == (Storage.HEAP, "arg0")


def call(program, name, effect, *operands, written=()):
    program.emit(core.Event(program.origin, name, effect, operands, (result := Var(F32),), ((),), written))
    return result


def test_answers_depend_on_the_name_and_count_alone():
    def answers(*names):
        program = Program()
        function = program.finish(*[call(program, name, Effect.EXTERNAL) for name in names])
        return [float(each.values) for each in run(function, Inputs({})).results]

    first, second, third = answers("a", "b", "a")
    assert answers("b", "a", "a") == [second, first, third]
    assert len(set(answers(*"a" * 9))) > 1


def test_an_event_shows_a_snapshot_and_writes():
    program = Program()
    array = program.argument(I32, 2)
    call(program, "f", Effect.EXTERNAL, array, written=(0,))
    world = World(answers={("f", 0, "operand0"): np.array([8, 9])})
    found = run(program.finish(), Inputs({"arg0": np.array([1, 2])}, world=world))
    assert found.events[0].operands[0].values.tolist() == [1, 2]
    assert found.final["arg0"].values.tolist() == [8, 9]


def test_a_pure_event_is_a_function_of_its_operands():
    program = Program()
    numbers = [program.constant(F32, each) for each in (*range(8), *range(8))]
    found = outcome(program, *[call(program, "f", Effect.PURE, each) for each in numbers])
    values = [float(each.values) for each in found.results]
    assert values[:8] == values[8:] and len(set(values)) > 1 and not found.events


def address(program):
    return program.inspect(program.allocate(F32, [1]), Property.ADDRESS)


def through_memory(program, value):
    program.store(value, cell := program.allocate(INDEX, []), [])
    return program.load(cell, [])


@pytest.mark.parametrize(
    ("freedom", "build"),
    [
        (Freedom.ZERO_SIGN, lambda p: p.apply("maxnumf", zero(p), p.constant(F32, -0.0))),
        (None, lambda p: p.apply("maxnumf", zero(p), zero(p))),
        (Freedom.NAN_BITS, lambda p: p.apply("bitcast", p.apply("divf", zero(p), zero(p)), type=I32)),
        (None, lambda p: p.apply("bitcast", p.constant(F32, math.nan), type=I32)),
        (Freedom.LICENCE, lambda p: p.apply("addf", zero(p), zero(p), flags=frozenset({"nsz"}))),
        (Freedom.ADDRESS, address),
        (Freedom.ADDRESS, lambda p: p.apply("slt", through_memory(p, address(p)), address(p))),
        (None, lambda p: p.apply("eq", through_memory(p, address(p)), address(p))),
    ],
)
def test_open_choices(freedom, build):
    program = Program()
    assert {each.freedom for each in outcome(program, build(program)).choices} == {freedom} - {None}


def test_inexact_operands_are_compared_as_sets():
    def applied(*numbers):
        program = Program()
        results = [program.apply("exp", program.constant(F32, each)) for each in numbers]
        return outcome(program, *results).inexact["exp f32"].tolist()

    assert applied(1, 2) == applied(2, 1, 2) != applied(1, 3)


@pytest.mark.parametrize("limits", [Limits(steps=100), Limits(seconds=0)])
def test_an_endless_loop_is_given_up(limits):
    program = Program()
    program.repeat(lambda _: [program.constant(BOOL, 1)], [])
    assert "takes more than" in outcome(program, limits=limits).gave_up


def test_too_much_memory_is_given_up():
    program = Program()
    assert "bytes" in outcome(program, program.allocate(F32, [1 << 39, 1 << 39])).gave_up


def test_a_trace_shows_the_write_that_was_overwritten():
    program = Program()
    source, target = program.argument(F32, 4), program.allocate(F32, [2])
    program.store(zero(program), target, [1])
    program.store(program.apply("negf", program.load(part(program, source, 2, 2), [1])), target, [1])
    stored = outcome(program, target, trace=True).results[0].trace((1,))
    (loaded,) = stored.source.operands
    assert (stored.source.primitive, loaded.cell, stored.value) == ("negf", (1,), -loaded.value)
    assert isinstance(loaded.source, Given) and (loaded.source.key, loaded.source.cell) == ("arg0", (3,))
    assert stored.overwrote.value == 0 and isinstance(stored.overwrote.overwrote, Uninitialised)


def test_a_traced_run_pays_only_for_what_it_touches():
    program, limits = Program(), Limits(steps=100)
    array = program.argument(F32, 1000, 1000)
    assert outcome(program, array, limits=limits, trace=True).results[0].trace((3, 4)).cell == (3, 4)
    assert outcome(program, program.clone(array), limits=limits, trace=True).gave_up
