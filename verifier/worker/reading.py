"""Parsing, as tasks in the worker need it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from semantics.declarations import Declarations
from semantics.errors import InputError
from semantics.pairing import FunctionPair
from semantics.source import Source, SourceFunction, read_source
from semantics.syntax.strings import as_text
from semantics.where import parse_condition
from verifier.errors import UserError
from verifier.job import Options, Program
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
        # A misspelt condition is an error even where no function is lowered.
        for condition in options.where:
            parse_condition(condition)
        return read_source(program.text, program.name, split=options.split_input_file, declared=declared)


def identity(function: SourceFunction | FunctionPair) -> FunctionId:
    return FunctionId(as_text(function.name), tuple(map(as_text, function.module)), function.split)


def select(functions: Sequence[FunctionId], options: Options, program: Program) -> list[FunctionId]:
    """Those that `--function` names; all of them if it names none."""
    names = options.functions
    for name in () if options.functions_may_lack else names:
        if not any(function.answers_to(name) for function in functions):
            raise UserError(f"{program.name} has no function @{name}; it has {listed(functions)}")
    return [each for each in functions if not names or any(map(each.answers_to, names))]


def listed(functions: Sequence[FunctionId]) -> str:
    return ", ".join(map(str, functions[:10])) + (", ..." if len(functions) > 10 else "") or "none"
