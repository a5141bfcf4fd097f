#map = affine_map<(d0)[s0] -> (-d0 + s0, 8)>
#map1 = affine_map<(d0)[s0] -> (-d0 + s0, 2)>
module {
  func.func @reduce(%arg0: tensor<?x?xf32>) -> tensor<?xf32> {
    %0 = ub.poison : f32
    %c2 = arith.constant 2 : index
    %c8 = arith.constant 8 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
    %1 = tensor.empty(%dim) : tensor<?xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<?xf32>) -> tensor<?xf32>
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
    %3 = tensor.empty(%dim) : tensor<?x8xf32>
    %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<?x8xf32>) -> tensor<?x8xf32>
    %5 = scf.for %arg1 = %c0 to %dim_0 step %c8 iter_args(%arg2 = %4) -> (tensor<?x8xf32>) {
      %6 = affine.min #map(%arg1)[%dim_0]
      %extracted_slice = tensor.extract_slice %arg0[0, %arg1] [%dim, %6] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
      %extracted_slice_1 = tensor.extract_slice %arg2[0, 0] [%dim, %6] [1, 1] : tensor<?x8xf32> to tensor<?x?xf32>
      %7 = scf.for %arg3 = %c0 to %dim step %c2 iter_args(%arg4 = %extracted_slice_1) -> (tensor<?x?xf32>) {
        %8 = affine.min #map1(%arg3)[%dim]
        %extracted_slice_2 = tensor.extract_slice %extracted_slice[%arg3, 0] [%8, %6] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
        %extracted_slice_3 = tensor.extract_slice %arg4[%arg3, 0] [%8, %6] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
        %9 = vector.create_mask %8, %6 : vector<2x8xi1>
        %10 = vector.mask %9 { vector.transfer_read %extracted_slice_2[%c0, %c0], %0 {in_bounds = [true, true]} : tensor<?x?xf32>, vector<2x8xf32> } : vector<2x8xi1> -> vector<2x8xf32>
        %11 = vector.mask %9 { vector.transfer_read %extracted_slice_3[%c0, %c0], %0 {in_bounds = [true, true]} : tensor<?x?xf32>, vector<2x8xf32> } : vector<2x8xi1> -> vector<2x8xf32>
        %12 = arith.addf %10, %11 : vector<2x8xf32>
        %13 = vector.mask %9 { vector.transfer_write %12, %extracted_slice_3[%c0, %c0] {in_bounds = [true, true]} : vector<2x8xf32>, tensor<?x?xf32> } : vector<2x8xi1> -> tensor<?x?xf32>
        %inserted_slice_4 = tensor.insert_slice %13 into %arg4[%arg3, 0] [%8, %6] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32>
        scf.yield %inserted_slice_4 : tensor<?x?xf32>
      }
      %inserted_slice = tensor.insert_slice %7 into %arg2[0, 0] [%dim, %6] [1, 1] : tensor<?x?xf32> into tensor<?x8xf32>
      scf.yield %inserted_slice : tensor<?x8xf32>
    }
    %reduced = linalg.reduce ins(%5 : tensor<?x8xf32>) outs(%2 : tensor<?xf32>) dimensions = [1] 
      (%in: f32, %init: f32) {
        %6 = arith.addf %in, %init : f32
        linalg.yield %6 : f32
      }
    return %reduced : tensor<?xf32>
  }
}
