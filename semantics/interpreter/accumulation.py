"""Loops that only fold one term per iteration into a scalar or a cell.

Their terms can be computed all at once, and then combined in order by numpy.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semantics.core.expressions import Var, variables
from semantics.core.primitives import POISON_FLAGS
from semantics.core.program import Apply, Block, Constant, Let, Load, Loop, Require, Store
from semantics.core.traversal import operands, results
from semantics.core.types import Array
from semantics.interpreter.floats import NATIVE
from semantics.interpreter.primitives import Masked, Meaning, either

_IN_ORDER = {"addf": np.add, "mulf": np.multiply}
_IN_ANY_ORDER = frozenset(
    {"addi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui", "maximumf", "minimumf"}
)


@dataclass(frozen=True, slots=True)
class Accumulation:
    terms: Block
    """The rest of the body, which writes nothing. Its result is the term."""
    combine: Apply
    store: Store | None
    """Of the cell, which is also the one loaded. `None` where the total is the loop's one carried value."""


def recognise(loop: Loop) -> Accumulation | None:
    body = loop.body.statements
    stores = [each for each in body if isinstance(each, Store)]
    if len(stores) + len(loop.carried) != 1:
        return None
    if not all(isinstance(each, Apply | Constant | Let | Load | Require | Store) for each in body):
        return None
    definitions = {result: each for each in body for result in results(each)}
    store = stores[0] if stores else None
    if any(isinstance(each.type, Array) for each in definitions):
        return None
    combine = definitions.get(store.value if store else loop.body.results[0])
    if not isinstance(combine, Apply) or not _folds(combine):
        return None
    if store and not definitions.keys().isdisjoint(subscript_variables(store)):
        return None
    uses = Counter([*loop.body.results, *(used for each in body for used in operands(each))])
    for total, term in (combine.operands, combine.operands[::-1]):
        load = definitions.get(total)
        reloads = store and isinstance(load, Load) and (load.array, load.index) == (store.array, store.index)
        if (reloads or total in loop.carried) and uses[total] == uses[combine.result] == 1:
            rest = tuple(each for each in body if each not in (load, combine, store))
            return Accumulation(Block(rest, (term,)), combine, store)
    return None


def subscript_variables(store: Store) -> set[Var]:
    return {each for subscript in store.index for each in variables(subscript)}


def _folds(combine: Apply) -> bool:
    ordered = combine.primitive in _IN_ORDER and combine.result.type in NATIVE
    return (ordered or combine.primitive in _IN_ANY_ORDER) and not combine.flags & POISON_FLAGS


def folded(
    combine: Apply, meaning: Meaning, total: Masked, terms: Masked, shape: tuple[int, ...], axis: int
) -> Masked:
    """Folds `terms`, which broadcast to `shape`, along an axis into `total`, which does not vary along it."""
    first = np.broadcast_to(total[0], (*shape[:axis], 1, *shape[axis + 1 :]))
    row: NDArray[Any] = np.concatenate([first, np.broadcast_to(terms[0], shape)], axis)
    if combine.primitive in _IN_ORDER:
        row = _IN_ORDER[combine.primitive].accumulate(row, axis).take([-1], axis)
    while (length := row.shape[axis]) > 1:
        left, right, odd = np.split(row, [length // 2, length // 2 * 2], axis)
        row = np.concatenate([meaning.array(left, right)[0], odd], axis)
    spoiled = None if terms[1] is None else np.broadcast_to(terms[1], shape).any(axis, keepdims=True)
    return row, either(total[1], None if spoiled is None else np.asarray(spoiled))
