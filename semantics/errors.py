"""The error for input that no MLIR release would accept."""

from __future__ import annotations

_EXCERPT_WIDTH = 160


class InputError(Exception):
    """Invalid input. `line` and `column` count from 1, and are 0 where the whole file is at fault."""

    def __init__(
        self, message: str, path: str = "", line: int = 0, column: int = 0, source_line: str = ""
    ) -> None:
        super().__init__(message, path, line, column, source_line)
        self.message = message
        self.path = path
        self.line = line
        self.column = column
        self.source_line = source_line

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}:{self.column}" if self.line else self.path
        heading = f"{place}: {self.message}" if place else self.message
        return f"{heading}\n{self.excerpt()}" if self.source_line.strip() else heading

    def excerpt(self) -> str:
        """The line, cut down to the part around the column if it is long, with a caret below."""
        start = max(0, self.column - _EXCERPT_WIDTH // 2) if len(self.source_line) > _EXCERPT_WIDTH else 0
        shown = self.source_line[start : start + _EXCERPT_WIDTH]
        printable = "".join(each if each.isprintable() else " " for each in shown)
        return f"{printable}\n{'^':>{max(1, self.column - start)}}"
