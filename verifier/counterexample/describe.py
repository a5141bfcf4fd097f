"""Turns a witness into the counterexample that reports show."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.pair import Pair
from semantics.core.program import Parameter
from semantics.core.types import Type
from semantics.interpreter.inputs import Data, Generated, Inputs, Pattern, Rule, materialise
from semantics.interpreter.outcome import Failure, Occurrence
from semantics.interpreter.primitives import from_bits
from verifier.counterexample import driver, notation, storage
from verifier.counterexample.difference import Difference, Elements, Events, Output, Shapes
from verifier.counterexample.latitude import is_rounding
from verifier.counterexample.mlir_text import NoDriverError
from verifier.counterexample.model import Counterexample, Evidence, FaultReport, Input, Mismatch, Placement
from verifier.counterexample.picture import draw
from verifier.counterexample.placements import storage_reach
from verifier.counterexample.survey import element_of
from verifier.counterexample.witness import Trial, Witness

_PREVIEWED = 12
_PREVIEW_WIDTH = 72
_CELLS = 8


def reason(difference: Difference) -> str:
    match difference:
        case Failure():
            return difference.kind.value
        case Elements() if difference.after.poison[difference.first]:
            return "uninitialised"
        case Events() | Elements(output=Output("event")) | Shapes(output=Output("event")):
            return "event"
        case Shapes():
            return "freed" if difference.after is None else "shape"
        case _:
            return "value"


def describe(pair: Pair, witness: Witness) -> Counterexample:
    """All that can be said without running the programs again."""
    difference = witness.difference
    inputs, evidence = describe_inputs(pair, witness.trial)
    if isinstance(difference, Failure):
        found = _fault(difference, inputs)
    else:
        mismatch = _mismatch(pair, difference)
        summary = f"{mismatch.label} is {mismatch.before} in before, but {mismatch.after} in after"
        places = (mismatch.before_place, mismatch.after_place)
        found = Counterexample(
            reason(difference), summary, inputs, mismatch, guilty=tuple(filter(None, places))
        )
    try:
        evidence = replace(evidence, driver=driver.write_driver(pair, witness))
    except NoDriverError as error:
        evidence = replace(evidence, no_driver=str(error))
    assumption = (
        f"every result of {', '.join(witness.unknown_ops)} is an independent input, and every call an event"
    )
    return replace(
        found,
        assumption=assumption if witness.unknown_ops else None,
        rounding=is_rounding(difference),
        evidence=evidence,
    )


def describe_inputs(pair: Pair, trial: Trial) -> tuple[tuple[Input, ...], Evidence]:
    """The inputs as reports show them, and as a saved folder holds them."""
    arrays = storage.stored_arrays(pair, trial.inputs)
    inputs = tuple(_input(each, trial.inputs, arrays.get(each.key)) for each in pair.before.parameters)
    return inputs, Evidence(storage.recipe(trial), storage.archive(arrays))


def _fault(failure: Failure, inputs: tuple[Input, ...]) -> Counterexample:
    report = FaultReport(
        failure.kind.value, failure.message, notation.place("after", failure.origin), failure.iteration
    )
    names = {each.key: each.name for each in inputs}
    lines, origins = [], [failure.origin]
    for touch in failure.race or ():
        cell = notation.buffer_name(failure.array or "", names) + notation.subscripts(failure.cell or ())
        lines.append(
            f"{touch.origin}{notation.when(touch.iteration)} {'writes' if touch.writes else 'reads'} {cell}"
        )
        origins.append(touch.origin)
    if failure.cause:
        lines.append(f"{failure.cause} comes first, and makes the use by {failure.origin} undefined")
        origins.append(failure.cause)
    return Counterexample(
        report.kind,
        f"after is undefined in {failure.origin}{notation.when(failure.iteration)}: {failure.message}",
        inputs,
        fault=report,
        explanation=tuple(lines),
        guilty=tuple(dict.fromkeys(notation.place("after", origin) for origin in origins)),
    )


def _mismatch(pair: Pair, difference: Elements | Shapes | Events) -> Mismatch:
    if isinstance(difference, Events):
        mine, theirs = difference.before, difference.after
        return Mismatch(
            f"event{difference.position}",
            f"event {difference.position}",
            None,
            _event(mine),
            _event(theirs),
            notation.place("before", mine.origin if mine else pair.before.returned),
            notation.place("after", theirs.origin if theirs else pair.after.returned),
        )
    output = difference.output
    key = f"event{output.event}" if output.key == "event" else output.key
    mine_at, theirs_at = output.origins or (pair.before.returned, pair.after.returned)
    name, places = (
        _output_name(pair, output),
        (notation.place("before", mine_at), notation.place("after", theirs_at)),
    )
    if isinstance(difference, Shapes):
        if difference.after is None:
            return Mismatch(key, name, None, "live", "freed", *places)
        shapes = notation.extent(difference.before), notation.extent(difference.after)
        return Mismatch(key, f"the shape of {name}", None, *shapes, *places)
    cell, mask, whole = difference.cell, difference.mask, difference.only is None
    subscripts = notation.subscripts(cell)
    return Mismatch(
        key,
        f"element {subscripts} of {name}" if cell and output.key == "event" else name + subscripts,
        cell,
        notation.element(difference.before, difference.first),
        notation.element(difference.after, difference.first),
        *places,
        differing=int(np.count_nonzero(mask)) if whole else None,
        elements=mask.size if whole else None,
        picture=draw(mask, difference.before.poison) if mask.ndim else None,
    )


def _event(occurrence: Occurrence | None) -> str:
    return "missing" if occurrence is None else occurrence.name


def _output_name(pair: Pair, output: Output) -> str:
    if output.origins:
        return f"operand {output.operand} of {output.origins[0].op} (event {output.event})"
    names = notation.parameter_names(pair.before)
    return names.get(output.key, "result" if len(pair.before.body.results) == 1 else output.key)


def _input(parameter: Parameter, inputs: Inputs, stored: NDArray[Any] | None) -> Input:
    data, kind = inputs.values[parameter.key], element_of(parameter.variable)
    cells = data.cells if isinstance(data, Generated) and math.prod(data.shape) > _PREVIEWED else {}
    return Input(
        parameter.key,
        notation.parameter_name(parameter),
        parameter.spelling,
        data.shape,
        _preview(data if stored is None else stored, kind),
        _rule(data.rule, kind) if stored is None and isinstance(data, Generated) else None,
        tuple(
            (cell, notation.number(from_bits(kind, bits))) for cell, bits in sorted(cells.items())[:_CELLS]
        ),
        _placement(parameter.key, inputs),
    )


def _placement(key: str, inputs: Inputs) -> Placement | None:
    placement = inputs.placements.get(key)
    if placement is None:
        return None
    first = next(other for other, each in inputs.placements.items() if each.storage == placement.storage)
    return Placement(first, placement.start - storage_reach(inputs, key).start, placement.strides or ())


def _preview(data: Data, kind: Type) -> str:
    size = math.prod(data.shape)
    if size == 0:
        return "[]"
    if size <= _PREVIEWED:
        words = [notation.number(each) for each in materialise(data, kind).flat]
        return notation.nested(np.array(words).reshape(data.shape))
    if isinstance(data, Generated):
        row = [range(1)] * (len(data.shape) - 1) + [range(min(data.shape[-1], _PREVIEWED))]
        first = materialise(data, kind, row).reshape(-1)
    else:
        first = data.reshape(-1)[:_PREVIEWED]
        if data.tobytes() == first[:1].tobytes() * size:
            return f"all {notation.number(first[0])}"
    words = [notation.number(each) for each in first]
    while len(", ".join(words)) > _PREVIEW_WIDTH and len(words) > 2:
        words.pop()
    return f"[{', '.join(words)}, ...]"


def _rule(rule: Rule, kind: Type) -> str:
    match rule.pattern:
        case Pattern.IOTA if rule.low == rule.high:
            return f"all {rule.low}"
        case Pattern.IOTA:
            return f"counting from {rule.low} to {rule.high} in row-major order, over and over"
        case Pattern.CHOICE:
            values = list(dict.fromkeys(notation.number(from_bits(kind, bits)) for bits in rule.bits))
            more = ", ..." * (len(values) > _CELLS)
            return (
                f"all {values[0]}"
                if len(values) == 1
                else f"random picks from {', '.join(values[:_CELLS])}{more}"
            )
        case Pattern.BITS:
            return "random bits"
        case _:
            return f"random {rule.pattern.value} from {rule.low} to {rule.high}"
