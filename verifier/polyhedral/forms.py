"""Quasi-affine forms and conditions over loop counters and symbols, in plain Python.

Every form knows an interval that holds its value. Most bounds checks of static code fold away on those
intervals, and equal forms are converted to isl once.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Counter:
    position: int
    low: int
    high: int

    def __str__(self) -> str:
        return f"i{self.position}"


@dataclass(frozen=True)
class Symbol:
    name: str
    low: int
    high: int

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Floor:
    dividend: Form
    divisor: int
    low: int
    high: int

    def __str__(self) -> str:
        return f"({self.spelled('//')})"

    def spelled(self, operator: str) -> str:
        plain = (
            self.dividend.terms[0][1] == 1 and len(self.dividend.terms) == 1 and not self.dividend.constant
        )
        return f"{self.dividend if plain else f'({self.dividend})'} {operator} {self.divisor}"


@dataclass(frozen=True)
class Choice:
    condition: Condition
    then: Form
    otherwise: Form
    low: int
    high: int
    extreme: int = 0
    """-1 if this is the minimum of the two forms, 1 if it is their maximum."""

    def __str__(self) -> str:
        if self.extreme:
            return f"{'max' if self.extreme > 0 else 'min'}({self.then}, {self.otherwise})"
        return f"({self.then} if {self.condition} else {self.otherwise})"


Atom = Counter | Symbol | Floor | Choice


@dataclass(frozen=True)
class Form:
    """`constant` plus a multiple of each atom."""

    terms: tuple[tuple[Atom, int], ...] = ()
    constant: int = 0
    low: int = field(init=False, compare=False)
    high: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        low = high = self.constant
        for atom, factor in self.terms:
            low += factor * (atom.low if factor > 0 else atom.high)
            high += factor * (atom.high if factor > 0 else atom.low)
        self.__dict__.update(low=low, high=high)

    @cached_property
    def _hash(self) -> int:
        return hash((self.terms, self.constant))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def counters(self) -> frozenset[Counter]:
        own = (atom for atom, _ in self.terms if isinstance(atom, Counter))
        return frozenset(own).union(*(part.counters for part in self._parts()))

    @cached_property
    def symbols(self) -> frozenset[Symbol]:
        own = (atom for atom, _ in self.terms if isinstance(atom, Symbol))
        return frozenset(own).union(*(part.symbols for part in self._parts()))

    @cached_property
    def divides(self) -> bool:
        return any(isinstance(atom, Floor) for atom, _ in self.terms) or any(
            part.divides for part in self._parts()
        )

    @cached_property
    def weight(self) -> int:
        """How many atoms it takes to write the form out."""
        return len(self.terms) + sum(part.weight for part in self._parts())

    @cached_property
    def pieces(self) -> int:
        """A bound on the number of cases that isl splits the form into."""
        count = 1
        for atom, _ in self.terms:
            if isinstance(atom, Floor):
                count *= atom.dividend.pieces
            elif isinstance(atom, Choice):
                count *= atom.then.pieces + atom.otherwise.pieces
        return count

    def _parts(self) -> Iterator[Form]:
        for atom, _ in self.terms:
            if isinstance(atom, Floor):
                yield atom.dividend
            elif isinstance(atom, Choice):
                yield from (atom.then, atom.otherwise)
                if not atom.extreme:
                    yield from _forms_of(atom.condition)

    def at(self, counters: Sequence[int], symbols: Mapping[str, int]) -> int:
        return self.constant + sum(_value(atom, counters, symbols) * factor for atom, factor in self.terms)

    def __add__(self, other: Form | int) -> Form:
        if isinstance(other, int):
            return Form(self.terms, self.constant + other) if other else self
        if not (self.terms and other.terms):
            return Form(self.terms or other.terms, self.constant + other.constant)
        factors = dict(self.terms)
        for atom, factor in other.terms:
            factors[atom] = factors.get(atom, 0) + factor
        terms = sorted((term for term in factors.items() if term[1]), key=_rank)
        return Form(tuple(terms), self.constant + other.constant)

    def __mul__(self, scale: int) -> Form:
        terms = tuple([(atom, factor * scale) for atom, factor in self.terms]) if scale else ()
        return Form(terms, self.constant * scale)

    def __sub__(self, other: Form | int) -> Form:
        return self + other * -1

    def __floordiv__(self, divisor: int) -> Form:
        whole = tuple((atom, factor // divisor) for atom, factor in self.terms if factor % divisor == 0)
        rest = Form(tuple(term for term in self.terms if term[1] % divisor), self.constant % divisor)
        low, high = rest.low // divisor, rest.high // divisor
        quotient = Form(whole, self.constant // divisor)
        return quotient + (low if low == high else of(Floor(rest, divisor, low, high)))

    def __mod__(self, divisor: int) -> Form:
        remainder = self - self // divisor * divisor
        return narrowed(remainder, 0, divisor - 1)

    def __str__(self) -> str:
        parts = [f"{atom}" if factor == 1 else f"{factor} * {atom}" for atom, factor in self.terms]
        text = " + ".join([*parts, str(self.constant)] if self.constant or not parts else parts)
        return text.replace("+ -1 * ", "- ").replace("+ -", "- ")


def _value(atom: Atom, counters: Sequence[int], symbols: Mapping[str, int]) -> int:
    match atom:
        case Counter(position):
            return counters[position]
        case Symbol(name):
            return symbols[name]
        case Floor(dividend, divisor):
            return dividend.at(counters, symbols) // divisor
    return (atom.then if _is_true(atom.condition, counters, symbols) else atom.otherwise).at(
        counters, symbols
    )


def _is_true(condition: Condition, counters: Sequence[int], symbols: Mapping[str, int]) -> bool:
    if isinstance(condition, Junction):
        return (all if condition.every else any)(
            _is_true(part, counters, symbols) for part in condition.parts
        )
    value = condition.form.at(counters, symbols)
    return value == 0 if condition.exact else value >= 0


def _rank(term: tuple[Atom, int]) -> tuple[int, int, str]:
    atom = term[0]
    if isinstance(atom, Counter):
        return 0, atom.position, ""
    return (1, 0, atom.name) if isinstance(atom, Symbol) else (2, atom.high, "")


def number(value: int) -> Form:
    return Form((), value)


def of(atom: Atom) -> Form:
    return Form(((atom, 1),))


def narrowed(form: Form, low: int, high: int) -> Form:
    """The same form, now known to lie in this interval."""
    result = Form(form.terms, form.constant)
    result.__dict__.update(low=max(form.low, low), high=min(form.high, high))
    return result


@dataclass(frozen=True)
class Constraint:
    """`form >= 0`, or `form == 0` if `exact`."""

    form: Form
    exact: bool = False

    def __str__(self) -> str:
        form = _with_remainders(self.form)
        left = Form(tuple(term for term in form.terms if term[1] > 0))
        right = left - form
        if not left.terms:
            return f"{right - right.constant} {'==' if self.exact else '<='} {-right.constant}"
        return f"{left} {'==' if self.exact else '>='} {right}"


def _with_remainders(form: Form) -> Form:
    """For readers: writes `x - 8 * (x // 8)` as `x % 8`."""
    for atom, factor in form.terms:
        if isinstance(atom, Floor) and factor % atom.divisor == 0:
            remainder = of(Symbol(atom.spelled("%"), 0, atom.divisor - 1))
            shorter = form + (atom.dividend - remainder - of(atom) * atom.divisor) * (factor // atom.divisor)
            form = shorter if len(shorter.terms) < len(form.terms) else form
    return form


@dataclass(frozen=True)
class Junction:
    """The conjunction of the parts if `every`, else their disjunction."""

    every: bool
    parts: tuple[Condition, ...]

    def __str__(self) -> str:
        texts = [f"({part})" if isinstance(part, Junction) else str(part) for part in self.parts]
        return (" and " if self.every else " or ").join(texts) or ("always" if self.every else "never")


Condition = Constraint | Junction
TRUE = Junction(True, ())
FALSE = Junction(False, ())


def _forms_of(condition: Condition) -> Iterator[Form]:
    if isinstance(condition, Constraint):
        yield condition.form
    else:
        for part in condition.parts:
            yield from _forms_of(part)


def join(every: bool, conditions: Iterable[Condition]) -> Condition:
    parts: dict[Condition, None] = {}
    for condition in conditions:
        if isinstance(condition, Junction) and condition.every == every:
            parts.update(dict.fromkeys(condition.parts))
        elif isinstance(condition, Junction) and not condition.parts:
            return condition
        else:
            parts[condition] = None
    if not parts:
        return TRUE if every else FALSE
    return next(iter(parts)) if len(parts) == 1 else Junction(every, tuple(parts))


def nonnegative(form: Form) -> Condition:
    if form.low >= 0:
        return TRUE
    if form.high < 0:
        return FALSE
    for atom, factor in form.terms:
        if isinstance(atom, Choice):
            rest = form - of(atom) * factor
            then, otherwise = (nonnegative(rest + arm * factor) for arm in (atom.then, atom.otherwise))
            if atom.extreme:
                # A bound by a minimum is two bounds, which keeps a tile's domain convex.
                return join(atom.extreme * factor < 0, (then, otherwise))
            if not rest.terms:
                return either(atom.condition, then, otherwise)
    return Constraint(form)


def zero(form: Form) -> Condition:
    if form.low >= 0 or form.high <= 0 or form.pieces > 1:
        return join(True, (nonnegative(form), nonnegative(form * -1)))
    return Constraint(form, exact=True)


def negated(condition: Condition) -> Condition:
    if isinstance(condition, Junction):
        return join(not condition.every, map(negated, condition.parts))
    less = nonnegative(condition.form * -1 - 1)
    return join(False, (less, nonnegative(condition.form - 1))) if condition.exact else less


def either(condition: Condition, then: Condition, otherwise: Condition) -> Condition:
    if then == otherwise:
        return then
    return join(False, (join(True, (condition, then)), join(True, (negated(condition), otherwise))))


def choice(condition: Condition, then: Form, otherwise: Form) -> Form:
    if condition == TRUE or then == otherwise:
        return then if condition == TRUE else _either_interval(then, otherwise)
    if condition == FALSE:
        return otherwise
    return of(
        Choice(condition, then, otherwise, min(then.low, otherwise.low), max(then.high, otherwise.high))
    )


def _either_interval(form: Form, same: Form) -> Form:
    return form if (form.low, form.high) == (same.low, same.high) else Form(form.terms, form.constant)


def indicator(condition: Condition) -> Form:
    return choice(condition, number(1), number(0))


def extreme(sign: int, first: Form, second: Form) -> Form:
    """The minimum (`sign` -1) or the maximum (`sign` 1)."""
    lead = (first - second) * sign
    if lead.low >= 0 or lead.high <= 0:
        return first if lead.low >= 0 else second
    pick = max if sign > 0 else min
    low, high = pick(first.low, second.low), pick(first.high, second.high)
    return of(Choice(Constraint(lead), first, second, low, high, sign))


def inside(form: Form, low: int, high: int) -> Condition:
    if low <= form.low and form.high <= high:
        return TRUE
    return join(True, (nonnegative(form - low), nonnegative(number(high) - form)))
