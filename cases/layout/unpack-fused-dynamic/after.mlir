#map = affine_map<()[s0] -> (s0 ceildiv 8)>
#map1 = affine_map<()[s0] -> (s0 ceildiv 4)>
#map2 = affine_map<(d0)[s0] -> (-d0 + s0, 16)>
#map3 = affine_map<(d0)[s0] -> (-d0 + s0, 8)>
#map4 = affine_map<(d0) -> (d0 floordiv 8)>
#map5 = affine_map<(d0) -> (d0 ceildiv 8)>
#map6 = affine_map<(d0) -> (d0 floordiv 4)>
#map7 = affine_map<(d0) -> (d0 ceildiv 4)>
#map8 = affine_map<(d0) -> ((d0 floordiv 8) * 8)>
#map9 = affine_map<(d0, d1)[s0] -> ((d0 ceildiv 8) * 8, (d1 floordiv 8) * -8 + s0)>
#map10 = affine_map<(d0) -> ((d0 floordiv 4) * 4)>
#map11 = affine_map<(d0, d1)[s0] -> ((d0 ceildiv 4) * 4, (d1 floordiv 4) * -4 + s0)>
#map12 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
module {
  func.func @packed(%arg0: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %cst = arith.constant 1.000000e+00 : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
    %0 = affine.apply #map()[%dim]
    %dim_1 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
    %1 = affine.apply #map1()[%dim_1]
    %2 = tensor.empty(%0, %1) : tensor<?x?x8x4xf32>
    %3 = tensor.empty(%dim, %dim_1) : tensor<?x?xf32>
    %4 = scf.for %arg1 = %c0 to %dim step %c16 iter_args(%arg2 = %3) -> (tensor<?x?xf32>) {
      %5 = scf.for %arg3 = %c0 to %dim_1 step %c8 iter_args(%arg4 = %arg2) -> (tensor<?x?xf32>) {
        %6 = affine.min #map2(%arg1)[%dim]
        %7 = affine.min #map3(%arg3)[%dim_1]
        %8 = affine.apply #map4(%arg1)
        %9 = affine.apply #map5(%6)
        %10 = affine.apply #map6(%arg3)
        %11 = affine.apply #map7(%7)
        %12 = affine.apply #map8(%arg1)
        %13 = affine.min #map9(%6, %arg1)[%dim]
        %14 = affine.apply #map10(%arg3)
        %15 = affine.min #map11(%7, %arg3)[%dim_1]
        %extracted_slice = tensor.extract_slice %arg0[%12, %14] [%13, %15] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
        %extracted_slice_2 = tensor.extract_slice %2[%8, %10, 0, 0] [%9, %11, 8, 4] [1, 1, 1, 1] : tensor<?x?x8x4xf32> to tensor<?x?x8x4xf32>
        %pack = linalg.pack %extracted_slice padding_value(%cst_0 : f32) inner_dims_pos = [0, 1] inner_tiles = [8, 4] into %extracted_slice_2 : tensor<?x?xf32> -> tensor<?x?x8x4xf32>
        %16 = linalg.generic {indexing_maps = [#map12, #map12], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%pack : tensor<?x?x8x4xf32>) outs(%extracted_slice_2 : tensor<?x?x8x4xf32>) {
        ^bb0(%in: f32, %out: f32):
          %17 = arith.mulf %in, %in : f32
          %18 = arith.addf %17, %cst : f32
          linalg.yield %18 : f32
        } -> tensor<?x?x8x4xf32>
        %extracted_slice_3 = tensor.extract_slice %arg4[%arg1, %arg3] [%6, %7] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
        %unpack = linalg.unpack %16 inner_dims_pos = [0, 1] inner_tiles = [8, 4] into %extracted_slice_3 : tensor<?x?x8x4xf32> -> tensor<?x?xf32>
        %inserted_slice = tensor.insert_slice %unpack into %arg4[%arg1, %arg3] [%6, %7] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32>
        scf.yield %inserted_slice : tensor<?x?xf32>
      }
      scf.yield %5 : tensor<?x?xf32>
    }
    return %4 : tensor<?x?xf32>
  }
}
