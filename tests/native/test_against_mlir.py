"""Our interpreter and natively compiled MLIR 22 give the same bits."""

import ctypes
from contextlib import closing
from functools import cache

import numpy as np
import pytest

from semantics.interpreter.outcome import Contents
from tests.native.checks import Check
from tests.native.suite import BATCHES, interpret
from tests.native.toolchain import Sandbox, call, compile_library, entry_point, needs_toolchain, with_prefix


def module_text(checks: list[Check]) -> str:
    parts = []
    for number, check in enumerate(checks):
        callee = f"check{number}_{check.source.functions[0].name}"
        parts.append(with_prefix(check.instead or check.text, f"check{number}_"))
        parts.append(entry_point(f"entry{number}", callee, *check.ports))
    return "\n".join(parts)


@pytest.fixture(scope="module")
def library_of(tmp_path_factory):
    return cache(lambda batch: compile_library(module_text(BATCHES[batch]), tmp_path_factory.mktemp(batch)))


@pytest.fixture(scope="module")
def sandbox():
    with closing(Sandbox()) as opened:
        yield opened


def _real_parts(values: np.ndarray) -> np.ndarray:
    return np.stack([values.real, values.imag], axis=-1) if values.dtype.kind == "c" else values


def differing(ours: np.ndarray, theirs: np.ndarray, ulps: int) -> np.ndarray:
    """All NaNs are equal. Even an inexact op must agree on the sign of a zero, and on what is finite."""
    mine, other = _real_parts(ours), _real_parts(theirs)
    bits = f"u{mine.itemsize}"
    one, two = mine.view(bits), other.view(bits)
    wrong = one != two
    if mine.dtype.kind not in "bi":
        with np.errstate(all="ignore"):
            close = (
                (np.maximum(one, two) - np.minimum(one, two) <= ulps) & np.isfinite(mine) & np.isfinite(other)
            )
            wrong &= ~(close | (np.isnan(mine) & np.isnan(other)))
    return wrong.any(axis=-1) if ours.dtype.kind == "c" else wrong


def _compare(check: Check, what: str, ours: Contents, theirs: np.ndarray, inputs: list[np.ndarray]) -> int:
    """Gives the number of elements that were compared."""
    assert (ours.values.shape, ours.values.dtype) == (theirs.shape, theirs.dtype), what
    assert check.poison or not ours.poison.any(), f"{what} holds poison"
    wrong = differing(np.array(ours.values), theirs, check.ulps) & ~ours.poison
    shown = [each[wrong][:5] for each in inputs] if check.domain else inputs
    assert not wrong.any(), (
        f"{what} is {ours.values[wrong][:5]}, but {theirs[wrong][:5]} natively, on {shown}"
    )
    return np.count_nonzero(~ours.poison)


@needs_toolchain
@pytest.mark.parametrize(
    ("batch", "number"),
    [
        pytest.param(batch, number, id=check.name, marks=pytest.mark.xdist_group(batch))
        for batch, checks in BATCHES.items()
        for number, check in enumerate(checks)
    ],
)
def test_same_results(batch, number, library_of, sandbox):
    check = BATCHES[batch][number]
    arguments, results = check.ports
    compared = 0
    trials = list(interpret(check))
    natives = sandbox.call_each(
        library_of(batch), f"entry{number}", [inputs for inputs, _ in trials], results
    )
    for (inputs, ours), (returned, final) in zip(trials, natives, strict=True):
        for at, (mine, theirs) in enumerate(zip(ours.results, returned, strict=True)):
            compared += _compare(check, f"result{at}", mine, theirs, inputs)
        for at, port in enumerate(arguments):
            if port.spelling.startswith("memref"):
                compared += _compare(check, f"arg{at}", ours.final[f"arg{at}"], final[at], inputs)
    assert compared, "the check shows nothing"


@needs_toolchain
def test_vector_print_shows_its_operand(tmp_path, capfd):
    text = "func.func @f(%v: vector<3xi32>) {\n vector.print %v : vector<3xi32>\n return\n}"
    check = Check("print", text, ["-"])
    library = compile_library(module_text([check]), tmp_path)
    for inputs, ours in interpret(check):
        call(library, "entry0", inputs, [])
        ctypes.CDLL(None).fflush(None)
        numbers = [str(operand.values) for event in ours.events for operand in event.operands]
        assert capfd.readouterr().out == f"( {', '.join(numbers)} )\n"


@pytest.mark.parametrize(
    ("ours", "theirs", "ulps", "differs"),
    [
        (0.0, -0.0, 4, True),
        (1.0, 1 + 2**-23, 0, True),
        (1.0, 1 + 2**-23, 1, False),
        (np.inf, np.finfo(np.float32).max, 4, True),
        (np.nan, np.inf, 4, True),
        (np.nan, -np.nan, 0, False),
    ],
)
def test_what_counts_as_a_difference(ours, theirs, ulps, differs):
    assert differing(np.float32([ours]), np.float32([theirs]), ulps).any() == differs
