"""String literals, which in MLIR hold bytes. This module is light: the supervising process imports it."""

from __future__ import annotations

import re

STRING = r'"(?:[^"\\\n]|\\.)*"'
_ESCAPE = re.compile(r"\\([0-9a-fA-F]{2}|.)")


def unquote(token: str) -> str:
    """A string's contents, with each byte that was escaped or is not ASCII as one character."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code, 16)) if len(code) == 2 else {"n": "\n", "t": "\t"}.get(code, code)

    return _ESCAPE.sub(character, token[1:-1].encode(errors="replace").decode("latin-1"))


def as_text(contents: str) -> str:
    """What `unquote` gave, read as UTF-8. Strings that differ still do, since each `\\x` is an escape."""
    return contents.encode("latin-1").replace(b"\\x", b"\\x5cx").decode(errors="backslashreplace")
