// INPUTS: - 0 5 1
// INPUTS: - -3 8 4
// INPUTS: - 5 2 1
func.func @for(%x: f32, %low: index, %high: index, %step: index) -> (f32, index) {
  %zero = arith.constant 0 : index
  %r:2 = scf.for %i = %low to %high step %step iter_args(%sum = %x, %last = %zero) -> (f32, index) {
    %square = arith.mulf %sum, %x : f32
    scf.yield %square, %i : f32, index
  }
  func.return %r#0, %r#1 : f32, index
}
// -----
// INPUTS: -100 100 7
// INPUTS: 3 3 1
func.func @for_i8(%low: i8, %high: i8, %step: i8) -> i8 {
  %r = scf.for %i = %low to %high step %step iter_args(%sum = %low) -> i8 : i8 {
    %next = arith.addi %sum, %i : i8
    scf.yield %next : i8
  }
  return %r : i8
}
// -----
// INPUTS: 100 -100 7
// INPUTS: -100 100 7
func.func @for_unsigned(%low: i8, %high: i8, %step: i8) -> i8 {
  %r = scf.for unsigned %i = %low to %high step %step iter_args(%sum = %low) -> i8 : i8 {
    %next = arith.addi %sum, %i : i8
    scf.yield %next : i8
  }
  return %r : i8
}
// -----
// INPUTS: 3 4 3
// INPUTS: 0 2 2
func.func @for_swaps_tensors(%a: tensor<?xf32>, %b: tensor<?xf32>, %n: index) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> (tensor<?xf32>, tensor<?xf32>) {
    %negated = arith.negf %x : tensor<?xf32>
    scf.yield %y, %negated : tensor<?xf32>, tensor<?xf32>
  }
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xf32>
}
// -----
// INPUTS: 0 - -
// INPUTS: 1 - -
func.func @if(%condition: i1, %x: i32, %cell: memref<i32>) -> i32 {
  %r = scf.if %condition -> i32 {
    %old = memref.load %cell[] : memref<i32>
    scf.yield %old : i32
  } else {
    memref.store %x, %cell[] : memref<i32>
    scf.yield %x : i32
  }
  return %r : i32
}
// -----
// INPUTS: 0
// INPUTS: 1000
// INPUTS: -1
func.func @while(%x: i32) -> (i32, i64) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %r:2 = scf.while (%rest = %x, %count = %zero) : (i32, i32) -> (i32, i64) {
    %more = arith.cmpi ne, %rest, %zero : i32
    %wide = arith.extsi %count : i32 to i64
    scf.condition(%more) %rest, %wide : i32, i64
  } do {
  ^bb0(%rest: i32, %wide: i64):
    %half = arith.shrui %rest, %one : i32
    %count = arith.trunci %wide : i64 to i32
    %next = arith.addi %count, %one : i32
    scf.yield %half, %next : i32, i32
  }
  return %r#0, %r#1 : i32, i64
}
// -----
// INPUTS: 2 - -
// INPUTS: -5 - -
// INPUTS: 3 - -
func.func @index_switch(%which: index, %x: i32, %y: i32) -> i32 {
  %r = scf.index_switch %which -> i32
  case 2 { scf.yield %x : i32 }
  case -5 { scf.yield %y : i32 }
  default {
    %sum = arith.addi %x, %y : i32
    scf.yield %sum : i32
  }
  return %r : i32
}
// -----
func.func @execute_region(%x: i32, %y: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    %less = arith.cmpi slt, %x, %y : i32
    cf.cond_br %less, ^first, ^second
  ^first:
    scf.yield %x : i32
  ^second:
    scf.yield %y : i32
  }
  return %r : i32
}
// -----
func.func @parallel(%m: memref<?x3xi32>, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %n = memref.dim %m, %c0 : memref<?x3xi32>
  %r = scf.parallel (%i, %j) = (%c1, %c0) to (%n, %c3) step (%c1, %c2) init (%start) -> i32 {
    %x = memref.load %m[%i, %j] : memref<?x3xi32>
    memref.store %start, %m[%i, %j] : memref<?x3xi32>
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      scf.reduce.return %sum : i32
    }
  }
  return %r : i32
}
// -----
func.func @forall(%a: tensor<6x2xf32>, %b: tensor<6x2xf32>) -> tensor<6x2xf32> {
  %r = scf.forall (%i, %j) = (1, 0) to (5, 2) step (3, 1) shared_outs(%out = %b) -> tensor<6x2xf32> {
    %tile = tensor.extract_slice %a[%i, 0] [2, 1] [1, 1] : tensor<6x2xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[%i, %j] [2, 1] [1, 1] : tensor<2xf32> into tensor<6x2xf32>
    }
  }
  return %r : tensor<6x2xf32>
}
// -----
// INPUTS: 0 -
// INPUTS: 6 -
func.func @branches(%n: i32, %x: i64) -> i64 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.br ^head(%zero, %x : i32, i64)
^head(%i: i32, %value: i64):
  %more = arith.cmpi slt, %i, %n : i32
  cf.cond_br %more, ^body, ^end
^body:
  %next = arith.addi %i, %one : i32
  %square = arith.muli %value, %value : i64
  cf.br ^head(%next, %square : i32, i64)
^end:
  return %value : i64
}
// -----
// INPUTS: 1 - -
// INPUTS: -1 - -
// INPUTS: 7 - -
func.func @switch(%which: i8, %x: i32, %y: i32) -> i32 {
  %sum = arith.addi %x, %y : i32
  cf.switch %which : i8, [
    default: ^end(%sum : i32),
    1: ^end(%x : i32),
    -1: ^end(%y : i32)
  ]
^end(%r: i32):
  return %r : i32
}
// -----
// INPUTS: 1 -
func.func @assert(%holds: i1, %x: i32) -> i32 {
  cf.assert %holds, "it holds"
  return %x : i32
}
// -----
// INPUTS: 1 -
func.func @unreachable(%holds: i1, %x: i32) -> i32 {
  cf.cond_br %holds, ^fine, ^never
^never:
  ub.unreachable
^fine:
  return %x : i32
}
// -----
func.func @call(%x: f64, %y: f64, %cell: memref<f64>) -> f64 {
  %r = func.call @difference(%y, %x, %cell) : (f64, f64, memref<f64>) -> f64
  return %r : f64
}
func.func private @difference(%x: f64, %y: f64, %cell: memref<f64>) -> f64 {
  memref.store %x, %cell[] : memref<f64>
  %r = arith.subf %x, %y : f64
  return %r : f64
}
// -----
builtin.module {
  func.func @in_module(%x: i32) -> i32 {
    return %x : i32
  }
}
// INSTEAD: the checks of a batch already share one module
func.func @in_module(%x: i32) -> i32 {
  return %x : i32
}
// -----
func.func @constants() -> (tensor<2x2xf16>, tensor<3xi8>, tensor<2xf32>, tensor<2x3xi32>, tensor<3xi1>, f32, bf16) {
  %dense = arith.constant dense<[[0.1, -0.0], [6.0e-8, 65504.0]]> : tensor<2x2xf16>
  %splat = arith.constant dense<200> : tensor<3xi8>
  %hex = arith.constant dense<"0x0000803F000080FF"> : tensor<2xf32>
  %sparse = arith.constant sparse<[[0, 1], [1, 2]], [5, -6]> : tensor<2x3xi32>
  %truths = arith.constant dense<[true, false, true]> : tensor<3xi1>
  %bits = arith.constant 0x7F800000 : f32
  %rounded = arith.constant 0.3 : bf16
  return %dense, %splat, %hex, %sparse, %truths, %bits, %rounded
    : tensor<2x2xf16>, tensor<3xi8>, tensor<2xf32>, tensor<2x3xi32>, tensor<3xi1>, f32, bf16
}
// -----
func.func @shapes(%t: tensor<?x3xf32>) -> (tensor<2xindex>, index, index, index) {
  %c0 = arith.constant 0 : index
  %shape = shape.shape_of %t : tensor<?x3xf32> -> tensor<2xindex>
  %extents = shape.to_extent_tensor %shape : tensor<2xindex> -> tensor<2xindex>
  %rank = shape.rank %shape : tensor<2xindex> -> index
  %rows = shape.get_extent %shape, %c0 : tensor<2xindex>, index -> index
  %count = shape.num_elements %shape : tensor<2xindex> -> index
  return %extents, %rank, %rows, %count : tensor<2xindex>, index, index, index
}
// -----
func.func @call_indirect(%x: f32) -> f32 {
  %callee = func.constant @indirectly_called : (f32) -> f32
  %r = func.call_indirect %callee(%x) : (f32) -> f32
  func.return %r : f32
}
func.func @indirectly_called(%x: f32) -> f32 {
  %r = arith.mulf %x, %x : f32
  func.return %r : f32
}
