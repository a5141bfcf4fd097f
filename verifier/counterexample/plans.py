"""The inputs that the search tries, the most telling first. They depend on nothing but the two programs."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from semantics.core.estimate import deepest_nest
from semantics.core.pair import SIZE_LIMIT
from semantics.core.program import Parameter, Passing
from semantics.core.types import Int
from semantics.interpreter.inputs import Cell, Generated, Inputs, Pattern, Rule, World
from verifier.counterexample import fills, placements
from verifier.counterexample.fills import Fill
from verifier.counterexample.placements import Arrangement, Layout, Overlap
from verifier.counterexample.sizes import Knob, Ties
from verifier.counterexample.survey import Survey, element_of
from verifier.counterexample.witness import Trial
from verifier.lead import Lead

_SMALL_SIZES = (3, 5, 4, 2, 7, 6)
_LARGEST_TILE = 64
_LARGEST_SIZE = 1 << 17
_VOLUME = 20_000
"""A bound on the product of the sizes of a nest, unless just one of them is large."""
_RECKLESS_STEPS = 20_000
_NEGATIVE_ZERO_PRODUCTS = (Fill.ZERO, Fill.MINUS_ZERO)
_WORLD_RULES = (
    Rule(Pattern.INTEGERS, 0, 1, 100),
    Rule(Pattern.INTEGERS, 0, 0, 1),
    Rule(Pattern.REALS, 0, -4, 4),
    Rule(Pattern.BITS),
)


@dataclass(frozen=True, slots=True)
class Plan:
    fills: tuple[Fill, ...] = (Fill.RANDOM,)
    """For each parameter in turn. The last stands for the rest."""
    knobs: Mapping[Knob, int] = field(default_factory=dict)
    """The sizes and scalars that matter. The others get small values that fit them."""
    arrangement: Arrangement = Arrangement()  # noqa: RUF009
    cells: Mapping[tuple[str, Cell], int] = field(default_factory=dict)
    reckless: bool = False
    """Whether subscripts and bounds are filled like any other integer."""
    suspect: tuple[str, Cell] | None = None
    """The element to compute first, should the whole be too large."""


class Planner:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.pair = survey.pair
        self._parameters = self.pair.before.parameters
        self._random = Random(0)

    @cached_property
    def ties(self) -> Ties:
        return Ties(self.pair.before, self.survey.structural)

    def quick(self) -> Iterator[Plan]:
        yield Plan()
        if not self._parameters and not self.survey.has_events:
            return
        yield Plan((Fill.SMALL,), self._ragged(), Arrangement(Layout.GAPS))
        yield from itertools.islice(self.overlaps(), 3)
        yield from map(Plan, ((Fill.SPRINKLED,), (Fill.MINUS_ZERO,), _NEGATIVE_ZERO_PRODUCTS))

    def thorough(self) -> Iterator[Plan]:
        """Without end, unless there is nothing to vary."""
        if self._parameters or self.survey.has_events:
            yield from _interleaved(
                self._values(), self._sizes(), self._one_odd_input(), self.overlaps(), self._mixtures()
            )

    def following(self, lead: Lead) -> Iterator[Plan]:
        """Completions of a lead. Parts of it that fit no input are dropped."""
        plan = Plan(knobs=knobs_of(lead), cells=lead.values, suspect=lead.focus)
        if lead.overlap:
            (first, first_cell), (second, second_cell) = lead.overlap
            overlap = Overlap(first, first_cell, second, second_cell)
            if placements.is_possible(self.pair, overlap):
                plan = replace(plan, arrangement=Arrangement(overlaps=(overlap,)))
        # A solver leaves out the cells that its model reads as 0.
        usual = (
            (Fill.ZERO, Fill.RANDOM) if any(cell for _, cell in lead.values) else (Fill.RANDOM, Fill.SMALL)
        )
        rare = (Fill.SPIKE, Fill.POSITIVE, Fill.SPRINKLED, Fill.MINUS_ZERO, Fill.LOWEST, Fill.TINY)
        # A run at a large size is costly. Just past a constant of the programs may be large enough, and
        # there it is the last element that counts.
        large = {knob: size for knob, size in lead.sizes.items() if size > _VOLUME}
        if large and not lead.values:
            for size in sorted(
                each for each in self._landmarks if _LARGEST_TILE < each < max(large.values())
            ):
                knobs = {knob: size + 2 if knob in large else min(old, 1) for knob, old in plan.knobs.items()}
                yield replace(plan, fills=(Fill.SPIKE,), knobs=knobs, suspect=None)
        for fill in (*usual, *rare):
            yield replace(plan, fills=(fill,))

    def _values(self) -> Iterator[Plan]:
        yield from (Plan((fill,)) for fill in Fill)
        yield from (
            Plan(couple) for couple in itertools.permutations((Fill.ZERO, Fill.MINUS_ZERO, Fill.ONE), 2)
        )
        yield from (Plan((fill,), self._ragged()) for fill in (Fill.RANDOM, Fill.MINUS_ZERO, Fill.NEGATIVE))
        if placements.has_open_layout(self.pair):
            yield from (Plan(arrangement=Arrangement(layout)) for layout in Layout)

    def _one_odd_input(self) -> Iterator[Plan]:
        """Odd values in every input tend to hide one another, by saturating or by making all results NaN."""
        count = len(self._parameters)
        odd = (Fill.LONE_NAN, Fill.MINED, Fill.TINY, Fill.MINED, Fill.CORNERS)
        for position, fill in itertools.product(range(count if count > 1 else 0), odd):
            yield Plan((*[Fill.SMALL] * position, fill, Fill.SMALL))

    def overlaps(self) -> Iterator[Plan]:
        """With equal sizes, so that the rows of both arguments line up: small ones, and more than a tile."""
        squares = [dict.fromkeys(self._leaders, 4)]
        if self._leaders and self._tile >= 4:
            squares.append(self._bounded(dict.fromkeys(self._leaders, self._tile + 2)))
        for arrangement in placements.overlapping(self.pair):
            yield from (Plan(knobs=square, arrangement=arrangement) for square in squares)

    def _sizes(self) -> Iterator[Plan]:
        leaders = self._leaders
        if not leaders:
            return
        yield from (Plan(knobs=dict.fromkeys(leaders, size)) for size in (1, 2))
        yield from (Plan(knobs={knob: size}) for size in (0, 1) for knob in leaders)
        scalars = [knob for knob in leaders if knob[1] is None]
        if scalars:
            yield from (Plan(knobs=dict.fromkeys(scalars, value)) for value in (-2, 0))
            yield from (Plan(knobs={knob: value}) for value in (-1, -5) for knob in scalars)
        if any(each.shape and each.key in self.survey.structural for each in self._parameters):
            # Bounds that are read from an array reach no further than the shortest of the others.
            tiles = (size for size in self._landmarks if size <= _LARGEST_TILE)
            yield from (Plan((Fill.SPIKE,), dict.fromkeys(leaders, size + 4)) for size in tiles)
        for factor, step in ((1, 2), (2, 1), (1, 0), (1, -1)):
            for size, knob in itertools.product(self._landmarks, leaders):
                others = dict.fromkeys(leaders, 1 if size > _LARGEST_TILE else 2)
                knobs = others | {knob: factor * size + step}
                yield Plan(knobs=knobs)
                if step == 2 and size > _LARGEST_TILE:
                    # The last of very many elements rarely decides a maximum, or shows in a sum.
                    yield Plan((Fill.SPIKE,), knobs)

    def _mixtures(self) -> Iterator[Plan]:
        random = self._random
        overlaps = list(itertools.islice(placements.overlapping(self.pair), 100))
        near = [
            size + step for size in self._landmarks if size <= _LARGEST_TILE for step in (-1, 0, 1, size + 1)
        ]
        while True:
            knobs = {
                knob: random.choice(near)
                if near and random.random() < 0.3
                else random.randint(-3 * (knob[1] is None), 9)
                for knob in self._leaders
            }
            arrangement = Arrangement(random.choice(list(Layout)))
            kinds = [*Fill, *[Fill.CORNERS, Fill.MINED, Fill.RANDOM] * 2]
            yield Plan(
                tuple(random.choices(kinds, k=random.choice((1, len(self._parameters) or 1)))),
                self._bounded(knobs),
                random.choice(overlaps) if overlaps and random.random() < 0.3 else arrangement,
                reckless=bool(self.survey.structural) and random.random() < 0.3,
            )

    @cached_property
    def _leaders(self) -> list[Knob]:
        return [group[0] for group in self.ties.groups]

    @cached_property
    def _landmarks(self) -> list[int]:
        """The sizes at which either program may begin to act differently."""
        sizes = dict.fromkeys(
            abs(number) for number in self.survey.integers if 2 <= abs(number) <= _LARGEST_SIZE
        )
        return list(sizes)[:12]

    @cached_property
    def _tile(self) -> int:
        return max((size for size in self._landmarks if size <= _LARGEST_TILE), default=4)

    def _ragged(self) -> dict[Knob, int]:
        """Sizes that fill a tile and leave a remainder."""
        if not self._leaders:
            return {}
        return self._bounded({knob: self._tile + 1 + 2 * (at % 3) for at, knob in enumerate(self._leaders)})

    @cached_property
    def _depth(self) -> int:
        """The most sizes that are multiplied, by a loop nest or by an array."""
        return max([deepest_nest(self.pair.before.body), *(len(each.shape) for each in self._parameters)])

    def _bounded(self, knobs: dict[Knob, int]) -> dict[Knob, int]:
        """Halves the later knobs until a nest of loops over the largest of them is cheap."""
        for knob in itertools.cycle(reversed(list(knobs))):
            if math.prod(max(size, 1) for size in heapq.nlargest(self._depth, knobs.values())) <= _VOLUME:
                break
            knobs[knob] = (knobs[knob] + 1) // 2
        return knobs

    def wish(self, plan: Plan) -> dict[Knob, int]:
        """A value for every knob."""
        usual = {
            knob: size
            for group, size in zip(self.ties.groups, itertools.cycle(_SMALL_SIZES))
            for knob in group
        }
        wished = usual | {knob: value for knob, value in plan.knobs.items() if knob in usual}
        return self.ties.repair(wished, plan.knobs)

    def trial(self, plan: Plan, knobs: Mapping[Knob, int]) -> Trial:
        shapes = {
            each.key: tuple(
                max(knobs[each.key, dimension], 0) if size is None else size
                for dimension, size in enumerate(each.shape)
            )
            for each in self._parameters
        }
        extents = sorted({size for shape in shapes.values() for size in shape if size > 1}) or [1]
        values = {}
        for number, parameter in enumerate(self._parameters):
            key, shape = parameter.key, shapes[parameter.key]
            cells = {
                cell: bits
                for (owner, cell), bits in plan.cells.items()
                if owner == key and _within(cell, shape)
            }
            if key not in self.survey.structural or plan.reckless:
                element = element_of(parameter.variable)
                fill = plan.fills[min(number, len(plan.fills) - 1)]
                mined = self.survey.mined(element) if fill is Fill.MINED else ()
                rule = fills.rule(fill, element, self._random, mined)
                cells = fills.exceptions(fill, element, shape) | cells
            elif parameter.passing is Passing.SCALAR:
                rule, cells = fills.constant(0), {(): _wrapped(knobs[key, None], parameter)}
            else:
                rule = self._subscripts(extents, cautious=plan.fills == (Fill.RANDOM,))
                if plan.fills == (Fill.SPIKE,) and all(shape):
                    rule = fills.constant(extents[0] - 1)
                    cells = {(0,) * len(shape): 0} | cells
            values[key] = Generated(shape, rule, cells)
        inputs = Inputs(values, placements.place(self.pair, shapes, plan.arrangement), self._world(plan))
        return Trial(inputs, plan.arrangement, _RECKLESS_STEPS if plan.reckless else None)

    def _subscripts(self, extents: Sequence[int], *, cautious: bool) -> Rule:
        random = self._random
        bound = extents[0] if cautious else random.choice((1, 2, extents[0], *extents[:4], extents[-1]))
        if not cautious and random.random() < 0.3:
            return fills.counting(0, bound)
        return Rule(Pattern.INTEGERS, random.getrandbits(32), 0, bound - 1)

    def _world(self, plan: Plan) -> World:
        random = self._random
        if plan == Plan():
            return World(_WORLD_RULES[0])
        rule = replace(random.choice(_WORLD_RULES), seed=random.getrandbits(32))
        return World(rule, size=random.choice((1, 2, 3, 5)), writes=random.random() < 0.8)


def knobs_of(lead: Lead) -> dict[Knob, int]:
    knobs: dict[Knob, int] = {knob: size for knob, size in lead.sizes.items() if 0 <= size < SIZE_LIMIT}
    return knobs | {(key, None): value for (key, cell), value in lead.values.items() if not cell}


def _wrapped(value: int, parameter: Parameter) -> int:
    kind = parameter.variable.type
    assert isinstance(kind, Int)
    return kind.wrap(value)


def _within(cell: Cell, shape: tuple[int, ...]) -> bool:
    return len(cell) == len(shape) and all(0 <= index < size for index, size in zip(cell, shape, strict=True))


def _interleaved(*sources: Iterable[Plan]) -> Iterator[Plan]:
    return (plan for batch in itertools.zip_longest(*sources) for plan in batch if plan is not None)
