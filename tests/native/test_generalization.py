"""Each named linalg op is proved equal to what MLIR 22 generalizes it to, for all sizes."""

from functools import cache

import pytest

from semantics.pairing import pair_functions
from semantics.registry import all_definitions
from semantics.source import read_source
from tests.native.linalg_checks import named_ops
from tests.native.toolchain import DECOMPOSE, needs_mlir_opt, tool
from verifier.proof.order import decide
from verifier.verdict import Verdict

pytestmark = needs_mlir_opt


def _unary(op: str, source: str, target: str) -> str:
    return f"""func.func @f(%a: {source}, %b: {target}, %x: f32) -> {target} {{
      %r = {op.replace("SOURCE", source).replace("TARGET", target)}
      return %r : {target}
    }}\n"""


_OPERANDS = "ins(%a : SOURCE) outs(%b : TARGET)"
_TILES = "outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %b : SOURCE -> TARGET"
_CUBE, _PLANE = "tensor<?x?x?xf32>", "tensor<?x?xf32>"
TEXTS = {named.name: named.text(dynamic=True) for named in named_ops()} | {
    "linalg.map": _unary(f"linalg.map {{ math.absf }} {_OPERANDS}", _PLANE, _PLANE),
    "linalg.reduce": _unary(f"linalg.reduce {{ arith.subf }} {_OPERANDS} dimensions = [1]", _CUBE, _PLANE),
    "linalg.transpose": _unary(f"linalg.transpose {_OPERANDS} permutation = [1, 2, 0]", _CUBE, _CUBE),
    "linalg.broadcast": _unary(f"linalg.broadcast {_OPERANDS} dimensions = [1]", _PLANE, _CUBE),
    "linalg.softmax": _unary(f"linalg.softmax dimension(1) {_OPERANDS} -> TARGET", _CUBE, _CUBE),
    "linalg.pack": _unary(
        f"linalg.pack %a padding_value(%x : f32) {_TILES}", "tensor<7x5xf32>", "tensor<2x4x2x3xf32>"
    ),
    "linalg.unpack": _unary(f"linalg.unpack %a {_TILES}", "tensor<2x4x2x3xf32>", "tensor<7x5xf32>"),
}


@cache
def generalized() -> dict[str, str]:
    """`linalg.map` is left as it is, but is printed in generic form with its body."""
    flags = ["--split-input-file", *DECOMPOSE, "--linalg-generalize-named-ops", "--mlir-print-op-generic"]
    printed = tool(["mlir-opt-22", *flags], "// -----\n".join(TEXTS.values()))
    return dict(zip(TEXTS, printed.split("// -----\n"), strict=True))


def verdict(before: str, after: str) -> Verdict:
    [functions] = pair_functions(read_source(before, "before"), read_source(after, "after"))
    *_, outcome = decide(functions.lower(), frozenset(), 60)
    return outcome.verdict


@pytest.mark.parametrize("name", TEXTS)
def test_a_named_op_equals_its_generalization(name):
    named, generic = TEXTS[name], generalized()[name]
    assert '"linalg.generic"' in generic or name == "linalg.map"
    assert verdict(named, generic) is Verdict.PROVED
    assert verdict(generic, named) is Verdict.PROVED


def test_another_op_is_told_apart():
    signed = TEXTS["linalg.matmul-i8-i32-unsigned"].replace("cast_unsigned", "cast_signed")
    assert verdict(signed, generalized()["linalg.matmul-i8-i32-unsigned"]) is Verdict.REFUTED


def test_every_named_op_of_mlir_22_is_among_them():
    supported = {each.name for each in all_definitions() if each.name.startswith("linalg.") and each.lower}
    others = sorted(
        supported - {name.partition("-")[0] for name in TEXTS} - {"linalg.generic", "linalg.index"}
    )
    assert "linalg.matmul_unsigned" in others
    # MLIR itself confirms that it does not know the others.
    unknown = "// expected-error @below {{{{is unknown}}}}\n{}\n"
    tool(
        ["mlir-opt-22", "--split-input-file", "--verify-diagnostics"],
        "// -----\n".join(map(unknown.format, others)),
    )
