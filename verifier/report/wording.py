"""What a report says, in plain text. The terminal, Markdown and HTML forms only lay it out."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from verifier.counterexample.model import Counterexample, Input, Picture
from verifier.job import Program
from verifier.report.model import IDENTICAL, Failure, FunctionReport, Report
from verifier.verdict import Verdict

STATUSES = ("refuted", "error", "unknown", "proved", "unchanged")
WIDEST_EXCERPT = 160


@dataclass(frozen=True, slots=True)
class Fact:
    label: str
    lines: tuple[str, ...]


class HasStatus(Protocol):
    @property
    def status(self) -> str: ...


def counts(results: Iterable[HasStatus], statuses: Iterable[str] = STATUSES) -> dict[str, int]:
    found = Counter(each.status for each in results)
    return {status: found[status] for status in statuses}


def tally(results: Iterable[HasStatus]) -> str:
    return ", ".join(f"{count} {status}" for status, count in counts(results).items() if count)


def headline(function: FunctionReport) -> str:
    if function.counterexample:
        return function.counterexample.summary
    if cause := function.failure or function.gap:
        return cause.message
    return "the same on both sides" if function.method == IDENTICAL else f"{function.method} proof"


def outranked_failure(report: Report) -> Failure | None:
    """A failure that is not the cause of the verdict, as when a counterexample cannot be saved."""
    return report.failure if report.failure and report.failure.verdict is not report.verdict else None


def conclusion(report: Report) -> str:
    """What follows the overall verdict."""
    if culprit := report.first_bad_pass:
        return f"the first bad pass is {culprit.name} (pass {culprit.position} of {len(report.passes)})"
    if report.failure and not outranked_failure(report):
        return report.failure.message
    undecided = [each for each in report.passes if each.report.verdict is not Verdict.PROVED]
    if undecided:
        names = ", ".join(f"{each.name} (pass {each.position})" for each in undecided)
        return f"not proved: {names}; end to end: {tally(report.functions)}"
    return tally(report.functions)


def facts(report: Report, function: FunctionReport) -> list[Fact]:
    """What explains a verdict, most telling first."""
    if function.method == IDENTICAL:
        return []
    before, after = report.programs(function)
    found: list[tuple[str, Iterable[str | None]]] = []
    if example := function.counterexample:
        found += _refutation(example, before, after)
        found.append(("affected", [function.affected]))
    if gap := function.gap:
        program = {"before": before, "after": after}.get(gap.side or "")
        found += [
            ("cause", [gap.reason]),
            ("at", _located(gap.op or "the op", gap.line, program) if gap.line else []),
            ("established", gap.established),
            ("try", [gap.advice]),
        ]
    if function.holds_if:
        rounding = "refuted by rounding alone; " if example and example.rounding else ""
        found.append(("holds if", [f"{rounding}proved with --assume {','.join(function.holds_if)}"]))
    if not function.failure:
        assumed = [", ".join((*function.assumed, *function.where)), example.assumption if example else None]
        found.append(("assumed", assumed if any(assumed) else ["nothing"]))
    found += [
        ("required", [", ".join(function.required)]),
        (
            "covers",
            ["every input and size on which before is defined"] * (function.verdict is Verdict.PROVED),
        ),
        ("defined on", [function.defined_on]),
        ("steps", function.steps),
        ("note", function.notes),
        ("saved", [function.saved]),
    ]
    return [Fact(label, kept) for label, lines in found if (kept := tuple(filter(None, lines)))]


def _refutation(
    example: Counterexample, before: Program, after: Program
) -> Iterator[tuple[str, Iterable[str | None]]]:
    names = {each.key: each.name or each.key for each in example.inputs}
    yield "inputs", [line for each in example.inputs for line in _input_lines(each, names)]
    if mismatch := example.mismatch:
        yield "before", [mismatch.before]
        yield "after", [mismatch.after]
        if mismatch.differing and mismatch.elements and mismatch.elements > 1:
            yield "differing", [f"{mismatch.differing} of {mismatch.elements} elements"]
    yield "why", example.explanation
    place = example.fault.place if example.fault else example.mismatch and example.mismatch.after_place
    if place:
        yield "at", _located(place.op, place.line, after if place.side == "after" else before)


def _located(op: str, line: int, program: Program | None) -> list[str]:
    return [f"{op} at {program.name}:{line}", excerpt(program, line)] if program else [f"{op} at line {line}"]


def _input_lines(given: Input, names: Mapping[str, str]) -> Iterator[str]:
    sized = "?" in given.spelling or "*" in given.spelling
    shape = f" of shape {'x'.join(map(str, given.shape))}" if sized and given.shape else ""
    yield f"{names[given.key]} : {given.spelling}{shape} = {given.preview}"
    if given.rule:
        yield f"  {given.rule}"
    if given.cells:
        yield "  with " + ", ".join(f"{list(cell)} = {value}" for cell, value in given.cells)
    if place := given.placement:
        buffer = (
            "its buffer"
            if place.buffer == given.key
            else f"the buffer of {names.get(place.buffer, place.buffer)}"
        )
        yield f"  at offset {place.offset} of {buffer}, with strides {list(place.strides)}"


def clipped(text: str, width: int = WIDEST_EXCERPT) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def excerpt(program: Program, line: int) -> str:
    text = "".join(program.text.split("\n", line)[line - 1 : line])
    return f"{line} | {clipped(text.strip())}"


def picture_caption(picture: Picture) -> str:
    caption = f"The shape is {'x'.join(map(str, picture.shape)) or 'a scalar'}."
    if picture.block != (1, 1):
        caption += f" One cell stands for {picture.block[0]}x{picture.block[1]} elements."
    if len(picture.planes) < picture.total_planes:
        caption += f" {len(picture.planes)} of {picture.total_planes} slices are kept."
    return caption


def worth_showing(picture: Picture | None) -> bool:
    return picture is not None and bool(picture.planes) and math.prod(picture.shape) > 1
