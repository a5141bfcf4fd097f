"""Scalar operations that take more than one primitive. Other dialects are built from these too."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from semantics.core.builder import Builder
from semantics.core.expressions import Expr, Var, equal, negation
from semantics.core.numbers import float_value
from semantics.core.primitives import LICENCE_FLAGS
from semantics.core.program import Fault
from semantics.core.types import BOOL, Complex, Float, Int, Opaque, Type
from semantics.dialects import Lowering, Operation, element_type, shape_of
from semantics.syntax.attributes import IntegerAttr
from semantics.syntax.types import MemRefType, ShapedType

INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLOAT_PREDICATES = (
    *("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
    *("ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"),
)
DIVISIONS = frozenset({"divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"})
FASTMATH = "(? fastmath $fastmath:angle )?"
ROUNDED = (FASTMATH, f"$roundingmode:keyword {FASTMATH}")
"""The options of an op that may name a rounding mode, without and with it."""

_ROUNDING_MODES = ("to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away")
_FAST = LICENCE_FLAGS | {"nnan", "ninf"}
_NO_FLAGS: frozenset[str] = frozenset()
_ORDERED_OPPOSITE = {
    "ueq": "one",
    "ugt": "ole",
    "uge": "olt",
    "ult": "oge",
    "ule": "ogt",
    "une": "oeq",
    "uno": "ord",
}
_KIND_NAMES = {Int: "an integer", Float: "a float", Complex: "a complex"}


def fastmath(op: Operation) -> frozenset[str]:
    if "fastmath" not in op.attributes:
        return _NO_FLAGS
    flags = op.flags("fastmath")
    op.check(flags <= _FAST | {"fast"}, "it has an unknown fast-math flag")
    return _FAST if "fast" in flags else flags


def enumerated(op: Operation, name: str, cases: Sequence[str]) -> str:
    """The case of an attribute that the custom form spells out and the generic form numbers."""
    numbered = isinstance(op.attributes.get(name), IntegerAttr)
    case = dict(enumerate(cases)).get(op.integer(name), "") if numbered else op.keyword(name)
    op.check(case in cases, f"it has an unknown {name}")
    return case


def rounding(op: Operation) -> frozenset[str]:
    """The flag for a rounding mode other than to nearest even."""
    if "roundingmode" not in op.attributes:
        return _NO_FLAGS
    return frozenset({enumerated(op, "roundingmode", _ROUNDING_MODES)}) - {_ROUNDING_MODES[0]}


def smallest_normal(type: Type) -> float:
    assert isinstance(type, Float)
    return float_value(type, 1 << (type.precision - 1) if type.precision > 1 else 0)


def logical_not(cx: Builder, condition: Var) -> Var:
    return cx.apply("xori", condition, cx.constant(BOOL, 1))


def compare_integers(cx: Builder, predicate: str, left: Var, right: Var) -> Var:
    if predicate[1] == "g":
        return cx.apply(predicate.replace("g", "l"), right, left)
    return cx.apply(predicate, left, right)


def compare_floats(
    cx: Builder, predicate: str, left: Var, right: Var, flags: frozenset[str] = _NO_FLAGS
) -> Var:
    if predicate in ("true", "false"):
        return cx.constant(BOOL, predicate == "true")
    if predicate in _ORDERED_OPPOSITE:
        return logical_not(cx, compare_floats(cx, _ORDERED_OPPOSITE[predicate], left, right, flags))
    if predicate[1] == "g":
        return cx.apply(predicate.replace("g", "l"), right, left, flags=flags)
    return cx.apply(predicate, left, right, flags=flags)


def divide(cx: Builder, primitive: str, left: Var, right: Var, flags: frozenset[str] = _NO_FLAGS) -> Var:
    """One of `DIVISIONS`, with the requirements that keep it defined."""
    assert isinstance(left.type, Int)
    divisor = cx.expr(right)
    cx.require(negation(equal(divisor, 0)), Fault.DIVISION, "division by zero")
    if primitive.endswith("si"):
        # Only here is the dividend read: elsewhere a poison dividend just gives poison.
        with cx.when(equal(divisor, left.type.wrap(-1))):
            lowest = left.type.wrap(1 << (left.type.width - 1))
            cx.require(
                negation(equal(cx.expr(left), lowest)), Fault.DIVISION, "the quotient MIN / -1 overflows"
            )
    return cx.apply(primitive, left, right, flags=flags)


def binary(cx: Builder, primitive: str, left: Var, right: Var, flags: frozenset[str] = _NO_FLAGS) -> Var:
    """Any primitive of two operands. Sums and products of known integers are folded."""
    if primitive in DIVISIONS:
        return divide(cx, primitive, left, right, flags)
    first, second = cx.expr(left), cx.expr(right)
    if isinstance(first, int) and isinstance(second, int) and not flags:
        folded = {"addi": first + second, "subi": first - second, "muli": first * second}.get(primitive)
        if folded is not None:
            return cx.constant(left.type, folded)
    return cx.apply(primitive, left, right, flags=flags)


def signed_value(cx: Builder, value: Var) -> Expr:
    return -cx.expr(value) if value.type == BOOL else cx.expr(value)


def unsigned_value(cx: Builder, value: Var) -> Expr:
    assert isinstance(value.type, Int)
    return cx.expr(value) % (1 << value.type.width)


def resize(cx: Builder, value: Var, target: Type, signed: bool, flags: frozenset[str] = _NO_FLAGS) -> Var:
    """Extend or truncate an integer."""
    assert isinstance(value.type, Int) and isinstance(target, Int)
    if value.type == target:
        return value
    known = signed_value(cx, value) if signed else unsigned_value(cx, value)
    if isinstance(known, int) and not flags:
        return cx.constant(target, known)
    primitive = "trunci" if target.width < value.type.width else "extsi" if signed else "extui"
    return cx.apply(primitive, value, type=target, flags=flags)


def require_kind(cx: Lowering, type: Type, kind: type[Int | Float | Complex]) -> None:
    if isinstance(type, Opaque):
        raise cx.unsupported(f"arithmetic on {type}")
    if not isinstance(type, kind):
        raise cx.op.error(f"it needs {_KIND_NAMES[kind]} type, not {type}")


def map_scalars(
    cx: Lowering,
    op: Operation,
    function: Callable[..., Var | Sequence[Var]],
    kinds: Sequence[type[Int | Float | Complex]],
) -> list[Var]:
    """Lower an element-wise op on scalars, vectors or tensors whose operands have the given kinds."""
    values = op.operands
    op.check(op.results, "it has no result")
    for value, kind in zip(values, kinds, strict=True):
        require_kind(cx, element_type(value.type), kind)
    for value in (*values, *op.results):
        if isinstance(value.type, MemRefType):
            raise cx.unsupported(f"{op.name} on a memref")
        if isinstance(value.type, ShapedType) or isinstance(values[0].type, ShapedType):
            alike = type(value.type) is type(values[0].type)
            op.check(
                alike and len(shape_of(value.type)) == len(shape_of(values[0].type)), "its shapes differ"
            )
    return cx.elementwise(function, cx.all(values), [element_type(result.type) for result in op.results])


def check_same_types(op: Operation) -> None:
    values = op.operands
    if any(value.type != values[0].type for value in values):
        raise op.error("its operands must have the same type")
