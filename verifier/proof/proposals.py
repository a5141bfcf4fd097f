"""Guesses at relations between the two sides. Nothing here is trusted."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

import islpy as isl

from semantics.core.primitives import PRIMITIVES
from verifier.polyhedral.graph import Index, Input, Node, Operand, Operation, Poison, follow
from verifier.polyhedral.relations import IN, OUT, agreeing, identity, pairs, union
from verifier.proof.claims import Claim, Setting, same_literal
from verifier.proof.rules import equal_indices, same_operation

_MOST_NEARBY = 24
_MOST_CASES = 12


def widened(setting: Setting, relation: isl.Map, sources: isl.Set, targets: isl.Set) -> isl.Map:
    """Keeps the equalities of a relation and extends it to whole domains.

    Each widening of a growing relation loses an equality, so only a few are ever needed. See Verdoolaege,
    Janssens and Bruynooghe, "Equivalence checking of static affine programs using widening to handle
    recurrences" (2009).
    """
    parts = [relation]
    for counter in setting.context.split_counters:
        for side in (IN, OUT):
            if counter.position < relation.dim(side):
                values = range(counter.low, counter.high + 1)
                fixed = [part.fix_val(side, counter.position, value) for part in parts for value in values]
                if relation.is_subset(union(fixed)):
                    parts = [part for part in fixed if not part.is_empty()] or parts
    hull = union(part.affine_hull().to_map() for part in parts)
    return hull.intersect_domain(sources).intersect_range(targets)


def resembles(before: Node, after: Node, depth: int) -> bool:
    """Whether the two nodes look alike, going by the shape of the graph alone."""
    if isinstance(before, Poison | Index) or isinstance(after, Index):
        return True
    if isinstance(before, Input) and isinstance(after, Input):
        return before.key == after.key or before.contents is not None
    if not (isinstance(before, Operation) and isinstance(after, Operation)):
        return same_literal(before, after)
    if not same_operation(before, after):
        return False
    return depth == 0 or any(operands_resemble(before, order, depth - 1) for order in operand_orders(after))


def operand_orders(node: Operation) -> list[tuple[Operand, ...]]:
    operands = node.operands
    if node.primitive in PRIMITIVES and PRIMITIVES[node.primitive].commutative:
        return [operands, (operands[1], operands[0], *operands[2:])]
    return [operands]


def operands_resemble(before: Operation, theirs: tuple[Operand, ...], depth: int) -> bool:
    return len(before.operands) == len(theirs) and all(
        any(resembles(left, right, depth) for left, _ in mine.source for right, _ in other.source)
        for mine, other in zip(before.operands, theirs, strict=True)
    )


class SameReads:
    """Relates the instances of two nodes that are computed alike from the same cells of the inputs."""

    def __init__(self, setting: Setting, known: Callable[[Node, Node], isl.Map | None] | None = None) -> None:
        self._setting = setting
        self._known = known
        self._found: dict[tuple[Node, Node, int], isl.Map | None] = {}
        self._open: set[tuple[Node, Node]] = set()

    def between(self, before: Node, after: Node, depth: int) -> isl.Map | None:
        key = (before, after, depth)
        if (before, after) in self._open:
            return pairs(before.domain, after.domain)
        if key not in self._found:
            self._open.add((before, after))
            self._found[key] = self._between(before, after, depth)
            self._open.remove((before, after))
        return self._found[key]

    def _between(self, before: Node, after: Node, depth: int) -> isl.Map | None:
        every = pairs(before.domain, after.domain)
        if isinstance(before, Poison) or same_literal(before, after):
            return every
        if isinstance(before, Input) and isinstance(after, Input):
            return agreeing(every, before.depth) if before.key == after.key else None
        if isinstance(before, Index) or isinstance(after, Index):
            return equal_indices(self._setting, Claim(before, after, every))
        if not (
            same_operation(before, after) and isinstance(before, Operation) and isinstance(after, Operation)
        ):
            return None
        if self._known and (known := self._known(before, after)) is not None:
            return known
        if depth == 0:
            return every
        orders = [order for order in operand_orders(after) if operands_resemble(before, order, min(depth, 3))]
        for order in orders:
            relation = every
            for mine, theirs in zip(before.operands, order, strict=True):
                if mine.span is None and theirs.span is None:
                    relation = self._narrowed(relation, mine, theirs, depth - 1)
            if not relation.is_empty():
                return relation
        return None

    def _narrowed(self, relation: isl.Map, mine: Operand, theirs: Operand, depth: int) -> isl.Map:
        left_all, right_all = identity(relation.domain()), identity(relation.range())
        parts = [
            follow(left_all, left).apply_range(inner).apply_range(follow(right_all, right).reverse())
            for left in mine.source
            for right in theirs.source
            if (inner := self.between(left[0], right[0], depth)) is not None
        ]
        if not parts:
            return isl.Map.empty(relation.get_space())
        either = union(parts)
        if either.n_basic_map() * relation.n_basic_map() > _MOST_CASES:
            either = either.affine_hull().to_map()
        return relation.intersect(either).coalesce()


def through_known(known: Callable[[Node, Node], isl.Map | None], before: Node, after: Node) -> isl.Map | None:
    """Relates two nodes that are computed differently, by the nearest values under them that are related."""
    for (mine, left), (theirs, right) in product(_nearby(before), _nearby(after)):
        if (relation := known(mine, theirs)) is not None:
            return left.apply_range(relation).apply_range(right.reverse())
    return None


def _nearby(root: Node) -> list[tuple[Node, isl.Map]]:
    found = [(root, identity(root.domain))]
    for node, reach in found:
        if isinstance(node, Operation) and node.primitive in PRIMITIVES and len(found) < _MOST_NEARBY:
            below = (piece for _, piece in node.pieces() if piece[0].depth)
            found += [(piece[0], follow(reach, piece)) for piece in below]
    return found
