"""What the supervisor and its worker say to each other, as pickles over a pair of pipes."""

from __future__ import annotations

from typing import NamedTuple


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


def internal_fault(error: Exception) -> tuple[str, str]:
    """A message and a detail for an exception that is nobody's fault but ours."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)[-6:]
    trace = "\n".join(f"in {frame.name} at {frame.filename}:{frame.lineno}" for frame in frames)
    return f"internal fault: {type(error).__name__}: {str(error)[:500]}", trace
