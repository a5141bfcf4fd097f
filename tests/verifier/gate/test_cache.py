import dataclasses
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from tests.verifier.gate.suites import by_case, compiler, lit_test, pair
from verifier.gate import fingerprint
from verifier.gate.cache import Cache
from verifier.job import Job, Options, Program
from verifier.report.model import Failure, FunctionId, FunctionReport, Report
from verifier.verdict import Gap, Verdict

JOB = Job(Program("a"), Program("b"))
PROVED = Report((FunctionReport(FunctionId("f"), Verdict.PROVED, "polyhedral"),), job=JOB)


def unknown(reason, seconds=0.1):
    function = FunctionReport(FunctionId("f"), Verdict.UNKNOWN, gap=Gap(reason, ""), seconds=seconds)
    return replace(PROVED, functions=(*PROVED.functions, function))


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
        (unknown("unsupported", seconds=12), True),
    ],
)
def test_only_final_results_are_kept(own_cache, report, kept):
    cache = Cache(own_cache, "")
    cache.store(JOB, report)
    assert (cache.load(JOB) == report) is kept


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-1], lambda data: data.replace(b"polyhedral", b"exhaustive")]
)
def test_a_damaged_entry_is_a_miss_and_is_mended(own_cache, damage):
    cache = Cache(own_cache, "")
    cache.store(JOB, PROVED)
    (entry,) = (path for path in own_cache.rglob("*") if path.is_file())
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


def test_a_search_that_used_up_its_time_is_kept_for_a_while_and_says_so(own_cache):
    cache = Cache(own_cache, "")
    for seconds, is_final in ((12, False), (0.1, True)):
        cache.store(JOB, unknown("unproved", seconds))
        assert any("--no-cache" in note for note in cache.load(JOB).notes) is not is_final
        (entry,) = (path for path in own_cache.rglob("*") if path.is_file())
        os.utime(entry, (0, 0))
        assert (cache.load(JOB) is not None) is is_final
