"""The whole program after each pass of a pipeline, rebuilt from the compiler's dumps.

A nested pipeline runs all its passes on one function before it turns to the next. Those dumps are
regrouped, so that each snapshot holds one more pass on every function.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

from verifier.compiler.dumps import Dump, read_folder, read_log
from verifier.compiler.splicing import Symbol, inline_aliases, splice, symbols
from verifier.errors import UserError
from verifier.files import Input, name_of, read_program
from verifier.job import Program

_MODULE = re.compile(r'^(module|builtin\.module|"builtin\.module"|"module")[ (]', re.MULTILINE)
_NEEDS_SCOPE = "dump with --mlir-print-ir-module-scope --mlir-disable-threading"


@dataclass(frozen=True, slots=True)
class Snapshot:
    name: str
    """The pass that gave this program."""
    text: str


@dataclass(frozen=True, slots=True)
class History:
    start: str
    snapshots: tuple[Snapshot, ...]
    failed: str | None = None
    """The pass at which the compiler gave up."""
    unchecked: str | None = None
    """The first pass, if nothing shows the program before it."""


def load_history(source: Input, start: str | None = None) -> History:
    """From a saved log or dump folder. Raises `UserError` unless it shows a pass that ended."""
    if not isinstance(source, Program) and os.path.isdir(source):
        dumps = read_folder(Path(source))
    else:
        dumps = read_log(read_program(source).text)
    history = rebuild(dumps, start) if dumps else None
    if history and history.unchecked and not history.snapshots:
        raise UserError(
            f"{name_of(source)}: one pass is shown, but not its input; give that with --start", "input"
        )
    if not history or not history.snapshots:
        message = "no `IR Dump After` of a pass that succeeded; to run a compiler, give its flags after --"
        raise UserError(f"{name_of(source)}: {message}", "input")
    return history


def rebuild(dumps: Sequence[Dump], start: str | None = None) -> History:
    """`start` is the pipeline's input, which a log of `After` dumps alone does not show."""
    failed = next((dump.name for dump in dumps if dump.failed), None)
    passes = _outermost(dumps)
    unchecked = None
    if start is None:
        start, unchecked = _earliest(dumps)
    snapshots = tuple(_snapshots(start, passes))
    return History(start, snapshots[1:] if unchecked else snapshots, failed, unchecked)


def _outermost(dumps: Sequence[Dump]) -> list[Dump]:
    """The `After` dumps, less those of passes that another pass ran, as the inliner does."""
    finished: list[Dump] = []
    begun: list[tuple[Dump, int]] = []
    for dump in dumps:
        if dump.failed:
            break
        if not dump.after:
            begun.append((dump, len(finished)))
            continue
        for depth in reversed(range(len(begun))):
            opening, count = begun[depth]
            if (opening.name, opening.symbol) == (dump.name, dump.symbol):
                del finished[count:], begun[depth:]
                break
        finished.append(dump)
    return finished


def _earliest(dumps: Sequence[Dump]) -> tuple[str, str | None]:
    """The first sight of the program: one whole dump, or the first dump of each function."""
    first = dumps[0]
    unchecked = first.name if first.after else None
    if _MODULE.search(first.text):
        return first.text, unchecked
    pieces: dict[str, str] = {}
    for dump in dumps:
        if _MODULE.search(dump.text):
            break
        found = symbols(dump.text)
        pieces.setdefault(found[0].name if found else dump.text, dump.text)
    return "".join(pieces.values()), unchecked


def _snapshots(start: str, dumps: Sequence[Dump]) -> Iterator[Snapshot]:
    run = _NestedRun(start)
    for dump in dumps:
        text = inline_aliases(dump.text)
        if not run.absorb(dump, text):
            yield from run.snapshots()
            run = _NestedRun(run.with_symbol_replaced(text) or text)
            run.begin_with(dump)
    yield from run.snapshots()


class _NestedRun:
    """Consecutive passes that each ran on one function of a program."""

    def __init__(self, program: str) -> None:
        self._program = program
        self._functions: dict[str, list[Symbol]] = {}
        for symbol in symbols(program):
            if symbol.is_function:
                self._functions.setdefault(symbol.name, []).append(symbol)
        self._latest: dict[Symbol, str] = {}
        self._dumps_of: Counter[Symbol] = Counter()
        self._passes: dict[tuple[int, str], dict[Symbol, str]] = {}

    def begin_with(self, dump: Dump) -> None:
        """The program already shows this pass. If it ran on one function, the others may yet follow."""
        self._passes[-1 if dump.symbol is None else 0, dump.name] = {}
        self._dumps_of.update(self._functions.get(dump.symbol or "", ()))

    def absorb(self, dump: Dump, text: str) -> bool:
        """Whether the dump is a change to one function and to nothing else."""
        if not _MODULE.search(text):
            return self._absorb_alone(dump, text)
        if dump.symbol is None:
            return False
        places = self._functions.get(dump.symbol, [])
        if len(places) != 1:
            return bool(self._passes) and text == splice(self._program, self._latest)
        head, _, tail = splice(self._program, {**self._latest, places[0]: "\0"}).partition("\0")
        fits = text.startswith(head) and text.endswith(tail)
        if fits:
            self._add(dump.name, places[0], text[len(head) : len(text) - len(tail)])
        return fits

    def _absorb_alone(self, dump: Dump, text: str) -> bool:
        found = symbols(text)
        if not found:
            if text.count("\n") > 1:
                raise UserError(f"cannot place the dump after {dump.name}; {_NEEDS_SCOPE}", "input")
            return True  # A declaration.
        if not found[0].is_function:
            return False
        places = self._functions.get(found[0].name, [])
        if len(places) != 1:
            problem = "is not in the program before it" if not places else "names several functions"
            raise UserError(f"@{found[0].name}, after {dump.name}, {problem}; {_NEEDS_SCOPE}", "input")
        self._add(dump.name, places[0], _indented_like(text, self._program, places[0]))
        return True

    def _add(self, name: str, symbol: Symbol, body: str) -> None:
        self._passes.setdefault((self._dumps_of[symbol], name), {})[symbol] = body
        self._dumps_of[symbol] += 1
        self._latest[symbol] = body

    def snapshots(self) -> Iterator[Snapshot]:
        bodies: dict[Symbol, str] = {}
        for position, name in sorted(self._passes, key=lambda key: key[0]):
            bodies |= self._passes[position, name]
            yield Snapshot(name, splice(self._program, bodies))

    def with_symbol_replaced(self, text: str) -> str | None:
        """If `text` is a named module nested in the program, the program with that module replaced."""
        inner = symbols(text)
        if not inner or inner[0].start != 0:
            return None
        program = splice(self._program, self._latest)
        places = [each for each in symbols(program) if (each.op, each.name) == (inner[0].op, inner[0].name)]
        if len(places) != 1 or program[places[0].start] not in " \t":
            return None
        return splice(program, {places[0]: _indented_like(text, program, places[0])})


def _indented_like(text: str, program: str, place: Symbol) -> str:
    old = program[place.start : place.end]
    return indent(text.rstrip("\n"), old[: len(old) - len(old.lstrip())])
