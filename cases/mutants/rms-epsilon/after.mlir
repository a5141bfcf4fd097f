#map = affine_map<(d0)[s0] -> (-d0 + s0, 4)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
#map3 = affine_map<(d0, d1) -> (d1)>
module {
  func.func @rms_norm(%arg0: tensor<?x96xf32>, %arg1: tensor<96xf32>) -> tensor<?x96xf32> {
    %c32 = arith.constant 32 : index
    %c4 = arith.constant 4 : index
    %c96 = arith.constant 96 : index
    %cst = arith.constant 1.000000e-07 : f32
    %cst_0 = arith.constant 9.600000e+01 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x96xf32>
    %0 = tensor.empty(%dim) : tensor<?xf32>
    %1 = tensor.empty(%dim) : tensor<?x96xf32>
    %2 = scf.for %arg2 = %c0 to %dim step %c4 iter_args(%arg3 = %1) -> (tensor<?x96xf32>) {
      %3 = scf.for %arg4 = %c0 to %c96 step %c32 iter_args(%arg5 = %arg3) -> (tensor<?x96xf32>) {
        %4 = affine.min #map(%arg2)[%dim]
        %extracted_slice = tensor.extract_slice %arg0[%arg2, %arg4] [%4, 32] [1, 1] : tensor<?x96xf32> to tensor<?x32xf32>
        %extracted_slice_2 = tensor.extract_slice %arg0[%arg2, 0] [%4, 96] [1, 1] : tensor<?x96xf32> to tensor<?x96xf32>
        %extracted_slice_3 = tensor.extract_slice %0[%arg2] [%4] [1] : tensor<?xf32> to tensor<?xf32>
        %5 = linalg.fill ins(%cst_1 : f32) outs(%extracted_slice_3 : tensor<?xf32>) -> tensor<?xf32>
        %6 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%extracted_slice_2 : tensor<?x96xf32>) outs(%5 : tensor<?xf32>) {
        ^bb0(%in: f32, %out: f32):
          %8 = arith.mulf %in, %in : f32
          %9 = arith.addf %out, %8 : f32
          linalg.yield %9 : f32
        } -> tensor<?xf32>
        %extracted_slice_4 = tensor.extract_slice %arg1[%arg4] [32] [1] : tensor<96xf32> to tensor<32xf32>
        %extracted_slice_5 = tensor.extract_slice %arg5[%arg2, %arg4] [%4, 32] [1, 1] : tensor<?x96xf32> to tensor<?x32xf32>
        %7 = linalg.generic {indexing_maps = [#map1, #map2, #map3, #map1], iterator_types = ["parallel", "parallel"]} ins(%extracted_slice, %6, %extracted_slice_4 : tensor<?x32xf32>, tensor<?xf32>, tensor<32xf32>) outs(%extracted_slice_5 : tensor<?x32xf32>) {
        ^bb0(%in: f32, %in_6: f32, %in_7: f32, %out: f32):
          %8 = arith.divf %in_6, %cst_0 : f32
          %9 = arith.addf %8, %cst : f32
          %10 = math.rsqrt %9 : f32
          %11 = arith.mulf %in, %10 : f32
          %12 = arith.mulf %11, %in_7 : f32
          linalg.yield %12 : f32
        } -> tensor<?x32xf32>
        %inserted_slice = tensor.insert_slice %7 into %arg5[%arg2, %arg4] [%4, 32] [1, 1] : tensor<?x32xf32> into tensor<?x96xf32>
        scf.yield %inserted_slice : tensor<?x96xf32>
      }
      scf.yield %3 : tensor<?x96xf32>
    }
    return %2 : tensor<?x96xf32>
  }
}
