"""One module or package per dialect, and what such a module needs to define an op."""

from semantics.definition import Definition, Lowered, op, terminator, unsupported
from semantics.lowering import Lowering
from semantics.representation import core_type, element_type, shape_of
from semantics.syntax.ir import Operation, Region, Value
from semantics.syntax.reader import Reader

__all__ = [
    "Definition",
    "Lowered",
    "Lowering",
    "Operation",
    "Reader",
    "Region",
    "Value",
    "core_type",
    "element_type",
    "op",
    "shape_of",
    "terminator",
    "unsupported",
]
