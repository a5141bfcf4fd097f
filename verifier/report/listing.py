"""The part of each program that a report shows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from verifier.counterexample.model import Side
from verifier.report.model import FunctionReport, Report
from verifier.report.wording import clipped

_WIDEST_LINE = 1000


@dataclass(frozen=True, slots=True)
class Line:
    number: int | None
    """`None` stands for lines that are left out."""
    text: str
    marked: bool = False

    @property
    def indent(self) -> int:
        """Capped, so that a deeply nested line still has room to wrap."""
        return min(len(self.text) - len(self.text.lstrip()), 30)


@dataclass(frozen=True, slots=True)
class Listing:
    side: Side
    name: str
    lines: tuple[Line, ...]


def listings(report: Report, function: FunctionReport, budget: int) -> list[Listing]:
    """Both programs, cut to about `budget` lines around the marked ones; none if nothing is to be seen."""
    if not function.counterexample and not function.gap:
        return []
    sides: tuple[Side, Side] = ("before", "after")
    return [
        Listing(
            side, program.name, tuple(_lines(program.text, _marked(function, side), function.name, budget))
        )
        for side, program in zip(sides, report.programs(function), strict=True)
    ]


def _marked(function: FunctionReport, side: Side) -> frozenset[int]:
    if function.counterexample:
        return function.counterexample.lines(side)
    gap = function.gap
    return frozenset([gap.line] if gap and gap.line and gap.side == side else [])


def _lines(text: str, marked: frozenset[int], name: str, budget: int) -> Iterator[Line]:
    lines = text.rstrip().split("\n")
    centres = marked or [next((number for number, line in enumerate(lines, 1) if f"@{name}(" in line), 1)]
    reach = len(lines) if len(lines) <= budget else max(3, budget // (2 * len(centres)))
    shown = {
        n for centre in centres for n in range(max(1, centre - reach), min(len(lines), centre + reach) + 1)
    }
    previous = 0
    for number in (*sorted(shown), len(lines) + 1):
        if number > previous + 1:
            yield Line(None, f"// ... {number - previous - 1} lines")
        if number <= len(lines):
            yield Line(number, clipped(lines[number - 1].rstrip(), _WIDEST_LINE), number in marked)
        previous = number
