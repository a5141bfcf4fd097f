"""A counterexample as reports show it. This module is light: the supervising process imports it.

Values are held as text, because JSON has no NaN, no infinity and no wide integers.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, Literal

Cell = tuple[int, ...]
Side = Literal["before", "after"]

SAME, DIFFERENT, UNSPECIFIED = ".", "X", "?"
"""The marks of a picture. An unspecified element is one where *before* allows anything."""


@dataclass(frozen=True, slots=True)
class Place:
    """An op in one of the two files."""

    side: Side
    op: str
    line: int
    column: int = 1

    def __str__(self) -> str:
        return f"{self.op} at line {self.line}"


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a memref argument lies in its buffer, counted in elements."""

    buffer: str
    """The key of the first argument in that buffer."""
    offset: int
    strides: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Input:
    key: str
    """`arg0`, `arg1`... or `@name` for a global."""
    name: str
    """What *before* calls it, such as `%frame`."""
    spelling: str
    """Its MLIR type."""
    shape: tuple[int, ...]
    preview: str
    """One short line: the value of a scalar, or the first elements of an array."""
    rule: str | None = None
    """For an input too large to store: in words, what generates it."""
    cells: tuple[tuple[Cell, str], ...] = ()
    """The elements that matter, with their values, if the preview does not show them."""
    placement: Placement | None = None
    """Set if the argument overlaps another, or has a layout that is known only at run time."""

    @property
    def elements(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True, slots=True)
class Plane:
    """The last two dimensions of an output, at one value of the others."""

    index: Cell
    rows: tuple[str, ...]
    """One mark for each block of elements. A block is `DIFFERENT` if any of its elements is."""
    differing: int


@dataclass(frozen=True, slots=True)
class Picture:
    """Which elements of an output differ. An output of rank 0 or 1 is one row."""

    shape: tuple[int, ...]
    block: tuple[int, int]
    """How many rows and columns of the output one mark stands for."""
    planes: tuple[Plane, ...]
    """A bounded number, in order. Those that differ are kept first."""
    total_planes: int


@dataclass(frozen=True, slots=True)
class Mismatch:
    """The first thing that the two programs show differently."""

    output: str
    """`result0`..., the key of an argument or a global, or `event0`..."""
    label: str
    """For people, with the subscripts: `result[0, 1]`, `%out[3]`, `operand 0 of call @log`."""
    cell: Cell | None
    """`None` when shapes or events differ as a whole."""
    before: str
    after: str
    before_place: Place | None = None
    after_place: Place | None = None
    """The op of *after* that produced the value."""
    differing: int | None = None
    """How many elements differ, unless only part of a huge output was computed."""
    elements: int | None = None
    picture: Picture | None = None


@dataclass(frozen=True, slots=True)
class FaultReport:
    """The undefined behaviour of *after*."""

    kind: str
    message: str
    place: Place
    iteration: tuple[tuple[str, int], ...] = ()
    """The enclosing loops' variables and their values, outermost first."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a saved folder needs beyond the two programs. It is bounded, and no part of the JSON."""

    recipe: bytes = b""
    """JSON: the sizes, rules and placements that rebuild the inputs."""
    archive: bytes = b""
    """The contents of `inputs.npz`."""
    driver: str | None = None
    """MLIR for a `main` that runs both functions on the inputs."""
    no_driver: str | None = None
    """Why there is no `driver`."""


@dataclass(frozen=True, slots=True)
class Counterexample:
    reason: str
    """`value`, `shape`, `event`, `uninitialised`, `freed`, or a kind of fault such as `out-of-bounds`."""
    summary: str
    """One sentence."""
    inputs: tuple[Input, ...]
    mismatch: Mismatch | None = None
    fault: FaultReport | None = None
    """Exactly one of `mismatch` and `fault` is set."""
    explanation: tuple[str, ...] = ()
    """Why, as lines of plain text."""
    guilty: tuple[Place, ...] = ()
    """The lines to mark, on both sides."""
    assumption: str | None = None
    """What the refutation assumes about unknown ops."""
    rounding: bool = False
    """Whether every difference is as small as rounding makes it."""
    format: Literal[1] = 1
    evidence: Evidence = field(default=Evidence(), repr=False, compare=False)

    def lines(self, side: Side) -> frozenset[int]:
        return frozenset(place.line for place in self.guilty if place.side == side)

    def to_json(self) -> dict[str, Any]:
        import msgspec

        shown: dict[str, Any] = msgspec.to_builtins(self, builtin_types=(bytes,))
        del shown["evidence"]
        return shown
