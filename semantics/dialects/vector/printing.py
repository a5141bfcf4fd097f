"""`vector.print`, as one event for each number and each punctuation mark.

Two programs that write the same text then show the same events, whether they print a vector at once or
lane by lane.
"""

from __future__ import annotations

from collections.abc import Sequence

from semantics.core.expressions import Var, below
from semantics.core.program import Effect, Event
from semantics.core.types import Array, Int
from semantics.dialects import Lowering, Operation, op
from semantics.dialects.arith.scalars import resize
from semantics.syntax.types import INDEX_TYPE, IntegerType, Type, VectorType

_MARKS = ("no_punctuation", "newline", "comma", "open", "close")


def _show(cx: Lowering, what: str, *operands: Var) -> None:
    cx.emit(Event(cx.origin, f"vector.print {what}", Effect.EXTERNAL, operands))


def _show_number(cx: Lowering, number: Var, type: Type) -> None:
    """An integer is written in decimal whatever its width, `i1` as 0 or 1, and an index as unsigned."""
    if not isinstance(number.type, Int) or number.type.width > 64:
        _show(cx, str(type), number)
        return
    unsigned = type == INDEX_TYPE or (isinstance(type, IntegerType) and type.signedness == "u")
    wide = resize(cx, number, Int(64), signed=not unsigned and number.type.width > 1)
    _show(cx, "unsigned" if unsigned and number.type.width == 64 else "integer", wide)


def _show_lanes(cx: Lowering, vector: Var, element: Type, outer: Sequence[Var] = ()) -> None:
    """`( a, b )` for each dimension. Rank 0 is written like one lane."""
    sizes = cx.sizes(vector) or (1,)
    if len(outer) == len(sizes):
        _show_number(cx, cx.load(vector, outer[: vector.array.rank]), element)
        return
    size = sizes[len(outer)]
    _show(cx, "<open>")
    with cx.nest([size]) as (lane,):
        _show_lanes(cx, vector, element, [*outer, lane])
        with cx.when(below(lane, size - 1)):
            _show(cx, "<comma>")
    _show(cx, "<close>")


@op(
    "vector.print",
    "(? %source : type(source) )? (? str $stringLiteral )? (? punctuation $punctuation:angle )?"
    " (? str $stringLiteral )? attr-dict",
)
def print_(cx: Lowering, op: Operation) -> None:
    """A string takes the place of the closing mark."""
    source, mark = op.optional("source"), op.keyword("punctuation", "newline")
    op.check(mark in _MARKS, f"'{mark}' is not a punctuation mark")
    if source is not None:
        value = cx[source]
        if isinstance(value.type, Array):
            _show_lanes(cx, value, op.typed(source, VectorType).element)
        else:
            _show_number(cx, value, source.type)
    if "stringLiteral" in op.attributes:
        _show(cx, str(op.attributes["stringLiteral"]))
    elif mark != "no_punctuation":
        _show(cx, f"<{mark}>")
