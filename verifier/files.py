"""Reading and writing the user's files."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from verifier.errors import UserError
from verifier.job import Program

FILE_SIZE_LIMIT = 512 << 20
BYTECODE_MAGIC = b"ML\xefR"
STANDARD_INPUT = "-"

Input = str | os.PathLike[str] | Program
"""A path, `-` for standard input, or text that is already in memory."""


def name_of(source: Input) -> str:
    if isinstance(source, Program):
        return source.name
    return "<stdin>" if source == STANDARD_INPUT else os.fspath(source)


def read_bytes(source: Input) -> bytes:
    name = name_of(source)
    try:
        if isinstance(source, Program):
            data = source.text.encode(errors="backslashreplace")
        elif source == STANDARD_INPUT:
            data = sys.stdin.buffer.read(FILE_SIZE_LIMIT + 1)
        elif "\0" in name or ("\n" in name and not os.path.exists(name)):
            raise UserError("a string is a path; pass MLIR text as Program(text)")
        else:
            with open(source, "rb") as file:
                _refuse_oversized(name, os.fstat(file.fileno()).st_size)
                data = file.read(FILE_SIZE_LIMIT + 1)
    except IsADirectoryError:
        raise UserError(f"{name}: this is a folder, not a file", "input") from None
    except OSError as error:
        raise UserError(f"{name}: {error.strerror}", "input") from None
    _refuse_oversized(name, len(data))
    return data


def _refuse_oversized(name: str, size: int) -> None:
    if size > FILE_SIZE_LIMIT:
        raise UserError(f"{name}: the file is larger than the limit of {FILE_SIZE_LIMIT >> 20} MB", "input")


def decode(data: bytes, name: str) -> Program:
    if data.startswith(BYTECODE_MAGIC):
        message = f"{name}: this is MLIR bytecode; print it as text with mlir-opt, or give it to `pass`"
        raise UserError(message, "input")
    if b"\0" in data:
        raise UserError(f"{name}: this is a binary file or UTF-16, not MLIR text in UTF-8", "input")
    # MLIR allows any byte in comments and strings; escapes keep two different strings different.
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "backslashreplace").read()
    if not text or text.isspace():
        raise UserError(f"{name}: the file is empty", "input")
    return Program(text, name)


def read_program(source: Input) -> Program:
    return decode(read_bytes(source), name_of(source))


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise UserError(f"cannot make the folder {path}: a file has that name", "output") from None
    except OSError as error:
        raise UserError(f"cannot make the folder {path}: {error.strerror}", "output") from None


def write_file(path: Path, data: bytes) -> None:
    make_folder(path.parent)
    try:
        path.write_bytes(data)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}", "output") from None


def write_text(path: Path, text: str) -> None:
    """A file's name need not be UTF-8, and reports quote it."""
    write_file(path, text.encode(errors="backslashreplace"))


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Input]) -> None:
    files = [each for each in inputs if not isinstance(each, Program) and os.path.isfile(each)]
    for output in outputs:
        if os.path.isfile(output) and any(os.path.samefile(output, each) for each in files):
            raise UserError(f"{output} is an input, and would be overwritten")
