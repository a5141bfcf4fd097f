"""`pack` and `unpack`, which move a tensor into tiles and out of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from semantics.core.expressions import Expr, Var, all_of, at_most, below, equal
from semantics.core.program import Fault
from semantics.dialects import Lowering, Operation, Value, op
from semantics.dialects.linalg.structured import tensor_outputs, verify_destinations
from semantics.syntax.types import TensorType, VectorType

_TILING = (
    "(? outer_dims_perm = $outer_dims_perm:integers )? inner_dims_pos = $inner_dims_pos:integers "
    "inner_tiles = mixed(inner_tiles,static_inner_tiles) into %outs attr-dict : type(ins) -> type(outs)"
)


@dataclass(frozen=True, slots=True)
class _Tiling:
    order: Sequence[int]
    """For each outer dimension of the packed side, the plain dimension that it runs along."""
    tiles: dict[int, Expr]
    """The size of the tile on each tiled plain dimension, in the order of the inner dimensions."""

    def plain_index(self, packed: Sequence[Expr]) -> list[Expr]:
        index = [packed[self.order.index(at)] * self.tiles.get(at, 1) for at in range(len(self.order))]
        for at, inner in zip(self.tiles, packed[len(index) :], strict=True):
            index[at] += inner
        return index

    def packed_index(self, plain: Sequence[Expr]) -> list[Expr]:
        outer = [plain[at] // self.tiles.get(at, 1) for at in self.order]
        return outer + [plain[at] % tile for at, tile in self.tiles.items()]

    def capacities(self, packed_sizes: Sequence[Expr]) -> list[Expr]:
        """How many cells the tiles hold along each plain dimension."""
        return self.plain_index([*packed_sizes[: len(self.order)], *[0] * len(self.tiles)])


def _require(cx: Lowering, condition: Expr, message: str, *shown: Expr) -> None:
    cx.require(condition, Fault.SIZE_MISMATCH, message, *shown)


def _tiling(cx: Lowering, op: Operation, plain: Value, packed: Value) -> _Tiling:
    """Reads the tiling, and requires that the tiles are as stated and hold all the plain cells."""
    verify_destinations(op)
    plain_type, packed_type = op.shaped(plain), op.shaped(packed)
    if isinstance(plain_type.element, VectorType):
        raise cx.unsupported("packing elements that are vectors")
    dimensions, positions = range(plain_type.rank), op.integers("inner_dims_pos")
    order = (op.integers("outer_dims_perm") if "outer_dims_perm" in op.attributes else []) or list(dimensions)
    tiles = op.mixed("inner_tiles", "static_inner_tiles")
    op.check(plain_type.element == packed_type.element, "its operands must have one element type")
    op.check(sorted(order) == list(dimensions), "'outer_dims_perm' must permute the outer dimensions")
    op.check(len(set(positions) & set(dimensions)) == len(positions), "'inner_dims_pos' is out of range")
    op.check(len(tiles) == len(positions), "each of 'inner_dims_pos' needs a tile size")
    op.check(all(isinstance(tile, Value) or tile > 0 for tile in tiles), "tile sizes must be positive")
    op.check(packed_type.rank == plain_type.rank + len(tiles), "each tile must add one dimension")
    _verify_static_sizes(
        op, plain, packed, _Tiling(order, dict(zip(positions, map(_static, tiles), strict=True)))
    )

    tiling = _Tiling(order, dict(zip(positions, cx.indices(tiles), strict=True)))
    plain_sizes, packed_sizes = cx.sizes(cx.peek(plain)), cx.sizes(cx.peek(packed))
    for tile, size in zip(tiling.tiles.values(), packed_sizes[plain_type.rank :], strict=True):
        _require(cx, at_most(1, tile), "the tile size {} is not positive", tile)
        _require(cx, equal(tile, size), "the tile size is {}, but the tiles have size {}", tile, size)
    for at, (size, capacity) in enumerate(zip(plain_sizes, tiling.capacities(packed_sizes), strict=True)):
        fits = at_most(size, capacity) if at in tiling.tiles else equal(size, capacity)
        _require(cx, fits, f"dimension {at} has size {{}}, but {{}} when packed", size, capacity)
    return tiling


def _static(size: int | Value | None) -> Expr:
    """A size as the types give it: a fresh variable if it is dynamic, so that no check on it is decided."""
    return size if isinstance(size, int) else Var()


def _verify_static_sizes(op: Operation, plain: Value, packed: Value, tiling: _Tiling) -> None:
    plain_sizes, packed_sizes = (list(map(_static, op.shaped(each).shape)) for each in (plain, packed))
    for tile, size in zip(tiling.tiles.values(), packed_sizes[len(plain_sizes) :], strict=True):
        op.check(equal(tile, size) != 0, "the inner dimensions of the packed operand must be the tile sizes")
    for size, capacity in zip(plain_sizes, tiling.capacities(packed_sizes), strict=True):
        op.check(at_most(size, capacity) != 0, "the packed operand is too small")


def _destination(cx: Lowering, op: Operation) -> Var:
    given = cx[op["outs"]]
    return cx.clone(given) if isinstance(op["outs"].type, TensorType) else given


@op(
    "linalg.pack",
    "%ins (? padding_value ( %padding : type(padding) ) )? " + _TILING,
    operands="ins outs padding? inner_tiles*",
    infer=lambda op, _: tensor_outputs(op),
    aliases="tensor.pack",
)
def pack(cx: Lowering, op: Operation) -> list[Var]:
    tiling, padding = _tiling(cx, op, op["ins"], op["outs"]), op.optional("padding")
    op.check(not padding or padding.type == op.shaped(op["ins"]).element, "the padding has the wrong type")
    source, target = cx[op["ins"]], _destination(cx, op)
    sizes, capacities = cx.sizes(source), tiling.capacities(cx.sizes(target))
    for at, tile in tiling.tiles.items():
        size, capacity = sizes[at], capacities[at]
        if padding is None:
            _require(cx, equal(size, capacity), "{} cells do not fill tiles that hold {}", size, capacity)
        elif op.origin.op == "linalg.pack" and (needed := below(capacity, size + tile)) != 0:
            # Whole tiles of padding are allowed by `tensor.pack`, and for static sizes until MLIR 21.
            _require(cx, needed, "{} cells leave whole tiles empty among {}", size, capacity)
    with cx.nest(cx.sizes(target), [True] * target.array.rank) as index:
        cell = tiling.plain_index(index)
        ragged = [at for at in tiling.tiles if padding and sizes[at] != capacities[at]]
        inside = all_of(*[below(cell[at], sizes[at]) for at in ragged])
        [value] = cx.branch(inside, lambda: [cx.load(source, cell)], lambda: [cx[op["padding"]]])
        cx.store(value, target, index)
    return [target] * len(op.results)


@op(
    "linalg.unpack",
    "%ins " + _TILING,
    operands="ins outs inner_tiles*",
    infer=lambda op, _: tensor_outputs(op),
    aliases="tensor.unpack",
)
def unpack(cx: Lowering, op: Operation) -> list[Var]:
    tiling = _tiling(cx, op, op["outs"], op["ins"])
    source, target = cx[op["ins"]], _destination(cx, op)
    with cx.nest(cx.sizes(target), [True] * target.array.rank) as index:
        cx.store(cx.load(source, tiling.packed_index(index)), target, index)
    return [target] * len(op.results)
