"""A report as text for a terminal or a CI log."""

from __future__ import annotations

import os
from collections.abc import Iterator
from textwrap import indent
from typing import TextIO

from verifier.report.model import FunctionReport, Report
from verifier.report.wording import conclusion, facts, headline, outranked_failure, tally
from verifier.verdict import Verdict

_COLOURS = {"refuted": "1;31", "error": "1;35", "unknown": "1;33", "proved": "1;32"}
_DIM = "2"
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def printable(text: str) -> str:
    """Text from a file must not reach the terminal as escape sequences."""
    return text.translate(_CONTROLS)


def paint(word: str, colour: bool, width: int = 0) -> str:
    """A verdict in its colour, or a label dimmed, padded to `width`."""
    padding = " " * (width - len(word))
    return (f"\x1b[{_COLOURS.get(word, _DIM)}m{word}\x1b[0m" if colour else word) + padding


def terminal_report(report: Report, colour: bool = False) -> str:
    return "\n".join(_lines(report, colour))


def _lines(report: Report, colour: bool) -> Iterator[str]:
    if report.compiler:
        yield f"{paint('compiler', colour, 9)} {printable(str(report.compiler))}"
    culprit = report.first_bad_pass
    for each in report.passes:
        inner = each.report
        said = inner.failure.message if inner.failure else tally(inner.functions)
        yield f"{paint(inner.status, colour, 9)} pass {each.position}: {printable(f'{each.name} ({said})')}"
        for function in inner.functions:
            if function.verdict is not Verdict.PROVED or function.steps:
                yield indent("\n".join(_function_lines(inner, function, colour)), "    ")
    if report.passes:
        yield "\nend to end"
    for function in report.functions:
        # The guilty pass was explained above, on smaller programs.
        brief = culprit is not None and function.verdict is Verdict.REFUTED
        lines = list(_function_lines(report, function, colour))
        yield from lines[:1] if brief else lines
    for note in report.notes:
        yield f"{paint('note', colour, 9)} {printable(note)}"
    if report.functions:
        yield ""
    last = f"{paint(report.verdict.value, colour)}: {printable(conclusion(report))}"
    failure = report.failure
    detail = [printable(failure.detail)] if failure and failure.detail else []
    if failure and outranked_failure(report):
        yield from (f"{paint(failure.verdict.value, colour)}: {printable(failure.message)}", *detail, last)
    else:
        yield from (last, *detail)


def _function_lines(report: Report, function: FunctionReport, colour: bool) -> Iterator[str]:
    status = paint(function.status, colour, 9)
    if function.status == "unchanged":
        yield f"{status} {printable(str(function.id))}"
        return
    yield f"{status} {printable(f'{function.id}: {headline(function)}')} ({function.seconds:.2f} s)"
    if function.failure and function.failure.detail:
        yield indent(printable(function.failure.detail), "  ")
    for fact in facts(report, function):
        text = printable("\n".join(fact.lines)).replace("\n", "\n" + " " * 14)
        yield f"  {paint(fact.label, colour, 11)} {text}"
