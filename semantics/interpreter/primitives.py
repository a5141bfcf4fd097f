"""The meaning of each scalar primitive, on single values and on arrays.

A single value is a Python integer (as `Int.wrap` gives it, also for opaque types) or a numpy float or complex
scalar, and `None` is poison. An array has the dtype that `dtype_of` gives. Operands are never poison here:
the caller spreads poison. The caller also silences numpy's float warnings.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.numbers import dtype_of
from semantics.core.primitives import POISON_FLAGS, ROUNDING_FLAGS
from semantics.core.types import F32, F64, Array, Complex, Float, Int, Type
from semantics.interpreter import floats, integers

Value = Any
Mask = NDArray[np.bool_]
Masked = tuple[NDArray[Any], Mask | None]
"""Values, and where they are poison: `None` for nowhere. The two broadcast against each other."""


@dataclass(frozen=True, slots=True)
class Meaning:
    scalar: Callable[..., Value | None]
    array: Callable[..., Masked]
    """Takes non-empty arrays that broadcast against each other."""


def held(kind: Type, value: Any) -> Value:
    """The single value for an element read from an array."""
    return value if isinstance(kind, Float | Complex | Array) else int(value)


def from_bits(kind: Type, bits: int) -> Value:
    """A complex number has its real part in the low bits."""
    match kind:
        case Int():
            return kind.wrap(bits)
        case Float(width=width):
            return np.array(bits % (1 << width), f"u{width // 8}").view(dtype_of(kind))[()]
        case Complex(part):
            return _complex(kind, from_bits(part, bits), from_bits(part, bits >> part.width))
    return bits


def to_bits(kind: Type, value: Value) -> int:
    """As in `Constant`: an integer as `Int.wrap` gives it, or a float's bit pattern."""
    match kind:
        case Float(width=width):
            return int(np.asarray(value, dtype_of(kind)).view(f"u{width // 8}"))
        case Complex(part):
            return to_bits(part, value.real) | to_bits(part, value.imag) << part.width
    return int(value)


def fold(
    primitive: str,
    operand_types: Sequence[Type],
    operands: Sequence[int],
    result_type: Type,
    flags: frozenset[str] = frozenset(),
) -> int | None:
    """The result as `to_bits` gives it, or `None` for poison. Integer operands may be signed or unsigned."""
    with np.errstate(all="ignore"):
        values = [from_bits(kind, bits) for kind, bits in zip(operand_types, operands, strict=True)]
        result = meaning(primitive, tuple(operand_types), result_type, flags).scalar(*values)
        return None if result is None else to_bits(result_type, result)


@cache
def meaning(name: str, operands: tuple[Type, ...], result: Type, flags: frozenset[str]) -> Meaning:
    plain = _without_fast_math(name, operands, result, flags)
    if flags & {"nnan", "ninf"}:
        considered = (None, None, None, result) if name == "select" else (*operands, result)
        return _finite_only(plain, considered, flags)
    return plain


def _without_fast_math(name: str, operands: tuple[Type, ...], result: Type, flags: frozenset[str]) -> Meaning:
    match name, operands, result:
        case "poison", _, _:
            return Meaning(lambda: None, lambda: (np.zeros((), dtype_of(result)), np.ones((), np.bool_)))
        case "select", _, _:
            return Meaning(lambda test, yes, no: yes if test else no, lambda *each: (np.where(*each), None))
        case "bitcast", (source,), _:
            return _bitcast(source, result)
        case "sitofp" | "uitofp", (Int() as source,), Float():
            return _to_float(source, "signed" if name == "sitofp" else "unsigned", result, "nneg" in flags)
        case "fptosi" | "fptoui", _, Int():
            return _to_integer(result, "signed" if name == "fptosi" else "unsigned")
        case "convertf", _, Float():
            mode = min(flags & ROUNDING_FLAGS, default=None)
            return _total(lambda values: floats.narrow(result, floats.widen(values), mode))
        case "complex", _, Complex():
            return _total(lambda real, imaginary: _complex(result, real, imaginary))
        case "real" | "imag", _, _:
            return _total(lambda values: getattr(values, name).astype(dtype_of(result)))
        case "fpowi", (_, Int() as exponent), Float():
            return _integer_power(result, exponent)
        case _, (Float() as kind, *_), Int():
            compare = floats.function(name, kind)
            return Meaning(lambda left, right: int(compare(left, right)), _total(compare).array)
        case _, (Float() as kind, *_), _:
            return _total(floats.function(name, kind))
        case _, (first, *_), Int():
            return _integer(name, first if isinstance(first, Int) else Int(64), result, flags & POISON_FLAGS)
    raise ValueError(f"no primitive {name} from {operands} to {result}")


def _total(function: Callable[..., Any]) -> Meaning:
    return Meaning(function, lambda *operands: (np.asarray(function(*operands)), None))


def _with_shortcut(
    scalar: Callable[..., Value | None], result: Type, shortcut: Callable[..., NDArray[Any] | None]
) -> Meaning:
    """On arrays, takes one element at a time where `shortcut` declines."""

    def array(*operands: NDArray[Any]) -> Masked:
        values = shortcut(*operands)
        if values is not None:
            return np.asarray(values), None
        spread = np.broadcast_arrays(*operands)
        columns = [each.ravel().tolist() if each.dtype.kind in "biO" else each.ravel() for each in spread]
        found = [scalar(*row) for row in zip(*columns, strict=True)]
        poison = np.array([each is None for each in found]).reshape(spread[0].shape)
        values = np.array([0 if each is None else each for each in found], dtype_of(result))
        return values.reshape(poison.shape), poison if poison.any() else None

    return Meaning(scalar, array)


def _integer(name: str, kind: Int, result: Int, flags: frozenset[str]) -> Meaning:
    return _with_shortcut(
        integers.on_scalars(name, kind, result, flags),
        result,
        lambda *operands: integers.on_arrays(name, kind, result, flags, operands),
    )


def _bitcast(source: Type, result: Type) -> Meaning:
    return _with_shortcut(
        lambda value: from_bits(result, to_bits(source, value)),
        result,
        lambda values: values if source == result else values.view(dtype_of(result)),
    )


def _to_float(source: Int, reading: integers.Reading, result: Float, non_negative: bool) -> Meaning:
    def scalar(value: int) -> Value | None:
        if non_negative and integers.read(source, "signed", value) < 0:
            return None
        return floats.from_integer(result, integers.read(source, reading, value))

    def shortcut(values: NDArray[Any]) -> Any:
        if non_negative or source.width > 64:
            return None
        wide = floats.widen(integers.read_array(source, reading, values))
        return floats.narrow(result, wide) if result == F64 or np.abs(wide).max() < 2.0**53 else None

    return _with_shortcut(scalar, result, shortcut)


def _to_integer(result: Int, reading: integers.Reading) -> Meaning:
    allowed = integers.limits(result, reading)

    def scalar(value: Value) -> int | None:
        wide = floats.widen(value)
        return result.wrap(int(wide)) if np.isfinite(wide) and int(wide) in allowed else None

    def array(values: NDArray[Any]) -> Masked:
        whole = np.trunc(floats.widen(values))
        fits = (whole >= float(allowed.start)) & (whole < float(allowed.stop))
        machine = np.where(fits, whole, 0).astype(np.int64 if reading == "signed" else np.uint64)
        return integers.wrap_array(result, machine), None if fits.all() else ~fits

    return Meaning(scalar, array) if result.width <= 64 else _with_shortcut(scalar, result, lambda _: None)


def _integer_power(kind: Float, exponent: Int) -> Meaning:
    """The sign comes from the exponent's parity, which f64 loses above 2^53."""
    power, convert = floats.function("fpowi", kind), _to_float(exponent, "signed", F64, False)

    def signed(base: Any, wide: Any, odd: Any) -> Any:
        magnitude = power(np.abs(floats.widen(base)), wide)
        return np.where(odd & np.signbit(floats.widen(base)), -magnitude, magnitude)

    return Meaning(
        lambda base, count: signed(base, convert.scalar(count), count % 2 == 1)[()],
        lambda base, count: (signed(base, convert.array(count)[0], count % 2 == 1), None),
    )


def _complex(kind: Complex, real: Any, imaginary: Any) -> Any:
    part = dtype_of(F64 if kind.part == F64 else F32)
    values = np.empty(np.broadcast_shapes(np.shape(real), np.shape(imaginary)), dtype_of(kind))
    values.real, values.imag = real.astype(part), imaginary.astype(part)
    return values[()]


def _finite_only(plain: Meaning, kinds: tuple[Type | None, ...], flags: frozenset[str]) -> Meaning:
    """`nnan` and `ninf` speak of the float operands and of the result."""
    tests = [test for flag, test in (("nnan", np.isnan), ("ninf", np.isinf)) if flag in flags]

    def broken(*values: Any) -> list[Any]:
        considered = [each for kind, each in zip(kinds, values, strict=True) if isinstance(kind, Float)]
        return [test(each) for each in considered for test in tests]

    def scalar(*operands: Value) -> Value | None:
        value = plain.scalar(*operands)
        return None if value is None or any(broken(*operands, value)) else value

    def array(*operands: NDArray[Any]) -> Masked:
        values, poison = plain.array(*operands)
        return values, either(poison, *[np.asarray(each) for each in broken(*operands, values) if each.any()])

    return Meaning(scalar, array)


def either(*masks: Mask | None) -> Mask | None:
    given = [mask for mask in masks if mask is not None]
    return reduce(np.logical_or, given) if given else None
