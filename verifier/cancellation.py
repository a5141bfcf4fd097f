"""Lets one thread end the processes that other threads are waiting for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from threading import Lock

Action = Callable[[], object]


class Cancellation:
    def __init__(self) -> None:
        self._lock = Lock()
        self._actions: list[Action] = []
        self._cancelled = False

    def cover_this_thread(self) -> None:
        _CURRENT.set(self)

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            for action in self._actions:
                action()

    @contextmanager
    def watching(self, action: Action) -> Iterator[None]:
        with self._lock:
            self._actions.append(action)
            if self._cancelled:
                action()
        try:
            yield
        finally:
            with self._lock:
                self._actions.remove(action)


_CURRENT: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)


def on_cancel(action: Action) -> AbstractContextManager[None]:
    """Calls `action` if this thread's work is cancelled before the block ends, or already was."""
    cancellation = _CURRENT.get()
    return cancellation.watching(action) if cancellation else nullcontext()
