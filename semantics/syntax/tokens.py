"""The one grammar: MLIR text is tokens in balanced brackets. Each op's own syntax is read from those.

Angle brackets are plain tokens, since `->` and `>=` leave them unbalanced. Runs that are frequent or can be
huge (simple shaped types, affine maps, the elements of a constant) are single tokens, taken apart on demand.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache, cached_property

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from semantics.errors import InputError

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
SHAPE = r"(tensor|memref|vector)\s*<\s*((?:(?:\d++|[?*]|\[[\dx ]++\])\s*x\s*)*+)"
_PLAIN = r"[\w?*, :#!.\[\]]*+"
_ATOMS = (
    r"[,:=]",
    r"[%^](?:\d++(?!\w)|[\w$.-]++)(?:#\d++)?",
    rf"(?:tensor|memref|vector)<{_PLAIN}(?:<{_PLAIN}>{_PLAIN})?>",
    SHAPE.replace("(tensor", "(?:tensor").replace("*((", "*(?:("),
    r"affine_map<[\w, ()\[\]]*+->[\w, ()*+-]*+>",
    rf'(?:dense|sparse)\s*<(?:[^<>"\/]++|{STRING}|\/\/.*+)*+>',
    r"[A-Za-z_][\w$.]*+",
    r"0x[0-9a-fA-F]++|\d++(?:\.\d*+(?:[eE][-+]?\d++)?)?",
    r"[#!][\w$.][\w$.-]*+",
    rf"@?{STRING}|@[\w$.]++",
    r"\{-#[\s\S]*?(?:#-\}|\Z)",
    r"->|[-+*?<>|&~;'`\\$@#!%^.]|\/(?!\/)",
)
# Each token takes the white space behind it, which nearly halves the lexer's work.
_GRAMMAR = rf"""
items: | items ATOM | items LPAR items RPAR | items LSQB items RSQB | items LBRACE items RBRACE
ATOM.2: /(?:{"|".join(_ATOMS)})\s*+/
LPAR: /\(\s*+/
RPAR: /\)\s*+/
LSQB: /\[\s*+/
RSQB: /\]\s*+/
LBRACE: /\{{\s*+/
RBRACE: /\}}\s*+/
%ignore /(?:\s++|\/\/.*+)++/
"""
CLOSER = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Document:
    """A file, or one split of it that begins at `first_line`."""

    path: str
    text: str
    first_line: int = 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def locate(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._line_starts, offset) - 1
        return row + self.first_line, offset - self._line_starts[row] + 1

    def error(self, message: str, line: int, column: int) -> InputError:
        start = self._line_starts[line - self.first_line]
        end = self.text.find("\n", start)
        return InputError(message, self.path, line, column, self.text[start : end if end >= 0 else None])


@dataclass(frozen=True, slots=True)
class Tokens:
    """Tokens with their offsets in the text. The last is the empty string."""

    texts: list[str]
    offsets: list[int]


class _NoTree(Transformer[Token, None]):
    def items(self, _children: list[object]) -> None:
        return None


@cache
def _parser() -> Lark:
    return Lark(
        _GRAMMAR, start="items", parser="lalr", lexer="basic", transformer=_NoTree(), g_regex_flags=re.ASCII
    )


def tokenize(document: Document) -> Tokens:
    texts: list[str] = []
    offsets: list[int] = []
    parser = _parser().parse_interactive(document.text)
    try:
        for token in parser.iter_parse():
            texts.append(token.value.rstrip())
            offsets.append(token.start_pos or 0)
        parser.feed_token(Token("$END", ""))
    except UnexpectedCharacters as error:
        message = "this string is not closed" if error.char == '"' else f"unexpected character {error.char!r}"
        raise document.error(message, *document.locate(error.pos_in_stream or 0)) from None
    except UnexpectedToken as error:
        if error.token.type != "$END":
            raise document.error(f"unbalanced '{texts[-1]}'", *document.locate(offsets[-1])) from None
        opener = _last_unclosed(texts)
        raise document.error(
            f"'{texts[opener]}' is never closed", *document.locate(offsets[opener])
        ) from None
    return Tokens([*texts, ""], [*offsets, len(document.text.rstrip())])


def _last_unclosed(texts: list[str]) -> int:
    unclosed = []
    for position, text in enumerate(texts):
        if text in CLOSER:
            unclosed.append(position)
        elif text in CLOSER.values():
            unclosed.pop()
    return unclosed[-1]
