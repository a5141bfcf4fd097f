"""Carries out the decisions that `--one-shot-bufferize="test-analysis-only"` records on a tensor program.

The ordinary lowering gives each update a clone of its destination, and makes slices views. Here the clone
is left out, so that the op writes the operand's own buffer, and an operand marked `"false"` is copied first.
Like MLIR's bufferizer, this also copies a yielded buffer that is not the loop's own, and a slice that is not
contiguous when it is collapsed.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from semantics.core import program as core
from semantics.core.expressions import Expr, Var, product
from semantics.core.pair import Pair
from semantics.core.program import Passing, Statement, Storage, UnsupportedError
from semantics.core.reuse import reuse_storage
from semantics.core.types import Array
from semantics.declarations import Declarations
from semantics.dialects.func import argument_attribute, callee_of, has_body
from semantics.lowering import Lowering
from semantics.pairing import FunctionPair, Status
from semantics.signature import Located, lower_pair
from semantics.source import Source, SourceFunction
from semantics.symbols import Module
from semantics.syntax.attributes import StringAttr
from semantics.syntax.ir import Block, Operation, Value
from semantics.syntax.types import TensorType, Type
from verifier.job import ANNOTATION

VIEWS = frozenset(f"tensor.{name}" for name in ("extract_slice", "cast", "collapse_shape", "expand_shape"))
"""Out of place, these copy their result, which may be smaller than their operand."""
_RESHAPES = frozenset({"tensor.collapse_shape", "tensor.reshape"})
_UPDATED = {
    "tensor.insert": "dest",
    "tensor.insert_slice": "dest",
    "tensor.parallel_insert_slice": "dest",
    "bufferization.materialize_in_destination": "dest",
    "vector.transfer_write": "base",
    "scf.forall": "inits",
}
"""The operands that an op writes, besides the `outs` of linalg."""
_READING_OR_PASSING_ON = frozenset(
    {
        *(f"tensor.{name}" for name in ("extract", "dim", "rank", "pad", "concat")),
        *(f"scf.{name}" for name in ("for", "while", "yield", "condition")),
        *(f"vector.{name}" for name in ("transfer_read", "gather", "yield")),
        *("arith.select", "func.call", "func.return"),
        *("bufferization.alloc_tensor", "bufferization.to_buffer"),
    }
)
_MODELLED = VIEWS | _RESHAPES | _READING_OR_PASSING_ON | _UPDATED.keys()

Operand = tuple[Operation, int]
"""An op, and a position among its operands."""


def out_of_place(op: Operation) -> list[int]:
    """The positions of the tensor operands that the op's annotation marks `"false"`."""
    tensors = [at for at, value in enumerate(op.operands) if isinstance(value.type, TensorType)]
    if ANNOTATION not in op.attributes:
        # `vector.mask` does not print its terminator's attributes, and older releases do not mark a return.
        if tensors and op.name not in ("vector.yield", "func.return"):
            raise UnsupportedError(f"{op.name} has tensor operands, but no {ANNOTATION}", op.origin)
        return []
    marks = [each.value for each in op.items(ANNOTATION, StringAttr) if each.value != "none"]
    op.check(
        len(marks) == len(tensors) and set(marks) <= {"true", "false"},
        f'{ANNOTATION} needs one "true" or "false" for each tensor operand',
    )
    return [at for at, mark in zip(tensors, marks, strict=True) if mark == "false"]


def is_annotated(function: SourceFunction) -> bool:
    return any(ANNOTATION in op.attributes for op in function.op.walk())


@dataclass(frozen=True, slots=True, eq=False)
class Decided(FunctionPair):
    """An annotated function, paired with what its decisions make of it."""

    def lower(self, where: str | None = None, *, reuse: bool = True) -> Pair:
        assert self.before
        return carried_out(self.before, where)


def decided_functions(source: Source) -> list[FunctionPair]:
    return [
        Decided(each.split, each.module, each.name, each.line, Status.CHANGED, each, each)
        for each in source.functions
        if is_annotated(each)
    ]


def carried_out(function: SourceFunction, where: str | None, overruled: Collection[Operand] = ()) -> Pair:
    """The operands in `overruled` are taken to be in place, whatever their marks say."""
    located = Located(function.op, function.parent)
    pair = lower_pair(located, located, function.declared, where, partial(_InPlace, overruled))
    buffers = tuple(
        replace(each, passing=Passing.MEMREF) if each.spelling.startswith("tensor<") else each
        for each in pair.after.parameters
    )
    return replace(pair, before=reuse_storage(pair.before), after=replace(pair.after, parameters=buffers))


class _InPlace(Lowering):
    def __init__(
        self, overruled: Collection[Operand], function: Operation, module: Module, declared: Declarations
    ) -> None:
        super().__init__(function, module, declared)
        self._overruled = overruled
        self._written: dict[Operation, list[Var]] = {}
        self._arguments: dict[Operation, Sequence[Expr]] = {}
        """For each terminator, the arguments of its block."""
        self._passed_on: dict[Var, Var] = {}
        """The results of loops and branches that are always one array from before them."""
        self._merged: dict[Var, set[Var]] = {}
        """For the other results of loops and branches, and for what a loop carries, what they may lie in."""
        self._lent: set[Var] = set()

    # Ops

    def lower(self, op: Operation) -> None:
        copied = self._copied(op)
        with self.at(op):
            if op.name in VIEWS:
                super().lower(op)
                if copied:
                    self.bind(op.result, super().clone(self[op.result]))
                return
            op = self._on_copies(op, copied)
            updated = op.groups.get(_UPDATED.get(op.name, "outs"), [])
            self._written[op] = [self.peek(each) for each in updated if isinstance(each.type, TensorType)]
            if any(self._lent & self._roots(each) for each in self._written[op]):
                raise self.unsupported("writing in place to the memref under a writable to_tensor")
            if not self._bridge(op):
                super().lower(op)

    def _copied(self, op: Operation) -> list[int]:
        copied = [at for at in out_of_place(op) if (op, at) not in self._overruled]
        in_place = sum(isinstance(each.type, TensorType) for each in op.operands) > len(copied)
        if (
            in_place
            and op.name not in _MODELLED
            and not (op.name.startswith("linalg.") and "outs" in op.groups)
        ):
            raise UnsupportedError(f"what {op.name} does with an operand in place is not modelled", op.origin)
        return copied

    def _on_copies(self, op: Operation, copied: list[int]) -> Operation:
        if not copied:
            return op
        operands = op.operands
        for at in copied:
            original, operands[at] = operands[at], Value(f"%copy of {operands[at].name}", operands[at].type)
            self.bind(operands[at], super().clone(self[original]))
        remaining = iter(operands)
        return replace(
            op, groups={name: [next(remaining) for _ in group] for name, group in op.groups.items()}
        )

    def _bridge(self, op: Operation) -> bool:
        """Lowers the ops whose ordinary lowering hides that two values share a buffer."""
        match op.name:
            case "bufferization.materialize_in_destination" if op.results:
                self.copy(self[op["source"]], self[op["dest"]])
                self.bind(op.result, self[op["dest"]])
            case "bufferization.to_tensor":
                self._lent |= self._roots(self[op["buffer"]]) if "writable" in op.attributes else set()
                self.bind(op.result, self[op["buffer"]])
            case "bufferization.to_buffer":
                if isinstance(self.definition(self[op["tensor"]]), core.View):
                    raise self.unsupported("taking the buffer of a slice in place")
                self.bind(op.result, self[op["tensor"]])
            case _:
                return False
        return True

    def clone(self, source: Var, storage: Storage = Storage.VALUE, *, read_only: bool = False) -> Var:
        """`scf.forall` also clones what its iterations insert, which the bufferizer does not."""
        if source in self._written.get(self.op, ()) or self.op.name in (*_RESHAPES, "scf.forall"):
            return source
        return super().clone(source, storage, read_only=read_only)

    def collapse(self, source: Var, groups: Sequence[Sequence[int]]) -> Var:
        if self.op.name in _RESHAPES:
            strides, sizes = self._strides(source), self.sizes(source)
            moving = [[at for at in group if sizes[at] != 1] for group in groups]
            adjacent = [couple for group in moving for couple in pairwise(group)]
            if any(strides[outer] != sizes[inner] * strides[inner] for outer, inner in adjacent):
                source = super().clone(source)
        return super().collapse(source, groups)

    def _strides(self, array: Var) -> list[Expr]:
        made, sizes = self.definition(array), self.sizes(array)
        if isinstance(made, core.View):
            inner = self._strides(made.source)
            return [0 if axis.source is None else axis.stride * inner[axis.source] for axis in made.axes]
        if isinstance(made, core.Collapse):
            inner, wide = self._strides(made.source), self.sizes(made.source)
            return [
                inner[max((at for at in group if wide[at] != 1), default=group[-1])] for group in made.groups
            ]
        if array in self._merged or isinstance(made, core.Reinterpret):
            raise self.unsupported("reshaping in place a buffer whose layout a loop or a branch decides")
        strides: list[Expr] = [1] * len(sizes)
        for at in reversed(range(len(sizes) - 1)):
            strides[at] = product(sizes[at + 1], strides[at + 1])
        return strides

    # Loops, branches and calls

    def enter(self, block: Block, arguments: Sequence[Expr] = ()) -> Operation | None:
        if self.op.name in ("scf.for", "scf.while"):
            carried = [each for each in arguments if isinstance(each, Var) and isinstance(each.type, Array)]
            self._merged.update({each: {each} for each in carried if self.definition(each) is None})
        last = super().enter(block, arguments)
        if last is not None:
            if self._copied(last) and (last.successors or last.name == "scf.condition"):
                raise UnsupportedError(f"an operand of {last.name} out of place is not modelled", last.origin)
            self._arguments[last] = arguments
        return last

    def yielded(self, last: Operation | None, types: Sequence[Type] | None) -> list[Var]:
        values = super().yielded(last, types)
        if last is None:
            return values
        copied, owner = self._copied(last), self.op.name
        with self.at(last):
            for at, operand in enumerate(last.operands):
                if isinstance(operand.type, TensorType) and (at in copied or self._escapes(owner, last, at)):
                    values[at] = super().clone(values[at])
        return values

    def _escapes(self, owner: str, last: Operation, position: int) -> bool:
        """A loop's result may alias its own initial value and nothing else from outside the iteration."""
        if owner not in ("scf.for", "scf.while"):
            return False
        arguments = self._arguments[last]
        slot = position + (owner == "scf.for") - (last.name == "scf.condition")
        own, value = arguments[slot] if slot < len(arguments) else None, self.peek(last.operands[position])
        if owner == "scf.while":
            return value is not own
        carried = [each for each in arguments if isinstance(each, Var)]
        inside = len(self._blocks)
        return any(
            root is not own and (root in carried or self._depths[root] < inside)
            for root in self._roots(value)
        )

    def _roots(self, array: Var) -> set[Var]:
        while isinstance(made := self.definition(array), core.View | core.Collapse | core.Reinterpret):
            array = made.source
        return self._merged.get(array, {array})

    def bind(self, value: Value, lowered: Expr) -> None:
        super().bind(value, self._passed_on.get(lowered, lowered) if isinstance(lowered, Var) else lowered)

    def emit(self, statement: Statement) -> None:
        match statement:
            case core.Loop() | core.While():
                passed = statement.body.results[len(statement.body.results) - len(statement.carried) :]
                slots = zip(statement.results, statement.initial, statement.carried, passed, strict=True)
                for result, initial, carried, last in slots:
                    same = self._passed_on.get(last, last) is carried
                    self._merge(result, initial, initial if same else last, statement.carried)
            case core.If():
                for arms in zip(
                    statement.results, statement.then.results, statement.otherwise.results, strict=True
                ):
                    self._merge(*arms)
            case core.Apply(primitive="select", operands=(_, one, other)):
                self._merge(statement.result, one, other)
            case core.Event() if self.op.name == "func.call":
                statement = replace(statement, written=(*statement.written, *self._overwritten_by_callee()))
        super().emit(statement)

    def _merge(self, result: Var, one: Var, other: Var, ended: Sequence[Var] = ()) -> None:
        if not isinstance(result.type, Array):
            return
        one, other = (self._passed_on.get(each, each) for each in (one, other))
        self._merged[result] = (self._roots(one) | self._roots(other)).difference(ended)
        if one is other:
            self._passed_on[result] = one

    def _overwritten_by_callee(self) -> list[int]:
        """MLIR takes a function without a body to write its arguments, unless they say otherwise."""
        _, callee = callee_of(self.op, self.module)
        assert not has_body(callee)
        tensors = [at for at, each in enumerate(self.op.operands) if isinstance(each.type, TensorType)]
        if tensors and any(isinstance(each.type, TensorType) for each in self.op.results):
            raise self.unsupported("a call whose results may alias its operands in ways that no body shows")
        reading = (StringAttr("read"), StringAttr("none"))
        return [at for at in tensors if argument_attribute(callee, at, "bufferization.access") not in reading]
