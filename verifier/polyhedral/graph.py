"""The value graph: one node per scalar operation, with exact maps to the instances that give its operands.

Loads, stores, copies, views and loop-carried variables leave no node. An operand of an instance was always
computed earlier, so the graph of instances has no cycle even where the graph of nodes has one.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import islpy as isl
from numpy.typing import NDArray

from semantics.core.expressions import Var
from semantics.core.program import Origin
from semantics.core.types import Type
from verifier.polyhedral.forms import Form
from verifier.polyhedral.relations import IN, OUT, deepened, outer_range


@dataclass(eq=False)
class Node:
    type: Type
    domain: isl.Set
    """Holds every instance that is ever an operand."""
    depth: int
    origin: Origin | None = None


@dataclass(eq=False, kw_only=True)
class Literal(Node):
    bits: int


@dataclass(eq=False, kw_only=True)
class Index(Node):
    """An integer that is a quasi-affine function of the instance."""

    form: Form


@dataclass(eq=False, kw_only=True)
class Input(Node):
    """A value from outside. Its instances are cells, and it is never poison."""

    key: Hashable
    contents: NDArray[Any] | None = None
    """The elements of a constant table."""


@dataclass(eq=False)
class Poison(Node):
    """Poison, or the contents of a cell that nothing has written."""


@dataclass(eq=False, kw_only=True)
class Reference(Node):
    """An array, or with `address` its aligned pointer, as a value that flows through loops and branches."""

    array: Var
    address: bool = False


@dataclass(eq=False, kw_only=True)
class Pending(Node):
    """Stands for a variable while its own source is being worked out."""

    variable: Var


Piece = tuple[Node, isl.Map | None]
"""A node, and the function from the consumer's instances to its instances.

The function may ignore inner counters of the consumer and so have fewer dimensions. `None` is the function
that keeps the consumer's first `depth` counters, everywhere.
"""

Source = tuple[Piece, ...]
"""Where a value comes from. The pieces' domains are disjoint and cover the consumer's instances."""


@dataclass(frozen=True, slots=True)
class Operand:
    source: Source
    span: isl.Set | None = None
    """Set for an operand that is a whole array: the node's instances, each followed by every subscript."""


@dataclass(eq=False, kw_only=True)
class Operation(Node):
    """A function of its operands, named by `primitive`. A name outside `PRIMITIVES` is uninterpreted."""

    primitive: str
    find_operands: Callable[[], tuple[Operand, ...]]
    flags: frozenset[str] = frozenset()
    variable: Var | None = None

    @cached_property
    def operands(self) -> tuple[Operand, ...]:
        return self.find_operands()

    def pieces(self) -> list[tuple[int, Piece]]:
        return [(at, piece) for at, operand in enumerate(self.operands) for piece in operand.source]


def only(node: Node) -> Source:
    return ((node, None),)


def follow(relation: isl.Map, piece: Piece) -> isl.Map:
    """Carries the range of a relation from a consumer to the piece's node."""
    node, function = piece
    if function is None:
        return outer_range(relation, node.depth)
    return outer_range(relation, function.dim(IN)).apply_range(function)


def covered(piece: Piece, depth: int) -> isl.Set | None:
    """The consumer's instances that the piece serves, or `None` for all of them."""
    return None if piece[1] is None else deepened(piece[1].domain(), depth)


def through(relation: isl.Map, source: Source) -> list[Piece]:
    """The source of a value that is the given value at `relation`."""
    assert all(function is None or function.dim(IN) <= relation.dim(OUT) for _, function in source)
    return [(piece[0], follow(relation, piece)) for piece in source]


def merged(pieces: Iterable[Piece]) -> Source:
    """One piece per node, and no empty piece. All functions have the same number of dimensions."""
    functions: dict[Node, isl.Map] = {}
    for node, function in pieces:
        assert function is not None
        if not function.is_empty():
            functions[node] = functions[node].union(function) if node in functions else function
    return tuple((node, function.coalesce()) for node, function in functions.items())
