"""The state of one symbolic run: which inputs reach the current statement, and what it may touch.

Both arms of a data-dependent branch are run, each under a guard, and their effects merged. The path is
split only for what cannot be merged: trip counts, sizes, frees, events and choices between arrays.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from semantics.core.program import Fault, Origin, Storage
from semantics.core.types import Array, Scalar, Type
from verifier.smt import memory
from verifier.smt.integers import Exact, between, combine, truth
from verifier.smt.memory import Access, Allocation, Window
from verifier.smt.paths import Abandoned, BeyondBound, Route
from verifier.smt.terms import Term


class Unreached(Exception):
    """No input on this path gets past this point under the current guard."""


@dataclass(frozen=True, slots=True)
class Bound:
    most: int
    """The greatest trip count or size that is tried where it depends on the inputs."""
    exhaustive: bool
    """Whether inputs beyond the bound make the whole unrolling useless."""


@dataclass(frozen=True, slots=True)
class Requirement:
    """A condition without which a run is undefined."""

    condition: Term
    origin: Origin
    fault: Fault
    facts: int
    """How many of the path's facts were known before it."""


def scalar(type: Type) -> Scalar:
    if isinstance(type, Array):
        raise Abandoned("arrays of arrays are not unrolled")
    return type


class Machine:
    def __init__(self, route: Route, bound: Bound, *, after: bool) -> None:
        self.route = route
        self.solver = route.solver
        self.terms = route.solver.terms
        self.bound = bound
        self.after = after
        self.guard = self.terms.true
        self.origin = Origin("", 0)
        self.requirements: list[Requirement] = []
        self.log: list[Access] = []
        self.parallel_depth = 0
        self.watched: set[Allocation] = set()
        self.touched: dict[str, bool] = {}
        """The parameters whose cells were accessed, and whether they were changed."""

    def require(self, condition: Term, fault: Fault) -> None:
        """The run goes on as if the condition held. For *after*, that is proved afterwards."""
        if condition is self.terms.true or (value := self.route.value(condition)) == 1:
            return
        needed = self.terms.any_of(
            self.terms.negation(self.guard), self.terms.false if value == 0 else condition
        )
        if self.route.value(needed) != 1:
            self.requirements.append(Requirement(needed, self.origin, fault, len(self.route.facts)))
            self.route.assume(needed)
        if value == 0:
            raise Unreached

    def check(self, holds: bool, fault: Fault) -> None:
        if not holds:
            self.require(self.terms.false, fault)

    def settle_guard(self) -> None:
        """Splits the path so that what follows happens for certain."""
        if not self.route.decide(self.guard):
            raise Unreached

    def count(self, exceeds: Callable[[int], Exact]) -> int:
        """The least number that is not exceeded, on this path. It is arbitrary where the guard is false."""

        def condition(number: int) -> Term:
            return self.terms.all_of(self.guard, truth(self.terms, exceeds(number)))

        if not (self.bound.exhaustive and self.route.allows(condition(self.bound.most))):
            for number in range(self.bound.most + 1):
                if not self.route.decide(condition(number), first=False):
                    return number
        raise BeyondBound

    def size(self, size: Exact) -> int:
        self.require(truth(self.terms, combine(self.terms, "<=", 0, size)), Fault.NEGATIVE_SIZE)
        if isinstance(size, int):
            return size
        return self.count(lambda number: combine(self.terms, "<=", number + 1, size))

    def allocate(
        self, element: Type, shape: tuple[int, ...], storage: Storage, initial: Callable[[Exact], Term]
    ) -> Window:
        return memory.whole(
            Allocation(self.origin, scalar(element), math.prod(shape), storage, initial), shape
        )

    def position(self, window: Window, index: Sequence[Exact]) -> Exact:
        for subscript, size in zip(index, window.shape, strict=True):
            if isinstance(subscript, int):
                self.check(0 <= subscript < size, Fault.OUT_OF_BOUNDS)
            else:
                self.check(size > 0, Fault.OUT_OF_BOUNDS)
                self.require(between(self.terms, 0, subscript, size - 1), Fault.OUT_OF_BOUNDS)
        return window.position(self.terms, index)

    def touch(self, window: Window, positions: Sequence[Exact], *, writes: bool) -> None:
        """Checks and logs an access to some cells of a view."""
        allocation = window.allocation
        if not positions and not self.after:
            return
        self.check(allocation.live, Fault.USE_AFTER_FREE)
        self.check(not (writes and allocation.read_only), Fault.WRITE_TO_CONSTANT)
        if not window.contained:
            for position in positions:
                inside = between(self.terms, 0, position, allocation.size - 1)
                if allocation.key is not None and self.route.allows(self.terms.negation(inside)):
                    raise Abandoned("an access may leave the view of an argument")
                self.require(inside, Fault.OUT_OF_BOUNDS)
        self.note(allocation, changed=writes)
        if self.parallel_depth or (writes and allocation in self.watched):
            self.log += [Access(allocation, each, writes, self.guard) for each in positions]

    def note(self, allocation: Allocation, *, changed: bool) -> None:
        if allocation.key is not None:
            self.touched[allocation.key] = changed or self.touched.get(allocation.key, False)

    def load(self, window: Window, positions: Sequence[Exact]) -> list[Term]:
        self.touch(window, positions, writes=False)
        return [memory.read(self.solver, window.allocation, each) for each in positions]

    def store(self, window: Window, positions: Sequence[Exact], values: Sequence[Term]) -> None:
        self.touch(window, positions, writes=True)
        for position, value in zip(positions, values, strict=True):
            memory.write(self.solver, window.allocation, position, value, self.guard)

    def contents(self, window: Window) -> list[Term]:
        return self.load(window, window.positions(self.solver))

    def clone(self, source: Window, storage: Storage) -> Window:
        old = source.allocation
        if source == memory.whole(old, source.shape) and source.size == old.size and not self.parallel_depth:
            # Cells that were never written need no copy, however many they are.
            self.solver.spend(len(old.cells) // 50)
            self.touch(source, range(min(1, old.size)), writes=False)
            clone = self.allocate(old.element, source.shape, storage, old.initial)
            clone.allocation.cells.update(old.cells)
        else:
            clone = self.allocate(
                old.element, source.shape, storage, lambda _: self.terms.poison(old.element)
            )
            clone.allocation.cells.update(enumerate(self.contents(source)))
        return clone

    def copy(self, source: Window, target: Window) -> None:
        self.check(source.shape == target.shape, Fault.SIZE_MISMATCH)
        terms, origins, places = self.terms, source.positions(self.solver), target.positions(self.solver)
        if source.allocation is target.allocation:
            writes = [Access(target.allocation, each, True, terms.true) for each in places]
            apart = terms.negation(memory.any_written(self.solver, writes, source))
            alike = terms.all_of(*(memory.same(terms, *each) for each in zip(origins, places, strict=True)))
            self.require(terms.any_of(apart, alike), Fault.OVERLAPPING_COPY)
        self.store(target, places, self.load(source, origins))

    def free(self, allocation: Allocation, *, scope_exit: bool) -> None:
        self.settle_guard()
        if allocation.shared:
            raise Abandoned("an argument that may overlap another is freed")
        expected = Storage.STACK if scope_exit else Storage.HEAP
        self.check(allocation.live and allocation.storage is expected, Fault.INVALID_FREE)
        if self.parallel_depth:
            self.solver.spend(allocation.size)
            self.log += [Access(allocation, each, True, self.guard) for each in range(allocation.size)]
        self.note(allocation, changed=True)
        allocation.live = False
