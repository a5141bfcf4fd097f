"""Reads `mlir-prove.toml`, `[tool.mlir-prove]` and `case.toml`."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, cast

import msgspec

from verifier.api import Settings, options_of
from verifier.errors import UserError
from verifier.files import read_bytes

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

FILE_NAME = "mlir-prove.toml"
_PROJECT_FILE = "pyproject.toml"

Words = tuple[str, ...]
SomeWords = Annotated[Words, msgspec.Meta(min_length=1)]


class Tuning(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    """The settings of `check` that any table may hold, under the names that `Settings` gives them."""

    assume: Words | None = None
    where: Words | None = None
    require: Words | None = None
    function: Words | None = None
    pure: Words | None = None
    effectful: Words | None = None
    split_input_file: bool | None = None
    timeout: float | None = None
    memory_limit: int | None = None

    def __post_init__(self) -> None:
        options_of(self.settings)

    @property
    def settings(self) -> Settings:
        given = {name: getattr(self, name) for name in Tuning.__struct_fields__}
        return layered(cast(Settings, given))


class Pipeline(Tuning, frozen=True, kw_only=True):
    name: Annotated[str, msgspec.Meta(min_length=1)]
    inputs: SomeWords
    flags: SomeWords


class Override(Tuning, frozen=True, kw_only=True):
    paths: Words = ()
    pipelines: Words = ()


class Table(Tuning, frozen=True, kw_only=True):
    format: Literal[1] = 1
    opt: str | None = None
    paths: Words = ()
    exclude: Words = ()
    baseline: str | None = None
    tools: Words = ()
    stop_at: Words = ()
    substitutions: dict[Annotated[str, msgspec.Meta(min_length=1)], str] = {}
    pipeline: tuple[Pipeline, ...] = ()
    override: tuple[Override, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        names = [each.name for each in self.pipeline]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise UserError(f"two pipelines are named '{repeated[0]}'")


class Label(Tuning, frozen=True, kw_only=True, forbid_unknown_fields=False):
    """A `case.toml`. It may also say why, and which compiler made the pair."""

    expect: Annotated[str, msgspec.Meta(pattern="^[a-z-]+$")] = "proved"


def layered(*layers: Settings) -> Settings:
    """Lists add up. Of single values the last one wins; `None` and `False` count as not given."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            if isinstance(value, str) and isinstance(merged.get(name), tuple):
                value = (value,)
            if isinstance(value, list | tuple):
                merged[name] = (*merged.get(name, ()), *value)
            elif value is not None and value is not False:
                merged[name] = value
    return cast(Settings, merged)


@dataclass(frozen=True, slots=True)
class Config:
    root: Path
    """The folder of the file, to which its paths are relative."""
    table: Table

    @property
    def opt(self) -> str | None:
        """A bare name is left for the PATH."""
        opt = self.table.opt
        return os.path.abspath(self.root / opt) if opt and os.sep in opt else opt

    @property
    def baseline(self) -> Path | None:
        return self.root / self.table.baseline if self.table.baseline else None

    def excludes(self, path: Path) -> bool:
        return bool(self.table.exclude) and self._matches(self.table.exclude, path)

    def settings_for(self, path: Path, pipeline: str) -> Iterator[Settings]:
        """From the most general to the most particular."""
        from fnmatch import fnmatchcase

        yield self.table.settings
        for each in self.table.override:
            by_pipeline = not each.pipelines or any(fnmatchcase(pipeline, glob) for glob in each.pipelines)
            if by_pipeline and (not each.paths or self._matches(each.paths, path)):
                yield each.settings

    def _matches(self, patterns: Words, path: Path) -> bool:
        return _compiled(patterns).match_file(os.path.relpath(path, self.root) + "/" * path.is_dir())


@cache
def _compiled(patterns: Words) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise UserError(f"bad path pattern in the configuration: {error}", "config") from None


def find_config(named: Path | None, paths: Sequence[Path] = ()) -> Config:
    """The named file, or else the nearest one at or above the paths, or else the working directory."""
    if named:
        config = _read_config(named)
        if config is None:
            raise UserError(f"{named}: there is no [tool.mlir-prove] table", "config")
        return config
    common = [Path(os.path.commonpath([os.path.abspath(path) for path in paths]))] if paths else []
    for start in (*common, Path.cwd()):
        for folder in (start, *start.parents):
            for file in (folder / FILE_NAME, folder / _PROJECT_FILE):
                if os.path.isfile(file) and (config := _read_config(Path(os.path.relpath(file)))):
                    return config
    return Config(Path(), Table())


def _read_config(file: Path) -> Config | None:
    text, table = _read_toml(file)
    if file.name == _PROJECT_FILE:
        match table:
            case {"tool": {"mlir-prove": ours}}:
                table = ours
            case _:
                return None
    return Config(file.parent, _validated(table, Table, file, text))


def read_label(file: Path) -> Label:
    text, table = _read_toml(file)
    return _validated(table, Label, file, text)


def _read_toml(file: Path) -> tuple[str, object]:
    try:
        text = read_bytes(file).decode("utf-8-sig")
        return text, tomllib.loads(text)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError(f"{file}: {error}", "config") from None


_Table = TypeVar("_Table", bound=Tuning)


def _validated(table: object, kind: type[_Table], file: Path, text: str) -> _Table:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        unknown = re.match(r"Object contains unknown field `(.*?)`", str(error))
        raise UserError(
            _misspelt(unknown[1], file, text) if unknown else f"{file}: {error}", "config"
        ) from None


def _misspelt(key: str, file: Path, text: str) -> str:
    from difflib import get_close_matches

    known = {name for kind in (Table, Pipeline, Override) for name in kind.__struct_encode_fields__}
    close = get_close_matches(key, known - {key}, 1)
    written = re.search(rf"^[ \t\[]*(tool\.mlir-prove\.)?{re.escape(key)}[ \t]*[=\]]", text, re.MULTILINE)
    line = text.count("\n", 0, written.start()) + 1 if written else None
    hint = " in this table" if key in known else f"; did you mean '{close[0]}'?" if close else ""
    return f"{file}{f':{line}' if line else ''}: unknown key '{key}'{hint}"
