"""Atomic updates. With one thread they are a load and a store."""

from __future__ import annotations

from collections.abc import Callable

from semantics.core.expressions import Var
from semantics.dialects import Lowering, Operation, op, terminator
from semantics.dialects.arith.atomic_kinds import atomic_primitive
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_type
from semantics.dialects.memref.access import element_of_memref

YIELD = terminator("memref.atomic_yield", aliases="std.atomic_yield")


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
    value = cx[op["value"]]
    primitive = atomic_primitive(cx, op.attributes.get("kind"), value.type, may_assign=True)
    return _update(cx, op, lambda old: value if primitive == "assign" else cx.apply(primitive, old, value))


@op(
    "memref.generic_atomic_rmw",
    "%memref [ %indices*:index ] : type(memref) region attr-dict",
    infer=element_of_memref,
    aliases="std.generic_atomic_rmw",
)
def generic_atomic_rmw(cx: Lowering, op: Operation) -> Var:
    return _update(cx, op, lambda old: cx.inline(op.region(), [old], [op.result.type])[0])
