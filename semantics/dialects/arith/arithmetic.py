"""Constants, arithmetic, comparisons and `select`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from semantics.core.expressions import Var
from semantics.core.types import BOOL, Float, Int
from semantics.dialects import (
    Definition,
    Lowering,
    Operation,
    Reader,
    element_type,
    op,
    shape_of,
    unsupported,
)
from semantics.dialects.arith.scalars import (
    FASTMATH,
    FLOAT_PREDICATES,
    INTEGER_PREDICATES,
    ROUNDED,
    binary,
    check_same_types,
    compare_floats,
    compare_integers,
    enumerated,
    fastmath,
    map_scalars,
    resize,
    rounding,
    smallest_normal,
)
from semantics.syntax.attributes import SymbolAttr
from semantics.syntax.types import I1, ShapedType, TensorType, Type, VectorType, element_of

OVERFLOW = "(? overflow $overflowFlags:angle )?"


def boolean_like(type: Type) -> Type:
    return replace(type, element=I1) if isinstance(type, ShapedType) else I1


def integer_flags(op: Operation) -> frozenset[str]:
    flags = op.flags("overflowFlags")
    op.check(flags <= {"nsw", "nuw"}, "it has an unknown overflow flag")
    return flags | {"exact"} if op.is_set("exact", "isExact") else flags


def read_constant(reader: Reader, op: Operation) -> list[Type]:
    op.attributes = reader.attribute_dict()
    value = op.attributes["value"] = reader.attribute()
    if isinstance(value, SymbolAttr):
        op.name = "func.constant"
        reader.expect(":")
        return [reader.type()]
    type: Type | None = getattr(value, "type", None)
    if type is None and reader.accept(":"):
        type = reader.type()
    if type is None:
        raise op.error("its value has no type")
    return [type]


@op("arith.constant", read_constant, attributes="value", aliases="std.constant")
def constant(cx: Lowering, op: Operation) -> Var:
    op.check("value" in op.attributes, "attribute 'value' is missing")
    value = op.attributes["value"]
    op.check(getattr(value, "type", op.result.type) == op.result.type, "its value has another type")
    return cx.literal(value)


def _integer_op(primitive: str, options: str = "", old_name: str = "") -> Definition:
    syntax = f"%lhs , %rhs {options} attr-dict : type(lhs,rhs,result)"
    extra = "isExact" if "exact" in options else ""

    @op(f"arith.{primitive}", syntax, attributes=extra, aliases=f"std.{old_name or primitive}")
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        check_same_types(op)
        flags = integer_flags(op)
        return map_scalars(cx, op, lambda left, right: binary(cx, primitive, left, right, flags), [Int, Int])

    return lower


INTEGER_OPS = [
    *(_integer_op(name, OVERFLOW) for name in ("addi", "subi", "muli")),
    *(_integer_op(name) for name in ("maxsi", "maxui", "minsi", "minui", "ceildivui")),
    _integer_op("andi", old_name="and"),
    _integer_op("ori", old_name="or"),
    _integer_op("xori", old_name="xor"),
    _integer_op("divsi", "unit(exact)", "divi_signed"),
    _integer_op("divui", "unit(exact)", "divi_unsigned"),
    _integer_op("remsi", old_name="remi_signed"),
    _integer_op("remui", old_name="remi_unsigned"),
    _integer_op("ceildivsi", old_name="ceildivi_signed"),
    _integer_op("floordivsi", old_name="floordivi_signed"),
    _integer_op("shli", OVERFLOW, "shift_left"),
    _integer_op("shrsi", "unit(exact)", "shift_right_signed"),
    _integer_op("shrui", "unit(exact)", "shift_right_unsigned"),
]


def float_op(name: str, operands: str, aliases: str = "") -> Definition:
    """An op that is the float primitive of the same name."""
    names = operands.split()
    syntax = [f"%{' , %'.join(names)} {each} attr-dict : type({','.join(names)},result)" for each in ROUNDED]
    primitive = name.partition(".")[2]

    @op(name, syntax, aliases=f"std.{primitive} {aliases}")
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        check_same_types(op)
        if rounding(op):
            raise cx.unsupported(f"{name} with a directed rounding mode")
        flags = fastmath(op)
        return map_scalars(
            cx, op, lambda *each: cx.apply(primitive, *each, flags=flags), [Float] * len(names)
        )

    return lower


FLOAT_OPS = [
    *(float_op(f"arith.{name}", "lhs rhs") for name in ("addf", "subf", "mulf", "divf", "remf")),
    *(float_op(f"arith.{name}", "lhs rhs") for name in ("maxnumf", "minnumf")),
    float_op("arith.maximumf", "lhs rhs", "arith.maxf std.maxf"),
    float_op("arith.minimumf", "lhs rhs", "arith.minf std.minf"),
    float_op("arith.negf", "operand"),
]


@op("arith.flush_denormals", f"%operand {FASTMATH} attr-dict : type(operand,result)")
def flush_denormals(cx: Lowering, op: Operation) -> list[Var]:
    def flush(value: Var) -> Var:
        magnitude = cx.apply("absf", value, flags=fastmath(op))
        tiny = cx.apply("olt", magnitude, cx.constant(value.type, smallest_normal(value.type)))
        return cx.apply("select", tiny, cx.apply("copysign", cx.constant(value.type, 0), value), value)

    return map_scalars(cx, op, flush, [Float])


NEWER = unsupported("arith.maximumnumf arith.minimumnumf", "it is newer than MLIR 22")


def _with_carry(name: str, primitive: str, aliases: str = "") -> Definition:
    @op(name, "%lhs , %rhs attr-dict : type(lhs,rhs,result) , type(result)", aliases=aliases)
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        def compute(left: Var, right: Var) -> list[Var]:
            result = cx.apply(primitive, left, right)
            return [result, cx.apply("ult", *((result, left) if primitive == "addi" else (left, right)))]

        check_same_types(op)
        op.check(len(op.results) == 2, "it has two results")
        return map_scalars(cx, op, compute, [Int, Int])

    return lower


WITH_CARRY = [
    _with_carry("arith.addui_extended", "addi", "arith.addui_carry"),
    _with_carry("arith.subui_extended", "subi"),
]


def _extended_product(name: str, signed: bool) -> Definition:
    @op(name, "%lhs , %rhs attr-dict : type(lhs,rhs,result,result)")
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        def multiply(left: Var, right: Var) -> list[Var]:
            assert isinstance(left.type, Int)
            wide = Int(2 * left.type.width)
            product = cx.apply("muli", resize(cx, left, wide, signed), resize(cx, right, wide, signed))
            high = cx.apply("shrui", product, cx.constant(wide, left.type.width))
            return [cx.apply("muli", left, right), resize(cx, high, left.type, signed)]

        check_same_types(op)
        op.check(len(op.results) == 2, "it has two results")
        return map_scalars(cx, op, multiply, [Int, Int])

    return lower


EXTENDED_PRODUCTS = [
    _extended_product("arith.mulsi_extended", signed=True),
    _extended_product("arith.mului_extended", signed=False),
]


def _infer_boolean(op: Operation, _types: Sequence[Type]) -> list[Type]:
    return [boolean_like(op.operands[0].type)]


_COMPARISON = "$predicate:keyword , %lhs , %rhs {} attr-dict : type(lhs,rhs)"


@op("arith.cmpi", _COMPARISON.format(""), infer=_infer_boolean, aliases="std.cmpi")
def cmpi(cx: Lowering, op: Operation) -> list[Var]:
    check_same_types(op)
    predicate = enumerated(op, "predicate", INTEGER_PREDICATES)
    return map_scalars(cx, op, lambda left, right: compare_integers(cx, predicate, left, right), [Int, Int])


@op("arith.cmpf", _COMPARISON.format(FASTMATH), infer=_infer_boolean, aliases="std.cmpf")
def cmpf(cx: Lowering, op: Operation) -> list[Var]:
    check_same_types(op)
    predicate, flags = enumerated(op, "predicate", FLOAT_PREDICATES), fastmath(op)
    return map_scalars(
        cx, op, lambda *pair: compare_floats(cx, predicate, pair[0], pair[1], flags), [Float] * 2
    )


def _read_select(reader: Reader, op: Operation) -> list[Type]:
    operands = reader.operands()
    op.check(len(operands) == 3, "it takes three operands")
    op.groups = {name: [value] for name, value in zip(op.groups, operands, strict=True)}
    op.attributes = reader.attribute_dict()
    reader.expect(":")
    *condition, type = reader.types()
    reader.check_types(operands, [*(condition or [I1]), type, type])
    return [type]


@op("arith.select", _read_select, operands="condition true false", aliases="std.select")
def select(cx: Lowering, op: Operation) -> list[Var]:
    condition, type = op["condition"].type, op.result.type
    op.check(op["true"].type == op["false"].type == type, "its operands must have the type of its result")
    op.check(element_of(condition) == I1, "its condition must be i1")
    operands = cx.all(op.operands)
    if operands[1].type != operands[2].type:
        raise cx.unsupported("a choice between values of different ranks")
    whole = operands[0].type == BOOL
    # Choosing a buffer, or sizes, is a branch, which poison makes undefined. Else elements become poison.
    fixed = isinstance(type, VectorType | TensorType) and type.shape is not None and None not in type.shape
    if whole and (not fixed or cx.shares_a_buffer(operands[1:])):
        return [cx.apply("select", *operands)]
    fits = isinstance(type, TensorType | VectorType) and len(shape_of(condition)) == len(shape_of(type))
    op.check(whole or fits, "its condition must have the shape of its result")
    return cx.elementwise(lambda *each: cx.apply("select", *each), operands, [element_type(type)])
