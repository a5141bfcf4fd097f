"""Views as maps from their subscripts to those of an allocation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from semantics.core.expressions import Expr, Var
from semantics.core.program import Collapse, Inspect, Origin, Property, Reinterpret, Statement, Storage, View
from semantics.interpreter.outcome import GaveUpError
from semantics.interpreter.views import row_major

Subscripts = Sequence[Expr]


@dataclass(slots=True, eq=False)
class Allocation:
    variable: Var
    sizes: tuple[Expr, ...]
    block: list[Statement]
    """Where it is made."""
    given: bool
    """Whether it starts with contents, which are never poison."""
    storage: Storage | None = None
    dense: bool = True
    """Whether it is known to be row-major from offset 0."""
    read_only: bool = False
    freeable: bool = False
    freed: Origin | None = None
    watched: bool = False
    written: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    allocation: Allocation
    sizes: tuple[Expr, ...]
    cell: Callable[[Subscripts], tuple[Expr, ...]]
    position: Callable[[Subscripts], Expr] | None = None
    """For a view that may leave its allocation, the row-major position in it."""
    layout: tuple[Expr, tuple[Expr, ...]] | None = None
    """The offset and strides, where they are tracked."""

    def inspected(self, statement: Inspect) -> Expr:
        if statement.property is Property.SIZE:
            return self.sizes[statement.dimension]
        if self.layout is None:
            raise GaveUpError(f"{statement.origin} cannot be sliced: it asks for the layout of a view")
        return (
            self.layout[0] if statement.property is Property.OFFSET else self.layout[1][statement.dimension]
        )


def entire(allocation: Allocation) -> Shape:
    layout = (0, row_major(allocation.sizes)) if allocation.dense else None
    return Shape(allocation, allocation.sizes, tuple, layout=layout)


def linearised(index: Subscripts, strides: Subscripts, offset: Expr = 0) -> Expr:
    for subscript, stride in zip(index, strides, strict=True):
        offset = offset + subscript * stride
    return offset


def _delinearised(position: Expr, sizes: Subscripts) -> tuple[Expr, ...]:
    index: list[Expr] = []
    for size in sizes[:0:-1]:
        index.append(position % size)
        position = position // size
    return (position, *index[::-1]) if sizes else ()


def derived(statement: View | Collapse | Reinterpret, source: Shape, known: Callable[[Expr], Expr]) -> Shape:
    match statement:
        case View():
            starts = [known(each) for each in statement.offsets]
            moves = [(axis.source, known(axis.stride)) for axis in statement.axes]

            def sliced(index: Subscripts) -> Subscripts:
                cell = list(starts)
                for subscript, (dimension, stride) in zip(index, moves, strict=True):
                    if dimension is not None:
                        cell[dimension] = cell[dimension] + subscript * stride
                return cell

            return _composed(source, [known(axis.size) for axis in statement.axes], sliced)
        case Collapse(groups=groups):
            parts = [[source.sizes[at] for at in group] for group in groups]

            def expanded(index: Subscripts) -> Subscripts:
                cell = [
                    each for at, sizes in zip(index, parts, strict=True) for each in _delinearised(at, sizes)
                ]
                return cell if groups else [0] * len(source.sizes)

            return _composed(source, [row_major([1, *sizes])[0] for sizes in parts], expanded)
    allocation = source.allocation
    if statement.byte_shift is not None or not allocation.dense:
        raise GaveUpError(f"{statement.origin} cannot be sliced: it reinterprets memory")
    offset, strides = known(statement.offset), tuple(map(known, statement.strides))
    return Shape(
        allocation,
        tuple(map(known, statement.sizes)),
        lambda index: _delinearised(linearised(index, strides, offset), allocation.sizes),
        lambda index: linearised(index, strides, offset),
        (offset, strides),
    )


def _composed(source: Shape, sizes: Subscripts, to_source: Callable[[Subscripts], Subscripts]) -> Shape:
    position = source.position
    return Shape(
        source.allocation,
        tuple(sizes),
        lambda index: source.cell(to_source(index)),
        None if position is None else lambda index: position(to_source(index)),
    )
