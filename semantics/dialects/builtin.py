"""The builtin dialect."""

from __future__ import annotations

from semantics.core.expressions import Var
from semantics.dialects import Lowering, Operation, Reader, op
from semantics.syntax.attributes import StringAttr
from semantics.syntax.types import Type


def _read_module(reader: Reader, op: Operation) -> list[Type]:
    if reader.peek()[:1] == "@":
        op.attributes["sym_name"] = StringAttr(reader.symbol())
    if reader.accept("attributes"):
        op.attributes |= reader.attribute_dict()
    op.regions.append(reader.region())
    return []


MODULE = op("builtin.module", _read_module, isolated=True)(None)


@op(
    "builtin.unrealized_conversion_cast",
    "(? %inputs* : types(inputs) )? to types(results) attr-dict",
)
def unrealized_conversion_cast(cx: Lowering, op: Operation) -> list[Var]:
    """Such a cast has no meaning of its own, unless it changes nothing."""
    if [value.type for value in op.operands] != [result.type for result in op.results]:
        raise cx.unsupported("an unrealized cast between different types")
    return cx.all(op.operands)
