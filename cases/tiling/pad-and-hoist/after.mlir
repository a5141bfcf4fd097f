#map = affine_map<(d0) -> (d0 ceildiv 4)>
#map1 = affine_map<(d0) -> (-d0 + 24, 5)>
#map2 = affine_map<(d0) -> (-d0 + 5)>
module {
  func.func @matmul(%arg0: tensor<24x12xf32>, %arg1: tensor<12x25xf32>, %arg2: tensor<24x25xf32>) -> tensor<24x25xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %c24 = arith.constant 24 : index
    %c25 = arith.constant 25 : index
    %c12 = arith.constant 12 : index
    %c5 = arith.constant 5 : index
    %c4 = arith.constant 4 : index
    %0 = scf.for %arg3 = %c0 to %c24 step %c5 iter_args(%arg4 = %arg2) -> (tensor<24x25xf32>) {
      %1 = tensor.empty() : tensor<3x5x4xf32>
      %2 = scf.for %arg5 = %c0 to %c12 step %c4 iter_args(%arg6 = %1) -> (tensor<3x5x4xf32>) {
        %4 = affine.apply #map(%arg5)
        %5 = affine.min #map1(%arg3)
        %extracted_slice = tensor.extract_slice %arg0[%arg3, %arg5] [%5, 4] [1, 1] : tensor<24x12xf32> to tensor<?x4xf32>
        %6 = affine.apply #map2(%5)
        %padded = tensor.pad %extracted_slice nofold low[0, 0] high[%6, 0] {
        ^bb0(%arg7: index, %arg8: index):
          tensor.yield %cst : f32
        } : tensor<?x4xf32> to tensor<5x4xf32>
        %inserted_slice = tensor.insert_slice %padded into %arg6[%4, 0, 0] [1, 5, 4] [1, 1, 1] : tensor<5x4xf32> into tensor<3x5x4xf32>
        scf.yield %inserted_slice : tensor<3x5x4xf32>
      }
      %3 = scf.for %arg5 = %c0 to %c25 step %c5 iter_args(%arg6 = %arg4) -> (tensor<24x25xf32>) {
        %4 = scf.for %arg7 = %c0 to %c12 step %c4 iter_args(%arg8 = %arg6) -> (tensor<24x25xf32>) {
          %5 = affine.min #map1(%arg3)
          %extracted_slice = tensor.extract_slice %arg1[%arg7, %arg5] [4, 5] [1, 1] : tensor<12x25xf32> to tensor<4x5xf32>
          %extracted_slice_0 = tensor.extract_slice %arg8[%arg3, %arg5] [%5, 5] [1, 1] : tensor<24x25xf32> to tensor<?x5xf32>
          %6 = affine.apply #map(%arg7)
          %extracted_slice_1 = tensor.extract_slice %2[%6, 0, 0] [1, 5, 4] [1, 1, 1] : tensor<3x5x4xf32> to tensor<5x4xf32>
          %padded = tensor.pad %extracted_slice nofold low[0, 0] high[0, 0] {
          ^bb0(%arg9: index, %arg10: index):
            tensor.yield %cst : f32
          } : tensor<4x5xf32> to tensor<4x5xf32>
          %7 = affine.apply #map2(%5)
          %padded_2 = tensor.pad %extracted_slice_0 low[0, 0] high[%7, 0] {
          ^bb0(%arg9: index, %arg10: index):
            tensor.yield %cst : f32
          } : tensor<?x5xf32> to tensor<5x5xf32>
          %8 = linalg.matmul ins(%extracted_slice_1, %padded : tensor<5x4xf32>, tensor<4x5xf32>) outs(%padded_2 : tensor<5x5xf32>) -> tensor<5x5xf32>
          %extracted_slice_3 = tensor.extract_slice %8[0, 0] [%5, 5] [1, 1] : tensor<5x5xf32> to tensor<?x5xf32>
          %inserted_slice = tensor.insert_slice %extracted_slice_3 into %arg8[%arg3, %arg5] [%5, 5] [1, 1] : tensor<?x5xf32> into tensor<24x25xf32>
          scf.yield %inserted_slice : tensor<24x25xf32>
        }
        scf.yield %4 : tensor<24x25xf32>
      }
      scf.yield %3 : tensor<24x25xf32>
    }
    return %0 : tensor<24x25xf32>
  }
}
