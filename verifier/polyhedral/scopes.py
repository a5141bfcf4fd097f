"""The static structure of an elementary program: where each value is defined and each array is touched."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from semantics.core.expressions import Var
from semantics.core.program import (
    Allocate,
    Apply,
    Block,
    Collapse,
    Free,
    If,
    Inspect,
    Load,
    Loop,
    Parameter,
    Property,
    Reinterpret,
    Statement,
    Store,
    Table,
    UnsupportedError,
    View,
)
from semantics.core.traversal import results
from semantics.core.types import Array
from verifier.polyhedral.elementary import Elementary


@dataclass(eq=False, slots=True)
class Scope:
    """A block. Its instances are the values of the counters of the `depth` loop axes around it."""

    block: Block
    depth: int
    site: Site | None
    """Where the loop or branch that holds the block stands."""
    sites: list[Site] = field(default_factory=list)

    @property
    def owner(self) -> Statement | None:
        return self.site.statement if self.site else None

    def ancestry(self) -> Iterator[Scope]:
        scope = self
        while scope.site is not None:
            yield scope
            scope = scope.site.scope


@dataclass(eq=False, slots=True)
class Site:
    statement: Statement
    scope: Scope
    position: int
    order: int
    """The statement's place in the whole text."""
    inner: tuple[Scope, ...] = ()

    def ancestry(self) -> Iterator[Site]:
        site: Site | None = self
        while site is not None:
            yield site
            site = site.scope.site


@dataclass(eq=False, slots=True)
class Allocation:
    """A parameter's cells, or all the allocations that one statement makes."""

    variable: Var
    parameter: Parameter | None
    site: Site | None
    carried: bool = False
    """Whether a loop may carry it out of the iteration that made it. Its cells then start with the counters
    of that iteration."""
    accesses: list[Site] = field(default_factory=list)
    """The loads, stores and frees that may touch it."""

    @property
    def key(self) -> str:
        return self.parameter.key if self.parameter else self.variable.name

    @property
    def depth(self) -> int:
        return self.site.scope.depth if self.site else 0

    @property
    def shared_depth(self) -> int:
        """Two accesses can only meet in a cell if they agree on this many counters."""
        return 0 if self.carried else self.depth

    @property
    def prefix(self) -> int:
        return self.depth if self.carried else 0


class Structure:
    def __init__(self, program: Elementary) -> None:
        self.sites: list[Site] = []
        self.site_of: dict[Statement, Site] = {}
        self.definition: dict[Var, Site] = {}
        self.scope_of: dict[Var, Scope] = {}
        self.allocations: dict[Var, Allocation] = {program.world: Allocation(program.world, None, None)}
        self.parameters = {each.variable: each for each in program.function.parameters}
        self._flows: dict[Var, list[Var]] = defaultdict(list)
        self._roots: dict[Var, list[Allocation]] = {}
        self._carried: list[Var] = []
        self.takes_addresses = self.reinterprets = False
        for variable, parameter in self.parameters.items():
            if isinstance(variable.type, Array):
                self.allocations[variable] = Allocation(variable, parameter, None)
        self.top = self._scope(program.body, 0, None)
        self.scope_of.update(dict.fromkeys((*self.parameters, program.world), self.top))
        for site in self.sites:
            if isinstance(site.statement, Load | Store | Free):
                for allocation in self.roots(site.statement.array):
                    allocation.accesses.append(site)
        for variable in self._carried:
            for allocation in self.roots(variable):
                allocation.carried |= allocation.depth >= self.scope_of[variable].depth

    def _scope(self, block: Block, depth: int, parent: Site | None) -> Scope:
        scope = Scope(block, depth, parent)
        for position, statement in enumerate(block.statements):
            site = self.site_of[statement] = Site(statement, scope, position, len(self.sites))
            self.sites.append(site)
            scope.sites.append(site)
            for result in results(statement):
                self.definition[result], self.scope_of[result] = site, scope
            self._note(site)
        return scope

    def _note(self, site: Site) -> None:
        depth = site.scope.depth
        match statement := site.statement:
            case Allocate() | Table():
                self.allocations[statement.result] = Allocation(statement.result, None, site)
            case View() | Collapse() | Reinterpret():
                self._flows[statement.result].append(statement.source)
                self.reinterprets |= isinstance(statement, Reinterpret)
            case Apply() if isinstance(statement.result.type, Array):
                self._flows[statement.result] += statement.operands[1:]
            case Inspect(property=Property.ADDRESS):
                self.takes_addresses = True
            case Load() | Store() if isinstance(statement.array.array.element, Array):
                raise UnsupportedError("a memref is kept in memory", statement.origin)
            case If(_, _, then, otherwise, merged):
                site.inner = (self._scope(then, depth, site), self._scope(otherwise, depth, site))
                for result, *arms in zip(merged, then.results, otherwise.results, strict=True):
                    self._flows[result] += arms
            case Loop(_, axes, body, carried, initial, final):
                site.inner = (inner := self._scope(body, depth + len(axes), site),)
                for variable in (*carried, *(axis.variable for axis in axes)):
                    self.definition[variable], self.scope_of[variable] = site, inner
                for variable, result, *values in zip(carried, final, initial, body.results, strict=True):
                    self._flows[variable] += values
                    self._flows[result].append(variable)
                    if isinstance(variable.type, Array):
                        self._carried.append(variable)

    def roots(self, array: Var) -> list[Allocation]:
        """The allocations that an array may be a view of."""
        if array not in self._roots:
            found = map(self.allocations.get, self._ancestors(array))
            self._roots[array] = [each for each in found if each is not None]
        return self._roots[array]

    def may_be_shifted(self, array: Var) -> bool:
        """Whether the array's aligned pointer may differ from that of its allocation."""
        makers = (
            self.definition[each].statement for each in self._ancestors(array) if each in self.definition
        )
        return any(isinstance(each, Reinterpret) and each.byte_shift not in (None, 0) for each in makers)

    def _ancestors(self, array: Var) -> list[Var]:
        seen, pending = {array: None}, [array]
        while pending:
            fresh = [each for each in self._flows.get(pending.pop(), ()) if each not in seen]
            seen.update(dict.fromkeys(fresh))
            pending += fresh
        return list(seen)
