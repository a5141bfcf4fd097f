"""Vector transfers, and work on the lanes between them."""

from __future__ import annotations

from campaign.programs import scalars
from campaign.programs.values import INDEX, Size, Type, Value, listed, typed
from campaign.programs.writer import Writer


def _read(writer: Writer, source: Value, cell: str, type_: Type, mask: str = "") -> Value:
    padding = scalars.leaf(writer)
    return writer.define(
        f"vector.transfer_read {source}[{cell}], {padding}{mask} : {source.type}, {type_}", type_
    )


def _write(writer: Writer, vector: Value, target: Value, cell: str, mask: str = "") -> Value:
    text = f"vector.transfer_write {vector}, {target}[{cell}]{mask} : {vector.type}, {target.type}"
    if writer.kind == "tensor":
        return writer.define(text, target.type)
    writer.line(text)
    return target


def _mask(writer: Writer, type_: Type) -> str:
    if not writer.chance(0.25):
        return ""
    ends = [
        writer.parameter(INDEX) if writer.chance(0.4) else writer.constant(writer.random.randint(1, 3))
        for _ in type_.shape
    ]
    lanes = Type("i1", "vector", type_.shape)
    return f", {writer.define(f'vector.create_mask {listed(ends)} : {lanes}', lanes)}"


def _rearranged(writer: Writer, vector: Value) -> Value:
    type_, random = vector.type, writer.random
    lanes = type_.shape[0].constant
    if len(type_.shape) == 2 and type_.shape[0] == type_.shape[1]:
        return writer.define(f"vector.transpose {vector}, [1, 0] : {type_} to {type_}", type_)
    other = writer.define(f"vector.broadcast {scalars.leaf(writer)} : {writer.element} to {type_}", type_)
    if writer.chance(0.5):
        return scalars.combination(writer, [vector, other])
    picks = [random.randrange(2 * lanes) if writer.chance(0.3) else lanes - 1 - at for at in range(lanes)]
    return writer.define(f"vector.shuffle {vector}, {other} {picks} : {type_}, {type_}", type_)


def transfer(writer: Writer) -> None:
    source, random = writer.recent([1, 2]), writer.random
    shape = tuple(Size(random.randint(2, 4)) for _ in range(random.randint(1, len(source.shape))))
    type_ = Type(writer.element, "vector", shape)

    def cell() -> str:
        return listed(writer.constant(random.randrange(min(size.static or 1, 2))) for size in source.shape)

    vector = _read(writer, source, cell(), type_, _mask(writer, type_))
    if writer.chance(0.5):
        vector = scalars.combination(
            writer, [vector, _read(writer, writer.array(source.shape), cell(), type_)]
        )
    if writer.chance(0.5):
        vector = _rearranged(writer, vector)
    if writer.chance(0.25):
        kind = random.choice(["add", "maximumf"] if writer.floating else ["add", "maxsi", "xor"])
        text = f"vector.multi_reduction <{kind}>, {vector}, {scalars.leaf(writer)} {list(range(len(shape)))}"
        writer.offer(writer.define(f"{text} : {type_} to {writer.element}", writer.scalar))
    else:
        writer.offer(_write(writer, vector, writer.array(source.shape), cell(), _mask(writer, type_)))


def strip_mined(writer: Writer) -> None:
    """A loop over whole vectors, the last of which may overhang."""
    source, counter, lanes = writer.recent([1]), writer.fresh(INDEX), writer.random.randint(2, 4)
    target, type_ = writer.array(source.shape), Type(writer.element, "vector", (Size(lanes),))
    bounds = f"{writer.constant(0)} to {writer.extent(source.shape[0])} step {writer.constant(lanes)}"
    inner, result, opening = target, target, f"scf.for {counter} = {bounds}"
    if writer.kind == "tensor":
        inner, result = writer.fresh(target.type), writer.fresh(target.type)
        opening = f"{result} = {opening} iter_args({inner} = {target}) -> ({target.type})"
    with writer.region(f"{opening} {{"):
        cell = counter.name if writer.chance(0.8) else writer.constant(0).name
        operands = [_read(writer, source, counter.name, type_), _read(writer, inner, cell, type_)]
        written = _write(writer, scalars.combination(writer, operands), inner, cell)
        writer.line(f"scf.yield {typed([written] if writer.kind == 'tensor' else [])}")
    writer.offer(result)
