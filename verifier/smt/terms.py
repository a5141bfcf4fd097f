"""A hash-consed graph of scalar terms: equal terms are the same object.

Building a term simplifies it, by rules that hold exactly, poison included, so they may be used on either
side of a refinement. All NaNs count as one value. This module does not import z3.
"""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Sequence

from semantics.core.primitives import LICENCE_FLAGS, POISON_FLAGS, PRIMITIVES
from semantics.core.types import BOOL, Float, Int, Scalar
from semantics.interpreter.primitives import fold

NO_FLAGS: frozenset[str] = frozenset()

_IDEMPOTENT = frozenset({"andi", "ori", "maxsi", "minsi", "maxui", "minui"})
_FLOAT_EXTREMA = frozenset({"maximumf", "minimumf", "maxnumf", "minnumf"})
_REFLEXIVE = {"eq": 1, "sle": 1, "ule": 1, "ne": 0, "slt": 0, "ult": 0, "subi": 0, "xori": 0}


class Term:
    """A node of the graph. Only `Terms` makes them.

    Besides core's primitives, `primitive` may be:

    - `constant`, with its `value`;
    - `input`, the unknown function `name` of the operands, which is a variable if there are none;
    - `is_poison`, an `i1` that is never poison itself;
    - `freeze`, the operand's value, or some value where the operand is poison.
    """

    __slots__ = ("flags", "may_be_poison", "name", "number", "operands", "primitive", "type", "value")

    def __init__(
        self,
        number: int,
        primitive: str,
        operands: tuple[Term, ...],
        type: Scalar,
        flags: frozenset[str] = NO_FLAGS,
        *,
        value: int | None = None,
        name: Hashable = None,
        may_be_poison: bool = False,
    ) -> None:
        self.number = number
        """Greater than the number of each operand."""
        self.primitive = primitive
        self.operands = operands
        self.type = type
        self.flags = flags
        self.value = value
        self.name = name
        self.may_be_poison = may_be_poison

    def __repr__(self) -> str:
        head = {"constant": self.value, "input": self.name}.get(self.primitive, self.primitive)
        return f"t{self.number}={head}{[each.number for each in self.operands] or ''}:{self.type}"


def reachable(roots: Iterable[Term], leaves: Container[Term] = ()) -> list[Term]:
    """The terms under `roots`, operands first, without looking inside `leaves`."""
    seen = set(roots)
    pending = list(seen)
    while pending:
        term = pending.pop()
        if term not in leaves:
            for operand in term.operands:
                if operand not in seen:
                    seen.add(operand)
                    pending.append(operand)
    return sorted(seen, key=lambda term: term.number)


def sign_bit(kind: Float) -> int:
    return 1 << (kind.width - 1)


def is_float_zero(term: Term) -> bool:
    kind = term.type
    return isinstance(kind, Float) and kind.ieee and term.value in (0, sign_bit(kind))


def float_one(kind: Float) -> int:
    """The bits of 1.0 in an IEEE layout."""
    return ((1 << (kind.exponent_bits - 1)) - 1) << (kind.precision - 1)


class Terms:
    """Makes terms. Terms of two different makers must not be mixed."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Term] = {}
        self._count = 0
        self.false = self.constant(BOOL, 0)
        self.true = self.constant(BOOL, 1)

    def _next(self) -> int:
        self._count += 1
        return self._count

    def variable(self, name: Hashable, type: Scalar, may_be_poison: bool = False) -> Term:
        return self.call(name, (), type, may_be_poison)

    def call(
        self, name: Hashable, operands: Sequence[Term], type: Scalar, may_be_poison: bool = False
    ) -> Term:
        """An unknown function, such as an input array read at some subscripts. Poison passes through it."""
        operands = tuple(operands)
        key = ("input", name, operands, type, may_be_poison)
        if (term := self._made.get(key)) is None:
            flags = frozenset({"partial"}) if may_be_poison else NO_FLAGS
            may_be_poison = may_be_poison or any(each.may_be_poison for each in operands)
            term = Term(self._next(), "input", operands, type, flags, name=name, may_be_poison=may_be_poison)
            self._made[key] = term
        return term

    def constant(self, type: Scalar, bits: int) -> Term:
        if (term := self._made.get((bits, type))) is None:
            if isinstance(type, Int) and type.wrap(bits) != bits:
                return self.constant(type, type.wrap(bits))
            term = self._made[bits, type] = Term(self._next(), "constant", (), type, value=bits)
        return term

    def apply(
        self, primitive: str, operands: Sequence[Term], type: Scalar, flags: frozenset[str] = NO_FLAGS
    ) -> Term:
        if flags and not isinstance(type, Float):
            flags -= LICENCE_FLAGS
        operands = tuple(operands)
        if PRIMITIVES[primitive].commutative and _rank(operands[1]) < _rank(operands[0]):
            operands = (operands[1], operands[0], *operands[2:])
        key = (primitive, operands, type, flags)
        if (term := self._made.get(key)) is None:
            term = self._made[key] = self._simplified(*key) or Term(
                self._next(), *key, may_be_poison=_may_give_poison(primitive, operands, flags)
            )
        return term

    def poison(self, type: Scalar) -> Term:
        return self.apply("poison", (), type)

    def is_poison(self, term: Term) -> Term:
        if not term.may_be_poison:
            return self.false
        return self.true if term.primitive == "poison" else self._observer("is_poison", term, BOOL)

    def freeze(self, term: Term) -> Term:
        return self._observer("freeze", term, term.type) if term.may_be_poison else term

    def _observer(self, primitive: str, term: Term, type: Scalar) -> Term:
        if (made := self._made.get((primitive, term))) is None:
            made = self._made[primitive, term] = Term(self._next(), primitive, (term,), type)
        return made

    def rebuilt(self, term: Term, operands: Sequence[Term]) -> Term:
        """The same operation on other operands."""
        if tuple(operands) == term.operands:
            return term
        match term.primitive:
            case "input":
                return self.call(term.name, operands, term.type, "partial" in term.flags)
            case "is_poison":
                return self.is_poison(operands[0])
            case "freeze":
                return self.freeze(operands[0])
        return self.apply(term.primitive, operands, term.type, term.flags)

    def select(self, condition: Term, chosen: Term, otherwise: Term) -> Term:
        return self.apply("select", (condition, chosen, otherwise), chosen.type)

    def negation(self, condition: Term) -> Term:
        return self.apply("xori", (condition, self.true), BOOL)

    def all_of(self, *conditions: Term) -> Term:
        result = self.true
        for condition in conditions:
            result = self.apply("andi", (result, condition), BOOL)
        return result

    def any_of(self, *conditions: Term) -> Term:
        result = self.false
        for condition in conditions:
            result = self.apply("ori", (result, condition), BOOL)
        return result

    def _simplified(
        self, primitive: str, operands: tuple[Term, ...], type: Scalar, flags: frozenset[str]
    ) -> Term | None:
        if primitive == "select":
            return None if flags else self._selected(*operands)
        if any(each.primitive == "poison" for each in operands):
            return self.poison(type)
        values = [each.value for each in operands if each.value is not None]
        if values and len(values) == len(operands):
            return self._folded(primitive, operands, values, type, flags)
        if primitive == "subf" and isinstance(type, Float) and type.ieee:
            return self.apply("addf", (operands[0], self.apply("negf", operands[1:], type)), type, flags)
        if not operands or (flags and isinstance(type, Float)):
            return None
        first = operands[0]
        match primitive, first.primitive:
            case ("negf", "negf") | ("bitcast", "bitcast") if first.operands[0].type == type:
                return None if first.flags else first.operands[0]
            case "real" | "imag", "complex" if not first.may_be_poison:
                return first.operands[primitive == "imag"]
            case "trunci", "extsi" | "extui" if first.operands[0].type == type and not (flags or first.flags):
                return first.operands[0]
            case "convertf", "convertf" if (narrow := _unwidened(first)) and narrow.type == type:
                return narrow
            case "oeq" | "one" | "ord" | "olt" | "ole", "convertf":
                left, right = map(_unwidened, operands)
                return (
                    self.apply(primitive, (left, right), type, flags)
                    if left and right and left.type == right.type
                    else None
                )
        if len(operands) != 2:
            return None
        if isinstance(first.type, Int):
            return self._integer_identity(primitive, first, operands[1], first.type, type)
        return _float_identity(primitive, first, operands[1])

    def _selected(self, condition: Term, chosen: Term, otherwise: Term) -> Term | None:
        if condition.value is not None:
            return chosen if condition.value else otherwise
        if condition.primitive == "poison":
            return self.poison(chosen.type)
        if chosen is otherwise and not condition.may_be_poison:
            return chosen
        return condition if chosen is self.true and otherwise is self.false else None

    def _folded(
        self, primitive: str, operands: Sequence[Term], values: list[int], type: Scalar, flags: frozenset[str]
    ) -> Term | None:
        """A constant, where the operation has only one result."""
        if PRIMITIVES[primitive].inexact:
            return None
        if primitive in ("maxnumf", "minnumf") and all(map(is_float_zero, operands)) and len(set(values)) > 1:
            return None
        if primitive == "divf" and "arcp" in flags:
            return None
        bits = fold(primitive, [each.type for each in operands], values, type, flags)
        if bits is None:
            return self.poison(type)
        result = self.constant(type, bits)
        return None if "nsz" in flags and any(map(is_float_zero, (result, *operands))) else result

    def _integer_identity(
        self, primitive: str, left: Term, right: Term, kind: Int, type: Scalar
    ) -> Term | None:
        ones = kind.wrap(-1)
        match primitive, right.value:
            case "addi" | "subi" | "ori" | "xori" | "shli" | "shrsi" | "shrui", 0:
                return left
            case "muli" | "divsi" | "divui" | "floordivsi" | "ceildivsi", 1 if kind != BOOL:
                return left
            case "andi", value if value == ones:
                return left
            case "xori", value if value == ones and left.primitive == "xori" and left.operands[1] is right:
                return left.operands[0]
        if left is right and primitive in _IDEMPOTENT:
            return left
        if left.may_be_poison:
            return None
        if (primitive, right.value) in (("muli", 0), ("andi", 0), ("ori", ones)):
            return right
        if left is right and primitive in _REFLEXIVE:
            return self.constant(type, _REFLEXIVE[primitive])
        return None


def _unwidened(term: Term) -> Term | None:
    """The operand of a float conversion that loses nothing."""
    if term.primitive != "convertf" or term.flags:
        return None
    narrow, wide = term.operands[0].type, term.type
    assert isinstance(narrow, Float) and isinstance(wide, Float)
    holds_all = narrow.exponent_bits <= wide.exponent_bits and narrow.precision <= wide.precision
    return term.operands[0] if narrow.ieee and wide.ieee and holds_all else None


def _float_identity(primitive: str, left: Term, right: Term) -> Term | None:
    kind = left.type
    if not (isinstance(kind, Float) and kind.ieee):
        return None
    if left is right:
        return left if primitive in _FLOAT_EXTREMA else None
    neutral = {"addf": sign_bit(kind), "mulf": float_one(kind), "divf": float_one(kind)}
    return left if right.value is not None and neutral.get(primitive) == right.value else None


def _rank(term: Term) -> tuple[bool, int]:
    """Orders commutative operands, with a constant last."""
    return term.value is not None, term.number


def _may_give_poison(primitive: str, operands: Sequence[Term], flags: frozenset[str]) -> bool:
    if any(each.may_be_poison for each in operands) or not flags.isdisjoint(POISON_FLAGS):
        return True
    if not PRIMITIVES[primitive].partial:
        return False
    if len(operands) != 2 or (amount := operands[1].value) is None:
        return True
    kind = operands[1].type
    assert isinstance(kind, Int)
    return kind == BOOL or not (0 <= amount < kind.width if primitive.startswith("sh") else amount > 0)
