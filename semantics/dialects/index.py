"""The index dialect, for an `index` of 64 bits."""

from __future__ import annotations

from semantics.core.expressions import Var
from semantics.core.types import INDEX, Int
from semantics.dialects import Definition, Lowering, Operation, Reader, core_type, op
from semantics.dialects.arith.scalars import (
    INTEGER_PREDICATES,
    binary,
    compare_integers,
    map_scalars,
    require_kind,
    resize,
)
from semantics.syntax.attributes import IntegerAttr
from semantics.syntax.types import I1, INDEX_TYPE, Type

_PRIMITIVES = {
    **{name: f"{name}i" for name in ("add", "sub", "mul", "and", "or", "xor", "shl")},
    **{
        f"{name}{sign}": f"{name}{sign}i"
        for name in ("div", "ceildiv", "rem", "max", "min", "shr")
        for sign in "su"
    },
    "floordivs": "floordivsi",
}


def _operands(cx: Lowering, op: Operation) -> list[Var]:
    op.check(op["lhs"].type == op["rhs"].type == INDEX_TYPE, "its operands must have type index")
    return cx.all(op.operands)


def _binary_op(name: str, primitive: str) -> Definition:
    @op(f"index.{name}", "%lhs:index , %rhs:index attr-dict", infer=lambda *_: [INDEX_TYPE])
    def lower(cx: Lowering, op: Operation) -> Var:
        left, right = _operands(cx, op)
        return binary(cx, primitive, left, right)

    return lower


BINARY_OPS = [_binary_op(name, primitive) for name, primitive in _PRIMITIVES.items()]


def _cast(name: str, signed: bool) -> Definition:
    @op(name, "%input attr-dict : type(input) to type(result)")
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        target = core_type(op.result.type)
        require_kind(cx, target, Int)
        return map_scalars(cx, op, lambda value: resize(cx, value, target, signed), [Int])

    return lower


CASTS = [_cast("index.casts", signed=True), _cast("index.castu", signed=False)]


@op("index.cmp", "$pred:keyword ( %lhs:index , %rhs:index ) attr-dict", infer=lambda *_: [I1])
def compare(cx: Lowering, op: Operation) -> Var:
    # The generic form has `#index<cmp_predicate eq>`.
    predicate = op.keyword("pred").rpartition(" ")[2]
    op.check(predicate in INTEGER_PREDICATES, "it has an unknown predicate")
    return compare_integers(cx, predicate, *_operands(cx, op))


@op("index.sizeof", "attr-dict", infer=lambda *_: [INDEX_TYPE])
def sizeof(_cx: Lowering, _op: Operation) -> int:
    return INDEX.width


def _read_constant(reader: Reader, op: Operation) -> list[Type]:
    op.attributes = reader.attribute_dict()
    op.attributes["value"] = IntegerAttr(INDEX.wrap(reader.integer()), INDEX_TYPE)
    return [INDEX_TYPE]


@op("index.constant", _read_constant, attributes="value")
def constant(_cx: Lowering, op: Operation) -> int:
    return op.integer("value")


@op("index.bool.constant", "attr-dict $value", infer=lambda *_: [I1])
def bool_constant(_cx: Lowering, op: Operation) -> int:
    return op.integer("value")
