"""A summary for a pull request or a job's page. What comes from the input goes in code spans or fences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verifier.gate.summary import Summary
from verifier.report.markdown import code_block, code_span
from verifier.report.wording import clipped

_LISTED = 50
_EXPLAINED = 10
_LONGEST_EXPLANATION = 4000
"""CI systems refuse long summaries."""


def markdown_summary(summary: Summary) -> str:
    return "\n\n".join(_paragraphs(summary)) + "\n"


def _paragraphs(summary: Summary) -> Iterator[str]:
    yield f"## mlir-prove gate: {'passed' if summary.passed else f'failed, {summary.verdict}'}"
    yield code_span(summary.conclusion)
    counts, failing = summary.counts, summary.failing
    rows = (counts.keys(), ["---:"] * len(counts), map(str, counts.values()))
    yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
    yield from _list(
        "Failing",
        [f"**{each.status}** {code_span(each.case.name)}: {code_span(each.headline)}" for each in failing],
    )
    for result in failing[:_EXPLAINED]:
        if result.checked.explanation:
            yield f"#### {code_span(result.case.name)}"
            yield code_block(clipped(result.checked.explanation, _LONGEST_EXPLANATION))
    for title, status in (("Causes of unknown", "unknown"), ("Reasons for skipping", "skipped")):
        yield from _list(title, [f"{count}: {code_span(cause)}" for cause, count in summary.causes(status)])
    in_part = ((each.case.name, each.checked.stopped) for each in summary.results)
    yield from _list(
        "Checked in part", [f"{code_span(name)}: {code_span(why)}" for name, why in in_part if why]
    )
    yield from _list("No longer needed in the baseline", [code_span(str(each)) for each in summary.unneeded])


def _list(title: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        rest = [f"and {len(items) - _LISTED} more"] if len(items) > _LISTED else []
        yield f"### {title}"
        yield "\n".join(f"- {item}" for item in (*items[:_LISTED], *rest))
