"""Runs a function from its inputs to its return."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from semantics.core.program import Function, Passing, Storage
from semantics.core.types import Array
from semantics.interpreter import scratch
from semantics.interpreter.inputs import Inputs
from semantics.interpreter.outcome import GaveUpError, Limits, Run, UndefinedError
from semantics.interpreter.stepper import Stepper
from semantics.interpreter.tracer import Tracer
from semantics.interpreter.vectoriser import Vectoriser


def run(
    function: Function,
    inputs: Inputs,
    limits: Limits | None = None,
    *,
    after: bool = False,
    trace: bool = False,
    vectorise: bool = True,
) -> Run:
    """`after` says that the function is a pass's output, which cannot exclude inputs.

    A traced run takes one element at a time, and keeps a record of each.
    """
    limits = limits or Limits()
    if trace or not vectorise:
        return complete((Tracer if trace else Stepper)(function, inputs, limits, after))
    if private := scratch.privatised(function):
        machine = Vectoriser(private, inputs, limits, after)
        if outcome := scratch.as_original(complete(machine)):
            return outcome
        limits = machine.remaining()
    return complete(Vectoriser(function, inputs, limits, after))


def complete(machine: Stepper) -> Run:
    try:
        with np.errstate(all="ignore"):
            machine.start()
            machine.block(machine.function.body)
            outcome = _returned(machine)
    except UndefinedError as error:
        outcome = Run(fault=error.failure)
    except GaveUpError as error:
        outcome = Run(gave_up=str(error))
    except (MemoryError, OverflowError):
        outcome = Run(gave_up="the run is too large for this machine")
    with np.errstate(all="ignore"):
        return replace(
            outcome,
            events=tuple(machine.outside.occurrences),
            choices=machine.notes.choices(),
            inexact=machine.notes.inexact(),
            allocations=machine.notes.allocations(),
            steps=machine.steps,
        )


def _returned(machine: Stepper) -> Run:
    function, values, notes = machine.function, machine.values, machine.notes
    results = tuple(
        machine.contents(each, function.returned, last_use=True) for each in function.body.results
    )
    final = {
        each.key: None
        if values[each.variable].buffer.freed
        else machine.contents(each.variable, function.returned, last_use=True)
        for each in function.parameters
        if each.passing is not Passing.SCALAR
    }
    buffers = [
        values[each].buffer if isinstance(each.type, Array) else None for each in function.body.results
    ]
    for buffer in set(buffers):
        if buffer and buffer.storage is Storage.HEAP:
            notes.released(buffer, 1, buffer.values.nbytes)
    shares = tuple(buffer and notes.allocation_of(buffer) for buffer in buffers)
    return Run(results, final, leaks=notes.leaks(), shares=shares)
