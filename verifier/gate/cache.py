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
from verifier.verdict import Verdict

FORMAT = 1
_PASSING_TROUBLE = ("timeout", "memory", "crash", "internal")
_UNHURRIED = 1 / 100
"""No step of a check is allowed less than this share of the timeout, or than `_UNHURRIED_SECONDS`."""
_UNHURRIED_SECONDS = 0.25
_WHOLE_CORE = 0.9
_PROVISIONAL_SECONDS = 3600
_PROVISIONAL = "this `unknown` is from a search in the last hour on a free core; --no-cache tries again"

_BUCKET_BYTES = 16 << 20
"""For each of the 256 folders of entries."""
_LEAST_CHARGE = 32 << 10
"""What an entry counts for at least, which bounds their number too."""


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
            stored, written = file.read_bytes(), file.stat().st_mtime
            checksum, payload = stored[:32], stored[32:]
            if checksum != _checksum(key, payload):
                return None
            report = replace(msgspec.msgpack.decode(payload, type=Report), job=job, compiler=job.compiler)
        except (OSError, msgspec.DecodeError):
            return None
        with suppress(OSError):
            # Pruning goes by the time of access, which many file systems do not keep themselves.
            os.utime(file, (time.time(), written))
        hurried = _hurried(report, job)
        if hurried and abs(time.time() - written) > _PROVISIONAL_SECONDS:
            return None
        if any(function.verdict is Verdict.UNKNOWN for function in hurried):
            return replace(report, notes=(*report.notes, _PROVISIONAL))
        return report

    def store(self, job: Job, report: Report) -> None:
        """A cache that cannot be written only costs time, and so does a report that msgpack cannot hold."""
        if _met_trouble(report) or any(map(_was_starved, _hurried(report, job))):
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
            _prune(file.parent)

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


def _hurried(report: Report, job: Job) -> list[FunctionReport]:
    """Those in which some step may have hit its time limit. More time would not change a proof."""
    limit = min(job.options.timeout * _UNHURRIED, _UNHURRIED_SECONDS)
    return [each for each in report.functions if (each.gap or each.counterexample) and each.seconds > limit]


def _was_starved(function: FunctionReport) -> bool:
    """Time limits are on the wall clock, so a function that had to share its core may yet be decided."""
    return function.verdict is Verdict.UNKNOWN and function.cpu_seconds < function.seconds * _WHOLE_CORE


def _prune(bucket: Path) -> None:
    """Drops the entries that were used longest ago. Keys are hashes, so the buckets fill evenly."""
    with os.scandir(bucket) as listed:
        entries = [(each.stat(), each.path) for each in listed if each.is_file()]
    room = _BUCKET_BYTES
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_atime):
        room -= max(status.st_size, _LEAST_CHARGE)
        if room < 0:
            os.unlink(path)
