"""The ops that look at a tensor's shape or change it."""

from __future__ import annotations

from semantics.core.expressions import Var
from semantics.dialects import Lowering, Operation, op
from semantics.dialects.arrays import reshapes, shapes
from semantics.dialects.arrays.checks import check_alike
from semantics.syntax.types import INDEX_TYPE

dim = op("tensor.dim", shapes.DIM_SYNTAX, infer=lambda *_: [INDEX_TYPE])(shapes.dimension)


@op("tensor.rank", "%source attr-dict : type(source)", infer=lambda *_: [INDEX_TYPE], aliases="std.rank")
def rank(cx: Lowering, op: Operation) -> int:
    return len(shapes.own_sizes(cx, op["source"]))


@op("tensor.cast", shapes.CAST_SYNTAX)
def cast(cx: Lowering, op: Operation) -> Var:
    check_alike(op, op.result, op["source"])
    return shapes.as_result(cx, op, cx[op["source"]])


expand_shape = op("tensor.expand_shape", reshapes.EXPAND_SYNTAX, aliases="linalg.tensor_expand_shape")(
    reshapes.expanded
)


@op("tensor.collapse_shape", reshapes.COLLAPSE_SYNTAX, aliases="linalg.tensor_collapse_shape")
def collapse_shape(cx: Lowering, op: Operation) -> Var:
    groups = reshapes.reassociation(op, op["source"], op.result)
    return reshapes.collapse_value(cx, cx[op["source"]], groups)


@op("tensor.reshape", reshapes.RESHAPE_SYNTAX)
def reshape(cx: Lowering, op: Operation) -> Var:
    sizes = reshapes.requested_sizes(cx, op)
    return reshapes.reshape_value(cx, cx[op["source"]], sizes)
