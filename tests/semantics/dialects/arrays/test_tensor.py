import pytest

from semantics.core.program import Clone, Collapse, Fault, Require, View
from semantics.core.traversal import walk
from tests.semantics.dialects.arrays.examples import (
    PRINTERS,
    check_invalid,
    check_printings,
    check_unsupported,
    example,
    function_text,
    iota,
)
from tests.semantics.scalar_runs import lowered

OUT, MISMATCH, NEGATIVE = Fault.OUT_OF_BOUNDS, Fault.SIZE_MISMATCH, Fault.NEGATIVE_SIZE

EXAMPLES = {
    "empty": example(
        "%n: index",
        "%r = tensor.empty(%n) : tensor<?x1xi32>\n return %r : tensor<?x1xi32>",
        (2, [[None], [None]]),
        (0, []),
        (-1, NEGATIVE),
    ),
    "splat": example(
        "%n: index",
        "%r = tensor.splat %pad[%n] : tensor<2x?xi32>\n return %r : tensor<2x?xi32>",
        (1, [[-1], [-1]]),
    ),
    "from_elements": example(
        "%a: i32, %b: i32",
        "%r = tensor.from_elements %a, %b, %pad, %a : tensor<2x2xi32>\n return %r : tensor<2x2xi32>",
        (3, 4, [[3, 4], [-1, 3]]),
    ),
    "generate": example(
        "%n: index",
        """%r = tensor.generate %n {
           ^bb0(%i: index, %j: index):
             %d = arith.subi %i, %j : index
             tensor.yield %d : index
           } : tensor<2x?xindex>
           return %r : tensor<2x?xindex>""",
        (2, [[0, -1], [1, 0]]),
    ),
    "extract holds bounds per dimension": example(
        "%t: tensor<2x3xi32>, %j: index",
        "%r = tensor.extract %t[%c0, %j] : tensor<2x3xi32>\n return %r : i32",
        (iota(2, 3), 2, 2),
        (iota(2, 3), 3, OUT),
        (iota(2, 3), -1, OUT),
    ),
    "insert leaves its operand alone": example(
        "%t: tensor<2xi32>",
        "%r = tensor.insert %pad into %t[%c1] : tensor<2xi32>\n return %r, %t : tensor<2xi32>, tensor<2xi32>",
        ([5, 6], ([5, -1], [5, 6])),
    ),
    "dim": example(
        "%t: tensor<?x3xi32>, %d: index",
        "%r = tensor.dim %t, %d : tensor<?x3xi32>\n return %r : index",
        (iota(2, 3), 0, 2),
        (iota(2, 3), 1, 3),
        (iota(2, 3), 2, OUT),
    ),
    "unranked cast": example(
        "%t: tensor<?x?xi32>",
        """%u = tensor.cast %t : tensor<?x?xi32> to tensor<*xi32>
           %n = tensor.rank %u : tensor<*xi32>
           %r = tensor.cast %u : tensor<*xi32> to tensor<1x?xi32>
           return %n, %r : index, tensor<1x?xi32>""",
        (iota(1, 2), (2, [[0, 1]])),
        (iota(2, 2), MISMATCH),
    ),
    "cast to another rank": example(
        "%t: tensor<1x2xi32>",
        """%u = tensor.cast %t : tensor<1x2xi32> to tensor<*xi32>
           %r = tensor.cast %u : tensor<*xi32> to tensor<2xi32>""",
        (iota(1, 2), MISMATCH),
    ),
    "bitcast": example(
        "%t: tensor<?xf32>",
        "%r = tensor.bitcast %t : tensor<?xf32> to tensor<?xi32>\n return %r : tensor<?xi32>",
        ([1.0, -0.0], [0x3F800000, -(1 << 31)]),
    ),
    "extract_slice": example(
        "%t: tensor<?xi32>, %o: index, %n: index, %s: index",
        "%r = tensor.extract_slice %t[%o] [%n] [%s] : tensor<?xi32> to tensor<?xi32>\n"
        "return %r : tensor<?xi32>",
        (iota(6), 1, 3, 2, [1, 3, 5]),
        (iota(6), 2, 3, 2, OUT),
        (iota(6), 4, 3, -2, [4, 2, 0]),
        (iota(6), 3, 3, -2, OUT),
        (iota(6), 99, 0, 1, []),
        (iota(6), 0, -1, 1, NEGATIVE),
    ),
    "a slice that is empty in one dimension is in bounds in all": example(
        "%t: tensor<2x3xi32>, %n: index",
        "%r = tensor.extract_slice %t[0, %c2] [%n, 2] [1, 1] : tensor<2x3xi32> to tensor<?x2xi32>\n"
        "return %r : tensor<?x2xi32>",
        (iota(2, 3), 0, []),
        (iota(2, 3), 1, OUT),
    ),
    "rank-reducing slices": example(
        "%t: tensor<2x2x3xi32>, %u: tensor<2x2x2xi32>",
        """%s = tensor.extract_slice %t[1, 0, 2] [1, 2, 1] [1, 1, 1] : tensor<2x2x3xi32> to tensor<2xi32>
           %r = tensor.insert_slice %s into %u[0, 1, 0] [2, 1, 1] [1, 1, 1]
             : tensor<2xi32> into tensor<2x2x2xi32>
           return %r : tensor<2x2x2xi32>""",
        (iota(2, 2, 3), iota(2, 2, 2), [[[0, 1], [8, 3]], [[4, 5], [11, 7]]]),
    ),
    "insert_slice": example(
        "%s: tensor<?xi32>, %t: tensor<4xi32>, %n: index, %step: index",
        "%r = tensor.insert_slice %s into %t[1] [%n] [%step] : tensor<?xi32> into tensor<4xi32>\n"
        "return %r : tensor<4xi32>",
        ([8, 9], iota(4), 2, 2, [0, 8, 2, 9]),
        ([8, 9], iota(4), 1, 1, MISMATCH),
        ([8, 9], iota(4), 2, 3, OUT),
        ([8, 9], iota(4), 2, 0, Fault.OVERLAPPING_COPY),
    ),
    "a slice inserted into its own source": example(
        "%t: tensor<4xi32>",
        """%u = tensor.insert %pad into %t[%c0] : tensor<4xi32>
           %s = tensor.extract_slice %u[0] [3] [1] : tensor<4xi32> to tensor<3xi32>
           %r = tensor.insert_slice %s into %u[1] [3] [1] : tensor<3xi32> into tensor<4xi32>
           return %r : tensor<4xi32>""",
        (iota(4), [-1, -1, 1, 2]),
    ),
    "parallel_insert_slice": example(
        "%t: tensor<3xi32>, %step: index",
        """%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<3xi32> {
             %at = arith.muli %i, %step : index
             %s = tensor.splat %pad : tensor<1xi32>
             scf.forall.in_parallel {
               tensor.parallel_insert_slice %s into %o[%at] [1] [1] : tensor<1xi32> into tensor<3xi32>
             }
           }
           return %r : tensor<3xi32>""",
        (iota(3), 2, [-1, 1, -1]),
        (iota(3), 0, Fault.RACE),
    ),
    "concat": example(
        "%a: tensor<?x?xi32>, %b: tensor<?x1xi32>",
        "%r = tensor.concat dim(1) %a, %b : (tensor<?x?xi32>, tensor<?x1xi32>) -> tensor<?x3xi32>\n"
        "return %r : tensor<?x3xi32>",
        (iota(2, 2), [[8], [9]], [[0, 1, 8], [2, 3, 9]]),
        (iota(2, 2), [[8]], MISMATCH),
        (iota(1, 1), [[8]], MISMATCH),
    ),
    "pad sees the index of the result": example(
        "%t: tensor<?xindex>, %low: index",
        """%r = tensor.pad %t nofold low[%low] high[1] {
           ^bb0(%i: index):
             tensor.yield %i : index
           } : tensor<?xindex> to tensor<?xindex>
           return %r : tensor<?xindex>""",
        ([7, 8], 2, [0, 1, 7, 8, 4]),
        ([], 1, [0, 1]),
        ([7, 8], -1, NEGATIVE),
    ),
    "expand_shape": example(
        "%t: tensor<?xi32>, %m: index, %n: index",
        "%r = tensor.expand_shape %t [[0, 1]] output_shape [%m, %n] : tensor<?xi32> into tensor<?x?xi32>\n"
        "return %r : tensor<?x?xi32>",
        (iota(6), 2, 3, [[0, 1, 2], [3, 4, 5]]),
        (iota(6), 2, 2, MISMATCH),
        (iota(6), -2, -3, NEGATIVE),
    ),
    "output_shape against the type": example(
        "%t: tensor<?xi32>",
        "%r = tensor.expand_shape %t [[0, 1]] output_shape [%c2, 3] : tensor<?xi32> into tensor<?x2xi32>",
        (iota(4), MISMATCH),
        (iota(6), MISMATCH),
        portable=False,
    ),
    "expand_shape without output_shape": example(
        "%t: tensor<?xi32>",
        "%r = tensor.expand_shape %t [[0, 1]] : tensor<?xi32> into tensor<?x2xi32>\n"
        "return %r : tensor<?x2xi32>",
        (iota(4), [[0, 1], [2, 3]]),
        (iota(5), MISMATCH),
        portable=False,
    ),
    "collapse of a slice": example(
        "%t: tensor<2x3xi32>",
        """%s = tensor.extract_slice %t[0, 1] [2, 2] [1, 1] : tensor<2x3xi32> to tensor<2x2xi32>
           %r = tensor.collapse_shape %s [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
           return %r : tensor<4xi32>""",
        (iota(2, 3), [1, 2, 4, 5]),
    ),
    "reshapes through rank 0": example(
        "%t: tensor<1x1xi32>",
        """%s = tensor.collapse_shape %t [] : tensor<1x1xi32> into tensor<i32>
           %r = tensor.expand_shape %s [] output_shape [1] : tensor<i32> into tensor<1xi32>
           return %s, %r : tensor<i32>, tensor<1xi32>""",
        ([[7]], (7, [7])),
    ),
    "expanding a collapse to other sizes": example(
        "%t: tensor<?x?xi32>, %m: index, %n: index",
        """%s = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
           %r = tensor.expand_shape %s [[0, 1]] output_shape [%m, %n] : tensor<?xi32> into tensor<?x?xi32>
           return %r : tensor<?x?xi32>""",
        (iota(2, 3), 3, 2, [[0, 1], [2, 3], [4, 5]]),
    ),
    "undoing a collapse": example(
        "%t: tensor<?x2xi32>, %m: index",
        """%s = tensor.collapse_shape %t [[0, 1]] : tensor<?x2xi32> into tensor<?xi32>
           %r = tensor.expand_shape %s [[0, 1]] output_shape [%m, 2] : tensor<?xi32> into tensor<?x2xi32>
           return %r : tensor<?x2xi32>""",
        (iota(2, 2), 2, [[0, 1], [2, 3]]),
        (iota(2, 2), 1, MISMATCH),
    ),
    "undoing an expansion": example(
        "%t: tensor<?xi32>, %m: index, %n: index",
        """%s = tensor.expand_shape %t [[0, 1]] output_shape [%m, %n] : tensor<?xi32> into tensor<?x?xi32>
           %r = tensor.collapse_shape %s [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
           return %r : tensor<?xi32>""",
        (iota(4), 2, 2, [0, 1, 2, 3]),
        (iota(4), 2, 3, MISMATCH),
    ),
    "reshape": example(
        "%t: tensor<2x3xi32>, %s: tensor<2xi32>",
        "%r = tensor.reshape %t(%s) : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<?x2xi32>\n"
        "return %r : tensor<?x2xi32>",
        (iota(2, 3), [3, 2], [[0, 1], [2, 3], [4, 5]]),
        (iota(2, 3), [2, 3], MISMATCH),
        (iota(2, 3), [4, 2], MISMATCH),
    ),
    "gather": example(
        "%t: tensor<2x3xi32>, %i: tensor<2x1xi32>",
        """%r = tensor.gather %t[%i] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x2xi32>
           return %r : tensor<2x2xi32>""",
        (iota(2, 3), [[2], [0]], [[2, 5], [0, 3]]),
        (iota(2, 3), [[1], [1]], [[1, 4], [1, 4]]),
        (iota(2, 3), [[3], [0]], OUT),
    ),
    "scatter": example(
        "%s: tensor<2x1x1xi32>, %t: tensor<2x2xi32>, %i: tensor<2x2xindex>",
        """%r = tensor.scatter %s into %t[%i] scatter_dims([0, 1]) unique
             : (tensor<2x1x1xi32>, tensor<2x2xi32>, tensor<2x2xindex>) -> tensor<2x2xi32>
           return %r : tensor<2x2xi32>""",
        ([[[8]], [[9]]], iota(2, 2), [[1, 0], [0, 1]], [[0, 9], [8, 3]]),
        ([[[8]], [[9]]], iota(2, 2), [[1, 0], [1, 0]], Fault.RACE),
    ),
    "vector elements": example(
        "%v: vector<2xi32>, %i: index",
        """%t = tensor.splat %v : tensor<2x2xvector<2xi32>>
           %w = vector.broadcast %pad : i32 to vector<2xi32>
           %u = tensor.insert %w into %t[%c1, %c0] : tensor<2x2xvector<2xi32>>
           %f = tensor.collapse_shape %u [[0, 1]] : tensor<2x2xvector<2xi32>> into tensor<4xvector<2xi32>>
           %r = tensor.extract %f[%i] : tensor<4xvector<2xi32>>
           return %r : vector<2xi32>""",
        ([5, 6], 1, [5, 6]),
        ([5, 6], 2, [-1, -1]),
        ([5, 6], 4, OUT),
    ),
    "spellings of release 13": example(
        "%t: tensor<2x2xi32>",
        """%e = linalg.init_tensor [%c1, 2] : tensor<?x2xi32>
           %s = tensor.extract_slice %t[1] [1] [1] : tensor<2x2xi32> to tensor<1x2xi32>
           %f = linalg.tensor_collapse_shape %s [[0, 1]] : tensor<1x2xi32> into tensor<2xi32>
           %r = linalg.pad_tensor %f low[1] high[0] {
           ^bb0(%i: index):
             linalg.yield %pad : i32
           } : tensor<2xi32> to tensor<3xi32>
           return %e, %r : tensor<?x2xi32>, tensor<3xi32>""",
        (iota(2, 2), ([[None, None]], [-1, 2, 3])),
        portable=False,
    ),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_outcomes(name):
    EXAMPLES[name].check()


@PRINTERS
def test_printings(printer):
    check_printings(EXAMPLES, *printer)


@pytest.mark.parametrize("name", ["undoing a collapse", "undoing an expansion"])
def test_an_undone_reshape_is_a_view_of_the_argument(name):
    function = lowered(EXAMPLES[name].text)
    (last,) = (each for each in walk(function.body) if getattr(each, "result", None) in function.body.results)
    assert isinstance(last, View)
    assert last.source is function.parameters[0].variable


def test_static_types_leave_nothing_to_require():
    for name in ("rank-reducing slices", "collapse of a slice", "reshapes through rank 0"):
        assert not any(isinstance(each, Require) for each in walk(lowered(EXAMPLES[name].text).body))


def test_a_fresh_tensor_is_collapsed_without_a_copy():
    body = """%t = tensor.splat %pad : tensor<2x3xi32>
              %r = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>"""
    kinds = {type(each) for each in walk(lowered(function_text("", body)).body)}
    assert Collapse in kinds
    assert Clone not in kinds


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tensor.empty() : tensor<?xi32>", "1 dynamic sizes, but 0 are given"),
        ("tensor.extract %t[%c0] : tensor<4x4xi32>", "takes 2 indices, not 1"),
        ("tensor.cast %t : tensor<4x4xi32> to tensor<4x5xi32>", "the shape [4, 4] is needed"),
        ("tensor.cast %t : tensor<4x4xi32> to tensor<4x4xf32>", "different element types"),
        ("tensor.from_elements %pad : tensor<2xi32>", "has 2 elements, not 1"),
        (
            "tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x4xi32> to tensor<4xi32>",
            "cannot have type",
        ),
        ("tensor.extract_slice %t[0] [2, 2] [1, 1] : tensor<4x4xi32> to tensor<2x2xi32>", "needs 2 offsets"),
        (
            "tensor.collapse_shape %t [[1, 0]] : tensor<4x4xi32> into tensor<16xi32>",
            "must list the dimensions",
        ),
        (
            "tensor.collapse_shape %t [[0, 1]] : tensor<4x4xi32> into tensor<8xi32>",
            "the shape [16] is needed",
        ),
        ("tensor.concat dim(2) %t : (tensor<4x4xi32>) -> tensor<4x4xi32>", "has no dimension 2"),
        ("tensor.bitcast %t : tensor<4x4xi32> to tensor<4x4xf16>", "32 and 16 bits"),
    ],
)
def test_invalid(line, message):
    check_invalid("%t: tensor<4x4xi32>", f"%r = {line}", message)


def test_an_attribute_that_is_not_known_is_not_ignored():
    check_unsupported("", "%r = tensor.empty() {value} : tensor<2xi32>", "'value' may change the meaning")
