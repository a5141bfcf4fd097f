"""Elements as bit patterns."""

from __future__ import annotations

from semantics.core import types as core
from semantics.core.expressions import Var
from semantics.core.program import UnsupportedError
from semantics.dialects import Lowering, Operation, core_type
from semantics.syntax.types import FloatType, IndexType, IntegerType, Type


def bit_width(op: Operation, element: Type) -> int:
    op.check(isinstance(element, IntegerType | IndexType | FloatType), f"{element} is no integer or float")
    number = core_type(element)
    if not isinstance(number, core.Int | core.Float):
        raise UnsupportedError(f"the bits of {element} are not modelled")
    return number.width


def reinterpreted(cx: Lowering, scalar: Var, type: core.Type) -> Var:
    """The number of another type with the same bits."""
    return scalar if scalar.type == type else cx.apply("bitcast", scalar, type=type)
