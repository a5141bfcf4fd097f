"""Making masks, and `vector.mask`, which hands one to the op in its region."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from semantics.core.expressions import Expr, Var, all_of, below
from semantics.core.types import BOOL
from semantics.dialects import Lowering, Operation, Reader, Value, op, terminator
from semantics.dialects.arrays.checks import check_type
from semantics.dialects.vector.lanes import choose, lanes_of, result_lanewise
from semantics.syntax.types import I1, Type, VectorType

YIELD = terminator("vector.yield")

_MASKABLE = frozenset(
    f"vector.{name}"
    for name in (
        "transfer_read",
        "transfer_write",
        "gather",
        "contract",
        "outerproduct",
        "reduction",
        "multi_reduction",
    )
)


@dataclass(frozen=True, slots=True)
class _Masking:
    mask: Value


def enclosing_mask(cx: Lowering) -> Value | None:
    masking = cx.enclosing(_Masking)
    return None if masking is None else masking.mask


def mask_array(cx: Lowering, mask: Value | None, shape: Sequence[int]) -> Var | None:
    """The lanes of a mask, if there is one. It must have the shape."""
    if mask is None:
        return None
    array = cx[mask]
    check_type(cx.op, mask, VectorType(tuple(shape), I1))
    return array


def is_on(cx: Lowering, mask: Var | None, index: Sequence[Expr]) -> Expr:
    return 1 if mask is None else cx.load(mask, index)


def _corner(cx: Lowering, op: Operation, limits: Sequence[Expr]) -> Var:
    """The mask of the lanes below a limit in each dimension. Rank 0 counts as one lane in one dimension."""
    shape = lanes_of(op, op.result)
    check_type(op, op.result, VectorType(tuple(shape), I1, scalable=op.typed(op.result, VectorType).scalable))
    op.check(len(limits) == max(len(shape), 1), f"{op.result.type} needs {max(len(shape), 1)} sizes")

    def lane(index: Sequence[Expr]) -> Var:
        triples = zip(index or [0], limits, shape or [1], strict=True)
        tests = [below(at, limit) for at, limit, size in triples if below(size - 1, limit) != 1]
        return cx.let(all_of(*tests), BOOL)

    return result_lanewise(cx, op, lane)


@op("vector.create_mask", "%limits*:index attr-dict : type(result)")
def create_mask(cx: Lowering, op: Operation) -> Var:
    return _corner(cx, op, cx.indices(op.operands))


@op("vector.constant_mask", "$mask_dim_sizes:integers attr-dict : type(result)")
def constant_mask(cx: Lowering, op: Operation) -> Var:
    limits = op.integers("mask_dim_sizes")
    pairs = zip(limits, lanes_of(op, op.result) or [1], strict=False)
    op.check(all(0 <= limit <= size for limit, size in pairs), f"{limits} is not within {op.result.type}")
    return _corner(cx, op, limits)


def _read_mask(reader: Reader, op: Operation) -> Sequence[Type]:
    op.groups["mask"] = [reader.operand()]
    if reader.accept(","):
        op.groups["passthru"] = [reader.operand()]
    op.regions.append(reader.region())
    op.attributes |= reader.attribute_dict()
    reader.expect(":")
    reader.type_for(op["mask"])
    return reader.arrow_types()


@op("vector.mask", _read_mask, operands="mask passthru?")
def mask(cx: Lowering, op: Operation) -> list[Var]:
    blocks = op.region().blocks
    op.check(len(blocks) <= 1, "its region must be one block")
    inner = [each for block in blocks for each in block.operations if each.name != YIELD.name]
    op.check(len(inner) <= 1, "it can mask only one op")
    if inner and inner[0].name not in _MASKABLE:
        raise cx.unsupported(f"masking {inner[0].name}")
    with cx.providing(_Masking(op["mask"])):
        last = cx.enter(blocks[0]) if blocks else None
    # The custom form leaves out the terminator, which yields the masked op's results.
    values = last.operands if last is not None else [result for each in inner for result in each.results]
    op.check(len(values) == len(op.results), f"its region gives {len(values)} results")
    for result, value in zip(op.results, values, strict=True):
        check_type(op, value, result.type)
    passthru = op.optional("passthru")
    if passthru is None:
        return cx.all(values)
    check_type(op, passthru, op.result.type)
    on, computed, kept = mask_array(cx, op["mask"], lanes_of(op, op.result)), cx[values[0]], cx[passthru]
    return [
        result_lanewise(
            cx,
            op,
            lambda at: choose(
                cx, is_on(cx, on, at), lambda: cx.load(computed, at), lambda: cx.load(kept, at)
            ),
        )
    ]
