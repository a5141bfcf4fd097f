"""Structured ops, on tensors or on buffers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from campaign.programs import scalars
from campaign.programs.values import INDEX, Shape, Size, Value, listed, typed
from campaign.programs.writer import Writer

_CONTRACTIONS = (
    ("matmul", "ik", "kj", "ij"),
    ("matmul", "ik", "kj", "ij"),
    ("matvec", "ik", "k", "i"),
    ("vecmat", "k", "kj", "j"),
    ("dot", "k", "k", ""),
    ("batch_matmul", "bik", "bkj", "bij"),
)


def named(
    writer: Writer, op: str, inputs: Sequence[Value], output: Value, suffix: str | None = None
) -> Value:
    """Without a `suffix`, the op ends in its result type."""
    text = f"linalg.{op} ins({typed(inputs)}) outs({typed([output])})"
    if writer.kind == "memref":
        writer.line(f"{text} {suffix or ''}")
        return writer.offer(output)
    return writer.offer(writer.define(f"{text} {suffix or f'-> {output.type}'}", output.type))


def destination(writer: Writer, shape: Sequence[Size], inputs: Sequence[Value], *, read: bool) -> Value:
    if writer.chance(0.5):
        return writer.array(shape, avoiding=inputs if writer.kind == "memref" else ())
    empty = writer.empty(shape)
    if not read:
        return empty
    seed = writer.constant(0, writer.scalar) if writer.chance(0.6) else scalars.leaf(writer)
    return named(writer, "fill", [seed], empty)


def fill(writer: Writer) -> None:
    shape = writer.recent().shape
    named(writer, "fill", [scalars.leaf(writer)], destination(writer, shape, [], read=False))


def elementwise(writer: Writer) -> None:
    first, op = writer.recent(), writer.random.choice(["add", "sub", "mul", "max", "copy"])
    inputs = [first] if op == "copy" else [first, writer.array(first.shape)]
    named(writer, op, inputs, destination(writer, first.shape, [], read=False))


def contraction(writer: Writer) -> None:
    op, left, right, result = writer.random.choice(_CONTRACTIONS)
    first = writer.recent([len(left)])
    sizes = {letter: writer.size() for letter in "bijk"} | dict(zip(left, first.shape, strict=True))
    inputs = [first, writer.array([sizes[letter] for letter in right])]
    named(writer, op, inputs, destination(writer, [sizes[letter] for letter in result], inputs, read=True))


def convolution(writer: Writer) -> None:
    result = writer.shape(writer.random.choice([1, 1, 2]))
    window = [writer.random.randint(1, 3) for _ in result]
    image = writer.array([size.plus(width - 1) for size, width in zip(result, window, strict=True)])
    inputs = [image, writer.array([Size(width) for width in window])]
    named(writer, f"conv_{len(result)}d", inputs, destination(writer, result, inputs, read=True))


def strided_window(writer: Writer) -> None:
    width, window, stride, dilation = (writer.random.randint(1, most) for most in (4, 3, 2, 2))
    batch, channels = Size(1), writer.size()
    image = writer.array([batch, Size((width - 1) * stride + (window - 1) * dilation + 1), channels])
    op = writer.random.choice(["pooling_nwc_sum", "pooling_nwc_max", "depthwise_conv_1d_nwc_wc"])
    inputs = [image, writer.array([Size(window), channels] if "conv" in op else [Size(window)])]
    steps = f"{{strides = dense<{stride}> : tensor<1xi64>, dilations = dense<{dilation}> : tensor<1xi64>}}"
    output = destination(writer, [batch, Size(width), channels], inputs, read=True)
    named(writer, f"{op} {steps}", inputs, output)


def transpose(writer: Writer) -> None:
    source = writer.recent([2, 3])
    order = writer.random.sample(range(len(source.shape)), len(source.shape))
    output = destination(writer, [source.shape[at] for at in order], [source], read=False)
    named(writer, "transpose", [source], output, f"permutation = {order}")


def broadcast(writer: Writer) -> None:
    source = writer.recent([0, 1, 2])
    at = writer.random.randint(0, len(source.shape))
    output = destination(
        writer, [*source.shape[:at], writer.size(), *source.shape[at:]], [source], read=False
    )
    named(writer, "broadcast", [source], output, f"dimensions = [{at}]")


def reduce(writer: Writer) -> None:
    source = writer.recent()
    at = writer.random.randrange(len(source.shape))
    output = destination(writer, [*source.shape[:at], *source.shape[at + 1 :]], [source], read=True)
    term, total = writer.fresh(writer.scalar), writer.fresh(writer.scalar)
    text = f"linalg.reduce ins({typed([source])}) outs({typed([output])}) dimensions = [{at}]"
    with _structured(writer, f"{text} ({_block_arguments([term, total])}) {{", [output], "}"):
        writer.line(f"linalg.yield {typed([scalars.accumulation(writer, total, term)])}")


def generic(writer: Writer) -> None:
    random, first = writer.random, writer.recent()
    order = random.sample(range(len(first.shape)), len(first.shape))
    order = sorted(order) if writer.chance(0.6) else order
    loops = [first.shape[order.index(at)] for at in range(len(order))]
    if len(loops) < 3 and writer.chance(0.3):
        loops.append(writer.size())
    reduced = [at for at in range(len(loops)) if writer.chance(0.5)] if writer.chance(0.4) else []
    kept = [at for at in range(len(loops)) if at not in reduced]
    if writer.chance(0.25):
        random.shuffle(kept)
    inputs, maps = [first], [[f"d{at}" for at in order]]
    if len(order) in reduced:
        inputs.append(writer.array([loops[-1]]))
        maps.append([f"d{len(order)}"])
    for _ in range(random.choice([0, 1, 1, 2]) if len(inputs) < 2 else 0):
        subscripts, shape = _indexing(writer, loops)
        inputs.append(writer.array(shape))
        maps.append(subscripts)
    reads_output = bool(reduced) or writer.chance(0.2)
    outputs: list[Value] = []
    for _ in range(2 if writer.chance(0.1) else 1):
        shape = tuple(loops[at] for at in kept)
        outputs.append(destination(writer, shape, [*inputs, *outputs], read=reads_output))
        maps.append([f"d{at}" for at in kept])
    dimensions = listed(f"d{at}" for at in range(len(loops)))
    indexing = listed(f"affine_map<({dimensions}) -> ({listed(each)})>" for each in maps)
    kinds = listed('"reduction"' if at in reduced else '"parallel"' for at in range(len(loops)))
    opening = f"linalg.generic {{indexing_maps = [{indexing}], iterator_types = [{kinds}]}}"
    opening += f" ins({typed(inputs)}) outs({typed(outputs)}) {{"
    closing = f"}} -> ({listed(each.type for each in outputs)})" if writer.kind == "tensor" else "}"
    with _structured(writer, opening, outputs, closing):
        _payload(writer, len(inputs), len(outputs), len(loops), reads_output=reads_output)


def _payload(writer: Writer, inputs: int, outputs: int, loops: int, *, reads_output: bool) -> None:
    terms, totals = ([writer.fresh(writer.scalar) for _ in range(many)] for many in (inputs, outputs))
    writer.line(f"^bb0({_block_arguments([*terms, *totals])}):")
    if writer.chance(0.15):
        index = writer.define(f"linalg.index {writer.random.randrange(loops)} : index", INDEX)
        terms.append(scalars.from_index(writer, index))
    if writer.kind == "tensor" and writer.chance(0.07):
        table = writer.array(writer.shape(1))
        at = scalars.position(writer, terms[0], table.shape[0])
        terms.append(writer.define(f"tensor.extract {table}[{at}] : {table.type}", writer.scalar))
    yielded = []
    for total in totals:
        term = scalars.combination(writer, terms)
        yielded.append(scalars.accumulation(writer, total, term) if reads_output else term)
    writer.line(f"linalg.yield {typed(yielded)}")


def _indexing(writer: Writer, loops: Sequence[Size]) -> tuple[list[str], Shape]:
    """The results of an indexing map, and the smallest shape that holds them."""
    random = writer.random
    chosen = random.sample(range(len(loops)), random.randint(1, len(loops)))
    chosen = sorted(chosen) if writer.chance(0.6) else chosen
    columns = [(f"d{at}", loops[at]) for at in chosen]
    if writer.chance(0.3):
        at, other = chosen[0], random.randrange(len(loops))
        size, width = loops[at], loops[other].static
        awkward = [(f"d{at} + 1", size.plus(1)), ("0", Size(1)), (f"d{at} mod 2", Size(2))]
        if width:
            awkward += [(f"d{at} + d{other}", size.plus(width - 1))] * 3
        if length := size.static:
            awkward += [
                (f"d{at} * 2", Size(2 * length - 1)),
                (f"{length - 1} - d{at}", size),
                (f"d{at} floordiv 2", Size((length + 1) // 2)),
            ]
        columns[0] = random.choice(awkward)
    elif len(columns) == 1 and writer.chance(0.1):
        columns *= 2
    return [text for text, _ in columns], tuple(size for _, size in columns)


@contextmanager
def _structured(writer: Writer, opening: str, outputs: Sequence[Value], closing: str) -> Iterator[None]:
    results, prefix = writer.results([each.type for each in outputs if writer.kind == "tensor"])
    with writer.region(prefix + opening, closing):
        yield
    for each in results or outputs:
        writer.offer(each)


def _block_arguments(values: Sequence[Value]) -> str:
    return listed(f"{each}: {each.type}" for each in values)
