"""Types, constants, and files as they come."""

import numpy as np
import pytest

from semantics.core.printer import show
from semantics.core.program import Table, UnsupportedError
from semantics.source import read_source
from semantics.syntax.attribute_reader import AttributeReader
from semantics.syntax.tokens import Document
from tests.semantics.scalar_runs import lowered, one_op, outcome


def attribute(text):
    reader = AttributeReader(Document("test.mlir", text))
    read = reader.attribute()
    assert reader.peek() == ""
    return read


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("tensor< 4 x ? x f32 >", "tensor<4x?xf32>"),
        ("tensor<0xf32>", "tensor<0xf32>"),
        ("tensor<*xui8>", "tensor<*xui8>"),
        ("vector<2x[4]xbf16>", "vector<2x[4]xbf16>"),
        ("memref<2xvector<4xcomplex<f32>>, 0>", "memref<2xvector<4xcomplex<f32>>>"),
        ("memref<4x?xf32, offset: ?, strides: [?, 1]>", "memref<4x?xf32, strided<[?, 1], offset: ?>>"),
        (
            "memref<4x4xi1, affine_map<(i, j)[s] -> (j + s + 8 * i)>>",
            "memref<4x4xi1, strided<[8, 1], offset: ?>>",
        ),
        ("memref<4xi1, affine_map<(i) -> (i)>, #gpu.space<shared>>", "memref<4xi1, #gpu.space<shared>>"),
        (
            "memref<4xi1, affine_map<(i)[s] -> (i * s + s)>>",
            "memref<4xi1, affine_map<(d0)[s0] -> (((d0 * s0) + s0))>>",
        ),
        ("tensor<2x!quant.uniform<i8 : f32, 0.5>>", "tensor<2x!quant.uniform<i8:f32,0.5>>"),
        ("(i1, (f8E4M3FN) -> i4) -> index", "(i1, (f8E4M3FN) -> (i4)) -> (index)"),
        ('{b = @x::@"y z", "a b" = "\\41\\n"}', '{"a b" = "A\\0A", b = @x::@"y z"}'),
        ("255 : i8", "-1 : i8"),
        ("-0.0 : f16", "0x8000 : f16"),
    ],
)
def test_spelling(written, canonical):
    assert str(attribute(written)) == canonical


@pytest.mark.parametrize(
    ("literal", "type", "expected"),
    [
        ("dense<[[1, 2], // a -> b\n [0x10, -4]]>", "tensor<2x2xi8>", [[1, 2], [16, -4]]),
        ("dense<1.5>", "vector<2xbf16>", [1.5, 1.5]),
        ("dense<[0x7F800000, -2.5e-1]>", "tensor<2xf32>", [np.inf, -0.25]),
        ('dense<"0x0100FFFF">', "tensor<2xi16>", [1, -1]),
        ('dense<"0x0000803F">', "tensor<3xf32>", [1.0] * 3),
        ('dense<"0x0501">', "tensor<9xi1>", [1, 0, 1, 0, 0, 0, 0, 0, 1]),
        ('dense<"0x0F01">', "tensor<2xi4>", [-1, 1]),
        ("dense<[true, false]>", "tensor<2xi1>", [True, False]),
        ("dense<[(1.0, 2.0), (3.0, -4.0)]>", "tensor<2xcomplex<f32>>", [1 + 2j, 3 - 4j]),
        (f"dense<[{2**100}, -1]>", "tensor<2xi128>", [2**100, -1]),
        ("dense<>", "tensor<0xf32>", []),
        ("dense<7>", "tensor<index>", 7),
        ("sparse<[[0, 1], [1, 0]], [3, 4]>", "tensor<2x2xi8>", [[0, 3], [4, 0]]),
        ("sparse<[[1], [2]], 2.0>", "tensor<3xf32>", [0.0, 2.0, 2.0]),
        ("sparse<1, 5>", "tensor<2x2xi8>", [[0, 0], [0, 5]]),
        ("dense_resource<weights>", "tensor<2xi8>", [3, 4]),
    ],
)
def test_constant(literal, type, expected):
    resources = '\n{-#\n dialect_resources: { builtin: { weights: "0x010000000304" } }\n#-}'
    assert outcome(one_op(f"arith.constant {literal} : {type}", "", type) + resources) == expected


def test_a_splat_is_the_same_however_it_is_written():
    spellings = ["dense<2>", "dense<[2, 2]>", 'dense<"0x0202">']
    assert len({attribute(f"{each} : tensor<2xi8>") for each in spellings}) == 1
    assert attribute("dense<0.0> : tensor<2xf32>") != attribute("dense<[0.0, -0.0]> : tensor<2xf32>")


def test_an_elided_resource_is_an_opaque_constant():
    function = lowered(
        one_op("arith.constant dense_resource<__elided__> : tensor<2xf32>", "", "tensor<2xf32>")
    )
    (table,) = function.body.statements
    assert isinstance(table, Table)
    assert isinstance(table.contents, str)


@pytest.mark.parametrize(
    "type", ["tensor<2xmemref<f32>>", "tensor<*xf32>", "vector<[4]xf32>", 'tensor<2xf32,"enc">']
)
def test_types_that_are_not_modelled(type):
    with pytest.raises(UnsupportedError):
        lowered(f"func.func @f(%a: {type}) {{ return }}")


AS_IT_COMES = """\ufeff// -----// IR Dump After CSE (cse) //----- //
// RUN: mlir-opt %s | FileCheck %s  {{ é
!t = i8
#map = affine_map<(d0) -> (d0 + 1)>
module @outer attributes {my.flag} {
  module @inner {
    func.func private @f(%a: index loc("x":1:2), %b: !t {my.note}) -> index {
      %r = affine.apply #map(%a) loc(#later)
      return %r : index
    } loc(unknown)
  }
  module attributes {transform.with_named_sequence} {
    transform.named_sequence @main(%root: !transform.any_op {transform.readonly}) {
      %0 = transform.structured.match ops{["linalg.matmul"]} in %root
        : (!transform.any_op) -> !transform.any_op
      transform.yield
    }
  }
}
#later = loc(callsite("a" at fused["b", "c"]))
""".replace("\n", "\r\n")


def test_a_file_as_it_comes():
    (function,) = read_source(AS_IT_COMES, "test.mlir").functions
    assert (function.module, function.name, function.visibility, function.line) == (
        ("outer", "inner"),
        "f",
        "private",
        7,
    )
    assert outcome(AS_IT_COMES, 4, 0) == 5


def test_splits_keep_their_lines():
    text = "func.func @f() { return }\n// -----\n\n// -----\nfunc.func @f() { return }"
    assert [(each.split, each.line) for each in read_source(text, "", split=True).functions] == [
        (0, 1),
        (2, 5),
    ]


def test_core_is_printed():
    assert show(
        lowered(one_op("arith.negf %a : tensor<2xf32>", "tensor<2xf32>", "tensor<2xf32>"))
    ).splitlines() == [
        "function f(%a: arg0 tensor<2xf32>)",
        "  %r0: array<?xf32> = Allocate [2] value  // arith.negf at line 2",
        "  Loop [t.1 = 0 to 2 step 1]  // arith.negf at line 2",
        "    t.2: f32 = Load %a [t.1]  // arith.negf at line 2",
        "    t.3: f32 = Apply negf [t.2]  // arith.negf at line 2",
        "    Store t.3 %r0 [t.1]  // arith.negf at line 2",
        "  yield [%r0]",
    ]
