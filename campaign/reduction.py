"""Shrinks a pair by shrinking what it was made from, so that *after* stays a compiler's output."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from campaign.cases import Case
from campaign.compiler import compile_each
from campaign.mutation import all_mutants, operations

_NAME = r"%[\w-]+"
_MUTANTS = 40


def reduced(case: Case, persists: Callable[[Case], bool], seconds: float) -> Case:
    """Greedily drops passes and ops for as long as `persists` holds of the result."""
    deadline = time.monotonic() + seconds
    while True:
        for candidate in (each for source in _simpler(case) for each in _compiled(source)):
            if time.monotonic() > deadline:
                return case
            if persists(candidate):
                case = candidate
                break
        else:
            return case


def _simpler(case: Case) -> Iterator[Case]:
    for at in range(len(case.passes)):
        if "transform-" not in case.passes[at]:
            yield replace(case, passes=case.passes[:at] + case.passes[at + 1 :])
    texts = sorted(set(_smaller_texts(case.before.splitlines())), key=lambda text: (len(text), text))
    for text in dict.fromkeys(compile_each(texts)):
        if text:
            yield replace(case, before=text)


def _smaller_texts(lines: list[str]) -> Iterator[str]:
    """Without one op, whose result gives way to an operand, or without one result. Many are invalid."""
    for start, stop in operations(lines):
        head, tail = ("".join(f"{line}\n" for line in part) for part in (lines[:start], lines[stop:]))
        yield head + tail
        if defined := re.match(rf" *({_NAME}) = (.*)", lines[start]):
            for operand in re.findall(rf"{_NAME}(?:#\d+)?", defined[2]):
                yield head + re.sub(rf"{defined[1]}(?![\w-])", operand, tail)
        elif returned := re.fullmatch(r"  return (.*) : (.*)", lines[start]):
            values, types = returned[1].split(", "), re.split(r", (?!strided|offset|[\d?])", returned[2])
            for value, type_ in zip(values, types, strict=True) if len(values) > 1 else ():
                heading = re.sub(r"(?m)^(func.func @.*?\)) -> .*$", rf"\1 -> {type_} {{", head)
                yield f"{heading}  return {value} : {type_}\n{tail}"


def _compiled(case: Case) -> Iterator[Case]:
    """The pair itself, or if it had a planted mistake, the pairs with one of that kind."""
    (output,) = compile_each([case.before + case.script], case.passes)
    if output and case.mistake:
        mutants = [each.text for each in all_mutants(output, case.mistake)[:_MUTANTS]]
        yield from (replace(case, after=text) for text in compile_each(mutants) if text)
    elif output:
        yield replace(case, after=output)
