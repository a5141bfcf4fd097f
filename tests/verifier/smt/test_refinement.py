import ast

import pytest

from semantics.core.numbers import float_bits
from semantics.core.types import BOOL, F16, F32, FLOATS, Int
from verifier.smt.refinement import Fails, Holds, Undecided, refines
from verifier.smt.terms import Terms

I32 = Int(32)
RESULT_TYPES = {"bitcast": Int(16), **dict.fromkeys(("olt", "ole", "ord", "eq", "slt"), BOOL)}


def parse(terms, text, kind):
    """Reads `addf_reassoc_nsz(x, 1.0)`: flags follow the primitive, and `p` may be poison."""

    def build(node):
        if isinstance(node, ast.Name):
            return terms.variable(node.id, kind, node.id == "p")
        if isinstance(node, ast.Call):
            name, *flags = node.func.id.split("_")
            operands = [build(each) for each in node.args]
            return terms.apply(name, operands, RESULT_TYPES.get(name, kind), frozenset(flags))
        number = ast.literal_eval(node)
        return terms.constant(kind, number if isinstance(kind, Int) else float_bits(kind, number))

    return build(ast.parse(text, mode="eval").body)


def ask(before, after, kind=F16, given=(), seconds=20, **options):
    terms = Terms()
    left, right, *facts = (parse(terms, each, kind) for each in (before, after, *given))
    return refines(terms, left, right, given=facts, seconds=seconds, **options)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("addf(x, x)", "mulf(x, 2.0)"),
        ("subf(x, negf(y))", "addf(x, y)"),
        ("divf(x, 2.0)", "mulf(x, 0.5)"),
        ("exp(select(olt(x, y), x, x))", "exp(x)"),
        ("mulf(exp(absf(negf(x))), y)", "mulf(y, exp(absf(x)))"),
        ("maximumf(maximumf(x, y), z)", "maximumf(x, maximumf(z, y))"),
        ("maxnumf(x, y)", "select(ord(x, x), select(olt(x, y), y, x), y)"),
        ("bitcast(addf(absf(negf(x)), y))", "bitcast(addf(absf(x), y))"),
    ],
)
def test_floats_that_are_equal(before, after):
    assert ask(before, after) == Holds()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("addf_nnan(x, y)", "addf(x, y)"),
        ("addf_reassoc_nsz(x, y)", "addf_nsz(x, y)"),
        ("addf_nsz(x, 0.0)", "x"),
        ("exp(addf_nsz(x, 0.0))", "exp(x)"),
        ("mulf_nnan_nsz(x, 0.0)", "0.0"),
        ("exp_afn(x)", "exp(x)"),
        ("addf_reassoc(addf_reassoc(x, y), z)", "addf(x, addf(y, z))"),
        ("exp(mulf_reassoc(mulf_reassoc(x, y), z))", "exp(mulf_reassoc(x, mulf(y, z)))"),
        ("addf_reassoc_nsz(addf_reassoc_nsz(x, y), z)", "addf(addf(x, 0.0), addf(y, z))"),
        ("subf_reassoc(addf_reassoc(x, y), z)", "addf(x, subf(y, z))"),
        ("addf_contract(mulf_contract(x, y), z)", "fma(x, y, z)"),
        ("divf_arcp(x, y)", "mulf(x, divf(1.0, y))"),
        ("divf_arcp(x, 3.0)", "mulf(x, 0.333333333)"),
        ("maxnumf_nsz(maxnumf_nsz(x, y), z)", "maxnumf(x, maxnumf(y, z))"),
    ],
)
def test_flags_license_one_direction(before, after):
    assert ask(before, after) == Holds()
    assert ask(after, before) != Holds()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("addf(x, 0.0)", "x"),
        ("subf(x, x)", "0.0"),
        ("divf(x, 3.0)", "mulf(x, 0.333333333)"),
        ("maximumf(x, y)", "maxnumf(x, y)"),
        ("maxnumf(maxnumf(x, y), z)", "maxnumf(x, maxnumf(y, z))"),
        ("select(ord(x, y), maximumf(x, y), 1.0)", "select(ord(x, y), maxnumf(x, y), 1.0)"),
        ("exp(0.5)", "1.6487212707"),
        ("copysign(1.0, absf(x))", "copysign(1.0, mulf(absf(x), 2.0))"),
        ("addf_reassoc(addf(x, y), z)", "addf(x, addf(y, z))"),
        ("addf_reassoc(addf_reassoc(x, y), z)", "addf(x, addf_ninf(y, z))"),
        ("addf_reassoc(addf_reassoc(x, y), y)", "addf(x, addf(x, y))"),
        ("addf_contract(mulf(x, y), z)", "fma(x, y, z)"),
        ("addf(mulf_contract(x, y), z)", "fma(x, y, z)"),
        ("addf(divf(x, 3.0), divf_arcp(z, 3.0))", "addf(mulf(x, 0.333333333), divf(z, 3.0))"),
        ("addf(exp_afn(x), divf(y, z))", "addf(exp(x), divf_arcp(y, z))"),
        ("divf(1.0, addf(x, 0.0))", "divf(1.0, x)"),
        ("x", "select(olt(p, y), x, x)"),
        (
            "subf(addf_reassoc(addf_reassoc(x, y), z), addf_reassoc(addf_reassoc(x, y), z))",
            "subf(addf(addf(x, z), y), addf(x, addf(y, z)))",
        ),
    ],
)
def test_floats_that_may_differ(before, after):
    assert isinstance(ask(before, after), Fails)


def test_signs_of_zeros_may_be_ignored_in_the_result_only():
    assert ask("mulf(addf(x, 0.0), y)", "mulf(x, y)", F32, signed_zeros=False) == Holds()
    assert ask("maxnumf(maxnumf(x, y), z)", "maxnumf(x, maxnumf(y, z))", signed_zeros=False) == Holds()
    assert isinstance(ask("divf(y, addf(x, 0.0))", "divf(y, x)", signed_zeros=False), Fails)
    assert isinstance(ask("copysign(y, addf(x, 0.0))", "copysign(y, x)", signed_zeros=False), Fails)


def test_integers_and_poison():
    assert ask("muli(x, 8)", "shli(x, 3)", I32) == Holds()
    assert ask("slt(x, addi_nsw(x, 1))", "eq(x, x)", I32) == Holds()
    assert ask("slt(x, addi(x, 1))", "eq(x, x)", I32) == Fails({"x": I32.highest})
    assert ask("addi_nsw(addi_nsw(x, y), z)", "addi(x, addi(y, z))", I32) == Holds()
    assert isinstance(ask("addi_nsw(addi_nsw(x, y), z)", "addi_nsw(x, addi_nsw(y, z))", I32), Fails)
    assert ask("muli(p, 0)", "0", I32) == Holds()
    assert ask("0", "muli(p, 0)", I32) == Fails({})


def test_one_rare_value_is_found_unless_it_is_ruled_out():
    assert ask("x", "select(eq(x, -123456), 0, x)", I32) == Fails({"x": -123456})
    assert ask("x", "select(eq(x, -123456), 0, x)", I32, given=["slt(0, x)"]) == Holds()


def test_a_spent_budget_is_no_answer():
    assert ask("addi(muli(divsi(x, y), y), remsi(x, y))", "x", Int(64), seconds=0.01) == Undecided()


def test_formats_that_are_not_ieee_are_uninterpreted():
    kind = FLOATS["f8E4M3FN"]
    assert ask("addf_nnan(x, y)", "addf(y, x)", kind) == Holds()
    assert ask("addf(x, y)", "addf_nnan(y, x)", kind) != Holds()


def test_deep_terms_need_no_recursion():
    terms = Terms()
    before, after = (parse(terms, text, I32) for text in ("addi(x, x)", "shli(x, 1)"))
    for _ in range(1500):
        before, after = (
            terms.apply("subi", (terms.variable("y", I32), each), I32) for each in (before, after)
        )
    assert refines(terms, before, after, seconds=60) == Holds()


def test_formulas_are_dumped(tmp_path):
    assert ask("muli(x, 8)", "shli(x, 3)", I32, dump=tmp_path) == Holds()
    assert ["(check-sat)" in each.read_text() for each in tmp_path.iterdir()] == [True]
