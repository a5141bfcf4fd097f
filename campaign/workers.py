"""Spreads a campaign over processes that can be killed, since isl cannot be interrupted."""

from __future__ import annotations

import gc
import os
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import count, islice
from multiprocessing import get_context
from typing import Self

from pebble import ProcessExpired, ProcessPool

from campaign.cases import Case, batch
from campaign.judge import Effort, Fault, Finding, judge
from semantics.registry import all_definitions
from verifier.verdict import Verdict

_TASKS_PER_PROCESS = 2000
_PATIENCE = 4.0
"""The product and the oracle together get this many times the product's own limit."""


def _prepare() -> None:
    all_definitions()
    sys.setrecursionlimit(20_000)
    gc.freeze()
    gc.set_threshold(100_000, 10, 10)


class Workers:
    def __init__(self, jobs: int, effort: Effort) -> None:
        self._jobs = jobs
        self._effort = effort
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        self._pool = ProcessPool(jobs, _TASKS_PER_PROCESS, _prepare, context=get_context("spawn"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()

    def findings(self, seed: int, pairs: int) -> Iterator[tuple[Case, Finding]]:
        """The first pairs of a seed, in an order that does not depend on the number of jobs."""
        pending: deque[tuple[Case, Future[Finding]]] = deque()
        for case in islice(self._cases(seed), pairs):
            pending.append((case, self._submit(case)))
            if len(pending) > 32 * self._jobs:
                case, future = pending.popleft()
                yield case, _finding(future)
        yield from ((case, _finding(future)) for case, future in pending)

    def finding(self, case: Case) -> Finding:
        return _finding(self._submit(case))

    def _submit(self, case: Case) -> Future[Finding]:
        return self._pool.schedule(judge, [case, self._effort], timeout=self._effort.seconds * _PATIENCE)

    def _cases(self, seed: int) -> Iterator[Case]:
        for first in count(0, self._jobs):
            batches = [self._pool.schedule(batch, [seed, first + at]) for at in range(self._jobs)]
            for each in batches:
                yield from each.result()


def _finding(future: Future[Finding]) -> Finding:
    try:
        return future.result()
    except TimeoutError:
        return Finding(Verdict.UNKNOWN, "timeout: the process was killed")
    except ProcessExpired as error:
        return Finding(Verdict.ERROR, f"the process ended with status {error.exitcode}", Fault.CRASH)
