"""Lowers whole functions: alone, or a pair whose signatures may differ."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from semantics.core.expressions import Expr, Var, any_of, equal, product
from semantics.core.pair import Pair
from semantics.core.program import (
    Fault,
    Function,
    Parameter,
    Passing,
    Property,
    Storage,
    UnsupportedError,
)
from semantics.core.types import Array
from semantics.declarations import Declarations
from semantics.dialects.func import inlined_size, is_writable, lower_body, signature
from semantics.limits import MAX_LOWERED_OPS
from semantics.lowering import Lowering
from semantics.representation import core_type, element_type, lanes_of, passing_of, require_flat, shape_of
from semantics.results import Delivery, deliveries, with_allocated_argument
from semantics.symbols import Module
from semantics.syntax.affine import AffineMap
from semantics.syntax.ir import Operation, Value
from semantics.syntax.types import MemRefType, Shape, ShapedType, StridedLayout, Type
from semantics.where import require_where

Lowerer = Callable[[Operation, Module, Declarations], Lowering]


def _layout(type: Type) -> tuple[Shape | None, int | None]:
    """Strides and offset, counted in scalars. A layout that is not strided is taken to be unknown."""
    if not isinstance(type, MemRefType) or type.layout is None:
        return None, 0
    layout = (
        type.layout if isinstance(type.layout, StridedLayout) else StridedLayout((None,) * type.rank, None)
    )
    lanes = lanes_of(type)
    if lanes and None in (*layout.strides, layout.offset):
        raise UnsupportedError(f"the dynamic layout of {type}, whose elements are vectors, is not supported")
    offset, *strides = (each and each * math.prod(lanes) for each in (layout.offset, *layout.strides))
    return (*strides, *(math.prod(lanes[at + 1 :]) for at in range(len(lanes)))), offset


def _ranked(type: Type, rank: int) -> Type:
    """An unranked type as one of that rank, with any sizes and strides."""
    if not isinstance(type, ShapedType) or type.ranked:
        return type
    ranked = replace(type, shape=(None,) * rank, ranked=True)
    if isinstance(ranked, MemRefType):
        return replace(ranked, layout=StridedLayout(ranked.shape, None))
    return ranked


def _input_types(function: Operation) -> list[Type]:
    """An unranked argument has the rank that the entry block casts it to: any other is undefined."""
    entry = function.region().blocks[0]
    types = {value: value.type for value in entry.arguments}
    for op in entry.operations:
        if op.name in ("tensor.cast", "memref.cast") and op["source"] in types:
            wanted = op.shaped(op.result)
            if wanted.ranked:
                types[op["source"]] = _ranked(types[op["source"]], wanted.rank)
    return list(types.values())


class _Side:
    """One function while it is lowered."""

    def __init__(
        self, op: Operation, module: Module, declared: Declarations, lowerer: Lowerer = Lowering
    ) -> None:
        self.op = op
        self.cx = lowerer(op, module, declared)
        self.arguments: list[Value] = op.region().blocks[0].arguments
        self.types = _input_types(op)
        self.parameters: list[Parameter] = []

    @contextmanager
    def lowering(self, side: str | None = None) -> Iterator[None]:
        """Refuses a function past the limits, and says on which side anything unsupported is."""
        try:
            if inlined_size(self.op, self.cx.module, {}) > MAX_LOWERED_OPS:
                raise UnsupportedError(
                    f"the function has more than {MAX_LOWERED_OPS} ops once calls are inlined"
                )
            require_flat(*signature(self.op).inputs, *signature(self.op).results)
            yield
        except RecursionError:
            raise UnsupportedError("the function is nested too deeply", self.op.origin, side) from None
        except UnsupportedError as error:
            raise UnsupportedError(str(error), error.origin or self.op.origin, side) from None

    def lower(self, where: str | None) -> list[Var]:
        """The results of a function that takes the inputs which its own signature and `where` allow."""
        arguments = [self.receive() for _ in self.arguments]
        if where is not None:
            require_where(self.cx, arguments, where)
        return lower_body(self.cx, self.op, arguments)

    def receive(self, like: Parameter | None = None) -> Var:
        """Declare the next parameter. It takes the same inputs as `like`, and requires what its type adds."""
        position = len(self.parameters)
        value, type = self.arguments[position], self.types[position]
        variable = Var(core_type(type), value.name)
        writable = is_writable(self.op, position)
        shape = like.shape if like else shape_of(type)
        own = Parameter(
            variable, f"arg{position}", passing_of(type), str(value.type), shape, *_layout(type), writable
        )
        if isinstance(variable.type, Array):
            self.cx.argument_sizes.update(self.cx.sizes(self.cx.declare(variable, shape)))
        if like and like.passing is own.passing is Passing.MEMREF:
            if (like.strides, like.offset) != (own.strides, own.offset):
                self._require_layout(own)
            own = replace(own, strides=like.strides, offset=like.offset)
        self.parameters.append(own)
        return variable

    def _require_layout(self, wanted: Parameter) -> None:
        cx, array = self.cx, wanted.variable
        sizes = cx.sizes(array)
        row_major: list[Expr | None] = [product(*sizes[at + 1 :]) for at in range(len(sizes))]
        empty = any_of(*[equal(size, 0) for size in sizes])
        message = f"{wanted.key} does not have the layout of {wanted.spelling}"
        for at, stride in enumerate(row_major if wanted.strides is None else wanted.strides):
            if stride is not None:
                fits = equal(cx.inspect(array, Property.STRIDE, at), stride)
                cx.require(any_of(fits, empty, equal(sizes[at], 1)), Fault.LAYOUT_MISMATCH, message)
        if wanted.offset is not None:
            fits = equal(cx.inspect(array, Property.OFFSET), wanted.offset)
            cx.require(any_of(fits, empty), Fault.LAYOUT_MISMATCH, message)

    def finish(self, results: Sequence[Var], types: Sequence[Type], globals: Sequence[Parameter]) -> Function:
        used = self.cx.globals
        shared = [
            used.get(each.key) or replace(each, variable=Var(each.variable.type, each.key))
            for each in globals
        ]
        ends = [block.operations[-1] for block in self.op.region().blocks if block.operations]
        returned = next((op for op in reversed(ends) if op.name == "func.return"), self.op)
        return Function(
            self.op.string("sym_name"),
            self.op.origin,
            (*self.parameters, *shared),
            self.cx.body(results),
            returned.origin,
            tuple(map(passing_of, types)),
            tuple(map(str, types)),
        )


def lower_alone(op: Operation, module: Module, declared: Declarations, where: str | None = None) -> Function:
    side = _Side(op, module, declared)
    with side.lowering():
        results = side.lower(where)
    return side.finish(results, signature(op).results, list(side.cx.globals.values()))


@dataclass(frozen=True, slots=True)
class Located:
    """A function and the module that holds it."""

    op: Operation
    module: Module


def lower_pair(
    before: Located, after: Located, declared: Declarations, where: str | None, lowerer: Lowerer = Lowering
) -> Pair:
    """`lowerer` makes the context in which *after* is lowered."""
    source = _Side(before.op, before.module, declared)
    target = _Side(after.op, after.module, declared, lowerer)
    with source.lowering("before"):
        expected = source.lower(where)
    with target.lowering("after"):
        target.types[: len(source.types)] = [
            _ranked(new.type, old.rank) if isinstance(old, ShapedType) else new.type
            for old, new in zip(source.types, target.arguments, strict=False)
        ]
        _check_arguments(source.types, target.types)
        plan = deliveries(before.op, before.module, after.op)
        actual, types = _lower_target(target, source.parameters, plan)
        if [each.type for each in expected] != [each.type for each in actual]:
            raise UnsupportedError("the rank or element type of a result has changed")
        globals = _shared_globals(source.cx, target.cx)
        _check_foreign_syntax(source.cx, target.cx)
    return Pair(
        source.finish(expected, signature(before.op).results, globals), target.finish(actual, types, globals)
    )


def _check_arguments(mine: Sequence[Type], theirs: Sequence[Type]) -> None:
    if len(theirs) < len(mine):
        raise UnsupportedError(f"the function takes {len(theirs)} arguments instead of {len(mine)}")
    for position, (old, new) in enumerate(zip(mine, theirs, strict=False)):
        layouts = [each.layout for each in (old, new) if isinstance(each, MemRefType)]
        remapped = any(isinstance(each, AffineMap) for each in layouts) and len(set(layouts)) > 1
        lost_buffer = isinstance(old, MemRefType) and not isinstance(new, MemRefType)
        if core_type(old) != core_type(new) or remapped or lost_buffer:
            raise UnsupportedError(f"the type of arg{position} has changed from {old} to {new}")


def _lower_target(
    target: _Side, inputs: Sequence[Parameter], plan: Sequence[Delivery]
) -> tuple[list[Var], list[Type]]:
    """Gives what *after* delivers for each result of *before*, with its type."""
    cx = target.cx
    arguments = [target.receive(like) for like in inputs]
    function = target.op
    for value in target.arguments[len(inputs) :]:
        sizes = [size for size in shape_of(value.type) if size is not None]
        if len(sizes) < len(shape_of(value.type)):
            function = with_allocated_argument(function, value)
        else:
            arguments.append(cx.allocate(element_type(value.type), sizes, Storage.STACK))
    results = list(zip(lower_body(cx, function, arguments), signature(function).results, strict=True))
    buffers = [(cx.peek(value), value.type) for value in target.arguments]
    delivered = [(buffers if each.in_argument else results)[each.position] for each in plan]
    return [variable for variable, _ in delivered], [type for _, type in delivered]


def _shared_globals(source: Lowering, target: Lowering) -> list[Parameter]:
    for key in source.globals.keys() & target.globals.keys():
        old, new = source.globals[key], target.globals[key]
        if (old.variable.type, old.shape) != (new.variable.type, new.shape):
            raise UnsupportedError(f"the type of {key} has changed from {old.spelling} to {new.spelling}")
    return sorted((target.globals | source.globals).values(), key=lambda each: each.key)


def _check_foreign_syntax(source: Lowering, target: Lowering) -> None:
    """An unknown op's own syntax may spell its attributes in any way, so it may only seem to differ."""
    for name in sorted(source.foreign_events.keys() & target.foreign_events.keys()):
        mine, theirs = source.foreign_events[name], target.foreign_events[name]
        mixed = len({custom for custom, _ in mine | theirs}) > 1
        if mixed and {event for _, event in mine} != {event for _, event in theirs}:
            raise UnsupportedError(f"{name} is not known, and its custom and generic forms cannot be matched")
