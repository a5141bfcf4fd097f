"""The kinds of update that `memref.atomic_rmw` and the reductions of `affine.parallel` share."""

from __future__ import annotations

from semantics.core.types import Float, Int, Type
from semantics.dialects import Lowering
from semantics.syntax.attributes import Attribute, IntegerAttr, OpaqueAttr, StringAttr

_PRIMITIVES = {
    "maxf": "maximumf",
    "minf": "minimumf",
    "maxs": "maxsi",
    "maxu": "maxui",
    "mins": "minsi",
    "minu": "minui",
}
_NUMBERINGS = (
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori",
    "addf addi assign maxf maxs maxu minf mins minu mulf muli ori andi maxnumf minnumf",
)
"""The generic form gives a position in the first list, or before release 22 in the second."""


def atomic_primitive(cx: Lowering, kind: Attribute | None, type: Type, *, may_assign: bool) -> str:
    """The primitive that a kind applies to values of the type, or `assign`."""
    match kind:
        case IntegerAttr(number):
            names = {dict(enumerate(numbering.split())).get(number, "") for numbering in _NUMBERINGS}
        case StringAttr(name) | OpaqueAttr(_, name):
            names = {name}
        case _:
            names = set()
    fitting = {
        _PRIMITIVES.get(name, name)
        for name in names & set(" ".join(_NUMBERINGS).split())
        if (may_assign if name == "assign" else isinstance(type, Float if name[-1] == "f" else Int))
    }
    if not fitting:
        raise cx.unsupported(f"the kind {kind} on {type}")
    if len(fitting) > 1:
        raise cx.unsupported(f"a kind that is {' or '.join(sorted(fitting))}, depending on the release,")
    return fitting.pop()
