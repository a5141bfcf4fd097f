"""The context in which ops are lowered: a builder that also knows the values and symbols of the source."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar, cast

from semantics.attribute_names import is_discardable
from semantics.core import program as core
from semantics.core.builder import Builder
from semantics.core.expressions import Expr, Var, at_most
from semantics.core.program import Effect, Fault, Origin, Parameter, Passing, Storage, UnsupportedError
from semantics.core.types import Array, Int, holds_arrays
from semantics.declarations import Declarations
from semantics.definition import Definition
from semantics.limits import MAX_NESTING
from semantics.registry import definition_of
from semantics.representation import core_type, element_type, require_flat, shape_of
from semantics.symbols import Module
from semantics.syntax import elements
from semantics.syntax.affine import AffineMap, Binary, evaluate, parts
from semantics.syntax.attributes import (
    Attribute,
    DenseAttr,
    FloatAttr,
    IntegerAttr,
    ResourceAttr,
    SymbolAttr,
)
from semantics.syntax.ir import Block, Operation, Region, Value
from semantics.syntax.types import MemRefType, ShapedType, Type
from semantics.unknown import lower_unknown

_Context = TypeVar("_Context")


class Lowering(Builder):
    def __init__(self, function: Operation, module: Module, declared: Declarations) -> None:
        super().__init__(function.origin)
        self.op = function
        """The op that is being lowered."""
        self.module = module
        self.declared = declared
        self.globals: dict[str, Parameter] = {}
        """The mutable globals used so far, by key."""
        self.foreign_events: dict[str, set[tuple[bool, str]]] = {}
        """For each unknown op, the events it gave and whether they were written in a custom syntax."""
        self.argument_sizes: set[Expr] = set()
        """The dimensions of the function's arguments, which are below `SIZE_LIMIT`."""
        self._values: dict[Value, Var] = {}
        self._contexts: list[object] = []
        self._depth = 0
        self._has_nested_arrays = False
        self._states: dict[type, object] = {}

    # Values

    def __getitem__(self, value: Value) -> Var:
        """The variable that holds a value. This counts as a use of its contents (see `Builder.guard`)."""
        return self.use(self.peek(value))

    def peek(self, value: Value) -> Var:
        """The same without a use, for ops that only look at sizes."""
        if value not in self._values:
            raise self.op.error(f"the definition of {value.name} does not come before this use")
        return self._values[value]

    def all(self, values: Sequence[Value]) -> list[Var]:
        return [self[value] for value in values]

    def index(self, value: Value | int) -> Expr:
        """An integer value as an expression."""
        if isinstance(value, int):
            return value
        variable = self.peek(value)
        if not isinstance(variable.type, Int):
            raise self.op.error(f"{value.name} has type {value.type}, but an integer is needed")
        return self.expr(variable)

    def indices(self, values: Sequence[Value | int]) -> list[Expr]:
        return [self.index(value) for value in values]

    def bind(self, value: Value, lowered: Expr) -> None:
        """Say what holds a value. An array is required to have the static sizes of the value's type."""
        type = value.type
        if not isinstance(lowered, Var):
            wanted = core_type(type)
            self.op.check(isinstance(wanted, Int), f"{value.name} cannot have type {type}")
            lowered = self.let(lowered, wanted)
        if isinstance(type, ShapedType) and not type.ranked:
            fits = isinstance(lowered.type, Array) and lowered.type.element == element_type(type)
        else:
            fits = lowered.type == core_type(type)
            if fits and isinstance(type, ShapedType):
                lowered = self.with_shape(lowered, shape_of(type))
        if not fits:
            raise self.op.error(f"{value.name} cannot have type {type}")
        if not lowered.name and value.name[0] == "%":
            lowered.name = value.name
        self._has_nested_arrays |= holds_arrays(lowered.type)
        self._values[value] = lowered

    def affine(self, map: AffineMap, operands: Sequence[Expr]) -> tuple[Expr, ...]:
        """Apply a map, requiring its divisors to be positive."""
        if len(operands) != map.dims + map.symbols:
            raise self.op.error(f"the map takes {map.dims + map.symbols} operands, not {len(operands)}")
        for result in map.results:
            for part in parts(result) if isinstance(result, Binary) else ():
                if isinstance(part, Binary) and part.operator not in "+*":
                    divisor = evaluate(part.right, operands, operands[map.dims :])
                    if isinstance(divisor, int) and divisor < 0:
                        raise self.unsupported("an affine division by a negative number")
                    self.require(
                        at_most(1, divisor), Fault.DIVISION, "the divisor {} is not positive", divisor
                    )
        return map(operands)

    def literal(self, attribute: Attribute) -> Var:
        """A scalar constant, or a read-only array for a dense, sparse or resource constant."""
        match attribute:
            case IntegerAttr(value, type):
                return self.constant(core_type(type), value)
            case FloatAttr(bits, type):
                return self.bits(core_type(type), bits)
            case DenseAttr(type):
                return self.table(
                    element_type(type), elements.static_shape(type), elements.contents(attribute)
                )
            case ResourceAttr(type, name):
                shape = elements.static_shape(ShapedType(shape_of(type), type.element))
                return self.table(element_type(type), shape, f"{name}: {list(shape)} of {type.element}")
        raise self.unsupported(f"the constant {str(attribute)[:80]}")

    def unsupported(self, what: str) -> UnsupportedError:
        """An error to raise for valid MLIR that cannot be modelled."""
        return UnsupportedError(f"{what} is not supported", self.origin)

    # Symbols

    def symbol(self, reference: SymbolAttr) -> tuple[Module, Operation]:
        found = self.module.resolve(reference)
        if found is None:
            raise self.op.error(f"{reference} is not defined")
        return found

    def mutable_global(self, reference: SymbolAttr, type: MemRefType) -> Var:
        """The parameter that stands for a mutable global."""
        key = "@" + "::".join((*self.symbol(reference)[0].inner_path, reference.path[-1]))
        if key not in self.globals:
            require_flat(type)
            shape = shape_of(type)
            self.op.check(None not in shape, "a global needs a static shape")
            variable = self.declare(Var(core_type(type), key), shape)
            self.globals[key] = Parameter(variable, key, Passing.GLOBAL, str(type), shape)
        return self.globals[key].variable

    def event(
        self,
        name: str,
        effect: Effect,
        operands: Sequence[Value],
        results: Sequence[Type] = (),
        read_only: Sequence[int] = (),
    ) -> list[Var]:
        """An `Event` that, unless it is pure, may write each memref operand that is not `read_only`."""
        require_flat(*[value.type for value in operands], *results)
        buffers = [at for at, value in enumerate(operands) if isinstance(value.type, MemRefType)]
        written = () if effect is Effect.PURE else tuple([at for at in buffers if at not in read_only])
        outputs = tuple([Var(core_type(type)) for type in results])
        shapes = tuple([shape_of(type) for type in results])
        self.emit(core.Event(self.origin, name, effect, tuple(self.all(operands)), outputs, shapes, written))
        for output, shape in zip(outputs, shapes, strict=True):
            if isinstance(output.type, Array):
                self.declare(output, shape)
        return list(outputs)

    # Regions

    @contextmanager
    def providing(self, context: object) -> Iterator[None]:
        """Let the ops lowered within the `with` find `context`, as `linalg.index` finds its loops."""
        self._contexts.append(context)
        yield
        self._contexts.pop()

    def enclosing(self, kind: type[_Context]) -> _Context | None:
        """The innermost context of that class."""
        return next(self.contexts(kind), None)

    def state(self, kind: type[_Context]) -> _Context:
        """The one `kind()` of this function, in which a dialect can keep what it learns."""
        if kind not in self._states:
            self._states[kind] = kind()
        return cast(_Context, self._states[kind])

    def contexts(self, kind: type[_Context]) -> Iterator[_Context]:
        return (context for context in reversed(self._contexts) if isinstance(context, kind))

    def end_allocas(self, since: int, results: Sequence[Var]) -> None:
        """End the stack allocations among `statements[since:]`, if one could outlive its scope."""
        if self._has_nested_arrays or any(isinstance(result.type, Array) for result in results):
            for statement in self.statements[since:]:
                if isinstance(statement, core.Allocate) and statement.storage is Storage.STACK:
                    ended = (each for each in self.statements[since:] if isinstance(each, core.Free))
                    if not any(each.scope_exit and each.array is statement.result for each in ended):
                        self.free(statement.result, scope_exit=True)

    def inline(
        self, region: Region, arguments: Sequence[Expr] = (), yields: Sequence[Type] | None = None
    ) -> list[Var]:
        """Lower a region with the given block arguments. Gives its terminator's operands.

        They are checked against `yields`, if that is given.
        """
        entry = region.blocks[0] if region.blocks else Block()
        last = entry.operations[-1] if entry.operations else None
        if len(region.blocks) > 1 or (last is not None and last.name == "ub.unreachable"):
            from semantics.dialects.cf.structure import lower_graph

            return lower_graph(self, region, arguments, yields)
        terminator = self.enter(entry, arguments)
        if terminator is None and yields and last is not None and definition_of(last.name) is None:
            raise UnsupportedError(f"{last.name} is not known, and it ends a region", last.origin)
        return self.yielded(terminator, yields)

    def yielded(self, last: Operation | None, types: Sequence[Type] | None) -> list[Var]:
        """The operands of a terminator, which may have been left out if there are none."""
        values = [] if last is None else last.operands
        if last is not None:
            last.check(not last.successors and not last.regions, "it cannot end this region")
        if types is not None and [value.type for value in values] != list(types):
            given, wanted = (", ".join(map(str, each)) for each in ([value.type for value in values], types))
            raise (last or self.op).error(f"the region gives ({given}), but ({wanted}) is needed")
        with self.at(last or self.op):
            return self.all(values)

    @contextmanager
    def at(self, op: Operation) -> Iterator[None]:
        """Attribute what the `with` emits, and its errors, to another op."""
        outer = self.op, self.origin
        self.op, self.origin = op, op.origin
        yield
        self.op, self.origin = outer

    def enter(self, block: Block, arguments: Sequence[Expr] = ()) -> Operation | None:
        """Lower a block but for its terminator, and give that."""
        if len(arguments) != len(block.arguments):
            raise self.op.error(f"its block has {len(block.arguments)} arguments, not {len(arguments)}")
        for value, argument in zip(block.arguments, arguments, strict=True):
            self.bind(value, argument)
        with self.deeper():
            for op in block.operations:
                definition = definition_of(op.name)
                if definition is not None and definition.terminator:
                    op.check(op is block.operations[-1], "it must be the last op of its block")
                    self._check_attributes(op, definition)
                    return op
                self.lower(op)
        return None

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise self.unsupported(f"nesting regions, branches and calls more than {MAX_NESTING} deep")
        yield
        self._depth -= 1

    def lower(self, op: Operation) -> None:
        """Lower one op and bind its results."""
        outer: tuple[Operation, Origin] = self.op, self.origin
        self.op, self.origin = op, op.origin
        try:
            definition = definition_of(op.name)
            if definition is None:
                lowered: Sequence[Expr] = lower_unknown(self, op)
            elif definition.lower is None:
                reason = definition.unsupported or "it has no meaning in this place"
                raise UnsupportedError(f"{op.name} is not supported: {reason}")
            else:
                self._check_attributes(op, definition)
                given = definition.lower(self, op)
                lowered = () if given is None else [given] if isinstance(given, Expr) else given
            if len(lowered) != len(op.results):
                raise op.error(f"expected {len(lowered)} results, found {len(op.results)}")
            for value, result in zip(op.results, lowered, strict=True):
                self.bind(value, result)
        except UnsupportedError as error:
            error.origin = error.origin or op.origin
            raise
        self.op, self.origin = outer

    def _check_attributes(self, op: Operation, definition: Definition) -> None:
        for name in op.attributes:
            if name not in definition.attributes and not is_discardable(op, name):
                raise UnsupportedError(
                    f"the attribute '{name}' may change the meaning of {op.name}", op.origin
                )
