"""Faults of *after*, and faults of *before* that must not excuse more inputs than they do."""

PROGRAMS = """
func.func @unused_load(%m: memref<?xf32>) -> index {
  %n = memref.dim %m, %c0 : memref<?xf32>
  %past = arith.addi %n, %c1 : index
  scf.for %i = %c0 to «%c0|%n|%past» step %c1 {
    %x = memref.load %m[%i] : memref<?xf32>
  }
  return %n : index
}

func.func @bounds_hold_per_dimension(%m: memref<4x4xf32>) -> f32 {
  %x = memref.load %m[«%c0, %c0|%c1, %c0|%c0, %c4»] : memref<4x4xf32>
  return %one : f32
}

func.func @load_hoisted_from_an_empty_loop(%m: memref<?xf32>, %n: index) -> f32 {
  «||%early = memref.load %m[%c0] : memref<?xf32>»
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> f32 {
    %x = memref.load %m[%c0] : memref<?xf32>
    %next = arith.addf «%sum, %x|%x, %sum» : f32
    scf.yield %next : f32
  }
  return %r : f32
}

func.func @load_hoisted_from_a_branch_on_data(%m: memref<?xf32>, %x: f32, %i: index) -> f32 {
  %p = arith.cmpf «ogt, %x, %zero|olt, %zero, %x» : f32
  «||%early = memref.load %m[%i] : memref<?xf32>»
  %r = scf.if %p -> f32 {
    %y = memref.load %m[%i] : memref<?xf32>
    scf.yield %y : f32
  } else {
    scf.yield %x : f32
  }
  return %r : f32
}

func.func @fault_under_a_branch_on_data(%m: memref<?xf32>, %x: f32) -> i1 {
  %p = arith.cmpf ogt, %x, %zero : f32
  scf.if %p {
    %y = memref.load %m[%c4] : memref<?xf32>
  }
  %n = memref.dim %m, %c0 : memref<?xf32>
  %r = arith.cmpi «sgt, %n, %c4|sge, %n, %c5|sge, %n, %c0» : index
  return %r : i1
}

func.func @fault_that_always_happens(%m: memref<?xf32>) -> i1 {
  %y = memref.load %m[%c4] : memref<?xf32>
  %n = memref.dim %m, %c0 : memref<?xf32>
  %r = arith.cmpi «sgt, %n, %c4|sge, %n, %c0|sgt, %n, %c5» : index
  return %r : i1
}

func.func @division_hoisted(%a: tensor<?xi32>, %d: i32) -> tensor<?xi32> {
  %n = tensor.dim %a, %c0 : tensor<?xi32>
  «||%early = arith.divui %k1, %d : i32»
  %r = tensor.generate %n {
  ^bb0(%i: index):
    %x = tensor.extract %a[%i] : tensor<?xi32>
    %q = arith.divui %x, %d : i32
    tensor.yield %q : i32
  } : tensor<?xi32>
  return %r : tensor<?xi32>
}

func.func @division_by_other_data(%a: memref<?xi32>, %n: index) -> index {
  scf.for %i = %c0 to %n step %c2 {
    %x = memref.load %a[%i] : memref<?xi32>
    %q = arith.divui %k1, %x : i32
  }
  scf.for %i = %c0 to %n step «%c2|%c4|%c3» {
    %x = memref.load %a[%i] : memref<?xi32>
    %q = arith.remui %k1, %x : i32
  }
  %last = memref.load %a[%n] : memref<?xi32>
  return %n : index
}

func.func @quotient_overflows(%n: i32, %d: i32) -> i32 {
  %q = arith.«divui|remui|divsi» %n, %d : i32
  return %n : i32
}

func.func @negative_size(%n: index) -> index {
  %size = arith.maxsi %n, %c0 : index
  %m = memref.alloca(«%c0|%size|%n») : memref<?xf32>
  return %n : index
}

func.func @step_not_positive(%n: index) -> index {
  scf.for %i = %c0 to %c0 step «%c1|%c2|%n» {
  }
  return %n : index
}

func.func @slice_out_of_bounds(%t: tensor<?xf32>, %at: index) -> index {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %s = tensor.extract_slice %t[«%c0|%at|%c1»] [«%n|%c0|%n»] [1] : tensor<?xf32> to tensor<?xf32>
  return %n : index
}

func.func @sizes_disagree(%a: memref<?xf32>, %b: tensor<?xf32>) -> index {
  %n = memref.dim %a, %c0 : memref<?xf32>
  %m = tensor.dim %b, %c0 : tensor<?xf32>
  %copy = memref.alloca(«%n|=|%m») : memref<?xf32>
  memref.copy %a, %copy : memref<?xf32> to memref<?xf32>
  return %n : index
}

func.func @narrower_signature(%t: «tensor<?xf32>|memref<?xf32>|memref<4xf32>») -> f32 {
  return %one : f32
}

func.func @narrower_layout(%m: memref<4xf32, strided<«[2]|[?]|[1]|[2], offset: 1»>>) -> f32 {
  return %one : f32
}

func.func @branch_on_uninitialised(%x: f32, %n: index) -> f32 {
  %m = memref.alloca() : memref<f32>
  scf.for %i = %c0 to «%c1|%c2|%n» step %c1 {
    memref.store %x, %m[] : memref<f32>
  }
  %y = memref.load %m[] : memref<f32>
  %p = arith.cmpf ogt, %y, %zero : f32
  scf.if %p {
  }
  return %x : f32
}

func.func @poison_as_a_bound(%n: i32) -> i32 {
  %m = arith.addi %n, %k1 «||overflow<nsw>» : i32
  %top = arith.minsi %m, %k2 : i32
  scf.for %i = %k0 to %top step %k1 : i32 {
  }
  return %n : i32
}

func.func @poison_in_a_view(%m: memref<4xf32>) -> f32 {
  %bad = ub.poison : index
  %v = memref.reinterpret_cast %m to offset: [«%c0|%c1|%bad»], sizes: [1], strides: [1]
    : memref<4xf32> to memref<1xf32, strided<[1], offset: ?>>
  return %one : f32
}

func.func @poison_in_an_empty_slice(%t: tensor<4xf32>) -> f32 {
  %bad = ub.poison : index
  %s = tensor.extract_slice %t[«%c0|%c7|%bad»] [0] [1] : tensor<4xf32> to tensor<0xf32>
  return %one : f32
}

func.func @reinterpreted_past_the_end(%n: index) -> f32 {
  %m = memref.alloca() : memref<2x4xf32>
  %v = memref.reinterpret_cast %m to offset: [«%c0|%c4|%c5»], sizes: [4], strides: [1]
    : memref<2x4xf32> to memref<4xf32, strided<[1], offset: ?>>
  memref.store %one, %v[%c3] : memref<4xf32, strided<[1], offset: ?>>
  return %one : f32
}

func.func @write_to_a_constant(%i: index) -> index {
  %t = memref.get_global @primes : memref<4xindex>
  %own = memref.alloca() : memref<4xindex>
  memref.store %i, «%own[%c0]|%own[%c1]|%t[%c0]» : memref<4xindex>
  return %i : index
}

func.func @new_assertion(%t: tensor<?xf32>) -> f32 {
  %x = tensor.extract %t[%c0] : tensor<?xf32>
  %y = tensor.extract %t[%c1] : tensor<?xf32>
  %p = arith.cmpf ogt, %x, %zero : f32
  %q = arith.cmpf ogt, «%x|=|%y», %zero : f32
  cf.assert «%p|%q», "positive"
  return %x : f32
}

func.func @race_on_a_sum(%a: tensor<?xi32>) -> memref<i32> {
  %n = tensor.dim %a, %c0 : tensor<?xi32>
  %sum = memref.alloc() : memref<i32>
  memref.store %k0, %sum[] : memref<i32>
  «scf.for %i = %c0 to %n step %c1|affine.for %i = 0 to %n|scf.forall (%i) in (%n)» {
    %x = tensor.extract %a[%i] : tensor<?xi32>
    %old = memref.load %sum[] : memref<i32>
    %new = arith.addi %old, %x : i32
    memref.store %new, %sum[] : memref<i32>
  }
  return %sum : memref<i32>
}

func.func @race_with_a_later_write(%m: memref<?xf32>, %n: index) {
  «scf.for %i = %c0 to %n step %c2|scf.parallel (%i) = (%c0) to (%n) step (%c2)» {
    %j = arith.addi %i, «%c1|=|%c2» : index
    %end = arith.minsi %j, %n : index
    %unused = memref.load %m[%end] : memref<?xf32>
    memref.store %one, %m[%i] : memref<?xf32>
  }
  %last = memref.load %m[%n] : memref<?xf32>
  return
}

func.func @race_on_a_hoisted_scratch(%m: memref<?xf32>) {
  %n = memref.dim %m, %c0 : memref<?xf32>
  %shared = memref.alloca() : memref<f32>
  «scf.for %i = %c0 to %n step %c1|scf.forall (%i) in (%n)» {
    %own = memref.alloca() : memref<f32>
    memref.store %one, «%shared|%own|%shared»[] : memref<f32>
    %x = memref.load «%shared|%own|%shared»[] : memref<f32>
    memref.store %x, %m[%i] : memref<?xf32>
  }
  return
}

func.func @race_in_a_scatter(%m: memref<?xf32>, %at: tensor<?xindex>) {
  %n = tensor.dim %at, %c0 : tensor<?xindex>
  «scf.for %i = %c0 to %n step %c1|affine.for %i = 0 to %n|scf.forall (%i) in (%n)» {
    %j = tensor.extract %at[%i] : tensor<?xindex>
    memref.store %one, %m[%j] : memref<?xf32>
  }
  return
}

func.func @race_through_a_quotient(%m: memref<8xf32>) {
  «affine.for %i = 0 to 8|=|affine.parallel (%i) = (0) to (8)» {
    affine.store %one, %m[%i floordiv 2] : memref<8xf32>
  }
  return
}

func.func @race_with_a_free(%x: f32) -> f32 {
  %m = memref.alloc() : memref<1xf32>
  «affine.for %i = 0 to 2|=|affine.parallel (%i) = (0) to (2)» {
    %y = memref.load %m[%c0] : memref<1xf32>
    %last = arith.cmpi eq, %i, %c1 : index
    scf.if %last {
      memref.dealloc %m : memref<1xf32>
    }
  }
  return %x : f32
}

func.func @race_that_depends_on_data(%m: memref<?xf32>, %t: tensor<?xf32>) -> i1 {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  «scf.forall (%i) in (%n)|scf.for %i = %c0 to %n step %c1» {
    %x = tensor.extract %t[%i] : tensor<?xf32>
    %p = arith.cmpf ogt, %x, %zero : f32
    scf.if %p {
      memref.store %x, %m[%c0] : memref<?xf32>
    }
  }
  %r = arith.cmpi sle, %n, %c1 : index
  return «%r|=|%true» : i1
}
"""
