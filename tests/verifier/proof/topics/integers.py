"""Machine integers against isl's: wrapping, signs, rounding, flags, and what is known only in one scope."""

PROGRAMS = """
func.func @addition_wraps(%n: index) -> i1 {
  %m = arith.addi %n, %c1 : index
  %r = arith.cmpi sgt, %m, %n : index
  %top = arith.constant 9223372036854775807 : index
  %s = arith.cmpi ne, %n, %top : index
  return «%r|%s|%true» : i1
}

func.func @product_of_sizes_wraps(%t: tensor<?xf32>, %u: tensor<?xf32>) -> i1 {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %m = tensor.dim %u, %c0 : tensor<?xf32>
  %p = arith.muli «%n, %m|%m, %n» : index
  %r = arith.cmpi sge, %p, %c0 : index
  return «%r|=|%true» : i1
}

func.func @narrow_counter_wraps() -> tensor<300xi32> {
  %r = tensor.generate {
  ^bb0(%i: index):
    %b = arith.index_cast %i : index to i8
    %w = arith.index_cast %i : index to i32
    %mask = arith.constant 255 : i32
    %v = «arith.extui %b : i8 to i32|arith.andi %w, %mask : i32|arith.addi %w, %k0 : i32
         |arith.extsi %b : i8 to i32»
    tensor.yield %v : i32
  } : tensor<300xi32>
  return %r : tensor<300xi32>
}

func.func @division_truncates(%n: index) -> index {
  %q = arith.divsi %n, %c4 : index
  %m = arith.muli %q, %c4 : index
  %f = affine.apply affine_map<()[n] -> (n mod 4)>()[%n]
  %r = arith.«remsi %n, %c4|subi %n, %m|addi %f, %c0|andi %n, %c3|remui %n, %c4» : index
  return %r : index
}

func.func @division_floors(%n: index) -> index {
  %r = arith.«floordivsi %n, %c4|shrsi %n, %c2|divsi %n, %c4|shrui %n, %c2|ceildivsi %n, %c4» : index
  return %r : index
}

func.func @ceiling_near_the_top(%n: i32) -> i32 {
  %m = arith.addi %n, %k3 : i32
  %r = arith.«ceildivui %n, %k4|=|divui %m, %k4|ceildivsi %n, %k4» : i32
  return %r : i32
}

func.func @unsigned_comparison(%n: index) -> i1 {
  %low = arith.cmpi sge, %n, %c0 : index
  %high = arith.cmpi slt, %n, %c8 : index
  %r = arith.«cmpi ult, %n, %c8 : index|andi %low, %high : i1|andi %high, %high : i1»
  return %r : i1
}

func.func @true_is_minus_one(%p: i1, %q: i1) -> i1 {
  %r = arith.«cmpi slt,|cmpi ugt,|cmpi ult,|cmpi sgt,» %p, %q : i1
  return %r : i1
}

func.func @bits_wrap(%p: i1, %q: i1) -> (i1, i1) {
  %r = arith.«addi|xori|ori» %p, %q : i1
  %s = arith.«maxsi|andi|andi|ori» %p, %q : i1
  return %r, %s : i1, i1
}

func.func @new_promise_not_to_overflow(%n: i32) -> i32 {
  %r = arith.addi %n, %k1 «overflow<nuw>||overflow<nsw>» : i32
  return %r : i32
}

func.func @promise_that_a_counter_keeps() -> tensor<100xi8> {
  %r = tensor.generate {
  ^bb0(%i: index):
    %b = arith.index_cast %i : index to i8
    %v = arith.addi %b, %b «|overflow<nuw>|overflow<nsw>» : i8
    tensor.yield %v : i8
  } : tensor<100xi8>
  return %r : tensor<100xi8>
}

func.func @oversized_shift(%n: i32, %by: i32) -> i32 {
  %limit = arith.constant 31 : i32
  %small = arith.andi %by, %limit : i32
  %r = arith.shli %n, «%small|=|%by» : i32
  return %r : i32
}

func.func @sign_known_in_one_arm(%n: i32) -> i64 {
  %p = arith.cmpi sge, %n, %k0 : i32
  %w = scf.if %p -> i64 {
    %u = arith.extui %n : i32 to i64
    scf.yield %u : i64
  } else {
    %s = arith.extsi %n : i32 to i64
    scf.yield %s : i64
  }
  %d = arith.constant 2 : i64
  %plain = arith.extsi %n : i32 to i64
  %r = arith.«divsi %w|divsi %plain|floordivsi %plain», %d : i64
  return %r : i64
}

func.func @quotient_bounded_in_one_arm(%n: i32, %d: index) -> (index, i1) {
  %p = arith.cmpi sge, %n, %k0 : i32
  %x = scf.if %p -> index {
    %u = arith.index_castui %n : i32 to index
    %q = affine.apply affine_map<()[a, b] -> (a floordiv b)>()[%u, %d]
    %m = arith.maxsi %q, %c1 : index
    %t = tensor.empty(%m) : tensor<?xf32>
    scf.yield %q : index
  } else {
    scf.yield %c0 : index
  }
  %s = arith.index_cast %n : i32 to index
  %y = affine.apply affine_map<()[a, b] -> (a floordiv b)>()[%s, %d]
  %r = arith.cmpi sge, %y, %c0 : index
  return %x, «%r|=|%true» : index, i1
}

func.func @product_bounded_in_one_arm(%t: tensor<?xf32>, %p: i1) -> (i8, i1) {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %small = arith.cmpi slt, %n, %c8 : index
  %x = scf.if %small -> i8 {
    %b = arith.index_cast %n : index to i8
    %b1 = arith.constant 1 : i8
    %b2 = arith.constant 2 : i8
    %high = arith.maxsi %b, %b1 : i8
    %factor = arith.select %p, %b1, %b2 : i8
    %m = arith.muli %high, %factor : i8
    %size = arith.index_castui %m : i8 to index
    %e = tensor.empty(%size) : tensor<?xf32>
    scf.yield %m : i8
  } else {
    %b0 = arith.constant 0 : i8
    scf.yield %b0 : i8
  }
  %limit = arith.constant 1000 : index
  %r = arith.cmpi slt, %n, %limit : index
  return %x, «%r|=|%true» : i8, i1
}

func.func @factors_not_negative_in_one_arm(%n: i32, %m: i32) -> f32 {
  %least = arith.minsi %n, %m : i32
  %p = arith.cmpi sge, %least, %k0 : i32
  %cell = memref.alloca() : memref<f32>
  memref.store %zero, %cell[] : memref<f32>
  scf.if %p {
    %u = arith.index_castui %n : i32 to index
    %v = arith.index_castui %m : i32 to index
    %both = arith.muli %u, %v : index
    scf.for %i = %c0 to %both step %c1 {
      memref.store %one, %cell[] : memref<f32>
    }
  }
  %s = arith.index_cast %n : i32 to index
  %t = arith.index_cast %m : i32 to index
  %signed = arith.muli %s, %t : index
  scf.for %i = %c0 to «%c0|=|%signed» step %c1 {
    memref.store %one, %cell[] : memref<f32>
  }
  %r = memref.load %cell[] : memref<f32>
  return %r : f32
}

func.func @counter_of_one_iteration(%n: index) -> index {
  %next = arith.addi %n, %c1 : index
  %end = arith.minsi %next, %c4 : index
  %r = scf.for %i = %n to %end step %c1 iter_args(%last = %n) -> index {
    scf.yield %i : index
  }
  %s = arith.minsi «%r, %c100|%n, %c100|%n, %c3» : index
  return %s : index
}

func.func @two_loaded_sizes(%t: tensor<2xindex>, %d: index) -> index {
  %x = tensor.extract %t[«%c0|=|%c1»] : tensor<2xindex>
  %r = arith.«divsi|=|=|divui» %x, %d : index
  return %r : index
}

func.func @symbol_of_an_overwritten_cell(%m: memref<2xindex>, %d: index) -> index {
  %old = memref.load %m[%c0] : memref<2xindex>
  memref.store %d, %m[%c0] : memref<2xindex>
  %new = memref.load %m[%c0] : memref<2xindex>
  %r = arith.muli «%new|%d|%old», %old : index
  return %r : index
}

func.func @results_of_two_calls() -> index {
  %x = call @next() : () -> index
  %y = call @next() : () -> index
  %r = arith.muli «%x, %y|%y, %x|%x, %x» : index
  return %r : index
}

func.func @short_table(%i: index) -> index {
  %t = memref.get_global @primes : memref<4xindex>
  %x = memref.load %t[%i] : memref<4xindex>
  %y = affine.max affine_map<()[i] -> (2 * i + 1, 2)>()[%i]
  %z = affine.apply affine_map<()[i] -> (2 * i + 1)>()[%i]
  %r = arith.subi %x, «%y|%x|%z» : index
  return %r : index
}

func.func @crossed_bounds(%from: index, %to: index) -> index {
  %r = scf.for %i = %from to %to step %c1 iter_args(%last = %c0) -> index {
    scf.yield %i : index
  }
  %end = arith.subi %to, %c1 : index
  %runs = arith.cmpi «slt|=|ne|ult», %from, %to : index
  %s = arith.select %runs, %end, %c0 : index
  return «%r|%s» : index
}

func.func @strided_counter(%t: tensor<?xf32>) -> index {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %r = scf.for %i = %c1 to %n step %c4 iter_args(%last = %c1) -> index {
    scf.yield %i : index
  }
  %s = affine.max affine_map<()[n] -> (1, (n - «2|=|1») floordiv 4 * 4 + 1)>()[%n]
  return «%r|%s» : index
}

func.func @unsigned_loop(%n: i32) -> i32 {
  %r = scf.for «unsigned|=|» %i = %k0 to %n step %k1 iter_args(%last = %k0) -> i32 : i32 {
    scf.yield %k1 : i32
  }
  return %r : i32
}

func.func @affine_overflow_is_excluded_only_where_it_runs(%n: index, %p: i1) -> i1 {
  scf.if %p {
    %x = affine.apply affine_map<()[n] -> (n * 4)>()[%n]
  }
  %limit = arith.constant 4611686018427387904 : index
  %small = arith.cmpi slt, %n, %limit : index
  %r = arith.ori %small, %p : i1
  return «%small|%r|%true» : i1
}
"""
