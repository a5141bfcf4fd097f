"""The checks of a function against its own type and its module, made whether or not it has changed."""

from __future__ import annotations

from semantics.dialects.func import callee_of, signature
from semantics.registry import definition_of
from semantics.symbols import Module
from semantics.syntax.attributes import SymbolAttr
from semantics.syntax.ir import Operation


def verify_function(function: Operation, module: Module) -> None:
    type = signature(function)
    blocks = function.region().blocks
    if blocks:
        fits = [each.type for each in blocks[0].arguments] == list(type.inputs)
        function.check(fits, "the arguments of its body do not fit its type")
    for block in blocks:
        function.check(block.operations, "one of its blocks is empty")
        last = block.operations[-1]
        definition = definition_of(last.name)
        if definition is not None and not definition.terminator and not definition.unsupported:
            raise last.error("a block must end with a terminator, such as return")
        if last.name == "func.return" and tuple(value.type for value in last.operands) != type.results:
            given = ", ".join(str(value.type) for value in last.operands)
            raise last.error(f"it returns ({given}), but the function has type {type}")
    for op in function.walk():
        if op.name == "func.call":
            callee_of(op, module)
        elif op.name == "memref.get_global":
            for reference in op.attributes.values():
                if isinstance(reference, SymbolAttr) and not module.may_define(reference):
                    raise op.error(f"{reference} is not defined")
