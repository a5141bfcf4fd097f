"""Faults that involve two statements or a whole allocation: races, lifetimes, overlap, stale tensors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import islpy as isl

from semantics.core.expressions import any_of, at_most, equal
from semantics.core.program import (
    Allocate,
    Fault,
    Free,
    Load,
    Passing,
    Property,
    Storage,
    Store,
    Unchanged,
    UnsupportedError,
    Watch,
)
from verifier.polyhedral import races
from verifier.polyhedral.domains import common_depth
from verifier.polyhedral.graph import Reference, follow
from verifier.polyhedral.model import Model
from verifier.polyhedral.relations import agreeing, identity, outer_domain, outer_range, pairs
from verifier.polyhedral.scopes import Allocation, Site
from verifier.polyhedral.writes import is_read_only


@dataclass(frozen=True, slots=True, eq=False)
class Hazard:
    site: Site
    fault: Fault
    instances: isl.Set
    certain: bool = True
    """False if the instances may fault, depending on data or on how the arguments overlap."""
    extreme: bool = False
    """Whether the instances lie near the limits of a type."""
    overlap: tuple[Allocation, Allocation] | None = None
    """The allocations of the two accesses that meet."""


def hazards(model: Model) -> Iterator[Hazard]:
    for allocation in model.structure.allocations.values():
        yield from _writes_to_constant(model, allocation)
        yield from _races(model, allocation)
        yield from _lifetime(model, allocation)
    for store, load in model.program.copies.items():
        yield from _overlapping_copy(model, model.structure.site_of[store], model.structure.site_of[load])
    for site in model.structure.sites:
        if isinstance(site.statement, Unchanged):
            yield from _stale(model, model.structure.definition[site.statement.token], site)


def _meetings(
    model: Model, allocation: Allocation, within: Site | None = None
) -> Iterator[tuple[Allocation, isl.Map | None]]:
    """The allocations that may share cells with this one; with the cells, unless it is the same one.

    Finding the cells is costly, so given a statement, partners that it does not access are left out.
    """
    yield allocation, None
    if not model.is_before:
        for partner in model.overlap.partners(model.structure, allocation):
            if within and not any(within in access.ancestry() for access in partner.accesses):
                continue
            if (shared := model.overlap.shared_cells(allocation, partner)) is not None:
                yield partner, shared


def _meet(first: isl.Map, shared: isl.Map | None, second: isl.Map) -> isl.Map:
    return (first if shared is None else first.apply_range(shared)).apply_range(second.reverse())


def _writes_to_constant(model: Model, allocation: Allocation) -> Iterator[Hazard]:
    if not is_read_only(model, allocation):
        return
    for site in allocation.accesses:
        store, filling = site.statement, model.program.read_only.get(allocation.variable)
        writes = isinstance(store, Store) and store is not filling and store not in model.program.optional
        if writes and (cells := model.places.access(site).cells.get(allocation)) is not None:
            instances = outer_domain(cells, site.scope.depth).domain()
            yield Hazard(site, Fault.WRITE_TO_CONSTANT, instances, not model.domains.of(site.scope).guards)


def _races(model: Model, allocation: Allocation) -> Iterator[Hazard]:
    for loop, accesses in races.parallel_accesses(model, allocation).items():
        if not any(isinstance(site.statement, Store) for site in accesses):
            continue
        for other, shared in _meetings(model, allocation, loop):
            mine, theirs = accesses, accesses
            if shared is not None:
                theirs = races.parallel_accesses(model, other).get(loop, [])
            elif races.plainly_private(model, loop, accesses):
                continue
            elif model.is_before:
                mine = theirs = [site for site in accesses if races.is_certain(model, site)]
            written = races.footprint(model, loop, allocation, mine).written
            touched = races.footprint(model, loop, other, theirs).touched
            if written is not None and touched is not None:
                instances = races.concurrent(loop, _meet(written, shared, touched)).domain()
                yield Hazard(loop, Fault.RACE, instances, overlap=(allocation, other))


def _overlapping_copy(model: Model, store: Site, load: Site) -> Iterator[Hazard]:
    assert isinstance(store.statement, Store) and isinstance(load.statement, Load)
    sources = model.structure.roots(load.statement.array)
    for target in model.structure.roots(store.statement.array):
        for source, shared in _meetings(model, target):
            if source not in sources:
                continue
            written, read = model.places.access(store), model.places.access(load)
            if target not in written.cells or source not in read.cells:
                continue
            rank, depth = store.statement.array.array.rank, store.scope.depth
            if written.dynamic or read.dynamic:
                if not model.places.same_view(store.statement.array, load.statement.array):
                    yield Hazard(store, Fault.OVERLAPPING_COPY, model.domains.of(store.scope).points, False)
                continue
            to, of = written.cells[target], read.cells[source]
            meeting = agreeing(_meet(to, shared, of), depth - rank)
            if shared is None:
                differing = outer_domain(to.subtract(of), depth - rank).domain()
                instances = outer_domain(meeting, depth - rank).domain().intersect(differing)
            elif _same_strides(model, store, load) or model.overlap.copies_alike(
                store, (target, to), (source, of)
            ):
                instances = races.crosswise(store, meeting, rank).domain()
            else:
                instances = meeting.domain()
            certain = not model.domains.of(store.scope).guards
            yield Hazard(store, Fault.OVERLAPPING_COPY, instances, certain, overlap=(target, source))


def _same_strides(model: Model, store: Site, load: Site) -> bool:
    """Views that are laid out alike and meet at one position are the same view."""
    assert isinstance(store.statement, Store) and isinstance(load.statement, Load)
    target, source, places = store.statement.array, load.statement.array, model.places
    for at in range(target.array.rank):
        strides = (places.inspect(each, Property.STRIDE, at) for each in (target, source))
        alike = model.indices.condition(any_of(equal(*strides), at_most(places.size(target, at), 1)))
        if alike is None or not model.indices.holds(alike, model.domains.of(store.scope)):
            return False
    return True


def made_by(model: Model, site: Site, allocation: Allocation) -> isl.Map | None:
    """From the instances of an access that touch the allocation, to the iteration that made it."""
    statement = site.statement
    assert isinstance(statement, Load | Store | Free)
    here = identity(model.domains.of(site.scope).points)
    for piece in model.values.address(statement.array):
        if isinstance(piece[0], Reference) and piece[0].array is allocation.variable:
            return follow(here, piece)
    return None


def _may_free(allocation: Allocation, free: Free) -> bool:
    if allocation.parameter is not None:
        return allocation.parameter.passing is Passing.MEMREF and not free.scope_exit
    made = allocation.site.statement if allocation.site else None
    return isinstance(made, Allocate) and made.storage is (Storage.STACK if free.scope_exit else Storage.HEAP)


def _lifetime(model: Model, allocation: Allocation) -> Iterator[Hazard]:
    for site in allocation.accesses:
        if not isinstance(site.statement, Free) or (freed := made_by(model, site, allocation)) is None:
            continue
        certain = not model.domains.of(site.scope).guards
        if not _may_free(allocation, site.statement):
            yield Hazard(site, Fault.INVALID_FREE, freed.domain(), certain)
            continue
        for loop in races.parallel_accesses(model, allocation).keys() & set(site.ancestry()):
            if allocation.depth <= loop.scope.depth:
                # Another iteration may still be using the buffer.
                yield Hazard(site, Fault.RACE, freed.domain(), certain=False)
        for other, _ in _meetings(model, allocation):
            for later in other.accesses:
                in_one_run = common_depth(site, later) <= other.shared_depth
                if (later.order <= site.order and in_one_run) or later.statement in model.program.final_reads:
                    continue
                if (used := made_by(model, later, other)) is not None:
                    dead = freed.apply_range(used.reverse()).intersect(model.domains.precedes(site, later))
                    fault = Fault.INVALID_FREE if isinstance(later.statement, Free) else Fault.USE_AFTER_FREE
                    sure = certain and not model.domains.of(later.scope).guards
                    yield Hazard(later, fault, dead.range(), sure, overlap=(allocation, other))


def freed_arguments(model: Model) -> dict[str, tuple[Site, isl.Set]]:
    """For each argument that the function frees, the values of the symbols for which it does."""
    found: dict[str, tuple[Site, isl.Set]] = {}
    for allocation in model.structure.allocations.values():
        for site in allocation.accesses if allocation.parameter else ():
            if isinstance(site.statement, Free) and (freed := made_by(model, site, allocation)) is not None:
                assert allocation.parameter is not None
                if model.domains.of(site.scope).guards and not freed.is_empty():
                    raise UnsupportedError(
                        "whether an argument is freed depends on data", site.statement.origin
                    )
                key, values = allocation.parameter.key, freed.params()
                found[key] = (site, values.union(found[key][1]) if key in found else values)
    return found


def _stale(model: Model, watch: Site, use: Site) -> Iterator[Hazard]:
    assert isinstance(watch.statement, Watch)
    array, depth = watch.statement.array, watch.scope.depth
    for watched in model.structure.roots(array):
        for other, shared in _meetings(model, watched):
            for change in other.accesses:
                between = change.order < use.order or common_depth(change, use) > depth
                between &= change.order > watch.order and common_depth(watch, change) >= depth
                if isinstance(change.statement, Load) or not between:
                    continue
                if (hits := _changes(model, change, other, shared, watch, watched)) is not None:
                    after_watch = agreeing(model.domains.precedes(change, use), depth).intersect_domain(hits)
                    certain = not any(model.domains.of(each.scope).guards for each in (change, use))
                    certain &= isinstance(change.statement, Free) or races.is_certain(model, change)
                    certain &= change.statement not in model.program.optional
                    yield Hazard(use, Fault.STALE_TENSOR, after_watch.range(), certain)


def _changes(
    model: Model, change: Site, changed: Allocation, shared: isl.Map | None, watch: Site, watched: Allocation
) -> isl.Set | None:
    """The instances of a store or a free that reach the view watched in the same iteration."""
    assert isinstance(watch.statement, Watch)
    array = watch.statement.array
    if (placed := model.places.placement(array).cells.get(watched)) is None:
        return None
    depth = model.structure.scope_of[array].depth
    view = outer_domain(placed, depth)
    if isinstance(change.statement, Free):
        if (freed := made_by(model, change, changed)) is None:
            return None
        if changed.carried:
            meeting = outer_range(view, changed.prefix).apply_range(freed.reverse())
        else:
            meeting = pairs(view.domain(), freed.domain())
    else:
        cells = model.places.access(change).cells.get(changed)
        if cells is None or (change.statement in model.program.optional and is_read_only(model, changed)):
            return None
        meeting = _meet(view, shared, outer_domain(cells, change.scope.depth))
    return agreeing(meeting, min(depth, change.scope.depth)).range()
