"""Hand-built and random core functions."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from semantics.core import program as core
from semantics.core.builder import Builder
from semantics.core.expressions import Expr, Var, at_most, equal, maximum, minimum
from semantics.core.program import Axis, Block, Fault, Function, Origin, Parameter, Passing, Storage, ViewAxis
from semantics.core.types import F32, INDEX, Array, Int, Type
from semantics.interpreter.inputs import Generated, Inputs, Pattern, Placement, Rule
from semantics.interpreter.outcome import Contents, Run

I8, I32 = Int(8), Int(32)


class Program(Builder):
    """Gives each statement a line of its own."""

    def __init__(self) -> None:
        super().__init__(Origin("test.op", 1))
        self.parameters: list[Parameter] = []

    def emit(self, statement: core.Statement) -> None:
        super().emit(statement)
        self.origin = Origin("test.op", self.origin.line + 1)

    def argument(self, element: Type, *shape: int, passing: Passing = Passing.MEMREF, **layout) -> Var:
        key = f"arg{len(self.parameters)}"
        variable = Var(element if passing is Passing.SCALAR else Array(element, len(shape)), f"%{key}")
        self.parameters.append(Parameter(variable, key, passing, str(variable.type), shape, **layout))
        return variable if passing is Passing.SCALAR else self.declare(variable, shape)

    def scalar(self, kind: Type) -> Var:
        return self.argument(kind, passing=Passing.SCALAR)

    def finish(self, *results: Var) -> Function:
        body = Block(tuple(self.statements), results)
        return Function("f", Origin("func.func", 1), tuple(self.parameters), body, self.origin)


def seeded(function: Function, seed: int = 0, **placements: Placement) -> Inputs:
    rule = Rule(Pattern.REALS, seed)
    values = {each.key: Generated(each.shape, rule.salted(each.key)) for each in function.parameters}
    return Inputs(values, placements)


def assert_same_contents(one: Contents | None, other: Contents | None) -> None:
    assert (one is None) == (other is None)
    if one is not None:
        np.testing.assert_array_equal(one.poison, other.poison)
        mine, theirs = one.values[~one.poison], other.values[~one.poison]
        np.testing.assert_array_equal(mine, theirs)
        np.testing.assert_array_equal(np.signbit(mine[mine == 0]), np.signbit(theirs[mine == 0]))


def assert_same_run(one: Run, other: Run) -> None:
    assert one.gave_up is other.gave_up is None
    assert (one.fault is None) == (other.fault is None), (one.fault, other.fault)
    if one.fault:
        # Races are looked for in batches, so a program with several faults may show either.
        assert one.fault == other.fault or Fault.RACE in (one.fault.kind, other.fault.kind)
        return
    for mine, theirs in zip(
        (*one.results, *one.final.values()), (*other.results, *other.final.values()), strict=True
    ):
        assert_same_contents(mine, theirs)
    assert one.choices == other.choices
    assert {name: each.tolist() for name, each in one.inexact.items()} == {
        name: each.tolist() for name, each in other.inexact.items()
    }
    assert set(one.allocations) == set(other.allocations)
    assert set(one.leaks) == set(other.leaks)


@dataclass
class Scope:
    counters: list[Var] = field(default_factory=list)
    arrays: list[Var] = field(default_factory=list)
    scalars: list[Var] = field(default_factory=list)
    tokens: list[Var] = field(default_factory=list)

    def inner(self, *counters: Var) -> Scope:
        return Scope([*self.counters, *counters], [*self.arrays], [*self.scalars], [*self.tokens])


class RandomProgram(Program):
    """Loop nests with every kind of statement. Most accesses are in bounds and many loops independent."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self.random = random.Random(seed)
        shapes = [(F32, 9, 9), (F32, 9, 9), (F32, 5, 5, 5), (I32, 9, 9), (F32, 30)]
        scope = Scope(arrays=[self.argument(*shape) for shape in shapes], scalars=[self.scalar(F32)])
        for _ in range(self.random.randint(1, 2)):
            self.statements_in(scope, self.random.randint(0, 2))
            self.random_loop(scope)
        for token in scope.tokens:
            self.emit(core.Unchanged(self.origin, token))
        self.function = self.finish(scope.arrays[-1], scope.scalars[-1])
        shared = {"arg0": Placement("s"), "arg1": Placement("s", self.random.choice([0, 1, 9, 80]))}
        self.inputs = seeded(self.function, seed, **(shared if self.chance(0.1) else {}))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def whole(self, scope: Scope) -> Expr:
        if not scope.counters:
            return self.random.randint(0, 2)
        one, other = self.random.choices(scope.counters, k=2)
        match self.random.randrange(9):
            case 0:
                return one + self.random.choice([-1, 1, 2])
            case 1:
                return one * 2 + other
            case 2:
                return self.let(one // 2 + other % 3, affine=True)
            case 3:
                return self.apply(self.random.choice(["addi", "muli", "subi", "minsi"]), one, other)
            case 4:
                return self.value(scope, I32) % 4
        return one

    def index(self, scope: Scope, array: Var) -> list[Expr]:
        unused, index = self.random.sample(scope.counters, len(scope.counters)), []
        for size in self.sizes(array):
            subscript = unused.pop() if unused and self.chance(0.8) else self.whole(scope)
            safe = isinstance(size, int) and size >= 5 and subscript in scope.counters
            index.append(subscript if safe or self.chance(0.03) else subscript % size)
        return index

    def value(self, scope: Scope, kind: Type, depth: int = 2) -> Var:
        known = [each for each in scope.scalars if each.type == kind]
        arrays = [each for each in scope.arrays if each.array.element == kind]
        choice = self.random.randrange(9 if depth else 4)
        if choice == 0 and known:
            return self.random.choice(known)
        if choice == 1:
            number = self.let(self.random.choice(scope.counters or [0]), I32)
            return number if kind == I32 else self.apply("sitofp", number, type=kind)
        if choice < 4:
            array = self.random.choice(arrays)
            return self.load(array, self.index(scope, array))
        left, right = self.value(scope, kind, depth - 1), self.value(scope, kind, depth - 1)
        if choice == 4:
            return self.apply("select", self.apply("olt" if kind == F32 else "slt", left, right), left, right)
        names = "addf subf mulf divf maxnumf copysign atan2" if kind == F32 else "addi muli divsi shli xori"
        flags = frozenset(
            {self.random.choice(["nnan", "reassoc"])} if kind == F32 and self.chance(0.1) else ()
        )
        return self.apply(self.random.choice(names.split()), left, right, flags=flags)

    def condition(self, scope: Scope) -> Expr:
        if self.chance(0.3):
            return self.apply("olt", self.value(scope, F32, 0), self.value(scope, F32, 0))
        return self.random.choice([at_most, equal])(self.whole(scope), self.whole(scope) + self.chance(0.5))

    def slice_of(self, scope: Scope, array: Var, sizes: Sequence[Expr]) -> Var:
        offsets = [
            minimum(at * self.random.choice([1, 1, 2]), limit - size)
            for at, limit, size in zip(self.index(scope, array), self.sizes(array), sizes, strict=True)
        ]
        for offset in offsets:
            self.require(at_most(0, offset), Fault.OUT_OF_BOUNDS, "the offset is {}", offset)
        return self.view(array, offsets, [ViewAxis(size, at) for at, size in enumerate(sizes)])

    def small_sizes(self, scope: Scope, rank: int) -> list[Expr]:
        return [
            self.whole(scope) % 2 + 1 if self.chance(0.2) else self.random.randint(1, 2) for _ in range(rank)
        ]

    def statements_in(self, scope: Scope, count: int) -> None:
        kinds = [self.random_store] * 5 + [self.random_loop] * 3 * (len(scope.counters) < 3)
        kinds += [
            self.random_if,
            self.random_view,
            self.random_temporary,
            self.random_copy,
            self.random_rarity,
            self.random_reduction,
        ]
        for _ in range(count):
            self.random.choice(kinds)(scope)

    def random_store(self, scope: Scope) -> None:
        array = self.random.choice(scope.arrays)
        index, value = self.index(scope, array), self.value(scope, array.array.element)
        if array.array.element == F32 and self.chance(0.4):
            value = self.apply("addf", self.load(array, index), value)
        self.store(value, array, index)

    def random_loop(self, scope: Scope) -> None:
        parallel = self.chance(0.25)
        axes = [
            Axis(
                Var(INDEX, f"%i{len(scope.counters) + at}"),
                self.random.choice([0, 0, 1]),
                minimum(self.whole(scope) + 1, 5) if self.chance(0.25) else self.random.randint(2, 5),
                self.random.choice([1, 1, 1, 2]),
                parallel and self.chance(0.7),
            )
            for at in range(self.random.choice([1, 1, 2]))
        ]
        initial = [self.value(scope, F32, 0)] if self.chance(0.15) else []
        initial += [self.random.choice(scope.arrays[:2])] if self.chance(0.15) else []

        def body(carried: Sequence[Var]) -> list[Var]:
            inner = scope.inner(*(axis.variable for axis in axes))
            self.adopt(inner, carried)
            self.statements_in(inner, self.random.randint(1, 3))
            return [self.successor(inner, each) for each in carried]

        self.adopt(scope, self.loop(axes, body, initial))

    def random_reduction(self, scope: Scope) -> None:
        array, counter = self.random.choice(scope.arrays), Var(INDEX, "%k")
        kind, index = array.array.element, self.index(scope, array)
        name = self.random.choice(["addf", "mulf", "maximumf", "subf"] if kind == F32 else ["addi", "minui"])

        def body(carried: Sequence[Var]) -> list[Var]:
            term = self.value(scope.inner(counter), kind, 1)
            total = self.apply(name, carried[0] if carried else self.load(array, index), term)
            if not carried:
                self.store(total, array, index)
            return [total][: len(carried)]

        initial = [self.value(scope, kind, 0)] if self.chance(0.5) else []
        for total in self.loop([Axis(counter, 0, self.random.randint(1, 5))], body, initial):
            self.store(total, array, index)

    def adopt(self, scope: Scope, variables: Sequence[Var]) -> None:
        for each in variables:
            (scope.arrays if isinstance(each.type, Array) else scope.scalars).append(each)

    def successor(self, scope: Scope, carried: Var) -> Var:
        if isinstance(carried.type, Array):
            return self.random.choice([carried, carried, scope.arrays[1]])
        return self.apply("addf", carried, self.value(scope, F32))

    def random_if(self, scope: Scope) -> None:
        def branch() -> list[Var]:
            inner = scope.inner()
            self.statements_in(inner, self.random.randint(0, 1))
            return [self.value(inner, F32)]

        self.adopt(scope, self.branch(self.condition(scope), branch, branch))

    def random_view(self, scope: Scope) -> None:
        array = self.random.choice(scope.arrays[:5])
        scope.arrays.append(self.slice_of(scope, array, self.small_sizes(scope, array.array.rank)))

    def random_temporary(self, scope: Scope) -> None:
        sizes, storage = self.small_sizes(scope, 2), self.random.choice([Storage.HEAP, Storage.VALUE])
        if self.chance(0.5):
            array = self.clone(self.slice_of(scope, scope.arrays[0], sizes), storage)
        else:
            array = self.allocate(F32, sizes, storage)
            with self.nest(sizes) as index:
                self.store(self.value(scope.inner(*index), F32), array, index)
        inner = scope.inner()
        inner.arrays += [array, self.collapse(array, [[0, 1]])] * 3
        self.statements_in(inner, 2)
        if storage is Storage.HEAP and self.chance(0.7):
            self.free(array)
        if self.chance(0.05):
            scope.arrays.append(array)

    def random_copy(self, scope: Scope) -> None:
        sizes = self.small_sizes(scope, 2)
        source, target = (self.slice_of(scope, self.random.choice(scope.arrays[:2]), sizes) for _ in range(2))
        self.copy(source, source if self.chance(0.1) else target)

    def random_rarity(self, scope: Scope) -> None:
        match self.random.randrange(7):
            case 0:
                scope.tokens.append(self.watch(self.random.choice(scope.arrays)))
            case 1 if scope.tokens:
                self.emit(core.Unchanged(self.origin, self.random.choice(scope.tokens)))
            case 2:
                scope.arrays.append(self.allocate(F32, [5, 5]))
            case 3:
                scope.arrays.append(self.table(F32, [5], np.arange(5, dtype=np.float32)))
            case 4:
                raw = self.allocate(I8, [112], Storage.HEAP)
                shift = maximum(self.whole(scope), 0) % 4 * 4
                scope.arrays += [self.reinterpret(raw, 0, [5, 5], [5, 1], element=F32, byte_shift=shift)] * 3
            case 5:
                scope.arrays.append(self.reinterpret(scope.arrays[4], self.whole(scope) + 2, [5, 5], [1, 5]))
            case 6:
                test = self.let(self.condition(scope), Int(1))
                scope.arrays.append(self.apply("select", test, *scope.arrays[:2]))


def tiled_matmul(size: int, tile: int, *, rows: int | None = None, clamp: bool = True) -> Function:
    """`arg2 += arg0 * arg1` in parallel tiles, over the first `rows` rows."""
    program = Program()
    left, right, out = (program.argument(F32, size, size) for _ in range(3))
    corner = Var(INDEX, "%i"), Var(INDEX, "%j")

    def body(_: Sequence[Var]) -> list[Var]:
        limits = rows or size, size
        sizes = [
            minimum(limit - at, tile) if clamp else tile for at, limit in zip(corner, limits, strict=True)
        ]
        for at, extent in zip(corner, sizes, strict=True):
            program.require(
                at_most(at + extent, size), Fault.OUT_OF_BOUNDS, "the tile ends at {}", at + extent
            )
        window = program.view(out, corner, [ViewAxis(extent, at) for at, extent in enumerate(sizes)])
        with program.nest([*sizes, size], [True, True, False]) as (i, j, k):
            term = program.apply(
                "mulf", program.load(left, [corner[0] + i, k]), program.load(right, [k, corner[1] + j])
            )
            program.store(program.apply("addf", program.load(window, [i, j]), term), window, [i, j])
        return []

    program.loop([Axis(corner[0], 0, rows or size, tile, True), Axis(corner[1], 0, size, tile, True)], body)
    return program.finish()
