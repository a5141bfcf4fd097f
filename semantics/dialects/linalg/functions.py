"""The bodies of named ops, made of the functions that MLIR's OpDSL defines for every kind of number."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from semantics.core.expressions import Var
from semantics.core.types import BOOL, F64, Complex, Float, Int, Opaque, Type
from semantics.dialects import Operation, core_type
from semantics.dialects.arith.scalars import binary, resize
from semantics.dialects.complex import add, from_parts, multiply, parts, subtract
from semantics.dialects.linalg.structured import Body, Iteration, cell_type, region_body
from semantics.syntax.types import INDEX_TYPE, IntegerType


@dataclass(frozen=True, slots=True)
class _Binary:
    """The primitive for each kind of operand, where MLIR has one."""

    floats: str | None
    integers: str | None
    booleans: str | None


_BINARY: Mapping[str, _Binary] = {
    "add": _Binary("addf", "addi", "ori"),
    "sub": _Binary("subf", "subi", None),
    "mul": _Binary("mulf", "muli", "andi"),
    "div": _Binary("divf", "divsi", None),
    "div_unsigned": _Binary(None, "divui", None),
    "max_signed": _Binary("maximumf", "maxsi", "maxsi"),
    "min_signed": _Binary("minimumf", "minsi", "minsi"),
    "max_unsigned": _Binary("maximumf", "maxui", "maxui"),
    "min_unsigned": _Binary("minimumf", "minui", "minui"),
    "powf": _Binary("powf", None, None),
}
_COMPLEX = {"add": add, "sub": subtract, "mul": multiply}
_UNARY = """
    exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf
    sin cos tan acos acosh asin asinh atan atanh log10 log1p log2
"""
ARITY: Mapping[str, int] = {**dict.fromkeys(_UNARY.split(), 1), **dict.fromkeys(_BINARY, 2), "select": 3}


class Scalars:
    """Arithmetic on the cells of one iteration. Operand -1 is the output."""

    def __init__(self, iteration: Iteration, signed: bool) -> None:
        self.iteration = iteration
        self.cx = iteration.cx
        self.read = iteration.read
        self.output = core_type(cell_type(iteration.op["outs"]))
        self._signed = signed

    def cast(self, position: int) -> Var:
        """An input in the type of the output."""
        op = self.iteration.op
        source, target = cell_type(op.operands[position]), cell_type(op["outs"])
        if source != target and (target == INDEX_TYPE or _has_sign(source) or _has_sign(target)):
            raise op.error(f"{source} cannot be cast to {target}")
        return self.convert(self.read(position), self.output, self._signed or source == INDEX_TYPE)

    def convert(self, value: Var, target: Type, signed: bool = True) -> Var:
        cx = self.cx
        match value.type, target:
            case source, _ if source == target:
                return value
            case Int(), Int() as integer:
                return resize(cx, value, integer, signed)
            case Int(), Float():
                return cx.apply("sitofp" if signed else "uitofp", value, type=target)
            case Float(), Int():
                return cx.apply("fptosi" if signed else "fptoui", value, type=target)
            case Float(), Float():
                return cx.apply("convertf", value, type=target)
            case Int() | Float(), Complex(part):
                return from_parts(cx, self.convert(value, part, signed), cx.constant(part, 0))
            case Complex(), Complex(part):
                return from_parts(cx, *[self.convert(each, part) for each in parts(cx, value)])
        raise self._misfit("a cast", value.type, target)

    def call(self, function: str, *operands: Var) -> Var:
        output = cell_type(self.iteration.op["outs"])
        if function != "select" and (output == INDEX_TYPE or _has_sign(output)):
            raise self.cx.op.error(f"'{function}' is not defined on {output}")
        match function, operands, [each.type for each in operands]:
            case "select", _, [condition, one, other] if condition == BOOL and one == other:
                return self.cx.apply("select", *operands)
            case "reciprocal", [value], [Float() as type]:
                return self.cx.apply("divf", self.cx.constant(type, 1), value)
            case "square", [value], [Float()]:
                return self.cx.apply("mulf", value, value)
            case _, [value], [Float()]:
                return self.cx.apply("absf" if function == "abs" else function, value)
            case _, [left, right], [Complex() as one, other] if one == other and function in _COMPLEX:
                return _COMPLEX[function](self.cx, left, right)
            case _, [left, right], [one, other] if one == other and (name := _primitive(function, one)):
                return binary(self.cx, name, left, right)
            case "div", _, [Complex(), Complex()]:
                raise self.cx.unsupported("complex division")
        raise self._misfit(f"'{function}'", *[each.type for each in operands])

    def _misfit(self, what: str, *types: Type) -> Exception:
        spelled = " and ".join(map(str, types))
        if any(isinstance(type, Opaque) for type in types):
            return self.cx.unsupported(f"{what} on {spelled}")
        return self.cx.op.error(f"{what} is not defined on {spelled}")


def _has_sign(type: object) -> bool:
    return isinstance(type, IntegerType) and bool(type.signedness)


def _primitive(function: str, type: Type) -> str | None:
    row = _BINARY[function]
    match type:
        case Float():
            return row.floats
        case Int(width):
            return row.booleans if width == 1 else row.integers
    return None


Formula = Callable[[Scalars], Var]


def named_body(op: Operation, formula: Formula, *, signed: bool = True) -> Body:
    """In generic form a named op carries its body as a region, and that is what MLIR runs."""

    def body(iteration: Iteration) -> list[Var]:
        scalars = Scalars(iteration, signed)
        value = formula(scalars)
        if value.type != scalars.output:
            raise op.error(f"it computes {value.type}, but its output holds {scalars.output}")
        return [value]

    return region_body if op.regions else body


def unchanged(s: Scalars) -> Var:
    return s.read(0)


def converted(s: Scalars) -> Var:
    return s.cast(0)


def mapped(function: str, *, casting: bool = False) -> Formula:
    return lambda s: s.call(function, *map(s.cast if casting else s.read, range(ARITY[function])))


def accumulated(function: str) -> Formula:
    return lambda s: s.call(function, s.read(-1), s.cast(0))


def multiply_add(s: Scalars) -> Var:
    product = s.call("mul", s.cast(0), s.cast(1))
    return s.call("add", s.read(-1), product)


def quantized_multiply_add(s: Scalars) -> Var:
    """The third and fourth inputs are the zero points of the first two."""
    left, right = (s.call("sub", s.cast(at), s.cast(at + 2)) for at in (0, 1))
    return s.call("add", s.read(-1), s.call("mul", left, right))


def soft_plus(s: Scalars) -> Var:
    return s.call("log", s.call("add", s.cx.constant(s.output, 1), s.call("exp", s.cast(0))))


def random_number(s: Scalars) -> Var:
    """One step of a linear congruential generator for each subscript, scaled to the range given."""
    low, high, state = s.read(0), s.read(1), s.read(2)
    word = Int(32)
    for counter in s.iteration.counters:
        mixed = s.call("add", s.convert(counter, word), state)
        state = s.call(
            "add", s.call("mul", mixed, s.cx.constant(word, 1103515245)), s.cx.constant(word, 12345)
        )
    shifted = s.call("add", s.cx.constant(F64, 2147483647), s.convert(state, F64))
    scale = s.call("mul", s.call("sub", high, low), s.cx.constant(F64, 2.3283064e-10))
    return s.convert(s.call("add", s.call("mul", shifted, scale), low), s.output)
