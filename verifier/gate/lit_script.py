"""Reads the RUN lines of a test by lit's rules, as far as the words of each command. Nothing is run."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from verifier.errors import UserError

_DIRECTIVE = re.compile(r"(RUN:|DEFINE:|REDEFINE:|XFAIL:|UNSUPPORTED:|REQUIRES:|END\.)(.*)")
_LINE_NUMBER = re.compile(r"%\(line *(?:([+-]) *([0-9]{1,9}))?\)")
_SUBSTITUTION = re.compile(r"%%|%\{[^}\s]*\}?|%/?\w+")
_SEPARATORS = frozenset({";", "&&", "||", "&"})
_LONGEST_COMMAND = 100_000


@dataclass(frozen=True, slots=True)
class RunLine:
    line: int
    text: str
    """With continuations joined and definitions expanded. Paths are not yet filled in."""


@dataclass(frozen=True, slots=True)
class Script:
    runs: tuple[RunLine, ...]
    disabled: str | None
    """The directive that says that the test passes nowhere."""


@dataclass(slots=True)
class Command:
    words: list[str] = field(default_factory=list)
    reads: str | None = None
    writes: str | None = None


def read_script(text: str, name: str, substitutions: Mapping[str, str]) -> Script:
    runs, disabled = [], None
    defined = dict(substitutions)
    for line, keyword, body in _directives(text, name):
        if keyword == "RUN:":
            for pattern, value in defined.items():
                if len(body) + body.count(pattern) * len(value) > _LONGEST_COMMAND:
                    raise UserError(f"{name}:{line}: substitutions make this RUN line too long", "input")
                body = body.replace(pattern, value)
            runs.append(RunLine(line, body))
        elif keyword.endswith("DEFINE:"):
            pattern, equals, value = (part.strip() for part in body.partition("="))
            if not (pattern and equals):
                raise UserError(f"{name}:{line}: {keyword} needs the form %{{name}} = value", "input")
            # As in lit, a new definition is applied before the older ones, which it may therefore use.
            defined = defined | {pattern: value} if pattern in defined else {pattern: value} | defined
        elif (keyword, body.strip()) in (("XFAIL:", "*"), ("UNSUPPORTED:", "true"), ("REQUIRES:", "false")):
            disabled = f"{keyword} {body.strip()}"
    return Script(tuple(runs), disabled)


def _directives(text: str, name: str) -> Iterator[tuple[int, str, str]]:
    """The first line, keyword and text of each directive, with its continuations."""
    line, position = 1, 0
    first, continued, so_far = 0, "", ""
    for found in _DIRECTIVE.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        keyword, body = found[1], _with_line_numbers(found[2].rstrip(), line)
        if keyword == "END." and not body:
            break
        if not keyword.endswith(("RUN:", "DEFINE:")):
            yield line, keyword, body
            continue
        if continued not in ("", keyword):
            break
        first, so_far = first if continued else line, so_far + body
        if len(so_far) > _LONGEST_COMMAND:
            raise UserError(f"{name}:{first}: this {keyword} is over {_LONGEST_COMMAND} characters", "input")
        if so_far.endswith("\\"):
            continued, so_far = keyword, so_far[:-1] + ("" if keyword == "RUN:" else " ")
        else:
            yield first, keyword, so_far
            continued = so_far = ""
    if continued:
        raise UserError(f"{name}:{first}: this {continued} ends in a backslash, and nothing follows", "input")


def _with_line_numbers(text: str, line: int) -> str:
    return _LINE_NUMBER.sub(lambda use: str(line + (int(use[1] + use[2]) if use[1] else 0)), text)


def shell_pipelines(run: RunLine, name: str) -> list[list[Command]]:
    lexer = shlex.shlex(run.text, posix=True, punctuation_chars="|&;<>")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        tokens = iter(list(lexer))
    except ValueError as error:
        raise UserError(f"{name}:{run.line}: cannot read this RUN line: {error}", "input") from None
    pipelines = [[Command()]]
    for token in tokens:
        command = pipelines[-1][-1]
        if token in _SEPARATORS:
            pipelines.append([Command()])
        elif token in ("|", "|&"):
            pipelines[-1].append(Command())
        elif token in ("<", ">", ">>", ">&", "&>"):
            stream = command.words.pop() if command.words[-1:] in (["1"], ["2"]) else "1"
            target = next(tokens, None)
            if token == "<":
                command.reads = target
            elif stream == "1" and token != ">&":
                command.writes = target
        else:
            command.words.append(token)
    return pipelines


class UnknownSubstitution(LookupError):
    """Only the suite's lit configuration knows what it stands for."""


def with_paths(word: str, test: Path, others: Mapping[str, str] | None = None) -> str:
    """Filled in after the split into words, so that no file name can become two words or a command."""
    file = os.path.abspath(test)
    known = {
        "%{s:basename}": test.name,
        "%{s:stem}": test.stem,
        "%{pathsep}": os.pathsep,
        "%{fs-sep}": os.sep,
    }
    for letter, path in (("s", file), ("S", os.path.dirname(file)), ("p", os.path.dirname(file))):
        known |= dict.fromkeys((f"%{letter}", f"%/{letter}", f"%{{{letter}:real}}"), path)
    known |= {"%%": "%", **(others or {})}

    def meaning(use: re.Match[str]) -> str:
        if use[0] not in known:
            raise UnknownSubstitution(use[0])
        return known[use[0]]

    return _SUBSTITUTION.sub(meaning, word)
