"""Ops without a definition, and definitions from plugins."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from semantics.core.program import Effect, Event, UnsupportedError
from semantics.declarations import Declarations
from semantics.pairing import pair_functions
from semantics.registry import all_definitions
from semantics.source import lower_function, read_source


def function(body):
    return f"func.func @f(%t: tensor<2xf64>, %m: memref<2xf64>, %x: f32) {{\n{body}\nreturn\n}}\n"


def events(body, declared=Declarations()):  # noqa: B008
    lowered = lower_function(read_source(function(body), "", declared=declared).functions[0])
    return [each for each in lowered.body.statements if isinstance(each, Event)]


def described(body):
    return [
        (each.name, len(each.operands), [result.type for result in each.results], each.shapes)
        for each in events(body)
    ]


@pytest.mark.parametrize(
    ("custom", "generic"),
    [
        ("toy.print %t : tensor<2xf64>", '"toy.print"(%t) : (tensor<2xf64>) -> ()'),
        (
            "%r = toy.mul %x, %x {b = 1, a} : f32",
            '%r = "toy.mul"(%x, %x) <{a}> {b = 1 : i64} : (f32, f32) -> f32',
        ),
        (
            "%r = toy.cast(%t : tensor<2xf64>) to tensor<1x2xf64>",
            '%r = "toy.cast"(%t) : (tensor<2xf64>) -> tensor<1x2xf64>',
        ),
        ("%r:2 = toy.two %x : (f32) -> (i1, i8)", '%r:2 = "toy.two"(%x) : (f32) -> (i1, i8)'),
        ("%r = toy.test %x : f32\nscf.if %r {}", '%r = "toy.test"(%x) : (f32) -> i1'),
        ("toy.tick %c = arith.constant 1 : i8", '"toy.tick"() : () -> ()'),
    ],
)
def test_both_forms_are_the_same_event(custom, generic):
    assert described(custom) == described(generic)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("toy.op up %x : f32", "toy.op down %x : f32"),
        ("toy.op (%x, %x) (%x)", "toy.op (%x) (%x, %x)"),
        ("toy.op {n = 1}", "toy.op {n = 1 : i8}"),
        ("%r = toy.sizeof : f32 -> index", "%r = toy.sizeof : f64 -> index"),
        ("%r = toy.round %x : f32 to ui8", "%r = toy.round %x : f32 to si8"),
    ],
)
def test_all_that_an_op_spells_tells_events_apart(one, other):
    assert events(one)[0].name != events(other)[0].name


@pytest.mark.parametrize(
    "body",
    [
        "toy.loop %i = %x {\n toy.use %i\n}",
        "toy.scope { toy.tick }",
        '"toy.scope"() ({ "toy.tick"() : () -> () }) : () -> ()',
        "toy.long %x\n   with %x : f32",
        "%r = toy.untyped %x",
        "%r = toy.view %m : memref<2xf64>",
        "arith.novel %x : f32",
    ],
)
def test_an_op_that_is_no_event_costs_only_its_function(body):
    held, free = read_source(function(body) + "func.func @g() { return }", "").functions
    assert lower_function(free).name == "g"
    with pytest.raises(UnsupportedError) as caught:
        lower_function(held)
    assert caught.value.origin.line == 2


def test_declarations():
    body = "toy.a %m : memref<2xf64>\ntoy.b %x, %m : f32, memref<2xf64>\nother.c"
    found = events(body, Declarations(pure=("toy.*",), effectful=("toy.b",)))
    assert [(each.effect, each.written) for each in found] == [
        (Effect.PURE, ()),
        (Effect.EXTERNAL, (1,)),
        (Effect.UNKNOWN, ()),
    ]


def test_forms_that_cannot_be_matched_are_not_taken_to_differ():
    before, after = function('toy.say "hi"'), function('"toy.say"() {text = "hi"} : () -> ()')
    (pair,) = pair_functions(read_source(before, ""), read_source(after, ""))
    with pytest.raises(UnsupportedError, match="cannot be matched"):
        pair.lower()


def test_every_op_is_listed_with_a_lowering_or_a_reason():
    listed = {each.name: each for each in all_definitions()}
    assert "DMA" in listed["affine.dma_start"].unsupported
    structural = {
        name for name, each in listed.items() if not (each.lower or each.unsupported or each.terminator)
    }
    assert structural <= {"builtin.module", "func.func", "memref.global"}


def test_the_how_to_adds_an_op(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "adding-an-op.md").read_text()
    blocks = dict(reversed(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)))
    (tmp_path / "toy_dialect.py").write_text(blocks["python"])
    (tmp_path / "toy.mlir").write_text(blocks["mlir"])
    metadata = tmp_path / "toy_dialect-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: toy-dialect\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(
        blocks["toml"].replace("project.entry-points.", "").replace('"', "")
    )
    script = "from tests.semantics.scalar_runs import outcome\n"
    script += "print(outcome(open('toy.mlir').read(), [-1.0, 2.0, 9.0]))"
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])]),
    }
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout == "[6.0, 2.0, 0.0]\n", done.stderr
