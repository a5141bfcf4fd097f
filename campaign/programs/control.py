"""Loops and branches around whole arrays, and calls."""

from __future__ import annotations

from collections.abc import Sequence

from campaign.programs import linalg, scalars, views
from campaign.programs.values import INDEX, Size, Type, Value, listed, typed, types_of
from campaign.programs.writer import Writer


def _changed(writer: Writer, array: Value) -> Value:
    """An update of the array: in place for a buffer."""
    other = writer.array(array.shape, avoiding=[array], reuse=0.85)
    output = writer.empty(array.shape) if writer.kind == "tensor" and writer.chance(0.3) else array
    return linalg.named(writer, writer.random.choice(["add", "sub", "mul"]), [array, other], output)


def _loop_opening(
    writer: Writer, counter: Value, bounds: str, carried: Sequence[Value]
) -> tuple[str, list[Value]]:
    if writer.kind == "memref":
        return f"scf.for {counter} = {bounds} {{", list(carried)
    inner = [writer.fresh(each.type) for each in carried]
    passed = listed(f"{mine} = {first}" for mine, first in zip(inner, carried, strict=True))
    return f"scf.for {counter} = {bounds} iter_args({passed}) -> ({types_of(carried)}) {{", inner


def _tensors(values: Sequence[Value]) -> list[Value]:
    return [each for each in values if each.type.kind == "tensor"]


def time_loop(writer: Writer) -> None:
    """Repeats an update, perhaps of two arrays that change places."""
    carried = [writer.recent([1, 2])]
    if writer.chance(0.4):
        carried.append(writer.array(carried[0].shape, avoiding=carried))
    trips = writer.parameter(INDEX) if writer.chance(0.4) else writer.constant(writer.random.randint(1, 4))
    bounds = f"{writer.constant(0)} to {trips} step {writer.constant(1)}"
    opening, inner = _loop_opening(writer, writer.fresh(INDEX), bounds, carried)
    results, prefix = writer.results([each.type for each in _tensors(carried)])
    with writer.region(prefix + opening):
        for each in inner:
            writer.offer(each)
        state = [*inner[1:], _changed(writer, inner[0])]
        writer.line(f"scf.yield {typed(_tensors(state))}")
    for each in results or carried:
        writer.offer(each)


def slice_loop(writer: Writer) -> None:
    """Updates an array row by row or tile by tile, or the same rows again and again."""
    array, counter, step = writer.recent([1, 2]), writer.fresh(INDEX), writer.random.choice([1, 1, 2, 3])
    extent = writer.extent(array.shape[0])
    bounds = f"{writer.constant(0)} to {extent} step {writer.constant(step)}"
    opening, (inner,) = _loop_opening(writer, counter, bounds, [array])
    results, prefix = writer.results([each.type for each in _tensors([array])])
    with writer.region(prefix + opening):
        rest = [views.Cut(0, size) for size in array.shape[1:]]
        cuts = [views.Cut(counter if writer.chance(0.7) else 0, Size(1)), *rest]
        source = inner if writer.chance(0.4) else writer.array(array.shape)
        other = views.sliced(writer, source, [views.Cut(counter, Size(1)), *rest])
        part = views.sliced(writer, inner, cuts)
        part = linalg.named(writer, writer.random.choice(["add", "sub", "mul"]), [part, other], part)
        if results:
            writer.line(f"scf.yield {typed([views.updated(writer, inner, cuts, part)])}")
    writer.offer(results[0] if results else array)


def branch(writer: Writer) -> None:
    array = writer.recent()
    if writer.chance(0.5):
        condition = writer.parameter(Type("i1"))
    else:
        left = writer.parameter(INDEX) if writer.chance(0.5) else writer.extent(array.shape[0])
        condition = scalars.comparison(writer, left, writer.constant(writer.random.randint(0, 4)))
    results, prefix = writer.results([each.type for each in _tensors([array])])
    with writer.region(f"{prefix}scf.if {condition} -> ({types_of(results)}) {{", "} else {"):
        writer.line(f"scf.yield {typed(_tensors([_changed(writer, array)]))}")
    with writer.region(""):
        other = _changed(writer, array) if writer.chance(0.3) else writer.array(array.shape)
        writer.line(f"scf.yield {typed(_tensors([other]))}")
    writer.offer(results[0] if results else array)


def element(writer: Writer) -> None:
    """Reads one element, or writes one."""
    array = writer.recent()
    cell = listed(writer.constant(writer.random.randrange(size.static or 1)) for size in array.shape)
    if writer.chance(0.5):
        op = "tensor.extract" if writer.kind == "tensor" else "memref.load"
        writer.offer(writer.define(f"{op} {array}[{cell}] : {array.type}", writer.scalar))
    elif writer.kind == "tensor":
        text = f"tensor.insert {scalars.leaf(writer)} into {array}[{cell}] : {array.type}"
        writer.offer(writer.define(text, array.type))
    else:
        writer.line(f"memref.store {scalars.leaf(writer)}, {array}[{cell}] : {array.type}")


def external_call(writer: Writer) -> None:
    on_buffer = writer.kind == "memref" and writer.chance(0.6)
    operand = writer.recent() if on_buffer else scalars.combination(writer, [])
    callee, signature = f"@outside{len(writer.declarations)}", f"({operand.type}) -> {writer.element}"
    writer.declarations.add(f"func.func private {callee}{signature}")
    writer.offer(writer.define(f"func.call {callee}({operand}) : {signature}", writer.scalar))


def arithmetic(writer: Writer) -> None:
    terms = [writer.parameter(writer.scalar), scalars.leaf(writer), scalars.leaf(writer)]
    writer.offer(scalars.combination(writer, [scalars.combination(writer, terms), terms[0]]))


def index_value(writer: Writer) -> None:
    index = writer.parameter(INDEX) if writer.chance(0.5) else writer.extent(writer.size())
    writer.offer(scalars.from_index(writer, scalars.index_arithmetic(writer, index)))


def chosen_array(writer: Writer) -> None:
    """Updates one of two arrays, picked at run time."""
    first = writer.recent()
    second = writer.array(first.shape, avoiding=[first])
    if first.type == second.type:
        text = f"arith.select {writer.parameter(Type('i1'))}, {first}, {second} : {first.type}"
        writer.offer(_changed(writer, writer.define(text, first.type)))


def while_loop(writer: Writer) -> None:
    """A counted sum that is written as `scf.while`."""
    source, state = writer.recent([1]), [writer.constant(0), scalars.leaf(writer)]
    types, extent = types_of(state), writer.extent(source.shape[0])
    tested, (counter, total) = ([writer.fresh(each.type) for each in state] for _ in range(2))
    results, prefix = writer.results([each.type for each in state])
    passed = listed(f"{mine} = {first}" for mine, first in zip(tested, state, strict=True))
    with writer.region(f"{prefix}scf.while ({passed}) : ({types}) -> ({types}) {{", "} do {"):
        more = writer.define(f"arith.cmpi slt, {tested[0]}, {extent} : index", Type("i1"))
        writer.line(f"scf.condition({more}) {typed(tested)}")
    with writer.region(""):
        writer.line(f"^bb0({counter}: index, {total}: {total.type}):")
        op = "tensor.extract" if writer.kind == "tensor" else "memref.load"
        term = writer.define(f"{op} {source}[{counter}] : {source.type}", writer.scalar)
        following = scalars.binary(writer, "addi", counter, writer.constant(writer.random.randint(1, 2)))
        writer.line(f"scf.yield {typed([following, scalars.accumulation(writer, total, term)])}")
    writer.offer(results[1])
