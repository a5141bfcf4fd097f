#map = affine_map<(d0)[s0] -> (-d0 + s0)>
module {
  func.func @total(%arg0: memref<?xi32>) -> i32 {
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?xi32>
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant dense<0> : vector<8xi32>
    %0 = affine.for %arg1 = 0 to %dim step 8 iter_args(%arg2 = %cst) -> (vector<8xi32>) {
      %2 = affine.apply #map(%arg1)[%dim]
      %3 = vector.create_mask %2 : vector<8xi1>
      %4 = ub.poison : i32
      %5 = vector.transfer_read %arg0[%arg1], %4 : memref<?xi32>, vector<8xi32>
      %6 = arith.select %3, %5, %cst : vector<8xi1>, vector<8xi32>
      %7 = arith.addi %arg2, %6 : vector<8xi32>
      affine.yield %7 : vector<8xi32>
    }
    %1 = vector.reduction <add>, %0 : vector<8xi32> into i32
    return %1 : i32
  }
}
