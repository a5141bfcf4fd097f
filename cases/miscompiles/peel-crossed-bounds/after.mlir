#map = affine_map<()[s0, s1, s2] -> (s1 - (s1 - s0) mod s2)>
module {
  func.func @count(%arg0: index) -> i32 {
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %0 = affine.apply #map()[%c1, %arg0, %c3]
    %1 = scf.for %arg1 = %c1 to %0 step %c3 iter_args(%arg2 = %c0_i32) -> (i32) {
      %3 = arith.addi %arg2, %c1_i32 : i32
      scf.yield %3 : i32
    }
    %2 = scf.for %arg1 = %0 to %arg0 step %c3 iter_args(%arg2 = %1) -> (i32) {
      %3 = arith.addi %arg2, %c1_i32 : i32
      scf.yield %3 : i32
    }
    return %2 : i32
  }
}

