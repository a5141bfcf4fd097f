"""Dependences as a Graphviz graph: one cluster for each function, and one node for each op."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.analysis.model import Dependences, Kind
from verifier.analysis.report import Analysis
from verifier.analysis.text import dependence_label
from verifier.report.terminal import printable

_COLOURS = {Kind.FLOW: "black", Kind.ANTI: "firebrick", Kind.OUTPUT: "royalblue"}


def graph(analysis: Analysis) -> str:
    lines = ["digraph dependences {", "  node [shape=box];"]
    for number, function in enumerate(analysis.functions):
        if isinstance(function.findings, Dependences):
            lines.append(f"  subgraph cluster_{number} {{")
            lines.append(f"    label={_quoted(str(function.id))};")
            lines += [f"    {line}" for line in _cluster(f"f{number}", function.findings)]
            lines.append("  }")
    return "\n".join([*lines, "}"])


def _cluster(prefix: str, found: Dependences) -> Iterator[str]:
    ops = dict.fromkeys(op for each in found.dependences for op in (each.source, each.sink))
    nodes = {op: f"{prefix}_{number}" for number, op in enumerate(ops)}
    yield from (f"{node} [label={_quoted(str(op))}];" for op, node in nodes.items())
    for each in found.dependences:
        label, style = f"{each.kind} {dependence_label(each)}", "dashed" if each.approximate else "solid"
        looks = f"label={_quoted(label)}, tooltip={_quoted(each.relation)}, color={_COLOURS[each.kind]}"
        yield f"{nodes[each.source]} -> {nodes[each.sink]} [{looks}, style={style}];"


def _quoted(text: str) -> str:
    escaped = printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'
