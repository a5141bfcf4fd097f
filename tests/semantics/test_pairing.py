"""Which functions need a proof, and how their signatures are matched."""

import pytest

from semantics.core.program import Fault, Passing, UnsupportedError
from semantics.errors import InputError
from semantics.pairing import TOP_LEVEL, Status, pair_functions
from semantics.source import read_source
from tests.semantics.scalar_runs import outcome


def pairs(before, after):
    return {each.name: each for each in pair_functions(read_source(before, "b"), read_source(after, "a"))}


def statuses(before, after):
    return {name: pair.status for name, pair in pairs(before, after).items()}


RICH = """#map = affine_map<(d0) -> (d0 + 1)>
!thing = !my.thing<#map>
module attributes {my.layout = "little"} {
memref.global "private" constant @table : memref<2xi8> = dense_resource<blob>
my.kernel @kernel(%k: i8) { my.use %k, 11 }
func.func private @leaf(%v: i8) -> i8 {
  %two = arith.constant 22 : i8
  return %two : i8
}
func.func private @middle(%v: i8) -> i8 {
  %r = call @leaf(%v) : (i8) -> i8
  return %r : i8
}
func.func @f(%a: i8, %b: i8 {my.note = 33}, %t: !thing) -> i8 {
  %g = memref.get_global @table : memref<2xi8>
  %zero = arith.constant 0.0 : f32
  %r = call @middle(%a) : (i8) -> i8
  my.loop %i = %a to %b {
    %x = my.step %i, %r : i8
    my.launch @kernel(%x)
  }
  %d = arith.subi %r, %b : i8
  return %d : i8
}
}
{-# dialect_resources: { builtin: { blob: "0x010000000304" } } #-}"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("%a", "%arg0"),
        ("%x", "%7"),
        ("#map", "#other"),
        ("blob", "blob2"),
        ("%r : i8\n", "%r : i8 loc(unknown) // c\n"),
        ("0.0 ", "0x0 "),
    ],
)
def test_names_locations_and_spellings_do_not_count(old, new):
    assert statuses(RICH, RICH.replace(old, new))["f"] is Status.IDENTICAL


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("d0 + 1", "d0 + 2"),
        ('"little"', '"big"'),
        ("0304", "0305"),
        ("constant @table", "@table"),
        ("11", "12"),
        ("22", "23"),
        ("33", "34"),
        ("0.0 ", "-0.0 "),
        ("%a to %b", "%b to %a"),
        ("%i, %r", "%r, %i"),
        ("@kernel(%x)", "@kernel(%i)"),
        ("subi %r, %b", "subi %b, %r"),
        ("%r, %b :", "%r, %b overflow<nsw> :"),
    ],
)
def test_anything_that_a_function_refers_to_counts(old, new):
    assert statuses(RICH, RICH.replace(old, new))["f"] is Status.CHANGED


def test_an_unknown_op_may_use_a_value_defined_further_down():
    text = """func.func @f() {{
      cf.br ^second
    ^first:
      my.scope {{ my.use {} }}
      return
    ^second:
      %one = arith.constant 1 : i8
      %two = arith.constant 2 : i8
      cf.br ^first
    }}"""
    assert statuses(text.format("%one"), text.format("%two")) == {"f": Status.CHANGED}


def function(name, body="", visibility=""):
    return f"func.func {visibility} @{name}() {{\n{body}\nreturn\n}}\n"


def test_statuses():
    calls = (
        "call @called() : () -> ()\ncall @inlined() : () -> ()\ncall @escapes() : () -> ()\nmy.take @escapes"
    )
    private = {"called": "", "escapes": "", "uncalled": "", "cycle": "call @cycle() : () -> ()\n"}
    before = (
        function("main", calls) + function("gone") + function("same") + function("inlined", "", "private")
    )
    before += "".join(function(name, body, "private") for name, body in private.items())
    after = function("main") + function("same")
    after += "".join(function(name, body + "my.op", "private") for name, body in private.items())
    assert statuses(before, after) == {
        "main": Status.CHANGED,
        "gone": Status.MISSING_PUBLIC,
        "same": Status.IDENTICAL,
        "inlined": Status.MISSING_PRIVATE,
        "called": Status.CHECKED_THROUGH_CALLERS,
        "escapes": Status.CHANGED,
        "uncalled": Status.CHANGED,
        "cycle": Status.CHANGED,
    }


def test_wrapping_modules_and_transform_scripts_do_not_count():
    script = "module attributes {transform.with_named_sequence} { transform.named_sequence @s() {} }"
    assert statuses(f"module {{ {function('f')} }}\n{script}", function("f")) == {"f": Status.IDENTICAL}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("llvm.func @g() { llvm.return }", "llvm.func @g() { llvm.unreachable }"),
        ("%c = arith.constant 1 : i8", ""),
        ("", "module @m { my.op }"),
        (
            'memref.global "private" @g : memref<i8> = dense<1>',
            'memref.global "private" @g : memref<i8> = dense<2>',
        ),
    ],
)
def test_a_change_outside_functions_is_reported(before, after):
    assert TOP_LEVEL not in pairs(function("f") + before, function("f") + before)
    with pytest.raises(UnsupportedError, match="outside any"):
        pairs(function("f") + before, function("f") + after)[TOP_LEVEL].lower()


def test_both_sides_get_the_globals_that_either_uses():
    declared = "memref.global @g : memref<i8>\nmemref.global @h : memref<2xi8>\n"
    before = declared + function("f", "%g = memref.get_global @h : memref<2xi8>")
    after = f"module @named {{ {declared}{function('f', '%g = memref.get_global @g : memref<i8>')} }}"
    pair = pairs(before, after)["f"].lower()
    assert [[each.key for each in side.parameters] for side in (pair.before, pair.after)] == [
        ["@g", "@h"]
    ] * 2


def filling(kind, size, parameters, results, returned, extra=""):
    type = f"{kind}<{size}xi8>"
    arrow = f"-> {type}" if kind == "tensor" else ""
    return f"""func.func @f(%v: i8, %a: {type}, %b: {type}{parameters}) -> ({results}) {{
      {"%r = " if arrow else ""}linalg.fill ins(%v : i8) outs(%b : {type}) {arrow}
      {extra}
      return {returned}
    }}"""


@pytest.mark.parametrize("size", ["2", "?"])
@pytest.mark.parametrize("delivery", ["returned", "dropped", "out"])
def test_results_of_a_bufferized_signature(size, delivery):
    tensor, memref = f"tensor<{size}xi8>", f"memref<{size}xi8>"
    before = filling("tensor", size, "", f"{tensor}, i8", f"%r, %v : {tensor}, i8")
    after = {
        "returned": filling("memref", size, "", f"{memref}, i8", f"%b, %v : {memref}, i8"),
        "dropped": filling("memref", size, "", "i8", "%v : i8"),
        "out": filling(
            "memref", size, f", %o: {memref}", "i8", "%v : i8", f"memref.copy %b, %o : {memref} to {memref}"
        ),
    }[delivery]
    pair = pairs(before, after)["f"].lower()
    assert pair.after.result_passing == (Passing.MEMREF, Passing.SCALAR)
    assert outcome(pair.before, 7, [1, 2], [3, 4]) == outcome(pair.after, 7, [1, 2], [3, 4]) == [[7, 7], 7]


def takes(*types):
    return f"func.func @f({', '.join(f'%a{at}: {type}' for at, type in enumerate(types))}) {{ return }}"


def test_after_requires_the_sizes_that_it_adds():
    pair = pairs(takes("tensor<?xi8>"), takes("tensor<2xi8>"))["f"].lower()
    assert [outcome(pair.after, [1, 2]), outcome(pair.after, [1])] == [[], Fault.SIZE_MISMATCH]


def test_after_requires_the_layout_that_it_adds():
    pair = pairs(takes("memref<2xi8, strided<[3]>>"), takes("memref<2xi8>"))["f"].lower()
    assert outcome(pair.after, [1, 2]) == Fault.LAYOUT_MISMATCH


@pytest.mark.parametrize("after", [takes(), takes("i16"), takes("i8", "i8")])
def test_other_changes_of_signature_are_unsupported(after):
    with pytest.raises(UnsupportedError):
        pairs(takes("i8"), after)["f"].lower()


WHERE = pairs(takes("tensor<?x2xi8>", "i8"), takes("memref<?x2xi8>", "i8"))["f"]


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("dim(arg0, 0) % 3 == 0", True),
        ("dim(arg0, 0) * dim(arg0, 1) // 4 != 1", False),
        ("-3 < arg1 <= min(-2, 5)", True),
        ("not (arg1 >= 0 or dim(arg0, 0) - 1 > 2) and arg1 + 2 == 0", True),
    ],
)
def test_where(condition, holds):
    assert outcome(WHERE.lower(condition).before, [[1, 2]] * 3, -2) == ([] if holds else Fault.EXCLUDED)


@pytest.mark.parametrize(
    "condition",
    [
        "arg1 >",
        "arg1",
        "arg2 > 0",
        "arg0 > 0",
        "dim(arg0, 2) > 0",
        "arg1 % 0 == 0",
        "open('x') > 0",
        "(" * 999,
    ],
)
def test_invalid_where(condition):
    with pytest.raises(InputError, match="--where:1:"):
        WHERE.lower(condition)


@pytest.mark.parametrize("side", ["before", "after"])
def test_what_is_unsupported_names_its_side(side):
    texts = dict.fromkeys(["before", "after"], "func.func @f() {\nreturn\n}")
    texts[side] = "func.func @f() {\n%n = vector.vscale\nreturn\n}"
    with pytest.raises(UnsupportedError) as caught:
        pairs(*texts.values())["f"].lower()
    assert (caught.value.side, caught.value.origin.line) == (side, 2)


UNRANKED = """func.func @f(%u: memref<*xi8>, %i: index) -> i8 {
  %m = memref.cast %u : memref<*xi8> to memref<?xi8>
  %r = memref.load %m[%i] : memref<?xi8>
  return %r : i8
}"""


def test_an_unranked_argument_has_the_rank_that_it_is_cast_to():
    after = UNRANKED.replace("<?xi8>", "<?x?xi8>").replace("[%i]", "[%i, %i]")
    pair = pairs(UNRANKED, after)["f"].lower()
    assert pair.before.parameters[0].strides == (None,)
    assert outcome(pair.before, [4, 5], 1) == 5
    assert outcome(pair.after, [4, 5], 1) is Fault.SIZE_MISMATCH


def test_a_cast_that_may_not_run_does_not_fix_the_rank():
    text = """func.func @f(%u: tensor<*xi8>, %c: i1) {
      scf.if %c {
        %t = tensor.cast %u : tensor<*xi8> to tensor<?xi8>
      }
      return
    }"""
    with pytest.raises(UnsupportedError, match="rank"):
        pairs(text, text.replace("?", "2"))["f"].lower()
