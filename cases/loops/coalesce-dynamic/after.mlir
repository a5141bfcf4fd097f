#map = affine_map<()[s0, s1] -> (s0 * s1)>
module {
  func.func @scale_rows(%arg0: memref<?x?xf32>, %arg1: memref<?xf32>, %arg2: memref<?x?xf32>) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?xf32>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?xf32>
    %0 = affine.apply #map()[%dim, %dim_0]
    scf.for %arg3 = %c0 to %0 step %c1 {
      %1:2 = affine.delinearize_index %arg3 into (%dim, %dim_0) : index, index
      %2 = memref.load %arg0[%1#0, %1#1] : memref<?x?xf32>
      %3 = memref.load %arg1[%1#0] : memref<?xf32>
      %4 = arith.mulf %2, %3 : f32
      memref.store %4, %arg2[%1#0, %1#1] : memref<?x?xf32>
    }
    return
  }
}
