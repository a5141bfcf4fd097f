"""Input that is too deep, too large or endless gets an answer, an `unknown` or a refusal, within caps."""

import json
import resource
import subprocess

import pytest

from tests.tools import COMMAND, ROOT

MEGABYTES = 2048
CPU_SECONDS = 120
"""Of each process. Only a hang comes near it."""
GAPS = ("unsupported", "timeout", "memory", "unproved", "undefined-source")


def _cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)


@pytest.fixture
def command(tmp_path):
    def run(*words, timeout=60, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        paths = [tmp_path / name for name in files]
        options = ["--json", f"--timeout={timeout}", f"--memory-limit={MEGABYTES // 2}"]
        done = subprocess.run(
            [*COMMAND, *words, *paths, *options],
            cwd=ROOT,
            capture_output=True,
            text=True,
            preexec_fn=_cap,
            timeout=600,
        )
        assert "Traceback" not in done.stdout + done.stderr
        return done.returncode, json.loads(done.stdout)

    return run


@pytest.fixture
def verdict(command):
    """Checks a program with `OP` as `arith.addi` against the same with `OP` as something else."""

    def check(text, op="arith.addi", timeout=60):
        before = text.replace("OP", "arith.addi")
        after = text.replace("OP %x, %y", f"{op} %y, %x")
        status, report = command("check", before=before, after=after, timeout=timeout)
        assert status == {"proved": 0, "refuted": 1, "error": 2, "unknown": 3}[report["verdict"]]
        if report["verdict"] == "unknown":
            assert all(each["reason"] in GAPS for each in report["functions"])
        return json.dumps(report) if report["verdict"] == "error" else report["verdict"]

    return check


def function(body, arguments="", result="i32"):
    return f"func.func @f(%x: i32, %y: i32{arguments}) -> {result} {{\n{body}\nreturn %r : {result}\n}}\n"


def nested(opening, depth):
    loops = "".join(opening.format(at) + " {\n" for at in range(depth))
    body = f"%r = OP %x, %y : i32\n{loops}memref.store %r, %m[] : memref<i32>\n" + "}\n" * depth
    return function(body, ", %m: memref<i32>, %c: i1, %n: index")


DEEP = 5000
TOO_DEEP = {
    "regions": nested("scf.if %c", DEEP),
    "modules": "module {\n" * DEEP + function("%r = OP %x, %y : i32") + "}\n" * DEEP,
    "types": function("%r = OP %x, %y : i32", ", %t: " + "memref<" * DEEP + "i32" + ">" * DEEP),
    "attributes": function("%r = OP %x, %y {a = " + "[" * DEEP + "]" * DEEP + "} : i32"),
    "literals": function(
        f"%t = arith.constant dense<{'[' * DEEP}1{']' * DEEP}> : tensor<1xi32>\n%r = OP %x, %y : i32"
    ),
    "maps": function(
        f"%i = affine.apply affine_map<(d0) -> ({'(' * DEEP}d0{')' * DEEP})>(%n)\n%r = OP %x, %y : i32",
        ", %n: index",
    ),
}


@pytest.mark.parametrize("what", TOO_DEEP)
def test_nesting_past_the_limit_is_refused(verdict, what):
    report = verdict(TOO_DEEP[what])
    assert "nest" in report or "deep" in report
    assert "internal" not in report


def test_branches_within_the_limit_are_decided(verdict):
    assert verdict(nested("scf.if %c", 90)) == "proved"


def test_loops_within_the_limit_end(verdict):
    assert verdict(nested("affine.for %i{} = 0 to %n", 90), timeout=2) in ("proved", "unknown")


@pytest.mark.parametrize("shape", ["1000000x1000000", "1099511627775", "x".join(["2"] * 60)])
def test_a_huge_splat_is_not_written_out(verdict, shape):
    tensor = f"tensor<{shape}xi32>"
    text = f"""func.func @f(%x: {tensor}) -> {tensor} {{
      %y = arith.constant dense<7> : {tensor}
      %r = OP %x, %y : {tensor}
      return %r : {tensor}
    }}"""
    assert verdict(text) == "proved"
    assert verdict(text, "arith.subi", timeout=3) in ("refuted", "unknown")


def test_a_huge_allocation_is_not_made(verdict):
    buffer = "memref<1000000x1000000xi32>"
    body = f"""%m = memref.alloc() : {buffer}
      %s = OP %x, %y : i32
      linalg.fill ins(%s : i32) outs(%m : {buffer})
      %r = affine.load %m[999999, 5] : {buffer}"""
    assert verdict(function(body)) == "proved"
    assert verdict(function(body), "arith.subi", timeout=3) in ("refuted", "unknown")


def test_a_hundred_thousand_ops_end(verdict):
    steps = [f"%v{at + 1} = arith.{('muli', 'xori')[at % 2]} %v{at}, %y : i32" for at in range(100_000)]
    body = "\n".join(["%v0 = OP %x, %y : i32", *steps, "%r = arith.addi %v100000, %x : i32"])
    assert verdict(function(body), timeout=5) in ("proved", "unknown")


def test_recursion_is_unknown(verdict):
    body = "%s = OP %x, %y : i32\n%r = func.call @f(%s, %y) : (i32, i32) -> i32"
    assert verdict(function(body)) == "unknown"


def test_calls_that_double_at_each_level_end(verdict):
    signature = "(%x: i32, %y: i32) -> i32"
    callees = [f"func.func private @g0{signature} {{\n%r = OP %x, %y : i32\nreturn %r : i32\n}}\n"]
    for level in range(60):
        call = f"func.call @g{level}(%FIRST, %y) : (i32, i32) -> i32"
        body = f"%s = {call.replace('FIRST', 'x')}\n%r = {call.replace('FIRST', 's')}\nreturn %r : i32"
        callees.append(f"func.func private @g{level + 1}{signature} {{\n{body}\n}}\n")
    text = function("%r = func.call @g60(%x, %y) : (i32, i32) -> i32") + "".join(callees)
    assert verdict(text, timeout=2) in ("proved", "unknown")


ENDLESS = {
    "while": """%true = arith.constant true
      %r = scf.while (%a = %x) : (i32) -> i32 {
        scf.condition(%true) %a : i32
      } do {
      ^bb0(%b: i32):
        %s = OP %x, %y : i32
        %t = arith.addi %s, %b : i32
        scf.yield %t : i32
      }""",
    "branches": """cf.br ^again
      ^again:
        %r = OP %x, %y : i32
        %true = arith.constant true
        cf.cond_br %true, ^again, ^done
      ^done:""",
}


@pytest.mark.parametrize("how", ENDLESS)
def test_an_endless_loop_is_neither_proved_nor_refuted(verdict, how):
    assert verdict(function(ENDLESS[how]), "arith.subi", timeout=2) == "unknown"


def test_running_an_endless_loop_stops(command):
    status, report = command("run", program=function(ENDLESS["while"]).replace("OP", "arith.addi"), timeout=1)
    assert status in (2, 3)
    assert "time" in json.dumps(report)


def test_a_loop_of_very_many_iterations_is_not_run(verdict):
    body = """%r = affine.for %i = 0 to 4611686018427387904 iter_args(%a = %x) -> i32 {
        %s = OP %x, %y : i32
        %t = arith.xori %s, %a : i32
        affine.yield %t : i32
      }"""
    assert verdict(function(body)) == "proved"
