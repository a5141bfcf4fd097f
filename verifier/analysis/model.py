"""What `deps` and `inplace` find. This module is light: the supervising process imports it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


@dataclass(frozen=True, slots=True)
class Op:
    name: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.name} at line {self.line}"


class Kind(StrEnum):
    FLOW = "flow"
    ANTI = "anti"
    OUTPUT = "output"


@dataclass(frozen=True, slots=True)
class Dependence:
    """From the instances of `source` to the later instances of `sink` that depend on them directly."""

    kind: Kind
    source: Op
    sink: Op
    buffer: str
    relation: str
    """In isl's syntax, over the values of the enclosing loops' variables."""
    distance: tuple[int | None, ...]
    """For each loop around both ops; `None` where it varies."""
    approximate: bool = False
    """Whether the relation may hold pairs that do not depend on each other."""
    overlapping: str | None = None
    """The sink's buffer, if that is another argument: the dependence needs the two to overlap."""


@dataclass(frozen=True, slots=True)
class Instance:
    """One run of an op, and the cell that it touches."""

    op: Op
    iteration: tuple[tuple[str, int], ...]
    action: Literal["reads", "writes", "frees"]
    buffer: str
    cell: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Two accesses to one cell, in the order in which they run. The change would not keep that order."""

    first: Instance
    second: Instance
    symbols: tuple[tuple[str, int], ...]
    """The sizes and integer arguments for which this happens."""


@dataclass(frozen=True, slots=True)
class Answer:
    legal: bool
    witness: Obstacle | None = None
    approximate: bool = False
    """Whether a refusal depends on data, so that the witness may never happen."""
    rests_on_no_alias: bool = False
    """Whether only an overlap of arguments stands in the way. `legal` then says if `no-alias` is assumed."""


@dataclass(frozen=True, slots=True)
class LoopAnswer:
    variable: str
    op: Op
    parallel: Answer


@dataclass(frozen=True, slots=True)
class Interchange:
    outer: str
    inner: str
    answer: Answer


@dataclass(frozen=True, slots=True)
class Nest:
    """Perfectly nested loops, or the loops of one structured op."""

    op: Op
    loops: tuple[LoopAnswer, ...]
    interchanges: tuple[Interchange, ...]
    tiling: Answer


@dataclass(frozen=True, slots=True)
class Fusion:
    producer: Op
    consumer: Op
    answer: Answer
    """For the outermost loops."""
    depth: int
    """How many loops can be fused, from the outermost on."""
    deeper: Answer | None = None
    """Why the next loop cannot, if both nests have one."""


@dataclass(frozen=True, slots=True)
class Dependences:
    dependences: tuple[Dependence, ...]
    nests: tuple[Nest, ...]
    fusions: tuple[Fusion, ...]
    defined_on: str | None
    """The sizes for which the answers hold, unless those are all sizes."""


@dataclass(frozen=True, slots=True)
class OutOfPlace:
    """An operand that the annotations say is copied."""

    op: Op
    operand: str
    position: int
    type: str
    """Of what is copied."""
    bytes: int | None
    """For each run of the op; `None` if a size is dynamic."""
    status: Literal["needless", "needed", "unknown"]
    why: str = ""


@dataclass(frozen=True, slots=True)
class Allocated:
    op: Op
    buffer: str
    storage: Literal["heap", "stack"]
    bytes: int | None
    in_loop: bool
    fate: Literal["freed", "returned", "scoped", "leaks", "may-leak"]


@dataclass(frozen=True, slots=True)
class Copied:
    op: Op
    source: str
    target: str
    bytes: int | None
    needless: Literal["onto-itself", "already-there", "never-read"] | None


@dataclass(frozen=True, slots=True)
class Returned:
    position: int
    shares: tuple[str, ...]
    """The arguments, globals and other results with which it may share memory. If none, it is fresh."""


@dataclass(frozen=True, slots=True)
class Buffers:
    out_of_place: tuple[OutOfPlace, ...] | None = None
    """`None` for bufferized code, which has the other three instead."""
    allocations: tuple[Allocated, ...] = ()
    copies: tuple[Copied, ...] = ()
    results: tuple[Returned, ...] = ()
