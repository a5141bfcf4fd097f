"""Mistakes of the kind that a pass makes, each in one place of its printed output."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

_NAME = re.compile(r"%[\w-]+(?:#\d+)?")
_TYPE = re.compile(r"(?:tensor|memref|vector)<(?:[^<>]|<[^<>]*>)*>")
_NUMBER = re.compile(r"(?<![\w#%.^-])-?\d+(?![\w.]| ?= )")
_CONFUSIONS = (
    ("arith.addi", "arith.subi"),
    ("arith.addi", "arith.ori"),
    ("arith.addf", "arith.subf"),
    ("arith.muli", "arith.addi"),
    ("arith.mulf", "arith.addf"),
    ("arith.maxsi", "arith.maxui"),
    ("arith.minsi", "arith.minui"),
    ("arith.maximumf", "arith.minimumf"),
    ("arith.divsi", "arith.floordivsi"),
    ("arith.divsi", "arith.divui"),
    ("arith.remsi", "arith.remui"),
    ("arith.shrsi", "arith.shrui"),
    ("arith.extsi", "arith.extui"),
    ("arith.andi", "arith.ori"),
    ("affine.min", "affine.max"),
    ("linalg.add", "linalg.sub"),
    ("floordiv", "ceildiv"),
    (" mod ", " floordiv "),
    (" + ", " - "),
    (" >= 0", " == 0"),
    ("slt,", "sle,"),
    ("slt,", "ult,"),
    ("sgt,", "sge,"),
    (" eq,", " ne,"),
    ("olt,", "ult,"),
    ("ogt,", "oge,"),
    ("true", "false"),
    ('"reduction"', '"parallel"'),
    (" 0.000000e+00", " -0.000000e+00"),
    (" 0.000000e+00", " 1.000000e+00"),
    ("memref.alloc(", "memref.alloca("),
)

Lines = Sequence[str]
Edit = tuple[int, int, Lines]
"""The lines from the first position up to the second, and what takes their place."""


@dataclass(frozen=True, slots=True)
class Mutant:
    text: str
    kind: str


def _body(lines: Lines) -> Iterator[tuple[int, str]]:
    return ((at, line) for at, line in enumerate(lines) if line.startswith(" ") and "^bb" not in line)


def _uses(line: str) -> list[re.Match[str]]:
    """The operands: the names that no `=` defines."""
    return [each for each in _NAME.finditer(line) if not re.match(r"(:\d+)?(, %\w+)* = ", line[each.end() :])]


def _spliced(at: int, line: str, found: re.Match[str], text: str) -> Edit:
    return at, at + 1, [line[: found.start()] + text + line[found.end() :]]


def off_by_one(lines: Lines) -> Iterator[Edit]:
    for at, line in _body(lines):
        untyped = _TYPE.sub(lambda found: "_" * len(found[0]), line)
        for found in () if "alignment" in line or "_shape" in line else _NUMBER.finditer(untyped):
            for change in (-1, 1):
                yield _spliced(at, line, found, str(int(found[0]) + change))


def shifted_subscript(lines: Lines) -> Iterator[Edit]:
    for at, line in _body(lines):
        for results in re.finditer(r"(?<=-> \()[^>]*(?=\)>)", line):
            for change in (" + 1", " - 1"):
                yield _spliced(at, line, results, results[0] + change)
        if re.search(r"affine\.(load|store)", line) and (cell := re.search(r"(?<=\[).+(?=\] :)", line)):
            yield _spliced(at, line, cell, f"{cell[0]} floordiv 2")


def confused_op(lines: Lines) -> Iterator[Edit]:
    for at, line in _body(lines):
        for pair in _CONFUSIONS:
            for old, new in (pair, pair[::-1]):
                for found in re.finditer(re.escape(old), line) if old in line else ():
                    yield _spliced(at, line, found, new)
        if re.search(r"arith\.(addi|subi|muli) [^<]*$", line):
            yield at, at + 1, [line.replace(" : ", " overflow<nsw> : ")]


def swapped_operands(lines: Lines) -> Iterator[Edit]:
    for at, line in _body(lines):
        if re.search(r"arith\.(add|mul|and|x?or|max|min)", line):
            continue
        dimensions = [each for each in re.finditer(r"\bd\d", line) if "->" in line[: each.start()][-14:]]
        for group in (_uses(line), dimensions):
            for left, right in combinations(group, 2):
                if left[0] != right[0] and re.fullmatch(
                    r"[, \[\]]*|\w* ?into ", line[left.end() : right.start()]
                ):
                    middle = right[0] + line[left.end() : right.start()] + left[0]
                    yield at, at + 1, [line[: left.start()] + middle + line[right.end() :]]


def wrong_operand(lines: Lines) -> Iterator[Edit]:
    """Uses an earlier value that seems to have the same type. The compiler rejects the rest."""
    types: dict[str, str] = {}
    for at, line in enumerate(lines):
        for found in _uses(line) if line.startswith(" ") and "^bb" not in line else ():
            alike = [name for name, kind in types.items() if kind == types.get(found[0]) and name != found[0]]
            for name in alike[-3:]:
                yield _spliced(at, line, found, name)
        types |= _defined(line, types)


def _defined(line: str, known: dict[str, str]) -> dict[str, str]:
    spelled = rf"{_TYPE.pattern}|\w+"
    found = dict(re.findall(rf"(%\w+): ({spelled})", line))
    found |= dict.fromkeys(re.findall(r"\.for (%\w+) =", line), "index")
    found |= {name: known.get(first, "") for name, first in re.findall(r"[( ](%arg\w+) = (%\w+)[,)]", line)}
    if result := re.match(r" *(%[\w-]+) = (\S+)", line):
        last = (re.findall(spelled, line) or [""])[-1]
        if re.search(r"\.(dim|apply|min|max)$", result[2]):
            last = "index"
        elif re.search(r"\.(load|extract)$", result[2]):
            last = (re.findall(r"[x<]([fi]\d+)", last) or [last])[0]
        found[result[1]] = last
    return found


def _effects(lines: Lines) -> Iterator[tuple[int, int]]:
    """The ops without results, which are there for what they write."""
    for start, stop in operations(lines):
        if not re.match(r" *(%|return|\w+\.yield|scf\.reduce|scf\.forall\.in_parallel)", lines[start]):
            yield start, stop


def operations(lines: Lines) -> Iterator[tuple[int, int]]:
    """The lines of each op inside a function, with its regions."""
    for start, line in _body(lines):
        if not line.lstrip().startswith("}"):
            indent, stop = len(line) - len(line.lstrip()), start + 1
            while lines[stop][: indent + 1].strip() in ("", "}", "^") and len(lines[stop]) > indent:
                stop += 1
            yield start, stop


def dropped_effect(lines: Lines) -> Iterator[Edit]:
    return ((start, stop, []) for start, stop in _effects(lines) if "dealloc" not in lines[start])


def repeated_effect(lines: Lines) -> Iterator[Edit]:
    return ((stop, stop, lines[start:stop]) for start, stop in _effects(lines) if stop > start + 1)


def moved_effect(lines: Lines) -> Iterator[Edit]:
    """Moves an op above an earlier one that touches memory, or swaps the headers of two loops."""
    starts = {stop: start for start, stop in reversed(list(operations(lines)))}
    for start, stop in _effects(lines):
        above = start
        while above in starts:
            above = starts[above]
            if re.search(r"load|store|copy|linalg|\.for|call|transfer", lines[above]):
                yield above, stop, [*lines[start:stop], *lines[above:start]]
                break
        if all(".for " in line for line in lines[start : start + 2]):
            yield start, start + 2, [lines[start + 1], lines[start]]


def shared_buffer(lines: Lines) -> Iterator[Edit]:
    """Works in an earlier buffer where a new one was needed."""
    buffers: dict[str, str] = {}
    for at, line in enumerate(lines):
        if found := re.match(r"( *%\w+ = )memref\.alloc.* : (.*)", line):
            for name in (name for name, kind in buffers.items() if kind == found[2]):
                yield at, at + 1, [f"{found[1]}memref.cast {name} : {found[2]} to {found[2]}"]
        buffers |= _defined(line, buffers)


_WEIGHTS: dict[Callable[[Lines], Iterator[Edit]], float] = {
    off_by_one: 5,
    wrong_operand: 5,
    confused_op: 2.5,
    swapped_operands: 3,
    shifted_subscript: 1.5,
    dropped_effect: 1.5,
    moved_effect: 2,
    repeated_effect: 0.5,
    shared_buffer: 1.5,
}


def _applied(lines: Lines, edit: Edit, kind: str) -> Mutant:
    start, stop, replacement = edit
    return Mutant("\n".join([*lines[:start], *replacement, *lines[stop:], ""]), kind)


def random_mutants(text: str, random: Random, count: int) -> list[Mutant]:
    """Some of them may be invalid, and some may mean the same as the text."""
    lines, found = text.splitlines(), list[Mutant]()
    for mistake in random.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=3 * count):
        if len(found) < count and (edits := list(mistake(lines))):
            found.append(_applied(lines, random.choice(edits), mistake.__name__))
    return list(dict.fromkeys(found))


def all_mutants(text: str, kind: str) -> list[Mutant]:
    lines = text.splitlines()
    mistake = next(each for each in _WEIGHTS if each.__name__ == kind)
    return [_applied(lines, edit, kind) for edit in mistake(lines)]
