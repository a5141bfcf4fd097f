"""Conditions on the inputs, such as `dim(arg0, 0) % 8 == 0 and arg1 > 0`, in Python's syntax."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence

from semantics.core.builder import Builder
from semantics.core.expressions import (
    Expr,
    Var,
    all_of,
    any_of,
    at_most,
    below,
    equal,
    maximum,
    minimum,
    negation,
)
from semantics.core.program import Fault
from semantics.core.types import Array, Int
from semantics.errors import InputError

_MAX_LENGTH = 2000
_MAX_NODES = 400
_COMPARISONS: Mapping[type[ast.cmpop], Callable[[Expr, Expr], Expr]] = {
    ast.Eq: equal,
    ast.NotEq: lambda left, right: negation(equal(left, right)),
    ast.Lt: below,
    ast.LtE: at_most,
    ast.Gt: lambda left, right: below(right, left),
    ast.GtE: lambda left, right: at_most(right, left),
}


def require_where(builder: Builder, arguments: Sequence[Var], text: str) -> None:
    """Exclude the inputs on which the condition fails. Raises `InputError` if it cannot be read."""
    reader = _ConditionReader(builder, arguments, " ".join(text.split()))
    condition = reader.condition(parse_condition(text))
    builder.require(condition, Fault.EXCLUDED, f"the input does not satisfy {reader.text}")


def parse_condition(text: str) -> ast.expr:
    """Only the syntax, which does not depend on any function. Raises `InputError`."""
    text = " ".join(text.split())
    try:
        tree = ast.parse(text, mode="eval") if len(text) <= _MAX_LENGTH else None
    except SyntaxError as error:
        raise _error("this is not a condition", text, max(0, (error.offset or 1) - 1)) from None
    except (ValueError, RecursionError, MemoryError):
        raise _error("this is not a condition", text) from None
    if tree is None or sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > _MAX_NODES:
        raise _error(f"a condition is limited to {_MAX_LENGTH} characters and {_MAX_NODES} terms", text)
    return tree.body


def _error(message: str, text: str, offset: int = 0) -> InputError:
    return InputError(message, "--where", 1, offset + 1, text)


class _ConditionReader:
    def __init__(self, builder: Builder, arguments: Sequence[Var], text: str) -> None:
        self.builder = builder
        self.arguments = {f"arg{position}": each for position, each in enumerate(arguments)}
        self.text = text

    def error(self, message: str, offset: int = 0) -> InputError:
        return _error(message, self.text, offset)

    def condition(self, node: ast.expr) -> Expr:
        match node:
            case ast.BoolOp(operator, values):
                return (all_of if isinstance(operator, ast.And) else any_of)(*map(self.condition, values))
            case ast.UnaryOp(ast.Not(), operand):
                return negation(self.condition(operand))
            case ast.Compare(first, operators, rest) if all(type(each) in _COMPARISONS for each in operators):
                terms = [self.number(each) for each in (first, *rest)]
                links = zip(operators, terms, terms[1:], strict=False)
                return all_of(*[_COMPARISONS[type(operator)](left, right) for operator, left, right in links])
        raise self.error("expected a comparison", node.col_offset)

    def number(self, node: ast.expr) -> Expr:
        match node:
            case ast.Constant(int(value)):
                return int(value)
            case ast.Name(name):
                if not isinstance(self.argument(node).type, Int):
                    raise self.error(
                        f"{name} is not an integer; write a size as dim({name}, 0)", node.col_offset
                    )
                return self.argument(node)
            case ast.Call(ast.Name("dim"), [ast.Name(name) as array, ast.Constant(int(position))], []):
                variable = self.argument(array)
                if not isinstance(variable.type, Array) or position >= variable.type.rank:
                    raise self.error(f"{name} has no dimension {position}", node.col_offset)
                return self.builder.sizes(variable)[position]
            case ast.Call(ast.Name("min" | "max" as name), [_, *_] as terms, []):
                return (minimum if name == "min" else maximum)(*map(self.number, terms))
            case ast.UnaryOp(ast.USub(), operand):
                return -self.number(operand)
            case ast.BinOp(left, ast.Add(), right):
                return self.number(left) + self.number(right)
            case ast.BinOp(left, ast.Sub(), right):
                return self.number(left) - self.number(right)
            case ast.BinOp(left, ast.Mult(), right):
                return self.number(left) * self.number(right)
            case ast.BinOp(left, ast.FloorDiv() | ast.Mod() as operator, right):
                dividend, divisor = self.number(left), self.number(right)
                if isinstance(divisor, int) and divisor < 1:
                    raise self.error("a divisor must be positive", right.col_offset)
                self.builder.require(
                    at_most(1, divisor), Fault.EXCLUDED, "a divisor in --where is not positive"
                )
                return dividend % divisor if isinstance(operator, ast.Mod) else dividend // divisor
        raise self.error("expected integers, argN and dim(argN, k) with + - * // % min max", node.col_offset)

    def argument(self, node: ast.Name) -> Var:
        if node.id not in self.arguments:
            raise self.error(f"the function has no argument '{node.id}'", node.col_offset)
        return self.arguments[node.id]
