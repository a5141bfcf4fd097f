func.func @f(%arg0: memref<4x4xi32, strided<[?, ?], offset: ?>>, %arg1: memref<4xi32>, %arg2: memref<9xi32>, %arg3: memref<9xi32, strided<[?], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  scf.for %arg4 = %c0 to %c4 step %c1 {
    scf.for %arg5 = %c0 to %c4 step %c1 {
      %1 = memref.load %arg0[%arg4, %arg5] : memref<4x4xi32, strided<[?, ?], offset: ?>>
      %2 = memref.load %arg1[%arg5] : memref<4xi32>
      %3 = arith.addi %2, %1 : i32
      memref.store %3, %arg1[%arg5] : memref<4xi32>
    }
  }
  %reinterpret_cast = memref.reinterpret_cast %arg2 to offset: [1], sizes: [4], strides: [2] : memref<9xi32> to memref<4xi32, strided<[2], offset: 1>>
  memref.copy %arg1, %reinterpret_cast : memref<4xi32> to memref<4xi32, strided<[2], offset: 1>>
  %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %arg3 : memref<9xi32, strided<[?], offset: ?>> -> memref<i32>, index, index, index
  %0 = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%offset, %strides]
  %reinterpret_cast_0 = memref.reinterpret_cast %arg3 to offset: [%0], sizes: [8], strides: [%strides] : memref<9xi32, strided<[?], offset: ?>> to memref<8xi32, strided<[?], offset: ?>>
  %reinterpret_cast_1 = memref.reinterpret_cast %arg2 to offset: [1], sizes: [8], strides: [1] : memref<9xi32> to memref<8xi32, strided<[1], offset: 1>>
  memref.copy %reinterpret_cast_0, %reinterpret_cast_1 : memref<8xi32, strided<[?], offset: ?>> to memref<8xi32, strided<[1], offset: 1>>
  return
}
