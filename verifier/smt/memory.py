"""Allocations whose cells hold terms, strided views of them, and the accesses that make races."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from semantics.core.program import Origin, Parameter, Storage
from semantics.core.types import Scalar
from verifier.smt.integers import Exact, combine, truth
from verifier.smt.paths import Solver
from verifier.smt.terms import Term, Terms


@dataclass(slots=True, eq=False)
class Allocation:
    origin: Origin
    element: Scalar
    size: int
    """The number of cells. An argument may have more, outside its view."""
    storage: Storage
    initial: Callable[[Exact], Term]
    """The contents at each position before any write."""
    read_only: bool = False
    live: bool = True
    key: str | None = None
    """The parameter that it stands for."""
    layout_known: bool = True
    """False if row-major positions only stand in for the strides of an argument."""
    shared: bool = False
    """Whether it holds several arguments, each with an aligned pointer of its own."""
    cells: dict[int, Term] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Window:
    """The value of an array variable."""

    allocation: Allocation
    offset: Exact
    shape: tuple[int, ...]
    strides: tuple[Exact, ...]
    contained: bool = True
    """Whether every cell of the view is known to be a cell of the allocation."""

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def position(self, terms: Terms, index: Iterable[Exact]) -> Exact:
        position = self.offset
        for subscript, stride in zip(index, self.strides, strict=True):
            position = combine(terms, "+", position, combine(terms, "*", subscript, stride))
        return position

    def positions(self, solver: Solver) -> list[Exact]:
        """Of every cell, in row-major order."""
        solver.spend(self.size)
        if not self.size:
            return []
        terms, found = solver.terms, [self.offset]
        for size, stride in zip(self.shape, self.strides, strict=True):
            steps = [combine(terms, "*", subscript, stride) for subscript in range(size)]
            found = [combine(terms, "+", start, step) for start in found for step in steps]
        return found


def row_major(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(math.prod(shape[dimension + 1 :]) for dimension in range(len(shape)))


def is_dense(parameter: Parameter, shape: Sequence[int]) -> bool:
    return parameter.offset == 0 and parameter.strides in (None, row_major(shape))


def whole(allocation: Allocation, shape: tuple[int, ...]) -> Window:
    return Window(allocation, 0, shape, row_major(shape))


def same(terms: Terms, left: Exact, right: Exact) -> Term:
    return truth(terms, combine(terms, "==", left, right))


def chosen(solver: Solver, position: Term, cells: Mapping[int, Term], otherwise: Term) -> Term:
    """The cell at a symbolic position."""
    solver.spend(3 * len(cells))
    for place, value in sorted(cells.items()):
        otherwise = solver.terms.select(same(solver.terms, position, place), value, otherwise)
    return otherwise


def read(solver: Solver, allocation: Allocation, position: Exact) -> Term:
    if isinstance(position, int):
        return allocation.cells.get(position) or allocation.initial(position)
    return chosen(solver, position, allocation.cells, allocation.initial(position))


def write(solver: Solver, allocation: Allocation, position: Exact, value: Term, guard: Term) -> None:
    terms = solver.terms
    if isinstance(position, int):
        kept = (
            value if guard is terms.true else terms.select(guard, value, read(solver, allocation, position))
        )
        allocation.cells[position] = kept
        return
    solver.spend(3 * allocation.size)
    for place in range(allocation.size):
        write(solver, allocation, place, value, terms.all_of(guard, same(terms, position, place)))


class Access(NamedTuple):
    allocation: Allocation
    position: Exact
    writes: bool
    guard: Term
    """When the access happens."""


def _collide(terms: Terms, first: Access, second: Access) -> Term:
    return terms.all_of(first.guard, second.guard, same(terms, first.position, second.position))


def any_written(solver: Solver, accesses: Iterable[Access], window: Window) -> Term:
    """When one of the accesses writes a cell of the view."""
    terms = solver.terms
    writes = [each for each in accesses if each.writes and each.allocation is window.allocation]
    positions = dict.fromkeys(window.positions(solver) if writes else ())
    symbolic = [each for each in positions if isinstance(each, Term)]
    hits = []
    for access in writes:
        candidates = list(positions) if isinstance(access.position, Term) else symbolic
        solver.spend(len(candidates))
        if access.position in positions:
            hits.append(access.guard)
        hits += [terms.all_of(access.guard, same(terms, access.position, each)) for each in candidates]
    return terms.any_of(*hits)


def any_race(solver: Solver, groups: Iterable[Sequence[Access]]) -> Term:
    """When two accesses of different groups touch one cell, at least one of them writing."""
    terms = solver.terms
    races = []
    earlier: dict[tuple[Allocation, bool], dict[int | None, list[Access]]] = {}
    """By allocation and kind of access, then by position; symbolic positions are under `None`."""

    def rivals(access: Access) -> Iterator[Access]:
        for writes in (True, False) if access.writes else (True,):
            places = earlier.get((access.allocation, writes), {})
            if isinstance(access.position, int):
                yield from (*places.get(access.position, ()), *places.get(None, ()))
            else:
                yield from itertools.chain.from_iterable(places.values())

    for group in groups:
        distinct = dict.fromkeys(group)
        for access in distinct:
            for rival in rivals(access):
                solver.spend(1)
                races.append(_collide(terms, access, rival))
        for access in distinct:
            place = access.position if isinstance(access.position, int) else None
            earlier.setdefault((access.allocation, access.writes), {}).setdefault(place, []).append(access)
    return terms.any_of(*races)
