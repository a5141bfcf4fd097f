"""What the statements that made an array tell about where its cells are."""

from __future__ import annotations

from semantics.core.expressions import Var
from semantics.core.program import Allocate, Clone, Collapse, Reinterpret, Table, View
from semantics.dialects import Lowering


def is_row_major(cx: Lowering, array: Var) -> bool:
    """Whether the array is known to be the whole of an allocation, in row-major order."""
    made = cx.definition(array)
    while isinstance(made, Collapse):
        made = cx.definition(made.source)
    return isinstance(made, Allocate | Clone | Table)


def _allocation_of(cx: Lowering, array: Var) -> Allocate | Clone | Table | None:
    """The statement that allocated the array's cells, if only views lie in between."""
    made = cx.definition(array)
    while isinstance(made, View | Collapse | Reinterpret):
        made = cx.definition(made.source)
    return made if isinstance(made, Allocate | Clone | Table) else None


def surely_apart(cx: Lowering, array: Var, other: Var) -> bool:
    """Whether the two are known to lie in different allocations."""
    one, another = _allocation_of(cx, array), _allocation_of(cx, other)
    return one is not None and another is not None and one is not another


def pointer_owner(cx: Lowering, array: Var) -> Var:
    """The array whose aligned pointer this one has through views."""
    made = cx.definition(array)
    while isinstance(made, View | Collapse) or (isinstance(made, Reinterpret) and made.byte_shift is None):
        made = cx.definition(array := made.source)
    return array
