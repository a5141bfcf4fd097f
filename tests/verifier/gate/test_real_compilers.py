from pathlib import Path

from tests.tools import tool
from tests.verifier.gate.suites import by_case, lit_test, write
from tests.verifier.programs import REDUNDANT

SUBSAMPLE = """\
func.func @subsample(%frame: tensor<480x720xf32>, %init: tensor<80x120xf32>) -> tensor<80x120xf32> {
  %picked = linalg.generic {
      indexing_maps = [affine_map<(y, x) -> (y * 6 + 2, x * 6 + 1)>, affine_map<(y, x) -> (y, x)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%frame : tensor<480x720xf32>) outs(%init : tensor<80x120xf32>) {
  ^bb0(%pixel: f32, %unused: f32):
    linalg.yield %pixel : f32
  } -> tensor<80x120xf32>
  return %picked : tensor<80x120xf32>
}
"""
SCHEDULE = """\
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %tiled, %loops:2 = transform.structured.tile_using_for %op tile_sizes [16, 24] : (!op) -> (!op, !op, !op)
    transform.yield
  }
}
"""
FILL = """\
func.func @fill(%x: f32, %out: memref<?xf32>) {
  linalg.fill ins(%x : f32) outs(%out : memref<?xf32>)
  return
}
"""
TO_LLVM = "-finalize-memref-to-llvm -convert-arith-to-llvm -convert-func-to-llvm"


def test_an_older_compiler_turns_the_gate_red(gate, prove):
    new, old = tool("mlir-opt-22"), tool("mlir-opt-19")
    write("test/Inputs/tile.mlir", SCHEDULE)
    tiling = "-transform-preload-library=transform-library-paths=%S/Inputs/tile.mlir -transform-interpreter"
    lit_test("test/tiling.mlir", "mlir-opt %s \\", f"  {tiling} | FileCheck %s", body=SUBSAMPLE)
    lit_test("test/cse.mlir", "mlir-opt %s -cse | FileCheck %s", body=REDUNDANT)
    suite = ("test", "--baseline", "known.jsonl")
    assert gate(*suite, "--opt", new, "--update-baseline").status == 0
    assert gate(*suite, "--opt", new).status == 0

    ran = gate(*suite, "--opt", old, "--json", "--html", "out/index.html", "--save", "out/saved")
    assert ran.status == 1
    assert by_case(ran) == {"test/cse.mlir:1": "proved", "test/tiling.mlir:1": "refuted"}
    assert by_case(ran, "cached") == {"test/cse.mlir:1": True, "test/tiling.mlir:1": False}
    page = Path(by_case(ran, "report")["test/tiling.mlir:1"])
    assert page.name in Path("out/index.html").read_text()
    assert "subsample" in page.read_text()
    assert prove("replay", ran.json["functions"][1]["saved"]).status == 1


def test_a_lowering_to_llvm_is_checked_as_far_as_it_can_be_read(gate):
    lit_test(
        "t.mlir",
        f"mlir-opt %s -convert-linalg-to-loops {TO_LLVM} | mlir-runner",
        f"mlir-opt %s -convert-linalg-to-loops | mlir-opt {TO_LLVM}",
        f"mlir-opt %s {TO_LLVM} -convert-linalg-to-loops".replace("-finalize-memref-to-llvm", ""),
        f"mlir-opt %s -convert-linalg-to-loops -convert-scf-to-cf {TO_LLVM}",
        body=FILL,
    )
    ran = gate("--json", "--opt", tool("mlir-opt-22"))
    assert list(by_case(ran).values()) == ["proved"] * 4
    first, piped, early, _ = by_case(ran, "stopped").values()
    assert "up to convert-linalg-to-loops (pass 1 of 4), because finalize-memref-to-llvm" in first
    assert "up to call 1 of the compiler" in piped
    assert "because convert-func-to-llvm" in early
    assert ran.json["counts"]["unchanged"] == 1


def test_a_first_pass_that_leaves_checks_nothing(gate):
    lit_test("t.mlir", "mlir-opt %s -convert-arith-to-llvm", body=REDUNDANT)
    ran = gate("--json", "--opt", tool("mlir-opt-22"))
    assert (ran.status, ran.json["cases"][0]["skipped"]["reason"]) == (2, "leaves-dialects")


def test_a_missing_pass_or_dialect_is_named(gate, opt):
    lit_test("a.mlir", "our-opt %s -our-pass", "our-opt %s -pass-pipeline='builtin.module(ours)'")
    lit_test("b.mlir", "our-opt %s -cse", body="func.func @f() {\n  mine.op\n  return\n}\n")
    lit_test("c.mlir", "our-opt %s --hoist-ours")
    skips = by_case(gate("--json", "--opt", opt), "skipped").values()
    assert [skip["message"].rpartition("lacks ")[2] for skip in skips] == [
        "-our-pass",
        "ours",
        "mine",
        "one of them",
    ]
