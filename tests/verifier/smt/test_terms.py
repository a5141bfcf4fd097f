import itertools
import subprocess
import sys

import pytest

from semantics.core.numbers import float_bits
from semantics.core.primitives import PRIMITIVES
from semantics.core.types import BOOL, F16, F32, FLOATS, Complex, Int
from verifier.smt.encoding import Encoding
from verifier.smt.query import Holds, Query
from verifier.smt.terms import Term, Terms

F8 = FLOATS["f8E4M3"]
INTEGER_OPS = "addi subi muli andi ori xori maxsi minsi maxui minui divsi divui remsi floordivsi ceildivsi"
COMPARISONS = "eq ne slt sle ult ule"
FLOAT_OPS = "addf subf mulf divf maximumf minimumf maxnumf minnumf"


def candidates(terms, poison):
    """Applications `(primitive, operands, type, flags)` that a simplification could fire on."""
    for kind in (BOOL, Int(4)):
        x = terms.variable("x", kind, poison)
        others = [x, *(terms.constant(kind, each) for each in (0, 1, -1, 4))]
        for other, flags in itertools.product(others, ("", "nsw nuw exact")):
            yield from ((name, (x, other), kind, flags) for name in f"{INTEGER_OPS} shli shrsi shrui".split())
            yield from ((name, (x, other), BOOL, "") for name in COMPARISONS.split())
        yield "xori", (terms.apply("xori", (x, others[3]), kind), others[3]), kind, ""
        for extend, flags in itertools.product(("extsi", "extui"), ("", "nsw", "nuw")):
            yield "trunci", (terms.apply(extend, (x,), Int(9)),), kind, flags
    x, test = terms.variable("x", F8, poison), terms.variable("test", BOOL, poison)
    others = [x, *(terms.constant(F8, float_bits(F8, each)) for each in (0.0, -0.0, 1.0, -1.0))]
    for name, other, flags in itertools.product(FLOAT_OPS.split(), others, ("", "nnan")):
        yield name, (x, other), F8, flags
    for wide in (F16, FLOATS["f8E5M2"], FLOATS["f8E3M4"]):
        widened = [terms.apply("convertf", (each,), wide) for each in (x, terms.variable("y", F8))]
        yield "convertf", (widened[0],), F8, ""
        yield from ((name, tuple(widened), BOOL, "") for name in ("oeq", "one", "ord", "olt", "ole"))
    yield "negf", (terms.apply("negf", (x,), F8),), F8, ""
    yield "bitcast", (terms.apply("bitcast", (x,), Int(8)),), F8, ""
    for part in ("real", "imag"):
        yield part, (terms.apply("complex", (x, others[3]), Complex(F8)),), F8, ""
    for condition, arm in itertools.product((test, terms.true, terms.false, terms.poison(BOOL)), others[:2]):
        yield "select", (condition, x, arm), F8, ""
    yield "select", (test, terms.true, terms.false), BOOL, ""


@pytest.mark.parametrize("poison", [False, True])
def test_z3_proves_every_simplification_both_ways(poison):
    terms, checked = Terms(), 0
    for primitive, operands, kind, names in candidates(terms, poison):
        flags = frozenset(names.split())
        made = terms.apply(primitive, operands, kind, flags)
        if made.operands == operands and (made.may_be_poison or not PRIMITIVES[primitive].partial):
            continue
        plain = Term(sys.maxsize, primitive, operands, kind, flags, may_be_poison=True)
        for before, after in ((plain, made), (made, plain)):
            answer = Encoding(Query(before, after, (), True), (), exact=True).solve(20, None)
            assert answer == Holds(), (primitive, operands, flags)
        checked += 1
    assert checked > 60


def test_equal_terms_are_one_object():
    terms = Terms()
    x, y = terms.variable("x", F32), terms.variable("y", F32)
    assert terms.apply("addf", (x, y), F32) is terms.apply("addf", (y, x), F32)
    assert terms.apply("subf", (x, y), F32) is not terms.apply("subf", (y, x), F32)
    assert terms.constant(Int(8), 255) is terms.constant(Int(8), -1)


def test_only_operations_with_one_result_are_folded():
    terms = Terms()
    zero, minus_zero, two = (terms.constant(F32, float_bits(F32, each)) for each in (0.0, -0.0, 2.0))
    assert terms.apply("mulf", (two, two), F32).value == float_bits(F32, 4.0)
    assert terms.apply("fptosi", (two,), Int(2)) is terms.poison(Int(2))
    assert terms.apply("exp", (two,), F32).value is None
    assert terms.apply("maxnumf", (zero, minus_zero), F32).value is None
    assert terms.apply("mulf", (zero, two), F32, frozenset({"nsz"})).value is None


def test_easy_queries_do_not_import_z3():
    script = """
import sys
from semantics.core.types import F32
from verifier.smt.refinement import Fails, Terms, refines
terms = Terms()
assert isinstance(refines(terms, terms.variable("x", F32), terms.variable("y", F32), seconds=1), Fails)
assert "z3" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
