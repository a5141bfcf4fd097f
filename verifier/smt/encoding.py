"""Turns a query into a z3 formula whose models are its failures, and solves it.

Each abstraction only adds models, so `unsat` is a proof at any level.
"""

from __future__ import annotations

import hashlib
from collections.abc import Container, Hashable, Sequence
from pathlib import Path
from typing import Any

import z3

from semantics.core.primitives import LICENCE_FLAGS, POISON_FLAGS, PRIMITIVES
from semantics.core.types import Complex, Float, Int, Scalar
from verifier.smt import scalars
from verifier.smt.query import Answer, Fails, Holds, Query, Undecided, model_key
from verifier.smt.scalars import Bits, Formula, is_nan, quiet_nan, width_of
from verifier.smt.terms import Term, reachable

_STEPS_PER_SECOND = 5_000_000
"""z3's resource count stops a search at the same point on every machine; the clock is only a backstop."""
_QUICK_STEPS = 100_000

_EITHER_ZERO = ("maxnumf", "minnumf")
_ANY_NAN = scalars.ROUNDS | {"maximumf", "minimumf", *_EITHER_ZERO}
"""Where these give a NaN, its sign and payload are open."""


def _shows_nan_bits(term: Term) -> bool:
    return term.primitive == "copysign" or (
        term.primitive == "bitcast" and isinstance(term.operands[0].type, Float)
    )


def _is_ieee(type: Scalar) -> bool:
    return isinstance(type, Float) and type.ieee


class Encoding:
    """`cuts` are terms to treat as variables. Unless `exact`, rounding arithmetic is uninterpreted."""

    def __init__(self, query: Query, cuts: Container[Term], *, exact: bool) -> None:
        self._query = query
        self._exact = exact
        self._order = reachable(query.roots, cuts)
        self._nan_bits_show = any(map(_shows_nan_bits, self._order))
        # An operation that only `before` has with a licence takes its strict meaning, which is one of those
        # allowed. Any other may give anything, as far as we know.
        self._loose = {
            (term.primitive, term.flags)
            for term in reachable([query.after, *query.given], cuts)
            if term.flags & LICENCE_FLAGS
        }
        self._functions = {
            term.name
            for term in self._order
            if term.primitive == "input" and any(each.value is None for each in term.operands)
        }
        self._symbols: dict[Hashable, Any] = {}
        self._values: dict[Term, Bits] = {}
        self._poison: dict[Term, Formula] = {}
        """Only for the terms that may be poison."""
        for term in self._order:
            if term in cuts:
                self._values[term] = self._unknown(term, (), width_of(term.type))
                if term.may_be_poison:
                    self._poison[term] = self._unknown((term, "poison"), (), 1) == 1
                continue
            self._values[term] = self._value(term)
            if term.may_be_poison:
                self._poison[term] = self._poisoned(term)

    def _unknown(self, name: Hashable, arguments: Sequence[Bits], width: int) -> Bits:
        key = (name, width, *[each.size() for each in arguments])
        if (symbol := self._symbols.get(key)) is None:
            sorts = [*[each.sort() for each in arguments], z3.BitVecSort(width)]
            symbol = self._symbols[key] = z3.Function(f"u{len(self._symbols)}", *sorts)
        return symbol(*arguments)

    def _uninterpreted(self, term: Term, role: str, width: int) -> Bits:
        """An unknown function of the operands, the same for every term that has this operation."""
        name: Hashable
        if term.primitive == "input":
            name = term.name
            if name not in self._functions:
                return self._unknown((role, name, term.operands, term.type), (), width)
        else:
            name = term.flags - POISON_FLAGS if role == "value" else term.flags
        arguments = [self._values[each] for each in term.operands]
        if not self._nan_bits_show:
            arguments = [_one_nan(each.type, self._values[each]) for each in term.operands]
        if term.primitive in PRIMITIVES and PRIMITIVES[term.primitive].commutative:
            first, second = arguments[:2]
            ordered = z3.ULE(first, second)
            arguments[:2] = z3.If(ordered, first, second), z3.If(ordered, second, first)
        types = tuple(each.type for each in (*term.operands, term))
        return self._unknown((role, term.primitive, name, types), arguments, width)

    def _value(self, term: Term) -> Bits:
        primitive, kind = term.primitive, term.type
        operands = [self._values[each] for each in term.operands]
        types = [each.type for each in term.operands]
        match primitive:
            case "constant" | "poison":
                return z3.BitVecVal(term.value or 0, width_of(kind))
            case "freeze":
                return operands[0]
            case "is_poison":
                return z3.If(self._poison[term.operands[0]], z3.BitVecVal(1, 1), z3.BitVecVal(0, 1))
        if (
            not scalars.is_interpreted(primitive, [*types, kind])
            or (primitive, term.flags) in self._loose
            or (primitive in scalars.ROUNDS and not self._exact)
        ):
            return self._uninterpreted(term, "value", width_of(kind))
        result = scalars.value(primitive, operands, types, kind, term.flags)
        if primitive in _EITHER_ZERO:
            either = z3.If(self._unknown((term, "zero"), (), 1) == 1, *operands)
            result = z3.If(scalars.both_zero(*operands), either, result)
        if self._nan_bits_show and primitive in _ANY_NAN:
            assert isinstance(kind, Float)
            payload = self._uninterpreted(term, "payload", kind.width)
            result = z3.If(z3.And(is_nan(kind, result), is_nan(kind, payload)), payload, result)
        return result

    def _poisoned(self, term: Term) -> Formula:
        if term.primitive == "poison":
            return z3.BoolVal(True)
        operands = [self._values[each] for each in term.operands]
        types = [each.type for each in term.operands]
        if term.primitive == "select":
            condition, *arms = (self._poison.get(each, z3.BoolVal(False)) for each in term.operands)
            causes = [condition, z3.If(operands[0] == 1, *arms)]
        else:
            causes = [self._poison[each] for each in term.operands if each.may_be_poison]
        if term.primitive != "input" and all(
            each.ieee for each in (*types, term.type) if isinstance(each, Float)
        ):
            result = self._values[term]
            causes += scalars.poison_conditions(
                term.primitive, operands, types, result, term.type, term.flags
            )
        elif term.flags or term.primitive in ("fptosi", "fptoui"):
            causes.append(self._uninterpreted(term, "poison", 1) == 1)
        return z3.Or(causes)

    def failure(self) -> Formula:
        query = self._query
        before, after = self._values[query.before], self._values[query.after]
        same = _same(query.before.type, before, after, query.signed_zeros)
        if query.before.primitive in _EITHER_ZERO and _is_ieee(query.before.type):
            first, second = (self._values.get(each) for each in query.before.operands)
            if first is not None and second is not None:
                same = z3.Or(
                    same, z3.And(scalars.both_zero(first, second), z3.Or(after == first, after == second))
                )
        return z3.And(
            *[self._values[each] == 1 for each in query.given],
            *[z3.Not(self._poison[each]) for each in (query.before, *query.given) if each.may_be_poison],
            z3.Or(z3.Not(same), self._poison.get(query.after, False)),
        )

    def solve(self, seconds: float, dump: Path | None) -> Answer:
        """A long search runs in a new context, which is costly, so as not to depend on earlier queries."""
        failure, steps = self.failure(), int(seconds * _STEPS_PER_SECOND)
        solver = _solver(failure, min(steps, _QUICK_STEPS), seconds)
        if dump is not None:
            _write(solver.to_smt2(), dump)
        outcome = solver.check()
        if outcome == z3.unknown and steps > _QUICK_STEPS:
            solver = _solver(failure.translate(z3.Context()), steps, seconds)
            outcome = solver.check()
        if outcome == z3.sat:
            return Fails(self._inputs(solver.model().translate(failure.ctx)))
        return Holds() if outcome == z3.unsat else Undecided()

    def _inputs(self, model: Any) -> dict[Hashable, int]:
        def number(term: Term) -> int:
            if term.value is not None:
                return term.value
            bits: int = model.eval(self._values[term], model_completion=True).as_long()
            return term.type.wrap(bits) if isinstance(term.type, Int) else bits

        return {
            model_key(term, tuple(map(number, term.operands))): number(term)
            for term in self._order
            if term.primitive == "input"
            and all(each in self._values for each in term.operands)
            and not (term.may_be_poison and z3.is_true(model.eval(self._poison[term], model_completion=True)))
        }


def _solver(formula: Formula, steps: int, seconds: float) -> Any:
    """Plain bit-blasting beats z3's own strategies, but many calls of unknown functions rule it out."""
    context = formula.ctx
    blast = z3.Then("bit-blast", "sat", ctx=context)
    search = z3.Cond(z3.Probe("is-qfbv", context), blast, z3.Tactic("smt", context), context)
    preparation = ("simplify", "fpa2bv", "propagate-values", "simplify", "ackermannize_bv", "simplify")
    solver = z3.Then(*preparation, search, ctx=context).solver()
    solver.set(rlimit=max(1, min(steps, 1 << 31)), timeout=max(1, min(int(seconds * 2000), 1 << 31)))
    solver.add(formula)
    return solver


def _one_nan(type: Scalar, bits: Bits) -> Bits:
    return z3.If(is_nan(type, bits), quiet_nan(type), bits) if isinstance(type, Float) and type.ieee else bits


def _same(type: Scalar, before: Bits, after: Bits, signed_zeros: bool) -> Formula:
    if isinstance(type, Complex):
        parts = [
            [scalars.value(part, [each], [type], type.part, frozenset()) for each in (before, after)]
            for part in ("real", "imag")
        ]
        return z3.And([_same(type.part, left, right, signed_zeros) for left, right in parts])
    if not (isinstance(type, Float) and type.ieee):
        return before == after
    zeros = [] if signed_zeros else [scalars.both_zero(before, after)]
    return z3.Or(before == after, z3.And(is_nan(type, before), is_nan(type, after)), *zeros)


def _write(text: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"query-{hashlib.sha256(text.encode()).hexdigest()[:12]}.smt2").write_text(text)
