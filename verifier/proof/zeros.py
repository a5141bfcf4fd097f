"""When a proof may take -0.0 and +0.0 for equal throughout."""

from __future__ import annotations

from semantics.core.expressions import Var
from semantics.core.pair import Pair
from semantics.core.program import Apply, Constant, Effect, Event
from semantics.core.traversal import walk
from semantics.core.types import Float, Type

_SENSITIVE = frozenset({"divf", "copysign", "bitcast", "rsqrt", "atan2", "powf", "fpowi"})


def minds_zero_sign(primitive: str, operand: Type) -> bool:
    """Whether the sign of a zero operand can change more than the sign of a zero result."""
    return primitive in _SENSITIVE and isinstance(operand, Float)


def ignores_zero_signs(pair: Pair) -> bool:
    """True if the signs of zeros are not observed, and *before* turns none into another difference."""
    if pair.signed_zeros:
        return False
    constants: set[Var] = set()
    for statement in walk(pair.before.body):
        match statement:
            case Constant(result=result, value=value) if isinstance(result.type, Float):
                if value % (1 << result.type.width - 1):
                    constants.add(result)
            case Apply(primitive="divf", operands=(_, divisor)) if divisor in constants:
                pass
            case Apply(primitive=primitive, operands=(first, *_), flags=flags):
                if minds_zero_sign(primitive, first.type) and "nsz" not in flags:
                    return False
            case Event(effect=Effect.PURE):
                return False
    return True
