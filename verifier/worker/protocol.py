"""What the supervisor and its worker say to each other, as pickles over a pair of pipes."""

from __future__ import annotations

from typing import NamedTuple

GRACE_SECONDS = 0.5
"""After its time is up, a task may still hand in what it has."""
OUT_OF_MEMORY = "the memory limit (--memory-limit) was reached"


class Request(NamedTuple):
    task: str
    """`module:function`. A name, so that the supervisor need not import the task."""
    argument: object
    memory_limit: int


class Limit(NamedTuple):
    """A task yields this to restart its clock."""

    seconds: float


class Finished(NamedTuple):
    """Ends every task. With a `reason`, the task raised an exception."""

    reason: str | None = None
    message: str = ""
    detail: str = ""
