"""What bufferized code does with memory: allocations and their fates, copies, and where results lie."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import islpy as isl

from semantics.core.expressions import Var
from semantics.core.program import (
    Allocate,
    Event,
    Free,
    Load,
    Origin,
    Passing,
    Storage,
    Store,
    UnsupportedError,
)
from semantics.core.traversal import walk
from semantics.core.types import Complex, Float, Int, Type
from verifier.analysis.model import Allocated, Buffers, Copied, Returned
from verifier.analysis.modelling import name_of, op_of
from verifier.polyhedral import races
from verifier.polyhedral.graph import Reference, Source, follow
from verifier.polyhedral.memory_safety import made_by
from verifier.polyhedral.model import Model
from verifier.polyhedral.relations import identity
from verifier.polyhedral.scopes import Allocation, Site

_COPIES = ("memref.copy", "bufferization.clone", "memref.clone", "linalg.copy")


def element_bytes(element: Type) -> int | None:
    if isinstance(element, Complex):
        return element.part.width // 4
    return -(-element.width // 8) if isinstance(element, Int | Float) else None


def is_out_parameter(origin: Origin) -> bool:
    """The lowering allocates a result's out-parameter on behalf of the caller."""
    return origin.op.endswith((".func", ".copy")) or origin.op == "func"


@dataclass(frozen=True, slots=True)
class Sharing:
    """A result lies in memory that is not its own, for these values of the symbols."""

    position: int
    other: str
    symbols: isl.Set


class BufferUse:
    def __init__(self, model: Model) -> None:
        self._model = model
        function = model.program.function
        foreign = {
            result for each in walk(function.body) if isinstance(each, Event) for result in each.results
        }
        self.own: dict[Allocation, Allocate] = {
            allocation: allocation.site.statement
            for allocation in model.structure.allocations.values()
            if allocation.site
            and isinstance(allocation.site.statement, Allocate)
            and allocation.variable not in foreign
        }
        """What the function allocates itself. The result of an external call could be anything."""
        self._results = {
            position: result
            for position, result in enumerate(function.body.results)
            if function.result_passing[position] is Passing.MEMREF
        }

    def summary(self) -> Buffers:
        shared = list(self.sharing())
        return Buffers(
            allocations=tuple(self._allocations()),
            copies=tuple(self._copies()),
            results=tuple(
                Returned(at, tuple(dict.fromkeys(each.other for each in shared if each.position == at)))
                for at in self._results
            ),
        )

    def _homes(self, result: Var) -> tuple[dict[Allocation, isl.Set], bool]:
        """The instances of the allocations in which a result may lie, and whether that is exact."""
        model = self._model
        top = identity(model.domains.of(model.structure.top).points)
        homes: dict[Allocation, isl.Set] = {}
        try:
            for piece in model.values.address(result):
                assert isinstance(piece[0], Reference)
                allocation, instances = (
                    model.structure.allocations[piece[0].array],
                    follow(top, piece).range(),
                )
                homes[allocation] = homes[allocation].union(instances) if allocation in homes else instances
        except UnsupportedError:
            return {each: self.instances(each) for each in model.structure.roots(result)}, False
        return homes, True

    def instances(self, allocation: Allocation) -> isl.Set:
        return self._model.domains.of(
            allocation.site.scope if allocation.site else self._model.structure.top
        ).points

    def sharing(self) -> Iterator[Sharing]:
        possible = self._model.context.possible
        homes = {position: self._homes(result)[0] for position, result in self._results.items()}
        for position, mine in homes.items():
            for allocation, instances in mine.items():
                made = self.own.get(allocation)
                if (made is None or made.storage is Storage.VALUE) and possible(instances):
                    yield Sharing(position, _owner(allocation), instances.params())
                for other, theirs in homes.items():
                    both = instances.intersect(theirs[allocation]) if allocation in theirs else None
                    if other != position and both is not None and possible(both):
                        yield Sharing(position, f"result {other}", both.params())

    def leaked(self, allocation: Allocation) -> tuple[isl.Set, bool]:
        """The instances that may be neither freed nor returned, and whether they certainly are not."""
        model = self._model
        assert allocation.site
        guards = model.domains.of(allocation.site.scope).guards
        left, certain = self.instances(allocation), not guards
        for site in allocation.accesses:
            if isinstance(site.statement, Free):
                # Under the allocation's own conditions, a free runs whenever the allocation did.
                runs = model.domains.of(site.scope).guards in ((), None if allocation.carried else guards)
                try:
                    freed = made_by(model, site, allocation)
                except UnsupportedError:
                    freed, runs = None, False
                certain &= runs
                left = left.subtract(freed.range()) if runs and freed is not None else left
        for result in self._results.values():
            homes, exact = self._homes(result)
            if allocation in homes:
                certain &= exact
                left = left.subtract(homes[allocation]) if exact else left
        return left, certain and not model.context.is_approximate

    def _allocations(self) -> Iterator[Allocated]:
        for allocation, made in self.own.items():
            if made.storage is not Storage.VALUE:
                yield Allocated(
                    op_of(made.origin),
                    name_of(allocation),
                    "heap" if made.storage is Storage.HEAP else "stack",
                    self._bytes(made.result),
                    allocation.depth > 0,
                    self._fate(allocation) if made.storage is Storage.HEAP else "scoped",
                )

    def _fate(self, allocation: Allocation) -> Literal["freed", "returned", "leaks", "may-leak"]:
        left, certain = self.leaked(allocation)
        if self._model.context.possible(left):
            return "leaks" if certain else "may-leak"
        returned = any(allocation in self._homes(result)[0] for result in self._results.values())
        return "returned" if returned else "freed"

    def _bytes(self, array: Var) -> int | None:
        model, width = self._model, element_bytes(array.array.element)
        sizes = [model.indices.form(model.places.size(array, at)) for at in range(array.array.rank)]
        constants = [size.constant for size in sizes if size is not None and not size.terms]
        return width * math.prod(constants) if width and len(constants) == len(sizes) else None

    def _copies(self) -> Iterator[Copied]:
        structure = self._model.structure
        for site in structure.sites:
            store = site.statement
            if not (isinstance(store, Store) and store.origin.op in _COPIES):
                continue
            source = structure.definition.get(store.value)
            if source and isinstance(load := source.statement, Load) and load.origin == store.origin:
                names = (each.name or name_of(structure.roots(each)[0]) for each in (load.array, store.array))
                yield Copied(
                    op_of(store.origin),
                    next(names),
                    next(names),
                    self._bytes(store.array),
                    self._waste(source, site),
                )

    def _waste(self, load: Site, store: Site) -> Literal["onto-itself", "already-there", "never-read"] | None:
        """Why the function would behave the same without this copy's writes, if that can be shown."""
        model = self._model
        assert isinstance(load.statement, Load) and isinstance(store.statement, Store)
        if model.places.same_view(load.statement.array, store.statement.array):
            return "onto-itself"
        read, written = model.places.access(load), model.places.access(store)
        if read.dynamic or written.dynamic or not written.cells:
            return None
        targets = written.cells.items()
        if all(each in read.cells and cells.is_subset(read.cells[each]) for each, cells in targets):
            return "onto-itself"
        if all(self._is_never_read(store, each) for each in written.cells):
            return "never-read"
        kind, new = store.statement.value.type, model.values.source(store.statement.value)
        for allocation, cells in targets:
            old = model.dataflow.read(allocation, cells, store.scope, store.position, kind)
            if not is_same_value(model, cells.domain(), old, new):
                return None
        return "already-there"

    def _is_never_read(self, store: Site, allocation: Allocation) -> bool:
        """The reads include those of the caller. A write that is not certain hides no earlier one."""
        model = self._model
        stores = [site for site in allocation.accesses if isinstance(site.statement, Store)]
        if model.overlap.partners(model.structure, allocation) or not all(
            races.is_certain(model, site) for site in stores
        ):
            return False
        for site in allocation.accesses:
            if isinstance(site.statement, Load) and (
                cells := model.places.access(site).cells.get(allocation)
            ):
                writers, _ = model.dataflow.last_writers(allocation, cells, site.scope, site.position)
                if any(
                    write.site is store and model.context.possible(found.wrap()) for write, found in writers
                ):
                    return False
        return True


def is_same_value(model: Model, points: isl.Set, first: Source, second: Source) -> bool:
    """Whether on all the points the two come from the very same instance of one node."""
    here, theirs = identity(points), {piece[0]: piece for piece in second}
    for piece in first:
        mine = follow(here, piece)
        unmatched = mine.subtract(follow(here, theirs[piece[0]])) if piece[0] in theirs else mine
        if model.context.possible(unmatched.wrap()):
            return False
    return True


def _owner(allocation: Allocation) -> str:
    if allocation.parameter:
        role = "global" if allocation.parameter.passing is Passing.GLOBAL else "argument"
        return f"{role} {name_of(allocation)}"
    assert allocation.site
    origin = allocation.site.statement.origin
    return f"the constant of {origin}" if origin.op.endswith("get_global") else f"what {origin} gives"
