"""One way of modelling a pair, and which others to try when its proof fails."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from semantics.core.pair import Pair
from semantics.core.program import Apply
from verifier.polyhedral.approach import PLAIN, Approach
from verifier.polyhedral.graph import Operation
from verifier.polyhedral.memory_safety import Hazard
from verifier.polyhedral.neutral import Neutrals
from verifier.polyhedral.radices import factorings
from verifier.polyhedral.safety import Check
from verifier.proof.checker import Certificate
from verifier.proof.claims import Claim
from verifier.proof.matching import OpenGoal, match
from verifier.proof.obligations import Obligations, obligations_of
from verifier.proof.reordering import has_no_order
from verifier.proof.search import Search


@dataclass(eq=False)
class Variant:
    pair: Pair
    dump: Path | None
    approach: Approach = PLAIN
    result: Certificate | OpenGoal | Check | Hazard | None = None
    _tried: set[bool] = field(default_factory=set)

    @cached_property
    def needed(self) -> Obligations:
        needed = obligations_of(self.pair, self.approach)
        needed.setting.dump = self.dump
        return needed

    def matches(self, deadline: float, *, thorough: bool) -> bool:
        if thorough not in self._tried and not isinstance(self.result, Certificate):
            needed = self.needed
            self.result = needed.hazard or match(needed, Search(needed.setting, deadline, thorough))
            self._tried.add(thorough)
        return isinstance(self.result, Certificate)

    def proved(self, deadline: float, thorough: bool) -> Variant | None:
        if self.matches(deadline, thorough=False):
            return self
        if self._reshaped and (proof := self._reshaped.proved(deadline, thorough)):
            return proof
        attempts = self._attempts if thorough else []
        return next((each for each in attempts if each.matches(deadline, thorough=True)), None)

    def _with(self, **changes: bool) -> Variant:
        return Variant(self.pair, self.dump, replace(self.approach, **changes))

    @property
    def _path(self) -> list[Claim]:
        return self.result.path if isinstance(self.result, OpenGoal) else []

    @cached_property
    def _reshaped(self) -> Variant | None:
        """A model in which the two sides may take subscripts apart alike."""
        setting = self.needed.setting
        if not self.approach.unmerge and factorings(setting.before, setting.after):
            return self._with(unmerge=True)
        for claim in () if self.approach.whole_gathers else self._path:
            gathers = [
                node for node in claim.nodes if isinstance(node, Operation) and node.primitive == "gather"
            ]
            if len({len(node.operands) for node in gathers}) > 1:
                return self._with(whole_gathers=True)
        return None

    @cached_property
    def _attempts(self) -> list[Variant]:
        """The models to search thoroughly: also one without neutral steps, if the proof failed among some."""
        setting = self.needed.setting
        simpler, attempts = self._with(drop_neutral=True), [self]
        for side, model in enumerate((setting.before, setting.after)):
            neutrals = Neutrals(model, signed_zeros=setting.signed_zeros)
            for node in dict.fromkeys(claim.nodes[side] for claim in self._path):
                result = node.variable if isinstance(node, Operation) else None
                statement = model.structure.definition[result].statement if result else None
                if isinstance(statement, Apply) and neutrals.idle_steps(statement):
                    free = has_no_order(setting, node) or not setting.signed_zeros
                    if not free or neutrals.computes_constants(statement):
                        return [simpler, self]
                    # Reordering deals with constant terms itself, and faster.
                    attempts = [self, simpler]
        return attempts
