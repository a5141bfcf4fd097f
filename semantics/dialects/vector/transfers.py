"""Moving a rectangular block between a vector and a tensor or memref."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from semantics.core.expressions import Expr, Var, all_of, at_most, below
from semantics.core.program import ViewAxis
from semantics.dialects import Lowering, Operation, Value, op
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_type, ranked
from semantics.dialects.arrays.slices import require_inside
from semantics.dialects.vector.lanes import choose, each_lane, lanes_of, lanewise
from semantics.dialects.vector.masks import enclosing_mask, is_on, mask_array
from semantics.syntax.affine import AffineMap, Dim
from semantics.syntax.types import MemRefType, ShapedType, TensorType, Type, element_of

ALIGNMENT = "(? alignment = $alignment:integer )?"
_HINTS = f"{ALIGNMENT} (? nontemporal = $nontemporal )? attr-dict"
_TRANSFER_ATTRIBUTES = "permutation_map in_bounds"


@dataclass(frozen=True, slots=True)
class _Block:
    """Where the lanes of a vector lie in an array."""

    start: Sequence[Expr]
    shape: Sequence[int]
    along: Sequence[int | None]
    """For each dimension of the vector, that of the array; `None` for a broadcast."""
    may_overhang: Sequence[int] = ()
    """The dimensions of the vector whose lanes are left out once they pass the end of the array."""
    mask: Var | None = None
    mask_order: Sequence[int | None] = ()
    """For each dimension of the mask, that of the vector; `None` for a dimension of one lane."""

    def cell(self, lane: Sequence[Expr]) -> list[Expr]:
        steps = dict(zip(self.along, lane, strict=True))
        return [first + steps.get(at, 0) for at, first in enumerate(self.start)]

    def is_active(self, cx: Lowering, array: Var, lane: Sequence[Expr]) -> Expr:
        cell, sizes = self.cell(lane), cx.sizes(array)
        inside = [below(cell[at], sizes[at]) for at in self._overhanging(sizes)]
        return all_of(
            *inside, is_on(cx, self.mask, [0 if at is None else lane[at] for at in self.mask_order])
        )

    def _overhanging(self, sizes: Sequence[Expr]) -> list[int]:
        reaches = [(self.along[axis], self.shape[axis]) for axis in self.may_overhang]
        return [
            at for at, size in reaches if at is not None and at_most(self.start[at] + size, sizes[at]) != 1
        ]

    def whole(self, cx: Lowering, array: Var) -> Var | None:
        """The block as a checked view, if every lane is accessed."""
        if self.mask is not None or self._overhanging(cx.sizes(array)):
            return None
        lengths = dict(zip(self.along, self.shape, strict=True))
        sizes = [lengths.get(at, 1) for at in range(len(self.start))]
        require_inside(cx, array, self.start, sizes, [1] * len(sizes))
        return cx.view(array, self.start, list(map(ViewAxis, self.shape, self.along)))


def _read(cx: Lowering, array: Var, block: _Block, otherwise: Callable[[Sequence[Var]], Var]) -> Var:
    view = block.whole(cx, array)
    if view is not None:
        return cx.clone(view)

    def lane(index: Sequence[Var]) -> Var:
        active = block.is_active(cx, array, index)
        return choose(cx, active, lambda: cx.load(array, block.cell(index)), lambda: otherwise(index))

    return lanewise(cx, array.array.element, block.shape, lane)


def _write(cx: Lowering, vector: Var, array: Var, block: _Block) -> None:
    view = block.whole(cx, array)
    if view is not None:
        cx.copy(vector, view)
        return
    with each_lane(cx, block.shape) as index, cx.when(block.is_active(cx, array, index)):
        cx.store(cx.load(vector, index), array, block.cell(index))


def _block(cx: Lowering, op: Operation, vector: Value, along: Sequence[int | None] | None = None) -> _Block:
    """The block at the op's indices. By default the vector lies along the last dimensions of the base."""
    base, shape = ranked(op, op["base"]), lanes_of(op, vector)
    inner = cells.element_sizes(base)
    outer = len(shape) - len(inner)
    if element_of(base.element) != element_of(vector.type) or outer < 0 or shape[outer:] != inner:
        if op.name.startswith("vector.transfer"):
            raise cx.unsupported(f"a transfer that reinterprets the bits of {base} as {vector.type}")
        raise op.error(f"{vector.type} is not made of the elements of {base}")
    if along is None:
        along = [at if at >= 0 else None for at in range(base.rank - outer, base.rank)]
        if any(size != 1 for size, at in zip(shape, along, strict=False) if at is None):
            raise cx.unsupported(f"an access to {base} as the higher-ranked {vector.type}")
    op.check(len(along) == outer, f"the permutation map needs {outer} results")
    start = [*cells.subscripts(cx, op, op["base"]), *[0] * len(inner)]
    return _Block(start, shape, [*along, *range(base.rank, len(start))])


def _permutation(op: Operation) -> list[int | None] | None:
    if "permutation_map" not in op.attributes:
        return None
    map = op.attribute("permutation_map", AffineMap)
    along = [result.position if isinstance(result, Dim) else None for result in map.results]
    picked = [at for at in along if at is not None]
    fits = map.dims == ranked(op, op["base"]).rank and not map.symbols and len(set(picked)) == len(picked)
    op.check(
        fits and all(isinstance(result, Dim) or result == 0 for result in map.results),
        "the permutation map must give distinct dimensions of the source, or 0",
    )
    return along


def _mask_order(op: Operation, block: _Block, mask: Value) -> Sequence[int | None]:
    """A mask follows the dimensions of the source and leaves out broadcasts.

    Before release 16 it followed those of the vector, which is assumed only where nothing else fits.
    """
    moving = [axis for axis, at in enumerate(block.along) if at is not None]
    by_source, given = sorted(moving, key=lambda axis: block.along[axis] or 0), lanes_of(op, mask)
    if not moving and given == [1]:
        return [None]
    fitting = (order for order in (by_source, moving) if [block.shape[axis] for axis in order] == given)
    return next(fitting, by_source)


def _masked(cx: Lowering, block: _Block, mask: Value | None, order: Sequence[int | None]) -> _Block:
    shape = [1 if axis is None else block.shape[axis] for axis in order]
    return replace(block, mask=mask_array(cx, mask, shape), mask_order=order)


def _transferred(cx: Lowering, op: Operation, vector: Value) -> _Block:
    op.check(isinstance(op["base"].type, TensorType | MemRefType), "it needs a tensor or a memref")
    block = _block(cx, op, vector, _permutation(op))
    rank = len(block.shape) - len(cells.element_sizes(op.shaped(op["base"])))
    in_bounds = op.integers("in_bounds") if "in_bounds" in op.attributes else [0] * rank
    op.check(len(in_bounds) == rank, f"'in_bounds' needs {rank} entries")
    block = replace(block, may_overhang=[axis for axis, promised in enumerate(in_bounds) if not promised])
    own, enclosing = op.optional("mask"), enclosing_mask(cx)
    op.check(own is None or enclosing is None, "it is masked twice")
    mask = own or enclosing
    return block if mask is None else _masked(cx, block, mask, _mask_order(op, block, mask))


@op(
    "vector.transfer_read",
    "%base [ %indices*:index ] , %padding (? , %mask )? attr-dict : type(base) , type(result)",
    attributes=_TRANSFER_ATTRIBUTES,
)
def transfer_read(cx: Lowering, op: Operation) -> Var:
    """Lanes past the end, like masked-off ones, hold the padding. Those before the start are a fault."""
    block, padding = _transferred(cx, op, op.result), cx[op["padding"]]
    element = op.shaped(op["base"]).element
    check_type(op, op["padding"], element)

    def pad(lane: Sequence[Var]) -> Var:
        return (
            cx.load(padding, lane[len(lane) - element.rank :]) if isinstance(element, ShapedType) else padding
        )

    return _read(cx, cx[op["base"]], block, pad)


def updated_tensor(op: Operation, _: Sequence[Type]) -> list[Type]:
    return [op["base"].type] if isinstance(op["base"].type, TensorType) else []


def destination(cx: Lowering, op: Operation) -> tuple[Var, list[Var]]:
    """The array that a write to the op's base goes to, and the op's results."""
    if isinstance(op["base"].type, MemRefType):
        return cx[op["base"]], []
    check_type(op, op.result, op.typed(op["base"], TensorType))
    result = cx.clone(cx[op["base"]])
    return result, [result]


@op(
    "vector.transfer_write",
    "%vector , %base [ %indices*:index ] (? , %mask )? attr-dict : type(vector) , type(base)",
    attributes=_TRANSFER_ATTRIBUTES,
    infer=updated_tensor,
)
def transfer_write(cx: Lowering, op: Operation) -> list[Var]:
    block = _transferred(cx, op, op["vector"])
    repeats = [size for size, at in zip(block.shape, block.along, strict=True) if at is None and size != 1]
    op.check(not repeats, "a write cannot broadcast")
    array, results = destination(cx, op)
    _write(cx, cx[op["vector"]], array, block)
    return results


def _contiguous(cx: Lowering, op: Operation, vector: Value) -> _Block:
    op.typed(op["base"], MemRefType)
    block = _block(cx, op, vector)
    return _masked(cx, block, op["mask"], range(len(block.shape))) if "mask" in op.groups else block


@op("vector.load", f"%base [ %indices*:index ] {_HINTS} : type(base) , type(result)")
def load(cx: Lowering, op: Operation) -> Var:
    array = cx[op["base"]]
    return _read(cx, array, _contiguous(cx, op, op.result), lambda _: cx.poison(array.array.element))


@op("vector.store", f"%vector , %base [ %indices*:index ] {_HINTS} : type(base) , type(vector)")
def store(cx: Lowering, op: Operation) -> None:
    _write(cx, cx[op["vector"]], cx[op["base"]], _contiguous(cx, op, op["vector"]))


MASKED_LOAD_SYNTAX = (
    f"%base [ %indices*:index ] , %mask , %pass_thru {ALIGNMENT} attr-dict"
    " : type(base) , type(mask) , type(pass_thru) into type(result)"
)
MASKED_STORE_SYNTAX = (
    f"%base [ %indices*:index ] , %mask , %vector {ALIGNMENT} attr-dict"
    " : type(base) , type(mask) , type(vector)"
)


@op("vector.maskedload", MASKED_LOAD_SYNTAX)
def maskedload(cx: Lowering, op: Operation) -> Var:
    check_type(op, op["pass_thru"], op.result.type)
    kept = cx[op["pass_thru"]]
    return _read(cx, cx[op["base"]], _contiguous(cx, op, op.result), lambda lane: cx.load(kept, lane))


maskedstore = op("vector.maskedstore", MASKED_STORE_SYNTAX)(store.lower)
