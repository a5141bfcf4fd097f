"""The worker process's own loop."""

from __future__ import annotations

import fcntl
import gc
import os
import pickle
import resource
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from verifier.errors import UserError, as_check_error
from verifier.worker.protocol import OUT_OF_MEMORY, Finished, Limit, Request

_STACK_BYTES = 120 << 20
_RECURSION_LIMIT = 50_000
_ALARM_MARGIN = 30
_SECONDS_BETWEEN_COLLECTIONS = 1.0


def serve(lifeline: int) -> None:
    _die_with_supervisor(lifeline)
    _set_limit(resource.RLIMIT_STACK, _STACK_BYTES)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    # A check builds large graphs that stay alive, which frequent collections would only walk again.
    gc.set_threshold(200_000, 10, 10)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library or a plugin prints must not get among the replies.
    # Every task parses, so this overlaps the supervisor's reading and compiling. A failure here
    # comes again in the task, which reports it.
    with suppress(Exception):
        import_module("verifier.worker.reading")
    gc.freeze()
    collected = time.process_time()
    with suppress(EOFError):
        while True:
            for message in _answer(pickle.load(sys.stdin.buffer)):
                replies.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
                replies.flush()
            signal.alarm(0)
            # Cycles may hold large arrays, which must not count against the next task's memory.
            if time.process_time() > collected + _SECONDS_BETWEEN_COLLECTIONS:
                gc.collect()
                collected = time.process_time()


def _die_with_supervisor(lifeline: int) -> None:
    """Nobody writes to this pipe. When its other end closes, the kernel sends SIGIO, which is fatal.

    A watching thread would not do: it cannot run while isl holds the interpreter's lock.
    """
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    with suppress(BlockingIOError):
        os.read(lifeline, 1)
        sys.exit()  # It had closed already.


def _set_limit(kind: int, size: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    # Some systems refuse some limits; checks are as sound without them.
    with suppress(ValueError, OSError):
        resource.setrlimit(kind, (size if ceiling < 0 else min(size, ceiling), ceiling))


def _answer(request: Request) -> Iterator[object]:
    _set_limit(resource.RLIMIT_DATA, request.memory_limit << 20)
    module, _, function = request.task.partition(":")
    try:
        for message in getattr(import_module(module), function)(request.argument):
            if isinstance(message, Limit):
                # Bounds an orphan's life on systems where SIGIO is not fatal.
                signal.alarm(int(message.seconds) + _ALARM_MARGIN)
            yield message
    except Exception as error:
        ending = _ending(error)
    else:
        ending = Finished()
    yield ending


def _ending(error: Exception) -> Finished:
    if not isinstance(error, UserError) and (isinstance(error, MemoryError) or "out of memory" in str(error)):
        return Finished("memory", OUT_OF_MEMORY)
    stop = as_check_error(error)
    return Finished(stop.reason, str(stop), stop.detail)
