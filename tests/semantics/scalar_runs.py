"""Runs MLIR text on plain Python values."""

from __future__ import annotations

from typing import Any

import numpy as np

from semantics.core.program import Function
from semantics.interpreter.execution import run
from semantics.interpreter.inputs import Inputs
from semantics.source import lower_function, read_source

POISON = "poison"


def lowered(text: str) -> Function:
    """The last function of the text."""
    return lower_function(read_source(text, "test.mlir").functions[-1])


def outcome(function: Function | str, *arguments: Any) -> Any:
    """The results as lists and numbers, one alone if there is just one, or the kind of fault."""
    function = lowered(function) if isinstance(function, str) else function
    done = run(function, Inputs({f"arg{at}": np.asarray(each) for at, each in enumerate(arguments)}))
    assert done.gave_up is None
    if done.fault is not None:
        return done.fault.kind
    results = [POISON if each.poison.any() else each.values.tolist() for each in done.results]
    return results[0] if len(results) == 1 else results


def one_op(op: str, inputs: str, result: str) -> str:
    """A function of `%a`, `%b`... that returns what the op gives."""
    parameters = ", ".join(f"%{name}: {type}" for name, type in zip("abc", inputs.split(), strict=False))
    types = result.split()
    names = ", ".join(f"%r{at}" for at in range(len(types)))
    listed = ", ".join(types)
    return f"func.func @f({parameters}) -> ({listed}) {{\n{names} = {op}\nreturn {names} : {listed}\n}}"
