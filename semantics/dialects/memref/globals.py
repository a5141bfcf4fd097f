"""Global buffers. A mutable one is an input of every function that uses it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from semantics.core.expressions import Var
from semantics.dialects import Lowering, Operation, Reader, element_type, op
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_type
from semantics.dialects.memref.layouts import admits_row_major
from semantics.syntax.attributes import UNIT, IntegerAttr, StringAttr, SymbolAttr, TypeAttr
from semantics.syntax.types import MemRefType, TensorType, Type


@dataclass(slots=True)
class _Constants:
    """Each constant global is one allocation, however often a function asks for it."""

    tables: dict[Operation, Var] = field(default_factory=dict)


def _read_global(reader: Reader, op: Operation) -> Sequence[Type]:
    if reader.peek().startswith('"'):
        op.attributes["sym_visibility"] = StringAttr(reader.string())
    if reader.accept("constant"):
        op.attributes["constant"] = UNIT
    op.attributes["sym_name"] = StringAttr(reader.symbol())
    reader.expect(":")
    type = reader.type_of(MemRefType)
    op.check(type.ranked and None not in type.shape, f"{type} does not have a static shape")
    op.attributes["type"] = TypeAttr(type)
    if reader.accept("="):
        blank = reader.accept("uninitialized")
        op.attributes["initial_value"] = (
            UNIT if blank else reader.elements(TensorType(type.shape, type.element))
        )
    if reader.accept("alignment"):
        reader.expect("=")
        op.attributes["alignment"] = IntegerAttr(reader.integer())
    op.attributes |= reader.attribute_dict()
    return []


GLOBAL = op(
    "memref.global", _read_global, attributes="sym_name sym_visibility type initial_value constant alignment"
)(None)


def _constant(cx: Lowering, declaration: Operation, name: SymbolAttr, type: MemRefType) -> Var:
    contents = declaration.attributes.get("initial_value")
    if contents is None:
        shape = [size or 0 for size in type.shape] + cells.element_sizes(type)
        return cx.table(element_type(type), shape, f"{name}: {type}")
    if contents == UNIT:
        return cx.clone(cells.uninitialised(cx, type, cells.sizes_from(cx, type, ())), read_only=True)
    return cx.literal(contents)


@op("memref.get_global", "$name:symbol : type(result) attr-dict")
def get_global(cx: Lowering, op: Operation) -> Var:
    name, type = op.attribute("name", SymbolAttr), op.typed(op.result, MemRefType)
    module, declaration = cx.symbol(name)
    op.check(declaration.name == GLOBAL.name, f"{name} is not a memref.global")
    check_type(op, op.result, declaration.attribute("type", TypeAttr).type)
    for attribute in declaration.attributes:
        if attribute not in GLOBAL.attributes and "." not in attribute:
            raise cx.unsupported(f"the attribute '{attribute}' of {name}")
    if not admits_row_major(type, cells.sizes_from(cx, type, ())):
        raise cx.unsupported(f"a global with the layout of {type}")
    if not declaration.is_set("constant"):
        return cx.mutable_global(name, type)
    tables = cx.state(_Constants).tables
    if declaration not in tables:
        with cx.outermost():
            tables[declaration] = _constant(cx, declaration, SymbolAttr((*module.path, name.path[-1])), type)
    return tables[declaration]
