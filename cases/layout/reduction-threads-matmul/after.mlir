#map = affine_map<(d0)[s0] -> (-(d0 * (s0 ceildiv 4)) + s0, s0 ceildiv 4)>
#map1 = affine_map<(d0) -> (0, d0)>
#map2 = affine_map<(d0)[s0] -> (d0 * (s0 ceildiv 4))>
module {
  func.func @matmul(%arg0: tensor<?x?xi32>, %arg1: tensor<?x?xi32>, %arg2: tensor<?x?xi32>) -> tensor<?x?xi32> {
    %c0_i32 = arith.constant 0 : i32
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?xi32>
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?xi32>
    %dim_1 = tensor.dim %arg1, %c1 : tensor<?x?xi32>
    %0 = tensor.empty(%dim, %dim_1) : tensor<?x?x4xi32>
    %1 = linalg.fill ins(%c0_i32 : i32) outs(%0 : tensor<?x?x4xi32>) -> tensor<?x?x4xi32>
    %2 = scf.forall (%arg3) in (4) shared_outs(%arg4 = %1) -> (tensor<?x?x4xi32>) {
      %3 = affine.min #map(%arg3)[%dim_0]
      %4 = affine.max #map1(%3)
      %5 = affine.apply #map2(%arg3)[%dim_0]
      %extracted_slice = tensor.extract_slice %arg0[0, %5] [%dim, %4] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
      %extracted_slice_2 = tensor.extract_slice %arg1[%5, 0] [%4, %dim_1] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
      %extracted_slice_3 = tensor.extract_slice %arg4[0, 0, %arg3] [%dim, %dim_1, 1] [1, 1, 1] : tensor<?x?x4xi32> to tensor<?x?xi32>
      %6 = linalg.matmul ins(%extracted_slice, %extracted_slice_2 : tensor<?x?xi32>, tensor<?x?xi32>) outs(%extracted_slice_3 : tensor<?x?xi32>) -> tensor<?x?xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %6 into %arg4[0, 0, %arg3] [%dim, %dim_1, 1] [1, 1, 1] : tensor<?x?xi32> into tensor<?x?x4xi32>
      }
    }
    %reduced = linalg.reduce ins(%2 : tensor<?x?x4xi32>) outs(%arg2 : tensor<?x?xi32>) dimensions = [2] 
      (%in: i32, %init: i32) {
        %3 = arith.addi %in, %init : i32
        linalg.yield %3 : i32
      }
    return %reduced : tensor<?x?xi32>
  }
}
