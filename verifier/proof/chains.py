"""Guesses at which instances make up a reduction, and which of their terms correspond. Nothing is trusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import product

import islpy as isl

from semantics.core.expressions import Var
from semantics.core.program import Apply, Load
from verifier.polyhedral.graph import Input, Literal, Node, Operation, follow
from verifier.polyhedral.model import Model
from verifier.polyhedral.relations import OUT, identity, pairs, union
from verifier.proof.claims import Claim, Setting
from verifier.proof.proposals import SameReads, widened
from verifier.proof.reordering import (
    ASSOCIATIVE,
    Chain,
    Occurrence,
    Reorder,
    has_no_order,
    is_absorbed,
    is_idle,
)

_MOST_LINKS = 40
_MOST_PRUNINGS = 2


def reorderings(setting: Setting, claim: Claim) -> Iterator[Reorder]:
    before, after = claim.nodes
    root = before if has_no_order(setting, before) else after
    if not (isinstance(root, Operation) and root.primitive in ASSOCIATIVE):
        return
    tried = []
    for mine, theirs in zip(_links(before, root), _links(after, root), strict=True):
        links = mine + theirs
        if (mine, theirs) in tried or len(links) > _MOST_LINKS or (mine and root is not before):
            continue
        tried.append((mine, theirs))
        if any(map(is_recurrent, links)) or (mine and theirs and len(links) > 2):
            left = _chain(setting, before, claim.relation.domain().coalesce(), mine)
            right = _chain(setting, after, claim.relation.range().coalesce(), theirs)
            if left.terms is not None and right.terms is not None:
                for bijection in _bijections(setting, root, left.terms, right.terms):
                    yield Reorder(left, right, bijection)


def _alike_operands(node: Operation) -> list[Operation]:
    sources = (each for _, (each, _) in node.pieces())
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


def _links(root: Node, like: Operation) -> list[list[Operation]]:
    """Ever larger guesses at the nodes that make up the reduction that ends in `root`."""
    if not (isinstance(root, Operation) and root.primitive == like.primitive):
        return [[], [], []]
    own = _reach(root, lambda node: root in _reach(node))
    return [list(dict.fromkeys([root, *more])) for more in (own, _reach(root, is_recurrent), _reach(root))]


def _chain(setting: Setting, root: Node, instances: isl.Set, nodes: list[Operation]) -> Chain:
    links = {node: identity(instances) for node in nodes[:1]}
    pending = nodes[:1]
    while pending:
        link = pending.pop()
        for _, piece in link.pieces():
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
    chain = Chain(setting, root, instances, links)
    for _ in range(_MOST_PRUNINGS):
        if chain.terms is not None:
            break
        chain = Chain(setting, root, instances, _consumed(chain))
    return chain


def _consumed(chain: Chain) -> dict[Operation, isl.Map]:
    """Leaves out the links that widening added and nothing uses, such as masked-off lanes."""
    used: dict[Node, list[isl.Map]] = {chain.root: [identity(chain.instances)]}
    for link, members in chain.links.items():
        for _, piece in link.pieces():
            used.setdefault(piece[0], []).append(follow(members, piece))
    return {link: members.intersect(union(used[link])).coalesce() for link, members in chain.links.items()}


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
        yield bijection
        if depth == 2:
            every = product(filter(counts, mine), filter(counts, theirs))
            loose = bijection or {
                (left, right): pairs(left.links.range(), right.links.range()) for left, right in every
            }
            yield {terms: _same_cells(setting, *terms, links) for terms, links in loose.items()}
        if not bijection or all(isinstance(term.piece[0], Input | Literal) for term in mine):
            return


def _same_cells(setting: Setting, left: Occurrence, right: Occurrence, links: isl.Map) -> isl.Map:
    """Narrows to the links whose terms load from the same positions, which tells equal terms apart."""
    for mine, theirs in zip(_loaded(setting.before, left), _loaded(setting.after, right), strict=False):
        if mine.dim(OUT) == theirs.dim(OUT):
            links = links.intersect(mine.apply_range(theirs.reverse()))
    return links


def _loaded(model: Model, term: Occurrence) -> list[isl.Map]:
    def loads(variable: Var, depth: int) -> Iterator[isl.Map]:
        site = model.structure.definition.get(variable)
        if site is None or site.scope.depth != term.links.dim(OUT):
            return
        if isinstance(site.statement, Load) and not model.places.access(site).dynamic:
            yield from model.places.access(site).cells.values()
        elif isinstance(site.statement, Apply) and depth:
            for operand in site.statement.operands:
                yield from loads(operand, depth - 1)

    result = term.link.variable if term.link else None
    link = model.structure.definition[result].statement if result else None
    return list(loads(link.operands[term.position], 3)) if isinstance(link, Apply) else []
