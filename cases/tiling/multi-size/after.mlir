module {
  func.func @matmul(%arg0: tensor<54x13xf32>, %arg1: tensor<13x20xf32>, %arg2: tensor<54x20xf32>) -> tensor<54x20xf32> {
    %c12 = arith.constant 12 : index
    %c24 = arith.constant 24 : index
    %c10 = arith.constant 10 : index
    %c30 = arith.constant 30 : index
    %c0 = arith.constant 0 : index
    %extracted_slice = tensor.extract_slice %arg0[0, 0] [30, 13] [1, 1] : tensor<54x13xf32> to tensor<30x13xf32>
    %extracted_slice_0 = tensor.extract_slice %arg2[0, 0] [30, 20] [1, 1] : tensor<54x20xf32> to tensor<30x20xf32>
    %0 = scf.for %arg3 = %c0 to %c30 step %c10 iter_args(%arg4 = %extracted_slice_0) -> (tensor<30x20xf32>) {
      %extracted_slice_4 = tensor.extract_slice %extracted_slice[%arg3, 0] [10, 13] [1, 1] : tensor<30x13xf32> to tensor<10x13xf32>
      %extracted_slice_5 = tensor.extract_slice %arg4[%arg3, 0] [10, 20] [1, 1] : tensor<30x20xf32> to tensor<10x20xf32>
      %2 = linalg.matmul ins(%extracted_slice_4, %arg1 : tensor<10x13xf32>, tensor<13x20xf32>) outs(%extracted_slice_5 : tensor<10x20xf32>) -> tensor<10x20xf32>
      %inserted_slice_6 = tensor.insert_slice %2 into %arg4[%arg3, 0] [10, 20] [1, 1] : tensor<10x20xf32> into tensor<30x20xf32>
      scf.yield %inserted_slice_6 : tensor<30x20xf32>
    }
    %inserted_slice = tensor.insert_slice %0 into %arg2[0, 0] [30, 20] [1, 1] : tensor<30x20xf32> into tensor<54x20xf32>
    %extracted_slice_1 = tensor.extract_slice %arg0[30, 0] [24, 13] [1, 1] : tensor<54x13xf32> to tensor<24x13xf32>
    %extracted_slice_2 = tensor.extract_slice %inserted_slice[30, 0] [24, 20] [1, 1] : tensor<54x20xf32> to tensor<24x20xf32>
    %1 = scf.for %arg3 = %c0 to %c24 step %c12 iter_args(%arg4 = %extracted_slice_2) -> (tensor<24x20xf32>) {
      %extracted_slice_4 = tensor.extract_slice %extracted_slice_1[%arg3, 0] [12, 13] [1, 1] : tensor<24x13xf32> to tensor<12x13xf32>
      %extracted_slice_5 = tensor.extract_slice %arg4[%arg3, 0] [12, 20] [1, 1] : tensor<24x20xf32> to tensor<12x20xf32>
      %2 = linalg.matmul ins(%extracted_slice_4, %arg1 : tensor<12x13xf32>, tensor<13x20xf32>) outs(%extracted_slice_5 : tensor<12x20xf32>) -> tensor<12x20xf32>
      %inserted_slice_6 = tensor.insert_slice %2 into %arg4[%arg3, 0] [12, 20] [1, 1] : tensor<12x20xf32> into tensor<24x20xf32>
      scf.yield %inserted_slice_6 : tensor<24x20xf32>
    }
    %inserted_slice_3 = tensor.insert_slice %1 into %inserted_slice[30, 0] [24, 20] [1, 1] : tensor<24x20xf32> into tensor<54x20xf32>
    return %inserted_slice_3 : tensor<54x20xf32>
  }
}
