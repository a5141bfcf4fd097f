// The spellings of MLIR 13.
func private @show(f32)
func @scalars(%a: i32, %x: f32, %z: complex<f32>) -> i32 {
  %c = constant 3 : i32
  %t = constant true
  %0 = and %a, %c : i32
  %1 = remi_signed %0, %c : i32
  %2 = cmpi sge, %1, %a : i32
  %3 = select %2, %a, %c : i32
  %4 = absf %x : f32
  %5 = ceilf %4 : f32
  %6 = fmaf %5, %x, %x : f32
  %7 = fpext %6 : f32 to f64
  %8 = cmpf une, %7, %7 : f64
  %9 = zexti %8 : i1 to i32
  %10 = index_cast %9 : i32 to index
  %11 = math.tanh %x : f32
  %12 = complex.re %z : complex<f32>
  call @show(%11) : (f32) -> ()
  assert %t, "true"
  switch %3 : i32, [default: ^next, 1: ^done(%a : i32)]
^next:
  cond_br %2, ^done(%9 : i32), ^last
^last:
  br ^done(%c : i32)
^done(%r: i32):
  return %r : i32
}
func @loops(%m: memref<?xf32, offset: ?, strides: [2]>, %n: index, %x: f32) -> f32 {
  %c1 = constant 1 : index
  %0 = scf.parallel (%i) = (%c1) to (%n) step (%c1) init (%x) -> f32 {
    scf.reduce(%x) : f32 {
    ^bb0(%a: f32, %b: f32):
      %s = mulf %a, %b : f32
      scf.reduce.return %s : f32
    }
  }
  %1 = affine.for %i = %c1 to %n step 2 iter_args(%a = %0) -> f32 {
    affine.if affine_set<(d0) : (d0 - 2 >= 0)>(%i) {
      affine.store %a, %m[%i - 1] : memref<?xf32, offset: ?, strides: [2]>
    }
    affine.yield %x : f32
  }
  %2 = affine.parallel (%i) = (0) to (symbol(%n)) reduce ("addf") -> f32 {
    affine.yield %1 : f32
  }
  return %2 : f32
}
