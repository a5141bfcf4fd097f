"""Makes the process of a command safe against its surroundings: signals, and closed or odd streams."""

from __future__ import annotations

import math
import os
import signal
import sys
import time

_UNWINDING_SECONDS = 1.0


def prepare_process() -> None:
    _unwind_on_signals()
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    # No name from a file can fail to print, whatever the locale.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


def _unwind_on_signals() -> None:
    """Unwinding kills the compilers. `timeout` and CI systems signal twice, which must not cut it short."""
    last = -math.inf

    def unwind(number: int, _: object) -> None:
        nonlocal last
        if time.monotonic() > last + _UNWINDING_SECONDS:
            last = time.monotonic()
            raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, unwind)


def abandon_output() -> None:
    """After a write has failed. Python would try again when it flushes at exit, and change the status."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
