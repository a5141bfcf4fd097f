module {
  func.func @buckets(%arg0: memref<16xf32>, %arg1: memref<48xf32>) {
    %c16_i8 = arith.constant 16 : i8
    %c100_i8 = arith.constant 100 : i8
    %c4_i8 = arith.constant 4 : i8
    %c1_i8 = arith.constant 1 : i8
    %c3_i8 = arith.constant 3 : i8
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 2.000000e+00 : f32
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %c1 = arith.constant 1 : index
    scf.for %arg2 = %c0 to %c64 step %c1 {
      %0 = arith.index_castui %arg2 : index to i8
      %1 = arith.muli %0, %c3_i8 : i8
      %2 = arith.addi %1, %c1_i8 : i8
      %3 = arith.floordivsi %2, %c4_i8 : i8
      %4 = arith.index_castui %3 : i8 to index
      %5 = arith.cmpi slt, %0, %c100_i8 : i8
      scf.if %5 {
        %6 = arith.remsi %0, %c16_i8 : i8
        %7 = arith.index_castui %6 : i8 to index
        %8 = memref.load %arg0[%7] : memref<16xf32>
        %9 = arith.mulf %8, %cst_0 : f32
        memref.store %9, %arg1[%4] : memref<48xf32>
      } else {
        memref.store %cst, %arg1[%c2] : memref<48xf32>
      }
    }
    return
  }
}
