"""Each right pair is proved, and each wrong one gives a lead that the interpreter confirms."""

import itertools

import pytest

from semantics.core.assumptions import assume
from semantics.pairing import pair_functions
from semantics.source import read_source
from verifier.counterexample.search import Search
from verifier.smt.overlap import overlapping_pairs, placements
from verifier.smt.paths import Solver
from verifier.smt.unrolling import (
    Failed,
    NotApplicable,
    Proved,
    UndefinedSource,
    bounded_leads,
    prove_exhaustively,
)

CONSTANTS = " ".join(f"%c{each} = arith.constant {each} : index" for each in (0, 1, 2, 3, 4))
OUTSIDE = "func.func private @use(i32) -> i32\nfunc.func private @fill(memref<4xi32>)"
BUFFER = "(%m: memref<4xi32>, %i: index, %j: index, %x: i32, %b: i1) -> i32"
T = "memref<4xi32>"
RETURN = "return %x : i32"


def lower(signature, before, after, *assumed, where=None):
    """The bodies start on line 2."""
    sources = [
        read_source(f"func.func @f{signature} {{ {CONSTANTS}\n{body}\n}}\n{OUTSIDE}", "test.mlir")
        for body in (before, f"%unused = arith.constant 7 : i8 {after}")
    ]
    (pair,) = pair_functions(*sources)
    return assume(pair.lower(where), frozenset(assumed))


def load(index, result="%r", array="%m"):
    return f"{result} = memref.load {array}[{index}] : {T}\n"


def store(index, value="%x", array="%m"):
    return f"memref.store {value}, {array}[{index}] : {T}\n"


def count_bits(limit):
    return f"""%zero = arith.constant 0 : i4
    %one = arith.constant 1 : i4
    %r:2 = scf.while (%v = %x, %n = %zero) : (i4, i4) -> (i4, i4) {{
      %limit = arith.constant {limit} : i4
      %some = arith.cmpi ne, %v, %zero : i4
      %room = arith.cmpi ult, %n, %limit : i4
      %go = arith.andi %some, %room : i1
      scf.condition(%go) %v, %n : i4, i4
    }} do {{ ^bb0(%v: i4, %n: i4):
      %less = arith.subi %v, %one : i4
      %rest = arith.andi %v, %less : i4
      %more = arith.addi %n, %one : i4
      scf.yield %rest, %more : i4, i4
    }}
    return %r#1 : i4"""


def loop(upper, body, kind="for"):
    head = (
        f"scf.for %k = %c0 to {upper} step %c1"
        if kind == "for"
        else f"scf.parallel (%k) = (%c0) to ({upper}) step (%c1)"
    )
    return f"{head} {{\n{body}}}\n"


LOADED = "return %r : i32"
CALL = "%{} = func.call @use(%{}) : (i32) -> i32\n"
ALLOC = f"%a = memref.alloc() : {T}\n"
FREE = f"memref.dealloc %a : {T}\n"
SHORT = "%n = arith.minsi %i, %c4 : index\n"
SCATTER = load("%k", "%v") + "%p = arith.index_cast %v : i32 to index\n" + store("%p", array="%a")
SHARED = "%t = bufferization.to_tensor %m : memref<4xi32> to tensor<4xi32>\n"
MAYBE = f"scf.if %b {{ {store('%i')} }}\n"
EXTRACT = "%r = tensor.extract %t[%c0] : tensor<4xi32>\n"
HALF = "memref<2xi32, strided<[1], offset: ?>>"
HALVES = "\n".join(
    f"%{name} = memref.subview %m[{at}] [2] [1] : {T} to {HALF}" for name, at in (("s", "%c0"), ("t", "%i"))
)
COPY = f"\nmemref.copy %s, %t : {HALF} to {HALF}\n"
BY_HAND = (
    "\n%n = arith.addi %i, %c1 : index\n"
    + load("%c0", "%u")
    + load("%c1", "%v")
    + store("%i", "%u")
    + store("%n", "%v")
)
DIVIDE = "%r = arith.divui %x, %x : i32\n"
ADDRESSES = f"""{ALLOC}%s = arith.select %b, %a, %m : {T}
    %p = memref.extract_aligned_pointer_as_index %s : {T} -> index
    %q = memref.extract_aligned_pointer_as_index %a : {T} -> index
    %same = arith.cmpi eq, %p, %q : index
    %r = arith.extui %same : i1 to i32
"""

RIGHT = {
    "unused load dropped": (load("%i") + RETURN, RETURN),
    "race removed": (
        ALLOC + loop("%c4", SCATTER, "parallel") + RETURN,
        ALLOC + loop("%c4", SCATTER) + RETURN,
    ),
    "snapshot taken": (SHARED + MAYBE + EXTRACT + LOADED, load("%c0") + MAYBE + LOADED),
    "copy expanded": (HALVES + COPY + RETURN, HALVES + BY_HAND + RETURN),
    "division guarded": (DIVIDE + RETURN, f"scf.if %b {{ {DIVIDE} }}\n" + RETURN),
    "poison refined": (
        ALLOC + store("%i", array="%a") + load("%j", array="%a") + LOADED,
        RETURN,
    ),
    "overflow flag dropped": (
        "%r = arith.addi %x, %x overflow<nsw> : i32\n" + LOADED,
        "%r = arith.addi %x, %x : i32\n" + LOADED,
    ),
}
"""Each of these is wrong the other way round."""

RIGHT_BOTH_WAYS = {
    "branch to select": (
        f"scf.if %b {{ {store('%c1')} }}\n" + RETURN,
        load("%c1") + "%s = arith.select %b, %x, %r : i32\n" + store("%c1", "%s") + RETURN,
    ),
    "call hoisted from both arms": (
        f"scf.if %b {{ {CALL.format('p', 'x')} }} else {{ {CALL.format('q', 'x')} }}\n" + RETURN,
        CALL.format("p", "x") + RETURN,
    ),
    "addresses": (ADDRESSES + LOADED, "%r = arith.extui %b : i1 to i32\n" + LOADED),
    "forwarded store": (store("%i") + load("%i") + LOADED, store("%i") + RETURN),
    "bounded loop": (
        SHORT + loop("%n", store("%k")) + RETURN,
        SHORT + loop("%n", store("%k"), "parallel") + RETURN,
    ),
    "free moved": (
        ALLOC + store("%c0", array="%a") + load("%c0", array="%a") + FREE + LOADED,
        ALLOC + FREE + RETURN,
    ),
}

WRONG = {
    **{f"{name}, reversed": pair[::-1] for name, pair in RIGHT.items()},
    "load moved past a store": (store("%i") + load("%j") + LOADED, load("%j") + store("%i") + LOADED),
    "guard dropped": (f"scf.if %b {{ {store('%c1')} }}\n" + RETURN, store("%c1") + RETURN),
    "one iteration short": (
        SHORT + loop("%n", store("%k")) + RETURN,
        SHORT.replace("%c4", "%c3") + loop("%n", store("%k")) + RETURN,
    ),
    "fixed race": (loop("%c4", store("%c0")) + RETURN, loop("%c4", store("%c0"), "parallel") + RETURN),
    "double free on one arm": (ALLOC + FREE + RETURN, ALLOC + f"scf.if %b {{ {FREE} }}\n" + FREE + RETURN),
    "use after free": (RETURN, ALLOC + FREE + store("%c0", array="%a") + RETURN),
    "argument freed": (RETURN, f"memref.dealloc %m : {T}\n" + RETURN),
    "out of bounds on one arm": (RETURN, f"scf.if %b {{ {load('%c4')} }}\n" + RETURN),
    "call dropped on one arm": (
        CALL.format("p", "x") + RETURN,
        f"scf.if %b {{ {CALL.format('p', 'x')} }}\n" + RETURN,
    ),
    "call operand": (CALL.format("p", "x") + RETURN, load("%c0") + CALL.format("p", "r") + RETURN),
    "load moved past a call": (
        f"func.call @fill(%m) : ({T}) -> ()\n" + load("%c0") + LOADED,
        load("%c0") + f"func.call @fill(%m) : ({T}) -> ()\n" + LOADED,
    ),
    "step may be zero": (RETURN, "scf.for %k = %c0 to %c0 step %i {\n}\n" + RETURN),
}


def assert_refuted(pair, leads):
    assert any(Search(pair).follow(lead, 20) for lead in leads)


@pytest.mark.parametrize("name", [*RIGHT, *RIGHT_BOTH_WAYS])
def test_right_pairs_are_proved(name):
    before, after = (RIGHT | RIGHT_BOTH_WAYS)[name]
    assert prove_exhaustively(lower(BUFFER, before, after), 20) == Proved()
    if name in RIGHT_BOTH_WAYS:
        assert prove_exhaustively(lower(BUFFER, after, before), 20) == Proved()


@pytest.mark.parametrize("name", WRONG)
def test_wrong_pairs_give_a_lead(name):
    pair = lower(BUFFER, *WRONG[name])
    result = prove_exhaustively(pair, 20)
    assert isinstance(result, Failed)
    assert_refuted(pair, result.leads)


def test_a_while_loop_is_unwound_until_z3_shows_that_it_ends():
    population = "%r = math.ctpop %x : i4\nreturn %r : i4"
    assert prove_exhaustively(lower("(%x: i4) -> i4", population, count_bits(7)), 20) == Proved()
    result = prove_exhaustively(lower("(%x: i4) -> i4", population, count_bits(3)), 20)
    assert [lead.values for lead in result.leads] == [{("arg0", ()): -1}]


def test_an_unbounded_loop_is_not_proved_and_the_search_says_so():
    pair = lower(BUFFER, loop("%i", store("%c0")) + RETURN, loop("%i", store("%c0") * 2) + RETURN)
    assert prove_exhaustively(pair, 20) == NotApplicable("a trip count or a size may exceed 66")
    with pytest.raises(StopIteration, match="at the static sizes; a trip count or a size may exceed 5"):
        next(bounded_leads(pair, 20))


def test_much_work_is_declined():
    body = "%n = arith.constant 1000000000 : index\n" + loop("%n", store("%c0")) + RETURN
    assert prove_exhaustively(lower(BUFFER, body, body), 1000) == NotApplicable("there is too much to unroll")


TWO = f"(%m: {T}, %a: {T}, %x: i32) -> i32"


@pytest.mark.parametrize(("written", "read"), [("%c0", "%c3"), ("%c3", "%c0"), ("%c1", "%c1")])
def test_every_overlap_of_two_arguments_is_tried(written, read):
    moved = (
        store(written) + load(read, array="%a") + LOADED,
        load(read, array="%a") + store(written) + LOADED,
    )
    pair = lower(TWO, *moved)
    assert_refuted(pair, prove_exhaustively(pair, 20).leads)
    assert prove_exhaustively(lower(TWO, *moved, "no-alias"), 20) == Proved()


def test_stores_of_one_value_commute_however_they_overlap():
    stores = [store("%c0"), store("%c2", array="%a")]
    swapped = ("".join(stores) + RETURN, "".join(stores[::-1]) + RETURN)
    assert prove_exhaustively(lower(TWO, *swapped), 20) == Proved()


def test_overlap_of_strided_arguments_is_covered_only_if_none_changes():
    strided = "memref<4xi32, strided<[?]>>"
    read = f"%r = memref.load %a[%c0] : {strided}\n"
    signature = TWO.replace(f"%a: {T}", f"%a: {strided}")
    assert (
        prove_exhaustively(lower(signature, load("%c0", "%u") + read + LOADED, read + LOADED), 20) == Proved()
    )
    moved = lower(signature, store("%c0") + read + LOADED, read + store("%c0") + LOADED)
    assert isinstance(prove_exhaustively(moved, 20), NotApplicable)


def test_placements_are_all_the_ways_to_overlap():
    pair = lower("(%a: memref<1xi32>, %b: memref<2xi32>, %c: memref<3xi32>)", "return", "return")
    shapes = {each.key: each.shape for each in pair.before.parameters}
    anywhere = (dict(zip(shapes, each, strict=True)) for each in itertools.product(range(12), repeat=3))
    found = [overlapping_pairs(each, shapes) for each in placements(pair, shapes, Solver(20, None))]
    assert sorted([(), *found]) == sorted({overlapping_pairs(each, shapes) for each in anywhere})


@pytest.mark.parametrize(
    ("body", "message", "line"),
    [
        (load("%c0") + store("%c4") + LOADED, "out-of-bounds", 3),
        (load("%i") + "%n = arith.addi %i, %c4 : index\n" + store("%n") + LOADED, "out-of-bounds", 4),
        (f"memref.dealloc %m : {T}\n" + ALLOC + load("%i", array="%a") + LOADED, "uninitialised", 5),
    ],
)
def test_a_proof_about_nothing_is_reported(body, message, line):
    result = prove_exhaustively(lower(BUFFER, body, RETURN), 20)
    assert isinstance(result, UndefinedSource)
    assert (message in result.message, result.origin.line) == (True, line)


DYNAMIC = "(%t: tensor<?xi32>) -> i32"
LAST = """%n = tensor.dim %t, %c0 : tensor<?xi32>
    %last = arith.subi %n, %c1 : index
    %r = tensor.extract %t[%last] : tensor<?xi32>
"""


def test_dynamic_sizes_are_proved_only_where_they_are_pinned():
    third = "%r = tensor.extract %t[%c2] : tensor<?xi32>\n" + LOADED
    cast = "%fixed = tensor.cast %t : tensor<?xi32> to tensor<3xi32>\n"
    assert prove_exhaustively(lower(DYNAMIC, cast + LAST + LOADED, third), 20) == Proved()
    assert prove_exhaustively(lower(DYNAMIC, LAST + LOADED, third, where="dim(arg0, 0) == 3"), 20) == Proved()
    assert isinstance(prove_exhaustively(lower(DYNAMIC, LAST + LOADED, third), 20), NotApplicable)
    constant = "%r = arith.constant 0 : i32\n" + LOADED
    empty = lower(DYNAMIC, cast.replace("3x", "0x") + constant, constant)
    assert isinstance(prove_exhaustively(empty, 20), UndefinedSource)


def test_the_bounded_search_finds_one_value_at_a_dynamic_size():
    rare = """%magic = arith.constant 48611 : i32
    %hit = arith.cmpi eq, %r, %magic : i32
    %off = arith.extui %hit : i1 to i32
    %s = arith.addi %r, %off : i32
    return %s : i32"""
    pair = lower(DYNAMIC, LAST + LOADED, LAST + rare)
    lead = next(bounded_leads(pair, 20))
    assert (lead.sizes, lead.values) == ({("arg0", 0): 1}, {("arg0", (0,)): 48611})
    assert_refuted(pair, [lead])
