"""The arith, math, index, complex, ub and shape ops, on values worked out from their documentation."""

import math
import operator

import pytest

from semantics.core.program import Apply, Fault, UnsupportedError
from semantics.errors import InputError
from tests.semantics.scalar_runs import POISON, lowered, one_op, outcome

NAN, INF = math.nan, math.inf


@pytest.mark.parametrize(
    ("op", "inputs", "result", "arguments", "expected"),
    [
        ("arith.addi %a, %b : i8", "i8 i8", "i8", (127, 1), -128),
        ("arith.addi %a, %b overflow<nsw> : i8", "i8 i8", "i8", (127, 1), POISON),
        ("arith.subi %a, %b overflow<nsw, nuw> : i8", "i8 i8", "i8", (0, 1), POISON),
        ("arith.divsi %a, %b : i8", "i8 i8", "i8", (-7, 2), -3),
        ("arith.divsi %a, %b exact : i8", "i8 i8", "i8", (-7, 2), POISON),
        ("arith.divsi %a, %b : i8", "i8 i8", "i8", (-128, -1), Fault.DIVISION),
        ("arith.divui %a, %b : i8", "i8 i8", "i8", (-128, -1), 0),
        ("arith.remui %a, %b : i8", "i8 i8", "i8", (5, 0), Fault.DIVISION),
        ("arith.floordivsi %a, %b : i8", "i8 i8", "i8", (-7, 2), -4),
        ("divi_unsigned %a, %b : i8", "i8 i8", "i8", (-2, 2), 127),
        ("shift_right_signed %a, %b : i8", "i8 i8", "i8", (-8, 1), -4),
        ("arith.addui_extended %a, %b : i8, i1", "i8 i8", "i8 i1", (-1, 2), [1, True]),
        ("arith.subui_extended %a, %b : i8, i1", "i8 i8", "i8 i1", (1, 2), [-1, True]),
        ("arith.flush_denormals %a : f32", "f32", "f32", (1e-40,), 0.0),
        ("arith.mulsi_extended %a, %b : i8", "i8 i8", "i8 i8", (-100, 100), [-16, -40]),
        ("arith.mului_extended %a, %b : i8", "i8 i8", "i8 i8", (-1, -1), [1, -2]),
        ("arith.extsi %a : i1 to i8", "i1", "i8", (True,), -1),
        ("arith.index_castui %a : i8 to index", "i8", "index", (-1,), 255),
        ("arith.index_cast %a : index to i8", "index", "i8", (257,), 1),
        ("arith.trunci %a overflow<nuw> : i32 to i8", "i32", "i8", (256,), POISON),
        ("arith.bitcast %a : f32 to i32", "f32", "i32", (1.0,), 0x3F800000),
        ("arith.truncf %a upward : f64 to f32", "f64", "f32", (1 + 2**-40,), 1 + 2**-23),
        ("arith.truncf %a : f64 to f32", "f64", "f32", (1 + 2**-40,), 1.0),
        ("arith.fptosi %a : f32 to i8", "f32", "i8", (300.0,), POISON),
        ("arith.select %a, %b, %c : i8", "i1 i8 i8", "i8", (False, 1, 2), 2),
        ('cmpi "sgt", %a, %b : i8', "i8 i8", "i1", (1, -1), True),
        ('"arith.cmpi"(%a, %b) <{predicate = 8 : i64}> : (i8, i8) -> i1', "i8 i8", "i1", (1, -1), False),
        ("math.clampf %a to [%b, %c] : f32", "f32 f32 f32", "f32", (5.0, 0.0, 2.0), 2.0),
        ("math.isinf %a : f32", "f32", "i1", (-INF,), True),
        ("math.isfinite %a : f32", "f32", "i1", (NAN,), False),
        ("math.isnormal %a : f32", "f32", "i1", (1e-40,), False),
        ("math.isnormal %a : f32", "f32", "i1", (2.0**-126,), True),
        ("math.sincos %a : f32", "f32", "f32 f32", (0.0,), [0.0, 1.0]),
        ("index.ceildivs %a, %b", "index index", "index", (-7, 2), -3),
        ("index.cmp ugt(%a, %b)", "index index", "i1", (-1, 2), True),
        ("index.castu %a : i8 to index", "i8", "index", (-2,), 254),
        (
            "complex.mul %a, %b : complex<f32>",
            "complex<f32> " * 2,
            "complex<f32>",
            (1 + 2j, 3 + 4j),
            -5 + 10j,
        ),
        ("complex.conj %a : complex<f64>", "complex<f64>", "complex<f64>", (1 + 2j,), 1 - 2j),
        ("complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>", "", "complex<f32>", (), 1 + 2j),
        ("ub.poison : vector<2xi8>", "", "vector<2xi8>", (), POISON),
        (
            "shape.shape_of %a : tensor<?x1xi8> -> tensor<2xindex>",
            "tensor<?x1xi8>",
            "tensor<2xindex>",
            ([[1]] * 3,),
            [3, 1],
        ),
        ("arith.muli %a, %b : tensor<?xi8>", "tensor<?xi8> " * 2, "tensor<?xi8>", ([2, 3], [4, 5]), [8, 15]),
        (
            "arith.muli %a, %b : tensor<?xi8>",
            "tensor<?xi8> " * 2,
            "tensor<?xi8>",
            ([2], [4, 5]),
            Fault.SIZE_MISMATCH,
        ),
    ],
)
def test_value(op, inputs, result, arguments, expected):
    assert outcome(one_op(op, inputs, result), *arguments) == expected


RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


@pytest.mark.parametrize("relation", RELATIONS)
@pytest.mark.parametrize("ordering", "ou")
def test_float_comparisons(ordering, relation):
    function = lowered(one_op(f"arith.cmpf {ordering}{relation}, %a, %b : f32", "f32 f32", "i1"))
    for left, right in ((1.0, 2.0), (2.0, 1.0), (0.0, -0.0)):
        assert outcome(function, left, right) == RELATIONS[relation](left, right)
    assert outcome(function, NAN, 1.0) == (ordering == "u")


def test_a_poison_dividend_is_not_undefined():
    text = """func.func @f(%b: i8) -> i8 {
      %p = ub.poison : i8
      %r = arith.divsi %p, %b : i8
      return %r : i8
    }"""
    assert outcome(text, 2) == POISON


def test_fast_stands_for_every_flag():
    function = lowered(one_op("arith.addf %a, %a fastmath<fast> : f32", "f32", "f32"))
    (add,) = [each for each in function.body.statements if isinstance(each, Apply)]
    assert add.flags == {"reassoc", "contract", "nsz", "arcp", "afn", "nnan", "ninf"}


@pytest.mark.parametrize(
    "op",
    ["arith.addi %a, %a {roundingmode = 1} : i8", '"arith.addi"(%a, %a) <{saturating}> : (i8, i8) -> i8'],
)
def test_an_attribute_that_a_release_may_declare_is_not_ignored(op):
    with pytest.raises(UnsupportedError, match="may change the meaning"):
        lowered(one_op(op, "i8", "i8"))


@pytest.mark.parametrize("name", ["my.hint", "__marker__", "broadcastDims", "doc"])
def test_a_discardable_attribute_is_ignored(name):
    assert outcome(one_op(f"arith.addi %a, %a {{{name} = 1}} : i8", "i8", "i8"), 2) == 4


@pytest.mark.parametrize(
    ("op", "inputs", "result", "message"),
    [
        ("arith.addf %a, %a : i8", "i8", "i8", "needs a float type"),
        ("arith.extsi %a : i32 to i8", "i32", "i8", "must be wider"),
        ('"arith.addi"(%a, %b) : (i8, i16) -> i8', "i8 i16", "i8", "the same type"),
        ('"arith.addi"(%a, %a) : (i8, i8) -> i16', "i8", "i16", "cannot have type i16"),
        ("arith.cmpi bigger, %a, %a : i8", "i8", "i1", "unknown predicate"),
    ],
)
def test_invalid_op(op, inputs, result, message):
    with pytest.raises(InputError, match=message):
        lowered(one_op(op, inputs, result))


def test_directed_rounding_of_arithmetic_is_unsupported():
    with pytest.raises(UnsupportedError, match="rounding mode"):
        lowered(one_op("arith.addf %a, %a upward : f32", "f32", "f32"))
