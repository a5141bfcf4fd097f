"""Collects the text of one function. An operand that is not at hand becomes a new argument."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from random import Random

from campaign.programs.values import INDEX, Kind, Layout, Shape, Size, Type, Value, listed, typed, types_of

FUNCTION = "f"


@dataclass(frozen=True, slots=True)
class Program:
    text: str
    shapes: tuple[Shape, ...]
    """Of the arguments. Sizes with one symbol are meant to agree."""


class Writer:
    def __init__(self, random: Random, kind: Kind, *, exact: bool) -> None:
        self.random = random
        self.kind = kind
        self.exact = exact
        """Whether to keep to float ops that do not round small integers."""
        self.element = random.choice(["f32"] * 4 + ["i32"] * 4 + ["f64", "i8", "i64"])
        self.arguments: list[Value] = []
        self.values: list[Value] = []
        """What later ops may use, the newest last."""
        self.allocations: list[Value] = []
        self.declarations: set[str] = set()
        dynamic = random.choice([0, 0, 0.5, 1])
        self._sizes = [
            Size(0, symbol) if random.random() < dynamic else Size(random.choice([1, 2, 3, 4, 4, 5, 6, 7]))
            for symbol in "nmk"[: random.randint(2, 3)]
        ]
        self._prologue: dict[str, Value] = {}
        self._lines: list[str] = []
        self._names = count()
        self._depth = 1

    @property
    def scalar(self) -> Type:
        return Type(self.element)

    @property
    def floating(self) -> bool:
        return self.element.startswith("f")

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def size(self) -> Size:
        return self.random.choice(self._sizes)

    def shape(self, rank: int | None = None) -> Shape:
        rank = self.random.choice([1, 1, 1, 2, 2, 2, 2, 2, 3]) if rank is None else rank
        return tuple(self.size() for _ in range(rank))

    def array_type(self, shape: Sequence[Size]) -> Type:
        return Type(self.element, self.kind, tuple(shape))

    def fresh(self, type_: Type) -> Value:
        return Value(f"%v{next(self._names)}", type_)

    def line(self, text: str) -> None:
        self._lines.append("  " * self._depth + text)

    def define(self, text: str, type_: Type) -> Value:
        value = self.fresh(type_)
        self.line(f"{value} = {text}")
        return value

    def offer(self, value: Value) -> Value:
        """Makes the value the likeliest operand of the next op."""
        self.values = [*(each for each in self.values if each != value), value]
        return value

    @contextmanager
    def region(self, opening: str, closing: str = "}") -> Iterator[None]:
        outer = list(self.values)
        if opening:
            self.line(opening)
        self._depth += 1
        yield
        self._depth -= 1
        self.values = outer
        self.line(closing)

    def results(self, types: Sequence[Type]) -> tuple[list[Value], str]:
        """New values, and the text that goes before the op that defines them."""
        values = [self.fresh(each) for each in types]
        return values, f"{listed(values)} = " if values else ""

    def argument(self, type_: Type) -> Value:
        self.arguments.append(Value(f"%arg{len(self.arguments)}", type_))
        return self.arguments[-1]

    def parameter(self, type_: Type) -> Value:
        """A scalar argument, most often one that there is already."""
        known = [each for each in self.arguments if each.type == type_]
        return self.random.choice(known) if known and self.chance(0.8) else self.argument(type_)

    def array(self, shape: Sequence[Size], *, avoiding: Sequence[Value] = (), reuse: float = 0.7) -> Value:
        fitting = [each for each in self._arrays() if each.shape == tuple(shape) and each not in avoiding]
        if fitting and self.chance(reuse):
            return fitting[-1] if self.chance(0.5) else self.random.choice(fitting)
        strided = self.kind == "memref" and shape and self.chance(0.08)
        layout = Layout((None,) * len(shape), None) if strided else None
        return self.argument(Type(self.element, self.kind, tuple(shape), layout))

    def recent(self, ranks: Sequence[int] = (1, 2, 3)) -> Value:
        fitting = [each for each in self._arrays() if len(each.shape) in ranks]
        if not fitting:
            rank = None if len(ranks) > 2 and 0 not in ranks else self.random.choice(ranks)
            return self.array(self.shape(rank))
        return fitting[-1] if self.chance(0.75) else self.random.choice(fitting)

    def _arrays(self) -> list[Value]:
        return [each for each in (*self.arguments, *self.values) if each.type.kind == self.kind]

    def hoisted(self, text: str, type_: Type) -> Value:
        """An op at the top of the function, where it is a valid affine symbol."""
        if text not in self._prologue:
            self._prologue[text] = self.fresh(type_)
        return self._prologue[text]

    def constant(self, number: float, type_: Type = INDEX) -> Value:
        literal = float(number) if type_.element.startswith("f") else int(number)
        return self.hoisted(f"arith.constant {literal} : {type_}", type_)

    def extent(self, size: Size) -> Value:
        """The size as an `index`."""
        if size.symbol is None:
            return self.constant(size.constant)
        anchors = [
            (argument, at, each)
            for argument in self.arguments
            for at, each in enumerate(argument.shape)
            if each.symbol == size.symbol
        ]
        anchor, at, known = anchors[0] if anchors else (self.argument(self.array_type([size])), 0, size)
        value = self.hoisted(f"{self.kind}.dim {anchor}, {self.constant(at)} : {anchor.type}", INDEX)
        if known == size:
            return value
        shift = f"affine_map<()[s0] -> (s0 + {size.constant - known.constant})>"
        return self.hoisted(f"affine.apply {shift}()[{value}]", INDEX)

    def mixed(self, size: Size) -> str:
        """The size as it stands in a list that takes both numbers and values."""
        return str(self.extent(size) if size.symbol else size.constant)

    def empty(self, shape: Sequence[Size]) -> Value:
        type_, dynamic = self.array_type(shape), listed(self.extent(each) for each in shape if each.symbol)
        op = "tensor.empty" if self.kind == "tensor" else "memref.alloc"
        self.allocations.append(self.define(f"{op}({dynamic}) : {type_}", type_))
        return self.allocations[-1]

    def unused(self) -> list[Value]:
        words = re.findall(r"%\w+", "\n".join(self._lines))
        return [each for each in self.values if words.count(each.name) == 1]

    def finish(self, results: Sequence[Value]) -> Program:
        arguments = listed(f"{each}: {each.type}" for each in self.arguments)
        lines = [
            *sorted(self.declarations),
            f"func.func @{FUNCTION}({arguments}) -> ({types_of(results)}) {{",
            *(f"  {value} = {text}" for text, value in self._prologue.items()),
            *self._lines,
            f"  return {typed(results)}",
            "}\n",
        ]
        return Program("\n".join(lines), tuple(each.shape for each in self.arguments))
