"""Guesses at relations between the two sides. Nothing here is trusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

import islpy as isl

from semantics.core.primitives import PRIMITIVES
from verifier.polyhedral.graph import Index, Input, Literal, Node, Operand, Operation, Poison, follow
from verifier.polyhedral.relations import IN, OUT, agreeing, identity, pairs, union
from verifier.proof.claims import Claim, Setting, same_literal
from verifier.proof.reordering import Chain, Occurrence, Reorder, has_no_order, is_absorbed, is_idle
from verifier.proof.rules import equal_indices, same_operation

_MOST_LINKS = 40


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
        return relation.intersect(union(parts)).coalesce() if parts else isl.Map.empty(relation.get_space())


def reorderings(setting: Setting, claim: Claim) -> Iterator[Reorder]:
    before, after = claim.nodes
    if not (has_no_order(setting, before) and isinstance(before, Operation) and isinstance(after, Operation)):
        return
    if before.primitive != after.primitive or not (
        before.depth or after.depth or _links(after)[-1] != [after]
    ):
        return
    tried = []
    for mine, theirs in zip(_links(before), _links(after), strict=True):
        if (
            (mine, theirs) in tried
            or len(mine) + len(theirs) > _MOST_LINKS
            or not is_reduction(mine + theirs)
        ):
            continue
        tried.append((mine, theirs))
        left = _chain(setting, before, claim.relation.domain().coalesce(), mine)
        right = _chain(setting, after, claim.relation.range().coalesce(), theirs)
        if left.terms is not None and right.terms is not None:
            for bijection in _bijections(setting, before, left.terms, right.terms):
                yield Reorder(left, right, bijection)


def _alike_operands(node: Operation) -> list[Operation]:
    sources = (each for operand in node.operands for each, _ in operand.source)
    return [each for each in sources if isinstance(each, Operation) and each.primitive == node.primitive]


def _reach(start: Operation, through: Callable[[Operation], bool] = lambda _: True) -> list[Operation]:
    """The nodes of the same operation under `start`; it is among them only if it is its own operand."""
    found: dict[Operation, None] = {}
    pending = [start]
    while pending and len(found) <= _MOST_LINKS:
        fresh = [each for each in _alike_operands(pending.pop()) if each not in found and through(each)]
        found.update(dict.fromkeys(fresh))
        pending += fresh
    return list(found)


def is_recurrent(node: Operation) -> bool:
    return node in _reach(node)


def is_reduction(links: list[Operation]) -> bool:
    return len(links) > 2 or any(map(is_recurrent, links))


def _links(root: Operation) -> list[list[Operation]]:
    """Ever larger guesses at the nodes that make up the reduction that ends in `root`."""
    own = _reach(root, lambda node: root in _reach(node))
    return [list(dict.fromkeys([root, *more])) for more in (own, _reach(root, is_recurrent), _reach(root))]


def _chain(setting: Setting, root: Operation, instances: isl.Set, nodes: list[Operation]) -> Chain:
    links = {root: identity(instances)}
    pending = [root]
    while pending:
        link = pending.pop()
        for piece in (piece for operand in link.operands for piece in operand.source):
            node = piece[0]
            if not isinstance(node, Operation) or node not in nodes:
                continue
            reached = follow(links[link], piece)
            if reached.is_empty() or (node in links and reached.is_subset(links[node])):
                continue
            reached = reached.union(links[node]) if node in links else reached
            if node in links and is_recurrent(node):
                reached = widened(setting, reached, instances, node.domain)
                if node is root:
                    reached = reached.intersect(node.domain.lex_ge_set(node.domain))
            links[node] = reached.coalesce()
            pending.append(node)
    return Chain(setting, root, instances, links)


def _bijections(
    setting: Setting, root: Operation, mine: list[Occurrence], theirs: list[Occurrence]
) -> Iterator[Mapping[tuple[Occurrence, Occurrence], isl.Map]]:
    def counts(term: Occurrence) -> bool:
        return not (is_idle(setting, root, term.piece[0]) or is_absorbed(root, term.piece[0]))

    reads = SameReads(setting)
    for depth in (2, 5, 12):
        bijection = {}
        for left in filter(counts, mine):
            for right in filter(counts, theirs):
                if (same := reads.between(left.piece[0], right.piece[0], depth)) is not None:
                    to_left = follow(identity(left.links.range()), left.piece)
                    to_right = follow(identity(right.links.range()), right.piece)
                    bijection[left, right] = (
                        to_left.apply_range(same).apply_range(to_right.reverse()).coalesce()
                    )
        if not bijection:
            return
        yield bijection
        if all(isinstance(term.piece[0], Input | Literal) for term in mine):
            return
