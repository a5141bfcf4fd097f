"""Proves two functions equal when they take the same steps in the same order, whatever those steps are.

Both sides are numbered together: equal computations on equal numbers get equal numbers. Statements with an
effect must correspond one to one. Others may be moved, merged or dropped, but one that can fault needs a twin
in the same block of *before*, or in one around it. By induction over the run, both sides are then always in
the same state, and *after* faults only where *before* does.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Hashable, Iterator
from dataclasses import fields, is_dataclass
from itertools import zip_longest

import numpy as np

from semantics.core.expressions import Var
from semantics.core.pair import Pair
from semantics.core.primitives import ROUNDING_FLAGS
from semantics.core.program import (
    Apply,
    Block,
    Collapse,
    Constant,
    Inspect,
    Let,
    Load,
    Loop,
    Parameter,
    Property,
    Reinterpret,
    Require,
    Statement,
    Table,
    View,
    While,
)
from semantics.core.traversal import blocks, results, walk
from semantics.core.types import INDEX

_NO_MEANING = frozenset({"origin", "message", "shown"})
_BINDINGS = frozenset({"result", "results", "carried", "variable"})
_Faults = ChainMap[int, None]


def in_lockstep(pair: Pair) -> bool:
    sides = (pair.before, pair.after)
    if [_signature(each) for each in pair.before.parameters] != [
        _signature(each) for each in pair.after.parameters
    ]:
        return False
    statements = (each for side in sides for each in walk(side.body))
    addresses = any(isinstance(each, Inspect) and each.property is Property.ADDRESS for each in statements)
    before = _Numbering(addresses)
    after = _Numbering(addresses, before)
    _bind(before, after, *([each.variable for each in side.parameters] for side in sides))
    return _same_block(before, after, pair.before.body, pair.after.body, ChainMap())


def _signature(parameter: Parameter) -> Hashable:
    return parameter.passing, parameter.shape, parameter.strides, parameter.offset


class _Numbering:
    def __init__(self, takes_addresses: bool, before: _Numbering | None = None) -> None:
        self.takes_addresses = takes_addresses
        self.before = before
        self.table: dict[Hashable, int] = before.table if before else {}
        self.flags: dict[Hashable, list[frozenset[str]]] = {}
        self.numbers: dict[Var, int] = {}
        self.memory = 0
        """Changes with every effect, and at the start of every block."""

    def number(self, key: Hashable) -> int:
        return self.table.setdefault(key, len(self.table))

    def key(self, part: object) -> Hashable:
        if isinstance(part, Var):
            return self.numbers[part]
        if isinstance(part, tuple):
            return tuple([self.key(each) for each in part])
        if isinstance(part, np.ndarray):
            return part.shape, repr(part.tolist()) if part.dtype.hasobject else part.tobytes()
        if type(part) is int:
            return self.number((INDEX, part))
        if isinstance(part, Block):
            return None
        if is_dataclass(part):
            names = [each.name for each in fields(part) if each.name not in _NO_MEANING]
            values = [(name in _BINDINGS, getattr(part, name)) for name in names]
            return type(part).__name__, *[
                _types(value) if bound else self.key(value) for bound, value in values
            ]
        assert isinstance(part, Hashable)
        return part

    def _flagged(self, operation: Hashable, flags: frozenset[str]) -> int:
        """An operation of *after* with fewer flags than one of *before* refines it, so may stand for it."""
        if self.before is None:
            self.flags.setdefault(operation, []).append(flags)
        else:
            offered = self.before.flags.get(operation, [])
            flags = flags if flags in offered else next((more for more in offered if flags <= more), flags)
        return self.number((operation, flags))

    def effects(self, block: Block, faults: _Faults | dict[int, None]) -> Iterator[Statement]:
        """Numbers the statements up to each one with an effect, and collects those that can fault."""
        for statement in block.statements:
            match statement:
                case Constant(result=result, value=value):
                    self.numbers[result] = self.number((result.type, value))
                case Apply(result=result, primitive=primitive, operands=operands, flags=flags):
                    operation = (primitive, result.type, self.key(operands), flags & ROUNDING_FLAGS)
                    self.numbers[result] = self._flagged(operation, flags)
                case Table() if self.takes_addresses:
                    # An address tells apart two tables that have the same contents.
                    yield statement
                case Inspect() | Table() | Let(affine=True):
                    self.numbers[statement.result] = self.number(self.key(statement))
                case Require():
                    faults[self.number(self.key(statement))] = None
                case Let() | View() | Collapse() | Reinterpret() | Load():
                    state = self.memory if isinstance(statement, Load) else None
                    self.numbers[statement.result] = self.number((self.key(statement), state))
                    faults[self.numbers[statement.result]] = None
                case _:
                    yield statement


def _types(bound: Var | tuple[Var, ...]) -> Hashable:
    return bound.type if isinstance(bound, Var) else tuple(each.type for each in bound)


def _bind(before: _Numbering, after: _Numbering, mine: list[Var], theirs: list[Var]) -> None:
    """Gives corresponding variables, and the state of memory, numbers that nothing else has."""
    for left, right in zip(mine, theirs, strict=True):
        before.numbers[left] = after.numbers[right] = before.number(object())
    before.memory = after.memory = before.number(object())


def _arguments(statement: Statement) -> list[Var]:
    counters = [axis.variable for axis in statement.axes] if isinstance(statement, Loop) else []
    return [*counters, *statement.carried] if isinstance(statement, Loop | While) else []


def _same_block(before: _Numbering, after: _Numbering, mine: Block, theirs: Block, outer: _Faults) -> bool:
    allowed, needed = outer.new_child(), dict[int, None]()
    for left, right in zip_longest(before.effects(mine, allowed), after.effects(theirs, needed)):
        if left is None or right is None or before.key(left) != after.key(right):
            return False
        for inner in zip(blocks(left), blocks(right), strict=True):
            _bind(before, after, _arguments(left), _arguments(right))
            if not _same_block(before, after, *inner, allowed):
                return False
        _bind(before, after, list(results(left)), list(results(right)))
    return before.key(mine.results) == after.key(theirs.results) and all(each in allowed for each in needed)
