"""Turns a pair into what has to be shown: the context, the faults of *after* to rule out, and the goals."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import TypeVar

import islpy as isl

from semantics.core.pair import Pair
from semantics.core.program import Effect, Event, Fault, Function, Loop, Store, UnsupportedError
from verifier.polyhedral import forms, races
from verifier.polyhedral.approach import PLAIN, Approach
from verifier.polyhedral.context import Context
from verifier.polyhedral.domains import StaleModelError
from verifier.polyhedral.elementary import Elementary, elementary
from verifier.polyhedral.memory_safety import Hazard, freed_arguments
from verifier.polyhedral.model import Model
from verifier.polyhedral.preparation import forked, unfused, unroll_bookkeeping
from verifier.polyhedral.radices import factorings, unmerged
from verifier.polyhedral.relations import identity
from verifier.polyhedral.safety import Check, obligations
from verifier.proof.claims import Claim, Setting, related
from verifier.proof.zeros import ignores_zero_signs

_MOST_FORKS = 8
_Result = TypeVar("_Result")


class UndefinedSourceError(Exception):
    """*Before* is undefined on every input, or on every input without an empty dimension."""

    def __init__(self, hazard: Hazard, *, only_empty: bool) -> None:
        self.hazard = hazard
        self.only_empty = only_empty


@dataclass(frozen=True, slots=True)
class Obligations:
    setting: Setting
    facts: list[Check]
    """Conditions on data that hold whenever *before* is defined."""
    checks: list[Check]
    """Conditions on data that *after* needs."""
    hazard: Hazard | None
    """The first fault of *after* that could not be ruled out. With one, nothing else here is complete."""
    goals: dict[str, list[Claim]]


def obligations_of(pair: Pair, approach: Approach = PLAIN) -> Obligations:
    observed = {each.key for each in pair.observed()}
    overlapping = frozenset(each.key for each in pair.overlapping())
    signed_zeros = not ignores_zero_signs(pair)
    context = Context()

    def model(program: Elementary, before: Model | None = None) -> Model:
        return Model(
            program,
            context,
            before=before,
            overlapping=overlapping,
            approach=approach,
            signed_zeros=signed_zeros,
        )

    def target(program: Elementary) -> tuple[Model, list[Check], Hazard | None]:
        after, checks = model(program, before), []
        for each in _needed(before, after):
            if isinstance(each, Check):
                checks.append(each)
            elif context.possible(each.instances):
                return after, checks, each
        return after, checks, None

    before, facts = defined_model(pair.before, observed, model)
    after, checks, hazard = _with_fuel(unfused(pair.before, pair.after), observed, target)
    if approach.unmerge and (known := factorings(before, after)):
        program = unmerged(after, known)
        before = model(unmerged(before, known))
        facts = _narrow_context(before)
        after, checks, hazard = target(program)
    goals = {} if hazard else _goals(before, after)
    return Obligations(Setting(before, after, signed_zeros), facts, checks, hazard, goals)


def source_alone(pair: Pair) -> Obligations:
    """For a pair that is proved by other means: where *before* is defined, and what it shows."""
    context, observed = Context(), {each.key for each in pair.observed()}
    before, facts = defined_model(pair.before, observed, lambda program: Model(program, context))
    return Obligations(Setting(before, before), facts, [], None, {})


def defined_model(
    function: Function, observed: Collection[str], model: Callable[[Elementary], Model]
) -> tuple[Model, list[Check]]:
    """Narrows the model's context to where the function is defined. Also gives what it requires of data."""

    def analyse(program: Elementary) -> tuple[Model, list[Check]]:
        first = model(program)
        facts = _narrow_context(first)
        if not (first.context.tighten() or first.indices.wrapped):
            return first, facts
        second = model(program)
        if facts or second.context.has_derived_symbols:
            facts = _narrow_context(second)
        return second, facts

    return _with_fuel(function, observed, analyse)


def _with_fuel(
    function: Function, observed: Collection[str], analyse: Callable[[Elementary], _Result]
) -> _Result:
    function = unroll_bookkeeping(function)
    unbounded: set[Loop] = set()
    forks = 0
    while forks <= _MOST_FORKS:
        try:
            return analyse(elementary(function, observed, unbounded, forks=forks > 0))
        except StaleModelError as error:
            unbounded.update(filter(None, [error.loop]))
            if error.choice is not None:
                function, forks = forked(function, error.choice), forks + 1
    raise UnsupportedError("which buffer is used depends on data in too many ways")


def _narrow_context(before: Model) -> list[Check]:
    context, facts = before.context, []
    for each in obligations(before):
        if isinstance(each, Check):
            facts.append(each)
        elif each.certain and context.possible(each.instances):
            context.exclude(each.instances.params(), extreme=each.extreme)
            if context.is_empty(forms.join(True, (forms.nonnegative(size - 1) for size in context.sizes))):
                raise UndefinedSourceError(each, only_empty=not context.is_empty())
    return facts


def _needed(before: Model, after: Model) -> Iterator[Hazard | Check]:
    yield from obligations(after)
    allowed = freed_arguments(before)
    for key, (site, values) in freed_arguments(after).items():
        extra = values.subtract(allowed[key][1]) if key in allowed else values
        yield Hazard(site, Fault.USE_AFTER_FREE, isl.Set.from_params(extra))
    unordered = {event.name for event, _ in _parallel_events(before)}
    for event, hazard in _parallel_events(after):
        if event.name not in unordered:
            yield hazard


def _parallel_events(model: Model) -> Iterator[tuple[Event, Hazard]]:
    """The model runs a parallel loop in order. That is too kind to events that *before* kept in order."""
    for site in model.structure.sites:
        event = site.statement
        observed = isinstance(event, Event) and event.effect is not Effect.PURE
        if isinstance(event, Event) and observed and any(map(races.parallel_levels, site.ancestry())):
            yield event, Hazard(site, Fault.RACE, model.domains.of(site.scope).points, certain=False)


def _goals(before: Model, after: Model) -> dict[str, list[Claim]]:
    always = identity(before.domains.of(before.structure.top).points)
    freed, goals = freed_arguments(before), {}
    for key, shown in before.program.outputs.items():
        if key not in before.inputs or _may_change(before, key) or _may_change(after, key):
            relation = (
                always.subtract(identity(isl.Set.from_params(freed[key][1]))) if key in freed else always
            )
            theirs = after.values.source(after.program.outputs[key])
            goals[key] = list(related(relation, before.values.source(shown), theirs))
    return goals


def _may_change(model: Model, key: str) -> bool:
    (parameter,) = (each for each in model.program.function.parameters if each.key == key)
    allocation = model.structure.allocations[parameter.variable]
    group = [allocation, *model.overlap.partners(model.structure, allocation)]
    return any(isinstance(site.statement, Store) for each in group for site in each.accesses)
