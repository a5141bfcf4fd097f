"""The polyhedral method as one object: quick and thorough attempts, and what their failures suggest."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import islpy as isl

from semantics.core.pair import Pair
from semantics.core.program import Apply, UnsupportedError
from verifier.lead import Lead
from verifier.polyhedral.domains import StaleModelError
from verifier.polyhedral.graph import Operation
from verifier.polyhedral.neutral import Neutrals
from verifier.polyhedral.safety import Check
from verifier.proof import leads
from verifier.proof.checker import Certificate
from verifier.proof.claims import Setting
from verifier.proof.matching import OpenGoal, match, shows_only_poison
from verifier.proof.obligations import Obligations, UndefinedSourceError, obligations_of
from verifier.proof.search import OutOfTimeError, Search
from verifier.verdict import Gap

_OPERATIONS_PER_SECOND = 6_000_000
"""isl cannot be interrupted, but it can count its operations."""


class _SpentError(Exception):
    """isl stopped in mid-operation, which may have left a model half built."""


@contextmanager
def _budget(seconds: float) -> Iterator[None]:
    context = isl.DEFAULT_CONTEXT
    context.reset_operations()
    context.set_max_operations(max(1, int(seconds * _OPERATIONS_PER_SECOND)))
    try:
        yield
    except isl.Error as error:
        if "maximal number of operations" not in str(error):
            raise
        raise _SpentError from error
    finally:
        context.set_max_operations(0)


class PolyhedralMethod:
    def __init__(self, pair: Pair, dump: Path | None = None) -> None:
        self._pair = pair
        self._dump = dump
        self._needed: Obligations | None = None
        self._open: OpenGoal | Check | None = None
        self._certificate: Certificate | None = None
        self._given_up = False
        self.gap: Gap | None = None
        """Why the last attempt gave no proof."""

    @property
    def source_is_undefined(self) -> bool:
        return self.gap is not None and self.gap.reason == "undefined-source"

    @property
    def rests_on_data(self) -> bool:
        """Whether *before* has requirements that the context does not express."""
        needed = self._needed
        return needed is not None and (bool(needed.facts) or needed.setting.context.is_approximate)

    def prove(self, seconds: float, *, thorough: bool, pause: float | None = None) -> bool:
        """After `pause` seconds the search stops between two steps, and may be started again."""
        if self._given_up:
            return False
        deadline = time.monotonic() + min(seconds, pause or seconds)
        try:
            with _budget(seconds):
                return self._prove(deadline, thorough)
        except UndefinedSourceError as error:
            origin = error.hazard.site.statement.origin
            inputs = "unless a dynamic size is 0" if error.only_empty else "on every input"
            message = f"before is undefined {inputs}: {error.hazard.fault} in {origin}"
            self.gap = Gap("undefined-source", message, "before", origin.op, origin.line)
        except UnsupportedError as error:
            where = error.origin
            self.gap = Gap("unsupported", str(error), None, where and where.op, where and where.line)
        except StaleModelError:
            self.gap = Gap("unsupported", "a value multiplies a loop counter by a quotient of sizes")
        except (OutOfTimeError, _SpentError) as error:
            self.gap = self.gap or Gap("timeout", "the polyhedral proof ran out of time")
            if isinstance(error, OutOfTimeError):
                return False
        self._given_up = True
        return False

    def _prove(self, deadline: float, thorough: bool) -> bool:
        if self._needed is None:
            self._needed = obligations_of(self._pair)
        needed = self._needed
        if needed.hazard is not None:
            self.gap, self._given_up = leads.hazard_gap(needed.hazard), True
            return False
        if thorough and isinstance(self._open, OpenGoal) and _has_neutral_steps(needed.setting, self._open):
            simpler = obligations_of(self._pair, drop_neutral=True)
            if simpler.hazard is None and self._matches(simpler, deadline, thorough):
                return self._says_something(simpler, deadline)
        proved = self._matches(needed, deadline, thorough) and self._says_something(needed, deadline)
        self._given_up |= thorough
        return proved

    def _matches(self, needed: Obligations, deadline: float, thorough: bool) -> bool:
        needed.setting.dump = self._dump
        result = match(needed, Search(needed.setting, deadline, thorough))
        if isinstance(result, Certificate):
            self._certificate = result
            return True
        if needed is self._needed:
            self._open = result
            self.gap = leads.goal_gap(result) if isinstance(result, OpenGoal) else leads.hazard_gap(result)
        return False

    def _says_something(self, needed: Obligations, deadline: float) -> bool:
        if not shows_only_poison(needed, deadline):
            return True
        origin = self._pair.before.returned
        message = "every element that before shows is uninitialised or poison"
        self.gap, self._given_up = Gap("undefined-source", message, "before", origin.op, origin.line), True
        return False

    def leads(self, seconds: float) -> list[Lead]:
        found: list[Lead] = []
        if self._needed is not None:
            setting = self._needed.setting
            with suppress(_SpentError, StaleModelError, UnsupportedError), _budget(seconds):
                if self._needed.hazard is not None:
                    found += leads.hazard_leads(setting.after, self._needed.hazard)
                elif isinstance(self._open, OpenGoal):
                    found += leads.goal_leads(setting, self._open)
        return found

    def nearest_defined(self, wish: Lead) -> Lead | None:
        return None if self._needed is None else leads.nearest_defined(self._needed.setting.context, wish)

    @property
    def defined_on(self) -> str | None:
        return None if self._needed is None else self._needed.setting.context.describe()

    def steps(self) -> tuple[str, ...]:
        claims = [step.claim for step in self._certificate.steps] if self._certificate else []
        return tuple(
            f"{claim.before.origin} = {claim.after.origin} on {claim.relation}"
            for claim in claims
            if claim.before.origin and claim.after.origin
        )


def _has_neutral_steps(setting: Setting, goal: OpenGoal) -> bool:
    for side, model in enumerate((setting.before, setting.after)):
        neutrals = Neutrals(model, signed_zeros=setting.signed_zeros)
        for node in {claim.nodes[side] for claim in goal.path}:
            if isinstance(node, Operation) and node.variable is not None:
                statement = model.structure.definition[node.variable].statement
                if isinstance(statement, Apply) and neutrals.idle_steps(statement):
                    return True
    return False
