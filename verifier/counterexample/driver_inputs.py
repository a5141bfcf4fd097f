"""The functions of a reproducer that build its inputs."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.numbers import dtype_of
from semantics.core.program import Parameter
from semantics.core.types import INDEX, Float, Int
from semantics.interpreter.inputs import Data, Generated, Pattern, Rule, materialise
from semantics.interpreter.primitives import from_bits
from verifier.counterexample.excerpt import symbol
from verifier.counterexample.mlir_text import Body, NoDriverError, Value, memref_type
from verifier.counterexample.notation import nested
from verifier.counterexample.survey import element_of

_SPELLED_OUT = 1024
"""A larger input is computed from its rule."""


def literal(value: Any, parameter: Parameter) -> str:
    kind = element_of(parameter.variable)
    if isinstance(kind, Int):
        unsigned = Value("", parameter.spelling).element.startswith("ui")
        return str(int(value) % (1 << kind.width) if unsigned else int(value))
    assert isinstance(kind, Float)
    if math.isfinite(float(value)):
        text = str(value) if isinstance(value, np.float32) else repr(float(value))
        # MLIR reads a decimal as a double and then rounds it, and wants a point in it.
        text = text if np.array(float(text)).astype(dtype_of(kind)) == value else repr(float(value))
        return text if "." in text else text.replace("e", ".0e")
    return f"0x{int(np.array(value, dtype_of(kind)).view(f'uint{kind.width}')):X}"


def input_symbol(parameter: Parameter) -> str:
    return symbol("input", parameter.key.lstrip("@"))


def input_function(parameter: Parameter, data: Data) -> list[str]:
    """A function that gives a fresh buffer with the input's contents, after the constants that it reads."""
    body, size = Body(), math.prod(data.shape)
    result = body.allocate(memref_type(data.shape, Value("", parameter.spelling).element))
    if size > _SPELLED_OUT:
        if not isinstance(data, Generated):
            raise NoDriverError(f"{parameter.key} is too large to spell out")
        _generate(body, parameter, data, result)
    elif size:
        body.copy(_table(body, parameter, materialise(data, element_of(parameter.variable))), result)
    body.lines.append(f"return {result.name} : {result.type}")
    return [*body.constants, body.function(f"private {input_symbol(parameter)}() -> {result.type}")]


def _table(body: Body, parameter: Parameter, values: NDArray[Any]) -> Value:
    name = symbol("values", parameter.key.lstrip("@"))
    type = memref_type(values.shape, Value("", parameter.spelling).element)
    words = np.array([literal(each, parameter) for each in values.flat]).reshape(values.shape)
    body.constants.append(f'memref.global "private" constant {name} : {type} = dense<{nested(words)}>')
    return body.define(f"memref.get_global {name} : {type}", type)


def _generate(body: Body, parameter: Parameter, data: Generated, result: Value) -> None:
    kind, size = element_of(parameter.variable), math.prod(data.shape)
    flat = memref_type((size,), result.element)
    layout = f"offset: [0], sizes: [{size}], strides: [1]"
    body.lines.append(f"%flat = memref.reinterpret_cast {result.name} to {layout} : {result.type} to {flat}")
    with body.loop("%i", size):
        position = body.define("arith.index_cast %i : index to i64", "i64")
        value = _value_at(body, parameter, data.rule, position, result.element)
        body.lines.append(f"memref.store {value.name}, %flat[%i] : {flat}")
    for cell, bits in data.cells.items():
        value = body.constant(literal(from_bits(kind, bits), parameter), result.element)
        body.lines.append(f"memref.store {value.name}, {result.name}[{body.index(*cell)}] : {result.type}")


def _value_at(body: Body, parameter: Parameter, rule: Rule, position: Value, element: str) -> Value:
    """Follows `Rule.at`."""
    kind = element_of(parameter.variable)
    assert isinstance(kind, Int | Float)
    noise = position if rule.pattern is Pattern.IOTA else _noise(body, rule, position)
    if rule.pattern is Pattern.CHOICE:
        table = _table(
            body, parameter, np.array([from_bits(kind, bits) for bits in rule.bits], dtype_of(kind))
        )
        choice = body.convert("index_cast", _apply(body, "remui", noise, len(rule.bits)), "index")
        return body.define(f"memref.load {table.name}[{choice.name}] : {table.type}", element)
    if isinstance(kind, Float) and rule.pattern is Pattern.BITS:
        return body.convert("bitcast", body.convert("trunci", noise, f"i{kind.width}"), element)
    if isinstance(kind, Float) and rule.pattern is Pattern.REALS:
        real = body.convert("sitofp", _apply(body, "shrui", noise, 11), "f64")
        real = _apply(body, "addf", _apply(body, "mulf", real, (rule.high - rule.low) / 2**53), rule.low)
        return body.convert("truncf", real, element)
    if rule.pattern is not Pattern.BITS:
        noise = _apply(body, "addi", _apply(body, "remui", noise, rule.high - rule.low + 1), rule.low)
    if isinstance(kind, Float):
        return body.convert("truncf", body.convert("sitofp", noise, "f64"), element)
    return body.convert(
        "index_cast" if element == "index" else "trunci" if kind.width < 64 else "extsi", noise, element
    )


def _noise(body: Body, rule: Rule, position: Value) -> Value:
    mixed = _apply(body, "addi", position, (rule.seed + 1) * 0xD1342543DE82EF95)
    for factor, shift in ((0x9E3779B97F4A7C15, 30), (0xBF58476D1CE4E5B9, 27), (0x94D049BB133111EB, 31)):
        mixed = _apply(body, "muli", mixed, factor)
        mixed = body.define(
            f"arith.xori {mixed.name}, {_apply(body, 'shrui', mixed, shift).name} : i64", "i64"
        )
    return mixed


def _apply(body: Body, operation: str, left: Value, right: float) -> Value:
    constant = body.constant(
        f"{right:.17e}" if left.type == "f64" else str(INDEX.wrap(int(right))), left.type
    )
    return body.define(f"arith.{operation} {left.name}, {constant.name} : {left.type}", left.type)
