"""The symbols that both programs share, and the values of them that a proof has to cover."""

from __future__ import annotations

from collections import Counter as Counted
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from math import prod

import islpy as isl

from semantics.core.expressions import Expr, Var
from semantics.core.types import INDEX
from verifier.polyhedral import forms
from verifier.polyhedral.conversion import Converter, Reader
from verifier.polyhedral.forms import Atom, Condition, Constraint, Counter, Floor, Form, Symbol
from verifier.polyhedral.relations import PARAM, SET, coordinates

_MOST_CASES = 48
_MOST_SYMBOLS = 64
_SMALL = 1 << 16


@dataclass(frozen=True, slots=True)
class Size:
    """A dynamic size of an input."""

    key: str
    dimension: int


@dataclass(frozen=True, slots=True)
class Content:
    """An integer argument (the cell is empty), or one cell of an input."""

    key: str
    cell: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Sample:
    values: Mapping[Hashable, int]
    """The symbols' values, by what they stand for."""
    point: tuple[int, ...]
    symbols: Mapping[str, int]


class Context:
    """The set of symbol values on which *before* may be defined.

    It may be too large, which only costs proofs, but never too small. Iteration domains are cut by its convex
    `hull` alone, so that they stay simple; `possible` is the exact test. Huge bounds stay out of the hull
    because they slow isl down.
    """

    def __init__(self) -> None:
        self.convert = Converter()
        self._forms: dict[Hashable, Form] = {}
        self._symbols: dict[str, Symbol] = {}
        self._factors: dict[Atom, tuple[Atom, ...]] = {}
        self._numbers: dict[Hashable, int] = {}
        self._recipes: list[Hashable] = []
        self._variables: dict[Form, Var] = {}
        self.constants: dict[Var, Form] = {}
        self._incomplete = False
        self._branched: set[Symbol] = set()
        self.split_counters: set[Counter] = set()
        """Counters that multiply a symbol: a relation is affine only for each of their values."""
        self.hull = self._exact = self._limits = self.convert.set(forms.TRUE, 0).params()

    def symbol(self, meaning: Hashable, name: str, low: int, high: int) -> Form:
        """The symbol that stands for `meaning`, on either side."""
        if meaning not in self._forms:
            name += "'" * (name in self._symbols) * len(self._symbols)
            symbol = self._symbols[name] = Symbol(name, low, high)
            self._forms[meaning] = form = forms.of(symbol)
            self.convert.declare(name)
            for bound in (form - low, forms.number(high) - form):
                points = self.convert.set(forms.Constraint(bound), 0).params()
                self._limits = self._limits.intersect(points)
                if abs(bound.constant) < _SMALL:
                    self.hull, self._exact = self.hull.intersect(points), self._exact.intersect(points)
        return self._forms[meaning]

    def derived(self, meaning: Hashable, name: str, low: int, high: int) -> Form | None:
        """Like `symbol`, for values that may as well be data. isl slows down with many symbols."""
        room = meaning in self._forms or len(self._forms) < _MOST_SYMBOLS
        return self.symbol(meaning, name, low, high) if room else None

    def number(self, recipe: Hashable) -> int:
        """Numbers the ways of computing a value, so that they can be compared without recursion."""
        if recipe not in self._numbers:
            self._numbers[recipe] = len(self._recipes)
            self._recipes.append(recipe)
        return self._numbers[recipe]

    def recipe(self, number: int) -> Hashable:
        return self._recipes[number]

    def note_branch(self, condition: Condition) -> None:
        self._branched.update(forms.indicator(condition).symbols)

    def is_control(self, form: Form) -> bool:
        """Whether the form depends on loop counters, or only on sizes and on what decides some branch."""
        return bool(form.counters) or form.symbols <= self._branched.union(
            *(size.symbols for size in self.sizes)
        )

    def variable(self, form: Form) -> Expr:
        """An expression for a form without counters, which may stand anywhere on either side."""
        if not form.terms:
            return form.constant
        if form not in self._variables:
            self._variables[form] = Var()
            self.constants[self._variables[form]] = form
        return self._variables[form]

    def known(self, meaning: Hashable) -> Form | None:
        return self._forms.get(meaning)

    @property
    def sizes(self) -> list[Form]:
        return [form for meaning, form in self._forms.items() if isinstance(meaning, Size)]

    @property
    def is_approximate(self) -> bool:
        """Whether the context may hold values on which *before* is undefined."""
        return self._incomplete or self.has_derived_symbols

    @property
    def has_derived_symbols(self) -> bool:
        return not all(isinstance(meaning, Size | Content | Floor) for meaning in self._forms)

    def product(self, left: Form, right: Form) -> Form:
        """The product of two forms without counters. Each monomial is a symbol of its own."""
        total = left * right.constant + (right - right.constant) * left.constant
        for first, first_factor in left.terms:
            for second, second_factor in right.terms:
                total += self._monomial(first, second) * (first_factor * second_factor)
        return total

    def is_product(self, atom: Atom) -> bool:
        return atom in self._factors

    def _monomial(self, first: Atom, second: Atom) -> Form:
        parts = (*self._factors.get(first, (first,)), *self._factors.get(second, (second,)))
        factors = tuple(sorted(parts, key=str))
        if (form := self.known(factors)) is not None:
            return form
        corners = [prod((x, y)) for x in (first.low, first.high) for y in (second.low, second.high)]
        high = min(max(corners), INDEX.highest) if self._are_sizes_of_one_input(factors) else max(corners)
        form = self.symbol(factors, " * ".join(map(str, factors)), min(corners), high)
        self._factors[form.terms[0][0]] = factors
        if first.low >= 0 and second.low >= 0:
            left, right = forms.of(first), forms.of(second)
            empty = forms.join(False, (forms.zero(left), forms.zero(right)))
            fact = forms.either(empty, forms.zero(form), forms.nonnegative(form - left - right + 1))
            self.exclude(self.convert.set(forms.negated(fact), 0).params())
        return form

    def _are_sizes_of_one_input(self, factors: tuple[Atom, ...]) -> bool:
        """Then their product fits an index, as the strides of any array must."""
        sizes: dict[str, Counted[Form]] = {}
        for meaning, form in self._forms.items():
            if isinstance(meaning, Size):
                sizes.setdefault(meaning.key, Counted())[form] += 1
        return any(Counted(map(forms.of, factors)) <= each for each in sizes.values())

    def name_quotients(self, form: Form) -> bool:
        """Gives each quotient in a form without counters a symbol. Says whether any was new.

        isl's affine hull forgets divisions, but keeps a symbol with the constraints that define it.
        """
        quotients = [atom for atom, _ in form.terms if isinstance(atom, Floor) and atom.dividend.pieces == 1]
        for atom in quotients:
            symbol = self.symbol(atom, str(atom), atom.low, atom.high)
            remainder = atom.dividend - symbol * atom.divisor
            bounds = (Constraint(remainder), Constraint(forms.number(atom.divisor - 1) - remainder))
            points = self.convert.set(forms.join(True, bounds), 0).params()
            self.hull, self._exact = self.hull.intersect(points), self._exact.intersect(points)
        return bool(quotients)

    def with_named_quotients(self, form: Form) -> Form:
        for atom, factor in form.terms:
            if isinstance(atom, Floor) and (symbol := self._forms.get(atom)) is not None:
                form += (symbol - forms.of(atom)) * factor
        return form

    def possible(self, points: isl.Set) -> bool:
        """Whether the set has a point for some values of the symbols that the proof has to cover."""
        return not (points.is_empty() or self.restricted(points).is_empty())

    def restricted(self, points: isl.Set) -> isl.Set:
        return points.intersect_params(self._exact).intersect_params(self._limits)

    def exclude(self, values: isl.Set, *, extreme: bool = False) -> None:
        """Takes out values on which *before* is undefined. `extreme` ones are near the limits of a type."""
        rest = (self._limits if extreme else self._exact).subtract(values).coalesce()
        if rest.n_basic_set() > _MOST_CASES:
            self._incomplete = True
        elif extreme:
            self._limits = rest
        else:
            self._exact = rest

    def is_empty(self, condition: Condition = forms.TRUE) -> bool:
        return not self.possible(self.convert.set(condition, 0))

    def tighten(self) -> bool:
        """Replaces each size that equals a constant or an earlier symbol. Says whether anything changed."""
        hull = self._exact.remove_divs().unshifted_simple_hull().to_set()
        changed = not self.hull.is_subset(hull)
        self.hull = hull
        equalities = self._reader().condition(self._exact.affine_hull().remove_divs().to_set())
        every = isinstance(equalities, forms.Junction) and equalities.every
        for part in equalities.parts if isinstance(equalities, forms.Junction) and every else (equalities,):
            if isinstance(part, forms.Constraint) and part.exact:
                changed |= self._eliminate(part.form)
        return changed

    def _eliminate(self, vanishing: Form) -> bool:
        """Solves `vanishing == 0` for its newest symbol, if that gives another symbol plus a constant."""
        order = list(self._symbols.values())
        atom, factor = max(vanishing.terms, key=lambda term: order.index(term[0]))  # type: ignore[arg-type]
        value = forms.of(atom) - vanishing * factor
        if abs(factor) != 1 or len(value.terms) > 1 or not isinstance(atom, Symbol):
            return False
        for meaning, form in self._forms.items():
            scale = dict(form.terms).get(atom, 0)
            self._forms[meaning] = form + (value - forms.of(atom)) * scale
        position = self.hull.find_dim_by_name(PARAM, atom.name)
        self.hull = self.hull.eliminate(PARAM, position, 1).remove_divs()
        return True

    def _reader(self) -> Reader:
        return Reader((), self.form_named)

    def form_named(self, name: str) -> Form:
        return forms.of(self._symbols[name])

    def sample(self, points: isl.Set, wishes: Mapping[Hashable, int] | None = None) -> Sample | None:
        """A point of the set, with small symbols and no size 0 where the set allows it."""
        points = self.restricted(points)
        if points.is_empty():
            return None
        depth = points.dim(SET)
        preferences: list[Condition] = []
        for meaning, form in self._forms.items():
            if wishes and meaning in wishes:
                preferences.insert(0, forms.zero(form - wishes[meaning]))
            if isinstance(meaning, Size):
                preferences.append(forms.nonnegative(form - 1))
        for bound in (1 << 20, 4096, 256, 64, 16, 8, 4):
            preferences += [forms.inside(form, -bound, bound) for form in self._forms.values()]
        for preference in preferences:
            if not (narrower := points.intersect(self.convert.set(preference, depth))).is_empty():
                points = narrower
        point = points.sample_point()
        names = [point.get_space().get_dim_name(PARAM, at) for at in range(points.dim(PARAM))]
        found = dict.fromkeys(self._symbols, 0) | dict(
            zip(map(str, names), coordinates(point, PARAM), strict=True)
        )
        values = {meaning: form.at((), found) for meaning, form in self._forms.items()}
        return Sample(values, coordinates(point, SET), found)

    def describe(self) -> str | None:
        """The context in words, or `None` if it holds every size."""
        condition = self._reader().condition(self._exact)
        return None if condition == forms.TRUE else str(condition)

    def describe_within(self, points: isl.Set, bounds: isl.Set, names: list[str]) -> Condition:
        """What sets `points` apart from `bounds`, with the given names for the dimensions."""
        counters = [forms.of(Symbol(name, 0, 1 << 62)) for name in names]
        known = bounds.intersect_params(self._exact)
        return Reader(counters, self.form_named).condition(points.intersect(known).coalesce().gist(known))
