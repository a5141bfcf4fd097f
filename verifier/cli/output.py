"""Printing results, and showing progress while the user waits."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer

from verifier.report.model import Report
from verifier.report.terminal import printable, terminal_report, wants_colour
from verifier.worker.supervise import Progress, silent

_QUIET_SECONDS = 1.5


def print_json(shown: object) -> None:
    import json

    print(json.dumps(shown, indent=2))


def print_report(report: Report, as_json: bool) -> int:
    """Returns the exit status. A failure with no result goes to standard error."""
    if as_json:
        print_json(report.to_json())
    else:
        stream = sys.stdout if report.functions or report.passes else sys.stderr
        print(terminal_report(report, wants_colour(stream)), file=stream)
    return report.verdict.exit_status


@contextmanager
def progress_line() -> Iterator[Progress]:
    """A spinner on a terminal. It waits before it appears, so that a quick check never pays for it."""
    if not sys.stderr.isatty():
        yield silent
        return
    doing = "starting"

    def update(now: str) -> None:
        nonlocal doing
        doing = printable(now)

    def show() -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner = Spinner("dots")

        def frame() -> Spinner:
            spinner.update(text=Text(doing))
            return spinner

        shown.enter_context(Live(get_renderable=frame, console=Console(stderr=True), transient=True))

    timer = Timer(_QUIET_SECONDS, show)
    with ExitStack() as shown:
        timer.start()
        try:
            yield update
        finally:
            timer.cancel()
            timer.join()
