import shutil
import subprocess
import sys

import pytest

from verifier import Program, find_dependences

V = "memref<?xf32>"


def two_loops(subscript="%i", between=""):
    return f"""func.func @f(%in: {V}, %tmp: {V}, %out: {V}, %n: index) {{
      affine.for %i = 0 to %n {{
        %x = affine.load %in[%i] : {V}
        affine.store %x, %tmp[%i] : {V}
      }}
      {between}
      affine.for %i = 0 to %n {{
        %t = affine.load %tmp[{subscript}] : {V}
        affine.store %t, %out[%i] : {V}
      }}
      return
    }}"""


def in_loop(arguments, body, head="scf.for %i = %c0 to %n step %c1"):
    return f"""func.func private @log(f32)
    func.func @f(%n: index, %x: f32, {arguments}) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {head} {{
        {body}
      }}
      return
    }}"""


def findings(text, **settings):
    analysis = find_dependences(Program(text), **settings)
    assert analysis.exit_status == 0, str(analysis)
    return analysis.functions[0].findings


def test_a_fusion_that_rests_on_no_alias_says_so(prove):
    assert "fuse: yes, given no-alias" in prove("deps", "f.mlir", "--assume", "no-alias", f=two_loops()).out
    ran = prove("deps", "f.mlir")
    assert "fuse: no, as arguments may overlap; yes with --assume no-alias" in ran.out
    assert "if %in and %out overlap, approximate" in ran.out


def test_reading_ahead_forbids_fusion(prove):
    ran = prove("deps", "f.mlir", "--assume", "no-alias", "--json", f=two_loops("%i + 1"))
    (fusion,) = ran.json["functions"][0]["fusions"]
    witness = fusion["answer"]["witness"]
    assert (ran.status, fusion["answer"]["legal"], fusion["depth"]) == (0, False, 0)
    assert [witness[each]["iteration"] for each in ("first", "second")] == [[["%i", 1]], [["%i", 0]]]
    assert witness["first"]["cell"] == witness["second"]["cell"] == [1]
    assert dict(witness["symbols"])["arg3"] >= 2


def test_where_narrows_the_sizes():
    (fusion,) = findings(two_loops("%n - %i - 1"), assume="no-alias").fusions
    assert not fusion.answer.legal
    (fusion,) = findings(two_loops("%n - %i - 1"), assume="no-alias", where="arg3 <= 1").fusions
    assert fusion.answer.legal


def test_an_access_between_two_nests_parts_them():
    assert not findings(two_loops(between=f"%y = affine.load %tmp[0] : {V}"), assume="no-alias").fusions


def test_a_consumer_that_needs_the_producers_sum_cannot_be_fused():
    text = """func.func @f(%a: memref<8xf32>, %x: f32) {
      %sum = affine.for %i = 0 to 8 iter_args(%s = %x) -> f32 {
        affine.store %x, %a[%i] : memref<8xf32>
        %t = arith.addf %s, %x : f32
        affine.yield %t : f32
      }
      %twice = arith.addf %sum, %sum : f32
      affine.for %i = 0 to 8 {
        %v = affine.load %a[%i] : memref<8xf32>
        %w = arith.divf %v, %twice : f32
        affine.store %w, %a[%i] : memref<8xf32>
      }
      return
    }"""
    found = findings(text)
    assert found.fusions[0].answer.witness.first.buffer == "%sum"
    assert found.nests[0].loops[0].parallel.witness.first.buffer == "%s"
    assert found.nests[1].loops[0].parallel.legal


def test_linalg_on_memrefs():
    m = "memref<?x?xf32>"
    found = findings(
        f"""func.func @f(%a: {m}, %b: {m}, %c: {m}, %x: f32) {{
      linalg.fill ins(%x : f32) outs(%c : {m})
      linalg.matmul ins(%a, %b : {m}, {m}) outs(%c : {m})
      return
    }}""",
        assume="no-alias",
    )
    matmul = found.nests[1]
    assert [each.parallel.legal for each in matmul.loops] == [True, True, False]
    assert matmul.tiling.legal
    assert found.fusions[0].depth == 2
    assert ("flow", 3, 3, (0, 0, 1)) in [
        (d.kind, d.source.line, d.sink.line, d.distance) for d in found.dependences
    ]


@pytest.mark.parametrize(
    "body",
    [
        f"%j = memref.load %at[%i] : memref<?xindex>\n memref.store %x, %a[%j] : {V}",
        f"""%j = memref.load %at[%i] : memref<?xindex>
        %hit = arith.cmpi eq, %j, %c0 : index
        scf.if %hit {{ memref.store %x, %a[%c0] : {V} }}""",
    ],
)
def test_what_depends_on_data_is_approximate(body):
    found = findings(in_loop(f"%a: {V}, %at: memref<?xindex>", body), assume="no-alias")
    assert [(each.kind, each.approximate) for each in found.dependences] == [("output", True)]
    answer = found.nests[0].loops[0].parallel
    assert (answer.legal, answer.approximate) == (False, True)


@pytest.mark.parametrize(
    ("body", "parallel"),
    [
        ("func.call @log(%x) : (f32) -> ()", False),
        (
            """%t = memref.alloc() : memref<f32>
            memref.store %x, %t[] : memref<f32>
            memref.dealloc %t : memref<f32>""",
            True,
        ),
        (
            f"""%v = memref.load %a[%i] : {V}
            %next = arith.addi %i, %c1 : index
            %last = arith.cmpi eq, %next, %n : index
            scf.if %last {{ memref.dealloc %a : {V} }}""",
            False,
        ),
    ],
)
def test_calls_and_frees_keep_their_order(body, parallel):
    assert findings(in_loop(f"%a: {V}", body)).nests[0].loops[0].parallel.legal == parallel


@pytest.mark.parametrize("bound", ["%n", "%c2"])
def test_a_loop_that_is_declared_parallel_is_not_taken_at_its_word(bound):
    head = f"%c2 = arith.constant 2 : index\n scf.parallel (%i) = (%c0) to ({bound}) step (%c1)"
    found = findings(in_loop(f"%a: {V}", f"memref.store %x, %a[%c0] : {V}", head))
    assert found.nests[0].loops[0].parallel.witness.second.iteration == (("%i", 1),)
    assert "dim(arg2, 0)" in found.defined_on


def test_the_callers_process_stays_light():
    script = f"""import sys, verifier
program = verifier.Program({two_loops()!r})
assert "fuse" in str(verifier.find_dependences(program)) and verifier.audit_inplace(program).to_json()
print(sorted({{"numpy", "lark", "islpy", "z3"}} & set(sys.modules)))"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_graphviz_keeps_names_as_text(prove):
    ran = prove("deps", "f.mlir", "--dot", f=two_loops().replace("@f(", '@"a\\22 -> b"('))
    assert ran.out.startswith("digraph") and 'label="@a\\" -> b";' in ran.out
    assert "style=dashed" in ran.out and "style=solid" in ran.out
    if dot := shutil.which("dot"):
        subprocess.run([dot, "-Tsvg"], input=ran.out.encode(), check=True, capture_output=True)


def test_one_function_without_an_answer_does_not_cost_the_others(prove):
    recursive = "func.func @again() {\n func.call @again() : () -> ()\n return\n}\n"
    ran = prove("deps", "f.mlir", "--json", f=recursive + two_loops())
    assert ran.status == 3
    assert [each["status"] for each in ran.json["functions"]] == ["unknown", "analysed"]


@pytest.mark.parametrize("command", ["deps", "inplace"])
@pytest.mark.parametrize("text", ["func.func @f( {", "func.func private @f()", None])
def test_bad_input_is_an_error(prove, command, text):
    ran = prove(command, "f.mlir", "--json", **({"f": text} if text else {}))
    assert (ran.status, ran.json["verdict"]) == (2, "error")
    assert ran.json["error"]["reason"] != "internal"
