"""Rewrites core into the few statements that the polyhedral model reads.

- A clone or a copy becomes a loop of loads and stores.
- The outside world becomes one cell. An event reads it and writes it, so the order of events is dataflow.
- Each output becomes an event that shows it.
- A `while` loop, and a loop whose bounds are not affine, runs for `FUEL` guarded iterations and then requires
  that it has finished. `FUEL` is a symbol, so a proof covers every run in which *before* ends.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace

from semantics.core.expressions import Expr, Var, all_of, at_most, below, negation
from semantics.core.program import (
    Allocate,
    Apply,
    Axis,
    Block,
    Clone,
    Constant,
    Copy,
    Effect,
    Event,
    Fault,
    Function,
    If,
    Inspect,
    Let,
    Load,
    Loop,
    Origin,
    Property,
    Require,
    Statement,
    Storage,
    Store,
    UnsupportedError,
    While,
)
from semantics.core.traversal import walk, with_blocks
from semantics.core.types import BOOL, Array, Opaque, holds_arrays

FUEL = Var(name="iterations")
WORLD = Opaque("the outside world")
EVENTS = "events"

Digits = tuple[tuple[Expr, Expr], ...]
"""A position in mixed radix: each digit with its radix, outermost first."""


@dataclass(eq=False)
class Elementary:
    function: Function
    body: Block = field(init=False)
    world: Var = field(default_factory=lambda: Var(Array(WORLD, 0), EVENTS))
    outputs: dict[str, Var] = field(default_factory=dict)
    """For each result, each observed parameter and `EVENTS`, the value that stands for all that it shows."""
    shown: list[Var] = field(default_factory=list)
    """The scalars and array elements that outputs and events show."""
    read_only: dict[Var, Store] = field(default_factory=dict)
    """Each read-only clone, and the store that fills it."""
    copies: dict[Store, Load] = field(default_factory=dict)
    in_bounds: set[Load | Store] = field(default_factory=set)
    """Accesses that sweep a whole view."""
    optional: set[Store] = field(default_factory=set)
    """Writes of an event, which leave a read-only allocation alone."""
    final_reads: set[Load] = field(default_factory=set)
    """Reads of the parameters at the return."""
    loops: dict[Loop, Loop] = field(default_factory=dict)
    """The loop of the function that each loop came from."""
    digits: dict[Var, Digits] = field(default_factory=dict)
    """The loop variables that were split into one counter for each factor of their bound."""


def elementary(
    function: Function, observed: Collection[str], unbounded: Collection[Loop], *, forks: bool = False
) -> Elementary:
    return _Rewriter(Elementary(function), unbounded, forks).run(observed)


class _Rewriter:
    def __init__(self, program: Elementary, unbounded: Collection[Loop], forks: bool) -> None:
        self._program = program
        self._unbounded = unbounded
        self._forks = forks

    def run(self, observed: Collection[str]) -> Elementary:
        program, function = self._program, self._program.function
        origin = function.returned
        body = self._returning(origin, function.body)
        statements = list(body.statements)
        program.outputs.update({f"result{position}": shown for position, shown in enumerate(body.results)})
        for parameter in function.parameters:
            if parameter.key in observed:
                final: list[Statement] = []
                program.outputs[parameter.key] = self._output(
                    origin, parameter.key, parameter.variable, final
                )
                program.final_reads.update(
                    each for each in walk(Block(tuple(final))) if isinstance(each, Load)
                )
                statements += final
        program.outputs[EVENTS] = Var(WORLD)
        statements.append(Load(origin, program.outputs[EVENTS], program.world, ()))
        program.body = Block(tuple(statements))
        return program

    def _returning(self, origin: Origin, block: Block) -> Block:
        """Shows the block's results. Where a fork gives them, each arm shows its own."""
        fork = block.statements[-1] if block.statements else None
        if self._forks and isinstance(fork, If) and fork.results == block.results and block.results:
            then, otherwise = (self._returning(origin, arm) for arm in (fork.then, fork.otherwise))
            branch = If(fork.origin, fork.condition, then, otherwise, _like(then.results))
            return Block((*self._block(Block(block.statements[:-1])).statements, branch), branch.results)
        statements = list(self._block(block).statements)
        shown = [
            self._output(origin, f"result{at}", each, statements) for at, each in enumerate(block.results)
        ]
        return Block(tuple(statements), tuple(shown))

    def _output(self, origin: Origin, key: str, value: Var, out: list[Statement]) -> Var:
        shown = Var(WORLD)
        out.append(Event(origin, key, Effect.PURE, self._shown(origin, value, out), (shown,)))
        return shown

    def _block(self, block: Block) -> Block:
        return Block(tuple([new for old in block.statements for new in self._statement(old)]), block.results)

    def _statement(self, statement: Statement) -> list[Statement]:
        out: list[Statement] = []
        match statement:
            case Allocate(origin, result) if holds_arrays(result.type):
                raise UnsupportedError("proofs do not follow a memref that is held in a memref", origin)
            case Clone(origin, result, source):
                out.append(Allocate(origin, result, self._sizes(origin, source, out), statement.storage))
                self._copy(origin, source, result, out)
                if statement.read_only:
                    self._program.read_only[result] = next(reversed(self._program.copies))
            case Copy(origin, source, target):
                out.append(statement)
                self._copy(origin, source, target, out)
            case Event():
                self._event(statement, out)
            case While():
                out += self._while(statement)
            case Loop() if statement in self._unbounded:
                out += self._guarded_loop(statement)
            case Loop():
                loop = replace(statement, body=self._block(statement.body))
                self._program.loops[loop] = statement
                out.append(loop)
            case _:
                out.append(with_blocks(statement, self._block))
        return out

    def _sizes(self, origin: Origin, array: Var, out: list[Statement]) -> tuple[Var, ...]:
        sizes = tuple(Var() for _ in range(array.array.rank))
        out += [Inspect(origin, size, array, Property.SIZE, at) for at, size in enumerate(sizes)]
        return sizes

    def _sweep(
        self, origin: Origin, sizes: tuple[Var, ...], body: Callable[[tuple[Var, ...]], list[Statement]]
    ) -> list[Statement]:
        index = tuple(Var() for _ in sizes)
        statements = body(index)
        self._program.in_bounds.update(each for each in statements if isinstance(each, Load | Store))
        axes = tuple(Axis(counter, 0, size) for counter, size in zip(index, sizes, strict=True))
        return [Loop(origin, axes, Block(tuple(statements)))] if axes else statements

    def _copy(self, origin: Origin, source: Var, target: Var, out: list[Statement]) -> None:
        def body(index: tuple[Var, ...]) -> list[Statement]:
            load = Load(origin, Var(source.array.element), source, index)
            store = Store(origin, load.result, target, index)
            self._program.copies[store] = load
            return [load, store]

        out += self._sweep(origin, self._sizes(origin, source, out), body)

    def _shown(
        self, origin: Origin, value: Var, out: list[Statement], observed: bool = True
    ) -> tuple[Var, ...]:
        """An array is shown as its sizes and an element that ranges over all its cells."""
        element = Var(value.type.element) if isinstance(value.type, Array) else value
        if observed:
            self._program.shown.append(element)
        if element is value:
            return (value,)
        sizes = self._sizes(origin, value, out)
        out += self._sweep(origin, sizes, lambda index: [Load(origin, element, value, index)])
        return (*sizes, element)

    def _event(self, event: Event, out: list[Statement]) -> None:
        origin, world, token = event.origin, self._program.world, Var(WORLD)
        observed = event.effect is not Effect.PURE
        operands = [
            part for operand in event.operands for part in self._shown(origin, operand, out, observed)
        ]
        if observed:
            operands.append(Var(WORLD))
            out.append(Load(origin, operands[-1], world, ()))
        name = f"{event.name}({', '.join(str(operand.type) for operand in event.operands)})"
        out.append(Event(origin, name, event.effect, tuple(operands), (token,)))
        if observed:
            out.append(Store(origin, token, world, ()))

        def fill(part: str, array: Var) -> None:
            def body(index: tuple[Var, ...]) -> list[Statement]:
                store = Store(origin, Var(array.array.element), array, index)
                self._program.optional.add(store)
                return [Apply(origin, store.value, part, (token, *index)), store]

            out.extend(self._sweep(origin, self._sizes(origin, array, out), body))

        for position in event.written:
            fill(f"operand {position}", event.operands[position])
        for position, result in enumerate(event.results):
            if not isinstance(result.type, Array):
                out.append(Apply(origin, result, f"result {position}", (token,)))
                continue
            sizes = [Var() if static is None else static for static in event.shapes[position]]
            for at, size in enumerate(sizes):
                if isinstance(size, Var):
                    out.append(Apply(origin, size, f"size {at} of result {position}", (token,)))
            out.append(Allocate(origin, result, tuple(sizes), Storage.HEAP))
            fill(f"result {position}", result)

    def _while(self, loop: While) -> Iterator[Statement]:
        origin = loop.origin
        start, stop, running, unfinished = (Var(BOOL) for _ in range(4))
        yield from (Constant(origin, start, 1), Constant(origin, stop, 0))
        carried = (running, *loop.carried)
        passed = _like(carried)
        step = If(origin, running, self._block(loop.body), Block((), (stop, *loop.carried)), passed)
        body, final = Block((step,), passed), (unfinished, *loop.results)
        yield Loop(origin, (Axis(Var(), 0, FUEL),), body, carried, (start, *loop.initial), final)
        yield Require(origin, negation(unfinished), Fault.EXCLUDED, "the loop does not end")

    def _guarded_loop(self, loop: Loop) -> Iterator[Statement]:
        origin = loop.origin
        axes = tuple(Axis(Var(), 0, FUEL, parallel=axis.parallel) for axis in loop.axes)
        values: list[Statement] = []
        running: list[Expr] = []
        for axis, fuel in zip(loop.axes, axes, strict=True):
            yield Require(origin, at_most(1, axis.step), Fault.BAD_STEP, "the step is not positive")
            enough = at_most(axis.upper, axis.lower + FUEL * axis.step)
            yield Require(origin, enough, Fault.EXCLUDED, "the loop does not end")
            values.append(Let(origin, axis.variable, axis.lower + fuel.variable * axis.step))
            running.append(below(axis.lower + fuel.variable * axis.step, axis.upper))
        inner, passed = self._block(loop.body), _like(loop.carried)
        then = Block((*values, *inner.statements), inner.results)
        step = If(origin, all_of(*running), then, Block((), loop.carried), passed)
        yield replace(loop, axes=axes, body=Block((step,), passed))


def _like(values: tuple[Var, ...]) -> tuple[Var, ...]:
    return tuple(Var(value.type, value.name) for value in values)
