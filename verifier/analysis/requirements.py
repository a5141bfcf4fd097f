"""Requirements beyond values. One is met if the model shows it for all inputs, and broken if a run does."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import islpy as isl

from semantics.core.pair import Pair
from semantics.core.program import Allocate, Clone, Fault, Free, Passing, Storage, Store
from semantics.core.traversal import walk
from verifier.analysis.breaches import breach_on, is_allocation
from verifier.analysis.buffers import BufferUse, is_same_value
from verifier.analysis.modelling import memref_keys, name_of
from verifier.counterexample.model import Counterexample
from verifier.counterexample.plans import Planner
from verifier.counterexample.survey import Survey
from verifier.lead import Lead
from verifier.polyhedral.memory_safety import Hazard
from verifier.polyhedral.model import Model
from verifier.polyhedral.relations import PARAM, SET, identity
from verifier.polyhedral.scopes import Site
from verifier.proof.budget import NoAnswerError, modelling
from verifier.proof.leads import hazard_leads
from verifier.proof.obligations import obligations_of
from verifier.proof.outcome import Outcome
from verifier.verdict import Gap, Requirement, Verdict

_MOST_PLANS = 60


@dataclass(frozen=True, slots=True)
class _Doubt:
    """A place of *after* where a requirement was not shown, and the instances of it that are in doubt."""

    site: Site
    instances: isl.Set
    message: str


def with_requirements(
    outcomes: Iterable[Outcome], pair: Pair, required: Sequence[Requirement], deadline: float
) -> Iterator[Outcome]:
    """Passes on the outcomes for the values, but holds back any promise until the requirements are met.

    The pair has its assumptions applied.
    """
    last = Outcome(Verdict.UNKNOWN)
    for last in outcomes:
        if last.verdict is Verdict.PROVED:
            gap = Gap("unproved", "the requirements were not yet checked", established=("the values agree",))
            yield Outcome(Verdict.UNKNOWN, None, last.defined_on, gap=gap)
        else:
            yield replace(last, holds_if=None)
    if last.verdict is Verdict.REFUTED and not last.holds_if:
        return
    if last.gap and last.gap.reason == "undefined-source":
        return
    gap_left, leads = _unshown(pair, required, (deadline - time.monotonic()) / 2)
    if gap_left is None:
        yield last
    elif last.verdict is not Verdict.REFUTED:
        if found := _search(pair, required, leads, deadline):
            yield Outcome(Verdict.REFUTED, "execution", last.defined_on, found)
        elif last.verdict is Verdict.PROVED:
            established = ("the values agree", "no input that was tried breaks it")
            yield Outcome(
                Verdict.UNKNOWN, None, last.defined_on, gap=replace(gap_left, established=established)
            )


def _unshown(pair: Pair, required: Sequence[Requirement], seconds: float) -> tuple[Gap | None, list[Lead]]:
    required = [each for each in required if _is_at_stake(pair, each)]
    if not required:
        return None, []
    gap, leads = None, list[Lead]()
    try:
        with modelling(seconds):
            setting = obligations_of(pair).setting
            for each in required:
                if doubt := next(_doubts(each, setting.before, setting.after), None):
                    origin = doubt.site.statement.origin
                    message = f"{each} was not shown: {doubt.message}"
                    gap = gap or Gap(each.value, message, "after", origin.op, origin.line)
                    leads += hazard_leads(setting.after, Hazard(doubt.site, Fault.ASSERTION, doubt.instances))
    except NoAnswerError as error:
        gap = replace(error.gap, message=f"{', '.join(required)} was not shown: {error}")
    return gap, leads


def _is_at_stake(pair: Pair, requirement: Requirement) -> bool:
    after = pair.after
    made = (each for each in walk(after.body) if isinstance(each, Allocate | Clone))
    match requirement:
        case Requirement.FRESH_RESULTS:
            return Passing.MEMREF in after.result_passing
        case Requirement.NO_NEW_ALLOCATIONS:
            return any(is_allocation(each.origin, each.storage) for each in made)
        case Requirement.NO_LEAKS:
            return any(each.storage is Storage.HEAP for each in made)
        case Requirement.ARGUMENTS_UNCHANGED:
            return bool(memref_keys(after))


def _doubts(requirement: Requirement, before: Model, after: Model) -> Iterator[_Doubt]:
    match requirement:
        case Requirement.FRESH_RESULTS:
            for each in BufferUse(after).sharing():
                message = f"result {each.position} may share memory with {each.other}"
                yield _Doubt(after.structure.top.sites[-1], isl.Set.from_params(each.symbols), message)
        case Requirement.NO_NEW_ALLOCATIONS:
            yield from _extra_allocations(before, after)
        case Requirement.NO_LEAKS:
            use = BufferUse(after)
            for allocation, made in use.own.items():
                if made.storage is Storage.HEAP and after.context.possible(left := use.leaked(allocation)[0]):
                    assert allocation.site
                    yield _Doubt(allocation.site, left, f"{name_of(allocation)} may leak")
        case Requirement.ARGUMENTS_UNCHANGED:
            yield from _changed_arguments(after)


def _changed_arguments(model: Model) -> Iterator[_Doubt]:
    top, keys = model.structure.top, memref_keys(model.program.function)
    for allocation in model.structure.allocations.values():
        if allocation.parameter is None or allocation.parameter.key not in keys:
            continue
        changes = [site for site in allocation.accesses if isinstance(site.statement, Store | Free)]
        changes = [site for site in changes if model.context.possible(model.domains.of(site.scope).points)]
        if not changes:
            continue
        kind = allocation.variable.array.element
        cells = identity(model.places.extent(allocation, 0).intersect_params(model.context.hull))
        first, last = (model.dataflow.read(allocation, cells, top, at, kind) for at in (0, len(top.sites)))
        freed = any(isinstance(site.statement, Free) for site in changes)
        if freed or not is_same_value(model, cells.domain(), last, first):
            points = model.domains.of(changes[0].scope).points
            yield _Doubt(changes[0], points, f"{name_of(allocation)} may change")


def _extra_allocations(before: Model, after: Model) -> Iterator[_Doubt]:
    """Pairs off each allocation of *after* with one of *before* that runs when it does; counts the rest."""
    context = before.context
    spare = [
        each.points for site in _allocating(before) if not (each := before.domains.of(site.scope)).guards
    ]
    extra = []
    for site in _allocating(after):
        mine = after.domains.of(site.scope).points
        depth = mine.dim(SET)
        reached = (
            (at, each.project_out(SET, depth, each.dim(SET) - depth))
            for at, each in sorted(enumerate(spare), key=lambda entry: entry[1].dim(SET))
            if each.dim(SET) >= depth
        )
        cover = next((at for at, each in reached if not context.possible(mine.subtract(each))), None)
        if cover is not None:
            del spare[cover]
        elif context.possible(mine):
            extra.append((site, mine))
    most = [_for_any_symbols(points) for _, points in extra]
    if all(each.is_bounded() for each in most):
        least = [_for_any_symbols(each) for each in spare]
        always = [
            each for each, own in zip(least, spare, strict=True) if not context.possible(each.subtract(own))
        ]
        if sum(map(_count, most)) <= sum(_count(each) for each in always if each.is_bounded()):
            return
    for site, points in extra:
        yield _Doubt(site, points, "after may allocate more often than before")


def _allocating(model: Model) -> list[Site]:
    own = BufferUse(model).own
    return [each.site for each, made in own.items() if each.site and is_allocation(made.origin, made.storage)]


def _for_any_symbols(points: isl.Set) -> isl.Set:
    return points.project_out(PARAM, 0, points.dim(PARAM))


def _count(points: isl.Set) -> int:
    return points.count_val().to_python() if points.dim(SET) else int(not points.is_empty())


def _search(
    pair: Pair, required: Sequence[Requirement], leads: list[Lead], deadline: float
) -> Counterexample | None:
    planner = Planner(Survey(pair))
    followed = (plan for lead in leads for plan in itertools.islice(planner.following(lead), 2))
    for plan in itertools.islice(itertools.chain(followed, planner.quick(), planner.thorough()), _MOST_PLANS):
        if time.monotonic() >= deadline:
            break
        if found := breach_on(pair, required, planner.trial(plan, planner.wish(plan)), deadline):
            return found
    return None
