"""Conversions between scalar types."""

from __future__ import annotations

from collections.abc import Callable

from semantics.core.expressions import Var
from semantics.core.types import Float, Int, Type
from semantics.dialects import Definition, Lowering, Operation, element_type, op, unsupported
from semantics.dialects.arith.arithmetic import OVERFLOW, integer_flags
from semantics.dialects.arith.scalars import (
    FASTMATH,
    ROUNDED,
    fastmath,
    map_scalars,
    require_kind,
    resize,
    rounding,
)

_Kind = type[Int | Float]
_Convert = Callable[[Lowering, Operation, Var, Type], Var]


def _cast(
    name: str, source: _Kind, target: _Kind, convert: _Convert, *options: str, aliases: str = ""
) -> Definition:
    syntax = [f"%in {option} attr-dict : type(in) to type(result)" for option in options or [""]]
    known = "nonNeg" if "unit(nneg)" in options else ""

    @op(f"arith.{name}", syntax, attributes=known, aliases=f"std.{name} {aliases}")
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        type = element_type(op.result.type)
        require_kind(cx, type, target)
        return map_scalars(cx, op, lambda value: convert(cx, op, value, type), [source])

    return lower


def _width(type: Type) -> int:
    assert isinstance(type, Int | Float)
    return type.width


def _non_negative(op: Operation) -> frozenset[str]:
    return frozenset({"nneg"} if op.is_set("nneg", "nonNeg") else ())


def _extend(cx: Lowering, op: Operation, value: Var, type: Type) -> Var:
    op.check(_width(type) > _width(value.type), "its result must be wider than its operand")
    return resize(cx, value, type, op.name == "arith.extsi", _non_negative(op))


def _truncate(cx: Lowering, op: Operation, value: Var, type: Type) -> Var:
    op.check(_width(type) < _width(value.type), "its result must be narrower than its operand")
    return resize(cx, value, type, True, integer_flags(op))


def _index_cast(cx: Lowering, op: Operation, value: Var, type: Type) -> Var:
    flags = _non_negative(op)
    if flags and _width(type) <= _width(value.type):
        raise cx.unsupported("nneg on a cast that does not widen")
    return resize(cx, value, type, op.name == "arith.index_cast", flags)


def _convert(cx: Lowering, op: Operation, value: Var, type: Type) -> Var:
    return cx.apply(op.name.removeprefix("arith."), value, type=type, flags=_non_negative(op))


def _convert_float(cx: Lowering, op: Operation, value: Var, type: Type) -> Var:
    return cx.apply("convertf", value, type=type, flags=fastmath(op) | rounding(op))


CASTS = [
    _cast("extsi", Int, Int, _extend, aliases="std.sexti"),
    _cast("extui", Int, Int, _extend, "unit(nneg)", aliases="std.zexti"),
    _cast("trunci", Int, Int, _truncate, OVERFLOW),
    _cast("index_cast", Int, Int, _index_cast),
    _cast("index_castui", Int, Int, _index_cast, "unit(nneg)"),
    _cast("sitofp", Int, Float, _convert),
    _cast("uitofp", Int, Float, _convert, "unit(nneg)"),
    _cast("fptosi", Float, Int, _convert),
    _cast("fptoui", Float, Int, _convert),
    _cast("extf", Float, Float, _convert_float, FASTMATH, aliases="std.fpext"),
    _cast("truncf", Float, Float, _convert_float, *ROUNDED, aliases="std.fptrunc"),
    _cast("convertf", Float, Float, _convert_float, *ROUNDED),
]


@op("arith.bitcast", "%in attr-dict : type(in) to type(result)", aliases="std.bitcast")
def bitcast(cx: Lowering, op: Operation) -> list[Var]:
    source, target = element_type(op["in"].type), element_type(op.result.type)
    if not isinstance(source, Int | Float) or not isinstance(target, Int | Float):
        raise cx.unsupported(f"a bitcast from {source} to {target}")
    op.check(source.width == target.width, "its operand and result must have the same width")
    return map_scalars(
        cx,
        op,
        lambda value: value if source == target else cx.apply("bitcast", value, type=target),
        [type(source)],
    )


SCALED = unsupported(
    "arith.scaling_extf arith.scaling_truncf", "the rounding of its intermediate values is left to the target"
)
