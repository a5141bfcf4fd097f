"""Variables, and the exact integer expressions used for subscripts, sizes, bounds and conditions.

An expression never wraps. It reads an integer variable as signed, and an `i1` as 0 or 1.
Conditions are expressions whose value is 0 or 1. Reading a poison variable is undefined behaviour.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Literal

from semantics.core.types import INDEX, Array, Type

Operator = Literal["+", "*", "floordiv", "mod", "min", "max", "<=", "==", "and", "or"]

OPERATORS: Mapping[Operator, Callable[[int, int], int]] = {
    "+": operator.add,
    "*": operator.mul,
    "floordiv": operator.floordiv,
    "mod": operator.mod,
    "min": min,
    "max": max,
    "<=": lambda left, right: int(left <= right),
    "==": lambda left, right: int(left == right),
    "and": operator.and_,
    "or": operator.or_,
}
"""`floordiv` and `mod` give 0 for a divisor below 1; a lowering that can meet one requires otherwise."""


class _Arithmetic:
    __slots__ = ()

    def __add__(self, other: Expr) -> Expr:
        return combine("+", _expression(self), other)

    __radd__ = __add__

    def __mul__(self, other: Expr) -> Expr:
        return combine("*", _expression(self), other)

    __rmul__ = __mul__

    def __neg__(self) -> Expr:
        return self * -1

    def __sub__(self, other: Expr) -> Expr:
        return 0 if self == other else self + -other

    def __rsub__(self, other: Expr) -> Expr:
        return -self + other

    def __floordiv__(self, other: Expr) -> Expr:
        return combine("floordiv", _expression(self), other)

    def __rfloordiv__(self, other: Expr) -> Expr:
        return combine("floordiv", other, _expression(self))

    def __mod__(self, other: Expr) -> Expr:
        return combine("mod", _expression(self), other)

    def __rmod__(self, other: Expr) -> Expr:
        return combine("mod", other, _expression(self))


def _expression(value: _Arithmetic) -> Expr:
    assert isinstance(value, Var | Term)
    return value


class Var(_Arithmetic):
    """A value that is assigned once. Variables are compared by identity."""

    __slots__ = ("name", "type")

    def __init__(self, type: Type = INDEX, name: str = "") -> None:
        self.type = type
        self.name = name
        """How reports call the value, such as `%frame`. It has no effect on the meaning."""

    @property
    def array(self) -> Array:
        assert isinstance(self.type, Array), f"{self!r} is not an array"
        return self.type

    def __repr__(self) -> str:
        return f"{self.name or '%'}.{id(self) >> 4 & 0xFFFF:x}"


@dataclass(frozen=True, slots=True)
class Term(_Arithmetic):
    operator: Operator
    left: Expr
    right: Expr

    def __repr__(self) -> str:
        return f"({self.left!r} {self.operator} {self.right!r})"


Expr = int | Var | Term


def combine(name: Operator, left: Expr, right: Expr) -> Expr:
    """Build a term, folding constants. A constant operand of a commutative operator goes right."""
    if isinstance(right, int):
        if name in ("floordiv", "mod") and right < 1:
            return 0
        if isinstance(left, int):
            return OPERATORS[name](left, right)
        match name, right:
            case ("+" | "or", 0) | ("*" | "floordiv" | "and", 1):
                return left
            case ("*" | "and", 0) | ("mod", 1):
                return 0
            case "or", 1:
                return 1
        if name == "+" and isinstance(left, Term) and left.operator == "+" and isinstance(left.right, int):
            return combine("+", left.left, left.right + right)
    elif isinstance(left, int) and name not in ("floordiv", "mod", "<="):
        return combine(name, right, left)
    elif name in ("<=", "==", "min", "max") and left == right:
        return left if name in ("min", "max") else 1
    return Term(name, left, right)


def ceildiv(dividend: Expr, divisor: Expr) -> Expr:
    return (dividend + divisor - 1) // divisor


def minimum(*terms: Expr) -> Expr:
    return reduce(lambda left, right: combine("min", left, right), terms)


def maximum(*terms: Expr) -> Expr:
    return reduce(lambda left, right: combine("max", left, right), terms)


def product(*terms: Expr) -> Expr:
    one: Expr = 1
    return reduce(lambda left, right: left * right, terms, one)


def at_most(left: Expr, right: Expr) -> Expr:
    return combine("<=", left, right)


def below(left: Expr, right: Expr) -> Expr:
    return at_most(left + 1, right)


def equal(left: Expr, right: Expr) -> Expr:
    return combine("==", left, right)


def negation(condition: Expr) -> Expr:
    return equal(condition, 0)


def all_of(*conditions: Expr) -> Expr:
    true: Expr = 1
    return reduce(lambda left, right: combine("and", left, right), conditions, true)


def any_of(*conditions: Expr) -> Expr:
    false: Expr = 0
    return reduce(lambda left, right: combine("or", left, right), conditions, false)


def within(index: Expr, size: Expr) -> Expr:
    return all_of(at_most(0, index), below(index, size))


def variables(expression: Expr) -> Iterator[Var]:
    if isinstance(expression, Var):
        yield expression
    elif isinstance(expression, Term):
        yield from variables(expression.left)
        yield from variables(expression.right)


def substitute(expression: Expr, values: Mapping[Var, Expr]) -> Expr:
    if isinstance(expression, Term):
        left, right = substitute(expression.left, values), substitute(expression.right, values)
        return combine(expression.operator, left, right)
    return values.get(expression, expression) if isinstance(expression, Var) else expression
