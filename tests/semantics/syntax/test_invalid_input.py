"""Invalid input gets a located error, and input past a limit a refusal."""

import pickle

import pytest

from semantics.core.program import UnsupportedError
from semantics.errors import InputError
from semantics.limits import MAX_NESTING
from semantics.source import read_source
from tests.semantics.scalar_runs import lowered, outcome


def error_of(text):
    with pytest.raises(InputError) as caught:
        read_source(text, "bad.mlir")
    return caught.value


@pytest.mark.parametrize(
    ("line", "culprit", "message"),
    [
        ("%r = arith.addi %a, %nope : i8", "%nope", "%nope is not defined"),
        ("%r = arith.addi %a, %r : i8", "%r :", "used before it is defined"),
        ("%a = arith.constant 1 : i8", "%a", "%a is defined twice"),
        ("%r = arith.addi %a, %a : i16", "i16", "has type i8, but is used as i16"),
        ("%r = arith.negf %t : tensor<1x4x4xf32>", "tensor", "has type tensor<4x4xf32>"),
        ("%r = arith.addi %a %a : i8", "%a :", "expected ','"),
        ("%r = arith.constant 256 : i8", "256", "does not fit in i8"),
        ("%r = arith.constant 1 : f32", "1 :", "not a literal of type f32"),
        ("%r = arith.constant dense<[1, 2]> : tensor<3xi8>", "dense", "do not have the shape"),
        ("%r = arith.constant dense<[[1], [2, 3]]> : tensor<3x1xi8>", "dense", "do not have the shape"),
        ("%r = affine.apply #nope(%a)", "#nope", "#nope is not defined"),
        ("%r:2 = arith.addi %a, %a : i8", "arith", "1 results, but 2 are named"),
        ('"a.b"() {text = "open} : () -> ()', '"open', "string is not closed"),
        ("a.b [%a)", ")", "unbalanced"),
        ("a.b §", "§", "unexpected character"),
        ("a.b %nope : i8", "%nope", "%nope is not defined"),
        ("cf.br ^nowhere", "^nowhere", "block ^nowhere is not defined"),
        ("call @g() : () -> ()", "call", "there is no function @g"),
        ("call @f() : () -> ()", "call", "@f has type"),
        ("%g = memref.get_global @g : memref<i8>", "memref.", "@g is not defined"),
        ("hello there", "hello", "'hello' is not an operation"),
    ],
)
def test_error_is_located(line, culprit, message):
    error = error_of(f"func.func @f(%a: i8, %t: tensor<4x4xf32>) {{\n{line}\nreturn\n}}")
    assert message in error.message
    assert (error.line, error.column, error.source_line) == (2, line.index(culprit) + 1, line)


def test_the_message_has_a_caret_and_survives_a_pipe():
    error = pickle.loads(pickle.dumps(error_of("func.func @f() -> i8 {\n  return\n}")))
    assert (
        str(error)
        == "bad.mlir:2:3: return: it returns (), but the function has type () -> (i8)\n  return\n  ^"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no operations"),
        ("// nothing\n", "no operations"),
        ("ML\ufffdR\x0d\0", "bytecode"),
        ("\x7fELF\0", "binary"),
        ("func.func @f() {\n return", "'{' is never closed"),
        ("func.func @f() {\n %c = arith.constant 1 : i8\n}", "must end with a terminator"),
        ("func.func @f() { return }\n// -----\nfunc.func @f() { return }", "--split-input-file"),
    ],
)
def test_whole_file(text, message):
    assert message in error_of(text).message


def nested(depth):
    opening = "".join(f"scf.for %i{at} = %a to %b step %b {{\n" for at in range(depth))
    return f"func.func @f(%a: index, %b: index) -> index {{\n{opening}{'}' * depth}\nreturn %b : index\n}}"


def test_nesting_up_to_the_limit_works():
    assert outcome(nested(MAX_NESTING - 2), 0, 1) == 1


def doubling(first, line, count):
    return "\n".join([first, *(line.format(at + 1, at) for at in range(count))])


@pytest.mark.parametrize(
    "text",
    [
        nested(2000),
        f"#a = {'[' * 5000}{']' * 5000}",
        f"!a = {'tensor<1x' * 5000}f32{'>' * 5000}",
        f"#a = affine_map<(d) -> ({'(' * 5000}d{')' * 5000})>",
        f"#a = affine_map<(d) -> ({'d + ' * 5000}d)>",
        f"#a = {'9' * 5000}",
        "!a = i99999",
        f"!a = tensor<{'1x' * 100}f32>",
        "#a = sparse<[[0]], [1]> : tensor<99999999999xi8>",
        doubling("#a0 = 1", "#a{0} = [#a{1}, #a{1}]", 60),
        doubling("!t0 = f32", "!t{0} = tensor<1x!t{1}, !t{1}>", 60),
    ],
    ids=lambda text: text[:24],
)
def test_limits(text):
    assert "limit" in error_of(text).message


@pytest.mark.parametrize(
    ("calls", "depth", "message"), [(2, 60, "ops once calls are inlined"), (1, 500, "deep")]
)
def test_inlining_is_limited(calls, depth, message):
    caller = "func.func @f{0}() {{\n" + "call @f{1}() : () -> ()\n" * calls + "return\n}}"
    with pytest.raises(UnsupportedError, match=message):
        lowered(doubling("func.func @f0() { return }", caller, depth))


def test_a_huge_splat_stays_one_element():
    type = f"tensor<{2**30}x{2**30}xf32>"
    function = lowered(f"func.func @f() {{\n%c = arith.constant dense<1.0> : {type}\nreturn\n}}")
    assert function.body.statements[0].contents.size == 1
