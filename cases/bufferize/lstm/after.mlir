module {
  func.func @lstm(%arg0: memref<?x4x32xf32, strided<[?, ?, ?], offset: ?>>, %arg1: memref<8x32xf32, strided<[?, ?], offset: ?>>, %arg2: memref<4x8xf32, strided<[?, ?], offset: ?>>, %arg3: memref<4x8xf32, strided<[?, ?], offset: ?>>) -> (memref<4x8xf32, strided<[?, ?], offset: ?>>, memref<4x8xf32, strided<[?, ?], offset: ?>>) {
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %c4 = arith.constant 4 : index
    %cst = arith.constant 1.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %dim = memref.dim %arg0, %c0 : memref<?x4x32xf32, strided<[?, ?, ?], offset: ?>>
    scf.for %arg4 = %c0 to %dim step %c1 {
      %subview = memref.subview %arg0[%arg4, 0, 0] [1, 4, 32] [1, 1, 1] : memref<?x4x32xf32, strided<[?, ?, ?], offset: ?>> to memref<4x32xf32, strided<[?, ?], offset: ?>>
      %alloc = memref.alloc() {alignment = 64 : i64} : memref<4x32xf32>
      memref.copy %subview, %alloc : memref<4x32xf32, strided<[?, ?], offset: ?>> to memref<4x32xf32>
      scf.for %arg5 = %c0 to %c4 step %c1 {
        scf.for %arg6 = %c0 to %c32 step %c1 {
          scf.for %arg7 = %c0 to %c8 step %c1 {
            %2 = memref.load %arg2[%arg5, %arg7] : memref<4x8xf32, strided<[?, ?], offset: ?>>
            %3 = memref.load %arg1[%arg7, %arg6] : memref<8x32xf32, strided<[?, ?], offset: ?>>
            %4 = memref.load %alloc[%arg5, %arg6] : memref<4x32xf32>
            %5 = arith.mulf %2, %3 : f32
            %6 = arith.addf %4, %5 : f32
            memref.store %6, %alloc[%arg5, %arg6] : memref<4x32xf32>
          }
        }
      }
      %subview_0 = memref.subview %alloc[0, 0] [4, 8] [1, 1] : memref<4x32xf32> to memref<4x8xf32, strided<[32, 1]>>
      %subview_1 = memref.subview %alloc[0, 8] [4, 8] [1, 1] : memref<4x32xf32> to memref<4x8xf32, strided<[32, 1], offset: 8>>
      %subview_2 = memref.subview %alloc[0, 16] [4, 8] [1, 1] : memref<4x32xf32> to memref<4x8xf32, strided<[32, 1], offset: 16>>
      %subview_3 = memref.subview %alloc[0, 24] [4, 8] [1, 1] : memref<4x32xf32> to memref<4x8xf32, strided<[32, 1], offset: 24>>
      %alloc_4 = memref.alloc() {alignment = 64 : i64} : memref<4x8xf32>
      scf.for %arg5 = %c0 to %c4 step %c1 {
        scf.for %arg6 = %c0 to %c8 step %c1 {
          %2 = memref.load %subview_0[%arg5, %arg6] : memref<4x8xf32, strided<[32, 1]>>
          %3 = arith.negf %2 : f32
          %4 = math.exp %3 : f32
          %5 = arith.addf %4, %cst : f32
          %6 = arith.divf %cst, %5 : f32
          memref.store %6, %alloc_4[%arg5, %arg6] : memref<4x8xf32>
        }
      }
      %alloc_5 = memref.alloc() {alignment = 64 : i64} : memref<4x8xf32>
      scf.for %arg5 = %c0 to %c4 step %c1 {
        scf.for %arg6 = %c0 to %c8 step %c1 {
          %2 = memref.load %subview_1[%arg5, %arg6] : memref<4x8xf32, strided<[32, 1], offset: 8>>
          %3 = arith.negf %2 : f32
          %4 = math.exp %3 : f32
          %5 = arith.addf %4, %cst : f32
          %6 = arith.divf %cst, %5 : f32
          memref.store %6, %alloc_5[%arg5, %arg6] : memref<4x8xf32>
        }
      }
      %alloc_6 = memref.alloc() {alignment = 64 : i64} : memref<4x8xf32>
      scf.for %arg5 = %c0 to %c4 step %c1 {
        scf.for %arg6 = %c0 to %c8 step %c1 {
          %2 = memref.load %subview_2[%arg5, %arg6] : memref<4x8xf32, strided<[32, 1], offset: 16>>
          %3 = arith.negf %2 : f32
          %4 = math.exp %3 : f32
          %5 = arith.addf %4, %cst : f32
          %6 = arith.divf %cst, %5 : f32
          memref.store %6, %alloc_6[%arg5, %arg6] : memref<4x8xf32>
        }
      }
      scf.for %arg5 = %c0 to %c4 step %c1 {
        scf.for %arg6 = %c0 to %c8 step %c1 {
          %2 = memref.load %alloc_5[%arg5, %arg6] : memref<4x8xf32>
          %3 = memref.load %alloc_4[%arg5, %arg6] : memref<4x8xf32>
          %4 = memref.load %subview_3[%arg5, %arg6] : memref<4x8xf32, strided<[32, 1], offset: 24>>
          %5 = memref.load %arg3[%arg5, %arg6] : memref<4x8xf32, strided<[?, ?], offset: ?>>
          %6 = arith.mulf %2, %5 : f32
          %7 = math.tanh %4 : f32
          %8 = arith.mulf %3, %7 : f32
          %9 = arith.addf %6, %8 : f32
          memref.store %9, %arg3[%arg5, %arg6] : memref<4x8xf32, strided<[?, ?], offset: ?>>
        }
      }
      scf.for %arg5 = %c0 to %c4 step %c1 {
        scf.for %arg6 = %c0 to %c8 step %c1 {
          %2 = memref.load %alloc_6[%arg5, %arg6] : memref<4x8xf32>
          %3 = memref.load %arg3[%arg5, %arg6] : memref<4x8xf32, strided<[?, ?], offset: ?>>
          %4 = math.tanh %3 : f32
          %5 = arith.mulf %2, %4 : f32
          memref.store %5, %arg2[%arg5, %arg6] : memref<4x8xf32, strided<[?, ?], offset: ?>>
        }
      }
      memref.dealloc %alloc : memref<4x32xf32>
      memref.dealloc %alloc_4 : memref<4x8xf32>
      memref.dealloc %alloc_5 : memref<4x8xf32>
      memref.dealloc %alloc_6 : memref<4x8xf32>
    }
    %0 = bufferization.clone %arg2 : memref<4x8xf32, strided<[?, ?], offset: ?>> to memref<4x8xf32, strided<[?, ?], offset: ?>>
    %1 = bufferization.clone %arg3 : memref<4x8xf32, strided<[?, ?], offset: ?>> to memref<4x8xf32, strided<[?, ?], offset: ?>>
    return %0, %1 : memref<4x8xf32, strided<[?, ?], offset: ?>>, memref<4x8xf32, strided<[?, ?], offset: ?>>
  }
}
