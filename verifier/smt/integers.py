"""Core's exact integer expressions over terms: each result is wide enough never to wrap."""

from __future__ import annotations

from semantics.core.expressions import OPERATORS, Operator
from semantics.core.types import BOOL, Int
from verifier.smt.terms import Term, Terms

Exact = int | Term
"""A term here is never a constant or poison. It is read as signed, and an `i1` as 0 or 1."""

_PRIMITIVES = {
    "+": "addi",
    "*": "muli",
    "min": "minsi",
    "max": "maxsi",
    "<=": "sle",
    "==": "eq",
    "and": "andi",
    "or": "ori",
}


def exact(term: Term) -> Exact:
    return term if term.value is None else term.value


def _signed_width(number: Exact) -> int:
    if isinstance(number, int):
        return max(2, number.bit_length() + 1)
    assert isinstance(number.type, Int)
    return max(2, number.type.width)


def wrapped(terms: Terms, number: Exact, kind: Int) -> Term:
    if isinstance(number, int):
        return terms.constant(kind, number)
    assert isinstance(number.type, Int)
    if number.type == kind:
        return number
    if number.type.width > kind.width:
        return terms.apply("trunci", (number,), kind)
    return terms.apply("extui" if number.type == BOOL else "extsi", (number,), kind)


def truth(terms: Terms, condition: Exact) -> Term:
    return wrapped(terms, condition, BOOL)


def _is_bit(number: Exact) -> bool:
    return number in (0, 1) if isinstance(number, int) else number.type == BOOL


def combine(terms: Terms, operator: Operator, left: Exact, right: Exact) -> Exact:
    """`semantics.core.expressions.combine`, for numbers that may be symbolic."""
    divides = operator in ("floordiv", "mod")
    if isinstance(right, int):
        if divides and right < 1:
            return 0
        if isinstance(left, int):
            return OPERATORS[operator](left, right)
        if (operator, right) in (("+", 0), ("*", 1)):
            return left
        if operator == "==" and _is_bit(left) and _is_bit(right):
            assert isinstance(left, Term)
            return left if right else terms.negation(left)
    elif isinstance(left, int) and operator in ("+", "*", "=="):
        return combine(terms, operator, right, left)
    widths = _signed_width(left), _signed_width(right)
    if operator in ("and", "or") and _is_bit(left) and _is_bit(right):
        kind = BOOL
    else:
        kind = Int(sum(widths) if operator == "*" else max(widths) + (operator == "+"))
    operands = wrapped(terms, left, kind), wrapped(terms, right, kind)
    if divides:
        return exact(_divided(terms, operator, *operands))
    return exact(terms.apply(_PRIMITIVES[operator], operands, BOOL if operator in ("<=", "==") else kind))


def _divided(terms: Terms, operator: Operator, dividend: Term, divisor: Term) -> Term:
    kind = dividend.type
    zero = terms.constant(kind, 0)
    if operator == "floordiv":
        result = terms.apply("floordivsi", (dividend, divisor), kind)
    else:
        rest = terms.apply("remsi", (dividend, divisor), kind)
        negative = terms.apply("slt", (rest, zero), BOOL)
        result = terms.select(negative, terms.apply("addi", (rest, divisor), kind), rest)
    return terms.freeze(terms.select(terms.apply("slt", (zero, divisor), BOOL), result, zero))


def between(terms: Terms, lowest: int, number: Exact, highest: int) -> Term:
    """Whether `lowest <= number <= highest`."""
    if isinstance(number, int):
        return terms.true if lowest <= number <= highest else terms.false
    half = 1 << _signed_width(number) - 1
    if lowest <= -half and half <= highest + 1:
        return terms.true
    above, below = combine(terms, "<=", lowest, number), combine(terms, "<=", number, highest)
    return terms.all_of(truth(terms, above), truth(terms, below))
