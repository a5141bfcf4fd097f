"""Rewrites of a core function that show how much of its result is left to the implementation."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from random import Random

from semantics.core.expressions import Var
from semantics.core.numbers import float_bits
from semantics.core.primitives import LICENCE_FLAGS, PRIMITIVES
from semantics.core.program import Apply, Block, Constant, Fault, Function, Require, Statement
from semantics.core.traversal import with_blocks
from semantics.core.types import BOOL, INDEX, Float, Int, Type

_ROUNDING = frozenset({"addf", "subf", "mulf", "divf", "remf", "fma", "sqrt", "convertf", "sitofp", "uitofp"})
_SEE_SIGN_OF_ZERO = frozenset({"divf", "copysign", "atan2", "powf", "fpowi", "rsqrt"})


class _Emitter:
    """Collects the statements that replace one `Apply`. They begin by computing `value` as it did."""

    def __init__(self, statement: Apply, kind: Float) -> None:
        self.statement = statement
        self.kind = kind
        self.value = Var(kind)
        self.statements: list[Statement] = [replace(statement, result=self.value)]

    @property
    def inexact(self) -> bool:
        return PRIMITIVES[self.statement.primitive].inexact

    @property
    def rounds(self) -> bool:
        return self.inexact or self.statement.primitive in _ROUNDING

    @property
    def float_operands(self) -> list[Var]:
        return [each for each in self.statement.operands if isinstance(each.type, Float)]

    def apply(self, primitive: str, *operands: Var, to: Type | None = None) -> Var:
        result = Var(to or operands[-1].type)
        self.statements.append(Apply(self.statement.origin, result, primitive, operands))
        return result

    def constant(self, kind: Type, value: float) -> Var:
        result = Var(kind)
        bits = float_bits(kind, value) if isinstance(kind, Float) else int(value)
        self.statements.append(Constant(self.statement.origin, result, bits))
        return result

    def is_zero(self, value: Var) -> Var:
        return self.apply("oeq", value, self.constant(value.type, 0), to=BOOL)

    def require(self, condition: Var) -> None:
        self.statements.append(Require(self.statement.origin, condition, Fault.EXCLUDED, "a probe failed"))

    def require_below(self, value: Var, bound: float) -> None:
        self.require(self.apply("olt", self.apply("absf", value), self.constant(value.type, bound), to=BOOL))


def _rewritten(function: Function, rule: Callable[[_Emitter], Var | None]) -> Function:
    """`rule` gives the variable that stands for the result of a float primitive, or `None` to keep it."""

    def expansion(statement: Statement) -> list[Statement]:
        if not (isinstance(statement, Apply) and isinstance(statement.result.type, Float)):
            return [with_blocks(statement, block)]
        emitter = _Emitter(statement, statement.result.type)
        outcome = rule(emitter)
        if outcome is None:
            return [statement]
        return [
            replace(each, result=statement.result)
            if isinstance(each, Apply) and each.result is outcome
            else each
            for each in emitter.statements
        ]

    def block(old: Block) -> Block:
        return Block(tuple(new for each in old.statements for new in expansion(each)), old.results)

    return replace(function, body=block(function.body))


def tainted(function: Function, *, licensed: bool) -> Function:
    """Gives poison in place of every value that an implementation may choose.

    Inexact primitives have a choice, as has `maxnumf` on zeros, and if `licensed`, what has fast-math flags.
    """

    def rule(emit: _Emitter) -> Var | None:
        flags = emit.statement.flags & LICENCE_FLAGS if licensed else frozenset()
        if emit.inexact or (emit.rounds and flags - {"nsz"}):
            return emit.apply("poison", to=emit.kind)
        if "nsz" not in flags and emit.statement.primitive in ("maxnumf", "minnumf"):
            zeros = emit.apply("andi", *map(emit.is_zero, emit.statement.operands))
            return emit.apply("select", zeros, emit.apply("poison", to=emit.kind), emit.value)
        if "nsz" not in flags:
            return None
        outcome = emit.value
        watched = emit.float_operands if emit.statement.primitive in _SEE_SIGN_OF_ZERO else []
        for value in (emit.value, *watched):
            outcome = emit.apply("select", emit.is_zero(value), emit.apply("poison", to=emit.kind), outcome)
        return outcome

    return _rewritten(function, rule)


def exact_only(function: Function) -> Function:
    """Is undefined unless every float operation works on small integers, where none of them rounds."""

    def rule(emit: _Emitter) -> Var | None:
        if not (emit.rounds or emit.statement.primitive == "copysign"):
            return None
        if emit.inexact or emit.statement.primitive in ("sqrt", "copysign"):
            emit.require(emit.constant(BOOL, 0))
        for value in (*emit.float_operands, emit.value):
            assert isinstance(value.type, Float)
            emit.require(emit.apply("oeq", emit.apply("floor", value), value, to=BOOL))
            emit.require_below(value, 2.0**value.type.precision)
        return emit.apply("mulf", emit.value, emit.constant(emit.kind, 1))

    return _rewritten(function, rule)


def perturbed(function: Function, seed: int, *, licensed: bool) -> Function:
    """Moves the results of inexact primitives, and if `licensed` of all that round, beyond their error.

    Seed 0 moves every result away from zero and seed 1 towards it, which bounds the error of long sums. With
    any other seed the direction is a hash of the operands. This is Monte Carlo arithmetic (Parker, 1997).
    A `licensed` function becomes undefined on infinities and NaN, which a licence can make or avoid at will.
    """
    random = Random(seed)

    def rule(emit: _Emitter) -> Var | None:
        if not (emit.inexact or (licensed and emit.rounds)):
            return None
        precision = emit.kind.precision
        if emit.inexact:
            relative, absolute = 2.0 ** -math.ceil(0.7 * precision), 2.0 ** (1 - precision)
        else:
            relative, absolute = 2.0 ** (2 - precision), smallest_normal(emit.kind)
        sign = emit.constant(emit.kind, 1 - 2 * seed) if seed < 2 else _hashed_sign(emit, random)
        error = emit.apply("mulf", emit.value, emit.constant(emit.kind, relative))
        error = emit.apply("mulf", emit.apply("addf", error, emit.constant(emit.kind, absolute)), sign)
        moved = emit.apply("addf", emit.value, error)
        if licensed:
            emit.require_below(emit.value, math.inf)
            return moved
        infinite = emit.apply(
            "oeq", emit.apply("absf", emit.value), emit.constant(emit.kind, math.inf), to=BOOL
        )
        return emit.apply("select", emit.apply("ori", emit.is_zero(emit.value), infinite), emit.value, moved)

    return _rewritten(function, rule)


def _hashed_sign(emit: _Emitter, random: Random) -> Var:
    mixed = emit.constant(INDEX, random.getrandbits(63))
    for value in (*emit.float_operands, emit.value):
        assert isinstance(value.type, Float)
        bits = emit.apply("bitcast", value, to=Int(value.type.width))
        bits = bits if bits.type == INDEX else emit.apply("extui", bits, to=INDEX)
        mixed = emit.apply(
            "muli", emit.apply("xori", mixed, bits), emit.constant(INDEX, random.getrandbits(63) | 1)
        )
    negative = emit.apply("slt", mixed, emit.constant(INDEX, 0), to=BOOL)
    return emit.apply("select", negative, emit.constant(emit.kind, -1), emit.constant(emit.kind, 1))


def smallest_normal(kind: Float) -> float:
    return 2.0 ** (2 - (1 << kind.exponent_bits - 1))
