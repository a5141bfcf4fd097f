module {
  func.func @lower_bound(%arg0: memref<?xf32>, %arg1: f32) -> index {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?xf32>
    %0:2 = scf.while (%arg2 = %c0, %arg3 = %dim) : (index, index) -> (index, index) {
      %1 = arith.cmpi slt, %arg2, %arg3 : index
      scf.condition(%1) %arg2, %arg3 : index, index
    } do {
    ^bb0(%arg2: index, %arg3: index):
      %1 = arith.addi %arg2, %arg3 : index
      %2 = arith.shrsi %1, %c1 : index
      %3 = memref.load %arg0[%2] : memref<?xf32>
      %4 = arith.cmpf ole, %3, %arg1 : f32
      %5 = arith.select %4, %arg3, %2 : index
      %6 = scf.if %4 -> (index) {
        %7 = arith.addi %2, %c1 : index
        scf.yield %7 : index
      } else {
        scf.yield %arg2 : index
      }
      scf.yield %6, %5 : index, index
    }
    return %0#0 : index
  }
}
