#map = affine_map<(d0) -> (-d0 + 9, 8)>
#map1 = affine_map<(d0) -> (-d0 + 7, 4)>
#map2 = affine_map<(d0, d1) -> (d0, d1)>
#map3 = affine_map<(d0, d1) -> (d1)>
module {
  func.func @quantized_dense(%arg0: tensor<9x20xi8>, %arg1: tensor<20x7xi8>, %arg2: tensor<7xi32>) -> tensor<9x7xi8> {
    %c127_i32 = arith.constant 127 : i32
    %c-128_i32 = arith.constant -128 : i32
    %c15_i32 = arith.constant 15 : i32
    %c16383_i32 = arith.constant 16383 : i32
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c7 = arith.constant 7 : index
    %c9 = arith.constant 9 : index
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    %c3_i32 = arith.constant 3 : i32
    %c-5_i32 = arith.constant -5 : i32
    %0 = tensor.empty() : tensor<9x7xi32>
    %1 = tensor.empty() : tensor<9x7xi8>
    %2 = scf.for %arg3 = %c0 to %c9 step %c8 iter_args(%arg4 = %1) -> (tensor<9x7xi8>) {
      %3 = scf.for %arg5 = %c0 to %c7 step %c4 iter_args(%arg6 = %arg4) -> (tensor<9x7xi8>) {
        %4 = affine.min #map(%arg3)
        %5 = affine.min #map1(%arg5)
        %extracted_slice = tensor.extract_slice %arg0[%arg3, 0] [%4, 20] [1, 1] : tensor<9x20xi8> to tensor<?x20xi8>
        %extracted_slice_0 = tensor.extract_slice %arg1[0, %arg5] [20, %5] [1, 1] : tensor<20x7xi8> to tensor<20x?xi8>
        %extracted_slice_1 = tensor.extract_slice %0[%arg3, %arg5] [%4, %5] [1, 1] : tensor<9x7xi32> to tensor<?x?xi32>
        %6 = linalg.fill ins(%c0_i32 : i32) outs(%extracted_slice_1 : tensor<?x?xi32>) -> tensor<?x?xi32>
        %7 = linalg.quantized_matmul ins(%extracted_slice, %extracted_slice_0, %c3_i32, %c-5_i32 : tensor<?x20xi8>, tensor<20x?xi8>, i32, i32) outs(%6 : tensor<?x?xi32>) -> tensor<?x?xi32>
        %extracted_slice_2 = tensor.extract_slice %arg2[%arg5] [%5] [1] : tensor<7xi32> to tensor<?xi32>
        %extracted_slice_3 = tensor.extract_slice %arg6[%arg3, %arg5] [%4, %5] [1, 1] : tensor<9x7xi8> to tensor<?x?xi8>
        %8 = linalg.generic {indexing_maps = [#map2, #map3, #map2], iterator_types = ["parallel", "parallel"]} ins(%7, %extracted_slice_2 : tensor<?x?xi32>, tensor<?xi32>) outs(%extracted_slice_3 : tensor<?x?xi8>) {
        ^bb0(%in: i32, %in_4: i32, %out: i8):
          %9 = arith.muli %in, %in_4 : i32
          %10 = arith.addi %9, %c16383_i32 : i32
          %11 = arith.shrsi %10, %c15_i32 : i32
          %12 = arith.maxsi %11, %c-128_i32 : i32
          %13 = arith.minsi %12, %c127_i32 : i32
          %14 = arith.trunci %13 : i32 to i8
          linalg.yield %14 : i8
        } -> tensor<?x?xi8>
        %inserted_slice = tensor.insert_slice %8 into %arg6[%arg3, %arg5] [%4, %5] [1, 1] : tensor<?x?xi8> into tensor<9x7xi8>
        scf.yield %inserted_slice : tensor<9x7xi8>
      }
      scf.yield %3 : tensor<9x7xi8>
    }
    return %2 : tensor<9x7xi8>
  }
}
