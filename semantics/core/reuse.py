"""Removes the clones of tensors that nothing reads again.

The lowering gives every tensor update a fresh array, so a tiled loop copies its whole result once per tile.
Updating in place saves the interpreter that work and the prover a recurrence of copies.

`b = Clone(a)` may become `b = a` when `a` is a whole value array made in the same block, and no later
statement or result of the block uses anything that may share cells with `a`. A loop or a branch that only
ever updates an array in this way gets one clone in front, which the enclosing block may remove in turn.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from semantics.core.expressions import Var
from semantics.core.program import (
    Allocate,
    Apply,
    Block,
    Clone,
    Collapse,
    Function,
    If,
    Inspect,
    Loop,
    Reinterpret,
    Statement,
    Storage,
    Store,
    View,
    Watch,
    While,
)
from semantics.core.traversal import operands, rename, walk
from semantics.core.types import Array


def reuse_storage(function: Function) -> Function:
    if not any(_is_value_clone(statement) for statement in walk(function.body)):
        return function
    reuse = _Reuse()
    body = reuse.block(function.body).block
    return replace(function, body=rename(body, {old: reuse.current(old) for old in reuse.merged}))


def _is_value_clone(statement: Statement) -> bool:
    return isinstance(statement, Clone) and statement.storage is Storage.VALUE and not statement.read_only


@dataclass(frozen=True, slots=True)
class _Rewritten:
    block: Block
    last_use: dict[Var, Statement | None]
    """For each array, the last statement that may touch its cells; `None` if the block's results may."""


class _Reuse:
    def __init__(self) -> None:
        self.merged: dict[Var, Var] = {}
        self._shares: dict[Var, frozenset[Var]] = {}
        self._pinned: set[Var] = set()

    def current(self, array: Var) -> Var:
        while array in self.merged:
            array = self.merged[array]
        return array

    def _roots(self, *values: Var) -> set[Var]:
        """The arrays whose cells these values may refer to."""
        found: set[Var] = set()
        for value in values:
            if isinstance(value.type, Array):
                array = self.current(value)
                found.add(array)
                found.update(map(self.current, self._shares.get(array, ())))
        return found

    def block(self, block: Block) -> _Rewritten:
        statements: list[Statement] = []
        last_use: dict[Var, Statement | None] = {}
        for original in block.statements:
            for statement, used in self._statement(original):
                statements.append(statement)
                last_use.update(dict.fromkeys(used, statement))
        last_use.update(dict.fromkeys(self._roots(*block.results)))

        owned: set[Var] = set()
        kept: list[Statement] = []
        for statement in statements:
            if isinstance(statement, Allocate | Clone) and statement.storage is Storage.VALUE:
                if isinstance(statement, Clone):
                    source = self.current(statement.source)
                    if source in owned and self._consumes(statement, source, last_use):
                        self.merged[statement.result] = source
                        last_use[source] = last_use.get(statement.result, statement)
                        continue
                if isinstance(statement, Allocate) or not statement.read_only:
                    owned.add(statement.result)
            kept.append(statement)
        return _Rewritten(Block(tuple(kept), block.results), last_use)

    def _consumes(self, clone: Clone, source: Var, last_use: dict[Var, Statement | None]) -> bool:
        unpinned = source not in self._pinned and clone.result not in self._pinned
        return unpinned and _is_value_clone(clone) and last_use.get(source) is clone

    def _statement(self, statement: Statement) -> list[tuple[Statement, set[Var]]]:
        """What replaces the statement, each with the arrays that it may touch."""
        match statement:
            case Loop() | While():
                return self._loop(statement)
            case If():
                return self._branch(statement)
            case Inspect():
                return [(statement, set())]
        used = self._roots(*operands(statement))
        match statement:
            case View() | Collapse() | Reinterpret() | Apply() if used:
                self._shares[statement.result] = frozenset(used)
            case Watch():
                self._pinned |= used
            case Store():
                self._pinned |= self._roots(statement.value)
        return [(statement, used)]

    def _update(self, inner: _Rewritten, position: int) -> Clone | None:
        """The clone that makes a result of the block, if it is the last use of its source there."""
        results = inner.block.results
        result = self.current(results[position])
        if result in self._roots(*results[:position], *results[position + 1 :]):
            return None
        for statement in inner.block.statements:
            if isinstance(statement, Clone) and statement.result is result:
                source = self.current(statement.source)
                return statement if self._consumes(statement, source, inner.last_use) else None
        return None

    def _loop(self, loop: Loop | While) -> list[tuple[Statement, set[Var]]]:
        inner = self.block(loop.body)
        first = len(loop.body.results) - len(loop.carried)
        updates = {}
        for slot, current in enumerate(loop.carried):
            clone = self._update(inner, first + slot)
            if clone is not None and self.current(clone.source) is current:
                updates[slot] = clone
        emitted: list[tuple[Statement, set[Var]]] = []
        for slot, clone in updates.items():
            storage, initial = loop.results[slot], loop.initial[slot]
            self.merged[clone.result] = self.merged[loop.carried[slot]] = storage
            emitted.append((Clone(loop.origin, storage, initial), self._roots(initial)))
        body = _without(inner.block, set(updates.values()), {first + slot for slot in updates})
        carried, initial_values, results = (
            _drop(values, set(updates)) for values in (loop.carried, loop.initial, loop.results)
        )
        passed = frozenset(self._roots(*initial_values, *body.results))
        self._shares.update(dict.fromkeys(results, passed))
        if self._pinned.intersection(carried):
            self._pinned |= passed
        rewritten = replace(loop, body=body, carried=carried, initial=initial_values, results=results)
        return [*emitted, (rewritten, self._roots(*inner.last_use, *initial_values))]

    def _branch(self, branch: If) -> list[tuple[Statement, set[Var]]]:
        arms = [self.block(branch.then), self.block(branch.otherwise)]
        emitted: list[tuple[Statement, set[Var]]] = []
        moved: dict[Var, Var] = {}
        removed: set[Clone] = set()
        slots: set[int] = set()
        for slot, storage in enumerate(branch.results):
            clones = [self._update(arm, slot) for arm in arms]
            sources = {
                self.current(clone.source if clone else arm.block.results[slot])
                for arm, clone in zip(arms, clones, strict=True)
            }
            if any(clones) and len(sources) == 1 and (source := sources.pop()) not in moved:
                moved[source] = storage
                slots.add(slot)
                removed.update(filter(None, clones))
                self.merged.update({clone.result: storage for clone in clones if clone})
                emitted.append((Clone(branch.origin, storage, source), self._roots(source)))
        then, otherwise = (_without(arm.block, removed, slots) for arm in arms)
        if moved:
            # The arms now read the copy. Views taken before the branch still read the original.
            names = {old: moved[self.current(old)] for old in self.merged if self.current(old) in moved}
            then, otherwise = (rename(arm, names | moved) for arm in (then, otherwise))
            inside = [statement for arm in (then, otherwise) for statement in walk(arm)]
            made = {statement.result for statement in inside if isinstance(statement, View | Collapse)}
            values = [value for each in inside for value in operands(each) if value not in made]
            used = self._roots(*values, *then.results, *otherwise.results, *moved.values())
        else:
            used = self._roots(*arms[0].last_use, *arms[1].last_use)
        results = _drop(branch.results, slots)
        passed = frozenset(self._roots(*then.results, *otherwise.results, *moved.values()))
        self._shares.update(dict.fromkeys(results, passed))
        return [*emitted, (replace(branch, then=then, otherwise=otherwise, results=results), used)]


def _drop(values: tuple[Var, ...], positions: set[int]) -> tuple[Var, ...]:
    return tuple(value for position, value in enumerate(values) if position not in positions)


def _without(block: Block, clones: set[Clone], results: set[int]) -> Block:
    return Block(
        tuple(each for each in block.statements if each not in clones), _drop(block.results, results)
    )
