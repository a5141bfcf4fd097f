func.func @f(%arg0: memref<7x7xf32, strided<[?, ?], offset: ?>>, %arg1: memref<9x14xf32>, %arg2: memref<9x14xf32>) {
  %c14 = arith.constant 14 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %c0 = arith.constant 0 : index
  %cst = arith.constant 2.000000e+00 : f32
  %subview = memref.subview %arg1[1, 0] [7, 7] [1, 2] : memref<9x14xf32> to memref<7x7xf32, strided<[14, 2], offset: 14>>
  memref.copy %arg0, %subview : memref<7x7xf32, strided<[?, ?], offset: ?>> to memref<7x7xf32, strided<[14, 2], offset: 14>>
  %c0_0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c2 = arith.constant 2 : index
  %0 = arith.muli %c1, %c3 : index
  %1 = arith.muli %c1, %c2 : index
  scf.parallel (%arg3, %arg4) = (%c0, %c0) to (%c9, %c14) step (%0, %1) {
    scf.parallel (%arg5, %arg6) = (%c0_0, %c0_0) to (%0, %1) step (%c1, %c1) {
      %2 = arith.addi %arg5, %arg3 : index
      %3 = arith.addi %arg6, %arg4 : index
      %4 = memref.load %arg1[%2, %3] : memref<9x14xf32>
      %5 = arith.mulf %4, %cst : f32
      memref.store %5, %arg2[%2, %3] : memref<9x14xf32>
      scf.reduce 
    }
    scf.reduce 
  }
  return
}
