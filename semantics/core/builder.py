"""Emits core statements, keeping track of constants and sizes so that static facts cost no statement."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from numpy.typing import NDArray

from semantics.core import program as core
from semantics.core.expressions import Expr, Var, at_most, equal, product
from semantics.core.guards import Use, with_missed_checks
from semantics.core.numbers import float_bits
from semantics.core.program import Axis, Block, Fault, Origin, Property, Statement, Storage, ViewAxis
from semantics.core.types import BOOL, INDEX, Array, Complex, Float, Int, Type

Shape = Sequence[int | None]
_ARRAY_MAKERS = core.Allocate | core.Table | core.Clone | core.View | core.Collapse | core.Reinterpret
_COMPARISONS = frozenset({"eq", "ne", "oeq", "one", "ord", "slt", "sle", "ult", "ule", "olt", "ole"})


@dataclass(slots=True)
class _OpenBlock:
    statements: list[Statement] = field(default_factory=list)
    guarded: list[tuple[Var, Var]] = field(default_factory=list)
    parallel: bool = False
    uses: list[Use] = field(default_factory=list)
    outer_uses: dict[Var, list[Use]] = field(default_factory=dict)
    """The uses, at any depth in this block, of the arrays that the enclosing block defines."""


class Builder:
    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        """Given to each statement that is emitted."""
        self._blocks = [_OpenBlock()]
        self._known: dict[Var, int] = {}
        self._sizes: dict[Var, tuple[Expr, ...]] = {}
        self._guards: dict[Var, list[Var]] = {}
        self._depths: dict[Var, int] = {}
        self._definitions: dict[Var, Statement] = {}
        self._uses: dict[Block, list[Use]] = {}
        self._missed_checks = False
        self._watched: dict[Var, Var] = {}
        self._carried_uses: dict[Var, list[Use]] = {}

    def emit(self, statement: Statement) -> None:
        self._blocks[-1].statements.append(statement)
        if isinstance(statement, _ARRAY_MAKERS):
            self._definitions[statement.result] = statement

    @property
    def statements(self) -> list[Statement]:
        """Those of the innermost open block."""
        return self._blocks[-1].statements

    @property
    def concurrent(self) -> bool:
        """Whether a loop around this place has a parallel axis."""
        return any(block.parallel for block in self._blocks)

    def outermost(self) -> AbstractContextManager[None]:
        """Emit in front of all open loops and branches."""
        return self._at_depth(1)

    @contextmanager
    def _at_depth(self, depth: int) -> Iterator[None]:
        inner = self._blocks[depth:]
        del self._blocks[depth:]
        yield
        self._blocks += inner

    # Scalars

    def constant(self, type: Type, value: int | float) -> Var:
        """The number `value` as an integer, wrapped, or as a float or complex number, rounded."""
        if isinstance(type, Complex):
            return self.apply(
                "complex", self.constant(type.part, value), self.constant(type.part, 0), type=type
            )
        if isinstance(type, Float):
            return self.bits(type, float_bits(type, value))
        if not isinstance(type, Int):
            raise core.UnsupportedError(f"a constant of type {type}", self.origin)
        result = self.bits(type, wrapped := type.wrap(int(value)))
        self._known[result] = wrapped
        return result

    def bits(self, type: Type, pattern: int) -> Var:
        self.emit(core.Constant(self.origin, result := Var(type), pattern))
        return result

    def poison(self, type: Type) -> Var:
        return self.apply("poison", type=type)

    def apply(
        self, primitive: str, *operands: Var, type: Type | None = None, flags: frozenset[str] = frozenset()
    ) -> Var:
        """A primitive. Unless `type` is given, a comparison gives `i1` and any other its operands' type."""
        if type is None:
            type = BOOL if primitive in _COMPARISONS else operands[1 if primitive == "select" else 0].type
        self.emit(core.Apply(self.origin, result := Var(type), primitive, operands, flags))
        if isinstance(type, Array):
            self._join_sizes(result, operands[1], operands[2])
            for arm, buffer in self._buffers(operands[1:]):
                arms = (buffer, self._unshared(buffer))[:: -1 if arm else 1]
                self.guard(result, self.watch(self.apply("select", operands[0], *arms)))
        return result

    def expr(self, variable: Var) -> Expr:
        """An integer variable for use in expressions: its value, if that is a known constant."""
        return self._known.get(variable, variable)

    def let(self, value: Expr, type: Type = INDEX, *, affine: bool = False) -> Var:
        """An expression as a variable."""
        if isinstance(value, int) and not (affine and INDEX.wrap(value) != value):
            return self.constant(type, value)
        if isinstance(value, Var) and value.type == type:
            return value
        self.emit(core.Let(self.origin, result := Var(type), value, affine))
        return result

    def require(self, condition: Expr, fault: Fault, message: str, *shown: Expr) -> None:
        if condition != 1:
            self.emit(core.Require(self.origin, condition, fault, message, shown))

    def require_size(self, size: Expr) -> None:
        self.require(at_most(0, size), Fault.NEGATIVE_SIZE, "the size {} is negative", size)

    def require_same_sizes(self, sizes: Sequence[Expr], others: Sequence[Expr]) -> None:
        for position, (size, other) in enumerate(zip(sizes, others, strict=True)):
            if size != other:
                message = f"sizes {{}} and {{}} of dimension {position} disagree"
                self.require(equal(size, other), Fault.SIZE_MISMATCH, message, size, other)

    # Arrays

    def sizes(self, array: Var) -> tuple[Expr, ...]:
        return self._sizes[array]

    def definition(self, array: Var) -> Statement | None:
        """The allocation or view that made the array, unless it came some other way."""
        return self._definitions.get(array)

    def declare(self, array: Var, shape: Sequence[Expr | None]) -> Var:
        """Record the sizes of an array that was just defined, inspecting those given as `None`."""
        self._depths[array] = len(self._blocks)
        self._sizes[array] = tuple(
            [
                self.inspect(array, Property.SIZE, at) if size is None else size
                for at, size in enumerate(shape)
            ]
        )
        return array

    def _join_sizes(self, array: Var, one: Var, other: Var) -> None:
        pairs = zip(self._sizes[one], self._sizes[other], strict=True)
        self.declare(array, [size if size == rival else None for size, rival in pairs])

    def _array(self, element: Type, sizes: Sequence[Expr]) -> Var:
        self._sizes[result := Var(Array(element, len(sizes)))] = tuple(sizes)
        self._depths[result] = len(self._blocks)
        return result

    def inspect(self, array: Var, property: Property, dimension: int = 0) -> Var:
        self.emit(core.Inspect(self.origin, result := Var(INDEX), array, property, dimension))
        return result

    def allocate(self, element: Type, sizes: Sequence[Expr], storage: Storage = Storage.VALUE) -> Var:
        self.emit(core.Allocate(self.origin, result := self._array(element, sizes), tuple(sizes), storage))
        return result

    def table(self, element: Type, shape: Sequence[int], contents: NDArray[Any] | str) -> Var:
        self.emit(core.Table(self.origin, result := self._array(element, shape), tuple(shape), contents))
        return result

    def clone(self, source: Var, storage: Storage = Storage.VALUE, *, read_only: bool = False) -> Var:
        result = self._array(source.array.element, self._sizes[source])
        self.emit(core.Clone(self.origin, result, source, storage, read_only))
        return result

    def free(self, array: Var, *, scope_exit: bool = False) -> None:
        self.emit(core.Free(self.origin, array, scope_exit))

    def view(self, source: Var, offsets: Sequence[Expr], axes: Sequence[ViewAxis]) -> Var:
        """A `View`, which checks nothing."""
        result = self._array(source.array.element, [axis.size for axis in axes])
        self.emit(core.View(self.origin, result, source, tuple(offsets), tuple(axes)))
        return result

    def collapse(self, source: Var, groups: Sequence[Sequence[int]]) -> Var:
        sizes = self._sizes[source]
        result = self._array(source.array.element, [product(*[sizes[at] for at in each]) for each in groups])
        self.emit(core.Collapse(self.origin, result, source, tuple(map(tuple, groups))))
        return result

    def reinterpret(
        self,
        source: Var,
        offset: Expr,
        sizes: Sequence[Expr],
        strides: Sequence[Expr],
        *,
        element: Type | None = None,
        byte_shift: Expr | None = None,
    ) -> Var:
        result = self._array(element or source.array.element, sizes)
        self.emit(
            core.Reinterpret(self.origin, result, source, offset, tuple(sizes), tuple(strides), byte_shift)
        )
        return result

    def with_shape(self, array: Var, shape: Shape) -> Var:
        """The array, required and from here on known to have the static sizes of `shape`."""
        sizes = self._sizes[array]
        wanted = tuple(
            [size if static is None else static for size, static in zip(sizes, shape, strict=True)]
        )
        if wanted == sizes:
            return array
        self.require_same_sizes(sizes, wanted)
        return self.view(array, [0] * len(sizes), [ViewAxis(size, at) for at, size in enumerate(wanted)])

    def load(self, array: Var, index: Sequence[Expr]) -> Var:
        self.emit(core.Load(self.origin, result := Var(array.array.element), array, tuple(index)))
        return self.declare(result, [None] * result.array.rank) if isinstance(result.type, Array) else result

    def store(self, value: Var, array: Var, index: Sequence[Expr]) -> None:
        self.emit(core.Store(self.origin, value, array, tuple(index)))

    def copy(self, source: Var, target: Var) -> None:
        self.emit(core.Copy(self.origin, source, target))

    def watch(self, array: Var) -> Var:
        """Start watching an array. Gives the token."""
        self.emit(core.Watch(self.origin, token := Var(INDEX), array))
        self._watched[token] = array
        return token

    def guard(self, array: Var, token: Var) -> None:
        """Until the current block ends, each `use` of the array requires the token to be `Unchanged`."""
        self._guards.setdefault(array, []).append(token)
        self._blocks[-1].guarded.append((array, token))

    def guard_everywhere(self, array: Var, watched: Callable[[], Var]) -> Var:
        """Guard an array by what `watched` makes where it is defined, even at earlier uses in open loops."""
        with self._at_depth(self._depths[array]):
            self.guard(array, token := self.watch(made := watched()))
        for block in self._blocks[self._depths[array] :]:
            for use in block.outer_uses.get(array, ()):
                use.missed.append(token)
                self._missed_checks = True
        return made

    def use(self, variable: Var) -> Var:
        for token in self._guards.get(variable, ()):
            self.emit(core.Unchanged(self.origin, token))
        if (depth := self._depths.get(variable, len(self._blocks))) < len(self._blocks):
            self._blocks[-1].uses.append(use := Use(self.origin, len(self.statements)))
            self._blocks[depth].outer_uses.setdefault(variable, []).append(use)
        if variable in self._carried_uses:
            self._blocks[-1].uses.append(use := Use(self.origin, len(self.statements)))
            self._carried_uses[variable].append(use)
        return variable

    def _buffers(self, values: Sequence[Var]) -> list[tuple[int, Var]]:
        """The arrays that guard these values. Where control flow passes a value on, they go with it."""
        guards = ((at, token) for at, value in enumerate(values) for token in self._guards.get(value, ()))
        return [(at, self._watched[token]) for at, token in guards]

    def shares_a_buffer(self, values: Sequence[Var]) -> bool:
        return bool(self._buffers(values))

    def _unshared(self, like: Var) -> Var:
        """What stands in for a guarding array on the paths that have none. Nothing writes it."""
        return self.allocate(like.array.element, [0] * like.array.rank)

    def _extended(self, block: Block, results: Sequence[Var], first: Sequence[Statement] = ()) -> Block:
        extended = Block((*first, *block.statements), (*block.results, *results))
        uses = self._uses.pop(block)
        self._uses[extended] = [replace(use, position=use.position + len(first)) for use in uses]
        return extended

    def _guard_passed(self, results: Sequence[Var], shared: Sequence[tuple[int, Var]]) -> list[Var]:
        """Guards the results of a branch or a loop by its last ones, which are the `shared` arrays."""
        count = len(results) - len(shared)
        for (at, _), buffer in zip(shared, results[count:], strict=True):
            self.guard(results[at], self.watch(self.declare(buffer, [None] * buffer.array.rank)))
        return list(results[:count])

    # Control flow

    def _open(self, axes: Sequence[Axis] = ()) -> Origin:
        self._blocks.append(_OpenBlock(parallel=any(axis.parallel for axis in axes)))
        return self.origin

    def _close(self, origin: Origin, results: Sequence[Var] = ()) -> Block:
        self.origin = origin
        block = self._blocks.pop()
        for array, token in block.guarded:
            self._guards[array].remove(token)
        closed = Block(tuple(block.statements), tuple(results))
        self._uses[closed] = block.uses
        return closed

    def body(self, results: Sequence[Var]) -> Block:
        """All that was emitted."""
        body = Block(tuple(self.statements), tuple(results))
        return with_missed_checks(body, self._uses) if self._missed_checks else body

    @contextmanager
    def nest(self, sizes: Sequence[Expr], parallel: Sequence[bool] = ()) -> Iterator[tuple[Var, ...]]:
        """Loops from 0 to each size around what the `with` emits. Gives the counters."""
        if not sizes:
            yield ()
            return
        flags = parallel or [False] * len(sizes)
        axes = tuple([Axis(Var(INDEX), 0, size, 1, flag) for size, flag in zip(sizes, flags, strict=True)])
        origin = self._open(axes)
        yield tuple([axis.variable for axis in axes])
        body = self._close(origin)
        self.emit(core.Loop(origin, axes, body))

    @contextmanager
    def when(self, condition: Expr) -> Iterator[None]:
        """Runs what the `with` emits only if the condition holds."""
        if condition == 1:
            yield
            return
        origin = self._open()
        yield
        body = self._close(origin)
        if condition != 0:
            self.emit(core.If(origin, condition, body, Block(())))

    def branch(
        self, condition: Expr, then: Callable[[], Sequence[Var]], otherwise: Callable[[], Sequence[Var]]
    ) -> list[Var]:
        """An `If` whose branches give its results. With a constant condition, only one is built."""
        if isinstance(condition, int):
            return list(then() if condition else otherwise())
        (first, mine), (second, theirs) = self._arm(then), self._arm(otherwise)
        self._check_alike(first.results, second.results)
        if shared := mine + theirs:
            buffers = [buffer for _, buffer in shared]
            unshared = [self._unshared(buffer) for buffer in buffers]
            first = self._extended(first, buffers[: len(mine)] + unshared[len(mine) :])
            second = self._extended(second, unshared[: len(mine)] + buffers[len(mine) :])
        results = [Var(each.type) for each in first.results]
        self.emit(core.If(self.origin, condition, first, second, tuple(results)))
        for result, one, other in zip(results, first.results, second.results, strict=True):
            if isinstance(result.type, Array):
                self._join_sizes(result, one, other)
        return self._guard_passed(results, shared)

    def _arm(self, build: Callable[[], Sequence[Var]]) -> tuple[Block, list[tuple[int, Var]]]:
        origin, results = self._open(), build()
        shared = self._buffers(results)
        return self._close(origin, results), shared

    def _check_alike(self, some: Sequence[Var], others: Sequence[Var]) -> None:
        if [each.type for each in some] != [each.type for each in others]:
            raise core.UnsupportedError("a value whose rank depends on the path taken", self.origin)

    def loop(
        self,
        axes: Sequence[Axis],
        body: Callable[[Sequence[Var]], Sequence[Var]],
        initial: Sequence[Var] = (),
        shapes: Sequence[Shape | None] | None = None,
    ) -> list[Var]:
        """A `Loop` whose `body` maps the carried values to the next. The caller makes the counters.

        `shapes` gives the static shape of each carried array. Without it, no size may change.
        """
        if not axes:
            return list(body(initial))
        return self._iterate(tuple(axes), body, initial, shapes)

    def repeat(
        self,
        body: Callable[[Sequence[Var]], Sequence[Var]],
        initial: Sequence[Var],
        shapes: Sequence[Shape | None] | None = None,
    ) -> list[Var]:
        """A `While`, like `loop` except that `body` first gives whether to go on."""
        return self._iterate((), body, initial, shapes)

    def _iterate(
        self,
        axes: tuple[Axis, ...],
        body: Callable[[Sequence[Var]], Sequence[Var]],
        initial: Sequence[Var],
        shapes: Sequence[Shape | None] | None,
    ) -> list[Var]:
        origin = self._open(axes)
        carried = tuple([Var(each.type) for each in initial])
        arrays = [at for at, each in enumerate(initial) if isinstance(each.type, Array)]
        for at in arrays:
            shape = self._sizes[initial[at]] if shapes is None else shapes[at]
            self.declare(carried[at], [None] * carried[at].array.rank if shape is None else shape)
        inspections = {
            each.result: at for at, each in enumerate(self.statements) if isinstance(each, core.Inspect)
        }
        self._carried_uses.update({carried[at]: [] for at in arrays})
        yielded = body(carried)
        following = yielded if axes else yielded[1:]
        self._check_alike(initial, following)
        final: dict[int, list[Expr | None]] = {at: [] for at in arrays}
        for at in arrays:
            triples = zip(*(self._sizes[each[at]] for each in (initial, carried, following)), strict=True)
            for first, current, last in triples:
                # By induction, a size that each iteration hands on or resets is always the initial one.
                steady = last in (first, current)
                if steady and isinstance(current, Var) and current in inspections:
                    self.statements[inspections[current]] = core.Let(origin, current, first)
                final[at].append(current if isinstance(current, int) else first if steady else None)
        entering, yielding = self._buffers(initial), self._buffers(following)
        shared = entering + yielding
        block = self._close(origin, yielded)
        if shared:
            watches = [core.Watch(origin, Var(INDEX), Var(buffer.type)) for _, buffer in shared]
            for (at, _), watch in zip(shared, watches, strict=True):
                for use in self._carried_uses[carried[at]]:
                    use.missed.append(watch.result)
                    self._missed_checks = True
            # An initial value stays tied to its buffer for as long as the loop hands it on unchanged.
            kept = [
                watch.array if following[at] is carried[at] else self._unshared(buffer)
                for (at, buffer), watch in zip(entering, watches, strict=False)
            ]
            block = self._extended(block, [*kept, *(buffer for _, buffer in yielding)], watches)
            carried += tuple(watch.array for watch in watches)
            initial = [*initial, *(buffer for _, buffer in entering)]
            initial += [self._unshared(buffer) for _, buffer in yielding]
        results = tuple([Var(each.type) for each in initial])
        if axes:
            self.emit(core.Loop(origin, axes, block, carried, tuple(initial), results))
        else:
            self.emit(core.While(origin, block, carried, tuple(initial), results))
        for at in arrays:
            self.declare(results[at], final[at])
        return self._guard_passed(results, shared)

    # Whole arrays

    def generate(self, element: Type, sizes: Sequence[Expr], cell: Callable[[tuple[Var, ...]], Var]) -> Var:
        """A fresh tensor or vector that holds `cell(index)` at each index."""
        result = self.allocate(element, sizes)
        with self.nest(sizes) as index:
            self.store(cell(index), result, index)
        return result

    def elementwise(
        self, function: Callable[..., Var | Sequence[Var]], operands: Sequence[Var], elements: Sequence[Type]
    ) -> list[Var]:
        """Map a function of scalars, which gives one result of each type in `elements`, over the operands.

        Arrays must agree in size, and scalars among them are repeated. With no array, it is just applied.
        """

        def results(scalars: Sequence[Var]) -> list[Var]:
            given = function(*scalars)
            return [given] if isinstance(given, Var) else list(given)

        shapes = [self._sizes[each] for each in operands if isinstance(each.type, Array)]
        if not shapes:
            return results(operands)
        for other in shapes[1:]:
            self.require_same_sizes(shapes[0], other)
        outputs = [self.allocate(element, shapes[0]) for element in elements]
        with self.nest(shapes[0]) as index:
            scalars = [self.load(each, index) if isinstance(each.type, Array) else each for each in operands]
            for value, output in zip(results(scalars), outputs, strict=True):
                self.store(value, output, index)
        return outputs
