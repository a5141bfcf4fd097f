"""What must hold on one path for *after* to refine *before*."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from semantics.core.pair import Pair
from semantics.core.program import Passing
from verifier.smt import memory
from verifier.smt.execution import Behaviour, Shown
from verifier.smt.machine import Machine
from verifier.smt.paths import Route
from verifier.smt.terms import Term


@dataclass(frozen=True, slots=True)
class Obligation:
    """`after` must refine `before` wherever `given` are true."""

    before: Term
    after: Term
    given: Sequence[Term]
    line: int | None = None
    """Of *after*."""
    output: tuple[str, tuple[int, ...], int] | None = None
    """The key and shape of an output, and the row-major position in it."""


def no_faults(after: Machine) -> Iterator[Obligation]:
    """Each requirement rests on the facts before it alone, since later ones take it for granted."""
    for each in after.requirements:
        yield Obligation(after.terms.true, each.condition, after.route.facts[: each.facts], each.origin.line)


def same_behaviour(pair: Pair, route: Route, before: Behaviour, after: Behaviour) -> Iterator[Obligation]:
    yield from _same_events(route, before, after)
    for index, shown in enumerate(zip(before.results, after.results, strict=True)):
        yield from _same_value(route, *shown, f"result{index}")
    for parameter in pair.observed():
        window = before.arguments[parameter.key]
        mine, theirs = window.allocation, after.arguments[parameter.key].allocation
        if not mine.live:
            continue
        if not theirs.live:
            yield _impossible(route)
        assert isinstance(window.offset, int)
        written = {} if parameter.passing is Passing.VALUE else mine.cells
        for position in sorted(written.keys() | theirs.cells.keys()):
            if 0 <= position - window.offset < window.size:
                expected = written.get(position) or mine.initial(position)
                output = (parameter.key, window.shape, position - window.offset)
                yield Obligation(
                    expected, memory.read(route.solver, theirs, position), route.facts, output=output
                )


def _impossible(route: Route, line: int | None = None) -> Obligation:
    """The sides differ whatever the inputs, so no input may take this path."""
    return Obligation(route.solver.terms.true, route.solver.terms.false, route.facts, line)


def _same_events(route: Route, before: Behaviour, after: Behaviour) -> Iterator[Obligation]:
    if len(before.events) != len(after.events):
        yield _impossible(route)
    for mine, theirs in zip(before.events, after.events, strict=False):
        if mine.event.name != theirs.event.name or len(mine.operands) != len(theirs.operands):
            yield _impossible(route, theirs.event.origin.line)
            continue
        for shown in zip(mine.operands, theirs.operands, strict=True):
            yield from _same_value(route, *shown, None)


def _same_value(route: Route, before: Shown, after: Shown, key: str | None) -> Iterator[Obligation]:
    if (before.type, before.shape) != (after.type, after.shape):
        yield _impossible(route)
        return
    for position, (mine, theirs) in enumerate(zip(before.cells, after.cells, strict=True)):
        if mine is not theirs:
            yield Obligation(mine, theirs, route.facts, output=(key, before.shape, position) if key else None)


def shown_cells(pair: Pair, behaviour: Behaviour) -> Iterator[Term]:
    """The elements that *before* shows, with one standing for all the unwritten cells of an argument."""
    operands = [each for occurrence in behaviour.events for each in occurrence.operands]
    for shown in (*behaviour.results, *operands):
        yield from shown.cells
    for parameter in pair.observed():
        allocation = behaviour.arguments[parameter.key].allocation
        if allocation.live and parameter.passing is not Passing.VALUE:
            yield from allocation.cells.values()
            if len(allocation.cells) < allocation.size:
                yield allocation.initial(0)
