"""Writes and reads the folder of a saved counterexample. This module is light."""

from __future__ import annotations

import itertools
import re
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from verifier.counterexample import reproducer
from verifier.counterexample.model import Counterexample, Evidence
from verifier.errors import UserError

MANIFEST = "counterexample.json"
ARCHIVE = "inputs.npz"
SIZE_LIMIT = 1 << 28
"""No file of a saved folder, and no array in its archive, may hold more bytes."""


class FolderError(UserError):
    """A saved folder is missing, damaged, or does not fit its programs."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "input")


@dataclass(frozen=True, slots=True)
class Subject:
    """The check that was refuted: all that is needed to ask it again."""

    before: str
    after: str
    """The texts in which the counterexample's line numbers hold."""
    function: str
    module: tuple[str, ...] = ()
    split: int | None = None
    assumed: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    pure: tuple[str, ...] = ()
    effectful: tuple[str, ...] = ()
    """The unknown ops that the user declared."""
    compiler: str | None = None
    flags: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    inplace: bool = False
    """Whether *after* stands for what the in-place annotations in its text make of it."""


@dataclass(frozen=True, slots=True)
class Saved:
    subject: Subject
    counterexample: Counterexample


class _Manifest(msgspec.Struct, frozen=True):
    format: Literal[1]
    check: Subject
    """With the names of the two files in place of their texts."""
    counterexample: Counterexample
    no_reproducer: str | None
    recipe: msgspec.Raw


def save(
    directory: Path, subject: Subject, counterexample: Counterexample, extra: Mapping[str, str] | None = None
) -> Path:
    """Makes a new folder under `directory`. It appears whole or not at all, and replaces nothing.

    `extra` holds further files by name, such as reports.
    """
    files = {name: text.encode(errors="backslashreplace") for name, text in (extra or {}).items()}
    files |= _files(subject, counterexample)
    directory.mkdir(parents=True, exist_ok=True)
    # The draft lies one level deeper than the folders, so that a search for those never meets it.
    scratch = Path(tempfile.mkdtemp(prefix=".saving-", dir=directory))
    try:
        draft = scratch / "draft"
        draft.mkdir()
        for name, contents in files.items():
            (draft / name).write_bytes(contents)
        return _publish(draft, directory, folder_name(subject))
    finally:
        shutil.rmtree(scratch)


def folder_name(subject: Subject) -> str:
    split = [] if subject.split is None else [f"split{subject.split}"]
    words = re.findall(r"[A-Za-z0-9_]+", " ".join([*split, *subject.module, subject.function]))
    return "-".join(words)[-100:].lstrip("-") or "function"


def _publish(draft: Path, directory: Path, name: str) -> Path:
    for number in itertools.count(1):
        target = directory / (name if number == 1 else f"{name}-{number}")
        if target.exists() or target.is_symlink():
            continue
        try:
            return draft.rename(target)
        except OSError:
            # Renaming never replaces a folder that holds files, so another process has just taken the name.
            if not target.exists():
                raise
    raise AssertionError("the numbers do not end")


def _files(subject: Subject, counterexample: Counterexample) -> dict[str, bytes]:
    evidence = counterexample.evidence
    manifest = {
        "format": 1,
        "check": replace(subject, before="before.mlir", after="after.mlir"),
        "counterexample": counterexample.to_json(),
        "no_reproducer": evidence.no_driver,
        "recipe": msgspec.Raw(evidence.recipe or b"null"),
    }
    files = {
        "before.mlir": subject.before.encode(),
        "after.mlir": subject.after.encode(),
        MANIFEST: msgspec.json.format(msgspec.json.encode(manifest)) + b"\n",
        ARCHIVE: evidence.archive,
    }
    text = reproducer.assemble(
        subject.before, subject.after, subject.module, subject.function, counterexample
    )
    return files | ({reproducer.FILE_NAME: text.encode()} if text else {})


def load(folder: Path) -> Saved:
    try:
        manifest = msgspec.json.decode(read(folder / MANIFEST), type=_Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise FolderError(f"{folder / MANIFEST}: not a counterexample of format 1: {error}") from None
    subject = replace(
        manifest.check, before=read_text(folder / "before.mlir"), after=read_text(folder / "after.mlir")
    )
    evidence = Evidence(bytes(manifest.recipe), read(folder / ARCHIVE), no_driver=manifest.no_reproducer)
    return Saved(subject, replace(manifest.counterexample, evidence=evidence))


def read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            if path.stat().st_size > SIZE_LIMIT:
                raise FolderError(f"{path}: larger than {SIZE_LIMIT >> 20} MiB")
            return file.read()
    except OSError as error:
        raise FolderError(f"{path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    try:
        return read(path).decode()
    except UnicodeDecodeError as error:
        raise FolderError(f"{path}: not UTF-8 at byte {error.start}") from None
