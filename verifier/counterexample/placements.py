"""Where the search puts memref arguments: with gaps, and on top of one another."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from semantics.core.pair import Pair
from semantics.core.program import Parameter, Passing
from semantics.interpreter.inputs import Cell, Inputs, Placement

Shapes = Mapping[str, tuple[int, ...]]


class Layout(Enum):
    """What the strides and the offset are where a type leaves them open."""

    DENSE = auto()
    GAPS = auto()
    TRANSPOSED = auto()


@dataclass(frozen=True, slots=True)
class Overlap:
    """A cell of one argument that is also a cell of another. A negative subscript counts from the end."""

    first: str
    first_cell: Cell
    second: str
    second_cell: Cell


@dataclass(frozen=True, slots=True)
class Arrangement:
    """Placements in terms that hold for any sizes."""

    layout: Layout = Layout.DENSE
    overlaps: tuple[Overlap, ...] = ()
    """The layout is only that of the second of each. No argument is the second twice."""


def place(pair: Pair, shapes: Shapes, arrangement: Arrangement) -> dict[str, Placement]:
    """Placements for the arguments that do not simply lie densely in storage of their own."""
    firsts = {each.first for each in arrangement.overlaps}
    placements = {}
    for parameter in _memrefs(pair):
        layout = Layout.DENSE if parameter.key in firsts else arrangement.layout
        placements[parameter.key] = alone(parameter, shapes[parameter.key], layout)
    for overlap in arrangement.overlaps:
        first, second = placements[overlap.first], placements[overlap.second]
        start = _address(first, overlap.first_cell, shapes[overlap.first])
        start -= _address(second, overlap.second_cell, shapes[overlap.second]) - second.start
        placements[overlap.second] = replace(second, storage=first.storage, start=start)
    return {
        each.key: placements[each.key]
        for each in _memrefs(pair)
        if each.key in firsts or placements[each.key] != alone(each, shapes[each.key])
    }


def alone(parameter: Parameter, shape: tuple[int, ...], layout: Layout = Layout.DENSE) -> Placement:
    """A placement in storage of its own that fits the parameter's type."""
    if parameter.strides is None:
        wanted: list[int | None] = [None] * len(shape)
        spacing, order = 0, list(reversed(range(len(shape))))
    else:
        wanted = list(parameter.strides)
        spacing = int(layout is Layout.GAPS)
        order = sorted(range(len(shape)), reverse=layout is not Layout.TRANSPOSED)
    strides = [stride or 0 for stride in wanted]
    for dimension in order:
        if wanted[dimension] is None:
            strides[dimension] = spacing + _next_stride(strides, shape)
    offset = 3 * (layout is Layout.GAPS) if parameter.offset is None else parameter.offset
    return Placement(parameter.key, 0, tuple(strides), offset)


def _next_stride(strides: list[int], shape: tuple[int, ...]) -> int:
    """A stride that steps over all that the given ones reach."""
    extents = [abs(stride) * max(size, 1) for stride, size in zip(strides, shape, strict=True)]
    return max(*extents, 1 + sum(extents) - sum(map(abs, strides)))


def storage_reach(inputs: Inputs, key: str) -> range:
    """The positions that the arguments in one's storage take up, with those that their pointers lie at."""
    sharing = {
        other: each
        for other, each in inputs.placements.items()
        if each.storage == inputs.placements[key].storage
    }
    reaches = [_reach(each, inputs.values[other].shape) for other, each in sharing.items()]
    pointers = [each.start - each.offset for each in sharing.values()]
    return range(min(*pointers, *(each.start for each in reaches)), max(each.stop for each in reaches))


def _reach(placement: Placement, shape: tuple[int, ...]) -> range:
    """The positions of the storage from the first cell to the last."""
    steps = [stride * max(size - 1, 0) for stride, size in zip(placement.strides or (), shape, strict=True)]
    lowest, highest = sum(min(step, 0) for step in steps), sum(max(step, 0) for step in steps)
    return range(placement.start + lowest, placement.start + highest + 1)


def has_open_layout(pair: Pair) -> bool:
    return any(each.offset is None or None in (each.strides or ()) for each in _memrefs(pair))


def overlapping(pair: Pair) -> Iterator[Arrangement]:
    """Every two arguments that may overlap: on the same cells, then shifted either way, then end to end."""
    couples = [
        (first, second)
        for first, second in itertools.combinations(pair.overlapping(), 2)
        if first.variable.array.element == second.variable.array.element
    ]
    # Outputs tend to come last, and an overlap matters only if one of the two is written.
    couples.reverse()
    layouts = [Layout.DENSE, *([Layout.TRANSPOSED, Layout.GAPS] if has_open_layout(pair) else [])]
    for layout, (dimension, subscript) in itertools.product(
        layouts, ((0, 0), (-1, 1), (0, 1), (-1, 2), (0, -1))
    ):
        for couple in couples:
            for first, second in (couple, couple[::-1])[
                : 2 if subscript or layout is not Layout.DENSE else 1
            ]:
                cell = [0] * len(first.shape)
                if cell:
                    cell[dimension] = subscript
                overlap = Overlap(first.key, tuple(cell), second.key, (0,) * len(second.shape))
                yield Arrangement(layout, (overlap,))


def _memrefs(pair: Pair) -> list[Parameter]:
    """The arguments that have a layout: the memrefs of *before*, and the tensors that became memrefs."""
    both = zip(pair.before.parameters, pair.after.parameters, strict=True)
    typed = (mine if mine.passing is Passing.MEMREF else theirs for mine, theirs in both)
    return [each for each in typed if each.passing is Passing.MEMREF]


def _address(placement: Placement, cell: Cell, shape: tuple[int, ...]) -> int:
    steps = zip(cell, shape, placement.strides or (), strict=True)
    return placement.start + sum(
        (index if index >= 0 else size + index) * stride for index, size, stride in steps
    )


def is_possible(pair: Pair, overlap: Overlap) -> bool:
    allowed = {each.key: each.variable.array for each in pair.overlapping()}
    first, second = allowed.get(overlap.first), allowed.get(overlap.second)
    if first is None or second is None or overlap.first == overlap.second:
        return False
    ranks = (len(overlap.first_cell), len(overlap.second_cell))
    return first.element == second.element and (first.rank, second.rank) == ranks
