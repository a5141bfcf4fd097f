"""Warm workers, shared by threads."""

from __future__ import annotations

import os
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from verifier.cancellation import on_cancel
from verifier.worker.process import Worker


class WorkerPool:
    """Lends each thread a worker of its own, and keeps it warm for the next."""

    def __init__(self) -> None:
        # By process id: a forked child must not talk to its parent's workers.
        self._idle: defaultdict[int, deque[Worker]] = defaultdict(deque)

    def warm_up(self) -> None:
        with self.borrow():
            pass

    @contextmanager
    def borrow(self) -> Iterator[Worker]:
        """The worker is started, so that it imports while the borrower reads files or compiles."""
        idle = self._idle[os.getpid()]
        try:
            worker = idle.pop()
        except IndexError:
            worker = Worker()
        worker.start()
        try:
            with on_cancel(worker.cancel):
                yield worker
        finally:
            if not worker.cancelled:
                idle.append(worker)


WORKERS = WorkerPool()
"""Serves the Python API and the commands. It holds processes only, and no result."""
