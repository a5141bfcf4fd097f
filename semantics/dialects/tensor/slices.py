"""Taking slices of tensors and putting tensors together from them."""

from __future__ import annotations

from semantics.core.expressions import Expr, Var, any_of, at_most, equal, negation
from semantics.core.program import Fault, ViewAxis
from semantics.dialects import Lowering, Operation, op
from semantics.dialects.arrays.checks import check_same_element, check_shape, check_type, ranked
from semantics.dialects.arrays.slices import SLICE_SYNTAX, is_empty, slice_lists, sliced

_INSERT_SYNTAX = f"%source into %dest {SLICE_SYNTAX} attr-dict : type(source) into "


@op("tensor.extract_slice", f"%source {SLICE_SYNTAX} attr-dict : type(source) to type(result)")
def extract_slice(cx: Lowering, op: Operation) -> Var:
    return sliced(cx, op, cx[op["source"]], op["source"], op.result)


def _destination(cx: Lowering, op: Operation, array: Var) -> Var:
    """The slice that an insertion fills. No two elements may go to one place."""
    view = sliced(cx, op, array, op["dest"], op["source"])
    _, sizes, strides = map(cx.indices, slice_lists(op))
    for size, stride in zip(sizes, strides, strict=True):
        apart = any_of(negation(equal(stride, 0)), at_most(size, 1), is_empty(sizes))
        cx.require(apart, Fault.OVERLAPPING_COPY, "a stride of 0 puts {} elements in one place", size)
    return view


@op("tensor.insert_slice", _INSERT_SYNTAX + "type(dest,result)")
def insert_slice(cx: Lowering, op: Operation) -> Var:
    check_type(op, op.result, op["dest"].type)
    source = cx[op["source"]]
    result = cx.clone(cx[op["dest"]])
    cx.copy(source, _destination(cx, op, result))
    return result


@op("tensor.parallel_insert_slice", _INSERT_SYNTAX + "type(dest)")
def parallel_insert_slice(cx: Lowering, op: Operation) -> None:
    from semantics.dialects.scf.parallel import ParallelWrites

    writes = cx.enclosing(ParallelWrites)
    if writes is None:
        raise op.error("it must be in the terminator of an scf.forall")
    writes.copies.append((cx[op["source"]], _destination(cx, op, cx[op["dest"]])))


@op("tensor.concat", "dim ( $dim:integer ) %inputs* attr-dict : functional-type")
def concat(cx: Lowering, op: Operation) -> Var:
    type, along, inputs = ranked(op, op.result), op.integer("dim"), op.groups["inputs"]
    op.check(inputs, "it needs an input")
    op.check(0 <= along < type.rank, f"{type} has no dimension {along}")
    for value in inputs:
        check_same_element(op, value, op.result)
        check_shape(op, value, [None if at == along else size for at, size in enumerate(type.shape)])
    lengths = [ranked(op, value).shape[along] for value in inputs]
    if None not in lengths:
        check_shape(
            op, op.result, [*type.shape[:along], sum(filter(None, lengths)), *type.shape[along + 1 :]]
        )

    parts = cx.all(inputs)
    sizes = list(cx.sizes(parts[0]))
    sizes[along] = sum(cx.sizes(part)[along] for part in parts)
    result = cx.allocate(parts[0].array.element, sizes)
    offsets: list[Expr] = [0] * len(sizes)
    for part in parts:
        # The copy requires the sizes of the other dimensions to agree.
        sizes[along] = cx.sizes(part)[along]
        cx.copy(part, cx.view(result, offsets, [ViewAxis(size, at) for at, size in enumerate(sizes)]))
        offsets[along] += sizes[along]
    return result
