"""Reduces a mask of differing elements to a picture of bounded size."""

from __future__ import annotations

import math

import numpy as np

from verifier.counterexample.difference import Mask
from verifier.counterexample.model import DIFFERENT, SAME, UNSPECIFIED, Picture, Plane

_ROWS, _COLUMNS = 96, 128
_PLANES, _MARKS = 32, 1 << 15


def draw(differing: Mask, unspecified: Mask) -> Picture:
    shape = differing.shape
    *outer, rows, columns = (1, 1, *shape)[-max(len(shape), 2) :]
    block = (math.ceil(rows / _ROWS), math.ceil(columns / _COLUMNS))
    stack, blank = (mask.reshape(-1, rows, columns) for mask in (differing, unspecified))
    counts = np.count_nonzero(stack, axis=(1, 2))
    room = min(_PLANES, _MARKS // (math.ceil(rows / block[0]) * math.ceil(columns / block[1])))
    planes = []
    for number in sorted(np.argsort(counts == 0, kind="stable")[:room]):
        marks = np.where(_any_in_block(~blank[number], block), SAME, UNSPECIFIED)
        marks[_any_in_block(stack[number], block)] = DIFFERENT
        index = tuple(map(int, np.unravel_index(number, outer))) if outer else ()
        planes.append(Plane(index, tuple("".join(row) for row in marks.tolist()), int(counts[number])))
    return Picture(shape, block, tuple(planes), len(stack))


def _any_in_block(plane: Mask, block: tuple[int, int]) -> Mask:
    for axis in (1, 0):
        plane = np.logical_or.reduceat(plane, np.arange(0, plane.shape[axis], block[axis]), axis)
    return plane
