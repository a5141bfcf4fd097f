"""How values, cells and shapes are written in reports."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from semantics.core.program import Function, Origin, Parameter
from semantics.interpreter.outcome import Contents, Iteration
from verifier.counterexample.model import Cell, Place, Side


def number(value: Any) -> str:
    """The shortest text that tells the value from every other of its type."""
    if value is None:
        return "poison"
    return str(value).lower() if isinstance(value, np.bool_) else str(value)


def element(contents: Contents, cell: Cell) -> str:
    return "uninitialised or poison" if contents.poison[cell] else number(contents.values[cell])


def subscripts(cell: Iterable[int]) -> str:
    inside = ", ".join(map(str, cell))
    return f"[{inside}]" if inside else ""


def extent(shape: Iterable[int]) -> str:
    return "x".join(map(str, shape)) or "a scalar"


def when(iteration: Iteration) -> str:
    """Such as ` (%i = 3, %j = 0)`, to follow the name of an op. linalg's loops are `d0`, `d1`..."""
    unnamed = (f"d{dimension}" for dimension in itertools.count())
    inside = ", ".join(f"{name or next(unnamed)} = {value}" for name, value in iteration)
    return f" ({inside})" if inside else ""


def parameter_name(parameter: Parameter) -> str:
    return parameter.key if parameter.key.startswith("@") else parameter.variable.name or f"%{parameter.key}"


def parameter_names(function: Function) -> dict[str, str]:
    return {each.key: parameter_name(each) for each in function.parameters}


def buffer_name(name: str, names: Mapping[str, str]) -> str:
    """The interpreter calls the storage of arguments by their keys."""
    return "/".join(names.get(key, key) for key in name.split("/"))


def place(side: Side, origin: Origin) -> Place:
    return Place(side, origin.op, origin.line, origin.column)


def nested(words: Any) -> str:
    """An array of words in brackets, as MLIR and Python write it."""
    return f"[{', '.join(map(nested, words))}]" if np.ndim(words) else str(words)
