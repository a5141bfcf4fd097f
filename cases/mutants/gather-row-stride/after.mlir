#map = affine_map<(d0)[s0] -> (-d0 + s0, 4)>
#map1 = affine_map<(d0) -> (d0, 0)>
module {
  func.func @embed(%arg0: tensor<?xi32>, %arg1: tensor<50x16xf32>, %arg2: tensor<?x16xf32>) -> tensor<?x16xf32> {
    %cst = arith.constant dense<15> : vector<4x8xindex>
    %cst_0 = arith.constant dense<0.000000e+00> : vector<4x8xf32>
    %cst_1 = arith.constant dense<true> : vector<4x8xi1>
    %0 = ub.poison : f32
    %1 = ub.poison : i32
    %c8 = arith.constant 8 : index
    %c4 = arith.constant 4 : index
    %c16 = arith.constant 16 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?xi32>
    %2 = tensor.empty(%dim) : tensor<?x16xf32>
    %3 = scf.for %arg3 = %c0 to %dim step %c4 iter_args(%arg4 = %2) -> (tensor<?x16xf32>) {
      %4 = scf.for %arg5 = %c0 to %c16 step %c8 iter_args(%arg6 = %arg4) -> (tensor<?x16xf32>) {
        %5 = affine.min #map(%arg3)[%dim]
        %extracted_slice = tensor.extract_slice %arg0[%arg3] [%5] [1] : tensor<?xi32> to tensor<?xi32>
        %extracted_slice_2 = tensor.extract_slice %arg2[%arg3, %arg5] [%5, 8] [1, 1] : tensor<?x16xf32> to tensor<?x8xf32>
        %extracted_slice_3 = tensor.extract_slice %arg6[%arg3, %arg5] [%5, 8] [1, 1] : tensor<?x16xf32> to tensor<?x8xf32>
        %6 = vector.create_mask %5 : vector<4xi1>
        %7 = vector.mask %6 { vector.transfer_read %extracted_slice[%c0], %1 {in_bounds = [true, true], permutation_map = #map1} : tensor<?xi32>, vector<4x8xi32> } : vector<4xi1> -> vector<4x8xi32>
        %8 = vector.create_mask %5, %c8 : vector<4x8xi1>
        %9 = vector.mask %8 { vector.transfer_read %extracted_slice_2[%c0, %c0], %0 {in_bounds = [true, true]} : tensor<?x8xf32>, vector<4x8xf32> } : vector<4x8xi1> -> vector<4x8xf32>
        %10 = arith.index_cast %7 : vector<4x8xi32> to vector<4x8xindex>
        %11 = vector.step : vector<8xindex>
        %12 = vector.broadcast %arg5 : index to vector<8xindex>
        %13 = arith.addi %12, %11 : vector<8xindex>
        %14 = arith.muli %10, %cst : vector<4x8xindex>
        %15 = vector.broadcast %13 : vector<8xindex> to vector<4x8xindex>
        %16 = arith.addi %15, %14 : vector<4x8xindex>
        %17 = vector.mask %8 { vector.gather %arg1[%c0, %c0] [%16], %cst_1, %cst_0 : tensor<50x16xf32>, vector<4x8xindex>, vector<4x8xi1>, vector<4x8xf32> into vector<4x8xf32> } : vector<4x8xi1> -> vector<4x8xf32>
        %18 = arith.addf %17, %9 : vector<4x8xf32>
        %19 = vector.mask %8 { vector.transfer_write %18, %extracted_slice_3[%c0, %c0] {in_bounds = [true, true]} : vector<4x8xf32>, tensor<?x8xf32> } : vector<4x8xi1> -> tensor<?x8xf32>
        %inserted_slice = tensor.insert_slice %19 into %arg6[%arg3, %arg5] [%5, 8] [1, 1] : tensor<?x8xf32> into tensor<?x16xf32>
        scf.yield %inserted_slice : tensor<?x16xf32>
      }
      scf.yield %4 : tensor<?x16xf32>
    }
    return %3 : tensor<?x16xf32>
  }
}
