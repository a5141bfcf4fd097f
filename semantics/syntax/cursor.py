"""A position in the tokens of a document, and the steps that all readers are made of."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from semantics.errors import InputError
from semantics.limits import MAX_DIGITS, MAX_INTEGER_WIDTH, MAX_NESTING
from semantics.syntax.strings import unquote
from semantics.syntax.tokens import CLOSER, Document, Tokens, tokenize

_Item = TypeVar("_Item")
_CLOSERS = frozenset(CLOSER.values())


def is_keyword(token: str) -> bool:
    return (token[:1].isalpha() or token[:1] == "_") and "<" not in token


class Cursor:
    def __init__(self, document: Document) -> None:
        self.document = document
        tokens = tokenize(document)
        self.texts, self.offsets = tokens.texts, tokens.offsets
        self.position = 0
        self.depth = 0

    def peek(self, ahead: int = 0) -> str:
        """A token that is still to be read; the empty string at the end."""
        try:
            return self.texts[self.position + ahead]
        except IndexError:
            return ""

    def take(self) -> str:
        token = self.texts[self.position]
        if not token:
            raise self.error("unexpected end of input")
        self.position += 1
        return token

    def accept(self, token: str) -> bool:
        if self.texts[self.position] == token:
            self.position += 1
            return True
        return False

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if self.texts[self.position] != token:
                raise self.expected(f"'{token}'")
            self.position += 1

    def error(self, message: str, position: int | None = None) -> InputError:
        """An error to raise, located at the next token unless a position is given."""
        offset = self.offsets[self.position if position is None else position]
        return self.document.error(message, *self.document.locate(offset))

    def expected(self, what: str) -> InputError:
        found = self.peek()
        return self.error(f"expected {what}, found " + (f"'{found[:40]}'" if found else "the end"))

    def starts_line(self) -> bool:
        previous_end = self.offsets[self.position - 1] + len(self.texts[self.position - 1])
        return self.document.text.find("\n", previous_end, self.offsets[self.position]) >= 0

    def descend(self) -> None:
        """Count one level of nesting. The caller lowers `depth` again."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"nesting is deeper than the limit of {MAX_NESTING}")

    def keyword(self) -> str:
        if not is_keyword(self.peek()):
            raise self.expected("a keyword")
        return self.take()

    def string(self) -> str:
        if self.peek()[:1] != '"':
            raise self.expected("a string")
        return unquote(self.take())

    def symbol(self) -> str:
        """`@name`, without the `@`."""
        if self.peek()[:1] != "@" or self.peek() == "@":
            raise self.expected("a symbol name")
        name = self.take()[1:]
        return unquote(name) if name[0] == '"' else name

    def integer(self) -> int:
        sign = -1 if self.accept("-") else 1
        token = self.peek()
        if not token[:1].isdigit() or "." in token:
            raise self.expected("an integer")
        if len(token) > MAX_DIGITS:
            raise self.error(f"integers are limited to {MAX_INTEGER_WIDTH} bits")
        self.position += 1
        return sign * int(token, 16 if token.startswith("0x") else 10)

    def integers(self) -> list[int]:
        """`[1, 2, 3]`."""
        return self.delimited("[", self.integer, "]")

    def separated(self, item: Callable[[], _Item]) -> list[_Item]:
        """One or more items with commas between."""
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def delimited(self, opener: str, item: Callable[[], _Item], closer: str) -> list[_Item]:
        """Any number of items with commas between, in brackets."""
        self.expect(opener)
        if self.accept(closer):
            return []
        items = self.separated(item)
        self.expect(closer)
        return items

    def skip(self) -> None:
        """Pass over one token, or over a bracket with all that it holds."""
        depth = 0
        while True:
            token = self.take()
            depth += (token in CLOSER) - (token in _CLOSERS)
            if depth <= 0:
                return

    def skip_angles(self) -> None:
        """Pass over `<...>`."""
        start, depth = self.position, 0
        while True:
            token = self.peek()
            if not token or token in _CLOSERS:
                raise self.error("'<' is never closed", start)
            depth += (token == ">") * -1 + (token.count("<") > token.count(">") and token[-1] != '"')
            self.skip()
            if depth <= 0:
                return

    def skip_location(self) -> None:
        if self.texts[self.position] == "loc" and self.peek(1) == "(":
            self.position += 1
            self.skip()

    def inside(self, text: str, read: Callable[[], _Item]) -> _Item:
        """Read `text`, a part of the token just taken. Errors point at that token."""
        outer, position = Tokens(self.texts, self.offsets), self.position
        try:
            self.texts = [text, ""] if text.isalnum() else tokenize(Document("", text)).texts
        except InputError as error:
            raise self.error(error.message, position - 1) from None
        self.offsets, self.position = [outer.offsets[position - 1]] * len(self.texts), 0
        try:
            item = read()
            if self.peek():
                raise self.expected("'>'")
            return item
        finally:
            self.texts, self.offsets, self.position = outer.texts, outer.offsets, position
