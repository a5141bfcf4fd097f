module {
  func.func @spmv(%arg0: memref<?xf32>, %arg1: memref<?xindex>, %arg2: memref<?xindex>, %arg3: memref<?xf32>, %arg4: memref<?xf32>) {
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?xf32>
    %c0_0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    cf.br ^bb1(%c0_0 : index)
  ^bb1(%0: index):  // 2 preds: ^bb0, ^bb5
    %1 = arith.cmpi slt, %0, %dim : index
    cf.cond_br %1, ^bb2, ^bb6
  ^bb2:  // pred: ^bb1
    %cst = arith.constant 0.000000e+00 : f32
    %2 = memref.load %arg1[%0] : memref<?xindex>
    %c1_1 = arith.constant 1 : index
    %3 = arith.addi %0, %c1_1 : index
    %4 = memref.load %arg1[%3] : memref<?xindex>
    %c1_2 = arith.constant 1 : index
    cf.br ^bb3(%2, %cst : index, f32)
  ^bb3(%5: index, %6: f32):  // 2 preds: ^bb2, ^bb4
    %7 = arith.cmpi slt, %5, %4 : index
    cf.cond_br %7, ^bb4, ^bb5
  ^bb4:  // pred: ^bb3
    %8 = memref.load %arg3[%5] : memref<?xf32>
    %9 = memref.load %arg2[%5] : memref<?xindex>
    %10 = memref.load %arg4[%9] : memref<?xf32>
    %11 = arith.mulf %8, %10 : f32
    %12 = arith.addf %6, %11 : f32
    %13 = arith.addi %5, %c1_2 : index
    cf.br ^bb3(%13, %12 : index, f32)
  ^bb5:  // pred: ^bb3
    memref.store %6, %arg0[%0] : memref<?xf32>
    %14 = arith.addi %0, %c1 : index
    cf.br ^bb1(%14 : index)
  ^bb6:  // pred: ^bb1
    return
  }
}
