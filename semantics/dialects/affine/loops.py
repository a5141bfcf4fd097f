"""Affine loops and conditions."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import islice

from semantics.core.expressions import Expr, Var, maximum, minimum
from semantics.core.program import Axis
from semantics.core.types import INDEX, Int, Type
from semantics.dialects import Lowering, Operation, Reader, Value, core_type, op, terminator
from semantics.dialects.affine.maps import applied, read_map_operands
from semantics.dialects.arith.atomic_kinds import atomic_primitive
from semantics.dialects.scf.parallel import in_any_order, read_counters
from semantics.dialects.scf.sequential import (
    lower_branches,
    lower_carrying,
    read_branches,
    read_carried,
    result_types,
)
from semantics.syntax import types as mlir
from semantics.syntax.affine import AffineExpr, AffineMap, AffineSet, Symbol
from semantics.syntax.attributes import ArrayAttr, Attribute, IntegerAttr

YIELD = terminator("affine.yield")


def _read_bound(reader: Reader, op: Operation, side: str, keyword: str) -> None:
    map: Attribute
    combined = reader.accept(keyword)
    if reader.peek()[:1] == "%":
        map, op.groups[side] = AffineMap(0, 1, (Symbol(0),)), [reader.index()]
    elif reader.peek() == "-" or reader.peek()[:1].isdigit():
        map = AffineMap(0, 0, (reader.integer(),))
    else:
        map = reader.attribute()
        if not isinstance(map, AffineMap) or (len(map.results) > 1 and not combined):
            raise op.error(f"its {side} bound must be a map, with '{keyword}' if it has several results")
        op.groups[side] = read_map_operands(reader, map)
    op.attributes[f"{side}BoundMap"] = map


def _read_for(reader: Reader, op: Operation) -> list[mlir.Type]:
    counter = reader.argument()
    reader.skip_location()
    reader.expect("=")
    _read_bound(reader, op, "lower", "max")
    reader.expect("to")
    _read_bound(reader, op, "upper", "min")
    op.attributes["step"] = IntegerAttr(reader.integer() if reader.accept("step") else 1, mlir.INDEX_TYPE)
    carried = read_carried(reader, op, "iter_args")
    op.regions.append(reader.region([(counter, mlir.INDEX_TYPE), *carried]))
    op.attributes |= reader.attribute_dict()
    return [type for _, type in carried]


def _upgrade_for(op: Operation) -> None:
    """Before release 18 the maps had other names, and only they told the operands apart."""
    if "lower_bound" in op.attributes:
        remaining = iter(op.groups.pop("operands"))
        for side in ("lower", "upper"):
            map = op.attributes[f"{side}BoundMap"] = op.attribute(f"{side}_bound", AffineMap)
            op.groups[side] = list(islice(remaining, map.dims + map.symbols))
            del op.attributes[f"{side}_bound"]
        op.groups["inits"] = list(remaining)


@op(
    "affine.for",
    _read_for,
    operands="lower* upper* inits*",
    attributes="lowerBoundMap upperBoundMap step",
    upgrade=_upgrade_for,
)
def for_loop(cx: Lowering, op: Operation) -> list[Var]:
    lower, upper = applied(cx, op, "lowerBoundMap", "lower"), applied(cx, op, "upperBoundMap", "upper")
    op.check(lower and upper, "each of its bounds needs a result")
    axis = Axis(Var(INDEX), maximum(*lower), minimum(*upper), op.integer("step"))
    return lower_carrying(cx, op, axis, axis.variable)


def _read_if(reader: Reader, op: Operation) -> list[mlir.Type]:
    op.attributes["condition"] = reader.attribute()
    op.groups["indices"] = read_map_operands(reader, op.attribute("condition", AffineSet).map)
    return read_branches(reader, op)


@op("affine.if", _read_if, operands="indices*", attributes="condition")
def if_else(cx: Lowering, op: Operation) -> list[Var]:
    condition = op.attribute("condition", AffineSet)
    return lower_branches(cx, op, condition.holds(cx.affine(condition.map, cx.indices(op.operands))))


def _read_parallel_bounds(reader: Reader, op: Operation, side: str, keyword: str) -> list[Value]:
    groups: list[list[AffineExpr]] = []

    def read(expression: Callable[[], AffineExpr]) -> list[AffineExpr]:
        def group() -> list[AffineExpr]:
            return reader.delimited("(", expression, ")") if reader.accept(keyword) else [expression()]

        groups.extend(reader.delimited("(", group, ")"))
        return [each for group in groups for each in group]

    op.attributes[f"{side}BoundsMap"], values = reader.affine_of_values(read)
    op.attributes[f"{side}BoundsGroups"] = ArrayAttr.of_integers(map(len, groups))
    return values


def _read_parallel(reader: Reader, op: Operation) -> list[mlir.Type]:
    counters = read_counters(reader)
    for word, side, keyword in (("=", "lower", "max"), ("to", "upper", "min")):
        reader.expect(word)
        op.groups["indices"] += _read_parallel_bounds(reader, op, side, keyword)
    steps = reader.delimited("(", reader.integer, ")") if reader.accept("step") else [1] * len(counters)
    kinds = reader.delimited("(", reader.attribute, ")") if reader.accept("reduce") else []
    op.attributes |= {"steps": ArrayAttr.of_integers(steps), "reductions": ArrayAttr(tuple(kinds))}
    types = reader.arrow_types()
    op.regions.append(reader.region(counters))
    op.attributes |= reader.attribute_dict()
    return types


def _parallel_bounds(cx: Lowering, op: Operation, side: str, operands: list[Value]) -> list[list[Expr]]:
    """Takes the operands of the side's map off the front of `operands`."""
    map, sizes = op.attribute(f"{side}BoundsMap", AffineMap), op.integers(f"{side}BoundsGroups")
    op.check(
        sum(sizes) == len(map.results) and all(size > 0 for size in sizes), "its bounds are badly grouped"
    )
    results = iter(cx.affine(map, cx.indices(operands[: map.dims + map.symbols])))
    del operands[: map.dims + map.symbols]
    return [list(islice(results, size)) for size in sizes]


_IDENTITIES = {
    **dict.fromkeys(("addf", "addi", "ori", "xori", "maxui"), 0),
    **dict.fromkeys(("mulf", "muli"), 1),
    **dict.fromkeys(("andi", "minui"), -1),
    **dict.fromkeys(("maxnumf", "minnumf"), math.nan),
    "maximumf": -math.inf,
    "minimumf": math.inf,
}


def _reduction(cx: Lowering, kind: Attribute, type: Type) -> tuple[str, Var]:
    """The primitive of a reduction, and its identity."""
    primitive = atomic_primitive(cx, kind, type, may_assign=False)
    if primitive in _IDENTITIES:
        return primitive, cx.constant(type, _IDENTITIES[primitive])
    assert isinstance(type, Int)
    lowest = -(1 << (type.width - 1))
    return primitive, cx.constant(type, lowest if primitive == "maxsi" else lowest - 1)


@op(
    "affine.parallel",
    _read_parallel,
    operands="indices*",
    attributes="lowerBoundsMap lowerBoundsGroups upperBoundsMap upperBoundsGroups steps reductions",
)
def parallel(cx: Lowering, op: Operation) -> list[Var]:
    operands, steps, types = op.operands, op.integers("steps"), result_types(op)
    lowers, uppers = _parallel_bounds(cx, op, "lower", operands), _parallel_bounds(cx, op, "upper", operands)
    kinds = op.attribute("reductions", ArrayAttr).items
    op.check(
        len(lowers) == len(uppers) == len(steps), "it needs as many lower bounds, upper bounds and steps"
    )
    op.check(len(kinds) == len(types), "it needs one reduction for each result")
    axes = [
        Axis(Var(INDEX), maximum(*lower), minimum(*upper), step, parallel=True)
        for lower, upper, step in zip(lowers, uppers, steps, strict=True)
    ]
    reductions = [_reduction(cx, kind, core_type(type)) for kind, type in zip(kinds, types, strict=True)]

    def body(carried: Sequence[Var]) -> list[Var]:
        terms = cx.inline(op.region(), [axis.variable for axis in axes], types)
        with in_any_order(cx):
            triples = zip(reductions, carried, terms, strict=True)
            return [cx.apply(primitive, total, term) for (primitive, _), total, term in triples]

    return cx.loop(axes, body, [identity for _, identity in reductions])
