"""Recovers subscripts from a position in memory, by the strides that they were multiplied with.

The result is the same position modulo 2^64. Where it is in bounds, it is therefore the cell that is meant.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from semantics.core.expressions import Expr, Term, Var, product
from semantics.core.program import Apply, Let
from semantics.core.types import INDEX
from verifier.polyhedral import forms

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model

_MOST_FACTORS = 200


def subscripts(model: Model, position: Expr, offset: Expr, strides: Sequence[Expr]) -> list[Expr] | None:
    """An index with `position == offset + sum(index * strides)`, or `None` if none is in plain sight."""
    known = [form for form in map(model.indices.form, strides) if form is not None]
    start, products = model.indices.form(offset), _products(model, position, known)
    if start is None or products is None or len(known) < len(strides):
        return None
    index: list[Expr] = [0] * len(strides)
    rest = start * -1
    for factors in products:
        for at, quotient in _quotients(model, factors, known):
            index[at] += quotient
            break
        else:
            if (form := model.indices.form(product(*factors))) is None:
                return None
            rest += form
    for at, stride in enumerate(known):
        if stride.terms:
            # A constant subscript leaves only a multiple of the stride.
            atom, factor = stride.terms[0]
            count = forms.number(dict(rest.terms).get(atom, 0) // factor)
            rest -= stride * count.constant
        elif stride.constant > 0:
            count, rest = rest // stride.constant, rest % stride.constant
        else:
            continue
        index[at] += model.indices.define(count)
    return index if rest == forms.number(0) else None


def _quotients(model: Model, factors: list[Expr], strides: list[forms.Form]) -> Iterator[tuple[int, Expr]]:
    """The dimensions whose stride is the product of all the factors but one, and that one."""
    scale = product(*(each for each in factors if isinstance(each, int)))
    varying = [each for each in factors if not isinstance(each, int)]
    for at, stride in enumerate(strides):
        for left_out, subscript in enumerate(varying if stride.terms else ()):
            others = product(*varying[:left_out], *varying[left_out + 1 :])
            if model.indices.form(others) == stride:
                yield at, subscript * scale
            elif model.indices.form(others * scale) == stride:
                yield at, subscript


def _products(model: Model, expression: Expr, strides: list[forms.Form]) -> list[list[Expr]] | None:
    """The expression as a sum of products."""
    expression = _defined_as(model, expression, strides)
    if not isinstance(expression, Term) or expression.operator not in ("+", "*"):
        return [[expression]]
    left, right = _products(model, expression.left, strides), _products(model, expression.right, strides)
    if left is None or right is None:
        return None
    found = left + right if expression.operator == "+" else [x + y for x in left for y in right]
    return found if sum(map(len, found)) < _MOST_FACTORS else None


def _defined_as(model: Model, expression: Expr, strides: list[forms.Form]) -> Expr:
    """Looks through a variable that holds a sum or a product, unless it is plainly affine."""
    site = model.structure.definition.get(expression) if isinstance(expression, Var) else None
    if site is None or not isinstance(expression, Var) or expression.type != INDEX:
        return expression
    form = model.indices.form(expression)
    if form is not None and not form.terms:
        return form.constant
    if form is not None and all(_is_plain(model, atom, strides) for atom, _ in form.terms):
        return expression
    match site.statement:
        case Let(value=value):
            return _defined_as(model, value, strides)
        case Apply(primitive="addi" | "muli" as name, operands=(left, right), flags=flags) if not flags:
            return left + right if name == "addi" else left * right
    return expression


def _is_plain(model: Model, atom: forms.Atom, strides: list[forms.Form]) -> bool:
    """A product that is no stride holds a subscript."""
    if model.context.is_product(atom) and not any(atom in dict(stride.terms) for stride in strides):
        return False
    return isinstance(atom, forms.Counter | forms.Symbol) and atom.high <= INDEX.highest
