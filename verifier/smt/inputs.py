"""The values that come from outside a symbolic run: arguments, tables and the answers of events."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from semantics.core.program import Fault, Function, Parameter, Passing, Storage, Table
from semantics.core.types import INDEX, Array, Scalar, Type
from semantics.interpreter.primitives import to_bits
from verifier.smt import memory
from verifier.smt.integers import Exact, wrapped
from verifier.smt.machine import Machine, scalar
from verifier.smt.memory import Allocation, Window
from verifier.smt.overlap import SHARED, Starts
from verifier.smt.shapes import Shapes
from verifier.smt.terms import Term, Terms


def cell(terms: Terms, name: Hashable, operands: Sequence[Term], element: Scalar, position: Exact) -> Term:
    """An unknown array is a function of the row-major position, so only the cells that are read cost."""
    return terms.call(name, (*operands, wrapped(terms, position, INDEX)), element)


def unknown(
    machine: Machine,
    name: Hashable,
    type: Type,
    shape: tuple[int, ...],
    storage: Storage,
    operands: Sequence[Term] = (),
) -> Term | Window:
    if not isinstance(type, Array):
        return machine.terms.call(name, operands, type)
    element = scalar(type.element)
    return machine.allocate(element, shape, storage, partial(cell, machine.terms, name, operands, element))


def arguments(
    machine: Machine, function: Function, shapes: Shapes, starts: Starts
) -> Iterator[Term | Window]:
    shared = None
    for parameter in function.parameters:
        value = _argument(machine, parameter, shapes[parameter.key])
        if isinstance(value, Window) and parameter.key in starts:
            shared = shared or _shared(machine, value.allocation.element, shapes, starts)
            value = replace(value, allocation=shared, offset=starts[parameter.key])
        yield value


def _argument(machine: Machine, parameter: Parameter, shape: tuple[int, ...]) -> Term | Window:
    storage = Storage.HEAP if parameter.passing is Passing.MEMREF else Storage.VALUE
    value = unknown(machine, parameter.key, parameter.variable.type, shape, storage)
    if isinstance(value, Window):
        fits = all(static in (None, size) for static, size in zip(parameter.shape, shape, strict=True))
        machine.check(fits, Fault.SIZE_MISMATCH)
        value.allocation.key = parameter.key
        value.allocation.layout_known = memory.is_dense(parameter, shape) or not machine.bound.exhaustive
    return value


def _shared(machine: Machine, element: Scalar, shapes: Shapes, starts: Starts) -> Allocation:
    size = max(start + math.prod(shapes[key]) for key, start in starts.items())
    contents = partial(cell, machine.terms, SHARED, (), element)
    return Allocation(machine.origin, element, size, Storage.HEAP, contents, layout_known=False, shared=True)


def table(machine: Machine, statement: Table) -> Window:
    terms, contents, element = machine.terms, statement.contents, scalar(statement.result.array.element)

    def entry(position: Exact) -> Term:
        if isinstance(contents, str):
            return cell(terms, ("table", contents), (), element, position)
        position = position if contents.ndim else 0
        if isinstance(position, int):
            # A position outside the table is met only on a path that no input takes.
            inside = 0 <= position < contents.size
            return terms.constant(element, to_bits(element, contents.flat[position]) if inside else 0)
        machine.solver.foresee(3 * contents.size)
        entries = {place: entry(place) for place in range(contents.size)}
        return memory.chosen(machine.solver, position, entries, terms.constant(element, 0))

    window = machine.allocate(element, statement.shape, Storage.VALUE, cache(entry))
    window.allocation.read_only = True
    return window
