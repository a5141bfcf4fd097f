"""Looks for a proof: a depth-first search over claims that widens relations and backtracks over rules.

Nothing here is trusted. The steps that it collects go to the checker.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import islpy as isl

from semantics.core.types import Int
from verifier.polyhedral.graph import Index, Input, Node, Operation, Poison
from verifier.polyhedral.relations import union
from verifier.proof import rules
from verifier.proof.chains import reorderings
from verifier.proof.claims import Claim, Rule, Setting, Step
from verifier.proof.proposals import operand_orders, operands_resemble, widened
from verifier.proof.rewriting import prove_by_rewriting

Nodes = tuple[Node, Node]


class OutOfTimeError(Exception):
    pass


@dataclass(eq=False, slots=True)
class _Entry:
    step: Step
    position: int | None
    """Its place on the trail, while it rests on a claim that is still open."""
    superseded: bool = False
    """Whether other steps cover its claim, so that it is no part of the proof."""


@dataclass(eq=False)
class Search:
    setting: Setting
    deadline: float
    thorough: bool = False
    """Whether to try narrower relations, z3 and reordering where the two graphs differ."""
    failure: list[Claim] = field(default_factory=list)
    """The first claim that failed, then the claims that it was a premise of."""
    _entries: dict[Nodes, list[_Entry]] = field(default_factory=dict)
    _trail: list[_Entry] = field(default_factory=list)
    _open: dict[Nodes, list[_Entry]] = field(default_factory=dict)
    _path: list[Claim] = field(default_factory=list)
    _failed: dict[tuple[Nodes, bool], list[isl.Map]] = field(default_factory=dict)
    _reordered: dict[Nodes, list[isl.Map]] = field(default_factory=dict)
    _rests_on: int = 1 << 62

    def steps(self) -> list[Step]:
        return [entry.step for entries in self._entries.values() for entry in entries if not entry.superseded]

    def known(self, before: Node, after: Node) -> isl.Map | None:
        entries = self._entries.get((before, after))
        return union(entry.step.claim.relation for entry in entries) if entries else None

    def prove(self, claim: Claim, *, general: bool = False) -> bool:
        """`general` says that the relation is already as wide as it is worth making it."""
        if isinstance(claim.before, Poison) or self._is_known(claim):
            return True
        if time.monotonic() > self.deadline:
            raise OutOfTimeError
        if self.thorough and not self._open.get(claim.nodes) and self.prove_aside([claim], thorough=False):
            return True
        had_failed = bool(self.failure)
        self._path.append(claim)
        # Induction on a reordered reduction fails only after a long search, so it comes second.
        proved = self.thorough and not self._open.get(claim.nodes) and self._by_reordering(claim, general)
        for relation in () if proved else self._relations(claim, general):
            failed = self._failed.setdefault((claim.nodes, self.thorough), [])
            if any(_plainly_within(each, relation) for each in failed):
                continue
            if proved := self._by_any_rule(Claim(claim.before, claim.after, relation)):
                break
            failed.append(relation)
        proved = proved or self.attempt(claim, rules.vacuous)
        if proved and not had_failed:
            self.failure = []
        elif not proved and not self.failure:
            self.failure = self._path[::-1]
        self._path.pop()
        return proved

    def _is_known(self, claim: Claim) -> bool:
        entries = self._entries.get(claim.nodes, [])
        used = next(([each] for each in reversed(entries) if _covers(each, claim)), None)
        if used is None and len(entries) > 1:
            together = union(entry.step.claim.relation for entry in entries)
            used = entries if claim.relation.is_subset(together) else None
        for entry in used or ():
            if entry.position is not None:
                self._rests_on = min(self._rests_on, entry.position)
        return used is not None

    def _relations(self, claim: Claim, general: bool) -> Iterator[isl.Map]:
        before, after = claim.nodes
        if open_entries := self._open.get(claim.nodes):
            grown = claim.relation.union(open_entries[-1].step.claim.relation)
            wide = widened(self.setting, grown, before.domain, after.domain)
            yield wide
            if self.thorough and not wide.is_equal(narrower := wide.intersect_params(grown.params())):
                yield narrower
            return
        if general or not (isinstance(before, Operation) and isinstance(after, Operation)):
            yield claim.relation
            return
        wide = widened(self.setting, claim.relation, before.domain, after.domain)
        if (known := self.known(before, after)) is not None:
            yield widened(self.setting, claim.relation.union(known), before.domain, after.domain)
        yield wide
        if self.thorough:
            yield claim.relation.coalesce()

    def _by_reordering(self, claim: Claim, general: bool) -> bool:
        tried = self._reordered.setdefault(claim.nodes, [])
        for relation in self._relations(claim, general):
            if not any(_plainly_within(each, relation) for each in tried):
                wider = Claim(claim.before, claim.after, relation)
                for rule in reorderings(self.setting, wider):
                    if self.attempt(wider, rule):
                        return True
                tried.append(relation)
        return False

    def _by_any_rule(self, claim: Claim) -> bool:
        if self.by_structure(claim):
            return True
        if not self.thorough or claim.after is self.setting.nothing:
            return False
        return self.assuming(claim, lambda: prove_by_rewriting(self, claim))

    def by_structure(self, claim: Claim) -> bool:
        # A loop, not `any`: recursion through a builtin would use up the C stack on long chains.
        for rule in self._rules(claim):  # noqa: SIM110
            if self.attempt(claim, rule):
                return True
        return False

    def _rules(self, claim: Claim) -> Iterator[Rule]:
        before, after = claim.nodes
        if isinstance(before, Index) or isinstance(after, Index):
            yield rules.same_index
            return
        if (
            isinstance(before, Operation)
            and isinstance(after, Operation)
            and rules.same_operation(before, after)
        ):
            orders = operand_orders(after)
            likely = [len(orders) == 1 or operands_resemble(before, order, 2) for order in orders]
            for swapped in sorted(range(len(orders)), key=lambda at: not likely[at]):
                if likely[swapped] or self.thorough or (swapped == 0 and not any(likely)):
                    yield rules.Congruence(bool(swapped))
        if isinstance(before, Input):
            yield rules.same_input
        if not (isinstance(before, Operation) or isinstance(after, Operation)):
            yield rules.same_constants
        if isinstance(before.type, Int):
            yield rules.same_index
        if isinstance(before, Operation) and (self.thorough or after is self.setting.nothing):
            for position, operand in enumerate(before.operands):
                if self.setting.before.values.has_poison and any(
                    self.setting.may_be_poison(node) for node, _ in operand.source
                ):
                    yield rules.Unspecified(position)

    def prove_aside(self, claims: Sequence[Claim], *, thorough: bool) -> bool:
        """Tries claims that may well be false, so their failure is no lead."""
        saved = self.thorough, self.failure
        self.thorough = thorough
        proved = True
        for claim in claims:
            proved = proved and self.prove(claim)
        self.thorough, self.failure = saved
        return proved

    def attempt(self, claim: Claim, rule: Rule) -> bool:
        step = Step(self.setting, claim, rule)
        if (premises := step.premises) is None:
            return False
        entry = _Entry(step, len(self._trail))
        return self._assuming(entry, lambda: self._premises(entry, premises))

    def assuming(self, claim: Claim, work: Callable[[], bool]) -> bool:
        """Lets `work`, which must add steps that cover the claim, use the claim for earlier instances."""
        return self._assuming(_Entry(Step(self.setting, claim, rules.vacuous), len(self._trail), True), work)

    def _assuming(self, entry: _Entry, work: Callable[[], bool]) -> bool:
        """On failure, takes back all that rested on the entry."""
        nodes, start, outer = entry.step.claim.nodes, len(self._trail), self._rests_on
        self._trail.append(entry)
        self._entries.setdefault(nodes, []).append(entry)
        self._open.setdefault(nodes, []).append(entry)
        self._rests_on = start
        proved = work()
        self._open[nodes].pop()
        if proved and self._rests_on < start:
            self._rests_on = min(outer, self._rests_on)
            return True
        for each in self._trail[start:]:
            each.position = None
            if not proved:
                self._entries[each.step.claim.nodes].remove(each)
        del self._trail[start:]
        self._rests_on = outer
        return proved

    def _premises(self, entry: _Entry, premises: Sequence[Claim]) -> bool:
        claim = entry.step.claim
        others = self._entries[claim.nodes]
        for premise in sorted(premises, key=self._urgency) if len(premises) > 1 else premises:
            if not self.prove(premise, general=premise.relation is claim.relation):
                return False
            if others[-1] is not entry and _covers(others[-1], claim):
                entry.superseded = True
                break
        return True

    def _urgency(self, premise: Claim) -> int:
        """Quick failures first. Then recurrences, so that the rest is proved once, at its widest."""
        if not rules.same_operation(*premise.nodes):
            return 2 if isinstance(premise.before, Operation) and self.thorough else 0
        return 1 if self._open.get(premise.nodes) else 3


def _covers(entry: _Entry, claim: Claim) -> bool:
    relation = entry.step.claim.relation
    return relation is claim.relation or claim.relation.is_subset(relation)


def _plainly_within(part: isl.Map, whole: isl.Map) -> bool:
    """May miss an inclusion that is costly to decide."""
    if part is whole or part.plain_is_equal(whole):
        return True
    return whole.n_basic_map() == 1 and part.n_basic_map() <= 4 and part.is_subset(whole)
