"""What a proof is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import islpy as isl

from semantics.core.primitives import POISON_FLAGS, PRIMITIVES
from semantics.core.program import Apply
from semantics.core.types import Float
from verifier.polyhedral.context import Context
from verifier.polyhedral.elementary import WORLD
from verifier.polyhedral.graph import (
    Literal,
    Node,
    Operation,
    Pending,
    Piece,
    Poison,
    Reference,
    Source,
    follow,
)
from verifier.polyhedral.model import Model


@dataclass(frozen=True, slots=True, eq=False)
class Claim:
    """For every related pair of instances, and all values of the symbols in the context: the value of
    `before` is poison, or that of `after` is the same and not poison."""

    before: Node
    after: Node
    relation: isl.Map
    via: tuple[Piece, Piece] | None = None
    """For a premise, how its instances follow from those of the conclusion. Only reports use it."""

    @property
    def nodes(self) -> tuple[Node, Node]:
        return self.before, self.after


@dataclass(eq=False)
class Setting:
    before: Model
    after: Model
    signed_zeros: bool = True
    """If false, claims hold up to the sign of zeros. No operation of *before* may depend on that sign."""
    solver_seconds: float = 2.0
    dump: Path | None = None
    _poisonous: dict[Node, bool] = field(default_factory=dict)

    @property
    def context(self) -> Context:
        return self.before.context

    @cached_property
    def nothing(self) -> Poison:
        """To claim that this refines a value is to claim that the value is poison."""
        return Poison(WORLD, self.after.domains.of(self.after.structure.top).points, 0)

    @cached_property
    def shows_nan_bits(self) -> bool:
        """Whether *before* can tell NaNs apart. A NaN that is only moved must then keep its bits."""
        return any(
            isinstance(each := site.statement, Apply)
            and each.primitive in ("bitcast", "copysign")
            and isinstance(each.operands[0].type, Float)
            for site in self.before.structure.sites
        )

    def is_void(self, relation: isl.Map) -> bool:
        return not self.context.possible(relation.wrap())

    def includes(self, whole: isl.Map, part: isl.Map) -> bool:
        return part is whole or part.is_subset(whole) or self.is_void(part.subtract(whole))

    def may_be_poison(self, node: Node) -> bool:
        """False only if nothing that the node's value depends on can give poison."""
        if node not in self._poisonous:
            seen, pending = {node}, [node]
            while pending:
                current = pending.pop()
                if self._poisonous.get(current, _gives_poison(current)):
                    self._poisonous[node] = True
                    return True
                if (
                    isinstance(current, Operation)
                    and current not in self._poisonous
                    and not _is_input(current)
                ):
                    fresh = {each for operand in current.operands for each, _ in operand.source} - seen
                    seen |= fresh
                    pending += fresh
            self._poisonous.update(dict.fromkeys(seen, False))
        return self._poisonous[node]


def _is_input(node: Operation) -> bool:
    return node.type == WORLD and node.primitive.startswith("event") and "pure" not in node.flags


def _gives_poison(node: Node) -> bool:
    if not isinstance(node, Operation):
        return isinstance(node, Poison | Reference | Pending)
    primitive = PRIMITIVES.get(node.primitive)
    if primitive is None or not node.flags.isdisjoint(POISON_FLAGS):
        return primitive is not None
    if not primitive.partial or len(node.operands) != 2:
        return primitive.partial
    amounts = [each.bits if isinstance(each, Literal) else -1 for each, _ in node.operands[1].source]
    width = getattr(node.type, "width", 0)
    shifts = node.primitive.startswith("sh")
    return width == 1 or not all(0 <= amount < width if shifts else amount > 0 for amount in amounts)


Rule = Callable[[Setting, Claim], Sequence[Claim] | None]
"""Gives premises that imply the claim, or `None` if it does not apply.

In every premise one side's instance ran earlier than in the claim, and neither ran later. A set of claims
that holds all its own premises is therefore true, by induction on time.
"""


@dataclass(frozen=True, eq=False)
class Step:
    setting: Setting
    claim: Claim
    rule: Rule

    @cached_property
    def premises(self) -> Sequence[Claim] | None:
        return self.rule(self.setting, self.claim)


def same_literal(before: Node, after: Node) -> bool:
    if not (isinstance(before, Literal) and isinstance(after, Literal)):
        return False
    return before.type == after.type and before.bits == after.bits


def related(relation: isl.Map, before: Source, after: Source) -> Iterator[Claim]:
    """The claims that make one value refine another on a relation between their consumers."""
    for left in before:
        if isinstance(left[0], Poison):
            continue
        open_pieces = [right for right in after if not same_literal(left[0], right[0])]
        if not open_pieces:
            continue
        stays = left[1] is None and left[0].depth == relation.dim(isl.dim_type.in_)
        moved = relation if stays else follow(relation.reverse(), left).reverse()
        for right in open_pieces:
            found = follow(moved, right)
            if found is relation or not found.is_empty():
                yield Claim(left[0], right[0], found, (left, right))
