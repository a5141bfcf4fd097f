"""Small functions with what they must give on some inputs."""

from __future__ import annotations

import re
import subprocess
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest

from semantics.core.program import UnsupportedError
from semantics.core.reuse import reuse_storage
from semantics.errors import InputError
from semantics.interpreter.execution import run
from semantics.interpreter.inputs import Inputs
from tests.semantics.scalar_runs import lowered
from tests.tools import tool

_CONSTANTS = """
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%pad = arith.constant -1 : i32
"""


def iota(*shape):
    return np.arange(np.prod(shape, dtype=int)).reshape(shape)


def function_text(parameters, body, prelude=""):
    """The body may use `%c0`, `%c1`, `%c2` and `%pad`. Without a `return`, it returns nothing."""
    returned = re.search(r"^\s*return [^:]*:(.*)\s*\Z", body, re.MULTILINE)
    ending = "" if returned else "\nreturn"
    results = returned[1] if returned else ""
    return f"{prelude}\nfunc.func @f({parameters}) -> ({results}) {{{_CONSTANTS}{body}{ending}\n}}\n"


@dataclass(frozen=True)
class Example:
    text: str
    runs: tuple[tuple[Any, ...], ...]
    """The arguments and then the outcome: a fault, or the results with `None` for poison."""
    portable: bool
    """Whether both `mlir-opt-22` and `iree-opt` accept it."""

    def check(self, text=None):
        function = lowered(text or self.text)
        for form in (function, reuse_storage(function)):
            for *arguments, expected in self.runs:
                # Spelling the numbers out tells -0.0 from 0.0, and makes NaN equal to itself.
                assert repr(outcome(form, arguments)) == repr(expected), arguments


def example(parameters, body, *runs, prelude="", portable=True):
    return Example(function_text(parameters, body, prelude), runs, portable)


def execute(function, arguments):
    return run(function, Inputs({f"arg{at}": np.asarray(each) for at, each in enumerate(arguments)}))


def outcome(function, arguments):
    done = execute(function, arguments)
    assert done.gave_up is None
    if done.fault is not None:
        return done.fault.kind
    results = [np.where(each.poison, None, each.values).tolist() for each in done.results]
    return results[0] if len(results) == 1 else tuple(results)


def reprinted(texts, printer, *flags):
    command = [tool(printer), "--split-input-file", *flags]
    done = subprocess.run(command, input="// -----\n".join(texts), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split("// -----\n")


def check_printings(examples, printer, *flags):
    """What a compiler prints for the examples gives the same outcomes."""
    current = [each for each in examples.values() if each.portable]
    generic = reprinted([each.text for each in current], "mlir-opt-22", "--mlir-print-op-generic")
    for each, text in zip(current, reprinted(generic, printer, *flags), strict=True):
        each.check(text)


PRINTERS = pytest.mark.parametrize(
    "printer", [("mlir-opt-22",), ("mlir-opt-22", "--mlir-print-op-generic"), ("iree-opt",)], ids=" ".join
)


def check_invalid(parameters, line, message):
    text = function_text(parameters, line)
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        lowered(text)
    assert text.splitlines()[caught.value.line - 1] in line


def check_unsupported(parameters, body, message):
    with pytest.raises(UnsupportedError, match=re.escape(message)):
        lowered(function_text(parameters, body))
