"""An HTML index of all cases, which links the report of each one that is not proved."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import quote

from jinja2 import ChoiceLoader, FileSystemLoader

from verifier.gate.findings import STATUSES
from verifier.gate.summary import Summary
from verifier.report.html import templates


def html_summary(summary: Summary, index: Path) -> str:
    """Links are relative to `index`, so that its folder can be moved or published."""
    shared = templates()
    assert shared.loader
    environment = shared.overlay(
        loader=ChoiceLoader([FileSystemLoader(Path(__file__).parent), shared.loader])
    )
    return environment.get_template("index.html").render(
        summary=summary,
        results=sorted(summary.results, key=lambda each: (not each.failing, STATUSES.index(each.status))),
        link=lambda page: quote(os.fsencode(os.path.relpath(page, index.parent))),
    )
