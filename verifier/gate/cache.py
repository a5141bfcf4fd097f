"""Remembers reports, one file for each job.

An entry appears by an atomic rename and is never edited, so any number of gates can share a folder.
"""

from __future__ import annotations

import hashlib
import os
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from verifier.job import Job
from verifier.report.model import FunctionReport, Report

FORMAT = 1
_PASSING_TROUBLE = ("timeout", "memory", "crash", "internal")
_UNHURRIED = 1 / 4
"""Each method gives up when its share of the timeout is spent, and no proof's share is smaller than this."""
_PROVISIONAL_SECONDS = 3600
_PROVISIONAL = (
    "this `unknown` is from a search in the last hour that used up its time; --no-cache tries again"
)


def default_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("MLIR_PROVE_CACHE") or user_cache_path("mlir-prove"))


@dataclass(frozen=True, slots=True)
class Cache:
    folder: Path
    installation: str
    """The digest of the code that proves."""

    def load(self, job: Job) -> Report | None:
        key = self._key(job)
        file = self._file(key)
        try:
            stored, age = file.read_bytes(), time.time() - file.stat().st_mtime
            checksum, payload = stored[:32], stored[32:]
            if checksum != _checksum(key, payload):
                return None
            report = replace(msgspec.msgpack.decode(payload, type=Report), job=job, compiler=job.compiler)
        except (OSError, msgspec.DecodeError):
            return None
        if not any(_was_hurried(function, job.options.timeout) for function in report.functions):
            return report
        return (
            replace(report, notes=(*report.notes, _PROVISIONAL)) if abs(age) < _PROVISIONAL_SECONDS else None
        )

    def store(self, job: Job, report: Report) -> None:
        """A cache that cannot be written only costs time, and so does a report that msgpack cannot hold."""
        if _met_trouble(report):
            return
        key = self._key(job)
        file = self._file(key)
        with suppress(OSError, OverflowError, UnicodeEncodeError):
            payload = msgspec.msgpack.encode(replace(report, job=None, compiler=None))
            file.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
                draft = Path(scratch, key)
                draft.write_bytes(_checksum(key, payload) + payload)
                draft.replace(file)

    def _key(self, job: Job) -> str:
        """All of the job but the compiler, whose output is there. Names count because messages hold them."""
        programs = [each and (each.name, each.text) for each in (job.before, job.after, job.reprinted)]
        return hashlib.sha256(ascii((self.installation, programs, job.options)).encode()).hexdigest()

    def _file(self, key: str) -> Path:
        return self.folder / f"v{FORMAT}" / key[:2] / key


def _checksum(key: str, payload: bytes) -> bytes:
    return hashlib.sha256(key.encode() + payload).digest()


def _met_trouble(report: Report) -> bool:
    """What a busy or unlucky machine can cause is never kept."""
    return any(part and part.reason in _PASSING_TROUBLE for part in (report.failure, *report.functions))


def _was_hurried(function: FunctionReport, timeout: float) -> bool:
    """A search for a counterexample uses what time it has. With more, it might have found one."""
    open_ended = function.gap is not None and function.gap.reason != "unsupported"
    return open_ended and function.seconds > timeout * _UNHURRIED
