"""What can be told about a function without running it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeGuard

from semantics.core.expressions import Expr, Var, variables
from semantics.core.program import (
    Apply,
    Block,
    Clone,
    Collapse,
    Copy,
    Event,
    Free,
    Function,
    If,
    Inspect,
    Let,
    Load,
    Loop,
    Origin,
    Property,
    Reinterpret,
    Statement,
    Store,
    View,
    While,
)
from semantics.core.traversal import blocks, operands, results, walk
from semantics.core.types import Array, Float, holds_arrays
from semantics.interpreter.accumulation import Accumulation, recognise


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
            case Store(value=Var(type=Array()) as stored):
                targets.update((stored, statement.array))
            case Store(array=target) | Free(array=target) | Copy(target=target):
                targets.add(target)
            case Event():
                targets.update(statement.operands[position] for position in statement.written)
    return frozenset(_closure(targets, sources) - inside - sources.keys())


@dataclass(frozen=True, slots=True)
class LoopTraits:
    nested: bool
    """Whether the body holds a loop."""
    spreadable: bool
    """Whether every statement of the body can be run for many iterations at once."""
    carries: bool
    """Whether an iteration may hand the next anything but the arrays that it was given."""
    accumulation: Accumulation | None


def traits(loop: Loop) -> LoopTraits:
    statements = list(walk(loop.body))
    return LoopTraits(
        any(isinstance(each, Loop) for each in statements),
        all(map(_is_spreadable, statements)),
        not all(hands_on(loop, position) for position in range(len(loop.carried))),
        recognise(loop),
    )


def _is_spreadable(statement: Statement) -> bool:
    match statement:
        case Load(array=array) | Store(array=array) | Copy(target=array) | Clone(source=array):
            return not holds_arrays(array.type)
    return not (isinstance(statement, Event | While) or _takes_address(statement))


def _takes_address(statement: Statement) -> TypeGuard[Inspect]:
    return isinstance(statement, Inspect) and statement.property is Property.ADDRESS


def hands_on(loop: Loop, position: int) -> bool:
    """Whether a carried variable is the same in every iteration."""
    return _origin_of(loop.body.results[position], loop.body) is loop.carried[position]


def _origin_of(variable: Var, block: Block) -> Var:
    """The earliest variable that is sure to be the same, looking through the block's loops and branches."""
    for statement in reversed(block.statements):
        if isinstance(statement, Loop | If) and variable in statement.results:
            position = statement.results.index(variable)
            if isinstance(statement, Loop):
                variable = statement.initial[position] if hands_on(statement, position) else variable
            else:
                origins = {_origin_of(each.results[position], each) for each in blocks(statement)}
                variable = origins.pop() if len(origins) == 1 else variable
    return variable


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
    """An op that does more with an address than move it or compare it for equality."""
    statements = list(walk(function.body))
    holders = _address_holders(statements)
    for statement in statements:
        used = [each for each in operands(statement) if each in holders]
        if used and not _keeps_address_opaque(statement, used, holders):
            return statement.origin
    shown = (*function.body.results, *(each.variable for each in function.parameters))
    return None if holders.isdisjoint(shown) else function.returned


def _address_holders(statements: Sequence[Statement]) -> set[Var]:
    """The scalars that may be addresses, and the arrays that may hold some."""
    reaches: dict[Var, list[Var]] = defaultdict(list)
    for statement in statements:
        for result, source in _flows(statement):
            reaches[source].append(result)
            if isinstance(source.type, Array):
                reaches[result].append(source)
        if isinstance(statement, Store):
            reaches[statement.value].append(statement.array)
            if isinstance(statement.value.type, Array):
                reaches[statement.array].append(statement.value)
        elif isinstance(statement, Load):
            reaches[statement.array].append(statement.result)
            if isinstance(statement.result.type, Array):
                reaches[statement.result].append(statement.array)
    return _closure({each.result for each in statements if _takes_address(each)}, reaches)


def _keeps_address_opaque(statement: Statement, used: Sequence[Var], holders: set[Var]) -> bool:
    numbers: Sequence[Expr]
    match statement:
        case Let(value=Var()):
            return True
        case Apply(primitive="select" | "eq" | "ne") | While() | Inspect() | Free():
            return True
        case View() | Collapse() | Reinterpret(byte_shift=None):
            return list(used) == [statement.source]
        case Load(index=numbers) | Store(index=numbers):
            pass
        case Loop(axes=axes):
            numbers = [bound for axis in axes for bound in (axis.lower, axis.upper, axis.step)]
        case _:
            return False
    return all(holders.isdisjoint(variables(each)) for each in numbers)
