"""Loop nests that read and write single elements: `affine` or `scf`, on buffers or on carried tensors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from campaign.programs import scalars
from campaign.programs.values import INDEX, Size, Type, Value, listed, typed, types_of
from campaign.programs.writer import Writer


@dataclass(frozen=True, slots=True)
class Counter:
    """An induction variable that stays `below` clear of 0 and `above` clear of the last index."""

    value: Value
    size: Size
    below: int = 0
    above: int = 0


class Nest:
    """Every method takes the values that the loops carry, and returns them as they are afterwards."""

    def __init__(self, writer: Writer, *, affine: bool) -> None:
        self._writer = writer
        self._affine = affine
        self._dialect = "affine" if affine else "scf"
        self._counters: list[Counter] = []

    def write(self) -> None:
        writer = self._writer
        target = writer.recent([1, 2])
        if writer.kind == "memref" and writer.chance(0.6):
            target = writer.array(target.shape if writer.chance(0.6) else writer.shape()[:2], reuse=0.4)
        sizes = list(target.shape) if writer.chance(0.7) else list(target.shape[::-1])
        if writer.chance(0.3):
            sizes.insert(writer.random.randint(0, len(sizes)), writer.size())
        carried = [target] if writer.kind == "tensor" else []
        carried += [scalars.leaf(writer) for _ in range(writer.random.choice([0, 0, 0, 0, 1, 1, 2]))]
        for each in (target, *self._loop(sizes, target, carried)):
            writer.offer(each)

    def _loop(self, sizes: Sequence[Size], target: Value, carried: Sequence[Value]) -> list[Value]:
        writer = self._writer
        if not sizes:
            state = self._statement(target, carried)
            return self._statement(target, state) if writer.chance(0.25) else state
        counter, bounds = self._bounds(sizes[0])
        inner = [writer.fresh(each.type) for each in carried]
        results, prefix = writer.results([each.type for each in carried])
        passed = listed(f"{mine} = {first}" for mine, first in zip(inner, carried, strict=True))
        state_text = f" iter_args({passed}) -> ({types_of(carried)})" if carried else ""
        with writer.region(f"{prefix}{self._dialect}.for {counter.value} = {bounds}{state_text} {{"):
            self._counters.append(counter)
            state = self._loop(sizes[1:], target, inner)
            if len(sizes) > 1 and writer.chance(0.15):
                state = self._statement(target, state)
            self._counters.pop()
            self._yield(state, self._dialect)
        return results

    def _bounds(self, size: Size) -> tuple[Counter, str]:
        writer, random = self._writer, self._writer.random
        below, above = (int(writer.chance(0.25)) for _ in range(2))
        counter = Counter(writer.fresh(INDEX), size, below, above)
        lower = str(below) if self._affine else writer.constant(below).name
        last = size.plus(-above)
        upper = writer.mixed(last) if self._affine else writer.extent(last).name
        outer = [each for each in self._counters if each.size == size]
        if outer and writer.chance(0.45):
            if writer.chance(0.5):
                lower = self._bound("max", f"d0 + {below}", outer[-1].value, size)
            else:
                upper = self._bound("min", f"d0 + {1 - above}", outer[-1].value, size)
        elif writer.chance(0.08):
            upper = self._bound("min", f"d0, s0 - {above}", writer.parameter(INDEX), size)
        step = random.choice([1, 1, 1, 1, 1, 2, 3])
        return counter, f"{lower} to {upper} step {step if self._affine else writer.constant(step)}"

    def _bound(self, extreme: str, results: str, operand: Value, size: Size) -> str:
        text = f"{extreme} affine_map<(d0)[s0] -> ({results})>({operand})[{self._writer.extent(size)}]"
        return text if self._affine else self._writer.define(f"affine.{text}", INDEX).name

    def _yield(self, state: Sequence[Value], dialect: str) -> None:
        if state:
            self._writer.line(f"{dialect}.yield {typed(state)}")

    def _statement(self, target: Value, carried: Sequence[Value]) -> list[Value]:
        writer = self._writer
        if not writer.chance(0.2):
            return self._assignment(target, carried)
        dialect, condition = self._condition(target)
        results, prefix = writer.results([each.type for each in carried])
        returned = f" -> ({types_of(carried)})" if carried else ""
        with writer.region(f"{prefix}{dialect}.if {condition}{returned} {{", "} else {"):
            self._yield(self._assignment(target, carried), dialect)
        with writer.region(""):
            self._yield(self._assignment(target, carried) if writer.chance(0.3) else carried, dialect)
        return results

    def _condition(self, target: Value) -> tuple[str, str]:
        writer, random = self._writer, self._writer.random
        left, right = (random.choice(self._counters).value for _ in range(2))
        if writer.chance(0.4):
            return "scf", scalars.comparison(
                writer, self._load(self._source(target)), scalars.leaf(writer)
            ).name
        if self._affine:
            constraint = random.choice(
                ["d0 - 2 >= 0", "d0 mod 2 == 0", "4 - d0 - d1 >= 0", "d0 + d1 - 2 == 0"]
            )
            return "affine", f"affine_set<(d0, d1) : ({constraint})>({left}, {right})"
        if left == right:
            right = writer.parameter(INDEX) if writer.chance(0.5) else writer.constant(random.randint(1, 3))
        if writer.chance(0.4):
            left = scalars.index_arithmetic(writer, left)
        return "scf", scalars.comparison(writer, left, right).name

    def _assignment(self, target: Value, carried: Sequence[Value]) -> list[Value]:
        writer = self._writer
        totals = [each for each in carried if each.type.kind == "scalar"]
        target = carried[0] if writer.kind == "tensor" else target
        terms = [self._load(self._source(target)) for _ in range(writer.random.choice([1, 1, 2]))]
        if writer.chance(0.12):
            terms.append(scalars.from_index(writer, writer.random.choice(self._counters).value))
        value = scalars.combination(writer, terms)
        if totals:
            # With two totals this rotates them, which bufferization and unrolling must respect.
            totals = [*totals[1:], scalars.accumulation(writer, totals[0], value)]
            if writer.chance(0.5):
                return [target, *totals] if writer.kind == "tensor" else totals
            value = totals[-1]
        scatter = writer.chance(0.05)
        cell = self._cell(target, terms[0] if scatter else None)
        if writer.chance(0.35):
            value = scalars.accumulation(writer, self._read(target, cell, plain=scatter), value)
        if writer.kind == "tensor":
            text = f"tensor.insert {value} into {target}[{cell}] : {target.type}"
            return [writer.define(text, target.type), *totals]
        dialect = "affine" if self._affine and not scatter else "memref"
        writer.line(f"{dialect}.store {value}, {target}[{cell}] : {target.type}")
        return totals

    def _source(self, target: Value) -> Value:
        writer = self._writer
        if writer.chance(0.2):
            return target
        counters = writer.random.sample(self._counters, writer.random.randint(1, min(2, len(self._counters))))
        shape = target.shape if writer.chance(0.4) else [each.size for each in counters]
        return writer.array(shape, avoiding=[target], reuse=0.9)

    def _load(self, source: Value) -> Value:
        value = self._read(source, self._cell(source))
        return (
            self._read(source, self._cell(source, value), plain=True) if self._writer.chance(0.03) else value
        )

    def _read(self, source: Value, cell: str, *, plain: bool = False) -> Value:
        op = "affine.load" if self._affine and not plain else "memref.load"
        op = "tensor.extract" if source.type.kind == "tensor" else op
        return self._writer.define(f"{op} {source}[{cell}] : {source.type}", Type(source.type.element))

    def _cell(self, array: Value, data: Value | None = None) -> str:
        """With `data`, the first subscript depends on it."""
        free, subscripts = list(self._counters), list[Value]()
        for size in array.shape:
            fitting = [each for each in free if each.size == size]
            if data and not subscripts:
                subscripts.append(scalars.position(self._writer, data, size))
            elif fitting:
                counter = fitting[0] if self._writer.chance(0.7) else fitting[-1]
                free.remove(counter)
                subscripts.append(self._subscript(counter))
            else:
                subscripts.append(self._writer.constant(0))
        return listed(subscripts)

    def _subscript(self, counter: Counter) -> Value:
        writer = self._writer
        if not self._affine and writer.chance(0.08):
            anywhere = scalars.index_arithmetic(writer, counter.value)
            return scalars.binary(writer, "minui", anywhere, writer.extent(counter.size.plus(-1)))
        shift = writer.random.randint(-counter.below, counter.above)
        if writer.chance(0.1):
            rotation = [f"(d0 + 1) mod {counter.size.static}"] if counter.size.static else []
            expression = writer.random.choice(["s0 - 1 - d0", "d0 floordiv 2", "d0 mod 2", *rotation])
        elif not shift:
            return counter.value
        elif self._affine or writer.chance(0.3):
            expression = f"d0 + {shift}"
        else:
            return scalars.binary(writer, "addi", counter.value, writer.constant(shift))
        operands = f"({counter.value})[{writer.extent(counter.size)}]"
        return writer.define(f"affine.apply affine_map<(d0)[s0] -> ({expression})>{operands}", INDEX)


def affine_nest(writer: Writer) -> None:
    Nest(writer, affine=True).write()


def scf_nest(writer: Writer) -> None:
    Nest(writer, affine=False).write()
