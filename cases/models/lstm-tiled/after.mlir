#map = affine_map<(d0)[s0] -> (-d0 + s0, 4)>
module {
  func.func @lstm(%arg0: memref<?x?x32xf32, strided<[?, ?, ?], offset: ?>>, %arg1: memref<8x32xf32, strided<[?, ?], offset: ?>>, %arg2: memref<?x8xf32, strided<[?, ?], offset: ?>>, %arg3: memref<?x8xf32, strided<[?, ?], offset: ?>>) -> (memref<?x8xf32, strided<[?, ?], offset: ?>>, memref<?x8xf32, strided<[?, ?], offset: ?>>) {
    %c8 = arith.constant 8 : index
    %true = arith.constant true
    %false = arith.constant false
    %c16 = arith.constant 16 : index
    %c4 = arith.constant 4 : index
    %c32 = arith.constant 32 : index
    %cst = arith.constant 1.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?x32xf32, strided<[?, ?, ?], offset: ?>>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?x32xf32, strided<[?, ?, ?], offset: ?>>
    %0:2 = scf.for %arg4 = %c0 to %dim step %c1 iter_args(%arg5 = %arg2, %arg6 = %false) -> (memref<?x8xf32, strided<[?, ?], offset: ?>>, i1) {
      %subview = memref.subview %arg0[%arg4, 0, 0] [1, %dim_0, 32] [1, 1, 1] : memref<?x?x32xf32, strided<[?, ?, ?], offset: ?>> to memref<?x32xf32, strided<[?, ?], offset: ?>>
      %dim_2 = memref.dim %arg5, %c0 : memref<?x8xf32, strided<[?, ?], offset: ?>>
      %alloc = memref.alloc(%dim_0) {alignment = 64 : i64} : memref<?x32xf32>
      memref.copy %subview, %alloc : memref<?x32xf32, strided<[?, ?], offset: ?>> to memref<?x32xf32>
      scf.for %arg7 = %c0 to %dim_2 step %c4 {
        scf.for %arg8 = %c0 to %c32 step %c16 {
          %5 = affine.min #map(%arg7)[%dim_2]
          %subview_12 = memref.subview %arg5[%arg7, 0] [%5, 8] [1, 1] : memref<?x8xf32, strided<[?, ?], offset: ?>> to memref<?x8xf32, strided<[?, ?], offset: ?>>
          %subview_13 = memref.subview %arg1[0, %arg8] [8, 16] [1, 1] : memref<8x32xf32, strided<[?, ?], offset: ?>> to memref<8x16xf32, strided<[?, ?], offset: ?>>
          %subview_14 = memref.subview %alloc[%arg7, %arg8] [%5, 16] [1, 1] : memref<?x32xf32> to memref<?x16xf32, strided<[32, 1], offset: ?>>
          scf.for %arg9 = %c0 to %5 step %c1 {
            scf.for %arg10 = %c0 to %c16 step %c1 {
              scf.for %arg11 = %c0 to %c8 step %c1 {
                %6 = memref.load %subview_12[%arg9, %arg11] : memref<?x8xf32, strided<[?, ?], offset: ?>>
                %7 = memref.load %subview_13[%arg11, %arg10] : memref<8x16xf32, strided<[?, ?], offset: ?>>
                %8 = memref.load %subview_14[%arg9, %arg10] : memref<?x16xf32, strided<[32, 1], offset: ?>>
                %9 = arith.mulf %6, %7 : f32
                %10 = arith.addf %8, %9 : f32
                memref.store %10, %subview_14[%arg9, %arg10] : memref<?x16xf32, strided<[32, 1], offset: ?>>
              }
            }
          }
        }
      }
      %subview_3 = memref.subview %alloc[0, 0] [%dim_0, 8] [1, 1] : memref<?x32xf32> to memref<?x8xf32, strided<[32, 1]>>
      %subview_4 = memref.subview %alloc[0, 8] [%dim_0, 8] [1, 1] : memref<?x32xf32> to memref<?x8xf32, strided<[32, 1], offset: 8>>
      %subview_5 = memref.subview %alloc[0, 16] [%dim_0, 8] [1, 1] : memref<?x32xf32> to memref<?x8xf32, strided<[32, 1], offset: 16>>
      %subview_6 = memref.subview %alloc[0, 24] [%dim_0, 8] [1, 1] : memref<?x32xf32> to memref<?x8xf32, strided<[32, 1], offset: 24>>
      scf.for %arg7 = %c0 to %dim_0 step %c4 {
        %5 = affine.min #map(%arg7)[%dim_0]
        %subview_12 = memref.subview %subview_4[%arg7, 0] [%5, 8] [1, 1] : memref<?x8xf32, strided<[32, 1], offset: 8>> to memref<?x8xf32, strided<[32, 1], offset: ?>>
        %subview_13 = memref.subview %subview_3[%arg7, 0] [%5, 8] [1, 1] : memref<?x8xf32, strided<[32, 1]>> to memref<?x8xf32, strided<[32, 1], offset: ?>>
        %subview_14 = memref.subview %subview_6[%arg7, 0] [%5, 8] [1, 1] : memref<?x8xf32, strided<[32, 1], offset: 24>> to memref<?x8xf32, strided<[32, 1], offset: ?>>
        %subview_15 = memref.subview %arg3[%arg7, 0] [%5, 8] [1, 1] : memref<?x8xf32, strided<[?, ?], offset: ?>> to memref<?x8xf32, strided<[?, ?], offset: ?>>
        scf.for %arg8 = %c0 to %5 step %c1 {
          scf.for %arg9 = %c0 to %c8 step %c1 {
            %6 = memref.load %subview_12[%arg8, %arg9] : memref<?x8xf32, strided<[32, 1], offset: ?>>
            %7 = memref.load %subview_13[%arg8, %arg9] : memref<?x8xf32, strided<[32, 1], offset: ?>>
            %8 = memref.load %subview_14[%arg8, %arg9] : memref<?x8xf32, strided<[32, 1], offset: ?>>
            %9 = memref.load %subview_15[%arg8, %arg9] : memref<?x8xf32, strided<[?, ?], offset: ?>>
            %10 = arith.negf %7 : f32
            %11 = math.exp %10 : f32
            %12 = arith.addf %11, %cst : f32
            %13 = arith.divf %cst, %12 : f32
            %14 = arith.negf %6 : f32
            %15 = math.exp %14 : f32
            %16 = arith.addf %15, %cst : f32
            %17 = arith.divf %cst, %16 : f32
            %18 = arith.mulf %17, %9 : f32
            %19 = math.tanh %8 : f32
            %20 = arith.mulf %13, %19 : f32
            %21 = arith.addf %18, %20 : f32
            memref.store %21, %subview_15[%arg8, %arg9] : memref<?x8xf32, strided<[?, ?], offset: ?>>
          }
        }
      }
      %alloc_7 = memref.alloc(%dim_2) {alignment = 64 : i64} : memref<?x8xf32>
      scf.for %arg7 = %c0 to %dim_0 step %c4 {
        %5 = affine.min #map(%arg7)[%dim_0]
        %subview_12 = memref.subview %subview_5[%arg7, 0] [%5, 8] [1, 1] : memref<?x8xf32, strided<[32, 1], offset: 16>> to memref<?x8xf32, strided<[32, 1], offset: ?>>
        %subview_13 = memref.subview %arg3[%arg7, 0] [%5, 8] [1, 1] : memref<?x8xf32, strided<[?, ?], offset: ?>> to memref<?x8xf32, strided<[?, ?], offset: ?>>
        %subview_14 = memref.subview %alloc_7[%arg7, 0] [%5, 8] [1, 1] : memref<?x8xf32> to memref<?x8xf32, strided<[8, 1], offset: ?>>
        scf.for %arg8 = %c0 to %5 step %c1 {
          scf.for %arg9 = %c0 to %c8 step %c1 {
            %6 = memref.load %subview_12[%arg8, %arg9] : memref<?x8xf32, strided<[32, 1], offset: ?>>
            %7 = memref.load %subview_13[%arg8, %arg9] : memref<?x8xf32, strided<[?, ?], offset: ?>>
            %8 = arith.negf %6 : f32
            %9 = math.exp %8 : f32
            %10 = arith.addf %9, %cst : f32
            %11 = arith.divf %cst, %10 : f32
            %12 = math.tanh %7 : f32
            %13 = arith.mulf %11, %12 : f32
            memref.store %13, %subview_14[%arg8, %arg9] : memref<?x8xf32, strided<[8, 1], offset: ?>>
          }
        }
      }
      %cast = memref.cast %alloc_7 : memref<?x8xf32> to memref<?x8xf32, strided<[?, ?], offset: ?>>
      %base_buffer_8, %offset_9, %sizes_10:2, %strides_11:2 = memref.extract_strided_metadata %arg5 : memref<?x8xf32, strided<[?, ?], offset: ?>> -> memref<f32>, index, index, index, index, index
      scf.if %arg6 {
        memref.dealloc %base_buffer_8 : memref<f32>
      }
      memref.dealloc %alloc : memref<?x32xf32>
      scf.yield %cast, %true : memref<?x8xf32, strided<[?, ?], offset: ?>>, i1
    }
    %1 = scf.if %0#1 -> (memref<?x8xf32, strided<[?, ?], offset: ?>>) {
      scf.yield %0#0 : memref<?x8xf32, strided<[?, ?], offset: ?>>
    } else {
      %5 = bufferization.clone %0#0 : memref<?x8xf32, strided<[?, ?], offset: ?>> to memref<?x8xf32, strided<[?, ?], offset: ?>>
      scf.yield %5 : memref<?x8xf32, strided<[?, ?], offset: ?>>
    }
    %2 = bufferization.clone %arg3 : memref<?x8xf32, strided<[?, ?], offset: ?>> to memref<?x8xf32, strided<[?, ?], offset: ?>>
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %0#0 : memref<?x8xf32, strided<[?, ?], offset: ?>> -> memref<f32>, index, index, index, index, index
    %intptr = memref.extract_aligned_pointer_as_index %base_buffer : memref<f32> -> index
    %intptr_1 = memref.extract_aligned_pointer_as_index %1 : memref<?x8xf32, strided<[?, ?], offset: ?>> -> index
    %3 = arith.cmpi ne, %intptr, %intptr_1 : index
    %4 = arith.andi %3, %0#1 : i1
    scf.if %4 {
      memref.dealloc %base_buffer : memref<f32>
    }
    return %1, %2 : memref<?x8xf32, strided<[?, ?], offset: ?>>, memref<?x8xf32, strided<[?, ?], offset: ?>>
  }
}
