import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.tools import ROOT
from verifier.errors import TaskFailed
from verifier.worker.process import Cancelled, Worker


@pytest.fixture(scope="module")
def worker():
    with Worker() as worker:
        yield worker


def call(worker, task, argument=None, memory_limit=4096):
    return worker.call(f"tests.verifier.worker.tasks:{task}", argument, memory_limit)


def test_one_process_serves_many_tasks(worker):
    pid = worker.start()
    assert [call(worker, "echo", "x" * size) for size in (1, 1 << 20)] == ["x", "x" * (1 << 20)]
    assert worker.start() == pid


def test_a_hang_is_killed_and_what_it_yielded_is_kept(worker):
    stream = worker.stream("tests.verifier.worker.tasks:hang", 0.2, 4096)
    pid = next(stream)
    with pytest.raises(TaskFailed) as stopped:
        next(stream)
    assert stopped.value.reason == "timeout"
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    assert call(worker, "echo", 1) == 1


def test_an_abandoned_task_does_not_leak_into_the_next(worker):
    stream = worker.stream("tests.verifier.worker.tasks:hang", 60, 4096)
    next(stream)
    stream.close()
    assert call(worker, "echo", 2) == 2


def test_cancelling_ends_the_task_and_the_worker():
    worker = Worker()
    stream = worker.stream("tests.verifier.worker.tasks:hang", 60, 4096)
    next(stream)
    worker.cancel()
    with pytest.raises(Cancelled):
        next(stream)
    with pytest.raises(Cancelled):
        worker.start()


def test_a_crash_is_described(worker):
    with pytest.raises(TaskFailed, match="exited with status 7") as stopped:
        call(worker, "crash")
    assert stopped.value.reason == "crash"
    assert "last words" in stopped.value.detail


def test_an_exception_is_an_internal_fault(worker):
    with pytest.raises(TaskFailed, match="KeyError") as stopped:
        call(worker, "fail")
    assert stopped.value.reason == "internal"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_the_memory_limit_is_per_task(worker):
    with pytest.raises(TaskFailed) as stopped:
        call(worker, "allocate", 300, memory_limit=256)
    assert stopped.value.reason == "memory"
    assert call(worker, "allocate", 300, memory_limit=1024) == 300 << 20


def test_deep_recursion_fits(worker):
    assert call(worker, "recurse", 10_000) == 10_000


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_busy_worker_dies_with_its_parent():
    script = (
        "from verifier.worker.process import Worker\n"
        "for pid in Worker().stream('tests.verifier.worker.tasks:hang', 600, 4096): print(pid, flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=ROOT) as parent:
        pid = int(parent.stdout.readline())
        parent.send_signal(signal.SIGKILL)
    assert ends(pid)


def ends(pid):
    """An orphan may stay a zombie, so being listed is not being alive."""
    for _ in range(600):
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except (FileNotFoundError, ProcessLookupError):
            return True
        time.sleep(0.05)
    os.kill(pid, signal.SIGKILL)
    return False
