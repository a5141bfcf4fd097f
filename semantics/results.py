"""Finds where *after* delivers each result of *before*.

Bufferization can turn a result into an out-parameter, or drop it when it is the buffer of an argument. The
text does not record that, so it is inferred, and left unknown where two readings remain.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from semantics.core.program import UnsupportedError
from semantics.dialects.func import has_body, is_writable, signature
from semantics.limits import MAX_NESTING
from semantics.symbols import Module
from semantics.syntax.attributes import SymbolAttr
from semantics.syntax.ir import Block, Operation, Region, Value
from semantics.syntax.types import MemRefType, ShapedType, TensorType, Type

_DESTINATIONS = ("outs", "outputs", "inits", "init", "dest", "base")
"""The operand groups that hold the tensors which an op's results update."""
_MAX_READINGS = 10_000


@dataclass(frozen=True, slots=True)
class Delivery:
    in_argument: bool
    position: int
    """Among the arguments or the results of *after*."""


def deliveries(before: Operation, module: Module, after: Operation) -> list[Delivery]:
    old, new = signature(before), signature(after)
    added = len(new.inputs) - len(old.inputs)
    dropped = len(old.results) - len(new.results) - added
    if added == dropped == 0:
        return [Delivery(False, position) for position in range(len(old.results))]
    homes = _homes(before, module, after) if dropped > 0 else {}
    readings = []
    if dropped >= 0 and math.comb(len(homes), dropped) <= _MAX_READINGS:
        for chosen in combinations(homes, dropped):
            reading = _reading(before, after, {position: homes[position] for position in chosen})
            readings += [reading] if reading is not None else []
    if len(readings) != 1:
        raise UnsupportedError(f"it is not clear how the results of {old} are delivered by {new}")
    return readings[0]


def with_allocated_argument(function: Operation, out: Value) -> Operation:
    """The function without an out-parameter of dynamic size, which the caller would have to make fit.

    Its one use must be as the target of a copy. That becomes a clone, which is sure to fit.
    """
    entry, *other_blocks = function.region().blocks
    copy, *other_uses = [op for op in function.walk() if out in op.operands] or [function]
    if (
        other_blocks
        or other_uses
        or copy.name != "memref.copy"
        or copy not in entry.operations
        or copy.operands[0] is out
    ):
        raise UnsupportedError(f"the sizes of the out-parameter {out.name} are left to the caller")
    clone = replace(copy, name="bufferization.clone", groups={"source": copy.operands[:1]}, results=[out])
    arguments = [value for value in entry.arguments if value is not out]
    body = Block(arguments, [clone if op is copy else op for op in entry.operations])
    return replace(function, regions=[Region([body])])


def _compatible(old: Type, new: Type) -> bool:
    if not (isinstance(old, TensorType | MemRefType) and isinstance(new, TensorType | MemRefType)):
        return old == new
    sizes = zip(old.shape, new.shape, strict=False)
    return (old.element, old.rank) == (new.element, new.rank) and all(
        None in (a, b) or a == b for a, b in sizes
    )


def _reading(before: Operation, after: Operation, dropped: dict[int, int]) -> list[Delivery] | None:
    """Results keep their order among the results and among the out-parameters."""
    old, new = signature(before), signature(after)
    results, outs = list(range(len(new.results))), list(range(len(old.inputs), len(new.inputs)))
    plan = []
    for position, type in enumerate(old.results):
        if position in dropped:
            plan.append(Delivery(True, dropped[position]))
        elif outs and isinstance(new.inputs[outs[0]], MemRefType) and _compatible(type, new.inputs[outs[0]]):
            plan.append(Delivery(True, outs.pop(0)))
        elif results and _compatible(type, new.results[results[0]]):
            plan.append(Delivery(False, results.pop(0)))
        else:
            return None
    return plan


def _homes(before: Operation, module: Module, after: Operation) -> dict[int, int]:
    """For each result that could have been dropped, the argument whose buffer it would be."""
    inputs, homes = signature(after).inputs, {}
    origins = _Origins(module).of_results(before)
    for position, (type, origin) in enumerate(zip(signature(before).results, origins, strict=False)):
        fitting = [
            at
            for at, argument in enumerate(inputs[: len(signature(before).inputs)])
            if isinstance(argument, MemRefType) and _compatible(type, argument)
        ]
        writable = [at for at in fitting if is_writable(after, at)]
        if origin is not None and origin in fitting:
            homes[position] = origin
        elif len(writable) == 1 and not signature(after).results:
            homes[position] = writable[0]
    return homes


class _Origins:
    """Follows results back through the ops that update a destination, to an argument."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._known: dict[Operation, list[int | None]] = {}
        self._depth = 0

    def of_results(self, function: Operation) -> list[int | None]:
        if function not in self._known:
            self._known[function] = []
            if has_body(function) and self._depth < MAX_NESTING:
                self._depth += 1
                self._known[function] = self._trace(function)
                self._depth -= 1
        return self._known[function]

    def _trace(self, function: Operation) -> list[int | None]:
        blocks = function.region().blocks
        origins = {value: position for position, value in enumerate(blocks[0].arguments)}
        for block in blocks:
            for op in block.operations:
                self._visit(op, origins)
                if op.name == "func.return":
                    return [origins.get(value) for value in op.operands]
        return []

    def _visit(self, op: Operation, origins: dict[Value, int]) -> None:
        if any(isinstance(result.type, ShapedType) for result in op.results):
            for result, source in zip(op.results, self._sources(op, origins), strict=False):
                if source is not None and source in origins:
                    origins[result] = origins[source]

    def _sources(self, op: Operation, origins: dict[Value, int]) -> Sequence[Value | None]:
        if op.name in ("tensor.cast", "memref.cast"):
            return op.operands
        if op.name == "func.call":
            callee = self._module.resolve(op.attribute("callee", SymbolAttr))
            positions = self.of_results(callee[1]) if callee and callee[1].name == "func.func" else []
            return [None if at is None else dict(enumerate(op.operands)).get(at) for at in positions]
        if op.name in ("scf.if", "affine.if", "scf.execute_region", "scf.index_switch"):
            return [
                next((each for each in column if each in origins), None)
                for column in zip(*self._yields(op, origins), strict=False)
            ]
        return next((op.groups[name] for name in _DESTINATIONS if op.groups.get(name)), [])

    def _yields(self, op: Operation, origins: dict[Value, int]) -> Iterator[list[Value]]:
        for block in (block for region in op.regions for block in region.blocks if block.operations):
            for inner in block.operations:
                self._visit(inner, origins)
            yield block.operations[-1].operands
