"""Checks cases side by side. The threads only wait: for compilers, and for worker processes."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from verifier.cancellation import Cancellation
from verifier.gate.case import Case, Checked
from verifier.gate.checking import Checker


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_all(checker: Checker, cases: Iterable[Case], threads: int) -> Generator[Checked]:
    """Yields results as they come. Closing the generator, or an exception in it, kills what still runs."""
    waiting = iter(cases)
    running: set[Future[Checked]] = set()
    cancellation = Cancellation()
    with ThreadPoolExecutor(threads, initializer=cancellation.cover_this_thread) as pool:
        try:
            while True:
                running |= {
                    pool.submit(checker.check, case) for case in islice(waiting, 2 * threads - len(running))
                }
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            cancellation.cancel()
