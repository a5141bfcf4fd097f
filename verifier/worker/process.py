"""One reusable, killable worker process, as its supervisor sees it.

The process is a fresh interpreter, not a fork and not `multiprocessing`'s spawn: those are unsafe beside
threads, or import the caller's script again.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import time
import weakref
from collections import deque
from collections.abc import Generator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, Self

from verifier.errors import TaskFailed
from verifier.exits import describe_exit
from verifier.worker.protocol import OUT_OF_MEMORY, Finished, Limit, Request

_STARTUP_SECONDS = 60.0
"""Until a task sets its first `Limit`. Imports are not charged to the user's timeout."""
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_FAILED_ALLOCATION = ("bad_alloc", "out of memory", "cannot allocate memory", "memory allocation")


class Cancelled(Exception):
    """The worker was cancelled from another thread."""


class Worker:
    """Runs one task at a time. After a kill or a crash, the next task gets a new process."""

    def __init__(self) -> None:
        self._process: _Process | None = None
        self.cancelled = False

    def start(self) -> int:
        """Gets the process importing in the background, if it is not there yet. Returns its id."""
        return self._running().popen.pid

    def _running(self) -> _Process:
        if self._process and self._process.popen.poll() is not None:
            self.close()
        process = self._process = self._process or _Process()
        # Asked last, or a process that was starting while another thread cancelled would live on.
        if self.cancelled:
            self.close()
            raise Cancelled
        return process

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.end()

    def cancel(self) -> None:
        """Ends the worker for good. Any thread may call this; the running task raises `Cancelled`."""
        self.cancelled = True
        self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, task: str, argument: object, memory_limit: int) -> Any:
        """For a task that yields one result."""
        (result,) = self.stream(task, argument, memory_limit)
        return result

    def stream(self, task: str, argument: object, memory_limit: int) -> Generator[Any]:
        """Calls the generator `module:function` in the worker, and passes on what it yields."""
        process = self._running()
        reusable = False
        try:
            process.send(Request(task, argument, memory_limit))
            deadline = time.monotonic() + _STARTUP_SECONDS
            while True:
                match process.receive(deadline):
                    case Limit(seconds):
                        deadline = time.monotonic() + seconds
                    case Finished(reason, message, detail):
                        reusable = reason not in ("memory", "internal")
                        if reason:
                            raise TaskFailed(message, reason, detail)
                        return
                    case yielded:
                        yield yielded
        except TaskFailed:
            if self.cancelled:
                raise Cancelled from None
            raise
        finally:
            if not reusable:
                self.close()


class _Process:
    def __init__(self) -> None:
        watched, held = os.pipe()
        self.popen = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from verifier.worker.serve import serve; serve({watched})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=(watched,),
            env=_environment(),
            # Ctrl-C goes to the supervisor alone, which decides what becomes of the worker.
            start_new_session=True,
        )
        os.close(watched)
        self.end = weakref.finalize(self, _end, self.popen, held, os.getpid())
        self._messages: SimpleQueue[object] = SimpleQueue()
        self._last_words: deque[bytes] = deque(maxlen=20)
        self._listener = Thread(target=_keep_tail, args=(self.popen.stderr, self._last_words), daemon=True)
        self._listener.start()
        Thread(target=_forward, args=(self.popen.stdout, self._messages), daemon=True).start()

    def send(self, request: Request) -> None:
        assert self.popen.stdin
        # If the process is dead, `receive` says how it died.
        with suppress(BrokenPipeError, ValueError):
            pickle.dump(request, self.popen.stdin, pickle.HIGHEST_PROTOCOL)
            self.popen.stdin.flush()

    def receive(self, deadline: float) -> object:
        try:
            message = self._messages.get(timeout=max(0.0, deadline - time.monotonic()))
        except Empty:
            raise TaskFailed("the time limit (--timeout) passed", "timeout") from None
        if message is EOFError:
            raise self._cause_of_death()
        return message

    def _cause_of_death(self) -> TaskFailed:
        self._listener.join(timeout=2)
        self.end()
        said = b"".join(self._last_words).decode(errors="replace").strip()
        if any(phrase in said.lower() for phrase in _FAILED_ALLOCATION):
            return TaskFailed(OUT_OF_MEMORY, "memory", said)
        return TaskFailed(f"the worker process {describe_exit(self.popen.wait())}", "crash", said)


def _environment() -> dict[str, str]:
    return {
        **os.environ,
        **dict.fromkeys(_ONE_THREAD, "1"),
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(os.path.abspath(entry) for entry in sys.path),
    }


def _end(popen: subprocess.Popen[bytes], lifeline: int, owner: int) -> None:
    if os.getpid() != owner:
        return
    popen.kill()
    popen.wait()
    os.close(lifeline)
    assert popen.stdin
    with suppress(BrokenPipeError):
        popen.stdin.close()


def _forward(pipe: IO[bytes], messages: SimpleQueue[object]) -> None:
    try:
        with pipe, suppress(EOFError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(pipe))
    finally:
        messages.put(EOFError)


def _keep_tail(pipe: IO[bytes], lines: deque[bytes]) -> None:
    with pipe:
        lines.extend(iter(lambda: pipe.readline(1000), b""))
