"""Chooses how far to unfold two nodes for z3, and which of the values under them to pair."""

from __future__ import annotations

from typing import TYPE_CHECKING

from semantics.core.types import Array
from verifier.polyhedral.graph import Literal, Operation, Poison
from verifier.proof.chains import is_recurrent
from verifier.proof.claims import Claim, related
from verifier.proof.proposals import resembles
from verifier.proof.rules import vacuous
from verifier.proof.unfolding import CaseSplitError, Rewrite, Tree, Use

if TYPE_CHECKING:
    from verifier.proof.search import Search

_DEPTHS = (1, 2, 4, 8, 32)
_MOST_USES = 120
_MOST_SPLITS = 6


def prove_by_rewriting(search: Search, claim: Claim, splits: int = 0) -> bool:
    if claim.before.type != claim.after.type or isinstance(claim.before.type, Array):
        return False
    before = Tree(search.setting, claim.before, claim.relation.domain())
    after = Tree(search.setting, claim.after, claim.relation.range())
    count = 0
    try:
        for depth in _DEPTHS:
            opened: set[Use] = set()
            mine = _unfold(before, depth, opened)
            _unfold(after, depth, opened)
            if count == len(opened):
                break
            count = len(opened)
            paired = _pair(search, claim, mine, after.root, opened)
            for visible in dict.fromkeys((frozenset(opened).difference(paired.values()), frozenset(opened))):
                if search.attempt(claim, Rewrite(before, after, visible, paired)):
                    return True
    except CaseSplitError as split:
        if splits >= _MOST_SPLITS:
            return False
        relation = claim.relation
        part = (
            relation.intersect_domain(split.part)
            if split.tree is before
            else relation.intersect_range(split.part)
        )
        first, second = (Claim(*claim.nodes, each.coalesce()) for each in (part, relation.subtract(part)))
        return _prove_case(search, first, splits + 1) and _prove_case(search, second, splits + 1)
    return False


def _prove_case(search: Search, case: Claim, splits: int) -> bool:
    return (
        search.attempt(case, vacuous) or search.by_structure(case) or prove_by_rewriting(search, case, splits)
    )


def _unfold(tree: Tree, depth: int, opened: set[Use]) -> list[Use]:
    """The uses down to a depth, nearest first. A recurrence is opened only in the root's own iteration."""
    found: dict[Use, None] = {tree.root: None}
    level = [tree.root]
    for _ in range(depth):
        fresh: dict[Use, None] = {}
        for use in level:
            node = use.node
            if not (use.can_open and isinstance(node, Operation)) or len(found) > _MOST_USES:
                continue
            if use.function is None or not (node is tree.root.node or is_recurrent(node)):
                opened.add(use)
                fresh.update(dict.fromkeys(each for each in use.operands if each not in found))
        found.update(fresh)
        level = list(fresh)
    return list(found)


def _pair(search: Search, claim: Claim, mine: list[Use], root: Use, opened: set[Use]) -> dict[Use, Use]:
    """Going down from the root of *after*, pairs each use that can be proved to refine one of *before*."""
    paired: dict[Use, Use] = {}
    seen, pending = {root}, [root]
    for use in pending:
        if isinstance(use.node, Literal | Poison):
            continue
        candidates = [
            each
            for each in mine
            if each.node.type == use.node.type
            and not isinstance(each.node, Poison)
            and (use is not root or each is not mine[0])
            and _may_pair(each, use, opened)
        ]
        candidates.sort(key=lambda each: not resembles(each.node, use.node, 1))
        for candidate in candidates:
            premises = related(claim.relation, (candidate.piece,), (use.piece,))
            if search.prove_aside(list(premises), thorough=use not in opened):
                paired[use] = candidate
                break
        else:
            fresh = [each for each in use.operands if each not in seen] if use in opened else []
            seen.update(fresh)
            pending += dict.fromkeys(fresh)
    return paired


def _may_pair(mine: Use, theirs: Use, opened: set[Use]) -> bool:
    if resembles(mine.node, theirs.node, int(theirs in opened)):
        return True
    # Values of earlier iterations may be computed as differently as the roots are.
    return all(
        isinstance(use.node, Operation) and use not in opened and use.function is not None
        for use in (mine, theirs)
    )
