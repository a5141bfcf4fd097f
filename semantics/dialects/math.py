"""The math dialect."""

from __future__ import annotations

import math
from collections.abc import Callable

from semantics.core.expressions import Var
from semantics.core.types import Float, Int
from semantics.dialects import Definition, Lowering, Operation, op
from semantics.dialects.arith.arithmetic import boolean_like, float_op
from semantics.dialects.arith.scalars import (
    FASTMATH,
    check_same_types,
    compare_floats,
    fastmath,
    map_scalars,
    smallest_normal,
)

_UNARY = (
    "sqrt rsqrt cbrt trunc round roundeven exp exp2 expm1 log log2 log10 log1p erf erfc "
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"
)

FLOAT_OPS = [
    *(float_op(f"math.{name}", "operand") for name in _UNARY.split()),
    *(float_op(f"math.{name}", "lhs rhs") for name in ("atan2", "powf", "copysign")),
    float_op("math.absf", "operand", "math.abs"),
    float_op("math.ceil", "operand", "std.ceilf"),
    float_op("math.floor", "operand", "std.floorf"),
    float_op("math.fma", "a b c", "std.fmaf"),
]


def _integer_op(primitive: str, *names: str) -> Definition:
    @op(f"math.{primitive}", f"%{' , %'.join(names)} attr-dict : type({','.join(names)},result)")
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        check_same_types(op)
        return map_scalars(cx, op, lambda *operands: cx.apply(primitive, *operands), [Int] * len(names))

    return lower


INTEGER_OPS = [
    *(_integer_op(name, "operand") for name in ("absi", "ctlz", "cttz", "ctpop")),
    _integer_op("ipowi", "lhs", "rhs"),
]


@op("math.fpowi", f"%lhs , %rhs {FASTMATH} attr-dict : type(lhs,result) , type(rhs)")
def fpowi(cx: Lowering, op: Operation) -> list[Var]:
    return map_scalars(cx, op, lambda *pair: cx.apply("fpowi", *pair, flags=fastmath(op)), [Float, Int])


@op("math.sincos", f"%operand {FASTMATH} attr-dict : type(operand,result,result)")
def sincos(cx: Lowering, op: Operation) -> list[Var]:
    op.check(len(op.results) == 2, "it has two results")
    flags = fastmath(op)
    return map_scalars(cx, op, lambda x: [cx.apply(name, x, flags=flags) for name in ("sin", "cos")], [Float])


@op("math.clampf", f"%value to [ %min , %max ] {FASTMATH} attr-dict : type(value,min,max,result)")
def clampf(cx: Lowering, op: Operation) -> list[Var]:
    def clamp(value: Var, low: Var, high: Var) -> Var:
        capped = cx.apply("minimumf", value, high, flags=fastmath(op))
        return cx.apply("maximumf", capped, low, flags=fastmath(op))

    check_same_types(op)
    return map_scalars(cx, op, clamp, [Float] * 3)


def _magnitude(cx: Lowering, predicate: str, value: Var, bound: float) -> Var:
    magnitude = cx.apply("absf", value, flags=fastmath(cx.op))
    return compare_floats(cx, predicate, magnitude, cx.constant(value.type, bound))


def _is_finite(cx: Lowering, value: Var) -> Var:
    # In a format without infinities the bound becomes NaN, which `une` tolerates.
    return cx.apply("andi", _magnitude(cx, "une", value, math.inf), cx.apply("ord", value, value))


def _is_normal(cx: Lowering, value: Var) -> Var:
    return cx.apply("andi", _is_finite(cx, value), _magnitude(cx, "oge", value, smallest_normal(value.type)))


def _classification(name: str, test: Callable[[Lowering, Var], Var]) -> Definition:
    syntax = f"%operand {FASTMATH} attr-dict : type(operand)"

    @op(f"math.{name}", syntax, infer=lambda op, _: [boolean_like(op["operand"].type)])
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        return map_scalars(cx, op, lambda value: test(cx, value), [Float])

    return lower


CLASSIFICATIONS = [
    _classification("isnan", lambda cx, value: compare_floats(cx, "uno", value, value, fastmath(cx.op))),
    _classification("isinf", lambda cx, value: _magnitude(cx, "oeq", value, math.inf)),
    _classification("isfinite", _is_finite),
    _classification("isnormal", _is_normal),
]
