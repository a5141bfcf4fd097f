"""The complex dialect, as float operations on the two parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from semantics.core.builder import Builder
from semantics.core.expressions import Var
from semantics.core.types import Complex, Float
from semantics.dialects import Definition, Lowering, Operation, core_type, op, unsupported
from semantics.dialects.arith.scalars import (
    FASTMATH,
    check_same_types,
    fastmath,
    logical_not,
    map_scalars,
    require_kind,
)
from semantics.syntax.attributes import FloatAttr
from semantics.syntax.types import I1, ComplexType, Type

_NO_FLAGS: frozenset[str] = frozenset()


def parts(cx: Builder, number: Var) -> tuple[Var, Var]:
    assert isinstance(number.type, Complex)
    return cx.apply("real", number, type=number.type.part), cx.apply("imag", number, type=number.type.part)


def from_parts(cx: Builder, real: Var, imaginary: Var) -> Var:
    assert isinstance(real.type, Float)
    return cx.apply("complex", real, imaginary, type=Complex(real.type))


def _partwise(cx: Builder, primitive: str, numbers: Sequence[Var], flags: frozenset[str]) -> Var:
    reals, imaginaries = zip(*[parts(cx, number) for number in numbers], strict=True)
    return from_parts(
        cx, cx.apply(primitive, *reals, flags=flags), cx.apply(primitive, *imaginaries, flags=flags)
    )


def add(cx: Builder, left: Var, right: Var, flags: frozenset[str] = _NO_FLAGS) -> Var:
    return _partwise(cx, "addf", (left, right), flags)


def subtract(cx: Builder, left: Var, right: Var, flags: frozenset[str] = _NO_FLAGS) -> Var:
    return _partwise(cx, "subf", (left, right), flags)


def multiply(cx: Builder, left: Var, right: Var, flags: frozenset[str] = _NO_FLAGS) -> Var:
    (a, b), (c, d) = parts(cx, left), parts(cx, right)
    ac, bd, bc, ad = (cx.apply("mulf", x, y, flags=flags) for x, y in ((a, c), (b, d), (b, c), (a, d)))
    return from_parts(cx, cx.apply("subf", ac, bd, flags=flags), cx.apply("addf", bc, ad, flags=flags))


def divide(cx: Lowering, _left: Var, _right: Var) -> Var:
    raise cx.unsupported("complex division, for which MLIR has several algorithms,")


def _conjugate(cx: Builder, number: Var, flags: frozenset[str]) -> Var:
    real, imaginary = parts(cx, number)
    return from_parts(cx, real, cx.apply("negf", imaginary, flags=flags))


def _equal(cx: Builder, left: Var, right: Var, _flags: frozenset[str]) -> Var:
    (a, b), (c, d) = parts(cx, left), parts(cx, right)
    return cx.apply("andi", cx.apply("oeq", a, c), cx.apply("oeq", b, d))


def _part_type(op: Operation) -> Type:
    return op.typed(op.operands[0], ComplexType).part


def _complex_op(
    name: str,
    operands: str,
    compute: Callable[..., Var],
    result: Callable[[Operation], Type] = lambda op: op.operands[0].type,
) -> Definition:
    names = operands.split()
    syntax = f"%{' , %'.join(names)} {FASTMATH} attr-dict : type({','.join(names)})"

    @op(f"complex.{name}", syntax, infer=lambda op, _: [result(op)])
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        check_same_types(op)
        return map_scalars(cx, op, lambda *each: compute(cx, *each, fastmath(op)), [Complex] * len(names))

    return lower


OPS = [
    _complex_op("add", "lhs rhs", add),
    _complex_op("sub", "lhs rhs", subtract),
    _complex_op("mul", "lhs rhs", multiply),
    _complex_op("neg", "complex", lambda cx, number, flags: _partwise(cx, "negf", [number], flags)),
    _complex_op("conj", "complex", _conjugate),
    _complex_op("re", "complex", lambda cx, number, _: parts(cx, number)[0], _part_type),
    _complex_op("im", "complex", lambda cx, number, _: parts(cx, number)[1], _part_type),
    _complex_op("eq", "lhs rhs", _equal, lambda _: I1),
    _complex_op("neq", "lhs rhs", lambda cx, *rest: logical_not(cx, _equal(cx, *rest)), lambda _: I1),
]


@op("complex.create", "%real , %imaginary attr-dict : type(result)")
def create(cx: Lowering, op: Operation) -> list[Var]:
    check_same_types(op)
    require_kind(cx, core_type(op.result.type), Complex)
    return map_scalars(cx, op, lambda real, imaginary: from_parts(cx, real, imaginary), [Float, Float])


@op("complex.constant", "$value attr-dict : type(result)")
def constant(cx: Lowering, op: Operation) -> Var:
    require_kind(cx, core_type(op.result.type), Complex)
    values = op.items("value", FloatAttr)
    op.check(len(values) == 2 and values[0].type == values[1].type, "it needs two floats of one type")
    return from_parts(cx, cx.literal(values[0]), cx.literal(values[1]))


_INEXACT = "abs angle atan2 cos div exp expm1 log log1p pow powi rsqrt sign sin sqrt tan tanh"
UNSUPPORTED = [
    *unsupported(
        " ".join(f"complex.{name}" for name in _INEXACT.split()),
        "MLIR has several algorithms for it, which round differently",
    ),
    *unsupported("complex.bitcast", "the order of the two parts depends on the target"),
]
