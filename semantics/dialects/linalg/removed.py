"""Ops of MLIR 13 and 14 that have no successor with the same operands."""

from __future__ import annotations

from semantics.core.expressions import Var
from semantics.core.types import Float
from semantics.dialects import Definition, Lowering, Operation, op, unsupported
from semantics.dialects.linalg.functions import Formula, Scalars, named_body
from semantics.dialects.linalg.layouts import SPATIAL, Layout, einsum
from semantics.dialects.linalg.named import window_steps
from semantics.dialects.linalg.structured import Indexing, lower_structured, rank_of
from semantics.dialects.linalg.syntax import read_named_or_positional


def _spatial_loops(cx: Lowering, count: int) -> str:
    if not 1 <= count <= len(SPATIAL):
        raise cx.unsupported(f"a window of {count} dimensions")
    return SPATIAL[-count:]


def _indexing(cx: Lowering, op: Operation, layout: Layout) -> Indexing:
    op.check(len(op.operands) == 3, "it takes three operands")
    if "padding" in op.attributes and any(op.integers("padding")):
        raise cx.unsupported("a window with padding")
    steps = (window_steps(op, name, len(layout.sliding)) for name in ("strides", "dilations"))
    return Indexing(layout.maps(*steps), layout.parallel)


def _filter_times_image(s: Scalars) -> Var:
    return s.call("add", s.call("mul", s.read(0), s.read(1)), s.read(-1))


_WINDOWED = "strides dilations padding"


@op("linalg.conv", read_named_or_positional, operands="ins* outs", attributes=_WINDOWED)
def conv(cx: Lowering, op: Operation) -> list[Var]:
    """The filter is the first operand, and the channels are summed outside the window."""
    image = _spatial_loops(cx, rank_of(op["outs"]) - 2)
    window = image.upper()
    indexing = _indexing(cx, op, einsum(f"n{image}c,{window}cf->n{image}f", f"n{image}fc{window}"))
    source, kernel, output = indexing.maps
    body = named_body(op, _filter_times_image)
    return lower_structured(cx, op, Indexing([kernel, source, output], indexing.parallel), body)


def _extreme(*, largest: bool) -> Formula:
    """Keeps the output only if it compares as strictly better, so a NaN lasts for one step."""

    def formula(s: Scalars) -> Var:
        kept, seen = s.read(-1), s.read(0)
        if kept.type != seen.type:
            raise s.cx.op.error("its operands must have one element type")
        less = "olt" if isinstance(kept.type, Float) else "slt"
        return s.call("select", s.cx.apply(less, *((seen, kept) if largest else (kept, seen))), kept, seen)

    return formula


def _define_pooling(name: str, formula: Formula) -> Definition:
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        image = _spatial_loops(cx, rank_of(op["outs"]))
        indexing = _indexing(cx, op, einsum(f"{image},{image.upper()}->{image}"))
        return lower_structured(cx, op, indexing, named_body(op, formula))

    return op(name, read_named_or_positional, operands="ins* outs", attributes=_WINDOWED)(lower)


POOLINGS = [
    _define_pooling("linalg.pooling_max", _extreme(largest=True)),
    _define_pooling("linalg.pooling_min", _extreme(largest=False)),
    _define_pooling("linalg.pooling_sum", lambda s: s.call("add", s.read(0), s.read(-1))),
]

UNSUPPORTED = [
    *unsupported("linalg.tiled_loop", "how its tiles update their outputs was never specified"),
    *unsupported("linalg.range", "no op that remains in MLIR 13 takes a range"),
]
