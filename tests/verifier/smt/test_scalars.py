"""The z3 meaning of each primitive is the interpreter's, for every width and flag."""

import itertools
import math
import random

import pytest
import z3

from semantics.core.numbers import float_bits, float_value
from semantics.core.primitives import PRIMITIVES, ROUNDING_FLAGS
from semantics.core.types import BOOL, F16, F32, F64, FLOATS, Complex, Float, Int
from semantics.interpreter.primitives import fold
from verifier.smt import scalars
from verifier.smt.encoding import Encoding
from verifier.smt.query import Fails, Query
from verifier.smt.terms import Terms

INTEGERS = [Int(width) for width in (1, 3, 8, 32, 64, 70)]
IEEE = [kind for kind in FLOATS.values() if kind.ieee]
WRAPPING = ["", "nsw", "nuw"]
FINITE = ["", "nnan", "ninf"]
UNINTERPRETED = {name for name, each in PRIMITIVES.items() if each.inexact} | {"remf", "poison"}


def signatures(name):
    """Each `(operand types, result type, flag)` that the primitive has."""
    arity = PRIMITIVES[name].arity
    widening = list(itertools.combinations(INTEGERS, 2))
    if name == "select":
        rows = [((BOOL, kind, kind), kind, FINITE) for kind in (Int(8), F32)]
    elif name in ("extsi", "extui"):
        rows = [((a,), b, ["", "nneg"] if name == "extui" else [""]) for a, b in widening]
    elif name == "trunci":
        rows = [((b,), a, WRAPPING) for a, b in widening]
    elif name in ("sitofp", "uitofp"):
        rows = [((a,), b, ["", "nneg"] if name == "uitofp" else [""]) for a in INTEGERS for b in IEEE]
    elif name in ("fptosi", "fptoui"):
        rows = [((a,), b, [""]) for a in IEEE for b in INTEGERS]
    elif name == "convertf":
        modes = ["", *sorted(ROUNDING_FLAGS)]
        rows = [((a,), b, modes if b.width < a.width else FINITE) for a, b in itertools.permutations(IEEE, 2)]
    elif name == "bitcast":
        rows = [((a,), b, [""]) for kind in IEEE for a, b in itertools.permutations((kind, Int(kind.width)))]
    elif name == "complex":
        rows = [((kind, kind), Complex(kind), [""]) for kind in (F32, F64)]
    elif name in ("real", "imag"):
        rows = [((Complex(kind),), kind, [""]) for kind in (F32, F64)]
    elif name in ("eq", "ne", "slt", "sle", "ult", "ule"):
        rows = [((kind, kind), BOOL, [""]) for kind in INTEGERS]
    elif name in ("oeq", "one", "ord", "olt", "ole"):
        rows = [((kind, kind), BOOL, FINITE) for kind in IEEE]
    elif name.endswith("i") or name.startswith("ct"):
        flags = WRAPPING if name in ("addi", "subi", "muli", "shli") else [""]
        flags = ["", "exact"] if name in ("divsi", "divui", "shrsi", "shrui") else flags
        rows = [((kind,) * arity, kind, flags) for kind in INTEGERS]
    else:
        rows = [((kind,) * arity, kind, FINITE) for kind in IEEE]
    return [(types, result, flag) for types, result, flags in rows for flag in flags]


def draw(kind, chance):
    if isinstance(kind, Complex):
        return draw(kind.part, chance) | draw(kind.part, chance) << kind.part.width
    if chance.random() < 0.25:
        return chance.getrandbits(kind.width)
    if isinstance(kind, Int):
        return chance.choice([0, 1, -1, 2, -2, 3, -7, kind.width, kind.width - 1, kind.lowest, kind.highest])
    edges = [0.0, 0.0, 0.5, 1.0, 1.5, 2.5, 0.3, 128.0, 2.0**31, 2.0**63, math.inf, math.nan]
    bits = chance.choice([1, float_bits(kind, math.inf) - 1, *(float_bits(kind, each) for each in edges)])
    return bits | chance.getrandbits(1) << kind.width - 1


def plain(kind, bits):
    if bits is None:
        return "poison"
    if isinstance(kind, Float) and math.isnan(float_value(kind, bits)):
        return "nan"
    return bits % (1 << scalars.width_of(kind))


@pytest.mark.parametrize("name", sorted(PRIMITIVES.keys() - UNINTERPRETED))
def test_z3_agrees_with_numpy(name):
    chance = random.Random(name)
    rows = signatures(name)
    for types, result, flag in rows:
        flags = frozenset(flag.split())
        assert scalars.is_interpreted(name, [*types, result])
        symbols = [z3.BitVec(f"x{index}", scalars.width_of(kind)) for index, kind in enumerate(types)]
        value = scalars.value(name, symbols, types, result, flags)
        poison = z3.Or(scalars.poison_conditions(name, symbols, types, value, result, flags))
        for _ in range(max(10, 300 // len(rows))):
            operands = [draw(kind, chance) for kind in types]
            model = z3.Model()
            for symbol, bits in zip(symbols, operands, strict=True):
                model.update_value(symbol, z3.BitVecVal(bits, symbol.size()))
            found = None if z3.is_true(model.eval(poison)) else model.eval(value).as_long()
            expected = fold(name, types, operands, result, flags)
            assert plain(result, found) == plain(result, expected), (types, result, flag, operands)


@pytest.mark.parametrize("name", sorted(scalars.ROUNDS - {"convertf", "sitofp", "uitofp"}))
def test_the_circuits_that_z3_solves_agree_with_numpy(name):
    """Evaluating a model and bit-blasting are different code in z3."""
    chance, terms = random.Random(name), Terms()
    inputs = [terms.variable(index, Int(16)) for index in range(PRIMITIVES[name].arity)]
    applied = terms.apply(name, [terms.apply("bitcast", [each], F16) for each in inputs], F16)
    output = terms.variable("output", F16)
    for _ in range(4):
        operands = [draw(F16, chance) for _ in inputs]
        pinned = [
            terms.apply("ule", pair, BOOL)
            for each, bits in zip(inputs, operands, strict=True)
            for pair in itertools.permutations((each, terms.constant(each.type, bits)))
        ]
        expected = terms.constant(F16, fold(name, [F16] * len(inputs), operands, F16))
        wrong = Encoding(Query(applied, expected, tuple(pinned), True), (), exact=True).solve(20, None)
        free = Encoding(Query(applied, output, tuple(pinned), True), (), exact=True).solve(20, None)
        assert (type(wrong).__name__, isinstance(free, Fails)) == ("Holds", True), operands


def test_only_inexact_primitives_and_odd_formats_are_uninterpreted():
    assert {name for name in PRIMITIVES if not scalars.is_interpreted(name, [F32])} == UNINTERPRETED
    assert not scalars.is_interpreted("addf", [FLOATS["f8E4M3FN"]])


@pytest.mark.parametrize("name", ["mulf", "divf"])
@pytest.mark.parametrize("factor", [1.0, -1.0, 2.0, -0.0])
def test_a_constant_factor_means_what_a_variable_with_its_value_does(name, factor):
    x, y, constant = z3.BitVec("x", 16), z3.BitVec("y", 16), z3.BitVecVal(float_bits(F16, factor), 16)
    short, general = (scalars.value(name, [x, each], [F16, F16], F16, frozenset()) for each in (constant, y))
    assert z3.Solver().check(short != z3.substitute(general, (y, constant))) == z3.unsat
