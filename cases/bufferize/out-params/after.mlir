#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
#map2 = affine_map<(d0) -> (d0)>
#map3 = affine_map<(d0, d1) -> (d1)>
module {
  func.func private @rms_norm(%arg0: memref<12x32xf32>, %arg1: memref<32xf32>, %arg2: memref<12x32xf32>) {
    %cst = arith.constant 9.99999997E-7 : f32
    %cst_0 = arith.constant 3.200000e+01 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<12xf32>
    linalg.fill ins(%cst_1 : f32) outs(%alloc : memref<12xf32>)
    linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : memref<12x32xf32>) outs(%alloc : memref<12xf32>) {
    ^bb0(%in: f32, %out: f32):
      %0 = arith.mulf %in, %in : f32
      %1 = arith.addf %out, %0 : f32
      linalg.yield %1 : f32
    }
    %alloc_2 = memref.alloc() {alignment = 64 : i64} : memref<12xf32>
    linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel"]} ins(%alloc : memref<12xf32>) outs(%alloc_2 : memref<12xf32>) {
    ^bb0(%in: f32, %out: f32):
      %0 = arith.divf %in, %cst_0 : f32
      %1 = arith.addf %0, %cst : f32
      %2 = math.rsqrt %1 : f32
      linalg.yield %2 : f32
    }
    linalg.generic {indexing_maps = [#map, #map1, #map3, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %alloc_2, %arg1 : memref<12x32xf32>, memref<12xf32>, memref<32xf32>) outs(%arg2 : memref<12x32xf32>) {
    ^bb0(%in: f32, %in_3: f32, %in_4: f32, %out: f32):
      %0 = arith.mulf %in, %in_3 : f32
      %1 = arith.mulf %0, %in_4 : f32
      linalg.yield %1 : f32
    }
    memref.dealloc %alloc : memref<12xf32>
    memref.dealloc %alloc_2 : memref<12xf32>
    return
  }
  func.func @main(%arg0: memref<12x32xf32>, %arg1: memref<32xf32>) -> memref<12x32xf32> {
    %alloc = memref.alloc() : memref<12x32xf32>
    call @rms_norm(%arg0, %arg1, %alloc) : (memref<12x32xf32>, memref<32xf32>, memref<12x32xf32>) -> ()
    %alloc_0 = memref.alloc() : memref<12x32xf32>
    call @rms_norm(%alloc, %arg1, %alloc_0) : (memref<12x32xf32>, memref<32xf32>, memref<12x32xf32>) -> ()
    memref.dealloc %alloc : memref<12x32xf32>
    return %alloc_0 : memref<12x32xf32>
  }
}
