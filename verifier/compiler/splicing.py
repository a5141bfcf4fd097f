"""Finds and replaces one named op in MLIR text, without parsing it.

A mistake here cannot give a false verdict on the texts compared, since the real parser reads the result.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from semantics.syntax.strings import STRING

_HEAD = rf"^[ \t]*([\w.]+) +(?:(?:private|public|nested) +)?@([\w$.-]+|{STRING})"
_HEAD_OR_BRACKET = re.compile(rf"{_HEAD}|{STRING}|//.*|attributes\s*\{{|[(){{}}]", re.MULTILINE)
_ALIAS = re.compile(r"^([#!][\w$.-]+) = (?:type )?(.*)\n", re.MULTILINE)
_ALIAS_USE = re.compile(rf"{STRING}|[#!][\w$.-]+")


@dataclass(frozen=True, slots=True)
class Symbol:
    """An op that has a name and a body, and where it lies in the text."""

    op: str
    name: str
    start: int
    end: int

    @property
    def is_function(self) -> bool:
        return self.op.endswith("func")


def symbols(text: str) -> list[Symbol]:
    """Every such op, at any depth, in the order of the text."""
    found = []
    waiting: re.Match[str] | None = None
    waiting_depth = 0
    owners: list[re.Match[str] | None] = []
    for token in _HEAD_OR_BRACKET.finditer(text):
        if token[1]:
            if token[1].endswith(("func", "module", "executable")):
                waiting, waiting_depth = token, len(owners)
        elif token[0] == "{" and waiting and len(owners) == waiting_depth:
            owners.append(waiting)
            waiting = None
        elif token[0] in ("(", "{") or token[0].startswith("attributes"):
            owners.append(None)
        elif token[0] in (")", "}") and owners:
            if head := owners.pop():
                found.append(Symbol(head[1], head[2].strip('"'), head.start(), token.end()))
            if len(owners) < waiting_depth:
                waiting = None
    return sorted(found, key=lambda symbol: symbol.start)


def splice(text: str, replacements: dict[Symbol, str]) -> str:
    pieces, position = [], 0
    for symbol in sorted(replacements, key=lambda symbol: symbol.start):
        pieces += [text[position : symbol.start], replacements[symbol]]
        position = symbol.end
    return "".join([*pieces, text[position:]])


def inline_aliases(printed: str) -> str:
    """The printer numbers its aliases afresh in each dump, so a function cannot move while it uses them."""
    meanings: dict[str, str] = {}

    def expanded(text: str) -> str:
        return _ALIAS_USE.sub(lambda use: meanings.get(use[0], use[0]), text)

    for name, meaning in _ALIAS.findall(printed):
        meanings[name] = expanded(meaning)
    return expanded(_ALIAS.sub("", printed)) if meanings else printed
