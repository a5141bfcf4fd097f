"""Last writers, recurrences, and control and subscripts that depend on data."""

PROGRAMS = """
func.func @base_of_a_recurrence(%t: tensor<?xf32>) -> f32 {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %one) -> f32 {
    %x = tensor.extract %t[%i] : tensor<?xf32>
    %first = arith.cmpi eq, %i, %c0 : index
    %old = arith.select %first, «%one|=|%two», %sum : f32
    %next = arith.addf «%sum|%old», %x : f32
    scf.yield %next : f32
  }
  return %r : f32
}

func.func @one_more_step(%x: f32, %t: tensor<?xf32>) -> f32 {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %end = arith.addi %n, «%c0|%c1|%c2» : index
  %r = scf.for %i = «%c0|%c1» to %end step %c1 iter_args(%y = %x) -> f32 {
    %next = math.sin %y : f32
    scf.yield %next : f32
  }
  return %r : f32
}

func.func @other_cell_of_an_input(%t: tensor<?x?xf32>, %u: tensor<?x?xf32>, %i: index, %j: index) -> f32 {
  %a = tensor.extract %t[%i, %j] : tensor<?x?xf32>
  %b = tensor.extract %t[%j, %i] : tensor<?x?xf32>
  %c = tensor.extract %u[%i, %j] : tensor<?x?xf32>
  %r = arith.mulf «%a, %b|%b, %a|%a, %a|%c, %b» : f32
  return %r : f32
}

func.func @remainder_of_a_tiling(%m: memref<?xf32>) {
  %n = memref.dim %m, %c0 : memref<?xf32>
  affine.for %t = 0 to affine_map<()[n] -> («1|n ceildiv 4|n floordiv 4»)>()[%n] {
    affine.for %i = affine_map<(t) -> (4 * t)>(%t)
        to min affine_map<(t)[n] -> (n, «n|4 * t + 4|4 * t + 4|4 * t + 5»)>(%t)[%n] {
      %x = affine.load %m[%i] : memref<?xf32>
      %y = arith.mulf %x, %x : f32
      affine.store %y, %m[%i] : memref<?xf32>
    }
  }
  return
}

func.func @interchange_against_a_dependence(%m: memref<?x?xf32>, %n: index) {
  affine.for %i = 1 to %n {
    affine.for %j = 1 to %n {
      %x = affine.load %m[«%i - 1, %j + 1|=|%j - 1, %i + 1»] : memref<?x?xf32>
      %y = arith.addf «%x, %one|%one, %x» : f32
      affine.store %y, %m[«%i, %j|=|%j, %i»] : memref<?x?xf32>
    }
  }
  return
}

func.func @carried_values_swap_at_once(%x: f32, %y: f32, %n: index) -> f32 {
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x, %b = %y) -> (f32, f32) {
    %sum = arith.addf «%a, %b|%b, %a» : f32
    scf.yield «%b|=|%sum», %sum : f32, f32
  }
  return %r#0 : f32
}

func.func @value_passed_along(%t: tensor<?xf32>) -> f32 {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step «%c1|%c3|%c2» iter_args(%last = %zero) -> f32 {
    %x = tensor.extract %t[%i] : tensor<?xf32>
    %rest = arith.remui %i, %c3 : index
    %hit = arith.cmpi eq, %rest, %c0 : index
    %next = arith.select %hit, %x, %last : f32
    scf.yield %next : f32
  }
  return %r : f32
}

func.func @size_of_a_result(%t: tensor<?xf32>) -> tensor<?x0xf32> {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %m = arith.maxsi %n, «%n|%c0|%c1» : index
  %r = tensor.empty(%m) : tensor<?x0xf32>
  return %r : tensor<?x0xf32>
}

func.func @init_of_an_empty_reduction(%t: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %e = tensor.empty() : tensor<f32>
  %r = linalg.reduce ins(%t : tensor<?xf32>) outs(«%init|=|%e» : tensor<f32>) dimensions = [0]
    (%x: f32, %old: f32) { linalg.yield %x : f32 }
  return %r : tensor<f32>
}

func.func @collapsed_and_transposed(%t: tensor<3x4xf32>) -> tensor<12xf32> {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
  %r = tensor.generate {
  ^bb0(%k: index):
    %i = arith.«divui %k, %c4|=|remui %k, %c3» : index
    %j = arith.«remui %k, %c4|=|divui %k, %c3» : index
    %x = tensor.extract %t[%i, %j] : tensor<3x4xf32>
    tensor.yield %x : f32
  } : tensor<12xf32>
  return «%flat|%r» : tensor<12xf32>
}

func.func @digits_of_another_access(%t: tensor<?x?xf32>, %j: index, %p: i1) -> (f32, f32) {
  %n = tensor.dim %t, %c0 : tensor<?x?xf32>
  %m = tensor.dim %t, %c1 : tensor<?x?xf32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %minus = arith.negf %flat : tensor<?xf32>
  %square = tensor.expand_shape %minus [[0, 1]] output_shape [%n, %m] : tensor<?xf32> into tensor<?x?xf32>
  %x = scf.if %p -> f32 {
    %y = tensor.extract %square[%c0, %j] : tensor<?x?xf32>
    scf.yield %y : f32
  } else {
    scf.yield %one : f32
  }
  %z = tensor.extract %minus[%j] : tensor<?xf32>
  %first_row = arith.cmpi slt, %j, %m : index
  %r = arith.select %first_row, %z, «%z|=|%one» : f32
  return %x, %r : f32, f32
}

func.func @reversed_table() -> tensor<3xf32> {
  %t = arith.constant dense<[«0.0, 1.0, 2.0|2.0, 1.0, 0.0|2.0, 1.0, -0.0|0.0, 1.0, 2.0»]> : tensor<3xf32>
  %r = tensor.extract_slice %t[«0|2»] [3] [«1|-1»] : tensor<3xf32> to tensor<3xf32>
  return %r : tensor<3xf32>
}

func.func @store_under_another_condition(%m: memref<?xf32>) {
  %n = memref.dim %m, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %m[%i] : memref<?xf32>
    %p = arith.cmpf «olt, %x, %zero|ogt, %zero, %x|ole, %x, %zero|ult, %x, %zero» : f32
    scf.if %p {
      memref.store %zero, %m[%i] : memref<?xf32>
    }
  }
  return
}

func.func @store_that_may_not_happen(%x: f32, %n: index) -> f32 {
  %m = memref.alloca() : memref<f32>
  memref.store %one, %m[] : memref<f32>
  %p = arith.cmpf ogt, %x, %zero : f32
  scf.if %p {
    memref.store %x, %m[] : memref<f32>
  }
  %y = memref.load %m[] : memref<f32>
  %z = arith.select %p, «%x, %one|=|%x, %x|%one, %x» : f32
  return «%y|%z» : f32
}

func.func @gather_from_an_older_version(%m: memref<?xf32>, %at: tensor<?xindex>) {
  %n = tensor.dim %at, %c0 : tensor<?xindex>
  %old = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  «scf.for %i = %c0 to %n step %c1|affine.for %i = 0 to %n» {
    %j = tensor.extract %at[%i] : tensor<?xindex>
    %x = memref.load «%m|=|%old»[%j] : memref<?xf32>
    memref.store %x, %m[%i] : memref<?xf32>
  }
  return
}

func.func @gather_along_another_axis(%t: tensor<4x4xf32>, %at: tensor<4xindex>) -> tensor<4xf32> {
  %r = tensor.generate {
  ^bb0(%i: index):
    %j = tensor.extract %at[%i] : tensor<4xindex>
    %x = tensor.extract %t[«%i, %j|=|%j, %i|%j, %j»] : tensor<4x4xf32>
    tensor.yield %x : f32
  } : tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @gather_from_a_shorter_copy(%t: tensor<8xf32>, %at: tensor<?xindex>) -> tensor<?xf32> {
  %n = tensor.dim %at, %c0 : tensor<?xindex>
  %copy = tensor.generate «%c8|=|%c7» {
  ^bb0(%i: index):
    %x = tensor.extract %t[%i] : tensor<8xf32>
    tensor.yield %x : f32
  } : tensor<?xf32>
  %r = tensor.generate %n {
  ^bb0(%i: index):
    %j = tensor.extract %at[%i] : tensor<?xindex>
    %x = tensor.extract %copy[%j] : tensor<?xf32>
    tensor.yield %x : f32
  } : tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @scatter_in_reverse(%m: memref<?xf32>, %at: tensor<?xindex>, %t: tensor<?xf32>) {
  %n = tensor.dim %at, %c0 : tensor<?xindex>
  scf.for %k = %c0 to %n step %c1 {
    %i = affine.apply affine_map<(k)[n] -> («k|k + n - n|n - 1 - k»)>(%k)[%n]
    %j = tensor.extract %at[%i] : tensor<?xindex>
    %x = tensor.extract %t[%i] : tensor<?xf32>
    memref.store %x, %m[%j] : memref<?xf32>
  }
  return
}

func.func @load_moved_past_a_scatter(%m: memref<?xf32>, %at: tensor<?xindex>, %i: index) -> f32 {
  %j = tensor.extract %at[%i] : tensor<?xindex>
  %early = memref.load %m[%c0] : memref<?xf32>
  memref.store %one, %m[%j] : memref<?xf32>
  %late = memref.load %m[%c0] : memref<?xf32>
  return «%late|=|%early|%one» : f32
}

func.func @while_with_another_test(%x: f32, %limit: f32) -> f32 {
  %r = scf.while (%y = %x) : (f32) -> f32 {
    %p = arith.cmpf «olt, %y, %limit|ogt, %limit, %y|ole, %y, %limit» : f32
    scf.condition(%p) %y : f32
  } do {
  ^bb0(%y: f32):
    %next = arith.addf %y, %one : f32
    scf.yield %next : f32
  }
  return %r : f32
}

func.func @loop_that_does_not_end(%x: f32) -> f32 {
  %r = scf.while (%y = %x) : (f32) -> f32 {
    %p = arith.cmpf «ogt, %y, %one|olt, %one, %y|ord, %y, %one» : f32
    scf.condition(%p) %y : f32
  } do {
  ^bb0(%y: f32):
    %next = arith.divf %y, %two : f32
    scf.yield %next : f32
  }
  return %x : f32
}

func.func @bounds_from_data(%starts: tensor<?xindex>, %t: tensor<?xf32>, %row: index) -> f32 {
  %end = tensor.extract %starts[%row] : tensor<?xindex>
  %r = scf.for %i = «%c0|=|%c1» to %end step «%c1|=|=|%c2» iter_args(%sum = %zero) -> f32 {
    %x = tensor.extract %t[%i] : tensor<?xf32>
    %next = arith.addf «%sum, %x|%x, %sum» : f32
    scf.yield %next : f32
  }
  return %r : f32
}

func.func @step_from_an_argument(%m: memref<?xf32>, %step: index, %other: index) {
  %n = memref.dim %m, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step «%step|=|%other|%c1» {
    memref.store %one, %m[%i] : memref<?xf32>
  }
  return
}

func.func @events_in_order(%x: f32, %y: f32) {
  %z = arith.addf «%x, %y|%y, %x» : f32
  call @show(«%x|=|%z») : (f32) -> ()
  call @show(«%z|=|%x») : (f32) -> ()
  «|||call @show(%z) : (f32) -> ()»
  return
}

func.func @event_hoisted(%x: f32, %n: index) {
  %once = arith.minsi %n, %c1 : index
  «scf.for %i = %c0 to %n step %c1|affine.for %i = 0 to %n|affine.for %i = 0 to %once
  |scf.forall (%i) in (%n)» {
    func.call @show(%x) : (f32) -> ()
  }
  return
}

func.func @event_under_a_branch_on_data(%x: f32) {
  %p = arith.cmpf «ogt, %x, %zero|olt, %zero, %x|oge, %x, %zero» : f32
  scf.if %p {
    func.call @show(%x) : (f32) -> ()
  }
  return
}

func.func @event_sees_a_dead_store(%m: memref<?xf32>) {
  memref.store «%one|=|%two», %m[%c0] : memref<?xf32>
  call @fill(%m) : (memref<?xf32>) -> ()
  memref.store %two, %m[%c0] : memref<?xf32>
  return
}

func.func @result_of_an_earlier_iteration(%n: index) -> index {
  %first = call @next() : () -> index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%last = %first) -> index {
    %x = func.call @next() : () -> index
    scf.yield «%x|=|%last» : index
  }
  %s = arith.muli %r, %r : index
  return %s : index
}
"""
