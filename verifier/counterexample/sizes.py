"""Guesses at sizes and integer arguments on which *before* is defined.

Dynamic sizes are tied to one another: a matmul needs equal ones, a convolution an input as large as output
and window together. The ties are read off the requirements and the corner iterations of *before*, and
wished-for values are repaired by coordinate descent. A wrong guess only costs a run.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping

from semantics.core.expressions import (
    OPERATORS,
    Expr,
    Term,
    Var,
    all_of,
    any_of,
    at_most,
    below,
    combine,
    equal,
    maximum,
    minimum,
    product,
    substitute,
    variables,
    within,
)
from semantics.core.program import (
    Allocate,
    Apply,
    Block,
    Clone,
    Collapse,
    Constant,
    Copy,
    Function,
    Inspect,
    Let,
    Load,
    Loop,
    Passing,
    Property,
    Reinterpret,
    Require,
    Statement,
    Store,
    Table,
    View,
)
from semantics.core.types import Array, Int

Knob = tuple[str, int | None]
"""An input's key and one of its dynamic dimensions, or `None` for the value of an integer scalar."""

_ARITHMETIC: Mapping[str, Callable[[Expr, Expr], Expr]] = {
    "addi": lambda left, right: left + right,
    "subi": lambda left, right: left - right,
    "muli": lambda left, right: left * right,
    "minsi": minimum,
    "maxsi": maximum,
    "eq": equal,
    "sle": at_most,
    "slt": below,
    **dict.fromkeys(("divsi", "divui", "floordivsi"), lambda left, right: combine("floordiv", left, right)),
    **dict.fromkeys(("remsi", "remui"), lambda left, right: combine("mod", left, right)),
}
_LARGEST_EXPRESSION = 60
_MOST_CONDITIONS = 200


class Ties:
    def __init__(self, function: Function, scalars: Collection[str]) -> None:
        """`scalars` are the keys of the integer arguments that act as sizes."""
        self._knobs: dict[Var, Knob] = {}
        reader = _Reader()
        for parameter in function.parameters:
            if parameter.passing is not Passing.SCALAR:
                reader.shapes[parameter.variable] = tuple(
                    self._knob(parameter.key, dimension) if size is None else size
                    for dimension, size in enumerate(parameter.shape)
                )
            elif parameter.key in scalars:
                reader.values[parameter.variable] = self._knob(parameter.key, None)
        if self._knobs:
            reader.read(function.body, idle=0)
        self._conditions = {each: list(dict.fromkeys(variables(each))) for each in reader.conditions}
        self._mentions = {
            variable: [each for each, used in self._conditions.items() if variable in used]
            for variable in self._knobs
        }
        self.groups = self._group(reader.conditions)
        """The knobs, with those together that must be equal."""

    def _knob(self, key: str, dimension: int | None) -> Var:
        variable = Var()
        self._knobs[variable] = (key, dimension)
        return variable

    def _group(self, conditions: Iterable[Expr]) -> list[list[Knob]]:
        self._peers = {variable: [variable] for variable in self._knobs}
        for condition in conditions:
            match condition:
                case Term("==", Var() as left, Var() as right) if right not in self._peers[left]:
                    merged = self._peers[left] + self._peers[right]
                    self._peers.update(dict.fromkeys(merged, merged))
        leaders = [variable for variable, peers in self._peers.items() if peers[0] is variable]
        return [[self._knobs[each] for each in self._peers[leader]] for leader in leaders]

    def repair(self, wished: Mapping[Knob, int], pinned: Collection[Knob] = ()) -> dict[Knob, int]:
        """Nearby values that break fewer ties. The `pinned` knobs move only if nothing else helps."""
        values = {variable: wished[knob] for variable, knob in self._knobs.items()}
        held = [variable for variable, knob in self._knobs.items() if knob in pinned]
        for variable in (*self._knobs, *held):
            values.update(dict.fromkeys(self._peers[variable], wished[self._knobs[variable]]))
        settled = {peer for variable in held for peer in self._peers[variable]}
        for _ in range(3 * len(values)):
            broken = [each for each in self._conditions if _violation(each, values)]
            moves = [move for each in broken[:4] for move in self._moves(each, values)]
            if not moves:
                break
            _, _, variable, value = min(moves, key=lambda move: (move[2] in settled, *move[:2]))
            values.update(dict.fromkeys(self._peers[variable], value))
            settled.update(self._peers[variable])
        return {knob: values[variable] for variable, knob in self._knobs.items()}

    def _moves(self, condition: Expr, values: dict[Var, int]) -> Iterable[tuple[bool, int, Var, int]]:
        """Changes of one group that mend the condition, with whether they empty it and what they break."""
        miss = _violation(condition, values)
        for variable in self._conditions[condition]:
            now, peers = values[variable], self._peers[variable]
            steps = {*range(1, 9), *(-(-miss // slope) for slope in (1, 2, 3, 4, 8, 16)), 2 * miss}
            for value in sorted(
                {now + sign * step for step in steps for sign in (1, -1)}, key=lambda v: abs(v - now)
            ):
                changed = values | dict.fromkeys(peers, value)
                if value >= 0 and not _violation(condition, changed):
                    affected = {each for peer in peers for each in self._mentions[peer]}
                    harm = sum(
                        bool(_violation(each, changed)) - bool(_violation(each, values)) for each in affected
                    )
                    yield value == 0, harm, variable, value
                    break


def _evaluate(expression: Expr, values: Mapping[Var, int]) -> int:
    if isinstance(expression, Term):
        left, right = _evaluate(expression.left, values), _evaluate(expression.right, values)
        undefined = expression.operator in ("floordiv", "mod") and right < 1
        return 0 if undefined else OPERATORS[expression.operator](left, right)
    return values[expression] if isinstance(expression, Var) else expression


def _violation(condition: Expr, values: Mapping[Var, int]) -> int:
    """0 if the condition holds, and otherwise by how much it fails."""
    match condition:
        case Term("and", left, right):
            return max(_violation(left, values), _violation(right, values))
        case Term("or", left, right):
            # The left side is the escape of an empty loop, which is the last thing to aim for.
            return _violation(left, values) and _violation(right, values)
        case Term("==", left, right):
            return abs(_evaluate(left, values) - _evaluate(right, values))
        case Term("<=", left, right):
            return max(_evaluate(left, values) - _evaluate(right, values), 0)
        case _:
            return int(not _evaluate(condition, values))


class _Reader:
    """Follows the integers and shapes that depend on the knobs alone."""

    def __init__(self) -> None:
        self.values: dict[Var, Expr] = {}
        self.shapes: dict[Var, tuple[Expr | None, ...]] = {}
        self.conditions: dict[Expr, None] = {}

    def read(self, block: Block, idle: Expr) -> None:
        """`idle` holds if the block is never run."""
        for statement in block.statements:
            if len(self.conditions) < _MOST_CONDITIONS:
                self._follow(statement, idle)

    def _known(self, expression: Expr) -> Expr | None:
        if not all(variable in self.values for variable in variables(expression)):
            return None
        known = substitute(expression, self.values)
        return known if _length(known) <= _LARGEST_EXPRESSION else None

    def _shape(self, array: Var) -> tuple[Expr | None, ...]:
        return self.shapes.get(array, (None,) * array.array.rank)

    def _define(self, variable: Var, value: Expr | None) -> None:
        if value is None or _length(value) > _LARGEST_EXPRESSION:
            self.values.pop(variable, None)
        else:
            self.values[variable] = value

    def _require(self, condition: Expr | None, idle: Expr) -> None:
        if isinstance(condition, Term) and condition.operator == "and":
            self._require(condition.left, idle)
            self._require(condition.right, idle)
        elif condition is not None and not isinstance(guarded := any_of(idle, condition), int):
            self.conditions[guarded] = None

    def _follow(self, statement: Statement, idle: Expr) -> None:
        match statement:
            case Constant(result=result, value=value) if isinstance(result.type, Int):
                self._define(result, value)
            case Let(result=result, value=expression):
                self._define(result, self._known(expression))
            case Apply(result=result, primitive=primitive, operands=operands):
                known = [self.values[each] for each in operands if each in self.values]
                if len(known) < len(operands):
                    self._define(result, None)
                elif primitive in ("extsi", "extui", "trunci"):
                    self._define(result, known[0])
                elif primitive in _ARITHMETIC:
                    self._define(result, _ARITHMETIC[primitive](*known))
            case Inspect(property=Property.SIZE):
                self._define(statement.result, self._shape(statement.array)[statement.dimension])
            case Require(condition=condition):
                self._require(self._known(condition), idle)
            case Load(array=array, index=index) | Store(array=array, index=index):
                for subscript, size in zip(map(self._known, index), self._shape(array), strict=True):
                    if subscript is not None and size is not None:
                        self._require(within(subscript, size), idle)
            case Copy(source=source, target=target):
                for mine, theirs in zip(self._shape(source), self._shape(target), strict=True):
                    if mine is not None and theirs is not None:
                        self._require(equal(mine, theirs), idle)
            case Loop():
                self._follow_loop(statement, idle)
            case _:
                self._follow_shape(statement)

    def _follow_shape(self, statement: Statement) -> None:
        match statement:
            case Allocate(result=result, sizes=sizes) | Reinterpret(result=result, sizes=sizes):
                self.shapes[result] = tuple(map(self._known, sizes))
            case Table():
                self.shapes[statement.result] = statement.shape
            case Clone():
                self.shapes[statement.result] = self._shape(statement.source)
            case View():
                self.shapes[statement.result] = tuple(self._known(axis.size) for axis in statement.axes)
            case Collapse():
                source = self._shape(statement.source)
                groups = ([source[dimension] for dimension in group] for group in statement.groups)
                self.shapes[statement.result] = tuple(
                    None if None in group else product(*(size for size in group if size is not None))
                    for group in groups
                )

    def _follow_loop(self, loop: Loop, idle: Expr) -> None:
        """Reads the body as its last iteration, where subscripts tend to be largest."""
        for carried, result, initial in zip(loop.carried, loop.results, loop.initial, strict=True):
            if isinstance(initial.type, Array):
                self.shapes[carried] = self.shapes[result] = self._shape(initial)
        running: Expr = 1
        for axis in loop.axes:
            lower, upper, step = map(self._known, (axis.lower, axis.upper, axis.step))
            if lower is None or upper is None or step is None:
                return
            self._require(at_most(1, step), idle)
            running = all_of(running, below(lower, upper))
            self._define(axis.variable, lower + combine("floordiv", upper - lower - 1, step) * step)
        self.read(loop.body, any_of(idle, equal(running, 0)))


def _length(expression: Expr) -> int:
    return _length(expression.left) + _length(expression.right) if isinstance(expression, Term) else 1
