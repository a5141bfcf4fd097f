"""A report as one HTML file that needs no network. The templates escape every value."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from verifier.counterexample.model import DIFFERENT, UNSPECIFIED, Plane
from verifier.report import wording
from verifier.report.listing import listings
from verifier.report.model import Report

_LISTED_LINES = 600


@cache
def templates() -> Environment:
    """Other pages may extend `page.html`, which holds the styles."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        wording=wording,
        listings=lambda report, function: listings(report, function, _LISTED_LINES),
        outline=_outline,
        DIFFERENT=DIFFERENT,
        UNSPECIFIED=UNSPECIFIED,
    )
    return environment


def html_report(report: Report) -> str:
    return templates().get_template("report.html").render(report=report)


def _outline(plane: Plane, mark: str) -> str:
    """An SVG path that covers the cells with this mark, one rectangle for each run in a row."""
    return "".join(
        f"M{run.start()} {row}h{len(run[0])}v1h-{len(run[0])}z"
        for row, marks in enumerate(plane.rows)
        for run in re.finditer(f"{re.escape(mark)}+", marks)
    )
