"""The ops of the shape dialect that work on extent tensors."""

from __future__ import annotations

from semantics.core.expressions import Expr, Var, product
from semantics.core.types import INDEX
from semantics.dialects import Lowering, Operation, op
from semantics.syntax.types import INDEX_TYPE, TensorType, element_of


def _require_plain(cx: Lowering, op: Operation, *, operands: bool = True) -> None:
    for value in [*op.results, *(op.operands if operands else ())]:
        if element_of(value.type) != INDEX_TYPE:
            raise cx.unsupported(f"{op.name} with {value.type}, which can hold an error,")


def _extents(cx: Lowering, op: Operation) -> Var:
    _require_plain(cx, op)
    op.check(op.typed(op["shape"], TensorType).rank == 1, "an extent tensor has rank 1")
    return cx[op["shape"]]


@op("shape.shape_of", "%arg attr-dict : type(arg) -> type(result)")
def shape_of(cx: Lowering, op: Operation) -> Var:
    _require_plain(cx, op, operands=False)
    type = op["arg"].type
    if not isinstance(type, TensorType):
        raise cx.unsupported(f"the shape of a {type}")
    sizes = cx.sizes(cx.peek(op["arg"]))[: type.rank if type.ranked else None]
    extents = cx.allocate(INDEX, [len(sizes)])
    for position, size in enumerate(sizes):
        cx.store(cx.let(size), extents, [position])
    return extents


@op("shape.to_extent_tensor", "%shape attr-dict : type(shape) -> type(result)")
def to_extent_tensor(cx: Lowering, op: Operation) -> Var:
    return _extents(cx, op)


@op("shape.rank", "%shape attr-dict : type(shape) -> type(result)")
def rank(cx: Lowering, op: Operation) -> Expr:
    return cx.sizes(_extents(cx, op))[0]


@op("shape.get_extent", "%shape , %dim attr-dict : type(shape) , type(dim) -> type(result)")
def get_extent(cx: Lowering, op: Operation) -> Var:
    return cx.load(_extents(cx, op), [cx.index(op["dim"])])


@op("shape.num_elements", "%shape attr-dict : type(shape) -> type(result)")
def num_elements(cx: Lowering, op: Operation) -> Expr:
    extents = _extents(cx, op)
    (count,) = cx.sizes(extents)
    if not isinstance(count, int):
        raise cx.unsupported("a shape of unknown rank")
    return product(*[cx.load(extents, [position]) for position in range(count)])
