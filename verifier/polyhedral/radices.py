"""Reshapes that merge dynamic dimensions.

Position `i * m + j` in a merged dimension is not affine. But a loop up to `n * m` is two loops, and an
allocation of that size has two dimensions. Once both sides are rewritten so, a position is a list of digits,
which a reshape only regroups.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING

from semantics.core.expressions import Expr, Operator, Term, Var, combine, product
from semantics.core.program import Allocate, Apply, Axis, Block, Collapse, Let, Loop, Statement, View
from semantics.core.traversal import with_blocks
from semantics.core.types import INDEX, Array
from verifier.polyhedral import forms
from verifier.polyhedral.elementary import Digits, Elementary
from verifier.polyhedral.forms import Form

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model

_OPERATORS: Mapping[str, Operator] = {
    "muli": "*",
    **dict.fromkeys(("divsi", "divui", "floordivsi"), "floordiv"),
    **dict.fromkeys(("remsi", "remui"), "mod"),
}

Factorings = Mapping[Form, tuple[Form, ...]]
"""The factors of each size that some reshape merges or splits, outermost first."""


def factorings(*models: Model) -> Factorings:
    found: dict[Form, tuple[Form, ...]] = {}
    for model in models:
        for sizes in _merged_sizes(model):
            factors = [model.indices.form(size) for size in sizes]
            known = tuple(each for each in factors if each is not None and not each.counters)
            if len(known) < len(factors) or not any(each.terms for each in known[1:]):
                continue
            top = model.domains.of(model.structure.top)
            total = model.indices.form(product(*sizes))
            sized = all(model.indices.holds(forms.nonnegative(each), top) for each in known)
            if total is not None and sized and total not in known and len(known) > len(found.get(total, ())):
                found[total] = known
    return found


def _merged_sizes(model: Model) -> Iterator[list[Expr]]:
    for site in model.structure.sites:
        match site.statement:
            case Collapse(source=source, groups=groups):
                yield from ([model.places.size(source, at) for at in group] for group in groups)
            case Loop(axes=nest):
                yield from (_written_factors(model, axis.upper) for axis in nest)
            case View(offsets=offsets, axes=axes):
                yield from ([axis.size for axis in axes if axis.source == at] for at in range(len(offsets)))


def _written_factors(model: Model, size: Expr) -> list[Expr]:
    match _spelled_out(model, size):
        case Term("*", left, right):
            return [*_written_factors(model, left), *_written_factors(model, right)]
    return [size]


def _spelled_out(model: Model, expression: Expr) -> Expr:
    """What defines an index, as far as that is a product or a division of values that are not negative."""
    site = model.structure.definition.get(expression) if isinstance(expression, Var) else None
    match site.statement if site else None:
        case Let(result=result, value=value) if result.type == INDEX:
            return value
        case Apply(_, result, primitive, (left, right), flags) if result.type == INDEX and not flags:
            return combine(_OPERATORS[primitive], left, right) if primitive in _OPERATORS else expression
    return expression


def unmerged(model: Model, known: Factorings) -> Elementary:
    """The model's program, with each loop and allocation of a merged size split into its factors."""
    program = copy(model.program)
    program.digits, program.loops = {}, {}

    def radices(size: Expr) -> list[Expr]:
        form = model.indices.form(size)
        factors = known.get(form) if form is not None else None
        return [size] if factors is None else [model.context.variable(factor) for factor in factors]

    def block(old: Block) -> Block:
        return Block(tuple(new for each in old.statements for new in statement(each)), old.results)

    def statement(old: Statement) -> Iterator[Statement]:
        if isinstance(old, Allocate):
            yield from _allocation(old, [radices(size) for size in old.sizes], program)
        elif isinstance(old, Loop):
            axes: list[Axis] = []
            positions: list[Statement] = []
            for axis in old.axes:
                whole = (model.indices.form(axis.lower), model.indices.form(axis.step))
                sizes = radices(axis.upper) if whole == (forms.number(0), forms.number(1)) else []
                if len(sizes) < 2:
                    axes.append(axis)
                    continue
                parts = [Axis(Var(), 0, size, parallel=axis.parallel) for size in sizes]
                digits = program.digits[axis.variable] = tuple((part.variable, part.upper) for part in parts)
                positions.append(Let(old.origin, axis.variable, _position(digits)))
                axes += parts
            body = block(old.body)
            yield replace(old, axes=tuple(axes), body=Block((*positions, *body.statements), body.results))
        else:
            yield with_blocks(old, block)

    program.body = block(program.body)
    return program


def _allocation(old: Allocate, sizes: list[list[Expr]], program: Elementary) -> Iterator[Statement]:
    flat = [size for group in sizes for size in group]
    if len(flat) == len(sizes) or old.result in program.read_only:
        yield old
        return
    storage, places = Var(Array(old.result.array.element, len(flat)), old.result.name), iter(range(len(flat)))
    yield Allocate(old.origin, storage, tuple(flat), old.storage)
    yield Collapse(
        old.origin, old.result, storage, tuple(tuple(next(places) for _ in group) for group in sizes)
    )


def _position(digits: Digits) -> Expr:
    position: Expr = 0
    for digit, radix in digits:
        position = position * radix + digit
    return position


class Positions:
    """Remembers the digits of subscripts. Each digit lies below its radix wherever an access is defined."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._digits: dict[Expr, Digits] = {_position(each): each for each in model.program.digits.values()}

    def spelled(self, subscript: Expr) -> Expr:
        """One spelling for a position, whether a loop or a reshape made it."""
        digits = self._model.program.digits.get(subscript) if isinstance(subscript, Var) else None
        return subscript if digits is None else _position(digits)

    def digit(self, expression: Expr) -> Form | None:
        """The value, if it is one digit that divisions take out of a split counter."""
        digits = self._divided(expression) if self._model.program.digits else None
        return self._model.indices.form(digits[0][0]) if digits is not None and len(digits) == 1 else None

    def _divided(self, expression: Expr) -> Digits | None:
        if isinstance(expression, Var) and expression in self._model.program.digits:
            return self._model.program.digits[expression]
        match _spelled_out(self._model, expression):
            case Term("floordiv" | "mod" as operator, dividend, divisor) if digits := self._divided(dividend):
                for cut in range(len(digits) + 1):
                    if self._equal(product(*(radix for _, radix in digits[cut:])), divisor):
                        return digits[:cut] if operator == "floordiv" else digits[cut:]
        return None

    def is_below(self, subscript: Expr, size: Expr) -> bool:
        digits = self._model.program.digits.get(subscript) if isinstance(subscript, Var) else None
        return digits is not None and self._equal(product(*(radix for _, radix in digits)), size)

    def _equal(self, left: Expr, right: Expr) -> bool:
        form = self._model.indices.form(left)
        return form is not None and form == self._model.indices.form(right)

    def joined(self, digits: Digits, strides: Sequence[Expr]) -> Expr | None:
        """The position that row-major strides give, or `None` if the strides are others."""
        radices = [radix for _, radix in digits]
        if not all(self._equal(stride, product(*radices[at + 1 :])) for at, stride in enumerate(strides)):
            return None
        flat: list[tuple[Expr, Expr]] = []
        for digit, radix in digits:
            form = self._model.indices.form(radix)
            if form is None or form.counters:
                return None
            inner = self._digits.get(digit, ())
            fills = inner and self._equal(product(*(each for _, each in inner)), radix)
            flat += inner if fills else [(digit, self._model.context.variable(form))]
        return self._remembered(tuple(flat))

    def _remembered(self, digits: Digits) -> Expr:
        position = _position(digits)
        if len(digits) > 1:
            if any(isinstance(part, int) for digit in digits for part in digit):
                # Constants fold away, and what is left may also be a subscript without these digits.
                position += self._model.indices.define(forms.number(0))
            self._digits[position] = digits
        return position

    def parted(self, position: Expr, sizes: Sequence[Expr]) -> list[Expr] | None:
        """The subscripts in dimensions of these sizes, if each takes whole digits."""
        digits, index = self._digits.get(position), []
        if digits is None:
            return None
        for size in sizes:
            radices = [radix for _, radix in digits]
            count = next(
                (n for n in range(len(digits) + 1) if self._equal(product(*radices[:n]), size)), None
            )
            if count is None:
                return None
            index.append(self._remembered(digits[:count]))
            digits = digits[count:]
        return None if digits else index
