"""What can be told about a function without running it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from semantics.core.expressions import Expr, Term, Var, variables
from semantics.core.program import (
    Apply,
    Block,
    Collapse,
    Copy,
    Event,
    Free,
    Function,
    If,
    Inspect,
    Let,
    Loop,
    Origin,
    Property,
    Reinterpret,
    Statement,
    Store,
    View,
    While,
)
from semantics.core.traversal import operands, results, walk
from semantics.core.types import Float


def _flows(statement: Statement) -> Iterator[tuple[Var, Var]]:
    """Each variable that the statement defines by passing on another, with that other."""
    sources: Sequence[Sequence[Var]]
    match statement:
        case View() | Collapse() | Reinterpret():
            yield statement.result, statement.source
        case Apply(primitive="select"):
            yield from ((statement.result, each) for each in statement.operands[1:])
        case Let(value=Var() as source):
            yield statement.result, source
        case If():
            for block in (statement.then, statement.otherwise):
                yield from zip(statement.results, block.results, strict=True)
        case Loop() | While():
            sources = statement.initial, statement.body.results[isinstance(statement, While) :]
            for source_list in sources:
                yield from zip(statement.carried, source_list, strict=True)
            yield from zip(statement.results, statement.carried, strict=True)


def _closure(start: set[Var], edges: dict[Var, list[Var]]) -> set[Var]:
    found, pending = set(start), list(start)
    while pending:
        fresh = set(edges.get(pending.pop(), ())) - found
        found |= fresh
        pending.extend(fresh)
    return found


def written_arrays(loop: Loop) -> frozenset[Var]:
    """The arrays from outside the loop through whose views it may write or free."""
    sources: dict[Var, list[Var]] = defaultdict(list)
    targets: set[Var] = set()
    inside: set[Var] = set()
    for statement in walk(Block((loop,))):
        inside.update(results(statement))
        for result, source in _flows(statement):
            sources[result].append(source)
        match statement:
            case Store(array=target) | Free(array=target) | Copy(target=target):
                targets.add(target)
            case Event():
                targets.update(statement.operands[position] for position in statement.written)
    return frozenset(_closure(targets, sources) - inside - sources.keys())


def exposes_nan_bits(statement: Statement) -> Var | None:
    """The float whose sign or bits the statement turns into something that is observed exactly."""
    if not isinstance(statement, Apply):
        return None
    if statement.primitive == "bitcast" and isinstance(statement.operands[0].type, Float):
        return statement.operands[0]
    return statement.operands[1] if statement.primitive == "copysign" else None


def may_expose_nan_bits(function: Function) -> bool:
    return any(
        exposes_nan_bits(each) or (isinstance(each, Reinterpret) and each.byte_shift is not None)
        for each in walk(function.body)
    )


def raw_address_use(function: Function) -> Origin | None:
    """An op that does more with an address than pass it on or compare it with another for equality."""
    statements = list(walk(function.body))
    users: dict[Var, list[Var]] = defaultdict(list)
    for statement in statements:
        for result, source in _flows(statement):
            users[source].append(result)
    taken = {
        each.result for each in statements if isinstance(each, Inspect) and each.property is Property.ADDRESS
    }
    addresses = _closure(taken, users)
    for statement in statements:
        used = [each in addresses for each in operands(statement)]
        match statement:
            case Apply(primitive="eq" | "ne"):
                harmless = all(used)
            case Let(value=expression) | If(condition=expression):
                harmless = _only_compares(expression, addresses)
            case Apply(primitive="select") | While():
                harmless = True
            case Loop(axes=axes):
                bounds = (bound for axis in axes for bound in (axis.lower, axis.upper, axis.step))
                harmless = all(addresses.isdisjoint(variables(bound)) for bound in bounds)
            case _:
                harmless = False
        if any(used) and not harmless:
            return statement.origin
    return None if addresses.isdisjoint(function.body.results) else function.returned


def _only_compares(expression: Expr, addresses: set[Var]) -> bool:
    if not isinstance(expression, Term):
        return True
    sides = expression.left, expression.right
    if any(side in addresses for side in sides):
        return expression.operator == "==" and all(side in addresses for side in sides)
    return all(_only_compares(side, addresses) for side in sides)
