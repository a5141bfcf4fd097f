"""The inputs on which the oracle runs a pair. It shares no code with the product's own search."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import count, product
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from campaign.programs.values import Shape, Size
from semantics.core.numbers import dtype_of
from semantics.core.pair import Pair
from semantics.core.program import Parameter, Passing
from semantics.core.types import Array, Float, Type
from semantics.interpreter.inputs import Inputs, Placement, Rule, World

_SIZES = (0, 1, 2, 3, 4, 5, 7)
_LARGE_SIZES = (8, 9, 9, 10, 11, 13, 17, 130)
_INDICES = (-2, -1, 0, 0, 1, 1, 2, 3, 4, 5, 6, 9)
_FAR_INDICES = (-(2**63), 1 - 2**63, -(2**32), 130, 257, 2**31, 2**62, 2**63 - 1)


def trials(pair: Pair, shapes: Sequence[Shape], random: Random, *, exact: bool) -> Iterator[Inputs]:
    """Endless. With `exact`, floats are small integers, whose sums and products do not depend on order."""
    parameters = pair.before.parameters
    shapes = shapes or [
        tuple(Size(0, "n") if size is None else Size(size) for size in each.shape) for each in parameters
    ]
    symbols = sorted({size.symbol for shape in shapes for size in shape if size.symbol})
    numbers = np.random.default_rng(random.getrandbits(64))
    for turn, sizes in zip(count(), _assignments(len(symbols), random)):
        given = dict(zip(symbols, sizes, strict=True))
        # Sizes that the generator ties need not be tied by the program, and a proof covers those too.
        slack = (0, 0, 1) if turn % 5 == 4 else (0,)
        values = {}
        for parameter, shape in zip(parameters, shapes, strict=True):
            extents = [
                max(0, size.constant + (given[size.symbol] + random.choice(slack) if size.symbol else 0))
                for size in shape
            ]
            values[parameter.key] = _contents(parameter, extents, numbers, edges=turn % 3 == 1, exact=exact)
        placements = _overlap(pair.overlapping(), values, random) if turn % 2 else {}
        yield Inputs(values, placements, World(Rule(seed=turn)))


def _assignments(symbols: int, random: Random) -> Iterator[Sequence[int]]:
    """Middling sizes, 1 and 0 for each symbol, one large size, then every combination of small sizes."""
    yield from ([random.randint(3, 5) for _ in range(symbols)] for _ in range(2))
    for edge, at in product((1, 0), range(symbols)):
        yield [edge if each == at else random.randint(2, 4) for each in range(symbols)]
    if symbols:
        large = [random.choice(_LARGE_SIZES), *(random.randint(1, 2) for _ in range(symbols - 1))]
        yield random.sample(large, symbols)
    everything = list(product(_SIZES, repeat=symbols))
    while True:
        yield from random.sample(everything, len(everything))


def element_type(parameter: Parameter) -> Type:
    type_ = parameter.variable.type
    return type_.element if isinstance(type_, Array) else type_


def _contents(
    parameter: Parameter, shape: Sequence[int], numbers: np.random.Generator, *, edges: bool, exact: bool
) -> NDArray[Any]:
    element = element_type(parameter)
    dtype = dtype_of(element)
    if parameter.spelling == "index":
        return np.array(numbers.choice(_FAR_INDICES if edges and numbers.random() < 0.3 else _INDICES), dtype)
    if dtype == np.bool_:
        return np.asarray(numbers.random(shape) < 0.5)
    usual: NDArray[Any]
    rare: list[float]
    if not isinstance(element, Float):
        limits = np.iinfo(dtype)
        usual, rare = numbers.integers(-60, 60, shape), [limits.min, limits.max, limits.min + 1, -1, 0, 1]
    elif exact:
        return np.asarray(numbers.integers(-3, 4, shape), dtype)
    else:
        usual = numbers.normal(0, 3, shape)
        rare = [0.0, -0.0, -0.0, 1.0, -1.0, 2.0, math.inf, -math.inf, math.nan]
        rare += [float(np.finfo(dtype).max), float(np.finfo(dtype).smallest_subnormal)]
    if not edges:
        return np.asarray(usual, dtype)
    # A few kinds of edge value at a time, since one NaN among them would hide all the others.
    picks = numbers.choice(numbers.choice(np.array(rare, dtype), 2), shape)
    return np.where(numbers.random(shape) < numbers.choice([0.3, 1.0]), picks, np.asarray(usual, dtype))


def _overlap(
    memrefs: Sequence[Parameter], values: dict[str, NDArray[Any]], random: Random
) -> dict[str, Placement]:
    """Puts two or three arguments in one storage: at the same place, a little apart, or anywhere."""
    memrefs = [each for each in memrefs if each.passing is Passing.MEMREF]
    chosen = random.sample(memrefs, min(len(memrefs), random.choice([2, 2, 3])))
    chosen = [each for each in chosen if element_type(each) == element_type(chosen[0])]
    reach = random.choice([0, 2, max((values[each.key].size for each in chosen), default=0)])
    return {each.key: Placement("shared", random.randint(0, reach)) for each in chosen}
