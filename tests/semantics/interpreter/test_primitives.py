from __future__ import annotations

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from semantics.core.numbers import dtype_of, float_bits, float_value
from semantics.core.primitives import PRIMITIVES
from semantics.core.types import BF16, BOOL, F16, F32, F64, FLOATS, Complex, Float, Int
from semantics.interpreter.integers import EXACT
from semantics.interpreter.primitives import fold, from_bits, meaning, to_bits

I8 = Int(8)
COMPARISONS = {"eq", "ne", "slt", "sle", "ult", "ule", "oeq", "one", "ord", "olt", "ole"}
CASTS = {"extsi", "extui", "trunci", "sitofp", "uitofp", "convertf", "bitcast", "fptosi", "fptoui", "fpowi"}
FLOAT_PRIMITIVES = sorted(
    PRIMITIVES.keys() - EXACT.keys() - CASTS - {"poison", "select", "complex", "real", "imag"}
)
SPECIAL = [0.0, -0.0, 1.0, -1.5, 2.5, 0.1, math.inf, -math.inf, math.nan, 1e-40, 3e38, 200.0]


def samples(kind, count=4):
    generator = random.Random(kind.width)
    noise = [generator.getrandbits(kind.width) for _ in range(count)]
    if isinstance(kind, Float):
        return [float_bits(kind, each) for each in SPECIAL] + noise
    return [0, 1, -1, 2, 3, -7, kind.width - 1, kind.width, kind.lowest, kind.highest, *noise]


def assert_arrays_agree(name, kinds, result, flags=(), pools=None):
    flags = frozenset(flags)
    rows = list(itertools.product(*(pools or [samples(kind) for kind in kinds])))
    columns = [
        np.array([from_bits(kind, row[at]) for row in rows], dtype_of(kind)) for at, kind in enumerate(kinds)
    ]
    with np.errstate(all="ignore"):
        values, poison = meaning(name, tuple(kinds), result, flags).array(*[each[::-1] for each in columns])
        assert values.dtype == dtype_of(result)
        poison = np.broadcast_to(False if poison is None else poison, values.shape)
        for row, value, bad in zip(rows[::-1], values, poison, strict=True):
            expected = fold(name, kinds, row, result, flags)
            assert bad == (expected is None), (name, kinds, row)
            both_nan = (
                not bad and isinstance(result, Float) and np.isnan([value, from_bits(result, expected)]).all()
            )
            assert bad or both_nan or to_bits(result, value) == expected, (name, kinds, row)


@pytest.mark.parametrize("width", [1, 4, 8, 32, 33, 64, 128])
def test_integer_arrays_agree_with_single_values(width):
    kind = Int(width)
    for name in EXACT.keys() - CASTS:
        kinds, result = [kind] * PRIMITIVES[name].arity, BOOL if name in COMPARISONS else kind
        assert_arrays_agree(name, kinds, result)
        assert_arrays_agree(
            name, kinds, result, pools=[[-5, -1, 0, 6, kind.highest], [1, 2, 3]][: len(kinds)]
        )
    for name, flag in itertools.product(["addi", "subi", "muli", "shli"], ["nsw", "nuw"]):
        for pools in (None, [[2, 3], [0, 1]], [[-1, 3], [0, 1]], [[0, 1], [1, 2]]):
            assert_arrays_agree(name, [kind, kind], kind, [flag], pools)
    for name in ("extsi", "extui"):
        assert_arrays_agree(name, [kind], Int(width + 7))
    for flags in ([], ["nsw"], ["nuw"]):
        assert_arrays_agree("trunci", [Int(width + 7)], kind, flags)
    for target in (BF16, F32, F64):
        for name in ("sitofp", "uitofp"):
            assert_arrays_agree(name, [kind], target)
        for name in ("fptosi", "fptoui"):
            assert_arrays_agree(name, [target], kind)
        assert_arrays_agree("fpowi", [target, kind], target)


@pytest.mark.parametrize("kind", [F16, BF16, F32, F64, FLOATS["f8E4M3FN"]], ids=str)
def test_float_arrays_agree_with_single_values(kind):
    for name in FLOAT_PRIMITIVES:
        arity = PRIMITIVES[name].arity
        pools = [samples(kind)[::3]] * 3 if arity == 3 else None
        assert_arrays_agree(name, [kind] * arity, BOOL if name in COMPARISONS else kind, pools=pools)
    assert_arrays_agree("divf", [kind, kind], kind, ["nnan", "ninf"])
    assert_arrays_agree("convertf", [F64], kind, ["upward"])
    assert_arrays_agree("bitcast", [Int(kind.width)], kind)


@pytest.mark.parametrize(
    ("name", "operands", "flags", "expected"),
    [
        ("addi", (127, 1), "", -128),
        ("addi", (127, 1), "nsw", None),
        ("addi", (127, 1), "nuw", -128),
        ("subi", (0, 1), "nuw", None),
        ("shli", (64, 1), "nsw", None),
        ("shli", (1, 8), "", None),
        ("shrsi", (-7, 1), "", -4),
        ("shrsi", (-7, 1), "exact", None),
        ("shrui", (-8, 1), "exact", 124),
        ("divsi", (-7, 2), "", -3),
        ("divsi", (-128, -1), "", None),
        ("divui", (-1, 0), "", None),
        ("remsi", (-7, 2), "", -1),
        ("ceildivsi", (-7, 2), "", -3),
        ("floordivsi", (-7, 2), "", -4),
        ("ceildivui", (-1, 2), "", -128),
        ("maxui", (-1, 5), "", -1),
        ("absi", (-128,), "", -128),
        ("ctlz", (0,), "", 8),
        ("cttz", (-128,), "", 7),
        ("ipowi", (3, 5), "", -13),
        ("ipowi", (-1, -3), "", -1),
        ("ipowi", (2, -1), "", 0),
    ],
)
def test_integer_values(name, operands, flags, expected):
    assert fold(name, [I8] * len(operands), operands, I8, frozenset(flags.split())) == expected


def test_true_is_minus_one_when_signed():
    assert fold("extsi", [BOOL], [1], I8) == -1
    assert fold("slt", [BOOL, BOOL], [1, 0], BOOL) == 1
    assert fold("sitofp", [BOOL], [1], F32) == float_bits(F32, -1.0)


def computed(name, kind, *operands, result=None, flags=()):
    result = result or kind
    bits = fold(
        name, [kind] * len(operands), [float_bits(kind, x) for x in operands], result, frozenset(flags)
    )
    return bits if bits is None or isinstance(result, Int) else float_value(result, bits)


@pytest.mark.parametrize(
    ("name", "operands", "expected"),
    [
        ("maximumf", (-0.0, 0.0), 0.0),
        ("maximumf", (0.0, -0.0), 0.0),
        ("minimumf", (0.0, -0.0), -0.0),
        ("maximumf", (1.0, math.nan), math.nan),
        ("maxnumf", (math.nan, 1.0), 1.0),
        ("round", (2.5,), 3.0),
        ("round", (-0.25,), -0.0),
        ("roundeven", (2.5,), 2.0),
        ("remf", (-7.0, 2.0), -1.0),
        ("fma", (-1.0, 0.0, -0.0), -0.0),
        ("fma", (1.0, 1.0, -1.0), 0.0),
        ("exp", (-math.inf,), 0.0),
        ("tanh", (-0.0,), -0.0),
        ("rsqrt", (-0.0,), -math.inf),
        ("powf", (-math.inf, 0.5), math.inf),
    ],
)
@pytest.mark.parametrize("kind", [BF16, F32, F64], ids=str)
def test_float_values(kind, name, operands, expected):
    assert repr(computed(name, kind, *operands)) == repr(expected)


def test_nothing_is_rounded_twice():
    assert computed("convertf", F64, 1 + 2**-8 + 2**-40, result=BF16) == 1 + 2**-7
    assert float_value(F32, fold("sitofp", [Int(64)], [2**60 + 2**36 + 1], F32)) == 2**60 + 2**37
    assert computed("fma", F32, 1 + 2**-12, 1 + 2**-12, 2**-80) == 1 + 2**-11 + 2**-23
    assert computed("fma", F64, 1 + 2**-30, 1 - 2**-30, -1.0) == -(2**-60)


@pytest.mark.parametrize("kind", [F16, BF16, F32], ids=str)
def test_fma_gives_a_nearest_value(kind):
    generator = random.Random(0)
    for _ in range(300):
        a, b, c = (float_value(kind, float_bits(kind, generator.uniform(-9, 9))) for _ in range(3))
        bits, exact = (
            float_bits(kind, computed("fma", kind, a, b, c)),
            Fraction(a) * Fraction(b) + Fraction(c),
        )
        errors = [abs(Fraction(float_value(kind, bits + step)) - exact) for step in (0, -1, 1) if exact]
        assert errors[:1] == sorted(errors)[:1]


@pytest.mark.parametrize(
    ("mode", "value", "expected"),
    [
        ("upward", 1 + 2**-20, 1 + 2**-10),
        ("upward", 1e-30, 2**-24),
        ("downward", -1 - 2**-20, -1 - 2**-10),
        ("downward", 1e9, 65504.0),
        ("toward_zero", -1e9, -65504.0),
        ("toward_zero", math.inf, math.inf),
        ("upward", 65505.0, math.inf),
        ("to_nearest_away", 1 + 2**-11, 1 + 2**-10),
    ],
)
def test_rounding_modes(mode, value, expected):
    assert computed("convertf", F32, value, result=F16, flags=[mode]) == expected


def test_conversion_to_integer_is_poison_out_of_range():
    assert [computed("fptosi", F32, x, result=I8) for x in (-128.9, 128.0, math.nan)] == [-128, None, None]
    assert [computed("fptoui", F32, x, result=I8) for x in (-0.9, 255.0, -1.0)] == [0, -1, None]


def test_fast_math_promises():
    assert computed("mulf", F32, 3e38, 2.0, flags=["ninf"]) is None
    assert computed("mulf", F32, 3e38, 2.0, flags=["nnan"]) == math.inf
    assert computed("olt", F32, math.nan, 2.0, result=BOOL, flags=["nnan"]) is None


@pytest.mark.parametrize("part", [F16, F64], ids=str)
def test_complex_numbers_keep_their_parts(part):
    parts = [float_bits(part, -0.0), float_bits(part, math.inf)]
    number = fold("complex", [part, part], parts, Complex(part))
    assert [fold(name, [Complex(part)], [number], part) for name in ("real", "imag")] == parts
