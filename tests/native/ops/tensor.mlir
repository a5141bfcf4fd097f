func.func @bitcast(%t: tensor<?xi32>) -> tensor<?xf32> {
  %r = tensor.bitcast %t : tensor<?xi32> to tensor<?xf32>
  return %r : tensor<?xf32>
}
// INSTEAD: MLIR cannot bufferize tensor.bitcast
func.func @bitcast(%t: tensor<?xi32>) -> tensor<?xf32> {
  %r = arith.bitcast %t : tensor<?xi32> to tensor<?xf32>
  return %r : tensor<?xf32>
}
// -----
func.func @cast(%t: tensor<?x3xf32>) -> (tensor<?x?xf32>, index, index) {
  %c0 = arith.constant 0 : index
  %unranked = tensor.cast %t : tensor<?x3xf32> to tensor<*xf32>
  %rank = tensor.rank %unranked : tensor<*xf32>
  %rows = tensor.dim %unranked, %c0 : tensor<*xf32>
  %r = tensor.cast %unranked : tensor<*xf32> to tensor<?x?xf32>
  return %r, %rank, %rows : tensor<?x?xf32>, index, index
}
// -----
// INPUTS: 2x5 0
// INPUTS: 2x5 1
func.func @dim(%t: tensor<?x?xf32>, %which: index) -> index {
  %r = tensor.dim %t, %which : tensor<?x?xf32>
  return %r : index
}
// -----
func.func @collapse(%t: tensor<2x?x3xf32>, %unit: tensor<1x1xf32>) -> (tensor<2x?xf32>, tensor<f32>) {
  %r = tensor.collapse_shape %t [[0], [1, 2]] : tensor<2x?x3xf32> into tensor<2x?xf32>
  %scalar = tensor.collapse_shape %unit [] : tensor<1x1xf32> into tensor<f32>
  return %r, %scalar : tensor<2x?xf32>, tensor<f32>
}
// -----
func.func @collapse_slice(%t: tensor<4x5xi16>) -> tensor<6xi16> {
  %slice = tensor.extract_slice %t[1, 0] [2, 3] [2, 2] : tensor<4x5xi16> to tensor<2x3xi16>
  %r = tensor.collapse_shape %slice [[0, 1]] : tensor<2x3xi16> into tensor<6xi16>
  return %r : tensor<6xi16>
}
// -----
// INPUTS: 6x2 - 2
// INPUTS: 0x2 - 0
func.func @expand(%t: tensor<?x2xf32>, %s: tensor<f32>, %n: index) -> (tensor<?x3x2xf32>, tensor<1x1xf32>) {
  %r = tensor.expand_shape %t [[0, 1], [2]] output_shape [%n, 3, 2] : tensor<?x2xf32> into tensor<?x3x2xf32>
  %unit = tensor.expand_shape %s [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  return %r, %unit : tensor<?x3x2xf32>, tensor<1x1xf32>
}
// -----
func.func @concat(%a: tensor<2x?xf32>, %b: tensor<2x3xf32>) -> tensor<2x?xf32> {
  %r = tensor.concat dim(1) %a, %b, %a : (tensor<2x?xf32>, tensor<2x3xf32>, tensor<2x?xf32>) -> tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}
// -----
// POISON
// INPUTS: - 3
func.func @empty(%x: f32, %n: index) -> tensor<?x2xf32> {
  %c1 = arith.constant 1 : index
  %empty = tensor.empty(%n) : tensor<?x2xf32>
  %r = tensor.insert %x into %empty[%c1, %c1] : tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
// -----
// INPUTS: 3x4 2 1 -
func.func @cells(%t: tensor<?x?xf64>, %i: index, %j: index, %s: tensor<f64>) -> (tensor<?x?xf64>, tensor<f64>, f64) {
  %x = tensor.extract %s[] : tensor<f64>
  %changed = tensor.insert %x into %t[%i, %j] : tensor<?x?xf64>
  %old = tensor.extract %t[%i, %j] : tensor<?x?xf64>
  %scalar = tensor.insert %old into %s[] : tensor<f64>
  return %changed, %scalar, %old : tensor<?x?xf64>, tensor<f64>, f64
}
// -----
// INPUTS: 7x4 1 3 2
// INPUTS: 7x4 6 0 1
// INPUTS: 7x4 6 3 -2
func.func @extract_slice(%t: tensor<?x4xf32>, %offset: index, %size: index, %stride: index) -> tensor<?xf32> {
  %r = tensor.extract_slice %t[%offset, 2] [%size, 1] [%stride, 1] : tensor<?x4xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}
// -----
// INPUTS: 3 7x4 1 3 2
// INPUTS: 0 7x4 6 0 1
func.func @insert_slice(%s: tensor<?xf32>, %t: tensor<?x4xf32>, %offset: index, %size: index, %stride: index)
    -> tensor<?x4xf32> {
  %r = tensor.insert_slice %s into %t[%offset, 2] [%size, 1] [%stride, 1] : tensor<?xf32> into tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}
// -----
func.func @from_elements(%x: i8, %y: i8) -> (tensor<2x3xi8>, tensor<i8>) {
  %r = tensor.from_elements %x, %y, %y, %x, %x, %y : tensor<2x3xi8>
  %s = tensor.from_elements %y : tensor<i8>
  return %r, %s : tensor<2x3xi8>, tensor<i8>
}
// -----
// INPUTS: 3 -
// INPUTS: 0 -
func.func @generate(%n: index, %x: f32) -> (tensor<2x?xindex>, tensor<?x2xf32>) {
  %r = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %difference = arith.subi %i, %j : index
    tensor.yield %difference : index
  } : tensor<2x?xindex>
  %splat = tensor.splat %x[%n] : tensor<?x2xf32>
  return %r, %splat : tensor<2x?xindex>, tensor<?x2xf32>
}
// -----
// INPUTS: 3x2 2
// INPUTS: 0x2 1
// INPUTS: 3x2 0
func.func @pad(%t: tensor<?x2xindex>, %n: index) -> tensor<?x?xindex> {
  %r = tensor.pad %t low[1, %n] high[%n, 0] {
  ^bb0(%i: index, %j: index):
    %difference = arith.subi %i, %j : index
    tensor.yield %difference : index
  } : tensor<?x2xindex> to tensor<?x?xindex>
  return %r : tensor<?x?xindex>
}
// -----
// INPUTS: 3x4 2 6
// INPUTS: 0x4 5 0
func.func @reshape(%t: tensor<?x4xf32>, %rows: i32, %columns: i32) -> tensor<?x?xf32> {
  %shape = tensor.from_elements %rows, %columns : tensor<2xi32>
  %r = tensor.reshape %t(%shape) : (tensor<?x4xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
// -----
// INPUTS: - 5x2:0..2
func.func @gather(%t: tensor<3x2x4xf32>, %at: tensor<5x2xindex>) -> tensor<5x1x2x1xf32> {
  %r = tensor.gather %t[%at] gather_dims([0, 2]) : (tensor<3x2x4xf32>, tensor<5x2xindex>) -> tensor<5x1x2x1xf32>
  return %r : tensor<5x1x2x1xf32>
}
// INSTEAD: MLIR has no lowering of tensor.gather
func.func @gather(%t: tensor<3x2x4xf32>, %at: tensor<5x2xindex>) -> tensor<5x1x2x1xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = tensor.generate {
  ^bb0(%n: index, %unit0: index, %j: index, %unit2: index):
    %i = tensor.extract %at[%n, %c0] : tensor<5x2xindex>
    %k = tensor.extract %at[%n, %c1] : tensor<5x2xindex>
    %x = tensor.extract %t[%i, %j, %k] : tensor<3x2x4xf32>
    tensor.yield %x : f32
  } : tensor<5x1x2x1xf32>
  return %r : tensor<5x1x2x1xf32>
}
// -----
func.func @scatter(%columns: tensor<2x3x1xf32>, %t: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %at = arith.constant dense<[[3], [1]]> : tensor<2x1xindex>
  %r = tensor.scatter %columns into %t[%at] scatter_dims([1]) unique
    : (tensor<2x3x1xf32>, tensor<3x4xf32>, tensor<2x1xindex>) -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}
// INSTEAD: MLIR has no lowering of tensor.scatter
func.func @scatter(%columns: tensor<2x3x1xf32>, %t: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %first = tensor.extract_slice %columns[0, 0, 0] [1, 3, 1] [1, 1, 1] : tensor<2x3x1xf32> to tensor<3x1xf32>
  %second = tensor.extract_slice %columns[1, 0, 0] [1, 3, 1] [1, 1, 1] : tensor<2x3x1xf32> to tensor<3x1xf32>
  %half = tensor.insert_slice %first into %t[0, 3] [3, 1] [1, 1] : tensor<3x1xf32> into tensor<3x4xf32>
  %r = tensor.insert_slice %second into %half[0, 1] [3, 1] [1, 1] : tensor<3x1xf32> into tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}
