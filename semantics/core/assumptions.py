"""What `--assume` means, as a change to a pair of core functions."""

from __future__ import annotations

from dataclasses import replace

from semantics.core.expressions import Var, at_most
from semantics.core.pair import Pair
from semantics.core.program import Apply, Block, Fault, Function, Inspect, Property, Require, Statement
from semantics.core.traversal import walk, with_blocks
from semantics.core.types import Array, Complex, Float

_FAST_MATH = {"reassoc": {"reassoc", "nsz"}, "contract": {"contract"}, "nnan": {"nnan"}, "ninf": {"ninf"}}
_WITHOUT_FAST_MATH = frozenset({"poison", "select", "bitcast", "sitofp", "uitofp", "fptosi", "fptoui"})


def assume(pair: Pair, names: frozenset[str]) -> Pair:
    """Fast-math names flag the float arithmetic of *before*; `nsz` alone only changes what is observed."""
    before = pair.before
    if flags := frozenset(flag for name in names for flag in _FAST_MATH.get(name, ())):
        before = replace(before, body=_flagged(before.body, flags))
    if "nonempty" in names:
        before = _nonempty(before)
    return replace(
        pair,
        before=before,
        no_alias=pair.no_alias or "no-alias" in names,
        signed_zeros=pair.signed_zeros and names.isdisjoint({"nsz", "reassoc"}),
    )


def relevant_assumptions(pair: Pair) -> list[str]:
    """The assumptions that would change something, the mildest first."""
    applied = [
        each for side in (pair.before, pair.after) for each in walk(side.body) if isinstance(each, Apply)
    ]
    used = {each.primitive for each in applied if each.operands and isinstance(each.operands[-1].type, Float)}
    shown = (*pair.before.body.results, *(each.variable for each in pair.observed()))
    elements = (each.type.element if isinstance(each.type, Array) else each.type for each in shown)
    has_floats = bool(used) or any(isinstance(each, Float | Complex) for each in elements)
    relevant = {
        "no-alias": bool(pair.overlapping()),
        "nonempty": any(None in each.shape for each in pair.before.parameters),
        "nsz": has_floats and pair.signed_zeros,
        "reassoc": not used.isdisjoint({"addf", "subf", "mulf", "fma"}),
        "contract": "fma" in used or any("contract" in each.flags for each in applied),
        "nnan": bool(used),
        "ninf": bool(used),
    }
    return [name for name, matters in relevant.items() if matters]


def _flagged(block: Block, flags: frozenset[str]) -> Block:
    def flag(statement: Statement) -> Statement:
        if not isinstance(statement, Apply):
            return with_blocks(statement, lambda inner: _flagged(inner, flags))
        if statement.primitive in _WITHOUT_FAST_MATH or not isinstance(statement.operands[0].type, Float):
            return statement
        return replace(statement, flags=statement.flags | flags)

    return Block(tuple(map(flag, block.statements)), block.results)


def _nonempty(function: Function) -> Function:
    prologue: list[Statement] = []
    for parameter in function.parameters:
        for dimension, static in enumerate(parameter.shape):
            if static is None:
                size = Var()
                message = f"dim({parameter.key}, {dimension}) is 0"
                prologue.append(Inspect(function.origin, size, parameter.variable, Property.SIZE, dimension))
                prologue.append(Require(function.origin, at_most(1, size), Fault.EXCLUDED, message))
    return replace(function, body=Block((*prologue, *function.body.statements), function.body.results))
