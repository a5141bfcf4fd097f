"""Accepts or rejects a proof, whoever found it. Nothing is `proved` by the polyhedral method without it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from verifier.polyhedral.graph import Literal, Node, Poison, follow
from verifier.polyhedral.relations import identity, union, union_of_sets
from verifier.polyhedral.safety import Check
from verifier.proof.claims import Claim, Setting, Step


@dataclass(frozen=True, slots=True)
class Certificate:
    steps: Sequence[Step]
    assurances: Sequence[Claim] = ()
    """Claims that a condition of *after* refines one that is true whenever *before* is defined."""


def accepts(
    setting: Setting,
    certificate: Certificate,
    goals: Sequence[Claim],
    facts: Sequence[Check] = (),
    checks: Sequence[Check] = (),
) -> bool:
    """Whether the goals hold, and every check of *after* passes given the facts of *before*."""
    claimed: dict[tuple[Node, Node], list[Claim]] = {}
    needed = [*goals, *certificate.assurances]
    for step in certificate.steps:
        if step.setting is not setting or step.premises is None:
            return False
        claimed.setdefault(step.claim.nodes, []).append(step.claim)
        needed += step.premises
    if not all(_follows(setting, claim, claimed.get(claim.nodes, [])) for claim in needed):
        return False
    true = _Truths(setting, facts)
    assured: dict[Node, list[Claim]] = {}
    for claim in certificate.assurances:
        if not true.includes(claim):
            return False
        assured.setdefault(claim.after, []).append(claim)
    return all(_passes(setting, check, assured) for check in checks)


def _follows(setting: Setting, claim: Claim, claimed: list[Claim]) -> bool:
    if isinstance(claim.before, Poison):
        return True
    if any(each.relation is claim.relation for each in claimed):
        return True
    return bool(claimed) and setting.includes(union(each.relation for each in claimed), claim.relation)


class _Truths:
    def __init__(self, setting: Setting, facts: Sequence[Check]) -> None:
        self._setting = setting
        self._facts: dict[Node, list[Check]] = {}
        for fact in facts:
            for node, _ in fact.value:
                self._facts.setdefault(node, []).append(fact)

    def includes(self, claim: Claim) -> bool:
        """Whether the claim is about instances of *before* that are true and not poison."""
        node = claim.before
        if isinstance(node, Literal):
            return node.bits == 1
        instances = [
            follow(identity(fact.instances), piece).range()
            for fact in self._facts.get(node, ())
            for piece in fact.value
            if piece[0] is node
        ]
        if not instances or isinstance(node, Poison):
            return False
        return self._setting.includes(
            claim.relation.intersect_domain(union_of_sets(instances)), claim.relation
        )


def _passes(setting: Setting, check: Check, assured: dict[Node, list[Claim]]) -> bool:
    for piece in check.value:
        open_instances = follow(identity(check.instances), piece).range()
        for claim in assured.get(piece[0], ()):
            open_instances = open_instances.subtract(claim.relation.range())
        if setting.context.possible(open_instances):
            return False
    return True
