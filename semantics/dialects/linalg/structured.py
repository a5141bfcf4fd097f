"""What all structured ops mean: a loop nest over the sizes of their operands, with a body on scalars."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from semantics.core.expressions import Expr, Var, all_of, equal, within
from semantics.core.program import Fault
from semantics.dialects import Lowering, Operation, Value, core_type, shape_of
from semantics.dialects.arrays import cells
from semantics.syntax.affine import AffineMap, Dim
from semantics.syntax.ir import Region
from semantics.syntax.types import MemRefType, ShapedType, TensorType, Type, VectorType


@dataclass(frozen=True, slots=True)
class Indexing:
    maps: Sequence[AffineMap]
    """For each operand, from the loops to its subscripts."""
    parallel: Sequence[bool]
    """For each loop."""

    @staticmethod
    def reducing_to_output(maps: Sequence[AffineMap]) -> Indexing:
        """The loops that index the last operand are parallel."""
        return Indexing(maps, [Dim(loop) in maps[-1].results for loop in range(maps[-1].dims)])

    @staticmethod
    def elementwise(op: Operation) -> Indexing:
        """Identity maps, except that an input of rank 0 is broadcast."""
        rank = rank_of(op["outs"])
        maps = [AffineMap.of_dims(rank, range(rank if rank_of(each) else 0)) for each in op.operands]
        return Indexing(maps, [True] * rank)


def _indexed_shape(value: Value) -> tuple[int | None, ...]:
    return value.type.shape if isinstance(value.type, TensorType | MemRefType) else ()


def rank_of(value: Value) -> int:
    """A vector counts as a scalar."""
    return len(_indexed_shape(value))


def cell_type(value: Value) -> Type:
    """The type that the body sees for an operand."""
    return value.type.element if isinstance(value.type, TensorType | MemRefType) else value.type


class Iteration:
    """One point of the loop nest. The body reads its operands through this."""

    def __init__(
        self, cx: Lowering, arrays: Sequence[Var], maps: Sequence[AffineMap], counters: Sequence[Var]
    ) -> None:
        self.cx = cx
        self.op = cx.op
        self.counters = counters
        self._operands = cx.op.operands
        self._arrays = arrays
        self._subscripts = [cx.affine(map, counters) for map in maps]
        self.used = {value for region in cx.op.regions for value in _used_values(region)}
        """The values that the op's region mentions."""
        self._touches_memrefs = any(
            isinstance(value.type, MemRefType) for value in (*cx.op.groups["outs"], *self.used)
        )
        self._untouched = {
            at for at, map in enumerate(maps) if not all(isinstance(each, Dim) for each in map.results)
        }

    def read(self, position: int) -> Var:
        position %= len(self._arrays)
        self._untouched.discard(position)
        operand = self._operands[position]
        if not isinstance(operand.type, TensorType | MemRefType):
            return self._arrays[position]
        array, is_vector = self._arrays[position], isinstance(operand.type.element, VectorType)
        if isinstance(operand.type, TensorType) and self._touches_memrefs:
            # An earlier iteration may have changed the buffer that the tensor shares.
            self.cx.use(array)
        return cells.read(self.cx, array, self._subscripts[position], is_vector)

    def write(self, position: int, value: Var) -> None:
        self._untouched.discard(position)
        cells.write(self.cx, value, self._arrays[position], self._subscripts[position])

    def check_untouched(self) -> None:
        """An input that the body ignores must be in bounds too, but takes part in no race.

        MLIR agrees: bufferization may place an output in the buffer of such an input.
        """
        for position in sorted(self._untouched):
            subscripts = self._subscripts[position]
            inside = all_of(*map(within, subscripts, self.cx.sizes(self._arrays[position])))
            message = f"[{', '.join('{}' for _ in subscripts)}] is outside operand {position}"
            self.cx.require(inside, Fault.OUT_OF_BOUNDS, message, *subscripts)


Body = Callable[[Iteration], Sequence[Var]]
"""Gives a value for each output."""


def lower_structured(cx: Lowering, op: Operation, indexing: Indexing, body: Body) -> list[Var]:
    """Gives the new value of each tensor among the outputs. Cells that are not written keep the init's."""
    _verify(cx, op, indexing)
    inputs, outputs = cx.all(op.groups["ins"]), cx.all(op.groups["outs"])
    bounds = _loop_bounds(cx, [*inputs, *outputs], indexing)
    tensors = [at for at, value in enumerate(op.groups["outs"]) if isinstance(value.type, TensorType)]
    for at in tensors:
        outputs[at] = cx.clone(outputs[at])
    with cx.nest(bounds, indexing.parallel) as counters:
        iteration = Iteration(cx, [*inputs, *outputs], indexing.maps, counters)
        with cx.providing(iteration):
            values = body(iteration)
        for position, value in enumerate(values, len(inputs)):
            iteration.write(position, value)
        iteration.check_untouched()
    return [outputs[at] for at in tensors]


def _bare_dimensions(indexing: Indexing) -> Iterator[tuple[int, int, int]]:
    """Each operand and dimension of it whose subscript is a bare loop variable, with that loop."""
    for operand, map in enumerate(indexing.maps):
        for dimension, subscript in enumerate(map.results):
            if isinstance(subscript, Dim):
                yield operand, dimension, subscript.position


def _loop_bounds(cx: Lowering, arrays: Sequence[Var], indexing: Indexing) -> list[Expr]:
    """The size of each loop, which all the dimensions that it indexes are required to have."""
    candidates: list[list[Expr]] = [[] for _ in indexing.parallel]
    for operand, dimension, loop in _bare_dimensions(indexing):
        candidates[loop].append(cx.sizes(arrays[operand])[dimension])
    bounds = []
    for loop, sizes in enumerate(candidates):
        bound = next((size for size in sizes if isinstance(size, int)), sizes[0])
        for size in dict.fromkeys(sizes):
            if size != bound:
                message = f"loop d{loop} indexes dimensions of sizes {{}} and {{}}"
                cx.require(equal(size, bound), Fault.SIZE_MISMATCH, message, bound, size)
        bounds.append(bound)
    return bounds


def verify_destinations(op: Operation) -> None:
    """Outputs are ranked tensors or memrefs, and each tensor among them gives a result of its type."""
    for value in op.groups["outs"]:
        op.check(isinstance(value.type, TensorType | MemRefType), "an output must be a tensor or a memref")
    for value in op.operands:
        op.check(not isinstance(value.type, ShapedType) or value.type.ranked, "operands must be ranked")
    op.check(
        [value.type for value in op.results] == tensor_outputs(op),
        "the results must have the types of the tensors among the outputs",
    )


def tensor_outputs(op: Operation) -> list[Type]:
    return [value.type for value in op.groups["outs"] if isinstance(value.type, TensorType)]


def _verify(cx: Lowering, op: Operation, indexing: Indexing) -> None:
    verify_destinations(op)
    operands, loops = op.operands, len(indexing.parallel)
    if len(indexing.maps) != len(operands):
        raise op.error(f"it has {len(operands)} operands, but {len(indexing.maps)} indexing maps")
    for value, map in zip(operands, indexing.maps, strict=True):
        if isinstance(value.type, VectorType) and map.results:
            raise cx.unsupported("a vector operand that is indexed like a tensor")
        if map.symbols or map.dims != loops:
            raise op.error(f"the map of {value.name} must have {loops} dimensions and no symbols")
        if len(map.results) != rank_of(value):
            raise op.error(
                f"{value.name} has rank {rank_of(value)}, but is indexed as rank {len(map.results)}"
            )
    first: dict[int, int | None] = {}
    for operand, dimension, loop in _bare_dimensions(indexing):
        first.setdefault(loop, _indexed_shape(operands[operand])[dimension])
    op.check(len(first) == loops, "each loop must be the whole subscript of some dimension")
    bounds = [bound for _, bound in sorted(first.items()) if bound]
    if len(bounds) == loops:
        _verify_static_sizes(op, indexing, bounds)


def _verify_static_sizes(op: Operation, indexing: Indexing, bounds: Sequence[int]) -> None:
    """MLIR rejects only what the first and the last iteration show. Other faults are left to run time."""
    start, end = [0] * len(bounds), [bound - 1 for bound in bounds]
    for value, map in zip(op.operands, indexing.maps, strict=True):
        dimensions = zip(_indexed_shape(value), map.results, map(start), map(end), strict=True)
        for at, (size, subscript, first, last) in enumerate(dimensions):
            assert isinstance(first, int) and isinstance(last, int)
            low, high = sorted((first, last))
            if size and (low < 0 or high >= size or (isinstance(subscript, Dim) and high + 1 < size)):
                raise op.error(
                    f"dimension {at} of {value.name} has size {size}, but is indexed from {low} to {high}"
                )


def _used_values(region: Region) -> Iterator[Value]:
    for block in region.blocks:
        for op in block.operations:
            yield from op.operands
            for inner in op.regions:
                yield from _used_values(inner)


def region_body(iteration: Iteration) -> list[Var]:
    """The body that an op carries as its region."""
    cx, op = iteration.cx, iteration.op
    region = op.region()
    op.check(len(op.regions) == len(region.blocks) == 1, "it needs one region of one block")
    arguments, types = region.blocks[0].arguments, [cell_type(value) for value in op.operands]
    if op.name == "linalg.map" and len(arguments) < len(types):
        # Before MLIR 22, the body of a map does not see the init.
        types.pop()
    if [argument.type for argument in arguments] != types:
        raise op.error(f"its block must have arguments of types ({', '.join(map(str, types))})")
    values = [
        iteration.read(at) if argument in iteration.used else _placeholder(cx, argument.type)
        for at, argument in enumerate(arguments)
    ]
    return cx.inline(region, values, [cell_type(value) for value in op.groups["outs"]])


def _placeholder(cx: Lowering, type: Type) -> Var:
    """Stands for a block argument that nothing uses, so no statement defines it."""
    variable = Var(core_type(type))
    return cx.declare(variable, shape_of(type)) if isinstance(type, VectorType) else variable
