"""Atomic updates. With one thread they are a load and a store."""

from __future__ import annotations

from collections.abc import Callable

from semantics.core.expressions import Var
from semantics.core.types import Float, Int
from semantics.dialects import Lowering, Operation, core_type, op, terminator
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_type
from semantics.dialects.memref.access import element_of_memref
from semantics.syntax.attributes import IntegerAttr

YIELD = terminator("memref.atomic_yield", aliases="std.atomic_yield")

_RENAMED = {
    "maxs": "maxsi",
    "mins": "minsi",
    "maxu": "maxui",
    "minu": "minui",
    "maxf": "maximumf",
    "minf": "minimumf",
}
_NUMBERINGS = (
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori",
    "addf addi assign maximumf maxs maxu minimumf mins minu mulf muli ori andi maxnumf minnumf",
)
"""The generic form gives the kind as a position in the first list, or in the second in older releases."""


def _primitive(cx: Lowering, op: Operation) -> str:
    kind, element = op.attributes.get("kind"), core_type(op["value"].type)
    numberings = [numbering.split() for numbering in _NUMBERINGS]
    if isinstance(kind, IntegerAttr):
        names = {each[kind.value] for each in numberings if 0 <= kind.value < len(each)}
    else:
        names = {op.keyword("kind")} & {*numberings[0], *_RENAMED}
    fitting = [
        name for name in names if name == "assign" or isinstance(element, Float if name[-1] == "f" else Int)
    ]
    op.check(fitting, f"its kind is not one for {op['value'].type}")
    if len(fitting) > 1:
        raise cx.unsupported(f"a kind that is {' or '.join(sorted(fitting))}, depending on the release,")
    return _RENAMED.get(fitting[0], fitting[0])


def _update(cx: Lowering, op: Operation, new: Callable[[Var], Var]) -> Var:
    """Gives the old value."""
    if cx.concurrent:
        raise cx.unsupported("an atomic update in a parallel loop, whose iterations have no fixed order,")
    old = cells.read_element(cx, op, op["memref"])
    cells.write(cx, new(old), cx[op["memref"]], cells.subscripts(cx, op, op["memref"]))
    return old


@op(
    "memref.atomic_rmw",
    "$kind:keyword %value , %memref [ %indices*:index ] attr-dict"
    " : ( type(value) , type(memref) ) -> type(result)",
    aliases="std.atomic_rmw",
)
def atomic_rmw(cx: Lowering, op: Operation) -> Var:
    check_type(op, op["value"], op.result.type)
    primitive, value = _primitive(cx, op), cx[op["value"]]
    return _update(cx, op, lambda old: value if primitive == "assign" else cx.apply(primitive, old, value))


@op(
    "memref.generic_atomic_rmw",
    "%memref [ %indices*:index ] : type(memref) region attr-dict",
    infer=element_of_memref,
    aliases="std.generic_atomic_rmw",
)
def generic_atomic_rmw(cx: Lowering, op: Operation) -> Var:
    return _update(cx, op, lambda old: cx.inline(op.region(), [old], [op.result.type])[0])
