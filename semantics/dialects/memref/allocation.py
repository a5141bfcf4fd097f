"""The ops that begin and end allocations."""

from __future__ import annotations

from semantics.core.expressions import Var, minimum
from semantics.core.program import Storage, ViewAxis
from semantics.dialects import Lowering, Operation, op, terminator
from semantics.dialects.arrays.cells import sizes_from, whole_axes
from semantics.dialects.arrays.checks import check_same_element, ranked
from semantics.dialects.memref import layouts
from semantics.syntax.affine import AffineMap
from semantics.syntax.types import MemRefType

_ALIGNMENT = "(? alignment = $alignment:integer )? attr-dict"
_ALLOC_SYNTAX = f"( %sizes*:index ) (? [ %symbols*:index ] )? {_ALIGNMENT} : type(result)"

SCOPE_RETURN = terminator("memref.alloca_scope.return")


def _allocate(cx: Lowering, op: Operation, storage: Storage) -> Var:
    type, symbols = op.typed(op.result, MemRefType), op.groups["symbols"]
    if isinstance(type.layout, AffineMap):
        needed = type.layout.symbols
    else:
        needed = (type.layout.offset, *type.layout.strides).count(None) if type.layout else 0
    op.check(len(symbols) == needed, f"the layout of {type} has {needed} symbols, not {len(symbols)}")
    return layouts.allocate(cx, type, sizes_from(cx, type, op.groups["sizes"]), storage, cx.indices(symbols))


@op("memref.alloc", _ALLOC_SYNTAX)
def alloc(cx: Lowering, op: Operation) -> Var:
    return _allocate(cx, op, Storage.HEAP)


@op("memref.alloca", _ALLOC_SYNTAX)
def alloca(cx: Lowering, op: Operation) -> Var:
    return _allocate(cx, op, Storage.STACK)


@op("memref.alloca_scope", "(? -> types(results) )? region attr-dict")
def alloca_scope(cx: Lowering, op: Operation) -> list[Var]:
    start = len(cx.statements)
    results = cx.inline(op.region(), (), [result.type for result in op.results])
    cx.end_allocas(start, results)
    return results


@op("memref.realloc", f"%source (? ( %size:index ) )? {_ALIGNMENT} : type(source) to type(result)")
def realloc(cx: Lowering, op: Operation) -> Var:
    type = op.typed(op.result, MemRefType)
    op.check(ranked(op, op["source"]).rank == type.rank == 1, "both memrefs must have rank 1")
    check_same_element(op, op["source"], op.result)
    source = cx[op["source"]]
    result = layouts.allocate(cx, type, sizes_from(cx, type, op.groups["size"]), Storage.HEAP)
    kept = [ViewAxis(minimum(cx.sizes(source)[0], cx.sizes(result)[0]), 0), *whole_axes(cx, source, 1)]
    cx.copy(cx.view(source, [0] * len(kept), kept), cx.view(result, [0] * len(kept), kept))
    cx.free(source)
    return result


@op("memref.dealloc", "%memref attr-dict : type(memref)")
def dealloc(cx: Lowering, op: Operation) -> None:
    op.typed(op["memref"], MemRefType)
    cx.free(cx[op["memref"]])
