"""Whether one concrete run breaks a requirement. Nothing else may refute one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from semantics.core.expressions import Var
from semantics.core.pair import Pair
from semantics.core.program import (
    Block,
    Collapse,
    Copy,
    Effect,
    Event,
    Free,
    Loop,
    Origin,
    Passing,
    Storage,
    Store,
    View,
)
from semantics.core.traversal import walk
from semantics.interpreter.execution import run
from semantics.interpreter.outcome import Allocation, Run
from verifier.analysis.buffers import is_out_parameter
from verifier.counterexample import notation
from verifier.counterexample.describe import describe_inputs
from verifier.counterexample.difference import unequal
from verifier.counterexample.model import Counterexample, FaultReport
from verifier.counterexample.witness import Trial, limits_until
from verifier.verdict import Requirement

_EMPTY_TENSORS = ("tensor.empty", "linalg.init_tensor", "bufferization.alloc_tensor")


def is_allocation(origin: Origin, storage: Storage | None) -> bool:
    """A new empty tensor counts too: it asks for the buffer that bufferization gives it."""
    if storage is Storage.VALUE:
        return origin.op in _EMPTY_TENSORS
    return storage is not None and not is_out_parameter(origin)


@dataclass(frozen=True, slots=True)
class _Breach:
    origin: Origin
    message: str


def breach_on(
    pair: Pair, required: Sequence[Requirement], trial: Trial, deadline: float
) -> Counterexample | None:
    limits = partial(limits_until, deadline, trial.steps)
    before = run(pair.before, trial.inputs, limits())
    after = run(pair.after, trial.inputs, limits(), after=True) if before.completed else before
    for requirement in required if after.completed else ():
        match requirement:
            case Requirement.FRESH_RESULTS:
                breaches = _shared_results(pair, after)
            case Requirement.NO_NEW_ALLOCATIONS:
                breaches = _new_allocations(before, after)
            case Requirement.NO_LEAKS:
                breaches = _leaks(after)
            case Requirement.ARGUMENTS_UNCHANGED:
                start = run(replace(pair.after, body=Block(())), trial.inputs, limits(), after=True)
                breaches = _changed_arguments(pair, start, after)
        if breach := next(breaches, None):
            return _counterexample(pair, trial, after, requirement, breach)
    return None


def _counterexample(
    pair: Pair, trial: Trial, after: Run, broken: Requirement, breach: _Breach
) -> Counterexample:
    inputs, evidence = describe_inputs(pair, trial)
    place = notation.place("after", breach.origin)
    unknown = sorted({each.origin.op for each in after.events if each.effect is Effect.UNKNOWN})
    return Counterexample(
        broken.value,
        f"{broken} is broken: {breach.message}",
        inputs,
        fault=FaultReport(broken.value, breach.message, place),
        guilty=(place,),
        assumption=f"{', '.join(unknown)} may write, and frees nothing" if unknown else None,
        evidence=replace(evidence, no_driver="a native run does not show a broken requirement"),
    )


def _shared_results(pair: Pair, after: Run) -> Iterator[_Breach]:
    function, names = pair.after, notation.parameter_names(pair.after)
    seen: dict[Allocation, int] = {}
    for position, home in enumerate(after.shares):
        if home is None or function.result_passing[position] is not Passing.MEMREF:
            continue
        if home.name.split("/")[0] in names:
            other = notation.buffer_name(home.name, names)
            yield _Breach(function.returned, f"result {position} lies in the memory of {other}")
        elif home.origin.op == "memref.get_global":
            yield _Breach(function.returned, f"result {position} lies in the constant of {home.origin}")
        elif home in seen and home.count == 1:
            yield _Breach(
                function.returned, f"results {seen[home]} and {position} lie in one buffer, {home.name}"
            )
        seen[home] = position


def _new_allocations(before: Run, after: Run) -> Iterator[_Breach]:
    old, new = (
        [each for each in side.allocations if is_allocation(each.origin, each.storage)]
        for side in (before, after)
    )
    allowed, made = (sum(each.count for each in side) for side in (old, new))
    if made > allowed:
        # The likeliest culprit is one that before has no match for.
        for each in old:
            if like := next((own for own in new if (own.count, own.bytes) == (each.count, each.bytes)), None):
                new.remove(like)
        culprit = max(new, key=lambda each: each.count)
        times = "once" if made == 1 else f"{made} times"
        yield _Breach(
            culprit.origin,
            f"after allocates {times} and before {allowed}; {culprit.origin} takes {culprit.bytes} bytes",
        )


def _leaks(after: Run) -> Iterator[_Breach]:
    for leak in after.leaks:
        yield _Breach(leak.origin, f"{leak.bytes} bytes from {leak.origin} are neither freed nor returned")


def _changed_arguments(pair: Pair, start: Run, after: Run) -> Iterator[_Breach]:
    for parameter in pair.after.parameters:
        old = start.final.get(parameter.key)
        if parameter.passing is not Passing.MEMREF or old is None:
            continue
        name, new = notation.parameter_name(parameter), after.final[parameter.key]
        if new is None:
            yield _Breach(_last_change(pair, parameter.variable), f"{name} is freed")
        elif (mask := unequal(old, new, signed_zeros=pair.signed_zeros)).any():
            cell = tuple(map(int, np.unravel_index(np.argmax(mask), mask.shape)))
            values = f"from {notation.element(old, cell)} to {notation.element(new, cell)}"
            yield _Breach(
                _last_change(pair, parameter.variable), f"{name}{notation.subscripts(cell)} goes {values}"
            )


def _last_change(pair: Pair, argument: Var) -> Origin:
    """The last op in the text that may write or free the argument, or else the return."""
    views, origin = {argument}, pair.after.returned
    for statement in walk(pair.after.body):
        match statement:
            case View(source=source) | Collapse(source=source) if source in views:
                views.add(statement.result)
            case Store(array=array) | Copy(target=array) | Free(array=array) if array in views:
                origin = statement.origin
            case Event() if any(statement.operands[at] in views for at in statement.written):
                origin = statement.origin
            case Loop():
                views.update(
                    each
                    for initial, *passed in zip(
                        statement.initial, statement.carried, statement.results, strict=True
                    )
                    if initial in views
                    for each in passed
                )
    return origin
