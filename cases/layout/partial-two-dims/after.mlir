#map = affine_map<(d0)[s0] -> (-d0 + s0, 4)>
#map1 = affine_map<(d0)[s0] -> (-d0 + s0, 8)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
module {
  func.func @reduce(%arg0: tensor<?x?x?xi32>) -> tensor<?xi32> {
    %c8 = arith.constant 8 : index
    %c4 = arith.constant 4 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?xi32>
    %0 = tensor.empty(%dim) : tensor<?xi32>
    %1 = linalg.fill ins(%c0_i32 : i32) outs(%0 : tensor<?xi32>) -> tensor<?xi32>
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?xi32>
    %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?xi32>
    %2 = tensor.empty(%dim) : tensor<?x4x8xi32>
    %3 = linalg.fill ins(%c0_i32 : i32) outs(%2 : tensor<?x4x8xi32>) -> tensor<?x4x8xi32>
    %4 = scf.for %arg1 = %c0 to %dim_0 step %c4 iter_args(%arg2 = %3) -> (tensor<?x4x8xi32>) {
      %5 = scf.for %arg3 = %c0 to %dim_1 step %c8 iter_args(%arg4 = %arg2) -> (tensor<?x4x8xi32>) {
        %6 = affine.min #map(%arg1)[%dim_0]
        %7 = affine.min #map1(%arg3)[%dim_1]
        %extracted_slice = tensor.extract_slice %arg0[0, %arg1, %arg3] [%dim, %6, %7] [1, 1, 1] : tensor<?x?x?xi32> to tensor<?x?x?xi32>
        %extracted_slice_2 = tensor.extract_slice %arg4[0, 0, 0] [%dim, %6, %7] [1, 1, 1] : tensor<?x4x8xi32> to tensor<?x?x?xi32>
        %8 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%extracted_slice : tensor<?x?x?xi32>) outs(%extracted_slice_2 : tensor<?x?x?xi32>) {
        ^bb0(%in: i32, %out: i32):
          %9 = arith.addi %in, %out : i32
          linalg.yield %9 : i32
        } -> tensor<?x?x?xi32>
        %inserted_slice = tensor.insert_slice %8 into %arg4[0, 0, 0] [%dim, %6, %7] [1, 1, 1] : tensor<?x?x?xi32> into tensor<?x4x8xi32>
        scf.yield %inserted_slice : tensor<?x4x8xi32>
      }
      scf.yield %5 : tensor<?x4x8xi32>
    }
    %reduced = linalg.reduce ins(%4 : tensor<?x4x8xi32>) outs(%1 : tensor<?xi32>) dimensions = [1, 2] 
      (%in: i32, %init: i32) {
        %5 = arith.addi %in, %init : i32
        linalg.yield %5 : i32
      }
    return %reduced : tensor<?xi32>
  }
}
