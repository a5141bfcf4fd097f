"""Gives each iteration of a loop its own copy of a scratch buffer, so that the iterations become independent.

This is array privatisation, done on the guess that an iteration reads only cells that it has written. A wrong
guess reads poison where the original reads a value, and nothing else changes. Poison spreads to all that is
computed from it and cannot steer a run. So a run that ends without a fault and shows no poison is the run
of the original; any other says nothing.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from semantics.core.expressions import Var
from semantics.core.program import (
    Allocate,
    Block,
    Clone,
    Collapse,
    Copy,
    Free,
    Function,
    Load,
    Loop,
    Origin,
    Statement,
    Storage,
    Store,
    View,
)
from semantics.core.traversal import blocks, operands, with_blocks
from semantics.core.types import Array
from semantics.interpreter.outcome import Run

_PRIVATE = Origin("a private copy", 0)
_MOST_CELLS = 4096
_CELLS_PER_WRITE = 4
"""A buffer of which an iteration writes less than this share is no scratch space."""

_Path = tuple[Statement, ...]
"""The loops and branches around a statement, outermost first, and then the statement."""


@dataclass(slots=True, eq=False)
class _Candidate:
    allocation: Allocate
    cells: int
    depth: int
    uses: list[_Path] = field(default_factory=list)
    """Those of the buffer and of its views, from the block that allocates it."""
    frees: list[Free] = field(default_factory=list)
    pinned: bool = False
    """Whether its identity or its lifetime may matter."""

    def note(self, path: _Path) -> None:
        statement, inner = path[-1], path[self.depth :]
        if isinstance(statement, Free) and len(inner) == 1 and statement.array is self.allocation.result:
            self.frees.append(statement)
            return
        self.uses.append(inner)
        stores_array = isinstance(statement, Store) and isinstance(statement.value.type, Array)
        plain = isinstance(statement, Load | Store | Copy | Clone | View | Collapse) and not stores_array
        self.pinned |= bool(self.frees) or not plain

    def home(self) -> Loop | None:
        """The innermost loop that holds all uses. None around it is parallel: there, sharing is a race."""
        found = None
        for depth, around in enumerate(() if self.pinned else zip(*self.uses, strict=False), 1):
            first = around[0]
            if any(each is not first for each in around):
                break
            if isinstance(first, Loop):
                writes = sum(_writes(path[depth:]) for path in self.uses)
                if any(axis.parallel for axis in first.axes) or writes * _CELLS_PER_WRITE < self.cells:
                    break
                found = first
        return found


def _writes(path: _Path) -> int:
    """An estimate of how many cells a statement writes in all iterations of the loops on its path."""
    trips = [
        len(range(axis.lower, min(axis.upper, axis.lower + _MOST_CELLS)))
        if isinstance(axis.lower, int) and isinstance(axis.upper, int)
        else _MOST_CELLS
        for each in path
        if isinstance(each, Loop)
        for axis in each.axes
    ]
    return math.prod(trips) * {Store: 1, Copy: _MOST_CELLS}.get(type(path[-1]), 0)


def _paths(block: Block, around: _Path = ()) -> Iterator[_Path]:
    for statement in block.statements:
        yield (path := (*around, statement))
        for inner in blocks(statement):
            yield from _paths(inner, path)


def _candidates(function: Function) -> list[_Candidate]:
    owners: dict[Var, _Candidate] = {}
    passed_on: list[Var] = [*function.body.results]
    for path in _paths(function.body):
        statement = path[-1]
        if isinstance(statement, Allocate):
            sizes = [size for size in statement.sizes if isinstance(size, int) and size > 0]
            if len(sizes) == len(statement.sizes) and math.prod(sizes) <= _MOST_CELLS:
                owners[statement.result] = _Candidate(statement, math.prod(sizes), len(path) - 1)
        elif blocks(statement):
            passed_on += operands(statement)
        elif owners:
            for operand in filter(owners.__contains__, operands(statement)):
                owners[operand].note(path)
                if isinstance(statement, View | Collapse):
                    owners[statement.result] = owners[operand]
    for array in filter(owners.__contains__, passed_on):
        owners[array].pinned = True
    return list(dict.fromkeys(owners.values()))


@lru_cache(maxsize=4)
def privatised(function: Function) -> Function | None:
    """`None` if the function has no scratch buffer. The buffer itself stays, to be freed or to leak."""
    private: dict[Statement, list[Statement]] = defaultdict(list)
    renamed: dict[Statement, Statement] = {}
    for candidate in _candidates(function):
        if home := candidate.home():
            allocation = candidate.allocation
            private[home].append(replace(allocation, origin=_PRIVATE, storage=Storage.VALUE))
            unused = Var(allocation.result.type, allocation.result.name)
            renamed[allocation] = replace(allocation, result=unused)
            renamed.update({free: replace(free, array=unused) for free in candidate.frees})

    def rebuilt(block: Block, first: Sequence[Statement] = ()) -> Block:
        return Block((*first, *map(rewritten, block.statements)), block.results)

    def rewritten(statement: Statement) -> Statement:
        first = private.get(statement, ())
        return renamed.get(statement) or with_blocks(statement, lambda block: rebuilt(block, first))

    return replace(function, body=rebuilt(function.body)) if private else None


def as_original(run: Run) -> Run | None:
    """The run of the original, if this run of the privatised function tells it."""
    shown = (*run.results, *run.final.values(), *(each for event in run.events for each in event.operands))
    if not run.completed or any(each.poison.any() for each in shown if each is not None):
        return None
    return replace(run, allocations=tuple(each for each in run.allocations if each.origin != _PRIVATE))
