"""The float primitives, on numpy scalars and arrays alike.

Formats that numpy lacks are computed in f64 and rounded once more. That is exact for +, -, *, / and sqrt,
since f64 has over twice their precision (Figueroa, "When is double rounding innocuous?"). Other results
reach f64 by rounding to odd, which makes the second rounding exact too (Boldo and Melquiond).
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from semantics.core.numbers import dtype_of
from semantics.core.types import F16, F32, F64, Float

Floats = Any
"""A numpy scalar or array."""

NATIVE = (F16, F32, F64)


def widen(values: Floats) -> Floats:
    return values.astype(np.float64)


def _round_away(values: Floats) -> Floats:
    whole = np.trunc(values)
    return np.copysign(np.abs(whole) + (np.abs(values - whole) >= 0.5), values)


_ROUNDINGS: Mapping[str | None, Callable[[Floats], Floats]] = {
    None: np.rint,
    "upward": np.ceil,
    "downward": np.floor,
    "toward_zero": np.trunc,
    "to_nearest_away": _round_away,
}


def narrow(kind: Float, values: Floats, mode: str | None = None) -> Floats:
    """Rounds f64 values once: to nearest even, unless `mode` says otherwise."""
    if kind == F64 or (kind in NATIVE and mode is None):
        return values.astype(dtype_of(kind))
    import ml_dtypes

    limits = ml_dtypes.finfo(dtype_of(kind))  # type: ignore[no-untyped-call]
    exponent = np.maximum(np.frexp(values)[1], math.frexp(float(limits.smallest_normal))[1])
    quantum = np.ldexp(1.0, exponent - kind.precision)
    rounded = _ROUNDINGS[mode](values / quantum) * quantum
    largest = float(limits.max)
    low = -largest if mode in ("upward", "toward_zero") else -np.inf
    high = largest if mode in ("downward", "toward_zero") else np.inf
    rounded = np.where(np.isfinite(values), np.clip(rounded, low, high), values)
    return rounded.astype(dtype_of(kind))[()]


def from_integer(kind: Float, number: int) -> Floats:
    excess = max(0, abs(number).bit_length() - 53)
    if excess and kind != F64:
        sticky = abs(number) % (1 << excess) != 0
        number = ((abs(number) >> excess | sticky) << excess) * (1 if number > 0 else -1)
    return narrow(kind, np.float64(_quotient(number, 1)))


def _quotient(numerator: int, denominator: int) -> float:
    """Python rounds the quotient of two integers correctly."""
    try:
        return numerator / denominator
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf


def _fma_f64(left: float, right: float, addend: float) -> float:
    if not (math.isfinite(left) and math.isfinite(right)) or left == 0 or right == 0:
        return left * right + addend
    if not math.isfinite(addend):
        return addend
    (a, b), (c, d), (e, f) = left.as_integer_ratio(), right.as_integer_ratio(), addend.as_integer_ratio()
    return _quotient(a * c * f + e * b * d, b * d * f)


def _fma_to_odd(left: Floats, right: Floats, addend: Floats) -> Floats:
    """For operands of at most 24 bits, whose product is exact in f64. The error is Knuth's two-sum."""
    product = left * right
    total = product + addend
    part = total - product
    error = (product - (total - part)) + (addend - part)
    moves = np.isfinite(total) & (error != 0) & (total.view(np.int64) & 1 == 0)
    return np.where(moves, np.nextafter(total, np.copysign(np.inf, error)), total)


def _each(function: Callable[..., float], arity: int = 1) -> Callable[..., Floats]:
    mapped = np.frompyfunc(function, arity, 1)
    return lambda *operands: np.asarray(mapped(*[np.asarray(each) for each in operands]), np.float64)[()]


def _maximum(left: Floats, right: Floats) -> Floats:
    picks_left = (left > right) | (left != left) | ((left == right) & np.signbit(right))
    picked: Floats = np.where(picks_left, left, right)
    return picked[()]


def _minimum(left: Floats, right: Floats) -> Floats:
    return -_maximum(-left, -right)


def _ignoring_nan(extreme: Callable[[Floats, Floats], Floats]) -> Callable[[Floats, Floats], Floats]:
    return lambda left, right: extreme(
        np.where(left != left, right, left), np.where(right != right, left, right)
    )


_EXACT: Mapping[str, Callable[..., Floats]] = {
    "addf": operator.add,
    "subf": operator.sub,
    "mulf": operator.mul,
    "divf": operator.truediv,
    "remf": np.fmod,
    "maximumf": _maximum,
    "minimumf": _minimum,
    "maxnumf": _ignoring_nan(_maximum),
    "minnumf": _ignoring_nan(_minimum),
    "copysign": np.copysign,
    "negf": operator.neg,
    "absf": np.abs,
    "sqrt": np.sqrt,
    "floor": np.floor,
    "ceil": np.ceil,
    "trunc": np.trunc,
    "round": _round_away,
    "roundeven": np.rint,
}

_COMPARISONS: Mapping[str, Callable[[Floats, Floats], Any]] = {
    "oeq": operator.eq,
    "olt": operator.lt,
    "ole": operator.le,
    "one": lambda left, right: (left < right) | (right < left),
    "ord": lambda left, right: (left == left) & (right == right),
}

_INEXACT: Mapping[str, Callable[..., Floats]] = {
    **{name: getattr(np, name) for name in ("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "cbrt")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "atan2")},
    **{name: getattr(np, name) for name in ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh")},
    "rsqrt": lambda values: 1 / np.sqrt(values),
    "erf": _each(math.erf),
    "erfc": _each(math.erfc),
    "powf": np.power,
    "fpowi": np.power,
}


def _reproducibly(function: Callable[..., Floats], operands: tuple[Floats, ...]) -> Floats:
    """numpy picks its routine by stride, so it always gets fresh contiguous arrays of two or more."""
    spread = np.broadcast_arrays(*operands)
    packed = [np.append(widen(each), 1.0) for each in spread]
    return function(*packed)[:-1].reshape(spread[0].shape)[()]


def function(name: str, kind: Float) -> Callable[..., Floats]:
    """A primitive whose operands all have the format `kind`, but for the f64 exponent of `fpowi`."""
    if name in _INEXACT:
        return lambda *operands: narrow(kind, _reproducibly(_INEXACT[name], operands))
    if name == "fma" and kind == F64:
        return _each(_fma_f64, 3)
    if name in _COMPARISONS:
        compare = _COMPARISONS[name]
        return compare if kind in NATIVE else lambda left, right: compare(widen(left), widen(right))
    if name != "fma" and kind in NATIVE:
        return _EXACT[name]
    compute = _fma_to_odd if name == "fma" else _EXACT[name]
    return lambda *operands: narrow(kind, compute(*map(widen, operands)))[()]
