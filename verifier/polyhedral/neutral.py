"""Drops the steps of a reduction that combine the accumulator with a neutral element, such as padding."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING

import islpy as isl

from semantics.core.numbers import float_bits
from semantics.core.primitives import PRIMITIVES
from semantics.core.program import Apply
from semantics.core.types import Float, Int, Type
from semantics.interpreter.primitives import fold
from verifier.polyhedral.graph import Literal, Node, Operation, Pending, Source, follow, merged, only, through
from verifier.polyhedral.relations import identity, union_of_sets

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model

_DEEPEST_TERM = 4


def neutral_element(primitive: str, kind: Type) -> int | None:
    """The constant `e` with `x op e == x` for every `x`."""
    if isinstance(kind, Int):
        zero = dict.fromkeys(("addi", "ori", "xori", "maxui"), 0)
        ones = dict.fromkeys(("andi", "minui"), -1)
        lowest = -(1 << (kind.width - 1))
        value = {**zero, **ones, "muli": 1, "maxsi": lowest, "minsi": -lowest - 1}.get(primitive)
        return None if value is None else kind.wrap(value)
    number = {"addf": -0.0, "mulf": 1.0, "maximumf": -inf, "minimumf": inf}.get(primitive)
    return float_bits(kind, number) if isinstance(kind, Float) and kind.ieee and number is not None else None


class Neutrals:
    def __init__(self, model: Model, *, signed_zeros: bool) -> None:
        self._model = model
        self._signed_zeros = signed_zeros
        self.dropped = False

    def simplified(self, node: Operation, statement: Apply) -> Source:
        neutral = neutral_element(node.primitive, node.type)
        # A flag of *after* may make poison even of a neutral step.
        if neutral is None or not node.depth or (node.flags and not self._model.is_before):
            return only(node)
        here = identity(node.domain)
        sources = [self._model.values.source(operand) for operand in statement.operands]
        for term, accumulator in (sources, sources[::-1]):
            if not any(isinstance(each, Pending) for each, _ in accumulator):
                continue
            harmless = {neutral}
            if node.primitive == "addf" and (
                not self._signed_zeros or _never_minus_zero(accumulator, statement)
            ):
                harmless.add(0)
            cases = [points for bits, points in _constants(term, here, _DEEPEST_TERM) if bits in harmless]
            if cases:
                self.dropped = True
                idle = union_of_sets(cases).coalesce()
                return merged([(node, here.subtract_domain(idle)), *through(identity(idle), accumulator)])
        return only(node)


def _never_minus_zero(accumulator: Source, addition: Apply) -> bool:
    """A sum is -0.0 only if both its operands are, so an accumulator that starts otherwise never is."""
    minus_zero = neutral_element("addf", addition.result.type)
    return all(
        (isinstance(node, Literal) and node.bits != minus_zero)
        or (isinstance(node, Pending) and node.variable is addition.result)
        for node, _ in accumulator
    )


def _constants(source: Source, relation: isl.Map, depth: int) -> list[tuple[int, isl.Set]]:
    """The constants that a value takes on parts of the relation's domain."""
    found = []
    for piece in source:
        if _may_be_constant(piece[0], depth):
            found += _constants_of(piece[0], follow(relation, piece), depth)
    return [(bits, points) for bits, points in found if not points.is_empty()]


def _may_be_constant(node: Node, depth: int) -> bool:
    if not isinstance(node, Operation):
        return isinstance(node, Literal)
    primitive = PRIMITIVES.get(node.primitive)
    if primitive is None or primitive.inexact or not depth or neutral_element(node.primitive, node.type) == 0:
        return False
    return all(
        any(_may_be_constant(each, depth - 1) for each, _ in operand.source) for operand in node.operands
    )


def _constants_of(node: Node, relation: isl.Map, depth: int) -> list[tuple[int, isl.Set]]:
    if isinstance(node, Literal):
        return [(node.bits, relation.domain())]
    assert isinstance(node, Operation)
    cases: list[tuple[tuple[int, ...], isl.Set]] = [((), relation.domain())]
    for operand in node.operands:
        values = _constants(operand.source, relation, depth - 1)
        cases = [((*known, bits), points.intersect(part)) for known, points in cases for bits, part in values]
    types = [operand.source[0][0].type for operand in node.operands]
    folded = [(fold(node.primitive, types, known, node.type, node.flags), points) for known, points in cases]
    return [(bits, points) for bits, points in folded if bits is not None]
