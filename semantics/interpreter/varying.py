"""Values that differ between iterations that are run at once.

Each loop axis that is spread out takes one numpy dimension, outermost first. All arrays have `RANK`
dimensions (or none), with size 1 wherever they do not vary, so that they broadcast against each other.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.expressions import Operator
from semantics.core.numbers import dtype_of
from semantics.core.types import Type
from semantics.interpreter import stepper
from semantics.interpreter.memory import Strided, positions
from semantics.interpreter.primitives import Mask, Masked, Value, either

RANK = 14
_EXACT_BELOW = 1 << 62


class RetreatError(Exception):
    """These iterations cannot be run at once: one of them may fault, or they are too many or too unlike."""


@dataclass(slots=True, eq=False)
class Spread:
    """Any scalar, for each iteration."""

    values: NDArray[Any]
    poison: Mask | None


class Varying:
    """An exact integer that is not poison and lies from `low` to `high`, with `low < high`.

    It is `base + sum of slope * position` over the dimensions if it has `slopes`, and a table otherwise.
    """

    __slots__ = ("_table", "base", "high", "low", "sizes", "slopes")

    def __init__(
        self,
        low: int,
        high: int,
        table: NDArray[np.int64] | None = None,
        base: int = 0,
        slopes: tuple[int, ...] = (),
        sizes: tuple[int, ...] = (),
    ) -> None:
        _require_exact(low, high)
        self.low, self.high, self._table = low, high, table
        self.base, self.slopes, self.sizes = base, slopes, sizes

    def table(self) -> NDArray[np.int64]:
        if self._table is None:
            self._table = positions(self.strided())
        return self._table

    def strided(self) -> Strided:
        return Strided(self.base, *_pattern(self.sizes, self.slopes))

    def __add__(self, other: Whole) -> Whole:
        if isinstance(other, int):
            if not other:
                return self
            table = None if self.slopes else self.table() + _require_exact(other, other)
            return Varying(
                self.low + other, self.high + other, table, self.base + other, self.slopes, self.sizes
            )
        if not (self.slopes and other.slopes):
            return Varying(self.low + other.low, self.high + other.high, self.table() + other.table())
        slopes = tuple(
            [mine + theirs for mine, theirs in zip_longest(self.slopes, other.slopes, fillvalue=0)]
        )
        return ramp(self.base + other.base, slopes, max(self.sizes, other.sizes, key=len))

    __radd__ = __add__

    def __mul__(self, other: Whole) -> Whole:
        if isinstance(other, int) and other in (0, 1):
            return self if other else 0
        corners = [mine * theirs for mine in (self.low, self.high) for theirs in bounds(other)]
        low, high = min(corners), max(corners)
        if isinstance(other, int) and self.slopes:
            slopes = tuple([slope * other for slope in self.slopes])
            return Varying(low, high, None, self.base * other, slopes, self.sizes)
        _require_exact(low, high)
        return Varying(low, high, self.table() * table_of(other))

    __rmul__ = __mul__


Whole = int | Varying


def _require_exact(low: int, high: int) -> int:
    if low <= -_EXACT_BELOW or high >= _EXACT_BELOW:
        raise RetreatError
    return low


def padded(entries: tuple[int, ...], filler: int) -> tuple[int, ...]:
    return entries + (filler,) * (RANK - len(entries))


@lru_cache(maxsize=256)
def _pattern(sizes: tuple[int, ...], slopes: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    shape = tuple(size if slope else 1 for size, slope in zip(sizes, slopes, strict=True))
    return padded(shape, 1), padded(slopes, 0)


def ramp(base: int, slopes: tuple[int, ...], sizes: tuple[int, ...]) -> Whole:
    low, high = Strided(base, sizes, slopes).span()
    return base if low == high else Varying(low, high, None, base, slopes, sizes)


def tabulated(table: NDArray[Any]) -> Whole:
    low, high = int(table.min()), int(table.max())
    _require_exact(low, high)
    return low if low == high else Varying(low, high, table.astype(np.int64, copy=False))


def bounds(value: Whole) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else (value.low, value.high)


def table_of(value: Whole) -> Any:
    return _require_exact(value, value) if isinstance(value, int) else value.table()


def _divided(divide: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda left, right: np.where(right >= 1, divide(left, np.maximum(right, 1)), 0)


_ON_TABLES: Mapping[Operator, Callable[[Any, Any], Any]] = {
    "floordiv": _divided(np.floor_divide),
    "mod": _divided(np.mod),
    "min": np.minimum,
    "max": np.maximum,
    "<=": np.less_equal,
    "==": np.equal,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
}


def operate(name: Operator, left: Whole, right: Whole) -> Whole:
    if isinstance(left, int) and isinstance(right, int):
        return stepper.operate(name, left, right)
    if name == "+":
        return left + right
    if name == "*":
        return left * right
    (low, high), (other_low, other_high) = bounds(left), bounds(right)
    if name in ("min", "max", "<=") and (high <= other_low or other_high < low):
        ordered = high <= other_low
        return int(ordered) if name == "<=" else left if ordered == (name == "min") else right
    if (
        name in ("floordiv", "mod")
        and isinstance(right, int)
        and right >= 1
        and low // right == high // right
    ):
        return low // right if name == "floordiv" else left + -(low // right * right)
    return tabulated(_ON_TABLES[name](table_of(left), table_of(right)))


def as_array(value: Value | None, kind: Type) -> Masked:
    if isinstance(value, Spread):
        return value.values, value.poison
    if isinstance(value, Varying):
        return value.table().astype(dtype_of(kind), copy=False), None
    return np.array(0 if value is None else value, dtype_of(kind)), np.array(True) if value is None else None


def blend(condition: Mask, yes: Value | None, no: Value | None, kind: Type) -> Spread:
    (one, one_poison), (other, other_poison) = as_array(yes, kind), as_array(no, kind)
    poison = either(
        None if one_poison is None else one_poison & condition,
        None if other_poison is None else other_poison & ~condition,
    )
    return Spread(np.where(condition, one, other), poison)
