"""Making tensors, and single elements of them."""

from __future__ import annotations

from semantics.core.expressions import Var
from semantics.dialects import Lowering, Operation, element_type, op, terminator
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.bits import bit_width, reinterpreted
from semantics.dialects.arrays.checks import check_same_shape, check_shape, check_type, ranked
from semantics.dialects.arrays.shapes import CAST_SYNTAX, as_result
from semantics.dialects.arrays.slices import statics

YIELD = terminator("tensor.yield")


@op("tensor.empty", "( %sizes*:index ) attr-dict : type(result)")
def empty(cx: Lowering, op: Operation) -> Var:
    type = op.shaped(op.result)
    return cells.uninitialised(cx, type, cells.sizes_from(cx, type, op.groups["sizes"]))


@op("linalg.init_tensor", "mixed(sizes,static_sizes) attr-dict : type(result)")
def init_tensor(cx: Lowering, op: Operation) -> Var:
    """`tensor.empty` before release 16."""
    sizes = op.mixed("sizes", "static_sizes")
    check_shape(op, op.result, statics(sizes))
    return cells.uninitialised(cx, ranked(op, op.result), cx.indices(sizes))


@op("tensor.splat", "%input (? [ %sizes*:index ] )? attr-dict : type(result)", aliases="std.splat")
def splat(cx: Lowering, op: Operation) -> Var:
    return cells.splat(cx, op, op["input"], op.groups["sizes"])


from_elements = op("tensor.from_elements", "%elements* attr-dict : type(result)")(cells.from_elements)


@op("tensor.generate", "%sizes*:index region attr-dict : type(result)")
def generate(cx: Lowering, op: Operation) -> Var:
    type = op.shaped(op.result)
    sizes = cells.sizes_from(cx, type, op.groups["sizes"])
    return cells.filled(cx, type, sizes, lambda index: cx.inline(op.region(), index, [type.element])[0])


@op(
    "tensor.extract",
    "%tensor [ %indices*:index ] attr-dict : type(tensor)",
    infer=lambda op, _: [op.shaped(op["tensor"]).element],
)
def extract(cx: Lowering, op: Operation) -> Var:
    return cells.read_element(cx, op, op["tensor"])


@op("tensor.insert", "%scalar into %dest [ %indices*:index ] attr-dict : type(dest,result)")
def insert(cx: Lowering, op: Operation) -> Var:
    check_type(op, op["scalar"], op.shaped(op["dest"]).element)
    check_type(op, op.result, op["dest"].type)
    index, scalar = cells.subscripts(cx, op, op["dest"]), cx[op["scalar"]]
    result = cx.clone(cx[op["dest"]])
    cells.write(cx, scalar, result, index)
    return result


@op("tensor.bitcast", CAST_SYNTAX)
def bitcast(cx: Lowering, op: Operation) -> Var:
    check_same_shape(op, op["source"], op.result)
    old, new = (bit_width(op, op.shaped(each).element) for each in (op["source"], op.result))
    op.check(old == new, f"the elements have {old} and {new} bits")
    source, element = cx[op["source"]], element_type(op.result.type)
    cast = cx.generate(element, cx.sizes(source), lambda at: reinterpreted(cx, cx.load(source, at), element))
    return as_result(cx, op, cast)
