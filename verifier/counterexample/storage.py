"""Inputs as a saved folder holds them: an archive of the arrays, and a recipe for all the rest."""

from __future__ import annotations

import io
import math
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from semantics.core.numbers import dtype_of
from semantics.core.pair import SIZE_LIMIT, Pair
from semantics.core.program import Block, Parameter
from semantics.interpreter.execution import run
from semantics.interpreter.inputs import Data, Generated, Inputs, Pattern, Placement, Rule, World, materialise
from verifier.counterexample import folder
from verifier.counterexample.difference import output_keys
from verifier.counterexample.fitting import fitting, require_shape
from verifier.counterexample.folder import FolderError
from verifier.counterexample.model import Cell, Evidence
from verifier.counterexample.survey import element_of
from verifier.counterexample.witness import Focus, Trial

STORED_BYTES = 1 << 23
"""The archive takes the smallest inputs that fit in this many bytes together."""

_Size = Annotated[int, msgspec.Meta(ge=0, lt=SIZE_LIMIT)]


class _Input(msgspec.Struct, frozen=True, omit_defaults=True):
    shape: tuple[_Size, ...]
    rule: Rule | None = None
    cells: tuple[tuple[Cell, int], ...] = ()
    placement: Placement | None = None


class _Events(msgspec.Struct, frozen=True):
    rule: Rule
    size: _Size
    writes: bool


class _Recipe(msgspec.Struct, frozen=True, omit_defaults=True):
    inputs: dict[str, _Input]
    events: _Events
    focus: Focus | None = None


def stored_arrays(pair: Pair, inputs: Inputs) -> dict[str, NDArray[Any]]:
    """The inputs that are small enough to spell out, as the programs see them on entry."""
    room, chosen = STORED_BYTES, []
    for parameter in sorted(pair.before.parameters, key=lambda each: _bytes(each, inputs)):
        room -= _bytes(parameter, inputs)
        if room >= 0:
            chosen.append(parameter)
    arrays = {each.key: materialise(inputs.values[each.key], element_of(each.variable)) for each in chosen}
    if inputs.placements:
        # Overlapping arguments overwrite one another, in the order of the signature. A function that does
        # nothing shows the outcome.
        in_order = tuple(each for each in pair.before.parameters if each.key in arrays)
        idle = replace(pair.before, parameters=in_order, body=Block(()), result_passing=())
        arrays |= {key: each.values for key, each in run(idle, inputs).final.items() if each is not None}
    return arrays


def _bytes(parameter: Parameter, inputs: Inputs) -> int:
    return math.prod(inputs.values[parameter.key].shape) * dtype_of(element_of(parameter.variable)).itemsize


def archive(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """Floats that numpy lacks are widened, and integers that it lacks are left to the recipe."""
    portable: dict[str, Any] = {
        key: array if array.dtype.isbuiltin == 1 else array.astype(np.float32)
        for key, array in sorted(arrays.items())
        if array.dtype != object
    }
    buffer = io.BytesIO()
    np.savez(buffer, **portable)
    return buffer.getvalue()


def recipe(trial: Trial) -> bytes:
    inputs = trial.inputs

    def entry(key: str, data: Data) -> _Input:
        plain = _Input(data.shape, placement=inputs.placements.get(key))
        if not isinstance(data, Generated):
            return plain
        return msgspec.structs.replace(plain, rule=data.rule, cells=tuple(data.cells.items()))

    events = _Events(inputs.world.rule, inputs.world.size, inputs.world.writes)
    return msgspec.json.encode(
        _Recipe({key: entry(key, data) for key, data in inputs.values.items()}, events, trial.focus)
    )


def restore(pair: Pair, evidence: Evidence) -> Trial:
    """An array of the archive takes the place of its rule, so that users can edit it."""
    try:
        plan = msgspec.json.decode(evidence.recipe, type=_Recipe)
    except msgspec.DecodeError as error:
        raise FolderError(f"{folder.MANIFEST}: the recipe is damaged: {error}") from None
    arrays = _arrays(evidence.archive)
    values: dict[str, Data] = {}
    placements = {}
    for parameter in pair.before.parameters:
        key = parameter.key
        entry = plan.inputs.get(key, _Input(()))
        if key in arrays:
            values[key] = fitting(arrays[key], parameter)
        elif entry.rule:
            require_shape(entry.shape, parameter)
            values[key] = Generated(entry.shape, _sound(entry.rule), dict(entry.cells))
        else:
            raise FolderError(f"neither {folder.ARCHIVE} nor {folder.MANIFEST} holds the input {key}")
        if entry.placement:
            if len(entry.placement.strides or ()) != len(parameter.shape):
                raise FolderError(f"{folder.MANIFEST}: {key} needs one stride for each dimension")
            placements[key] = entry.placement
    if pair.no_alias and len({each.storage for each in placements.values()}) < len(placements):
        raise FolderError(f"{folder.MANIFEST}: arguments overlap although no-alias is assumed")
    if plan.focus and (placements or plan.focus.output not in (None, *output_keys(pair))):
        raise FolderError(f"{folder.MANIFEST}: the focus does not fit the function")
    world = World(_sound(plan.events.rule), plan.events.size, plan.events.writes)
    return Trial(Inputs(values, placements, world), focus=plan.focus)


def _arrays(contents: bytes) -> dict[str, NDArray[Any]]:
    try:
        if (
            sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(contents)).infolist())
            > folder.SIZE_LIMIT
        ):
            raise ValueError(f"it unpacks to more than {folder.SIZE_LIMIT >> 20} MiB")
        with np.load(io.BytesIO(contents), allow_pickle=False) as arrays:
            return {key: np.asarray(arrays[key]) for key in arrays.files}
    except (ValueError, OSError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        raise FolderError(f"{folder.ARCHIVE}: {error}") from None


def _sound(rule: Rule) -> Rule:
    if rule.high < rule.low or (rule.pattern is Pattern.CHOICE and not rule.bits):
        raise FolderError(f"{folder.MANIFEST}: a rule has no values to give")
    return rule
