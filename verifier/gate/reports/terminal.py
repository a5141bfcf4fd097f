"""A gate's progress and summary, for a terminal or a CI log."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import indent
from typing import TYPE_CHECKING, TextIO

from verifier.gate.findings import Result
from verifier.gate.summary import Summary
from verifier.report.terminal import paint, printable, wants_colour

if TYPE_CHECKING:
    from verifier.gate.run import Observer

_RANKED = 15


def _one_line(text: str) -> str:
    """A line break in a file's name must not start a line that a CI system would obey."""
    return printable(text).replace("\n", "\\n")


def result_line(result: Result, colour: bool = False) -> str:
    remarks = (result.excuse, result.checked.stopped, "cached" if result.checked.cached else None)
    said = "".join(f" ({remark})" for remark in remarks if remark)
    return f"{paint(result.status, colour, 9)} {_one_line(f'{result.case.name}: {result.headline}{said}')}"


@contextmanager
def showing_progress(stream: TextIO) -> Iterator[Observer]:
    """On a terminal, a bar under the cases that were not simply proved. Elsewhere, a line for each case."""
    if not stream.isatty():
        yield lambda result, done, total: print(
            f"[{done}/{total}] {result_line(result)}", file=stream, flush=True
        )
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
    from rich.text import Text

    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}")
    failing = 0

    def observe(result: Result, done: int, total: int) -> None:
        nonlocal failing
        failing += bool(result.failing)
        if result.failing or result.checked.stopped or result.status == "skipped":
            bar.console.print(Text.from_ansi(result_line(result, wants_colour(stream))), soft_wrap=True)
        bar.update(task, completed=done, total=total, description=f"{failing} failing" if failing else "")

    with Progress(*columns, console=Console(file=stream), transient=True) as bar:
        task = bar.add_task("finding cases", total=None)
        yield observe


def terminal_summary(summary: Summary, colour: bool = False) -> str:
    return "\n".join(_lines(summary, colour))


def _lines(summary: Summary, colour: bool) -> Iterator[str]:
    for result in summary.results:
        if result.failing or (result.case.options.verbose and result.checked.explanation):
            yield f"\n{result_line(result, colour)}"
            if result.checked.explanation:
                yield indent(result.checked.explanation, "    ")
    for title, status in (("causes of unknown", "unknown"), ("reasons for skipping", "skipped")):
        if causes := summary.causes(status):
            yield f"\n{title}:"
            yield from (f"{count:>7}  {_one_line(cause)}" for cause, count in causes[:_RANKED])
            if rest := causes[_RANKED:]:
                yield f"{sum(count for _, count in rest):>7}  {len(rest)} other causes"
    if summary.unneeded:
        yield "\nno longer needed in the baseline (--update-baseline removes them):"
        yield from (f"  {entry.verdict:<9} {_one_line(str(entry))}" for entry in summary.unneeded)
    yield ""
    yield from map(_one_line, summary.notes)
    if summary.compiler:
        yield f"compiler: {_one_line(summary.compiler)}"
    yield ", ".join(f"{count} {status}" for status, count in summary.counts.items())
    outcome = "passed" if summary.passed else f"failed, {paint(summary.verdict.value, colour)}"
    yield f"gate {outcome}: {_one_line(summary.conclusion)}"
