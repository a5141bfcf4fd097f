// INPUTS: - 3
// INPUTS: - 0
func @init_and_fill(%x: f32, %n: index) -> tensor<?x2xf32> {
  %init = linalg.init_tensor [%n, 2] : tensor<?x2xf32>
  %r = linalg.fill(%x, %init) : f32, tensor<?x2xf32> -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
// INSTEAD: the spelling is that of MLIR 13
func.func @init_and_fill(%x: f32, %n: index) -> tensor<?x2xf32> {
  %init = tensor.empty(%n) : tensor<?x2xf32>
  %r = linalg.fill ins(%x : f32) outs(%init : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
// -----
func.func @fill_casts(%x: i8, %m: memref<3xf32>) {
  linalg.fill ins(%x : i8) outs(%m : memref<3xf32>)
  return
}
// INSTEAD: MLIR 22 no longer lets a fill cast
func.func @fill_casts(%x: i8, %m: memref<3xf32>) {
  %y = arith.sitofp %x : i8 to f32
  linalg.fill ins(%y : f32) outs(%m : memref<3xf32>)
  return
}
// -----
func @permuted_copy(%a: memref<2x3x4xi8>, %b: memref<4x2x3xi8>) {
  linalg.copy(%a, %b) {inputPermutation = affine_map<(i, j, k) -> (j, k, i)>} : memref<2x3x4xi8>, memref<4x2x3xi8>
  return
}
// INSTEAD: the spelling is that of MLIR 13
func.func @permuted_copy(%a: memref<2x3x4xi8>, %b: memref<4x2x3xi8>) {
  linalg.transpose ins(%a : memref<2x3x4xi8>) outs(%b : memref<4x2x3xi8>) permutation = [2, 0, 1]
  return
}
// -----
func.func @mixed_operands(%m: memref<?xf32>, %t: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.copy ins(%m : memref<?xf32>) outs(%t : tensor<?xf32>) -> tensor<?xf32>
  linalg.copy ins(%t : tensor<?xf32>) outs(%m : memref<?xf32>)
  return %r : tensor<?xf32>
}
// INSTEAD: MLIR 22 no longer lets an op mix tensors and memrefs
func.func @mixed_operands(%m: memref<?xf32>, %t: tensor<?xf32>) -> tensor<?xf32> {
  %old = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  %r = bufferization.to_tensor %old restrict : memref<?xf32> to tensor<?xf32>
  bufferization.materialize_in_destination %t in writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  return %r : tensor<?xf32>
}
// -----
func.func @map_without_init(%a: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.map ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) (%x: f32) {
    %y = arith.negf %x : f32
    linalg.yield %y : f32
  }
  return %r : tensor<?xf32>
}
// INSTEAD: in MLIR 22 the body of a map also takes the init
func.func @map_without_init(%a: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.map { arith.negf } ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>)
  return %r : tensor<?xf32>
}
// -----
func.func @elemwise_casts(%a: tensor<?xi8>, %x: i16, %b: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.elemwise_binary {fun = #linalg.binary_fn<sub>, cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %x : tensor<?xi8>, i16) outs(%b : tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
// INSTEAD: the op is older than MLIR 22
func.func @elemwise_casts(%a: tensor<?xi8>, %x: i16, %b: tensor<?xi32>) -> tensor<?xi32> {
  %wide = arith.extui %a : tensor<?xi8> to tensor<?xi32>
  %y = arith.extui %x : i16 to i32
  %r = linalg.sub ins(%wide, %y : tensor<?xi32>, i32) outs(%b : tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
// -----
// ULPS: 4
// INPUTS: 3x2:0..9
func @soft_plus(%a: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %r = linalg.soft_plus_2d ins(%a : tensor<3x2xf32>) outs(%a : tensor<3x2xf32>) -> tensor<3x2xf32>
  return %r : tensor<3x2xf32>
}
// INSTEAD: the op is older than MLIR 22
func.func @soft_plus(%a: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %one = arith.constant dense<1.0> : tensor<3x2xf32>
  %power = math.exp %a : tensor<3x2xf32>
  %sum = arith.addf %one, %power : tensor<3x2xf32>
  %r = math.log %sum : tensor<3x2xf32>
  return %r : tensor<3x2xf32>
}
// -----
func @conv(%filter: memref<3x2x4xi32>, %image: memref<2x8x2xi32>, %out: memref<2x2x4xi32>) {
  linalg.conv(%filter, %image, %out) {strides = [3], dilations = [2]}
    : memref<3x2x4xi32>, memref<2x8x2xi32>, memref<2x2x4xi32>
  return
}
// INSTEAD: the op is older than MLIR 22
func.func @conv(%filter: memref<3x2x4xi32>, %image: memref<2x8x2xi32>, %out: memref<2x2x4xi32>) {
  linalg.conv_1d_nwc_wcf {strides = dense<3> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
    ins(%image, %filter : memref<2x8x2xi32>, memref<3x2x4xi32>) outs(%out : memref<2x2x4xi32>)
  return
}
// -----
func @poolings(%image: memref<7xf32>, %window: memref<3xf32>, %max: memref<3xf32>, %min: memref<3xf32>, %sum: memref<3xf32>) {
  linalg.pooling_max(%image, %window, %max) {strides = [2]} : memref<7xf32>, memref<3xf32>, memref<3xf32>
  linalg.pooling_min(%image, %window, %min) {strides = [2]} : memref<7xf32>, memref<3xf32>, memref<3xf32>
  linalg.pooling_sum(%image, %window, %sum) {strides = [2]} : memref<7xf32>, memref<3xf32>, memref<3xf32>
  return
}
// INSTEAD: the ops are older than MLIR 22; these are the loops that MLIR 13 makes of them
func.func @poolings(%image: memref<7xf32>, %window: memref<3xf32>, %max: memref<3xf32>, %min: memref<3xf32>, %sum: memref<3xf32>) {
  affine.for %i = 0 to 3 {
    affine.for %k = 0 to 3 {
      %x = affine.load %image[%i * 2 + %k] : memref<7xf32>
      %high = affine.load %max[%i] : memref<3xf32>
      %low = affine.load %min[%i] : memref<3xf32>
      %total = affine.load %sum[%i] : memref<3xf32>
      %above = arith.cmpf ogt, %high, %x : f32
      %below = arith.cmpf olt, %low, %x : f32
      %0 = arith.select %above, %high, %x : f32
      %1 = arith.select %below, %low, %x : f32
      %2 = arith.addf %x, %total : f32
      affine.store %0, %max[%i] : memref<3xf32>
      affine.store %1, %min[%i] : memref<3xf32>
      affine.store %2, %sum[%i] : memref<3xf32>
    }
  }
  return
}
// -----
// INPUTS: 6x2 -
// INPUTS: 0x2 -
func @tensor_shapes(%t: tensor<?x2xf32>, %x: f32) -> tensor<?x7xf32> {
  %expanded = linalg.tensor_expand_shape %t [[0, 1], [2]] : tensor<?x2xf32> into tensor<?x3x2xf32>
  %collapsed = linalg.tensor_collapse_shape %expanded [[0], [1, 2]] : tensor<?x3x2xf32> into tensor<?x6xf32>
  %r = linalg.pad_tensor %collapsed low[0, 1] high[2, 0] {
  ^bb0(%i: index, %j: index):
    linalg.yield %x : f32
  } : tensor<?x6xf32> to tensor<?x7xf32>
  return %r : tensor<?x7xf32>
}
// INSTEAD: the spelling is that of MLIR 13
func.func @tensor_shapes(%t: tensor<?x2xf32>, %x: f32) -> tensor<?x7xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %t, %c0 : tensor<?x2xf32>
  %n = affine.apply affine_map<(d) -> (d floordiv 3)>(%rows)
  %expanded = tensor.expand_shape %t [[0, 1], [2]] output_shape [%n, 3, 2] : tensor<?x2xf32> into tensor<?x3x2xf32>
  %collapsed = tensor.collapse_shape %expanded [[0], [1, 2]] : tensor<?x3x2xf32> into tensor<?x6xf32>
  %r = tensor.pad %collapsed low[0, 1] high[2, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x6xf32> to tensor<?x7xf32>
  return %r : tensor<?x7xf32>
}
// -----
func @buffers(%t: tensor<?xf32>, %m: memref<?xf32>) -> (tensor<?xf32>, memref<?xf32>) {
  %buffer = memref.buffer_cast %t : memref<?xf32>
  %copy = memref.clone %m : memref<?xf32> to memref<?xf32>
  %old = memref.tensor_load %copy : memref<?xf32>
  memref.tensor_store %t, %m : memref<?xf32>
  return %old, %buffer : tensor<?xf32>, memref<?xf32>
}
// INSTEAD: the spelling is that of MLIR 13
func.func @buffers(%t: tensor<?xf32>, %m: memref<?xf32>) -> (tensor<?xf32>, memref<?xf32>) {
  %buffer = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %copy = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  %old = bufferization.to_tensor %copy restrict : memref<?xf32> to tensor<?xf32>
  bufferization.materialize_in_destination %t in writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  return %old, %buffer : tensor<?xf32>, memref<?xf32>
}
// -----
// INPUTS: - - 2
func.func @elements(%v: vector<3xf32>, %x: f32, %i: index) -> (f32, vector<3xf32>, vector<2xf32>) {
  %lane = vector.extractelement %v[%i : index] : vector<3xf32>
  %changed = vector.insertelement %x, %v[%i : index] : vector<3xf32>
  %splat = vector.splat %x : vector<2xf32>
  return %lane, %changed, %splat : f32, vector<3xf32>, vector<2xf32>
}
// INSTEAD: the ops are older than MLIR 22
func.func @elements(%v: vector<3xf32>, %x: f32, %i: index) -> (f32, vector<3xf32>, vector<2xf32>) {
  %lane = vector.extract %v[%i] : f32 from vector<3xf32>
  %changed = vector.insert %x, %v[%i] : f32 into vector<3xf32>
  %splat = vector.broadcast %x : f32 to vector<2xf32>
  return %lane, %changed, %splat : f32, vector<3xf32>, vector<2xf32>
}
// -----
func.func @foreach_thread(%a: tensor<2xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %c2 = arith.constant 2 : index
  %r = scf.foreach_thread (%i) in (%c2) shared_outs(%out = %b) -> tensor<4xf32> {
    scf.foreach_thread.perform_concurrently {
      tensor.parallel_insert_slice %a into %out[%i] [2] [2] : tensor<2xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}
// INSTEAD: the spelling is that of MLIR 16
func.func @foreach_thread(%a: tensor<2xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %r = scf.forall (%i) in (2) shared_outs(%out = %b) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %out[%i] [2] [2] : tensor<2xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}
