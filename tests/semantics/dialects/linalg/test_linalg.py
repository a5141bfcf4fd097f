"""What native runs cannot show: undefined behaviour, invalid input, other releases."""

import numpy as np
import pytest

from semantics.core.program import Fault, Load, Loop, UnsupportedError
from semantics.core.traversal import walk
from semantics.errors import InputError
from semantics.interpreter.execution import run
from semantics.interpreter.inputs import Inputs, Placement
from semantics.source import lower_function, read_source


def lowered(types: str, body: str):
    """A function whose arguments are %a, %b, %c... `body` is on line 2."""
    arguments = ", ".join(f"%{name}: {type}" for name, type in zip("abcde", types.split(), strict=False))
    text = f"func.func @f({arguments}) {{\n{body}\nreturn\n}}"
    return lower_function(read_source(text, "test.mlir").functions[0])


def outcome(function, *values, placements=None):
    """A tuple stands for an array of that shape holding 1, 2, 3..."""
    arrays = (
        np.arange(1, np.prod(x) + 1).reshape(x) if isinstance(x, tuple) else np.array(x) for x in values
    )
    return run(function, Inputs({f"arg{at}": each for at, each in enumerate(arrays)}, placements or {}))


def fault(function, *values, placements=None):
    result = outcome(function, *values, placements=placements)
    assert result.gave_up is None
    return result.fault and result.fault.kind


ROW, GRID = "memref<?xi32>", "memref<?x?xi32>"


def generic(source: str, target: str, kinds: str = '"parallel"', yielded: str = "%x", row: str = ROW):
    loops = "i, j" if "," in kinds else "i"
    maps = ", ".join(f"affine_map<({loops}) -> ({each})>" for each in (source, target))
    first = GRID if "," in source else row
    return lowered(
        f"{first} {row}",
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        f" ins(%a : {first}) outs(%b : {row}) {{ ^bb0(%x: i32, %y: i32): linalg.yield {yielded} : i32 }}",
    )


def test_dimensions_of_one_loop_must_agree_even_if_no_iteration_runs():
    matmul = lowered(f"{GRID} " * 3, f"linalg.matmul ins(%a, %b : {GRID}, {GRID}) outs(%c : {GRID})")
    assert fault(matmul, (2, 3), (3, 4), (2, 4)) is None
    assert fault(matmul, (2, 3), (5, 4), (2, 4)) is Fault.SIZE_MISMATCH
    assert fault(matmul, (0, 3), (5, 4), (0, 4)) is Fault.SIZE_MISMATCH
    assert [len(each.axes) for each in walk(matmul.body) if isinstance(each, Loop)] == [3]


@pytest.mark.parametrize("yielded", ["%x", "%y"], ids=["read", "ignored"])
def test_another_subscript_need_only_be_in_bounds(yielded):
    shifted = generic("i + 2", "i", yielded=yielded)
    assert fault(shifted, (9,), (3,)) is None
    assert fault(shifted, (0,), (0,)) is None
    assert fault(shifted, (4,), (3,)) is Fault.OUT_OF_BOUNDS


@pytest.mark.parametrize(
    ("kind", "expected"), [("parallel", Fault.RACE), ("reduction", None), ("window", None)]
)
def test_only_parallel_loops_race(kind, expected):
    assert fault(generic("i, j", "i", f'"parallel", "{kind}"'), (2, 2), (2,)) is expected


@pytest.mark.parametrize(
    ("start", "yielded", "expected"), [(0, "%x", None), (1, "%x", Fault.RACE), (1, "%y", None)]
)
def test_overlap_races_only_if_the_input_is_read_from_another_iteration(start, yielded, expected):
    placements = {"arg0": Placement("shared", 0), "arg1": Placement("shared", start)}
    assert fault(generic("i", "i", yielded=yielded), (3,), (3,), placements=placements) is expected


def test_an_ignored_operand_is_not_loaded():
    function = generic("i", "i")
    loaded = [each.array for each in walk(function.body) if isinstance(each, Load)]
    assert loaded == [function.parameters[0].variable]


def test_a_tensor_goes_stale_while_the_op_writes_its_buffer():
    function = lowered(
        ROW,
        f"%t = bufferization.to_tensor %a : {ROW} to tensor<?xi32>\n"
        f"linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>) outs(%a : {ROW})",
    )
    assert fault(function, (1,)) is None
    assert fault(function, (2,)) is Fault.STALE_TENSOR


def test_integer_division_by_zero_is_undefined():
    division = lowered(f"{ROW} {ROW}", f"linalg.div ins(%a, %b : {ROW}, {ROW}) outs(%a : {ROW})")
    assert fault(division, [4, 4], [2, 1]) is None
    assert fault(division, [4, 4], [2, 0]) is Fault.DIVISION


@pytest.mark.parametrize(
    ("op", "size", "packed", "tile", "expected"),
    [
        ("linalg.pack %a", 6, (3, 2), 2, None),
        ("linalg.pack %a", 5, (3, 2), 2, Fault.SIZE_MISMATCH),
        ("linalg.pack %a", 6, (2, 3), 2, Fault.SIZE_MISMATCH),
        ("linalg.pack %a", 0, (0, 0), 0, Fault.SIZE_MISMATCH),
        ("linalg.pack %a padding_value(%d : i32)", 5, (3, 2), 2, None),
        ("linalg.pack %a padding_value(%d : i32)", 7, (3, 2), 2, Fault.SIZE_MISMATCH),
        ("linalg.pack %a padding_value(%d : i32)", 4, (3, 2), 2, Fault.SIZE_MISMATCH),
        ("tensor.pack %a padding_value(%d : i32)", 4, (3, 2), 2, None),
    ],
)
def test_the_sizes_of_a_pack(op, size, packed, tile, expected):
    pack = lowered(
        "tensor<?xi32> tensor<?x?xi32> index i32",
        f"%r = {op} inner_dims_pos = [0] inner_tiles = [%c] into %b : tensor<?xi32> -> tensor<?x?xi32>",
    )
    assert fault(pack, (size,), packed, tile, 0) is expected


def test_pack_and_unpack_on_memrefs():
    tiles = "inner_dims_pos = [0] inner_tiles = [2]"
    function = lowered(
        f"{ROW} memref<?x2xi32> {ROW} i32",
        f"linalg.pack %a padding_value(%d : i32) {tiles} into %b : {ROW} -> memref<?x2xi32>\n"
        f"linalg.unpack %b {tiles} into %c : memref<?x2xi32> -> {ROW}",
    )
    final = outcome(function, [7, 8, 9], (2, 2), (4,), -1).final
    assert final["arg1"].values.tolist() == [[7, 8], [9, -1]]
    assert final["arg2"].values.tolist() == [7, 8, 9, -1]
    assert fault(function, [7, 8, 9], (2, 2), (5,), -1) is Fault.SIZE_MISMATCH


def test_softmax_in_place():
    row = "memref<?xf32>"
    softmax = lowered(f"{row} {row}", f"linalg.softmax dimension(0) ins(%a : {row}) outs(%a : {row})")
    assert outcome(softmax, [3.0] * 4, (1,)).final["arg0"].values.tolist() == [0.25] * 4


@pytest.mark.parametrize(
    "spelling",
    [
        f"linalg.elementwise <sub> ins(%a, %b : {ROW}, {ROW}) outs(%a : {ROW})",
        f"linalg.map {{ std.subi }} ins(%a, %b : {ROW}, {ROW}) outs(%a : {ROW})",
        f'"linalg.map"(%a, %b, %a) ({{ ^bb0(%x: i32, %y: i32): %z = arith.subi %x, %y : i32'
        f" linalg.yield %z : i32 }}) : ({ROW}, {ROW}, {ROW}) -> ()",
        '"linalg.generic"(%b, %a) ({ ^bb0(%y: i32, %x: i32): %z = subi %x, %y : i32'
        " linalg.yield %z : i32 })"
        ' {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"],'
        f" operand_segment_sizes = dense<1> : vector<2xi32>}} : ({ROW}, {ROW}) -> ()",
    ],
)
def test_spellings_of_other_releases(spelling):
    final = outcome(lowered(f"{ROW} {ROW}", spelling), [5, 7], [1, 9]).final
    assert final["arg0"].values.tolist() == [4, -2]


V2, V3, M23 = "memref<2xi32>", "memref<3xi32>", "memref<2x3xi32>"


@pytest.mark.parametrize(
    ("types", "body", "message"),
    [
        (
            f"{V2} {V3}",
            f"linalg.copy ins(%a : {V2}) outs(%b : {V3})",
            "has size 3, but is indexed from 0 to 1",
        ),
        (f"{V2} {V3}", f"linalg.conv_1d ins(%a, %a : {V2}, {V2}) outs(%b : {V3})", "indexed from 0 to 3"),
        (V2, f"linalg.matmul ins(%a, %a : {V2}, {V2}) outs(%a : {V2})", "has rank 1"),
        (V2, f"linalg.add ins(%a : {V2}) outs(%a : {V2})", "takes 2 inputs"),
        (V2, f"linalg.exp ins(%a : {V2}) outs(%a : {V2})", "not defined on i32"),
        (V2, f"linalg.fill ins(%a : {V2}) outs(%a : {V2})", "must be a scalar"),
        (V2, f"linalg.fill outs(%a : {V2})", "one 'ins' operand"),
        ("i32", "linalg.fill ins(%a : i32) outs(%a : i32)", "a tensor or a memref"),
        ("i32 tensor<2xi32>", "linalg.fill ins(%a : i32) outs(%b : tensor<2xi32>)", "the results must"),
        ("i32 memref<2xindex>", "linalg.fill ins(%a : i32) outs(%b : memref<2xindex>)", "cannot be cast"),
        ("i1 memref<i1>", "linalg.sub ins(%a, %a : i1, i1) outs(%b : memref<i1>)", "not defined on i1"),
        ("ui8 memref<ui8>", "linalg.add ins(%a, %a : ui8, ui8) outs(%b : memref<ui8>)", "not defined on ui8"),
        ("i8 memref<i32>", "linalg.add ins(%a, %a : i8, i8) outs(%b : memref<i32>)", "computes i8"),
        (M23, f"linalg.transpose ins(%a : {M23}) outs(%a : {M23}) permutation = [0, 0]", "must permute"),
        (f"{V2} {M23}", f"linalg.broadcast ins(%a : {V2}) outs(%b : {M23}) dimensions = [2]", "must be in"),
        (M23, f"linalg.softmax dimension(2) ins(%a : {M23}) outs(%a : {M23})", "must be in"),
        (V2, "%i = linalg.index 0 : index", "within a linalg op"),
        (V2, f"linalg.map outs(%a : {V2}) (%x: i8) {{ linalg.yield %x : i8 }}", "arguments of types"),
        (V2, f"linalg.map outs(%a : {V2}) (%x: i32) {{ linalg.yield }}", "the region gives"),
        (
            "tensor<5xi32> tensor<2x2xi32>",
            "linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %b"
            " : tensor<5xi32> -> tensor<2x2xi32>",
            "too small",
        ),
    ],
)
def test_invalid_ops_are_located(types, body, message):
    with pytest.raises(InputError, match=message) as caught:
        lowered(types, body)
    assert caught.value.line == 2


@pytest.mark.parametrize(
    ("source", "target", "kinds", "message"),
    [("i + 1", "i * 2", '"parallel"', "whole subscript"), ("i", "i", '"serial"', "not an iterator type")],
)
def test_invalid_generics(source, target, kinds, message):
    with pytest.raises(InputError, match=message):
        generic(source, target, kinds)


def test_a_mismatch_that_the_verifier_misses_is_undefined_and_no_error():
    types = "memref<?x2xi32> memref<?x3xi32>"
    copy = lowered(types, "linalg.copy ins(%a : memref<?x2xi32>) outs(%b : memref<?x3xi32>)")
    assert fault(copy, (1, 2), (1, 3)) is Fault.SIZE_MISMATCH


@pytest.mark.parametrize(
    ("element", "op"),
    [("complex<f32>", "linalg.div"), ("f80", "linalg.add"), ("f32", "linalg.elementwise <new>")],
)
def test_what_cannot_be_modelled(element, op):
    type = f"memref<{element}>"
    with pytest.raises(UnsupportedError):
        lowered(type, f"{op} ins(%a, %a : {type}, {type}) outs(%a : {type})")
