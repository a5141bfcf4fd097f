import json
import os
import signal
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import psutil
import pytest

from tests.tools import COMMAND, ROOT
from tests.verifier.gate.suites import compiler, lit_test, pair, stored
from tests.verifier.programs import SUM, SWAPPED, scalar
from verifier import run_gate


@pytest.fixture
def start(tmp_path, monkeypatch, plugin):
    """Starts a gate of its own, whose workers know the ops that bring them down."""
    monkeypatch.chdir(tmp_path)
    site = plugin("tests.verifier.worker.troubled_dialect")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, (site, ROOT))))
    started = []

    def run(*words):
        command = [*COMMAND, "gate", "--json", *map(str, words)]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


def troubled(folder, op, label=""):
    stored(folder, *(f"func.func @f() {{\n {body}\n return\n}}" for body in ("", f"trouble.{op}")), label)


def reasons(process):
    shown = json.loads(process.communicate(timeout=120)[0])
    return {each["case"]: each["reason"] or each["verdict"] for each in shown["functions"]}


def test_trouble_costs_one_case_and_is_not_cached(start, own_cache):
    troubled("a", "crash")
    troubled("b", "hang", "timeout = 1")
    troubled("c", "hoard")
    pair("d", "proved")
    assert reasons(start("-j", 2)) == {"a": "crash", "b": "timeout", "c": "memory", "d": "proved"}
    assert sum(path.is_file() for path in own_cache.rglob("*")) == 1


def test_killing_a_worker_loses_no_other_result(start):
    pair("a", "proved")
    troubled("b", "hang")
    pair("c", "proved")
    gate = start("-j", 1)
    assert "[1/3]" in gate.stderr.readline()
    (worker,) = psutil.Process(gate.pid).children()
    spent = worker.cpu_times().user
    while worker.cpu_times().user < spent + 0.3:
        time.sleep(0.05)
    worker.kill()
    assert reasons(gate) == {"a": "proved", "b": "crash", "c": "proved"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_results_and_leaves_no_process(start, number):
    pair("a", "proved")
    troubled("b", "hang")
    lit_test("c.mlir", "toy-opt %s -hang")
    gate = start("-j", 2, "--timeout", 500, "--opt", compiler(), "--baseline", "known", "--update-baseline")
    assert "[1/3]" in gate.stderr.readline()
    while not Path("hanging").exists() and gate.poll() is None:
        time.sleep(0.05)
    children = psutil.Process(gate.pid).children(recursive=True)
    gate.send_signal(number)
    printed, _ = gate.communicate(timeout=60)
    assert gate.returncode == 128 + number
    assert len(children) >= 2
    assert psutil.wait_procs(children, timeout=10)[1] == []
    assert not Path("known").exists()
    if number == signal.SIGINT:
        shown = json.loads(printed)
        assert (shown["verdict"], shown["counts"]["proved"]) == ("error", 1)
    assert json.loads(start("a", "--timeout", 500).communicate()[0])["cached"] == 1


def test_results_do_not_hold_the_programs(tmp_path):
    padding = "// " + "x" * 200_000 + "\n"
    for number in range(40):
        stored(tmp_path / str(number), padding + scalar(SUM), scalar(SWAPPED))
    run_gate(tmp_path / "0", jobs=1)
    tracemalloc.start()
    try:
        summary = run_gate(tmp_path, jobs=1)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert summary.counts["proved"] == 40
    assert held < 5 * len(padding)


def test_the_supervisor_imports_no_solver(tmp_path):
    pair(tmp_path / "case", "refuted")
    script = "import sys, verifier; verifier.run_gate('case', pages='pages'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split()
    assert "verifier.gate.run" in loaded
    assert not {"numpy", "lark", "islpy", "z3", "distributed", "rich"} & set(loaded)
