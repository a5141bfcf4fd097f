"""The shapes of the arguments at which a pair is unrolled."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from semantics.core.expressions import Expr, Term, Var
from semantics.core.pair import SIZE_LIMIT
from semantics.core.program import Apply, Constant, Function, Inspect, Let, Property, Require
from semantics.core.types import INDEX

Shapes = Mapping[str, tuple[int, ...]]
"""By `Parameter.key`."""

Dimension = tuple[str, int]

_WISHES = (
    (1,),
    (2,),
    (3,),
    (0,),
    (2, 3),
    (3, 1, 2),
    (4,),
    (5,),
    (1, 0),
    (0, 1),
    (5, 2),
    (9,),
    (17, 2),
    (2, 17),
)
"""Sizes to deal out in turn to the groups of dimensions that must be equal."""


def _shapes(function: Function, sizes: Mapping[Dimension, int]) -> Shapes:
    return {
        each.key: tuple(
            sizes[each.key, axis] if size is None else size for axis, size in enumerate(each.shape)
        )
        for each in function.parameters
    }


def dynamic_dimensions(function: Function) -> list[Dimension]:
    return [
        (each.key, axis)
        for each in function.parameters
        for axis, size in enumerate(each.shape)
        if size is None
    ]


def only_shapes(function: Function) -> Shapes | None:
    """Shapes outside which the function is undefined, if its unconditional requirements fix them all."""
    parameters = {each.variable: each for each in function.parameters}
    dimensions = dynamic_dimensions(function)
    meanings: dict[Expr, Dimension | int] = {}
    tests: dict[Expr, Expr] = {}
    equations: list[tuple[Dimension | int | None, Dimension | int | None]] = []

    def meaning(expression: Expr) -> Dimension | int | None:
        return expression if isinstance(expression, int) else meanings.get(expression)

    def learn(condition: Expr) -> None:
        match tests.get(condition, condition):
            case Term("and", left, right):
                learn(left)
                learn(right)
            case Term("==", left, right):
                equations.append((meaning(left), meaning(right)))

    for statement in function.body.statements if dimensions else ():
        match statement:
            case Inspect(_, result, array, Property.SIZE, axis) if array in parameters:
                static = parameters[array].shape[axis]
                meanings[result] = (parameters[array].key, axis) if static is None else static
            case Constant(_, result, value):
                meanings[result] = value
            case Let(_, result, Var() as source) if result.type == INDEX and source in meanings:
                meanings[result] = meanings[source]
            case Apply(_, result, "eq", (left, right)):
                tests[result] = Term("==", left, right)
            case Require(_, condition):
                learn(condition)
    sizes: dict[Dimension, int] = {}
    for _ in dimensions:
        for equation in equations:
            for unknown, other in (equation, equation[::-1]):
                size = sizes.get(other) if isinstance(other, tuple) else other
                if isinstance(unknown, tuple) and size is not None and 0 <= size < SIZE_LIMIT:
                    sizes.setdefault(unknown, size)
    return _shapes(function, sizes) if len(sizes) == len(dimensions) else None


def small_shapes(function: Function) -> Iterator[Shapes]:
    """Guesses at shapes on which the function is defined, smallest first."""
    if (shapes := only_shapes(function)) is not None:
        yield shapes
        return
    from verifier.counterexample.sizes import Ties

    ties, tried = Ties(function, ()), []
    for wish in _WISHES:
        wished = {knob: wish[index % len(wish)] for index, group in enumerate(ties.groups) for knob in group}
        sizes = ties.repair(wished)
        shapes = _shapes(function, {each: sizes[each] for each in dynamic_dimensions(function)})
        if shapes not in tried:
            tried.append(shapes)
            yield shapes
