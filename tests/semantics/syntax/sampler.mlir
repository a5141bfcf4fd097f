// One use of most kinds of syntax, in the spelling of MLIR 22.
#map = affine_map<(d0)[s0] -> (d0 * 2 + s0 floordiv 3)>
#set = affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>
!row = tensor<4xf32>
func.func private @show(memref<?xf32>) -> i32
func.func private @twice(%x: f32) -> f32 {
  %r = arith.addf %x, %x fastmath<nnan,nsz> : f32
  return %r : f32
}
func.func @scalars(%a: i32, %x: f32, %t: !row, %z: complex<f32>, %n: index) -> (i32, !row) {
  %c = arith.constant 3 : i32
  %d = arith.constant dense<[1.0, 2.0, 0x7F800000, -4.5e-1]> : !row
  %s = arith.constant sparse<[[1]], [2.0]> : !row
  %0 = arith.muli %a, %c overflow<nsw> : i32
  %1 = arith.divsi %0, %a exact : i32
  %2:2 = arith.mului_extended %1, %a : i32
  %3 = arith.cmpi uge, %2#0, %2#1 : i32
  %4 = arith.select %3, %a, %c : i32
  %5 = arith.cmpf ult, %t, %d : !row
  %6 = arith.select %5, %t, %s : tensor<4xi1>, !row
  %7 = arith.truncf %x toward_zero : f32 to bf16
  %8 = arith.bitcast %7 : bf16 to i16
  %9 = arith.extui %8 : i16 to i32
  %10 = math.fma %x, %x, %x : f32
  %11 = math.fpowi %10, %9 : f32, i32
  %12 = math.isnan %11 : f32
  %13 = complex.mul %z, %z : complex<f32>
  %14 = complex.re %13 : complex<f32>
  %15 = call @twice(%14) : (f32) -> f32
  %16 = index.constant 5
  %17 = index.cmp sle(%16, %n)
  %18 = index.casts %n : index to i32
  %19 = ub.poison : f32
  %20 = "other.op"(%15) {flag, list = [1, "two"], numbers = array<i32: 1, 2>} : (f32) -> f32
  return %4, %6 : i32, !row
}
func.func @loops(%m: memref<?xf32>, %n: index, %x: f32, %t: !row) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x) -> (f32) {
    %p = arith.cmpi eq, %i, %c1 : index
    %b = scf.if %p -> f32 {
      scf.yield %a : f32
    } else {
      scf.yield %x : f32
    }
    scf.yield %b : f32
  }
  %1 = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%0) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      %s = arith.addf %a, %b : f32
      scf.reduce.return %s : f32
    }
  }
  %2 = scf.forall (%i, %j) in (%n, 2) shared_outs(%o = %t) -> (!row) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[0] [4] [1] : !row into !row
    }
  }
  %3 = scf.while (%i = %c0) : (index) -> index {
    %p = arith.cmpi slt, %i, %n : index
    scf.condition(%p) %i : index
  } do {
  ^bb0(%i: index):
    %j = arith.addi %i, %c1 : index
    scf.yield %j : index
  }
  %4 = scf.index_switch %3 -> f32
  case 2 {
    scf.yield %x : f32
  }
  default {
    %r = scf.execute_region -> f32 {
      scf.yield %1 : f32
    }
    scf.yield %r : f32
  }
  %5 = call @show(%m) : (memref<?xf32>) -> i32
  return %4 : f32
}
func.func @affine(%m: memref<?xf32>, %n: index) -> (f32, index) {
  affine.for %i = 1 to min affine_map<()[s0] -> (s0, 8)>()[%n] step 2 {
    %j = affine.apply #map(%i)[%n]
    affine.if #set(%j)[%n] {
      %v = affine.load %m[%i + symbol(%n)] : memref<?xf32>
      affine.store %v, %m[%j] : memref<?xf32>
    } else {
      %v = affine.vector_load %m[%i] : memref<?xf32>, vector<2xf32>
      affine.vector_store %v, %m[%j] : memref<?xf32>, vector<2xf32>
      affine.prefetch %m[%i], read, locality<3>, data : memref<?xf32>
    }
  }
  %0 = affine.parallel (%i) = (0) to (min(4, symbol(%n))) step (2) reduce ("addf") -> f32 {
    %v = affine.load %m[%i] : memref<?xf32>
    affine.yield %v : f32
  }
  %1:2 = affine.delinearize_index %n into (%n, 4) : index, index
  %2 = affine.linearize_index disjoint [%1#0, %1#1] by (4) : index
  %3 = affine.linearize_index [%2, %n] by (%n, 4) : index
  return %0, %3 : f32, index
}
func.func @blocks(%a: i32, %p: i1) -> i32 {
  cf.assert %p, "p holds"
  cf.switch %a : i32, [default: ^loop(%a : i32), 3: ^done(%a : i32), -1: ^stop]
^loop(%x: i32):
  %y = arith.shrui %x, %a : i32
  %go = arith.cmpi ne, %x, %y : i32
  cf.cond_br %go, ^loop(%y : i32), ^done(%x : i32)
^stop:
  cf.br ^done(%a : i32)
^done(%r: i32):
  return %r : i32
}
