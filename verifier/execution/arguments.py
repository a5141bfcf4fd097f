"""The inputs of a run: those that the user gave, and seeded random ones for the rest."""

from __future__ import annotations

import ast
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.program import Parameter
from semantics.core.types import Complex, Float
from semantics.interpreter.inputs import Generated, Pattern, Rule, materialise
from verifier.counterexample.fitting import fitting, require_shape
from verifier.counterexample.survey import element_of
from verifier.errors import UserError
from verifier.execution.model import RunRequest

DEFAULT_SIZE = 4


def gather_inputs(parameters: Sequence[Parameter], request: RunRequest) -> dict[str, NDArray[Any]]:
    given: dict[str, NDArray[Any]] = {}
    for position, text in enumerate(request.inputs):
        for name, array in _read_input(text, position, Path(request.directory)):
            parameter = _parameter(parameters, name)
            if parameter.key in given:
                raise UserError(f"{parameter.key} is given twice")
            given[parameter.key] = materialise(fitting(array, parameter), element_of(parameter.variable))
    shapes = _shapes(parameters, request.sizes)
    return {
        each.key: given[each.key] if each.key in given else _random(each, shapes[each.key], request.seed)
        for each in parameters
    }


def _parameter(parameters: Sequence[Parameter], name: str) -> Parameter:
    """By key, by the name in the text, or by the name that `numpy.savez` gives a positional array."""
    key = re.sub(r"^arr_(?=\d+$)", "arg", name)
    by_key = (each for each in parameters if each.key == key)
    by_name = (each for each in parameters if each.variable.name == "%" + name.removeprefix("%"))
    if found := next(by_key, None) or next(by_name, None):
        return found
    known = ", ".join(each.key for each in parameters) or "none"
    raise UserError(f"the function has no input '{name}'; it has {known}")


def _read_input(text: str, position: int, directory: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    # An archive names its own arrays, so an `=` in front of it is part of the file's name.
    named = not text.lower().endswith(".npz") and re.fullmatch(r"([%@]?[\w$.-]+)=(.*)", text, re.DOTALL)
    name, value = (named[1], named[2]) if named else (f"arg{position}", text)
    if not value.lower().endswith((".npy", ".npz")):
        yield name, _literal(value)
        return
    try:
        loaded = np.load(directory / value, allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            yield name, loaded
        else:
            with loaded:
                yield from ((key, np.asarray(array)) for key, array in loaded.items())
    except OSError as error:
        raise UserError(f"{value}: {error.strerror or error}", "input") from None
    except (ValueError, EOFError, zipfile.BadZipFile):
        raise UserError(f"{value}: not a numpy file of plain numbers", "input") from None


def _literal(text: str) -> NDArray[Any]:
    words = {"true": True, "false": False, "nan": np.nan, "inf": np.inf, "-inf": -np.inf}
    try:
        return np.array(words[text] if text in words else ast.literal_eval(text))
    except (ValueError, SyntaxError, TypeError, RecursionError):
        raise UserError(f"'{text}' is not a .npy or .npz file, a number or a list of numbers") from None


def _shapes(parameters: Sequence[Parameter], sizes: Sequence[str]) -> dict[str, tuple[int, ...]]:
    default, chosen = DEFAULT_SIZE, {}
    for text in sizes:
        match = re.fullmatch(r"([0-9]{1,12})|(.+)=([0-9]{1,12}(?:x[0-9]{1,12})*)", text)
        if not match:
            raise UserError(
                f"--size takes a number, or an input and its shape such as arg0=4x8; not '{text}'"
            )
        if match[1]:
            default = int(match[1])
        else:
            parameter = _parameter(parameters, match[2])
            chosen[parameter.key] = tuple(map(int, match[3].split("x")))
            require_shape(chosen[parameter.key], parameter)
    filled = {
        each.key: tuple(default if size is None else size for size in each.shape) for each in parameters
    }
    return filled | chosen


def _random(parameter: Parameter, shape: tuple[int, ...], seed: int) -> NDArray[Any]:
    """Integers stay below the default size, since they often serve as subscripts."""
    element = element_of(parameter.variable)
    if isinstance(element, Float | Complex):
        rule = Rule(Pattern.REALS, seed, -1, 1)
    else:
        rule = Rule(Pattern.INTEGERS, seed, 0, DEFAULT_SIZE - 1)
    try:
        return materialise(Generated(shape, rule.salted(parameter.key)), element)
    except (ValueError, OverflowError):
        raise MemoryError from None
