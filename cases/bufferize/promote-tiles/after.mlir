#map = affine_map<(d0)[s0] -> (-d0 + s0, 8)>
#map1 = affine_map<(d0)[s0] -> (-d0 + s0, 4)>
module {
  func.func @matmul(%arg0: memref<?x?xf32>, %arg1: memref<?x?xf32>, %arg2: memref<?x?xf32>) -> memref<?x?xf32> {
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?xf32>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?xf32>
    %dim_1 = memref.dim %arg1, %c1 : memref<?x?xf32>
    scf.for %arg3 = %c0 to %dim step %c8 {
      scf.for %arg4 = %c0 to %dim_1 step %c8 {
        scf.for %arg5 = %c0 to %dim_0 step %c4 {
          %0 = affine.min #map(%arg3)[%dim]
          %1 = affine.min #map(%arg4)[%dim_1]
          %2 = affine.min #map1(%arg5)[%dim_0]
          %subview = memref.subview %arg0[%arg3, %arg5] [%0, %2] [1, 1] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
          %subview_2 = memref.subview %arg1[%arg5, %arg4] [%2, %1] [1, 1] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
          %subview_3 = memref.subview %arg2[%arg3, %arg4] [%0, %1] [1, 1] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
          %alloc = memref.alloc() : memref<128xi8>
          %view = memref.view %alloc[%c0][] : memref<128xi8> to memref<8x4xf32>
          %subview_4 = memref.subview %view[0, 0] [%0, %2] [1, 1] : memref<8x4xf32> to memref<?x?xf32, strided<[4, 1]>>
          %alloc_5 = memref.alloc() : memref<128xi8>
          %view_6 = memref.view %alloc_5[%c0][] : memref<128xi8> to memref<4x8xf32>
          %subview_7 = memref.subview %view_6[0, 0] [%2, %1] [1, 1] : memref<4x8xf32> to memref<?x?xf32, strided<[8, 1]>>
          %alloc_8 = memref.alloc() : memref<256xi8>
          %view_9 = memref.view %alloc_8[%c0][] : memref<256xi8> to memref<8x8xf32>
          %subview_10 = memref.subview %view_9[0, 0] [%0, %1] [1, 1] : memref<8x8xf32> to memref<?x?xf32, strided<[8, 1]>>
          linalg.copy ins(%subview : memref<?x?xf32, strided<[?, 1], offset: ?>>) outs(%subview_4 : memref<?x?xf32, strided<[4, 1]>>)
          linalg.copy ins(%subview_2 : memref<?x?xf32, strided<[?, 1], offset: ?>>) outs(%subview_7 : memref<?x?xf32, strided<[8, 1]>>)
          linalg.copy ins(%subview_3 : memref<?x?xf32, strided<[?, 1], offset: ?>>) outs(%subview_10 : memref<?x?xf32, strided<[8, 1]>>)
          linalg.matmul ins(%subview_4, %subview_7 : memref<?x?xf32, strided<[4, 1]>>, memref<?x?xf32, strided<[8, 1]>>) outs(%subview_10 : memref<?x?xf32, strided<[8, 1]>>)
          linalg.copy ins(%subview_10 : memref<?x?xf32, strided<[8, 1]>>) outs(%subview_3 : memref<?x?xf32, strided<[?, 1], offset: ?>>)
          memref.dealloc %alloc : memref<128xi8>
          memref.dealloc %alloc_5 : memref<128xi8>
          memref.dealloc %alloc_8 : memref<256xi8>
        }
      }
    }
    return %arg2 : memref<?x?xf32>
  }
}
