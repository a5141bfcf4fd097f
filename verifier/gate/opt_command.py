"""Takes an opt tool's command line apart: what it reads, where it writes, and what it does."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from verifier.compiler.pipeline import flag_name, showing_the_program, with_values_joined
from verifier.gate.case import Flags, Skip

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
    joined = with_values_joined(words)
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
        flags=showing_the_program(
            flag for flag in flags if flag_name(flag) not in ("o", "verify-diagnostics")
        ),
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
