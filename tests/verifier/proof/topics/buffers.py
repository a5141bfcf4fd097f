"""Lifetimes, buffers that loops carry, addresses, and tensors that share a buffer."""

PROGRAMS = """
func.func @freed_too_early(%x: f32, %n: index) -> f32 {
  %m = memref.alloc() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  «||memref.dealloc %m : memref<f32>»
  %r = memref.load %m[] : memref<f32>
  «|memref.dealloc %m : memref<f32>|»
  return %r : f32
}

func.func @freed_in_every_iteration(%n: index) -> index {
  %m = memref.alloc() : memref<f32>
  %once = arith.minsi %n, %c1 : index
  scf.for %i = %c0 to «%c0|%once|%n» step %c1 {
    memref.dealloc %m : memref<f32>
  }
  return %n : index
}

func.func @frees_what_it_may_not(%a: memref<4xf32>) -> f32 {
  %heap = memref.alloc() : memref<4xf32>
  %stack = memref.alloca() : memref<4xf32>
  %global = memref.get_global @state : memref<4xf32>
  memref.dealloc «%heap|=|%stack|%global|%a» : memref<4xf32>
  return %one : f32
}

func.func @returns_a_freed_buffer(%n: index, %p: i1) -> memref<?xf32> {
  %m = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%one : f32) outs(%m : memref<?xf32>)
  %other = memref.alloc(%n) : memref<?xf32>
  %dead = arith.select «%false|=|%p», %m, %other : memref<?xf32>
  memref.dealloc %dead : memref<?xf32>
  return %m : memref<?xf32>
}

func.func @argument_freed_for_some_sizes(%m: memref<?xf32>) {
  %n = memref.dim %m, %c0 : memref<?xf32>
  %long = arith.cmpi sgt, %n, %c4 : index
  %longer = arith.cmpi sgt, %n, «%c4|%c8|%c3|%c8» : index
  scf.if «%false|%long|%long|%true» {
    linalg.fill ins(%one : f32) outs(%m : memref<?xf32>)
  }
  scf.if %longer {
    memref.dealloc %m : memref<?xf32>
  }
  return
}

func.func @carried_buffer_freed(%x: f32, %n: index) -> f32 {
  %first = memref.alloc() : memref<f32>
  memref.store %x, %first[] : memref<f32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<f32> {
    %new = memref.alloc() : memref<f32>
    %y = memref.load %old[] : memref<f32>
    %z = arith.mulf %y, %y : f32
    memref.store %z, %new[] : memref<f32>
    «|memref.dealloc %old : memref<f32>|memref.dealloc %new : memref<f32>
     |memref.dealloc %first : memref<f32>»
    scf.yield %new : memref<f32>
  }
  %r = memref.load %last[] : memref<f32>
  return %r : f32
}

func.func @carried_buffer_hoisted(%x: f32, %n: index) -> f32 {
  %first = memref.alloc() : memref<f32>
  %hoisted = memref.alloc() : memref<f32>
  memref.store %x, %first[] : memref<f32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<f32> {
    %new = memref.alloc() : memref<f32>
    memref.store %one, «%new|=|%hoisted»[] : memref<f32>
    %y = memref.load %old[] : memref<f32>
    %z = arith.addf %y, %x : f32
    memref.store %z, «%new|=|%hoisted»[] : memref<f32>
    scf.yield «%new|=|%hoisted» : memref<f32>
  }
  %r = memref.load %last[] : memref<f32>
  return %r : f32
}

func.func @buffer_chosen_by_data(%x: f32, %n: index) -> f32 {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  memref.store %one, %a[] : memref<f32>
  memref.store %two, %b[] : memref<f32>
  %p = arith.cmpf «ogt, %x, %zero|olt, %zero, %x|oge, %x, %zero» : f32
  %m = arith.select %p, %a, %b : memref<f32>
  %other = arith.select %p, %b, %a : memref<f32>
  memref.dealloc «%other|=|=|%a» : memref<f32>
  %r = memref.load %m[] : memref<f32>
  return %r : f32
}

func.func @swapped_buffers(%n: index, %x: f32, %y: f32) -> f32 {
  %a = memref.alloca() : memref<f32>
  %b = memref.alloca() : memref<f32>
  memref.store %x, %a[] : memref<f32>
  memref.store %y, %b[] : memref<f32>
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (memref<f32>, memref<f32>) {
    scf.yield %q, %p : memref<f32>, memref<f32>
  }
  %z = memref.load %r#0[] : memref<f32>
  %trips = arith.maxsi %n, «%c0|=|%n» : index
  %odd = arith.index_cast %trips : index to i1
  %s = scf.if %odd -> f32 {
    scf.yield %y : f32
  } else {
    scf.yield %x : f32
  }
  return «%z|%s|%s|%x» : f32
}

func.func @fresh_in_every_iteration(%m: memref<?xf32>) {
  %n = memref.dim %m, %c0 : memref<?xf32>
  %outer = memref.alloca() : memref<f32>
  scf.for %i = %c0 to %n step %c1 {
    %inner = memref.alloca() : memref<f32>
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if «%first|%true|%first» {
      memref.store %one, «%outer|%inner»[] : memref<f32>
    }
    %x = memref.load «%outer|%inner»[] : memref<f32>
    memref.store %x, %m[%i] : memref<?xf32>
  }
  return
}

func.func @addresses_of_views(%i: index) -> i1 {
  %a = memref.alloc() : memref<8xf32>
  %b = memref.alloc() : memref<8xf32>
  %v = memref.subview «%a|=|%b»[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %p = memref.extract_aligned_pointer_as_index %a : memref<8xf32> -> index
  %q = memref.extract_aligned_pointer_as_index %v : memref<4xf32, strided<[1], offset: 2>> -> index
  %r = arith.cmpi eq, %p, %q : index
  return «%r|%true|%r» : i1
}

func.func @address_of_a_shifted_view(%i: index) -> i1 {
  %bytes = memref.alloc() : memref<32xi8>
  %v = memref.view %bytes[%c16][] : memref<32xi8> to memref<4xf32>
  %p = memref.extract_aligned_pointer_as_index %bytes : memref<32xi8> -> index
  «||%q = memref.extract_aligned_pointer_as_index %v : memref<4xf32> -> index»
  %r = arith.cmpi eq, %p, «%p|=|%q» : index
  return «%true|%r» : i1
}

func.func @address_of_a_constant(%i: index) -> i1 {
  %a = memref.get_global @primes : memref<4xindex>
  %b = memref.get_global @primes : memref<4xindex>
  %p = memref.extract_aligned_pointer_as_index %a : memref<4xindex> -> index
  %q = memref.extract_aligned_pointer_as_index %b : memref<4xindex> -> index
  %r = arith.cmpi eq, %p, %q : index
  return «%r|%true|%false» : i1
}

func.func @addresses_of_arguments(%a: memref<?xf32>, %b: memref<?xf32>) -> i1 {
  %p = memref.extract_aligned_pointer_as_index %a : memref<?xf32> -> index
  %q = memref.extract_aligned_pointer_as_index %b : memref<?xf32> -> index
  %r = arith.cmpi eq, «%p, %q|%q, %p» : index
  return «%r|=|%false» : i1
}

func.func @views_of_bytes_overlap(%x: f32, %y: f32) -> f32 {
  %bytes = memref.alloc() : memref<32xi8>
  %a = memref.view %bytes[%c0][] : memref<32xi8> to memref<4xf32>
  %b = memref.view %bytes[«%c16|%c8|%c4»][] : memref<32xi8> to memref<4xf32>
  memref.store %x, %a[%c1] : memref<4xf32>
  memref.store %y, %b[%c0] : memref<4xf32>
  %r = memref.load %a[%c1] : memref<4xf32>
  return %r : f32
}

func.func @stale_tensor(%x: f32, %n: index) -> f32 {
  %m = memref.alloc() : memref<2xf32>
  %other = memref.alloc() : memref<2xf32>
  memref.store %x, %m[%c0] : memref<2xf32>
  %t = bufferization.to_tensor %m : memref<2xf32> to tensor<2xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%last = %one) -> f32 {
    %y = tensor.extract %t[%c0] : tensor<2xf32>
    memref.store %one, «%other[%c0]|%other[%c1]|%m[%c0]» : memref<2xf32>
    scf.yield %y : f32
  }
  return %r : f32
}

func.func @tensor_of_a_freed_buffer(%n: index) -> tensor<?xf32> {
  %m = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%one : f32) outs(%m : memref<?xf32>)
  %t = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  «||memref.dealloc %m : memref<?xf32>»
  return %t : tensor<?xf32>
}

func.func @stale_tensor_from_a_branch(%x: f32, %p: i1) -> f32 {
  %m = memref.alloc() : memref<1xf32>
  %other = memref.alloc() : memref<1xf32>
  memref.store %x, %m[%c0] : memref<1xf32>
  %plain = tensor.from_elements %x : tensor<1xf32>
  %t = scf.if %p -> tensor<1xf32> {
    %shared = bufferization.to_tensor %m : memref<1xf32> to tensor<1xf32>
    scf.yield «%plain|%shared» : tensor<1xf32>
  } else {
    scf.yield %plain : tensor<1xf32>
  }
  memref.store %one, «%other|=|%m»[%c0] : memref<1xf32>
  %r = tensor.extract %t[%c0] : tensor<1xf32>
  return %r : f32
}

func.func @stale_tensor_from_a_select(%x: f32, %p: i1) -> f32 {
  %m = memref.alloc() : memref<1xf32>
  memref.store %x, %m[%c0] : memref<1xf32>
  %plain = tensor.from_elements %x : tensor<1xf32>
  %shared = bufferization.to_tensor %m : memref<1xf32> to tensor<1xf32>
  %t = arith.select «%p|%true|%p», %plain, «%plain|%shared» : tensor<1xf32>
  memref.dealloc %m : memref<1xf32>
  %r = tensor.extract %t[%c0] : tensor<1xf32>
  return %r : f32
}

func.func @stale_tensor_that_starts_a_loop(%x: f32, %n: index) -> f32 {
  %m = memref.alloc() : memref<1xf32>
  %other = memref.alloc() : memref<1xf32>
  memref.store %x, %m[%c0] : memref<1xf32>
  %shared = bufferization.to_tensor %m : memref<1xf32> to tensor<1xf32>
  %plain = tensor.from_elements %x : tensor<1xf32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%t = «%plain|%shared») -> tensor<1xf32> {
    memref.store %one, «%other|=|%m»[%c0] : memref<1xf32>
    %y = tensor.extract %t[%c0] : tensor<1xf32>
    %z = arith.mulf %y, %y : f32
    %next = tensor.from_elements %z : tensor<1xf32>
    scf.yield %next : tensor<1xf32>
  }
  «|||memref.dealloc %m : memref<1xf32>»
  %r = tensor.extract %last[%c0] : tensor<1xf32>
  return %r : f32
}

func.func @tensor_chosen_by_poison(%a: tensor<2xf32>, %b: tensor<2xf32>, %x: f32) -> (f32, tensor<2xf32>) {
  %e = tensor.empty() : tensor<1xi1>
  %p = tensor.extract %e[%c0] : tensor<1xi1>
  %t = arith.select %p, %a, %b : tensor<2xf32>
  return «%x|=|%one», «%t|%a» : f32, tensor<2xf32>
}

func.func @stale_tensor_from_an_iteration(%x: f32, %n: index) -> f32 {
  %hoisted = memref.alloc() : memref<1xf32>
  %first = tensor.from_elements %x : tensor<1xf32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%t = %first) -> tensor<1xf32> {
    %own = memref.alloc() : memref<1xf32>
    «||memref.store %one, %hoisted[%c0] : memref<1xf32>|»
    %y = tensor.extract %t[%c0] : tensor<1xf32>
    %z = arith.mulf %y, %y : f32
    memref.store %z, «%own|%hoisted»[%c0] : memref<1xf32>
    %next = bufferization.to_tensor «%own|%hoisted» : memref<1xf32> to tensor<1xf32>
    scf.yield %next : tensor<1xf32>
  }
  «|||memref.dealloc %hoisted : memref<1xf32>»
  %r = tensor.extract %last[%c0] : tensor<1xf32>
  return %r : f32
}

func.func @stale_tensor_from_nested_control(%x: f32, %n: index, %p: i1) -> f32 {
  %m = memref.alloc() : memref<1xf32>
  memref.store %x, %m[%c0] : memref<1xf32>
  %plain = tensor.from_elements %one : tensor<1xf32>
  %t = scf.if %p -> tensor<1xf32> {
    %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %plain) -> tensor<1xf32> {
      %shared = bufferization.to_tensor %m : memref<1xf32> to tensor<1xf32>
      scf.yield %shared : tensor<1xf32>
    }
    scf.yield %last : tensor<1xf32>
  } else {
    scf.yield %plain : tensor<1xf32>
  }
  %ran = arith.cmpi sgt, %n, «%c0|=|%c1» : index
  %used = arith.andi %p, %ran : i1
  scf.if «%true|%used» {
  } else {
    memref.store %two, %m[%c0] : memref<1xf32>
  }
  %r = tensor.extract %t[%c0] : tensor<1xf32>
  return %r : f32
}

func.func @write_through_to_buffer(%t: tensor<?xf32>) -> f32 {
  %early = tensor.extract %t[%c0] : tensor<?xf32>
  %m = bufferization.to_buffer %t «||read_only|» : tensor<?xf32> to memref<?xf32>
  «|memref.store %one, %m[%c0] : memref<?xf32>»
  «|||%late = tensor.extract %t[%c0] : tensor<?xf32>»
  return %early : f32
}

func.func @argument_not_writable(%t: «tensor|memref»<?xf32> {bufferization.writable = false}) -> f32 {
  %x = «tensor.extract %t[%c0] : tensor<?xf32>|memref.load %t[%c0] : memref<?xf32>»
  «||memref.store %one, %t[%c0] : memref<?xf32>»
  return %x : f32
}

func.func @global_is_observed(%x: f32) {
  %g = memref.get_global @state : memref<4xf32>
  «memref.store %one, %g[%c0] : memref<4xf32>|»
  memref.store %x, %g[«%c0|=|%c1»] : memref<4xf32>
  return
}

func.func @copy_overlaps_itself(%m: memref<8xf32>, %at: index) {
  %from = memref.subview %m[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %to = memref.subview %m[%at] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %own = memref.alloca() : memref<4xf32>
  memref.copy %to, %own : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32>
  «memref.copy %own, %to : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  |memref.copy %to, %to : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>>
  |memref.copy %from, %to : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: ?>>»
  return
}

func.func @shift_by_a_copy(%m: memref<8xf32>) {
  %from = memref.subview %m[1] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 1>>
  %to = memref.subview %m[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  «affine.for %i = 0 to 4 {
    %x = affine.load %m[%i + 1] : memref<8xf32>
    affine.store %x, %m[%i] : memref<8xf32>
  }|=|memref.copy %from, %to : memref<4xf32, strided<[1], offset: 1>> to memref<4xf32, strided<[1]>>»
  return
}

func.func @dealloc_retains_a_view(%given: memref<4xf32>) -> f32 {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  linalg.fill ins(%one : f32) outs(%a : memref<4xf32>)
  %view = memref.subview «%a|=|%b»[1] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 1>>
  «|%kept = bufferization.dealloc (%given, %a, %b : memref<4xf32>, memref<4xf32>, memref<4xf32>)
    if (%false, %true, %true) retain (%view : memref<2xf32, strided<[1], offset: 1>>)»
  %x = memref.load %a[%c0] : memref<4xf32>
  return %x : f32
}

func.func @ownership_goes_round_a_loop(%given: memref<4xf32>, %n: index) -> f32 {
  %last, %owned = scf.for %i = %c0 to %n step %c1 iter_args(%m = %given, %mine = «%false|=|%true»)
      -> (memref<4xf32>, i1) {
    %new = memref.alloc() : memref<4xf32>
    linalg.add ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%new : memref<4xf32>)
    %base = memref.reinterpret_cast %new to offset: [0], sizes: [], strides: [] : memref<4xf32> to memref<f32>
    %now = «arith.constant true
           |bufferization.dealloc (%m, %base : memref<4xf32>, memref<f32>) if (%mine, %true)
            retain (%new : memref<4xf32>)»
    scf.yield %new, %now : memref<4xf32>, i1
  }
  %x = memref.load %last[%c0] : memref<4xf32>
  «|bufferization.dealloc (%last : memref<4xf32>) if (%owned)»
  return %x : f32
}
"""
