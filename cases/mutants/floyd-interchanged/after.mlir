module {
  func.func @floyd_warshall(%arg0: memref<?x?xi32>) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?xi32>
    scf.for %arg1 = %c0 to %dim step %c1 {
      scf.for %arg2 = %c0 to %dim step %c1 {
        scf.for %arg3 = %c0 to %dim step %c1 {
          %0 = memref.load %arg0[%arg1, %arg2] : memref<?x?xi32>
          %1 = memref.load %arg0[%arg1, %arg3] : memref<?x?xi32>
          %2 = memref.load %arg0[%arg3, %arg2] : memref<?x?xi32>
          %3 = arith.addi %1, %2 : i32
          %4 = arith.minsi %0, %3 : i32
          memref.store %4, %arg0[%arg1, %arg2] : memref<?x?xi32>
        }
      }
    }
    return
  }
}
