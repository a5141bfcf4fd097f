#map = affine_map<(d0)[s0] -> (-d0 + s0, 4)>
#map1 = affine_map<(d0, d1) -> (d1, d0)>
#map2 = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @reduce(%arg0: tensor<?x?xi16>) -> tensor<?xi16> {
    %c4 = arith.constant 4 : index
    %c0 = arith.constant 0 : index
    %c0_i16 = arith.constant 0 : i16
    %c1 = arith.constant 1 : index
    %dim = tensor.dim %arg0, %c1 : tensor<?x?xi16>
    %0 = tensor.empty(%dim) : tensor<?xi16>
    %1 = linalg.fill ins(%c0_i16 : i16) outs(%0 : tensor<?xi16>) -> tensor<?xi16>
    %dim_0 = tensor.dim %arg0, %c0 : tensor<?x?xi16>
    %2 = tensor.empty(%dim) : tensor<?x4xi16>
    %3 = linalg.fill ins(%c0_i16 : i16) outs(%2 : tensor<?x4xi16>) -> tensor<?x4xi16>
    %4 = scf.for %arg1 = %c0 to %dim_0 step %c4 iter_args(%arg2 = %3) -> (tensor<?x4xi16>) {
      %5 = affine.min #map(%arg1)[%dim_0]
      %extracted_slice = tensor.extract_slice %arg0[%arg1, 0] [%5, %dim] [1, 1] : tensor<?x?xi16> to tensor<?x?xi16>
      %extracted_slice_1 = tensor.extract_slice %arg2[0, 0] [%dim, %5] [1, 1] : tensor<?x4xi16> to tensor<?x?xi16>
      %6 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel"]} ins(%extracted_slice : tensor<?x?xi16>) outs(%extracted_slice_1 : tensor<?x?xi16>) {
      ^bb0(%in: i16, %out: i16):
        %7 = arith.xori %in, %out : i16
        linalg.yield %7 : i16
      } -> tensor<?x?xi16>
      %inserted_slice = tensor.insert_slice %6 into %arg2[0, 0] [%dim, %5] [1, 1] : tensor<?x?xi16> into tensor<?x4xi16>
      scf.yield %inserted_slice : tensor<?x4xi16>
    }
    %reduced = linalg.reduce ins(%4 : tensor<?x4xi16>) outs(%1 : tensor<?xi16>) dimensions = [1] 
      (%in: i16, %init: i16) {
        %5 = arith.xori %in, %init : i16
        linalg.yield %5 : i16
      }
    return %reduced : tensor<?xi16>
  }
}
