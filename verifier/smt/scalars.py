"""The meaning of each scalar primitive in z3. A property test holds it to the interpreter's.

Every value is a bit-vector: a float is its bit pattern, and a complex number has its real part in the low
half. So only rounding arithmetic needs the theory of floats, and it can be left uninterpreted on its own.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import z3

from semantics.core.types import Complex, Float, Int, Opaque, Scalar
from verifier.smt.terms import float_one, sign_bit

Bits = Any
"""A z3 bit-vector."""
Formula = Any
"""A z3 boolean."""


def width_of(type: Scalar) -> int:
    if isinstance(type, Complex):
        return 2 * type.part.width
    return 64 if isinstance(type, Opaque) else type.width


def _bit(condition: Formula) -> Bits:
    return z3.If(condition, z3.BitVecVal(1, 1), z3.BitVecVal(0, 1))


def _like(value: int, other: Bits) -> Bits:
    return z3.BitVecVal(value, other.size())


def _lowest(a: Bits) -> Bits:
    return _like(1 << (a.size() - 1), a)


def _rounded_quotient(a: Bits, b: Bits, *, up: bool) -> Bits:
    positive = (a < 0) == (b < 0)
    return z3.If(z3.And(z3.SRem(a, b) != 0, positive == up), a / b + (1 if up else -1), a / b)


def _power(base: Bits, exponent: Bits) -> Bits:
    result, square = _like(1, base), base
    for position in range(exponent.size()):
        result = z3.If(z3.Extract(position, position, exponent) == 1, result * square, result)
        square = square * square
    return z3.If(z3.And(exponent < 0, base != 1, base != -1), _like(0, base), result)


def _zeros(a: Bits, positions: Sequence[int]) -> Bits:
    """How many of the bits at `positions`, in that order, come before the first that is set."""
    result = _like(a.size(), a)
    for count, position in reversed(list(enumerate(positions))):
        result = z3.If(z3.Extract(position, position, a) == 1, _like(count, a), result)
    return result


_ON_BITS: Mapping[str, Callable[..., Bits]] = {
    "select": lambda condition, a, b: z3.If(condition == 1, a, b),
    "bitcast": lambda a: a,
    "complex": lambda real, imaginary: z3.Concat(imaginary, real),
    "real": lambda a: z3.Extract(a.size() // 2 - 1, 0, a),
    "imag": lambda a: z3.Extract(a.size() - 1, a.size() // 2, a),
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "maxsi": lambda a, b: z3.If(a < b, b, a),
    "minsi": lambda a, b: z3.If(a < b, a, b),
    "maxui": lambda a, b: z3.If(z3.ULT(a, b), b, a),
    "minui": lambda a, b: z3.If(z3.ULT(a, b), a, b),
    "divsi": operator.truediv,
    "divui": z3.UDiv,
    "remsi": z3.SRem,
    "remui": z3.URem,
    "ceildivsi": partial(_rounded_quotient, up=True),
    "floordivsi": partial(_rounded_quotient, up=False),
    "ceildivui": lambda a, b: z3.If(z3.URem(a, b) == 0, z3.UDiv(a, b), z3.UDiv(a, b) + 1),
    "shli": operator.lshift,
    "shrsi": operator.rshift,
    "shrui": z3.LShR,
    "ipowi": _power,
    "absi": lambda a: z3.If(a < 0, -a, a),
    "ctlz": lambda a: _zeros(a, range(a.size())[::-1]),
    "cttz": lambda a: _zeros(a, range(a.size())),
    "ctpop": lambda a: sum(z3.LShR(a, position) & 1 for position in range(a.size())),
    "eq": lambda a, b: _bit(a == b),
    "ne": lambda a, b: _bit(a != b),
    "slt": lambda a, b: _bit(a < b),
    "sle": lambda a, b: _bit(a <= b),
    "ult": lambda a, b: _bit(z3.ULT(a, b)),
    "ule": lambda a, b: _bit(z3.ULE(a, b)),
}

_RESIZING: Mapping[str, Callable[[int, Bits], Bits]] = {
    "extsi": lambda width, a: z3.SignExt(width - a.size(), a),
    "extui": lambda width, a: z3.ZeroExt(width - a.size(), a),
    "trunci": lambda width, a: z3.Extract(width - 1, 0, a),
}


def _infinity(kind: Float) -> int:
    return ((1 << kind.exponent_bits) - 1) << (kind.precision - 1)


def quiet_nan(kind: Float) -> Bits:
    return z3.BitVecVal(_infinity(kind) | 1 << (kind.precision - 2), kind.width)


def _magnitude(a: Bits) -> Bits:
    return z3.Extract(a.size() - 2, 0, a)


def is_nan(kind: Float, a: Bits) -> Formula:
    return z3.UGT(_magnitude(a), _infinity(kind))


def both_zero(a: Bits, b: Bits) -> Formula:
    return _magnitude(a | b) == 0


def _ordered(kind: Float, a: Bits, b: Bits) -> Formula:
    return z3.Not(z3.Or(is_nan(kind, a), is_nan(kind, b)))


def _precedes(a: Bits, b: Bits) -> Formula:
    """The order of numbers in which -0.0 comes before +0.0."""
    return z3.If(a & b < 0, b < a, a < b)


def _equal_numbers(a: Bits, b: Bits) -> Formula:
    return z3.Or(a == b, both_zero(a, b))


def _extremum(kind: Float, a: Bits, b: Bits, *, greatest: bool, drops_nan: bool) -> Bits:
    chosen = z3.If(_precedes(a, b), b, a) if greatest else z3.If(_precedes(a, b), a, b)
    if drops_nan:
        return z3.If(is_nan(kind, a), b, z3.If(is_nan(kind, b), a, chosen))
    return z3.If(_ordered(kind, a, b), chosen, quiet_nan(kind))


_ON_IEEE_BITS: Mapping[str, Callable[..., Bits]] = {
    "negf": lambda kind, a: a ^ sign_bit(kind),
    "absf": lambda kind, a: a & (sign_bit(kind) - 1),
    "copysign": lambda kind, a, b: a & (sign_bit(kind) - 1) | b & sign_bit(kind),
    "ord": lambda kind, a, b: _bit(_ordered(kind, a, b)),
    "oeq": lambda kind, a, b: _bit(z3.And(_ordered(kind, a, b), _equal_numbers(a, b))),
    "one": lambda kind, a, b: _bit(z3.And(_ordered(kind, a, b), z3.Not(_equal_numbers(a, b)))),
    "olt": lambda kind, a, b: _bit(z3.And(_ordered(kind, a, b), _precedes(a, b), z3.Not(both_zero(a, b)))),
    "ole": lambda kind, a, b: _bit(
        z3.And(_ordered(kind, a, b), z3.Or(_precedes(a, b), _equal_numbers(a, b)))
    ),
    "maximumf": partial(_extremum, greatest=True, drops_nan=False),
    "minimumf": partial(_extremum, greatest=False, drops_nan=False),
    "maxnumf": partial(_extremum, greatest=True, drops_nan=True),
    "minnumf": partial(_extremum, greatest=False, drops_nan=True),
}

_ROUNDING: Mapping[str, Callable[..., Any]] = {
    "addf": lambda mode, sort, a, b: z3.fpAdd(mode, a, b),
    "subf": lambda mode, sort, a, b: z3.fpSub(mode, a, b),
    "mulf": lambda mode, sort, a, b: z3.fpMul(mode, a, b),
    "divf": lambda mode, sort, a, b: z3.fpDiv(mode, a, b),
    "fma": lambda mode, sort, a, b, c: z3.fpFMA(mode, a, b, c),
    "sqrt": lambda mode, sort, a: z3.fpSqrt(mode, a),
    "floor": lambda mode, sort, a: z3.fpRoundToIntegral(z3.RTN(), a),
    "ceil": lambda mode, sort, a: z3.fpRoundToIntegral(z3.RTP(), a),
    "trunc": lambda mode, sort, a: z3.fpRoundToIntegral(z3.RTZ(), a),
    "round": lambda mode, sort, a: z3.fpRoundToIntegral(z3.RNA(), a),
    "roundeven": lambda mode, sort, a: z3.fpRoundToIntegral(z3.RNE(), a),
    "convertf": lambda mode, sort, a: z3.fpFPToFP(mode, a, sort),
    "sitofp": lambda mode, sort, a: z3.fpSignedToFP(mode, z3.SignExt(1, a), sort),
    "uitofp": lambda mode, sort, a: z3.fpUnsignedToFP(mode, z3.ZeroExt(1, a), sort),
}

ROUNDS = frozenset(_ROUNDING)
"""The interpreted primitives whose circuits are large."""

_MODES = {"upward": z3.RTP, "downward": z3.RTN, "toward_zero": z3.RTZ, "to_nearest_away": z3.RNA}


def _sort(kind: Float) -> Any:
    return z3.FPSort(kind.exponent_bits, kind.precision)


def _number(type: Scalar, a: Bits) -> Any:
    return z3.fpBVToFP(a, _sort(type)) if isinstance(type, Float) else a


def is_interpreted(primitive: str, types: Sequence[Scalar]) -> bool:
    """`types` are those of the operands and the result. `remf` is left out: its circuit is exponential."""
    if primitive in _ON_BITS or primitive in _RESIZING:
        return True
    known = primitive in _ON_IEEE_BITS or primitive in _ROUNDING or primitive in ("fptosi", "fptoui")
    return known and all(each.ieee for each in types if isinstance(each, Float))


def value(
    primitive: str, operands: Sequence[Bits], types: Sequence[Scalar], type: Scalar, flags: frozenset[str]
) -> Bits:
    """One result that the primitive may give where it is not poison."""
    if primitive in _ON_BITS:
        return _ON_BITS[primitive](*operands)
    if primitive in _RESIZING:
        return _RESIZING[primitive](width_of(type), *operands)
    if primitive in _ON_IEEE_BITS:
        return _ON_IEEE_BITS[primitive](types[0], *operands)
    numbers = list(map(_number, types, operands))
    if isinstance(type, Int):
        convert = z3.fpToSBV if primitive == "fptosi" else z3.fpToUBV
        return convert(z3.RTZ(), numbers[0], z3.BitVecSort(type.width))
    assert isinstance(type, Float)
    if primitive in ("mulf", "divf") and _is_unit(type, operands[1]):
        # Exact in every rounding mode, and it spares z3 the largest of its circuits.
        signed = operands[0] ^ operands[1] & sign_bit(type)
        return z3.If(is_nan(type, operands[0]), quiet_nan(type), signed)
    mode = next((_MODES[flag] for flag in flags if flag in _MODES), z3.RNE)()
    result = _ROUNDING[primitive](mode, _sort(type), *numbers)
    return z3.If(z3.fpIsNaN(result), quiet_nan(type), z3.fpToIEEEBV(result))


def _is_unit(kind: Float, a: Bits) -> bool:
    """Whether it is the constant 1.0 or -1.0."""
    return bool(z3.is_bv_value(a) and a.as_long() & ~sign_bit(kind) == float_one(kind))


def _signed_division_fails(a: Bits, b: Bits) -> Formula:
    return z3.Or(b == 0, z3.And(a == _lowest(a), b == -1))


_PARTIAL: Mapping[str, Callable[[Bits, Bits], Formula]] = {
    **dict.fromkeys(("divsi", "remsi", "ceildivsi", "floordivsi"), _signed_division_fails),
    **dict.fromkeys(("divui", "remui", "ceildivui"), lambda a, b: b == 0),
    **dict.fromkeys(("shli", "shrsi", "shrui"), lambda a, b: z3.UGE(b, a.size())),
    "ipowi": lambda a, b: z3.And(a == 0, b < 0),
}


def _overflows(
    primitive: str, extend: Callable[[int, Bits], Bits], result: Bits, a: Bits, b: Bits
) -> Formula:
    extra = a.size() if primitive == "muli" else 1
    return _ON_BITS[primitive](extend(extra, a), extend(extra, b)) != extend(extra, result)


_BROKEN_PROMISE: Mapping[tuple[str, str], Callable[..., Formula]] = {
    **{(name, "nsw"): partial(_overflows, name, z3.SignExt) for name in ("addi", "subi", "muli")},
    **{(name, "nuw"): partial(_overflows, name, z3.ZeroExt) for name in ("addi", "subi", "muli")},
    ("shli", "nsw"): lambda result, a, b: result >> b != a,
    ("shli", "nuw"): lambda result, a, b: z3.LShR(result, b) != a,
    ("trunci", "nsw"): lambda result, a: _RESIZING["extsi"](a.size(), result) != a,
    ("trunci", "nuw"): lambda result, a: _RESIZING["extui"](a.size(), result) != a,
    ("divsi", "exact"): lambda result, a, b: z3.SRem(a, b) != 0,
    ("divui", "exact"): lambda result, a, b: z3.URem(a, b) != 0,
    ("shrsi", "exact"): lambda result, a, b: result << b != a,
    ("shrui", "exact"): lambda result, a, b: result << b != a,
    ("extui", "nneg"): lambda result, a: a < 0,
    ("uitofp", "nneg"): lambda result, a: a < 0,
}


def _out_of_range(kind: Float, a: Bits, width: int, *, signed: bool) -> Formula:
    """Whether a float, rounded towards zero, is no integer of this width. Doubles hold all the others."""
    wide = z3.Float64()
    whole = z3.fpFPToFP(z3.RNE(), z3.fpRoundToIntegral(z3.RTZ(), _number(kind, a)), wide)
    exponent = width - 1 if signed else width
    limit = z3.FPVal(2.0**exponent, wide) if exponent < 1024 else z3.fpPlusInfinity(wide)
    least = z3.fpNeg(limit) if signed else z3.fpPlusZero(wide)
    return z3.Not(z3.And(z3.fpGEQ(whole, least), z3.fpLT(whole, limit), z3.Not(z3.fpIsInf(whole))))


def poison_conditions(
    primitive: str,
    operands: Sequence[Bits],
    types: Sequence[Scalar],
    result: Bits,
    type: Scalar,
    flags: frozenset[str],
) -> list[Formula]:
    """When the primitive makes poison out of operands that are not. Its floats must be IEEE."""
    found = [_PARTIAL[primitive](*operands)] if primitive in _PARTIAL else []
    if primitive in ("fptosi", "fptoui"):
        assert isinstance(types[0], Float)
        found.append(_out_of_range(types[0], operands[0], width_of(type), signed=primitive == "fptosi"))
    for flag in sorted(flags):
        if (primitive, flag) in _BROKEN_PROMISE:
            found.append(_BROKEN_PROMISE[primitive, flag](result, *operands))
    inspected = [(type, result), *([] if primitive == "select" else zip(types, operands, strict=True))]
    for kind, bits in inspected:
        if isinstance(kind, Float) and "nnan" in flags:
            found.append(is_nan(kind, bits))
        if isinstance(kind, Float) and "ninf" in flags:
            found.append(_magnitude(bits) == _infinity(kind))
    return found
