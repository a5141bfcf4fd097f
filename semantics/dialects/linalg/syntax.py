"""The custom syntax of structured ops."""

from __future__ import annotations

from collections.abc import Sequence

from semantics.core.program import Origin
from semantics.dialects import Operation, Reader, Region, Value
from semantics.dialects.linalg.structured import cell_type, tensor_outputs
from semantics.syntax.attributes import DictionaryAttr, OpaqueAttr
from semantics.syntax.ir import Block
from semantics.syntax.reader import ReadOp
from semantics.syntax.types import Type


def _read_operands(reader: Reader, op: Operation) -> None:
    """`<{properties}> {attributes} ins(%a : type) outs(%b : type)`, each part being optional."""
    if reader.accept("<"):
        op.attributes |= reader.attribute_dict()
        reader.expect(">")
    if reader.at_attribute_dict() or (reader.peek(), reader.peek(1)) == ("{", "}"):
        op.attributes |= reader.attribute_dict()
    for group in ("ins", "outs"):
        if reader.accept(group):
            reader.expect("(")
            op.groups[group] = reader.typed_operands()
            reader.expect(")")
    for name in ("operandSegmentSizes", "operand_segment_sizes"):
        op.attributes.pop(name, None)


def _read_assignment(reader: Reader, op: Operation, name: str) -> None:
    if reader.accept(name):
        reader.expect("=")
        op.attributes[name] = reader.attribute()


def read_generic(reader: Reader, op: Operation) -> Sequence[Type]:
    traits = reader.attribute()
    if not isinstance(traits, DictionaryAttr):
        raise op.error("a dictionary with its indexing maps and iterator types must come first")
    op.attributes |= traits.entries
    _read_operands(reader, op)
    if reader.accept("attrs"):
        reader.expect("=")
        op.attributes |= reader.attribute_dict()
    op.regions.append(reader.region())
    return reader.arrow_types()


def read_named(reader: Reader, op: Operation) -> Sequence[Type]:
    _read_assignment(reader, op, "indexing_maps")
    _read_operands(reader, op)
    op.attributes |= reader.attribute_dict()
    return reader.arrow_types()


def read_elementwise(reader: Reader, op: Operation) -> Sequence[Type]:
    """The kind is `kind=#linalg.elementwise_kind<add>` in MLIR 22, and `<add>` after it."""
    if reader.peek() == "<":
        op.attributes["kind"] = OpaqueAttr("#linalg.elementwise_kind", reader.angle_body())
    _read_assignment(reader, op, "kind")
    return read_named(reader, op)


def read_named_or_positional(reader: Reader, op: Operation) -> Sequence[Type]:
    """Before MLIR 15, some ops are written `(%input, %output) {attributes} : type, type`."""
    if reader.peek() != "(":
        return read_named(reader, op)
    operands = reader.delimited("(", reader.operand, ")")
    op.groups = {"ins": operands[:-1], "outs": operands[-1:]}
    op.attributes |= reader.attribute_dict()
    reader.expect(":")
    reader.types_for(operands)
    return reader.arrow_types()


def destination_style(*attributes: str) -> ReadOp:
    """`ins(...) outs(...) attribute = [1, 0]`, which leaves the types of the results unsaid."""

    def read(reader: Reader, op: Operation) -> Sequence[Type]:
        _read_operands(reader, op)
        for name in attributes:
            _read_assignment(reader, op, name)
        op.attributes |= reader.attribute_dict()
        return tensor_outputs(op)

    return read


def with_body(*attributes: str, accumulates: bool) -> ReadOp:
    """The same with a body: `{ arith.addf }` in front, or `(%x: f32) { ... }` behind."""

    def read(reader: Reader, op: Operation) -> Sequence[Type]:
        payload = _read_payload(reader) if reader.peek() == "{" else None
        types = destination_style(*attributes)(reader, op)
        if payload is None:
            op.regions.append(reader.region(reader.delimited("(", reader.typed_argument, ")")))
        else:
            op.regions.append(_payload_region(reader, op, payload, accumulates))
        return types

    return read


def _read_payload(reader: Reader) -> Operation:
    reader.expect("{")
    location = reader.document.locate(reader.offsets[reader.position])
    name = reader.string() if reader.peek()[:1] == '"' else reader.keyword()
    payload = Operation(name, Origin(name, *location), reader.document, attributes=reader.attribute_dict())
    reader.expect("}")
    return payload


def _payload_region(reader: Reader, op: Operation, payload: Operation, accumulates: bool) -> Region:
    """A map applies the payload to its inputs; a reduction gives it the accumulator first."""
    op.check(op.groups["outs"], "it needs an output")
    arguments = [Value(f"an element of {value.name}", cell_type(value)) for value in op.operands]
    reader.give_operands(payload, arguments[-1:] * accumulates + arguments[:-1])
    payload.results = [Value("its result", arguments[-1].type)]
    end = Operation("linalg.yield", op.origin, op.document, {"values": payload.results})
    return Region([Block(arguments, [payload, end])])
