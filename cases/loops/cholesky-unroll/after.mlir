#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ((d0 floordiv 3) * 3)>
module {
  func.func @cholesky(%arg0: memref<30x30xf32>) {
    affine.for %arg1 = 0 to 30 {
      affine.for %arg2 = 0 to #map(%arg1) {
        affine.for %arg3 = 0 to #map1(%arg2) step 3 {
          %5 = affine.load %arg0[%arg1, %arg2] : memref<30x30xf32>
          %6 = affine.load %arg0[%arg1, %arg3] : memref<30x30xf32>
          %7 = affine.load %arg0[%arg2, %arg3] : memref<30x30xf32>
          %8 = arith.mulf %6, %7 : f32
          %9 = arith.subf %5, %8 : f32
          affine.store %9, %arg0[%arg1, %arg2] : memref<30x30xf32>
          %10 = affine.load %arg0[%arg1, %arg2] : memref<30x30xf32>
          %11 = affine.load %arg0[%arg1, %arg3 + 1] : memref<30x30xf32>
          %12 = affine.load %arg0[%arg2, %arg3 + 1] : memref<30x30xf32>
          %13 = arith.mulf %11, %12 : f32
          %14 = arith.subf %10, %13 : f32
          affine.store %14, %arg0[%arg1, %arg2] : memref<30x30xf32>
          %15 = affine.load %arg0[%arg1, %arg2] : memref<30x30xf32>
          %16 = affine.load %arg0[%arg1, %arg3 + 2] : memref<30x30xf32>
          %17 = affine.load %arg0[%arg2, %arg3 + 2] : memref<30x30xf32>
          %18 = arith.mulf %16, %17 : f32
          %19 = arith.subf %15, %18 : f32
          affine.store %19, %arg0[%arg1, %arg2] : memref<30x30xf32>
        }
        affine.for %arg3 = #map1(%arg2) to #map(%arg2) {
          %5 = affine.load %arg0[%arg1, %arg2] : memref<30x30xf32>
          %6 = affine.load %arg0[%arg1, %arg3] : memref<30x30xf32>
          %7 = affine.load %arg0[%arg2, %arg3] : memref<30x30xf32>
          %8 = arith.mulf %6, %7 : f32
          %9 = arith.subf %5, %8 : f32
          affine.store %9, %arg0[%arg1, %arg2] : memref<30x30xf32>
        }
        %2 = affine.load %arg0[%arg1, %arg2] : memref<30x30xf32>
        %3 = affine.load %arg0[%arg2, %arg2] : memref<30x30xf32>
        %4 = arith.divf %2, %3 : f32
        affine.store %4, %arg0[%arg1, %arg2] : memref<30x30xf32>
      }
      affine.for %arg2 = 0 to #map1(%arg1) step 3 {
        %2 = affine.load %arg0[%arg1, %arg1] : memref<30x30xf32>
        %3 = affine.load %arg0[%arg1, %arg2] : memref<30x30xf32>
        %4 = arith.mulf %3, %3 : f32
        %5 = arith.subf %2, %4 : f32
        affine.store %5, %arg0[%arg1, %arg1] : memref<30x30xf32>
        %6 = affine.load %arg0[%arg1, %arg1] : memref<30x30xf32>
        %7 = affine.load %arg0[%arg1, %arg2 + 1] : memref<30x30xf32>
        %8 = arith.mulf %7, %7 : f32
        %9 = arith.subf %6, %8 : f32
        affine.store %9, %arg0[%arg1, %arg1] : memref<30x30xf32>
        %10 = affine.load %arg0[%arg1, %arg1] : memref<30x30xf32>
        %11 = affine.load %arg0[%arg1, %arg2 + 2] : memref<30x30xf32>
        %12 = arith.mulf %11, %11 : f32
        %13 = arith.subf %10, %12 : f32
        affine.store %13, %arg0[%arg1, %arg1] : memref<30x30xf32>
      }
      affine.for %arg2 = #map1(%arg1) to #map(%arg1) {
        %2 = affine.load %arg0[%arg1, %arg1] : memref<30x30xf32>
        %3 = affine.load %arg0[%arg1, %arg2] : memref<30x30xf32>
        %4 = arith.mulf %3, %3 : f32
        %5 = arith.subf %2, %4 : f32
        affine.store %5, %arg0[%arg1, %arg1] : memref<30x30xf32>
      }
      %0 = affine.load %arg0[%arg1, %arg1] : memref<30x30xf32>
      %1 = math.sqrt %0 : f32
      affine.store %1, %arg0[%arg1, %arg1] : memref<30x30xf32>
    }
    return
  }
}
