"""Turns an innermost loop into a Python function, for iterations that depend on each other.

The function knows only the ordinary case: no poison and no fault. When it meets anything else it undoes that
iteration's stores and stops, and the stepper goes on from there. Its text holds nothing of the input but
integers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from semantics.core.expressions import Expr, Term, Var
from semantics.core.program import Apply, Block, Constant, If, Let, Load, Loop, Require, Statement, Store
from semantics.core.traversal import results, walk
from semantics.core.types import INDEX, Array, Complex, Float, Int, holds_arrays
from semantics.interpreter.primitives import from_bits
from semantics.interpreter.stepper import Stepper, operate
from semantics.interpreter.varying import RetreatError
from semantics.interpreter.views import Reference

_ITERATIONS_BETWEEN_CHECKS = 1000
_MOST_STATEMENTS = 500
_MOST_BRANCHES = 20
"""Python limits the depth of indentation."""

_TEMPLATE = """
def run(span, given):
    [{given}] = given
    done, undo = 0, []
    try:
        for {counter} in span:
            {body}
            [{carried}] = [{passed}]
            done += 1
            undo.clear()
    except RetreatError:
        for cells, position, old in reversed(undo):
            cells[position] = old
    return done, [{carried}]
"""


@dataclass(frozen=True, slots=True)
class Translation:
    loop: Loop
    function: Callable[[range, Sequence[Any]], tuple[int, list[Any]]]
    scalars: tuple[Var, ...]
    """The values that it takes from outside, and those that the loop carries."""
    arrays: dict[Var, bool]
    """Each array that it accesses, and whether it may store to it."""

    def run(self, machine: Stepper, span: range) -> int:
        """Runs the first iterations along the last axis, and says how many."""
        values, cells = machine.values, []
        for variable, stores in self.arrays.items():
            array: Reference = values[variable]
            buffer = array.buffer
            if buffer.freed or array.width or (stores and (buffer.read_only or buffer.writes)):
                return 0
            cells += [buffer.values, buffer.poison, array.position(()), *array.sizes, *array.strides]
        done = 0
        while part := span[done : done + _ITERATIONS_BETWEEN_CHECKS]:
            scalars = [values[each] for each in self.scalars]
            if any(each is None for each in scalars):
                break
            count, carried = self.function(part, scalars + cells)
            values.update(zip(self.loop.carried, carried, strict=True))
            done += count
            machine.steps += count * (len(self.loop.body.statements) or 1)
            if machine.steps > machine.next_check:
                machine.check_budget()
            if count < len(part):
                break
        return done


def translated(machine: Stepper, loop: Loop) -> Translation | None:
    """`None` unless the body only computes with scalars, loads and stores."""
    statements = list(walk(loop.body))
    if (
        len(statements) > _MOST_STATEMENTS
        or sum(isinstance(each, If) for each in statements) > _MOST_BRANCHES
    ):
        return None
    defined = [result for each in statements for result in results(each)]
    if any(isinstance(each.type, Array) for each in (*defined, *loop.carried)):
        return None
    if not all(_is_plain(machine, each) for each in statements):
        return None
    writer, counter = _Writer(machine), loop.axes[-1].variable
    parts = {
        "body": "\n            ".join(writer.block(loop.body)),
        "counter": writer.name(counter),
        "carried": writer.names(loop.carried),
        "passed": writer.names(loop.body.results),
    }
    inner = {counter, *defined, *writer.arrays}
    scalars = tuple(each for each in writer.variables if each not in inner)
    given = [*map(writer.name, scalars), *(part for each in writer.arrays for part in writer.parts(each))]
    try:
        exec(_TEMPLATE.format(given=", ".join(given), **parts), writer.namespace)
    except (SyntaxError, RecursionError):  # An expression is nested more deeply than Python allows.
        return None
    return Translation(loop, writer.namespace["run"], scalars, writer.arrays)


def _is_plain(machine: Stepper, statement: Statement) -> bool:
    match statement:
        case Apply():
            return not machine.operation(statement).noted
        case Load() | Store():
            return not holds_arrays(statement.array.type)
    return isinstance(statement, Constant | Let | Require | If)


def _fitting(value: int) -> int:
    if not INDEX.lowest <= value <= INDEX.highest:
        raise RetreatError
    return value


class _Writer:
    def __init__(self, machine: Stepper) -> None:
        self._machine = machine
        self.variables: dict[Var, str] = {}
        self.arrays: dict[Var, bool] = {}
        self.namespace: dict[str, Any] = {"RetreatError": RetreatError, "fitting": _fitting}

    def name(self, variable: Var) -> str:
        return self.variables.setdefault(variable, f"v{len(self.variables)}")

    def names(self, variables: Sequence[Var]) -> str:
        return ", ".join(map(self.name, variables))

    def parts(self, array: Var) -> list[str]:
        dimensions = [f"{kind}{at}" for kind in ("size", "stride") for at in range(array.array.rank)]
        return [f"{self.name(array)}_{part}" for part in ("cells", "poison", "start", *dimensions)]

    def _held(self, value: object) -> str:
        name = f"k{len(self.namespace)}"
        self.namespace[name] = value
        return name

    def _expression(self, expression: Expr, *, affine: bool = False) -> str:
        if isinstance(expression, Var):
            return self.name(expression)
        if isinstance(expression, Term):
            left, right = (
                self._expression(each, affine=affine) for each in (expression.left, expression.right)
            )
            if expression.operator in ("+", "*"):
                text = f"({left} {expression.operator} {right})"
            else:
                text = f"{self._held(operate)}({self._held(expression.operator)}, {left}, {right})"
        else:
            text = f"({expression:d})"
        return f"fitting({text})" if affine else text

    def block(self, block: Block) -> Iterator[str]:
        for statement in block.statements:
            yield from self._statement(statement)

    def _statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Constant(result=result, value=bits):
                yield f"{self.name(result)} = {self._held(from_bits(result.type, bits))}"
            case Apply(result=result, operands=operands):
                operation = self._machine.operation(statement)
                yield f"{self.name(result)} = {self._held(operation.meaning.scalar)}({self.names(operands)})"
                yield f"if {self.name(result)} is None: raise RetreatError"
                if operation.licence:
                    yield f"{self._held(self._machine.notes.chose)}({self._held(operation.licence)})"
            case Let(result=result, value=value, affine=affine):
                assert isinstance(result.type, Int)
                wrap = self._held(result.type.wrap)
                yield f"{self.name(result)} = {wrap}({self._expression(value, affine=affine)})"
            case Require(condition=condition):
                yield f"if not {self._expression(condition)}: raise RetreatError"
            case Load() | Store():
                yield from self._access(statement)
            case If(_, condition, then, otherwise, merged):
                for head, arm in ((f"if {self._expression(condition)}:", then), ("else:", otherwise)):
                    yield head
                    lines = (*self.block(arm), f"[{self.names(merged)}] = [{self.names(arm.results)}]")
                    yield from (f"    {line}" for line in lines)

    def _access(self, access: Load | Store) -> Iterator[str]:
        self.arrays[access.array] = self.arrays.get(access.array, False) or isinstance(access, Store)
        cells, poison, start, *dimensions = self.parts(access.array)
        yield f"position = {start}"
        for at, subscript in enumerate(access.index):
            yield f"subscript = {self._expression(subscript)}"
            yield f"if not 0 <= subscript < {dimensions[at]}: raise RetreatError"
            yield f"position += subscript * {dimensions[len(access.index) + at]}"
        yield f"if not 0 <= position < len({cells}): raise RetreatError"
        is_poison = f"{poison} is not None and {poison}[position]"
        if isinstance(access, Load):
            yield f"if {is_poison}: raise RetreatError"
            convert = "" if isinstance(access.result.type, Float | Complex) else "int"
            yield f"{self.name(access.result)} = {convert}({cells}[position])"
            return
        yield f"undo.append(({cells}, position, {cells}[position]))"
        yield f"{cells}[position] = {self.name(access.value)}"
        yield f"if {is_poison}: undo.append(({poison}, position, True)); {poison}[position] = False"
