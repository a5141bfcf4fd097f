"""Poison, floats, the signs of zeros, flags, and reductions in another order."""

_SUM = """
func.func @NAME(%t: tensor<?xTYPE>, %init: TYPE) -> TYPE {
  %n = tensor.dim %t, %c0 : tensor<?xTYPE>
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %init) -> TYPE {
    %i = affine.apply affine_map<(k)[n] -> (ORDER)>(%k)[%n]
    %x = tensor.extract %t[%i] : tensor<?xTYPE>
    %next = arith.STEP : TYPE
    scf.yield %next : TYPE
  }
  return %r : TYPE
}
"""


def _reduction(name: str, kind: str, step: str, order: str = "«k|n - 1 - k»", assumed: str = "") -> str:
    text = _SUM.replace("NAME", name).replace("TYPE", kind).replace("STEP", step).replace("ORDER", order)
    return f"\n// assume {assumed}{text}" if assumed else text


_ONLY_THE_WRONG_ONE_REVERSED = "«k|=|n - 1 - k»"
_REDUCTIONS = (
    _reduction("terms_in_bijection", "i32", "addi %sum, %x", "«k|n - 1 - k|k floordiv 2|0»"),
    _reduction("float_sum_has_an_order", "f32", "addf «%sum, %x|%x, %sum»", _ONLY_THE_WRONG_ONE_REVERSED),
    _reduction("maxnum_has_an_order", "f32", "maxnumf %sum, %x", "«k|=|k floordiv 2»"),
    _reduction("maximum_has_no_order", "f32", "«maximumf|=|maxnumf|minimumf» %sum, %x"),
    _reduction("no_promise_in_a_new_order", "i32", "addi %sum, %x «overflow<nsw>||overflow<nsw>»"),
    _reduction("licence_of_before", "f32", "addf %sum, %x fastmath<«reassoc|none|reassoc,nnan»>"),
    _reduction("licence_of_after", "f32", "addf %sum, %x fastmath<«none|none|reassoc»>", "k"),
    _reduction("difference_is_no_sum", "i32", "subi %x, %sum", _ONLY_THE_WRONG_ONE_REVERSED),
    _reduction("reassociated_product", "f32", "mulf %sum, %x", "«k|n - 1 - k|0»", assumed="reassoc"),
)

PROGRAMS = """
func.func @uninitialised_is_directed(%t: tensor<?xf32>) -> tensor<?xf32> {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = tensor.insert %one into «%e|%t|%e»[«%c0|=|%c1»] : tensor<?xf32>
  %last = tensor.extract %t[%c1] : tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @computed_from_uninitialised(%x: f32, %n: index) -> (f32, f32) {
  %m = memref.alloca() : memref<f32>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %x, %m[] : memref<f32>
  }
  %y = memref.load %m[] : memref<f32>
  %r = arith.addf «%y, %one|%x, %one|%x, %two» : f32
  return %r, %x : f32, f32
}

func.func @select_ignores_the_other_arm(%x: f32) -> f32 {
  %bad = ub.poison : f32
  %p = arith.cmpf ogt, %x, %zero : f32
  %r = arith.select %p, «%x, %bad|%x, %x|%one, %x|%bad, %x» : f32
  return %r : f32
}

func.func @vector_chosen_by_poison(%a: vector<2xf32>, %b: vector<2xf32>, %x: f32) -> (vector<2xf32>, f32) {
  %f = arith.fptosi %x : f32 to i32
  %p = arith.cmpi «sgt, %f, %k0|slt, %k0, %f» : i32
  %r = arith.select %p, %a, %b : vector<2xf32>
  «||scf.if %p { }|»
  %other = arith.select %p, %x, %x : f32
  return %r, «%x|=|=|%other» : vector<2xf32>, f32
}

func.func @poison_times_zero(%t: tensor<?xi32>, %i: index) -> i32 {
  %x = tensor.extract %t[%i] : tensor<?xi32>
  %e = tensor.empty() : tensor<i32>
  %bad = tensor.extract %e[] : tensor<i32>
  %big = arith.addi %x, %x overflow<nsw> : i32
  %r = arith.muli «%k0|%x|%bad|%big», %k0 : i32
  return %r : i32
}

func.func @poison_deep_under_an_operand(%t: tensor<?xf32>) -> i1 {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %bad = ub.poison : f32
  %first = tensor.extract %t[%c0] : tensor<?xf32>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = «%one|%two|%bad») -> f32 {
    %x = tensor.extract %t[%i] : tensor<?xf32>
    %next = arith.addf %s, %x : f32
    scf.yield %next : f32
  }
  %y = math.absf %sum : f32
  %r = arith.cmpf olt, %y, %zero : f32
  return «%false|%r» : i1
}

func.func @select_is_not_and(%p: i1, %t: tensor<?xi32>, %i: index) -> i1 {
  %x = tensor.extract %t[%i] : tensor<?xi32>
  %y = arith.addi %x, %k1 overflow<nsw> : i32
  %q = arith.cmpi sgt, %y, %k0 : i32
  %r = arith.«select %p, %q, %false|select %p, %q, %p|andi %p, %q» : i1
  return %r : i1
}

func.func @conversion_out_of_range(%t: tensor<?xf32>, %i: index) -> i32 {
  %x = tensor.extract %t[%i] : tensor<?xf32>
  %y = arith.«fptosi|=|fptoui» %x : f32 to i32
  return %y : i32
}

func.func @new_fast_math_flag(%t: tensor<?xf32>) -> tensor<?xf32> {
  %r = arith.mulf %t, %t fastmath<«ninf|none|nnan|nsz»> : tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @rounding_mode(%t: tensor<?xf32>) -> tensor<?xf16> {
  %r = arith.truncf %t «upward|=||downward» : tensor<?xf32> to tensor<?xf16>
  return %r : tensor<?xf16>
}

func.func @operands_do_not_commute(%x: f32, %y: f32) -> f32 {
  %minus = arith.negf %y : f32
  %r = arith.«subf %x, %y|addf %minus, %x|subf %y, %x» : f32
  return %r : f32
}

func.func @adding_zero(%x: f32) -> f32 {
  %r = arith.addf %x, «%zero|%minus_zero|%zero» : f32
  return «%x|%r» : f32
}

// assume nsz
func.func @zero_sign_under_a_division(%x: f32) -> f32 {
  %y = arith.addf «%x, %zero|%zero, %x» : f32
  %r = arith.divf %one, «%y|=|%x» : f32
  return %r : f32
}

// assume nsz
func.func @zero_sign_only_observed(%x: f32) -> f32 {
  %y = arith.addf %x, %zero : f32
  %r = arith.mulf «%y, %two|%x, %two|%x, %x» : f32
  return %r : f32
}

// assume nsz
func.func @zero_sign_read_by_after(%x: f32) -> i1 {
  %y = arith.subf %zero, %x : f32
  %z = arith.negf %x : f32
  %s = math.copysign %one, «%y|=|%z» : f32
  %ordered = arith.cmpf ord, %x, %x : f32
  «|%negative = arith.cmpf olt, %s, %zero : f32»
  %r = arith.«cmpf ogt, %x, %zero : f32|andi %negative, %ordered : i1»
  return %r : i1
}

func.func @bits_of_a_moved_nan(%x: f32) -> i32 {
  %nan = arith.constant 0x7FC00000 : f32
  %p = arith.cmpf «uno|une», %x, %x : f32
  %y = arith.select %p, %nan, %x : f32
  %z = arith.select %p, %x, %x : f32
  %r = arith.bitcast «%y|=|%z|%x» : f32 to i32
  return %r : i32
}

func.func @sign_of_a_constant_nan(%x: f32) -> f32 {
  %nan = arith.constant «0x7FC00000|=|0xFFC00000» : f32
  %r = math.copysign %x, %nan : f32
  return %r : f32
}

func.func @inexact_functions(%x: f32) -> f32 {
  %y = arith.mulf %x, «%one|=|%two» : f32
  %r = math.«exp %x|exp %y|exp %y|exp2 %y» : f32
  return %r : f32
}

func.func @contraction(%x: f32, %y: f32, %z: f32) -> f32 {
  %p = arith.mulf %x, %y : f32
  %r = «arith.addf %p, %z|arith.addf %z, %p|math.fma %x, %y, %z» : f32
  return %r : f32
}

func.func @padding_of_a_sum(%t: tensor<?xf32>, %init: f32) -> f32 {
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %end = arith.addi %n, «%c0|%c3» : index
  %r = scf.for %i = %c0 to %end step %c1 iter_args(%sum = %init) -> f32 {
    %inside = arith.cmpi slt, %i, %n : index
    %x = scf.if %inside -> f32 {
      %y = tensor.extract %t[%i] : tensor<?xf32>
      scf.yield %y : f32
    } else {
      scf.yield «%one|%minus_zero|%zero» : f32
    }
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  }
  return %r : f32
}

func.func @padding_of_a_maximum(%t: tensor<?xi32>, %init: i32) -> i32 {
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %pad = arith.constant «0|-2147483648|0|-2147483647» : i32
  %end = arith.addi %n, «%c0|%c3» : index
  %r = scf.for %i = %c0 to %end step %c1 iter_args(%best = %init) -> i32 {
    %inside = arith.cmpi slt, %i, %n : index
    %x = scf.if %inside -> i32 {
      %y = tensor.extract %t[%i] : tensor<?xi32>
      scf.yield %y : i32
    } else {
      scf.yield %pad : i32
    }
    %next = arith.maxsi %best, %x : i32
    scf.yield %next : i32
  }
  return %r : i32
}

func.func @init_counted_in_every_part(%t: tensor<?x?xi32>) -> i32 {
  %n = tensor.dim %t, %c0 : tensor<?x?xi32>
  %m = tensor.dim %t, %c1 : tensor<?x?xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%total = %k1) -> i32 {
    %row = scf.for %j = %c0 to %m step %c1 iter_args(%sum = «%total|%k0|%k1|%total») -> i32 {
      %x = tensor.extract %t[%i, %j] : tensor<?x?xi32>
      %next = arith.addi %sum, %x : i32
      scf.yield %next : i32
    }
    «|%both = arith.addi %total, %row : i32»
    scf.yield «%row|%both» : i32
  }
  return %r : i32
}

func.func @constant_of_a_maximum(%t: tensor<?xi32>) -> i32 {
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%best = «%k0|=|%k1») -> i32 {
    %i = affine.apply affine_map<(k)[n] -> («k|n - 1 - k»)>(%k)[%n]
    %x = tensor.extract %t[%i] : tensor<?xi32>
    %next = arith.maxsi %best, %x : i32
    scf.yield %next : i32
  }
  %first = tensor.extract %t[%c0] : tensor<?xi32>
  return %r : i32
}

func.func @prefix_sums_keep_their_order(%m: memref<?xi32>, %t: tensor<?xi32>) {
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %k0) -> i32 {
    %i = affine.apply affine_map<(k)[n] -> («k|=|n - 1 - k»)>(%k)[%n]
    %x = tensor.extract %t[%i] : tensor<?xi32>
    %next = arith.addi «%sum, %x|%x, %sum» : i32
    memref.store %next, %m[%i] : memref<?xi32>
    scf.yield %next : i32
  }
  return
}
""" + "".join(_REDUCTIONS)
