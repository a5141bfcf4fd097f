"""What a failed proof or a solver tells the search for a counterexample. A lead is never trusted."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

Cell = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Lead:
    """Part of an input that may tell two programs apart. Inputs go by `Parameter.key`."""

    sizes: Mapping[tuple[str, int], int] = field(default_factory=dict)
    """Dynamic sizes, by input and dimension."""
    values: Mapping[tuple[str, Cell], int] = field(default_factory=dict)
    """Scalars (the cell is empty) and array cells: integers, or the bit patterns of floats."""
    overlap: tuple[tuple[str, Cell], tuple[str, Cell]] | None = None
    """Two cells of different memref arguments that should be one."""
    focus: tuple[str, Cell] | None = None
    """The output (`result0`... or a parameter's key) and the cell of it that is in doubt."""
    iteration: tuple[int, ...] | None = None
    """For a fault of *after*: the values of the enclosing loops' variables, outermost first."""
    line: int | None = None
    """The line of *after* that is in doubt."""
    affected: str | None = None
    """In words, the sizes and elements for which the obligation stayed open."""
