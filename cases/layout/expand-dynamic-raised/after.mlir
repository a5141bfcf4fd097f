#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2)>
module {
  func.func @f(%arg0: tensor<?x?xf32>, %arg1: tensor<?xf32>, %arg2: index, %arg3: index) -> tensor<?x?x?xf32> {
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %dim = tensor.dim %arg0, %c1 : tensor<?x?xf32>
    %dim_0 = tensor.dim %arg0, %c0 : tensor<?x?xf32>
    %dim_1 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
    %0 = tensor.empty(%dim_0, %dim_1) : tensor<?x?xf32>
    %expanded = tensor.expand_shape %arg0 [[0, 1], [2]] output_shape [%arg2, %arg3, %dim] : tensor<?x?xf32> into tensor<?x?x?xf32>
    %expanded_2 = tensor.expand_shape %0 [[0, 1], [2]] output_shape [%arg2, %arg3, %dim] : tensor<?x?xf32> into tensor<?x?x?xf32>
    %dim_3 = tensor.dim %expanded_2, %c0 : tensor<?x?x?xf32>
    %dim_4 = tensor.dim %expanded_2, %c1 : tensor<?x?x?xf32>
    %dim_5 = tensor.dim %expanded_2, %c2 : tensor<?x?x?xf32>
    %1 = tensor.empty(%dim_3, %dim_4, %dim_5) : tensor<?x?x?xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded, %arg1 : tensor<?x?x?xf32>, tensor<?xf32>) outs(%1 : tensor<?x?x?xf32>) {
    ^bb0(%in: f32, %in_6: f32, %out: f32):
      %3 = arith.addf %in, %in_6 : f32
      linalg.yield %3 : f32
    } -> tensor<?x?x?xf32>
    return %2 : tensor<?x?x?xf32>
  }
}

