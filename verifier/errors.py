"""What can stop a check. This module imports nothing, because the worker is started right after it."""

from __future__ import annotations


class CheckError(Exception):
    def __init__(self, message: str, reason: str = "usage", detail: str = "") -> None:
        super().__init__(message)
        self.reason = reason
        """A short stable word, as in `Failure`."""
        self.detail = detail
        """Preformatted text, such as what the compiler printed."""


class UserError(CheckError, ValueError):
    """Something that the user can mend: an option, a file or the compiler."""


class TaskFailed(CheckError):
    """`reason` is `timeout`, `memory`, `crash` or `internal`, or that of a `UserError` in the task."""


def as_check_error(error: Exception) -> CheckError:
    """Any other exception is nobody's fault but ours."""
    if isinstance(error, CheckError):
        return error
    import traceback

    frames = traceback.extract_tb(error.__traceback__)[-6:]
    trace = "\n".join(f"in {frame.name} at {frame.filename}:{frame.lineno}" for frame in frames)
    return CheckError(f"internal fault: {type(error).__name__}: {str(error)[:500]}", "internal", trace)
