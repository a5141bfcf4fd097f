#map = affine_map<(d0)[s0] -> (-d0 + s0, 4)>
#map1 = affine_map<(d0) -> (d0)>
module {
  func.func @reduce(%arg0: tensor<?xf32>) -> tensor<f32> {
    %c4 = arith.constant 4 : index
    %c0 = arith.constant 0 : index
    %cst = arith.constant 1.000000e+00 : f32
    %0 = tensor.empty() : tensor<f32>
    %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<f32>) -> tensor<f32>
    %dim = tensor.dim %arg0, %c0 : tensor<?xf32>
    %2 = tensor.empty() : tensor<4xf32>
    %3 = linalg.fill ins(%cst : f32) outs(%2 : tensor<4xf32>) -> tensor<4xf32>
    %4 = scf.for %arg1 = %c0 to %dim step %c4 iter_args(%arg2 = %3) -> (tensor<4xf32>) {
      %5 = affine.min #map(%arg1)[%dim]
      %extracted_slice = tensor.extract_slice %arg0[%arg1] [%5] [1] : tensor<?xf32> to tensor<?xf32>
      %extracted_slice_0 = tensor.extract_slice %arg2[0] [%5] [1] : tensor<4xf32> to tensor<?xf32>
      %6 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%extracted_slice : tensor<?xf32>) outs(%extracted_slice_0 : tensor<?xf32>) {
      ^bb0(%in: f32, %out: f32):
        %7 = arith.mulf %in, %out : f32
        linalg.yield %7 : f32
      } -> tensor<?xf32>
      %inserted_slice = tensor.insert_slice %6 into %arg2[0] [%5] [1] : tensor<?xf32> into tensor<4xf32>
      scf.yield %inserted_slice : tensor<4xf32>
    }
    %reduced = linalg.reduce ins(%4 : tensor<4xf32>) outs(%1 : tensor<f32>) dimensions = [0] 
      (%in: f32, %init: f32) {
        %5 = arith.mulf %in, %init : f32
        linalg.yield %5 : f32
      }
    return %reduced : tensor<f32>
  }
}
