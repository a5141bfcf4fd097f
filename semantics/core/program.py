"""The statements of core, and functions made of them.

Core is in static single assignment form. An array variable is a strided view of an allocation: sizes, an
offset and strides. Tensors and vectors are arrays too, which the lowering fills once and then only reads.
A cell or a scalar may hold poison, which also stands for an uninitialised value.

Statements are compared by identity.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING, Any

from semantics.core.expressions import Expr, Var

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Origin:
    """The MLIR op that a statement came from."""

    op: str
    line: int
    column: int = 1

    def __str__(self) -> str:
        return f"{self.op} at line {self.line}"


class UnsupportedError(Exception):
    """Valid input that cannot be modelled. It makes the verdict `unknown`."""

    def __init__(self, message: str, origin: Origin | None = None, side: str | None = None) -> None:
        super().__init__(message)
        self.origin = origin
        self.side = side
        """`before` or `after`, if the origin is in one side of a pair."""


class Fault(StrEnum):
    """The kinds of undefined behaviour."""

    OUT_OF_BOUNDS = "out-of-bounds"
    NEGATIVE_SIZE = "negative-size"
    SIZE_MISMATCH = "size-mismatch"
    LAYOUT_MISMATCH = "layout-mismatch"
    USE_AFTER_FREE = "use-after-free"
    INVALID_FREE = "invalid-free"
    WRITE_TO_CONSTANT = "write-to-constant"
    OVERLAPPING_COPY = "overlapping-copy"
    BAD_STEP = "bad-step"
    POISON_USE = "poison-use"
    DIVISION = "division"
    RACE = "race"
    STALE_TENSOR = "stale-tensor"
    ASSERTION = "assertion"
    EXCLUDED = "excluded"
    """Not a fault of the program: the input lies outside what the verdict covers."""


class Storage(Enum):
    HEAP = auto()
    """`memref.alloc`: may be freed once, and leaks otherwise."""
    STACK = auto()
    """`memref.alloca`: only a `Free` with `scope_exit` ends it."""
    VALUE = auto()
    """Holds a tensor or a vector. It has no identity, is never freed and is no leak."""


@dataclass(frozen=True, slots=True, eq=False)
class Constant:
    """`value` is an integer as `Int.wrap` gives it, or a float's bit pattern."""

    origin: Origin
    result: Var
    value: int


@dataclass(frozen=True, slots=True, eq=False)
class Apply:
    """A scalar primitive. `select` may also choose between two arrays, which is undefined on poison."""

    origin: Origin
    result: Var
    primitive: str
    operands: tuple[Var, ...]
    flags: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True, eq=False)
class Let:
    """Turns an expression into an integer variable, wrapping it to the variable's width.

    If `affine`, the expression is the program's own: inputs on which it or a part of it leaves 64 bits in
    *before* are excluded, and poison among its variables gives poison, not undefined behaviour.
    """

    origin: Origin
    result: Var
    value: Expr
    affine: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Require:
    """Undefined behaviour unless the condition is 1."""

    origin: Origin
    condition: Expr
    fault: Fault
    message: str
    """What is wrong when the condition fails. Each `{}` stands for the next of `shown`."""
    shown: tuple[Expr, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Allocate:
    """A fresh row-major allocation full of poison. A negative size is undefined."""

    origin: Origin
    result: Var
    sizes: tuple[Expr, ...]
    storage: Storage


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """A fresh row-major allocation with known contents. Writing to it or freeing it is undefined.

    `contents` has the given shape, or has rank 0 for a splat, with the dtype that `dtype_of` gives.
    A string names contents that are unknown but the same wherever that string appears.
    """

    origin: Origin
    result: Var
    shape: tuple[int, ...]
    contents: NDArray[Any] | str


@dataclass(frozen=True, slots=True, eq=False)
class Clone:
    """A fresh row-major allocation with the sizes and contents of `source`."""

    origin: Origin
    result: Var
    source: Var
    storage: Storage = Storage.VALUE
    read_only: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Free:
    """Ends the allocation under a view. It must be live, and on the heap or a memref argument."""

    origin: Origin
    array: Var
    scope_exit: bool = False
    """Set where a stack allocation's scope ends, which is the one way to free it."""


@dataclass(frozen=True, slots=True)
class ViewAxis:
    size: Expr
    source: int | None
    """The dimension of the source that this axis moves along; `None` repeats one cell."""
    stride: Expr = 1


@dataclass(frozen=True, slots=True, eq=False)
class View:
    """A slice, transpose, broadcast or expansion: `source[offsets[d] + sum of stride * i over axes on d]`.

    The statement checks nothing. The lowering requires beforehand that the sizes are not negative and that
    every cell of the view is a cell of the source.
    """

    origin: Origin
    result: Var
    source: Var
    offsets: tuple[Expr, ...]
    axes: tuple[ViewAxis, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Collapse:
    """Merges each group of adjacent dimensions in row-major order. With no group, all sizes are 1.

    The lowering makes sure that each group is contiguous, so that the result is strided again.
    """

    origin: Origin
    result: Var
    source: Var
    groups: tuple[tuple[int, ...], ...]


@dataclass(frozen=True, slots=True, eq=False)
class Reinterpret:
    """A view with a new offset, sizes and strides, counted in elements from the source's aligned pointer.

    With `byte_shift`, the source holds bytes, the pointer moves and the element type may change.
    The statement checks nothing; an access that leaves the allocation is out of bounds.
    """

    origin: Origin
    result: Var
    source: Var
    offset: Expr
    sizes: tuple[Expr, ...]
    strides: tuple[Expr, ...]
    byte_shift: Expr | None = None


class Property(Enum):
    SIZE = auto()
    STRIDE = auto()
    OFFSET = auto()
    ADDRESS = auto()
    """The aligned pointer: opaque, but equal for views of one allocation and distinct otherwise."""


@dataclass(frozen=True, slots=True, eq=False)
class Inspect:
    """Reads a property of a view as an index. It touches no cell, so the allocation may be dead."""

    origin: Origin
    result: Var
    array: Var
    property: Property
    dimension: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Load:
    """Undefined unless the allocation is live and each subscript is within the view's size."""

    origin: Origin
    result: Var
    array: Var
    index: tuple[Expr, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Store:
    """Undefined where `Load` is, and on a read-only allocation."""

    origin: Origin
    value: Var
    array: Var
    index: tuple[Expr, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Copy:
    """Copies every cell. Undefined if the sizes differ, or the views overlap without being the same."""

    origin: Origin
    source: Var
    target: Var


@dataclass(frozen=True, slots=True, eq=False)
class Watch:
    """Starts watching the cells of a view. `result` is a token that only `Unchanged` uses."""

    origin: Origin
    result: Var
    array: Var


@dataclass(frozen=True, slots=True, eq=False)
class Unchanged:
    """Undefined if, since the `Watch`, a watched cell was written or its allocation freed."""

    origin: Origin
    token: Var


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    statements: tuple[Statement, ...]
    results: tuple[Var, ...] = ()


@dataclass(frozen=True, slots=True)
class Axis:
    """`variable` takes the values `lower`, `lower + step`... below `upper`, without wrapping."""

    variable: Var
    lower: Expr
    upper: Expr
    step: Expr = 1
    parallel: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Loop:
    """A rectangular nest, run in lexicographic order. All bounds are evaluated first.

    `carried` starts as `initial`, takes the body's results after each iteration, and ends as `results`.
    A step below 1 is undefined. So are two iterations that differ on a parallel axis and touch one cell,
    at least one of them writing.
    """

    origin: Origin
    axes: tuple[Axis, ...]
    body: Block
    carried: tuple[Var, ...] = ()
    initial: tuple[Var, ...] = ()
    results: tuple[Var, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class While:
    """Runs the body at least once. Its first result says whether to go on; the others are carried."""

    origin: Origin
    body: Block
    carried: tuple[Var, ...] = ()
    initial: tuple[Var, ...] = ()
    results: tuple[Var, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class If:
    origin: Origin
    condition: Expr
    then: Block
    otherwise: Block
    results: tuple[Var, ...] = ()


class Effect(Enum):
    EXTERNAL = auto()
    """A call without a body, a print, or an op declared effectful."""
    UNKNOWN = auto()
    """An op that we do not know. If it has results, it may really be pure or commutative."""
    PURE = auto()
    """No event at all: an uninterpreted function of the operands' values."""


@dataclass(frozen=True, slots=True, eq=False)
class Event:
    """Shows its name and its operands' values (of arrays: sizes and contents) to the outside world.

    Its results, and the new contents of the operands at the positions `written`, are inputs of the program.
    A read-only allocation is never written. An array result is a fresh row-major allocation.
    """

    origin: Origin
    name: str
    """Holds everything but the operands that tells two events apart, such as the callee and attributes."""
    effect: Effect
    operands: tuple[Var, ...]
    results: tuple[Var, ...] = ()
    shapes: tuple[tuple[int | None, ...], ...] = ()
    """For each result its shape, `None` where the size is an input; empty for a scalar."""
    written: tuple[int, ...] = ()


Statement = (
    Constant
    | Apply
    | Let
    | Require
    | Allocate
    | Table
    | Clone
    | Free
    | View
    | Collapse
    | Reinterpret
    | Inspect
    | Load
    | Store
    | Copy
    | Watch
    | Unchanged
    | Loop
    | While
    | If
    | Event
)


class Passing(Enum):
    """How a function receives a parameter or gives a result."""

    SCALAR = auto()
    VALUE = auto()
    """A tensor or a vector."""
    MEMREF = auto()
    GLOBAL = auto()
    """A mutable global. It is row-major and overlaps nothing."""


@dataclass(frozen=True, slots=True, eq=False)
class Parameter:
    variable: Var
    key: str
    """`arg0`, `arg1`... or `@name` for a global. Equal keys are the same input on both sides."""
    passing: Passing
    spelling: str
    """The MLIR type."""
    shape: tuple[int | None, ...] = ()
    strides: tuple[int | None, ...] | None = None
    """`None` for the row-major layout; a `None` entry, like a `None` offset, is known only at run time."""
    offset: int | None = 0
    writable: bool = True
    """False for `bufferization.writable = false`."""


@dataclass(frozen=True, slots=True, eq=False)
class Function:
    """A function with its callees inlined. Its results are those of `body`, read at the return."""

    name: str
    origin: Origin
    parameters: tuple[Parameter, ...]
    body: Block
    returned: Origin
    """The op that returns."""
    result_passing: tuple[Passing, ...] = ()
    result_spellings: tuple[str, ...] = ()
    """The MLIR types of the results."""
