"""The polyhedral method from obligations to an accepted proof, or to the obligation that stayed open."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import islpy as isl

from semantics.core.types import BOOL
from verifier.polyhedral.graph import Node, Poison, follow, only
from verifier.polyhedral.relations import agreeing, identity, pairs
from verifier.polyhedral.safety import Check
from verifier.proof.checker import Certificate, accepts
from verifier.proof.claims import Claim, related
from verifier.proof.obligations import Obligations
from verifier.proof.proposals import SameReads, resembles, through_known
from verifier.proof.search import Search


@dataclass(frozen=True, slots=True)
class OpenGoal:
    key: str
    path: list[Claim]
    """The claim that failed first, then those that it was a premise of."""
    done: tuple[str, ...]
    """The outputs that were matched."""


class RejectedProofError(Exception):
    """The search is at fault."""


def match(needed: Obligations, search: Search) -> Certificate | OpenGoal | Check:
    """A certificate is returned only once the checker has accepted it."""
    assert needed.hazard is None
    done: list[str] = []
    for key, claims in needed.goals.items():
        search.failure = []
        for claim in claims:
            if not search.prove(claim):
                return OpenGoal(key, search.failure, tuple(done))
        done.append(key)
    assurances: list[Claim] = []
    for check in needed.checks:
        for piece in check.value:
            instances = follow(identity(check.instances), piece).range()
            if not _assure(needed, search, check, piece[0], instances, assurances):
                return check
    certificate = Certificate(search.steps(), assurances)
    goals = [claim for claims in needed.goals.values() for claim in claims]
    if not accepts(needed.setting, certificate, goals, needed.facts, needed.checks):
        raise RejectedProofError("the checker rejected the proof that the search found")
    return certificate


def _assure(
    needed: Obligations, search: Search, check: Check, node: Node, instances: isl.Set, found: list[Claim]
) -> bool:
    """Shows a condition true, from one of *before* that it refines or from nothing."""
    context = needed.setting.context
    for relation, fact, thorough in _candidates(needed, search, check, node):
        if not context.possible(instances):
            break
        claim = Claim(fact, node, relation.intersect_range(instances))
        if not claim.relation.is_empty() and search.prove_aside([claim], thorough=thorough):
            found.append(claim)
            instances = instances.subtract(claim.relation.range())
    return not context.possible(instances)


def _candidates(
    needed: Obligations, search: Search, check: Check, node: Node
) -> Iterator[tuple[isl.Map, Node, bool]]:
    facts = [
        (piece[0], follow(identity(fact.instances), piece).range())
        for fact in sorted(needed.facts, key=lambda fact: fact.fault != check.fault)
        for piece in fact.value
        if not isinstance(piece[0], Poison) and resembles(piece[0], node, 0)
    ]
    for known in (search.known, None):
        reads = SameReads(needed.setting, known)
        for fact, instances in facts:
            if (relation := reads.between(fact, node, 12)) is not None:
                relation = relation.intersect_domain(instances)
                yield relation, fact, False
                yield agreeing(relation, min(fact.depth, node.depth)), fact, False
    true = needed.setting.before.values.literal(BOOL, 1)
    yield pairs(true.domain, node.domain), true, True
    for fact, instances in facts if search.thorough else ():
        if (relation := through_known(search.known, fact, node)) is not None:
            yield relation.intersect_domain(instances), fact, True
        yield agreeing(pairs(instances, node.domain), min(fact.depth, node.depth)), fact, True


def shows_only_poison(needed: Obligations, deadline: float) -> bool:
    """Whether *before* shows some elements, and all of them are poison."""
    setting = needed.setting
    model, search, any_shown = setting.before, Search(setting, deadline), False
    for variable in model.program.shown:
        points = model.domains.of(model.structure.scope_of[variable]).points
        if setting.context.possible(points):
            source, any_shown = model.values.source(variable), True
            if not any(setting.may_be_poison(node) for node, _ in source):
                return False
            if not all(
                map(
                    search.prove,
                    related(pairs(points, setting.nothing.domain), source, only(setting.nothing)),
                )
            ):
                return False
    return any_shown
