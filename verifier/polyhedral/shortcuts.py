"""Skips the iterations in which a value is only passed along."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import islpy as isl

from verifier.polyhedral.graph import Node, Source, merged
from verifier.polyhedral.relations import IN, OUT, identity, union_of_sets


def skip_cycle(step: isl.Map, exits: Sequence[tuple[Node, isl.Map]]) -> Source | None:
    """Where `step` is defined a value is its own at that earlier instance; elsewhere it is one of `exits`.

    The function from an instance to the end of its chain is guessed and then checked: since chains are
    finite, only the right one is the identity at the ends and unchanged by a step.
    """
    if not exits:
        return None
    ends = identity(union_of_sets(function.domain() for _, function in exits).coalesce())
    for guess in _guesses(step, ends.domain()):
        reach = ends.union(guess)
        if guess.is_equal(step.apply_range(reach)):
            return merged((node, reach.apply_range(function)) for node, function in exits)
    return None


def _guesses(step: isl.Map, ends: isl.Set) -> Iterator[isl.Map]:
    yield step.intersect_range(ends)
    kept = [at for at in range(step.dim(IN)) if step.is_subset(step.equate(IN, at, OUT, at))]
    earlier = step.domain().lex_gt_set(ends)
    for at in kept:
        earlier = earlier.equate(IN, at, OUT, at)
    yield earlier.intersect(step.affine_hull().remove_divs().to_map()).lexmax().coalesce()
    yield earlier.lexmax().coalesce()
    yield step.transitive_closure()[0].intersect_range(ends).lexmax().coalesce()
