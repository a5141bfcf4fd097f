"""Runs a core function on terms, along one path, and records what it shows."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from semantics.core import program as core
from semantics.core.expressions import Expr, Var, variables
from semantics.core.program import Fault, Origin, Property, Storage
from semantics.core.types import INDEX, Array, Int, Type
from verifier.smt import inputs, memory
from verifier.smt.integers import Exact, between, combine, exact, truth, wrapped
from verifier.smt.machine import Machine, Unreached, scalar
from verifier.smt.memory import Access, Allocation, Window
from verifier.smt.overlap import Starts
from verifier.smt.paths import Abandoned, BeyondBound
from verifier.smt.shapes import Shapes
from verifier.smt.terms import Term


@dataclass(frozen=True, slots=True)
class Shown:
    """A scalar or the contents of an array, as the outside world sees it."""

    origin: Origin
    type: Type
    shape: tuple[int, ...]
    cells: Sequence[Term]


@dataclass(frozen=True, slots=True)
class Occurrence:
    event: core.Event
    operands: tuple[Shown, ...]


@dataclass(frozen=True, slots=True)
class Behaviour:
    results: tuple[Shown, ...]
    events: tuple[Occurrence, ...]
    arguments: Mapping[str, Window]


@dataclass(slots=True, eq=False)
class _Watch:
    window: Window
    since: int
    """A position in the machine's log."""


Value = Term | Window | _Watch


class Execution:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._terms = machine.terms
        self._values: dict[Var, Any] = {}
        self._events: list[Occurrence] = []
        self._addresses: dict[Allocation, Term] = {}
        self._repeats = 1
        """How often the current statement is expected to run."""

    def run(self, function: core.Function, shapes: Shapes, starts: Starts) -> Behaviour:
        """Raises `Unreached` if the function is undefined all along the path."""
        self._machine.origin = function.origin
        arguments: dict[str, Window] = {}
        values = inputs.arguments(self._machine, function, shapes, starts)
        for parameter, value in zip(function.parameters, values, strict=True):
            self._values[parameter.variable] = value
            if isinstance(value, Window):
                arguments[parameter.key] = value
        self._block(function.body)
        self._machine.origin = function.returned
        return Behaviour(tuple(map(self._shown, function.body.results)), tuple(self._events), arguments)

    def _shown(self, variable: Var) -> Shown:
        value = self._values[variable]
        if isinstance(value, Window):
            return Shown(value.allocation.origin, variable.type, value.shape, self._machine.contents(value))
        return Shown(self._machine.origin, variable.type, (), (value,))

    def _term(self, variable: Var) -> Term:
        term: Term = self._values[variable]
        return self._machine.route.known.get(term, term)

    def _number(self, expression: Expr, affine: list[Exact] | None = None) -> Exact:
        """With `affine`, poison is no fault, and the parts that must fit in 64 bits are appended to it.

        In *after* those are the ones for which exact arithmetic and the compiled, wrapping kind would differ.
        """
        if isinstance(expression, int):
            return expression
        terms = self._terms
        if isinstance(expression, Var):
            term = self._term(expression)
            if term.may_be_poison:
                if affine is None:
                    self._machine.require(terms.negation(terms.is_poison(term)), Fault.POISON_USE)
                term = terms.freeze(term)
            return exact(term)
        left, right = self._number(expression.left, affine), self._number(expression.right, affine)
        result = combine(terms, expression.operator, left, right)
        if affine is not None and not self._machine.after:
            affine.append(result)
        elif affine is not None and expression.operator not in ("+", "*"):
            affine += (left, right)
        return result

    def _numbers(self, expressions: Iterable[Expr]) -> tuple[Exact, ...]:
        return tuple(map(self._number, expressions))

    def _shape(self, sizes: Iterable[Expr]) -> tuple[int, ...]:
        return tuple(map(self._machine.size, self._numbers(sizes)))

    def _block(self, block: core.Block) -> list[Value]:
        machine, values = self._machine, self._values
        machine.solver.spend(len(block.statements) + 1)
        for statement in block.statements:
            machine.origin = statement.origin
            value = _RULES[type(statement)](self, statement)
            if value is not None:
                values[statement.result] = value  # type: ignore[union-attr]
        return [values[each] for each in block.results]

    def _bind(self, names: Sequence[Var], values: Iterable[Value]) -> None:
        self._values.update(zip(names, values, strict=True))

    def _constant(self, statement: core.Constant) -> Value:
        return self._terms.constant(scalar(statement.result.type), statement.value)

    def _apply(self, statement: core.Apply) -> Value:
        kind = statement.result.type
        if not isinstance(kind, Array):
            operands = list(map(self._term, statement.operands))
            return self._terms.apply(statement.primitive, operands, kind, statement.flags)
        if statement.primitive != "select" or self._term(statement.operands[0]).may_be_poison:
            raise Abandoned("an array may be poison as a whole")
        return self._merged(*(self._values[each] for each in statement.operands))

    def _merged(self, condition: Term, chosen: Value, otherwise: Value) -> Value:
        if isinstance(chosen, Term) and isinstance(otherwise, Term):
            return self._terms.select(condition, chosen, otherwise)
        return chosen if chosen == otherwise or self._machine.route.decide(condition) else otherwise

    def _let(self, statement: core.Let) -> Value:
        terms, kind = self._terms, statement.result.type
        assert isinstance(kind, Int)
        if not statement.affine:
            return wrapped(terms, self._number(statement.value), kind)
        parts: list[Exact] = []
        result = wrapped(terms, self._number(statement.value, parts), kind)
        poison = terms.any_of(*(terms.is_poison(self._values[each]) for each in variables(statement.value)))
        fits = terms.all_of(*(between(terms, INDEX.lowest, each, INDEX.highest) for each in parts))
        self._machine.require(terms.any_of(poison, fits), Fault.EXCLUDED)
        return terms.select(poison, terms.poison(kind), result)

    def _require(self, statement: core.Require) -> None:
        self._machine.require(truth(self._terms, self._number(statement.condition)), statement.fault)

    def _allocate(self, statement: core.Allocate) -> Value:
        poison = self._terms.poison(scalar(statement.result.array.element))
        return self._machine.allocate(
            poison.type, self._shape(statement.sizes), statement.storage, lambda _: poison
        )

    def _table(self, statement: core.Table) -> Value:
        return inputs.table(self._machine, statement)

    def _clone(self, statement: core.Clone) -> Value:
        clone = self._machine.clone(self._values[statement.source], statement.storage)
        clone.allocation.read_only = statement.read_only
        return clone

    def _free(self, statement: core.Free) -> None:
        self._machine.free(self._values[statement.array].allocation, scope_exit=statement.scope_exit)

    def _view(self, statement: core.View) -> Value:
        source: Window = self._values[statement.source]
        strides = tuple(
            0
            if axis.source is None
            else combine(self._terms, "*", self._number(axis.stride), source.strides[axis.source])
            for axis in statement.axes
        )
        offset = source.position(self._terms, self._numbers(statement.offsets))
        shape = self._shape(axis.size for axis in statement.axes)
        return replace(source, offset=offset, shape=shape, strides=strides)

    def _collapse(self, statement: core.Collapse) -> Value:
        source: Window = self._values[statement.source]
        shape, strides = [], []
        for group in statement.groups:
            moving = [each for each in group if source.shape[each] != 1] or [group[-1]]
            for outer, inner in itertools.pairwise(moving if source.size else ()):
                if source.strides[outer] != combine(
                    self._terms, "*", source.strides[inner], source.shape[inner]
                ):
                    raise Abandoned("a collapsed view may not be contiguous")
            shape.append(math.prod(source.shape[each] for each in group))
            strides.append(source.strides[moving[-1]])
        return replace(source, shape=tuple(shape), strides=tuple(strides))

    def _laid_out(self, array: Var) -> Window:
        window: Window = self._values[array]
        if not window.allocation.layout_known:
            raise Abandoned("the layout of an argument is read")
        return window

    def _reinterpret(self, statement: core.Reinterpret) -> Value:
        if statement.byte_shift is not None:
            raise Abandoned("views of bytes are not unrolled")
        allocation, offset = self._laid_out(statement.source).allocation, self._number(statement.offset)
        shape, strides = self._shape(statement.sizes), self._numbers(statement.strides)
        return Window(allocation, offset, shape, strides, contained=False)

    def _inspect(self, statement: core.Inspect) -> Value:
        number: Exact
        match statement.property:
            case Property.SIZE:
                number = self._values[statement.array].shape[statement.dimension]
            case Property.STRIDE:
                number = self._laid_out(statement.array).strides[statement.dimension]
            case Property.OFFSET:
                number = self._laid_out(statement.array).offset
            case Property.ADDRESS:
                number = self._address(self._values[statement.array].allocation)
        return wrapped(self._terms, number, INDEX)

    def _address(self, allocation: Allocation) -> Term:
        """Only an argument has the same address on both sides. That of a dead allocation may be reused."""
        machine, terms, addresses = self._machine, self._terms, self._addresses
        if allocation.shared:
            raise Abandoned("the address of an argument that may overlap another is read")
        if allocation not in addresses:
            address = terms.variable(("address", allocation.key or (machine.after, len(addresses))), INDEX)
            machine.note(allocation, changed=True)
            machine.solver.spend(len(addresses))
            for other, taken in addresses.items():
                if allocation.live and other.live:
                    machine.route.assume(terms.negation(memory.same(terms, address, taken)))
            addresses[allocation] = address
        return addresses[allocation]

    def _load(self, statement: core.Load) -> Value:
        window = self._values[statement.array]
        return self._machine.load(window, [self._machine.position(window, self._numbers(statement.index))])[0]

    def _store(self, statement: core.Store) -> None:
        window = self._values[statement.array]
        position = self._machine.position(window, self._numbers(statement.index))
        self._machine.store(window, [position], [self._values[statement.value]])

    def _copy(self, statement: core.Copy) -> None:
        self._machine.copy(self._values[statement.source], self._values[statement.target])

    def _watch(self, statement: core.Watch) -> Value:
        window = self._values[statement.array]
        self._machine.watched.add(window.allocation)
        return _Watch(window, len(self._machine.log))

    def _unchanged(self, statement: core.Unchanged) -> None:
        machine, watch = self._machine, self._values[statement.token]
        machine.check(watch.window.allocation.live, Fault.STALE_TENSOR)
        machine.note(watch.window.allocation, changed=False)
        machine.solver.spend((len(machine.log) - watch.since) // 20)
        written = memory.any_written(machine.solver, machine.log[watch.since :], watch.window)
        machine.require(self._terms.negation(written), Fault.STALE_TENSOR)
        if written is self._terms.false:
            watch.since = len(machine.log)

    def _counters(self, axis: core.Axis) -> Sequence[Exact]:
        machine, terms = self._machine, self._terms
        lower, upper, step = self._numbers((axis.lower, axis.upper, axis.step))
        machine.require(truth(terms, combine(terms, "<=", 1, step)), Fault.BAD_STEP)
        if isinstance(lower, int) and isinstance(upper, int) and isinstance(step, int):
            machine.solver.foresee((upper - lower) // step)
            return range(lower, upper, step)

        def counter(number: int) -> Exact:
            return combine(terms, "+", lower, combine(terms, "*", step, number))

        trips = machine.count(
            lambda number: combine(terms, "==", combine(terms, "<=", upper, counter(number)), 0)
        )
        return list(map(counter, range(trips)))

    def _loop(self, statement: core.Loop) -> None:
        machine, axes = self._machine, statement.axes
        counters = list(map(self._counters, axes))
        carried = [self._values[each] for each in statement.initial]
        parallel = [axis.parallel and len(each) > 1 for axis, each in zip(axes, counters, strict=True)]
        groups: dict[tuple[Exact, ...], list[Access]] = {}
        repeats = self._repeats
        machine.solver.foresee(repeats * math.prod(map(len, counters)) * (len(statement.body.statements) + 1))
        self._repeats *= math.prod(map(len, counters))
        machine.parallel_depth += any(parallel)
        try:
            for point in itertools.product(*counters):
                for axis, counter in zip(axes, point, strict=True):
                    assert isinstance(axis.variable.type, Int)
                    self._values[axis.variable] = wrapped(self._terms, counter, axis.variable.type)
                self._bind(statement.carried, carried)
                start = len(machine.log)
                carried = self._block(statement.body)
                if any(parallel):
                    groups.setdefault(tuple(itertools.compress(point, parallel)), []).extend(
                        machine.log[start:]
                    )
        finally:
            self._repeats = repeats
            machine.parallel_depth -= any(parallel)
        machine.origin = statement.origin
        machine.require(self._terms.negation(memory.any_race(machine.solver, groups.values())), Fault.RACE)
        self._bind(statement.results, carried)

    def _while(self, statement: core.While) -> None:
        machine, open_tests = self._machine, 0
        carried = [self._values[each] for each in statement.initial]
        while open_tests <= machine.bound.most:
            self._bind(statement.carried, carried)
            carried = self._block(statement.body)[1:]
            machine.origin = statement.origin
            again = truth(self._terms, self._number(statement.body.results[0]))
            open_tests += again.value is None
            if not machine.route.decide(self._terms.all_of(machine.guard, again), machine.bound.exhaustive):
                self._bind(statement.results, carried)
                return
        raise BeyondBound

    def _if(self, statement: core.If) -> None:
        machine, terms = self._machine, self._terms
        condition, outer = truth(terms, self._number(statement.condition)), machine.guard
        if (value := machine.route.value(condition)) is not None:
            self._bind(statement.results, self._block(statement.then if value else statement.otherwise))
            return
        arms = []
        for test, block in ((condition, statement.then), (terms.negation(condition), statement.otherwise)):
            machine.guard = terms.all_of(outer, test)
            try:
                if machine.route.value(machine.guard) != 0:
                    arms.append(self._block(block))
            except Unreached:
                continue
            finally:
                machine.guard = outer
        if not arms:
            raise Unreached
        merged = arms[0] if len(arms) == 1 else map(partial(self._merged, condition), *arms)
        self._bind(statement.results, merged)

    def _event(self, statement: core.Event) -> None:
        """Events are compared in order, so the n-th of each side gets the same answers."""
        machine, pure = self._machine, statement.effect is core.Effect.PURE
        if not pure:
            machine.settle_guard()
        operands = tuple(map(self._shown, statement.operands))
        name: Hashable = ("event", len(self._events))
        arguments: list[Term] = []
        if pure:
            name = (statement.name, *(each.shape for each in operands))
            arguments = [cell for each in operands for cell in each.cells]
        else:
            self._events.append(Occurrence(statement, operands))
        for index in statement.written:
            window = self._values[statement.operands[index]]
            if not window.allocation.read_only:
                fresh = partial(
                    inputs.cell, self._terms, (name, "operand", index), arguments, window.allocation.element
                )
                machine.store(window, window.positions(machine.solver), list(map(fresh, range(window.size))))
        for index, result in enumerate(statement.results):
            sizes = statement.shapes[index] if statement.shapes else ()
            if None in sizes and machine.bound.exhaustive:
                raise Abandoned(f"{statement.origin} gives a dynamic size")
            shape = tuple(2 if size is None else size for size in sizes)
            self._values[result] = inputs.unknown(
                machine, (name, "result", index, shape), result.type, shape, Storage.HEAP, arguments
            )


_RULES: Mapping[type, Callable[[Execution, Any], Value | None]] = {
    kind: getattr(Execution, f"_{kind.__name__.lower()}") for kind in core.Statement.__args__
}
