"""Which differences refute, and which do not."""

import pytest

from semantics.core.numbers import float_bits
from semantics.core.types import F32
from verifier.counterexample.describe import describe
from verifier.counterexample.search import Search
from verifier.lead import Lead

AMPLE = 60
UNARY = "(%x: f32) -> f32"
TERNARY = "(%a: f32, %b: f32, %c: f32) -> f32"
SAME = "return %x : f32"
PLUS_ZERO = "%z = arith.constant 0.0 : f32\n%r = arith.addf %x, %z : f32\nreturn %r : f32"
UNSET = "%t = tensor.empty() : tensor<f32>\n%r = tensor.extract %t[] : tensor<f32>\nreturn %r : f32"
LEFT = "%s = arith.addf %a, %b : f32\n%r = arith.addf %s, %c : f32\n"
RIGHT = "%s = arith.addf %b, %c : f32\n%r = arith.addf %a, %s : f32\n"
RETURN = "return %r : f32"


def refutation(pair):
    witness = Search(pair).thorough(AMPLE)
    assert witness is not None
    return describe(pair, witness)


def doubt(pair):
    search = Search(pair)
    assert search.thorough(AMPLE) is None
    assert search.before_defined
    return search.doubt


def test_the_zeros_differ_unless_nsz(bodies):
    mismatch = refutation(bodies(UNARY, PLUS_ZERO, SAME)).mismatch
    assert (mismatch.before, mismatch.after) == ("0.0", "-0.0")
    assert doubt(bodies(UNARY, PLUS_ZERO, SAME, "nsz")) is None


def test_all_nans_are_equal(bodies):
    quiet, other = (f"%r = arith.constant {bits} : f32\n{RETURN}" for bits in ("0x7FC00000", "0xFFC00001"))
    assert doubt(bodies(UNARY, quiet, other)) is None


def test_uninitialised_values_refute_in_one_direction(bodies):
    assert refutation(bodies(UNARY, SAME, UNSET)).reason == "uninitialised"
    search = Search(bodies(UNARY, UNSET, SAME))
    assert search.quick(AMPLE) is None
    assert not search.before_specified


def test_a_fault_of_before_excuses_after(bodies):
    signature = "(%a: i8, %b: i8) -> i8"
    divides, plain = "%q = arith.divui %a, %b : i8\nreturn %a : i8", "return %a : i8"
    assert refutation(bodies(signature, plain, divides)).reason == "division"
    assert doubt(bodies(signature, divides, plain)) is None


def test_reassociation_refutes_only_without_a_licence(bodies):
    assert refutation(bodies(TERNARY, LEFT + RETURN, RIGHT + RETURN)).reason == "value"
    assert "fast-math" in doubt(bodies(TERNARY, LEFT + RETURN, RIGHT + RETURN, "reassoc"))


@pytest.mark.parametrize(
    "amplifier",
    [
        "%d = arith.subf %r, %a : f32",
        "%d = math.floor %r : f32",
        "%d = arith.divf %a, %r : f32",
        "%d = math.copysign %a, %r : f32",
        "%p = arith.cmpf ogt, %r, %a : f32\n%d = arith.select %p, %a, %c : f32",
    ],
)
def test_amplified_reassociation_does_not_refute(bodies, amplifier):
    tail = f"{amplifier}\nreturn %d : f32"
    # (a + b) + c is 0, and a + (b + c) is -1.
    values = {"arg0": -1.0, "arg1": 2.0**30, "arg2": -(2.0**30)}
    lead = Lead(values={(key, ()): float_bits(F32, value) for key, value in values.items()})
    assert Search(bodies(TERNARY, LEFT + tail, RIGHT + tail)).follow(lead, AMPLE)
    search = Search(bodies(TERNARY, LEFT + tail, RIGHT + tail, "reassoc"))
    assert search.follow(lead, AMPLE) is None
    assert search.doubt
    assert search.thorough(AMPLE) is None


def test_a_sum_that_stalls_may_be_reassociated(bodies):
    def repeated_sum(count, term):
        return f"""
            %z = arith.constant 0.0 : f16
            %t = arith.constant {term} : f16
            %r = affine.for %i = 0 to {count} iter_args(%s = %z) -> f16 {{
              %n = arith.addf %s, %t : f16
              affine.yield %n : f16
            }}
            return %r : f16"""

    assert doubt(bodies("() -> f16", repeated_sum(4096, 1.0), repeated_sum(64, 64.0), "reassoc"))


@pytest.mark.parametrize("kind", ["f32", "bf16"])
def test_a_licence_does_not_excuse_a_lost_term(bodies, kind):
    texts = (TERNARY, LEFT + RETURN, RIGHT + "return %s : f32")
    assert refutation(bodies(*(each.replace("f32", kind) for each in texts), "reassoc")).reason == "value"


def test_a_licence_reaches_only_what_depends_on_it(bodies):
    signature = "(%a: f32, %b: f32, %c: f32) -> (f32, f32)"
    flagged = "%f = arith.mulf %a, %b fastmath<fast> : f32\n"
    before, after = (flagged + side + "return %f, %r : f32, f32" for side in (LEFT, RIGHT))
    assert refutation(bodies(signature, before, after)).mismatch.output == "result1"


def test_other_inexact_ops_excuse_rounding(bodies):
    before = f"%r = math.expm1 %x : f32\n{RETURN}"
    after = f"""%e = math.exp %x : f32
        %one = arith.constant 1.0 : f32
        %d = arith.subf %e, %one : f32
        %r = math.copysign %d, %x : f32
        {RETURN}"""
    assert "rounding" in doubt(bodies(UNARY, before, after))
    assert refutation(bodies(UNARY, before, f"%r = math.exp %x : f32\n{RETURN}")).reason == "value"


def test_inexact_ops_are_exact_on_zeros_and_infinities(bodies):
    power = f"%h = arith.constant 0.5 : f32\n%r = math.powf %x, %h : f32\n{RETURN}"
    found = refutation(bodies(UNARY, power, f"%r = math.sqrt %x : f32\n{RETURN}"))
    assert found.inputs[0].preview in ("-0.0", "-inf")


def test_the_same_inexact_ops_excuse_nothing(bodies):
    start = "%e = math.exp %x : f32\n%n = arith.constant 3.0 : f32\n"
    before = f"{start}%r = arith.divf %e, %n : f32\n{RETURN}"
    after = f"{start}%t = arith.constant 0.333333333 : f32\n%r = arith.mulf %e, %t : f32\n{RETURN}"
    assert refutation(bodies(UNARY, before, after)).rounding


def test_maxnumf_may_give_either_zero(bodies):
    before = f"%r = arith.maxnumf %a, %b : f32\n{RETURN}"
    after = f"""%m = arith.maxnumf %a, %b : f32
        %same = arith.cmpf oeq, %a, %b : f32
        %r = arith.select %same, %a, %m : f32
        {RETURN}"""
    assert "either" in doubt(bodies(TERNARY, before, after))


@pytest.mark.parametrize(
    ("after", "words"),
    [
        ("", "drops"),
        ('%u = "my.op"(%b, %a) : (f32, f32) -> f32', "other operands"),
        ('%u = "my.op"(%a, %b) : (f32, f32) -> f32\n%v = "my.op"(%a, %b) : (f32, f32) -> f32', "adds"),
    ],
)
def test_an_unknown_op_with_results_may_be_pure(bodies, after, words):
    before = '%u = "my.op"(%a, %b) : (f32, f32) -> f32\nreturn %a : f32'
    assert words in doubt(bodies(TERNARY, before, f"{after}\nreturn %a : f32"))


def test_the_operand_of_an_unknown_op_without_results_is_observed(bodies):
    start = '%u = "my.get"() : () -> f32\n%v = "my.get"() : () -> f32\n'
    before, after = (f'{start}"my.show"({name}) : (f32) -> ()\nreturn' for name in ("%u", "%v"))
    found = refutation(bodies("()", before, after))
    assert found.reason == "event"
    assert "my.get" in found.assumption


def test_a_dropped_call_refutes(bodies):
    pair = bodies("()", "call @tick() : () -> ()\nreturn", "return", rest="func.func private @tick()")
    found = refutation(pair)
    assert (found.reason, found.mismatch.after, found.assumption) == ("event", "missing", None)


def test_an_argument_is_observed_unless_before_frees_it(bodies):
    signature = "(%m: memref<f32>, %x: f32)"
    store, free = "memref.store %x, %m[] : memref<f32>\n", "memref.dealloc %m : memref<f32>\n"
    assert doubt(bodies(signature, f"{store}{free}return", f"{free}return")) is None
    assert refutation(bodies(signature, f"{store}return", "return")).mismatch.label == "%m"
    assert refutation(bodies(signature, "return", f"{free}return")).reason == "freed"
