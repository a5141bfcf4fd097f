module {
  func.func @add_first(%arg0: tensor<?xi32>) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    %dim = tensor.dim %arg0, %c0 : tensor<?xi32>
    %extracted = tensor.extract %arg0[%c0] : tensor<?xi32>
    %0 = scf.for %arg1 = %c0 to %dim step %c1 iter_args(%arg2 = %c0_i32) -> (i32) {
      %1 = arith.addi %arg2, %extracted : i32
      scf.yield %1 : i32
    }
    return %0 : i32
  }
}

