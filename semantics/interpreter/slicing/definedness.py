"""Decides by intervals whether a flat function faults in any iteration, without running it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from semantics.core.expressions import Expr, Term, Var, combine, substitute, variables
from semantics.core.program import Allocate, Load, Loop, Require, Store
from semantics.interpreter.machine import name_of, worded
from semantics.interpreter.outcome import Failure
from semantics.interpreter.slicing.flatten import Flat
from semantics.interpreter.slicing.intervals import Box, Interval, Sum, as_sum, bounds
from semantics.interpreter.slicing.shapes import linearised
from semantics.interpreter.slicing.sites import Site, conjuncts, sites
from semantics.interpreter.views import row_major

_MOST_BOXES = 600


@dataclass(frozen=True, slots=True)
class Definedness:
    fault: Failure | None = None
    doubt: str | None = None


def examine(flat: Flat, check_budget: Callable[[], None]) -> Definedness:
    doubts = list(flat.doubts)
    for site in sites(flat.statements):
        check_budget()
        statement = site.statement
        if isinstance(statement, Loop):
            doubts += _possible_races(flat, site, statement)
        elif isinstance(statement, Require):
            box = {each: flat.counters[each] for each in site.counters}
            for condition in conjuncts(statement.condition):
                if _holds_by_parts(condition, site, box):
                    continue
                settled, point = _search(condition, site, box)
                if point is not None:
                    return Definedness(fault=_failure(flat, site, statement, point))
                if not settled:
                    doubts.append(f"{statement.origin} may fault ({statement.fault})")
    return Definedness(doubt=doubts[0] if doubts else None)


def _holds_by_parts(condition: Expr, site: Site, box: Box) -> bool:
    """One side of an `or` has fewer counters than both, and so takes fewer boxes."""
    if isinstance(condition, Term) and condition.operator == "or":
        return any(_holds_by_parts(side, site, box) for side in (condition.left, condition.right))
    return all(_search(part, site, box) == (True, None) for part in conjuncts(condition))


def _search(condition: Expr, site: Site, whole: Box) -> tuple[bool, dict[Var, int] | None]:
    """Bisects the iterations until the condition holds in each part, or fails at a point that is run."""
    pending, settled = [whole], True
    own = set(variables(condition))
    guarding = {each for guard in site.guards for each in variables(guard)}
    for _ in range(_MOST_BOXES):
        if not pending:
            return settled, None
        box = pending.pop()
        truth = bounds(condition, box)
        if truth.low or not site.may_run(box) or _follows_from_guard(condition, site.guards, box):
            continue
        point = {counter: interval.low for counter, interval in box.items()}
        if substitute(condition, point) == 0 and all(substitute(each, point) == 1 for each in site.guards):
            return True, point
        wide = [counter for counter, (low, high) in box.items() if low < high]
        candidates = [each for each in wide if each in own and truth.high] + [
            each for each in wide if each in guarding
        ]
        if not candidates:
            settled = False
            continue
        low, high = box[candidates[0]]
        halves = Interval((low + high) // 2 + 1, high), Interval(low, (low + high) // 2)
        pending += [{**box, candidates[0]: half} for half in halves]
    return False, None


def _follows_from_guard(condition: Expr, guards: Sequence[Expr], box: Box) -> bool:
    """Whether some guard is the condition, or an inequality that never has more slack than it."""

    def slack(inequality: Expr) -> Sum | None:
        is_inequality = isinstance(inequality, Term) and inequality.operator == "<="
        return as_sum(inequality.right - inequality.left, box) if is_inequality else None  # type: ignore[union-attr]

    mine = slack(condition)
    others = () if mine is None else filter(None, map(slack, guards))
    return condition in guards or any(mine and mine.plus(other, -1).bounds().low >= 0 for other in others)


def _failure(flat: Flat, site: Site, statement: Require, point: dict[Var, int]) -> Failure:
    def value(expression: Expr) -> object:
        found = substitute(expression, point)
        return found if isinstance(found, int) else "?"

    named = [flat.loop_values[each] for each in site.counters if each in flat.loop_values]
    values = [(name, substitute(expression, point)) for name, expression in named]
    iteration = tuple((name, found) for name, found in values if isinstance(found, int))
    return Failure(statement.fault, statement.origin, worded(statement, value), iteration)


def _possible_races(flat: Flat, site: Site, loop: Loop) -> Iterator[str]:
    counters = [axis.variable for axis in loop.axes if axis.parallel and flat.counters[axis.variable].high]
    if not counters:
        return
    inside = [each.statement for each in sites(loop.body.statements)]
    private = {each.result for each in inside if isinstance(each, Allocate)}
    shared = {each.array for each in inside if isinstance(each, Store)} - private
    cells: dict[Var, list[tuple[Expr, ...]]] = defaultdict(list)
    for each in inside:
        if isinstance(each, Load | Store) and each.array in shared:
            position = linearised(each.index, row_major(flat.allocations[each.array].sizes))
            cells[each.array].append((*each.index, _without_remainders(position)))
    for array, accesses in cells.items():
        columns = [[as_sum(each, flat.counters) for each in column] for column in zip(*accesses, strict=True)]
        outer = set(site.counters)
        if not all(any(_separates(column, counter, outer) for column in columns) for counter in counters):
            yield f"iterations of {loop.origin} may race on {name_of(array)}"


def _separates(subscripts: Sequence[Sum], counter: Var, outer: set[Var]) -> bool:
    """Whether the counter moves all these subscripts alike, and further than all else moves them apart."""
    fixed_parts, spreads = [], []
    for subscript in subscripts:
        fixed = {
            a: each for a, each in subscript.atoms.items() if a is counter or outer.issuperset(variables(a))
        }
        fixed_parts.append(fixed)
        spreads.append(subscript.plus(Sum(0, fixed), -1).bounds())
    low, high = reduce(Interval.hull, spreads)
    step = fixed_parts[0].get(counter, (0,))[0]
    return all(each == fixed_parts[0] for each in fixed_parts) and high - low < abs(step)


def _without_remainders(expression: Expr) -> Expr:
    """Lets the quotient and remainder that a collapsed view introduces cancel again."""
    if not isinstance(expression, Term):
        return expression
    left, right = _without_remainders(expression.left), _without_remainders(expression.right)
    if expression.operator == "mod" and isinstance(right, int) and right > 0:
        return left - left // right * right
    return combine(expression.operator, left, right)
