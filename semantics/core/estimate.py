"""Guesses, made without running a function, at how long a run of it takes."""

from __future__ import annotations

import math

from semantics.core.expressions import Expr, Var, substitute
from semantics.core.program import Axis, Block, Constant, Function, If, Let, Loop, While
from semantics.core.traversal import blocks


def least_steps(function: Function) -> int:
    """Counts one iteration for a loop whose bounds are not constant, and the cheaper arm of a branch."""
    constants: dict[Var, Expr] = {}

    def trips(axis: Axis) -> int:
        match [substitute(each, constants) for each in (axis.upper - axis.lower, axis.step)]:
            case int(extent), int(step) if step > 0:
                return max(0, -(-extent // step))
        return 1

    def steps(block: Block) -> int:
        total = len(block.statements) + 1
        for statement in block.statements:
            match statement:
                case Constant():
                    constants[statement.result] = statement.value
                case Let() if isinstance(value := substitute(statement.value, constants), int):
                    constants[statement.result] = value
                case Loop():
                    total += math.prod(map(trips, statement.axes)) * steps(statement.body)
                case While():
                    total += steps(statement.body)
                case If():
                    total += min(steps(statement.then), steps(statement.otherwise))
        return total

    return steps(function.body)


def deepest_nest(block: Block) -> int:
    """The most loop axes around any one statement."""
    depths = (
        deepest_nest(inner) + (len(each.axes) if isinstance(each, Loop) else isinstance(each, While))
        for each in block.statements
        for inner in blocks(each)
    )
    return max(depths, default=0)
