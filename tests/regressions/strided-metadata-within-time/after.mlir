func.func @f(%arg0: memref<7x7xf32>, %arg1: memref<14x8xf32, strided<[?, ?], offset: ?>>, %arg2: index, %arg3: memref<4x8xf32>) {
  %0 = affine.min affine_map<()[s0] -> (s0 mod 4, 10)>()[%arg2]
  %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg1 : memref<14x8xf32, strided<[?, ?], offset: ?>> -> memref<f32>, index, index, index, index, index
  %1 = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%strides#0]
  %2 = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%offset, %strides#1]
  %reinterpret_cast = memref.reinterpret_cast %arg1 to offset: [%2], sizes: [7, 7], strides: [%1, %strides#1] : memref<14x8xf32, strided<[?, ?], offset: ?>> to memref<7x7xf32, strided<[?, ?], offset: ?>>
  memref.copy %arg0, %reinterpret_cast : memref<7x7xf32> to memref<7x7xf32, strided<[?, ?], offset: ?>>
  %3 = affine.apply affine_map<()[s0, s1, s2] -> (s0 + s1 * s2)>()[%offset, %0, %strides#0]
  %reinterpret_cast_0 = memref.reinterpret_cast %arg1 to offset: [%3], sizes: [4, 8], strides: [%strides#0, %strides#1] : memref<14x8xf32, strided<[?, ?], offset: ?>> to memref<4x8xf32, strided<[?, ?], offset: ?>>
  memref.copy %reinterpret_cast_0, %arg3 : memref<4x8xf32, strided<[?, ?], offset: ?>> to memref<4x8xf32>
  return
}
