// INPUTS: 4x9 - 4x3 4
// INPUTS: 0x9 - 0x3 0
func.func @generic(%a: tensor<?x9xf32>, %s: f32, %b: tensor<?x3xf32>, %c: tensor<?xindex>)
    -> (tensor<?x3xf32>, tensor<?xindex>) {
  %r:2 = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i floordiv 2, 8 - j * 3)>, affine_map<(i, j) -> ()>,
                     affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } ins(%a, %s : tensor<?x9xf32>, f32) outs(%b, %c : tensor<?x3xf32>, tensor<?xindex>) {
  ^bb0(%x: f32, %scale: f32, %unused: f32, %total: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %scaled = arith.mulf %x, %scale : f32
    %difference = arith.subi %j, %total : index
    %next = arith.muli %difference, %i : index
    linalg.yield %scaled, %next : f32, index
  } -> (tensor<?x3xf32>, tensor<?xindex>)
  return %r#0, %r#1 : tensor<?x3xf32>, tensor<?xindex>
}
// -----
func.func @unwritten_cells_keep_the_init(%a: tensor<?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]
  } ins(%a : tensor<?xf32>) outs(%b : tensor<?x?xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
// INSTEAD: MLIR's bufferization is at fault: it drops an init that the body does not read, however little is written
func.func @unwritten_cells_keep_the_init(%a: tensor<?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %from = bufferization.to_buffer %a read_only : tensor<?xf32> to memref<?xf32>
  %init = bufferization.to_buffer %b read_only : tensor<?x?xf32> to memref<?x?xf32>
  %to = bufferization.clone %init : memref<?x?xf32> to memref<?x?xf32>
  linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]
  } ins(%from : memref<?xf32>) outs(%to : memref<?x?xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  %r = bufferization.to_tensor %to restrict : memref<?x?xf32> to tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
// -----
func.func @body_touches_a_memref(%a: tensor<?xf32>, %last: memref<f32>) -> tensor<?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["reduction"]}
      outs(%a : tensor<?xf32>) {
  ^bb0(%x: f32):
    %previous = memref.load %last[] : memref<f32>
    memref.store %x, %last[] : memref<f32>
    linalg.yield %previous : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}
// -----
func.func @cells_are_vectors(%x: vector<2xf32>, %y: vector<2xf32>) -> vector<2xf32> {
  %rows = memref.alloca() : memref<3xvector<2xf32>>
  %sum = memref.alloca() : memref<vector<2xf32>>
  linalg.fill ins(%x : vector<2xf32>) outs(%rows : memref<3xvector<2xf32>>)
  linalg.fill ins(%y : vector<2xf32>) outs(%sum : memref<vector<2xf32>>)
  linalg.reduce { arith.subf } ins(%rows : memref<3xvector<2xf32>>) outs(%sum : memref<vector<2xf32>>) dimensions = [0]
  %r = memref.load %sum[] : memref<vector<2xf32>>
  return %r : vector<2xf32>
}
// -----
func.func @the_region_outranks_the_name(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %r = "linalg.add"(%a, %b, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: i32, %y: i32, %old: i32):
    %difference = arith.subi %x, %y : i32
    linalg.yield %difference : i32
  }) : (tensor<?xi32>, tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
// -----
func.func @memoized_maps_outrank_the_name(%a: tensor<3x3xi32>, %x: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.matvec {linalg.memoized_indexing_maps = [
    affine_map<(m, k) -> (k, m)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>
  ]} ins(%a, %x : tensor<3x3xi32>, tensor<3xi32>) outs(%x : tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}
// -----
func.func @foreign_attributes_are_ignored(%a: tensor<3x3xi8>, %x: tensor<3xi8>, %y: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.matvec {cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %x : tensor<3x3xi8>, tensor<3xi8>) outs(%y : tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}
// -----
func.func @map(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.map { arith.subf } ins(%a, %b : tensor<?xf32>, tensor<?xf32>) outs(%a : tensor<?xf32>)
  return %r : tensor<?xf32>
}
// -----
func.func @reduce(%a: tensor<2x?x3xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.reduce { arith.subf } ins(%a : tensor<2x?x3xf32>) outs(%b : tensor<?xf32>) dimensions = [0, 2]
  return %r : tensor<?xf32>
}
// -----
func.func @reduce_two(%a: tensor<?xf32>, %b: tensor<?xi8>, %x: tensor<f32>, %y: tensor<i8>) -> (tensor<f32>, tensor<i8>) {
  %r:2 = linalg.reduce ins(%a, %b : tensor<?xf32>, tensor<?xi8>) outs(%x, %y : tensor<f32>, tensor<i8>)
      dimensions = [0] (%value: f32, %tag: i8, %best: f32, %kept: i8) {
    %better = arith.cmpf ogt, %value, %best : f32
    %0 = arith.select %better, %value, %best : f32
    %1 = arith.select %better, %tag, %kept : i8
    linalg.yield %0, %1 : f32, i8
  }
  return %r#0, %r#1 : tensor<f32>, tensor<i8>
}
// -----
func.func @transpose(%a: tensor<2x3x?xf32>, %b: tensor<3x?x2xf32>) -> tensor<3x?x2xf32> {
  %r = linalg.transpose ins(%a : tensor<2x3x?xf32>) outs(%b : tensor<3x?x2xf32>) permutation = [1, 2, 0]
  return %r : tensor<3x?x2xf32>
}
// -----
func.func @broadcast(%a: memref<?xi8>, %b: memref<2x?x3xi8>, %s: memref<i8>, %c: memref<?xi8>) {
  linalg.broadcast ins(%a : memref<?xi8>) outs(%b : memref<2x?x3xi8>) dimensions = [0, 2]
  linalg.broadcast ins(%s : memref<i8>) outs(%c : memref<?xi8>) dimensions = [0]
  return
}
// -----
// ULPS: 8
func.func @softmax(%a: tensor<2x?x3xf32>) -> tensor<2x?x3xf32> {
  %r = linalg.softmax dimension(1) ins(%a : tensor<2x?x3xf32>) outs(%a : tensor<2x?x3xf32>) -> tensor<2x?x3xf32>
  return %r : tensor<2x?x3xf32>
}
// -----
func.func @pack(%a: tensor<4x3x6xi8>, %b: tensor<3x2x2x3x2xi8>) -> tensor<3x2x2x3x2xi8> {
  %r = linalg.pack %a outer_dims_perm = [1, 2, 0] inner_dims_pos = [2, 0] inner_tiles = [3, 2] into %b
    : tensor<4x3x6xi8> -> tensor<3x2x2x3x2xi8>
  return %r : tensor<3x2x2x3x2xi8>
}
// -----
// INPUTS: 5x4 - 3x2x2x3
// INPUTS: 4x4 - 2x2x2x3
// INPUTS: 0x4 - 0x2x2x3
func.func @pack_padded(%a: tensor<?x4xf32>, %x: f32, %b: tensor<?x2x2x3xf32>) -> tensor<?x2x2x3xf32> {
  %r = linalg.pack %a padding_value(%x : f32) inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %b
    : tensor<?x4xf32> -> tensor<?x2x2x3xf32>
  return %r : tensor<?x2x2x3xf32>
}
// -----
func.func @unpack(%a: tensor<3x2x2x3x2xi8>, %b: tensor<3x3x5xi8>) -> tensor<3x3x5xi8> {
  %r = linalg.unpack %a outer_dims_perm = [1, 2, 0] inner_dims_pos = [2, 0] inner_tiles = [3, 2] into %b
    : tensor<3x2x2x3x2xi8> -> tensor<3x3x5xi8>
  return %r : tensor<3x3x5xi8>
}
// -----
// INPUTS: 3x2 5 2
// INPUTS: 0x3 0 3
func.func @unpack_dynamic_tiles(%a: tensor<?x?xf32>, %b: tensor<?xf32>, %tile: index) -> tensor<?xf32> {
  %r = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [%tile] into %b : tensor<?x?xf32> -> tensor<?xf32>
  return %r : tensor<?xf32>
}
