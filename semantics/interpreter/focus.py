"""Evaluates one element of a function that is too large to run, and looks for faults in all of it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from semantics.core.expressions import Var, minimum
from semantics.core.program import (
    Allocate,
    Block,
    Function,
    If,
    Load,
    Loop,
    Origin,
    Parameter,
    Passing,
    Reinterpret,
    Statement,
    Table,
)
from semantics.core.traversal import with_blocks
from semantics.core.types import Array
from semantics.interpreter.execution import complete
from semantics.interpreter.inputs import Cell, Data, InputError, Inputs, materialise
from semantics.interpreter.machine import Machine
from semantics.interpreter.outcome import GaveUpError, Limits, Run, UndefinedError
from semantics.interpreter.slicing.definedness import examine
from semantics.interpreter.slicing.demand import Demand
from semantics.interpreter.slicing.flatten import Flat, flatten
from semantics.interpreter.slicing.shapes import linearised
from semantics.interpreter.tracer import Tracer
from semantics.interpreter.vectoriser import Vectoriser
from semantics.interpreter.views import row_major


@dataclass(frozen=True, slots=True, eq=False)
class Focused:
    run: Run
    """Its one result is the element, if the output has that cell. A fault is one of the whole function."""
    shapes: Mapping[str, Cell | None] = field(default_factory=dict)
    """Of every output, by key; `None` for a parameter that is freed."""
    doubt: str | None = None
    """Why the part that was not run could not be shown to be defined. The element is right if it is."""


def run_focused(
    function: Function,
    inputs: Inputs,
    output: str | None = None,
    cell: Cell = (),
    limits: Limits | None = None,
    *,
    after: bool = False,
    trace: bool = False,
) -> Focused:
    """`output` is `result0`... or a parameter's key. Without one, only faults and shapes are looked for."""
    budget = Machine(limits or Limits())
    outputs = {f"result{at}": each for at, each in enumerate(function.body.results)}
    outputs |= {each.key: each.variable for each in function.parameters if each.passing is not Passing.SCALAR}
    if output is not None and output not in outputs:
        raise InputError(f"@{function.name} has no output {output}")
    try:
        flat = flatten(function, inputs, after)
        definedness = examine(flat, budget.check_budget)
        if definedness.fault:
            return Focused(Run(fault=definedness.fault))
        shapes = {key: _shape(flat, variable) for key, variable in outputs.items()}
        if output is None or not _contains(shapes[output], cell):
            return Focused(Run(), shapes, definedness.doubt)
        cut = _Cut(flat, function, inputs, outputs[output], cell, budget)
    except UndefinedError as error:
        return Focused(Run(fault=error.failure))
    except GaveUpError as error:
        return Focused(Run(gave_up=str(error)))
    except (OverflowError, RecursionError):
        return Focused(Run(gave_up="the function's subscripts are too large to reason about"))
    given = cut.function, cut.inputs, budget.remaining(), after
    outcome = complete(Tracer(*given, cut.corners) if trace else Vectoriser(*given))
    shown = Run(outcome.results, fault=outcome.fault, gave_up=outcome.gave_up, steps=outcome.steps)
    return Focused(
        replace(shown, choices=outcome.choices, inexact=outcome.inexact), shapes, definedness.doubt
    )


def _shape(flat: Flat, variable: Var) -> Cell | None:
    if not isinstance(variable.type, Array):
        return ()
    shape = flat.shapes[variable]
    sizes = tuple(size for size in shape.sizes if isinstance(size, int))
    if len(sizes) < len(shape.sizes):
        raise GaveUpError("the shape of a result depends on data")
    return None if shape.allocation.freed else sizes


def _contains(shape: Cell | None, cell: Cell) -> bool:
    if shape is None or len(shape) != len(cell):
        return False
    return all(0 <= subscript < size for subscript, size in zip(cell, shape, strict=True))


class _Cut:
    """The function with only the iterations that the cell depends on, and storage for only what they touch.

    Each array becomes a view of its full sizes over that storage, so subscripts stay as they are.
    """

    def __init__(
        self, flat: Flat, function: Function, inputs: Inputs, output: Var, cell: Cell, budget: Machine
    ) -> None:
        statements, element = list(flat.statements), output
        if isinstance(output.type, Array):
            shape, element = flat.shapes[output], Var(output.type.element)
            statements.append(Load(function.returned, element, shape.allocation.variable, shape.cell(cell)))
        self._flat, self._world, self._budget = flat, inputs.world, budget
        self._demand = Demand(flat, statements, budget.check_budget)
        self.corners: dict[Var, Cell] = {}
        parameters: list[Parameter] = []
        values: dict[str, Data] = dict(inputs.values)
        views: list[Statement] = []
        for each in function.parameters:
            if each.passing is Passing.SCALAR:
                parameters.append(each)
                continue
            storage, box, view = self._storage(each.variable, function.origin)
            values[each.key] = materialise(values[each.key], storage.array.element, box)
            parameters.append(
                Parameter(storage, each.key, Passing.VALUE, each.spelling, values[each.key].shape)
            )
            views.append(view)
        body = Block((*views, *self._statements(statements)), (element,))
        self.function = Function(function.name, function.origin, tuple(parameters), body, function.returned)
        self.inputs = Inputs(values)

    def _storage(self, array: Var, origin: Origin) -> tuple[Var, list[range], Reinterpret]:
        region = self._demand.touched.get(array)
        box = (
            [range(0)] * array.array.rank
            if region is None
            else [range(low, high + 1) for low, high in region]
        )
        self._budget.reserve(math.prod(map(len, box)), array.array.element)
        storage, strides = Var(array.type, array.name), row_major([len(each) for each in box])
        self.corners[array] = tuple(each.start for each in box)
        offset = -linearised(self.corners[array], strides)
        return (
            storage,
            box,
            Reinterpret(origin, array, storage, offset, self._flat.allocations[array].sizes, strides),
        )

    def _statements(self, statements: Sequence[Statement]) -> Iterator[Statement]:
        for statement in statements:
            match statement:
                case Allocate():
                    storage, box, view = self._storage(statement.result, statement.origin)
                    yield from (replace(statement, result=storage, sizes=tuple(map(len, box))), view)
                case Table():
                    storage, box, view = self._storage(statement.result, statement.origin)
                    contents = materialise(self._world.table(statement), storage.array.element, box)
                    yield from (Table(statement.origin, storage, contents.shape, contents), view)
                case Loop(axes=axes) if all(axis.variable in self._demand.kept for axis in axes):
                    kept = [(axis, self._demand.kept[axis.variable]) for axis in axes]
                    narrowed = [
                        replace(a, lower=low, upper=minimum(a.upper, high + 1)) for a, (low, high) in kept
                    ]
                    yield with_blocks(replace(statement, axes=tuple(narrowed)), self._block)
                case Loop():
                    pass
                case If():
                    yield with_blocks(statement, self._block)
                case _:
                    yield statement

    def _block(self, block: Block) -> Block:
        return Block(tuple(self._statements(block.statements)), block.results)
