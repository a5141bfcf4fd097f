import numpy as np
import pytest

from tests.verifier.programs import SUM, scalar

SCALE = """\
func.func @scale(%data: memref<?x3xf32>, %rows: index, %factor: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %rows step %c1 {
    affine.for %j = 0 to 3 {
      %v = memref.load %data[%i, %j] : memref<?x3xf32>
      %w = arith.mulf %v, %factor : f32
      memref.store %w, %data[%i, %j] : memref<?x3xf32>
    }
  }
  return
}
"""
RUN = ("run", "a.mlir")
DATA = np.arange(6, dtype=np.float32).reshape(2, 3)


@pytest.mark.parametrize("form", ["npy", "npz"])
def test_inputs_from_files_and_outputs_to_one(prove, form):
    np.save("data.npy", DATA)
    np.savez("all.npz", arg0=DATA, rows=2, arg2=0.5)
    given = ["data.npy", "rows=2", "arg2=0.5"] if form == "npy" else ["all.npz"]
    ran = prove(*RUN, *(f"--input={each}" for each in given), "--output", "out.npz", a=SCALE)
    assert ran.status == 0
    assert "[1.5, 2.0, 2.5]" in ran.out
    np.testing.assert_array_equal(np.load("out.npz")["arg0"], DATA / 2)


@pytest.mark.parametrize("name", ["rate=0.5.npz", "ALL.NPZ", "two words é.npz"])
def test_an_archive_may_have_any_name_and_layout(prove, name):
    with open(name, "wb") as file:
        np.savez_compressed(file, np.asfortranarray(DATA).astype(">f8"), 2, 0.5)
    assert "[1.5, 2.0, 2.5]" in prove(*RUN, f"--input={name}", a=SCALE).out


def test_random_inputs_follow_the_seed_and_the_sizes(prove):
    def inputs(*words):
        return prove(*RUN, "--json", *words, a=SCALE).json["inputs"]

    assert inputs("--seed=1") == inputs("--seed=1") != inputs("--seed=2")
    assert [inputs(size)[0]["shape"] for size in ("--size=7", "--size=arg0=9x3")] == [[7, 3], [9, 3]]
    assert len(inputs("--size=100000")[0]["preview"]) < 1000


def test_a_fault_is_located(prove):
    ran = prove(*RUN, "--size=2", "--input=rows=3", a=SCALE)
    assert ran.status == 1
    assert "a.mlir:6:" in ran.out
    assert "out-of-bounds in memref.load" in ran.out
    assert "%i = 2" in ran.out


def test_unspecified_elements_are_marked(prove):
    text = (
        "func.func @f() -> memref<2xi8> {\n %m = memref.alloc() : memref<2xi8>\n return %m : memref<2xi8>\n}"
    )
    assert "result0 : 2xi8 = [?, ?]" in prove(*RUN, a=text).out


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("--input=arg0=[[1, 2]]", "was given shape [1, 2]"),
        ("--input=rows=1.5", "was given float64"),
        ("--input=rows=99999999999999999999", "cannot hold"),
        ("--input=nobody=1", "no input 'nobody'"),
        ("--input=absent.npy", "absent.npy: No such file"),
        ("--input=objects.npy", "not a numpy file of plain numbers"),
        ("--input=rows=two", "'two' is not"),
        ("--size=-1", "--size takes"),
    ],
)
def test_bad_inputs(prove, option, said):
    np.save("objects.npy", np.array([{}]))
    ran = prove(*RUN, option, a=SCALE)
    assert ran.status == 2
    assert said in ran.err


def test_choosing_among_functions(prove):
    assert "choose one function" in prove(*RUN, a=scalar(SUM) + scalar(SUM, "g")).err
    assert "result0 : i32 = 5" in prove(*RUN, "--function=g", "--input=2", "--input=3").out
    assert "nothing to run" in prove(*RUN, a="func.func private @f()").err


def test_the_output_does_not_overwrite_the_program(prove):
    assert "would be overwritten" in prove(*RUN, "--output", "a.mlir", a=scalar(SUM)).err
