"""Loops that run in order, and branches."""

from __future__ import annotations

from collections.abc import Sequence

from semantics.core.expressions import Expr, Var, equal
from semantics.core.program import Axis
from semantics.core.types import BOOL, INDEX, Int
from semantics.dialects import Lowering, Operation, Reader, Region, op, terminator
from semantics.dialects.arith.scalars import signed_value, unsigned_value
from semantics.dialects.cf.counted import counted_loop
from semantics.representation import carried_shape
from semantics.syntax.attributes import UNIT, ArrayAttr
from semantics.syntax.reader import Argument
from semantics.syntax.types import I1, INDEX_TYPE, Type

YIELD = terminator("scf.yield")
CONDITION = op("scf.condition", "( %condition ) attr-dict (? %values* : types(values) )?", terminator=True)(
    None
)


def result_types(op: Operation) -> list[Type]:
    return [result.type for result in op.results]


def read_carried(reader: Reader, op: Operation, keyword: str) -> list[tuple[Argument, Type]]:
    """`iter_args(%a = %b) -> (type)` into the group `inits`."""
    arguments, op.groups["inits"] = reader.assignments() if reader.accept(keyword) else ([], [])
    types = reader.arrow_types()
    reader.check_types(op.groups["inits"], types)
    return list(zip(arguments, types, strict=True))


def lower_carrying(
    cx: Lowering, op: Operation, axis: Axis, counter: Expr, counter_type: Int = INDEX
) -> list[Var]:
    """A loop whose region takes `counter` and the carried values, which start as the group `inits`."""
    types = result_types(op)
    op.check(
        [value.type for value in op.groups["inits"]] == types, "its results must match its initial values"
    )
    return cx.loop(
        [axis],
        lambda carried: cx.inline(op.region(), [cx.let(counter, counter_type), *carried], types),
        cx.all(op.groups["inits"]),
        [carried_shape(type) for type in types],
    )


def _read_for(reader: Reader, op: Operation) -> list[Type]:
    if reader.accept("unsigned"):
        op.attributes["unsignedCmp"] = UNIT
    counter = reader.argument()
    reader.skip_location()
    for word, group in (("=", "lower"), ("to", "upper"), ("step", "step")):
        reader.expect(word)
        op.groups[group] = [reader.operand()]
    carried = read_carried(reader, op, "iter_args")
    type = reader.type() if reader.accept(":") else INDEX_TYPE
    reader.check_types(op.operands[:3], [type] * 3)
    op.regions.append(reader.region([(counter, type), *carried]))
    op.attributes |= reader.attribute_dict()
    return [type for _, type in carried]


@op("scf.for", _read_for, operands="lower upper step inits*", attributes="unsignedCmp")
def for_loop(cx: Lowering, op: Operation) -> list[Var]:
    bounds = cx.all(op.operands[:3])
    type = bounds[0].type
    if not isinstance(type, Int) or any(bound.type != type for bound in bounds):
        raise op.error("its bounds and step must be integers of one type")
    unsigned = op.is_set("unsignedCmp")
    lower, upper, step = ((unsigned_value if unsigned else signed_value)(cx, bound) for bound in bounds)
    if type != BOOL and (not unsigned or (isinstance(upper, int) and upper <= type.highest)):
        counter = Var(type)
        return lower_carrying(cx, op, Axis(counter, lower, upper, step), counter, type)
    # The counter's own type cannot hold the values of the range, so a wider or shifted one stands in.
    shift = 0 if type.width < 64 else type.lowest
    counter = Var(Int(max(64, type.width)))
    return lower_carrying(cx, op, Axis(counter, lower + shift, upper + shift, step), counter - shift, type)


def read_branches(reader: Reader, op: Operation) -> list[Type]:
    """`-> types { ... } else { ... }`."""
    types = reader.arrow_types()
    op.regions.append(reader.region())
    op.regions.append(reader.region() if reader.accept("else") else Region())
    op.attributes |= reader.attribute_dict()
    return types


def lower_branches(cx: Lowering, op: Operation, condition: Expr) -> list[Var]:
    types = result_types(op)
    return cx.branch(
        condition, lambda: cx.inline(op.region(0), (), types), lambda: cx.inline(op.region(1), (), types)
    )


def _read_if(reader: Reader, op: Operation) -> list[Type]:
    op.groups["condition"] = [reader.operand(I1)]
    return read_branches(reader, op)


@op("scf.if", _read_if, operands="condition")
def if_else(cx: Lowering, op: Operation) -> list[Var]:
    op.check(op["condition"].type == I1, "its condition must be i1")
    return lower_branches(cx, op, cx.index(op["condition"]))


def _read_execute_region(reader: Reader, op: Operation) -> list[Type]:
    types = reader.arrow_types()
    if reader.accept("no_inline"):
        op.attributes["no_inline"] = UNIT
    op.regions.append(reader.region())
    op.attributes |= reader.attribute_dict()
    return types


@op("scf.execute_region", _read_execute_region, attributes="no_inline")
def execute_region(cx: Lowering, op: Operation) -> list[Var]:
    return cx.inline(op.region(), (), result_types(op))


def _read_index_switch(reader: Reader, op: Operation) -> list[Type]:
    op.groups["arg"] = [reader.index()]
    op.attributes |= reader.attribute_dict()
    types = reader.types() if reader.accept("->") else []
    cases = []
    while reader.accept("case"):
        cases.append(reader.integer())
        op.regions.append(reader.region())
    reader.expect("default")
    op.regions.insert(0, reader.region())
    op.attributes["cases"] = ArrayAttr.of_integers(cases)
    return types


@op("scf.index_switch", _read_index_switch, operands="arg", attributes="cases")
def index_switch(cx: Lowering, op: Operation) -> list[Var]:
    cases, selector, types = op.integers("cases"), cx.index(op["arg"]), result_types(op)

    def from_case(position: int) -> list[Var]:
        if position == len(cases):
            return cx.inline(op.region(0), (), types)
        with cx.deeper():
            return cx.branch(
                equal(selector, cases[position]),
                lambda: cx.inline(op.region(position + 1), (), types),
                lambda: from_case(position + 1),
            )

    return from_case(0)


def _read_while(reader: Reader, op: Operation) -> Sequence[Type]:
    arguments, inits = reader.assignments() if reader.peek() == "(" else ([], [])
    op.groups["inits"] = inits
    reader.expect(":")
    types = reader.functional_type(inits)
    op.regions.append(
        reader.region([(name, value.type) for name, value in zip(arguments, inits, strict=True)])
    )
    reader.expect("do")
    op.regions.append(reader.region())
    if reader.accept("attributes"):
        op.attributes |= reader.attribute_dict()
    return types


# `--scf-for-to-while` leaves `unsignedCmp` behind, where it means nothing.
@op("scf.while", _read_while, operands="inits*", attributes="unsignedCmp")
def while_loop(cx: Lowering, op: Operation) -> list[Var]:
    inputs, outputs = [value.type for value in op.groups["inits"]], result_types(op)
    shapes = [carried_shape(type) for type in outputs]

    def test(values: Sequence[Var]) -> list[Var]:
        return cx.inline(op.region(0), values, [I1, *outputs])

    def advance(values: Sequence[Var]) -> list[Var]:
        return cx.inline(op.region(1), values, inputs)

    def iteration(carried: Sequence[Var]) -> list[Var]:
        go_on, *values = test(carried)
        return [go_on, *cx.branch(cx.expr(go_on), lambda: advance(values), lambda: values)]

    initial = cx.all(op.groups["inits"])
    if inputs == outputs:
        return _as_counted_loop(cx, op, initial) or cx.repeat(iteration, initial, shapes)
    # The two regions pass different types, so the loop is rotated to carry those of the second.
    go_on, *first = test(initial)
    return cx.branch(
        cx.expr(go_on), lambda: cx.repeat(lambda each: test(advance(each)), first, shapes), lambda: first
    )


def _as_counted_loop(cx: Lowering, op: Operation, initial: Sequence[Var]) -> list[Var] | None:
    blocks = [*op.region(0).blocks, *op.region(1).blocks]
    if len(op.region(0).blocks) != 1 or len(blocks) != 2 or not all(block.operations for block in blocks):
        return None
    head, body = blocks
    condition, last = head.operations[-1], body.operations[-1]
    if (condition.name, last.name) != ("scf.condition", "scf.yield") or condition.operands[
        1:
    ] != head.arguments:
        return None
    if len(body.arguments) != len(initial) or len(head.arguments) != len(initial):
        return None
    loop = counted_loop(cx, head, condition["condition"], body.arguments, [body], [last.operands])
    if loop is None:
        return None
    return loop.lower(cx, initial, lambda values: cx.inline(op.region(1), values, result_types(op)))
