"""The rule for scalar code that differs: both sides are unfolded into terms, and z3 compares those."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property

import islpy as isl

from semantics.core.primitives import PRIMITIVES
from semantics.core.types import BOOL, Array, Float, Int
from verifier.polyhedral.graph import Index, Input, Literal, Node, Operation, Piece, Poison, follow
from verifier.polyhedral.relations import identity
from verifier.proof.claims import Claim, Setting, related
from verifier.proof.zeros import minds_zero_sign
from verifier.smt.refinement import Holds, refines
from verifier.smt.terms import Term, Terms

_KEEP_NAN_BITS = frozenset(
    {"input", "constant", "select", "negf", "absf", "copysign", "bitcast", "real", "imag"}
)
"""Arithmetic may give any NaN, but these give one in particular."""


class CaseSplitError(Exception):
    """An operand comes from one node on `part` of the instances and from another on the rest."""

    def __init__(self, tree: Tree, part: isl.Set) -> None:
        self.tree = tree
        self.part = part


@dataclass(frozen=True, eq=False)
class Use:
    """One value that each instance of a tree's root depends on."""

    tree: Tree
    node: Node
    function: isl.Map | None

    @property
    def piece(self) -> Piece:
        return self.node, self.function

    @property
    def can_open(self) -> bool:
        node = self.node
        return isinstance(node, Operation) and (node.primitive in PRIMITIVES or node.primitive == "copy")

    @cached_property
    def operands(self) -> tuple[Use, ...]:
        assert isinstance(self.node, Operation)
        return tuple([self.tree.operand(self, operand.source) for operand in self.node.operands])


class Tree:
    """The values under some instances of a node. Equal values that it finds are one `Use`."""

    def __init__(self, setting: Setting, node: Node, instances: isl.Set) -> None:
        self._setting = setting
        self._here = identity(instances.intersect(node.domain))
        self._uses: dict[Node, list[Use]] = {}
        self.instances = instances
        self.root = self._use(node, None)

    def _use(self, node: Node, function: isl.Map | None) -> Use:
        for use in self._uses.setdefault(node, []):
            if use.function is function or self._reach(use.piece).is_equal(self._reach((node, function))):
                return use
        self._uses[node].append(Use(self, node, function))
        return self._uses[node][-1]

    def _reach(self, piece: Piece) -> isl.Map:
        return follow(self._here, piece)

    def operand(self, consumer: Use, source: tuple[Piece, ...]) -> Use:
        if consumer.function is None and len(source) == 1 and source[0][1] is None:
            return self._use(*source[0])
        reach = self._reach(consumer.piece)
        cases = [(piece[0], follow(reach, piece)) for piece in source]
        cases = [case for case in cases if not self._setting.is_void(case[1])]
        if len(cases) > 1:
            raise CaseSplitError(self, cases[0][1].domain())
        return self._use(*cases[0]) if cases else self._use(self._setting.nothing, None)


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Each side becomes a term over its unopened uses, which are variables.

    A use of *after* that is paired with one of *before* shares its variable, on the premise that it refines
    it. Terms are monotone, so what z3 shows with the value of *before* also holds with the refining one.
    """

    before: Tree
    after: Tree
    opened: Set[Use]
    paired: Mapping[Use, Use]

    def __call__(self, setting: Setting, claim: Claim) -> list[Claim] | None:
        before, after = self.before.root, self.after.root
        covered = claim.relation.intersect_domain(self.before.instances).intersect_range(self.after.instances)
        if (before.node, after.node) != claim.nodes or not setting.includes(covered, claim.relation):
            return None
        if before.node.type != after.node.type or self.paired.get(after) is before:
            return None
        if any(
            mine.tree is not self.before or theirs.node.type != mine.node.type
            for theirs, mine in self.paired.items()
        ):
            return None
        builder = _TermBuilder(setting, self)
        left, right = builder.term(before), builder.term(after)
        if not builder.valid:
            return None
        if isinstance(left.type, Float) and left.primitive in _KEEP_NAN_BITS and setting.shows_nan_bits:
            bits = Int(left.type.width)
            left, right = (builder.terms.apply("bitcast", (each,), bits) for each in (left, right))
        answer = refines(
            builder.terms,
            left,
            right,
            given=builder.given,
            signed_zeros=setting.signed_zeros,
            seconds=setting.solver_seconds,
            dump=setting.dump,
        )
        if not isinstance(answer, Holds):
            return None
        return [
            premise
            for theirs, mine in self.paired.items()
            for premise in related(claim.relation, (mine.piece,), (theirs.piece,))
        ]


class _TermBuilder:
    def __init__(self, setting: Setting, rule: Rewrite) -> None:
        self._setting = setting
        self._rule = rule
        self._made: dict[Use, Term] = {}
        self._inexact: set[Use] = set()
        self.terms = Terms()
        self.given: list[Term] = []
        self.valid = True

    def term(self, use: Use) -> Term:
        if use not in self._made:
            self._made[use] = self._term(use)
        return self._made[use]

    def _term(self, use: Use) -> Term:
        terms, node, kind = self.terms, use.node, use.node.type
        if isinstance(kind, Array) or node is self._setting.nothing:
            self.valid = False
            return terms.false
        if use.tree is self._rule.after and use in self._rule.paired:
            ends = (node, self._rule.paired[use].node)
            read = all(isinstance(each, Input) and each.contents is None for each in ends)
            if not (self._setting.signed_zeros or read):
                self._inexact.add(use)
            return self.term(self._rule.paired[use])
        if isinstance(node, Literal):
            return terms.constant(kind, node.bits)
        if isinstance(node, Poison):
            return terms.poison(kind)
        if use in self._rule.opened and use.can_open and isinstance(node, Operation):
            operands = [self.term(operand) for operand in use.operands]
            if not self._inexact.isdisjoint(use.operands):
                # The operand is known only up to the sign of a zero.
                self._inexact.add(use)
                self.valid &= not minds_zero_sign(node.primitive, use.operands[0].node.type)
            if not self.valid or node.primitive == "copy":
                return operands[0]
            return terms.apply(node.primitive, operands, kind, node.flags)
        variable = terms.variable(len(self._made), kind, self._setting.may_be_poison(node))
        if isinstance(node, Index) and isinstance(kind, Int) and kind != BOOL:
            low, high = max(node.form.low, kind.lowest), min(node.form.high, kind.highest)
            self.given.append(terms.apply("sle", (terms.constant(kind, low), variable), BOOL))
            self.given.append(terms.apply("sle", (variable, terms.constant(kind, high)), BOOL))
        return variable
