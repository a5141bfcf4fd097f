"""Direct dependences: those with no other write to the cell in between.

The last writer before a read gives the flow dependence, and before a write the output dependence. A read
is the source of an anti dependence to each later write whose last writer does not come after the read.
Where a write may or may not happen it hides nothing, so all the conflicts are listed, as approximate.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import islpy as isl

from semantics.core.program import Allocate, Storage
from verifier.analysis.accesses import Accesses, Conflict, Touch, variable_names
from verifier.analysis.model import Dependence, Kind
from verifier.analysis.modelling import op_of
from verifier.polyhedral.domains import common_depth
from verifier.polyhedral.relations import IN, OUT, PARAM, outer_domain, outer_range
from verifier.polyhedral.scopes import Allocation

_ISL_KEYWORDS = re.compile(
    r"(?i)exists|and|or|implies|not|infty|infinity|nan|min|max|rat|true|false|mod|(floor|ceil)d?"
)


def dependences(accesses: Accesses, *, no_alias: bool) -> tuple[Dependence, ...]:
    found = [each for allocation in accesses.of for each in _within(accesses, allocation)]
    if not no_alias:
        arguments = [touch for touch in accesses.arguments() if touch.action != "frees"]
        found += accesses.conflicts(arguments, arguments, overlap=True)
    found.sort(key=lambda each: (each.first.site.order, each.second.site.order))
    return tuple(dict.fromkeys(_described(accesses, each) for each in found))


def _within(accesses: Accesses, allocation: Allocation) -> Iterator[Conflict]:
    touches = [touch for touch in accesses.of[allocation] if touch.action != "frees"]
    writes = [touch for touch in touches if touch.action == "writes"]
    reads = [touch for touch in touches if touch.action == "reads"]
    flow_only = _holds_values(allocation)
    if not all(touch.certain for touch in writes):
        firsts, seconds = (writes, reads) if flow_only else (touches, touches)
        for each in accesses.conflicts(firsts, seconds, overlap=False):
            first = each.first
            doubtful = Touch(first.site, first.action, first.buffer, first.cells, False, allocation)
            yield Conflict(doubtful, each.second, each.relation)
        return
    for read in reads if writes else ():
        yield from _last_writers(accesses, read, writes)[0]
    for write in () if flow_only else writes:
        outputs, complete = _last_writers(accesses, write, writes)
        yield from outputs
        for read in reads:
            # In a buffer that is reused many times, this settles most reads without asking isl.
            hidden = complete and all(_always_precedes(read, each.first) for each in outputs)
            if not hidden and (anti := _anti(accesses, read, write, outputs)):
                yield anti


def _always_precedes(first: Touch, second: Touch) -> bool:
    assert first.allocation
    in_one_run = common_depth(first.site, second.site) <= first.allocation.shared_depth
    return in_one_run and first.site.order < second.site.order


def _holds_values(allocation: Allocation) -> bool:
    """A tensor or a vector is never overwritten, whatever the model does with its storage."""
    made = allocation.site.statement if allocation.site else None
    is_buffer = made is not None and made.origin.op.endswith(("to_buffer", "to_memref", "buffer_cast"))
    return isinstance(made, Allocate) and made.storage is Storage.VALUE and not is_buffer


def _last_writers(accesses: Accesses, touch: Touch, writes: list[Touch]) -> tuple[list[Conflict], bool]:
    """Also says whether every instance has one."""
    model, site = accesses.model, touch.site
    assert touch.allocation
    cells = model.places.access(site).cells[touch.allocation]
    relations: dict[Touch, isl.Map] = {}
    sources = {each.site: each for each in writes}
    writers, unwritten = model.dataflow.last_writers(touch.allocation, cells, site.scope, site.position)
    for write, found in writers:
        source, relation = sources[write.site], outer_domain(found, site.scope.depth).reverse()
        relations[source] = relations[source].union(relation) if source in relations else relation
    conflicts = [
        Conflict(source, touch, accesses.in_values(relation, source.site, site))
        for source, relation in relations.items()
        if accesses.is_possible(relation)
    ]
    return conflicts, unwritten is None


def _anti(accesses: Accesses, read: Touch, write: Touch, outputs: list[Conflict]) -> Conflict | None:
    if (conflict := accesses.conflict(read, write)) is None:
        return None
    relation = conflict.relation
    for output in outputs:
        if earlier := accesses.conflict(read, output.first):
            relation = relation.subtract(earlier.relation.apply_range(output.relation))
    return Conflict(read, write, relation) if accesses.is_possible(relation) else None


def _described(accesses: Accesses, conflict: Conflict) -> Dependence:
    first, second = conflict.first, conflict.second
    relation = conflict.relation.detect_equalities().coalesce()
    return Dependence(
        Kind.ANTI if first.action == "reads" else Kind.FLOW if second.action == "reads" else Kind.OUTPUT,
        op_of(first.site.statement.origin),
        op_of(second.site.statement.origin),
        first.buffer,
        _text(relation.gist_params(accesses.model.context.hull), first, second),
        _distance(relation, common_depth(first.site, second.site)),
        conflict.needs_overlap or not accesses.is_exact(conflict, relation),
        second.buffer if conflict.needs_overlap else None,
    )


def _distance(relation: isl.Map, depth: int) -> tuple[int | None, ...]:
    if not depth:
        return ()
    deltas = outer_range(outer_domain(relation, depth), depth).deltas()
    bounds = [(deltas.dim_min_val(at), deltas.dim_max_val(at)) for at in range(depth)]
    return tuple(low.to_python() if low.is_int() and low.eq(high) else None for low, high in bounds)


def _text(relation: isl.Map, first: Touch, second: Touch) -> str:
    """isl can read it back. A statement is named after its line."""
    relation = relation.drop_unused_params()
    for at, name in enumerate(relation.get_var_names(PARAM)):
        relation = relation.set_dim_name(PARAM, at, _identifier(str(name)))
    for side, touch in ((IN, first), (OUT, second)):
        for at, name in enumerate(variable_names(touch.site.scope)):
            relation = relation.set_dim_name(side, at, _identifier(name))
        relation = relation.set_tuple_name(side, f"L{touch.site.statement.origin.line}")
    return str(relation)


def _identifier(name: str) -> str:
    word = "_".join(re.findall(r"[A-Za-z0-9_]+", name.replace("*", "times")))
    return word if word[:1].isalpha() and not _ISL_KEYWORDS.fullmatch(word) else f"v{word}"
