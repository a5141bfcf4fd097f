"""`vector.print`."""

from __future__ import annotations

from semantics.core.program import Effect
from semantics.dialects import Lowering, Operation, op


@op(
    "vector.print",
    "(? %source : type(source) )? (? str $stringLiteral )? (? punctuation $punctuation:angle )?"
    " (? str $stringLiteral )? attr-dict",
)
def print_(cx: Lowering, op: Operation) -> None:
    """The type is part of the event, because it decides how the bits are written."""
    shown = [str(value.type) for value in op.operands]
    shown += [str(op.attributes["stringLiteral"])] if "stringLiteral" in op.attributes else []
    ending = op.keyword("punctuation", "newline")
    shown += [] if ending == "newline" else [f"<{ending}>"]
    cx.event(" ".join([op.name, *shown]), Effect.EXTERNAL, op.operands)
