"""The ways in which vector reductions combine two values."""

from __future__ import annotations

import math

from semantics.core.expressions import Var
from semantics.core.types import Float, Int, Type
from semantics.dialects import Lowering

_RENAMED = {"maxf": "maximumf", "minf": "minimumf", "and": "andi", "or": "ori", "xor": "xori"}
_FLOAT_NEUTRALS = {
    "addf": -0.0,
    "mulf": 1.0,
    "maximumf": -math.inf,
    "minimumf": math.inf,
    "maxnumf": math.nan,
    "minnumf": math.nan,
}


def _neutrals(type: Type) -> dict[str, float]:
    if not isinstance(type, Int):
        return _FLOAT_NEUTRALS if isinstance(type, Float) else {}
    sign = 1 << (type.width - 1)
    unsigned = {"addi": 0, "muli": 1, "andi": -1, "ori": 0, "xori": 0, "maxui": 0, "minui": -1}
    return {**unsigned, "maxsi": -sign, "minsi": sign - 1}


def neutral(cx: Lowering, primitive: str, type: Type) -> Var:
    """The value that leaves every other unchanged, bit for bit."""
    if isinstance(type, Float) and not type.ieee:
        raise cx.unsupported(f"a reduction of {type} without a starting value")
    return cx.constant(type, _neutrals(type)[primitive])


def combiner(cx: Lowering, kind: str, type: Type) -> str:
    """The primitive that a combining kind applies to values of the type."""
    if not isinstance(type, Int | Float):
        raise cx.unsupported(f"combining values of type {type}")
    if kind in ("min", "max") and isinstance(type, Float):
        raise cx.unsupported(f"release 13's '{kind}' on floats, which leaves NaN unspecified,")
    spellings = {_RENAMED.get(kind, kind)}
    if kind in ("add", "mul", "min", "max"):
        spellings = {f"{kind}i", f"{kind}si", f"{kind}f"}
    fitting = spellings & _neutrals(type).keys()
    cx.op.check(fitting, f"the kind '{kind}' does not apply to {type}")
    return fitting.pop()
