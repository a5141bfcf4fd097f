"""Where a value came from, as a traced run records it. The nodes are shared and compared by identity.

`value` is a Python integer or a numpy scalar, and `None` for poison. Chains can be as long as the run,
so walk them with a stack.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from semantics.core.program import Origin
from semantics.interpreter.inputs import Cell
from semantics.interpreter.outcome import Choice, Iteration
from semantics.interpreter.primitives import Value


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    """A constant, a loop counter, a size, or the value of an index expression."""

    origin: Origin
    value: Value | None


@dataclass(frozen=True, slots=True, eq=False)
class Given:
    """An element of an input, of a constant table, or of an event's answer."""

    origin: Origin
    value: Value | None
    key: str | None
    """The parameter's key, if it is one."""
    name: str
    cell: Cell


@dataclass(frozen=True, slots=True, eq=False)
class Uninitialised:
    """A cell that nothing has written since `origin` allocated it."""

    origin: Origin
    name: str
    cell: Cell
    value: None = None


@dataclass(frozen=True, slots=True, eq=False)
class Computed:
    origin: Origin
    value: Value | None
    primitive: str
    operands: tuple[Trace, ...] = field(repr=False)
    choices: tuple[Choice, ...] = ()
    """What the semantics left open in this very step."""


@dataclass(frozen=True, slots=True, eq=False)
class Stored:
    """A write by a store, a copy or a clone. `name` and `cell` are those of the allocation."""

    origin: Origin
    value: Value | None
    name: str
    cell: Cell
    iteration: Iteration
    source: Trace = field(repr=False)
    overwrote: Trace | None = field(repr=False)
    """What the cell held before: an earlier `Stored`, or at the end of the chain its first contents."""


@dataclass(frozen=True, slots=True, eq=False)
class Loaded:
    """A read. `name` and `cell` are those of the view that was read."""

    origin: Origin
    value: Value | None
    name: str
    cell: Cell
    iteration: Iteration
    source: Trace = field(repr=False)
    """The `Stored`, `Given` or `Uninitialised` that the cell held."""


Trace = Known | Given | Uninitialised | Computed | Stored | Loaded
