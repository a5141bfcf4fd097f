"""Loads, stores and copies."""

from __future__ import annotations

from collections.abc import Sequence

from semantics.core.expressions import Var
from semantics.dialects import Lowering, Operation, op, unsupported
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_alike, check_type
from semantics.dialects.arrays.shapes import with_rank
from semantics.syntax.types import MemRefType, Type

_PLACE = (
    "%memref [ %indices*:index ] (? alignment ( $alignment:integer ) )? (? nontemporal ( $nontemporal ) )?"
    " attr-dict : type(memref)"
)

DMA = unsupported(
    "memref.dma_start memref.dma_wait", "a DMA transfer runs alongside the program, in no fixed order"
)


def element_of_memref(op: Operation, _: Sequence[Type]) -> list[Type]:
    return [op.typed(op["memref"], MemRefType).element]


@op("memref.load", _PLACE, infer=element_of_memref)
def load(cx: Lowering, op: Operation) -> Var:
    return cells.read_element(cx, op, op["memref"])


@op("memref.store", f"%value , {_PLACE}")
def store(cx: Lowering, op: Operation) -> None:
    check_type(op, op["value"], op.typed(op["memref"], MemRefType).element)
    cells.write(cx, cx[op["value"]], cx[op["memref"]], cells.subscripts(cx, op, op["memref"]))


@op("memref.copy", "%source , %target attr-dict : type(source) to type(target)")
def copy(cx: Lowering, op: Operation) -> None:
    for value in op.operands:
        op.typed(value, MemRefType)
    check_alike(op, op["target"], op["source"])
    target = cx[op["target"]]
    cx.copy(with_rank(cx, cx[op["source"]], target.array.rank), target)


@op(
    "memref.prefetch",
    "%memref [ %indices*:index ] , $isWrite:keyword , locality < $localityHint:integer > ,"
    " $isDataCache:keyword attr-dict : type(memref)",
)
def prefetch(cx: Lowering, op: Operation) -> None:
    """A hint that accesses nothing, so it may point anywhere."""
    cells.subscripts(cx, op, op["memref"])
