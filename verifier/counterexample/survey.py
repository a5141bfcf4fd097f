"""What the text of two programs says about the inputs that are worth trying."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from semantics.core.expressions import Expr, Term, Var, variables
from semantics.core.numbers import float_value
from semantics.core.pair import Pair
from semantics.core.program import (
    Allocate,
    Apply,
    Constant,
    Copy,
    Effect,
    Event,
    Function,
    If,
    Inspect,
    Let,
    Load,
    Loop,
    Reinterpret,
    Statement,
    Store,
    Table,
    View,
    While,
)
from semantics.core.traversal import operands, results, walk
from semantics.core.types import Array, Complex, Float, Int, Type

_COMPARING = frozenset({"oeq", "one", "olt", "ole", "copysign"})
_ABRUPT = _COMPARING | {"fptosi", "fptoui", "floor", "ceil", "trunc", "round", "roundeven", "remf"}


def element_of(variable: Var) -> Type:
    return variable.type.element if isinstance(variable.type, Array) else variable.type


class Survey:
    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        self.before = list(walk(pair.before.body))
        self.after = list(walk(pair.after.body))

    @cached_property
    def sees_float_bits(self) -> bool:
        """Whether something other than arithmetic may tell the two zeros apart."""
        return self._takes_floats({"bitcast"}) or any(
            isinstance(each, Event) and each.effect is Effect.PURE for each in (*self.before, *self.after)
        )

    @cached_property
    def unpaired_constant(self) -> Table | None:
        """An elided constant that only one side has. It may well equal what the other side spells out."""
        before, after = (
            {
                each.contents: each
                for each in side
                if isinstance(each, Table) and isinstance(each.contents, str)
            }
            for side in (self.before, self.after)
        )
        return next(
            (table for name, table in (before | after).items() if (name in before) != (name in after)), None
        )

    @cached_property
    def is_abrupt(self) -> bool:
        """Whether a tiny change of a float may make a large one."""
        return self.sees_float_bits or self._takes_floats(_ABRUPT)

    def _takes_floats(self, primitives: Collection[str]) -> bool:
        return any(
            isinstance(each, Apply)
            and each.primitive in primitives
            and isinstance(each.operands[0].type, Float)
            for each in (*self.before, *self.after)
        )

    @cached_property
    def has_events(self) -> bool:
        return any(isinstance(each, Event) for each in (*self.before, *self.after))

    @cached_property
    def _integers_by_side(self) -> list[dict[int, None]]:
        sides = (self.before, self.after)
        return [dict.fromkeys(number for each in side for number in _integers(each)) for side in sides]

    @cached_property
    def integers(self) -> list[int]:
        """The integer constants. Those that only *after* holds, such as tile sizes, come first."""
        before, after = self._integers_by_side
        return sorted(after | before, key=lambda number: number in before)

    @cached_property
    def floats(self) -> list[float]:
        found = []
        for each in (*self.before, *self.after):
            if isinstance(each, Constant) and isinstance(kind := each.result.type, Float):
                neighbours = (bits % (1 << kind.width) for bits in range(each.value - 1, each.value + 2))
                found += [float_value(kind, bits) for bits in neighbours]
        return [
            signed for value in dict.fromkeys(found) if not math.isnan(value) for signed in (value, -value)
        ]

    def mined(self, element: Type) -> list[float]:
        if isinstance(element, Float | Complex):
            return self.floats
        before, after = self._integers_by_side
        # A constant that the pass dropped is the likeliest to have been changed.
        dropped = [number for number in before if number not in after]
        weighted = self.integers + dropped * (len(self.integers) // (len(dropped) + 1))
        return [near for number in weighted for near in (number, number, number - 1, number + 1, -number)]

    @cached_property
    def structural(self) -> frozenset[str]:
        """The keys of the integer inputs that reach a subscript, a size or a bound."""
        parameters = self.pair.before.parameters
        if not any(isinstance(element_of(each.variable), Int) for each in parameters):
            return frozenset()
        return _structural(self.pair.before, self.before) | _structural(self.pair.after, self.after)


def _structure(statement: Statement) -> tuple[Expr, ...]:
    """The expressions that say where a statement works and how often."""
    match statement:
        case Load(index=index) | Store(index=index):
            return index
        case Allocate(sizes=sizes):
            return sizes
        case View(offsets=offsets, axes=axes):
            return (*offsets, *(part for axis in axes for part in (axis.size, axis.stride)))
        case Reinterpret():
            return (statement.offset, *statement.sizes, *statement.strides, statement.byte_shift or 0)
        case Loop(axes=axes):
            return tuple(part for axis in axes for part in (axis.lower, axis.upper, axis.step))
        case _:
            return ()


def _integers(statement: Statement) -> Iterator[int]:
    match statement:
        case Constant(result=Var(type=Int()), value=value):
            yield value
        case Apply(primitive="trunci", result=Var(type=Int(width))):
            yield from (1 << width - 1, 1 << width)
        case Let(value=expression) | If(condition=expression):
            yield from _literals(expression)
        case _:
            for expression in _structure(statement):
                yield from _literals(expression)


def _literals(expression: Expr) -> Iterator[int]:
    if isinstance(expression, Term):
        yield from _literals(expression.left)
        yield from _literals(expression.right)
    elif isinstance(expression, int):
        yield expression


def _structural(function: Function, statements: list[Statement]) -> frozenset[str]:
    sources: dict[Var, list[Var]] = defaultdict(list)
    waiting = []
    for statement in statements:
        waiting += [variable for each in _structure(statement) for variable in variables(each)]
        for target, source in _flows(statement):
            sources[target].append(source)
    reached = set()
    while waiting:
        variable = waiting.pop()
        if variable not in reached and isinstance(element_of(variable), Int):
            reached.add(variable)
            waiting += sources[variable]
    return frozenset(each.key for each in function.parameters if each.variable in reached)


def _flows(statement: Statement) -> Iterator[tuple[Var, Var]]:
    """Pairs of a variable and another whose magnitude it may take on."""
    match statement:
        case Store(value=source, array=target) | Copy(source=source, target=target):
            yield target, source
        case View(result=result, source=source):
            yield from ((result, source), (source, result))
        case Loop() | While():
            passed = statement.body.results[len(statement.body.results) - len(statement.carried) :]
            for targets in (statement.carried, statement.results):
                yield from zip(targets, statement.initial, strict=True)
                yield from zip(targets, passed, strict=True)
        case If():
            yield from zip(statement.results, statement.then.results, strict=True)
            yield from zip(statement.results, statement.otherwise.results, strict=True)
        case Apply(primitive="select"):
            yield from ((statement.result, source) for source in statement.operands[1:])
        case Inspect():
            return
        case _:
            yield from ((target, source) for target in results(statement) for source in operands(statement))
