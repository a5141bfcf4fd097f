"""What an open obligation tells the user and the search for a counterexample."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import pairwise

import islpy as isl

from semantics.core.numbers import float_value
from semantics.core.program import Loop
from semantics.core.types import Float
from verifier.lead import Cell, Lead
from verifier.polyhedral import forms
from verifier.polyhedral.context import Content, Context, Sample, Size
from verifier.polyhedral.elementary import EVENTS
from verifier.polyhedral.graph import Input, Literal, Node, Operation, Piece, Poison, follow
from verifier.polyhedral.memory_safety import Hazard
from verifier.polyhedral.model import Model
from verifier.polyhedral.relations import (
    IN,
    OUT,
    SET,
    agreeing,
    deepened,
    disagreeing,
    flattened,
    identity,
    union,
)
from verifier.polyhedral.safety import Check
from verifier.polyhedral.writes import Placement
from verifier.proof.claims import Claim, Setting
from verifier.proof.matching import OpenGoal
from verifier.proof.rules import equal_indices
from verifier.verdict import Gap


def _lead(sample: Sample) -> Lead:
    return Lead(
        {
            (each.key, each.dimension): value
            for each, value in sample.values.items()
            if isinstance(each, Size)
        },
        {(each.key, each.cell): value for each, value in sample.values.items() if isinstance(each, Content)},
    )


def nearest_defined(context: Context, wish: Lead) -> Lead | None:
    wishes: dict[Hashable, int] = {Size(*place): value for place, value in wish.sizes.items()}
    wishes.update({Content(*place): value for place, value in wish.values.items()})
    sample = context.sample(context.convert.set(forms.TRUE, 0), wishes)
    return _lead(sample) if sample else None


def _in_words(condition: forms.Condition, everywhere: str | None) -> str | None:
    text = str(condition)
    return everywhere if condition == forms.TRUE else text if len(text) < 300 else None


def hazard_leads(after: Model, hazard: Hazard) -> Iterator[Lead]:
    context = after.context
    if (sample := context.sample(hazard.instances)) is None:
        return
    sizes = isl.Set.from_params(hazard.instances.params())
    affected = _in_words(context.describe_within(sizes, context.convert.set(forms.TRUE, 0), []), None)
    lead = replace(_lead(sample), line=hazard.site.statement.origin.line, affected=affected)
    yield replace(lead, iteration=_iteration(after, hazard, sample))


def _iteration(after: Model, hazard: Hazard, sample: Sample) -> tuple[int, ...] | None:
    loops = [scope.owner for scope in hazard.site.scope.ancestry() if scope.owner in after.program.loops]
    variables = [axis.variable for loop in loops[::-1] if isinstance(loop, Loop) for axis in loop.axes]
    if len(sample.point) < hazard.site.scope.depth:
        return None
    return tuple(after.domains.loop_variables[each].at(sample.point, sample.symbols) for each in variables)


def hazard_gap(hazard: Hazard | Check) -> Gap:
    origin = hazard.site.statement.origin
    message = f"could not rule out undefined behaviour ({hazard.fault}) in {origin}"
    return Gap("unproved", message, "after", origin.op, origin.line)


def goal_gap(goal: OpenGoal) -> Gap:
    origins = [claim.after.origin for claim in goal.path if claim.after.origin is not None]
    established = ("after has no out-of-bounds access, race or use after free at affine positions",)
    matched = tuple(f"{key} is preserved" for key in goal.done if key != EVENTS)
    message = f"{goal.key} could not be matched"
    if goal.path:
        message += f": before has {_named(goal.path[0].before)} where after has {_named(goal.path[0].after)}"
    if not origins:
        return Gap("unproved", message, established=established + matched)
    return Gap("unproved", message, "after", origins[0].op, origins[0].line, established + matched)


def _named(node: Node) -> str:
    match node:
        case Input(key=str() as key):
            return f"the value of {key}" if not node.depth else f"an element of {key}"
        case Input(key=Placement(keys)):
            return f"an access to {keys[0]}, which may overlap another argument"
        case Input():
            return "an element of a constant"
        case Literal(kind, bits=bits):
            return f"the constant {float_value(kind, bits) if isinstance(kind, Float) else bits}"
        case Poison():
            return "an uninitialised value"
        case Operation(primitive="load"):
            return "a load from an argument that may overlap another"
    return str(node.origin or "a value that a loop passes along")


def goal_leads(setting: Setting, goal: OpenGoal) -> Iterator[Lead]:
    if not goal.path:
        return
    context, path = setting.context, goal.path
    for start in reversed(range(1, len(path))):
        # Two index computations differ as wholes, wherever their structure first parts.
        if equal_indices(setting, path[start]) is not None:
            path = path[start:]
            break
    wrong = _wrong_pairs(setting, path[0])
    lines = [claim.after.origin.line for claim in goal.path if claim.after.origin]
    overlap = _overlap(context, goal.path)
    cells, exact = _traced_to_output(setting, path, wrong)
    for points in (cells, flattened(wrong)):
        if points is None or (sample := context.sample(points)) is None:
            continue
        lead = replace(_lead(sample), line=next(iter(lines), None), overlap=overlap)
        if points is cells and goal.key != EVENTS:
            affected = _affected(context, goal, cells) if exact else None
            lead = replace(lead, focus=(goal.key, sample.point), affected=affected)
        yield lead


def _wrong_pairs(setting: Setting, claim: Claim) -> isl.Map:
    before, after = claim.nodes
    if isinstance(before, Input) and isinstance(after, Input) and before.key == after.key:
        return union([isl.Map.empty(claim.relation.get_space()), *disagreeing(claim.relation, before.depth)])
    equal = equal_indices(setting, claim)
    return claim.relation if equal is None else claim.relation.subtract(equal)


def _overlap(context: Context, path: list[Claim]) -> tuple[tuple[str, Cell], tuple[str, Cell]] | None:
    """Two cells whose overlap the failed claims were about."""
    for claim in path:
        for node, instances in zip(
            claim.nodes, (claim.relation.domain(), claim.relation.range()), strict=True
        ):
            if isinstance(node, Operation) and node.primitive == "overlay":
                seen, span = node.operands[0].source[0][0], node.operands[-1].span
                assert isinstance(seen, Input) and isinstance(seen.key, Placement) and span is not None
                if sample := context.sample(span.intersect(deepened(instances, span.dim(SET)))):
                    cell, other = (
                        sample.point[node.depth - seen.depth : node.depth],
                        sample.point[node.depth :],
                    )
                    return (seen.key.keys[1], other), (seen.key.keys[0], cell)
    return None


def _traced_to_output(setting: Setting, path: list[Claim], wrong: isl.Map) -> tuple[isl.Set | None, bool]:
    """Cells of the output that depend on the wrong pairs, and whether they are all such cells."""
    exact = True
    for claim, parent in pairwise(path):
        if claim.via is None:
            return None, False
        left, right = (_function(piece, node) for piece, node in zip(claim.via, parent.nodes, strict=True))
        lifted = left.apply_range(wrong).apply_range(right.reverse())
        if parent is path[-1] and left.dim(IN) == right.dim(IN):
            return agreeing(lifted, left.dim(IN)).domain().coalesce(), exact
        if (lifted.dim(IN), lifted.dim(OUT)) != (parent.before.depth, parent.after.depth):
            wrong, exact = parent.relation, False
        elif setting.is_void(wrong := lifted.intersect(parent.relation).coalesce()):
            wrong, exact = _alike(setting, parent.relation, lifted), False
    return None, False


def _function(piece: Piece, consumer: Node) -> isl.Map:
    depth = max(consumer.depth, piece[0].depth if piece[1] is None else piece[1].dim(IN))
    return follow(identity(deepened(consumer.domain, depth)), piece)


def _alike(setting: Setting, relation: isl.Map, model: isl.Map) -> isl.Map:
    """The pairs of `relation` that share what they can with one of `model`: the end of its reduction."""
    relation = relation.intersect_params(model.params())
    sample = setting.context.sample(model.domain())
    for position, value in enumerate(sample.point if sample else ()):
        if not setting.is_void(fixed := relation.fix_val(IN, position, value)):
            relation = fixed
    return relation


def _affected(context: Context, goal: OpenGoal, cells: isl.Set) -> str | None:
    output = goal.path[-1].before
    span = output.operands[-1].span if isinstance(output, Operation) else None
    if span is None or span.dim(SET) != cells.dim(SET):
        return None
    names = [chr(ord("i") + at) for at in range(span.dim(SET))]
    words = _in_words(context.describe_within(cells, span, names), None)
    return words and f"{goal.key}[{', '.join(names)}] where {words}"
