import shutil
from pathlib import Path

import pytest

from tests.verifier.gate.suites import compiler, lit_test, pair, stored, write
from tests.verifier.programs import DIFFERENCE, SUM, SWAPPED, scalar

KNOWN = ("--baseline", "known.jsonl")
UPDATE = (*KNOWN, "--update-baseline")


def lines():
    return Path("known.jsonl").read_text().splitlines()


@pytest.mark.parametrize(
    ("then", "now", "exit_status", "unneeded"),
    [
        ("refuted", "refuted", 0, 0),
        ("unknown", "unknown", 0, 0),
        ("error", "error", 0, 0),
        ("refuted", "unknown", 0, 0),
        ("refuted", "proved", 0, 1),
        ("unknown", "refuted", 1, 1),
        ("unknown", "error", 2, 1),
        ("proved", "refuted", 1, 0),
        ("proved", "unknown", 3, 0),
    ],
)
def test_only_regressions_fail(gate, then, now, exit_status, unneeded):
    pair("steady", "proved")
    pair("case", then)
    assert gate(*UPDATE).status == 0
    pair("case", now)
    ran = gate(*KNOWN, "--json")
    assert (ran.status, len(ran.json["unneeded"])) == (exit_status, unneeded)


def test_an_entry_excuses_one_function_of_one_split(gate):
    def split(*expressions):
        return "// -----\n".join(map(scalar, expressions))

    stored("case", split(SUM, SUM), split(SWAPPED, DIFFERENCE), "split-input-file = true")
    gate(*UPDATE)
    assert lines() == ['{"format": 1}', '{"path": "case", "split": 1, "function": "f", "verdict": "refuted"}']
    write("case/after.mlir", split(DIFFERENCE, SWAPPED))
    assert gate(*KNOWN).status == 1


def test_it_survives_edits_merges_and_moves(gate, monkeypatch):
    opt = compiler()
    lit_test("a/t.mlir", "toy-opt %s -break")
    pair("a/u", "unknown")
    gate("--opt", opt, "--baseline", "a/known.jsonl", "--update-baseline")
    header, *entries = Path("a/known.jsonl").read_text().splitlines()
    assert len(entries) == 2
    assert entries == sorted(entries)
    write("a/known.jsonl", "\n".join([header, *reversed(entries), entries[0], ""]))
    lit_test("a/t.mlir", "toy-opt %s -swap", "toy-opt %s -break | FileCheck %s")
    monkeypatch.chdir(shutil.move("a", "b"))
    assert gate("--opt", opt, *KNOWN).status == 0
    lit_test("t.mlir", "toy-opt %s -swap -break")
    assert gate("--opt", opt, *KNOWN).status == 1


def test_a_partial_run_keeps_the_other_entries(gate):
    for name in "abc":
        pair(name, "refuted")
    gate(*UPDATE)
    for name in "abc":
        pair(name, "proved")
    assert [each["path"] for each in gate(*KNOWN, "--json", "--shard", "2/3").json["unneeded"]] == ["b"]
    gate("a", *UPDATE)
    assert len(lines()) == 3
    shutil.rmtree("b")
    assert "no longer needed" in gate("a", *KNOWN).out
    gate(*UPDATE)
    assert len(lines()) == 1


def test_a_proof_that_becomes_a_skip_is_lost(gate):
    opt = ("--opt", compiler())
    pair("steady", "proved")
    gate(*opt, *UPDATE)
    lit_test("diagnostic.mlir", "not toy-opt %s")
    assert gate(*opt, *KNOWN).status == 0
    lit_test("t.mlir", "their-opt %s -their-pass")
    assert gate(*opt, *KNOWN).status == 3
    assert [gate(*opt, *words).status for words in (UPDATE, KNOWN)] == [0, 0]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (None, "known.jsonl: there is no such"),
        ("", "known.jsonl:1:"),
        ('{"format": 2}\n', "known.jsonl:1:"),
        ('{"format": 1}\n<<<<<<< ours\n', "known.jsonl:2:"),
        ('{"format": 1}\n\n{"path": "a", "verdict": "fine"}\n', "known.jsonl:3:"),
    ],
)
def test_a_bad_baseline_is_an_error(gate, text, place):
    pair("case", "proved")
    if text is not None:
        write("known.jsonl", text)
    ran = gate(*KNOWN)
    assert ran.status == 2
    assert place in ran.err


def test_a_baseline_that_an_editor_saved(gate):
    pair("case", "refuted")
    gate("--baseline", "known", "--update-baseline")
    Path("known").write_bytes(b"\xef\xbb\xbf" + Path("known").read_bytes().replace(b"\n", b"\r\n"))
    assert gate("--baseline", "known").status == 0
    assert "would be overwritten" in gate("--baseline", "known", "--junit", "known").err
