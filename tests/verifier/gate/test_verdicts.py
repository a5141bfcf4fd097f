"""The gate fails closed."""

import pytest

from tests.verifier.gate.suites import by_case, lit_test, pair, stored, write
from tests.verifier.programs import DIFFERENCE, SUM, SWAPPED, scalar
from verifier import run_gate

STATUSES = {"proved": 0, "unchanged": 0, "refuted": 1, "error": 2, "unknown": 3}


@pytest.mark.parametrize(("status", "exit_status"), STATUSES.items())
def test_only_a_proof_passes(gate, status, exit_status):
    pair("suite/good", "proved")
    pair("suite/other", status)
    assert gate("suite").status == exit_status


def test_the_summary_counts_each_status_apart_and_ranks_causes(gate):
    for status in STATUSES:
        pair(status, status)
    pair("unknown2", "unknown")
    stored("undefined", *(scalar(f"arith.constant 0 : i32\n %q = arith.divsi %{v}, %r") for v in "xy"))
    write("plain.mlir", scalar(SUM))
    ran = gate()
    assert ran.status == 1
    assert "1 refuted, 1 error, 3 unknown, 1 proved, 1 unchanged, 1 skipped" in ran.out
    assert "[8/8]" in ran.out
    assert "\x1b" not in ran.out
    causes = gate("--json").json["unknown_causes"]
    assert [each["count"] for each in causes] == [2, 1]
    assert causes[1]["cause"] == "undefined-source: arith.divsi"


@pytest.mark.parametrize("prepare", [lambda: None, lambda: lit_test("t.mlir", "not toy-opt %s")])
def test_checking_nothing_fails_whatever_the_baseline(gate, prepare, tmp_path):
    prepare()
    for words in ((), ("--baseline", "known", "--update-baseline")):
        ran = gate("--json", *words)
        assert (ran.status, ran.json["error"]["reason"]) == (2, "nothing-to-check")
    assert not (tmp_path / "known").exists()


@pytest.mark.parametrize(
    ("status", "expect", "exit_status"),
    [
        ("refuted", "refuted", 0),
        ("refuted", "value", 0),
        ("unknown", "unknown", 0),
        ("proved", "refuted", 2),
        ("proved", "prooved", 2),
        ("unknown", "refuted", 3),
        ("refuted", "undefined-source", 1),
    ],
)
def test_expectations(gate, status, expect, exit_status):
    pair("case", status, f'expect = "{expect}"\nwhy = "A test."\npeer_cpu_seconds = 0.1\n')
    assert gate("case").status == exit_status


def test_an_expectation_that_cannot_be_a_verdict_is_named(gate):
    ran = gate(str(pair("case", "proved", 'expect = "Proved"')))
    assert ran.status == 2
    assert "$.expect" in ran.out


def test_a_label_gives_assumptions(gate):
    plus_zero = (
        "func.func @f(%x: f32) -> f32 {\n%z = arith.constant 0.0 : f32\n%r = arith.addf %x, %z : f32\n"
    )
    before, after = (f"{plus_zero}return {result} : f32\n}}" for result in ("%r", "%x"))
    stored("strict", before, after)
    stored("loose", before, after, 'assume = ["nsz"]')
    assert by_case(gate("--json")) == {"loose": "proved", "strict": "refuted"}


def test_pairs_of_source_and_target(gate):
    for name, header, after in (("a", "// VERIFY", SWAPPED), ("b", "// VERIFY-INCORRECT", DIFFERENCE)):
        write(f"{name}.src.mlir", f"{header}\n{scalar(SUM)}")
        write(f"{name}.tgt.mlir", scalar(after))
    ran = gate("--json")
    assert (ran.status, by_case(ran)) == (0, {"a.src.mlir": "proved", "b.src.mlir": "refuted"})
    write("lonely.tgt.mlir", scalar(SUM))
    assert by_case(gate("--json"))["lonely.src.mlir"] == "error"


def test_a_damaged_case_costs_only_itself(gate):
    pair("a", "proved", "expect = ")
    (pair("b", "proved") / "after.mlir").unlink()
    pair("c", "proved")
    assert by_case(gate("--json")) == {"a": "error", "b": "error", "c": "proved"}


def test_shards_divide_the_suite(gate):
    for number in range(7):
        pair(f"case{number}", "unchanged")
    shards = [list(by_case(gate("--json", "--shard", f"{k}/3"))) for k in (1, 2, 3)]
    assert list(map(len, shards)) == [3, 2, 2]
    assert sorted(name for shard in shards for name in shard) == list(by_case(gate("--json")))


@pytest.mark.parametrize(
    "words", ["--shard 0/2", "--shard 3/2", "--shard x", "-j 0", "missing", "--update-baseline", "--assume x"]
)
def test_bad_usage(gate, words):
    pair("case", "proved")
    ran = gate("--json", *words.split())
    assert (ran.status, ran.json["verdict"]) == (2, "error")
    assert ran.json["error"]["reason"] in ("usage", "input")


def test_the_python_function(tmp_path):
    summary = run_gate(pair(tmp_path / "case", "refuted"), jobs=1, timeout=20)
    assert (summary.passed, summary.counts["refuted"]) == (False, 1)
    assert "gate failed, refuted" in str(summary)


def test_a_function_is_looked_for_in_the_whole_suite(gate):
    stored("one", scalar(SUM), scalar(SWAPPED))
    stored("two", scalar(SUM, "g"), scalar(DIFFERENCE, "g"))
    ran = gate("--function", "f", "--json")
    assert (ran.status, by_case(ran)) == (0, {"one": "proved", "two": "skipped"})
    assert gate("--function", "f", "--function", "g").status == 1
    ran = gate("--function", "f", "--function", "h", "--json")
    assert (ran.status, ran.json["error"]["message"]) == (2, "no case has a function @h")


def test_a_function_that_a_case_names_must_be_in_it(gate):
    pair("one", "proved")
    pair("two", "proved", 'function = ["g"]')
    assert by_case(gate("--json")) == {"one": "proved", "two": "error"}


def test_an_empty_shard_says_so(gate):
    pair("one", "proved")
    assert "more shards than cases" in gate("--shard", "2/2").out


def test_an_unexpected_proof_is_not_shown_as_proved(gate):
    pair("one", "proved", 'expect = "refuted"')
    assert "error     one: expected refuted" in gate().out
