#map = affine_map<(d0)[s0] -> (-(d0 * (s0 floordiv 5)) + s0, s0 ceildiv 5)>
#map1 = affine_map<(d0) -> (0, d0)>
#map2 = affine_map<(d0)[s0] -> (d0 * (s0 ceildiv 5))>
#map3 = affine_map<(d0, d1) -> (d0, d1)>
#map4 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @reduce(%arg0: tensor<?x?xi32>) -> tensor<?xi32> {
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?xi32>
    %0 = tensor.empty(%dim) : tensor<?xi32>
    %1 = linalg.fill ins(%c0_i32 : i32) outs(%0 : tensor<?xi32>) -> tensor<?xi32>
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?xi32>
    %2 = tensor.empty(%dim) : tensor<?x5xi32>
    %3 = linalg.fill ins(%c0_i32 : i32) outs(%2 : tensor<?x5xi32>) -> tensor<?x5xi32>
    %4 = scf.forall (%arg1) in (5) shared_outs(%arg2 = %3) -> (tensor<?x5xi32>) {
      %5 = affine.min #map(%arg1)[%dim_0]
      %6 = affine.max #map1(%5)
      %7 = affine.apply #map2(%arg1)[%dim_0]
      %extracted_slice = tensor.extract_slice %arg0[0, %7] [%dim, %6] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
      %extracted_slice_1 = tensor.extract_slice %arg2[0, %arg1] [%dim, 1] [1, 1] : tensor<?x5xi32> to tensor<?xi32>
      %8 = linalg.generic {indexing_maps = [#map3, #map4], iterator_types = ["parallel", "reduction"]} ins(%extracted_slice : tensor<?x?xi32>) outs(%extracted_slice_1 : tensor<?xi32>) {
      ^bb0(%in: i32, %out: i32):
        %9 = arith.addi %in, %out : i32
        linalg.yield %9 : i32
      } -> tensor<?xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %8 into %arg2[0, %arg1] [%dim, 1] [1, 1] : tensor<?xi32> into tensor<?x5xi32>
      }
    }
    %reduced = linalg.reduce ins(%4 : tensor<?x5xi32>) outs(%1 : tensor<?xi32>) dimensions = [1] 
      (%in: i32, %init: i32) {
        %5 = arith.addi %in, %init : i32
        linalg.yield %5 : i32
      }
    return %reduced : tensor<?xi32>
  }
}
