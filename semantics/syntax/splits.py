"""How `--split-input-file` divides a file. This module imports no parser."""

from __future__ import annotations

import re
from collections.abc import Iterator

MARKER = re.compile(r"^[ \t]*// -----(?:[ \t\r]*|// .*)$", re.MULTILINE)
"""A line of its own, or the header of a dump in a compiler's log."""


def splits(text: str) -> Iterator[tuple[int, str]]:
    """Each part, with the number of its first line."""
    line = 1
    for part in MARKER.split(text):
        yield line, part
        line += part.count("\n")


def split_texts(text: str) -> list[str]:
    """Each part, behind enough empty lines to keep its line numbers."""
    return ["\n" * (line - 1) + part for line, part in splits(text)]
