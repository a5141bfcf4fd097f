func.func @f(%arg0: memref<?x?xf32>, %arg1: memref<?x?xf32>, %arg2: memref<?x?xf32>) {
  %cst = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?x?xf32>
  %dim_0 = memref.dim %arg1, %c1 : memref<?x?xf32>
  %alloc = memref.alloc(%dim, %dim_0) : memref<?x?xf32>
  linalg.fill ins(%cst : f32) outs(%alloc : memref<?x?xf32>)
  linalg.matmul ins(%arg0, %arg1 : memref<?x?xf32>, memref<?x?xf32>) outs(%alloc : memref<?x?xf32>)
  scf.for %arg3 = %c0 to %dim step %c1 {
    %0 = affine.apply affine_map<()[s0, s1] -> (s0 * s1)>()[%arg3, %dim_0]
    %reinterpret_cast = memref.reinterpret_cast %alloc to offset: [%0], sizes: [1, %dim_0], strides: [%dim_0, 1] : memref<?x?xf32> to memref<1x?xf32, strided<[?, 1], offset: ?>>
    %1 = affine.apply affine_map<()[s0, s1] -> (s0 * s1)>()[%arg3, %dim_0]
    %reinterpret_cast_1 = memref.reinterpret_cast %alloc to offset: [%1], sizes: [1, %dim_0], strides: [%dim_0, 1] : memref<?x?xf32> to memref<1x?xf32, strided<[?, 1], offset: ?>>
    linalg.add ins(%reinterpret_cast_1, %reinterpret_cast : memref<1x?xf32, strided<[?, 1], offset: ?>>, memref<1x?xf32, strided<[?, 1], offset: ?>>) outs(%reinterpret_cast_1 : memref<1x?xf32, strided<[?, 1], offset: ?>>)
  }
  memref.copy %alloc, %arg2 : memref<?x?xf32> to memref<?x?xf32>
  memref.dealloc %alloc : memref<?x?xf32>
  return
}
