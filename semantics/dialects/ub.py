"""The ub dialect."""

from __future__ import annotations

from semantics.core.expressions import Var
from semantics.dialects import Lowering, Operation, core_type, element_type, op, shape_of
from semantics.syntax.types import MemRefType, ShapedType


@op("ub.poison", "attr-dict (? < $value > )? : type(result)")
def poison(cx: Lowering, op: Operation) -> Var:
    type = op.result.type
    if str(op.attributes.get("value", "#ub.poison")) != "#ub.poison":
        raise cx.unsupported("a partly poisoned value")
    if not isinstance(type, ShapedType):
        return cx.poison(core_type(type))
    sizes = [size for size in shape_of(type) if size is not None]
    if isinstance(type, MemRefType) or not type.ranked or len(sizes) < len(shape_of(type)):
        raise cx.unsupported(f"a poison value of type {type}")
    return cx.allocate(element_type(type), sizes)


UNREACHABLE = op("ub.unreachable", "attr-dict", terminator=True)(None)
