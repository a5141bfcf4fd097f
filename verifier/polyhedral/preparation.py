"""Rewrites of a whole function that bring it within reach of the model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from semantics.core.expressions import Expr, Var
from semantics.core.primitives import LICENCE_FLAGS
from semantics.core.program import (
    Apply,
    Block,
    Constant,
    Function,
    If,
    Inspect,
    Loop,
    Property,
    Statement,
    While,
)
from semantics.core.traversal import rename, results, walk, with_blocks
from semantics.core.types import BOOL, INDEX, Type

_FUSED = ("addf", "mulf", "fma")
_MOST_UNROLLED = 16


def unfused(before: Function, after: Function) -> Function:
    """*After*, with each `fma` as a product and a sum that may be contracted, if *before* has only those.

    That gives *after* more possible results, so a proof about it holds for the original.
    """
    floats = [each for each in walk(before.body) if isinstance(each, Apply) and each.primitive in _FUSED]
    if not floats or any(each.primitive == "fma" or "contract" not in each.flags for each in floats):
        return after

    def split(old: Statement) -> list[Statement]:
        if not (isinstance(old, Apply) and old.primitive == "fma" and old.flags <= LICENCE_FLAGS):
            return [with_blocks(old, block)]
        term, flags = Var(old.result.type), old.flags | {"contract"}
        multiply = Apply(old.origin, term, "mulf", old.operands[:2], flags)
        return [multiply, Apply(old.origin, old.result, "addf", (old.operands[2], term), flags)]

    def block(old: Block) -> Block:
        return Block(tuple(new for each in old.statements for new in split(each)), old.results)

    return replace(after, body=block(after.body))


def unroll_bookkeeping(function: Function) -> Function:
    """Unrolls the short loops over integers of a function that compares addresses.

    Which buffer such code frees is then a function of the loop counters, not the outcome of a recurrence.
    """
    if not any(
        isinstance(each, Inspect) and each.property is Property.ADDRESS for each in walk(function.body)
    ):
        return function
    return replace(function, body=_unrolled(function.body))


def _unrolled(block: Block) -> Block:
    statements: list[Statement] = []
    names: dict[Var, Expr] = {}
    for original in block.statements:
        statement = rename(original, names) if names else original
        points = _short_range(statement) if isinstance(statement, Loop) else None
        if points is None or not isinstance(statement, Loop):
            statements.append(with_blocks(statement, _unrolled))
            continue
        state = statement.initial
        for point in points:
            counters = [Var(axis.variable.type) for axis in statement.axes]
            statements += [Constant(statement.origin, *each) for each in zip(counters, point, strict=True)]
            fresh: dict[Var, Expr] = {old: Var(old.type, old.name) for old in _defined(statement.body)}
            fresh.update(zip((axis.variable for axis in statement.axes), counters, strict=True))
            fresh.update(zip(statement.carried, state, strict=True))
            body = rename(statement.body, fresh)
            body = _unrolled(_with_bounds(body, dict(zip(counters, point, strict=True))))
            statements += body.statements
            state = body.results
        names.update(zip(statement.results, state, strict=True))
    return Block(tuple(statements), rename(block.results, names))


def _with_bounds(block: Block, values: dict[Var, int]) -> Block:
    def known(statement: Statement) -> Statement:
        statement = with_blocks(statement, lambda inner: _with_bounds(inner, values))
        if not isinstance(statement, Loop):
            return statement
        return replace(statement, axes=rename(statement.axes, values))

    return Block(tuple(map(known, block.statements)), block.results)


def _defined(block: Block) -> Iterator[Var]:
    for statement in walk(block):
        yield from results(statement)
        if isinstance(statement, Loop | While):
            yield from statement.carried
        if isinstance(statement, Loop):
            yield from (axis.variable for axis in statement.axes)


def _short_range(loop: Loop) -> list[tuple[int, ...]] | None:
    ranges = []
    count = 1
    for axis in loop.axes:
        lower, upper, step = axis.lower, axis.upper, axis.step
        if axis.parallel or not (isinstance(lower, int) and isinstance(upper, int) and isinstance(step, int)):
            return None
        count *= max(upper - lower, 1)
        if step < 1 or count > _MOST_UNROLLED:
            return None
        ranges.append(range(lower, upper, step))
    types: set[Type] = {value.type for each in walk(loop.body) for value in results(each)}
    deep = sum(isinstance(each, Loop) for each in walk(loop.body)) > 2
    return list(product(*ranges)) if types <= {BOOL, INDEX} and not deep else None


def forked(function: Function, choice: Var) -> Function:
    """Moves all that follows a choice between arrays into both its arms, where the array is known."""

    def block(old: Block) -> Block:
        for position, statement in enumerate(old.statements):
            if choice in results(statement):
                fork = _fork(statement, Block(old.statements[position + 1 :], old.results))
                return Block((*old.statements[:position], fork), fork.results)
        return Block(tuple(with_blocks(each, block) for each in old.statements), old.results)

    return replace(function, body=block(function.body))


def _fork(choice: Statement, rest: Block) -> If:
    if isinstance(choice, Apply):
        condition, then, otherwise = choice.operands
        choice = If(choice.origin, condition, Block((), (then,)), Block((), (otherwise,)), (choice.result,))
    assert isinstance(choice, If)
    arms = []
    for value, arm in ((1, choice.then), (0, choice.otherwise)):
        names: dict[Var, Expr] = {old: Var(old.type, old.name) for old in _defined(rest)}
        names.update(zip(choice.results, arm.results, strict=True))
        known = Constant(choice.origin, Var(BOOL), value)
        if isinstance(choice.condition, Var) and choice.condition.type == BOOL:
            names[choice.condition] = known.result
        tail = rename(rest, names)
        arms.append(Block((*arm.statements, known, *tail.statements), tail.results))
    merged = tuple(Var(each.type, each.name) for each in rest.results)
    return If(choice.origin, choice.condition, arms[0], arms[1], merged)
