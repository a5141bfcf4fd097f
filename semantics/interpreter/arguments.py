"""Lays a function's inputs out in memory."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from semantics.core.expressions import Var
from semantics.core.numbers import dtype_of
from semantics.core.pair import SIZE_LIMIT
from semantics.core.program import Fault, Function, Origin, Parameter, Passing
from semantics.core.types import Type
from semantics.interpreter.inputs import Data, Generated, InputError, Inputs, Placement, materialise
from semantics.interpreter.memory import Buffer, Strided, positions, put
from semantics.interpreter.outcome import Failure, UndefinedError
from semantics.interpreter.primitives import Value, held
from semantics.interpreter.views import Reference, row_major, whole

Reserve = Callable[[int, Type], None]
"""Is told how many elements of which type are about to be allocated, and may refuse."""


def bind(function: Function, inputs: Inputs, after: bool, reserve: Reserve) -> dict[Var, Value]:
    """The value of each parameter. Inputs that its type rules out are excluded in *before*."""
    bound: dict[Var, Value] = {}
    storages: dict[tuple[bool, str], list[_Placed]] = defaultdict(list)
    for parameter in function.parameters:
        data = checked_input(parameter, inputs, function.origin, after)
        variable, placement = parameter.variable, inputs.placements.get(parameter.key)
        if parameter.passing is Passing.SCALAR:
            bound[variable] = held(variable.type, materialise(data, variable.type)[()])
        elif parameter.passing is Passing.MEMREF and (
            placement or parameter.strides or parameter.offset != 0
        ):
            placed = _place(parameter, data, placement or Placement(parameter.key), function.origin, after)
            storages[placement is None, placement.storage if placement else parameter.key].append(placed)
        else:
            element = variable.array.element
            reserve(math.prod(data.shape), element)
            buffer = Buffer(
                parameter.key, function.origin, None, data.shape, materialise(data, element).ravel()
            )
            buffer.freeable = parameter.passing is Passing.MEMREF
            bound[variable] = whole(buffer, element)
    for tenants in storages.values():
        bound.update(_share(tenants, inputs, function.origin, reserve))
    return bound


def checked_input(parameter: Parameter, inputs: Inputs, origin: Origin, after: bool) -> Data:
    if parameter.key not in inputs.values:
        raise InputError(f"no input for {parameter.key}: {parameter.spelling}")
    data = inputs.values[parameter.key]
    given = f"{parameter.key} is a {parameter.spelling}, but its input has the shape {list(data.shape)}"
    if len(data.shape) != len(parameter.shape):
        raise InputError(given)
    if not all(0 <= size < SIZE_LIMIT for size in data.shape):
        raise UndefinedError(Failure(Fault.EXCLUDED, origin, given))
    if any(static not in (None, size) for static, size in zip(parameter.shape, data.shape, strict=True)):
        raise UndefinedError(Failure(Fault.SIZE_MISMATCH if after else Fault.EXCLUDED, origin, given))
    return data


@dataclass(frozen=True, slots=True)
class _Placed:
    parameter: Parameter
    data: Data
    cells: Strided
    offset: int

    def span(self) -> tuple[int, int]:
        """The storage must reach from the aligned pointer to every cell."""
        pointer = self.cells.start - self.offset
        low, high = (pointer, pointer - 1) if 0 in self.cells.shape else self.cells.span()
        return min(low, pointer), high


def _place(parameter: Parameter, data: Data, placement: Placement, origin: Origin, after: bool) -> _Placed:
    declared = row_major(data.shape) if parameter.strides is None else parameter.strides
    strides = _densest(data.shape, declared) if placement.strides is None else placement.strides
    if len(strides) != len(declared):
        raise InputError(
            f"{parameter.key} is a {parameter.spelling}, but is placed with {len(strides)} strides"
        )
    cells = Strided(placement.start, tuple(data.shape), tuple(strides))
    problem = f"{parameter.key} is a {parameter.spelling}, but has the strides {list(strides)}"
    if any(fixed not in (None, stride) for fixed, stride in zip(declared, strides, strict=True)):
        raise UndefinedError(Failure(Fault.LAYOUT_MISMATCH if after else Fault.EXCLUDED, origin, problem))
    if not cells.surely_distinct() and len(np.unique(positions(cells))) < math.prod(cells.shape):
        raise UndefinedError(Failure(Fault.EXCLUDED, origin, f"{problem}, so its cells are not distinct"))
    return _Placed(parameter, data, cells, placement.offset if parameter.offset is None else parameter.offset)


def _densest(shape: tuple[int, ...], declared: tuple[int | None, ...]) -> tuple[int, ...]:
    """Gives each dynamic stride, from the last to the first, the least value that clears all others."""
    reach = sum(max(size - 1, 0) * abs(stride or 0) for size, stride in zip(shape, declared, strict=True))
    strides = []
    for size, stride in zip(shape[::-1], declared[::-1], strict=True):
        strides.append(reach + 1 if stride is None else stride)
        reach += max(size - 1, 0) * strides[-1] * (stride is None)
    return tuple(strides[::-1])


def _share(tenants: list[_Placed], inputs: Inputs, origin: Origin, reserve: Reserve) -> dict[Var, Reference]:
    name, element = (
        "/".join(each.parameter.key for each in tenants),
        tenants[0].parameter.variable.array.element,
    )
    if any(dtype_of(each.parameter.variable.array.element) != dtype_of(element) for each in tenants):
        raise InputError(f"{name} share storage, but have different element types")
    low = min(each.span()[0] for each in tenants)
    size = max(each.span()[1] for each in tenants) - low + 1
    reserve(size, element)
    values = materialise(Generated((size,), inputs.world.rule.salted(name)), element)
    buffer = Buffer(name, origin, None, (size,), values, freeable=True)
    references = {}
    for each in tenants:
        cells, variable = each.cells._replace(start=each.cells.start - low), each.parameter.variable
        put(values, cells, materialise(each.data, variable.array.element))
        references[variable] = Reference(
            buffer, variable.array.element, cells.shape, cells.strides, each.offset, cells.start - each.offset
        )
    return references
