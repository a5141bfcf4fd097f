"""Reads an op in a custom syntax that we do not know.

It ends at the next newline outside brackets. If the following line cannot begin an op, it is taken along,
and the op is no more than text: enough to tell that a function is unchanged, but not to make an event.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from semantics.errors import InputError
from semantics.syntax.cursor import is_keyword
from semantics.syntax.ir import ForeignSyntax, Operation, Value
from semantics.syntax.scope import UNTYPED
from semantics.syntax.types import FunctionType, Type

if TYPE_CHECKING:
    from semantics.syntax.reader import Reader

_PUNCTUATION = frozenset(",()[]")
_UNFINISHED = frozenset({",", ":", "->", "=", "to", "into"})


def read_foreign(reader: Reader, op: Operation, result_count: int) -> list[Type]:
    """Fill in `op.foreign`, and guess the types of the results. A later use of a result corrects that."""
    start = reader.position
    if "." not in op.name:
        raise reader.error(f"'{op.name}' is not an operation", start - 1)
    obstacle = _find_end(reader)
    end = reader.position
    tokens = _without_locations(reader, start, end)
    operands: list[Value] = []
    unresolved: dict[str, int] = {}
    for at, token in enumerate(tokens):
        if token[0] == "%" and (value := reader.scope.find(token)):
            operands.append(value)
            tokens[at] = "%"
        elif token[0] in "%^":
            name, mark, number = token.partition("#")
            tokens[at] = f"{token[0]}{unresolved.setdefault(name, len(unresolved))}{mark}{number}"
    if unresolved:
        if "{" not in tokens and not any(name[0] == "^" for name in unresolved):
            for name in unresolved:
                reader.scope.use(
                    name, reader.texts.index(name, start) if name in reader.texts[start:end] else start
                )
        obstacle = "it has a region or a successor"
    op.groups = {"operands": operands}
    residue: list[str] = []
    types: list[Type] = []
    if not obstacle:
        reader.position, depth = start, reader.depth
        try:
            types = _take_apart(reader, op, end, residue)
        except InputError:
            obstacle = "it has a region, or attributes that cannot be read"
        reader.position, reader.depth = end, depth
    op.foreign = ForeignSyntax(reader.spell(tokens), reader.spell(residue), obstacle, tuple(unresolved))
    if len(types) >= result_count:
        return types[len(types) - result_count :]
    return [types[-1] if types else UNTYPED] * result_count


def _find_end(reader: Reader) -> str:
    obstacle = ""
    while reader.peek() not in ("", "}"):
        if reader.starts_line():
            if reader.texts[reader.position - 1] not in _UNFINISHED and _begins_op(reader):
                break
            obstacle = "it is not clear where it ends"
        if reader.peek() in (")", "]"):
            raise reader.expected("an operation")
        reader.skip()
    return obstacle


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


def _take_apart(reader: Reader, op: Operation, end: int, residue: list[str]) -> list[Type]:
    """Read `operands {attributes} : types`, and give the types that may be those of the results."""
    depth = 0
    while reader.position < end and not (reader.peek() == ":" and depth == 0):
        if reader.peek() == "{":
            if reader.peek(2) == "}" and "." in reader.peek(1):
                raise reader.error("this may be a region")
            op.attributes |= reader.attribute_dict()
        elif reader.peek() == "loc" and reader.peek(1) == "(":
            reader.skip_location()
        else:
            token = reader.take()
            depth += (token in ("(", "[", "<")) - (token in (")", "]", ">"))
            residue.append("%" if token[0] == "%" else token)
    if all(token == "%" or token in _PUNCTUATION for token in residue) and "[" not in residue:
        residue.clear()
    types: list[Type] = []
    signature = reader.position
    try:
        while reader.position < end and reader.peek() in (":", ",", "->", "to", "into"):
            if reader.take() != ",":
                types = []
            types += reader.result_types() if reader.texts[reader.position - 1] == "->" else [reader.type()]
            if len(types) == 1 and isinstance(types[0], FunctionType):
                types = list(types[0].results)
        reader.skip_location()
    except InputError:
        reader.position = signature
    if reader.position < end:
        rest = _without_locations(reader, signature, end)
        if "{" in rest:
            raise reader.error("this may be a region")
        residue += ["%" if token[0] == "%" else token for token in rest]
    return types
