"""A stepper that also records where each value came from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from semantics.core.expressions import Var
from semantics.core.program import (
    Apply,
    Clone,
    Constant,
    Copy,
    Event,
    Function,
    Inspect,
    Let,
    Load,
    Origin,
    Reinterpret,
    Statement,
    Store,
)
from semantics.core.types import Array
from semantics.interpreter import notes
from semantics.interpreter.inputs import Cell, Inputs
from semantics.interpreter.machine import name_of
from semantics.interpreter.memory import Buffer
from semantics.interpreter.outcome import Contents, Limits
from semantics.interpreter.provenance import Computed, Given, Known, Loaded, Stored, Trace, Uninitialised
from semantics.interpreter.stepper import Stepper
from semantics.interpreter.views import Reference


class Tracer(Stepper):
    def __init__(
        self,
        function: Function,
        inputs: Inputs,
        limits: Limits,
        after: bool,
        corners: Mapping[Var, Cell] | None = None,
    ) -> None:
        """`corners` is for views whose storage holds only a part of them: where that part begins."""
        super().__init__(function, inputs, limits, after)
        self._corners = corners or {}
        self._traces: dict[Var, Trace] = {}
        self._cells: dict[Buffer, dict[int, Trace]] = defaultdict(dict)
        self._keys: dict[Buffer, str] = {}

    def start(self) -> None:
        super().start()
        for parameter in self.function.parameters:
            variable, key = parameter.variable, parameter.key
            value, name = self.values[variable], variable.name or key
            if not isinstance(value, Reference):
                self._traces[variable] = Given(self.function.origin, value, key, name, ())
            elif (value.sizes, value.buffer.name) == (value.buffer.shape, key):
                self._keys[value.buffer] = name
            else:
                self._given(value, self.function.origin, key, name)

    def step(self, statement: Statement) -> None:
        origin = statement.origin
        match statement:
            case Store():
                array, position = self.values[statement.array], self.position(statement)
                old = self._held(array, position)
                super().step(statement)
                self._stored(array, position, self._trace(statement.value, origin), old, origin)
            case Copy():
                self.all_cells(statement.target, origin)
                target = self.values[statement.target]
                places = [(position, self._held(target, position)) for _, position in self._elements(target)]
                super().step(statement)
                self._copied(statement.source, target, places, origin)
            case Clone():
                super().step(statement)
                target = self.values[statement.result]
                self._copied(
                    statement.source, target, [(at, None) for _, at in self._elements(target)], origin
                )
            case Event():
                written = [at for at in statement.written if self.outside.writes(self, statement, at)]
                super().step(statement)
                for position in written:
                    self._given(self.values[statement.operands[position]], origin, None, statement.name)
                for result in statement.results:
                    self._traces[result] = Given(origin, self.values[result], None, name_of(result), ())
            case _:
                super().step(statement)
                self._defined(statement)

    def _defined(self, statement: Statement) -> None:
        origin = statement.origin
        match statement:
            case Load(result=result):
                cell = tuple(map(self.evaluate, statement.index))
                self._traces[result] = self._loaded(statement.array, cell, origin)
            case Apply(result=result) if not isinstance(result.type, Array):
                values = [self.values[each] for each in statement.operands]
                choice = None if any(each is None for each in values) else notes.choice_in(statement, values)
                choices = tuple(each for each in (choice, notes.licence(statement)) if each)
                operands = tuple(self._trace(each, origin) for each in statement.operands)
                self._traces[result] = Computed(
                    origin, self.values[result], statement.primitive, operands, choices
                )
            case Reinterpret(result=result) if result in self._corners:
                self.values[result].buffer.corner = self._corners[result]
            case Constant(result=result) | Let(result=result) | Inspect(result=result):
                self._traces[result] = Known(origin, self.values[result])

    def assign(self, targets: Sequence[Var], sources: Sequence[Var]) -> None:
        traces = [self._trace(each, self.function.origin) for each in sources]
        self._traces.update(zip(targets, traces, strict=True))
        super().assign(targets, sources)

    def contents(self, variable: Var, origin: Origin, *, last_use: bool = False) -> Contents:
        contents = super().contents(variable, origin, last_use=last_use)
        if not isinstance(variable.type, Array):
            trace = self._trace(variable, origin)
            return replace(contents, traces=lambda _: trace)
        array = self.values[variable]
        if last_use:
            return replace(contents, traces=lambda cell: self._held(array, array.position(cell)))
        snapshot = {cell: self._held(array, position) for cell, position in self._elements(array)}
        return replace(contents, traces=snapshot.__getitem__)

    def _trace(self, variable: Var, user: Origin) -> Trace:
        """Loop counters and arrays have no trace of their own."""
        return self._traces.get(variable) or Known(user, self.values[variable])

    def _held(self, array: Reference, position: int) -> Trace:
        buffer = array.buffer
        found = self._cells[buffer].get(position)
        if found is None:
            cell = buffer.cell(position)
            if buffer.storage is not None:
                found = Uninitialised(buffer.origin, buffer.name, cell)
            else:
                key = buffer.name if buffer in self._keys else None
                found = Given(
                    buffer.origin, array.element_at(position), key, self._keys.get(buffer, buffer.name), cell
                )
            self._cells[buffer][position] = found
        return found

    def _given(self, array: Reference, origin: Origin, key: str | None, name: str) -> None:
        for cell, position in self._elements(array):
            self._cells[array.buffer][position] = Given(origin, array.element_at(position), key, name, cell)

    def _loaded(self, variable: Var, cell: Cell, origin: Origin) -> Loaded:
        array = self.values[variable]
        position = array.position(cell)
        source = self._held(array, position)
        return Loaded(origin, array.element_at(position), name_of(variable), cell, self.iteration(), source)

    def _stored(
        self, array: Reference, position: int, source: Trace, old: Trace | None, origin: Origin
    ) -> None:
        buffer = array.buffer
        name, cell = self._keys.get(buffer, buffer.name), buffer.cell(position)
        self._cells[buffer][position] = Stored(
            origin, source.value, name, cell, self.iteration(), source, old
        )

    def _copied(
        self, source: Var, target: Reference, places: Sequence[tuple[int, Trace | None]], origin: Origin
    ) -> None:
        array = self.values[source]
        for (cell, position), (place, old) in zip(self._elements(array), places, strict=True):
            if (array.buffer, position) != (target.buffer, place):
                self._stored(target, place, self._loaded(source, cell, origin), old, origin)

    def _elements(self, array: Reference) -> Iterator[tuple[Cell, int]]:
        """Each counts as a step."""
        for cell in np.ndindex(*array.sizes):
            self.steps += 1
            if self.steps > self.next_check:
                self.check_budget()
            yield cell, array.position(cell)
