func.func @f(%arg0: memref<?x?xf32>, %arg1: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?x?xf32>
  %cst = arith.constant 2.000000e+00 : f32
  %dim_0 = memref.dim %arg1, %c0 : memref<?xf32>
  %c2 = arith.constant 2 : index
  linalg.sub ins(%arg0, %arg0 : memref<?x?xf32>, memref<?x?xf32>) outs(%arg0 : memref<?x?xf32>)
  %expand_shape = memref.expand_shape %arg0 [[0], [1, 2]] output_shape [%dim, 1, %dim] : memref<?x?xf32> into memref<?x1x?xf32>
  %0:2 = scf.while (%arg2 = %c0, %arg3 = %cst) : (index, f32) -> (index, f32) {
    %1 = arith.cmpi slt, %arg2, %dim_0 : index
    scf.condition(%1) %arg2, %arg3 : index, f32
  } do {
  ^bb0(%arg2: index, %arg3: f32):
    %1 = memref.load %arg1[%arg2] : memref<?xf32>
    %2 = arith.addi %arg2, %c2 : index
    %3 = arith.addf %1, %arg3 : f32
    scf.yield %2, %3 : index, f32
  }
  return %0#1 : f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %all = transform.structured.match ops{["linalg.sub"]} in %root : (!transform.any_op) -> !transform.any_op
    %op = transform.split_handle %all : (!transform.any_op) -> (!transform.any_op)
    %generic:1 = transform.structured.generalize %op : (!transform.any_op) -> !transform.any_op
    %swapped:1 = transform.structured.interchange %generic iterator_interchange = [1, 0] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
