"""Runs many iterations of a loop in lockstep, each statement as one numpy operation.

The iterations are run on the guess that they are independent, and the accesses that they made are checked
afterwards (Rauchwerger and Padua, "The LRPD test"). If no cell that one iteration wrote was touched by
another, each saw just what it would have seen alone, so the outcome is that of running them in order.
Axes that fail the check are undone and run in order, which keeps the order of every reduction.

Nothing here reports a fault. Whatever might be one raises `RetreatError`, and the stepper decides.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semantics.core import program
from semantics.core.expressions import Expr, Term, Var
from semantics.core.program import Apply, Axis, Block, Loop, Statement
from semantics.core.types import Array, Int, Type
from semantics.interpreter import survey
from semantics.interpreter.conflicts import Conflict, Lane, Ledger
from semantics.interpreter.integers import wrap_array
from semantics.interpreter.notes import Notes
from semantics.interpreter.primitives import Mask, Value, either
from semantics.interpreter.speculation import DependenceError, Frame, Lanes, PrivateBuffer, lane_weights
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


@dataclass(frozen=True, slots=True)
class Tuning:
    """These sizes affect only speed."""

    fewest: int = 24
    """Fewer iterations than this are faster one at a time."""
    width: int = 1 << 17
    """How many iterations are run at once."""
    outer_width: int = 256
    """The most taken along an axis whose body holds loops, to leave room for those."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """The iterations `numbers` of an axis. Where `count` varies, only those below it exist."""

    axis: Axis
    lower: Whole
    step: Whole
    count: Whole
    numbers: range


class Lockstep:
    def __init__(self, machine: Stepper, tuning: Tuning) -> None:
        self.machine = machine
        self.values = machine.values
        self.tuning = tuning
        self.lanes = Lanes(machine)
        self._dependent: set[Var] = set()
        self._traits: dict[Loop, survey.LoopTraits] = {}

    def traits(self, loop: Loop) -> survey.LoopTraits:
        if loop not in self._traits:
            self._traits[loop] = survey.traits(loop)
        return self._traits[loop]

    def speculate(self, loop: Loop, stretches: Sequence[Stretch], outer: Frame) -> bool:
        """Runs the iterations if some axis is independent, and adds their accesses to `outer`."""
        while True:
            several = [each for each in stretches if len(each.numbers) > 1]
            free = [each for each in several if each.axis.variable not in self._dependent]
            spread = [] if self.traits(loop).carries else free
            if any(each.axis.parallel and each not in spread for each in several):
                raise RetreatError
            if not spread:
                return False
            try:
                self._attempt(loop, stretches, spread, outer)
            except DependenceError as error:
                own = {each.axis.variable for each in spread if not each.axis.parallel} & error.axes
                self._dependent |= own
                if enclosing := error.axes - {each.axis.variable for each in spread}:
                    raise DependenceError(enclosing) from None
                if not own:
                    raise RetreatError from None
            else:
                return True

    def _attempt(
        self, loop: Loop, stretches: Sequence[Stretch], spread: Sequence[Stretch], outer: Frame
    ) -> None:
        machine, lanes = self.machine, self.lanes
        frame, notes = Frame(machine.written_buffers(loop), outer.logged), machine.notes
        lanes.frames.append(frame)
        machine.notes = Notes()
        try:
            ordered = [each for each in stretches if each not in spread]
            for chunk in itertools.product(*self._chunks(loop, spread)):
                with lanes.restored():
                    if all(
                        self._enter(each, lanes.extend(lane))
                        for each, lane in zip(spread, chunk, strict=True)
                    ):
                        self._in_order(loop, ordered)
            self._check(frame, spread)
            outer.absorb(frame)
            notes.absorb(machine.notes)
        except (RetreatError, DependenceError):
            frame.undo()
            raise
        finally:
            lanes.frames.pop()
            machine.notes = notes

    def _chunks(self, loop: Loop, spread: Sequence[Stretch]) -> list[list[Lane]]:
        """Inner axes are served first. A short axis is kept whole even at some excess, to keep rows long."""
        tuning, taken, chunks = self.tuning, math.prod(self.lanes.sizes), []
        most = tuning.outer_width if self.traits(loop).nested else tuning.width
        for stretch in reversed(spread):
            numbers = stretch.numbers
            short = len(numbers) <= tuning.outer_width // 4 and taken * len(numbers) <= 4 * tuning.width
            size = len(numbers) if short else max(1, min(len(numbers), tuning.width // taken, most))
            if len(numbers) > size << 16:
                raise RetreatError
            chunks.append(
                [Lane(stretch.axis.variable, at, min(size, numbers.stop - at)) for at in numbers[::size]]
            )
            taken *= size
        return chunks[::-1]

    def _enter(self, stretch: Stretch, number: Whole) -> bool:
        self.values[stretch.axis.variable] = stretch.lower + number * stretch.step
        return self.lanes.narrow(operate("<=", number + 1, stretch.count))

    def _check(self, frame: Frame, spread: Sequence[Stretch]) -> None:
        own = [Lane(each.axis.variable, each.numbers.start, len(each.numbers)) for each in spread]
        ledger = Ledger(frame.written, lane_weights([*self.lanes.axes, *own]))
        for access, _ in frame.entries.values():
            ledger.add(access)
        if conflict := ledger.conflict():
            raise DependenceError([_first_difference(ledger, conflict)])

    def _in_order(self, loop: Loop, stretches: Sequence[Stretch]) -> None:
        """Where iterations are spread out too, the carried values are known to stay as they are."""
        if not stretches:
            self.block(loop.body)
            if self.traits(loop).carries:
                self._carry(loop)
            return
        for number in stretches[0].numbers:
            with self.lanes.restored():
                if self._enter(stretches[0], number):
                    self._in_order(loop, stretches[1:])

    def _carry(self, loop: Loop) -> None:
        following = [
            self._merged(self.lanes.mask, self.values[result], self.values[carried], carried.type)
            for result, carried in zip(loop.body.results, loop.carried, strict=True)
        ]
        self.values.update(zip(loop.carried, following, strict=True))

    def _merged(self, condition: Mask | None, yes: Value, no: Value, kind: Type) -> Value:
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
                self._loop(statement)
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
            self.values[statement.result] = self._merged(mask, picked, operands[2], kind)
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
            self.values[result] = self._merged(mask, yes, no, result.type)

    def _loop(self, loop: Loop) -> None:
        stretches = []
        for axis in loop.axes:
            lower, upper, step = (
                self.evaluate(axis.lower),
                self.evaluate(axis.upper),
                self.evaluate(axis.step),
            )
            self.lanes.require(operate("<=", 1, step))
            count = operate("floordiv", upper + lower * -1 + step + -1, step)
            most = count if isinstance(count, int) else int((count.table() * self.lanes.active(True)).max())
            stretches.append(Stretch(axis, lower, step, count, range(most)))
        self.machine.assign(loop.carried, loop.initial)
        if all(each.numbers for each in stretches) and not self.speculate(
            loop, stretches, self.lanes.frames[-1]
        ):
            self._in_order(loop, stretches)
        self.machine.assign(loop.results, loop.carried)


def _first_difference(ledger: Ledger, conflict: Conflict) -> Var:
    one, other = (party.number for party in conflict.parties)
    return next(variable for variable, weight in ledger.weights.items() if one // weight != other // weight)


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
