"""Reads a file into its modules and functions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from semantics.core.program import Function
from semantics.declarations import Declarations
from semantics.dialects.func import has_body
from semantics.errors import InputError
from semantics.limits import MAX_TEXT_LENGTH
from semantics.registry import syntax_of
from semantics.signature import lower_alone
from semantics.symbols import Module, mentioned_symbols, symbol_name
from semantics.syntax.ir import Operation
from semantics.syntax.reader import Reader
from semantics.syntax.splits import splits
from semantics.syntax.tokens import Document
from semantics.verification import verify_function

_BYTECODE = re.compile("ML.?R\0|ML[\xef\ufffd\udcef]R")
_NOTHING_DECLARED = Declarations()


@dataclass(frozen=True, slots=True, eq=False)
class SourceFunction:
    split: int
    """Counts from 0."""
    module: tuple[str, ...]
    name: str
    visibility: str
    """`public`, `private` or `nested`."""
    has_body: bool
    line: int
    op: Operation
    parent: Module
    declared: Declarations


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    path: str
    splits: tuple[Module, ...]
    functions: tuple[SourceFunction, ...]


def read_source(
    text: str, path: str, *, split: bool = False, declared: Declarations = _NOTHING_DECLARED
) -> Source:
    """Raises `InputError` for invalid input. With `split`, each part between markers stands alone."""
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"the file is longer than the limit of {MAX_TEXT_LENGTH} characters", path)
    if _BYTECODE.match(text):
        raise InputError("this is MLIR bytecode; print it as text first, with `mlir-opt FILE`", path)
    if "\0" in text:
        raise InputError("this is a binary file, not MLIR text", path)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    roots, empty = [], True
    for line, part in splits(text) if split else [(1, text)]:
        reader = Reader(Document(path, part, line), syntax_of)
        operations = reader.file()
        roots.append(_outermost_module(operations, reader.split_hint()))
        empty = empty and not operations
    if empty:
        raise InputError("the file holds no operations", path)
    functions = [each for number, root in enumerate(roots) for each in _functions(number, root, declared)]
    return Source(path, tuple(roots), tuple(sorted(functions, key=lambda function: function.line)))


def lower_function(function: SourceFunction) -> Function:
    """Raises `UnsupportedError` or `InputError`."""
    if not function.has_body:
        raise function.op.error(f"@{function.name} has no body")
    return lower_alone(function.op, function.parent, function.declared)


def _outermost_module(operations: Sequence[Operation], hint: str) -> Module:
    """As in MLIR, a file that is not just one module is wrapped in one."""
    if len(operations) == 1 and operations[0].name == "builtin.module":
        name = symbol_name(operations[0])
        return _fill(Module((name,) if name else (), operations[0]), _body(operations[0]), hint)
    return _fill(Module(()), operations, hint)


def _body(module: Operation) -> list[Operation]:
    return [op for block in module.region().blocks for op in block.operations]


def _is_script(op: Operation) -> bool:
    """A transform script comes and goes with the pass that applies it, and so does a module of scripts."""
    return op.name.startswith("transform.") or (
        op.name == "builtin.module" and all(map(_is_script, _body(op)))
    )


def _fill(module: Module, operations: Sequence[Operation], hint: str) -> Module:
    code, unnamed = [op for op in operations if not _is_script(op)], count()
    for op in code:
        name = symbol_name(op)
        if name in module.symbols:
            raise op.error(f"@{name} is defined twice{hint}")
        if name is not None:
            module.symbols[name] = op
        if op.name == "builtin.module":
            key = name or f"#{next(unnamed)}"
            path = (*module.path, key) if name or len(code) > 1 else module.path
            module.children[key] = _fill(Module(path, op, module), _body(op), hint)
        elif op.name == "func.func":
            module.functions.append(op)
        else:
            module.others.append(op)
            for mentioned in set(mentioned_symbols(op.foreign.text)) if op.foreign else ():
                module.foreign_definitions.setdefault(mentioned, []).append(op)
    for function in module.functions:
        verify_function(function, module)
    return module


def _functions(split: int, root: Module, declared: Declarations) -> Iterator[SourceFunction]:
    for module in root.walk():
        for op in module.functions:
            name, visibility = op.string("sym_name"), op.string("sym_visibility", "public")
            yield SourceFunction(
                split, module.path, name, visibility, has_body(op), op.origin.line, op, module, declared
            )
