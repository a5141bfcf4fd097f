"""The func dialect. A callee with a body is inlined; a call to any other is an event."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from semantics.core.expressions import Var
from semantics.core.program import Effect
from semantics.dialects import Lowering, Operation, Reader, Value, op, terminator
from semantics.limits import MAX_LOWERED_OPS, MAX_NESTING
from semantics.symbols import Module
from semantics.syntax.attributes import (
    FALSE,
    ArrayAttr,
    Attribute,
    DictionaryAttr,
    StringAttr,
    SymbolAttr,
    TypeAttr,
)
from semantics.syntax.ir import Region
from semantics.syntax.reader import Argument
from semantics.syntax.types import FunctionType, Type

_READ_ONLY = (StringAttr("read"), StringAttr("none"))


@dataclass(frozen=True, slots=True)
class Activation:
    """Marks the lowering of a function's body."""

    function: Operation


def signature(function: Operation) -> FunctionType:
    type = function.attribute("function_type", TypeAttr).type
    if not isinstance(type, FunctionType):
        raise function.error("its type is not a function type")
    return type


def has_body(function: Operation) -> bool:
    return bool(function.regions and function.regions[0].blocks)


def argument_attribute(function: Operation, position: int, name: str) -> Attribute | None:
    given = function.items("arg_attrs", DictionaryAttr) if "arg_attrs" in function.attributes else []
    return given[position].get(name) if position < len(given) else None


def is_writable(function: Operation, position: int) -> bool:
    """Whether bufferization may overwrite an argument. The second name is that of releases before 15."""
    names = ("bufferization.writable", "linalg.inplaceable")
    return all(argument_attribute(function, position, name) != FALSE for name in names)


def _called_type(arguments: Sequence[Value], results: Sequence[Value]) -> FunctionType:
    return FunctionType(tuple(each.type for each in arguments), tuple(each.type for each in results))


def callee_of(call: Operation, module: Module) -> tuple[Module, Operation]:
    reference = call.attribute("callee", SymbolAttr)
    found = module.resolve(reference)
    if found is None or found[1].name != "func.func":
        raise call.error(f"there is no function {reference}")
    if _called_type(call.operands, call.results) != signature(found[1]):
        raise call.error(f"{reference} has type {signature(found[1])}")
    return found


def inlined_size(function: Operation, module: Module, known: dict[Operation, int], depth: int = 0) -> int:
    """The number of ops once the callees are inlined, as far as that can be done."""
    if function not in known and depth <= MAX_NESTING:
        known[function] = size = 0
        for each in function.walk():
            size += 1
            if each.name == "func.call":
                holder, callee = callee_of(each, module)
                size += inlined_size(callee, holder, known, depth + 1)
        known[function] = size
    return known.get(function, 0)


def lower_body(cx: Lowering, function: Operation, arguments: Sequence[Var]) -> list[Var]:
    start = len(cx.statements)
    with cx.providing(Activation(function)):
        results = cx.inline(function.region(), arguments, signature(function).results)
    cx.end_allocas(start, results)
    return results


def _read_function(reader: Reader, op: Operation) -> list[Type]:
    if reader.peek() in ("public", "private", "nested"):
        op.attributes["sym_visibility"] = StringAttr(reader.take())
    op.attributes["sym_name"] = StringAttr(reader.symbol())
    names: list[Argument] = []

    def annotated() -> tuple[Type, DictionaryAttr]:
        type, attributes = reader.type(), DictionaryAttr(tuple(sorted(reader.attribute_dict().items())))
        reader.skip_location()
        return type, attributes

    def parameter() -> tuple[Type, DictionaryAttr]:
        if reader.peek()[:1] == "%":
            names.append(reader.argument())
            reader.expect(":")
        return annotated()

    inputs, results = reader.delimited("(", parameter, ")"), []
    if reader.accept("->"):
        bracketed = reader.peek() == "("
        results = (
            reader.delimited("(", annotated, ")") if bracketed else [(reader.type(), DictionaryAttr(()))]
        )
    type = FunctionType(tuple(type for type, _ in inputs), tuple(type for type, _ in results))
    op.attributes["function_type"] = TypeAttr(type)
    for name, items in (("arg_attrs", inputs), ("res_attrs", results)):
        if any(attributes.entries for _, attributes in items):
            op.attributes[name] = ArrayAttr(tuple(attributes for _, attributes in items))
    if reader.accept("attributes"):
        op.attributes |= reader.attribute_dict()
    op.check(len(names) in (0, len(inputs)), "either all or none of its arguments must be named")
    defined = reader.peek() == "{"
    op.regions.append(reader.region(list(zip(names, type.inputs, strict=False))) if defined else Region())
    op.check(has_body(op) or not defined, "its body is empty")
    return []


def _upgrade_function(op: Operation) -> None:
    if "function_type" not in op.attributes and "type" in op.attributes:
        op.attributes["function_type"] = op.attributes.pop("type")


FUNCTION = op("func.func", _read_function, aliases="builtin.func", upgrade=_upgrade_function, isolated=True)(
    None
)
RETURN = terminator("func.return", aliases="std.return")


@op(
    "func.call",
    "$callee:symbol ( %arguments* ) attr-dict : functional-type",
    attributes="no_inline arg_attrs res_attrs",
    aliases="std.call",
)
def call(cx: Lowering, op: Operation) -> list[Var]:
    return _call(cx, op.attribute("callee", SymbolAttr), *callee_of(op, cx.module), op.operands)


def _call(
    cx: Lowering, reference: SymbolAttr, module: Module, callee: Operation, operands: Sequence[Value]
) -> list[Var]:
    type = signature(callee)
    if not has_body(callee):
        pure = cx.declared.effect_of(reference.path[-1]) is Effect.PURE
        accesses = [argument_attribute(callee, at, "bufferization.access") for at in range(len(type.inputs))]
        read_only = [at for at, access in enumerate(accesses) if access in _READ_ONLY]
        return cx.event(
            str(reference), Effect.PURE if pure else Effect.EXTERNAL, operands, type.results, read_only
        )
    if any(activation.function is callee for activation in cx.contexts(Activation)):
        raise cx.unsupported(f"the recursive call of {reference}")
    arguments, caller_module = cx.all(operands), cx.module
    cx.module = module
    results = lower_body(cx, callee, arguments)
    cx.module = caller_module
    return results


@dataclass(slots=True)
class _FunctionValues:
    named: dict[Var, tuple[SymbolAttr, Module, Operation]] = field(default_factory=dict)
    inlined: int = 0
    """The ops that indirect calls have added, which `inlined_size` cannot foresee."""


@op("func.constant", "attr-dict $value:symbol : type(result)")
def function_constant(cx: Lowering, op: Operation) -> Var:
    reference = op.attribute("value", SymbolAttr)
    module, function = cx.symbol(reference)
    fits = function.name == "func.func" and signature(function) == op.result.type
    op.check(fits, f"{reference} is not a function of type {op.result.type}")
    (value,) = cx.event(f"the address of {reference}", Effect.PURE, (), [op.result.type])
    cx.state(_FunctionValues).named[value] = reference, module, function
    return value


@op(
    "func.call_indirect",
    "%callee ( %arguments* ) attr-dict : type(callee)",
    attributes="arg_attrs res_attrs",
    infer=lambda op, _: op.typed(op["callee"], FunctionType).results,
    aliases="std.call_indirect",
)
def call_indirect(cx: Lowering, op: Operation) -> list[Var]:
    values, arguments = cx.state(_FunctionValues), op.groups["arguments"]
    op.check(op["callee"].type == _called_type(arguments, op.results), "it does not fit its callee's type")
    if (named := values.named.get(cx[op["callee"]])) is None:
        raise cx.unsupported("a call of a function that is chosen at run time")
    reference, module, callee = named
    values.inlined += inlined_size(callee, module, {})
    if values.inlined > MAX_LOWERED_OPS:
        raise cx.unsupported(f"inlining more than {MAX_LOWERED_OPS} ops")
    return _call(cx, reference, module, callee, arguments)
