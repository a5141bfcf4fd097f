"""Parsing, as tasks in the worker need it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from semantics.declarations import Declarations
from semantics.errors import InputError
from semantics.source import Source, read_source
from verifier.job import Options, Program, UserError
from verifier.report.model import FunctionId


@contextmanager
def as_user_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message, _, detail = str(error).partition("\n")
        raise UserError(message, "input", detail) from None


def parse(program: Program, options: Options) -> Source:
    declared = Declarations(options.pure, options.effectful)
    with as_user_error():
        return read_source(program.text, program.name, split=options.split_input_file, declared=declared)


def is_named(function: FunctionId, name: str) -> bool:
    """`name` is bare, or has the enclosing modules in front: `inner::kernel`."""
    return name == function.name or name.replace("::@", "::") == "::".join((*function.module, function.name))


def select(functions: Sequence[FunctionId], names: Sequence[str], program: Program) -> list[FunctionId]:
    """Those that `--function` names; all of them if it names none."""
    for name in names:
        if not any(is_named(function, name) for function in functions):
            raise UserError(f"{program.name} has no function @{name}; it has {listed(functions)}")
    return [each for each in functions if not names or any(is_named(each, name) for name in names)]


def listed(functions: Sequence[FunctionId]) -> str:
    return ", ".join(map(str, functions[:10])) + (", ..." if len(functions) > 10 else "") or "none"
