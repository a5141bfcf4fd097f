"""Finds the definition of an op, importing each dialect when it is first needed.

A dialect is a module, or a package of modules, under `semantics.dialects` or named by an entry point.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType

from semantics.definition import Definition
from semantics.errors import InputError
from semantics.syntax.reader import OpSyntax

ENTRY_POINT_GROUP = "mlir_prove.dialects"

BUILT_IN = (
    "builtin",
    "func",
    "arith",
    "cf",
    "math",
    "tensor",
    "memref",
    "bufferization",
    "linalg",
    "scf",
    "affine",
    "vector",
    "index",
    "complex",
    "ub",
    "shape",
)
"""In the order in which they are searched for an op that has moved from one dialect to another."""


def _definitions_in(module: ModuleType) -> Iterator[Definition]:
    for value in vars(module).values():
        for each in value if isinstance(value, list | tuple) else (value,):
            if isinstance(each, Definition):
                yield each
    for part in pkgutil.iter_modules(getattr(module, "__path__", ())):
        yield from _definitions_in(import_module(f"{module.__name__}.{part.name}"))


def _by_name(module: ModuleType) -> dict[str, Definition]:
    return {name: each for each in _definitions_in(module) for name in (each.name, *each.aliases)}


@cache
def _built_in(dialect: str) -> Mapping[str, Definition]:
    return _by_name(import_module(f"semantics.dialects.{dialect}"))


@cache
def _plugins() -> Mapping[str, Definition]:
    from importlib.metadata import entry_points

    definitions: dict[str, Definition] = {}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            definitions |= _by_name(entry.load())
        except Exception as error:
            raise InputError(
                f"the dialect plugin '{entry.name}' ({entry.value}) failed: {error!r}"
            ) from error
    return definitions


@lru_cache(maxsize=4096)
def definition_of(name: str) -> Definition | None:
    """A name without a dialect is that of the builtin dialect or of the former std dialect."""
    dialect, dot, _ = name.partition(".")
    if dialect == "transform":
        return None
    names = [name] if dot else [f"builtin.{name}", f"std.{name}"]
    if not dot or dialect == "std" or dialect in BUILT_IN:
        for candidate in (dialect, *BUILT_IN) if dot and dialect != "std" else BUILT_IN:
            for each in names:
                if each in _built_in(candidate):
                    return _built_in(candidate)[each]
    return _plugins().get(name) if dot else None


def syntax_of(name: str) -> OpSyntax | None:
    definition = definition_of(name)
    return None if definition is None else definition.syntax


def all_definitions() -> list[Definition]:
    """Every op that is built in or comes from a plugin, by name. `unsupported` is empty or the reason."""
    tables = [_plugins(), *map(_built_in, BUILT_IN)]
    unique = {definition.name: definition for table in tables for definition in table.values()}
    return [unique[name] for name in sorted(unique)]
