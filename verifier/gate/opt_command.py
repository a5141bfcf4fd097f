"""Takes an opt tool's command line apart: what it reads, where it writes, and what it does."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from verifier.compiler.pipeline import flag_name
from verifier.gate.case import Flags, Skip

_TAKES_VALUE = re.compile(
    r"o|p|pass-pipeline|irdl-file|load-(dialect|pass)-plugin|debug-only|emit-bytecode-version"
    r"|mlir-elide-.*-if-larger|(mlir-)?print-ir-(before|after|tree-dir)|output-split-marker"
)
_HIDES_THE_PROGRAM = re.compile(
    r"o|emit-bytecode(-version)?|elide-resource-data-from-bytecode|mlir-elide-.*|(mlir-)?print-ir-.*"
    r"|mlir-print-skip-regions|output-split-marker|verify-diagnostics"
)
"""Flags that leave the transformation as it is, but keep us from reading its result."""
_ONLY_INFORMS = re.compile(r"h|help(-.*)?|version|show-dialects|list-passes")
_EXPECTATION = re.compile(r"\bexpected-(error|warning|remark|note)\b")

DIAGNOSTICS = Skip("diagnostics", "it tests diagnostics")


@dataclass(frozen=True, slots=True)
class OptCommand:
    input: str | None
    """`None` for standard input."""
    output: str | None
    flags: Flags
    verifies_diagnostics: bool
    only_informs: bool

    def tests_diagnostics(self, program: str) -> bool:
        """Many tests pass -verify-diagnostics only to say that there must be none."""
        return self.verifies_diagnostics and bool(_EXPECTATION.search(program))


def parse_opt_command(words: Sequence[str]) -> OptCommand:
    """`words` follow the tool's name. A flag and its separate value become one word."""
    joined: list[str] = []
    for word in words:
        if joined and "=" not in joined[-1] and _TAKES_VALUE.fullmatch(flag_name(joined[-1])):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    source = _input_position(joined)
    flags: list[str] = []
    for position, word in enumerate(joined):
        if position == source:
            continue
        if flags and not word.startswith("-") and "=" not in flags[-1]:
            flags[-1] += f"={word}"
        else:
            flags.append(word)
    values = {flag_name(flag): flag.partition("=")[2] for flag in flags}
    return OptCommand(
        input=None if source is None or joined[source] == "-" else joined[source],
        output=None if values.get("o") == "-" else values.get("o"),
        flags=tuple(flag for flag in flags if not _HIDES_THE_PROGRAM.fullmatch(flag_name(flag))),
        verifies_diagnostics="verify-diagnostics" in values,
        only_informs=any(map(_ONLY_INFORMS.fullmatch, values)),
    )


def _input_position(words: Sequence[str]) -> int | None:
    """Any other bare word is the value of a flag that is the tool's own."""
    bare = [position for position, word in enumerate(words) if word == "-" or not word.startswith("-")]
    certain = [position for position in bare if words[position] in ("-", "%s")]
    files = [position for position in bare if "%" in words[position] or os.path.exists(words[position])]
    likely = [position for position in bare if position == 0 or words[position].endswith(".mlir")]
    return next(iter(certain or files or likely), None)
