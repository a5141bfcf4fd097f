"""What to check: two programs and the options. Light and picklable, so that any worker can take it."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from pathlib import Path

from verifier.errors import UserError
from verifier.verdict import ASSUMPTIONS, Requirement

LONGEST_TIMEOUT = 1_000_000
ANNOTATION = "__inplace_operands_attr__"
"""Where one-shot bufferization records its decisions."""


@dataclass(frozen=True, slots=True)
class Program:
    """MLIR text, and what messages call it."""

    text: str
    name: str = "<text>"

    def __repr__(self) -> str:
        return f"<Program {self.name}: {len(self.text)} characters>"


@dataclass(frozen=True, slots=True)
class Options:
    assume: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    """The names to check; all of them if empty."""
    split_input_file: bool = False
    pure: tuple[str, ...] = ()
    effectful: tuple[str, ...] = ()
    timeout: float = 30.0
    """Seconds for each function."""
    memory_limit: int = 4096
    """Megabytes for the worker."""
    verbose: bool = False
    dump_smt: Path | None = None
    require: tuple[str, ...] = ()
    functions_may_lack: bool = False
    """Whether `functions` is a filter over many files, so that one file need not have them all."""

    def __post_init__(self) -> None:
        for name in self.assume:
            if name not in ASSUMPTIONS:
                raise UserError(f"unknown assumption '{name}'; choose from {', '.join(ASSUMPTIONS)}")
        for name in self.require:
            if name not in tuple(Requirement):
                raise UserError(f"unknown requirement '{name}'; choose from {', '.join(Requirement)}")
        if not 0 < self.timeout <= LONGEST_TIMEOUT:
            raise UserError(f"the timeout must be above 0 and at most {LONGEST_TIMEOUT} seconds")
        if not isinstance(self.memory_limit, int) or not 256 <= self.memory_limit < 1 << 40:
            raise UserError("the memory limit must be a whole number of megabytes, 256 or more")

    @property
    def assumed(self) -> tuple[str, ...]:
        """The assumptions, each once and in a fixed order."""
        return tuple(name for name in ASSUMPTIONS if name in self.assume)

    @property
    def required(self) -> tuple[Requirement, ...]:
        return tuple(each for each in Requirement if each in self.require)

    @property
    def condition(self) -> str | None:
        """All of `where` as one condition."""
        several = len(self.where) > 1
        return " and ".join(f"({each})" if several else each for each in self.where) or None

    @property
    def setup_timeout(self) -> float:
        """Seconds for the compiler, and for parsing. A tight limit on proofs must not starve these."""
        return max(self.timeout, 5.0)


@dataclass(frozen=True, slots=True)
class Invocation:
    """A compiler and its flags."""

    tool: str
    flags: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return Path(self.tool).name

    def __str__(self) -> str:
        return shlex.join((self.name, *self.flags))


@dataclass(frozen=True, slots=True)
class Job:
    before: Program
    after: Program
    options: Options = Options()
    reprinted: Program | None = None
    """*before* as the compiler prints it when it runs no pass. It tells which functions were left alone."""
    compiler: Invocation | None = None
    """What made *after*."""
    inplace: bool = False
    """Whether *after* is *before* again, and stands for what its in-place annotations make of it."""
