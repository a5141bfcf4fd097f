"""Drops the steps of a reduction that combine the accumulator with a neutral element, such as padding."""

from __future__ import annotations

from functools import cache
from math import inf
from typing import TYPE_CHECKING

import islpy as isl

from semantics.core.expressions import Var
from semantics.core.numbers import float_bits
from semantics.core.primitives import PRIMITIVES
from semantics.core.program import Apply, Constant
from semantics.core.types import Float, Int, Type
from semantics.interpreter.primitives import fold
from verifier.polyhedral.graph import Literal, Node, Operation, Source, follow
from verifier.polyhedral.relations import identity, union_of_sets

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model

_DEEPEST_TERM = 4
_LONGEST_SUM = 8


@cache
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
    """Finds such steps in `plain`, a model of the same program that keeps them."""

    def __init__(self, plain: Model, *, signed_zeros: bool) -> None:
        self._plain = plain
        self._signed_zeros = signed_zeros

    def idle_steps(self, statement: Apply) -> list[tuple[isl.Set, Var]]:
        """Disjoint sets of instances on which the statement's value is that of one of its operands."""
        neutral = _neutral_of(self._plain, statement)
        if neutral is None or passed_operand(self._plain, statement) is not None:
            return []
        node = self._plain.values.source(statement.result)[0][0]
        assert isinstance(node, Operation)
        found, rest = [], node.domain
        for position in (0, 1) if node.depth else ():
            accumulator, term = node.operands[position].source, node.operands[1 - position].source
            if not any(
                isinstance(each, Operation) and each.primitive == node.primitive for each, _ in accumulator
            ):
                continue
            constants, harmless = _constants(term, identity(rest), _DEEPEST_TERM), {neutral}
            if (
                constants
                and node.primitive == "addf"
                and not (self._signed_zeros and _may_be(accumulator, neutral))
            ):
                harmless.add(0)
            if cases := [points for bits, points in constants if bits in harmless]:
                found.append((union_of_sets(cases).coalesce(), statement.operands[position]))
                rest = rest.subtract(found[-1][0])
        return found

    def computes_constants(self, statement: Apply) -> bool:
        """Whether an operand is sometimes a constant that other operations work out, as from padding."""
        sources = (self._plain.values.source(operand) for operand in statement.operands)
        others = [node for source in sources for node, _ in source if isinstance(node, Operation)]
        return any(
            node.primitive != statement.primitive and _may_be_constant(node, _DEEPEST_TERM) for node in others
        )


def _neutral_of(model: Model, statement: Apply) -> int | None:
    # A flag of *after* may make poison even of a neutral step.
    flagged = statement.flags and not model.is_before
    return None if flagged else neutral_element(statement.primitive, statement.result.type)


def passed_operand(model: Model, statement: Apply) -> Var | None:
    """The operand that is the result, because the other is written as the neutral constant."""
    if len(statement.operands) == 2:
        for constant, other in (statement.operands, statement.operands[::-1]):
            site = model.structure.definition.get(constant)
            if (
                site
                and isinstance(made := site.statement, Constant)
                and made.value == _neutral_of(model, statement)
            ):
                return other
    return None


def _may_be(accumulator: Source, minus_zero: int, assumed: frozenset[Node] = frozenset()) -> bool:
    """Whether a value may be -0.0. A sum is only if both operands are, so by induction some never are."""
    for node, _ in accumulator:
        if node in assumed or (isinstance(node, Literal) and node.bits != minus_zero):
            continue
        is_sum = isinstance(node, Operation) and node.primitive == "addf" and not node.flags
        if not (isinstance(node, Operation) and is_sum and len(assumed) < _LONGEST_SUM):
            return True
        if all(_may_be(operand.source, minus_zero, assumed | {node}) for operand in node.operands):
            return True
    return False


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
