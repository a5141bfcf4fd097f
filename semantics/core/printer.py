"""Core as text, for people who debug a lowering or a proof."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from enum import Enum

from semantics.core.expressions import Term, Var
from semantics.core.program import Axis, Block, Function, If, Loop, Statement, Table, ViewAxis, While
from semantics.core.traversal import blocks, results

_SHOWN_APART = frozenset({"origin", "result", "results"})


def show(function: Function) -> str:
    printer = _Printer()
    parameters = ", ".join(
        f"{printer.text(each.variable)}: {each.key} {each.spelling}" for each in function.parameters
    )
    return "\n".join([f"function {function.name}({parameters})", *printer.block(function.body, "  ")])


class _Printer:
    def __init__(self) -> None:
        self._names: dict[Var, str] = {}
        self._taken: Counter[str] = Counter()

    def text(self, part: object) -> str:
        match part:
            case Var():
                return self._names.get(part) or self._name(part)
            case Term(operator, left, right):
                return f"({self.text(left)} {operator} {self.text(right)})"
            case Axis(variable, lower, upper, step, parallel):
                bounds = f"{self.text(lower)} to {self.text(upper)} step {self.text(step)}"
                return f"{'parallel ' * parallel}{self.text(variable)} = {bounds}"
            case ViewAxis(size, source, stride):
                return f"{self.text(size)} along {source} by {self.text(stride)}"
            case tuple():
                return f"[{', '.join(map(self.text, part))}]"
            case frozenset():
                return ",".join(sorted(part))
            case Enum():
                return part.name.lower()
        return str(part)

    def _name(self, variable: Var) -> str:
        base = variable.name or "t"
        self._taken[base] += 1
        self._names[variable] = (
            base if variable.name and self._taken[base] == 1 else f"{base}.{self._taken[base]}"
        )
        return self._names[variable]

    def block(self, block: Block, indent: str) -> Iterator[str]:
        for statement in block.statements:
            defined = ", ".join(f"{self.text(each)}: {each.type}" for each in results(statement))
            words = filter(
                None, [defined and f"{defined} =", type(statement).__name__, self._operands(statement)]
            )
            yield f"{indent}{' '.join(words)}  // {statement.origin}"
            for position, inner in enumerate(blocks(statement)):
                if position and (inner.statements or inner.results):
                    yield f"{indent}else"
                yield from self.block(inner, indent + "  ")
        if block.results:
            yield f"{indent}yield {self.text(block.results)}"

    def _operands(self, statement: Statement) -> str:
        match statement:
            case Loop() | While():
                carried = f" {self.text(statement.carried)} = {self.text(statement.initial)}"
                axes = self.text(statement.axes) if isinstance(statement, Loop) else ""
                return (axes + carried * bool(statement.carried)).strip()
            case If():
                return self.text(statement.condition)
            case Table():
                return f"{self.text(statement.shape)} {' '.join(str(statement.contents).split())[:60]}"
        values = [(each.name, getattr(statement, each.name)) for each in fields(statement)]
        shown = [(name, value) for name, value in values if name not in _SHOWN_APART and value is not None]
        return " ".join(
            filter(
                None, (name * value if isinstance(value, bool) else self.text(value) for name, value in shown)
            )
        )
