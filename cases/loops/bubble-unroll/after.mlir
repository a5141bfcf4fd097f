#map = affine_map<()[s0] -> (((s0 - 1) floordiv 4) * 4)>
#map1 = affine_map<()[s0] -> (s0 - 1)>
module {
  func.func @bubble_pass(%arg0: memref<?xi32>) {
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?xi32>
    affine.for %arg1 = 0 to #map()[%dim] step 4 {
      %0 = affine.load %arg0[%arg1] : memref<?xi32>
      %1 = affine.load %arg0[%arg1 + 1] : memref<?xi32>
      %2 = arith.minsi %0, %1 : i32
      affine.store %2, %arg0[%arg1] : memref<?xi32>
      %3 = arith.maxsi %0, %1 : i32
      %4 = affine.load %arg0[%arg1 + 2] : memref<?xi32>
      %5 = arith.minsi %3, %4 : i32
      affine.store %5, %arg0[%arg1 + 1] : memref<?xi32>
      %6 = arith.maxsi %3, %4 : i32
      %7 = affine.load %arg0[%arg1 + 3] : memref<?xi32>
      %8 = arith.minsi %6, %7 : i32
      affine.store %8, %arg0[%arg1 + 2] : memref<?xi32>
      %9 = arith.maxsi %6, %7 : i32
      %10 = affine.load %arg0[%arg1 + 4] : memref<?xi32>
      %11 = arith.minsi %9, %10 : i32
      affine.store %11, %arg0[%arg1 + 3] : memref<?xi32>
      %12 = arith.maxsi %9, %10 : i32
      affine.store %12, %arg0[%arg1 + 4] : memref<?xi32>
    }
    affine.for %arg1 = #map()[%dim] to #map1()[%dim] {
      %0 = affine.load %arg0[%arg1] : memref<?xi32>
      %1 = affine.load %arg0[%arg1 + 1] : memref<?xi32>
      %2 = arith.minsi %0, %1 : i32
      affine.store %2, %arg0[%arg1] : memref<?xi32>
      %3 = arith.maxsi %0, %1 : i32
      affine.store %3, %arg0[%arg1 + 1] : memref<?xi32>
    }
    return
  }
}
