"""Branches, and the edges that they make."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

from semantics.core.program import Fault
from semantics.core.types import Int
from semantics.dialects import Lowering, Operation, Reader, Value, op
from semantics.syntax.attributes import ArrayAttr
from semantics.syntax.ir import Block
from semantics.syntax.types import I1, IntegerType, Type


@dataclass(frozen=True, slots=True)
class Edge:
    target: Block
    arguments: list[Value]


def edges(branch: Operation) -> list[Edge]:
    """In the order of the successors: true before false, and the default before the cases."""
    groups = [values for name, values in branch.groups.items() if name not in ("condition", "flag", "cases")]
    if branch.name == "cf.switch":
        remaining = iter(branch.groups["cases"])
        counts = branch.integers("case_operand_segments")
        groups += [list(islice(remaining, max(0, count))) for count in counts]
    elif branch.name not in ("cf.br", "cf.cond_br"):
        return []
    branch.check(len(groups) == len(branch.successors), f"it needs {len(groups)} successors")
    for target, values in zip(branch.successors, groups, strict=True):
        fits = [value.type for value in values] == [argument.type for argument in target.arguments]
        branch.check(fits, "its operands do not match the arguments of the block")
    return [Edge(target, values) for target, values in zip(branch.successors, groups, strict=True)]


def _read_edge(reader: Reader, op: Operation) -> list[Value]:
    op.successors.append(reader.successor())
    if not reader.accept("("):
        return []
    values = reader.typed_operands()
    reader.expect(")")
    return values


def _read_branch(reader: Reader, op: Operation) -> list[Type]:
    op.groups["values"] = _read_edge(reader, op)
    op.attributes |= reader.attribute_dict()
    return []


def _read_conditional(reader: Reader, op: Operation) -> list[Type]:
    op.groups["condition"] = [reader.operand(I1)]
    if reader.accept("weights"):
        reader.skip()
    for group in ("true", "false"):
        reader.expect(",")
        op.groups[group] = _read_edge(reader, op)
    op.attributes |= reader.attribute_dict()
    return []


def _read_switch(reader: Reader, op: Operation) -> list[Type]:
    op.groups["flag"] = [reader.operand()]
    reader.expect(":")
    reader.type_for(op["flag"])
    width = Int(op.typed(op["flag"], IntegerType).width or 1)
    reader.expect(",", "[", "default", ":")
    op.groups["default"] = _read_edge(reader, op)
    values, counts = [], []
    while reader.accept(","):
        values.append(width.wrap(reader.integer()))
        reader.expect(":")
        arguments = _read_edge(reader, op)
        op.groups["cases"] += arguments
        counts.append(len(arguments))
    reader.expect("]")
    op.attributes["case_values"] = ArrayAttr.of_integers(values)
    op.attributes["case_operand_segments"] = ArrayAttr.of_integers(counts)
    op.attributes |= reader.attribute_dict()
    return []


def _upgrade_switch(op: Operation) -> None:
    """Release 13 gives the offset of each case's operands instead of their number."""
    if "case_operand_offsets" in op.attributes:
        starts = op.integers("case_operand_offsets")
        ends = [*starts[1:], *op.integers("operand_segment_sizes")[-1:]]
        counts = [end - start for start, end in zip(starts, ends, strict=False)]
        op.attributes["case_operand_segments"] = ArrayAttr.of_integers(counts)
        del op.attributes["case_operand_offsets"]


BRANCHES = [
    op("cf.br", _read_branch, operands="values*", aliases="std.br", terminator=True)(None),
    op(
        "cf.cond_br",
        _read_conditional,
        operands="condition true* false*",
        attributes="branch_weights",
        aliases="std.cond_br",
        terminator=True,
    )(None),
    op(
        "cf.switch",
        _read_switch,
        operands="flag default* cases*",
        attributes="case_values case_operand_segments",
        aliases="std.switch",
        upgrade=_upgrade_switch,
        terminator=True,
    )(None),
]


@op("cf.assert", "%condition , $msg attr-dict", aliases="std.assert")
def assertion(cx: Lowering, op: Operation) -> None:
    op.check(op["condition"].type == I1, "its condition must be i1")
    message = " ".join(op.string("msg").replace("{", "(").replace("}", ")").split())
    cx.require(cx.index(op["condition"]), Fault.ASSERTION, f"an assertion fails: {message}")
