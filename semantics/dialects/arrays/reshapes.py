"""Changing an array's shape while its elements keep their row-major order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import prod

from semantics.core.expressions import Expr, Var, equal, product
from semantics.core.program import Fault, ViewAxis
from semantics.dialects import Lowering, Operation, Value, shape_of
from semantics.dialects.arith.scalars import signed_value
from semantics.dialects.arrays.cells import element_sizes
from semantics.dialects.arrays.checks import check_same_element, check_shape, ranked
from semantics.dialects.arrays.provenance import is_row_major
from semantics.limits import MAX_RANK
from semantics.syntax.attributes import ArrayAttr, IntegerAttr
from semantics.syntax.types import IndexType, IntegerType, ShapedType

Groups = Sequence[Sequence[int]]
"""For each dimension of the narrow side, the adjacent dimensions of the wide side that make it up."""

COLLAPSE_SYNTAX = "%source $reassociation attr-dict : type(source) into type(result)"
EXPAND_SYNTAX = (
    "%source $reassociation (? output_shape mixed(output_shape,static_output_shape) )? attr-dict"
    " : type(source) into type(result)"
)
RESHAPE_SYNTAX = "%source ( %shape ) attr-dict : functional-type"

_Regrouping = tuple[Var, tuple[tuple[int, ...], ...]]


@dataclass(slots=True)
class _History:
    """The source and the groups of each reshaped array.

    Undoing one reshape by another gives back the source. With dynamic sizes that spares the subscripts a
    product of two variables.
    """

    expanded: dict[Var, _Regrouping] = field(default_factory=dict)
    collapsed: dict[Var, _Regrouping] = field(default_factory=dict)


def _frozen(groups: Groups) -> tuple[tuple[int, ...], ...]:
    return tuple([tuple(group) for group in groups])


def row_major_strides(sizes: Sequence[Expr]) -> list[Expr]:
    return [product(*sizes[at + 1 :]) for at in range(len(sizes))]


def _alias(cx: Lowering, array: Var, sizes: Sequence[Expr]) -> Var:
    return cx.view(array, [0] * len(sizes), [ViewAxis(size, at) for at, size in enumerate(sizes)])


def _differ_only_by_one_factor(sizes: Sequence[Expr], others: Sequence[Expr]) -> bool:
    """Whether equal products imply equal sizes."""
    shared = [size for size, other in zip(sizes, others, strict=True) if size == other]
    cancel = all(isinstance(size, int) and size > 0 for size in shared)
    return len(shared) == len(sizes) or (len(shared) == len(sizes) - 1 and cancel)


def expand(cx: Lowering, array: Var, groups: Groups, sizes: Sequence[Expr]) -> Var:
    """A view in which each dimension is split into its group, whose sizes are required to multiply to it."""
    history = cx.state(_History)
    wide, earlier = history.collapsed.get(array, (array, None))
    if earlier == _frozen(groups) and wide.array.rank == len(sizes):
        before = cx.sizes(wide)
        if all(
            _differ_only_by_one_factor([sizes[at] for at in group], [before[at] for at in group])
            for group in groups
        ):
            cx.require_same_sizes(sizes, before)
            return _alias(cx, wide, before)
    axes = [] if groups else [ViewAxis(size, None) for size in sizes]
    for size in sizes if not groups else ():
        cx.require(equal(size, 1), Fault.SIZE_MISMATCH, "one element is expanded to a size of {}", size)
    for at, (group, extent) in enumerate(zip(groups, cx.sizes(array), strict=True)):
        parts = [sizes[each] for each in group]
        total = product(*parts)
        if varying := [part for part in parts if part != 1]:
            if len(varying) == 1 and not isinstance(varying[0], int):
                parts = [part if part == 1 else extent for part in parts]
            else:
                for part in varying:
                    cx.require_size(part)
        message = f"dimension {at} of size {{}} is expanded to {{}} elements"
        cx.require(equal(total, extent), Fault.SIZE_MISMATCH, message, extent, total)
        axes += map(ViewAxis, parts, [at] * len(parts), row_major_strides(parts))
    result = cx.view(array, [0] * len(groups), axes)
    history.expanded[result] = array, _frozen(groups)
    return result


def collapse(cx: Lowering, array: Var, groups: Groups, contiguous: Callable[[], Var]) -> Var:
    """Merge each group. Where that takes more than a view, `contiguous` gives the array to merge."""
    history, sizes = cx.state(_History), cx.sizes(array)
    narrow, earlier = history.expanded.get(array, (array, None))
    varying = [[at for at in group if sizes[at] != 1] or [group[-1]] for group in groups]
    for size in sizes if not groups else ():
        cx.require(equal(size, 1), Fault.SIZE_MISMATCH, "a size of {} is collapsed to one element", size)
    if earlier == _frozen(groups):
        result = _alias(cx, narrow, cx.sizes(narrow))
    elif all(len(group) == 1 for group in varying):
        result = cx.view(array, [0] * len(sizes), [ViewAxis(sizes[at], at) for (at,) in varying])
    else:
        result = cx.collapse(contiguous(), groups)
    history.collapsed[result] = array, _frozen(groups)
    return result


def collapse_value(cx: Lowering, array: Var, groups: Groups) -> Var:
    """Collapse a tensor or a vector, which may be held as any view."""
    return collapse(cx, array, groups, lambda: array if is_row_major(cx, array) else cx.clone(array))


def _common_groups(old: Sequence[Expr], new: Sequence[Expr]) -> tuple[Groups, Groups]:
    """Groups of both shapes with pairwise equal products, as fine as the static sizes show them to be."""
    if not old or not new:
        return [], []
    cuts = [(0, 0)]
    if all(isinstance(size, int) and size > 0 for size in (*old, *new)):
        ends = {product(*new[:end]): end for end in range(1, len(new))}
        for end in range(1, len(old)):
            if (other := ends.get(product(*old[:end]), 0)) > cuts[-1][1]:
                cuts.append((end, other))
    spans = list(pairwise([*cuts, (len(old), len(new))]))
    return [range(a[0], b[0]) for a, b in spans], [range(a[1], b[1]) for a, b in spans]


def reshape(cx: Lowering, array: Var, sizes: Sequence[Expr], merge: Callable[[Groups], Var]) -> Var:
    """The array with any sizes that give as many elements. `merge` collapses it."""
    merged, split = _common_groups(cx.sizes(array), sizes)
    return expand(cx, merge(merged), split, sizes)


def reshape_value(cx: Lowering, array: Var, sizes: Sequence[Expr]) -> Var:
    return reshape(cx, array, sizes, lambda groups: collapse_value(cx, array, groups))


def reassociation(op: Operation, wide: Value, narrow: Value) -> Groups:
    """The op's groups, checked against both types and extended to the dimensions of vector elements."""
    shape, rank = ranked(op, wide).shape, ranked(op, narrow).rank
    check_same_element(op, wide, narrow)
    groups = [
        [item.value if isinstance(item, IntegerAttr) else -1 for item in group.items]
        for group in op.items("reassociation", ArrayAttr)
    ]
    op.check(len(groups) == rank and all(groups), f"{narrow.type} needs {rank} groups of dimensions")
    if groups:
        listed = [at for group in groups for at in group]
        op.check(listed == list(range(len(shape))), f"the groups must list the dimensions of {wide.type}")
        parts = [[shape[at] for at in group] for group in groups]
        check_shape(
            op, narrow, [None if None in each else prod(size or 0 for size in each) for each in parts]
        )
    else:
        check_shape(op, wide, [1] * len(shape))
    lanes = [[len(shape) + at] for at in range(len(element_sizes(op.shaped(wide))))]
    if lanes and not groups:
        lanes[0][:0] = range(len(shape))
    return groups + lanes


def expanded(cx: Lowering, op: Operation) -> Var:
    """The result of an `expand_shape` op."""
    groups, type = reassociation(op, op.result, op["source"]), op.shaped(op.result)
    source = cx[op["source"]]
    if "static_output_shape" not in op.attributes:
        return expand(cx, source, groups, _implied_sizes(cx, source, groups, type))
    given = op.mixed("output_shape", "static_output_shape")
    op.check(len(given) == type.rank, f"{type} needs {type.rank} sizes")
    return expand(cx, source, groups, [*_settled(cx, cx.indices(given), type), *element_sizes(type)])


def _settled(cx: Lowering, sizes: Sequence[Expr], type: ShapedType) -> list[Expr]:
    """The sizes, required to agree with those that the type gives, and replaced by them."""
    if not type.ranked:
        return list(sizes)
    settled = [size if static is None else static for size, static in zip(sizes, type.shape, strict=True)]
    cx.require_same_sizes(sizes, settled)
    return settled


def _implied_sizes(cx: Lowering, source: Var, groups: Groups, type: ShapedType) -> list[Expr]:
    """Before release 19 there is no `output_shape`, and a group has at most one dynamic size."""
    shape = shape_of(type)
    sizes: list[Expr] = [1 if size is None else size for size in shape]
    for group, extent in zip(groups, cx.sizes(source), strict=True):
        dynamic = [at for at in group if shape[at] is None]
        cx.op.check(len(dynamic) < 2, "several dynamic sizes in one group need an output_shape")
        for at in dynamic:
            sizes[at] = extent // product(*[sizes[each] for each in group])
    return sizes


def requested_sizes(cx: Lowering, op: Operation) -> list[Expr]:
    """The sizes that a `reshape` op reads from its shape operand."""
    listing, type = ranked(op, op["shape"]), op.shaped(op.result)
    check_same_element(op, op["source"], op.result)
    is_list = listing.rank == 1 and isinstance(listing.element, IntegerType | IndexType)
    op.check(is_list, f"{listing} is not a list of sizes")
    (rank,) = listing.shape
    op.check(not type.ranked or rank == type.rank, f"{listing} does not give the rank of {type}")
    if rank is None or rank > MAX_RANK:
        raise cx.unsupported("a reshape to a rank that is unknown or past the limit")
    shape = cx[op["shape"]]
    sizes = [signed_value(cx, cx.load(shape, [at])) for at in range(rank)]
    return [*_settled(cx, sizes, type), *element_sizes(type)]
