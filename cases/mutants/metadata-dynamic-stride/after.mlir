#map = affine_map<(d0)[s0] -> (-d0 + s0, 4)>
#map1 = affine_map<(d0)[s0] -> (-d0 + s0, 8)>
#map2 = affine_map<(d0)[s0] -> (-d0 + s0, 16)>
#map3 = affine_map<()[s0, s1, s2] -> (s0 * s1 + s2)>
module {
  func.func @matmul(%arg0: memref<?x?xf32>, %arg1: memref<?x?xf32>, %arg2: memref<?x?xf32>) -> memref<?x?xf32> {
    %c16 = arith.constant 16 : index
    %c8 = arith.constant 8 : index
    %c4 = arith.constant 4 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?xf32>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?xf32>
    %dim_1 = memref.dim %arg1, %c1 : memref<?x?xf32>
    scf.for %arg3 = %c0 to %dim step %c4 {
      scf.for %arg4 = %c0 to %dim_1 step %c8 {
        scf.for %arg5 = %c0 to %dim_0 step %c16 {
          %0 = affine.min #map(%arg3)[%dim]
          %1 = affine.min #map1(%arg4)[%dim_1]
          %2 = affine.min #map2(%arg5)[%dim_0]
          %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<?x?xf32> -> memref<f32>, index, index, index, index, index
          %3 = affine.apply #map3()[%arg3, %strides#0, %arg5]
          %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [%3], sizes: [%0, %2], strides: [%c1, 1] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
          %base_buffer_2, %offset_3, %sizes_4:2, %strides_5:2 = memref.extract_strided_metadata %arg1 : memref<?x?xf32> -> memref<f32>, index, index, index, index, index
          %4 = affine.apply #map3()[%arg5, %strides_5#0, %arg4]
          %reinterpret_cast_6 = memref.reinterpret_cast %arg1 to offset: [%4], sizes: [%2, %1], strides: [%strides_5#0, 1] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
          %base_buffer_7, %offset_8, %sizes_9:2, %strides_10:2 = memref.extract_strided_metadata %arg2 : memref<?x?xf32> -> memref<f32>, index, index, index, index, index
          %5 = affine.apply #map3()[%arg3, %strides_10#0, %arg4]
          %reinterpret_cast_11 = memref.reinterpret_cast %arg2 to offset: [%5], sizes: [%0, %1], strides: [%strides_10#0, 1] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
          scf.for %arg6 = %c0 to %0 step %c1 {
            scf.for %arg7 = %c0 to %1 step %c1 {
              scf.for %arg8 = %c0 to %2 step %c1 {
                %6 = memref.load %reinterpret_cast[%arg6, %arg8] : memref<?x?xf32, strided<[?, 1], offset: ?>>
                %7 = memref.load %reinterpret_cast_6[%arg8, %arg7] : memref<?x?xf32, strided<[?, 1], offset: ?>>
                %8 = memref.load %reinterpret_cast_11[%arg6, %arg7] : memref<?x?xf32, strided<[?, 1], offset: ?>>
                %9 = arith.mulf %6, %7 : f32
                %10 = arith.addf %8, %9 : f32
                memref.store %10, %reinterpret_cast_11[%arg6, %arg7] : memref<?x?xf32, strided<[?, 1], offset: ?>>
              }
            }
          }
        }
      }
    }
    return %arg2 : memref<?x?xf32>
  }
}
