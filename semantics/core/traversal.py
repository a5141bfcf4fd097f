"""Walking and rewriting core statements without naming each kind."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from functools import cache
from typing import Any, TypeVar

from semantics.core.expressions import Expr, Term, Var, substitute, variables
from semantics.core.program import Axis, Block, Event, If, Loop, Statement, ViewAxis, While

_Node = TypeVar("_Node")
_NOT_OPERANDS = frozenset({"origin", "result", "results", "carried", "variable", "contents", "flags"})


def blocks(statement: Statement) -> tuple[Block, ...]:
    if isinstance(statement, Loop | While):
        return (statement.body,)
    return (statement.then, statement.otherwise) if isinstance(statement, If) else ()


def walk(block: Block) -> Iterator[Statement]:
    """Every statement at any depth, in the order of the text."""
    for statement in block.statements:
        yield statement
        for inner in blocks(statement):
            yield from walk(inner)


def results(statement: Statement) -> tuple[Var, ...]:
    if isinstance(statement, Loop | While | If | Event):
        return statement.results
    result = getattr(statement, "result", None)
    return () if result is None else (result,)


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))


def operands(statement: Statement) -> list[Var]:
    """The variables that the statement itself reads, with the results of its blocks."""
    found: list[Var] = []
    _collect_fields(statement, found)
    return found


def _collect_fields(node: Statement | Axis | ViewAxis, found: list[Var]) -> None:
    kind: Any = type(node)
    for name in _field_names(kind):
        if name not in _NOT_OPERANDS:
            _collect(getattr(node, name), found)


def _collect(part: object, found: list[Var]) -> None:
    if isinstance(part, Var):
        found.append(part)
    elif isinstance(part, tuple):
        for each in part:
            _collect(each, found)
    elif isinstance(part, Term):
        found.extend(variables(part))
    elif isinstance(part, Block):
        found.extend(part.results)
    elif isinstance(part, Axis | ViewAxis):
        _collect_fields(part, found)


def rename(node: _Node, names: Mapping[Var, Expr]) -> _Node:
    """A copy of a statement or block with variables replaced, where they are defined and where used."""
    return _renamed(node, names)  # type: ignore[no-any-return]


def _renamed(part: Any, names: Mapping[Var, Expr]) -> Any:
    if isinstance(part, Var | Term):
        return substitute(part, names)
    if isinstance(part, tuple):
        return tuple([_renamed(each, names) for each in part])
    if isinstance(part, _COMPOUND):
        kind: Any = type(part)
        return kind(*[_renamed(getattr(part, name), names) for name in _field_names(kind)])
    return part


_COMPOUND = Statement | Block | Axis | ViewAxis


def with_blocks(statement: Statement, change: Callable[[Block], Block]) -> Statement:
    """The statement with `change` applied to each block directly inside it."""
    if isinstance(statement, Loop | While):
        return replace(statement, body=change(statement.body))
    if isinstance(statement, If):
        return replace(statement, then=change(statement.then), otherwise=change(statement.otherwise))
    return statement
