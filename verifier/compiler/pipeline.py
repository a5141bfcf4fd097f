"""Turns an input and a compiler's flags into a job."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from verifier.compiler.tool import Completed, running
from verifier.errors import UserError
from verifier.files import BYTECODE_MAGIC, STANDARD_INPUT, Input, decode, name_of, read_bytes, write_file
from verifier.job import Invocation, Job, Options, Program

_SPLIT = "split-input-file"
_NOT_PASSES = frozenset(
    {
        _SPLIT,
        "allow-unregistered-dialect",
        "irdl-file",
        "load-dialect-plugin",
        "mlir-print-debuginfo",
        "mlir-print-local-scope",
        "mlir-print-op-generic",
        "mlir-use-nameloc-as-prefix",
        "no-implicit-module",
    }
)
"""Flags that bear on reading and printing."""
_HIDES_THE_PROGRAM = re.compile(
    r"emit-bytecode(-version)?|elide-resource-data-from-bytecode|mlir-elide-.*|(mlir-)?print-ir-.*"
    r"|mlir-print-skip-regions|output-split-marker"
)
"""Flags that leave the transformation as it is, but keep us from reading its result."""
_TAKES_VALUE = re.compile(
    r"o|p|pass-pipeline|irdl-file|load-(dialect|pass)-plugin|debug-only|emit-bytecode-version"
    r"|mlir-elide-.*-if-larger|(mlir-)?print-ir-(before|after|tree-dir)|output-split-marker"
)


def flag_name(flag: str) -> str:
    return flag.lstrip("-").partition("=")[0] if flag.startswith("-") else ""


def with_values_joined(words: Iterable[str]) -> list[str]:
    """Makes one word of each flag of `mlir-opt` and its separate value."""
    joined: list[str] = []
    for word in words:
        if joined and "=" not in joined[-1] and _TAKES_VALUE.fullmatch(flag_name(joined[-1])):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def showing_the_program(flags: Iterable[str]) -> tuple[str, ...]:
    """An elided constant, say, would look like a change that the passes made."""
    return tuple(
        flag for flag in with_values_joined(flags) if not _HIDES_THE_PROGRAM.fullmatch(flag_name(flag))
    )


def without_passes(compiler: Invocation) -> Invocation:
    return replace(compiler, flags=tuple(flag for flag in compiler.flags if flag_name(flag) in _NOT_PASSES))


def compile_job(source: Input, compiler: Invocation, options: Options) -> Job:
    """Runs the compiler twice at once: with its flags, and with no pass. Raises `UserError`."""
    compiler = replace(compiler, flags=showing_the_program(compiler.flags))
    names = {flag_name(flag) for flag in compiler.flags}
    if "o" in names:
        raise UserError("the compiler's -o would hide its output; use --keep DIR, before the --")
    if _SPLIT in names:
        options = replace(options, split_input_file=True)
    elif options.split_input_file:
        compiler = replace(compiler, flags=(f"--{_SPLIT}", *compiler.flags))
    name, data = name_of(source), read_bytes(source)
    written = None if data.startswith(BYTECODE_MAGIC) else decode(data, name)
    given = _for_compiler(source, data, written)
    with (
        running(compiler, given, options.setup_timeout) as transformed,
        running(without_passes(compiler), given, options.setup_timeout) as untouched,
    ):
        after = printed(transformed(), f"<{compiler.name} output>")
        try:
            reprinted = printed(untouched(), f"<{name} as {compiler.name} prints it>")
        except UserError:
            # A tool may insist on a pass. The text is then compared as it was written.
            if written is None:
                raise
            return Job(written, after, options, compiler=compiler)
    return Job(written or reprinted, after, options, written and reprinted, compiler)


def _for_compiler(source: Input, data: bytes, written: Program | None) -> str | bytes:
    """A path where there is one, so that diagnostics name it. MLIR itself rejects a byte-order mark."""
    if written and data.startswith(b"\xef\xbb\xbf"):
        return written.text.encode()
    if isinstance(source, Program) or source == STANDARD_INPUT or not os.path.isfile(source):
        return data
    path = os.fspath(source)
    return os.path.join(os.curdir, path) if path.startswith(("-", "@")) else path


def printed(done: Completed, name: str) -> Program:
    done.require_success()
    if not done.output.strip():
        raise UserError(f"{done.invocation.name} printed no program", "compiler", done.log[:1000].rstrip())
    if done.output.startswith(b"OVERVIEW: "):
        # LLVM's option parser reads an unknown flag that starts with h as -h, and then exits with 0.
        raise UserError(f"{done.invocation.name} printed its help: it does not know some flag", "compiler")
    return decode(done.output, name)


def kept(program: Program, folder: Path | None, name: str) -> Program:
    """Writes a compiler's output where the user can open it, and calls it by that path."""
    if folder is None:
        return program
    write_file(folder / name, program.text.encode())
    return replace(program, name=str(folder / name))
