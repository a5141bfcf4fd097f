#map = affine_map<(d0) -> (d0 mod 3)>
module {
  func.func @staged(%arg0: memref<?x4xf32>, %arg1: memref<?x4xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %dim = memref.dim %arg0, %c0 : memref<?x4xf32>
    %alloc = memref.alloc() : memref<3x4xf32>
    scf.for %arg2 = %c0 to %dim step %c1 {
      %0 = affine.apply #map(%arg2)
      %subview = memref.subview %alloc[%0, 0] [1, 4] [1, 1] : memref<3x4xf32> to memref<4xf32, strided<[1], offset: ?>>
      %subview_0 = memref.subview %arg0[%arg2, 0] [1, 4] [1, 1] : memref<?x4xf32> to memref<4xf32, strided<[1], offset: ?>>
      %subview_1 = memref.subview %arg1[%arg2, 0] [1, 4] [1, 1] : memref<?x4xf32> to memref<4xf32, strided<[1], offset: ?>>
      memref.copy %subview_0, %subview : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>>
      linalg.exp ins(%subview : memref<4xf32, strided<[1], offset: ?>>) outs(%subview_1 : memref<4xf32, strided<[1], offset: ?>>)
    }
    return
  }
}
