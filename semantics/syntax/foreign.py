"""Reads an op in a custom syntax that we do not know.

It ends at the next newline outside brackets. If the following line cannot begin an op, it is taken along,
and the op is no more than text: enough to tell that a function is unchanged, but not to make an event.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from semantics.errors import InputError
from semantics.syntax.cursor import is_keyword
from semantics.syntax.ir import ForeignSyntax, Operation
from semantics.syntax.scope import UNTYPED
from semantics.syntax.types import FunctionType, Type

if TYPE_CHECKING:
    from semantics.syntax.reader import Reader

_BARE_OPERANDS = re.compile(r"(%(,%)*)?|\((%(,%)*)?\)")
_SIGNATURE = (":", "->", "to", "into")
_UNFINISHED = frozenset({",", ":", "->", "=", "to", "into"})


@dataclass(slots=True)
class _Pieces:
    residue: list[str] = field(default_factory=list)
    types: list[Type] = field(default_factory=list)
    last_types: list[Type] = field(default_factory=list)
    """The last list of types, which most syntaxes give to the results."""


def read_foreign(reader: Reader, op: Operation, result_count: int) -> list[Type]:
    """Fill in `op.foreign`, and guess the types of the results. A later use of a result corrects that."""
    start = reader.position
    if "." not in op.name:
        raise reader.error(f"'{op.name}' is not an operation", start - 1)
    obstacle = _find_end(reader)
    end = reader.position
    tokens, unresolved = _number_names(reader, op, start, end)
    pieces = _Pieces()
    if unresolved:
        obstacle = "it has a region or a successor"
    elif not obstacle:
        reader.position, depth = start, reader.depth
        try:
            pieces = _take_apart(reader, op, end)
        except InputError:
            obstacle = "it has a region, or attributes that cannot be read"
        reader.position, reader.depth = end, depth
    text, residue = reader.spell(tokens), reader.spell(pieces.residue)
    op.foreign = ForeignSyntax(text, residue, obstacle, tuple(unresolved), tuple(pieces.types))
    types = pieces.last_types
    if len(types) >= result_count:
        return types[len(types) - result_count :]
    return [types[-1] if types else UNTYPED] * result_count


def _number_names(reader: Reader, op: Operation, start: int, end: int) -> tuple[list[str], list[str]]:
    """Make the values in scope the op's operands. Gives its tokens without names, and the other names."""
    tokens = _without_locations(reader, start, end)
    may_define = any(token[0] in "{^@=" for token in tokens)
    op.groups = {"operands": []}
    unresolved: dict[str, int] = {}
    for at, token in enumerate(tokens):
        if token[0] == "%" and (reader.scope.find(token) or not may_define):
            position = start if reader.scope.find(token) else reader.texts.index(token, start)
            op.groups["operands"].append(reader.scope.use(token, position))
            tokens[at] = "%?"
        elif token[0] in "%^":
            name, mark, number = token.partition("#")
            tokens[at] = f"{token[0]}{unresolved.setdefault(name, len(unresolved))}{mark}{number}"
    return tokens, list(unresolved)


def _find_end(reader: Reader) -> str:
    obstacle = ""
    while reader.peek() not in ("", "}"):
        finished = reader.texts[reader.position - 1] not in _UNFINISHED
        if reader.starts_line():
            if finished and _begins_op(reader):
                break
            obstacle = "it is not clear where it ends"
        elif finished and _surely_begins_op(reader):
            break
        if reader.peek() in (")", "]"):
            raise reader.expected("an operation")
        reader.skip()
    return obstacle


def _surely_begins_op(reader: Reader) -> bool:
    """Whether one of our ops follows on the same line."""
    name = reader.peek(2) if reader.peek()[0] == "%" and reader.peek(1) == "=" else reader.peek()
    return is_keyword(name) and ("." in name or name == "return") and reader.syntax_of(name) is not None


def _begins_op(reader: Reader) -> bool:
    token = reader.peek()
    if token[0] == "%":
        return reader.at_results()
    if token[0] == '"':
        return reader.peek(1) == "("
    if token[0] in "#!":
        return reader.peek(1) == "="
    if is_keyword(token):
        return "." in token or reader.syntax_of(token) is not None
    return token[0] == "^" or token.startswith("{-#")


def _without_locations(reader: Reader, start: int, end: int) -> list[str]:
    tokens = []
    reader.position = start
    while reader.position < end:
        position = reader.position
        reader.skip_location()
        if reader.position == position:
            tokens.append(reader.take())
    return tokens


def _take_apart(reader: Reader, op: Operation, end: int) -> _Pieces:
    """Read `operands {attributes} : types`. What does not fit that pattern is the residue."""
    pieces, depth = _Pieces(), 0
    while reader.position < end:
        token = reader.peek()
        if token == "{":
            if reader.peek(2) == "}" and ("." in reader.peek(1) or not reader.at_attribute_dict()):
                raise reader.error("this may be a region")
            attributes = reader.attribute_dict()
            op.check(not attributes.keys() & op.attributes.keys(), "an attribute is given twice")
            op.attributes |= attributes
        elif token == "loc" and reader.peek(1) == "(":
            reader.skip_location()
        elif token in _SIGNATURE and (types := _types_behind(reader, end)) is not None:
            pieces.types += types
            if depth == 0:
                last = types[-1] if types else None
                pieces.last_types = list(last.results) if isinstance(last, FunctionType) else types
        else:
            depth += (token in ("(", "[", "<")) - (token in (")", "]", ">"))
            pieces.residue.append("%" if reader.take()[0] == "%" else token)
    if _BARE_OPERANDS.fullmatch("".join(pieces.residue)):
        pieces.residue.clear()
    return pieces


def _types_behind(reader: Reader, end: int) -> list[Type] | None:
    """The types behind the next token. If there are none, the reader stays where it is."""
    start, depth = reader.position, reader.depth
    try:
        types = reader.result_types() if reader.take() == "->" else reader.types()
    except InputError:
        types = None
    if types is None or reader.position > end:
        reader.position, reader.depth = start, depth
        return None
    return types
