import itertools

import pytest

from semantics.core import expressions
from semantics.core.types import BOOL, Int
from verifier.smt.integers import between, combine
from verifier.smt.terms import Terms, reachable


def evaluate(terms, number, inputs):
    if isinstance(number, int):
        return number
    values = {variable: terms.constant(variable.type, value) for variable, value in inputs.items()}
    for term in reachable([number]):
        values.setdefault(term, terms.rebuilt(term, [values[each] for each in term.operands]))
    return values[number].value


@pytest.mark.parametrize("operator", expressions.OPERATORS)
def test_symbolic_expressions_are_exact(operator):
    terms = Terms()
    kinds = [BOOL] if operator in ("and", "or") else [BOOL, Int(2), Int(3)]
    for left, right in itertools.product(kinds, repeat=2):
        x, y = terms.variable("x", left), terms.variable("y", right)
        for a, b in itertools.product(*(range(each.lowest, each.highest + 1) for each in (left, right))):
            for operands in ((x, y), (a, y), (x, b)):
                found = evaluate(terms, combine(terms, operator, *operands), {x: a, y: b})
                assert found == expressions.combine(operator, a, b), (a, b, operands)


def test_between():
    terms = Terms()
    x = terms.variable("x", Int(3))
    for lowest, value, highest in itertools.product(range(-5, 1), range(-4, 4), range(5)):
        assert evaluate(terms, between(terms, lowest, x, highest), {x: value}) == (lowest <= value <= highest)
