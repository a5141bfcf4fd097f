"""Arithmetic on elements and on vectors of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from campaign.programs.values import INDEX, Size, Type, Value
from campaign.programs.writer import Writer

_FLOAT = ("addf", "addf", "subf", "mulf", "mulf", "maximumf", "minimumf")
_INTEGER = ("addi", "addi", "subi", "subi", "muli", "muli", "xori", "andi", "ori", "maxsi", "minsi", "minui")
_BY_CONSTANT = ("divsi", "remsi", "divui", "floordivsi", "ceildivsi", "shli", "shrsi", "shrui")
_FLOAT_REDUCERS = ("addf", "addf", "addf", "maximumf", "minimumf")
_INTEGER_REDUCERS = ("addi", "addi", "addi", "addi", "maxsi", "minui", "xori", "muli")


def leaf(writer: Writer) -> Value:
    known = [each for each in writer.values if each.type == writer.scalar]
    if known and writer.chance(0.6):
        return known[-1]
    if writer.chance(0.4):
        return writer.parameter(writer.scalar)
    return writer.constant(writer.random.choice([0, 1, 2, 3, -1, -2, 5]), writer.scalar)


def binary(writer: Writer, op: str, left: Value, right: Value) -> Value:
    return writer.define(f"arith.{op} {left}, {right} : {left.type}", left.type)


def comparison(writer: Writer, left: Value, right: Value) -> Value:
    if left.type.element.startswith("f"):
        op = "cmpf " + writer.random.choice(["olt", "ogt", "oge", "ule", "une"])
    else:
        op = "cmpi " + writer.random.choice(["slt", "sle", "sgt", "sge", "ult", "ne", "eq"])
    return writer.define(f"arith.{op}, {left}, {right} : {left.type}", replace(left.type, element="i1"))


def combination(writer: Writer, operands: Sequence[Value]) -> Value:
    """A value that depends on all the operands."""
    first, *rest = writer.random.sample(operands, len(operands)) or [leaf(writer)]
    if first.type.kind == "scalar" and writer.chance(0.25 if rest else 0.8):
        rest.append(leaf(writer))
    for operand in rest:
        if writer.chance(0.1):
            condition = comparison(writer, first, operand)
            other = binary(writer, "subf" if writer.floating else "subi", operand, first)
            types = f"{condition.type}, {first.type}"
            first = writer.define(f"arith.select {condition}, {first}, {other} : {types}", first.type)
        else:
            op = writer.random.choice(_FLOAT if writer.floating else _INTEGER)
            first = binary(writer, op, first, operand)
    return _unary(writer, first) if writer.chance(0.2) else first


def _unary(writer: Writer, operand: Value) -> Value:
    type_ = operand.type
    if writer.floating:
        rounding = () if writer.exact else ("math.sqrt", "math.tanh")
        op = writer.random.choice(["arith.negf", "math.absf", *rounding])
        return writer.define(f"{op} {operand} : {type_}", type_)
    if type_.kind == "scalar" and writer.chance(0.7):
        amount = writer.constant(writer.random.choice([2, 3, 4]), type_)
        return binary(writer, writer.random.choice(_BY_CONSTANT), operand, amount)
    narrow = replace(type_, element="i4" if type_.element == "i8" else "i8")
    cut = writer.define(f"arith.trunci {operand} : {type_} to {narrow}", narrow)
    op = writer.random.choice(["extsi", "extui"])
    return writer.define(f"arith.{op} {cut} : {narrow} to {type_}", type_)


def accumulation(writer: Writer, total: Value, term: Value) -> Value:
    """Mostly an associative step, which passes may reorder; now and then one that they must not."""
    if writer.chance(0.1):
        return binary(writer, "subf" if writer.floating else "subi", term, total)
    op = writer.random.choice(_FLOAT_REDUCERS if writer.floating else _INTEGER_REDUCERS)
    return binary(writer, op, *writer.random.sample([total, term], 2))


def from_index(writer: Writer, index: Value) -> Value:
    integer = Type("i32") if writer.floating else writer.scalar
    value = writer.define(f"arith.index_cast {index} : index to {integer}", integer)
    if writer.floating:
        return writer.define(f"arith.sitofp {value} : i32 to {writer.element}", writer.scalar)
    return value


def index_arithmetic(writer: Writer, index: Value) -> Value:
    """Integer ops that agree with their affine look-alikes except on negative or huge values."""
    random = writer.random
    for _ in range(random.randint(1, 3)):
        op = random.choice(
            ["addi", "subi", "muli", "minsi", "maxui", "andi", "remsi", "remui", *_BY_CONSTANT]
        )
        open_ended = op in ("addi", "subi", "minsi", "maxui") and writer.chance(0.4)
        other = writer.parameter(INDEX) if open_ended else writer.constant(random.choice([1, 2, 3, 4, 7]))
        index = binary(writer, op, index, other)
    if writer.chance(0.15):
        narrow = writer.define(f"arith.index_cast {index} : index to i8", Type("i8"))
        index = writer.define(f"arith.index_cast{random.choice(['', 'ui'])} {narrow} : i8 to index", INDEX)
    return index


def position(writer: Writer, data: Value, size: Size) -> Value:
    """A subscript that depends on data. It is in bounds unless the size is 0."""
    if writer.floating:
        condition = comparison(writer, data, leaf(writer))
        ends = f"{writer.constant(0)}, {writer.extent(size.plus(-1))}"
        return writer.define(f"arith.select {condition}, {ends} : index", INDEX)
    index = writer.define(f"arith.index_cast {data} : {data.type} to index", INDEX)
    return binary(writer, "remui", index, writer.extent(size))
