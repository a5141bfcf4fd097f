"""The prover's model of one function, and the names by which answers refer to its parts."""

from __future__ import annotations

from collections.abc import Collection

from semantics.core.program import Function, Origin, Passing
from verifier.analysis.model import Op
from verifier.polyhedral.context import Context
from verifier.polyhedral.model import Model
from verifier.polyhedral.scopes import Allocation
from verifier.proof.obligations import defined_model


def model_of(function: Function, observed: Collection[str], overlapping: frozenset[str]) -> Model:
    """Its context holds the sizes on which the function is defined."""
    context = Context()
    return defined_model(
        function, observed, lambda program: Model(program, context, overlapping=overlapping)
    )[0]


def memref_keys(function: Function) -> frozenset[str]:
    return frozenset(each.key for each in function.parameters if each.passing is Passing.MEMREF)


def op_of(origin: Origin) -> Op:
    return Op(origin.op, origin.line, origin.column)


def name_of(allocation: Allocation) -> str:
    if allocation.variable.name or allocation.site is None:
        return allocation.variable.name
    return f"the buffer of {allocation.site.statement.origin}"
