"""Finding an opt tool and running it, never through a shell."""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO

from verifier.cancellation import on_cancel
from verifier.errors import UserError
from verifier.exits import describe_exit
from verifier.files import FILE_SIZE_LIMIT
from verifier.job import Invocation

_LONGEST_COMPLAINT = 4000
_TURN_SECONDS = 0.25


def find_tool(named: str | os.PathLike[str] | None = None) -> str:
    """`--opt`, else `$MLIR_OPT`, else the newest `mlir-opt` on the PATH, else `iree-opt`."""
    for choice, origin in ((named, "--opt"), (os.environ.get("MLIR_OPT"), "$MLIR_OPT")):
        if choice:
            if found := shutil.which(os.fspath(choice)):
                return os.path.abspath(found)
            raise UserError(f"the compiler '{choice}' ({origin}) was not found or cannot be run", "compiler")
    found = (
        shutil.which("mlir-opt")
        or _newest_release()
        or shutil.which("iree-opt", path=sysconfig.get_path("scripts"))
        or shutil.which("iree-opt")
    )
    if not found:
        message = "no compiler was found: give --opt, set $MLIR_OPT, or pip install iree-base-compiler"
        raise UserError(message, "compiler")
    return os.path.abspath(found)


def _newest_release() -> str | None:
    releases: set[int] = set()
    for folder in os.get_exec_path():
        with suppress(OSError):
            matches = (re.fullmatch(r"mlir-opt-([0-9]+)", name) for name in os.listdir(folder))
            releases.update(int(match[1]) for match in matches if match)
    found = (shutil.which(f"mlir-opt-{release}") for release in sorted(releases, reverse=True))
    return next(filter(None, found), None)


@dataclass(frozen=True, slots=True)
class Completed:
    invocation: Invocation
    status: int
    output: bytes
    log: str
    """Standard error: diagnostics and IR dumps."""

    def require_success(self) -> None:
        if self.status:
            message = f"{self.invocation.name} failed: it {describe_exit(self.status)}"
            raise UserError(message, "compiler", self.log[:_LONGEST_COMPLAINT].rstrip())


@contextmanager
def running(invocation: Invocation, source: str | bytes, seconds: float) -> Iterator[Callable[[], Completed]]:
    """Starts the tool on a path or on bytes, and gives a function that waits for it.

    Whatever the tool started is killed when the block ends.
    """
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        if isinstance(source, bytes):
            given.write(source)
            given.seek(0)
        # The input comes first, where no flag can take it for its value.
        command = [invocation.tool, *([source] if isinstance(source, str) else []), *invocation.flags]
        try:
            process = subprocess.Popen(
                command, stdin=given, stdout=output, stderr=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise UserError(f"{invocation.name} cannot be run: {error.strerror}", "compiler") from None

        def finish() -> Completed:
            log = _log_at_exit(process, output, invocation.name, seconds)
            output.seek(0)
            return Completed(invocation, process.returncode, output.read(), log.decode(errors="replace"))

        def kill() -> None:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

        with process, on_cancel(kill):
            try:
                yield finish
            finally:
                kill()


def _log_at_exit(process: subprocess.Popen[bytes], output: IO[bytes], name: str, seconds: float) -> bytes:
    """Waits in short turns, so that a tool that prints without end fills neither the disk nor our memory."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            log, ended = process.communicate(timeout=_TURN_SECONDS)[1], True
        except subprocess.TimeoutExpired as waiting:
            log, ended = waiting.stderr or b"", False
        if max(len(log), os.fstat(output.fileno()).st_size) > FILE_SIZE_LIMIT:
            raise UserError(f"{name} printed more than {FILE_SIZE_LIMIT >> 20} MB", "compiler")
        if ended:
            return log
        if time.monotonic() > deadline:
            message = f"{name} timed out: it did not finish within {seconds:g} s (--timeout)"
            raise UserError(message, "compiler", log[-_LONGEST_COMPLAINT:].decode(errors="replace").rstrip())


def run_tool(invocation: Invocation, source: str | bytes, seconds: float) -> Completed:
    with running(invocation, source, seconds) as finish:
        return finish()
