"""Reads the provenance of a traced run as formulas over the inputs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from semantics.core.primitives import PRIMITIVES
from semantics.core.program import Origin
from semantics.interpreter.provenance import Computed, Given, Known, Loaded, Stored, Trace, Uninitialised
from verifier.counterexample import notation

Source = Known | Given | Uninitialised | Computed
"""A value as it arose, without the loads and stores that moved it since."""

_INFIX = {"addf": "+", "addi": "+", "subf": "-", "subi": "-", "mulf": "*", "muli": "*", "divf": "/"}
_WIDTH = 90
_DEPTH = 6


def moves(trace: Trace) -> Iterator[Loaded | Stored]:
    """The loads and stores that carried a value, the latest first."""
    while isinstance(trace, Loaded | Stored):
        yield trace
        trace = trace.source


def source(trace: Trace) -> Source:
    while isinstance(trace, Loaded | Stored):
        trace = trace.source
    return trace


def producer(trace: Trace) -> Origin | None:
    """The op that computed the value, or else first picked it up. `None` for an untouched input."""
    found, carried = source(trace), list(moves(trace))
    if isinstance(found, Computed | Uninitialised):
        return found.origin
    if carried:
        loads = [each for each in carried if isinstance(each, Loaded)]
        return (loads if loads and isinstance(found, Given) else carried)[-1].origin
    return None if isinstance(found, Given) and found.key else found.origin


def cone(trace: Trace) -> Iterator[Source]:
    """All that the value was computed from, each once and after its operands."""
    seen: set[Source] = set()
    waiting = [(source(trace), False)]
    while waiting:
        node, expanded = waiting.pop()
        if expanded:
            yield node
        elif node not in seen:
            seen.add(node)
            waiting.append((node, True))
            if isinstance(node, Computed):
                waiting += [(source(each), False) for each in reversed(node.operands)]


class Formulas:
    def __init__(self, names: Mapping[str, str]) -> None:
        """`names` says what to call each parameter, so that both sides use the same names."""
        self.names = names
        self._numbers: dict[Source, int] = {}
        self._distinct: dict[object, int] = {}

    def number(self, trace: Trace) -> int:
        """Equal for values that were computed in the same way from the same inputs."""
        if source(trace) not in self._numbers:
            for node in cone(trace):
                self._numbers[node] = self._distinct.setdefault(self._structure(node), len(self._distinct))
        return self._numbers[source(trace)]

    def _structure(self, node: Source) -> object:
        if isinstance(node, Known) or (isinstance(node, Given) and node.key is None):
            # The sides have their own names for constants and for the results of events.
            return notation.number(node.value)
        if not isinstance(node, Computed):
            return self.text(node)
        operands = [self._numbers[source(each)] for each in node.operands]
        if PRIMITIVES[node.primitive].commutative:
            operands[:2] = sorted(operands[:2])
        return node.primitive, tuple(operands)

    def inputs(self, trace: Trace) -> list[str]:
        """The input cells that went into the value."""
        return list(
            dict.fromkeys(self.text(each) for each in cone(trace) if isinstance(each, Given) and each.key)
        )

    def text(self, trace: Trace) -> str:
        """As much of the formula as fits in a line. What is left out is shown by its value."""
        text = self._spelled(source(trace), 1)
        for depth in range(2, _DEPTH + 1):
            if len(longer := self._spelled(source(trace), depth)) > _WIDTH or longer == text:
                break
            text = longer
        return text

    def _spelled(self, node: Source, depth: int, *, enclosed: bool = False) -> str:
        match node:
            case Given():
                return self.names.get(node.key or "", node.name) + notation.subscripts(node.cell)
            case Uninitialised():
                return f"uninitialised {node.name}{notation.subscripts(node.cell)}"
            case Computed() if depth and node.primitive in _INFIX:
                left, right = (
                    self._spelled(source(each), depth - 1, enclosed=True) for each in node.operands
                )
                text = f"{left} {_INFIX[node.primitive]} {right}"
                return f"({text})" if enclosed else text
            case Computed() if depth:
                operands = ", ".join(self._spelled(source(each), depth - 1) for each in node.operands)
                return f"{node.primitive}({operands})" if operands else node.primitive
            case Computed():
                return f"<{notation.number(node.value)}>"
            case _:
                return notation.number(node.value)
