"""The basic proof rules. Each says why it is sound; `claims.Rule` says what they must all satisfy."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import isnan, prod

import islpy as isl

from semantics.core.numbers import float_value
from semantics.core.primitives import PRIMITIVES, ROUNDING_FLAGS
from semantics.core.types import Float, Int, Type
from semantics.interpreter.primitives import to_bits
from verifier.polyhedral.graph import Input, Literal, Node, Operand, Operation, only
from verifier.polyhedral.relations import (
    IN,
    PARAM,
    SET,
    coordinates,
    disagreeing,
    extended,
    flattened,
    outer_range,
)
from verifier.proof.claims import Claim, Setting, related

_LARGEST_TABLE = 1 << 16


def vacuous(setting: Setting, claim: Claim) -> list[Claim] | None:
    """No input that the proof has to cover gives a related pair."""
    return [] if setting.is_void(claim.relation) else None


def same_input(setting: Setting, claim: Claim) -> list[Claim] | None:
    """Both sides read the same cell of the same input."""
    before, after = claim.nodes
    if not (isinstance(before, Input) and isinstance(after, Input)):
        return None
    if (before.key, before.depth, before.type) != (after.key, after.depth, after.type):
        return None
    return [] if all(map(setting.is_void, disagreeing(claim.relation, before.depth))) else None


def equal_indices(setting: Setting, claim: Claim) -> isl.Map | None:
    """The related pairs on which the two nodes are equal, if both are quasi-affine."""
    if claim.before.type != claim.after.type or not isinstance(claim.before.type, Int):
        return None
    left = setting.before.indices.of_node(claim.before)
    right = None if left is None else setting.after.indices.of_node(claim.after)
    if left is None or right is None:
        return None
    convert = setting.context.convert
    values = convert.map((left,), claim.before.depth)
    return claim.relation.intersect(values.apply_range(convert.map((right,), claim.after.depth).reverse()))


def same_index(setting: Setting, claim: Claim) -> list[Claim] | None:
    """Both values are quasi-affine, which for *after* means never poison, and isl finds them equal."""
    equal = equal_indices(setting, claim)
    return [] if equal is not None and setting.includes(equal, claim.relation) else None


def same_constants(setting: Setting, claim: Claim) -> list[Claim] | None:
    """Both values are known, and every related pair is compared."""
    before, after = _lookup(claim.before), _lookup(claim.after)
    if before is None or after is None or claim.before.type != claim.after.type:
        return None
    points = flattened(claim.relation).intersect(_cells(setting, claim))
    points = points.project_out(PARAM, 0, points.dim(PARAM))
    sizes = [
        node.contents.size for node in claim.nodes if isinstance(node, Input) and node.contents is not None
    ]
    if prod(sizes) > _LARGEST_TABLE and points.count_val().to_python() > _LARGEST_TABLE:
        return None
    cells: list[tuple[int, ...]] = []
    points.foreach_point(lambda point: cells.append(coordinates(point, SET)))
    depth = claim.before.depth
    values = {(before(cell[:depth]), after(cell[depth:])) for cell in cells}
    return [] if all(_same_value(setting, claim.before.type, *pair) for pair in values) else None


def _lookup(node: Node) -> Callable[[tuple[int, ...]], int] | None:
    if isinstance(node, Literal):
        return lambda _: node.bits
    if isinstance(node, Input) and (contents := node.contents) is not None:
        return lambda cell: to_bits(node.type, contents[cell])
    return None


def _cells(setting: Setting, claim: Claim) -> isl.Set:
    """A read outside a table is a fault, and so is never an operand that matters."""
    tables = [node.contents for node in claim.nodes if isinstance(node, Input)]
    shape = [size for table in tables if table is not None for size in table.shape]
    points = isl.Set.universe(isl.Space.set_alloc(isl.DEFAULT_CONTEXT, 0, len(shape)))
    for at, size in enumerate(shape):
        points = points.lower_bound_val(SET, at, 0).upper_bound_val(SET, at, size - 1)
    return points


def _same_value(setting: Setting, kind: Type, left: int, right: int) -> bool:
    if left == right or not isinstance(kind, Float):
        return left == right
    first, second = float_value(kind, left), float_value(kind, right)
    if isnan(first) and isnan(second):
        return not setting.shows_nan_bits
    return first == second and not setting.signed_zeros


def same_operation(before: Node, after: Node) -> bool:
    """Whether *after* does what *before* does, and promises and allows itself no more."""
    if not (isinstance(before, Operation) and isinstance(after, Operation)):
        return False
    if before.primitive != after.primitive or before.type != after.type:
        return False
    return after.flags <= before.flags and before.flags & ROUNDING_FLAGS <= after.flags


@dataclass(frozen=True, slots=True)
class Congruence:
    """The same operation on operands that refine gives results that refine: every operation is monotone."""

    swapped: bool = False

    def __call__(self, setting: Setting, claim: Claim) -> list[Claim] | None:
        before, after = claim.nodes
        if not same_operation(before, after):
            return None
        assert isinstance(before, Operation) and isinstance(after, Operation)
        theirs = after.operands
        if self.swapped:
            if before.primitive not in PRIMITIVES or not PRIMITIVES[before.primitive].commutative:
                return None
            theirs = (theirs[1], theirs[0], *theirs[2:])
        if len(before.operands) != len(theirs):
            return None
        premises: list[Claim] = []
        for left, right in zip(before.operands, theirs, strict=True):
            relation = _between_operands(setting, claim, left, right)
            if relation is None:
                return None
            premises += related(relation, left.source, right.source)
        return premises


def _between_operands(setting: Setting, claim: Claim, left: Operand, right: Operand) -> isl.Map | None:
    """Whole arrays are compared cell by cell, and *after* must have each cell that *before* has."""
    if left.span is None or right.span is None:
        return claim.relation if left.span is right.span else None
    rank = left.span.dim(SET) - claim.before.depth
    if rank != right.span.dim(SET) - claim.after.depth:
        return None
    relation = extended(claim.relation.intersect_range(claim.after.domain), rank).intersect_domain(left.span)
    return relation if setting.includes(relation.intersect_range(right.span), relation) else None


@dataclass(frozen=True, slots=True)
class Unspecified:
    """*Before* is poison because one of its operands is, and then *after* may be anything."""

    position: int

    def __call__(self, setting: Setting, claim: Claim) -> list[Claim] | None:
        before = claim.before
        if not isinstance(before, Operation) or self.position >= len(before.operands):
            return None
        if before.primitive not in PRIMITIVES and before.primitive not in ("copy", "gather"):
            return None
        either_arm = before.primitive == "select" and self.position > 0
        premises: list[Claim] = []
        for operand in before.operands[1:] if either_arm else [before.operands[self.position]]:
            relation = outer_range(claim.relation, 0)
            if operand.span is not None:
                relation = relation.add_dims(IN, operand.span.dim(SET) - before.depth).intersect_domain(
                    operand.span
                )
            premises += related(relation, operand.source, only(setting.nothing))
        return premises
