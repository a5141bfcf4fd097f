// INPUTS: 4 4
// INPUTS: 0 0
func.func @alloc(%m: memref<?xf32>, %n: index) -> memref<?xf32> {
  %stack = memref.alloca(%n) : memref<?xf32>
  %heap = memref.alloc(%n) {alignment = 64} : memref<?xf32>
  %r = memref.alloc(%n) : memref<?xf32>
  memref.copy %m, %stack : memref<?xf32> to memref<?xf32>
  memref.copy %stack, %heap : memref<?xf32> to memref<?xf32>
  memref.copy %heap, %r : memref<?xf32> to memref<?xf32>
  memref.dealloc %heap : memref<?xf32>
  return %r : memref<?xf32>
}
// -----
func.func @alloca_scope(%x: f32) -> f32 {
  %r = memref.alloca_scope -> f32 {
    %cell = memref.alloca() : memref<f32>
    memref.store %x, %cell[] : memref<f32>
    %y = memref.load %cell[] : memref<f32>
    memref.alloca_scope.return %y : f32
  }
  return %r : f32
}
// -----
// POISON
// INPUTS: - 2
// INPUTS: - 7
func.func @realloc(%m: memref<4xi32>, %n: index) -> memref<?xi32> {
  %old = memref.alloc() : memref<4xi32>
  memref.copy %m, %old : memref<4xi32> to memref<4xi32>
  %r = memref.realloc %old(%n) : memref<4xi32> to memref<?xi32>
  return %r : memref<?xi32>
}
// -----
// INPUTS: - - 1
func.func @hints(%a: memref<3xf32>, %b: memref<3xf32>, %i: index) {
  %aligned = memref.assume_alignment %a, 4 : memref<3xf32>
  %copy = memref.alloca() : memref<3xf32>
  memref.copy %aligned, %copy : memref<3xf32> to memref<3xf32>
  %other = memref.alloca() : memref<3xf32>
  %x, %y = memref.distinct_objects %copy, %other : memref<3xf32>, memref<3xf32>
  memref.prefetch %x[%i], read, locality<3>, data : memref<3xf32>
  %far = memref.memory_space_cast %x : memref<3xf32> to memref<3xf32, 1>
  %value = memref.load %far[%i] : memref<3xf32, 1>
  memref.store %value, %y[%i] : memref<3xf32>
  %stored = memref.load %y[%i] : memref<3xf32>
  memref.store %stored, %b[%i] : memref<3xf32>
  return
}
// -----
func.func @atomic_integers(%m: memref<10xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %0 = memref.atomic_rmw addi %x, %m[%c0] : (i32, memref<10xi32>) -> i32
  %1 = memref.atomic_rmw assign %0, %m[%c1] : (i32, memref<10xi32>) -> i32
  %2 = memref.atomic_rmw maxs %1, %m[%c2] : (i32, memref<10xi32>) -> i32
  %3 = memref.atomic_rmw maxu %2, %m[%c3] : (i32, memref<10xi32>) -> i32
  %4 = memref.atomic_rmw mins %3, %m[%c4] : (i32, memref<10xi32>) -> i32
  %5 = memref.atomic_rmw minu %4, %m[%c5] : (i32, memref<10xi32>) -> i32
  %6 = memref.atomic_rmw ori %5, %m[%c6] : (i32, memref<10xi32>) -> i32
  %7 = memref.atomic_rmw andi %6, %m[%c7] : (i32, memref<10xi32>) -> i32
  %8 = memref.atomic_rmw xori %7, %m[%c8] : (i32, memref<10xi32>) -> i32
  return %8 : i32
}
// -----
func.func @atomic_floats(%a: memref<f32>, %b: memref<f32>, %x: f32) -> f32 {
  %0 = memref.atomic_rmw addf %x, %a[] : (f32, memref<f32>) -> f32
  %1 = memref.atomic_rmw maximumf %0, %b[] : (f32, memref<f32>) -> f32
  return %1 : f32
}
// -----
func.func @generic_atomic(%m: memref<i32>, %x: i32) -> i32 {
  %r = memref.generic_atomic_rmw %m[] : memref<i32> {
  ^bb0(%old: i32):
    %new = arith.subi %old, %x : i32
    memref.atomic_yield %new : i32
  }
  return %r : i32
}
// -----
func.func @cast(%m: memref<?x3xf32>) -> (memref<?x?xf32>, index, index) {
  %c0 = arith.constant 0 : index
  %unranked = memref.cast %m : memref<?x3xf32> to memref<*xf32>
  %rank = memref.rank %unranked : memref<*xf32>
  %rows = memref.dim %unranked, %c0 : memref<*xf32>
  %r = memref.cast %unranked : memref<*xf32> to memref<?x?xf32>
  return %r, %rank, %rows : memref<?x?xf32>, index, index
}
// -----
// INPUTS: 7x4 1 3 2
// INPUTS: 7x4 6 0 1
// INPUTS: 7x4 6 3 -2
func.func @subview(%m: memref<?x4xf32>, %offset: index, %size: index, %stride: index)
    -> (memref<?xf32, strided<[?], offset: ?>>, memref<f32>, index, index, index) {
  %r = memref.subview %m[%offset, 2] [%size, 1] [%stride, 1]
    : memref<?x4xf32> to memref<?xf32, strided<[?], offset: ?>>
  %base, %start, %count, %step = memref.extract_strided_metadata %r
    : memref<?xf32, strided<[?], offset: ?>> -> memref<f32>, index, index, index
  return %r, %base, %start, %count, %step : memref<?xf32, strided<[?], offset: ?>>, memref<f32>, index, index, index
}
// -----
func.func @copy_between_views(%m: memref<4x4xi8>) {
  %from = memref.subview %m[0, 0] [2, 2] [1, 2] : memref<4x4xi8> to memref<2x2xi8, strided<[4, 2]>>
  %to = memref.subview %m[2, 1] [2, 2] [1, 1] : memref<4x4xi8> to memref<2x2xi8, strided<[4, 1], offset: 9>>
  memref.copy %from, %to : memref<2x2xi8, strided<[4, 2]>> to memref<2x2xi8, strided<[4, 1], offset: 9>>
  return
}
// -----
// INPUTS: 6x2 2
// INPUTS: 0x2 0
func.func @reshapes(%m: memref<?x2xf32>, %n: index) -> (memref<?x3x2xf32>, memref<?x6xf32>) {
  %expanded = memref.expand_shape %m [[0, 1], [2]] output_shape [%n, 3, 2] : memref<?x2xf32> into memref<?x3x2xf32>
  %collapsed = memref.collapse_shape %expanded [[0], [1, 2]] : memref<?x3x2xf32> into memref<?x6xf32>
  return %expanded, %collapsed : memref<?x3x2xf32>, memref<?x6xf32>
}
// -----
func.func @reshape(%m: memref<3x4xf32>) -> memref<?x?xf32> {
  %shape = memref.get_global @shape : memref<2xindex>
  %r = memref.reshape %m(%shape) : (memref<3x4xf32>, memref<2xindex>) -> memref<?x?xf32>
  return %r : memref<?x?xf32>
}
memref.global "private" constant @shape : memref<2xindex> = dense<[2, 6]>
// -----
func.func @global(%m: memref<3xi32>) -> memref<3xi32> {
  %written = memref.get_global @state : memref<3xi32>
  memref.copy %m, %written : memref<3xi32> to memref<3xi32>
  %read = memref.get_global @state : memref<3xi32>
  return %read : memref<3xi32>
}
memref.global "private" @state : memref<3xi32> = uninitialized
// -----
// INPUTS: - 1 2
// INPUTS: - 0 0
func.func @reinterpret_cast(%m: memref<16xf32>, %offset: index, %stride: index)
    -> memref<2x3xf32, strided<[5, ?], offset: ?>> {
  %tail = memref.subview %m[8] [4] [1] : memref<16xf32> to memref<4xf32, strided<[1], offset: 8>>
  %r = memref.reinterpret_cast %tail to offset: [%offset], sizes: [2, 3], strides: [5, %stride]
    : memref<4xf32, strided<[1], offset: 8>> to memref<2x3xf32, strided<[5, ?], offset: ?>>
  return %r : memref<2x3xf32, strided<[5, ?], offset: ?>>
}
// -----
func.func @transpose(%m: memref<2x3x4xf32>) -> memref<3x4x2xf32, strided<[4, 1, 12]>> {
  %r = memref.transpose %m (i, j, k) -> (j, k, i) : memref<2x3x4xf32> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  return %r : memref<3x4x2xf32, strided<[4, 1, 12]>>
}
// -----
// INPUTS: - 8 3 -
func.func @view(%bytes: memref<40xi8>, %shift: index, %n: index, %x: i32) -> memref<?x2xi32> {
  %c1 = arith.constant 1 : index
  %r = memref.view %bytes[%shift][%n] : memref<40xi8> to memref<?x2xi32>
  memref.store %x, %r[%c1, %c1] : memref<?x2xi32>
  return %r : memref<?x2xi32>
}
// -----
func.func @pointers(%m: memref<8xi8>) -> (i1, i1, i1) {
  %c4 = arith.constant 4 : index
  %slice = memref.subview %m[4] [4] [1] : memref<8xi8> to memref<4xi8, strided<[1], offset: 4>>
  %shifted = memref.view %m[%c4][] : memref<8xi8> to memref<4xi8>
  %fresh = memref.alloca() : memref<8xi8>
  %0 = memref.extract_aligned_pointer_as_index %m : memref<8xi8> -> index
  %1 = memref.extract_aligned_pointer_as_index %slice : memref<4xi8, strided<[1], offset: 4>> -> index
  %2 = memref.extract_aligned_pointer_as_index %shifted : memref<4xi8> -> index
  %3 = memref.extract_aligned_pointer_as_index %fresh : memref<8xi8> -> index
  %kept = arith.cmpi eq, %0, %1 : index
  %moved = arith.cmpi eq, %0, %2 : index
  %other = arith.cmpi eq, %0, %3 : index
  return %kept, %moved, %other : i1, i1, i1
}
// -----
func.func @memref_of_memrefs(%m: memref<3xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %holder = memref.alloca() : memref<2xmemref<3xi32>>
  memref.store %m, %holder[%c1] : memref<2xmemref<3xi32>>
  %held = memref.load %holder[%c1] : memref<2xmemref<3xi32>>
  %old = memref.load %held[%c1] : memref<3xi32>
  memref.store %x, %held[%c1] : memref<3xi32>
  func.return %old : i32
}
