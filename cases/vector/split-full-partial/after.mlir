#map = affine_map<(d0) -> (d0 + 8)>
#map1 = affine_map<(d0) -> (-d0 + 100, 8)>
module {
  func.func @saxpy(%arg0: f32, %arg1: memref<100xf32>, %arg2: memref<100xf32>) {
    %c0 = arith.constant 0 : index
    %c100 = arith.constant 100 : index
    %c8 = arith.constant 8 : index
    %0 = ub.poison : f32
    %alloca = memref.alloca() {alignment = 32 : i64} : memref<8xf32>
    %alloca_0 = memref.alloca() {alignment = 32 : i64} : memref<8xf32>
    %alloca_1 = memref.alloca() {alignment = 32 : i64} : memref<8xf32>
    %1 = vector.broadcast %arg0 : f32 to vector<8xf32>
    scf.for %arg3 = %c0 to %c100 step %c8 {
      %2 = affine.apply #map(%arg3)
      %3 = arith.cmpi sle, %2, %c100 : index
      %4 = arith.select %3, %arg3, %c0 : index
      %5 = scf.if %3 -> (memref<?xf32, strided<[1]>>) {
        %cast = memref.cast %arg1 : memref<100xf32> to memref<?xf32, strided<[1]>>
        scf.yield %cast : memref<?xf32, strided<[1]>>
      } else {
        linalg.fill ins(%0 : f32) outs(%alloca : memref<8xf32>)
        %13 = affine.min #map1(%arg3)
        %subview = memref.subview %arg1[%arg3] [%13] [1] : memref<100xf32> to memref<?xf32, strided<[1], offset: ?>>
        %subview_2 = memref.subview %alloca[0] [%13] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
        memref.copy %subview, %subview_2 : memref<?xf32, strided<[1], offset: ?>> to memref<?xf32, strided<[1]>>
        %cast = memref.cast %alloca : memref<8xf32> to memref<?xf32, strided<[1]>>
        scf.yield %cast : memref<?xf32, strided<[1]>>
      }
      %6 = vector.transfer_read %5[%4], %0 {in_bounds = [true]} : memref<?xf32, strided<[1]>>, vector<8xf32>
      %7 = arith.mulf %1, %6 : vector<8xf32>
      %8 = scf.if %3 -> (memref<?xf32, strided<[1]>>) {
        %cast = memref.cast %arg2 : memref<100xf32> to memref<?xf32, strided<[1]>>
        scf.yield %cast : memref<?xf32, strided<[1]>>
      } else {
        linalg.fill ins(%0 : f32) outs(%alloca_0 : memref<8xf32>)
        %13 = affine.min #map1(%arg3)
        %subview = memref.subview %arg2[%arg3] [%13] [1] : memref<100xf32> to memref<?xf32, strided<[1], offset: ?>>
        %subview_2 = memref.subview %alloca_0[0] [%13] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
        memref.copy %subview, %subview_2 : memref<?xf32, strided<[1], offset: ?>> to memref<?xf32, strided<[1]>>
        %cast = memref.cast %alloca_0 : memref<8xf32> to memref<?xf32, strided<[1]>>
        scf.yield %cast : memref<?xf32, strided<[1]>>
      }
      %9 = vector.transfer_read %8[%4], %0 {in_bounds = [true]} : memref<?xf32, strided<[1]>>, vector<8xf32>
      %10 = arith.addf %7, %9 : vector<8xf32>
      %11 = scf.if %3 -> (memref<?xf32, strided<[1]>>) {
        %cast = memref.cast %arg2 : memref<100xf32> to memref<?xf32, strided<[1]>>
        scf.yield %cast : memref<?xf32, strided<[1]>>
      } else {
        %cast = memref.cast %alloca_1 : memref<8xf32> to memref<?xf32, strided<[1]>>
        scf.yield %cast : memref<?xf32, strided<[1]>>
      }
      vector.transfer_write %10, %11[%4] {in_bounds = [true]} : vector<8xf32>, memref<?xf32, strided<[1]>>
      %12 = arith.cmpi sgt, %2, %c100 : index
      scf.if %12 {
        %13 = affine.min #map1(%arg3)
        %subview = memref.subview %alloca_1[%arg3] [%13] [1] : memref<8xf32> to memref<?xf32, strided<[1], offset: ?>>
        %subview_2 = memref.subview %arg2[0] [%13] [1] : memref<100xf32> to memref<?xf32, strided<[1]>>
        memref.copy %subview, %subview_2 : memref<?xf32, strided<[1], offset: ?>> to memref<?xf32, strided<[1]>>
      }
    }
    return
  }
}
