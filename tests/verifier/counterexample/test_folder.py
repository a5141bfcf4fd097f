"""Saving, replaying, and running the reproducer natively."""

import json
import pickle
import shutil
import subprocess
import sys

import msgspec
import numpy as np
import pytest

from semantics.interpreter.inputs import Generated, Inputs, Pattern, Placement, Rule
from verifier.counterexample.describe import describe
from verifier.counterexample.excerpt import excerpt
from verifier.counterexample.folder import Subject, load, save
from verifier.counterexample.model import Counterexample
from verifier.counterexample.native import NativeError, replay_native
from verifier.counterexample.replay import replay
from verifier.counterexample.search import Search
from verifier.counterexample.storage import stored_arrays
from verifier.counterexample.survey import Survey
from verifier.counterexample.witness import Trial, attempt
from verifier.errors import UserError

AMPLE = 60
needs_mlir = pytest.mark.skipif(not shutil.which("mlir-runner-22"), reason="needs MLIR 22")


def reading(position, size=4, element="f32"):
    return f"""
        func.func @f(%t: tensor<{size}x{element}>) -> {element} {{
          %i = arith.constant {position} : index
          %r = tensor.extract %t[%i] : tensor<{size}x{element}>
          return %r : {element}
        }}"""


@pytest.fixture
def saved(lower, tmp_path):
    def refute(before, after):
        pair = lower(before, after)
        found = describe(pair, Search(pair).thorough(AMPLE))
        return save(tmp_path, Subject(before, after, "f"), found), pair, found

    return refute


@pytest.mark.parametrize("element", ["f32", "bf16", "f8E5M2", "i1", "i4", "i128", "complex<f32>", "!my.type"])
def test_a_saved_counterexample_replays(saved, element):
    folder, pair, found = saved(reading(0, element=element), reading(1, element=element))
    assert load(folder).counterexample == found
    assert replay(folder, pair).counterexample.summary == found.summary


def test_a_counterexample_survives_json_and_pickle(saved):
    _, _, found = saved(reading(0), reading(1))
    assert msgspec.json.decode(json.dumps(found.to_json()), type=Counterexample) == found
    assert pickle.loads(pickle.dumps(found)).evidence == found.evidence


def test_replay_runs_the_programs_and_the_archive_that_it_is_given(saved, lower):
    folder, pair, _ = saved(reading(0), reading(1))
    assert (
        replay(
            folder, lower(reading(0), reading(0).replace("%r =", "%d = ub.poison : f32\n%r ="))
        ).counterexample
        is None
    )
    np.savez(folder / "inputs.npz", arg0=np.ones(4, np.float32))
    assert replay(folder, pair).counterexample is None


def test_a_large_input_is_kept_as_its_rule(saved):
    folder, pair, found = saved(reading(0, 3_000_000), reading(2_999_999, 3_000_000))
    assert found.inputs[0].rule
    assert sum(each.stat().st_size for each in folder.iterdir()) < 50_000
    assert replay(folder, pair).counterexample.summary == found.summary


def test_saving_replaces_nothing_and_stays_in_the_directory(saved, tmp_path):
    _, _, found = saved(reading(0), reading(1))
    subject = Subject(reading(0), reading(1), "../f", ("a/b",), split=2, assumed=("nsz",), flags=("--cse",))
    folders = [save(tmp_path, subject, found, {"note.md": "hello"}) for _ in range(2)]
    assert sorted(each.name for each in tmp_path.iterdir()) == ["f", "split2-a-b-f", "split2-a-b-f-2"]
    assert load(folders[1]).subject == subject
    assert (folders[1] / "note.md").read_text() == "hello"


def test_a_failed_save_leaves_nothing(saved, tmp_path):
    _, _, found = saved(reading(0), reading(1))
    with pytest.raises(OSError, match="absent"):
        save(tmp_path / "out", Subject("", "", "f"), found, {"absent/report.md": ""})
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda folder: (folder / "after.mlir").unlink(), "after.mlir"),
        (lambda folder: (folder / "before.mlir").write_bytes(b"\xff"), "UTF-8"),
        (lambda folder: (folder / "counterexample.json").write_text("{"), "counterexample.json"),
        (lambda folder: (folder / "counterexample.json").write_text('{"format": 2}'), "format"),
        (lambda folder: (folder / "inputs.npz").write_text("text"), "inputs.npz"),
        (lambda folder: np.savez(folder / "inputs.npz", arg0=np.ones(5)), "shape"),
        (lambda folder: np.savez(folder / "inputs.npz", arg0=np.array(list("abcd"))), "was given <U1"),
        (lambda folder: np.savez(folder / "inputs.npz", arg0=np.array([None] * 4)), "pickle"),
    ],
)
def test_a_damaged_folder_is_refused(saved, damage, words):
    folder, pair, _ = saved(reading(0), reading(1))
    damage(folder)
    with pytest.raises(UserError, match=words):
        replay(folder, pair)


def test_saving_needs_no_heavy_import():
    program = "import sys, verifier.counterexample.native; print({'numpy', 'lark'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_an_excerpt_holds_what_the_function_uses():
    text = """
        #used = affine_map<(d0) -> (d0)>
        #unused = affine_map<(d0) -> (0)>
        module @outer attributes {note = "}"} {
          func.func @f() { return }
          module @inner {
            func.func private @library(f32)
            func.func private @"help me"(%x: f32)
                attributes {map = #used} {  // @f }
              call @library(%x) : (f32) -> ()
              return
            }
            func.func @f(%x: f32) { call @"help me"(%x) {note = "@f"} : (f32) -> ()
              return }
            func.func @other() { return }
          }
        }"""
    cut = excerpt(text, ("outer", "inner"), ("f",), "old")
    assert cut.aliases == ("#old_used = affine_map<(d0) -> (d0)>",)
    assert cut.declarations == ("func.func private @library(f32)",)
    helper, function = cut.definitions
    assert "map = #old_used" in helper
    assert function.startswith('func.func @old_f(%x: f32) { call @old_help$20$me(%x) {note = "@f"}')


@needs_mlir
@pytest.mark.parametrize(
    ("element", "rule"),
    [
        ("f32", Rule(Pattern.REALS, 5, -2, 2)),
        ("f64", Rule(Pattern.BITS, 6)),
        ("f32", Rule(Pattern.CHOICE, 7, bits=tuple(range(1 << 30, (1 << 30) + 40)))),
        ("i16", Rule(Pattern.INTEGERS, 8, -900, 900)),
        ("index", Rule(Pattern.IOTA, 0, 3, 1023)),
    ],
)
def test_the_reproducer_computes_the_same_inputs(lower, tmp_path, element, rule):
    before, after = reading(1500, 2000, element), reading(1999, 2000, element)
    pair = lower(before, after)
    inputs = Inputs({"arg0": Generated((2000,), rule, {(1999,): 1234})})
    witness = attempt(Survey(pair), Trial(inputs), float("inf")).witness
    native = replay_native(save(tmp_path, Subject(before, after, "f"), describe(pair, witness)), AMPLE)
    expected = witness.difference.before.values
    assert native.differs
    assert int(native.before.split()[-1]) == expected.view(f"i{expected.itemsize}")
    assert native.after.split()[-1] == "1234"


@needs_mlir
def test_the_reproducer_overlaps_arguments_and_sets_globals(saved):
    def ordered(*lines):
        return "\n".join([
            "memref.global @g : memref<i32> = uninitialized",
            "func.func @f(%a: memref<?xi32>, %b: memref<2xi32>) -> i32 {",
            "%g = memref.get_global @g : memref<i32>\n%x = affine.load %g[] : memref<i32>",
            *lines,
            "return %v : i32\n}",
        ])  # fmt: skip

    load_line, store_line = "%v = affine.load %a[0] : memref<?xi32>", "affine.store %x, %b[1] : memref<2xi32>"
    folder, _, found = saved(ordered(load_line, store_line), ordered(store_line, load_line))
    native = replay_native(folder, AMPLE)
    assert (native.before, native.after) == (found.mismatch.before, found.mismatch.after)


@needs_mlir
def test_the_reproducer_passes_and_reads_unranked_memrefs(saved):
    def returning(name):
        return f"""func.func @f(%a: memref<*xi32>, %b: memref<*xi32>) -> memref<*xi32> {{
          %x = memref.cast %a : memref<*xi32> to memref<2x3xi32>
          %y = memref.cast %b : memref<*xi32> to memref<2x3xi32>
          return {name} : memref<*xi32>
        }}"""

    folder, _, found = saved(returning("%a"), returning("%b"))
    native = replay_native(folder, AMPLE)
    assert (native.before, native.after) == (found.mismatch.before, found.mismatch.after)


@needs_mlir
def test_the_native_replay_can_agree(saved):
    folder, _, _ = saved(reading(0), reading(3))
    file = folder / "reproducer.mlir"
    file.write_text(file.read_text().replace("constant 3 : index", "constant 0 : index"))
    assert not replay_native(folder, AMPLE).differs


@needs_mlir
def test_the_commands_in_the_reproducer_run(saved):
    folder, _, _ = saved(reading(0), reading(3))
    header = (folder / "reproducer.mlir").read_text().partition("\n\n")[0]
    command = "\n".join(line[2:] for line in header.splitlines() if line.startswith("//   "))
    for tool in ("mlir-opt", "mlir-runner", "llvm-config"):
        command = command.replace(f"{tool} ", f"{tool}-22 ")
    assert subprocess.check_output(["sh", "-c", command], cwd=folder, text=True).endswith("different\n")


def test_without_a_reproducer_the_reason_is_given(saved):
    folder, _, _ = saved(reading(0, element="!my.type"), reading(1, element="!my.type"))
    with pytest.raises(NativeError, match="cannot be built"):
        replay_native(folder, AMPLE)


def test_an_edited_integer_must_fit(saved):
    folder, pair, _ = saved(reading(0, element="i8"), reading(1, element="i8"))
    np.savez(folder / "inputs.npz", arg0=np.array([256, 0, 0, 0]))
    with pytest.raises(UserError, match="cannot hold 256"):
        replay(folder, pair)


def test_stored_inputs_keep_the_later_of_two_overlapping_arguments(bodies):
    loaded = "%v = affine.load %small[0] : memref<1xi32>\n"
    doubled = f"{loaded}%w = arith.addi %v, %v : i32\nreturn %w : i32"
    pair = bodies(
        "(%large: memref<4xi32>, %small: memref<1xi32>) -> i32", f"{loaded}return %v : i32", doubled
    )
    values = {"arg0": np.zeros(4, np.int32), "arg1": np.full(1, 7, np.int32)}
    stored = stored_arrays(pair, Inputs(values, dict.fromkeys(values, Placement("shared"))))
    assert {key: each.tolist() for key, each in stored.items()} == {"arg0": [7, 0, 0, 0], "arg1": [7]}
