func.func @bitcast(%v: vector<2x4xi8>, %w: vector<2xi64>) -> (vector<2x1xi32>, vector<4xf32>) {
  %wide = vector.bitcast %v : vector<2x4xi8> to vector<2x1xi32>
  %narrow = vector.bitcast %w : vector<2xi64> to vector<4xf32>
  return %wide, %narrow : vector<2x1xi32>, vector<4xf32>
}
// -----
func.func @broadcast(%x: f32, %v: vector<3x1xf32>) -> (vector<f32>, vector<2x2xf32>, vector<2x3x2xf32>) {
  %0 = vector.broadcast %x : f32 to vector<f32>
  %1 = vector.broadcast %x : f32 to vector<2x2xf32>
  %2 = vector.broadcast %v : vector<3x1xf32> to vector<2x3x2xf32>
  return %0, %1, %2 : vector<f32>, vector<2x2xf32>, vector<2x3x2xf32>
}
// -----
// INPUTS: 1 2
// INPUTS: -1 2
// INPUTS: 7 0
// INPUTS: 7 9
func.func @masks(%i: index, %j: index) -> (vector<2x3xi1>, vector<2x3xi1>, vector<4xindex>) {
  %made = vector.create_mask %i, %j : vector<2x3xi1>
  %constant = vector.constant_mask [1, 2] : vector<2x3xi1>
  %steps = vector.step : vector<4xindex>
  return %made, %constant, %steps : vector<2x3xi1>, vector<2x3xi1>, vector<4xindex>
}
// -----
// INPUTS: - 2 -
func.func @lanes(%v: vector<2x3xf32>, %i: index, %x: f32) -> (vector<2x3xf32>, f32, vector<3xf32>) {
  %row = vector.extract %v[1] : vector<3xf32> from vector<2x3xf32>
  %lane = vector.extract %v[0, %i] : f32 from vector<2x3xf32>
  %changed = vector.insert %x, %row[%i] : f32 into vector<3xf32>
  %r = vector.insert %changed, %v[0] : vector<3xf32> into vector<2x3xf32>
  %parts:3 = vector.to_elements %row : vector<3xf32>
  %turned = vector.from_elements %parts#2, %parts#0, %parts#1 : vector<3xf32>
  return %r, %lane, %turned : vector<2x3xf32>, f32, vector<3xf32>
}
// -----
func.func @slices(%v: vector<3x4xi16>, %w: vector<2x4x5xi16>) -> (vector<2x4xi16>, vector<2x4x5xi16>) {
  %rows = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<3x4xi16> to vector<2x4xi16>
  %tile = vector.extract_strided_slice %v {offsets = [0, 1], sizes = [2, 3], strides = [1, 1]}
    : vector<3x4xi16> to vector<2x3xi16>
  %r = vector.insert_strided_slice %tile, %w {offsets = [1, 2, 1], strides = [1, 1]} : vector<2x3xi16> into vector<2x4x5xi16>
  return %rows, %r : vector<2x4xi16>, vector<2x4x5xi16>
}
// -----
func.func @rearrange(%a: vector<2x3x4xi8>, %b: vector<2x4xi8>)
    -> (vector<3x4x2xi8>, vector<4x6xi8>, vector<2x8xi8>, vector<2x2xi8>, vector<2x2xi8>) {
  %transposed = vector.transpose %a, [1, 2, 0] : vector<2x3x4xi8> to vector<3x4x2xi8>
  %cast = vector.shape_cast %transposed : vector<3x4x2xi8> to vector<4x6xi8>
  %other = arith.muli %b, %b : vector<2x4xi8>
  %zipped = vector.interleave %b, %other : vector<2x4xi8> -> vector<2x8xi8>
  %even, %odd = vector.deinterleave %b : vector<2x4xi8> -> vector<2x2xi8>
  return %transposed, %cast, %zipped, %even, %odd
    : vector<3x4x2xi8>, vector<4x6xi8>, vector<2x8xi8>, vector<2x2xi8>, vector<2x2xi8>
}
// -----
// POISON
func.func @shuffle(%a: vector<2xf32>, %b: vector<3xf32>) -> vector<5xf32> {
  %r = vector.shuffle %a, %b [4, 0, -1, 2, 0] : vector<2xf32>, vector<3xf32>
  return %r : vector<5xf32>
}
// -----
func.func @arithmetic(%a: vector<2x3xf32>, %b: vector<2x3xf32>, %c: vector<2x3xf32>) -> vector<2x3xf32> {
  %fused = vector.fma %a, %b, %c : vector<2x3xf32>
  %less = arith.cmpf olt, %a, %b : vector<2x3xf32>
  %r = arith.select %less, %fused, %c : vector<2x3xi1>, vector<2x3xf32>
  return %r : vector<2x3xf32>
}
// INSTEAD: MLIR is at fault: it documents vector.fma as fused, but lowers it to fmuladd, which need not be
func.func @arithmetic(%a: vector<2x3xf32>, %b: vector<2x3xf32>, %c: vector<2x3xf32>) -> vector<2x3xf32> {
  %fused = math.fma %a, %b, %c : vector<2x3xf32>
  %less = arith.cmpf olt, %a, %b : vector<2x3xf32>
  %r = arith.select %less, %fused, %c : vector<2x3xi1>, vector<2x3xf32>
  return %r : vector<2x3xf32>
}
// -----
func.func @float_reductions(%v: vector<5xf32>, %x: f32) -> (f32, f32, f32, f32) {
  %sum = vector.reduction <add>, %v, %x : vector<5xf32> into f32
  %product = vector.reduction <mul>, %v : vector<5xf32> into f32
  %largest = vector.reduction <maximumf>, %v, %x : vector<5xf32> into f32
  %smallest = vector.reduction <minimumf>, %v : vector<5xf32> into f32
  return %sum, %product, %largest, %smallest : f32, f32, f32, f32
}
// -----
func.func @sum_of_negative_zeros() -> f32 {
  %zeros = arith.constant dense<-0.0> : vector<4xf32>
  %sum = vector.reduction <add>, %zeros : vector<4xf32> into f32
  return %sum : f32
}
// INSTEAD: MLIR's lowering is at fault: it starts from +0.0, which is not neutral, while its folder adds nothing
func.func @sum_of_negative_zeros() -> f32 {
  %zeros = arith.constant dense<-0.0> : vector<4xf32>
  %neutral = arith.constant -0.0 : f32
  %sum = vector.reduction <add>, %zeros, %neutral : vector<4xf32> into f32
  return %sum : f32
}
// -----
func.func @integer_reductions(%v: vector<5xi8>, %x: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %0 = vector.reduction <add>, %v, %x : vector<5xi8> into i8
  %1 = vector.reduction <mul>, %v : vector<5xi8> into i8
  %2 = vector.reduction <minsi>, %v : vector<5xi8> into i8
  %3 = vector.reduction <minui>, %v, %x : vector<5xi8> into i8
  %4 = vector.reduction <maxsi>, %v : vector<5xi8> into i8
  %5 = vector.reduction <maxui>, %v : vector<5xi8> into i8
  %6 = vector.reduction <and>, %v : vector<5xi8> into i8
  %7 = vector.reduction <or>, %v : vector<5xi8> into i8
  %8 = vector.reduction <xor>, %v : vector<5xi8> into i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : i8, i8, i8, i8, i8, i8, i8, i8, i8
}
// -----
func.func @multi_reduction(%v: vector<2x3x4xf32>, %acc: vector<3xf32>, %x: f32) -> (vector<3xf32>, f32) {
  %r = vector.multi_reduction <add>, %v, %acc [0, 2] : vector<2x3x4xf32> to vector<3xf32>
  %all = vector.multi_reduction <maximumf>, %v, %x [0, 1, 2] : vector<2x3x4xf32> to f32
  return %r, %all : vector<3xf32>, f32
}
// -----
func.func @scan(%v: vector<2x3xi32>, %start: vector<2xi32>) -> (vector<2x3xi32>, vector<2xi32>, vector<2x3xi32>, vector<2xi32>) {
  %exclusive:2 = vector.scan <add>, %v, %start {inclusive = false, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  %inclusive:2 = vector.scan <mul>, %v, %start {inclusive = true, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  return %exclusive#0, %exclusive#1, %inclusive#0, %inclusive#1
    : vector<2x3xi32>, vector<2xi32>, vector<2x3xi32>, vector<2xi32>
}
// -----
func.func @contract(%a: vector<3x2xi8>, %b: vector<3x4xi8>, %c: vector<2x4xi32>) -> vector<2x4xi32> {
  %r = vector.contract {
    indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %a, %b, %c : vector<3x2xi8>, vector<3x4xi8> into vector<2x4xi32>
  return %r : vector<2x4xi32>
}
// INSTEAD: MLIR cannot lower a contraction of mixed types; its documentation has the inputs promoted
func.func @contract(%a: vector<3x2xi8>, %b: vector<3x4xi8>, %c: vector<2x4xi32>) -> vector<2x4xi32> {
  %x = arith.extsi %a : vector<3x2xi8> to vector<3x2xi32>
  %y = arith.extsi %b : vector<3x4xi8> to vector<3x4xi32>
  %r = vector.contract {
    indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %x, %y, %c : vector<3x2xi32>, vector<3x4xi32> into vector<2x4xi32>
  return %r : vector<2x4xi32>
}
// -----
// The order of a float contraction is free, so the values are whole numbers, whose sums are exact.
// INPUTS: 5:1..9 5:1..9 3
func.func @contract_floats(%a: vector<5xf32>, %b: vector<5xf32>, %c: f32) -> f32 {
  %r = vector.contract {
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
    iterator_types = ["reduction"]
  } %a, %b, %c : vector<5xf32>, vector<5xf32> into f32
  return %r : f32
}
// -----
// MLIR accumulates with fmuladd, which may or may not be fused; on whole numbers both are exact.
// INPUTS: 2:-9..9 3:-9..9 - 3
func.func @outerproduct(%a: vector<2xf32>, %b: vector<3xf32>, %c: vector<2x3xf32>, %x: f32)
    -> (vector<2x3xf32>, vector<2x3xf32>, vector<2x3xf32>, vector<2xf32>) {
  %plain = vector.outerproduct %a, %b : vector<2xf32>, vector<3xf32>
  %fused = vector.outerproduct %a, %b, %c : vector<2xf32>, vector<3xf32>
  %largest = vector.outerproduct %a, %b, %c {kind = #vector.kind<maximumf>} : vector<2xf32>, vector<3xf32>
  %scaled = vector.outerproduct %a, %x, %a : vector<2xf32>, f32
  return %plain, %fused, %largest, %scaled : vector<2x3xf32>, vector<2x3xf32>, vector<2x3xf32>, vector<2xf32>
}
// -----
// INPUTS: - 0 1
func.func @load_and_store(%m: memref<2x6xf32>, %i: index, %j: index) -> vector<4xf32> {
  %v = vector.load %m[%i, %j] : memref<2x6xf32>, vector<4xf32>
  vector.store %v, %m[%j, %i] : memref<2x6xf32>, vector<4xf32>
  return %v : vector<4xf32>
}
// -----
// INPUTS: - - - 1
func.func @masked_access(%m: memref<6xf32>, %mask: vector<4xi1>, %other: vector<4xf32>, %i: index) -> vector<4xf32> {
  %v = vector.maskedload %m[%i], %mask, %other : memref<6xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i], %mask, %other : memref<6xf32>, vector<4xi1>, vector<4xf32>
  return %v : vector<4xf32>
}
// -----
// INPUTS: - - - 1
// INPUTS: - - - 2
func.func @compressed_access(%m: memref<6xf32>, %mask: vector<4xi1>, %other: vector<4xf32>, %i: index) -> vector<4xf32> {
  %v = vector.expandload %m[%i], %mask, %other : memref<6xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%i], %mask, %other : memref<6xf32>, vector<4xi1>, vector<4xf32>
  return %v : vector<4xf32>
}
// -----
// INPUTS: - 4:-4..6 - - 1
func.func @gather(%m: memref<3x4xf32>, %offsets: vector<4xi32>, %mask: vector<4xi1>, %other: vector<4xf32>, %i: index)
    -> vector<4xf32> {
  %v = vector.gather %m[%i, %i] [%offsets], %mask, %other
    : memref<3x4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %v : vector<4xf32>
}
// -----
// INPUTS: - - - 1
func.func @scatter(%m: memref<3x4xf32>, %mask: vector<4xi1>, %v: vector<4xf32>, %i: index) {
  %offsets = arith.constant dense<[6, -2, 0, 3]> : vector<4xi32>
  vector.scatter %m[%i, %i] [%offsets], %mask, %v : memref<3x4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}
// -----
// INPUTS: 4x5 - 1 2
// INPUTS: 4x5 - 3 4
// INPUTS: 0x0 - 0 0
func.func @transfer_read(%m: memref<?x?xf32>, %padding: f32, %i: index, %j: index)
    -> (vector<3x2xf32>, vector<2x3xf32>) {
  %turned = vector.transfer_read %m[%i, %j], %padding {permutation_map = affine_map<(i, j) -> (j, i)>}
    : memref<?x?xf32>, vector<3x2xf32>
  %plain = vector.transfer_read %m[%i, %j], %padding : memref<?x?xf32>, vector<2x3xf32>
  return %turned, %plain : vector<3x2xf32>, vector<2x3xf32>
}
// -----
// INPUTS: - - 1 -
func.func @transfer_broadcast(%t: tensor<4x3xf32>, %padding: f32, %i: index, %s: tensor<f32>) -> (vector<4x2xf32>, vector<f32>) {
  %r = vector.transfer_read %t[%i, %i], %padding {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>}
    : tensor<4x3xf32>, vector<4x2xf32>
  %scalar = vector.transfer_read %s[], %padding : tensor<f32>, vector<f32>
  return %r, %scalar : vector<4x2xf32>, vector<f32>
}
// -----
// INPUTS: - 4x5 - 1 2
// INPUTS: - 4x5 - 3 4
// INPUTS: - 0x0 - 0 0
func.func @transfer_write(%v: vector<3x2xf32>, %t: tensor<?x?xf32>, %mask: vector<2x3xi1>, %i: index, %j: index)
    -> tensor<?x?xf32> {
  %r = vector.transfer_write %v, %t[%i, %j], %mask {permutation_map = affine_map<(i, j) -> (j, i)>}
    : vector<3x2xf32>, tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
// -----
// INPUTS: 3 3 -
// INPUTS: 5 2 -
// INPUTS: 0 0 -
func.func @mask(%m: memref<?xi32>, %n: index, %x: i32) -> (vector<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %mask = vector.create_mask %n : vector<4xi1>
  %v = vector.mask %mask {
    vector.transfer_read %m[%c0], %x {in_bounds = [true]} : memref<?xi32>, vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  %sum = vector.mask %mask {
    %inner = vector.reduction <add>, %v, %x : vector<4xi32> into i32
    vector.yield %inner : i32
  } : vector<4xi1> -> i32
  %squares = arith.muli %v, %v : vector<4xi32>
  vector.mask %mask { vector.transfer_write %squares, %m[%c0] {in_bounds = [true]} : vector<4xi32>, memref<?xi32> } : vector<4xi1>
  return %v, %sum : vector<4xi32>, i32
}
// -----
func.func @type_cast(%m: memref<2x4xf32>) -> vector<2x4xf32> {
  %aligned = memref.alloca() {alignment = 64} : memref<2x4xf32>
  memref.copy %m, %aligned : memref<2x4xf32> to memref<2x4xf32>
  %whole = vector.type_cast %aligned : memref<2x4xf32> to memref<vector<2x4xf32>>
  %r = memref.load %whole[] : memref<vector<2x4xf32>>
  return %r : vector<2x4xf32>
}
