import pytest

from semantics.core.program import Fault
from tests.semantics.dialects.arrays.examples import (
    PRINTERS,
    check_invalid,
    check_printings,
    example,
    iota,
)

OUT = Fault.OUT_OF_BOUNDS

EXAMPLES = {
    "transfer_read pads past the end only": example(
        "%m: memref<?x?xi32>, %i: index, %j: index",
        "%r = vector.transfer_read %m[%i, %j], %pad : memref<?x?xi32>, vector<3xi32>\n"
        "return %r : vector<3xi32>",
        (iota(2, 3), 0, 1, [1, 2, -1]),
        (iota(2, 3), 1, 5, [-1, -1, -1]),
        (iota(2, 3), 2, 0, OUT),
        (iota(2, 3), 1, -1, OUT),
    ),
    "in_bounds is a promise": example(
        "%t: tensor<?x?xi32>",
        """%r = vector.transfer_read %t[%c1, %c1], %pad {in_bounds = [false, true]}
             : tensor<?x?xi32>, vector<2x2xi32>
           return %r : vector<2x2xi32>""",
        (iota(2, 3), [[4, 5], [-1, -1]]),
        (iota(3, 2), OUT),
    ),
    "a transposed and broadcast read": example(
        "%t: tensor<?x3xi32>",
        """%r = vector.transfer_read %t[%c0, %c1], %pad
             {in_bounds = [true, true, true], permutation_map = affine_map<(i, j) -> (j, 0, i)>}
             : tensor<?x3xi32>, vector<2x2x1xi32>
           return %r : vector<2x2x1xi32>""",
        (iota(1, 3), [[[1], [1]], [[2], [2]]]),
        (iota(0, 3), OUT),
    ),
    "a mask follows the source's dimensions": example(
        "%m: memref<2x3xi32>, %k: vector<2x3xi1>",
        """%r = vector.transfer_read %m[%c0, %c0], %pad, %k
             {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>}
             : memref<2x3xi32>, vector<3x2xi32>
           return %r : vector<3x2xi32>""",
        (iota(2, 3), [[1, 1, 0], [0, 1, 1]], [[0, -1], [1, 4], [-1, 5]]),
    ),
    "masked-off lanes access nothing": example(
        "%m: memref<?xi32>, %n: index",
        """%k = vector.create_mask %n : vector<3xi1>
           %v = vector.mask %k {
             vector.transfer_read %m[%c0], %pad {in_bounds = [true]} : memref<?xi32>, vector<3xi32>
           } : vector<3xi1> -> vector<3xi32>
           vector.mask %k {
             vector.transfer_write %v, %m[%c1] {in_bounds = [true]} : vector<3xi32>, memref<?xi32>
           } : vector<3xi1>
           return %v, %m : vector<3xi32>, memref<?xi32>""",
        ([5, 6], 1, ([5, -1, -1], [5, 5])),
        ([5, 6], -3, ([-1, -1, -1], [5, 6])),
        ([5, 6], 2, OUT),
    ),
    "transfer_write drops what overhangs": example(
        "%v: vector<2x2xi32>, %t: tensor<?x?xi32>",
        """%r = vector.transfer_write %v, %t[%c0, %c1] {permutation_map = affine_map<(i, j) -> (j, i)>}
             : vector<2x2xi32>, tensor<?x?xi32>
           return %r, %t : tensor<?x?xi32>, tensor<?x?xi32>""",
        ([[6, 7], [8, 9]], iota(2, 2), ([[0, 6], [2, 7]], [[0, 1], [2, 3]])),
    ),
    "transfers of rank 0": example(
        "%m: memref<i32>, %t: tensor<2xi32>",
        """%v = vector.transfer_read %m[], %pad : memref<i32>, vector<i32>
           %r = vector.transfer_write %v, %t[%c1] : vector<i32>, tensor<2xi32>
           return %r : tensor<2xi32>""",
        (7, [0, 0], [0, 7]),
    ),
    "a transfer of vector elements": example(
        "%m: memref<?xvector<2xi32>>, %p: vector<2xi32>",
        """%r = vector.transfer_read %m[%c1], %p : memref<?xvector<2xi32>>, vector<2x2xi32>
           return %r : vector<2x2xi32>""",
        (iota(2, 2), [8, 9], [[2, 3], [8, 9]]),
    ),
    "load and store": example(
        "%m: memref<2x3xi32>, %j: index",
        """%v = vector.load %m[%c0, %j] {alignment = 4, nontemporal = true} : memref<2x3xi32>, vector<2xi32>
           vector.store %v, %m[%c0, %c0] : memref<2x3xi32>, vector<2xi32>
           return %v, %m : vector<2xi32>, memref<2x3xi32>""",
        (iota(2, 3), 1, ([1, 2], [[1, 2, 2], [3, 4, 5]])),
        (iota(2, 3), 2, OUT),
    ),
    "maskedload and maskedstore": example(
        "%m: memref<3xi32>, %k: vector<3xi1>, %p: vector<3xi32>",
        """%v = vector.maskedload %m[%c1], %k, %p
             : memref<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
           vector.maskedstore %m[%c0], %k, %p : memref<3xi32>, vector<3xi1>, vector<3xi32>
           return %v, %m : vector<3xi32>, memref<3xi32>""",
        (iota(3), [0, 1, 0], [7, 8, 9], ([7, 2, 9], [0, 8, 2])),
        (iota(3), [0, 0, 1], [7, 8, 9], OUT),
    ),
    "gather moves in row-major order": example(
        "%m: memref<?x?xi32>, %i: vector<3xi32>, %k: vector<3xi1>",
        """%r = vector.gather %m[%c1, %c1][%i], %k, %i
             : memref<?x?xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
           return %r : vector<3xi32>""",
        (iota(3, 3), [-4, 4, 99], [1, 1, 0], [0, 8, 99]),
        (iota(3, 3), [0, 5, 0], [1, 1, 1], OUT),
        (iota(3, 3), [0, -5, 0], [1, 1, 1], OUT),
        (iota(3, 0), [0, 0, 0], [1, 0, 0], OUT),
    ),
    "a gather under vector.mask": example(
        "%t: tensor<2xi32>, %i: vector<2xi32>, %k: vector<2xi1>, %p: vector<2xi32>",
        """%all = vector.constant_mask [2] : vector<2xi1>
           %r = vector.mask %k {
             vector.gather %t[%c0][%i], %all, %i
               : tensor<2xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
           } : vector<2xi1> -> vector<2xi32>
           %s = vector.mask %k, %p { vector.yield %r : vector<2xi32> } : vector<2xi1> -> vector<2xi32>
           return %r, %s : vector<2xi32>, vector<2xi32>""",
        ([5, 6], [1, 9], [1, 0], [7, 8], ([6, None], [6, 8])),
        portable=False,
    ),
    "scatter": example(
        "%m: memref<4xi32>, %i: vector<2xi32>, %k: vector<2xi1>, %v: vector<2xi32>",
        """vector.scatter %m[%c1][%i], %k, %v : memref<4xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32>
           return %m : memref<4xi32>""",
        (iota(4), [2, -1], [1, 1], [8, 9], [9, 1, 2, 8]),
        (iota(4), [1, 1], [0, 1], [8, 9], [0, 1, 9, 3]),
        (iota(4), [1, 1], [1, 1], [8, 9], Fault.RACE),
        (iota(4), [3, 1], [1, 1], [8, 9], OUT),
    ),
    "expandload and compressstore": example(
        "%m: memref<3xi32>, %k: vector<4xi1>, %p: vector<4xi32>",
        """%v = vector.expandload %m[%c1], %k, %p
             : memref<3xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
           vector.compressstore %m[%c0], %k, %p : memref<3xi32>, vector<4xi1>, vector<4xi32>
           return %v, %m : vector<4xi32>, memref<3xi32>""",
        (iota(3), [0, 1, 0, 1], [6, 7, 8, 9], ([6, 1, 8, 2], [7, 9, 2])),
        (iota(3), [1, 1, 0, 1], [6, 7, 8, 9], OUT),
    ),
    "type_cast": example(
        "%m: memref<2x2xi32>",
        """%c = vector.type_cast %m : memref<2x2xi32> to memref<vector<2x2xi32>>
           memref.store %pad, %m[%c1, %c0] : memref<2x2xi32>
           %r = memref.load %c[] : memref<vector<2x2xi32>>
           return %r : vector<2x2xi32>""",
        (iota(2, 2), [[0, 1], [-1, 3]]),
    ),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_outcomes(name):
    EXAMPLES[name].check()


@PRINTERS
def test_printings(printer):
    check_printings(EXAMPLES, *printer)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%r = vector.transfer_read %m[%c0], %pad : memref<4x4xi32>, vector<2xi32>", "takes 2 indices"),
        ("%r = vector.transfer_read %m[%c0, %c0], %c0 : memref<4x4xi32>, vector<2xi32>", "i32 is needed"),
        ("%r = vector.transfer_read %m[%c0, %c0], %pad, %k : memref<4x4xi32>, vector<3xi32>", "vector<3xi1>"),
        ("%r = vector.load %m[%c0, %c0] : memref<4x4xi32>, vector<2xf32>", "not made of the elements"),
        (
            "vector.transfer_write %v, %m[%c0, %c0] {permutation_map = affine_map<(i, j) -> (0)>}"
            " : vector<2xi32>, memref<4x4xi32>",
            "cannot broadcast",
        ),
    ],
)
def test_invalid(line, message):
    check_invalid("%m: memref<4x4xi32>, %k: vector<2xi1>, %v: vector<2xi32>", line, message)
