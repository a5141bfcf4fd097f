"""The statements of a flat function, each with the iterations in which it runs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from semantics.core.expressions import Expr, Term, Var, at_most, below, negation
from semantics.core.program import If, Loop, Statement
from semantics.interpreter.slicing.intervals import Box, bounds


@dataclass(frozen=True, slots=True)
class Site:
    statement: Statement
    loops: tuple[Loop, ...]
    guards: tuple[Expr, ...]
    """The statement runs for just those values of the counters for which all of these hold."""

    @property
    def counters(self) -> list[Var]:
        return [axis.variable for loop in self.loops for axis in loop.axes]

    def may_run(self, box: Box) -> bool:
        return all(bounds(guard, box).high for guard in self.guards)


def sites(
    statements: Sequence[Statement], loops: tuple[Loop, ...] = (), guards: tuple[Expr, ...] = ()
) -> Iterator[Site]:
    for statement in statements:
        yield Site(statement, loops, guards)
        if isinstance(statement, Loop):
            limits = [each for axis in statement.axes for each in _limits(axis.variable, axis.upper)]
            yield from sites(statement.body.statements, (*loops, statement), (*guards, *limits))
        elif isinstance(statement, If):
            yield from sites(statement.then.statements, loops, (*guards, *conjuncts(statement.condition)))
            yield from sites(
                statement.otherwise.statements, loops, (*guards, *conjuncts(negation(statement.condition)))
            )


def _limits(counter: Var, count: Expr) -> list[Expr]:
    """A positive constant count is part of the counter's interval already."""
    return [] if isinstance(count, int) and count > 0 else list(conjuncts(below(counter, count)))


def conjuncts(condition: Expr) -> Iterator[Expr]:
    """Simpler conditions that all hold exactly when this one does."""
    parts: tuple[Expr, ...]
    match condition:
        case Term("and", left, right):
            parts = left, right
        case Term("<=", left, Term("min", one, other)):
            parts = at_most(left, one), at_most(left, other)
        case Term("<=", Term("max", one, other), right):
            parts = at_most(one, right), at_most(other, right)
        case Term("==", Term("<=", left, right), 0):
            parts = (below(right, left),)
        case Term("==", Term("==", Term("<=" | "==" | "and" | "or") as inner, 0), 0):
            parts = (inner,)
        case Term("==", Term("or", left, right), 0):
            parts = negation(left), negation(right)
        case _:
            yield condition
            return
    for part in parts:
        yield from conjuncts(part)
