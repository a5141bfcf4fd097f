"""Checks of the scalar ops. Each runs in the body of a `linalg.map`, on all combinations of edge values."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tests.native.checks import Check

INTEGERS = ("i1", "i8", "i32", "i64")
FLOATS = ("f16", "bf16", "f32", "f64")
LIBM = ("f32", "f64")
_NEWER = "the op is newer than MLIR 22"


def _everywhere(*_):
    return True


def _nonzero_divisor(_, divisor):
    return divisor != 0


def _signed_quotient_fits(dividend, divisor):
    return (divisor != 0) & ((dividend != np.iinfo(dividend.dtype).min) | (divisor != -1))


def _clear_of_the_extremes(dividend, divisor):
    """MLIR is at fault here: it negates the dividend or moves it by one, which overflows and can trap."""
    return (divisor != 0) & (dividend > -(2**63) + 1) & (dividend < 2**63 - 1)


def _not_both_zero(left, right):
    """Either zero may be the result of `maxnumf` and `minnumf`."""
    return (left != 0) | (right != 0)


def _function(inputs: list[str], output: str, body: str) -> str:
    arguments = ", ".join(f"%in{at}: tensor<?x{type}>" for at, type in enumerate(inputs))
    operands = ", ".join(f"%in{at}" for at in range(len(inputs)))
    tensors = ", ".join(f"tensor<?x{type}>" for type in inputs)
    cells = ", ".join(f"%{name}: {type}" for name, type in zip("abc", inputs, strict=False))
    return f"""
    func.func @f({arguments}) -> tensor<?x{output}> {{
      %zero = arith.constant 0 : index
      %size = tensor.dim %in0, %zero : tensor<?x{inputs[0]}>
      %init = tensor.empty(%size) : tensor<?x{output}>
      %out = linalg.map ins({operands} : {tensors}) outs(%init : tensor<?x{output}>)
          ({cells}, %old: {output}) {{
        {body}
        linalg.yield %r : {output}
      }}
      func.return %out : tensor<?x{output}>
    }}"""


def scalar(
    name: str, inputs: str, output: str, body: str, domain=_everywhere, instead="", **options
) -> Check:
    """`body` computes `%r` from `%a`, `%b` and `%c`."""
    text, other = (each and _function(inputs.split(), output, each) for each in (body, instead))
    return Check(name.replace(" ", "-"), text, domain=domain, instead=other, **options)


def _family(names: str, arity: int, types, flags="", **options) -> Iterator[Check]:
    operands = ", ".join(f"%{name}" for name in "abc"[:arity])
    for name in names.split():
        for type in types:
            body = f"%r = {name} {operands} {flags}" + ("" if name.startswith("index") else f" : {type}")
            yield scalar(f"{name} {type} {flags}".strip(), f"{type} " * arity, type, body, **options)


def _casts(name: str, pairs: str, flags="", **options) -> Iterator[Check]:
    for source, target in (pair.split(">") for pair in pairs.split()):
        body = f"%r = {name} %a {flags} : {source} to {target}"
        yield scalar(f"{name} {source} {target} {flags}".strip(), source, target, body, **options)


def integer_checks() -> Iterator[Check]:
    wide = INTEGERS[1:]
    yield from _family(
        "arith.addi arith.subi arith.muli arith.andi arith.ori arith.xori", 2, (*INTEGERS, "index")
    )
    yield from _family("arith.maxsi arith.minsi arith.maxui arith.minui", 2, INTEGERS)
    yield from _family("arith.divui arith.remui arith.ceildivui", 2, INTEGERS, domain=_nonzero_divisor)
    signed = "arith.divsi arith.remsi arith.ceildivsi arith.floordivsi"
    yield from _family(signed, 2, wide, domain=_signed_quotient_fits)
    yield from _family("arith.shli arith.shrsi arith.shrui", 2, INTEGERS, poison=True)
    for flags in ("overflow<nsw>", "overflow<nuw>"):
        yield from _family("arith.addi arith.subi arith.muli arith.shli", 2, ["i8"], flags, poison=True)
    yield from _family("math.absi math.ctlz math.cttz math.ctpop", 1, wide)
    yield from _family("math.ipowi", 2, wide, domain=lambda base, power: (base != 0) | (power >= 0))
    for type in INTEGERS:
        for predicate in ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"):
            body = f"%r = arith.cmpi {predicate}, %a, %b : {type}"
            yield scalar(f"arith.cmpi {predicate} {type}", f"{type} {type}", "i1", body)
        for name, second in (("addui_extended", "i1"), ("mulsi_extended", type), ("mului_extended", type)):
            types = f"{type}, i1" if name == "addui_extended" else type
            for results, output in (("%r, %high", type), ("%low, %r", second)):
                body = f"{results} = arith.{name} %a, %b : {types}"
                part = "low" if results.startswith("%r") else "high"
                yield scalar(f"arith.{name} {type} {part}", f"{type} {type}", output, body)
    for part, results, output, same in (
        ("low", "%r, %borrow", "i8", "arith.subi"),
        ("high", "%low, %r", "i1", "arith.cmpi ult,"),
    ):
        body, instead = f"{results} = arith.subui_extended %a, %b : i8, i1", f"%r = {same} %a, %b : i8"
        yield scalar(f"arith.subui_extended {part}", "i8 i8", output, body, instead=instead, why=_NEWER)
    for narrow in ("i3", "i17", "i128"):
        there, back = ("extsi", "trunci") if narrow == "i128" else ("trunci", "extsi")
        for name in ("addi", "muli", "maxui", "minsi"):
            body = f"""%x = arith.{there} %a : i64 to {narrow}
                %y = arith.{there} %b : i64 to {narrow}
                %z = arith.{name} %x, %y : {narrow}
                %one = arith.constant 1 : {narrow}
                %half = arith.shrui %z, %one : {narrow}
                %r = arith.{back} %half : {narrow} to i64"""
            yield scalar(f"arith.{name} {narrow}", "i64 i64", "i64", body)


def index_checks() -> Iterator[Check]:
    index = ["index"]
    yield from _family("index.add index.sub index.mul index.and index.or index.xor", 2, index)
    yield from _family("index.maxs index.maxu index.mins index.minu", 2, index)
    yield from _family("index.divu index.remu index.ceildivu", 2, index, domain=_nonzero_divisor)
    yield from _family("index.divs index.rems", 2, index, domain=_signed_quotient_fits)
    yield from _family("index.ceildivs index.floordivs", 2, index, domain=_clear_of_the_extremes)
    yield from _family("index.shl index.shrs index.shru", 2, index, poison=True)
    for predicate in ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"):
        yield scalar(f"index.cmp {predicate}", "index index", "i1", f"%r = index.cmp {predicate}(%a, %b)")
    for name in ("index.casts", "index.castu", "arith.index_cast", "arith.index_castui"):
        yield from _casts(name, "i1>index i8>index i64>index index>i1 index>i32")
    yield scalar("index.constant", "index", "index", "%r = index.constant -42")
    yield scalar("index.bool.constant", "index", "i1", "%r = index.bool.constant true")
    yield scalar("index.sizeof", "index", "index", "%r = index.sizeof")


def float_checks() -> Iterator[Check]:
    yield from _family("arith.addf arith.subf arith.mulf arith.divf arith.remf", 2, FLOATS)
    yield from _family("arith.maximumf arith.minimumf math.copysign", 2, FLOATS)
    yield from _family("arith.maxnumf arith.minnumf", 2, FLOATS, domain=_not_both_zero)
    yield from _family("arith.addf arith.mulf", 2, ["f32"], "fastmath<nnan,ninf>", poison=True)
    yield from _family("arith.negf math.absf math.sqrt", 1, FLOATS)
    yield from _family("math.floor math.ceil math.trunc math.round math.roundeven", 1, FLOATS)
    yield from _family("math.fma", 3, LIBM)
    predicates = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"
    for type in ("f16", "f32"):
        for predicate in predicates.split():
            body = f"%r = arith.cmpf {predicate}, %a, %b : {type}"
            yield scalar(f"arith.cmpf {predicate} {type}", f"{type} {type}", "i1", body)
        for name in ("isfinite", "isnan"):
            yield scalar(f"math.{name} {type}", type, "i1", f"%r = math.{name} %a : {type}")
        for name, classes in (("isinf", 0x204), ("isnormal", 0x108)):
            yield scalar(
                f"math.{name} {type}",
                type,
                "i1",
                f"%r = math.{name} %a : {type}",
                instead=f'%r = "llvm.intr.is.fpclass"(%a) <{{bit = {classes} : i32}}> : ({type}) -> i1',
                why="MLIR lowers this op only for GPUs",
            )
        yield scalar(
            f"arith.select {type}", f"i1 {type} {type}", type, f"%r = arith.select %a, %b, %c : {type}"
        )
    clamp = "%r = math.clampf %a to [%b, %c] : f32"
    yield scalar(
        "math.clampf",
        "f32 f32 f32",
        "f32",
        clamp,
        instead="%x = arith.minimumf %a, %c : f32\n%r = arith.maximumf %x, %b : f32",
        why="MLIR 22 is at fault: it swaps the bounds, so that the result is always the upper one",
    )
    flushed = """%subnormal = "llvm.intr.is.fpclass"(%a) <{bit = 144 : i32}> : (f32) -> i1
        %nought = arith.constant 0.0 : f32
        %signed = math.copysign %nought, %a : f32
        %r = arith.select %subnormal, %signed, %a : f32"""
    flush = "%r = arith.flush_denormals %a : f32"
    yield scalar("arith.flush_denormals", "f32", "f32", flush, instead=flushed, why=_NEWER)


def inexact_checks() -> Iterator[Check]:
    unary = """exp exp2 log log2 log10 rsqrt cbrt erf erfc
        sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"""
    yield from _family(" ".join(f"math.{name}" for name in unary.split()), 1, LIBM, ulps=4)
    yield from _family("math.atan2 math.powf", 2, LIBM, ulps=4)
    for name in ("expm1", "log1p"):
        for type, routine in (("f32", f'@"{name}f"'), ("f64", f'@"{name}"')):
            check = scalar(
                f"math.{name} {type}",
                type,
                type,
                f"%r = math.{name} %a : {type}",
                instead=f"%r = func.call {routine}(%a) : ({type}) -> {type}",
                why="MLIR's lowering to LLVM adds or subtracts 1 and so loses small values; libm does not",
                ulps=4,
            )
            yield replace(check, instead=f"{check.instead}\nfunc.func private {routine}({type}) -> {type}")
    for part, results in (("sin", "%r, %cos"), ("cos", "%sin, %r")):
        yield scalar(f"math.sincos {part}", "f32", "f32", f"{results} = math.sincos %a : f32", ulps=4)
    power = "%r = math.fpowi %a, %b : f32, i32"
    # MLIR multiplies repeatedly, so the error grows with the exponent and a huge base overflows on the way.
    yield scalar("math.fpowi", "f32 i32", "f32", power, lambda a, b: (b >= 0) & (b < 9) | (b == -1), ulps=8)


def cast_checks() -> Iterator[Check]:
    for name in ("arith.extsi", "arith.extui"):
        yield from _casts(name, "i1>i8 i8>i32 i32>i64")
    yield from _casts("arith.trunci", "i8>i1 i32>i8 i64>i32")
    yield from _casts("arith.trunci", "i32>i8", "overflow<nsw>", poison=True)
    for name in ("arith.sitofp", "arith.uitofp"):
        yield from _casts(name, "i1>f32 i8>bf16 i32>f16 i32>f32 i64>f32 i64>f64")
    for name in ("arith.fptosi", "arith.fptoui"):
        yield from _casts(name, "f16>i8 bf16>i32 f32>i8 f32>i64 f64>i32 f64>i64", poison=True)
    yield from _casts("arith.extf", "f16>f32 bf16>f32 f16>f64 f32>f64")
    yield from _casts("arith.truncf", "f32>f16 f32>bf16 f64>f16 f64>f32")
    yield from _casts("arith.bitcast", "i16>f16 i32>f32 f32>i32 f64>i64")
    for source, target in (("f16", "bf16"), ("bf16", "f16")):
        yield scalar(
            f"arith.convertf {source} {target}",
            source,
            target,
            f"%r = arith.convertf %a : {source} to {target}",
            instead=f"%x = arith.extf %a : {source} to f32\n%r = arith.truncf %x : f32 to {target}",
            why=_NEWER,
        )
    identity = "%r = builtin.unrealized_conversion_cast %a : f32 to f32"
    yield scalar("builtin.unrealized_conversion_cast", "f32", "f32", identity)
    picked = "%p = ub.poison : f32\n%r = arith.select %a, %b, %p : f32"
    yield scalar("ub.poison", "i1 f32", "f32", picked, poison=True)


def complex_checks() -> Iterator[Check]:
    for part in LIBM:
        type = f"complex<{part}>"
        yield from _family("complex.add complex.sub complex.mul", 2, [type])
        yield from _family("complex.neg complex.conj", 1, [type])
        for name in ("re", "im"):
            yield scalar(f"complex.{name} {part}", type, part, f"%r = complex.{name} %a : {type}")
        for name in ("eq", "neq"):
            yield scalar(
                f"complex.{name} {part}", f"{type} {type}", "i1", f"%r = complex.{name} %a, %b : {type}"
            )
        yield scalar(f"complex.create {part}", f"{part} {part}", type, f"%r = complex.create %a, %b : {type}")
        constant = f"%r = complex.constant [0.1 : {part}, -0.0 : {part}] : {type}"
        yield scalar(f"complex.constant {part}", part, type, constant)


def scalar_checks() -> list[Check]:
    groups = (integer_checks, index_checks, float_checks, inexact_checks, cast_checks, complex_checks)
    return [check for group in groups for check in group()]
