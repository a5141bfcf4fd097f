"""The kinds of program, each a weighted choice of steps."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random

from campaign.programs import control, linalg, nests, vectors, views
from campaign.programs.values import Kind, Value
from campaign.programs.writer import Program, Writer

Step = Callable[[Writer], None]


@dataclass(frozen=True, slots=True, eq=False)
class Family:
    kind: Kind
    steps: Mapping[Step, float]
    most_steps: int = 3


_STRUCTURED: dict[Step, float] = {
    linalg.generic: 9,
    linalg.contraction: 3,
    linalg.elementwise: 2,
    linalg.reduce: 1.5,
    linalg.transpose: 1,
    linalg.broadcast: 1,
    linalg.convolution: 1,
    linalg.strided_window: 0.4,
    linalg.fill: 0.5,
}
_VIEWS: dict[Step, float] = {views.take_slice: 3, views.put_slice: 2, views.move_slice: 1.5, views.reshape: 2}
_TENSOR_ONLY: dict[Step, float] = {
    views.pad: 2,
    views.concat: 1,
    views.pack_and_unpack: 0.5,
    views.table: 0.5,
}
_CONTROL: dict[Step, float] = {
    nests.scf_nest: 4,
    control.time_loop: 2,
    control.slice_loop: 2,
    control.branch: 2,
    control.element: 2,
    control.arithmetic: 1,
    control.index_value: 0.7,
    control.chosen_array: 0.7,
    control.while_loop: 0.7,
    control.external_call: 0.7,
}
_VECTORS: dict[Step, float] = {vectors.transfer: 6, vectors.strip_mined: 3, control.element: 1}

LINALG = Family("tensor", _STRUCTURED | {views.pad: 1, views.take_slice: 1}, most_steps=2)
TENSORS = Family("tensor", _STRUCTURED | _VIEWS | _TENSOR_ONLY | _CONTROL, most_steps=4)
TENSOR_VIEWS = Family("tensor", _VIEWS | _TENSOR_ONLY | {linalg.generic: 3, linalg.fill: 1}, most_steps=4)
BUFFERS = Family("memref", _STRUCTURED | _VIEWS | _CONTROL | {views.copy: 3})
AFFINE = Family("memref", {nests.affine_nest: 12, views.copy: 1, control.element: 1, views.take_slice: 0.5})
LOOPS = Family("memref", {nests.scf_nest: 10, views.copy: 1, control.external_call: 1}, most_steps=2)
TENSOR_VECTORS = Family("tensor", _VECTORS | {views.take_slice: 1, views.put_slice: 1})
BUFFER_VECTORS = Family("memref", _VECTORS | {views.take_slice: 1, views.reshape: 1})


def generate(family: Family, random: Random, *, exact: bool = False) -> Program:
    writer = Writer(random, family.kind, exact=exact)
    steps, weights = list(family.steps), list(family.steps.values())
    remaining = random.randint(1, family.most_steps)
    while remaining > 0 or not writer.values:
        random.choices(steps, weights)[0](writer)
        remaining -= 1
    return writer.finish(_tensor_results(writer) if family.kind == "tensor" else _buffer_results(writer))


def _tensor_results(writer: Writer) -> list[Value]:
    """Everything that would be dead otherwise, and now and then a value that was also used."""
    results = [*writer.unused(), writer.values[-1]]
    if writer.chance(0.15):
        results.append(writer.random.choice(writer.values))
    return list(dict.fromkeys(results))


def _buffer_results(writer: Writer) -> list[Value]:
    """The last buffer is copied out unless it is an argument, and most allocations are freed."""
    last = writer.values[-1]
    if last.type.kind == "memref" and last not in writer.arguments:
        target = writer.argument(writer.array_type(last.shape))
        writer.line(f"memref.copy {last}, {target} : {last.type} to {target.type}")
    results = [each for each in writer.unused() if each.type.kind == "scalar"]
    for buffer in (each for each in writer.values if each in writer.allocations):
        if writer.chance(0.6):
            writer.line(f"memref.dealloc {buffer} : {buffer.type}")
        else:
            results.append(buffer)
    return results
