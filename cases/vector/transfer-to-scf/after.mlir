#map = affine_map<(d0)[s0] -> (-d0 + s0, 4)>
#map1 = affine_map<(d0)[s0] -> (-d0 + s0, 8)>
module {
  func.func @axpy(%arg0: memref<?x?xf32>, %arg1: memref<?x?xf32>) -> memref<?x?xf32> {
    %cst = arith.constant dense<2.500000e+00> : vector<4x8xf32>
    %0 = ub.poison : f32
    %c8 = arith.constant 8 : index
    %c4 = arith.constant 4 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?xf32>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?xf32>
    %alloc = memref.alloc(%dim, %dim_0) {alignment = 64 : i64} : memref<?x?xf32>
    scf.for %arg2 = %c0 to %dim step %c4 {
      scf.for %arg3 = %c0 to %dim_0 step %c8 {
        %alloca = memref.alloca() : memref<vector<4x8xf32>>
        %alloca_1 = memref.alloca() : memref<vector<4x8xi1>>
        %alloca_2 = memref.alloca() : memref<vector<4x8xf32>>
        %alloca_3 = memref.alloca() : memref<vector<4x8xi1>>
        %alloca_4 = memref.alloca() : memref<vector<4x8xf32>>
        %alloca_5 = memref.alloca() : memref<vector<4x8xi1>>
        %1 = affine.min #map(%arg2)[%dim]
        %2 = affine.min #map1(%arg3)[%dim_0]
        %subview = memref.subview %arg0[%arg2, %arg3] [%1, %2] [1, 1] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
        %subview_6 = memref.subview %arg1[%arg2, %arg3] [%1, %2] [1, 1] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
        %subview_7 = memref.subview %alloc[%arg2, %arg3] [%1, %2] [1, 1] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
        %3 = vector.create_mask %1, %2 : vector<4x8xi1>
        memref.store %3, %alloca_1[] : memref<vector<4x8xi1>>
        %4 = vector.type_cast %alloca : memref<vector<4x8xf32>> to memref<4xvector<8xf32>>
        %5 = vector.type_cast %alloca_1 : memref<vector<4x8xi1>> to memref<4xvector<8xi1>>
        scf.for %arg4 = %c0 to %c4 step %c1 {
          %14 = memref.load %5[%arg4] : memref<4xvector<8xi1>>
          %15 = vector.transfer_read %subview[%arg4, %c0], %0, %14 {in_bounds = [true]} : memref<?x?xf32, strided<[?, 1], offset: ?>>, vector<8xf32>
          memref.store %15, %4[%arg4] : memref<4xvector<8xf32>>
        }
        %6 = memref.load %alloca[] : memref<vector<4x8xf32>>
        memref.store %3, %alloca_3[] : memref<vector<4x8xi1>>
        %7 = vector.type_cast %alloca_2 : memref<vector<4x8xf32>> to memref<4xvector<8xf32>>
        %8 = vector.type_cast %alloca_3 : memref<vector<4x8xi1>> to memref<4xvector<8xi1>>
        scf.for %arg4 = %c0 to %c4 step %c1 {
          %14 = memref.load %8[%arg4] : memref<4xvector<8xi1>>
          %15 = vector.transfer_read %subview_6[%arg4, %c0], %0, %14 {in_bounds = [true]} : memref<?x?xf32, strided<[?, 1], offset: ?>>, vector<8xf32>
          memref.store %15, %7[%arg4] : memref<4xvector<8xf32>>
        }
        %9 = memref.load %alloca_2[] : memref<vector<4x8xf32>>
        %10 = arith.mulf %6, %cst : vector<4x8xf32>
        %11 = arith.addf %10, %9 : vector<4x8xf32>
        memref.store %3, %alloca_5[] : memref<vector<4x8xi1>>
        memref.store %11, %alloca_4[] : memref<vector<4x8xf32>>
        %12 = vector.type_cast %alloca_4 : memref<vector<4x8xf32>> to memref<4xvector<8xf32>>
        %13 = vector.type_cast %alloca_5 : memref<vector<4x8xi1>> to memref<4xvector<8xi1>>
        scf.for %arg4 = %c0 to %c4 step %c1 {
          %14 = memref.load %12[%arg4] : memref<4xvector<8xf32>>
          %15 = memref.load %13[%arg4] : memref<4xvector<8xi1>>
          vector.transfer_write %14, %subview_7[%arg4, %c0], %15 {in_bounds = [true]} : vector<8xf32>, memref<?x?xf32, strided<[?, 1], offset: ?>>
        }
      }
    }
    return %alloc : memref<?x?xf32>
  }
}
