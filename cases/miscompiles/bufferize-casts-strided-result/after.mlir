module {
  func.func private @corner(%arg0: memref<?x?xi32>) -> memref<?x?xi32> {
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?xi32>
    %subview = memref.subview %arg0[0, 0] [%dim, %dim] [1, 1] : memref<?x?xi32> to memref<?x?xi32, strided<[?, 1]>>
    %cast = memref.cast %subview : memref<?x?xi32, strided<[?, 1]>> to memref<?x?xi32>
    return %cast : memref<?x?xi32>
  }
  func.func @flat_corner(%arg0: memref<?x?xi32>) -> memref<?xi32> {
    %0 = call @corner(%arg0) : (memref<?x?xi32>) -> memref<?x?xi32>
    %collapse_shape = memref.collapse_shape %0 [[0, 1]] : memref<?x?xi32> into memref<?xi32>
    return %collapse_shape : memref<?xi32>
  }
}

