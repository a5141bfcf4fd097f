func.func @f(%arg0: tensor<?xi32>, %arg1: i32) -> (tensor<?xi32>, tensor<?xi32>) {
  %c5_i32 = arith.constant 5 : i32
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %dim = tensor.dim %arg0, %c0 : tensor<?xi32>
  %inserted = tensor.insert %c5_i32 into %arg0[%c0] : tensor<?xi32>
  %0 = tensor.empty(%dim) : tensor<?xi32>
  %1 = tensor.empty(%dim) : tensor<?xi32>
  %2:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%inserted : tensor<?xi32>) outs(%0, %1 : tensor<?xi32>, tensor<?xi32>) {
  ^bb0(%in: i32, %out: i32, %out_0: i32):
    %3 = arith.subi %in, %arg1 : i32
    linalg.yield %3, %c0_i32 : i32, i32
  } -> (tensor<?xi32>, tensor<?xi32>)
  %padded = tensor.pad %2#1 low[0] high[2] {
  ^bb0(%arg2: index):
    tensor.yield %c0_i32 : i32
  } : tensor<?xi32> to tensor<?xi32>
  return %2#0, %padded : tensor<?xi32>, tensor<?xi32>
}
