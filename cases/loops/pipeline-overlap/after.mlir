module {
  func.func @saxpy(%arg0: f32, %arg1: memref<37xf32>, %arg2: memref<37xf32>) {
    %c36 = arith.constant 36 : index
    %c35 = arith.constant 35 : index
    %c3 = arith.constant 3 : index
    %c34 = arith.constant 34 : index
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = memref.load %arg1[%c0] : memref<37xf32>
    %1 = memref.load %arg2[%c0] : memref<37xf32>
    %2 = memref.load %arg1[%c1] : memref<37xf32>
    %3 = arith.mulf %arg0, %0 : f32
    %4 = memref.load %arg2[%c1] : memref<37xf32>
    %5 = memref.load %arg1[%c2] : memref<37xf32>
    %6 = arith.mulf %arg0, %2 : f32
    %7 = memref.load %arg2[%c2] : memref<37xf32>
    %8 = arith.addf %3, %1 : f32
    %9:5 = scf.for %arg3 = %c0 to %c34 step %c1 iter_args(%arg4 = %5, %arg5 = %6, %arg6 = %4, %arg7 = %7, %arg8 = %8) -> (f32, f32, f32, f32, f32) {
      %13 = arith.addi %arg3, %c3 : index
      %14 = memref.load %arg1[%13] : memref<37xf32>
      %15 = arith.mulf %arg0, %arg4 : f32
      %16 = memref.load %arg2[%13] : memref<37xf32>
      %17 = arith.addf %arg5, %arg6 : f32
      memref.store %arg8, %arg2[%arg3] : memref<37xf32>
      scf.yield %14, %15, %arg7, %16, %17 : f32, f32, f32, f32, f32
    }
    %10 = arith.mulf %arg0, %9#0 : f32
    %11 = arith.addf %9#1, %9#2 : f32
    memref.store %9#4, %arg2[%c34] : memref<37xf32>
    %12 = arith.addf %10, %9#3 : f32
    memref.store %11, %arg2[%c35] : memref<37xf32>
    memref.store %12, %arg2[%c36] : memref<37xf32>
    return
  }
}
