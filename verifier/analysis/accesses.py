"""The accesses of a function, and the pairs of their instances that meet in a cell."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import islpy as isl

from semantics.core.expressions import Var
from semantics.core.program import Free, Load, Loop, Store
from verifier.analysis.model import Instance, Obstacle
from verifier.analysis.modelling import memref_keys, name_of, op_of
from verifier.polyhedral import races
from verifier.polyhedral.context import Sample
from verifier.polyhedral.domains import common_depth
from verifier.polyhedral.model import Model
from verifier.polyhedral.overlap import Overlap
from verifier.polyhedral.relations import (
    IN,
    OUT,
    PARAM,
    SET,
    agreeing,
    coordinates,
    flattened,
    integer,
    outer_domain,
    pairs,
    union,
)
from verifier.polyhedral.scopes import Allocation, Scope, Site


@dataclass(frozen=True, slots=True, eq=False)
class Touch:
    site: Site
    action: Literal["reads", "writes", "frees"]
    buffer: str
    cells: isl.Map
    """From the values of the loop variables around the site. A free, or a value, has one cell."""
    certain: bool
    allocation: Allocation | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Conflict:
    """The instances of `first`, and the later ones of `second` that touch the same cell."""

    first: Touch
    second: Touch
    relation: isl.Map
    same_cell: isl.Map | None = None
    """Unless the subscripts must be equal: which cells of the first are, or may be, which of the second."""

    @property
    def needs_overlap(self) -> bool:
        return self.first.allocation is not self.second.allocation

    @property
    def certain(self) -> bool:
        return self.first.certain and self.second.certain


def carried_by(level: int, relation: isl.Map) -> isl.Map:
    """The pairs that first differ in the loop at `level`, going forwards."""
    return agreeing(relation, level).order_lt(IN, level, OUT, level)


def loop_variables(scope: Scope) -> list[Var]:
    loops = [each.owner for each in scope.ancestry() if isinstance(each.owner, Loop)]
    return [axis.variable for loop in reversed(loops) for axis in loop.axes]


def variable_names(scope: Scope) -> list[str]:
    """The loops of a structured op have no names in the text; its maps call them `d0`, `d1`..."""
    loops = [each.owner for each in scope.ancestry() if isinstance(each.owner, Loop)]
    return [axis.variable.name or f"d{at}" for loop in reversed(loops) for at, axis in enumerate(loop.axes)]


class Accesses:
    """The model must take the arguments to be apart. Their overlap is added here, as separate conflicts."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._overlap = Overlap(model, memref_keys(model.program.function), may_lump=False)
        self._values: dict[Scope, isl.Map] = {}
        self._conflicts: dict[tuple[Touch, Touch], Conflict | None] = {}
        self._within: dict[Site, list[Touch]] = defaultdict(list)
        self.of: dict[Allocation, list[Touch]] = {}
        returned = model.program.function.returned
        for allocation in model.structure.allocations.values():
            sites = [site for site in allocation.accesses if site.statement.origin != returned]
            self.of[allocation] = [touch for site in sites if (touch := self._touch(site, allocation))]
            for touch in self.of[allocation]:
                for site in touch.site.ancestry():
                    self._within[site].append(touch)

    def _touch(self, site: Site, allocation: Allocation) -> Touch | None:
        model, name = self.model, name_of(allocation)
        if isinstance(site.statement, Free):
            sure = not model.domains.of(site.scope).guards and not allocation.carried
            sure &= len(model.structure.roots(site.statement.array)) == 1
            return Touch(site, "frees", name, isl.Map.from_domain(self.points(site.scope)), sure, allocation)
        assert isinstance(site.statement, Load | Store)
        cells = model.places.access(site).cells.get(allocation)
        if cells is None:
            return None
        cells = outer_domain(cells, site.scope.depth).apply_domain(self.values(site.scope))
        certain = races.is_certain(model, site) and site.statement not in model.program.optional
        action: Literal["reads", "writes"] = "reads" if isinstance(site.statement, Load) else "writes"
        return Touch(site, action, name, cells, certain, allocation)

    def values(self, scope: Scope) -> isl.Map:
        """From the model's counters to the loop variables. It keeps the lexicographic order."""
        if scope not in self._values:
            domains = self.model.domains
            points = domains.of(scope).points
            forms = [domains.loop_variables[each] for each in loop_variables(scope)]
            self._values[scope] = self.model.context.convert.map(forms, scope.depth).intersect_domain(points)
        return self._values[scope]

    def points(self, scope: Scope) -> isl.Set:
        return self.values(scope).range()

    def in_values(self, relation: isl.Map, first: Site, second: Site) -> isl.Map:
        return relation.apply_domain(self.values(first.scope)).apply_range(self.values(second.scope))

    def within(self, site: Site) -> list[Touch]:
        return self._within.get(site, [])

    def arguments(self) -> list[Touch]:
        return [
            touch for each, touches in self.of.items() if self._overlap.includes(each) for touch in touches
        ]

    def conflicts(self, firsts: list[Touch], seconds: list[Touch], *, overlap: bool) -> Iterator[Conflict]:
        """Those within one allocation, or with `overlap` those between two arguments."""
        groups: dict[Allocation | None, list[Touch]] = defaultdict(list)
        for touch in seconds:
            groups[touch.allocation].append(touch)
        arguments = [touch for touch in seconds if self._is_argument(touch)] if overlap else []
        for first in firsts:
            if not overlap:
                others = groups[first.allocation]
            elif self._is_argument(first):
                others = [touch for touch in arguments if touch.allocation is not first.allocation]
            else:
                continue
            yield from filter(None, (self.conflict(first, second) for second in others))

    def _is_argument(self, touch: Touch) -> bool:
        return touch.allocation is not None and self._overlap.includes(touch.allocation)

    def conflict(self, first: Touch, second: Touch) -> Conflict | None:
        if first.action == second.action == "reads":
            return None
        if (first, second) not in self._conflicts:
            self._conflicts[first, second] = self._conflict(first, second)
        return self._conflicts[first, second]

    def _conflict(self, first: Touch, second: Touch) -> Conflict | None:
        assert first.allocation and second.allocation
        shared = common_depth(first.site, second.site)
        if first.site.order >= second.site.order and shared <= first.allocation.shared_depth:
            return None
        same_cell = None
        if first.allocation is not second.allocation:
            same_cell = self._overlap.shared_cells(first.allocation, second.allocation)
            if same_cell is None:
                return None
        if "frees" in (first.action, second.action):
            same_cell = pairs(first.cells.range(), second.cells.range())
        reached = first.cells if same_cell is None else first.cells.apply_range(same_cell)
        meeting = agreeing(reached.apply_range(second.cells.reverse()), first.allocation.shared_depth)
        if meeting.is_empty():
            return None
        levels = range(first.allocation.shared_depth, shared)
        parts = [carried_by(level, meeting) for level in levels]
        relation = union(parts + [agreeing(meeting, shared)] * (first.site.order < second.site.order))
        return Conflict(first, second, relation, same_cell) if self.is_possible(relation) else None

    def is_possible(self, relation: isl.Map) -> bool:
        return self.model.context.possible(relation.wrap())

    def is_exact(self, conflict: Conflict, relation: isl.Map) -> bool:
        """A symbol that stands for a product or a computed value is free to take values that it never has."""
        free = self.model.context.has_derived_symbols and relation.drop_unused_params().dim(PARAM) > 0
        return conflict.certain and not free

    def witness(self, conflict: Conflict, relation: isl.Map) -> Obstacle:
        """The earliest pair of `relation`, a part of the conflict, for small sizes."""
        first, second = conflict.first, conflict.second
        context = self.model.context
        pieces = (each.to_map() for each in relation.get_basic_maps())
        points = next(each for each in map(flattened, pieces) if context.possible(each))
        sample = context.sample(points)
        assert sample is not None
        used = [str(name) for name in points.drop_unused_params().get_var_names(PARAM)]
        iterations = isl.Set.from_point(_earliest(flattened(relation), sample))
        same_cell = conflict.same_cell or isl.Map.identity(first.cells.range().get_space().map_from_set())
        cells = first.cells.flat_product(second.cells).intersect_domain(iterations)
        point = _earliest(flattened(cells.intersect_range(flattened(same_cell))), sample)
        numbers = iter(coordinates(point, SET))
        counters = [
            tuple((name, next(numbers)) for name in variable_names(touch.site.scope))
            for touch in (first, second)
        ]
        instances = []
        for touch, iteration in zip((first, second), counters, strict=True):
            cell = tuple(next(numbers) for _ in range(touch.cells.dim(OUT)))
            cell = cell[touch.allocation.prefix :] if touch.allocation else cell
            op = op_of(touch.site.statement.origin)
            instances.append(Instance(op, iteration, touch.action, touch.buffer, cell))
        return Obstacle(instances[0], instances[1], tuple((name, sample.symbols[name]) for name in used))


def _earliest(points: isl.Set, sample: Sample) -> isl.Point:
    """One dimension at a time, which is much cheaper than `lexmin` on a union with many divisions."""
    for at, name in enumerate(points.get_var_names(PARAM)):
        points = points.fix_val(PARAM, at, integer(sample.symbols[str(name)]))
    for at in range(points.dim(SET)):
        points = points.fix_val(SET, at, points.dim_min_val(at))
    return points.sample_point()
