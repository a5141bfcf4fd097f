"""The reports of `deps` and `inplace` as text for a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.analysis.model import (
    Answer,
    Buffers,
    Dependence,
    Dependences,
    Fusion,
    Instance,
    Nest,
    OutOfPlace,
)
from verifier.analysis.report import ANALYSED, Analysed, Analysis, Audit
from verifier.report.model import Report
from verifier.report.terminal import paint, printable, terminal_report
from verifier.report.wording import clipped

_LABEL_WIDTH = 11
_LONGEST_CONDITION = 400
_FATES = {
    "freed": "freed",
    "returned": "returned",
    "scoped": "on the stack",
    "leaks": "leaks: on some input it is neither freed nor returned",
    "may-leak": "may leak, depending on data",
}
_WASTE = {
    "onto-itself": "each cell is copied onto itself",
    "already-there": "the target already holds these values",
    "never-read": "nothing reads what it writes",
}

Line = tuple[str, str]
"""A label, which is empty for a continuation, and a text."""


def analysis_text(analysis: Analysis, colour: bool = False) -> str:
    lines = [line for function in analysis.functions for line in _function(function, colour)]
    if lines and (assumed := (*analysis.assumed, *analysis.where)):
        lines.append(f"{paint('assumed', colour, 9)} {printable(', '.join(assumed))}")
    if analysis.failure:
        lines.append(terminal_report(Report(failure=analysis.failure), colour))
    return "\n".join(lines)


def audit_text(audit: Audit, colour: bool = False) -> str:
    parts = (
        terminal_report(audit.decisions, colour) if audit.decisions else "",
        analysis_text(audit.buffers, colour),
    )
    return "\n\n".join(filter(None, parts))


def _function(function: Analysed, colour: bool) -> Iterator[str]:
    cause = function.failure or function.gap
    said = f"{function.id}: {cause.message}" if cause else str(function.id)
    yield f"{paint(function.trouble or ANALYSED, colour, 9)} {printable(said)} ({function.seconds:.2f} s)"
    lines: list[Line] = []
    match function.findings:
        case Dependences() as found:
            lines += _dependences(found)
        case Buffers(out_of_place=tuple() as operands):
            lines += list(_out_of_place(operands)) or [("copies", "every operand is in place")]
        case Buffers() as found:
            lines += list(_buffers(found)) or [("buffers", "nothing is allocated or copied")]
    if function.failure:
        lines += [("", line) for line in function.failure.detail.splitlines()]
    if (gap := function.gap) and gap.line:
        lines.append(("at", f"{gap.op} at line {gap.line}"))
    if gap and gap.advice:
        lines.append(("try", gap.advice))
    yield from (
        f"  {paint(label, colour and bool(label), _LABEL_WIDTH)} {printable(text)}" for label, text in lines
    )


def _dependences(found: Dependences) -> Iterator[Line]:
    if not found.dependences:
        yield "memory", "no op depends on another through memory"
    for each in found.dependences:
        yield each.kind.value, f"{each.source} -> {each.sink}, {dependence_label(each)}"
        yield "", each.relation
    for nest in found.nests:
        yield from _nest(nest)
    for fusion in found.fusions:
        yield from _fusion(fusion)
    if found.defined_on:
        yield "defined on", clipped(found.defined_on, _LONGEST_CONDITION)


def dependence_label(dependence: Dependence) -> str:
    words = [f"on {dependence.buffer}"]
    if dependence.overlapping:
        words = [f"if {dependence.buffer} and {dependence.overlapping} overlap"]
    if any(each is not None for each in dependence.distance):
        words.append(
            f"distance ({', '.join('*' if each is None else str(each) for each in dependence.distance)})"
        )
    return ", ".join(words + ["approximate"] * dependence.approximate)


def _nest(nest: Nest) -> Iterator[Line]:
    yield "nest", f"{nest.op}, loops {', '.join(each.variable for each in nest.loops)}"
    for loop in nest.loops:
        yield from _answer(f"parallel {loop.variable}", loop.parallel)
    answers = {each.answer for each in nest.interchanges}
    if len(nest.loops) > 2 and len(answers) == 1 and nest.interchanges[0].answer.legal:
        yield from _answer("interchange any two", answers.pop())
    else:
        for each in nest.interchanges:
            yield from _answer(f"interchange {each.outer}, {each.inner}", each.answer)
    yield from _answer("tile", nest.tiling)


def _fusion(fusion: Fusion) -> Iterator[Line]:
    yield "fusion", f"{fusion.producer} into {fusion.consumer}"
    yield from _answer(f"fuse {fusion.depth} loops" if fusion.depth > 1 else "fuse", fusion.answer)
    if fusion.deeper:
        yield from _answer(f"fuse {fusion.depth + 1} loops", fusion.deeper)


def _answer(question: str, answer: Answer) -> Iterator[Line]:
    if answer.legal:
        said = "yes, given no-alias" if answer.rests_on_no_alias else "yes"
    elif answer.rests_on_no_alias:
        said = "no, as arguments may overlap; yes with --assume no-alias"
    else:
        said = "no (approximate: it depends on data)" if answer.approximate else "no"
    yield "", f"{question}: {said}"
    if witness := answer.witness:
        symbols = ", ".join(f"{name} = {value}" for name, value in witness.symbols)
        yield "", f"  first {_instance(witness.first)}"
        yield (
            "",
            f"  then  {_instance(witness.second)}"
            + ", which may be the same cell" * answer.rests_on_no_alias,
        )
        if symbols:
            yield "", f"  with  {symbols}"


def _instance(instance: Instance) -> str:
    iteration = ", ".join(f"{name} = {value}" for name, value in instance.iteration)
    cell = str(list(instance.cell)) if instance.cell else ""
    return f"{instance.op}{f' ({iteration})' if iteration else ''} {instance.action} {instance.buffer}{cell}"


def _size(size: int | None) -> str:
    return "dynamic size" if size is None else f"{size} bytes"


def _buffers(found: Buffers) -> Iterator[Line]:
    for made in found.allocations:
        size = _size(made.bytes) + " in a loop" * made.in_loop
        yield (
            "leak" if "leak" in made.fate else "allocation",
            f"{made.buffer}, {made.op}, {size}: {_FATES[made.fate]}",
        )
    for copy in found.copies:
        said = f"{copy.op}, {copy.source} to {copy.target}, {_size(copy.bytes)}"
        yield ("needless", f"{said}: {_WASTE[copy.needless]}") if copy.needless else ("copy", said)
    for result in found.results:
        yield (
            f"result {result.position}",
            f"may share memory with {', '.join(result.shares)}" if result.shares else "fresh",
        )


def _out_of_place(operands: tuple[OutOfPlace, ...]) -> Iterator[Line]:
    for each in operands:
        said = f"the copy for operand {each.position} ({each.operand}) of {each.op}"
        yield (
            "undecided" if each.status == "unknown" else each.status,
            f"{said}: {each.type}, {_size(each.bytes)}",
        )
        if each.why:
            yield "", f"in place: {each.why}"
    if needless := [each.bytes for each in operands if each.status == "needless"]:
        dynamic = needless.count(None)
        parts = [f"{sum(filter(None, needless))} bytes"] * (dynamic < len(needless))
        parts += [f"{dynamic} of dynamic size"] * bool(dynamic)
        yield (
            "saved",
            f"{' and '.join(parts)}, with {len(needless)} of {len(operands)} copies proved safe to drop",
        )
