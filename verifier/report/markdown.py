"""A report as Markdown, ready for an issue. Whatever comes from the input goes in code spans or fences."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verifier.counterexample.model import Picture
from verifier.report.listing import listings
from verifier.report.model import FunctionReport, Report
from verifier.report.terminal import printable
from verifier.report.wording import conclusion, facts, headline, outranked_failure, picture_caption
from verifier.verdict import Verdict

_LISTED_LINES = 120
_LARGEST_PICTURE = 64


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def code_span(text: str) -> str:
    text = " ".join(printable(text).split())
    ticks = "`" * (_longest_backticks(text) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"`{text}`"


def code_block(text: str, language: str = "text") -> str:
    fence = "`" * max(3, _longest_backticks(text) + 1)
    return f"{fence}{language}\n{printable(text)}\n{fence}"


def markdown_report(report: Report) -> str:
    return "\n\n".join(_paragraphs(report)) + "\n"


def _paragraphs(report: Report) -> Iterator[str]:
    yield f"## mlir-prove: {report.verdict}"
    yield code_span(conclusion(report))
    if report.compiler:
        yield f"Compiler: {code_span(str(report.compiler))}"
    if failure := outranked_failure(report):
        yield f"Also {failure.verdict}: {code_span(failure.message)}"
    if report.failure and report.failure.detail:
        yield code_block(report.failure.detail)
    if report.passes:
        yield "\n".join(
            f"{each.position}. **{each.report.status}** {code_span(each.name)}" for each in report.passes
        )
    for each in report.passes:
        for function in each.report.functions:
            if function.verdict is not Verdict.PROVED:
                yield from _function(
                    each.report, function, f" in pass {each.position}, {code_span(each.name)}"
                )
    for function in report.functions:
        if function.status != "unchanged":
            yield from _function(report, function, " end to end" if report.passes else "")
    for note in report.notes:
        yield f"Note: {code_span(note)}"


def _function(report: Report, function: FunctionReport, where: str) -> Iterator[str]:
    yield f"### {code_span(str(function.id))}: {function.verdict}{where}"
    rows = [
        f"{fact.label if number == 0 else '':<12}{line}"
        for fact in facts(report, function)
        for number, line in enumerate(fact.lines)
    ]
    detail = [function.failure.detail] if function.failure else []
    yield code_block("\n".join([headline(function), "", *detail, *rows]).strip())
    example = function.counterexample
    if example and example.mismatch and example.mismatch.picture:
        yield from _picture(example.mismatch.picture)
    for listing in listings(report, function, _LISTED_LINES):
        yield f"**{listing.side.capitalize()}**, {code_span(listing.name)}:"
        lines = (line.text + ("  // <--" if line.marked else "") for line in listing.lines)
        yield code_block("\n".join(lines), "mlir")


def _picture(picture: Picture) -> Iterator[str]:
    plane = next((plane for plane in picture.planes if plane.differing), None)
    if plane and 1 < len(plane.rows) * len(plane.rows[0]) <= _LARGEST_PICTURE**2:
        where = f", slice {list(plane.index)}" if plane.index else ""
        yield f"Where the output differs (`X`){where}. {picture_caption(picture)}"
        yield code_block("\n".join(plane.rows))
