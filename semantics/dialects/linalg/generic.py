"""The structured ops whose maps or body the user gives."""

from __future__ import annotations

from semantics.core.expressions import Var
from semantics.dialects import Lowering, Operation, op, terminator
from semantics.dialects.linalg.functions import named_body, unchanged
from semantics.dialects.linalg.structured import Indexing, Iteration, lower_structured, rank_of, region_body
from semantics.dialects.linalg.syntax import destination_style, read_generic, with_body
from semantics.syntax.affine import AffineMap
from semantics.syntax.attributes import ArrayAttr, OpaqueAttr, StringAttr
from semantics.syntax.types import INDEX_TYPE

YIELD = terminator("linalg.yield")


@op("linalg.index", "$dim:integer attr-dict : type(result)")
def index(cx: Lowering, op: Operation) -> Var:
    iteration = cx.enclosing(Iteration)
    if iteration is None:
        raise op.error("it must be within a linalg op")
    op.check(op.result.type == INDEX_TYPE, "its result must be an index")
    op.check(0 <= op.integer("dim") < len(iteration.counters), "the enclosing op has no such loop")
    return iteration.counters[op.integer("dim")]


def _parallel_iterators(op: Operation) -> list[bool]:
    kinds = []
    for item in op.attribute("iterator_types", ArrayAttr).items:
        match item:
            case StringAttr(kind) | OpaqueAttr(_, kind) if kind in ("parallel", "reduction", "window"):
                kinds.append(kind)
            case _:
                raise op.error(f"{item} is not an iterator type")
    return [kind == "parallel" for kind in kinds]


@op(
    "linalg.generic",
    read_generic,
    operands="ins* outs*",
    attributes="indexing_maps iterator_types doc library_call",
)
def generic(cx: Lowering, op: Operation) -> list[Var]:
    indexing = Indexing(op.items("indexing_maps", AffineMap), _parallel_iterators(op))
    return lower_structured(cx, op, indexing, region_body)


@op("linalg.map", with_body(accumulates=False), operands="ins* outs")
def map_(cx: Lowering, op: Operation) -> list[Var]:
    for value in op.operands:
        op.check(op.shaped(value).shape == op.shaped(op["outs"]).shape, "its operands must have one shape")
    return lower_structured(cx, op, Indexing.elementwise(op), region_body)


def _without(op: Operation, rank: int) -> AffineMap:
    """The map that leaves out the op's `dimensions`."""
    dimensions = op.integers("dimensions")
    op.check(all(0 <= each < rank for each in dimensions), f"'dimensions' must be in [0, {rank})")
    return AffineMap.of_dims(rank, [each for each in range(rank) if each not in dimensions])


def _halve_operands(op: Operation) -> None:
    operands = op.operands
    op.groups = {"ins": operands[: len(operands) // 2], "outs": operands[len(operands) // 2 :]}


@op(
    "linalg.reduce",
    with_body("dimensions", accumulates=True),
    operands="ins* outs*",
    attributes="dimensions",
    upgrade=_halve_operands,
)
def reduce(cx: Lowering, op: Operation) -> list[Var]:
    inputs, dimensions = op.groups["ins"], op.integers("dimensions")
    op.check(len(inputs) == len(op.groups["outs"]) > 0, "it needs an output for each input")
    op.check(dimensions == sorted(set(dimensions)), "'dimensions' must be in increasing order")
    rank = op.shaped(inputs[0]).rank
    maps = [AffineMap.identity(rank)] * len(inputs) + [_without(op, rank)] * len(inputs)
    return lower_structured(cx, op, Indexing.reducing_to_output(maps), region_body)


@op("linalg.transpose", destination_style("permutation"), operands="ins outs", attributes="permutation")
def transpose(cx: Lowering, op: Operation) -> list[Var]:
    permutation, rank = op.integers("permutation"), op.shaped(op["ins"]).rank
    op.check(sorted(permutation) == list(range(rank)), f"'permutation' must permute {rank} dimensions")
    source = AffineMap.of_dims(rank, [permutation.index(each) for each in range(rank)])
    indexing = Indexing([source, AffineMap.identity(rank)], [True] * rank)
    return lower_structured(cx, op, indexing, named_body(op, unchanged))


@op("linalg.broadcast", destination_style("dimensions"), operands="ins outs", attributes="dimensions")
def broadcast(cx: Lowering, op: Operation) -> list[Var]:
    rank = rank_of(op["outs"])
    indexing = Indexing([_without(op, rank), AffineMap.identity(rank)], [True] * rank)
    return lower_structured(cx, op, indexing, named_body(op, unchanged))
