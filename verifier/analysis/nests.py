"""Which changes to loops keep every pair of conflicting accesses in its order.

The tests are the classic ones (Allen and Kennedy's for parallel loops, interchange and fusion; Wolf and
Lam's full permutability for tiling), applied to exact relations instead of direction vectors.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, pairwise

import islpy as isl

from semantics.core.expressions import Var
from semantics.core.program import Block, Loop
from semantics.core.traversal import operands, results, walk
from semantics.core.types import Array
from verifier.analysis.accesses import Accesses, Conflict, Touch, carried_by, variable_names
from verifier.analysis.model import Answer, Fusion, Interchange, LoopAnswer, Nest
from verifier.analysis.modelling import op_of
from verifier.polyhedral.relations import IN, OUT, agreeing, pairs, union
from verifier.polyhedral.scopes import Scope, Site

_EXPLICIT = ("scf.", "affine.", "cf.")
_STRUCTURED = ("linalg.", "tensor.")

Band = list[Site]
"""Perfectly nested loop statements, outermost first."""
Conflicts = Callable[[bool], Sequence[Conflict]]
"""Gives those that need arguments to overlap, or the others."""
Broken = Callable[[isl.Map], isl.Map]
"""Keeps the pairs whose order a change would lose."""


def _reversed_by(outer: int, levels: Sequence[int], relation: isl.Map) -> isl.Map:
    """The pairs that run backwards when the loops below the first `outer` are nested as in `levels`."""
    relation, parts = agreeing(relation, outer), []
    for level in levels:
        parts.append(relation.order_gt(IN, level, OUT, level))
        relation = relation.equate(IN, level, OUT, level)
    return union(parts)


def _backward(levels: range, relation: isl.Map) -> isl.Map:
    relation = agreeing(relation, levels.start)
    return union(relation.order_gt(IN, level, OUT, level) for level in levels)


def _levels(band: Band) -> range:
    return range(band[0].scope.depth, band[-1].inner[0].depth)


class Nests:
    def __init__(self, accesses: Accesses, *, no_alias: bool) -> None:
        self._accesses = accesses
        self._model = accesses.model
        self._no_alias = no_alias
        self._bands: list[Band] = []
        nested: set[Site] = set()
        for site in self._model.structure.sites:
            if site not in nested and self._is_loop(site, _EXPLICIT + _STRUCTURED):
                self._bands.append(self._band(site))
                nested.update(self._bands[-1])

    def _is_loop(self, site: Site, dialects: tuple[str, ...]) -> bool:
        """The loops that the model makes of copies and events are not the program's."""
        if not isinstance(site.statement, Loop) or not site.statement.origin.op.startswith(dialects):
            return False
        return self._model.program.in_bounds.isdisjoint(site.statement.body.statements)

    def _band(self, site: Site) -> Band:
        band = [site]
        while self._is_loop(band[-1], _EXPLICIT):
            sites = band[-1].inner[0].sites
            busy = [each for each in sites if self._accesses.within(each) or isinstance(each.statement, Loop)]
            if len(busy) != 1 or not self._is_loop(busy[0], _EXPLICIT):
                break
            band += busy
        return band

    def nests(self) -> tuple[Nest, ...]:
        return tuple(map(self._nest, self._bands))

    def _nest(self, band: Band) -> Nest:
        levels, touches = _levels(band), self._accesses.within(band[0])
        names = variable_names(band[-1].inner[0])
        ops = {at: op_of(site.statement.origin) for site in band for at in _levels([site])}

        @cache
        def conflicts(overlap: bool) -> list[Conflict]:
            """Only the pairs that one of the nest's own loops carries can change their order."""
            found = list(self._accesses.conflicts(touches, touches, overlap=overlap))
            found += () if overlap else self._recurrences(band)
            return [
                each
                for each in found
                if not agreeing(each.relation, levels.start).is_subset(agreeing(each.relation, levels.stop))
            ]

        loops = tuple(
            LoopAnswer(names[at], ops[at], self._answer(conflicts, partial(carried_by, at))) for at in levels
        )
        tiling = self._answer(conflicts, partial(_backward, levels))
        interchanges = []
        for outer, inner in combinations(levels, 2):
            order = [{outer: inner, inner: outer}.get(at, at) for at in levels]
            # Loops that can be tiled can be nested in any order.
            free = tiling == Answer(True)
            answer = tiling if free else self._answer(conflicts, partial(_reversed_by, levels.start, order))
            interchanges.append(Interchange(names[outer], names[inner], answer))
        return Nest(ops[levels.start], loops, tuple(interchanges), tiling)

    def _recurrences(self, band: Band) -> Iterator[Conflict]:
        """A value that a loop carries is like one cell that all its iterations read and write."""
        body = band[-1].inner[0]
        for site in band:
            loop = site.statement
            assert isinstance(loop, Loop)
            for carried, initial, passed in zip(loop.carried, loop.initial, loop.body.results, strict=True):
                if passed is not carried and not self._is_same_array(carried, initial):
                    points = self._accesses.points(body)
                    order = agreeing(points.lex_lt_set(points), site.scope.depth)
                    yield self._through_value(carried, (site, body), (site, body), order)

    def _is_same_array(self, one: Var, other: Var) -> bool:
        return isinstance(one.type, Array) and self._model.places.same_view(one, other)

    def _through_value(
        self, value: Var, first: tuple[Site, Scope], second: tuple[Site, Scope], relation: isl.Map
    ) -> Conflict:
        def end(loop: Site, body: Scope, *, writes: bool) -> Touch:
            cells = isl.Map.from_domain(self._accesses.points(body))
            name, certain = value.name or "a carried value", not self._model.domains.of(body).guards
            site = Site(loop.statement, body, 0, loop.order)
            return Touch(site, "writes" if writes else "reads", name, cells, certain)

        return Conflict(end(*first, writes=True), end(*second, writes=False), relation)

    def fusions(self) -> tuple[Fusion, ...]:
        siblings: dict[Scope, list[Band]] = {}
        for band in self._bands:
            siblings.setdefault(band[0].scope, []).append(band)
        found = (self._fusion(*couple) for bands in siblings.values() for couple in pairwise(bands))
        return tuple(sorted(filter(None, found), key=lambda each: each.producer.line))

    def _fusion(self, producer: Band, consumer: Band) -> Fusion | None:
        """What stands between the two has to move in front of the producer; a free moves behind."""
        accesses, outer = self._accesses, producer[0].scope.depth
        made, used = accesses.within(producer[0]), accesses.within(consumer[0])
        between = producer[0].scope.sites[producer[0].position + 1 : consumer[0].position]
        moved = [touch for site in between for touch in accesses.within(site) if touch.action != "frees"]

        def in_one_run(found: Iterable[Conflict]) -> list[Conflict]:
            return [each for each in found if accesses.is_possible(agreeing(each.relation, outer))]

        @cache
        def conflicts(overlap: bool) -> list[Conflict]:
            found = in_one_run(accesses.conflicts(made, used, overlap=overlap))
            return found if overlap else [*found, *self._handed_over(producer, between, consumer)]

        if not any(
            each.first.action == "writes" and each.second.action == "reads" for each in conflicts(False)
        ):
            return None
        in_the_way = {
            each: in_one_run(accesses.conflicts(made, moved, overlap=each)) for each in (False, True)
        }
        if in_the_way[False]:
            return None
        clear = self._answer(in_the_way.__getitem__, lambda relation: agreeing(relation, outer))
        most = min(len(_levels(producer)), len(_levels(consumer)))
        ops = op_of(producer[0].statement.origin), op_of(consumer[0].statement.origin)
        best = clear
        for depth in range(most):
            answer = self._answer(conflicts, partial(_reversed_by, outer, range(outer, outer + depth + 1)))
            answer = clear if answer == Answer(True) else answer
            if not answer.legal:
                return Fusion(*ops, best, depth, answer) if depth else Fusion(*ops, answer, 0)
            best = answer
        return Fusion(*ops, best, most)

    def _handed_over(self, producer: Band, between: list[Site], consumer: Band) -> Iterator[Conflict]:
        """A result of the producer exists only once all its iterations are done."""
        loop = producer[0].statement
        assert isinstance(loop, Loop)
        sources = {
            result: result
            for result, initial in zip(loop.results, loop.initial, strict=True)
            if not self._is_same_array(result, initial)
        }
        for site in (*between, consumer[0]) if sources else ():
            inputs = (each for inner in walk(Block((site.statement,))) for each in operands(inner))
            if (source := next((sources[each] for each in inputs if each in sources), None)) is None:
                continue
            sources.update(dict.fromkeys(results(site.statement), source))
            if site is consumer[0] or self._accesses.within(site):
                ends = [(band[0], band[-1].inner[0]) for band in (producer, consumer)]
                every = pairs(*(self._accesses.points(body) for _, body in ends))
                yield self._through_value(source, ends[0], ends[1], every)
                return

    def _answer(self, conflicts: Conflicts, broken: Broken) -> Answer:
        """A refusal that is certain is preferred to one that rests on data, and that to one on overlap."""
        accesses = self._accesses
        for overlap in (False, True):
            best: tuple[Conflict, isl.Map, bool] | None = None
            for conflict in conflicts(overlap):
                if (best is None or conflict.certain) and accesses.is_possible(
                    part := broken(conflict.relation)
                ):
                    best = conflict, part, accesses.is_exact(conflict, part)
                    if best[2] or overlap:
                        break
            if best and overlap and self._no_alias:
                return Answer(True, rests_on_no_alias=True)
            if best:
                return Answer(False, accesses.witness(best[0], best[1]), not best[2], overlap)
        return Answer(True)
