"""Rewrites a function, for given sizes and integer arguments, into a form that intervals can reason about.

In that form there are no views or copies: each load and store names an allocation, with subscripts in terms
of loop counters that go up by one from 0. Every way to fault is a `Require`, a race, or a stated doubt.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from semantics.core import program as core
from semantics.core.expressions import (
    Expr,
    Term,
    Var,
    at_most,
    below,
    ceildiv,
    combine,
    equal,
    negation,
    product,
    substitute,
    variables,
    within,
)
from semantics.core.primitives import POISON_FLAGS, PRIMITIVES
from semantics.core.program import Axis, Block, Fault, Function, Origin, Passing, Property, Statement, Storage
from semantics.core.types import INDEX, Array, Int, holds_arrays
from semantics.interpreter.arguments import checked_input
from semantics.interpreter.inputs import Inputs, materialise
from semantics.interpreter.machine import name_of
from semantics.interpreter.outcome import GaveUpError
from semantics.interpreter.slicing.intervals import Interval, bounds, range_of
from semantics.interpreter.slicing.shapes import Allocation, Shape, derived, entire
from semantics.interpreter.survey import hands_on

_AS_EXPRESSION: dict[str, Callable[..., Expr]] = {
    "addi": lambda left, right: left + right,
    "subi": lambda left, right: left - right,
    "muli": lambda left, right: left * right,
    "minsi": lambda left, right: combine("min", left, right),
    "maxsi": lambda left, right: combine("max", left, right),
    "slt": below,
    "sle": at_most,
    "extsi": lambda value: value,
    "trunci": lambda value: value,
}
_FOR_ANY_WIDTH: dict[str, Callable[..., Expr]] = {
    "eq": equal,
    "ne": lambda left, right: negation(equal(left, right)),
}
_FOR_NATURALS: dict[str, Callable[..., Expr]] = {
    "ult": below,
    "ule": at_most,
    "extui": lambda value: value,
    "minui": _AS_EXPRESSION["minsi"],
    "maxui": _AS_EXPRESSION["maxsi"],
}
_FOR_POSITIVE_DIVISORS: dict[str, Callable[..., Expr]] = {
    **dict.fromkeys(("divsi", "divui", "floordivsi"), lambda left, right: left // right),
    **dict.fromkeys(("remsi", "remui"), lambda left, right: left % right),
    **dict.fromkeys(("ceildivsi", "ceildivui"), ceildiv),
}
_FOR_TRUTHS: dict[str, Callable[..., Expr]] = {
    "andi": lambda left, right: combine("and", left, right),
    "ori": lambda left, right: combine("or", left, right),
    "xori": _FOR_ANY_WIDTH["ne"],
}


@dataclass(slots=True)
class Flat:
    statements: list[Statement] = field(default_factory=list)
    shapes: dict[Var, Shape] = field(default_factory=dict)
    """For each array variable of the original."""
    allocations: dict[Var, Allocation] = field(default_factory=dict)
    counters: dict[Var, Interval] = field(default_factory=dict)
    """Holds every value that each counter takes."""
    loop_values: dict[Var, tuple[str, Expr]] = field(default_factory=dict)
    """The name and value of the original loop variable for each counter."""
    doubts: list[str] = field(default_factory=list)
    """Ways to fault that are no `Require`, and could not be ruled out."""


def flatten(function: Function, inputs: Inputs, after: bool) -> Flat:
    """Gives up on what it cannot express."""
    if inputs.placements:
        raise GaveUpError("arguments with a placement cannot be sliced")
    flattener = _Flattener()
    for parameter in function.parameters:
        flattener.parameter(parameter, inputs, function.origin, after)
    for statement in function.body.statements:
        flattener.statement(statement)
    for result in function.body.results:
        if isinstance(result.type, Array):
            flattener.touch_all(flattener.flat.shapes[result], function.returned)
    flattener.finish()
    return flattener.flat


class _Flattener:
    def __init__(self) -> None:
        self.flat = Flat()
        self._block = self.flat.statements
        self._known: dict[Var, Expr] = {}
        self._poison_sources: dict[Var, frozenset[Var] | None] = {}
        """The inputs that must stay unwritten for a scalar not to be poison; `None` if it may be anyway."""
        self._steering: list[tuple[Origin, Var]] = []

    def parameter(self, parameter: core.Parameter, inputs: Inputs, origin: Origin, after: bool) -> None:
        variable, data = parameter.variable, checked_input(parameter, inputs, origin, after)
        if parameter.passing is not Passing.SCALAR:
            dense = parameter.strides is None and parameter.offset == 0
            self._allocated(Allocation(variable, data.shape, self._block, True, dense=dense))
            self.flat.allocations[variable].freeable = parameter.passing is Passing.MEMREF
            return
        self._poison_sources[variable] = frozenset()
        if isinstance(variable.type, Int):
            self._known[variable] = int(materialise(data, variable.type)[()])

    def finish(self) -> None:
        for origin, variable in self._steering:
            sources = self._poison_sources.get(variable)
            if sources is None or any(self.flat.allocations[each].written for each in sources):
                self.flat.doubts.append(f"{origin} may be steered by poison")

    def _expression(self, expression: Expr, origin: Origin) -> Expr:
        self._steering += [(origin, each) for each in variables(expression)]
        return substitute(expression, self._known)

    def _require(self, origin: Origin, condition: Expr, fault: Fault, message: str, *shown: Expr) -> None:
        if condition != 1:
            self._block.append(core.Require(origin, condition, fault, message, shown))

    def _allocated(self, allocation: Allocation) -> None:
        self.flat.allocations[allocation.variable] = allocation
        self.flat.shapes[allocation.variable] = entire(allocation)

    def statement(self, statement: Statement) -> None:
        origin, shapes = statement.origin, self.flat.shapes
        match statement:
            case core.Constant(result=result):
                self._block.append(statement)
                self._poison_sources[result] = frozenset()
                if isinstance(result.type, Int):
                    self._known[result] = statement.value
            case core.Apply(result=result) if not isinstance(result.type, Array):
                self._apply(statement)
            case core.Let():
                self._let(statement)
            case core.Require(condition=condition):
                shown = [substitute(each, self._known) for each in statement.shown]
                self._require(
                    origin, self._expression(condition, origin), statement.fault, statement.message, *shown
                )
            case core.Allocate(result=result) if holds_arrays(result.type):
                raise GaveUpError("a memref of memrefs cannot be sliced")
            case core.Allocate(result=result, sizes=sizes):
                self._allocate(
                    origin, result, [self._expression(each, origin) for each in sizes], statement.storage
                )
            case core.Table(result=result):
                self._block.append(statement)
                self._allocated(Allocation(result, statement.shape, self._block, True, read_only=True))
            case core.Clone(result=result, source=source):
                self._allocate(origin, result, shapes[source].sizes, statement.storage)
                self._copy(origin, shapes[source], shapes[result])
                shapes[result].allocation.read_only = statement.read_only
            case core.Copy(source=source, target=target):
                self._copy(origin, shapes[source], shapes[target])
            case core.View() | core.Collapse() | core.Reinterpret():
                source_shape = shapes[statement.source]
                shapes[statement.result] = derived(
                    statement, source_shape, lambda e: self._expression(e, origin)
                )
            case core.Inspect(result=result, property=Property.SIZE | Property.STRIDE | Property.OFFSET):
                self._let(core.Let(origin, result, shapes[statement.array].inspected(statement)))
            case core.Load(result=result, array=array):
                index = [self._expression(each, origin) for each in statement.index]
                self._load(origin, result, shapes[array], self._checked(origin, array, index))
            case core.Store(value=value, array=array):
                index = [self._expression(each, origin) for each in statement.index]
                self._store(origin, value, shapes[array], self._checked(origin, array, index))
            case core.Free():
                self._free(statement, shapes[statement.array].allocation)
            case core.Watch(array=array):
                shapes[array].allocation.watched = True
                self._changing(origin, shapes[array].allocation, shapes[array].allocation.freed is not None)
            case core.Unchanged():
                pass
            case core.Loop():
                self._loop(statement)
            case core.If():
                self._if(statement)
            case _:
                raise GaveUpError(f"{origin} cannot be sliced")

    def _apply(self, statement: core.Apply) -> None:
        self._block.append(statement)
        result, sources = statement.result, [self._poison_sources.get(each) for each in statement.operands]
        total = not (PRIMITIVES[statement.primitive].partial or statement.flags & POISON_FLAGS)
        exact = self._as_expression(statement)
        if (total or exact is not None) and None not in sources:
            self._poison_sources[result] = frozenset().union(*[each for each in sources if each])
        # An expression reads all its operands, but `select` ignores poison in the one that it does not pick.
        if exact is not None and (statement.primitive != "select" or set(sources) == {frozenset()}):
            self._known[result] = exact

    def _as_expression(self, statement: core.Apply) -> Expr | None:
        """The primitive's value, if an exact expression gives it for every value of the counters."""
        name, kinds = statement.primitive, [each.type for each in (statement.result, *statement.operands)]
        if not statement.operands or not all(isinstance(kind, Int) for kind in kinds):
            return None
        operands = [self._known.get(each, each) for each in statement.operands]
        lows = [bounds(each, self.flat.counters).low for each in operands]
        if name == "select":
            return operands[2] + operands[0] * (operands[1] - operands[2])
        rules = {**_FOR_ANY_WIDTH, **(_FOR_TRUTHS if kinds[1] == Int(1) else _AS_EXPRESSION)}
        if min(lows) >= 0 and kinds[1] != Int(1):
            rules |= _FOR_NATURALS | (_FOR_POSITIVE_DIVISORS if lows[-1] >= 1 else {})
        if name not in rules or statement.flags - {"nsw"} or (statement.flags and kinds[0] == Int(1)):
            return None
        exact = rules[name](*operands)
        return exact if range_of(kinds[0]).holds(bounds(exact, self.flat.counters)) else None

    def _let(self, statement: core.Let) -> None:
        origin, result = statement.origin, statement.result
        value = self._expression(statement.value, origin)
        self._block.append(statement if statement.affine else replace(statement, value=value))
        # Poison among the variables is a doubt already.
        self._poison_sources[result] = frozenset()
        if statement.affine and not self._fits_everywhere(statement.value):
            self.flat.doubts.append(f"{origin} may leave 64 bits")
        elif range_of(result.type).holds(bounds(value, self.flat.counters)):
            self._known[result] = value

    def _fits_everywhere(self, expression: Expr) -> bool:
        parts = (expression.left, expression.right) if isinstance(expression, Term) else ()
        reach = bounds(substitute(expression, self._known), self.flat.counters)
        return range_of(INDEX).holds(reach) and all(map(self._fits_everywhere, parts))

    def _allocate(self, origin: Origin, result: Var, sizes: Sequence[Expr], storage: Storage) -> None:
        for size in sizes:
            self._require(origin, at_most(0, size), Fault.NEGATIVE_SIZE, "the size {} is negative", size)
        self._block.append(core.Allocate(origin, result, tuple(sizes), storage))
        self._allocated(Allocation(result, tuple(sizes), self._block, False, storage=storage))
        self.flat.allocations[result].freeable = storage is Storage.HEAP

    def _require_live(self, origin: Origin, allocation: Allocation) -> None:
        message = f"{name_of(allocation.variable)} was freed by {allocation.freed}"
        self._require(origin, int(not allocation.freed), Fault.USE_AFTER_FREE, message)

    def _checked(self, origin: Origin, array: Var, index: Sequence[Expr]) -> Sequence[Expr]:
        shape, blanks = self.flat.shapes[array], ["{}"] * len(index)
        self._require_live(origin, shape.allocation)
        message = f"{name_of(array)}[{', '.join(blanks)}] is outside its sizes {'x'.join(blanks)}"
        for subscript, size in zip(index, shape.sizes, strict=True):
            self._require(origin, within(subscript, size), Fault.OUT_OF_BOUNDS, message, *index, *shape.sizes)
        return index

    def _subscripts(self, origin: Origin, shape: Shape, index: Sequence[Expr]) -> tuple[Expr, ...]:
        """Only a reinterpreted view can leave its allocation."""
        cell = shape.cell(index)
        if shape.position is not None:
            inside = within(shape.position(index), product(*shape.allocation.sizes))
            message = f"the access is outside the allocation {name_of(shape.allocation.variable)}"
            self._require(origin, inside, Fault.OUT_OF_BOUNDS, message)
        return cell

    def _load(self, origin: Origin, result: Var, shape: Shape, index: Sequence[Expr]) -> None:
        allocation = shape.allocation
        self._block.append(
            core.Load(origin, result, allocation.variable, self._subscripts(origin, shape, index))
        )
        self._poison_sources[result] = frozenset({allocation.variable}) if allocation.given else None

    def _store(self, origin: Origin, value: Var, shape: Shape, index: Sequence[Expr]) -> None:
        allocation = shape.allocation
        message = f"{name_of(allocation.variable)} is read-only"
        self._require(origin, int(not allocation.read_only), Fault.WRITE_TO_CONSTANT, message)
        self._changing(origin, allocation, allocation.watched)
        allocation.written = True
        self._block.append(
            core.Store(origin, value, allocation.variable, self._subscripts(origin, shape, index))
        )

    def _changing(self, origin: Origin, allocation: Allocation, suspect: bool) -> None:
        if suspect:
            self.flat.doubts.append(
                f"{origin} may leave a tensor that shares {name_of(allocation.variable)} stale"
            )

    def _free(self, statement: core.Free, allocation: Allocation) -> None:
        if allocation.block is not self._block:
            raise GaveUpError(f"{statement.origin} cannot be sliced: it is not beside its allocation")
        allowed = allocation.freeable or (statement.scope_exit and allocation.storage is Storage.STACK)
        message = f"{name_of(statement.array)} is not a live allocation on the heap"
        self._require(statement.origin, int(allowed and not allocation.freed), Fault.INVALID_FREE, message)
        self._changing(statement.origin, allocation, allocation.watched)
        allocation.freed = statement.origin

    def _nest(self, origin: Origin, sizes: Sequence[Expr], body: Callable[[Sequence[Expr]], object]) -> None:
        axes = tuple(self._counter(size, False) for size in sizes)
        statements = self._inside(lambda: body([axis.variable for axis in axes]))
        self._block += [core.Loop(origin, axes, Block(statements))] if axes else statements

    def touch_all(self, shape: Shape, origin: Origin) -> None:
        self._require_live(origin, shape.allocation)
        for size in shape.sizes:
            self._require(origin, at_most(0, size), Fault.NEGATIVE_SIZE, "the size {} is negative", size)
        if shape.position is not None:
            self._nest(origin, shape.sizes, lambda index: self._subscripts(origin, shape, index))

    def _copy(self, origin: Origin, source: Shape, target: Shape) -> None:
        def move(index: Sequence[Expr]) -> None:
            if source.allocation is target.allocation:
                if source.cell(index) == target.cell(index) and not target.allocation.read_only:
                    return
                self.flat.doubts.append(f"the two sides of {origin} may overlap")
            self._load(origin, value := Var(source.allocation.variable.array.element), source, index)
            self._store(origin, value, target, index)

        self.touch_all(source, origin)
        self.touch_all(target, origin)
        for size, other in zip(source.sizes, target.sizes, strict=True):
            self._require(
                origin, equal(size, other), Fault.SIZE_MISMATCH, "sizes {} and {} disagree", size, other
            )
        self._nest(origin, source.sizes, move)

    def _counter(self, count: Expr, parallel: bool) -> Axis:
        counter = Var(INDEX)
        self._poison_sources[counter] = frozenset()
        self.flat.counters[counter] = Interval(0, max(bounds(count, self.flat.counters).high - 1, 0))
        return Axis(counter, 0, count, 1, parallel)

    def _inside(self, emit: Callable[[], object]) -> tuple[Statement, ...]:
        outer, self._block = self._block, []
        emit()
        inner, self._block = self._block, outer
        return tuple(inner)

    def _nested(self, statements: Sequence[Statement]) -> tuple[Statement, ...]:
        def emit() -> None:
            for each in statements:
                self.statement(each)

        return self._inside(emit)

    def _loop(self, loop: core.Loop) -> None:
        origin, axes, definitions = loop.origin, [], []
        for axis in loop.axes:
            lower, upper, step = (
                self._expression(each, origin) for each in (axis.lower, axis.upper, axis.step)
            )
            self._require(origin, at_most(1, step), Fault.BAD_STEP, "the step is {}", step)
            axes.append(self._counter(ceildiv(upper - lower, step), axis.parallel))
            value = lower + axes[-1].variable * step
            self.flat.loop_values[axes[-1].variable] = axis.variable.name, value
            definitions.append(core.Let(origin, axis.variable, value))
        scalars = [at for at, each in enumerate(loop.carried) if not isinstance(each.type, Array)]
        for at in set(range(len(loop.carried))) - set(scalars):
            if not hands_on(loop, at):
                raise GaveUpError(f"{origin} cannot be sliced: it carries a different array each time")
            self.flat.shapes[loop.carried[at]] = self.flat.shapes[loop.results[at]] = self.flat.shapes[
                loop.initial[at]
            ]
        carried, initial, results, yielded = (
            tuple(each[at] for at in scalars)
            for each in (loop.carried, loop.initial, loop.results, loop.body.results)
        )
        body = Block(self._nested([*definitions, *loop.body.statements]), yielded)
        self._block.append(core.Loop(origin, tuple(axes), body, carried, initial, results))

    def _if(self, statement: core.If) -> None:
        condition, shapes = self._expression(statement.condition, statement.origin), self.flat.shapes
        scalars = [at for at, each in enumerate(statement.results) if not isinstance(each.type, Array)]
        branches = statement.then, statement.otherwise
        then, otherwise = (
            Block(self._nested(each.statements), tuple(each.results[at] for at in scalars))
            for each in branches
        )
        for result, one, other in zip(statement.results, *(each.results for each in branches), strict=True):
            if isinstance(result.type, Array):
                if shapes[one] is not shapes[other]:
                    raise GaveUpError(f"{statement.origin} cannot be sliced: it chooses between arrays")
                shapes[result] = shapes[one]
        results = tuple(statement.results[at] for at in scalars)
        self._block.append(core.If(statement.origin, condition, then, otherwise, results))
