"""Finds the cases under some paths, and gives each its options."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from verifier.api import Settings, options_of
from verifier.errors import UserError
from verifier.files import read_bytes
from verifier.gate.case import Case, Compilation, Skip, StoredPair
from verifier.gate.config import FILE_NAME, Config, Pipeline, layered, read_label
from verifier.gate.lit_script import UnknownSubstitution, with_paths
from verifier.gate.lit_tests import lit_cases
from verifier.job import Options
from verifier.report.model import Failure

_LABEL = "case.toml"
_SOURCE, _TARGET = ".src.mlir", ".tgt.mlir"
_EXPECTS_REFUTATION = re.compile(rb"^// *VERIFY-INCORRECT\b", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Suite:
    roots: tuple[Path, ...]
    """The absolute paths that were searched."""
    cases: tuple[Case, ...]

    def covers(self, path: Path) -> bool:
        return _is_under(path, self.roots)

    def shard(self, number: int, count: int) -> tuple[Case, ...]:
        """Deals the cases out in turn, skipped ones last, so that the shards get equal work."""
        return tuple(sorted(self.cases, key=lambda case: isinstance(case.work, Skip))[number - 1 :: count])


def _is_under(path: Path, roots: Collection[Path]) -> bool:
    absolute = Path(os.path.abspath(path))
    return any(absolute.is_relative_to(root) for root in roots)


def discover(paths: Sequence[Path], config: Config, settings: Settings, tools: Collection[str] = ()) -> Suite:
    """With no paths, the configuration's own. A fault in one test is that test's error; others raise."""
    table = config.table
    searched = paths or [config.root / path for path in table.paths] or ([] if table.pipeline else [Path()])
    for path in searched:
        if not os.path.exists(path):
            raise UserError(f"{path}: there is no such file or folder", "input")
    roots = tuple(Path(os.path.abspath(path)) for path in searched)
    finder = _Finder(config, settings, {*tools, *table.tools})
    compiled = [
        case
        for pipeline in table.pipeline
        for case in finder.pipeline_cases(pipeline)
        if not paths or _is_under(case.path, roots)
    ]
    inputs = {os.path.abspath(case.path) for case in compiled}
    found = (
        case
        for path in searched
        for case in finder.cases_at(path)
        if not (isinstance(case.work, Skip) and not case.line and os.path.abspath(case.path) in inputs)
    )
    distinct = {(os.path.abspath(case.path), case.pipeline): case for case in (*found, *compiled)}
    return Suite(roots, tuple(sorted(distinct.values(), key=lambda case: (str(case.path), case.line or 0))))


class _Finder:
    def __init__(self, config: Config, settings: Settings, tools: Collection[str]) -> None:
        self._config = config
        self._settings = settings
        self._tools = tools
        self._options: dict[Options, Options] = {}

    def _tuned(self, case: Case, *own: Settings) -> Case:
        options = options_of(
            layered(*self._config.settings_for(case.path, case.pipeline), *own, self._settings)
        )
        options = replace(options, functions_may_lack=bool(self._settings.get("function")))
        return replace(case, options=self._options.setdefault(options, options))

    def pipeline_cases(self, pipeline: Pipeline) -> Iterator[Case]:
        root = self._config.root
        for pattern in pipeline.inputs:
            matches = glob.glob(pattern, root_dir=root, recursive=True)
            inputs = [root / match for match in matches if os.path.isfile(root / match)]
            if not inputs:
                raise UserError(
                    f"the pipeline '{pipeline.name}' has no input that matches {pattern}", "config"
                )
            for path in inputs:
                if not self._config.excludes(path):
                    work = Compilation(path, (self._flags(pipeline, path),))
                    yield self._tuned(Case(path, work, pipeline=pipeline.name), pipeline.settings)

    def _flags(self, pipeline: Pipeline, path: Path) -> tuple[str, ...]:
        others = {"%{root}": os.path.abspath(self._config.root)}
        try:
            return tuple(with_paths(flag, path, others) for flag in pipeline.flags)
        except UnknownSubstitution as unknown:
            message = f"the pipeline '{pipeline.name}' uses {unknown.args[0]}; use %s, %S, %{{root}} or %%"
            raise UserError(message, "config") from None

    def cases_at(self, path: Path) -> Iterator[Case]:
        if self._config.excludes(path) or path.name == FILE_NAME:
            return
        try:
            if path.name == _LABEL or os.path.lexists(path / _LABEL):
                yield self._labelled(path.parent if path.name == _LABEL else path)
            elif path.is_dir():
                for entry in _entries(path):
                    yield from self.cases_at(entry)
            elif path.name.endswith((_SOURCE, _TARGET)):
                yield self._source_and_target(path)
            else:
                yield from map(self._tuned, lit_cases(path, self._config.table.substitutions, self._tools))
        except UserError as error:
            yield Case(path, Failure.of(error))
        except OSError as error:
            yield Case(path, Failure("input", f"{path}: {error.strerror}"))

    def _labelled(self, folder: Path) -> Case:
        label = read_label(folder / _LABEL)
        pair = StoredPair(folder / "before.mlir", folder / "after.mlir")
        return self._tuned(Case(folder, pair, expect=label.expect), label.settings)

    def _source_and_target(self, either: Path) -> Case:
        stem = either.name[: -len(_SOURCE)]
        pair = StoredPair(either.with_name(stem + _SOURCE), either.with_name(stem + _TARGET))
        incorrect = pair.before.exists() and _EXPECTS_REFUTATION.search(read_bytes(pair.before))
        return self._tuned(Case(pair.before, pair, expect="refuted" if incorrect else "proved"))


def _entries(folder: Path) -> list[Path]:
    """Leaves out hidden files, lit's folders of data and results, and links to folders, which may loop."""
    with os.scandir(folder) as entries:
        return [
            folder / entry.name
            for entry in entries
            if not entry.name.startswith(".")
            and entry.name not in ("Inputs", "Output")
            and (entry.is_dir(follow_symlinks=False) or (entry.name.endswith(".mlir") and not entry.is_dir()))
        ]
