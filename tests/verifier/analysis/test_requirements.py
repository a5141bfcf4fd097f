from pathlib import Path

import pytest

from verifier import Program, UserError, Verdict, check

T, M = "tensor<?xi32>", "memref<?xi32>"
IDENTITY = f"func.func @f(%a: {T}, %n: index) -> {T} {{ return %a : {T} }}"


def bufferized(body, result="%a"):
    return f"""func.func @f(%a: {M}, %n: index) -> {M} {{
      %c0 = arith.constant 0 : index
      %size = memref.dim %a, %c0 : {M}
      {body}
      return {result} : {M}
    }}"""


def when(condition, then):
    return f"""%k = arith.constant {condition} : index
      %hit = arith.cmpi eq, %n, %k : index
      scf.if %hit {{ {then} }}"""


COPY = f"%t = memref.alloc(%size) : {M}\n memref.copy %a, %t : {M} to {M}\n"
CLEAR = f"%zero = arith.constant 0 : i32\n linalg.fill ins(%zero : i32) outs(%a : {M})"
VIEW, FRESH = bufferized(""), bufferized(COPY, "%t")

CASES = [
    ("fresh-results", FRESH, VIEW),
    ("no-new-allocations", VIEW, bufferized(when(4099, "%t = memref.alloca() : memref<i32>"))),
    ("no-leaks", bufferized(f"{COPY} memref.dealloc %t : {M}"), bufferized(when(4099, COPY))),
    (
        "arguments-unchanged",
        bufferized(f"{COPY} {CLEAR}\n memref.copy %t, %a : {M} to {M}"),
        bufferized(COPY + when(4099, CLEAR), "%t"),
    ),
]


@pytest.mark.parametrize(("requirement", "meeting", "breaking"), CASES)
def test_a_requirement_is_proved_or_refuted_and_replayed(prove, requirement, meeting, breaking):
    files = {"before": IDENTITY, "good": meeting, "bad": breaking}
    assert prove("check", "before.mlir", "bad.mlir", **files).status == 0
    assert prove("check", "before.mlir", "good.mlir", "--require", requirement).status == 0
    ran = prove("check", "before.mlir", "bad.mlir", "--require", requirement, "--json", "--save", "found")
    assert ran.verdicts == {"f": ("refuted", requirement)}
    assert ran.json["functions"][0]["counterexample"]["fault"]["place"]["line"] > 3
    replayed = prove("replay", "found/f")
    assert replayed.status == 1 and f"{requirement} is broken" in replayed.out
    Path("found/f/after.mlir").write_text(meeting)
    assert prove("replay", "found/f").status == 0


def test_what_is_neither_shown_nor_broken_is_unknown():
    # An integer never converts to NaN, so the buffer is always freed.
    text = """func.func @f(%a: memref<i32>) {
      %t = memref.alloc() : memref<i32>
      %v = memref.load %a[] : memref<i32>
      %real = arith.sitofp %v : i32 to f32
      %always = arith.cmpf ord, %real, %real : f32
      scf.if %always { memref.dealloc %t : memref<i32> }
      return
    }"""
    (function,) = check(Program(text), Program(text), require="no-leaks").functions
    assert (function.verdict, function.reason, function.gap.line) == (Verdict.UNKNOWN, "no-leaks", 2)


def test_wrong_values_are_still_refuted():
    (function,) = check(Program(IDENTITY), Program(bufferized(CLEAR)), require="no-leaks").functions
    assert function.reason == "value"


def test_an_unchanged_function_has_to_meet_requirements_too():
    assert check(Program(VIEW), Program(VIEW), require="fresh-results").verdict is Verdict.REFUTED
    assert (
        check(Program(FRESH), Program(FRESH), require="fresh-results,no-new-allocations").status
        == "unchanged"
    )


def test_an_empty_tensor_pays_for_its_buffer():
    before = f"""func.func @f(%a: {T}, %n: index) -> {T} {{
      %c0 = arith.constant 0 : index
      %size = tensor.dim %a, %c0 : {T}
      %e = tensor.empty(%size) : {T}
      %r = linalg.copy ins(%a : {T}) outs(%e : {T}) -> {T}
      return %r : {T}
    }}"""
    assert check(Program(before), Program(FRESH), require="no-new-allocations").verdict is Verdict.PROVED
    assert check(Program(IDENTITY), Program(FRESH), require="no-new-allocations").verdict is Verdict.REFUTED


def test_hoisting_out_of_a_loop_that_may_not_run_allocates_more():
    def allocating(inside, outside):
        return Program(
            f"func.func @f(%n: index) {{ {outside}\n affine.for %i = 0 to %n {{ {inside} }}\n return }}"
        )

    scratch = "%t = memref.alloca() : memref<i32>"
    pair = allocating(scratch, ""), allocating("", scratch)
    assert check(*pair, require="no-new-allocations").verdict is Verdict.REFUTED
    assert check(*pair, require="no-new-allocations", where="arg0 >= 1").verdict is Verdict.PROVED


def test_two_results_in_one_buffer_are_not_fresh():
    text = f"""func.func @f(%n: index) -> ({M}, {M}) {{
      %t = memref.alloc(%n) : {M}
      return %t, %t : {M}, {M}
    }}"""
    (function,) = check(Program(text), Program(text), require="fresh-results").functions
    assert "results 0 and 1" in function.counterexample.summary


def test_an_unknown_requirement_is_refused():
    with pytest.raises(UserError, match="choose from fresh-results"):
        check(Program(VIEW), Program(VIEW), require="fresh")


def test_each_pass_is_spared_the_requirements_of_the_whole(prove, opt):
    flags = ["--", "--one-shot-bufferize=bufferize-function-boundaries", "--cse"]
    ran = prove(
        "pass", "f.mlir", "--opt", opt, "--each", "--require", "fresh-results", "--json", *flags, f=IDENTITY
    )
    assert ran.verdicts == {"f": ("refuted", "fresh-results")}
    assert ran.json["first_bad_pass"] is None


def test_the_gate_takes_requirements_from_options_and_config_and_caches_them_apart(
    prove, tmp_path, monkeypatch
):
    monkeypatch.setenv("MLIR_PROVE_CACHE", str(tmp_path / "cache"))
    Path("pair").mkdir()
    Path("pair/before.mlir").write_text(IDENTITY)
    Path("pair/after.mlir").write_text(VIEW)
    Path("pair/case.toml").write_text("")
    assert prove("gate", "-j", "1", "pair").status == 0
    assert prove("gate", "-j", "1", "pair", "--require", "fresh-results").status == 1
    Path("mlir-prove.toml").write_text('require = ["fresh-results"]')
    assert prove("gate", "-j", "1", "pair", "--save", "found").status == 1
    assert prove("replay", next(Path("found").rglob("counterexample.json")).parent).status == 1
