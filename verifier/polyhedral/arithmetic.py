"""Machine integer operations on forms."""

from __future__ import annotations

from typing import TYPE_CHECKING

from semantics.core.program import Apply
from semantics.core.types import Int
from verifier.polyhedral import forms
from verifier.polyhedral.conversion import Reader
from verifier.polyhedral.domains import Domain
from verifier.polyhedral.forms import Condition, Form

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model

_SIGNED = {"slt", "sle", "maxsi", "minsi", "extsi", "divsi", "remsi", "ceildivsi", "floordivsi", "shrsi"}
_UNSIGNED = {"ult", "ule", "maxui", "minui", "extui", "divui", "remui", "ceildivui", "shrui"}
_SIGNLESS = {"addi", "subi", "muli", "shli", "eq", "ne", "select", "andi", "ori", "xori", "trunci"}
_MOST_CASES = 64


class Arithmetic:
    """Where a flag's promise may be broken the result is poison. *Before* may then be given the wrapped
    value, which only makes a proof harder. *After* may not, so its value is data."""

    def __init__(self, model: Model, domain: Domain) -> None:
        self._indices = model.indices
        self._context = model.context
        self._domain = domain
        self._keeps_flags = not model.is_before

    def _holds(self, condition: Condition) -> bool:
        return self._indices.holds(condition, self._domain)

    def wrapped(self, form: Form, kind: Int) -> Form:
        if not form.terms:
            return forms.number(kind.wrap(form.constant))
        if not self._holds(forms.inside(form, kind.lowest, kind.highest)):
            self._indices.wrapped = True
            form = (form - kind.lowest) % (1 << kind.width) + kind.lowest
        return self._domain.narrowed(form, kind.lowest, kind.highest)

    def _unsigned(self, form: Form, kind: Int) -> Form:
        nonnegative = forms.nonnegative(form)
        if self._holds(nonnegative):
            return self._domain.narrowed(form, 0, kind.highest)
        self._indices.wrapped = True
        return forms.choice(nonnegative, form, form + (1 << kind.width))

    def apply(self, statement: Apply) -> Form | None:
        name, kind = statement.primitive, statement.result.type
        if name not in _SIGNED and name not in _UNSIGNED and name not in _SIGNLESS:
            return None
        source = statement.operands[-1].type
        assert isinstance(kind, Int)
        if not isinstance(source, Int):
            return None
        held = []
        for operand in statement.operands:
            if (form := self._indices.form(operand)) is None:
                return None
            held.append(form)
        values = held
        if name in _UNSIGNED:
            values = [self._unsigned(form, source) for form in held]
        elif name in _SIGNED and source.width == 1:
            values = [form * -1 for form in held]
        exact = self._exact(name, values, source)
        if exact is None:
            return None
        if statement.flags and self._keeps_flags:
            promises = [forms.inside(exact, kind.lowest, kind.highest)]
            if statement.flags != {"nsw"}:
                promises += [forms.nonnegative(form) for form in (*held, exact)]
            odd = "exact" in statement.flags or 1 in (source.width, kind.width)
            if odd or not self._holds(forms.join(True, promises)):
                return None
        return self.wrapped(self._context.with_named_quotients(exact), kind)

    def _exact(self, name: str, values: list[Form], kind: Int) -> Form | None:
        match name, values:
            case _, [value]:
                return value
            case "select", [condition, then, otherwise]:
                return self._in_one_piece(_selected(forms.nonnegative(condition - 1), then, otherwise))
            case "addi", [left, right]:
                return left + right
            case "subi", [left, right]:
                return left - right
            case "muli", [left, right]:
                return self._indices.product(left, right)
            case "maxsi" | "maxui" | "minsi" | "minui", [left, right]:
                return forms.extreme(1 if name.startswith("max") else -1, left, right)
            case "eq" | "ne", [left, right]:
                equal = forms.zero(left - right)
                return forms.indicator(equal if name == "eq" else forms.negated(equal))
            case "slt" | "sle" | "ult" | "ule", [left, right]:
                return forms.indicator(forms.nonnegative(right - left - name.endswith("t")))
            case "andi" | "ori" | "xori", [left, right]:
                return _bitwise(name, left, right, kind)
            case _, [left, right] if not right.terms:
                return self._by_constant(name, left, right.constant, kind)
        return None

    def _in_one_piece(self, form: Form) -> Form:
        """One case of a form that divides, if it is right in the other cases too.

        A rounding division is lowered to truncating ones and selections by sign, which this undoes.
        """
        if not (form.divides and 1 < form.pieces <= _MOST_CASES):
            return form
        domain = self._domain
        function = self._context.convert.function(form, len(domain.counters))
        reader = Reader(domain.counters, self._context.form_named)
        for _, affine in function.intersect_domain(domain.points).get_pieces():
            if (case := reader.form(affine)).divides and self._holds(forms.zero(form - case)):
                return case
        return form

    def _by_constant(self, name: str, value: Form, constant: int, kind: Int) -> Form | None:
        if name in ("shli", "shrsi", "shrui"):
            if not 0 <= constant < kind.width:
                return None
            return value * (1 << constant) if name == "shli" else value // (1 << constant)
        if constant < 1:
            return None
        floor, ceiling = value // constant, (value + (constant - 1)) // constant
        if name in ("ceildivsi", "ceildivui"):
            return ceiling
        nonnegative = forms.nonnegative(value)
        if name in ("floordivsi", "divui", "remui") or self._holds(nonnegative):
            return value % constant if name.startswith("rem") else floor
        truncated = forms.choice(nonnegative, floor, ceiling)
        return (
            truncated
            if name == "divsi"
            else forms.narrowed(value - truncated * constant, -constant, constant)
        )


def _selected(condition: Condition, then: Form, otherwise: Form) -> Form:
    """A minimum or a maximum where the condition says so, since a bound by one stays convex."""
    for sign in (1, -1) if isinstance(condition, forms.Constraint) or condition.parts else ():
        lead = (then - otherwise) * sign
        if condition in (forms.nonnegative(lead), forms.nonnegative(lead - 1)):
            return forms.extreme(sign, then, otherwise)
    return forms.choice(condition, then, otherwise)


def _bitwise(name: str, left: Form, right: Form, kind: Int) -> Form | None:
    if kind.width == 1:
        first, second = forms.nonnegative(left - 1), forms.nonnegative(right - 1)
        if name == "xori":
            return forms.indicator(forms.either(second, forms.negated(first), first))
        return forms.indicator(forms.join(name == "andi", (first, second)))
    value, mask = (right, left) if right.terms else (left, right)
    if mask.terms:
        return None
    if name == "xori" and mask.constant == -1:
        return value * -1 - 1
    if name == "andi" and mask.constant >= 0 and (mask.constant + 1).bit_count() == 1:
        return value % (mask.constant + 1)
    if name == "andi" and mask.constant < 0 and (-mask.constant).bit_count() == 1:
        return value - value % -mask.constant
    return None
