#map = affine_map<(d0)[s0] -> (-d0 + s0, 2)>
#map1 = affine_map<(d0) -> (-d0 + 3, 2)>
#map2 = affine_map<(d0) -> (-d0 + 5, 3)>
#map3 = affine_map<(d0) -> (-d0 + 5, 2)>
#map4 = affine_map<(d0) -> (d0 * 2)>
#map5 = affine_map<(d0) -> (d0 * 2 + 1)>
module {
  func.func @grouped_conv(%arg0: tensor<?x3x4x11x11xf32>, %arg1: tensor<5x3x4x3x3xf32>) -> tensor<?x3x5x5x5xf32> {
    %c2 = arith.constant 2 : index
    %c5 = arith.constant 5 : index
    %c3 = arith.constant 3 : index
    %cst = arith.constant 0.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x3x4x11x11xf32>
    %0 = tensor.empty(%dim) : tensor<?x3x5x5x5xf32>
    %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<?x3x5x5x5xf32>) -> tensor<?x3x5x5x5xf32>
    %2 = scf.for %arg2 = %c0 to %dim step %c2 iter_args(%arg3 = %1) -> (tensor<?x3x5x5x5xf32>) {
      %3 = scf.for %arg4 = %c0 to %c3 step %c2 iter_args(%arg5 = %arg3) -> (tensor<?x3x5x5x5xf32>) {
        %4 = scf.for %arg6 = %c0 to %c5 step %c3 iter_args(%arg7 = %arg5) -> (tensor<?x3x5x5x5xf32>) {
          %5 = scf.for %arg8 = %c0 to %c5 step %c2 iter_args(%arg9 = %arg7) -> (tensor<?x3x5x5x5xf32>) {
            %6 = affine.min #map(%arg2)[%dim]
            %7 = affine.min #map1(%arg4)
            %8 = affine.min #map2(%arg6)
            %9 = affine.min #map3(%arg8)
            %10 = affine.apply #map4(%arg8)
            %11 = affine.apply #map5(%9)
            %extracted_slice = tensor.extract_slice %arg0[%arg2, %arg4, 0, %10, 0] [%6, %7, 4, %11, 11] [1, 1, 1, 1, 1] : tensor<?x3x4x11x11xf32> to tensor<?x?x4x?x11xf32>
            %extracted_slice_0 = tensor.extract_slice %arg1[%arg6, %arg4, 0, 0, 0] [%8, %7, 4, 3, 3] [1, 1, 1, 1, 1] : tensor<5x3x4x3x3xf32> to tensor<?x?x4x3x3xf32>
            %extracted_slice_1 = tensor.extract_slice %arg9[%arg2, %arg4, %arg6, %arg8, 0] [%6, %7, %8, %9, 5] [1, 1, 1, 1, 1] : tensor<?x3x5x5x5xf32> to tensor<?x?x?x?x5xf32>
            %12 = linalg.conv_2d_ngchw_fgchw {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%extracted_slice, %extracted_slice_0 : tensor<?x?x4x?x11xf32>, tensor<?x?x4x3x3xf32>) outs(%extracted_slice_1 : tensor<?x?x?x?x5xf32>) -> tensor<?x?x?x?x5xf32>
            %inserted_slice = tensor.insert_slice %12 into %arg9[%arg2, %arg4, %arg6, %arg8, 0] [%6, %7, %8, %9, 5] [1, 1, 1, 1, 1] : tensor<?x?x?x?x5xf32> into tensor<?x3x5x5x5xf32>
            scf.yield %inserted_slice : tensor<?x3x5x5x5xf32>
          }
          scf.yield %5 : tensor<?x3x5x5x5xf32>
        }
        scf.yield %4 : tensor<?x3x5x5x5xf32>
      }
      scf.yield %3 : tensor<?x3x5x5x5xf32>
    }
    return %2 : tensor<?x3x5x5x5xf32>
  }
}
