"""Ops that apply affine maps: to compute indices, and to subscript memrefs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate

from semantics.core.expressions import Expr, Var, all_of, at_most, below, maximum, minimum, product
from semantics.core.program import Fault
from semantics.dialects import (
    Definition,
    Lowering,
    Operation,
    Reader,
    Value,
    element_type,
    op,
    shape_of,
    unsupported,
)
from semantics.syntax.affine import AffineMap
from semantics.syntax.attributes import UNIT, IntegerAttr
from semantics.syntax.reader import ReadOp
from semantics.syntax.types import I1, INDEX_TYPE, MemRefType, Type, VectorType


def read_map_operands(reader: Reader, map: AffineMap) -> list[Value]:
    """`(dimensions)[symbols]`."""
    start, dims = reader.position, reader.delimited("(", reader.index, ")")
    symbols = reader.delimited("[", reader.index, "]") if reader.peek() == "[" else []
    if (len(dims), len(symbols)) != (map.dims, map.symbols):
        raise reader.error(f"expected {map.dims} dimensions and {map.symbols} symbols", start)
    return dims + symbols


def applied(cx: Lowering, op: Operation, attribute: str, group: str) -> tuple[Expr, ...]:
    return cx.affine(op.attribute(attribute, AffineMap), cx.indices(op.groups[group]))


def _read_application(reader: Reader, op: Operation) -> list[Type]:
    op.attributes["map"] = reader.attribute()
    op.groups["indices"] = read_map_operands(reader, op.attribute("map", AffineMap))
    op.attributes |= reader.attribute_dict()
    return [INDEX_TYPE]


def _application(name: str, choose: Callable[..., Expr]) -> Definition:
    @op(name, _read_application, operands="indices*", attributes="map")
    def lower(cx: Lowering, op: Operation) -> Var:
        values = applied(cx, op, "map", "indices")
        op.check(
            len(values) == 1 or (values and name != "affine.apply"), "its map has the wrong number of results"
        )
        return cx.let(choose(*values), affine=True)

    return lower


APPLICATIONS = [
    _application("affine.apply", lambda value: value),
    _application("affine.min", minimum),
    _application("affine.max", maximum),
]


def _read_subscripts(reader: Reader, op: Operation) -> None:
    op.groups["memref"] = [reader.operand()]
    op.attributes["map"], op.groups["indices"] = reader.affine_of_values(
        lambda expression: reader.delimited("[", expression, "]")
    )


def _access_reader(*, stores: bool, vector: bool) -> ReadOp:
    def read(reader: Reader, op: Operation) -> list[Type]:
        if stores:
            op.groups["value"] = [reader.operand()]
            reader.expect(",")
        _read_subscripts(reader, op)
        op.attributes |= reader.attribute_dict()
        reader.expect(":")
        reader.type_for(op["memref"])
        type = op.typed(op["memref"], MemRefType).element
        if vector:
            reader.expect(",")
            type = reader.type()
        if stores:
            reader.check_types(op.groups["value"], [type])
        return [] if stores else [type]

    return read


def _cells(cx: Lowering, op: Operation, moved: Type) -> Callable[[Sequence[Expr]], list[Expr]]:
    """For each lane of the value that is moved, the cell of the memref. A scalar has one, empty, lane."""
    type = op.typed(op["memref"], MemRefType)
    start = (
        applied(cx, op, "map", "indices")
        if "map" in op.attributes
        else tuple(cx.indices(op.groups["indices"]))
    )
    op.check(type.ranked and len(start) == type.rank, f"it needs {type.rank} subscripts")
    if moved == type.element:
        return lambda lane: [*start, *lane]
    op.check("vector" in op.name and isinstance(moved, VectorType), f"it moves values of type {type.element}")
    assert isinstance(moved, VectorType)
    op.check(moved.element == type.element, "the element types of its vector and memref differ")
    if moved.rank > type.rank:
        raise cx.unsupported("a vector of higher rank than its memref")
    outer = type.rank - moved.rank
    return lambda lane: [
        *start[:outer],
        *(base + step for base, step in zip(start[outer:], lane, strict=True)),
    ]


def _load(cx: Lowering, op: Operation) -> Var:
    type = op.result.type
    cell, memref = _cells(cx, op, type), cx[op["memref"]]
    if not isinstance(type, VectorType):
        return cx.load(memref, cell(()))
    sizes = [size or 0 for size in shape_of(type)]
    return cx.generate(element_type(type), sizes, lambda lane: cx.load(memref, cell(lane)))


def _store(cx: Lowering, op: Operation) -> None:
    cell, memref, value = _cells(cx, op, op["value"].type), cx[op["memref"]], cx[op["value"]]
    if not isinstance(op["value"].type, VectorType):
        return cx.store(value, memref, cell(()))
    with cx.nest(cx.sizes(value)) as lane:
        return cx.store(cx.load(value, lane), memref, cell(lane))


ACCESSES = [
    op(
        f"affine.{'vector_' * vector}{'store' if stores else 'load'}",
        _access_reader(stores=stores, vector=vector),
        operands=f"{'value' * stores} memref indices*",
        attributes="map",
    )(_store if stores else _load)
    for stores in (False, True)
    for vector in (False, True)
]


def _read_prefetch(reader: Reader, op: Operation) -> list[Type]:
    _read_subscripts(reader, op)
    reader.expect(",")
    op.attributes["isWrite"] = IntegerAttr(reader.keyword() == "write", I1)
    reader.expect(",", "locality", "<")
    op.attributes["localityHint"] = IntegerAttr(reader.integer())
    reader.expect(">", ",")
    op.attributes["isDataCache"] = IntegerAttr(reader.keyword() == "data", I1)
    op.attributes |= reader.attribute_dict()
    reader.expect(":")
    reader.type_for(op["memref"])
    return []


@op(
    "affine.prefetch",
    _read_prefetch,
    operands="memref indices*",
    attributes="map isWrite localityHint isDataCache",
)
def prefetch(_cx: Lowering, _op: Operation) -> None:
    """A hint, with no effect even out of bounds."""


def _read_basis(reader: Reader, op: Operation) -> list[Type]:
    op.set_mixed("basis", "static_basis", reader.mixed("(", ")"))
    op.attributes |= reader.attribute_dict()
    reader.expect(":")
    return reader.types()


def _basis(cx: Lowering, op: Operation, count: int) -> list[Expr]:
    """The basis with its outer bound, if it has one. Before release 20 it was all operands."""
    if any(value.type != INDEX_TYPE for value in (*op.operands, *op.results)):
        raise cx.unsupported(f"{op.name} on anything but indices")
    static = "static_basis" in op.attributes
    basis = cx.indices(op.mixed("basis", "static_basis") if static else op.groups["basis"])
    op.check(count > 0 and len(basis) in (count, count - 1), "its basis has the wrong length")
    return basis


def _strides(inner_sizes: Sequence[Expr]) -> list[Expr]:
    return [*reversed(list(accumulate(reversed(inner_sizes), product))), 1]


def _read_delinearize(reader: Reader, op: Operation) -> list[Type]:
    op.groups["index"] = [reader.operand()]
    reader.expect("into")
    return _read_basis(reader, op)


@op("affine.delinearize_index", _read_delinearize, operands="index basis*", attributes="static_basis")
def delinearize_index(cx: Lowering, op: Operation) -> list[Var]:
    basis, index = _basis(cx, op, len(op.results)), cx.index(op["index"])
    for size in basis:
        cx.require(at_most(1, size), Fault.DIVISION, "the basis element {} is not positive", size)
    inner = basis[len(basis) + 1 - len(op.results) :]
    outermost, *quotients = (index // stride for stride in _strides(inner))
    digits = [outermost, *(quotient % size for quotient, size in zip(quotients, inner, strict=True))]
    return [cx.let(digit, affine=True) for digit in digits]


def _read_linearize(reader: Reader, op: Operation) -> list[Type]:
    if reader.accept("disjoint"):
        op.attributes["disjoint"] = UNIT
    op.groups["indices"] = reader.delimited("[", reader.operand, "]")
    reader.expect("by")
    return _read_basis(reader, op)


@op("affine.linearize_index", _read_linearize, operands="indices* basis*", attributes="static_basis disjoint")
def linearize_index(cx: Lowering, op: Operation) -> Var:
    indices = cx.indices(op.groups["indices"])
    basis = _basis(cx, op, len(indices))
    inner = basis[len(basis) + 1 - len(indices) :]
    if op.is_set("disjoint"):
        bounded = zip(indices[len(indices) - len(basis) :], basis, strict=True)
        promise = all_of(
            *(below(index, size) for index, size in bounded), *(at_most(0, each) for each in indices[1:])
        )
        cx.require(promise, Fault.ASSERTION, "an index of a disjoint linearization is outside its basis")
    total: Expr = 0
    for index, stride in zip(indices, _strides(inner), strict=True):
        total += index * stride
    return cx.let(total, affine=True)


DMA = unsupported("affine.dma_start affine.dma_wait", "a DMA transfer runs alongside the program")
