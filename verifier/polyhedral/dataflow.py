"""Exact array dataflow: the last writer of every cell that is read.

This is Feautrier's "Dataflow analysis of array and scalar references" (1991), run backwards over the block
structure. A write that may or may not reach a cell is made exact by letting it always write a value that
chooses between the new contents and the old. That covers a branch on data, a store at a position that
depends on data, and a store to another argument that may overlap this one.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import islpy as isl

from semantics.core.program import If, Loop, Store, Table, UnsupportedError
from semantics.core.types import INDEX, Type
from verifier.polyhedral import forms
from verifier.polyhedral.domains import free_counter
from verifier.polyhedral.graph import Index, Input, Operand, Operation, Piece, Source, merged, only, through
from verifier.polyhedral.places import Access
from verifier.polyhedral.relations import (
    IN,
    OUT,
    SET,
    agreeing,
    deepened,
    flattened,
    identity,
    outer_domain,
    outer_range,
    pairs,
    union,
    union_of_sets,
)
from verifier.polyhedral.scopes import Allocation, Scope, Site

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model


@dataclass(eq=False)
class Write:
    """Its instances are the counters at `site`, then any dimensions that the cell determines."""

    site: Site
    cells: isl.Map
    value: Callable[[], Source]

    @cached_property
    def writers(self) -> isl.Map:
        return self.cells.reverse()


Writers = list[tuple[Write, isl.Map]]


@dataclass(frozen=True, slots=True)
class _Summary:
    """What one run of a statement leaves behind, over the counters around it followed by the cell."""

    last_writers: Writers
    untouched: isl.Set


class Dataflow:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._writing: dict[Allocation, dict[Scope, list[Site]]] = {}
        self._writes: dict[tuple[Site, Allocation], list[Write]] = {}
        self._summaries: dict[tuple[Site, Allocation], _Summary] = {}

    def read(self, allocation: Allocation, cells: isl.Map, scope: Scope, position: int, kind: Type) -> Source:
        """The contents of `cells` just before a position in a block. Its domain starts with the counters."""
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

    def last_writers(
        self, allocation: Allocation, cells: isl.Map, scope: Scope, position: int
    ) -> tuple[Writers, isl.Map | None]:
        """The last write of each cell, and the part of `cells` that nothing has written."""
        found: Writers = []
        while True:
            sites = self._writing_sites(allocation).get(scope, [])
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
            for write in self._writes_in(site, allocation):
                writers = agreeing(cells.apply_range(write.writers), depth)
                if not writers.is_empty():
                    found.append((write, writers))
                    cells = cells.subtract_domain(writers.domain())
            return None if cells.is_empty() else cells
        if not self._writes_in(site, allocation):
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
                for write in self._writes_in(site, allocation)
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
            for write in self._writes_in(loop, allocation)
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

    def _writing_sites(self, allocation: Allocation) -> dict[Scope, list[Site]]:
        """For each block, its statements that hold a store which may change the allocation."""
        if allocation not in self._writing:
            group = [allocation, *self._model.overlap.partners(self._model.structure, allocation)]
            stores = [site for each in group for site in each.accesses if isinstance(site.statement, Store)]
            index: dict[Scope, list[Site]] = {}
            for site in sorted(
                {site for store in stores for site in store.ancestry()}, key=lambda at: at.order
            ):
                index.setdefault(site.scope, []).append(site)
            self._writing[allocation] = index
        return self._writing[allocation]

    def _writes_in(self, site: Site, allocation: Allocation) -> list[Write]:
        if (site, allocation) not in self._writes:
            if isinstance(site.statement, Store):
                writes = list(self._stores(site, site.statement, allocation))
            else:
                index = self._writing_sites(allocation)
                inner = [each for scope in site.inner for each in index.get(scope, ())]
                writes = [write for each in inner for write in self._writes_in(each, allocation)]
                if writes and self._model.domains.is_data_dependent(site):
                    writes = [self._either_arm(site, allocation, writes)]
            self._writes.setdefault((site, allocation), writes)
        return self._writes[site, allocation]

    def _stores(self, site: Site, store: Store, allocation: Allocation) -> Iterator[Write]:
        model = self._model
        access = model.places.access(site)
        for target, cells in access.cells.items():
            if store in model.program.optional and is_read_only(model, target):
                continue
            if (load := model.program.copies.get(store)) is not None:
                # Copying a cell onto itself changes nothing: the load is the statement just before.
                if model.places.same_view(store.array, load.array):
                    return
                source = model.places.access(model.structure.site_of[load])
                if target in source.cells and not (source.dynamic or access.dynamic):
                    cells = cells.subtract(source.cells[target])
            if cells.is_empty():
                continue
            if target is not allocation:
                if (shared := model.overlap.shared_cells(target, allocation)) is not None:
                    yield from self._overlay(site, store, access, cells, shared, target, allocation)
            elif access.dynamic:
                yield self._scatter(site, store, access, cells, allocation)
            else:
                yield Write(site, cells, lambda: model.values.source(store.value))

    def _choice(
        self, site: Site, name: str, kind: Type, cells: isl.Map, operands: Callable[[], list[Source]]
    ) -> Write:
        node = Operation(
            kind,
            cells.domain(),
            cells.dim(IN),
            site.statement.origin,
            primitive=name,
            find_operands=lambda: tuple(map(Operand, operands())),
        )
        return Write(site, cells, lambda: only(node))

    def _either_arm(self, site: Site, allocation: Allocation, inner: list[Write]) -> Write:
        branch, depth, kind = site.statement, site.scope.depth, _element(allocation)
        assert isinstance(branch, If)
        cells = _per_cell(union(outer_domain(write.cells, depth) for write in inner).coalesce())

        def operands() -> list[Source]:
            arms = [self.read(allocation, cells, arm, len(arm.sites), kind) for arm in site.inner]
            return [self._model.values.condition(branch.condition, site), *arms]

        return self._choice(site, "select", kind, cells, operands)

    def _scatter(
        self, site: Site, store: Store, access: Access, cells: isl.Map, allocation: Allocation
    ) -> Write:
        depth, kind, values = site.scope.depth, store.value.type, self._model.values
        if (
            access.subscripts is None
            and not agreeing(cells.apply_range(cells.reverse()), depth).is_single_valued()
        ):
            raise UnsupportedError(
                "a store at a position that depends on data goes through an odd view", store.origin
            )

        def operands() -> list[Source]:
            actual = [values.expression(subscript, site) for subscript in access.dynamic]
            tried = [
                only(Index(INDEX, access.instances, cells.dim(IN), form=free_counter(position)))
                for position in range(depth, cells.dim(IN))
            ]
            old = self.read(allocation, cells, site.scope, site.position, kind)
            return [values.source(store.value), old, *actual, *tried]

        return self._choice(site, "scatter", kind, cells, operands)

    def _overlay(
        self,
        site: Site,
        store: Store,
        access: Access,
        written: isl.Map,
        shared: isl.Map,
        target: Allocation,
        allocation: Allocation,
    ) -> Iterator[Write]:
        """A store to `target`, as seen in `allocation`. How the two overlap is one more input."""
        depth, kind, values = site.scope.depth, _element(allocation), self._model.values
        if access.dynamic:
            if access.subscripts is None:
                raise UnsupportedError("a store at a position that depends on data may overlap", store.origin)
            for position in range(depth, written.dim(IN)):
                written = written.fix_val(IN, position, 0)
            written = outer_domain(written, depth)
            reached = pairs(written.domain(), shared.range())
        else:
            reached = written.apply_range(shared)
        if reached.is_empty():
            return
        cells = _per_cell(reached)
        assert target.parameter is not None and allocation.parameter is not None
        where = Overlapping(target.parameter.key, allocation.parameter.key, written.dim(OUT))
        pattern = self._dynamic_pattern(store, access)

        def operands() -> list[Source]:
            here = identity(cells.domain())
            both = outer_range(here, depth).apply_range(written).flat_range_product(cells)
            layout = Input(kind, both.range(), both.dim(OUT), key=where)
            old = self.read(allocation, cells, site.scope, site.position, kind)
            actual = [values.expression(subscript, site) for subscript in access.dynamic]
            return [((layout, both),), old, values.source(store.value), *actual]

        yield self._choice(site, f"overlay {pattern}", kind, cells, operands)

    def _dynamic_pattern(self, store: Store, access: Access) -> tuple[int, ...]:
        depth = self._model.structure.site_of[store].scope.depth
        return tuple(
            at
            for at, form in enumerate(access.subscripts or ())
            if any(counter.position >= depth for counter in form.counters)
        )


@dataclass(frozen=True, slots=True)
class Overlapping:
    """The input that says, for a cell of each of two arguments, which bytes they share."""

    written: str
    seen: str
    rank: int
    """Of the written argument."""


def is_read_only(model: Model, allocation: Allocation) -> bool:
    table = allocation.site is not None and isinstance(allocation.site.statement, Table)
    return table or allocation.variable in model.program.read_only


def _element(allocation: Allocation) -> Type:
    stores = (site.statement for site in allocation.accesses if isinstance(site.statement, Store))
    return next((store.value.type for store in stores), allocation.variable.array.element)


def _per_cell(touched: isl.Map) -> isl.Map:
    """From each instance followed by a cell that it touches, to that cell."""
    return identity(flattened(touched)).project_out(OUT, 0, touched.dim(IN))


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
