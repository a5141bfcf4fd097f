"""Turns an input and a compiler's flags into a job."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from verifier.compiler.tool import Completed, running
from verifier.files import BYTECODE_MAGIC, STANDARD_INPUT, Input, decode, name_of, read_bytes, write_file
from verifier.job import Invocation, Job, Options, Program, UserError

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
"""Flags that bear on reading and printing. Those that elide constants would hide a change."""


def flag_name(flag: str) -> str:
    return flag.lstrip("-").partition("=")[0] if flag.startswith("-") else ""


def without_passes(compiler: Invocation) -> Invocation:
    return replace(compiler, flags=tuple(flag for flag in compiler.flags if flag_name(flag) in _NOT_PASSES))


def compile_job(source: Input, compiler: Invocation, options: Options) -> Job:
    """Runs the compiler twice at once: with its flags, and with no pass. Raises `UserError`."""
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
