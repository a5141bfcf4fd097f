"""Forms and conditions to isl objects, and back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import lcm

import islpy as isl
from islpy import dim_type

from verifier.polyhedral import forms
from verifier.polyhedral.forms import Choice, Condition, Constraint, Counter, Floor, Form, Symbol
from verifier.polyhedral.relations import IN, PARAM, SET, integer


class Converter:
    """Builds isl objects over the symbols seen so far. isl aligns older objects by name."""

    def __init__(self) -> None:
        self._positions: dict[str, int] = {}
        self._zeros: dict[int, isl.Aff] = {}
        self._sets: dict[tuple[Condition, int], isl.Set] = {}
        self._maps: dict[tuple[tuple[Form, ...], int], isl.Map] = {}

    def declare(self, name: str) -> None:
        if name not in self._positions:
            self._positions[name] = len(self._positions)
            self._zeros.clear()

    def _zero(self, depth: int) -> isl.Aff:
        if depth not in self._zeros:
            space = isl.Space.set_alloc(isl.DEFAULT_CONTEXT, len(self._positions), depth)
            for name, position in self._positions.items():
                space = space.set_dim_name(PARAM, position, name)
            self._zeros[depth] = isl.Aff.zero_on_domain(isl.LocalSpace.from_space(space))
        return self._zeros[depth]

    def _affine(self, form: Form, depth: int) -> isl.Aff:
        """The form without its piecewise atoms."""
        result = self._zero(depth)
        if form.constant:
            result = result.set_constant_val(integer(form.constant))
        for atom, factor in form.terms:
            if isinstance(atom, Counter):
                result = result.add_coefficient_val(IN, atom.position, integer(factor))
            elif isinstance(atom, Symbol):
                result = result.add_coefficient_val(PARAM, self._positions[atom.name], integer(factor))
            elif isinstance(atom, Floor) and atom.dividend.pieces == 1:
                quotient = self._affine(atom.dividend, depth).scale_down_val(integer(atom.divisor)).floor()
                result = result.add(quotient.scale_val(integer(factor)))
        return result

    def function(self, form: Form, depth: int) -> isl.PwAff:
        result = isl.PwAff.from_aff(self._affine(form, depth))
        for atom, factor in form.terms:
            if isinstance(atom, Floor) and atom.dividend.pieces > 1:
                part = self.function(atom.dividend, depth).scale_down_val(integer(atom.divisor)).floor()
            elif isinstance(atom, Choice):
                holds = self.set(atom.condition, depth)
                then = self.function(atom.then, depth).intersect_domain(holds)
                part = then.union_add(self.function(atom.otherwise, depth).subtract_domain(holds))
            else:
                continue
            result = result.add(part.scale_val(integer(factor)))
        return result

    def set(self, condition: Condition, depth: int) -> isl.Set:
        key = (condition, depth)
        if key not in self._sets:
            self._sets[key] = self._set(condition, depth)
        return self._sets[key]

    def _set(self, condition: Condition, depth: int) -> isl.Set:
        if isinstance(condition, Constraint):
            function = self.function(condition.form, depth)
            return function.zero_set() if condition.exact else function.nonneg_set()
        space = self._zero(depth).get_domain_space()
        result = isl.Set.universe(space) if condition.every else isl.Set.empty(space)
        for part in condition.parts:
            points = self.set(part, depth)
            result = result.intersect(points) if condition.every else result.union(points)
        return result.coalesce() if result.n_basic_set() > 1 else result

    def map(self, outputs: Sequence[Form], depth: int) -> isl.Map:
        key = (tuple(outputs), depth)
        if key not in self._maps:
            result = isl.Map.from_domain(self.set(forms.TRUE, depth))
            for form in outputs:
                result = result.flat_range_product(isl.Map.from_pw_aff(self.function(form, depth)))
            self._maps[key] = result
        return self._maps[key]


class Reader:
    """Reads isl objects as forms over the given counters and symbols."""

    def __init__(self, counters: Sequence[Form], symbol: Callable[[str], Form]) -> None:
        self._counters = counters
        self._symbol = symbol

    def form(self, affine: isl.Aff) -> Form:
        """The floor of the expression."""
        values = [(None, 0, affine.get_constant_val())] + [
            (kind, position, value)
            for kind in (IN, PARAM, dim_type.div)
            for position in range(affine.dim(kind))
            if not (value := affine.get_coefficient_val(kind, position)).is_zero()
        ]
        denominator = lcm(*(value.get_den_val().to_python() for _, _, value in values))
        total = forms.number(0)
        for kind, position, value in values:
            total += self._variable(affine, kind, position) * value.mul(integer(denominator)).to_python()
        return total // denominator

    def _variable(self, affine: isl.Aff, kind: dim_type | None, position: int) -> Form:
        if kind is None:
            return forms.number(1)
        if kind == PARAM:
            return self._symbol(str(affine.get_dim_name(PARAM, position)))
        return self._counters[position] if kind == IN else self.form(affine.get_div(position))

    def condition(self, points: isl.Set) -> Condition:
        if points.is_params():
            points = isl.Set.from_params(points)
        assert points.dim(SET) <= len(self._counters)
        cases = []
        for case in points.compute_divs().get_basic_sets():
            parts = [
                (forms.zero if constraint.is_equality() else forms.nonnegative)(
                    self.form(constraint.get_aff())
                )
                for constraint in case.get_constraints()
                if not constraint.is_div_constraint()
            ]
            cases.append(forms.join(True, parts))
        return forms.join(False, cases)
