"""Seeing the same bits as another vector or memref type."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd, prod

from semantics.core.expressions import Expr, Var
from semantics.core.types import Int
from semantics.dialects import Lowering, Operation, element_type, op, shape_of
from semantics.dialects.arith.scalars import resize
from semantics.dialects.arrays.bits import bit_width, reinterpreted
from semantics.dialects.arrays.shapes import CAST_SYNTAX
from semantics.dialects.memref.layouts import require_layout
from semantics.dialects.vector.lanes import lanes_of, result_lanewise
from semantics.syntax.types import MemRefType, element_of


@op("vector.bitcast", CAST_SYNTAX)
def bitcast(cx: Lowering, op: Operation) -> Var:
    """Along the last dimension, earlier lanes hold the less significant bits."""
    source, element = cx[op["source"]], element_type(op.result.type)
    old_shape, new_shape = lanes_of(op, op["source"]), lanes_of(op, op.result)
    old, new = (bit_width(op, element_of(each.type)) for each in (op["source"], op.result))
    same_rows = len(old_shape) == len(new_shape) and old_shape[:-1] == new_shape[:-1]
    op.check(same_rows and old * prod(old_shape) == new * prod(new_shape), "the rows differ in their bits")
    if old == new:
        return result_lanewise(cx, op, lambda at: reinterpreted(cx, cx.load(source, at), element))
    piece = gcd(old, new)

    def bits_at(row: Sequence[Var], number: Expr) -> Var:
        """The piece of that number in a row, as wide as a lane of the result."""
        whole = reinterpreted(cx, cx.load(source, [*row, number // (old // piece)]), Int(old))
        if piece < old:
            whole = cx.apply("shrui", whole, cx.let(number % (old // piece) * piece, Int(old)))
        return resize(cx, resize(cx, whole, Int(piece), signed=False), Int(new), signed=False)

    def lane(index: Sequence[Var]) -> Var:
        *row, column = index
        count = new // piece
        joined = bits_at(row, column * count)
        for at in range(1, count):
            shifted = cx.apply("shli", bits_at(row, column * count + at), cx.constant(Int(new), at * piece))
            joined = cx.apply("ori", joined, shifted)
        return reinterpreted(cx, joined, element)

    return result_lanewise(cx, op, lane)


@op("vector.type_cast", CAST_SYNTAX)
def type_cast(cx: Lowering, op: Operation) -> Var:
    """It moves dimensions into or out of the element type, and an array holds both kinds alike."""
    old, new = op.typed(op["source"], MemRefType), op.typed(op.result, MemRefType)
    static = old.ranked and new.ranked and None not in old.shape
    op.check(static and shape_of(old) == shape_of(new), f"{old} and {new} do not have one static shape")
    source = cx[op["source"]]
    require_layout(cx, source, old, MemRefType(old.shape, old.element))
    return source
