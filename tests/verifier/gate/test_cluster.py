import pytest

from tests.verifier.gate.suites import by_case, compiler, lit_test, pair
from verifier.gate.cluster import prove_remotely
from verifier.job import Job, Program


def test_a_local_cluster_gives_the_same_verdicts(gate, prove):
    distributed = pytest.importorskip("distributed")
    for status in ("proved", "refuted", "unknown", "error"):
        pair(status, status)
    lit_test("t.mlir", "toy-opt %s -swap")
    words = ("--json", "--no-cache", "--opt", compiler())
    local = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        ran = prove("gate", *words, "--dask", cluster.scheduler_address, "--save", ".saved")
        assert cluster.scheduler.n_tasks == 5
    assert by_case(ran) == by_case(gate(*words))
    assert ran.status == prove("replay", ".saved/f").status == 1


def test_a_cluster_with_other_code_is_refused():
    report = prove_remotely(Job(Program("a"), Program("a")), "another digest")
    assert (report.verdict, report.failure.reason) == ("error", "crash")


def test_a_malformed_address_is_a_usage_error(gate):
    pytest.importorskip("distributed")
    pair("case", "proved")
    ran = gate("--json", "--dask", "bad://")
    assert (ran.status, ran.json["error"]["reason"]) == (2, "usage")
