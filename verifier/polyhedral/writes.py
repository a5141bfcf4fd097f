"""What each statement writes, made exact.

A write that may or may not reach a cell is taken to always write a value that chooses between the new
contents and the old. That covers a branch on data, a store at a position that depends on data, and a store
to another argument that may overlap this one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import islpy as isl

from semantics.core.expressions import Var
from semantics.core.program import If, Store, Table, UnsupportedError
from semantics.core.types import INDEX, Array, Type
from verifier.polyhedral.domains import free_counter
from verifier.polyhedral.elementary import WORLD
from verifier.polyhedral.graph import Index, Input, Operand, Operation, Source, only
from verifier.polyhedral.places import Access
from verifier.polyhedral.relations import (
    IN,
    OUT,
    agreeing,
    flattened,
    identity,
    outer_domain,
    outer_range,
    union,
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


@dataclass(frozen=True, slots=True)
class Placement:
    """The input that says where a cell of the first argument lies, in memory or among those of the second."""

    keys: tuple[str, ...]


def is_read_only(model: Model, allocation: Allocation) -> bool:
    table = allocation.site is not None and isinstance(allocation.site.statement, Table)
    return table or allocation.variable in model.program.read_only


def placement(cells: isl.Map, *arguments: Allocation) -> Source:
    key = Placement(tuple(each.key for each in arguments))
    return ((Input(WORLD, cells.range(), cells.dim(OUT), key=key), cells),)


class Writes:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._sites: dict[Allocation, dict[Scope, list[Site]]] = {}
        self._writes: dict[tuple[Site, Allocation], list[Write]] = {}
        self._ignoring: dict[tuple[Allocation, Allocation], Allocation] = {}
        self._views: dict[Allocation, tuple[Allocation, Allocation]] = {}
        self.memory = Allocation(Var(Array(WORLD, 0), "the arguments' memory"), None, None)
        """One cell for the state of all the arguments that may overlap, where they are lumped together."""

    def sites(self, allocation: Allocation) -> dict[Scope, list[Site]]:
        """For each block, its statements that hold a store which may change the allocation."""
        if allocation not in self._sites:
            overlap = self._model.overlap
            shared = allocation is self.memory or overlap.includes(allocation)
            group = overlap.members(self._model.structure) if shared else [allocation]
            stores = [site for each in group for site in each.accesses if isinstance(site.statement, Store)]
            index: dict[Scope, list[Site]] = {}
            for site in sorted(
                {site for store in stores for site in store.ancestry()}, key=lambda at: at.order
            ):
                index.setdefault(site.scope, []).append(site)
            self._sites[allocation] = index
        return self._sites[allocation]

    def within(self, site: Site, allocation: Allocation) -> list[Write]:
        if (site, allocation) not in self._writes:
            if isinstance(site.statement, Store):
                writes = list(self._stores(site, site.statement, allocation))
            else:
                inner = [each for scope in site.inner for each in self.sites(allocation).get(scope, ())]
                writes = [write for each in inner for write in self.within(each, allocation)]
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
            argument, ignored = self._views.get(allocation, (allocation, None))
            if allocation is self.memory:
                yield from self._lumped_store(site, store, cells, target)
            elif target is not argument:
                yield from () if target is ignored else self._overlay(site, cells, target, argument)
            elif access.dynamic:
                yield self._scatter(site, store, cells, allocation)
            else:
                yield Write(site, cells, lambda: model.values.source(store.value))

    def _choice(
        self,
        site: Site,
        name: str,
        kind: Type,
        cells: isl.Map,
        operands: Callable[[], Sequence[Source | Operand]],
    ) -> Write:
        def find() -> tuple[Operand, ...]:
            return tuple(each if isinstance(each, Operand) else Operand(each) for each in operands())

        node = Operation(
            kind, cells.domain(), cells.dim(IN), site.statement.origin, primitive=name, find_operands=find
        )
        return Write(site, cells, lambda: only(node))

    def _either_arm(self, site: Site, allocation: Allocation, inner: list[Write]) -> Write:
        branch, depth, kind = site.statement, site.scope.depth, _element(allocation)
        assert isinstance(branch, If)
        cells = _per_cell(union(outer_domain(write.cells, depth) for write in inner).coalesce())

        def operands() -> list[Source]:
            arms = [
                self._model.dataflow.read(allocation, cells, arm, len(arm.sites), kind) for arm in site.inner
            ]
            return [self._model.values.condition(branch.condition, site), *arms]

        return self._choice(site, "select", kind, cells, operands)

    def _update(self, site: Site, store: Store, allocation: Allocation, cells: isl.Map) -> list[Source]:
        """The operands of any write that may miss: the old contents, the value, the subscripts on data."""
        model = self._model
        old = model.dataflow.read(allocation, cells, site.scope, site.position, _element(allocation))
        subscripts = [model.values.expression(each, site) for each in model.places.access(site).dynamic]
        return [old, model.values.source(store.value), *subscripts]

    def _scatter(self, site: Site, store: Store, cells: isl.Map, allocation: Allocation) -> Write:
        depth, access = site.scope.depth, self._model.places.access(site)
        if (
            access.subscripts is None
            and not agreeing(cells.apply_range(cells.reverse()), depth).is_single_valued()
        ):
            raise UnsupportedError(
                "a store at a position that depends on data goes through an odd view", store.origin
            )

        def operands() -> list[Source]:
            tried = (free_counter(position) for position in range(depth, cells.dim(IN)))
            positions = [only(Index(INDEX, access.instances, cells.dim(IN), form=form)) for form in tried]
            return [*self._update(site, store, allocation, cells), *positions]

        return self._choice(site, "scatter", store.value.type, cells, operands)

    def _lumped_store(
        self, site: Site, store: Store, written: isl.Map, target: Allocation
    ) -> Iterator[Write]:
        """The arguments' memory after a store is a function of the store and of that memory before."""
        depth, access = site.scope.depth, self._model.places.access(site)
        if not self._model.overlap.includes(target):
            return
        if access.dynamic and access.subscripts is None:
            raise UnsupportedError("a store at a position that depends on data may overlap", store.origin)
        for position in range(depth, written.dim(IN)):
            written = written.fix_val(IN, position, 0)
        written = outer_domain(written, depth)
        cells = outer_range(written, 0)

        def operands() -> list[Source]:
            return [placement(written, target), *self._update(site, store, self.memory, cells)]

        yield self._choice(site, f"store {_dynamic_dimensions(access, depth)}", WORLD, cells, operands)

    def _overlay(
        self, site: Site, written: isl.Map, target: Allocation, argument: Allocation
    ) -> Iterator[Write]:
        """A store to `target`, as seen in an argument that may overlap it.

        A cell then holds whatever it shares with the cells of `target` as they are now, and otherwise what it
        held before stores to `target` began. The order of those stores plays no part.
        """
        model = self._model
        if (shared := model.overlap.shared_cells(target, argument)) is None:
            return
        if (reached := outer_domain(written, site.scope.depth).apply_range(shared)).is_empty():
            return
        cells = _per_cell(reached)

        def operands() -> list[Source | Operand]:
            earlier = self._without(argument, target)
            old = model.dataflow.read(earlier, cells, site.scope, site.position, _element(argument))
            others = _per_cell(cells.apply_range(shared.reverse()))
            now = model.dataflow.read(target, others, site.scope, site.position + 1, _element(target))
            return [placement(cells, argument, target), old, Operand(now, others.domain())]

        yield self._choice(site, "overlay", _element(argument), cells, operands)

    def _without(self, argument: Allocation, ignored: Allocation) -> Allocation:
        """The argument as it would be if no store to `ignored` reached it."""
        if (argument, ignored) not in self._ignoring:
            view = self._ignoring[argument, ignored] = replace(argument)
            self._views[view] = (argument, ignored)
        return self._ignoring[argument, ignored]


def _dynamic_dimensions(access: Access, depth: int) -> list[int]:
    subscripts = enumerate(access.subscripts or ())
    return [at for at, form in subscripts if any(counter.position >= depth for counter in form.counters)]


def _element(allocation: Allocation) -> Type:
    """The type of what is stored, which for a buffer of bytes is that of its views."""
    stores = (site.statement for site in allocation.accesses if isinstance(site.statement, Store))
    return next((store.value.type for store in stores), allocation.variable.array.element)


def _per_cell(touched: isl.Map) -> isl.Map:
    """From each instance followed by a cell that it touches, to that cell."""
    return identity(flattened(touched)).project_out(OUT, 0, touched.dim(IN))
