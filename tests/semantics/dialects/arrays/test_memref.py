import pytest

from semantics.core.program import Fault, Reinterpret, Table, View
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

OUT, MISMATCH, LAYOUT = Fault.OUT_OF_BOUNDS, Fault.SIZE_MISMATCH, Fault.LAYOUT_MISMATCH
ANY = "strided<[?, ?], offset: ?>"
WINDOW = """%s = memref.subview %m[%o, 0] [%h, %w] [1, 1]
  : memref<?x?xi32> to memref<?x?xi32, strided<[?, 1], offset: ?>>
"""
WINDOWED = "%m: memref<?x?xi32>, %o: index, %h: index, %w: index"
TABLE = 'memref.global "private" constant @table : memref<2xi32> = dense<[4, 9]> {alignment = 64 : i64}'

EXAMPLES = {
    "alloc, store and load": example(
        "%n: index, %i: index",
        """%m = memref.alloc(%n) {alignment = 64} : memref<?xi32>
           memref.store %pad, %m[%c0] {nontemporal = true} : memref<?xi32>
           %r = memref.load %m[%i] {alignment = 4} : memref<?xi32>
           memref.prefetch %m[%n], read, locality<3>, data : memref<?xi32>
           memref.dealloc %m : memref<?xi32>
           return %r : i32""",
        (2, 0, -1),
        (2, 1, None),
        (2, 2, OUT),
        (-1, 0, Fault.NEGATIVE_SIZE),
    ),
    "use after free": example(
        "",
        """%m = memref.alloc() : memref<i32>
           memref.dealloc %m : memref<i32>
           memref.store %pad, %m[] : memref<i32>""",
        (Fault.USE_AFTER_FREE,),
    ),
    "freeing an alloca": example(
        "", "%m = memref.alloca() : memref<i32>\n memref.dealloc %m : memref<i32>", (Fault.INVALID_FREE,)
    ),
    "an alloca ends with its scope": example(
        "",
        """%m = memref.alloca_scope -> (memref<i32>) {
             %a = memref.alloca() : memref<i32>
             memref.alloca_scope.return %a : memref<i32>
           }
           memref.store %pad, %m[] : memref<i32>""",
        (Fault.USE_AFTER_FREE,),
    ),
    "alloc with a layout": example(
        "%o: index",
        """%m = memref.alloc()[%o] : memref<2x2xi32, strided<[1, 3], offset: ?>>
           memref.store %pad, %m[%c1, %c1] : memref<2x2xi32, strided<[1, 3], offset: ?>>
           %r = memref.reinterpret_cast %m to offset: [0], sizes: [6], strides: [1]
             : memref<2x2xi32, strided<[1, 3], offset: ?>> to memref<6xi32>
           return %r : memref<6xi32>""",
        (1, [None, None, None, None, None, -1]),
    ),
    "realloc": example(
        "%n: index",
        """%m = memref.alloc() : memref<2xi32>
           memref.store %pad, %m[%c0] : memref<2xi32>
           memref.store %pad, %m[%c1] : memref<2xi32>
           %r = memref.realloc %m(%n) : memref<2xi32> to memref<?xi32>
           return %r : memref<?xi32>""",
        (1, [-1]),
        (3, [-1, -1, None]),
    ),
    "realloc frees": example(
        "%m: memref<2xi32>",
        """%r = memref.realloc %m : memref<2xi32> to memref<3xi32>
           %v = memref.load %m[%c0] : memref<2xi32>""",
        ([1, 2], Fault.USE_AFTER_FREE),
    ),
    "copy": example(
        "%m: memref<4xi32>, %o: index, %n: index",
        """%a = memref.subview %m[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
           %b = memref.subview %m[%o] [%n] [1] : memref<4xi32> to memref<?xi32, strided<[1], offset: ?>>
           memref.copy %a, %b : memref<2xi32, strided<[1]>> to memref<?xi32, strided<[1], offset: ?>>
           return %m : memref<4xi32>""",
        (iota(4), 2, 2, [0, 1, 0, 1]),
        (iota(4), 0, 2, [0, 1, 2, 3]),
        (iota(4), 1, 2, Fault.OVERLAPPING_COPY),
        (iota(4), 3, 1, MISMATCH),
        (iota(4), 3, 2, OUT),
    ),
    "a cast requires its layout": example(
        WINDOWED,
        WINDOW + "%r = memref.cast %s : memref<?x?xi32, strided<[?, 1], offset: ?>> to memref<?x?xi32>\n"
        "return %r : memref<?x?xi32>",
        (iota(3, 2), 0, 2, 2, [[0, 1], [2, 3]]),
        (iota(3, 2), 1, 2, 2, LAYOUT),
        (iota(3, 2), 0, 2, 1, LAYOUT),
        (iota(3, 2), 0, 1, 1, [[0]]),
        (iota(3, 2), 1, 0, 1, []),
    ),
    "a subview must have the layout of its type": example(
        "%m: memref<?x?xi32>, %w: index",
        """%r = memref.subview %m[0, 0] [2, %w] [1, 1] : memref<?x?xi32> to memref<2x?xi32>
           return %r : memref<2x?xi32>""",
        (iota(3, 2), 2, [[0, 1], [2, 3]]),
        (iota(3, 2), 1, LAYOUT),
        portable=False,
    ),
    "a cast requires its sizes": example(
        "%m: memref<?xi32>",
        """%u = memref.cast %m : memref<?xi32> to memref<*xi32>
           %v = memref.memory_space_cast %u : memref<*xi32> to memref<*xi32, 1>
           %r = memref.cast %v : memref<*xi32, 1> to memref<2xi32, 1>
           %n = memref.rank %u : memref<*xi32>
           %d = memref.dim %u, %c0 : memref<*xi32>
           return %n, %d : index, index""",
        (iota(2), (1, 2)),
        (iota(3), MISMATCH),
    ),
    "collapse requires contiguous dimensions": example(
        WINDOWED,
        WINDOW
        + """%r = memref.collapse_shape %s [[0, 1]]
             : memref<?x?xi32, strided<[?, 1], offset: ?>> into memref<?xi32, strided<[?], offset: ?>>
           return %r : memref<?xi32, strided<[?], offset: ?>>""",
        (iota(3, 3), 1, 2, 3, [3, 4, 5, 6, 7, 8]),
        (iota(3, 3), 1, 2, 2, LAYOUT),
        (iota(3, 3), 1, 1, 2, [3, 4]),
        (iota(3, 3), 1, 2, 1, [3, 6]),
    ),
    "reshapes share their cells": example(
        "%m: memref<2x3xi32>, %s: memref<2xindex>",
        """%f = memref.collapse_shape %m [[0, 1]] : memref<2x3xi32> into memref<6xi32>
           %e = memref.expand_shape %f [[0, 1]] output_shape [3, 2] : memref<6xi32> into memref<3x2xi32>
           memref.store %pad, %e[%c1, %c1] : memref<3x2xi32>
           %r = memref.reshape %m(%s) : (memref<2x3xi32>, memref<2xindex>) -> memref<?x?xi32>
           memref.store %pad, %r[%c0, %c1] : memref<?x?xi32>
           return %m : memref<2x3xi32>""",
        (iota(2, 3), [1, 6], [[0, -1, 2], [-1, 4, 5]]),
        (iota(2, 3), [2, 2], MISMATCH),
    ),
    "transpose": example(
        "%m: memref<1x2x3xi32>",
        """%r = memref.transpose %m (i, j, k) -> (k, i, j)
             : memref<1x2x3xi32> to memref<3x1x2xi32, strided<[1, 6, 3]>>
           return %r : memref<3x1x2xi32, strided<[1, 6, 3]>>""",
        (iota(1, 2, 3), [[[0, 3]], [[1, 4]], [[2, 5]]]),
    ),
    "metadata": example(
        WINDOWED,
        WINDOW
        + """%b, %offset, %n:2, %t:2 = memref.extract_strided_metadata %s
             : memref<?x?xi32, strided<[?, 1], offset: ?>> -> memref<i32>, index, index, index, index, index
           %first = memref.load %b[] : memref<i32>
           return %first, %offset, %n#0, %n#1, %t#0, %t#1 : i32, index, index, index, index, index""",
        (iota(4, 3), 2, 2, 1, (0, 6, 2, 1, 3, 1)),
    ),
    "a memref rebuilt from its metadata": example(
        f"%m: memref<2x3xi32, {ANY}>",
        f"""%b, %o, %n:2, %t:2 = memref.extract_strided_metadata %m
             : memref<2x3xi32, {ANY}> -> memref<i32>, index, index, index, index, index
           %r = memref.reinterpret_cast %b to offset: [%o], sizes: [2, 2], strides: [%t#1, %t#0]
             : memref<i32> to memref<2x2xi32, {ANY}>
           return %r : memref<2x2xi32, {ANY}>""",
        (iota(2, 3), [[0, 3], [1, 4]]),
    ),
    "reinterpret_cast counts from the pointer": example(
        "%m: memref<8xi32>, %o: index",
        """%s = memref.subview %m[4] [2] [1] : memref<8xi32> to memref<2xi32, strided<[1], offset: 4>>
           %r = memref.reinterpret_cast %s to offset: [%o], sizes: [2, 2], strides: [3, 1]
             : memref<2xi32, strided<[1], offset: 4>> to memref<2x2xi32, strided<[3, 1], offset: ?>>
           %v = memref.load %r[%c1, %c1] : memref<2x2xi32, strided<[3, 1], offset: ?>>
           return %v : i32""",
        (iota(8), 1, 5),
        (iota(8), 4, OUT),
    ),
    "view": example(
        "%shift: index",
        """%m = memref.alloc() : memref<8xi8>
           %v = memref.view %m[%shift][%c1] : memref<8xi8> to memref<?xi16>
           %x = arith.constant 513 : i16
           memref.store %x, %v[%c0] : memref<?xi16>
           return %m : memref<8xi8>""",
        (2, [None, None, 1, 2, None, None, None, None]),
        (8, OUT),
    ),
    "pointers": example(
        "",
        """%a = memref.alloc() : memref<4xi32>
           %b = memref.alloc() : memref<4xi32>
           %x, %y = memref.distinct_objects %a, %b : memref<4xi32>, memref<4xi32>
           %z = memref.assume_alignment %x, 16 : memref<4xi32>
           %s = memref.subview %z[1] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 1>>
           %p = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
           %q = memref.extract_aligned_pointer_as_index %y : memref<4xi32> -> index
           %r = memref.extract_aligned_pointer_as_index %s : memref<2xi32, strided<[1], offset: 1>> -> index
           %other = arith.cmpi eq, %p, %q : index
           %view = arith.cmpi eq, %p, %r : index
           return %other, %view : i1, i1""",
        ((False, True),),
    ),
    "atomic updates give the old value": example(
        "%m: memref<2xf32>, %x: f32",
        """%a = memref.atomic_rmw addf %x, %m[%c0] : (f32, memref<2xf32>) -> f32
           %b = memref.generic_atomic_rmw %m[%c1] : memref<2xf32> {
           ^bb0(%old: f32):
             %new = arith.mulf %old, %x : f32
             memref.atomic_yield %new : f32
           }
           return %a, %b, %m : f32, f32, memref<2xf32>""",
        ([1.0, 2.0], 3.0, (1.0, 2.0, [4.0, 6.0])),
    ),
    "a constant global": example(
        "%n: index",
        """%g = memref.get_global @table : memref<2xi32>
           scf.for %i = %c0 to %n step %c1 {
             %h = memref.get_global @table : memref<2xi32>
             memref.store %pad, %h[%i] : memref<2xi32>
           }
           return %g : memref<2xi32>""",
        (0, [4, 9]),
        (1, Fault.WRITE_TO_CONSTANT),
        prelude=TABLE,
    ),
    "vector elements": example(
        "%m: memref<2x2xvector<2xi32>>",
        """%s = memref.subview %m[0, 1] [2, 1] [1, 1]
             : memref<2x2xvector<2xi32>> to memref<2xvector<2xi32>, strided<[2], offset: 1>>
           %d = memref.cast %s : memref<2xvector<2xi32>, strided<[2], offset: 1>>
             to memref<2xvector<2xi32>, strided<[?], offset: ?>>
           %b, %o, %n, %t = memref.extract_strided_metadata %d
             : memref<2xvector<2xi32>, strided<[?], offset: ?>> -> memref<vector<2xi32>>, index, index, index
           %v = memref.load %d[%c1] : memref<2xvector<2xi32>, strided<[?], offset: ?>>
           memref.store %v, %b[] : memref<vector<2xi32>>
           return %o, %t, %m : index, index, memref<2x2xvector<2xi32>>""",
        (iota(2, 2, 2), (1, 2, [[[6, 7], [2, 3]], [[4, 5], [6, 7]]])),
    ),
    "spellings of release 13": example(
        "%t: tensor<2xi32>, %m: memref<2xi32>",
        """memref.assume_alignment %m, 4 : memref<2xi32>
           memref.tensor_store %t, %m : memref<2xi32>
           %b = memref.buffer_cast %t : memref<2xi32>
           %c = memref.clone %b : memref<2xi32> to memref<2xi32>
           %old = atomic_rmw "maxs" %pad, %c[%c0] : (i32, memref<2xi32>) -> i32
           %r = memref.tensor_load %c : memref<2xi32>
           return %r, %m : tensor<2xi32>, memref<2xi32>""",
        ([-5, 6], [0, 0], ([-1, 6], [-5, 6])),
        portable=False,
    ),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_outcomes(name):
    EXAMPLES[name].check()


@PRINTERS
def test_printings(printer):
    check_printings(EXAMPLES, *printer)


def test_a_constant_global_is_one_table():
    function = lowered(EXAMPLES["a constant global"].text)
    assert sum(isinstance(each, Table) for each in walk(function.body)) == 1


def test_a_mutable_global_is_an_input():
    body = "%g = memref.get_global @state : memref<2xi32>"
    function = lowered(function_text("", body, "memref.global @state : memref<2xi32> = dense<0>"))
    assert [parameter.key for parameter in function.parameters] == ["@state"]


def test_a_memref_rebuilt_from_its_metadata_keeps_its_subscripts():
    function = lowered(EXAMPLES["a memref rebuilt from its metadata"].text)
    made = {each.result: each for each in walk(function.body) if isinstance(each, View | Reinterpret)}
    assert isinstance(made[function.body.results[0]], View)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%r = memref.alloc() : memref<2xi32, strided<[?]>>", "has 1 symbols, not 0"),
        ("%r = memref.alloc() : tensor<2xi32>", "a memref type is needed"),
        ("memref.store %c0, %m[%c0, %c0] : memref<4x4xi32>", "has type index, but i32 is needed"),
        ("%r = memref.load %m[] : memref<4x4xi32>", "takes 2 indices, not 0"),
        ("%r = memref.cast %m : memref<4x4xi32> to memref<16xi32>", "the shape [4, 4] is needed"),
        (
            "%r = memref.transpose %m (i, j) -> (i, i) : memref<4x4xi32> to memref<4x4xi32>",
            "not a permutation",
        ),
        ("%r = memref.view %m[%c0][] : memref<4x4xi32> to memref<2xi32>", "not a list of bytes"),
        ("%r = memref.get_global @f : memref<2xi32>", "not a memref.global"),
    ],
)
def test_invalid(line, message):
    check_invalid("%m: memref<4x4xi32>", line, message)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("memref.dma_wait %a[%c0], %c1 : memref<2xi32>", "DMA"),
        ("%x, %y = memref.distinct_objects %a, %b : memref<2xi32>, memref<2xi32>", "unknown origin"),
        (
            "scf.forall (%i) in (2) {"
            "%r = memref.atomic_rmw addi %pad, %a[%c0] : (i32, memref<2xi32>) -> i32 }",
            "in a parallel loop",
        ),
    ],
)
def test_unsupported(body, message):
    check_unsupported("%a: memref<2xi32>, %b: memref<2xi32>", body, message)
