"""The ways in which memref arguments can overlap, and when none of them can matter."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping

from semantics.core.pair import Pair
from semantics.core.program import Passing
from verifier.smt.machine import Machine
from verifier.smt.memory import is_dense
from verifier.smt.paths import Abandoned, Solver
from verifier.smt.shapes import Shapes

Starts = Mapping[str, int]
"""Where each argument begins in a storage that they share. Those that are not listed share nothing."""

SHARED = "shared storage"
"""The name of that storage's initial contents."""


def is_harmless(pair: Pair, before: Machine, after: Machine) -> bool:
    """Whether two runs on separate arguments also stand for runs on overlapping ones.

    If no argument changes, overlap only makes some inputs equal. If just one is touched, the others show
    the same cells of it on both sides.
    """
    keys = {each.key for each in pair.overlapping()}
    touches = [each for side in (before, after) for each in side.touched.items() if each[0] in keys]
    return len({key for key, _ in touches}) < 2 or not any(changed for _, changed in touches)


def overlapping_pairs(starts: Starts, shapes: Shapes) -> tuple[tuple[str, str, int], ...]:
    """Each two arguments that share a cell, and how far the second begins after the first."""
    return tuple(
        (first, second, distance)
        for first, second in itertools.combinations(starts, 2)
        if -math.prod(shapes[second])
        < (distance := starts[second] - starts[first])
        < math.prod(shapes[first])
    )


def placements(pair: Pair, shapes: Shapes, solver: Solver) -> list[Starts]:
    """One placement for each way to overlap, the simplest first.

    Closing the gaps between arguments changes no overlap, so all fit in the sum of their sizes.
    """
    sharing = [each for each in pair.overlapping() if math.prod(shapes[each.key])]
    keys = [each.key for each in sharing]
    both = [*sharing, *(each for each in pair.after.parameters if each.key in keys)]
    if len({each.variable.array.element for each in sharing}) > 1 or not all(
        each.passing is Passing.MEMREF and is_dense(each, shapes[each.key]) for each in both
    ):
        raise Abandoned("arguments of different types or with strides may overlap")
    sizes = [math.prod(shapes[key]) for key in keys]
    choices = [range(sum(sizes) - size + 1) for size in sizes]
    solver.spend(math.prod(map(len, choices)) // 10)
    found: dict[tuple[tuple[str, str, int], ...], Starts] = {}
    for choice in itertools.product(*choices):
        if 0 in choice:
            starts = dict(zip(keys, choice, strict=True))
            found.setdefault(overlapping_pairs(starts, shapes), starts)
    return [found[each] for each in sorted(found, key=len) if each]
