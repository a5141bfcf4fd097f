import re
import subprocess
from pathlib import Path

import pytest

from verifier import Program, Verdict, audit_inplace

T, M = "tensor<8xf32>", "memref<8xf32>"
ACCESS = '{bufferization.access = "read-write"}'


def marked(text):
    """`<t f n>` stands for an annotation."""
    words = {"t": '"true"', "f": '"false"', "n": '"none"'}

    def annotation(match):
        return f"{{__inplace_operands_attr__ = [{', '.join(words[each] for each in match[1].split())}]}}"

    return re.sub(r"<([tfn](?: [tfn])*)>", annotation, text)


def function(body, results=T):
    return marked(f"""func.func @f(%a: {T} {ACCESS}, %b: {T} {ACCESS}, %x: f32, %n: index) -> ({results}) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {body}
    }}""")


BROADCAST = marked(f"""func.func @f(%m: tensor<7x4xf32> {ACCESS}) -> tensor<7x4xf32> {{
  %row = tensor.extract_slice %m[0, 0] [1, 4] [1, 1] <f> : tensor<7x4xf32> to tensor<4xf32>
  %r = linalg.generic {{indexing_maps = [affine_map<(r, c) -> (c)>, affine_map<(r, c) -> (r, c)>],
      iterator_types = ["parallel", "parallel"]}}
      ins(%row : tensor<4xf32>) outs(%m : tensor<7x4xf32>) attrs = <t t> {{
  ^bb0(%first: f32, %v: f32):
    %d = arith.subf %v, %first : f32
    linalg.yield %d : f32
  }} -> tensor<7x4xf32>
  return <t> %r : tensor<7x4xf32>
}}""")

NEEDED = {
    "old value read": function(
        f"%u = tensor.insert %x into %a[%c0] <n f n> : {T}\n return <t t> %u, %a : {T}, {T}", f"{T}, {T}"
    ),
    "read-only argument": function(
        f"%u = tensor.insert %x into %a[%c0] <n f n> : {T}\n return <t> %u : {T}"
    ).replace(ACCESS, "{bufferization.writable = false}"),
    "constant": function(f"""%k = arith.constant dense<1.0> : {T}
        %u = tensor.insert %x into %k[%c0] <n f n> : {T}\n return <t> %u : {T}"""),
    "through a reshape": function(
        f"""%w = tensor.expand_shape %a [[0, 1]] output_shape [2, 4] <t> : {T} into tensor<2x4xf32>
        %v = tensor.extract_slice %w[0, 0] [2, 4] [1, 1] <t> : tensor<2x4xf32> to tensor<2x4xf32>
        %flat = tensor.collapse_shape %v [[0, 1]] <f> : tensor<2x4xf32> into {T}
        %u = tensor.insert %x into %flat[%c1] <n t n> : {T}\n return <t t> %u, %a : {T}, {T}""",
        f"{T}, {T}",
    ),
    "loop reads its initial value": function(f"""
        %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %a) -> ({T}) {{
          %before = arith.subi %i, %c1 : index
          %v = tensor.extract %a[%before] <t n> : {T}
          %u = tensor.insert %v into %t[%i] <n t n> : {T}
          scf.yield <t> %u : {T}
        }} <n n n f>
        return <t> %r : {T}"""),
    "branch": function(
        f"""%big = arith.cmpi sgt, %n, %c1 : index
        %r = scf.if %big -> {T} {{ scf.yield <t> %a : {T} }} else {{ scf.yield <f> %b : {T} }}
        %u = tensor.insert %x into %r[%c0] <n t n> : {T}\n return <t t> %u, %b : {T}, {T}""",
        f"{T}, {T}",
    ),
    "materialized": function(
        f"""%u = bufferization.materialize_in_destination %a in %b <t f> : ({T}, {T}) -> {T}
        return <t t> %u, %b : {T}, {T}""",
        f"{T}, {T}",
    ),
    "external callee": f"func.func private @g({T})\n"
    + function(f"func.call @g(%a) <f> : ({T}) -> ()\n return <t> %a : {T}"),
    "broadcast": BROADCAST,
}


def audited(text, **settings):
    audit = audit_inplace(Program(text), **settings)
    return audit, audit.buffers.functions[0].findings if audit.buffers.functions else None


@pytest.mark.parametrize("name", NEEDED)
def test_a_needed_copy(name):
    audit, found = audited(NEEDED[name])
    assert audit.verdict is Verdict.PROVED, str(audit)
    assert [each.status for each in found.out_of_place] == ["needed"]
    audit, _ = audited(NEEDED[name].replace('"false"', '"true"'))
    assert audit.verdict is Verdict.REFUTED, str(audit)


def test_a_refutation_names_the_clobbered_read_and_replays(prove):
    ran = prove("inplace", "f.mlir", "--save", "found", f=BROADCAST.replace('"false"', '"true"'))
    assert ran.status == 1
    assert "(d0 = 1, d1 = 0) reads %m[0, 0]" in ran.out
    assert not Path("found/f/reproducer.mlir").exists()
    assert prove("replay", "found/f").status == 1
    Path("found/f/after.mlir").write_text(BROADCAST)
    assert prove("replay", "found/f").status == 0


TILED = function(f"""%r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %a) -> ({T}) {{
      %v = tensor.extract %a[%i] <t n> : {T}
      %w = arith.mulf %v, %x : f32
      %u = tensor.insert %w into %t[%i] <n t n> : {T}
      scf.yield <t> %u : {T}
    }} <n n n f>
    return <t> %r : {T}""")


def test_a_copy_is_needless_if_no_cell_is_read_after_it_is_overwritten():
    (copy,) = audited(TILED)[1].out_of_place
    assert (copy.op.name, copy.status, copy.bytes) == ("scf.for", "needless", 32)


def test_an_argument_is_not_offered_unless_function_boundaries_were_analysed():
    assert audited(TILED.replace(ACCESS, ""))[1].out_of_place[0].status == "needed"


def test_copies_that_are_needless_are_so_together():
    text = function(
        f"""%u = tensor.insert %x into %a[%c0] <n f n> : {T}
        %v = tensor.insert %x into %a[%c1] <n f n> : {T}\n return <t t> %u, %v : {T}, {T}""",
        f"{T}, {T}",
    )
    assert [each.status for each in audited(text)[1].out_of_place] == ["needed", "needless"]


def test_a_caller_may_need_the_copy():
    caller = marked(f"""func.func @main(%a: {T} {ACCESS}, %x: f32, %n: index) -> ({T}, {T}) {{
      %r = func.call @f(%a, %a, %x, %n) <t t n n> : ({T}, {T}, f32, index) -> {T}
      return <t t> %r, %a : {T}, {T}
    }}""")
    audit, found = audited(f"{TILED}\n{caller}")
    assert (audit.verdict, found.out_of_place[0].status) == (Verdict.PROVED, "needed")
    clobbering = caller.replace("return", marked(f"%u = tensor.insert %x into %a[%n] <n t n> : {T}\n return"))
    audit, found = audited(f"{TILED}\n{clobbering}")
    assert (audit.verdict, found.out_of_place[0].status) == (Verdict.REFUTED, "unknown")


def test_a_loop_copies_a_yielded_buffer_that_is_not_its_own():
    text = function(
        f"""%r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %a) -> ({T}) {{
          scf.yield <t> %b : {T}
        }} <n n n t>
        %u = tensor.insert %x into %r[%c0] <n t n> : {T}\n return <t t> %u, %b : {T}, {T}""",
        f"{T}, {T}",
    )
    assert audited(text, where="arg3 == 2")[0].verdict is Verdict.PROVED


def test_what_is_not_modelled_is_unknown():
    for op in (f"arith.negf %a <t> : {T}", f'"our.op"(%a) <t> : ({T}) -> {T}', f"arith.negf %a : {T}"):
        audit, _ = audited(function(f"%u = {op}\n return <t> %u : {T}"))
        assert (audit.exit_status, audit.decisions.functions[0].reason) == (3, "unsupported")
    assert audited(function(f"%u = arith.negf %a <f> : {T}\n return <t> %u : {T}"))[0].exit_status == 0


def test_older_releases_do_not_mark_the_return():
    assert audited(TILED.replace(marked("return <t>"), "return"))[0].verdict is Verdict.PROVED


def test_a_malformed_annotation_is_an_error(prove):
    ran = prove("inplace", "f.mlir", f=function(f"return <t t> %a : {T}"))
    assert ran.status == 2 and "for each tensor operand" in ran.out


@pytest.mark.parametrize("name", [each for each in NEEDED if each != "materialized"])
def test_the_real_bufferizers_decisions_are_proved(opt, name):
    plain = re.sub(r"(attrs = )?\{__inplace_operands_attr__.*?\}|" + re.escape(ACCESS), "", NEEDED[name])
    flag = "--one-shot-bufferize=bufferize-function-boundaries test-analysis-only"
    decided = subprocess.run([opt, flag], input=plain, text=True, capture_output=True, check=True).stdout
    audit, found = audited(decided)
    assert audit.verdict is Verdict.PROVED, str(audit)
    assert "needed" in [each.status for each in found.out_of_place]


def listing(body, results="", **settings):
    audit, found = audited(
        f"""memref.global "private" @g : {M}
        func.func @f(%a: {M}, %b: {M}, %c: i1, %x: f32) -> ({results}) {{
          %t = memref.alloc() : {M}
          {body}
        }}""",
        **settings,
    )
    assert (audit.verdict, audit.exit_status) == (None, 0), str(audit)
    return found


def copy(source, target):
    return f"memref.copy %{source}, %{target} : {M} to {M}\n"


@pytest.mark.parametrize(
    ("body", "needless"),
    [
        (copy("a", "t") + copy("t", "b"), [None, None]),
        (copy("a", "a"), ["onto-itself"]),
        (copy("a", "t") + copy("t", "a"), [None, "already-there"]),
        (copy("a", "t") + copy("b", "t") + copy("t", "a"), ["never-read", None, None]),
        (copy("a", "t") + f"affine.store %x, %b[0] : {M}\n" + copy("t", "a"), [None, None]),
        (copy("a", "t") + f"scf.if %c {{ {copy('b', 't')} }}\n" + copy("t", "a"), [None, None, None]),
    ],
)
def test_copies_that_change_nothing(body, needless):
    assert [each.needless for each in listing(body + "return").copies] == needless


@pytest.mark.parametrize(
    ("body", "fate"),
    [
        (f"memref.dealloc %t : {M}", "freed"),
        (f"scf.if %c {{ memref.dealloc %t : {M} }}", "leaks"),
        (f"scf.if %c {{ memref.dealloc %t : {M} }} else {{ memref.dealloc %t : {M} }}", "freed"),
        (
            f"""%v = affine.load %a[0] : {M}
            %low = arith.cmpf olt, %v, %x : f32
            scf.if %low {{ memref.dealloc %t : {M} }}""",
            "may-leak",
        ),
    ],
)
def test_the_fate_of_an_allocation(body, fate):
    (made,) = listing(f"{body}\n return").allocations
    assert (made.fate, made.bytes) == (fate, 32)


def test_where_results_lie():
    found = listing(
        f"""%g = memref.get_global @g : {M}
        %u = memref.alloc() : {M}
        %either = arith.select %c, %a, %u : {M}
        return %t, %g, %either, %u : {M}, {M}, {M}, {M}""",
        ", ".join([M] * 4),
    )
    shares = [set(each.shares) for each in found.results]
    assert shares == [set(), {"global @g"}, {"argument %a", "result 3"}, {"result 2"}]
    assert [each.fate for each in found.allocations] == ["returned", "returned"]
