func.func @f(%arg0: memref<4xi32>, %arg1: memref<?xi32>, %arg2: memref<4xi32>, %arg3: memref<4xi32>, %arg4: memref<4x4xi32>) -> (i32, i32) {
  %c-1 = arith.constant -1 : index
  %c-2_i32 = arith.constant -2 : i32
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg1, %c0 : memref<?xi32>
  %0 = scf.for %arg5 = %c1 to %c4 step %c1 iter_args(%arg6 = %c-2_i32) -> (i32) {
    %2 = affine.apply affine_map<(d0) -> (d0 - 1)>(%arg5)
    %3 = scf.for %arg7 = %c1 to %dim step %c1 iter_args(%arg8 = %arg6) -> (i32) {
      %4 = memref.load %arg2[%2] : memref<4xi32>
      %5 = arith.cmpi ult, %4, %c-2_i32 : i32
      %6 = arith.select %5, %4, %c-2_i32 : i32
      %7 = arith.addi %6, %arg8 : i32
      scf.yield %7 : i32
    }
    scf.yield %3 : i32
  }
  %1:2 = scf.for %arg5 = %c1 to %c4 step %c1 iter_args(%arg6 = %0, %arg7 = %0) -> (i32, i32) {
    %2:2 = scf.for %arg8 = %c1 to %c4 step %c1 iter_args(%arg9 = %arg6, %arg10 = %arg7) -> (i32, i32) {
      %3 = arith.addi %arg8, %c-1 : index
      %4 = memref.load %arg4[%3, %arg5] : memref<4x4xi32>
      %5 = arith.addi %4, %arg9 : i32
      %6 = affine.apply affine_map<(d0) -> (d0 - 1)>(%arg8)
      memref.store %5, %arg3[%6] : memref<4xi32>
      scf.yield %arg10, %5 : i32, i32
    }
    scf.yield %2#0, %2#1 : i32, i32
  }
  return %1#0, %1#1 : i32, i32
}
