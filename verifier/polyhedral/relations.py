"""isl idioms, under names from the problem. All sets and maps have flat, unnamed tuples."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce

import islpy as isl
from islpy import dim_type

IN, OUT, SET, PARAM = dim_type.in_, dim_type.out, dim_type.set, dim_type.param


def identity(domain: isl.Set) -> isl.Map:
    return isl.Map.identity(domain.get_space().map_from_set()).intersect_domain(domain)


def outer_range(relation: isl.Map, depth: int) -> isl.Map:
    """Keeps the first `depth` dimensions of the range."""
    extra = relation.dim(OUT) - depth
    return relation.project_out(OUT, depth, extra) if extra else relation


def outer_domain(relation: isl.Map, depth: int) -> isl.Map:
    extra = relation.dim(IN) - depth
    return relation.project_out(IN, depth, extra) if extra else relation


def deepened(points: isl.Set, depth: int) -> isl.Set:
    """Adds unconstrained dimensions up to `depth`."""
    extra = depth - points.dim(SET)
    return points.add_dims(SET, extra) if extra else points


def deepened_domain(relation: isl.Map, depth: int) -> isl.Map:
    extra = depth - relation.dim(IN)
    return relation.add_dims(IN, extra) if extra else relation


def agreeing(relation: isl.Map, count: int, start: int = 0) -> isl.Map:
    """Keeps the pairs that are equal on the dimensions from `start` up to `count`."""
    for position in range(start, count):
        relation = relation.equate(IN, position, OUT, position)
    return relation


def disagreeing(relation: isl.Map, count: int) -> Iterator[isl.Map]:
    """Parts that together hold the pairs that differ on one of the first `count` dimensions.

    Subtracting would first eliminate every quantifier, which can take isl minutes on a deep tiled nest.
    """
    for position in range(count):
        yield relation.order_lt(IN, position, OUT, position)
        yield relation.order_gt(IN, position, OUT, position)


def flattened(relation: isl.Map) -> isl.Set:
    return relation.wrap().flatten()


def split(points: isl.Set, inputs: int) -> isl.Map:
    """The map from the first `inputs` dimensions to the others."""
    return isl.Map.from_range(points).move_dims(IN, 0, OUT, 0, inputs)


def pairs(left: isl.Set, right: isl.Set) -> isl.Map:
    return isl.Map.from_domain_and_range(left, right)


def union(relations: Iterable[isl.Map]) -> isl.Map:
    return reduce(lambda left, right: left.union(right), relations)


def union_of_sets(sets: Iterable[isl.Set]) -> isl.Set:
    return reduce(lambda left, right: left.union(right), sets)


def extended(relation: isl.Map, count: int) -> isl.Map:
    """Appends `count` dimensions that are equal on both sides."""
    inputs, outputs = relation.dim(IN), relation.dim(OUT)
    relation = relation.add_dims(IN, count).add_dims(OUT, count)
    for offset in range(count):
        relation = relation.equate(IN, inputs + offset, OUT, outputs + offset)
    return relation


def earlier_instances(domain: isl.Set, outer: int) -> isl.Map:
    """From each point to the lexicographically smaller ones that share its first `outer` dimensions."""
    return agreeing(domain.lex_gt_set(domain), outer)


def integer(value: int) -> isl.Val | int:
    return value if abs(value) < 1 << 62 else isl.Val(str(value))


def coordinates(point: isl.Point, kind: dim_type) -> tuple[int, ...]:
    count = point.get_space().dim(kind)
    return tuple(point.get_coordinate_val(kind, position).to_python() for position in range(count))
