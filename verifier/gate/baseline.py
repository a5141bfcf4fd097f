"""The results that a team has accepted: a header, then one sorted line of JSON for each."""

from __future__ import annotations

import codecs
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from verifier.errors import UserError
from verifier.files import read_bytes, write_file
from verifier.gate.case import Case, Skip
from verifier.gate.discovery import Suite
from verifier.gate.findings import Finding, Result
from verifier.report.model import FunctionId

Status = Literal["refuted", "error", "unknown", "skipped"]

_ACCEPTS = {"refuted": ("refuted", "unknown"), "error": ("error", "unknown")}
"""Becoming `unknown` is neither a new refutation nor a lost proof, and a busy machine can cause it."""


class _Header(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal[1]


class Entry(
    msgspec.Struct, frozen=True, order=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    path: str
    """Relative to the baseline, so that it holds in any checkout and from any working directory."""
    pipeline: str = ""
    split: int = 0
    module: tuple[str, ...] = ()
    function: str = ""
    verdict: Status

    def accepts(self, found: Entry) -> bool:
        same_place = msgspec.structs.replace(found, verdict=self.verdict) == self
        return same_place and found.verdict in _ACCEPTS.get(self.verdict, (self.verdict,))

    def __str__(self) -> str:
        function = str(FunctionId(self.function, self.module, self.split)) if self.function else ""
        return " ".join(filter(None, (self.path, self.pipeline and f"[{self.pipeline}]", function)))


@dataclass(frozen=True, slots=True)
class Baseline:
    file: Path
    entries: dict[tuple[str, str], list[Entry]]
    """By path and pipeline."""

    @staticmethod
    def of(file: Path, entries: Iterable[Entry]) -> Baseline:
        grouped = defaultdict(list)
        for entry in sorted(set(entries)):
            grouped[entry.path, entry.pipeline].append(entry)
        return Baseline(file, dict(grouped))

    @staticmethod
    def read(file: Path) -> Baseline:
        if not os.path.exists(file):
            raise UserError(f"{file}: there is no such baseline; make it with --update-baseline", "baseline")
        entries = []
        lines = read_bytes(file).removeprefix(codecs.BOM_UTF8).splitlines() or [b""]
        for number, line in enumerate(lines, 1):
            try:
                if number == 1:
                    msgspec.json.decode(line, type=_Header)
                elif line.strip():
                    entries.append(msgspec.convert(json.loads(line), Entry))
            except (ValueError, RecursionError, msgspec.DecodeError) as error:
                raise UserError(f"{file}:{number}: not a baseline of format 1: {error}", "baseline") from None
        return Baseline.of(file, entries)

    def write(self) -> None:
        rows = [_Header(1), *(entry for group in self.entries.values() for entry in group)]
        write_file(self.file, "".join(json.dumps(msgspec.to_builtins(row)) + "\n" for row in rows).encode())

    def applied(self, result: Result) -> Result:
        """Excuses the findings that are listed."""
        listed = self.entries.get(self._key(result.case), ())

        def judged(finding: Finding) -> Finding:
            if not _belongs_in_baseline(result, finding):
                return finding
            found = self._entry(result.case, finding)
            accepted = any(entry.accepts(found) for entry in listed)
            return replace(finding, needs_excuse=True, excuse="baseline" if accepted else None)

        return replace(result, findings=tuple(map(judged, result.findings)))

    def unneeded(self, suite: Suite, results: Sequence[Result]) -> list[Entry]:
        """Entries that this run could have needed and did not. Those of other shards and paths stay."""
        ran = {self._key(result.case): result for result in results}
        exists = {self._key(case) for case in suite.cases}
        unneeded = []
        for key, group in self.entries.items():
            if result := ran.get(key):
                found = list(self._entries(result))
                unneeded += [e for e in group if _was_looked_at(e, result) and not any(map(e.accepts, found))]
            elif key not in exists:
                path = self.file.parent / key[0]
                unneeded += group if suite.covers(path) or not os.path.exists(os.path.abspath(path)) else []
        return unneeded

    def updated(self, suite: Suite, results: Sequence[Result]) -> Baseline:
        found = [entry for result in results for entry in self._entries(result)]
        superseded = {_place(entry) for entry in (*found, *self.unneeded(suite, results))}
        kept = (
            entry for group in self.entries.values() for entry in group if _place(entry) not in superseded
        )
        return Baseline.of(self.file, (*kept, *found))

    def _key(self, case: Case) -> tuple[str, str]:
        return os.path.relpath(case.path, self.file.parent), case.pipeline

    def _entries(self, result: Result) -> Iterator[Entry]:
        return (
            self._entry(result.case, each) for each in result.findings if _belongs_in_baseline(result, each)
        )

    def _entry(self, case: Case, finding: Finding) -> Entry:
        (path, pipeline), function = self._key(case), finding.id or FunctionId("")
        return Entry(
            path=path,
            pipeline=pipeline,
            split=function.split,
            module=function.module,
            function=function.name,
            verdict=msgspec.convert(finding.status, Status),
        )


def _place(entry: Entry) -> Entry:
    return msgspec.structs.replace(entry, verdict="unknown")


def _belongs_in_baseline(result: Result, finding: Finding) -> bool:
    outcome = result.checked.outcome
    if isinstance(outcome, Skip):
        return outcome.depends_on_compiler
    return finding.needs_excuse and finding.excuse != "expected"


def _was_looked_at(entry: Entry, result: Result) -> bool:
    """With `--function`, the other functions were not."""
    function = FunctionId(entry.function, entry.module, entry.split)
    return not result.case.options.functions or any(finding.id == function for finding in result.findings)
