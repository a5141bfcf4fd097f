"""Bounds of expressions over a box of variables.

An expression is first written as a weighted sum of atoms, so that equal parts cancel. An atom is a variable,
or a term that is not linear within the box.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from semantics.core.expressions import Expr, Term, Var
from semantics.core.types import Int


class Interval(NamedTuple):
    """Both ends are included."""

    low: int
    high: int

    def hull(self, other: Interval) -> Interval:
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def meet(self, other: Interval) -> Interval:
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def holds(self, other: Interval) -> bool:
        return self.low <= other.low and other.high <= self.high

    @property
    def empty(self) -> bool:
        return self.low > self.high


Box = Mapping[Var, Interval]
"""A variable that is not listed may have any value of its type."""


def range_of(kind: object) -> Interval:
    assert isinstance(kind, Int)
    return Interval(kind.lowest, kind.highest)


@dataclass(frozen=True, slots=True)
class Sum:
    constant: int
    atoms: Mapping[Var | Term, tuple[int, Interval]]
    """The weight and the bounds of each."""

    def plus(self, other: Sum, factor: int = 1) -> Sum:
        atoms = dict(self.atoms)
        for atom, (weight, interval) in other.atoms.items():
            if total := weight * factor + atoms.pop(atom, (0,))[0]:
                atoms[atom] = total, interval
        return Sum(self.constant + other.constant * factor, atoms)

    def bounds(self) -> Interval:
        low = high = self.constant
        for weight, interval in self.atoms.values():
            low += weight * interval[weight < 0]
            high += weight * interval[weight > 0]
        return Interval(low, high)


_ZERO = Sum(0, {})


def bounds(expression: Expr, box: Box) -> Interval:
    return as_sum(expression, box).bounds()


def as_sum(expression: Expr, box: Box) -> Sum:
    if isinstance(expression, int):
        return Sum(expression, {})
    if isinstance(expression, Var):
        return _atom(expression, *(box.get(expression) or range_of(expression.type)))
    left, right = as_sum(expression.left, box), as_sum(expression.right, box)
    match expression.operator:
        case "+":
            return left.plus(right)
        case "*" if not (left.atoms and right.atoms):
            return _ZERO.plus(left, right.constant) if left.atoms else _ZERO.plus(right, left.constant)
        case "*":
            corners = [one * other for one in left.bounds() for other in right.bounds()]
            return _atom(expression, min(corners), max(corners))
        case "floordiv" | "mod":
            return _division(expression, left, right)
        case "and" | "or":
            return _logic(expression, left.bounds(), right.bounds())
    low, high = left.plus(right, -1).bounds()
    if expression.operator == "<=":
        return _atom(expression, int(high <= 0), int(low <= 0))
    if expression.operator == "==":
        return _atom(expression, int(low == high == 0), int(low <= 0 <= high))
    if high <= 0 or low >= 0:
        return left if (high <= 0) == (expression.operator == "min") else right
    pick = min if expression.operator == "min" else max
    return _atom(expression, *map(pick, left.bounds(), right.bounds()))


def _atom(expression: Var | Term, low: int, high: int) -> Sum:
    return Sum(low, {}) if low == high else Sum(0, {expression: (1, Interval(low, high))})


def _logic(expression: Term, left: Interval, right: Interval) -> Sum:
    return _atom(expression, *map(min if expression.operator == "and" else max, left, right))


def _division(expression: Term, dividend: Sum, divisor: Sum) -> Sum:
    low, high = dividend.bounds()
    if divisor.atoms:
        if expression.operator == "mod":
            return _atom(expression, 0, max(divisor.bounds().high - 1, 0))
        return _atom(expression, min(low, 0), max(high, 0))
    by = divisor.constant
    if by < 1:
        return _ZERO
    multiples = {
        atom: (weight // by, span) for atom, (weight, span) in dividend.atoms.items() if weight % by == 0
    }
    rest = dividend.plus(Sum(0, multiples), -by).bounds()
    if rest.low // by == rest.high // by:
        quotient = Sum(rest.low // by, multiples)
        return dividend.plus(quotient, -by) if expression.operator == "mod" else quotient
    return _atom(expression, *((0, by - 1) if expression.operator == "mod" else (low // by, high // by)))
