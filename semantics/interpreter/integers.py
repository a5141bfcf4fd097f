"""The integer primitives.

`EXACT` is their meaning, on Python integers. `on_arrays` gives the same values faster for the common cases.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from semantics.core.numbers import dtype_of
from semantics.core.types import Int

Reading = Literal["signed", "unsigned"]


@dataclass(frozen=True, slots=True)
class _Exact:
    """A result before wrapping, from the operands' width and values. `None` is poison."""

    reading: Reading
    compute: Callable[..., int | None]


def _total(reading: Reading, compute: Callable[..., int]) -> _Exact:
    return _Exact(reading, lambda width, *operands: compute(*operands))


def _truncated(dividend: int, divisor: int) -> int:
    return abs(dividend) // abs(divisor) * (1 if (dividend < 0) == (divisor < 0) else -1)


def _ceiled(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def _division(reading: Reading, compute: Callable[[int, int], int]) -> _Exact:
    def divide(width: int, dividend: int, divisor: int) -> int | None:
        overflows = divisor == -1 and dividend == -(1 << (width - 1))
        return None if divisor == 0 or overflows else compute(dividend, divisor)

    return _Exact(reading, divide)


def _shift(reading: Reading, compute: Callable[[int, int], int]) -> _Exact:
    def shift(width: int, value: int, amount: int) -> int | None:
        amount %= 1 << width
        return compute(value, amount) if amount < width else None

    return _Exact(reading, shift)


def _power(width: int, base: int, exponent: int) -> int | None:
    if exponent >= 0 or abs(base) == 1:
        return pow(base, abs(exponent), 1 << width)
    return None if base == 0 else 0


EXACT: Mapping[str, _Exact] = {
    "addi": _total("signed", operator.add),
    "subi": _total("signed", operator.sub),
    "muli": _total("signed", operator.mul),
    "andi": _total("signed", operator.and_),
    "ori": _total("signed", operator.or_),
    "xori": _total("signed", operator.xor),
    "maxsi": _total("signed", max),
    "minsi": _total("signed", min),
    "maxui": _total("unsigned", max),
    "minui": _total("unsigned", min),
    "divsi": _division("signed", _truncated),
    "divui": _division("unsigned", operator.floordiv),
    "remsi": _division("signed", lambda left, right: left - right * _truncated(left, right)),
    "remui": _division("unsigned", operator.mod),
    "ceildivsi": _division("signed", _ceiled),
    "ceildivui": _division("unsigned", _ceiled),
    "floordivsi": _division("signed", operator.floordiv),
    "shli": _shift("signed", operator.lshift),
    "shrsi": _shift("signed", operator.rshift),
    "shrui": _shift("unsigned", operator.rshift),
    "ipowi": _Exact("signed", _power),
    "absi": _total("signed", abs),
    "ctlz": _Exact("unsigned", lambda width, value: width - value.bit_length()),
    "cttz": _Exact("unsigned", lambda width, value: (value & -value).bit_length() - 1 if value else width),
    "ctpop": _total("unsigned", int.bit_count),
    "eq": _total("signed", operator.eq),
    "ne": _total("signed", operator.ne),
    "slt": _total("signed", operator.lt),
    "sle": _total("signed", operator.le),
    "ult": _total("unsigned", operator.lt),
    "ule": _total("unsigned", operator.le),
    "extsi": _total("signed", int),
    "extui": _total("unsigned", int),
    "trunci": _total("signed", int),
}


def read(kind: Int, reading: Reading, value: int) -> int:
    """The number that a held value stands for."""
    if reading == "unsigned":
        return value % (1 << kind.width)
    return -value if kind.width == 1 else value


def limits(kind: Int, reading: Reading) -> range:
    half = 1 << (kind.width - 1)
    return range(-half, half) if reading == "signed" else range(2 * half)


def on_scalars(name: str, kind: Int, result: Int, flags: frozenset[str]) -> Callable[..., int | None]:
    reading, compute = EXACT[name].reading, EXACT[name].compute
    width, lowest, modulus = kind.width, result.lowest, 1 << result.width
    as_held = reading == "signed" and width > 1

    def apply(*operands: int) -> int | None:
        if flags and _breaks_promise(name, kind, result, flags, operands):
            return None
        exact = compute(width, *(operands if as_held else [read(kind, reading, each) for each in operands]))
        return None if exact is None else (exact - lowest) % modulus + lowest

    return apply


_NO_WRAP: Mapping[str, Reading] = {"nsw": "signed", "nuw": "unsigned"}


def _breaks_promise(
    name: str, kind: Int, result: Int, flags: frozenset[str], operands: tuple[int, ...]
) -> bool:
    for flag in flags & _NO_WRAP.keys():
        exact = EXACT[name].compute(kind.width, *[read(kind, _NO_WRAP[flag], each) for each in operands])
        if exact is not None and int(exact) not in limits(result, _NO_WRAP[flag]):
            return True
    if "exact" in flags and len(operands) == 2:
        left, right = (read(kind, EXACT[name].reading, each) for each in operands)
        divisor = 1 << min(abs(right), kind.width) if name.startswith("shr") else right
        return divisor != 0 and left % divisor != 0
    return "nneg" in flags and read(kind, "signed", operands[0]) < 0


def _same(value: NDArray[Any]) -> NDArray[Any]:
    return value


_MACHINE: Mapping[str, Callable[..., Any]] = {
    "addi": np.add,
    "subi": np.subtract,
    "muli": np.multiply,
    "andi": np.bitwise_and,
    "ori": np.bitwise_or,
    "xori": np.bitwise_xor,
    "absi": np.abs,
    "eq": np.equal,
    "ne": np.not_equal,
    **dict.fromkeys(("maxsi", "maxui"), np.maximum),
    **dict.fromkeys(("minsi", "minui"), np.minimum),
    **dict.fromkeys(("slt", "ult"), np.less),
    **dict.fromkeys(("sle", "ule"), np.less_equal),
    **dict.fromkeys(("extsi", "extui", "trunci"), _same),
}
_DIVISIONS: Mapping[str, Callable[..., Any]] = {
    "divui": np.floor_divide,
    "floordivsi": np.floor_divide,
    "remsi": np.fmod,
    "remui": np.fmod,
    "divsi": lambda left, right: (left - np.fmod(left, right)) // right,
}
_SHIFTS: Mapping[str, Callable[..., Any]] = {
    "shli": np.left_shift,
    **dict.fromkeys(("shrsi", "shrui"), np.right_shift),
}


def read_array(kind: Int, reading: Reading, values: NDArray[Any]) -> NDArray[Any]:
    """`read` for at most 64 bits."""
    if kind.width == 1:
        return -values.astype(np.int8) if reading == "signed" else values.astype(np.uint8)
    if reading == "signed":
        return values
    unsigned = values.view(f"u{values.itemsize}")
    return unsigned if kind.width == 8 * values.itemsize else unsigned & ((1 << kind.width) - 1)


def wrap_array(kind: Int, values: NDArray[Any]) -> NDArray[Any]:
    """`Int.wrap` from any machine integers into at most 64 bits."""
    if kind.width == 1:
        return values if values.dtype == np.bool_ else (values & 1).astype(np.bool_)
    held = values.astype(dtype_of(kind), copy=False)
    spare = 8 * held.itemsize - kind.width
    return held << spare >> spare if spare else held


def on_arrays(
    name: str, kind: Int, result: Int, flags: frozenset[str], operands: tuple[NDArray[Any], ...]
) -> NDArray[Any] | None:
    """The values, if machine integers give them and none is poison."""
    if max(kind.width, result.width) > 64 or (
        flags and not _keeps_promise(name, kind, result, flags, operands)
    ):
        return None
    numbers = [read_array(kind, EXACT[name].reading, each) for each in operands]
    if name in _MACHINE:
        return wrap_array(result, _MACHINE[name](*numbers))
    if name in _DIVISIONS and numbers[1].all() and numbers[0].min() > limits(kind, "signed").start:
        return wrap_array(result, _DIVISIONS[name](*numbers))
    if name in _SHIFTS and numbers[1].min() >= 0 and numbers[1].max() < kind.width:
        return wrap_array(result, _SHIFTS[name](*numbers))
    return None


def _keeps_promise(
    name: str, kind: Int, result: Int, flags: frozenset[str], operands: tuple[NDArray[Any], ...]
) -> bool:
    """These primitives are monotonic in each operand, so they wrap first at a corner of the operands' box."""
    if name not in ("addi", "subi", "muli", "trunci", "extui") or kind.width == 1:
        return False
    ends = [(int(each.min()), int(each.max())) for each in operands]
    if "nuw" in flags and any(low < 0 for low, _ in ends):
        return False
    corners = [(x,) for x in ends[0]] if len(ends) == 1 else [(x, y) for x in ends[0] for y in ends[1]]
    return not any(_breaks_promise(name, kind, result, flags, corner) for corner in corners)
