"""Exact array dataflow: the last writer of every cell that is read.

This is Feautrier's "Dataflow analysis of array and scalar references" (1991), run backwards over the block
structure.
"""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from typing import TYPE_CHECKING

import islpy as isl

from semantics.core.program import Loop, Store
from semantics.core.types import Type
from verifier.polyhedral import forms
from verifier.polyhedral.domains import free_counter
from verifier.polyhedral.elementary import WORLD
from verifier.polyhedral.graph import Operand, Operation, Piece, Source, merged, through
from verifier.polyhedral.relations import (
    IN,
    OUT,
    SET,
    agreeing,
    deepened,
    identity,
    outer_range,
    union,
    union_of_sets,
)
from verifier.polyhedral.scopes import Allocation, Scope, Site
from verifier.polyhedral.writes import Write, placement

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model


Writers = list[tuple[Write, isl.Map]]


@dataclass(frozen=True, slots=True)
class _Summary:
    """What one run of a statement leaves behind, over the counters around it followed by the cell."""

    last_writers: Writers
    untouched: isl.Set


class Dataflow:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._summaries: dict[tuple[Site, Allocation], _Summary] = {}

    def read(self, allocation: Allocation, cells: isl.Map, scope: Scope, position: int, kind: Type) -> Source:
        """The contents of `cells` just before a position in a block. Its domain starts with the counters."""
        if self._model.overlap.is_lumped(allocation):
            return self._read_lumped(allocation, cells, scope, position, kind)
        writers, unwritten = self.last_writers(allocation, cells, scope, position)
        pieces: list[Piece] = [piece for write, found in writers for piece in through(found, write.value())]
        if unwritten is not None:
            initial = self._model.values.initial(allocation, kind)
            unwritten = unwritten.project_out(OUT, 0, allocation.prefix)
            pieces.append((initial, outer_range(unwritten, initial.depth)))
        if self._model.domains.of(scope).guards:
            # Instances that do not run may be out of bounds, where the summaries say nothing.
            known = [function.domain() for _, function in pieces if function is not None]
            rest = cells.subtract_domain(union_of_sets(known)) if known else cells
            pieces.append((self._model.values.poison(kind), outer_range(rest, 0)))
        return merged(pieces)

    def _read_lumped(
        self, allocation: Allocation, cells: isl.Map, scope: Scope, position: int, kind: Type
    ) -> Source:
        """The value is a function of the cell's place and of all the stores to arguments so far."""

        def operands() -> tuple[Operand, ...]:
            state = self.read(self._model.writes.memory, outer_range(cells, 0), scope, position, WORLD)
            return Operand(placement(cells, allocation)), Operand(state)

        node = Operation(kind, cells.domain(), cells.dim(IN), primitive="load", find_operands=operands)
        return merged([(node, identity(node.domain))])

    def last_writers(
        self, allocation: Allocation, cells: isl.Map, scope: Scope, position: int
    ) -> tuple[Writers, isl.Map | None]:
        """The last write of each cell, and the part of `cells` that nothing has written."""
        found: Writers = []
        while True:
            sites = self._model.writes.sites(allocation).get(scope, [])
            for at in reversed(range(bisect_left(sites, position, key=lambda site: site.position))):
                if (rest := self._past_statement(allocation, cells, sites[at], found)) is None:
                    return found, None
                cells = rest
            site, made = scope.site, allocation.site
            if site is None or (made and made.scope is scope and not allocation.carried):
                return found, cells
            if isinstance(site.statement, Loop):
                if scope.depth <= allocation.shared_depth:
                    return found, cells
                if sites:
                    if (rest := self._past_iterations(allocation, cells, site, found)) is None:
                        return found, None
                    cells = rest
            scope, position = site.scope, site.position

    def _past_statement(
        self, allocation: Allocation, cells: isl.Map, site: Site, found: Writers
    ) -> isl.Map | None:
        depth = site.scope.depth
        if isinstance(site.statement, Store):
            for write in self._model.writes.within(site, allocation):
                writers = agreeing(cells.apply_range(write.writers), depth)
                if not writers.is_empty():
                    found.append((write, writers))
                    cells = cells.subtract_domain(writers.domain())
            return None if cells.is_empty() else cells
        if not self._model.writes.within(site, allocation):
            return cells
        summary = self._summary(site, allocation)
        asked = agreeing(cells.insert_dims(OUT, 0, depth), depth)
        for write, last in summary.last_writers:
            if not (writers := asked.apply_range(last)).is_empty():
                found.append((write, writers))
        rest = asked.intersect_range(summary.untouched)
        return None if rest.is_empty() else rest.project_out(OUT, 0, depth)

    def _summary(self, site: Site, allocation: Allocation) -> _Summary:
        if (site, allocation) not in self._summaries:
            depth = site.scope.depth
            candidates = [
                (write, agreeing(write.writers.insert_dims(IN, 0, depth), depth))
                for write in self._model.writes.within(site, allocation)
            ]
            written = union_of_sets(writers.domain() for _, writers in candidates).coalesce()
            extent = self._model.places.extent(allocation, depth)
            everything = deepened(self._model.domains.of(site.scope).points, extent.dim(SET)).intersect(
                extent
            )
            untouched = everything.subtract(written).coalesce()
            self._summaries[site, allocation] = _Summary(self._latest(candidates, site), untouched)
        return self._summaries[site, allocation]

    def _past_iterations(
        self, allocation: Allocation, cells: isl.Map, loop: Site, found: Writers
    ) -> isl.Map | None:
        outer = loop.scope.depth
        conflicts = [
            (write, agreeing(cells.apply_range(write.writers), outer))
            for write in self._model.writes.within(loop, allocation)
        ]
        for level in reversed(range(outer, loop.inner[0].depth)):
            earlier = (
                (write, agreeing(writers, level, outer).order_gt(IN, level, OUT, level))
                for write, writers in conflicts
            )
            candidates = [(write, writers) for write, writers in earlier if not writers.is_empty()]
            if candidates:
                latest = self._latest(candidates, loop)
                found += latest
                cells = cells.subtract_domain(union_of_sets(each.domain() for _, each in latest)).coalesce()
                if cells.is_empty():
                    return None
                conflicts = [
                    (write, writers.intersect_domain(cells.domain())) for write, writers in conflicts
                ]
        return cells

    def _latest(self, candidates: Writers, within: Site) -> Writers:
        own = [(write, writers.lexmax().coalesce()) for write, writers in candidates]
        if len(own) < 2:
            return own
        times = [_time(write.site, within) for write, _ in own]
        length = max(map(len, times))
        clocks = [
            self._model.context.convert.map((*time, *[forms.number(0)] * (length - len(time))), last.dim(OUT))
            for time, (_, last) in zip(times, own, strict=True)
        ]
        best = union(last.apply_range(clock) for (_, last), clock in zip(own, clocks, strict=True)).lexmax()
        kept = [
            (write, last.intersect(best.apply_range(clock.reverse())))
            for (write, last), clock in zip(own, clocks, strict=True)
        ]
        return [(write, last.coalesce()) for write, last in kept if not last.is_empty()]


def _time(site: Site, within: Site) -> list[forms.Form]:
    """A vector whose lexicographic order is the order of execution inside `within`."""
    time: list[forms.Form] = []
    for step in site.ancestry():
        if step is within:
            break
        assert step.scope.site is not None
        counters = map(free_counter, range(step.scope.site.scope.depth, step.scope.depth))
        time = [*counters, forms.number(step.order), *time]
    return time
