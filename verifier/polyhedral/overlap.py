"""Which cells of two memref arguments may be one.

Any two may, except those whose overlap would make *before* undefined: a race in one of its parallel loops,
or a copy between views that overlap without being the same.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import islpy as isl

from semantics.core.program import Store
from verifier.polyhedral import races
from verifier.polyhedral.relations import outer_domain, pairs
from verifier.polyhedral.scopes import Allocation, Site, Structure

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model


class Overlap:
    def __init__(self, before: Model, keys: frozenset[str], may_lump: bool) -> None:
        self._before = before
        self._keys = keys
        self._may_lump = may_lump
        self._lumped: bool | None = None
        self._shared: dict[tuple[str, str], isl.Map | None] = {}

    def includes(self, allocation: Allocation) -> bool:
        return allocation.parameter is not None and allocation.parameter.key in self._keys

    def members(self, structure: Structure) -> list[Allocation]:
        arguments = (structure.allocations.get(variable) for variable in structure.parameters)
        return [each for each in arguments if each and self.includes(each)]

    def partners(self, structure: Structure, allocation: Allocation) -> list[Allocation]:
        return (
            [each for each in self.members(structure) if each is not allocation]
            if self.includes(allocation)
            else []
        )

    def is_lumped(self, allocation: Allocation) -> bool:
        """Whether the argument is modelled as part of one memory, in which every store may change every cell.

        That is much cheaper than following each pair of cells, but needs the stores to keep their order.
        """
        if not (self._may_lump and self.includes(allocation)):
            return False
        if self._lumped is None:
            self._lumped = True
            members = self.members(self._before.structure)
            written = [
                each for each in members if any(isinstance(at.statement, Store) for at in each.accesses)
            ]
            asked = ((first, second) for first in written for second in members if first is not second)
            self._lumped = any(self.shared_cells(*pair) is not None for pair in asked)
        return self._lumped

    @property
    def did_lump(self) -> bool:
        return bool(self._lumped)

    def shared_cells(self, first: Allocation, second: Allocation) -> isl.Map | None:
        """From the cells of one argument to those of another that may be the same, or `None` if none may."""
        if not (self.includes(first) and self.includes(second)):
            return None
        keys = (first.key, second.key)
        if keys not in self._shared:
            before = self._before
            left, right = (before.structure.allocations[before.inputs[key].variable] for key in keys)
            shared = pairs(before.places.extent(left, 0), before.places.extent(right, 0))
            # Finding the races may itself ask what overlaps. It then gets the answer that is always safe.
            self._shared[keys], self._shared[keys[::-1]] = shared, shared.reverse()
            for undefined in races.undefined_overlaps(before, left, right):
                shared = shared.subtract(undefined).coalesce()
            possible = before.context.possible(shared.wrap())
            self._shared[keys] = shared if possible else None
            self._shared[keys[::-1]] = shared.reverse() if possible else None
        return self._shared[keys]

    def copies_alike(self, store: Site, *ends: tuple[Allocation, isl.Map]) -> bool:
        """Whether any two pairs of cells that one run of this copy joins are also joined by one of *before*.

        If the views meet at one position they then meet at all, or *before* is undefined.
        """
        before = self._before
        (first, written), (second, read) = ends
        left, right = (
            before.structure.allocations[before.inputs[each.key].variable] for each in (first, second)
        )
        rest = _joined_together(store, written, read)
        for site, mine, theirs in races.copies_between(before, left, right):
            rest = rest.subtract(_joined_together(site, mine, theirs))
        return not before.context.possible(rest.wrap())


def _joined_together(store: Site, first: isl.Map, second: isl.Map) -> isl.Map:
    assert isinstance(store.statement, Store)
    runs = outer_domain(
        first.flat_range_product(second), store.scope.depth - store.statement.array.array.rank
    )
    return runs.reverse().apply_range(runs)
