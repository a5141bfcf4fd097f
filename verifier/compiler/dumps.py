"""Reads what `--mlir-print-ir-after-all` prints, from a log or from a dump folder."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from verifier.files import read_program

_HEADER = re.compile(
    r"^// (?:-----//|\*\*\*) IR Dump (Before|After) (.*) (?://----- //|\*\*\*)[ \r]*$", re.MULTILINE
)
_SCOPE = re.compile(r" \('[^']*' operation(?:: @(.*))?\)$")
_TITLE = re.compile(r"(?P<name>.*?)(?P<failed> Failed)?(?:: (?P<new>[\w.-]*).*| \((?P<old>[\w.-]*)\))?")
"""`CSE` up to MLIR 14, `CSE (cse)` up to 22, and `CSEPass: cse{options}` after that."""
_PRINTED_LINE = re.compile(r'$|\s|[#!}^]|\{-#|//|(%.* = )?(module|func|"?[a-z_]+(\.\w+)+"?)[ (]')
"""How the printer starts a line. Any other line is a diagnostic, and ends the dump."""


@dataclass(frozen=True, slots=True)
class Dump:
    after: bool
    name: str
    """The pass's flag, where the compiler gives it, or else its class."""
    symbol: str | None
    """With `--mlir-print-ir-module-scope`, what the pass ran on."""
    failed: bool
    text: str


def read_log(log: str) -> list[Dump]:
    headers = list(_HEADER.finditer(log))
    ends = [*(header.start() for header in headers[1:]), len(log)]
    return [_dump(header, log[header.end() : end]) for header, end in zip(headers, ends, strict=False)]


def _dump(header: re.Match[str], body: str) -> Dump:
    scope = _SCOPE.search(header[2])
    title = _TITLE.fullmatch(header[2][: scope.start()] if scope else header[2])
    assert title
    name = title["new"] or title["old"] or title["name"]
    text = "\n".join(_first_op(body.replace("\r\n", "\n").split("\n"))).strip("\n") + "\n"
    return Dump(header[1] == "After", name, scope and scope[1], bool(title["failed"]), text)


def _first_op(lines: Iterable[str]) -> Iterator[str]:
    """A log may also hold diagnostics, and the compiler's own output after the last dump."""
    seen = in_resources = False
    for line in lines:
        in_resources = in_resources or line.startswith("{-#")
        if not in_resources:
            starts_op = line[:1].isalpha() or line.startswith(('"', "%"))
            starts_alias = line.startswith(("#", "!")) and not line.startswith("#loc")
            if not _PRINTED_LINE.match(line) or (seen and (starts_op or starts_alias)):
                return
            seen = seen or starts_op
        yield line
        if line.startswith("#-}"):
            return


def read_folder(folder: Path) -> list[Dump]:
    """The files of `--mlir-print-ir-tree-dir` start with one counter for each level of nesting."""

    def order(path: Path) -> tuple[list[int], Path]:
        counters = re.match(r"(?:[0-9]+_)*", path.name)
        assert counters
        return [int(part) for part in counters[0].split("_")[:-1]], path

    files = sorted(folder.rglob("*.mlir"), key=order)
    return [dump for path in files for dump in read_log(read_program(path).text)]
