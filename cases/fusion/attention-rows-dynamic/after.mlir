#map = affine_map<(d0)[s0] -> (-d0 + s0, 8)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map4 = affine_map<(d0, d1) -> (d0, d1)>
#map5 = affine_map<(d0)[s0] -> (d0 + s0)>
#map6 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @attention(%arg0: tensor<?x16xf32>, %arg1: tensor<?x16xf32>, %arg2: tensor<?x16xf32>) -> tensor<?x16xf32> {
    %c8 = arith.constant 8 : index
    %cst = arith.constant 0xFF800000 : f32
    %cst_0 = arith.constant -1.000000e+09 : f32
    %cst_1 = arith.constant 1.250000e-01 : f32
    %cst_2 = arith.constant 0.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x16xf32>
    %dim_3 = tensor.dim %arg1, %c0 : tensor<?x16xf32>
    %0 = tensor.empty(%dim, %dim_3) : tensor<?x?xf32>
    %1 = tensor.empty(%dim) : tensor<?xf32>
    %2 = tensor.empty(%dim) : tensor<?x16xf32>
    %3 = scf.for %arg3 = %c0 to %dim step %c8 iter_args(%arg4 = %2) -> (tensor<?x16xf32>) {
      %4 = affine.min #map(%arg3)[%dim]
      %extracted_slice = tensor.extract_slice %arg0[%arg3, 0] [%4, 16] [1, 1] : tensor<?x16xf32> to tensor<?x16xf32>
      %extracted_slice_4 = tensor.extract_slice %arg1[0, 0] [%dim_3, 16] [1, 1] : tensor<?x16xf32> to tensor<?x16xf32>
      %extracted_slice_5 = tensor.extract_slice %0[%arg3, 0] [%4, %dim_3] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
      %5 = linalg.fill ins(%cst_2 : f32) outs(%extracted_slice_5 : tensor<?x?xf32>) -> tensor<?x?xf32>
      %6 = linalg.generic {indexing_maps = [#map1, #map2, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%extracted_slice, %extracted_slice_4 : tensor<?x16xf32>, tensor<?x16xf32>) outs(%5 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %in_9: f32, %out: f32):
        %16 = arith.mulf %in, %in_9 : f32
        %17 = arith.addf %out, %16 : f32
        linalg.yield %17 : f32
      } -> tensor<?x?xf32>
      %7 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%6 : tensor<?x?xf32>) outs(%extracted_slice_5 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        %16 = linalg.index 1 : index
        %17 = linalg.index 0 : index
        %18 = affine.apply #map5(%arg3)[%17]
        %19 = arith.cmpi sle, %16, %18 : index
        %20 = arith.mulf %in, %cst_1 : f32
        %21 = arith.select %19, %20, %cst_0 : f32
        linalg.yield %21 : f32
      } -> tensor<?x?xf32>
      %extracted_slice_6 = tensor.extract_slice %1[%arg3] [%4] [1] : tensor<?xf32> to tensor<?xf32>
      %8 = linalg.fill ins(%cst : f32) outs(%extracted_slice_6 : tensor<?xf32>) -> tensor<?xf32>
      %9 = linalg.generic {indexing_maps = [#map4, #map6], iterator_types = ["parallel", "reduction"]} ins(%7 : tensor<?x?xf32>) outs(%8 : tensor<?xf32>) {
      ^bb0(%in: f32, %out: f32):
        %16 = arith.maximumf %in, %out : f32
        linalg.yield %16 : f32
      } -> tensor<?xf32>
      %10 = linalg.generic {indexing_maps = [#map4, #map6, #map4], iterator_types = ["parallel", "parallel"]} ins(%7, %9 : tensor<?x?xf32>, tensor<?xf32>) outs(%extracted_slice_5 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %in_9: f32, %out: f32):
        %16 = arith.subf %in, %in_9 : f32
        %17 = math.exp %16 : f32
        linalg.yield %17 : f32
      } -> tensor<?x?xf32>
      %11 = linalg.fill ins(%cst_2 : f32) outs(%extracted_slice_6 : tensor<?xf32>) -> tensor<?xf32>
      %12 = linalg.generic {indexing_maps = [#map4, #map6], iterator_types = ["parallel", "reduction"]} ins(%10 : tensor<?x?xf32>) outs(%11 : tensor<?xf32>) {
      ^bb0(%in: f32, %out: f32):
        %16 = arith.addf %in, %out : f32
        linalg.yield %16 : f32
      } -> tensor<?xf32>
      %13 = linalg.generic {indexing_maps = [#map4, #map6, #map4], iterator_types = ["parallel", "parallel"]} ins(%10, %12 : tensor<?x?xf32>, tensor<?xf32>) outs(%extracted_slice_5 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %in_9: f32, %out: f32):
        %16 = arith.divf %in, %in_9 : f32
        linalg.yield %16 : f32
      } -> tensor<?x?xf32>
      %extracted_slice_7 = tensor.extract_slice %arg2[0, 0] [%dim_3, 16] [1, 1] : tensor<?x16xf32> to tensor<?x16xf32>
      %extracted_slice_8 = tensor.extract_slice %arg4[%arg3, 0] [%4, 16] [1, 1] : tensor<?x16xf32> to tensor<?x16xf32>
      %14 = linalg.fill ins(%cst_2 : f32) outs(%extracted_slice_8 : tensor<?x16xf32>) -> tensor<?x16xf32>
      %15 = linalg.matmul ins(%13, %extracted_slice_7 : tensor<?x?xf32>, tensor<?x16xf32>) outs(%14 : tensor<?x16xf32>) -> tensor<?x16xf32>
      %inserted_slice = tensor.insert_slice %15 into %arg4[%arg3, 0] [%4, 16] [1, 1] : tensor<?x16xf32> into tensor<?x16xf32>
      scf.yield %inserted_slice : tensor<?x16xf32>
    }
    return %3 : tensor<?x16xf32>
  }
}
