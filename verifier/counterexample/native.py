"""Compiles and runs the reproducer of a saved folder with MLIR's own tools. This module is light."""

from __future__ import annotations

import re
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from verifier.counterexample import reproducer
from verifier.counterexample.folder import load, read_text
from verifier.errors import UserError

_OLDEST_RELEASE, _NEWEST_RELEASE = 20, 40
"""`mlir-runner` got its name in release 20."""


class NativeError(UserError):
    """The native run could not be made, or cannot tell."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "compiler")


@dataclass(frozen=True, slots=True)
class NativeReplay:
    differs: bool
    before: str
    after: str
    """What each side showed."""
    output: str


@dataclass(frozen=True, slots=True)
class Toolchain:
    opt: str
    runner: str
    library: Path


def find_toolchain() -> Toolchain:
    """An `mlir-opt` and an `mlir-runner` of one release on the PATH, and the runner's support library."""
    for suffix in ("", *(f"-{release}" for release in range(_NEWEST_RELEASE, _OLDEST_RELEASE - 1, -1))):
        opt, runner = shutil.which(f"mlir-opt{suffix}"), shutil.which(f"mlir-runner{suffix}")
        if opt and runner:
            homes = [Path(runner).resolve().parent.parent / "lib", Path(f"/usr/lib/llvm{suffix}/lib")]
            found = [path for home in homes for path in sorted(home.glob("libmlir_c_runner_utils.*"))]
            if not found:
                raise NativeError(f"libmlir_c_runner_utils is not in {homes[0]}")
            return Toolchain(opt, runner, found[0])
    raise NativeError("a native replay needs mlir-opt and mlir-runner on the PATH")


def replay_native(folder: Path, seconds: float) -> NativeReplay:
    counterexample = load(folder).counterexample
    if counterexample.evidence.no_driver:
        raise NativeError(f"this counterexample has no reproducer: {counterexample.evidence.no_driver}")
    text = read_text(folder / reproducer.FILE_NAME)
    tools = find_toolchain()
    deadline = time.monotonic() + seconds
    lowered = _run([tools.opt, *reproducer.lowering_flags(text, counterexample)], text, deadline)
    if lowered.returncode:
        raise NativeError(f"{tools.opt} cannot compile the reproducer: {_complaint(lowered)}")
    command = [tools.runner, *reproducer.RUNNER_FLAGS, f"--shared-libs={tools.library}"]
    done = _run(command, lowered.stdout, deadline)
    shown = _shown(done.stdout)
    if "before" not in shown:
        raise NativeError(f"{tools.runner} did not get through before: {_complaint(done)}")
    if "after" not in shown:
        return NativeReplay(True, shown["before"], f"stopped: {_complaint(done)}", done.stdout)
    if counterexample.fault:
        raise NativeError(
            f"after ran to its end: a fault of kind {counterexample.reason} need not show natively"
        )
    differs = done.stdout.rstrip().endswith("different")
    if not differs and counterexample.reason == "uninitialised":
        raise NativeError(f"after may show any value here, and happened to show {shown['after']}")
    return NativeReplay(differs, shown["before"], shown["after"], done.stdout)


def _shown(output: str) -> dict[str, str]:
    return dict(re.findall(r"(?m)^(before|after): (.*)$", output))


def _run(command: list[str], text: str, deadline: float) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            input=text,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=max(deadline - time.monotonic(), 0),
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise NativeError(f"{command[0]} did not finish in time") from None
    except OSError as error:
        raise NativeError(f"{command[0]}: {error.strerror}") from None


def _complaint(done: subprocess.CompletedProcess[str]) -> str:
    """The first line that names an error; a failed run-time check puts its reason on a line with a caret."""
    output = done.stdout + done.stderr
    found = re.search(r"(?m)^\^ (.*)$", output) or re.search(r"(?m)((?:error|Symbols not found):.*)$", output)
    if found:
        return found[1][:300]
    return f"signal {-done.returncode}" if done.returncode < 0 else f"exit status {done.returncode}"
