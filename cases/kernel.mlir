// A dense layer for any number of rows, returned before and after its activation.
// CSE merges the two empty tensors and the two constants; bufferization must then keep the results apart.
#cell = affine_map<(i, j) -> (i, j)>

func.func @dense(%x: tensor<?x64xf32>, %w: tensor<64x32xf32>) -> (tensor<?x32xf32>, tensor<?x32xf32>) {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : tensor<?x64xf32>

  %zero = arith.constant 0.0 : f32
  %for_product = tensor.empty(%rows) : tensor<?x32xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%for_product : tensor<?x32xf32>) -> tensor<?x32xf32>
  %product = linalg.matmul ins(%x, %w : tensor<?x64xf32>, tensor<64x32xf32>)
                           outs(%zeros : tensor<?x32xf32>) -> tensor<?x32xf32>

  %floor = arith.constant 0.0 : f32
  %for_relu = tensor.empty(%rows) : tensor<?x32xf32>
  %relu = linalg.generic {indexing_maps = [#cell, #cell], iterator_types = ["parallel", "parallel"]}
      ins(%product : tensor<?x32xf32>) outs(%for_relu : tensor<?x32xf32>) {
  ^bb0(%value: f32, %unused: f32):
    %clamped = arith.maximumf %value, %floor : f32
    linalg.yield %clamped : f32
  } -> tensor<?x32xf32>

  return %product, %relu : tensor<?x32xf32>, tensor<?x32xf32>
}
