"""Measures commands and API calls, with the worker processes that they use. It needs Linux."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from verifier.worker.pool import WORKERS

Word = str | Path


class UnmeasurableError(Exception):
    """The work did not give the answer that it should, so its time means nothing."""


@dataclass(frozen=True, slots=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float
    """The peak resident memory of the largest process."""


def total(costs: Collection[Cost]) -> Cost:
    return Cost(sum(c.cpu for c in costs), sum(c.wall for c in costs), max(c.megabytes for c in costs))


def median(costs: Iterable[Cost]) -> Cost:
    ranked = sorted(costs, key=lambda cost: cost.cpu)
    return ranked[len(ranked) // 2]


@dataclass(frozen=True, slots=True)
class Finished:
    cost: Cost
    status: int
    output: str


def execute(*words: Word) -> Finished:
    """The kernel adds the usage of every descendant that was waited for, as workers and compilers are."""
    # Otherwise numpy's idle threads spin, which would inflate the yardsticks. Workers do the same.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        started = time.perf_counter()
        # A child starts with the peak memory of its parent, so this process must stay small.
        process = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.DEVNULL, env=environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        cost = Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1024)
        output.seek(0)
        return Finished(cost, process.returncode, output.read())


def command(*words: Word, status: int = 0, repeats: int = 1) -> Cost:
    runs = [execute(*words) for _ in range(repeats)]
    for run in runs:
        if run.status != status:
            raise UnmeasurableError(f"`{' '.join(map(str, words))}` exited with {run.status}, not {status}")
    return median(run.cost for run in runs)


@dataclass(frozen=True, slots=True)
class WarmMeter:
    """Times calls of the API in this process, and in the one worker that serves them."""

    worker: int

    def cost(self, call: Callable[[], object]) -> Cost:
        cpu, wall = self._cpu(), time.perf_counter()
        call()
        cpu, wall = self._cpu() - cpu, time.perf_counter() - wall
        peak = re.findall(r"VmHWM:\s*(\d+) kB", self._read("status"))[0]
        return Cost(cpu, wall, int(peak) / 1024)

    def _cpu(self) -> float:
        """The scheduler counts nanoseconds, where the usual counters tick every 10 ms."""
        return time.process_time() + int(self._read("schedstat").split()[0]) / 1e9

    def _read(self, name: str) -> str:
        try:
            return Path(f"/proc/{self.worker}/{name}").read_text()
        except FileNotFoundError:
            raise UnmeasurableError("the worker was killed: it ran out of time or memory") from None


@contextmanager
def warm(warm_up: Callable[[], object]) -> Iterator[WarmMeter]:
    """A new worker, so that its peak memory and its caches owe nothing to earlier measurements."""
    with WORKERS.borrow() as worker:
        meter = WarmMeter(worker.start())
    with worker:
        warm_up()
        yield meter
