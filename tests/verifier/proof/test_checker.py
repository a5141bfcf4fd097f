"""The checker accepts the proofs that the search finds, and rejects them once they are tampered with."""

from dataclasses import dataclass, replace
from math import inf

import islpy as isl
import pytest

from semantics.core.types import BOOL
from tests.verifier.proof.catalogue import FAMILIES
from verifier.polyhedral.graph import Input
from verifier.polyhedral.relations import IN, OUT, pairs
from verifier.proof import rules
from verifier.proof.checker import Certificate, accepts
from verifier.proof.claims import Claim, Step
from verifier.proof.matching import RejectedProofError, match
from verifier.proof.obligations import Obligations, obligations_of
from verifier.proof.reordering import Chain, Reorder
from verifier.proof.search import Search
from verifier.proof.unfolding import Rewrite, Tree


@dataclass(frozen=True)
class Proof:
    needed: Obligations
    certificate: Certificate

    def accepted(self, **changes):
        goals = [claim for claims in self.needed.goals.values() for claim in claims]
        certificate = replace(self.certificate, **changes)
        return accepts(self.needed.setting, certificate, goals, self.needed.facts, self.needed.checks)

    def steps(self, test):
        found = [step for step in self.certificate.steps if test(step)]
        assert found
        return found

    def accepted_with(self, old, **changes):
        steps = [replace(step, **changes) if step is old else step for step in self.certificate.steps]
        return self.accepted(steps=steps)


def proof_of(name):
    needed = obligations_of(FAMILIES[name].pair())
    certificate = match(needed, Search(needed.setting, inf, thorough=True))
    assert isinstance(certificate, Certificate)
    proof = Proof(needed, certificate)
    assert proof.accepted()
    return proof


def on(primitive):
    return lambda step: getattr(step.claim.before, "primitive", None) == primitive


def shifted(relation):
    return relation.apply_range(isl.Map("{ [i] -> [i + 1] }"))


@pytest.mark.parametrize("name", ["one_more_step", "remainder_of_a_tiling", "terms_in_bijection"])
def test_no_pair_of_nodes_can_be_dropped(name):
    proof = proof_of(name)
    for nodes in {step.claim.nodes for step in proof.certificate.steps}:
        assert not proof.accepted(
            steps=[step for step in proof.certificate.steps if step.claim.nodes != nodes]
        )


def test_a_shifted_relation_is_rejected():
    proof = proof_of("one_more_step")
    (step,) = proof.steps(on("sin"))
    assert not proof.accepted_with(step, claim=replace(step.claim, relation=shifted(step.claim.relation)))


def test_a_relation_without_its_base_is_rejected():
    proof = proof_of("one_more_step")
    (step,) = proof.steps(on("sin"))
    later = step.claim.relation.subtract(step.claim.relation.fix_val(IN, 0, 0))
    assert not proof.accepted_with(step, claim=replace(step.claim, relation=later))


def test_a_relation_that_holds_too_much_is_rejected():
    proof = proof_of("one_more_step")
    (step,) = proof.steps(on("sin"))
    everything = pairs(step.claim.before.domain, step.claim.after.domain)
    assert not proof.accepted_with(step, claim=replace(step.claim, relation=everything))


@pytest.mark.parametrize(
    "rule",
    [rules.vacuous, rules.same_input, rules.same_index, rules.same_constants, rules.Congruence(swapped=True)],
)
def test_a_rule_that_does_not_apply_is_rejected(rule):
    proof = proof_of("one_more_step")
    assert not proof.accepted_with(proof.steps(on("sin"))[0], rule=rule)


def test_a_defined_value_cannot_be_called_unspecified():
    proof = proof_of("one_more_step")
    assert not proof.accepted_with(proof.steps(on("sin"))[0], rule=rules.Unspecified(0))


def test_other_cells_of_an_input_are_rejected():
    proof = proof_of("terms_in_bijection")
    step = proof.steps(lambda step: isinstance(step.claim.before, Input) and step.claim.before.depth)[0]
    wider = step.claim.relation.union(shifted(step.claim.relation))
    assert not proof.accepted_with(step, claim=replace(step.claim, relation=wider))


def test_a_step_from_another_proof_is_rejected():
    proof, other = proof_of("one_more_step"), proof_of("one_more_step")
    assert not proof.accepted_with(proof.certificate.steps[0], setting=other.needed.setting)


def test_a_step_that_assumes_itself_is_rejected():
    proof = proof_of("one_more_step")
    (step,) = proof.steps(on("sin"))
    before = Tree(step.setting, step.claim.before, step.claim.relation.domain())
    after = Tree(step.setting, step.claim.after, step.claim.relation.range())
    assert not proof.accepted_with(step, rule=Rewrite(before, after, frozenset(), {after.root: before.root}))


def test_a_reordering_that_assumes_itself_is_rejected():
    proof = proof_of("terms_in_bijection")
    for step in proof.steps(lambda step: isinstance(step.rule, Reorder)):
        left, right = (replace(chain, links={}) for chain in (step.rule.before, step.rule.after))
        circular = Reorder(left, right, {(left.terms[0], right.terms[0]): step.claim.relation})
        assert not proof.accepted_with(step, rule=circular)


TAMPERINGS = {
    "every term with every other": lambda links: pairs(links.domain(), links.range()),
    "one term left out": lambda links: links.subtract(links.fix_val(IN, 0, 1)),
    "all terms with one": lambda links: pairs(links.domain(), links.fix_val(OUT, 0, 0).range()),
    "terms that are not equal": lambda links: isl.Map.identity(links.get_space()),
}


@pytest.mark.parametrize("tampering", TAMPERINGS)
def test_a_wrong_bijection_is_rejected(tampering):
    proof = proof_of("terms_in_bijection")
    (step,) = proof.steps(lambda step: isinstance(step.rule, Reorder))
    bijection = {terms: TAMPERINGS[tampering](links) for terms, links in step.rule.bijection.items()}
    assert not proof.accepted_with(step, rule=replace(step.rule, bijection=bijection))


def test_a_chain_with_a_missing_link_is_no_tree():
    proof = proof_of("terms_in_bijection")
    (step,) = proof.steps(lambda step: isinstance(step.rule, Reorder))
    chain = step.rule.before
    links = {node: members.subtract(members.fix_val(OUT, 0, 1)) for node, members in chain.links.items()}
    assert chain.terms is not None
    assert Chain(chain.setting, chain.root, chain.instances, links).terms is None


def test_a_check_needs_an_assurance():
    assert not proof_of("division_by_other_data").accepted(assurances=[])


def test_an_assurance_needs_a_fact():
    proof = proof_of("division_by_other_data")
    assert not replace(proof, needed=replace(proof.needed, facts=[])).accepted()


def test_a_fact_about_fewer_instances_is_not_enough():
    proof = proof_of("division_by_other_data")
    facts = [replace(each, instances=each.instances.fix_val(OUT, 0, 0)) for each in proof.needed.facts]
    assert not replace(proof, needed=replace(proof.needed, facts=facts)).accepted()


@pytest.mark.parametrize("kind", ["false", "poison"])
def test_what_is_not_true_assures_nothing(kind):
    proof = proof_of("division_by_other_data")
    setting = proof.needed.setting
    values = setting.before.values
    node = values.literal(BOOL, 0) if kind == "false" else values.poison(BOOL)
    claims = [
        Claim(node, each.after, pairs(node.domain, each.relation.range()))
        for each in proof.certificate.assurances
    ]
    granted = [Step(setting, claim, lambda *_: []) for claim in claims]
    assert not proof.accepted(assurances=claims, steps=[*proof.certificate.steps, *granted])


def test_a_search_that_claims_too_much_gives_no_proof(monkeypatch):
    needed = obligations_of(FAMILIES["one_more_step"].pair(2))
    monkeypatch.setattr(Search, "prove", lambda *_: True)
    with pytest.raises(RejectedProofError):
        match(needed, Search(needed.setting, inf))
