"""The values that the search puts into inputs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cache
from random import Random

from semantics.core.numbers import float_bits, float_value
from semantics.core.types import Complex, Float, Int, Type
from semantics.interpreter.inputs import Cell, Pattern, Rule

_PERIOD = 1021
"""Distinct values start again after this many: a prime, so that no tile or row lines up with it."""
_DILUTION = 4
"""How many plain values a sprinkled fill has for each corner. Reductions would drown in more corners."""
_MOST_CHOICES = 48


class Fill(Enum):
    RANDOM = auto()
    """Both signs, every bit in use."""
    DISTINCT = auto()
    SMALL = auto()
    """Integers near 0, on which float arithmetic is exact."""
    SPRINKLED = auto()
    """Plain values, with a few corners."""
    MINUS_ZERO = auto()
    NEGATIVE = auto()
    TIES = auto()
    LOWEST = auto()
    CORNERS = auto()
    MINED = auto()
    """The programs' own constants, and their neighbours."""
    SPIKE = auto()
    """Ones, but for a larger last element."""
    TINY = auto()
    """So small that an epsilon matters."""
    LONE_NAN = auto()
    """Random, but for one element. More NaNs would make every output one."""
    POSITIVE = auto()
    ZERO = auto()
    ONE = auto()
    HIGHEST = auto()
    WIDE = auto()
    """Every order of magnitude."""


def rule(fill: Fill, element: Type, random: Random, mined: Sequence[float] = ()) -> Rule:
    seed = random.getrandbits(32)
    match fill:
        case Fill.RANDOM | Fill.LONE_NAN:
            return Rule(Pattern.BITS if isinstance(element, Int) else Pattern.REALS, seed, -2, 2)
        case Fill.DISTINCT:
            return counting(1 + seed % 50)
        case Fill.SMALL:
            return Rule(Pattern.INTEGERS, seed, -3, 4)
        case Fill.TIES:
            return Rule(Pattern.INTEGERS, seed, 1, 2)
        case Fill.POSITIVE:
            return Rule(Pattern.REALS, seed, 1, 7)
        case Fill.NEGATIVE:
            return Rule(Pattern.REALS, seed, -7, -1)
    part = element.part if isinstance(element, Complex) else element
    if not isinstance(part, Int | Float):
        return Rule(Pattern.INTEGERS, seed, 0, 3)
    pool = _pool(fill, part, random, mined)
    if len(pool) > _MOST_CHOICES:
        pool = random.sample(pool, _MOST_CHOICES)
    bits = encoded(pool, part)
    if isinstance(element, Complex):
        bits = tuple(real | random.choice(bits) << part.width for real in bits)
    return Rule(Pattern.CHOICE, seed, bits=bits)


def exceptions(fill: Fill, element: Type, shape: tuple[int, ...]) -> dict[Cell, int]:
    """The cells that depart from the fill's rule."""
    if fill is Fill.SPIKE and all(shape) and isinstance(element, Int | Float):
        return {tuple(size - 1 for size in shape): encoded([7], element)[0]}
    if fill is Fill.LONE_NAN and all(shape) and isinstance(element, Float):
        return {(0,) * len(shape): float_bits(element, math.nan)}
    return {}


def counting(first: int, period: int = _PERIOD) -> Rule:
    return Rule(Pattern.IOTA, low=first, high=first + period - 1)


def constant(value: int) -> Rule:
    return counting(value, period=1)


def encoded(values: Iterable[float], element: Int | Float) -> tuple[int, ...]:
    """Integers wrap and floats round."""
    if isinstance(element, Int):
        return tuple(element.wrap(int(value)) for value in values)
    return tuple(float_bits(element, value) for value in values)


def _pool(fill: Fill, element: Int | Float, random: Random, mined: Sequence[float]) -> Sequence[float]:
    corners = _corners(element)
    match fill:
        case Fill.ZERO:
            return (0,)
        case Fill.ONE | Fill.SPIKE:
            return (1,)
        case Fill.MINUS_ZERO:
            return (-0.0 if isinstance(element, Float) else -1,)
        case Fill.LOWEST:
            return corners[:1]
        case Fill.HIGHEST:
            return corners[1:2]
        case Fill.SPRINKLED:
            rare = (*corners[:3], *random.sample(corners[3:], 2))
            return (*rare, *(random.randint(-9, 9) for _ in range(_DILUTION * len(rare))))
        case Fill.TINY:
            scale = 2.0**-12 if isinstance(element, Float) else 2
            return [random.uniform(-1, 1) * scale for _ in range(_MOST_CHOICES)]
        case Fill.WIDE:
            return [_any_magnitude(element, random) for _ in range(_MOST_CHOICES)]
        case Fill.MINED if mined:
            return mined
        case _:
            return corners


@cache
def _corners(element: Int | Float) -> tuple[float, ...]:
    """The lowest and the highest come first, and then NaN."""
    if isinstance(element, Int):
        lowest, highest = element.lowest, element.highest
        return (lowest, highest, -1, lowest + 1, 0, 1, 2, -2, element.width - 1, 1 << element.width // 2)
    largest = float_value(element, (((1 << element.exponent_bits) - 1) << element.precision - 1) - 1)
    return (
        -math.inf,
        math.inf,
        math.nan,
        0.0,
        -0.0,
        1.0,
        -1.0,
        0.5,
        largest,
        -largest,
        float_value(element, 1),
    )


def _any_magnitude(element: Int | Float, random: Random) -> float:
    if isinstance(element, Int):
        return random.choice((-1, 1)) * random.getrandbits(random.randint(1, element.width))
    reach = min((1 << element.exponent_bits - 1) - 2, random.choice((8, 30, 1024)))
    return random.uniform(-2, 2) * 2.0 ** random.randint(-reach, reach)
