"""Tries a query on ordinary and edge values, which finds most failures for far less than z3 costs."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import cycle, islice

from semantics.core.numbers import float_bits, float_value
from semantics.core.types import Complex, Float, Int, Scalar
from semantics.interpreter.primitives import fold
from verifier.smt.query import Fails, Query, model_key
from verifier.smt.terms import Term, reachable

Fill = Callable[[Scalar], int]

_MOST_EVALUATIONS = 20_000


@cache
def _edge_values(type: Scalar) -> tuple[int, ...]:
    if isinstance(type, Int):
        return tuple(map(type.wrap, (0, 1, -1, 2, type.lowest, type.highest, type.width)))
    if isinstance(type, Float):
        special = [float_bits(type, each) for each in (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan)]
        return (*special, 1, float_bits(type, math.inf) - 1 & (1 << type.width) - 1)
    return (0, 1)


def _ordinary_value(type: Scalar, chance: random.Random) -> int:
    if isinstance(type, Float):
        return float_bits(type, chance.uniform(-4, 4))
    return type.wrap(chance.randint(-3, 12)) if isinstance(type, Int) else chance.randrange(100)


def _is_open(term: Term, operands: Sequence[int]) -> bool:
    """Whether the semantics allows either of two zeros here."""
    kind = term.type
    return (
        term.primitive in ("maxnumf", "minnumf")
        and isinstance(kind, Float)
        and operands[0] != operands[1]
        and not any(float_value(kind, each) for each in operands)
    )


def _fills() -> Iterator[Fill]:
    """Ways to choose the inputs: ordinary values, one edge value everywhere, and mixtures."""
    chance = random.Random(0)

    def mixed(edginess: float, type: Scalar) -> int:
        return (
            chance.choice(_edge_values(type)) if chance.random() < edginess else _ordinary_value(type, chance)
        )

    def uniform(index: int, type: Scalar) -> int:
        return _edge_values(type)[index % len(_edge_values(type))]

    yield from (partial(mixed, edginess) for edginess in (0.0, 1.0, 0.5))
    yield from (partial(uniform, index) for index in range(7))
    yield from (partial(mixed, edginess) for edginess in cycle((0.0, 1.0, 0.5, 0.5, 0.1)))


def _run(order: Sequence[Term], fill: Fill, model: dict[Hashable, int]) -> dict[Term, int | None] | None:
    """The value of each term (`None` is poison), unless an open choice comes up. It completes `model`."""
    values: dict[Term, int | None] = {}
    for term in order:
        operands = [values[each] for each in term.operands]
        known = [each for each in operands if each is not None]
        types = [each.type for each in term.operands]
        result: int | None
        if term.primitive == "constant":
            result = term.value
        elif term.primitive == "is_poison":
            result = int(not known)
        elif term.primitive == "freeze":
            result = operands[0] or 0
        elif term.primitive == "select" and operands[0] is not None:
            result = operands[1 if operands[0] else 2]
            if term.flags and result is not None:
                result = fold("select", types, [1, result, result], term.type, term.flags)
        elif term.primitive == "poison" or len(known) < len(operands):
            result = None
        elif term.primitive == "input":
            key = model_key(term, tuple(known))
            if key not in model:
                model[key] = fill(term.type)
            result = model[key]
        elif _is_open(term, known):
            return None
        else:
            result = fold(term.primitive, types, known, term.type, term.flags)
        values[term] = result
    return values


def _differ(type: Scalar, before: int, after: int, signed_zeros: bool) -> bool:
    if before == after or not isinstance(type, Float):
        return before != after
    left, right = float_value(type, before), float_value(type, after)
    return not (math.isnan(left) and math.isnan(right)) and (signed_zeros or left != right)


def _first_failure(query: Query, fills: Iterable[Fill], fixed: Mapping[Hashable, int]) -> Fails | None:
    order = reachable(query.roots)
    if any(isinstance(term.type, Complex) for term in order):
        return None
    for fill in islice(fills, max(2, _MOST_EVALUATIONS // len(order))):
        model = dict(fixed)
        if (values := _run(order, fill, model)) is None:
            continue
        before, after = values[query.before], values[query.after]
        if (
            before is not None
            and all(values[each] == 1 for each in query.given)
            and (after is None or _differ(query.before.type, before, after, query.signed_zeros))
        ):
            return Fails(model)
    return None


def failing_sample(query: Query, samples: int) -> Fails | None:
    return _first_failure(query, islice(_fills(), samples), {})


def confirmed(query: Query, guess: Fails) -> Fails | None:
    """A true failure that has the values of a model of some abstraction of the query."""
    return _first_failure(query, islice(_fills(), 1), guess.model)
