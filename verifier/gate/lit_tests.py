"""Finds the transformations that a lit test makes."""

from __future__ import annotations

import io
import os
import re
import shlex
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path

from verifier.files import read_bytes
from verifier.gate.case import Case, Compilation, Flags, Skip
from verifier.gate.lit_script import Command, UnknownSubstitution, read_script, shell_pipelines, with_paths
from verifier.gate.opt_command import DIAGNOSTICS, parse_opt_command

_OPT_TOOL = re.compile(r"%?\{?[\w.-]+[-_]opt(-[0-9]+)?(\.exe)?\}?")
_ENVIRONMENT = re.compile(r"env|\w+=.*")


@dataclass(frozen=True, slots=True)
class _Chain:
    """How the text in a pipe or a file came about: from a file, through calls of an opt tool."""

    source: str | None
    """`None` if another program made it."""
    stages: tuple[Flags, ...] = ()
    tool: str | None = None
    skip: Skip | None = None

    @property
    def label(self) -> str:
        source = [] if self.source in ("%s", None) else [f"cat {self.source}"]
        return " | ".join([*source, *map(shlex.join, self.stages)])


def lit_cases(test: Path, substitutions: Mapping[str, str], tools: Collection[str]) -> list[Case]:
    """One case for each distinct chain of opt calls. `tools` names those that do not end in `-opt`."""
    text = io.TextIOWrapper(io.BytesIO(read_bytes(test)), "utf-8", "replace").read()
    script = read_script(text, str(test), substitutions)
    if not script.runs:
        return [Case(test, Skip("no-run-line", "it has no RUN line, and no pipeline names it"))]
    if script.disabled:
        return [Case(test, Skip("disabled", f"it is marked {script.disabled}"))]
    cases: dict[str, Case] = {}
    files: dict[str, _Chain] = {}
    for run in script.runs:
        for commands in shell_pipelines(run, str(test)):
            for chain in _chains(commands, files, tools, text):
                case = Case(test, _work(chain, test), pipeline=chain.label, line=run.line)
                if chain.label not in cases or isinstance(cases[chain.label].work, Skip):
                    cases[chain.label] = case
    return list(cases.values()) or [Case(test, Skip("no-opt-call", "no RUN line calls an opt tool"))]


def _chains(
    commands: list[Command], files: dict[str, _Chain], tools: Collection[str], text: str
) -> Iterator[_Chain]:
    """The longest chains in one shell pipeline. Those that end in a file are entered in `files`."""
    piped = _Chain(None)
    for command in commands:
        must_fail = command.words[:1] == ["not"]
        words = dropwhile(
            lambda word: word in ("not", "--crash") or _ENVIRONMENT.fullmatch(word), command.words
        )
        program, *arguments = list(words) or [""]
        program, output = os.path.basename(program), command.writes
        if program in tools or _OPT_TOOL.fullmatch(program):
            call = parse_opt_command(arguments)
            if named := call.input or command.reads:
                yield from [piped] if piped.stages else []
                piped = files.get(named) or _Chain(named)
            piped = replace(piped, stages=(*piped.stages, call.flags), tool=piped.tool or program)
            if must_fail or call.tests_diagnostics(text):
                piped = replace(piped, skip=DIAGNOSTICS)
            elif call.only_informs:
                piped = replace(piped, skip=Skip("no-opt-call", "it only asks the tool about itself"))
            output = call.output or output
        else:
            yield from [piped] if piped.stages else []
            copies = program == "cat" and len(arguments) == 1
            piped = files.get(arguments[0], _Chain(arguments[0])) if copies else _Chain(None)
        if output:
            files[output] = piped
    yield from [piped] if piped.stages else []


def _work(chain: _Chain, test: Path) -> Compilation | Skip:
    if chain.skip:
        return chain.skip
    if chain.source is None or chain.source.startswith("%t"):
        return Skip("generated-input", "its input comes from another program")
    try:
        source = test if chain.source == "%s" else Path(os.path.relpath(with_paths(chain.source, test)))
        stages = tuple(tuple(with_paths(flag, test) for flag in flags) for flags in chain.stages)
    except UnknownSubstitution as unknown:
        return Skip("substitution", f"{unknown.args[0]} is not known; define it under [substitutions]")
    return Compilation(source, stages, chain.tool)
