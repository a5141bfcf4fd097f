"""An op that has no definition is an event, named by all that we can read of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from semantics.core.expressions import Var
from semantics.core.program import Effect, UnsupportedError
from semantics.registry import BUILT_IN
from semantics.syntax.attributes import DictionaryAttr
from semantics.syntax.ir import Operation
from semantics.syntax.types import FunctionType, IntegerType, MemRefType, Type, element_of

if TYPE_CHECKING:
    from semantics.lowering import Lowering


def lower_unknown(cx: Lowering, op: Operation) -> list[Var]:
    effect = cx.declared.effect_of(op.name)
    # An op of a dialect that we model has a meaning, and a pass may rightly replace it by others.
    if effect is Effect.UNKNOWN and op.name.partition(".")[0] in (*BUILT_IN, "std"):
        raise cx.unsupported(op.name)
    obstacle = op.foreign.obstacle if op.foreign else ""
    if op.regions or op.successors:
        obstacle = "it has a region or a successor"
    if all(any(isinstance(each.type, MemRefType) for each in values) for values in (op.operands, op.results)):
        obstacle = "its result may be a view of its operand"
    if obstacle:
        raise UnsupportedError(f"{op.name} is not known, and {obstacle}")
    name = _event_name(op)
    cx.foreign_events.setdefault(op.name, set()).add((op.foreign is not None, name))
    return cx.event(name, effect, op.operands, [result.type for result in op.results])


def _event_name(op: Operation) -> str:
    pieces = [op.name, op.foreign.residue if op.foreign else ""]
    if op.attributes:
        pieces.append(str(DictionaryAttr(tuple(sorted(op.attributes.items())))))
    pieces += [f": {type}" for type in _telling_types(op)]
    return " ".join(filter(None, pieces))


def _telling_types(op: Operation) -> list[Type]:
    """The types that say more than the event's operands and results do."""
    own = [value.type for value in (*op.operands, *op.results)]
    spelled: list[Type] = []
    for type in op.foreign.types if op.foreign else ():
        spelled += [*type.inputs, *type.results] if isinstance(type, FunctionType) else [type]
    signed = any(isinstance(each, IntegerType) and each.signedness for each in map(element_of, own))
    return (own if signed else []) + (spelled if set(spelled) - set(own) else [])
