"""Finding an opt tool and running it, never through a shell."""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from verifier.cancellation import on_cancel
from verifier.exits import describe_exit
from verifier.files import FILE_SIZE_LIMIT
from verifier.job import Invocation, UserError

_LONGEST_COMPLAINT = 4000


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
            try:
                _, log = process.communicate(timeout=seconds)
            except subprocess.TimeoutExpired:
                message = f"{invocation.name} timed out: it did not finish within {seconds:g} s (--timeout)"
                raise UserError(message, "compiler") from None
            if os.fstat(output.fileno()).st_size > FILE_SIZE_LIMIT:
                raise UserError(f"{invocation.name} printed more than {FILE_SIZE_LIMIT >> 20} MB", "compiler")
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


def run_tool(invocation: Invocation, source: str | bytes, seconds: float) -> Completed:
    with running(invocation, source, seconds) as finish:
        return finish()
