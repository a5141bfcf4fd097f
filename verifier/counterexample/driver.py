"""Writes the `main` of a reproducer: it builds the inputs, calls both sides and prints what differs."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace

from semantics.core.numbers import dtype_of
from semantics.core.pair import Pair
from semantics.core.program import Function, Parameter, Passing
from semantics.core.types import Float, Int
from semantics.interpreter.inputs import Cell, Inputs, materialise
from semantics.interpreter.outcome import Failure
from verifier.counterexample.difference import Difference, Elements, Shapes
from verifier.counterexample.driver_inputs import input_function, input_symbol, literal
from verifier.counterexample.excerpt import symbol
from verifier.counterexample.mlir_text import Body, NoDriverError, Value, memref_type
from verifier.counterexample.placements import alone, storage_reach
from verifier.counterexample.survey import element_of
from verifier.counterexample.witness import Witness

_MOST_ELEMENTS = 1 << 28


@dataclass(frozen=True, slots=True)
class _Probe:
    """What to print of an output: an element, or else the size of a dimension."""

    output: str
    cell: Cell = ()
    dimension: int | None = None


def write_driver(pair: Pair, witness: Witness) -> str:
    inputs, probe = witness.inputs, _probe(witness.difference)
    if witness.unknown_ops:
        raise NoDriverError(f"{witness.unknown_ops[0]} cannot be compiled")
    if witness.trial.elements > _MOST_ELEMENTS:
        raise NoDriverError("the inputs do not fit in memory")
    items = ["func.func private @fflush(i64) -> i32"]
    for parameter in pair.before.parameters:
        if not isinstance(element_of(parameter.variable), Int | Float):
            raise NoDriverError(f"a value of type {parameter.spelling} cannot be built")
        if parameter.passing is not Passing.SCALAR:
            items += input_function(parameter, inputs.values[parameter.key])
    main = Body()
    shown = []
    for side, function in (("before", pair.before), ("after", pair.after)):
        main.lines.append(f"// {side}")
        outputs = _call(main, side, function, inputs)
        value = probe and _read(main, outputs[probe.output], probe)
        main.say(f"{side}: " if value else f"{side}: returned\\n")
        shown += [_show(main, value)] if value else []
        # What was printed must survive a crash.
        main.define(f"func.call @fflush({main.constant('0', 'i64').name}) : (i64) -> i32", "i32")
    if shown:
        _compare(main, *shown)
    main.lines.append("return")
    return "\n\n".join([*items, main.function("@main()")])


def _probe(difference: Difference) -> _Probe | None:
    """For a fault there is nothing to print but whether each side returns."""
    match difference:
        case Failure():
            return None
        case Elements(output=output) if output.key != "event":
            return _Probe(output.key, difference.cell)
        case Shapes(output, before, tuple(after)) if output.key != "event" and len(before) == len(after):
            return _Probe(output.key, dimension=next(d for d, size in enumerate(before) if size != after[d]))
        case _:
            raise NoDriverError("the difference is not in a value that the caller gets")


def _call(body: Body, side: str, function: Function, inputs: Inputs) -> dict[str, Value]:
    """Calls one side on fresh inputs, and gives its outputs by key."""
    outputs: dict[str, Value] = {}
    buffers: dict[str, Value] = {}
    arguments = []
    for parameter in function.parameters:
        data, wanted = inputs.values[parameter.key], Value("", parameter.spelling)
        if parameter.passing is Passing.SCALAR:
            value = materialise(data, parameter.variable.type)[()]
            arguments.append(body.constant(literal(value, parameter), wanted.element))
            continue
        plain = memref_type(data.shape, wanted.element)
        held = body.define(f"func.call {input_symbol(parameter)}() : () -> {plain}", plain)
        if parameter.passing is Passing.GLOBAL:
            initial = held
            held = body.define(f"memref.get_global {symbol(side, parameter.key[1:])} : {plain}", plain)
            body.copy(initial, held)
        elif parameter.passing is Passing.MEMREF:
            held = _placed(body, held, parameter, inputs, buffers)
        outputs[parameter.key] = held
        if parameter.passing is not Passing.GLOBAL:
            arguments.append(_argument(body, held, wanted, len(data.shape)))
    types = function.result_spellings
    names = [f"%{side}{number}" for number in range(len(types))]
    body.lines.append(
        (f"{', '.join(names)} = " if names else "")
        + f"func.call {symbol(side, function.name)}({', '.join(each.name for each in arguments)})"
        + f" : ({', '.join(each.type for each in arguments)}) -> ({', '.join(types)})"
    )
    return outputs | {f"result{number}": Value(names[number], type) for number, type in enumerate(types)}


def _placed(
    body: Body, initial: Value, parameter: Parameter, inputs: Inputs, buffers: dict[str, Value]
) -> Value:
    """The argument as a view of its storage's bytes, unless it is a plain buffer of its own."""
    shape = inputs.values[parameter.key].shape
    placement = inputs.placements.get(parameter.key)
    if placement is None and parameter.strides is None and not parameter.offset:
        return initial
    placement = placement or alone(parameter, shape)
    cells = storage_reach(
        replace(inputs, placements={**inputs.placements, parameter.key: placement}), parameter.key
    )
    width = dtype_of(element_of(parameter.variable)).itemsize
    if placement.storage not in buffers:
        buffers[placement.storage] = body.allocate(memref_type((len(cells) * width,), "i8"))
    buffer, pointer = buffers[placement.storage], placement.start - placement.offset
    flat = memref_type((cells.stop - pointer,), initial.element)
    shift = body.index((pointer - cells.start) * width)
    typed = body.define(f"memref.view {buffer.name}[{shift}][] : {buffer.type} to {flat}", flat)
    strides = list(placement.strides or ())
    type = memref_type(shape, initial.element, f", strided<{strides}, offset: {placement.offset}>")
    layout = f"offset: [{placement.offset}], sizes: {list(shape)}, strides: {strides}"
    view = body.define(f"memref.reinterpret_cast {typed.name} to {layout} : {flat} to {type}", type)
    if math.prod(shape):
        body.copy(initial, view)
    return view


def _argument(body: Body, held: Value, wanted: Value, rank: int) -> Value:
    if wanted.container == "tensor":
        type = held.type.replace("memref", "tensor", 1)
        held = body.define(f"bufferization.to_tensor {held.name} restrict : {held.type} to {type}", type)
    elif wanted.container == "vector":
        padding = body.define(f"ub.poison : {held.element}", held.element)
        read = f"vector.transfer_read {held.name}[{body.index(*[0] * rank)}], {padding.name}"
        return body.define(f"{read} : {held.type}, {wanted.type}", wanted.type)
    return body.cast(held, wanted.type)


def _read(body: Body, output: Value, probe: _Probe) -> Value:
    if probe.dimension is not None:
        size = f"{output.container}.dim {output.name}, {body.index(probe.dimension)} : {output.type}"
        return body.define(size, "index")
    match output.container:
        case None:
            return output
        case "vector":
            operation = (
                f"vector.extract {output.name}{list(probe.cell)} : {output.element} from {output.type}"
            )
        case container:
            if "*" in output.type:
                layout = f", strided<[{', '.join('?' * len(probe.cell))}], offset: ?>"
                sizes = "?x" * len(probe.cell)
                ranked = f"{container}<{sizes}{output.element}{layout if container == 'memref' else ''}>"
                output = body.cast(output, ranked)
            name = "memref.load" if container == "memref" else "tensor.extract"
            operation = f"{name} {output.name}[{body.index(*probe.cell)}] : {output.type}"
    return body.define(operation, output.element)


def _show(body: Body, value: Value) -> Value:
    """Prints the value, and gives an integer that is equal on both sides just if the values are."""
    width = re.match(r"b?f(\d+)", value.type)
    if width is None:
        body.lines.append(f"vector.print {value.name} : {value.type}")
        return value
    # Six digits are printed of a float, so its bits follow.
    integer = f"i{width[1]}"
    bits = body.define(f"arith.bitcast {value.name} : {value.type} to {integer}", integer)
    body.lines.append(f"vector.print {value.name} : {value.type} punctuation <no_punctuation>")
    body.say(", bits ")
    body.lines.append(f"vector.print {bits.name} : {integer}")
    is_nan = body.define(f"arith.cmpf uno, {value.name}, {value.name} : {value.type}", "i1")
    any_nan = body.constant("-1", integer)
    return body.define(f"arith.select {is_nan.name}, {any_nan.name}, {bits.name} : {integer}", integer)


def _compare(body: Body, before: Value, after: Value) -> None:
    same = body.define(f"arith.cmpi eq, {before.name}, {after.name} : {before.type}", "i1")
    body.lines += [
        f"scf.if {same.name} {{",
        '  vector.print str "same\\n"',
        "} else {",
        '  vector.print str "different\\n"',
        "}",
    ]
