"""Finds the iterations of a flat function that one cell depends on, and the cells that those touch.

Going backwards, each allocation has a box of needed cells. Each loop keeps a range of iterations that holds
every one that may write a needed cell, and whatever the kept iterations read is needed in turn. So a needed
cell has its true value at all times, and the kept iterations read no other.
"""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Callable, Mapping, Sequence

from semantics.core.expressions import Expr, Var, variables
from semantics.core.program import Allocate, Load, Loop, Statement, Store
from semantics.interpreter.slicing.flatten import Flat
from semantics.interpreter.slicing.intervals import Box, Interval, bounds
from semantics.interpreter.slicing.sites import Site, sites

Region = tuple[Interval, ...]
_ROUNDS_BEFORE_WIDENING = 6


class Demand:
    def __init__(self, flat: Flat, statements: Sequence[Statement], check_budget: Callable[[], None]) -> None:
        self.flat = flat
        self.kept: dict[Var, Interval] = {}
        """For each counter. A loop whose counters are missing is left out."""
        self.touched: dict[Var, Region] = {}
        self._needed: dict[Var, Region] = {}
        self._check_budget = check_budget
        for statement in reversed(statements):
            self._settle(list(sites([statement])))

    def _settle(self, nest: Sequence[Site]) -> None:
        """Within one statement the order of accesses is ignored."""
        written = {each.statement.array for each in nest if isinstance(each.statement, Store)}
        owners = {
            each.statement.result: each.counters for each in nest if isinstance(each.statement, Allocate)
        }
        counters = {counter for each in nest for counter in each.counters}

        def state() -> list[object]:
            return [*map(self._needed.get, written), *map(self.kept.get, counters)]

        for round_number in itertools.count():
            before = state()
            for site in nest:
                self._keep(site, owners)
            for site in nest:
                if isinstance(site.statement, Load) and (region := self._footprint(site, site.statement)):
                    self._need(
                        site.statement.array,
                        region[0],
                        round_number >= _ROUNDS_BEFORE_WIDENING + len(written),
                    )
            if before == state():
                break
        for site in nest:
            if isinstance(site.statement, Load | Store) and (region := self._footprint(site, site.statement)):
                self.touched[site.statement.array] = _hull(self.touched.get(site.statement.array), region[0])

    def _keep(self, site: Site, owners: Mapping[Var, Sequence[Var]]) -> None:
        """An allocation belongs to one iteration of the loops around it, and is no reason to keep that."""
        statement, counters = site.statement, self.flat.counters
        if isinstance(statement, Loop) and statement.carried:
            self.kept.update({axis.variable: counters[axis.variable] for axis in statement.axes})
        elif isinstance(statement, Store) and statement.array in self._needed:
            self._check_budget()
            around = owners.get(statement.array, ())
            if not all(each in self.kept for each in around):
                return
            candidates = {each: (self.kept if each in around else counters)[each] for each in site.counters}
            box = _writing(site, statement.index, self._needed[statement.array], candidates)
            for counter, interval in (box or {}).items():
                self.kept[counter] = interval.hull(self.kept.get(counter, interval))

    def _extent(self, array: Var) -> Region:
        sizes = self.flat.allocations[array].sizes
        return tuple(Interval(0, bounds(size, self.flat.counters).high - 1) for size in sizes)

    def _footprint(self, site: Site, access: Load | Store) -> list[Region]:
        """The cells that the kept iterations touch, if there are any."""
        if not all(each in self.kept for each in site.counters) or not site.may_run(self.kept):
            return []
        reach = [bounds(each, self.kept) for each in access.index]
        region = tuple(map(Interval.meet, reach, self._extent(access.array)))
        return [] if any(each.empty for each in region) else [region]

    def _need(self, array: Var, region: Region, widen: bool) -> None:
        """A recurrence would move a side of the box one cell each round, so it is moved to the edge."""
        old = self._needed.get(array)
        new = _hull(old, region)
        if widen and old is not None:
            new = tuple(
                Interval(
                    edge.low if now.low < was.low else was.low, edge.high if now.high > was.high else was.high
                )
                for was, now, edge in zip(old, new, self._extent(array), strict=True)
            )
        self._needed[array] = new


def _hull(one: Region | None, other: Region) -> Region:
    return other if one is None else tuple(map(Interval.hull, one, other))


def _writing(site: Site, index: Sequence[Expr], needed: Region, candidates: Box) -> Box | None:
    """A box around the iterations that may write a needed cell. Only ranges shown to miss are shaved off."""
    box = dict(candidates)

    def may_hit(counter: Var | None = None, low: int = 0, high: int = 0) -> bool:
        part = box if counter is None else {**box, counter: Interval(low, high)}
        meets = (not bounds(each, part).meet(cells).empty for each, cells in zip(index, needed, strict=True))
        return all(meets) and site.may_run(part)

    def shaved(counter: Var) -> Interval:
        low, high = box[counter]
        if not may_hit(counter, low, low):
            low = _first(low, high, lambda at: may_hit(counter, box[counter].low, at))
        if low < high and not may_hit(counter, high, high):
            high = _first(low, high, lambda at: not may_hit(counter, at, box[counter].high)) - 1
        return Interval(low, high)

    if not may_hit():
        return None
    used = {each for expression in (*index, *site.guards) for each in variables(expression)}
    for counter in [each for each in box if each in used] * 2:
        box[counter] = shaved(counter)
        if box[counter].empty:
            return None
    return box


def _first(low: int, high: int, test: Callable[[int], bool]) -> int:
    """By bisection: the test fails just before the result and passes at it, unless that is out of range."""
    return low + bisect.bisect_left(range(low, high + 1), True, key=test)
