"""The rule for reductions whose terms are combined in another order."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan

import islpy as isl

from semantics.core.numbers import float_value
from semantics.core.types import Float, Int
from verifier.polyhedral.graph import Literal, Node, Operation, Piece, follow
from verifier.polyhedral.neutral import neutral_element
from verifier.polyhedral.relations import IN, OUT, agreeing, identity, split, union, union_of_sets
from verifier.proof.claims import Claim, Setting, related

_IDEMPOTENT = frozenset(
    {"andi", "ori", "maxsi", "minsi", "maxui", "minui", "maximumf", "minimumf", "maxnumf", "minnumf"}
)
_LICENCE = {"addf": "reassoc", "mulf": "reassoc", "maxnumf": "nsz", "minnumf": "nsz"}
ASSOCIATIVE = frozenset({*_IDEMPOTENT, *_LICENCE, "addi", "muli", "xori"})


def has_no_order(setting: Setting, node: Node) -> bool:
    """Whether *before* lets this operation be treated as associative and commutative."""
    if not isinstance(node, Operation):
        return False
    if (licence := _LICENCE.get(node.primitive)) is not None:
        return licence in node.flags or (licence == "nsz" and not setting.signed_zeros)
    return node.primitive in ASSOCIATIVE


@dataclass(frozen=True, slots=True, eq=False)
class Occurrence:
    """Terms of a reduction. `links` leads from a root's instance to the links that take one from `piece`."""

    links: isl.Map
    piece: Piece
    link: Operation | None = None
    position: int = 0
    """Which operand of `link` the terms are."""


@dataclass(frozen=True, eq=False)
class Chain:
    """For each of some instances of `root`, the instances of one operation whose tree it is.

    Without links, the root is the only term.
    """

    setting: Setting
    root: Node
    instances: isl.Set
    links: Mapping[Operation, isl.Map]

    @cached_property
    def terms(self) -> list[Occurrence] | None:
        """The operands that are no links, or `None` unless the links form a tree under each root.

        They do if every operand that is a link is among them, and every link but the root is the operand of
        exactly one: going from operand to consumer moves on in time, and so ends at the root.
        """
        if not self.links:
            return [Occurrence(identity(self.instances), (self.root, None))]
        terms: list[Occurrence] = []
        consumers: dict[Operation, list[isl.Map]] = {link: [] for link in self.links}
        if not isinstance(self.root, Operation) or self.root not in consumers:
            return None
        consumers[self.root].append(identity(self.instances))
        for link, members in self.links.items():
            if (link.primitive, link.type) != (self.root.primitive, self.root.type):
                return None
            if not self.setting.includes(members.intersect_range(link.domain), members):
                return None
            for position, piece in link.pieces():
                step = follow(identity(link.domain), piece)
                if self.setting.is_void(taking := members.intersect_range(step.domain())):
                    continue
                if isinstance(piece[0], Operation) and piece[0] in consumers:
                    if not _tagged(taking, step).is_injective():
                        return None
                    consumers[piece[0]].append(taking.apply_range(step))
                else:
                    terms.append(Occurrence(taking, piece, link, position))
        trees = (_partition(self.setting, self.links[link], parts) for link, parts in consumers.items())
        return terms if all(trees) else None


def _tagged(links: isl.Map, step: isl.Map) -> isl.Map:
    """`step` on the links, with the root's instance carried along in front."""
    roots = links.dim(IN)
    both = agreeing(step.insert_dims(IN, 0, roots).insert_dims(OUT, 0, roots), roots)
    return both.intersect_domain(links.wrap().flatten())


def _partition(setting: Setting, whole: isl.Map, parts: Sequence[isl.Map]) -> bool:
    if not parts:
        return setting.is_void(whole)
    if any(
        not setting.is_void(part.intersect(other)) for at, part in enumerate(parts) for other in parts[:at]
    ):
        return False
    together = union(parts)
    return setting.includes(whole, together) and setting.includes(together, whole)


def per_pair(relation: isl.Map, occurrence: Occurrence, *, after: bool) -> isl.Map:
    """From each related pair of roots to the links of the occurrence."""
    pairs = identity(relation.wrap().flatten())
    start, count = (0, relation.dim(IN)) if after else (relation.dim(IN), relation.dim(OUT))
    return pairs.project_out(OUT, start, count).apply_range(occurrence.links)


def is_idle(setting: Setting, root: Operation, node: Node) -> bool:
    """Whether the term is a neutral element."""
    if not isinstance(node, Literal):
        return False
    if root.primitive == "addf" and node.bits == 0:
        return not setting.signed_zeros
    if root.primitive in ("maxnumf", "minnumf") and isinstance(node.type, Float):
        return isnan(float_value(node.type, node.bits))
    return node.bits == neutral_element(root.primitive, root.type)


def is_absorbed(root: Operation, node: Node) -> bool:
    """Whether the term is a constant that counts once, however often it occurs."""
    return isinstance(node, Literal) and (
        root.primitive in _IDEMPOTENT or (root.primitive == "addf" and node.bits == 0)
    )


@dataclass(frozen=True, slots=True)
class Reorder:
    """Two trees of one associative and commutative operation are equal if their terms are in bijection.

    Each entry of `bijection` relates links of a term of *before* to links of a term of *after*. For an
    idempotent operation it need only leave none out.
    """

    before: Chain
    after: Chain
    bijection: Mapping[tuple[Occurrence, Occurrence], isl.Map]

    def __call__(self, setting: Setting, claim: Claim) -> list[Claim] | None:
        relation, root = claim.relation, next(iter((*self.before.links, *self.after.links)), None)
        covered = relation.intersect_domain(self.before.instances).intersect_range(self.after.instances)
        if root is None or (self.before.root, self.after.root) != claim.nodes:
            return None
        if not setting.includes(covered, relation):
            return None
        mine, theirs = self.before.terms, self.after.terms
        if mine is None or theirs is None or not self._is_licensed(setting, root):
            return None
        if not _same_constants(setting, relation, root, mine, theirs):
            return None
        counted = {
            term: per_pair(relation, term, after=terms is theirs)
            for terms in (mine, theirs)
            for term in terms
            if not (is_idle(setting, root, term.piece[0]) or is_absorbed(root, term.piece[0]))
        }
        matched: dict[Occurrence, list[isl.Map]] = {term: [] for term in counted}
        premises: list[Claim] = []
        repeats = root.primitive in _IDEMPOTENT
        roots = relation.dim(IN) + relation.dim(OUT)
        for (left, right), links in self.bijection.items():
            if left not in mine or right not in theirs or left not in counted or right not in counted:
                return None
            both = _tagged(counted[left], links).intersect_range(counted[right].wrap().flatten())
            if not (repeats or both.is_bijective()):
                return None
            matched[left].append(counted[left].intersect(split(both.domain(), roots)))
            matched[right].append(counted[right].intersect(split(both.range(), roots)))
            premises += related(
                both.project_out(IN, 0, roots).project_out(OUT, 0, roots), (left.piece,), (right.piece,)
            )
        for term, parts in matched.items():
            if not _partition(setting, counted[term], [union(parts)] if repeats and parts else parts):
                return None
        return premises

    def _is_licensed(self, setting: Setting, root: Operation) -> bool:
        """A single term needs no licence: the other side can then add only neutral and absorbed constants."""
        mine, theirs = self.before.links, self.after.links
        if any((link.primitive, link.type) != (root.primitive, root.type) for link in theirs):
            return False
        if root.primitive not in ASSOCIATIVE or self.before.root.type != self.after.root.type:
            return False
        # A promise not to overflow is about one order only.
        inherited = mine and not isinstance(root.type, Int)
        allowed = root.flags.intersection(*(link.flags for link in mine)) if inherited else frozenset()
        return all(has_no_order(setting, link) for link in mine) and all(
            link.flags <= allowed for link in theirs
        )


def _same_constants(
    setting: Setting, relation: isl.Map, root: Operation, mine: list[Occurrence], theirs: list[Occurrence]
) -> bool:
    """Whether related roots have the same absorbed constants among their terms."""
    holders: dict[int, tuple[list[isl.Set], list[isl.Set]]] = {}
    for side, terms in enumerate((mine, theirs)):
        for term in terms:
            node = term.piece[0]
            if isinstance(node, Literal) and is_absorbed(root, node) and not is_idle(setting, root, node):
                holders.setdefault(node.bits, ([], []))[side].append(term.links.domain())
    for left, right in holders.values():
        if not (left and right):
            return False
        first, second = (
            relation.intersect_domain(union_of_sets(left)),
            relation.intersect_range(union_of_sets(right)),
        )
        if not (setting.includes(first, second) and setting.includes(second, first)):
            return False
    return True
