import math

import pytest

from semantics.core.program import Apply
from semantics.core.traversal import walk
from tests.semantics.dialects.arrays.examples import (
    PRINTERS,
    check_invalid,
    check_printings,
    check_unsupported,
    example,
    execute,
    function_text,
    iota,
    reprinted,
)
from tests.semantics.scalar_runs import lowered

MATMUL = """{indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                             affine_map<(i, j, k) -> (j, i)>],
             iterator_types = ["parallel", "parallel", "reduction"]}"""
DOT = """{indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
          iterator_types = ["reduction"]}"""
ABOVE_ONE = 1 + 2.0**-12
"""Its square needs one bit more than an f32 has."""


def unary(op, source, result, *runs):
    return example(f"%v: {source}", f"%r = {op} : {source} to {result}\n return %r : {result}", *runs)


def reduction(kind, element, *runs):
    body = f"%r = vector.reduction <{kind}>, %v : vector<3x{element}> into {element}\n return %r : {element}"
    return example(f"%v: vector<3x{element}>", body, *runs)


EXAMPLES = {
    "broadcast of a scalar": unary("vector.broadcast %v", "i32", "vector<2xi32>", (4, [4, 4])),
    "broadcast": unary(
        "vector.broadcast %v", "vector<2x1xi32>", "vector<1x2x2xi32>", ([[4], [5]], [[[4, 4], [5, 5]]])
    ),
    "transpose": unary(
        "vector.transpose %v, [2, 0, 1]",
        "vector<1x2x3xi32>",
        "vector<3x1x2xi32>",
        (iota(1, 2, 3), [[[0, 3]], [[1, 4]], [[2, 5]]]),
    ),
    "shape_cast": unary(
        "vector.shape_cast %v",
        "vector<2x1x2x3xi32>",
        "vector<2x3x2x1xi32>",
        (iota(2, 1, 2, 3), iota(2, 3, 2, 1).tolist()),
    ),
    "shape_cast of a transpose": example(
        "%v: vector<2x3xi32>",
        """%t = vector.transpose %v, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
           %r = vector.shape_cast %t : vector<3x2xi32> to vector<6xi32>
           return %r : vector<6xi32>""",
        (iota(2, 3), [0, 3, 1, 4, 2, 5]),
    ),
    "bitcast to narrower lanes": unary(
        "vector.bitcast %v", "vector<1xf32>", "vector<2xi16>", ([1.0], [0, 0x3F80])
    ),
    "bitcast to wider lanes": unary(
        "vector.bitcast %v", "vector<4xi8>", "vector<2xi16>", ([-1, 1, 2, 3], [0x1FF, 0x302])
    ),
    "bitcast across lanes": unary(
        "vector.bitcast %v",
        "vector<3xi16>",
        "vector<2xi24>",
        ([0x2211, 0x4433, 0x6655], [0x332211, 0x665544]),
    ),
    "step and masks": example(
        "%n: index",
        """%s = vector.step : vector<3xindex>
           %a = vector.create_mask %c1, %n : vector<2x2xi1>
           %b = vector.constant_mask [1] : vector<2xi1>
           %c = vector.create_mask %n : vector<i1>
           return %s, %a, %b, %c : vector<3xindex>, vector<2x2xi1>, vector<2xi1>, vector<i1>""",
        (9, ([0, 1, 2], [[True, True], [False, False]], [True, False], True)),
        (0, ([0, 1, 2], [[False, False], [False, False]], [True, False], False)),
    ),
    "extract out of bounds is poison": example(
        "%v: vector<2x2xi32>, %i: index",
        """%a = vector.extract %v[%i] : vector<2xi32> from vector<2x2xi32>
           %b = vector.extract %v[%i, 0] : i32 from vector<2x2xi32>
           %c = vector.extract %v[-1, 0] : i32 from vector<2x2xi32>
           return %a, %b, %c : vector<2xi32>, i32, i32""",
        (iota(2, 2), 1, ([2, 3], 2, None)),
        (iota(2, 2), 2, ([None, None], None, None)),
    ),
    "insert": example(
        "%v: vector<2x2xi32>, %w: vector<2xi32>, %i: index",
        """%a = vector.insert %w, %v[0] : vector<2xi32> into vector<2x2xi32>
           %r = vector.insert %pad, %a[1, %i] : i32 into vector<2x2xi32>
           return %r : vector<2x2xi32>""",
        (iota(2, 2), [8, 9], 1, [[8, 9], [2, -1]]),
        (iota(2, 2), [8, 9], 2, [[None, None], [None, None]]),
    ),
    "strided slices": example(
        "%v: vector<3x2xi32>, %w: vector<2x2x3xi32>",
        """%s = vector.extract_strided_slice %v {offsets = [2], sizes = [1], strides = [1]}
             : vector<3x2xi32> to vector<1x2xi32>
           %r = vector.insert_strided_slice %s, %w {offsets = [1, 0, 1], strides = [1, 1]}
             : vector<1x2xi32> into vector<2x2x3xi32>
           return %r : vector<2x2x3xi32>""",
        (iota(3, 2), iota(2, 2, 3), [[[0, 1, 2], [3, 4, 5]], [[6, 4, 5], [9, 10, 11]]]),
    ),
    "shuffle": example(
        "%a: vector<3xi32>, %b: vector<2xi32>",
        """%r = vector.shuffle %a, %b [2, 1, 0, 0, -1, 3, 4, 4, 4, 0, 2] : vector<3xi32>, vector<2xi32>
           return %r : vector<11xi32>""",
        ([5, 6, 7], [8, 9], [7, 6, 5, 5, None, 8, 9, 9, 9, 5, 7]),
    ),
    "shuffle of rank 0": example(
        "%a: vector<i32>, %b: vector<i32>",
        "%r = vector.shuffle %a, %b [1, 0] : vector<i32>, vector<i32>\n return %r : vector<2xi32>",
        (5, 6, [6, 5]),
    ),
    "interleave": example(
        "%v: vector<1x4xi32>",
        """%even, %odd = vector.deinterleave %v : vector<1x4xi32> -> vector<1x2xi32>
           %r = vector.interleave %odd, %even : vector<1x2xi32> -> vector<1x4xi32>
           return %even, %r : vector<1x2xi32>, vector<1x4xi32>""",
        (iota(1, 4), ([[0, 2]], [[1, 0, 3, 2]])),
    ),
    "elements": example(
        "%v: vector<2x2xi32>",
        """%e:4 = vector.to_elements %v : vector<2x2xi32>
           %r = vector.from_elements %e#2, %e#1 : vector<2xi32>
           return %r : vector<2xi32>""",
        (iota(2, 2), [2, 1]),
    ),
    "a sum runs in order": reduction("add", "f32", ([1e30, -1e30, 1.0], 1.0), ([1.0, 1e30, -1e30], 0.0)),
    "mul": reduction("mul", "i8", ([16, 9, 1], -112)),
    "minsi": reduction("minsi", "i8", ([127, 127, 127], 127), ([3, -1, 2], -1)),
    "maxsi": reduction("maxsi", "i8", ([-128, -128, -128], -128)),
    "minui": reduction("minui", "i8", ([3, -1, 2], 2)),
    "maxui": reduction("maxui", "i8", ([3, -1, 2], -1)),
    "and": reduction("and", "i8", ([7, -2, 3], 2)),
    "or": reduction("or", "i8", ([1, 4, 1], 5)),
    "xor": reduction("xor", "i8", ([1, 4, 1], 4)),
    "maxnumf": reduction("maxnumf", "f32", ([math.nan, -2.0, -3.0], -2.0), ([math.nan] * 3, math.nan)),
    "minimumf": reduction("minimumf", "f32", ([0.0, -0.0, 1.0], -0.0), ([1.0, math.nan, 0.0], math.nan)),
    "a sum starts from its accumulator": example(
        "%v: vector<2xf32>, %a: f32",
        "%r = vector.reduction <add>, %v, %a : vector<2xf32> into f32\n return %r : f32",
        ([-1e30, 1.0], 1e30, 1.0),
    ),
    "masked multi_reduction": example(
        "%v: vector<2x2x2xi32>, %a: vector<2xi32>, %n: index",
        """%k = vector.create_mask %c2, %n, %c1 : vector<2x2x2xi1>
           %r = vector.mask %k {
             vector.multi_reduction <add>, %v, %a [0, 2] : vector<2x2x2xi32> to vector<2xi32>
           } : vector<2x2x2xi1> -> vector<2xi32>
           return %r : vector<2xi32>""",
        (iota(2, 2, 2), [10, 20], 2, [14, 28]),
        (iota(2, 2, 2), [10, 20], 1, [14, 20]),
    ),
    "contract extends signed": example(
        "%a: vector<2x2xi8>, %b: vector<2x1xi8>, %c: vector<1x2xi32>",
        f"""%r = vector.contract {MATMUL} %a, %b, %c : vector<2x2xi8>, vector<2x1xi8> into vector<1x2xi32>
           return %r : vector<1x2xi32>""",
        ([[100, -1], [2, 3]], [[100], [5]], [[1, 2]], [[9996, 217]]),
    ),
    "masked dot product": example(
        "%a: vector<2xf32>, %c: f32, %k: vector<2xi1>",
        f"""%r = vector.mask %k {{
             vector.contract {DOT} %a, %a, %c : vector<2xf32>, vector<2xf32> into f32
           }} : vector<2xi1> -> f32
           return %r : f32""",
        ([math.nan, 3.0], 1.0, [0, 1], 10.0),
    ),
    "outerproduct": example(
        "%a: vector<2xi32>, %b: vector<1xi32>, %c: vector<2x1xi32>",
        """%p = vector.outerproduct %a, %pad : vector<2xi32>, i32
           %r = vector.outerproduct %a, %b, %c {kind = #vector.kind<maxsi>} : vector<2xi32>, vector<1xi32>
           return %p, %r : vector<2xi32>, vector<2x1xi32>""",
        ([2, 3], [4], [[10], [10]], ([-2, -3], [[10], [12]])),
    ),
    "products with a sum are fused": example(
        "%a: vector<1xf32>, %x: f32, %c: vector<1xf32>",
        """%p = vector.outerproduct %a, %x, %c : vector<1xf32>, f32
           %q = vector.fma %a, %a, %c : vector<1xf32>
           return %p, %q : vector<1xf32>, vector<1xf32>""",
        ([ABOVE_ONE], ABOVE_ONE, [-1.0], ([ABOVE_ONE**2 - 1], [ABOVE_ONE**2 - 1])),
    ),
    "scan": example(
        "%v: vector<2x3xi32>, %i: vector<2xi32>",
        """%a:2 = vector.scan <add>, %v, %i {inclusive = true, reduction_dim = 1}
             : vector<2x3xi32>, vector<2xi32>
           %b:2 = vector.scan <add>, %v, %i {inclusive = false, reduction_dim = 1}
             : vector<2x3xi32>, vector<2xi32>
           return %a#0, %a#1, %b#0, %b#1 : vector<2x3xi32>, vector<2xi32>, vector<2x3xi32>, vector<2xi32>""",
        (iota(2, 3), [10, 20], ([[0, 1, 3], [3, 7, 12]], [3, 12], [[10, 10, 11], [20, 23, 27]], [11, 27])),
    ),
    "spellings of release 14": example(
        "%v: vector<2x2xi32>, %i: i32",
        """%row = vector.extract %v[1 : i64] : vector<2x2xi32>
           %x = vector.extractelement %row[%i : i32] : vector<2xi32>
           %s = splat %x : vector<2xi32>
           %w = vector.insertelement %pad, %s[%i : i32] : vector<2xi32>
           %u = vector.insert %w, %v[0] : vector<2xi32> into vector<2x2xi32>
           %m = vector.multi_reduction <add>, %u [0] : vector<2x2xi32> to vector<2xi32>
           %r = vector.reduction "mul", %m : vector<2xi32> into i32
           return %r : i32""",
        (iota(2, 2), 1, 10),
        portable=False,
    ),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_outcomes(name):
    EXAMPLES[name].check()


@PRINTERS
def test_printings(printer):
    check_printings(EXAMPLES, *printer)


@pytest.mark.parametrize(
    ("name", "flags"), [("masked dot product", {"reassoc"}), ("a sum runs in order", set())]
)
def test_only_a_contraction_may_reorder_its_sum(name, flags):
    applied = [each for each in walk(lowered(EXAMPLES[name].text).body) if isinstance(each, Apply)]
    assert [each.flags for each in applied if each.primitive == "addf"] == [flags]


def test_a_sum_of_negative_zeros_is_negative():
    reduction("add", "f32", ([-0.0] * 3, -0.0)).check()


def printed(text, *arguments):
    events = execute(lowered(text), arguments).events
    return [
        event.operands[0].values.item() if event.operands else event.name.removeprefix("vector.print ")
        for event in events
    ]


def test_a_print_shows_its_text_piece_by_piece():
    body = """vector.print %v : vector<2xi8>
              vector.print %b : i1 punctuation <comma>
              vector.print %pad : i32 punctuation <no_punctuation>
              vector.print str "end" """
    shown = printed(function_text("%v: vector<2xi8>, %b: i1", body), [4, -5], True)
    assert shown == ["<open>", 4, "<comma>", -5, "<close>", "<newline>", 1, "<comma>", -1, '"end"']


@pytest.mark.parametrize(
    ("type", "value"),
    [("2x2xf32", iota(2, 2)), ("2xi1", [1, 0]), ("2xi3", [-4, 3]), ("2xui8", [200, 1]), ("i32", 7)],
)
def test_printing_lane_by_lane_shows_the_same(type, value):
    text = function_text(f"%v: vector<{type}>", f"vector.print %v : vector<{type}>")
    (decomposed,) = reprinted([text], "mlir-opt-22", "--convert-vector-to-scf")
    assert "punctuation <open>" in decomposed
    assert printed(decomposed, value) == printed(text, value)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("vector.broadcast %v : vector<2xi32> to vector<3xi32>", "cannot be broadcast"),
        ("vector.shape_cast %v : vector<2xi32> to vector<3xi32>", "numbers of lanes differ"),
        ("vector.bitcast %v : vector<2xi32> to vector<2xi16>", "differ in their bits"),
        ("vector.extract %v[2] : i32 from vector<2xi32>", "2 is outside"),
        ("vector.shuffle %v, %v [4] : vector<2xi32>, vector<2xi32>", "out of range"),
        ("vector.transpose %v, [1] : vector<2xi32> to vector<2xi32>", "not a permutation"),
        ("vector.reduction <maxnumf>, %v : vector<2xi32> into i32", "does not apply to i32"),
        ("vector.create_mask %c0 : vector<2x2xi1>", "needs 2 sizes"),
    ],
)
def test_invalid(line, message):
    check_invalid("%v: vector<2xi32>", f"%r = {line}", message)


@pytest.mark.parametrize("line", ["vector.vscale", "vector.broadcast %pad : i32 to vector<[4]xi32>"])
def test_scalable_vectors_are_unsupported(line):
    check_unsupported("", f"%r = {line}", "depends on the machine")
