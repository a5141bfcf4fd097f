"""Loops whose iterations have no order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from semantics.core import program as core
from semantics.core.expressions import Var
from semantics.core.program import Axis
from semantics.core.types import INDEX
from semantics.dialects import Lowering, Operation, Reader, Value, op, terminator
from semantics.dialects.scf.sequential import read_carried, result_types
from semantics.representation import carried_shape
from semantics.syntax.reader import Argument
from semantics.syntax.types import INDEX_TYPE, TensorType, Type

_BOUNDS = {"lower": "staticLowerBound", "upper": "staticUpperBound", "step": "staticStep"}


@dataclass(slots=True)
class ParallelWrites:
    """The copies, from a tensor to a view of a shared output, that end an iteration of `scf.forall`."""

    copies: list[tuple[Var, Var]] = field(default_factory=list)


@dataclass(slots=True)
class _Reductions:
    waiting: list[Var]
    """The accumulators that this iteration has yet to update."""
    updated: list[Var] = field(default_factory=list)


@contextmanager
def in_any_order(cx: Lowering) -> Iterator[None]:
    """Marks the float sums and products emitted within as free to be reassociated."""
    start = len(cx.statements)
    yield
    for position, statement in enumerate(cx.statements[start:], start):
        if isinstance(statement, core.Apply) and statement.primitive in ("addf", "mulf"):
            cx.statements[position] = replace(statement, flags=statement.flags | {"reassoc"})


def read_counters(reader: Reader) -> list[tuple[Argument, Type]]:
    def counter() -> tuple[Argument, Type]:
        argument = reader.argument()
        reader.skip_location()
        return argument, INDEX_TYPE

    return reader.delimited("(", counter, ")")


def _axes(cx: Lowering, op: Operation, bounds: Sequence[Sequence[Value | int]]) -> list[Axis]:
    op.check(
        len({len(each) for each in bounds}) == 1, "it needs as many lower bounds, upper bounds and steps"
    )
    triples = zip(*map(cx.indices, bounds), strict=True)
    return [Axis(Var(INDEX), lower, upper, step, parallel=True) for lower, upper, step in triples]


def _read_parallel(reader: Reader, op: Operation) -> list[Type]:
    counters = read_counters(reader)
    for word, group in (("=", "lower"), ("to", "upper"), ("step", "step")):
        reader.expect(word)
        op.groups[group] = reader.delimited("(", reader.index, ")")
    if reader.accept("init"):
        op.groups["inits"] = reader.delimited("(", reader.operand, ")")
    types = reader.arrow_types()
    reader.check_types(op.groups["inits"], types)
    op.regions.append(reader.region(counters))
    op.attributes |= reader.attribute_dict()
    return types


@op("scf.parallel", _read_parallel, operands="lower* upper* step* inits*", attributes="mapping")
def parallel(cx: Lowering, op: Operation) -> list[Var]:
    axes = _axes(cx, op, [op.groups[group] for group in _BOUNDS])

    def body(carried: Sequence[Var]) -> list[Var]:
        with cx.providing(reductions := _Reductions(list(carried))):
            cx.inline(op.region(), [axis.variable for axis in axes], ())
        op.check(not reductions.waiting, "it needs one reduction for each initial value")
        return reductions.updated

    inits = op.groups["inits"]
    return cx.loop(axes, body, cx.all(inits), [carried_shape(value.type) for value in inits])


def _read_reduce(reader: Reader, op: Operation) -> list[Type]:
    if reader.accept("("):
        values = op.groups["values"] = reader.operands()
        # Before release 18 the type follows the parenthesis.
        closed = reader.accept(")")
        reader.expect(":")
        reader.types_for(values)
        if not closed:
            reader.expect(")")
        op.regions = reader.separated(reader.region)
    op.attributes |= reader.attribute_dict()
    return []


@op("scf.reduce", _read_reduce, operands="values*")
def reduce(cx: Lowering, op: Operation) -> None:
    """Since release 18 one of these ends the loop's body; before, there was one for each reduction."""
    reductions = cx.enclosing(_Reductions)
    if reductions is None or len(reductions.waiting) < len(op.operands):
        raise op.error("there is no initial value of an scf.parallel for it")
    for position, value in enumerate(op.operands):
        with in_any_order(cx):
            operands = [reductions.waiting.pop(0), cx[value]]
            reductions.updated += cx.inline(op.region(position), operands, [value.type])


REDUCE_RETURN = terminator("scf.reduce.return")


def _read_forall(reader: Reader, op: Operation) -> list[Type]:
    counters = read_counters(reader)
    bounds: list[list[int | Value]] = []
    if reader.accept("in"):
        bounds = [[0] * len(counters), reader.mixed("(", ")"), [1] * len(counters)]
    else:
        for word in ("=", "to", "step"):
            reader.expect(word)
            bounds.append(reader.mixed("(", ")"))
    for (group, static), items in zip(_BOUNDS.items(), bounds, strict=True):
        op.set_mixed(group, static, items)
    if op.origin.op == "scf.foreach_thread" and reader.peek() == "->":
        outputs, types = [], reader.arrow_types()
    else:
        outputs = read_carried(reader, op, "shared_outs")
        types = [type for _, type in outputs]
    op.regions.append(reader.region([*counters, *outputs]))
    op.attributes |= reader.attribute_dict()
    return types


def _upgrade_forall(op: Operation) -> None:
    if op.origin.op == "scf.foreach_thread":
        operands = op.groups.pop("operands")
        threads: list[int | Value] = [value for value in operands if value.type == INDEX_TYPE]
        bounds: list[list[int | Value]] = [[0] * len(threads), threads, [1] * len(threads)]
        for (group, static), items in zip(_BOUNDS.items(), bounds, strict=True):
            op.set_mixed(group, static, items)
        op.groups["inits"] = operands[len(threads) :]
        op.attributes.pop("operand_segment_sizes", None)


@op(
    "scf.forall",
    _read_forall,
    operands="lower* upper* step* inits*",
    attributes=f"mapping thread_dim_mapping {' '.join(_BOUNDS.values())}",
    aliases="scf.foreach_thread",
    upgrade=_upgrade_forall,
)
def forall(cx: Lowering, op: Operation) -> list[Var]:
    axes = _axes(cx, op, [op.mixed(group, static) for group, static in _BOUNDS.items()])
    inits = op.groups["inits"]
    if op.results and not inits:
        raise cx.unsupported("a parallel loop with results but no shared outputs")
    op.check(
        [op.typed(value, TensorType) for value in inits] == result_types(op),
        "its results must match its outputs",
    )
    shared = [cx.clone(cx[value]) for value in inits]

    def body(_carried: Sequence[Var]) -> list[Var]:
        with cx.providing(writes := ParallelWrites()):
            cx.inline(op.region(), [*(axis.variable for axis in axes), *shared], ())
        # A source may be a view of a shared output, and must be read before any copy changes that.
        fresh = {each.result for each in cx.statements if isinstance(each, core.Allocate | core.Clone)}
        sources = [source if source in fresh else cx.clone(source) for source, _ in writes.copies]
        for source, (_, target) in zip(sources, writes.copies, strict=True):
            cx.copy(source, target)
        return []

    cx.loop(axes, body)
    return shared


@op("scf.forall.in_parallel", "region attr-dict", aliases="scf.foreach_thread.perform_concurrently")
def in_parallel(cx: Lowering, op: Operation) -> None:
    op.check(cx.enclosing(ParallelWrites), "it must end an scf.forall")
    cx.inline(op.region(), (), ())
