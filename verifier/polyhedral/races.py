"""Accesses that must not meet in a cell: two iterations of a parallel loop, or the two ends of a copy."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import islpy as isl

from semantics.core.program import Load, Loop, Store
from verifier.polyhedral.forms import Counter, Form
from verifier.polyhedral.relations import IN, OUT, agreeing, outer_domain, union
from verifier.polyhedral.scopes import Allocation, Site

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model


@dataclass(frozen=True, slots=True)
class Footprint:
    """From each iteration of a loop to the cells of one allocation that it writes, and that it touches."""

    written: isl.Map | None
    touched: isl.Map | None


def parallel_levels(site: Site) -> list[int]:
    loop = site.statement
    axes = loop.axes if isinstance(loop, Loop) else ()
    return [site.scope.depth + at for at, axis in enumerate(axes) if axis.parallel]


def parallel_accesses(model: Model, allocation: Allocation) -> dict[Site, list[Site]]:
    """For each parallel loop that shares the allocation between its iterations, the accesses inside."""
    found: dict[Site, list[Site]] = {}
    if allocation.variable is not model.program.world:
        for access in allocation.accesses:
            if isinstance(access.statement, Load | Store) and access.statement not in model.program.optional:
                for site in access.ancestry():
                    if parallel_levels(site) and site.scope.depth >= allocation.shared_depth:
                        found.setdefault(site, []).append(access)
    return found


def is_certain(model: Model, site: Site) -> bool:
    """Whether the access happens on all its instances, at exactly the cells that the model says."""
    return not (model.domains.of(site.scope).guards or model.places.access(site).dynamic)


def footprint(model: Model, loop: Site, allocation: Allocation, accesses: list[Site]) -> Footprint:
    written, touched = [], []
    for site in accesses:
        if (cells := model.places.access(site).cells.get(allocation)) is not None:
            touched.append(outer_domain(cells, loop.inner[0].depth))
            if isinstance(site.statement, Store):
                written.append(touched[-1])
    return Footprint(*(union(each).coalesce() if each else None for each in (written, touched)))


def concurrent(loop: Site, iterations: isl.Map) -> isl.Map:
    """Keeps the pairs of iterations of one run of the loop that differ on a parallel axis."""
    iterations = agreeing(iterations, loop.scope.depth)
    return union(
        order(IN, level, OUT, level)
        for level in parallel_levels(loop)
        for order in (iterations.order_lt, iterations.order_gt)
    )


def plainly_private(model: Model, loop: Site, accesses: list[Site]) -> bool:
    """Whether each parallel counter alone decides a subscript that all the accesses have in common."""
    cells = [model.places.access(site).subscripts for site in accesses]
    if None in cells:
        return False
    common = [same[0] for same in zip(*filter(None, cells), strict=True) if len(set(same)) == 1]
    counters = model.domains.of(loop.inner[0]).counters
    return all(
        not counters[level].terms or any(_decides(level, form, loop.scope.depth) for form in common)
        for level in parallel_levels(loop)
    )


def _decides(level: int, subscript: Form, outer: int) -> bool:
    moving = [counter for counter in subscript.counters if counter.position >= outer]
    if len(moving) != 1 or moving[0].position != level:
        return False
    others = Form(tuple(term for term in subscript.terms if not isinstance(term[0], Counter)))
    return moving[0] not in others.counters


def crosswise(store: Site, positions: isl.Map, rank: int) -> isl.Map:
    """Keeps the pairs of different positions within one run of a copy."""
    outer = store.scope.depth - rank
    positions = agreeing(positions, outer)
    return positions.subtract(agreeing(positions, store.scope.depth, outer))


def undefined_overlaps(model: Model, first: Allocation, second: Allocation) -> Iterator[isl.Map]:
    """Pairs of cells of two arguments that cannot be one if the program is defined."""
    theirs = parallel_accesses(model, second)
    for loop, accesses in parallel_accesses(model, first).items():
        mine, other = (
            footprint(model, loop, allocation, [site for site in sites if is_certain(model, site)])
            for allocation, sites in ((first, accesses), (second, theirs.get(loop, [])))
        )
        for left, right in ((mine.written, other.touched), (mine.touched, other.written)):
            if left is not None and right is not None:
                together = concurrent(loop, isl.Map.from_domain_and_range(left.domain(), right.domain()))
                yield left.reverse().apply_range(together).apply_range(right)
    for site, left, right in copies_between(model, first, second):
        assert isinstance(site.statement, Store)
        every = isl.Map.from_domain_and_range(left.domain(), right.domain())
        yield (
            left.reverse()
            .apply_range(crosswise(site, every, site.statement.array.array.rank))
            .apply_range(right)
        )


def copies_between(
    model: Model, first: Allocation, second: Allocation
) -> Iterator[tuple[Site, isl.Map, isl.Map]]:
    """The store of each copy that is certain to join the two, either way, with the cells of each."""
    for site in (*first.accesses, *second.accesses):
        store = site.statement
        if isinstance(store, Store) and (load := model.program.copies.get(store)) is not None:
            ends = (site, model.structure.site_of[load])
            for one, another in (ends, ends[::-1]):
                left = model.places.access(one).cells.get(first)
                right = model.places.access(another).cells.get(second)
                if left is not None and right is not None and all(is_certain(model, end) for end in ends):
                    yield site, left, right
