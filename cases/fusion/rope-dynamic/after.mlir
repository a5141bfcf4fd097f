#map = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @rope(%arg0: memref<?x16xf32>, %arg1: memref<?x16xf32>, %arg2: memref<?x16xf32>) -> memref<?x16xf32> {
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x16xf32>
    %subview = memref.subview %arg0[0, 0] [%dim, 8] [1, 1] : memref<?x16xf32> to memref<?x8xf32, strided<[16, 1]>>
    %subview_0 = memref.subview %arg0[0, 8] [%dim, 8] [1, 1] : memref<?x16xf32> to memref<?x8xf32, strided<[16, 1], offset: 8>>
    %alloc = memref.alloc(%dim) {alignment = 64 : i64} : memref<?x8xf32>
    linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%subview_0 : memref<?x8xf32, strided<[16, 1], offset: 8>>) outs(%alloc : memref<?x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %0 = arith.negf %in : f32
      linalg.yield %0 : f32
    }
    %alloc_1 = memref.alloc(%dim) {alignment = 64 : i64} : memref<?x16xf32>
    %subview_2 = memref.subview %alloc_1[0, 0] [%dim, 8] [1, 1] : memref<?x16xf32> to memref<?x8xf32, strided<[16, 1]>>
    memref.copy %alloc, %subview_2 : memref<?x8xf32> to memref<?x8xf32, strided<[16, 1]>>
    %subview_3 = memref.subview %alloc_1[0, 8] [%dim, 8] [1, 1] : memref<?x16xf32> to memref<?x8xf32, strided<[16, 1], offset: 8>>
    memref.copy %subview, %subview_3 : memref<?x8xf32, strided<[16, 1]>> to memref<?x8xf32, strided<[16, 1], offset: 8>>
    linalg.generic {indexing_maps = [#map, #map, #map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %arg1, %alloc_1, %arg2 : memref<?x16xf32>, memref<?x16xf32>, memref<?x16xf32>, memref<?x16xf32>) outs(%alloc_1 : memref<?x16xf32>) {
    ^bb0(%in: f32, %in_4: f32, %in_5: f32, %in_6: f32, %out: f32):
      %0 = arith.mulf %in, %in_4 : f32
      %1 = arith.mulf %in_5, %in_6 : f32
      %2 = arith.addf %0, %1 : f32
      linalg.yield %2 : f32
    }
    return %alloc_1 : memref<?x16xf32>
  }
}
