import pytest

from semantics.core.program import Fault
from tests.semantics.dialects.arrays.examples import (
    PRINTERS,
    check_invalid,
    check_printings,
    example,
)

STALE = Fault.STALE_TENSOR

EXAMPLES = {
    "to_tensor is no snapshot": example(
        "%m: memref<2xi32>, %write: i1",
        """%t = bufferization.to_tensor %m restrict writable : memref<2xi32> to tensor<2xi32>
           scf.if %write {
             memref.store %pad, %m[%c0] : memref<2xi32>
           }
           return %t : tensor<2xi32>""",
        ([3, 4], False, [3, 4]),
        ([3, 4], True, STALE),
    ),
    "a buffer may change after the last use of its tensor": example(
        "%m: memref<?xi32>",
        """%t = bufferization.to_tensor %m : memref<?xi32> to tensor<?xi32>
           %r = tensor.extract %t[%c0] : tensor<?xi32>
           memref.store %pad, %m[%c0] : memref<?xi32>
           %n = tensor.dim %t, %c0 : tensor<?xi32>
           return %r, %n : i32, index""",
        ([3, 4], (3, 2)),
    ),
    "writing through to_buffer": example(
        "%t: tensor<2xi32>",
        """%m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32, strided<[?], offset: ?>>
           memref.store %pad, %m[%c0] : memref<2xi32, strided<[?], offset: ?>>
           return %m : memref<2xi32, strided<[?], offset: ?>>""",
        ([3, 4], [-1, 4]),
    ),
    "to_buffer in a loop uses its tensor again": example(
        "%t: tensor<2xi32>, %n: index",
        """scf.for %i = %c0 to %n step %c1 {
             %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
             memref.store %pad, %m[%c0] : memref<2xi32>
           }""",
        ([3, 4], 1, ()),
        ([3, 4], 2, STALE),
    ),
    "a tensor is used after the loop that wrote its buffer": example(
        "%t: tensor<2xi32>, %n: index",
        """scf.for %i = %c0 to %n step %c1 {
             %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
             memref.store %pad, %m[%c0] : memref<2xi32>
           }
           return %t : tensor<2xi32>""",
        ([3, 4], 0, [3, 4]),
        ([3, 4], 1, STALE),
    ),
    "a tensor is used earlier in the loop that writes its buffer": example(
        "%t: tensor<2xi32>, %n: index, %last: index",
        """scf.for %i = %c0 to %n step %c1 {
             scf.for %j = %c0 to %c2 step %c1 {
               %x = tensor.extract %t[%j] : tensor<2xi32>
             }
             %now = arith.cmpi eq, %i, %last : index
             scf.if %now {
               %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
               memref.store %pad, %m[%c0] : memref<2xi32>
             }
           }""",
        ([3, 4], 3, 2, ()),
        ([3, 4], 3, 1, STALE),
    ),
    "a tensor is used earlier in the loop that deallocates it": example(
        "%n: index, %last: index",
        """%t = bufferization.alloc_tensor() : tensor<2xi32>
           scf.for %i = %c0 to %n step %c1 {
             %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
             %now = arith.cmpi eq, %i, %last : index
             scf.if %now {
               bufferization.dealloc_tensor %t : tensor<2xi32>
             }
           }""",
        (3, 2, ()),
        (3, 1, STALE),
    ),
    "a read-only buffer with a layout": example(
        "%t: tensor<2xi32>, %write: i1",
        """%m = bufferization.to_buffer %t read_only : tensor<2xi32> to memref<2xi32, strided<[3], offset: 1>>
           scf.if %write {
             memref.store %pad, %m[%c0] : memref<2xi32, strided<[3], offset: 1>>
           }
           %d = memref.cast %m : memref<2xi32, strided<[3], offset: 1>>
             to memref<2xi32, strided<[?], offset: ?>>
           %b, %o, %n, %s = memref.extract_strided_metadata %d
             : memref<2xi32, strided<[?], offset: ?>> -> memref<i32>, index, index, index
           %r = memref.load %d[%c1] : memref<2xi32, strided<[?], offset: ?>>
           return %r, %o, %s : i32, index, index""",
        ([3, 4], False, (4, 1, 3)),
        ([3, 4], True, Fault.WRITE_TO_CONSTANT),
    ),
    "clone": example(
        "%m: memref<2xi32>",
        """%r = bufferization.clone %m : memref<2xi32> to memref<?xi32>
           memref.store %pad, %m[%c0] : memref<2xi32>
           return %r : memref<?xi32>""",
        ([3, 4], [3, 4]),
    ),
    "alloc_tensor": example(
        "%t: tensor<?xi32>",
        """%a = bufferization.alloc_tensor(%c2) size_hint=%c1 {memory_space = 1} : tensor<?xi32>
           %b = bufferization.alloc_tensor() copy(%t) : tensor<?xi32>
           return %a, %b : tensor<?xi32>, tensor<?xi32>""",
        ([3], ([None, None], [3])),
    ),
    "dealloc_tensor": example(
        "%free: i1",
        """%t = bufferization.alloc_tensor() : tensor<1xi32>
           scf.if %free {
             bufferization.dealloc_tensor %t : tensor<1xi32>
           }
           return %t : tensor<1xi32>""",
        (False, [None]),
        (True, STALE),
    ),
    "materialize_in_destination": example(
        "%t: tensor<?xi32>, %u: tensor<?xi32>, %m: memref<2xi32>",
        """%r = bufferization.materialize_in_destination %t in %u
             : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
           bufferization.materialize_in_destination %u in restrict writable %m
             : (tensor<?xi32>, memref<2xi32>) -> ()
           return %r, %m : tensor<?xi32>, memref<2xi32>""",
        ([1, 2], [3, 4], [5, 6], ([1, 2], [3, 4])),
        ([1], [3, 4], [5, 6], Fault.SIZE_MISMATCH),
        ([1], [3], [5, 6], Fault.SIZE_MISMATCH),
    ),
    "dealloc spares what is retained": example(
        "%owned: i1, %same: i1, %touch: i1",
        """%a = memref.alloc() : memref<i32>
           %b = memref.alloc() : memref<i32>
           %kept = arith.select %same, %a, %b : memref<i32>
           %r = bufferization.dealloc (%a, %a : memref<i32>, memref<i32>) if (%owned, %owned)
             retain (%kept : memref<i32>)
           scf.if %touch {
             memref.store %pad, %a[] : memref<i32>
           }
           return %r : i1""",
        (True, True, True, True),
        (False, True, True, False),
        (True, False, False, False),
        (True, False, True, Fault.USE_AFTER_FREE),
        (False, False, True, False),
    ),
    "spellings of release 19": example(
        "%t: tensor<?xi32>",
        """%m = bufferization.to_memref %t read_only : memref<?xi32>
           %r = bufferization.to_tensor %m restrict : memref<?xi32>
           return %r : tensor<?xi32>""",
        ([3, 4], [3, 4]),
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
    ("line", "message"),
    [
        ("%r = bufferization.to_buffer %t : tensor<2xi32> to memref<3xi32>", "the shape [2] is needed"),
        ("%r = bufferization.to_tensor %t : tensor<2xi32>", "not a memref type"),
        ("bufferization.dealloc (%m : memref<2xi32>) if ()", "one condition for each memref"),
    ],
)
def test_invalid(line, message):
    check_invalid("%t: tensor<2xi32>, %m: memref<2xi32>", line, message)
