// INPUTS: -7 3
// INPUTS: 7 3
// INPUTS: -6 2
// INPUTS: 0 1
// INPUTS: 1099511627776 5
func.func @maps(%x: index, %n: index) -> (index, index, index, index, index, index) {
  %floor = affine.apply affine_map<(d)[s] -> (d floordiv s)>(%x)[%n]
  %ceil = affine.apply affine_map<(d)[s] -> (d ceildiv s)>(%x)[%n]
  %mod = affine.apply affine_map<(d)[s] -> (d mod s)>(%x)[%n]
  %mixed = affine.apply affine_map<(d)[s] -> (-d * 3 floordiv 4 + s - d mod 5 * 2)>(%x)[%n]
  %min = affine.min affine_map<(d)[s] -> (d, s, 2)>(%x)[%n]
  %max = affine.max affine_map<(d)[s] -> (d, -s)>(%x)[%n]
  return %floor, %ceil, %mod, %mixed, %min, %max : index, index, index, index, index, index
}
// -----
// INPUTS: 0 3
// INPUTS: 23 3
// INPUTS: 17 5
func.func @delinearize(%x: index, %n: index) -> (index, index, index) {
  %r:3 = affine.delinearize_index %x into (2, %n, 4) : index, index, index
  return %r#0, %r#1, %r#2 : index, index, index
}
// -----
// INPUTS: 100 3
// INPUTS: -7 3
func.func @delinearize_unbounded(%x: index, %n: index) -> (index, index, index) {
  %r:3 = affine.delinearize_index %x into (%n, 4) : index, index, index
  return %r#0, %r#1, %r#2 : index, index, index
}
// -----
// INPUTS: 1 2 3
// INPUTS: 0 0 1
func.func @linearize(%x: index, %y: index, %n: index) -> (index, index) {
  %disjoint = affine.linearize_index disjoint [%x, %y, %y] by (2, %n, 4) : index
  %overlapping = affine.linearize_index [%n, %n, %x] by (2, %y) : index
  return %disjoint, %overlapping : index, index
}
// -----
// INPUTS: 9 9
// INPUTS: 9 4
// INPUTS: 0 -2
func.func @for(%m: memref<?xf32>, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = affine.for %i = max affine_map<()[s] -> (1, s - 7)>()[%n] to min affine_map<()[s] -> (s, 8)>()[%n]
      step 2 iter_args(%sum = %zero) -> f32 {
    affine.prefetch %m[%i], read, locality<3>, data : memref<?xf32>
    %x = affine.load %m[symbol(%n) - %i] : memref<?xf32>
    affine.store %sum, %m[%i floordiv 2] : memref<?xf32>
    %next = arith.addf %sum, %x : f32
    affine.yield %next : f32
  }
  return %r : f32
}
// -----
// INPUTS: 4 4
// INPUTS: 3 4
// INPUTS: 6 4
func.func @if(%x: index, %n: index) -> index {
  %r = affine.if affine_set<(d)[s] : (s - d >= 0, d mod 2 == 0)>(%x)[%n] -> index {
    affine.yield %x : index
  } else {
    %other = affine.apply affine_map<(d) -> (-d)>(%x)
    affine.yield %other : index
  }
  return %r : index
}
// -----
// INPUTS: 5x4 5
// INPUTS: 0x4 0
func.func @parallel(%m: memref<?x4xi32>, %n: index) -> (i32, i32, i32, i32) {
  %r:4 = affine.parallel (%i, %j) = (0, 1) to (symbol(%n), 4) step (1, 2)
      reduce ("addi", "muli", "ori", "andi") -> (i32, i32, i32, i32) {
    %x = affine.load %m[%i, %j] : memref<?x4xi32>
    affine.store %x, %m[%i, %j - 1] : memref<?x4xi32>
    affine.yield %x, %x, %x, %x : i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2, %r#3 : i32, i32, i32, i32
}
// -----
// INPUTS: - 0
// INPUTS: - 2
func.func @vectors(%m: memref<2x7xf32>, %i: index) -> vector<4xf32> {
  %v = affine.vector_load %m[0, symbol(%i) + 1] : memref<2x7xf32>, vector<4xf32>
  affine.vector_store %v, %m[1, symbol(%i)] : memref<2x7xf32>, vector<4xf32>
  return %v : vector<4xf32>
}
