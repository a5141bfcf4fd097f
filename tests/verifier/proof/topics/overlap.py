"""Memref arguments that may share cells."""

PROGRAMS = """
func.func @stores_swapped(%a: memref<?xf32>, %b: memref<?xf32>, %x: f32) {
  %y = arith.addf «%x, %one|%one, %x» : f32
  memref.store «%x, %a|=|%y, %b»[%c0] : memref<?xf32>
  memref.store «%y, %b|=|%x, %a»[%c0] : memref<?xf32>
  return
}

func.func @store_forwarded_past_another(%a: memref<?xf32>, %b: memref<?xf32>, %x: f32) -> (f32, f32) {
  memref.store %x, %a[%c0] : memref<?xf32>
  memref.store %one, %b[%c1] : memref<?xf32>
  %y = memref.load %a[%c0] : memref<?xf32>
  %z = memref.load %b[%c1] : memref<?xf32>
  return «%y, %z|%y, %one|%x, %one» : f32, f32
}

func.func @dead_store_that_is_read(%a: memref<?xf32>, %b: memref<?xf32>) -> f32 {
  «memref.store %one, %a[%c0] : memref<?xf32>|=|»
  %x = memref.load %b[%c0] : memref<?xf32>
  memref.store %two, %a[%c0] : memref<?xf32>
  return %x : f32
}

func.func @old_value_written_back(%a: memref<?xf32>, %b: memref<?xf32>) {
  %x = memref.load %b[%c0] : memref<?xf32>
  memref.store %one, %a[%c0] : memref<?xf32>
  «||memref.store %x, %b[%c0] : memref<?xf32>»
  return
}

func.func @scratch_use_of_an_argument(%a: memref<?xf32>, %b: memref<?xf32>) -> f32 {
  %old = memref.load %a[%c0] : memref<?xf32>
  «||memref.store %one, %a[%c0] : memref<?xf32>»
  %x = memref.load %b[%c0] : memref<?xf32>
  «||memref.store %old, %a[%c0] : memref<?xf32>»
  return %x : f32
}

func.func @load_hoisted_past_stores(%a: memref<?xf32>, %b: memref<f32>) {
  %n = memref.dim %a, %c0 : memref<?xf32>
  %early = memref.load %b[] : memref<f32>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %b[] : memref<f32>
    %y = arith.addf «%x, %one|%one, %x|%early, %one» : f32
    memref.store %y, %a[%i] : memref<?xf32>
  }
  return
}

func.func @loop_made_parallel(%a: memref<8xf32>, %b: memref<8xf32>) {
  «affine.for %i = 0 to 8|scf.for %i = %c0 to %c8 step %c1|affine.parallel (%i) = (0) to (8)» {
    %x = memref.load %a[%i] : memref<8xf32>
    memref.store %x, %b[%i] : memref<8xf32>
  }
  return
}

func.func @parallel_loop_allows_the_same_cell(%a: memref<?xf32>, %b: memref<?xf32>) {
  %n = memref.dim %a, %c0 : memref<?xf32>
  «scf.forall (%i) in (%n)|scf.for %k = %c0 to %n step %c1» {
    «|%i = affine.apply affine_map<(k)[n] -> (n - 1 - k)>(%k)[%n]»
    «||memref.store %zero, %b[%i] : memref<?xf32>»
    %x = memref.load %a[%i] : memref<?xf32>
    memref.store %x, %b[%i] : memref<?xf32>
  }
  return
}

func.func @cells_outside_the_parallel_loop(%a: memref<8xf32>, %b: memref<8xf32>) -> f32 {
  %early = memref.load %a[«%c1|=|%c7»] : memref<8xf32>
  affine.parallel (%i) = (0) to (4) {
    %x = affine.load %a[%i] : memref<8xf32>
    affine.store %one, %b[%i + 4] : memref<8xf32>
  }
  %late = memref.load %a[%c7] : memref<8xf32>
  return «%late|=|%early» : f32
}

func.func @scatters_swapped(%a: memref<?xf32>, %b: memref<?xf32>, %at: tensor<?xindex>) {
  %n = tensor.dim %at, %c0 : tensor<?xindex>
  «scf.for %i = %c0 to %n step %c1|affine.for %i = 0 to %n» {
    %j = tensor.extract %at[%i] : tensor<?xindex>
    memref.store «%one, %a|=|%two, %b»[%j] : memref<?xf32>
    memref.store «%two, %b|=|%one, %a»[%j] : memref<?xf32>
  }
  return
}

func.func @elements_of_two_types(%a: memref<?xf32>, %b: memref<?xi32>) -> i32 {
  %early = memref.load %b[%c0] : memref<?xi32>
  memref.store %one, %a[%c0] : memref<?xf32>
  %late = memref.load %b[%c0] : memref<?xi32>
  return «%late|=|%early» : i32
}

func.func @call_writes_another_argument(%a: memref<?xf32>, %b: memref<?xf32>) -> f32 {
  %early = memref.load %b[%c0] : memref<?xf32>
  call @fill(%a) : (memref<?xf32>) -> ()
  %late = memref.load %b[%c0] : memref<?xf32>
  return «%late|=|%early» : f32
}

func.func @stale_through_another_argument(%a: memref<?xf32>, %b: memref<?xf32>) -> f32 {
  %t = bufferization.to_tensor %a : memref<?xf32> to tensor<?xf32>
  «%x = memref.load %a[%c0] : memref<?xf32>|%x = tensor.extract %t[%c0] : tensor<?xf32>|»
  memref.store %one, %b[%c0] : memref<?xf32>
  «||%x = tensor.extract %t[%c0] : tensor<?xf32>»
  return %x : f32
}

func.func @staging_buffer_dropped(%a: memref<?xf32>, %b: memref<?xf32>) {
  %n = memref.dim %a, %c0 : memref<?xf32>
  %own = memref.«alloc|alloca»(%n) : memref<?xf32>
  memref.copy %a, %own : memref<?xf32> to memref<?xf32>
  memref.copy «%own|=|%a», %b : memref<?xf32> to memref<?xf32>
  return
}

func.func @copy_between_views_of_two_strides(%a: memref<4xf32>, %b: memref<4xf32>) {
  %from = memref.subview %a[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  %to = memref.subview %b[0] [2] [2] : memref<4xf32> to memref<2xf32, strided<[2]>>
  «linalg.copy ins(%from : memref<2xf32, strided<[1]>>) outs(%to : memref<2xf32, strided<[2]>>)|=
  |memref.copy %from, %to : memref<2xf32, strided<[1]>> to memref<2xf32, strided<[2]>>»
  return
}

func.func @copy_between_like_views(%a: memref<?xf32>, %b: memref<?xf32>) {
  «linalg.copy ins(%a : memref<?xf32>) outs(%b : memref<?xf32>)
  |memref.copy %a, %b : memref<?xf32> to memref<?xf32>|memref.copy %b, %a : memref<?xf32> to memref<?xf32>»
  return
}

func.func @copy_that_before_never_runs(%a: memref<2xf32>, %b: memref<2xf32, strided<[2]>>, %p: i1) {
  scf.if «%p|=|%true» {
    memref.copy %a, %b : memref<2xf32> to memref<2xf32, strided<[2]>>
  }
  linalg.copy ins(%a : memref<2xf32>) outs(%b : memref<2xf32, strided<[2]>>)
  return
}

func.func @rows_copied_at_once(%a: memref<2x2xf32>, %b: memref<2x2xf32, strided<[?, 1]>>) {
  «scf.forall (%i) in (2) {
    %from = memref.subview %a[%i, 0] [1, 2] [1, 1] : memref<2x2xf32> to memref<2xf32, strided<[1], offset: ?>>
    %to = memref.subview %b[%i, 0] [1, 2] [1, 1]
      : memref<2x2xf32, strided<[?, 1]>> to memref<2xf32, strided<[1], offset: ?>>
    memref.copy %from, %to : memref<2xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[1], offset: ?>>
  }|=|memref.copy %a, %b : memref<2x2xf32> to memref<2x2xf32, strided<[?, 1]>>»
  return
}

// assume no-alias
func.func @apart_but_still_ordered(%a: memref<?xf32>, %b: memref<?xf32>) {
  memref.store «%one, %a|%two, %b|%two, %a»[%c0] : memref<?xf32>
  memref.store «%two, %b|%one, %a»[%c0] : memref<?xf32>
  return
}
"""
