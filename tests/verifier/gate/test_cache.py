import dataclasses
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from tests.verifier.gate.suites import by_case, compiler, lit_test, pair
from tests.verifier.programs import DIFFERENCE, SUM, scalar
from verifier import check
from verifier.counterexample.model import Counterexample
from verifier.gate import fingerprint
from verifier.gate.cache import Cache
from verifier.job import Job, Options, Program
from verifier.report.model import Failure, FunctionId, FunctionReport, Report
from verifier.verdict import Gap, Verdict

JOB = Job(Program("a"), Program("b"))
PROVED = Report((FunctionReport(FunctionId("f"), Verdict.PROVED, "polyhedral"),), job=JOB)


def unknown(reason, seconds=0.1, core=1.0):
    function = FunctionReport(FunctionId("f"), Verdict.UNKNOWN, gap=Gap(reason, ""))
    timed = replace(function, seconds=seconds, cpu_seconds=seconds * core)
    return replace(PROVED, functions=(*PROVED.functions, timed))


def entries(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_only_what_changed_is_proved_again(gate):
    pair("a", "proved")
    pair("b", "proved")
    assert gate("--json").json["cached"] == 0
    pair("b", "refuted")
    ran = gate("--json")
    assert (by_case(ran, "cached"), ran.status) == ({"a": True, "b": False}, 1)
    assert gate("--json", "--no-cache").json["cached"] == 0


def test_another_compiler_with_the_same_output_is_a_hit(gate):
    lit_test("t.mlir", "toy-opt %s -swap")
    cached = [gate("--json", "--opt", compiler(name)).json["cached"] for name in ("toy-opt-1", "toy-opt-2")]
    assert cached == [0, 1]


def test_a_cached_refutation_is_saved_and_replays(gate, prove):
    pair("case", "refuted")
    gate("case")
    ran = gate("case", "--json", "--save", "saved")
    assert ran.json["cached"] == 1
    assert prove("replay", ran.json["functions"][0]["saved"]).status == 1


def test_no_cache_writes_nothing(gate, own_cache):
    pair("case", "proved")
    gate("--no-cache")
    assert not list(own_cache.iterdir())


def test_every_part_of_the_key_counts(own_cache):
    cache = Cache(own_cache, "one")
    cache.store(JOB, PROVED)
    assert cache.load(JOB) == PROVED
    assert Cache(own_cache, "two").load(JOB) is None
    for side in ("before", "after", "reprinted"):
        assert cache.load(replace(JOB, **{side: Program("c")})) is None
    for field in dataclasses.fields(Options):
        options = Options()
        object.__setattr__(options, field.name, "other")
        assert cache.load(replace(JOB, options=options)) is None, field.name


@pytest.mark.parametrize(
    ("report", "kept"),
    [
        *((unknown(reason), False) for reason in ("timeout", "memory")),
        *(
            (Report(failure=Failure(reason, ""), job=JOB), False)
            for reason in ("crash", "internal", "timeout")
        ),
        (unknown("unproved"), True),
        (unknown("unproved", core=0.3), True),
        *((unknown(reason, seconds=1, core=0.5), False) for reason in ("unproved", "unsupported")),
    ],
)
def test_only_final_results_are_kept(own_cache, report, kept):
    cache = Cache(own_cache, "")
    cache.store(JOB, report)
    assert cache.load(JOB) == (report if kept else None)


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-1], lambda data: data.replace(b"polyhedral", b"exhaustive")]
)
def test_a_damaged_entry_is_a_miss_and_is_mended(own_cache, damage):
    cache = Cache(own_cache, "")
    cache.store(JOB, PROVED)
    (entry,) = entries(own_cache)
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.load(JOB) is None
    cache.store(JOB, PROVED)
    assert cache.load(JOB) == PROVED


def test_writers_and_readers_share_a_folder(own_cache):
    def use(_):
        cache = Cache(own_cache, "")
        cache.store(JOB, PROVED)
        return cache.load(JOB)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(use, range(200))) == [PROVED] * 200


def test_an_unwritable_cache_only_costs_time(gate):
    pair("case", "proved")
    Path("file").touch()
    assert gate("--cache-dir", "file").status == 0


def test_the_digest_follows_plugins_and_their_code(plugin):
    from semantics.registry import ENTRY_POINT_GROUP

    assert fingerprint.PLUGIN_GROUP == ENTRY_POINT_GROUP
    digests = [fingerprint.installation_digest()]
    package = plugin("our_dialects.ops") / "our_dialects"
    package.mkdir()
    (package / "ops.py").touch()
    for text in ("A = 1", "A = 2", "A = 1"):
        (package / "tables.toml").write_text(text)
        digests.append(fingerprint.installation_digest())
    assert len(set(digests)) == 3
    assert digests[1] == digests[3]


def test_the_digest_follows_the_solvers(tmp_path, monkeypatch):
    before = fingerprint.installation_digest()
    (tmp_path / "z3_solver-99.dist-info").mkdir()
    (tmp_path / "z3_solver-99.dist-info/METADATA").write_text("Name: z3-solver\nVersion: 99\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert fingerprint.installation_digest() != before


SLOWLY_REFUTED = FunctionReport(
    FunctionId("f"), Verdict.REFUTED, counterexample=Counterexample("value", "", ()), seconds=9
)


@pytest.mark.parametrize(
    ("report", "lasts", "is_noted"),
    [
        (unknown("unproved", seconds=0.1), True, False),
        (unknown("unproved", seconds=0.5), False, True),
        (unknown("unsupported", seconds=12), False, True),
        (Report((SLOWLY_REFUTED,)), False, False),
        (Report((replace(PROVED.functions[0], seconds=29),)), True, False),
    ],
)
def test_what_may_have_met_a_time_limit_does_not_last(own_cache, report, lasts, is_noted):
    cache = Cache(own_cache, "")
    cache.store(JOB, report)
    assert any("--no-cache" in note for note in cache.load(JOB).notes) is is_noted
    os.utime(*entries(own_cache), (0, 0))
    assert [cache.load(JOB) is not None for _ in range(2)] == [lasts] * 2


def test_the_worker_measures_its_share_of_the_core():
    (function,) = check(Program(scalar(SUM)), Program(scalar(DIFFERENCE))).functions
    assert function.cpu_seconds > 0


def test_the_entries_that_were_used_longest_ago_are_pruned(own_cache, monkeypatch):
    monkeypatch.setattr("verifier.gate.cache._BUCKET_BYTES", 100_000)
    monkeypatch.setattr(Cache, "_file", lambda self, key: self.folder / key)
    cache, jobs = Cache(own_cache, ""), [replace(JOB, after=Program(text)) for text in "wxyz"]
    for used, job in enumerate(jobs[:3]):
        known = set(entries(own_cache))
        cache.store(job, PROVED)
        os.utime(*set(entries(own_cache)) - known, (used, used))
    assert cache.load(jobs[0])
    cache.store(jobs[3], PROVED)
    assert [cache.load(job) is not None for job in jobs] == [True, False, True, True]
