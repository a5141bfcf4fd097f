"""All checks, in the batches in which they are compiled."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from semantics.interpreter.execution import run
from semantics.interpreter.inputs import Inputs
from semantics.interpreter.outcome import Run
from semantics.source import lower_function
from tests.native.checks import Check, checks_in
from tests.native.linalg_checks import linalg_checks
from tests.native.scalar_checks import scalar_checks

BATCHES: Mapping[str, list[Check]] = {
    "scalar": scalar_checks(),
    "named": linalg_checks(),
    **{path.stem: list(checks_in(path)) for path in sorted(Path(__file__).with_name("ops").glob("*.mlir"))},
}


def interpret(check: Check) -> Iterator[tuple[list[np.ndarray], Run]]:
    """Each input with what our interpreter makes of it."""
    function = lower_function(check.source.functions[0])
    for inputs in check.trials():
        # A mutable global keeps its contents between native calls, so a check writes it before any use.
        values = {each.key: np.zeros(each.shape) for each in function.parameters[len(inputs) :]}
        values |= {f"arg{at}": each for at, each in enumerate(inputs)}
        outcome = run(function, Inputs(values))
        assert outcome.completed, (outcome.fault or outcome.gave_up, inputs)
        yield inputs, outcome
