module {
  func.func @prefix_sum(%arg0: memref<?xf32>, %arg1: memref<?xf32>) -> f32 {
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?xf32>
    %0:2 = scf.while (%arg2 = %c0, %arg3 = %cst) : (index, f32) -> (index, f32) {
      %1 = arith.cmpi slt, %arg2, %dim : index
      scf.condition(%1) %arg2, %arg3 : index, f32
    } do {
    ^bb0(%arg2: index, %arg3: f32):
      %1 = arith.addi %arg2, %c1 : index
      %2 = memref.load %arg0[%arg2] : memref<?xf32>
      %3 = arith.addf %arg3, %2 : f32
      memref.store %3, %arg1[%arg2] : memref<?xf32>
      scf.yield %1, %3 : index, f32
    }
    return %0#1 : f32
  }
}
