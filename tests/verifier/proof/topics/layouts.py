"""Reshapes of dynamic sizes, positions computed from strides, vectors, and signatures that change."""

PROGRAMS = """
func.func @coalesced_loops(%t: tensor<?x?xf32>) {
  %n = tensor.dim %t, %c0 : tensor<?x?xf32>
  %m = tensor.dim %t, %c1 : tensor<?x?xf32>
  %both = arith.muli %n, %m : index
  scf.for %k = %c0 to «%n|%both» step %c1 {
    scf.for %l = %c0 to «%m|%c1» step %c1 {
      %i = arith.«addi %k, %c0|divui %k, %m|remui %k, %n|divui %k, %n» : index
      %j = arith.«addi %l, %c0|remui %k, %m|divui %k, %n|remui %k, %n» : index
      %x = tensor.extract %t[%i, %j] : tensor<?x?xf32>
      func.call @show(%x) : (f32) -> ()
    }
  }
  return
}

func.func @expanded_to_other_sizes(%t: tensor<?x?xf32>) -> tensor<?xf32> {
  %n = tensor.dim %t, %c0 : tensor<?x?xf32>
  %m = tensor.dim %t, %c1 : tensor<?x?xf32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %minus = arith.negf %flat : tensor<?xf32>
  %square = tensor.expand_shape %minus [[0, 1]] output_shape [«%n, %m|=|%m, %n»]
    : tensor<?xf32> into tensor<?x?xf32>
  %direct = arith.negf %t : tensor<?x?xf32>
  %row = tensor.extract_slice «%direct|%square»[0, 0] [%n, 1] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
  return %row : tensor<?xf32>
}

func.func @position_from_strides(%m: memref<?x?xf32, strided<[?, ?], offset: ?>>, %i: index) -> f32 {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
    : memref<?x?xf32, strided<[?, ?], offset: ?>> -> memref<f32>, index, index, index, index, index
  %at = affine.apply affine_map<()[o, i, s] -> («o + i * s|=|=|i * s»)>()
    [%offset, %i, %strides#«0|0|1|0»]
  %row = memref.reinterpret_cast %base to offset: [%at], sizes: [%sizes#1], strides: [%strides#1]
    : memref<f32> to memref<?xf32, strided<[?], offset: ?>>
  %x = memref.load «%m[%i, %c1] : memref<?x?xf32, strided<[?, ?], offset: ?>>
                   |%row[%c1] : memref<?xf32, strided<[?], offset: ?>>»
  return %x : f32
}

func.func @rows_after_a_split(%m: memref<?x?xf32>) {
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  %first = arith.minsi %rows, %c7 : index
  %rest = arith.subi %rows, %first : index
  %at = affine.apply affine_map<()[i, s] -> (i * s)>()[%first, «%columns|=|%rows»]
  %tail = «memref.subview %m[%first, 0] [%rest, %columns] [1, 1]
          |memref.reinterpret_cast %m to offset: [%at], sizes: [%rest, %columns], strides: [%columns, 1]»
    : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
  linalg.fill ins(%one : f32) outs(%tail : memref<?x?xf32, strided<[?, 1], offset: ?>>)
  return
}

func.func @share_of_each_thread(%m: memref<?xf32>) {
  %n = memref.dim %m, %c0 : memref<?xf32>
  %none = arith.cmpi «sle|=|sgt», %n, %c0 : index
  %minus = arith.subi %c0, %n : index
  %less = arith.subi %n, «%c1|=|=|%c4» : index
  %dividend = arith.select %none, %minus, %less : index
  %quotient = arith.divsi %dividend, %c4 : index
  %down = arith.subi %c0, %quotient : index
  %up = arith.addi %quotient, %c1 : index
  %share = arith.«ceildivsi %n, %c4|select %none, %down, %up» : index
  scf.forall (%thread) in (4) {
    %start = arith.muli %thread, %share : index
    %left = arith.subi %n, %start : index
    %count = arith.minsi %left, %share : index
    scf.for %i = %c0 to %count step %c1 {
      %at = arith.addi %start, %i : index
      %x = memref.load %m[%at] : memref<?xf32>
      %y = arith.negf %x : f32
      memref.store %y, %m[%at] : memref<?xf32>
    }
  }
  return
}

func.func @while_hands_on_its_buffer(%start: f32) -> f32 {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  linalg.fill ins(%one : f32) outs(%a : memref<4xf32>)
  linalg.fill ins(%two : f32) outs(%b : memref<4xf32>)
  %r:2 = scf.while (%x = %start, %m = %a) : (f32, memref<4xf32>) -> (f32, memref<4xf32>) {
    %more = arith.cmpf olt, %x, %two : f32
    scf.condition(%more) %x, %m : f32, memref<4xf32>
  } do {
  ^bb0(%x: f32, %m: memref<4xf32>):
    %step = memref.load «%a|%m»[%c0] : memref<4xf32>
    %y = arith.addf %x, %step : f32
    scf.yield %y, «%m|=|%b» : f32, memref<4xf32>
  }
  return %r#0 : f32
}

func.func @view_across_rows(%m: memref<?x?xf32>) -> f32 {
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  %flat = memref.reinterpret_cast %m to offset: [«%c0|%columns|%c1»], sizes: [1], strides: [1]
    : memref<?x?xf32> to memref<1xf32, strided<[1], offset: ?>>
  %x = memref.load «%m[%c1, %c0] : memref<?x?xf32>|%flat[%c0] : memref<1xf32, strided<[1], offset: ?>>»
  return %x : f32
}

func.func @gather_by_position(%t: tensor<4x4xf32>, %at: tensor<?xindex>, %k: index) -> f32 {
  %j = tensor.extract %at[%k] : tensor<?xindex>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<4x4xf32> into tensor<16xf32>
  %position = arith.addi %j, «%c4|=|%c5» : index
  %x = tensor.extract «%t[%c1, %j] : tensor<4x4xf32>|=|%flat[%position] : tensor<16xf32>»
  return %x : f32
}

func.func @masked_lanes(%m: memref<?xf32>, %i: index) -> vector<4xf32> {
  %n = memref.dim %m, %c0 : memref<?xf32>
  %first = memref.load %m[%i] : memref<?xf32>
  %rest = arith.subi %n, %i : index
  %mask = vector.create_mask «%rest|=|%n|%c1» : vector<4xi1>
  %pad = vector.broadcast %zero : f32 to vector<4xf32>
  %r = «vector.transfer_read %m[%i], %zero : memref<?xf32>, vector<4xf32>
       |vector.maskedload %m[%i], %mask, %pad
          : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>»
  return %r : vector<4xf32>
}

func.func @promise_of_bounds(%m: memref<?xf32>) -> f32 {
  %last = memref.load %m[%c2] : memref<?xf32>
  %v = vector.transfer_read %m[%c0], %zero {in_bounds = [«false|true»]}
    : memref<?xf32>, vector<«4|3|4»xf32>
  %r = vector.extract %v[2] : f32 from vector<«4|3|4»xf32>
  return %r : f32
}

func.func @result_in_an_out_parameter(%x: f32«) -> tensor<2xf32>|, %out: memref<2xf32>)» {
  «%r = tensor.from_elements %x, %x : tensor<2xf32>|memref.store %x, %out[%c0] : memref<2xf32>»
  «|memref.store %x, %out[%c1] : memref<2xf32>|
  |memref.store %x, %out[%c1] : memref<2xf32>  memref.dealloc %out : memref<2xf32>»
  return «%r : tensor<2xf32>|»
}

func.func @two_results_in_one_buffer(%t: «tensor|memref»<?xf32>)
    -> («tensor<?xf32>, tensor<?xf32>|memref<?xf32>, memref<?xf32>») {
  «%r = tensor.insert %one into %t[%c0] : tensor<?xf32>
  |%r = bufferization.clone %t : memref<?xf32> to memref<?xf32>
  |%r = memref.cast %t : memref<?xf32> to memref<?xf32>»
  «|memref.store %one, %r[%c0] : memref<?xf32>»
  return %r, %t : «tensor<?xf32>, tensor<?xf32>|memref<?xf32>, memref<?xf32>»
}

func.func @third_argument_sees_both(%a: memref<?xf32>, %b: memref<?xf32>, %d: memref<?xf32>) -> f32 {
  memref.store %one, %a[«%c0|%c1»] : memref<?xf32>
  «||memref.store %two, %b[%c0] : memref<?xf32>|%x = memref.load %d[%c0] : memref<?xf32>»
  memref.store %one, %a[«%c1|%c0»] : memref<?xf32>
  «memref.store %two, %b[%c0] : memref<?xf32>|=||=»
  «%x = memref.load %d[%c0] : memref<?xf32>|=|=|»
  return %x : f32
}

// assume contract
func.func @operands_of_a_fused_product(%t: tensor<?xf32>, %u: tensor<?xf32>) -> tensor<?xf32> {
  %p = arith.mulf %t, %t : tensor<?xf32>
  %r = «arith.addf %p, %u|math.fma %t, %t, %u|math.fma %t, %u, %t» : tensor<?xf32>
  return %r : tensor<?xf32>
}
"""
