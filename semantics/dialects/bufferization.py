"""The bufferization dialect: the bridges between tensors and memrefs, and ownership of buffers.

A tensor and a memref that share a buffer are held as separate copies. That cannot be told apart from
sharing, because changing the one makes every later use of the other undefined.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from semantics.core.expressions import Expr, Var, all_of, any_of, negation
from semantics.core.program import Property, Storage
from semantics.core.types import BOOL
from semantics.dialects import Lowering, Operation, Reader, op
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_alike, check_type
from semantics.dialects.arrays.provenance import pointer_owner, surely_apart
from semantics.dialects.arrays.shapes import CAST_SYNTAX, as_result, with_rank
from semantics.dialects.memref.layouts import duplicate
from semantics.syntax.types import I1, MemRefType, TensorType, Type


def _tensor_like(op: Operation, memref: Type) -> TensorType:
    if not isinstance(memref, MemRefType):
        raise op.error(f"{memref} is not a memref type")
    return TensorType(memref.shape, memref.element, memref.ranked)


@op(
    "bufferization.to_tensor",
    "%buffer unit(restrict) unit(writable) attr-dict : type(buffer) (? to type(result) )?",
    infer=lambda op, types: types or [_tensor_like(op, op["buffer"].type)],
    aliases="memref.tensor_load",
)
def to_tensor(cx: Lowering, op: Operation) -> Var:
    op.typed(op["buffer"], MemRefType)
    op.typed(op.result, TensorType)
    check_alike(op, op.result, op["buffer"])
    buffer = cx[op["buffer"]]
    tensor = as_result(cx, op, cx.clone(buffer))
    cx.guard(tensor, cx.watch(buffer))
    return tensor


@op(
    "bufferization.to_buffer",
    [
        "%tensor unit(read_only) attr-dict : type(tensor) to type(result)",
        "%tensor unit(read_only) attr-dict : type(result)",
    ],
    aliases="bufferization.to_memref memref.buffer_cast",
)
def to_buffer(cx: Lowering, op: Operation) -> Var:
    type = op.typed(op.result, MemRefType)
    op.typed(op["tensor"], TensorType)
    check_alike(op, op.result, op["tensor"])
    op.check(type.ranked == op.shaped(op["tensor"]).ranked, "only one of the two types has a rank")
    if op.is_set("read_only"):
        return duplicate(cx, cx[op["tensor"]], type, Storage.VALUE, read_only=True)
    tensor = cx.peek(op["tensor"])
    # The buffer lives as long as the tensor: a write in one iteration of a loop that holds this op makes
    # a use of the tensor in the next iteration, or after the loop, undefined.
    buffer = cx.guard_everywhere(tensor, lambda: duplicate(cx, tensor, type, Storage.VALUE))
    cx.use(tensor)
    return buffer


@op("bufferization.clone", CAST_SYNTAX, aliases="memref.clone")
def clone(cx: Lowering, op: Operation) -> Var:
    op.typed(op["source"], MemRefType)
    check_alike(op, op.result, op["source"])
    return duplicate(cx, as_result(cx, op, cx[op["source"]]), op.typed(op.result, MemRefType), Storage.HEAP)


def _read_alloc_tensor(reader: Reader, op: Operation) -> Sequence[Type]:
    op.groups["sizes"] = reader.delimited("(", reader.index, ")")
    if reader.accept("copy"):
        op.groups["copy"] = reader.delimited("(", reader.operand, ")")
    if reader.accept("size_hint"):
        reader.expect("=")
        op.groups["size_hint"] = [reader.index()]
    if reader.accept("<"):
        op.attributes |= reader.attribute_dict()
        reader.expect(">")
    op.attributes |= reader.attribute_dict()
    reader.expect(":")
    return [reader.type_for(*op.groups["copy"])]


@op(
    "bufferization.alloc_tensor",
    _read_alloc_tensor,
    operands="sizes* copy? size_hint?",
    attributes="memory_space escape",
)
def alloc_tensor(cx: Lowering, op: Operation) -> Var:
    type, original = op.typed(op.result, TensorType), op.optional("copy")
    if original is None:
        return cells.uninitialised(cx, type, cells.sizes_from(cx, type, op.groups["sizes"]))
    op.check(not op.groups["sizes"], "a copy takes no sizes")
    check_type(op, original, type)
    return cx.clone(cx[original])


@op("bufferization.dealloc_tensor", "%tensor attr-dict : type(tensor)")
def dealloc_tensor(cx: Lowering, op: Operation) -> None:
    """A write to a watched flag stands for the end of the tensor's buffer."""
    op.typed(op["tensor"], TensorType)
    tensor = cx.peek(op["tensor"])
    freed = cx.guard_everywhere(tensor, lambda: cx.allocate(BOOL, ()))
    cx.use(tensor)
    cx.store(cx.constant(BOOL, 1), freed, ())


@op(
    "bufferization.materialize_in_destination",
    "%source in unit(restrict) unit(writable) %dest attr-dict : functional-type",
)
def materialize_in_destination(cx: Lowering, op: Operation) -> Var | None:
    op.typed(op["source"], TensorType)
    check_alike(op, op["dest"], op["source"])
    dest = cx.peek(op["dest"])
    source = with_rank(cx, cx[op["source"]], dest.array.rank)
    if isinstance(op["dest"].type, MemRefType):
        cx.copy(source, dest)
        return None
    check_type(op, op.result, op["dest"].type)
    cx.require_same_sizes(cx.sizes(source), cx.sizes(dest))
    return cx.clone(source)


tensor_store = op("memref.tensor_store", "%source , %dest attr-dict : type(dest)")(
    materialize_in_destination.lower
)


@op(
    "bufferization.dealloc",
    "(? ( %memrefs* : types(memrefs) ) if ( %conditions* ) )? (? retain ( %retained* : types(retained) ) )?"
    " attr-dict",
    infer=lambda op, _: [I1] * len(op.groups["retained"]),
)
def dealloc(cx: Lowering, op: Operation) -> list[Expr]:
    """Frees each owned memref that aliases neither a retained nor an earlier one. Gives who is owned now."""
    memrefs, conditions, retained = (op.groups[name] for name in ("memrefs", "conditions", "retained"))
    op.check(len(memrefs) == len(conditions), "it needs one condition for each memref")
    for condition in conditions:
        check_type(op, condition, I1)
    for value in (*memrefs, *retained):
        op.typed(value, MemRefType)
    arrays, kept, owned = cx.all(memrefs), cx.all(retained), cx.indices(conditions)
    address = cache(lambda array: cx.inspect(array, Property.ADDRESS))

    def alias(array: Var, other: Var) -> Expr:
        if pointer_owner(cx, array) is pointer_owner(cx, other):
            return 1
        if surely_apart(cx, array, other):
            return 0
        return cx.apply("eq", address(array), address(other))

    for at, array in enumerate(arrays):
        with cx.when(all_of(owned[at], *[negation(alias(array, other)) for other in (*kept, *arrays[:at])])):
            cx.free(array)
    return [
        any_of(*[all_of(mine, alias(array, other)) for array, mine in zip(arrays, owned, strict=True)])
        for other in kept
    ]
