"""The ways in which reductions and atomic updates combine two values."""

from __future__ import annotations

import math

from semantics.core.expressions import Var
from semantics.core.types import Float, Int, Type
from semantics.dialects import Lowering
from semantics.syntax.attributes import Attribute, IntegerAttr, OpaqueAttr, StringAttr

_RENAMED = {
    "maxs": "maxsi",
    "mins": "minsi",
    "maxu": "maxui",
    "minu": "minui",
    "maxf": "maximumf",
    "minf": "minimumf",
    "and": "andi",
    "or": "ori",
    "xor": "xori",
}
_ATOMIC_NUMBERINGS = (
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori",
    "addf addi assign maximumf maxs maxu minimumf mins minu mulf muli ori andi maxnumf minnumf",
)
"""The generic form gives an atomic kind as a position in the first list, or the second in older releases."""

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


def _only(cx: Lowering, primitives: set[str], kind: object, type: Type) -> str:
    if not isinstance(type, Int | Float):
        raise cx.unsupported(f"combining values of type {type}")
    cx.op.check(primitives, f"the kind {kind} does not apply to {type}")
    if len(primitives) > 1:
        raise cx.unsupported(f"a kind that is {' or '.join(sorted(primitives))}, depending on the release,")
    return primitives.pop()


def atomic_combiner(cx: Lowering, kind: Attribute | None, type: Type) -> str:
    """The primitive for one of MLIR's `AtomicRMWKind`s, or `assign`."""
    match kind:
        case IntegerAttr(number):
            names = [dict(enumerate(each.split())).get(number, "") for each in _ATOMIC_NUMBERINGS]
        case StringAttr(name) | OpaqueAttr(_, name):
            names = [name]
        case _:
            names = []
    return _only(cx, {_RENAMED.get(name, name) for name in names} & {"assign", *_neutrals(type)}, kind, type)


def vector_combiner(cx: Lowering, kind: str, type: Type) -> str:
    """The primitive for one of the vector dialect's combining kinds."""
    if kind in ("min", "max") and isinstance(type, Float):
        raise cx.unsupported(f"release 13's '{kind}' on floats, which leaves NaN unspecified,")
    spellings = {_RENAMED.get(kind, kind)}
    if kind in ("add", "mul", "min", "max"):
        spellings = {f"{kind}i", f"{kind}si", f"{kind}f"}
    return _only(cx, spellings & _neutrals(type).keys(), kind, type)
