"""The outside world's side of an event."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from semantics.core.program import Effect, Event
from semantics.core.types import Array, Complex, Float
from semantics.interpreter.inputs import Data, Generated, InputError, Rule, World, materialise
from semantics.interpreter.machine import Machine
from semantics.interpreter.outcome import Contents, Occurrence
from semantics.interpreter.primitives import held


class Outside:
    def __init__(self, world: World) -> None:
        self.world = world
        self.occurrences: list[Occurrence] = []
        self._counts: Counter[str] = Counter()

    def answer(self, machine: Machine, event: Event) -> None:
        """Shows the operands, and defines the results and the buffers that the event writes."""
        operands = tuple(machine.contents(each, event.origin) for each in event.operands)
        pure = event.effect is Effect.PURE
        count = -1 if pure else self._counts[event.name]
        rule = self.world.rule.salted(event.name, count, *(map(_fingerprint, operands) if pure else ()))
        for position in event.written:
            self._overwrite(machine, event, position, count, rule)
        poisoned = pure and any(each.poison.any() for each in operands)
        for position, result in enumerate(event.results):
            shape = event.shapes[position] if event.shapes else ()
            data = self._data(event, count, f"result{position}", shape, rule)
            if isinstance(result.type, Array):
                machine.reserve(math.prod(data.shape), result.type.element)
                array = machine.adopt(result, event.origin, materialise(data, result.type.element))
                array.buffer.freeable = True
                array.buffer.poison_mask().fill(poisoned)
                machine.values[result] = array
            else:
                machine.values[result] = (
                    None if poisoned else held(result.type, materialise(data, result.type)[()])
                )
        if not pure:
            self._counts[event.name] += 1
            results = tuple(machine.contents(each, event.origin) for each in event.results)
            iteration = machine.iteration()
            self.occurrences.append(
                Occurrence(event.origin, event.name, event.effect, operands, results, iteration)
            )

    def writes(self, machine: Machine, event: Event, position: int) -> bool:
        """Whether the next such event overwrites that operand."""
        answered = (event.name, self._counts[event.name], f"operand{position}") in self.world.answers
        return (self.world.writes or answered) and not machine.values[
            event.operands[position]
        ].buffer.read_only

    def _overwrite(self, machine: Machine, event: Event, position: int, count: int, rule: Rule) -> None:
        if self.writes(machine, event, position):
            array = machine.values[event.operands[position]]
            data = self._data(event, count, f"operand{position}", array.sizes, rule)
            machine.write(array, array.cells(), materialise(data, array.element), None, event.origin)

    def _data(self, event: Event, count: int, slot: str, shape: Sequence[int | None], rule: Rule) -> Data:
        data = self.world.answers.get((event.name, count, slot))
        if data is None:
            return Generated(
                tuple(self.world.size if size is None else size for size in shape), rule.salted(slot)
            )
        fits = len(shape) == len(data.shape) and all(
            size in (None, data.shape[at]) for at, size in enumerate(shape)
        )
        if not fits:
            raise InputError(f"{slot} of {event.origin} cannot have the shape {list(data.shape)}")
        return data


def _fingerprint(contents: Contents) -> bytes:
    """Equal for equal values, with all NaNs equal."""
    values = contents.values
    if isinstance(contents.element, Float | Complex):
        parts = np.stack([values.real, values.imag]) if isinstance(contents.element, Complex) else values
        wide = parts.astype(np.float64)
        values = np.where(wide != wide, np.nan, wide)
    body = repr(values.tolist()).encode() if values.dtype.hasobject else values.tobytes()
    return repr(values.shape).encode() + body
