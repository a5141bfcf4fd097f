"""Strided views, and the statements that derive one from another.

The arithmetic here serves both one iteration, where an index is an integer, and many at once, where it is
a `Varying`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from semantics.core.expressions import Expr
from semantics.core.numbers import dtype_of
from semantics.core.program import Collapse, Inspect, Property, Reinterpret, View
from semantics.core.types import Int, Opaque, Type
from semantics.interpreter.memory import Buffer, Cells, Strided
from semantics.interpreter.outcome import GaveUpError
from semantics.interpreter.primitives import Mask, Masked, Value, held

Index = Any
_Cells = TypeVar("_Cells", Strided, NDArray[np.int64])


@dataclass(slots=True, eq=False)
class Reference:
    """The value of an array variable. It is never changed."""

    buffer: Buffer
    element: Type
    sizes: tuple[Index, ...]
    strides: tuple[Index, ...]
    offset: Index = 0
    pointer: Index = 0
    """The position in the buffer of the aligned pointer."""
    width: int | None = None
    """If the buffer holds bytes and the view another type, the bytes in an element."""

    def position(self, index: Sequence[Index]) -> Index:
        flat = self.offset
        for subscript, stride in zip(index, self.strides, strict=False):
            flat = flat + subscript * stride
        return self.pointer + (flat if self.width is None else flat * self.width)

    def cells(self) -> Strided:
        """All the cells of a view that does not vary."""
        scale = self.width or 1
        return self.occupied(
            Strided(self.position(()), self.sizes, tuple(each * scale for each in self.strides))
        )

    def occupied(self, starts: _Cells) -> _Cells:
        """The `Cells` of the elements that begin at `starts`: bytes make one more dimension."""
        if self.width is None:
            return starts
        if isinstance(starts, Strided):
            return Strided(starts.start, (*starts.shape, self.width), (*starts.strides, 1))
        return starts[..., None] + np.arange(self.width)

    def per_cell(self, mask: Mask | None) -> Mask | None:
        """A mask of elements, shaped to broadcast against `occupied` cells."""
        return mask if self.width is None or mask is None else np.asarray(mask)[..., None]

    def read(self, cells: Cells) -> Masked:
        values, poison = self.buffer.read(cells)
        if self.width is None:
            return values, poison
        elements = np.ascontiguousarray(values).view(dtype_of(self.element))[..., 0]
        return elements, None if poison is None else np.asarray(poison.any(axis=-1))

    def element_at(self, position: int) -> Value | None:
        if self.width is None:
            poison = self.buffer.poison
            return (
                None
                if poison is not None and poison[position]
                else held(self.element, self.buffer.values[position])
            )
        values, poison = self.read(self.occupied(Strided(position, (), ())))
        return held(self.element, values[()]) if poison is None else None

    def write(self, cells: Cells, values: Any, poison: Mask | None, mask: Mask | None = None) -> None:
        if self.width is not None:
            values = np.array(values, dtype_of(self.element))[..., None].copy().view(self.buffer.values.dtype)
        self.buffer.write(cells, values, self.per_cell(poison), self.per_cell(mask))


def row_major(sizes: Sequence[Index]) -> tuple[Index, ...]:
    strides: list[Index] = [1] * len(sizes)
    for dimension in range(len(sizes) - 1, 0, -1):
        strides[dimension - 1] = strides[dimension] * sizes[dimension]
    return tuple(strides)


def whole(buffer: Buffer, element: Type) -> Reference:
    return Reference(buffer, element, buffer.shape, row_major(buffer.shape))


def derive(
    statement: View | Collapse | Reinterpret, source: Reference, evaluate: Callable[[Expr], Index]
) -> Reference:
    element, offset, pointer, width = source.element, source.offset, source.pointer, source.width
    match statement:
        case View(offsets=offsets, axes=axes):
            for start, stride in zip(offsets, source.strides, strict=True):
                offset = offset + evaluate(start) * stride
            sizes = [evaluate(axis.size) for axis in axes]
            strides = [
                0 if axis.source is None else evaluate(axis.stride) * source.strides[axis.source]
                for axis in axes
            ]
        case Collapse(groups=groups):
            sizes, strides = [], []
            for group in groups:
                size, stride = 1, 1
                for dimension in group:
                    # The stride of a dimension of size 1 is arbitrary, so it counts only if all before are 1.
                    if size == 1 or source.sizes[dimension] != 1:
                        stride = source.strides[dimension]
                    size = size * source.sizes[dimension]
                sizes.append(size)
                strides.append(stride)
        case Reinterpret(byte_shift=shift):
            offset = evaluate(statement.offset)
            sizes = [evaluate(each) for each in statement.sizes]
            strides = [evaluate(each) for each in statement.strides]
            if shift is not None:
                element, pointer = statement.result.array.element, pointer + evaluate(shift)
                width = _bytes_in(element, source.buffer)
    return Reference(source.buffer, element, tuple(sizes), tuple(strides), offset, pointer, width)


def _bytes_in(element: Type, buffer: Buffer) -> int | None:
    dtype = dtype_of(element)
    padded = isinstance(element, Int) and element.width != 8 * dtype.itemsize
    if buffer.values.dtype != np.int8 or padded or dtype.hasobject or isinstance(element, Opaque):
        raise GaveUpError(f"the bytes of {element} in {buffer.name} are not modelled")
    return None if dtype == np.int8 else dtype.itemsize


def layout_property(statement: Inspect, array: Reference) -> Index:
    if statement.property is Property.OFFSET:
        return array.offset
    return (array.sizes if statement.property is Property.SIZE else array.strides)[statement.dimension]
