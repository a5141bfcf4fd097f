"""Runs core one statement and one iteration at a time. This is the reference meaning of core."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from semantics.core import program
from semantics.core.expressions import OPERATORS, Expr, Term, Var
from semantics.core.numbers import dtype_of
from semantics.core.program import Apply, Block, Fault, Function, Loop, Property, Statement
from semantics.core.types import INDEX, Array, Int
from semantics.interpreter import notes, survey
from semantics.interpreter.arguments import bind
from semantics.interpreter.conflicts import Conflict, Ledger, weights_of
from semantics.interpreter.events import Outside
from semantics.interpreter.inputs import Inputs, materialise
from semantics.interpreter.machine import Machine, name_of, worded
from semantics.interpreter.memory import Buffer, Strided, WriteLog
from semantics.interpreter.outcome import Choice, Freedom, GaveUpError, Limits, Touch
from semantics.interpreter.primitives import Meaning, from_bits, meaning
from semantics.interpreter.views import Reference, derive, layout_property

_ADDRESS_SPACING = 0x1B6D_93A5_1000
"""Page-aligned, and no number that a program or an input is likely to hold."""


class _PoisonError(Exception):
    """An expression read this poison variable."""

    def __init__(self, variable: Var) -> None:
        self.variable = variable


class Token(NamedTuple):
    array: Reference
    since: int


class Operation(NamedTuple):
    """What is worked out once for each `Apply`."""

    meaning: Meaning
    licence: Choice | None
    noted: bool


class Nest:
    """One execution of a loop."""

    def __init__(self, loop: Loop, ranges: Sequence[range]) -> None:
        self.loop = loop
        self.ranges = ranges
        self.ledger: Ledger | None = None
        self.checked = 0
        """The size of the ledger when it was last searched for a race."""


def operate(name: Any, left: int, right: int) -> int:
    return 0 if right < 1 and name in ("floordiv", "mod") else OPERATORS[name](left, right)


class Stepper(Machine):
    def __init__(self, function: Function, inputs: Inputs, limits: Limits, after: bool) -> None:
        super().__init__(limits)
        self.function = function
        self.inputs = inputs
        self.after = after
        self.outside = Outside(inputs.world)
        self._operations: dict[Apply, Operation] = {}
        self._written: dict[Loop, frozenset[Var]] = {}
        self._addresses: dict[Buffer, int] = {}
        self._escaped: set[Buffer] = set()
        """Those of which a view is held in memory, so that any loop may come to write them."""

    def start(self) -> None:
        self.values.update(bind(self.function, self.inputs, self.after, self.reserve))
        for value in self.values.values():
            if isinstance(value, Reference):
                self.account(value.buffer)

    def block(self, block: Block) -> None:
        self.steps += len(block.statements) or 1
        if self.steps > self.next_check:
            self.check_budget()
        try:
            for statement in block.statements:
                self.step(statement)
        except _PoisonError as error:
            message = f"{name_of(error.variable)} is poison or uninitialised"
            self.fail(Fault.POISON_USE, statement.origin, message)

    def step(self, statement: Statement) -> None:
        _HANDLERS[type(statement)](self, statement)

    def assign(self, targets: Sequence[Var], sources: Sequence[Var]) -> None:
        if targets:
            self.values.update(zip(targets, [self.values[each] for each in sources], strict=True))

    def evaluate(self, expression: Expr) -> int:
        if isinstance(expression, Var):
            value: int | None = self.values[expression]
            if value is None:
                raise _PoisonError(expression)
            return value
        if isinstance(expression, Term):
            return operate(
                expression.operator, self.evaluate(expression.left), self.evaluate(expression.right)
            )
        return expression

    def _constant(self, statement: program.Constant) -> None:
        if statement.result not in self.values:
            self.values[statement.result] = from_bits(statement.result.type, statement.value)

    @cached_property
    def _watch_nans(self) -> bool:
        return survey.may_expose_nan_bits(self.function)

    def operation(self, statement: Apply) -> Operation:
        found = self._operations.get(statement)
        if found is None:
            types = tuple(each.type for each in statement.operands)
            found = self._operations[statement] = Operation(
                meaning(statement.primitive, types, statement.result.type, statement.flags),
                notes.licence(statement),
                notes.depends_on_values(statement, self._watch_nans),
            )
        return found

    def _apply(self, statement: Apply) -> None:
        values = self.values
        operands = [values[each] for each in statement.operands]
        if statement.primitive == "select":
            if isinstance(statement.result.type, Array):
                values[statement.result] = operands[1 if self.evaluate(statement.operands[0]) else 2]
                return
            operands[1] = operands[2] = operands[1 if operands[0] else 2]
        for operand in operands:
            if operand is None:
                values[statement.result] = None
                return
        operation = self.operation(statement)
        result = values[statement.result] = operation.meaning.scalar(*operands)
        if operation.licence:
            self.notes.chose(operation.licence)
        if operation.noted:
            self.notes.applied(statement, operands, result)

    def _let(self, statement: program.Let) -> None:
        kind = statement.result.type
        assert isinstance(kind, Int)
        value = (
            self._affine(statement.value, statement) if statement.affine else self.evaluate(statement.value)
        )
        self.values[statement.result] = None if value is None else kind.wrap(value)

    def _affine(self, expression: Expr, statement: program.Let) -> int | None:
        if isinstance(expression, Var):
            return self.values[expression]  # type: ignore[no-any-return]
        if isinstance(expression, Term):
            left, right = self._affine(expression.left, statement), self._affine(expression.right, statement)
            if left is None or right is None:
                return None
            expression = operate(expression.operator, left, right)
        if -(1 << 63) <= expression < 1 << 63:
            return expression
        if not self.after:
            self.fail(Fault.EXCLUDED, statement.origin, f"an affine expression leaves 64 bits: {expression}")
        return INDEX.wrap(expression)

    def _require(self, statement: program.Require) -> None:
        if not self.evaluate(statement.condition):
            self.fail(statement.fault, statement.origin, worded(statement, self.evaluate))

    def _allocate(self, statement: program.Allocate) -> None:
        array = self.allocate(statement, tuple(map(self.evaluate, statement.sizes)))
        array.buffer.poison = np.ones(array.buffer.values.size, np.bool_)
        self.values[statement.result] = array

    def _table(self, statement: program.Table) -> None:
        if statement.result in self.values:
            return
        element = statement.result.array.element
        self.reserve(math.prod(statement.shape), element)
        contents = materialise(self.inputs.world.table(statement), element)
        array = self.adopt(statement.result, statement.origin, contents.reshape(statement.shape))
        array.buffer.read_only = True
        self.values[statement.result] = array

    def _clone(self, statement: program.Clone) -> None:
        source, cells = self.values[statement.source], self.all_cells(statement.source, statement.origin)
        clone = self.allocate(statement, source.sizes)
        clone.write(clone.cells(), *self.read(source, cells, statement.origin))
        clone.buffer.read_only = statement.read_only
        self.values[statement.result] = clone

    def _derive(self, statement: program.View | program.Collapse | program.Reinterpret) -> None:
        self.values[statement.result] = derive(statement, self.values[statement.source], self.evaluate)

    @cached_property
    def _address_choice(self) -> Choice | None:
        origin = survey.raw_address_use(self.function)
        return None if origin is None else Choice(Freedom.ADDRESS, origin)

    def _inspect(self, statement: program.Inspect) -> None:
        array = self.values[statement.array]
        if statement.property is Property.ADDRESS:
            self.notes.chose(self._address_choice)
            base = self._addresses.setdefault(array.buffer, (len(self._addresses) + 1) * _ADDRESS_SPACING)
            value = base + array.pointer * array.buffer.values.itemsize
        else:
            value = layout_property(statement, array)
        self.values[statement.result] = INDEX.wrap(value)

    def position(self, statement: program.Load | program.Store) -> int:
        return self.locate(
            statement.array, [self.evaluate(each) for each in statement.index], statement.origin
        )

    def _load(self, statement: program.Load) -> None:
        array, position = self.values[statement.array], self.position(statement)
        value = self.values[statement.result] = array.element_at(position)
        if value is None and isinstance(array.element, Array):
            raise GaveUpError(f"{statement.origin} gives an uninitialised memref")
        for ledger in self.ledgers:
            for byte in range(array.width or 1):
                ledger.add_cell(array.buffer, position + byte, False, statement.origin)

    def _store(self, statement: program.Store) -> None:
        array, position = self.values[statement.array], self.position(statement)
        buffer, value = array.buffer, self.values[statement.value]
        self.require_writable(statement.array, statement.origin)
        if isinstance(value, Reference):
            self._escaped.add(value.buffer)
        if array.width or buffer.writes or value is None:
            values = np.array(0 if value is None else value, dtype_of(array.element))
            cells = array.occupied(Strided(position, (), ()))
            self.write(array, cells, values, np.array(True) if value is None else None, statement.origin)
            return
        buffer.values[position] = value
        if buffer.poison is not None:
            buffer.poison[position] = False
        for ledger in self.ledgers:
            ledger.add_cell(buffer, position, True, statement.origin)

    def _copy(self, statement: program.Copy) -> None:
        self.copy(statement.source, statement.target, statement.origin)

    def _watch(self, statement: program.Watch) -> None:
        array = self.values[statement.array]
        buffer = array.buffer
        buffer.writes = buffer.writes or WriteLog(np.zeros(buffer.values.size, np.int32))
        self.values[statement.result] = Token(array, buffer.writes.watch())

    def _unchanged(self, statement: program.Unchanged) -> None:
        array, since = self.values[statement.token]
        buffer = array.buffer
        if buffer.freed:
            message = f"the tensor shares {buffer.name}, which was freed by {buffer.freed}"
            self.fail(Fault.STALE_TENSOR, statement.origin, message, array=buffer.name, cause=buffer.freed)
        change = buffer.writes.first_change(array.cells(), since)
        if change:
            cell, writer = buffer.cell(change[0]), change[1]
            message = (
                f"the tensor shares {buffer.name}, and {writer} has since written {buffer.name}{list(cell)}"
            )
            self.fail(
                Fault.STALE_TENSOR, statement.origin, message, array=buffer.name, cell=cell, cause=writer
            )

    def _event(self, statement: program.Event) -> None:
        self.outside.answer(self, statement)

    def _if(self, statement: program.If) -> None:
        branch = statement.then if self.evaluate(statement.condition) else statement.otherwise
        self.block(branch)
        self.assign(statement.results, branch.results)

    def _while(self, statement: program.While) -> None:
        self.assign(statement.carried, statement.initial)
        going = 1
        while going:
            self.block(statement.body)
            going = self.evaluate(statement.body.results[0])
            self.assign(statement.carried, statement.body.results[1:])
        self.assign(statement.results, statement.carried)

    def written_buffers(self, loop: Loop) -> frozenset[Buffer]:
        if loop not in self._written:
            self._written[loop] = survey.written_arrays(loop)
        return frozenset(self.values[each].buffer for each in self._written[loop]) | self._escaped

    def _loop(self, loop: Loop) -> None:
        ranges = []
        for axis in loop.axes:
            lower, upper, step = (
                self.evaluate(axis.lower),
                self.evaluate(axis.upper),
                self.evaluate(axis.step),
            )
            if step < 1:
                self.fail(Fault.BAD_STEP, loop.origin, f"the step is {step}")
            ranges.append(range(lower, upper, step))
        self.assign(loop.carried, loop.initial)
        if all(ranges):
            nest = Nest(loop, ranges)
            parallel = {
                a.variable: len(r) for a, r in zip(loop.axes, ranges, strict=True) if a.parallel and r[1:]
            }
            if parallel and (buffers := self.written_buffers(loop)):
                nest.ledger = Ledger(buffers, weights_of(list(parallel), list(parallel.values())))
                self.ledgers.append(nest.ledger)
            self._iterate(nest, 0)
            if nest.ledger:
                self.look_for_race(nest, self.ledgers.pop().size > nest.checked)
        self.assign(loop.results, loop.carried)

    def leap(self, nest: Nest, level: int) -> int:
        """May run the first iterations of an axis by other means, and says how many it ran."""
        return 0

    def _iterate(self, nest: Nest, level: int) -> None:
        loop, ledger = nest.loop, nest.ledger
        if level == len(loop.axes):
            self.block(loop.body)
            self.assign(loop.carried, loop.body.results)
            if ledger:
                self.look_for_race(nest, ledger.size > 4 * nest.checked + 256)
            return
        variable, done = loop.axes[level].variable, self.leap(nest, level)
        base, weight = (ledger.base, ledger.weights.get(variable, 0)) if ledger else (0, 0)
        self.loop_variables.append(variable)
        for number, value in enumerate(nest.ranges[level][done:], done):
            self.values[variable] = value
            if ledger:
                ledger.base = base + number * weight
            self._iterate(nest, level + 1)
        self.loop_variables.pop()
        if ledger:
            ledger.base = base

    def look_for_race(self, nest: Nest, due: bool) -> None:
        """Searching only when the ledger has grown severalfold keeps the total cost linear."""
        if due and nest.ledger:
            nest.checked = nest.ledger.size
            if conflict := nest.ledger.conflict():
                self._report_race(nest, nest.ledger, conflict)

    def _report_race(self, nest: Nest, ledger: Ledger, conflict: Conflict) -> None:
        axes = [(a.variable, r) for a, r in zip(nest.loop.axes, nest.ranges, strict=True) if a.parallel]
        touches, told = [], []
        for number, origin, writes in conflict.parties:
            values = [span[number // ledger.weights.get(variable, 1) % len(span)] for variable, span in axes]
            iteration = tuple(
                (variable.name, value) for (variable, _), value in zip(axes, values, strict=True)
            )
            touches.append(Touch(origin, iteration, writes))
            told.append(f"{'written' if writes else 'read'} by iteration {values} ({origin})")
        own = {axis.variable for axis in nest.loop.axes}
        self.loop_variables = [each for each in self.loop_variables if each not in own]
        name, cell = conflict.buffer.name, conflict.buffer.cell(conflict.position)
        message = f"{name}{list(cell)} is {told[0]} and {told[1]} of a parallel loop"
        self.fail(Fault.RACE, nest.loop.origin, message, array=name, cell=cell, race=tuple(touches))


_HANDLERS: dict[type, Callable[[Stepper, Any], None]] = {
    program.Constant: Stepper._constant,
    program.Apply: Stepper._apply,
    program.Let: Stepper._let,
    program.Require: Stepper._require,
    program.Allocate: Stepper._allocate,
    program.Table: Stepper._table,
    program.Clone: Stepper._clone,
    program.Free: Stepper.free,
    program.View: Stepper._derive,
    program.Collapse: Stepper._derive,
    program.Reinterpret: Stepper._derive,
    program.Inspect: Stepper._inspect,
    program.Load: Stepper._load,
    program.Store: Stepper._store,
    program.Copy: Stepper._copy,
    program.Watch: Stepper._watch,
    program.Unchanged: Stepper._unchanged,
    program.Loop: Stepper._loop,
    program.While: Stepper._while,
    program.If: Stepper._if,
    program.Event: Stepper._event,
}
