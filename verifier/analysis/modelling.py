"""The prover's model of one function, and the names by which answers refer to its parts."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from semantics.core.program import Block, Fault, Function, Loop, Origin, Passing, Statement
from semantics.core.traversal import walk, with_blocks
from verifier.analysis.model import Op
from verifier.polyhedral.context import Context
from verifier.polyhedral.model import Model
from verifier.polyhedral.scopes import Allocation
from verifier.proof.obligations import UndefinedSourceError, defined_model


def model_of(function: Function, observed: Collection[str], overlapping: frozenset[str]) -> Model:
    """Its context holds the sizes on which the function is defined."""
    context = Context()
    return defined_model(
        function, observed, lambda program: Model(program, context, overlapping=overlapping)
    )[0]


def model_despite_races(function: Function) -> Model:
    """The model with the arguments apart. Whether a parallel loop races is asked here, and not assumed."""
    in_order = replace(function, body=_in_order(function.body))
    try:
        model = model_of(function, (), frozenset())
    except UndefinedSourceError as error:
        if error.hazard.fault is not Fault.RACE:
            raise
        return model_of(in_order, (), frozenset())
    loops = (each for each in walk(function.body) if isinstance(each, Loop))
    if any(axis.parallel for loop in loops for axis in loop.axes) and (sizes := model.context.describe()):
        wider = model_of(in_order, (), frozenset())
        # The first model is the sharper one: it knows which overlaps of arguments would be races.
        return model if wider.context.describe() == sizes else wider
    return model


def _in_order(block: Block) -> Block:
    def ordered(statement: Statement) -> Statement:
        if isinstance(statement, Loop):
            statement = replace(
                statement, axes=tuple(replace(each, parallel=False) for each in statement.axes)
            )
        return with_blocks(statement, _in_order)

    return Block(tuple(map(ordered, block.statements)), block.results)


def memref_keys(function: Function) -> frozenset[str]:
    return frozenset(each.key for each in function.parameters if each.passing is Passing.MEMREF)


def op_of(origin: Origin) -> Op:
    return Op(origin.op, origin.line, origin.column)


def name_of(allocation: Allocation) -> str:
    if allocation.variable.name or allocation.site is None:
        return allocation.variable.name
    return f"the buffer of {allocation.site.statement.origin}"
