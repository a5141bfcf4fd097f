"""Runs a block for many iterations at once, each statement as one numpy operation.

Nothing here reports a fault. Whatever might be one raises `RetreatError`, and the stepper decides.
"""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from semantics.core import program
from semantics.core.expressions import Expr, Term, Var
from semantics.core.program import Apply, Block, Loop, Statement
from semantics.core.types import Array, Int, Type
from semantics.interpreter.integers import wrap_array
from semantics.interpreter.primitives import Mask, Value, either
from semantics.interpreter.speculation import Lanes, PrivateBuffer
from semantics.interpreter.stepper import Stepper, Token
from semantics.interpreter.varying import (
    RetreatError,
    Spread,
    Varying,
    Whole,
    as_array,
    blend,
    bounds,
    operate,
    table_of,
    tabulated,
)
from semantics.interpreter.views import derive, layout_property


class Broadcaster(ABC):
    def __init__(self, machine: Stepper) -> None:
        self.machine = machine
        self.values = machine.values
        self.lanes = Lanes(machine)

    @abstractmethod
    def loop(self, loop: Loop) -> None: ...

    def merged(self, condition: Mask | None, yes: Value, no: Value, kind: Type) -> Value:
        if condition is None or yes is no:
            return yes
        if isinstance(kind, Array):
            raise RetreatError
        return blend(condition, yes, no, kind)

    def block(self, block: Block) -> None:
        self.machine.steps += len(block.statements) or 1
        self.machine.check_budget()
        for statement in block.statements:
            self._step(statement)

    def evaluate(self, expression: Expr) -> Whole:
        if isinstance(expression, Var):
            value = self.values[expression]
            if isinstance(value, Spread):
                if value.poison is not None and self.lanes.active(value.poison).any():
                    raise RetreatError
                return tabulated(value.values)
            if value is None:
                raise RetreatError
            return value  # type: ignore[no-any-return]
        if isinstance(expression, Term):
            found = operate(
                expression.operator, self.evaluate(expression.left), self.evaluate(expression.right)
            )
        else:
            found = expression
        if isinstance(found, int) and not -(1 << 63) <= found < 1 << 63:
            raise RetreatError  # In an affine expression, this excludes the input.
        return found

    def _step(self, statement: Statement) -> None:
        values, lanes, origin = self.values, self.lanes, statement.origin
        match statement:
            case Apply():
                self._apply(statement)
            case program.Load(result=result, array=array, index=index):
                values[result] = lanes.load(values[array], [self.evaluate(each) for each in index], origin)
            case program.Store(value=value, array=array, index=index):
                stored = as_array(values[value], value.type)
                lanes.store(values[array], [self.evaluate(each) for each in index], stored, origin)
            case program.Constant() | program.Table():
                self.machine.step(statement)
            case program.Let(result=result, value=expression):
                values[result] = _fitted(self.evaluate(expression), result.type)
            case program.Require(condition=condition):
                lanes.require(self.evaluate(condition))
            case program.View() | program.Reinterpret() | program.Collapse():
                self._derive(statement)
            case Loop():
                self.loop(statement)
            case program.If():
                self._if(statement)
            case program.Inspect(result=result, array=array):
                values[result] = _fitted(layout_property(statement, values[array]), result.type)
            case program.Allocate(result=result, sizes=sizes):
                values[result] = lanes.allocate(statement, tuple(map(self.evaluate, sizes)))
            case program.Clone(result=result, source=source):
                values[result] = lanes.allocate(statement, values[source].sizes)
                lanes.copy(values[source], values[result], origin)
                values[result].buffer.read_only = statement.read_only
            case program.Copy(source=source, target=target):
                lanes.copy(values[source], values[target], origin)
            case program.Free(array=array):
                lanes.free(statement, values[array].buffer)
            case program.Watch(result=result, array=array):
                if isinstance(values[array].buffer, PrivateBuffer):
                    values[array].buffer.watched = True
                values[result] = Token(values[array], -1)
            case program.Unchanged(token=token):
                self._unchanged(*values[token])
            case _:
                raise RetreatError

    def _unchanged(self, array: Value, since: int) -> None:
        """No iteration may write the buffer, so only a change from before the loop can count."""
        buffer = array.buffer
        if buffer.freed or buffer in self.lanes.frames[0].written:
            raise RetreatError
        if since >= 0 and buffer.writes.first_change(array.cells(), since):
            raise RetreatError

    def _derive(self, statement: program.View | program.Reinterpret | program.Collapse) -> None:
        source = self.values[statement.source]
        if isinstance(statement, program.Collapse):
            # Which stride a group takes depends on which of its sizes are 1, unless it is densely packed.
            for outer, inner in (pair for group in statement.groups for pair in itertools.pairwise(group)):
                if any(isinstance(size, Varying) for size in source.sizes):
                    packed = source.strides[inner] * source.sizes[inner]
                    self.lanes.require(operate("==", source.strides[outer], packed))
        self.values[statement.result] = derive(statement, source, self.evaluate)

    def _apply(self, statement: Apply) -> None:
        operands, kind = [self.values[each] for each in statement.operands], statement.result.type
        if isinstance(kind, Array):
            condition = self.evaluate(statement.operands[0])
            mask = None if isinstance(condition, int) else condition.table() != 0
            picked = operands[2] if condition == 0 else operands[1]
            self.values[statement.result] = self.merged(mask, picked, operands[2], kind)
        elif not any(isinstance(each, Spread | Varying) for each in operands):
            self.machine.step(statement)
        else:
            self.values[statement.result] = _linear(statement, operands) or self._computed(
                statement, operands
            )

    def _computed(self, statement: Apply, operands: Sequence[Value]) -> Spread:
        operation = self.machine.operation(statement)
        given = [as_array(value, each.type) for value, each in zip(operands, statement.operands, strict=True)]
        arrays = [values for values, _ in given]
        if statement.primitive == "select":
            inherited = either(
                given[0][1], blend(arrays[0], operands[1], operands[2], statement.result.type).poison
            )
        else:
            inherited = either(*[poison for _, poison in given])
        values, poison = operation.meaning.array(*arrays)
        if operation.licence or operation.noted:
            counted = self.lanes.active(True if inherited is None else ~inherited)
            if counted.any():
                self.machine.notes.chose(operation.licence)
            if operation.noted and counted.any():
                *shown, result = _selected([*arrays, values], counted)
                self.machine.notes.applied(statement, shown, result)
        return Spread(values, either(inherited, poison))

    def _if(self, statement: program.If) -> None:
        condition, outcomes = self.evaluate(statement.condition), []
        for test, branch in ((condition, statement.then), (operate("==", condition, 0), statement.otherwise)):
            with self.lanes.restored():
                if self.lanes.narrow(test):
                    self.block(branch)
                    outcomes.append([self.values[each] for each in branch.results])
        mask = table_of(condition) != 0 if len(outcomes) == 2 else None
        for result, yes, no in zip(statement.results, outcomes[0], outcomes[-1], strict=True):
            self.values[result] = self.merged(mask, yes, no, result.type)


def _fitted(value: Whole, kind: Type) -> Value:
    """The integer wrapped to a type."""
    assert isinstance(kind, Int)
    if isinstance(value, int):
        return kind.wrap(value)
    fits = kind.lowest <= value.low and value.high <= kind.highest
    return value if fits else Spread(wrap_array(kind, value.table()), None)


def _linear(statement: Apply, operands: Sequence[Value]) -> Varying | None:
    """Arithmetic on counters that does not wrap, so that what it indexes stays strided."""
    kind = statement.result.type
    if not all(
        isinstance(each, int | Varying) and max(map(abs, bounds(each))) < 1 << 30 for each in operands
    ):
        return None
    if not isinstance(kind, Int) or statement.operands[0].type == Int(1) or statement.flags - {"nsw"}:
        return None
    match statement.primitive, operands:
        case "addi", (left, right):
            exact = left + right
        case "subi", (left, right):
            exact = left + right * -1
        case "muli", (left, right):
            exact = left * right
        case "extsi" | "trunci", (exact,):
            pass
        case _:
            return None
    fits = (
        isinstance(exact, Varying)
        and kind.width > 1
        and kind.lowest <= exact.low
        and exact.high <= kind.highest
    )
    return exact if fits else None


def _selected(arrays: Sequence[Value], where: Mask) -> list[Value]:
    if where.all():
        return list(arrays)
    *spread, where = np.broadcast_arrays(*arrays, where)
    return [each[where] for each in spread]
