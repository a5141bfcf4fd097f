"""The task behind `run`. Runs in the worker."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.program import Function, Passing, UnsupportedError
from semantics.core.reuse import reuse_storage
from semantics.core.types import Float
from semantics.interpreter.execution import run
from semantics.interpreter.inputs import Inputs, Rule, World
from semantics.interpreter.outcome import Contents, Limits, Run
from semantics.source import SourceFunction, lower_function
from verifier.counterexample.model import FaultReport, Place
from verifier.counterexample.survey import element_of
from verifier.errors import UserError
from verifier.execution.arguments import gather_inputs
from verifier.execution.model import EventReport, RunReport, RunRequest, Value
from verifier.files import write_file
from verifier.report.model import NOTHING_TO_CHECK, FunctionId
from verifier.worker.protocol import Limit
from verifier.worker.reading import as_user_error, identity, listed, parse, select

_EVENTS_SHOWN = 100
_ELEMENTS_SHOWN = 64


def run_function(request: RunRequest) -> Iterator[Limit | RunReport]:
    options = request.options
    yield Limit(options.setup_timeout)
    identified, chosen = _chosen_function(request)
    yield Limit(options.timeout)
    name = str(identified)
    try:
        with as_user_error():
            function = reuse_storage(lower_function(chosen))
    except UnsupportedError as error:
        yield RunReport(name, gave_up=f"{error} ({error.origin})" if error.origin else str(error))
        return
    values = gather_inputs(function.parameters, request)
    shown = tuple(
        _value(each.key, Contents(element_of(each.variable), values[each.key], np.array(False)))
        for each in function.parameters
    )
    inputs = Inputs(values, world=World(Rule(seed=request.seed)))
    done = run(function, inputs, Limits(memory=options.memory_limit << 20), after=True)
    outputs = _outputs(function, done)
    if request.output and done.completed:
        write_file(Path(request.directory, request.output), _archive(outputs))
    yield RunReport(
        name,
        shown,
        tuple(_value(key, contents) for key, contents in outputs.items()),
        tuple(
            EventReport(
                event.name,
                event.origin.line,
                tuple(_value(f"operand{position}", each) for position, each in enumerate(event.operands)),
            )
            for event in done.events[:_EVENTS_SHOWN]
        ),
        tuple(_notes(done)),
        _fault(done),
        done.gave_up,
    )


def _chosen_function(request: RunRequest) -> tuple[FunctionId, SourceFunction]:
    """Of several, the only public one, or the one whose whole identity was given."""
    program, options = request.program, request.options
    found = {identity(each): each for each in parse(program, options).functions if each.has_body}
    if not found:
        raise UserError(f"nothing to run: {program.name} has no function with a body", NOTHING_TO_CHECK)
    chosen = select(list(found), options, program)
    if not options.functions:
        chosen = [each for each in chosen if found[each].visibility == "public"] or chosen
    elif len(options.functions) == 1:
        chosen = [each for each in chosen if str(each)[1:] == options.functions[0]] or chosen
    if len(chosen) > 1:
        raise UserError(f"choose one function with --function; {program.name} has {listed(chosen)}")
    return chosen[0], found[chosen[0]]


def _outputs(function: Function, done: Run) -> dict[str, Contents]:
    outputs = {f"result{position}": each for position, each in enumerate(done.results)}
    for parameter in function.parameters:
        final = done.final.get(parameter.key)
        if final and parameter.passing in (Passing.MEMREF, Passing.GLOBAL):
            outputs[parameter.key] = final
    return outputs


def _fault(done: Run) -> FaultReport | None:
    if done.fault is None:
        return None
    origin = done.fault.origin
    place = Place("before", origin.op, origin.line, origin.column)
    return FaultReport(done.fault.kind.value, done.fault.message, place, done.fault.iteration)


def _notes(done: Run) -> Iterator[str]:
    if len(done.events) > _EVENTS_SHOWN:
        yield f"{len(done.events) - _EVENTS_SHOWN} more events are not shown"
    if any(event.results for event in done.events):
        yield "external calls and unknown ops were not run; their results are random"
    for leak in done.leaks:
        yield f"{leak.name} ({leak.origin}) is never freed"


def _value(key: str, contents: Contents) -> Value:
    values = np.asarray(contents.values)
    poison = np.broadcast_to(contents.poison, values.shape)
    return Value(key, str(contents.element), values.shape, _preview(values, poison), int(poison.sum()))


def _preview(values: NDArray[Any], poison: NDArray[np.bool_]) -> str:
    """numpy chooses which elements to show and lays them out; it is given their positions."""

    def shown(position: Any) -> str:
        return "?" if poison.flat[position] else str(values.flat[position]).lower()

    if values.ndim > 3 and values.size > _ELEMENTS_SHOWN:
        return f"[{', '.join(map(shown, range(8)))}, ...]"
    positions = np.arange(values.size).reshape(values.shape)
    return np.array2string(
        positions,
        max_line_width=sys.maxsize if values.ndim > 1 else 100,
        separator=", ",
        formatter={"int": shown},
        threshold=_ELEMENTS_SHOWN,
        edgeitems=2 if values.ndim > 2 else 3,
    )


def _archive(outputs: Mapping[str, Contents]) -> bytes:
    """Only dtypes that plain numpy can load: bf16 and f8 widen exactly, and wide integers become text."""
    arrays: dict[str, Any] = {}
    for key, contents in outputs.items():
        values = np.asarray(contents.values)
        if isinstance(contents.element, Float) and contents.element.name not in ("f16", "f32", "f64"):
            values = values.astype(np.float32)
        arrays[key] = values.astype(str) if values.dtype == object else values
        if np.any(contents.poison):
            arrays[f"{key}.unspecified"] = np.broadcast_to(contents.poison, values.shape)
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()
