"""Slices, reshapes, pads and copies, on tensors or on buffers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from campaign.programs import scalars
from campaign.programs.values import INDEX, Layout, Size, Type, Value, listed, times
from campaign.programs.writer import Writer


@dataclass(frozen=True, slots=True)
class Cut:
    """What a slice takes of one dimension."""

    offset: int | Value
    size: Size
    stride: int = 1
    dropped: bool = False


def _spelled(writer: Writer, cuts: Sequence[Cut]) -> str:
    offsets, strides = listed(cut.offset for cut in cuts), listed(cut.stride for cut in cuts)
    return f"[{offsets}] [{listed(writer.mixed(cut.size) for cut in cuts)}] [{strides}]"


def _random_cut(writer: Writer, size: Size) -> Cut:
    random = writer.random
    if size.symbol:
        margin = random.randint(0, size.constant) if size.constant > 0 else int(writer.chance(0.3))
        return Cut(random.randint(0, margin), size.plus(-margin))
    if writer.chance(0.3):
        return Cut(0, size)
    offset, stride = random.randrange(size.constant), random.choice([1, 1, 2, 3])
    most = (size.constant - 1 - offset) // stride + 1
    length = random.choice([most, random.randint(1, most)])
    if offset and writer.chance(0.15):
        clamped = f"affine.min affine_map<()[s0] -> (s0 mod 4, {offset})>()[{writer.parameter(INDEX)}]"
        return Cut(writer.hoisted(clamped, INDEX), Size(length), stride)
    return Cut(offset, Size(length), stride)


def _random_cuts(writer: Writer, source: Value) -> list[Cut]:
    cuts = [_random_cut(writer, size) for size in source.shape]
    if len(cuts) > 1 and cuts[0].size == Size(1) != cuts[1].size and writer.chance(0.6):
        cuts[0] = replace(cuts[0], dropped=True)
    return cuts


def sliced(writer: Writer, source: Value, cuts: Sequence[Cut]) -> Value:
    type_ = writer.array_type([cut.size for cut in cuts if not cut.dropped])
    op = "tensor.extract_slice"
    if writer.kind == "memref":
        outer = source.type.strided
        steps = list(zip(cuts, outer.strides, strict=True))
        moves = [times(cut.offset if isinstance(cut.offset, int) else None, stride) for cut, stride in steps]
        known = [each for each in (outer.offset, *moves) if each is not None]
        strides = tuple(times(cut.stride, stride) for cut, stride in steps if not cut.dropped)
        layout = Layout(strides, sum(known) if len(known) > len(moves) else None)
        op, type_ = "memref.subview", replace(type_, layout=layout)
    return writer.define(f"{op} {source}{_spelled(writer, cuts)} : {source.type} to {type_}", type_)


def updated(writer: Writer, target: Value, cuts: Sequence[Cut], part: Value) -> Value:
    if writer.kind == "memref":
        view = sliced(writer, target, cuts)
        writer.line(f"memref.copy {part}, {view} : {part.type} to {view.type}")
        return target
    text = f"tensor.insert_slice {part} into {target}{_spelled(writer, cuts)}"
    return writer.define(f"{text} : {part.type} into {target.type}", target.type)


def take_slice(writer: Writer) -> None:
    source = writer.recent()
    writer.offer(sliced(writer, source, _random_cuts(writer, source)))


def put_slice(writer: Writer) -> None:
    part, random = writer.recent(), writer.random
    cuts, shape = [], []
    for size in part.shape:
        offset, stride = random.randint(0, 2), random.choice([1, 1, 2]) if size.static else 1
        cuts.append(Cut(offset, size, stride))
        shape.append(size.plus(offset + (stride - 1) * (size.constant - 1) + random.randint(0, 1)))
    writer.offer(updated(writer, writer.array(shape, avoiding=[part]), cuts, part))


def move_slice(writer: Writer) -> None:
    target = writer.recent()
    cuts = _random_cuts(writer, target)
    source = writer.array(target.shape, avoiding=[target] if writer.kind == "memref" else [])
    part = sliced(writer, source, [replace(cut, offset=0) if writer.chance(0.5) else cut for cut in cuts])
    writer.offer(updated(writer, target, cuts, part))


def copy(writer: Writer) -> None:
    source = writer.recent()
    target = (
        writer.empty(source.shape) if writer.chance(0.6) else writer.array(source.shape, avoiding=[source])
    )
    writer.line(f"memref.copy {source}, {target} : {source.type} to {target.type}")
    writer.offer(target)


def pad(writer: Writer) -> None:
    source = writer.recent([1, 2])
    low, high = ([writer.random.randint(0, 2) for _ in source.shape] for _ in range(2))
    shape = [size.plus(left + right) for size, left, right in zip(source.shape, low, high, strict=True)]
    result, padding = writer.fresh(writer.array_type(shape)), scalars.leaf(writer)
    closing = f"}} : {source.type} to {result.type}"
    with writer.region(f"{result} = tensor.pad {source} low{low} high{high} {{", closing):
        writer.line(f"^bb0({listed(f'{writer.fresh(INDEX)}: index' for _ in shape)}):")
        writer.line(f"tensor.yield {padding} : {padding.type}")
    writer.offer(result)


def concat(writer: Writer) -> None:
    first = writer.recent([1, 2])
    at, more = writer.random.randrange(len(first.shape)), writer.random.randint(1, 3)
    left, right = first.shape[:at], first.shape[at + 1 :]
    parts = writer.random.sample([first, writer.array([*left, Size(more), *right])], 2)
    type_ = writer.array_type([*left, first.shape[at].plus(more), *right])
    signature = f"({listed(each.type for each in parts)}) -> {type_}"
    writer.offer(writer.define(f"tensor.concat dim({at}) {listed(parts)} : {signature}", type_))


def reshape(writer: Writer) -> None:
    source = writer.recent()
    if source.type.layout:
        return
    shape, at = source.shape, writer.random.randrange(len(source.shape))
    neighbours = [size.static or 0 for size in shape[at : at + 2]]
    if len(neighbours) == 2 and 0 < math.prod(neighbours) <= 24:
        type_ = writer.array_type([*shape[:at], Size(math.prod(neighbours)), *shape[at + 2 :]])
        text = f"collapse_shape {source} {_groups(len(shape) - 1, at)}"
    elif len(shape) < 3:
        length = shape[at].static or 1
        factor = writer.random.choice([each for each in range(1, length + 1) if length % each == 0])
        halves = [Size(factor), Size(length // factor) if shape[at].static else shape[at]]
        type_ = writer.array_type([*shape[:at], *halves, *shape[at + 1 :]])
        sizes = listed(map(writer.mixed, type_.shape))
        text = f"expand_shape {source} {_groups(len(shape), at)} output_shape [{sizes}]"
    else:
        return
    writer.offer(writer.define(f"{writer.kind}.{text} : {source.type} into {type_}", type_))


def _groups(rank: int, doubled: int) -> list[list[int]]:
    return [[at, at + 1] if at == doubled else [at + (at > doubled)] for at in range(rank)]


def pack_and_unpack(writer: Writer) -> None:
    source = writer.recent([1, 2])
    at, tile = writer.random.randrange(len(source.shape)), writer.random.randint(2, 3)
    if not (length := source.shape[at].static):
        return
    tiles = writer.empty([*source.shape[:at], Size(-(-length // tile)), *source.shape[at + 1 :], Size(tile)])
    tiling, padding = f"inner_dims_pos = [{at}] inner_tiles = [{tile}]", scalars.leaf(writer)
    text = f"linalg.pack {source} padding_value({padding} : {padding.type}) {tiling} into {tiles}"
    packed = writer.offer(writer.define(f"{text} : {source.type} -> {tiles.type}", tiles.type))
    if writer.chance(0.6):
        mixed = scalars.combination(writer, [packed, writer.array(packed.shape)])
        text = f"linalg.unpack {mixed} {tiling} into {writer.empty(source.shape)}"
        writer.offer(writer.define(f"{text} : {tiles.type} -> {source.type}", source.type))


def table(writer: Writer) -> None:
    length = writer.size().static or 3
    type_ = Type(writer.element, "tensor", (Size(length),))
    spell = float if writer.floating else int
    numbers = [spell(writer.random.randint(-3, 5)) for _ in range(length)]
    literal = numbers[0] if writer.chance(0.4) else numbers
    writer.offer(writer.hoisted(f"arith.constant dense<{literal}> : {type_}", type_))
