"""Checks a pair by running both sides on terms: exhaustively for a proof, or up to a bound for leads."""

from __future__ import annotations

import math
import time
from collections.abc import Generator, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from semantics.core.estimate import least_steps
from semantics.core.pair import Pair
from semantics.core.program import Fault, Origin
from verifier.lead import Cell, Lead
from verifier.smt import obligations, overlap
from verifier.smt.execution import Behaviour, Execution
from verifier.smt.machine import Bound, Machine, Unreached
from verifier.smt.memory import row_major
from verifier.smt.obligations import Obligation
from verifier.smt.overlap import Starts
from verifier.smt.paths import Abandoned, BeyondBound, Route, Solver, routes
from verifier.smt.query import Answer, Fails, Holds
from verifier.smt.shapes import Shapes, dynamic_dimensions, only_shapes, small_shapes
from verifier.smt.terms import Term, reachable

_EXHAUSTIVE = Bound(66, exhaustive=True)
"""Enough for a loop over the bits of an integer."""
_BOUNDED = Bound(5, exhaustive=False)
_LEADS_PER_PATH = 3
_NO_INPUT = "every input is excluded, by --where, by an assumption or by an index that leaves 64 bits"


@dataclass(frozen=True, slots=True)
class Proved:
    pass


@dataclass(frozen=True, slots=True)
class Failed:
    leads: tuple[Lead, ...]


@dataclass(frozen=True, slots=True)
class UndefinedSource:
    """*After* refines *before* only because there is nothing to refine."""

    message: str
    origin: Origin
    """In *before*."""


@dataclass(frozen=True, slots=True)
class NotApplicable:
    reason: str


def prove_exhaustively(
    pair: Pair, seconds: float, dump: Path | None = None
) -> Proved | Failed | UndefinedSource | NotApplicable:
    """`Proved` only if the paths cover every input and every obligation on each of them holds."""
    if (shapes := only_shapes(pair.before)) is None:
        return NotApplicable("the sizes are not fixed")
    unrolling = _Unrolling(pair, shapes, _EXHAUSTIVE, Solver(seconds, dump))
    try:
        lead = next(unrolling.leads(), None)
    except Abandoned as reason:
        return NotApplicable(str(reason))
    if lead is not None:
        return Failed((lead,))
    if any(shapes[key][axis] == 0 for key, axis in dynamic_dimensions(pair.before)):
        return UndefinedSource("before is defined only where a dynamic size is 0", pair.before.origin)
    if unrolling.meaningful:
        return Proved()
    return unrolling.uninitialised or unrolling.undefined or NotApplicable("no defined input was found")


def bounded_leads(pair: Pair, seconds: float, dump: Path | None = None) -> Generator[Lead, None, str]:
    """Yields inputs, on small sizes, on which the sides may differ. Returns in words how far it went."""
    deadline = time.process_time() + seconds
    searched: list[list[int]] = []
    gaps: list[str] = []
    for shapes in small_shapes(pair.before):
        unrolling = _Unrolling(pair, shapes, _BOUNDED, Solver(deadline - time.process_time(), dump))
        try:
            yield from unrolling.leads()
        except Abandoned as reason:
            gaps.append(str(reason))
            break
        gaps += unrolling.gaps
        if unrolling.meaningful:
            searched.append([shapes[key][axis] for key, axis in dynamic_dimensions(pair.before)])
    if not searched:
        extent = "no bounded search was completed"
    elif searched[0]:
        largest = max(map(max, searched))
        extent = f"z3 searched the values at {len(searched)} choices of dynamic sizes up to {largest}"
    else:
        extent = "z3 searched the values at the static sizes"
    return "; ".join((extent, *dict.fromkeys(gaps)))


class _Unrolling:
    """Every path of a pair at one choice of shapes."""

    def __init__(self, pair: Pair, shapes: Shapes, bound: Bound, solver: Solver) -> None:
        self._pair = pair
        self._shapes = shapes
        self._bound = bound
        self._solver = solver
        self._proved_forms: set[Hashable] = set()
        self._overlap_matters = False
        self.gaps: list[str] = []
        """What a bounded search has left uncovered. An exhaustive one is abandoned at the first gap."""
        self.meaningful = False
        """Whether *before* is defined on some input, and there shows nothing or something initialised."""
        self.undefined: UndefinedSource | None = None
        self.uninitialised: UndefinedSource | None = None

    def leads(self) -> Iterator[Lead]:
        pair, solver = self._pair, self._solver
        solver.foresee(least_steps(pair.before) + least_steps(pair.after))
        yield from self._leads_at({})
        if self._overlap_matters and not self._bound.exhaustive:
            self.gaps.append("the arguments did not overlap")
        elif self._overlap_matters:
            steps, placements = solver.steps, overlap.placements(pair, self._shapes, solver)
            solver.foresee(steps * len(placements))
            for starts in placements:
                yield from self._leads_at(starts)

    def _leads_at(self, starts: Starts) -> Iterator[Lead]:
        for route in routes(self._solver):
            found = 0
            for obligation in self._obligations(route, starts):
                answer = self._answer(obligation)
                if isinstance(answer, Fails):
                    yield self._lead(obligation, answer.model, starts)
                    if (found := found + 1) == _LEADS_PER_PATH:
                        self.gaps.append("only the first differences were followed")
                        break
                elif not isinstance(answer, Holds):
                    self._leave("z3 left a query undecided")

    def _leave(self, gap: str) -> None:
        if self._bound.exhaustive:
            raise Abandoned(gap)
        self.gaps.append(gap)

    def _obligations(self, route: Route, starts: Starts) -> Iterator[Obligation]:
        pair = self._pair
        before, after = (Machine(route, self._bound, after=each) for each in (False, True))
        behaviours: list[Behaviour] = []
        beyond = False
        try:
            with suppress(Unreached):
                behaviours.append(Execution(before).run(pair.before, self._shapes, starts))
                behaviours.append(Execution(after).run(pair.after, self._shapes, starts))
        except BeyondBound:
            beyond = True
        yield from obligations.no_faults(after)
        if len(behaviours) == 2:
            yield from obligations.same_behaviour(pair, route, *behaviours)
        if beyond and route.allows(self._solver.terms.true):
            self._leave(f"a trip count or a size may exceed {self._bound.most}")
        elif not self.meaningful:
            self._look_for_meaning(before, behaviours[0] if behaviours else None)
        self._overlap_matters |= not overlap.is_harmless(pair, before, after)

    def _look_for_meaning(self, before: Machine, behaviour: Behaviour | None) -> None:
        solver, terms, facts = self._solver, self._solver.terms, before.route.facts
        if behaviour is None or isinstance(defined := solver.refute(facts), Holds):
            self.undefined = self.undefined or self._first_fault(before)
            return
        initialised, shows = terms.false, False
        for cell in obligations.shown_cells(self._pair, behaviour):
            initialised, shows = terms.any_of(initialised, terms.negation(terms.is_poison(cell))), True
            if initialised is terms.true:
                break
        answer = solver.refute([*facts, initialised]) if shows and initialised is not terms.true else defined
        if isinstance(answer, Holds):
            origin = next(
                (each.origin for each in behaviour.results if each.cells), self._pair.before.returned
            )
            self.uninitialised = UndefinedSource("all that before shows is uninitialised or poison", origin)
        elif isinstance(answer, Fails):
            self.meaningful = True
        else:
            self._leave("z3 could not tell whether before is ever defined")

    def _first_fault(self, before: Machine) -> UndefinedSource | None:
        for each in before.requirements:
            if isinstance(self._solver.refute(before.route.facts[: each.facts + 1]), Holds):
                message = f"before is undefined on every input: {each.fault} in {each.origin}"
                return UndefinedSource(_NO_INPUT if each.fault is Fault.EXCLUDED else message, each.origin)
        return None

    def _answer(self, obligation: Obligation) -> Answer:
        """The cells of an array mostly differ only in their inputs, so each form is proved once."""
        before, after, signed_zeros = obligation.before, obligation.after, self._pair.signed_zeros
        if before is after:
            return Holds()
        if obligation.output and (form := _form(before, after)) is not None:
            self._solver.spend(len(form) // 4)
            if form in self._proved_forms:
                return Holds()
            if isinstance(self._solver.refines(before, after, (), signed_zeros), Holds):
                self._proved_forms.add(form)
                return Holds()
        return self._solver.refines(before, after, obligation.given, signed_zeros)

    def _lead(self, obligation: Obligation, model: Mapping[Hashable, int], starts: Starts) -> Lead:
        shapes = self._shapes
        values: dict[tuple[str, Cell], int] = {}
        for name, bits in model.items():
            match name:
                case str(key) if key in shapes:
                    values[key, ()] = bits
                case (str(storage), (int(position),)):
                    for key, start in starts.items() if storage == overlap.SHARED else [(storage, 0)]:
                        if key in shapes and 0 <= position - start < math.prod(shapes[key]):
                            values[key, _cell(shapes[key], position - start)] = bits
        common_cells = [
            (
                (first, _cell(shapes[first], max(distance, 0))),
                (second, _cell(shapes[second], max(-distance, 0))),
            )
            for first, second, distance in overlap.overlapping_pairs(starts, shapes)
        ]
        output = obligation.output
        return Lead(
            sizes={(key, axis): shapes[key][axis] for key, axis in dynamic_dimensions(self._pair.before)},
            values=values,
            overlap=next(iter(common_cells), None),
            focus=output and (output[0], _cell(*output[1:])),
            line=obligation.line,
        )


def _cell(shape: tuple[int, ...], position: int) -> Cell:
    return tuple(position // stride % size for size, stride in zip(shape, row_major(shape), strict=True))


def _form(before: Term, after: Term) -> tuple[Hashable, ...] | None:
    """The two terms up to a renaming of inputs; nothing if a symbolic subscript relates the inputs."""
    inputs = {each for each in reachable((before, after)) if each.primitive == "input"}
    if any(operand.value is None for each in inputs for operand in each.operands):
        return None
    order = reachable((before, after), inputs)
    places = {term: place for place, term in enumerate(order)}
    nodes = [
        (
            term.primitive,
            term.type,
            term.flags,
            term.value,
            *(places[each] for each in term.operands if term not in inputs),
        )
        for term in order
    ]
    return (places[before], places[after], *nodes)
