"""Which out-of-place operands could be in place: the decision is overruled, and the prover is asked."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from semantics.core.assumptions import assume
from semantics.core.pair import Pair
from semantics.core.program import UnsupportedError
from semantics.dialects.func import argument_attribute, callee_of
from semantics.representation import element_type, shape_of
from semantics.source import SourceFunction
from verifier.analysis.buffers import element_bytes
from verifier.analysis.decisions import VIEWS, Operand, carried_out, out_of_place
from verifier.analysis.model import OutOfPlace
from verifier.analysis.modelling import op_of
from verifier.job import Options
from verifier.proof.order import decide
from verifier.proof.outcome import Outcome
from verifier.verdict import Gap, Verdict


class Savings:
    """Operands are tried in the order of the text, each on top of those that were found needless.

    So all that are called needless can be in place together.
    """

    def __init__(self, functions: Sequence[SourceFunction], options: Options) -> None:
        self._functions = functions
        self._options = options
        self._overruled: set[Operand] = set()

    def of(self, function: SourceFunction, deadline: float) -> Iterator[tuple[OutOfPlace, ...]]:
        """Yields the list each time that more is known."""
        ops = sorted(function.op.walk(), key=lambda op: (op.origin.line, op.origin.column))
        found = {(op, at): _entry((op, at)) for op in ops for at in out_of_place(op)}
        yield tuple(found.values())
        affected = self._with_callers(function)
        if found and (wrong := self._decide(affected[1:], [], (deadline - time.monotonic()) / 2)):
            why = f"a caller is not proved as it stands ({wrong.verdict})"
            yield tuple(replace(each, why=why) for each in found.values())
            return
        waiting = [list(found)] if found else []
        while waiting and time.monotonic() < deadline:
            group = waiting.pop()
            outcome = self._decide(affected, group, (deadline - time.monotonic()) / 2)
            if outcome is None:
                self._overruled.update(group)
                found.update({each: replace(found[each], status="needless", why="") for each in group})
            elif len(group) > 1:
                waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
            elif example := outcome.counterexample:
                found[group[0]] = replace(found[group[0]], status="needed", why=example.summary)
            elif outcome.gap:
                found[group[0]] = replace(found[group[0]], why=outcome.gap.message)
            yield tuple(found.values())

    def _with_callers(self, function: SourceFunction) -> list[SourceFunction]:
        """A caller may rely on what the function leaves alone, or returns in a buffer of its own."""
        callees = {
            each: {callee_of(op, each.parent)[1] for op in each.op.walk() if op.name == "func.call"}
            for each in self._functions
        }
        affected = [function]
        for callee in affected:
            affected += [each for each in callees if callee.op in callees[each] and each not in affected]
        return affected

    def _decide(self, affected: list[SourceFunction], group: list[Operand], seconds: float) -> Outcome | None:
        """The first outcome that is no proof, with the group in place."""
        options = self._options
        for function in affected:
            try:
                pair = _guarded(
                    function, carried_out(function, options.condition, {*self._overruled, *group})
                )
            except UnsupportedError as error:
                return Outcome(Verdict.UNKNOWN, gap=Gap("unsupported", str(error)))
            outcome = next(
                decide(assume(pair, frozenset(options.assume)), frozenset(), seconds / len(affected))
            )
            if outcome.verdict is not Verdict.PROVED:
                return outcome
        return None


def _guarded(function: SourceFunction, pair: Pair) -> Pair:
    """Unless function boundaries were analysed, which marks each argument's access, none may be written."""

    def is_offered(position: int) -> bool:
        names = ("bufferization.access", "bufferization.writable")
        return any(argument_attribute(function.op, position, name) is not None for name in names)

    parameters = tuple(
        replace(each, writable=each.writable and is_offered(at))
        for at, each in enumerate(pair.after.parameters)
    )
    return replace(pair, after=replace(pair.after, parameters=parameters))


def _entry(operand: Operand) -> OutOfPlace:
    op, position = operand
    value = op.operands[position]
    type = op.result.type if op.name in VIEWS else value.type
    shape, width = shape_of(type), element_bytes(element_type(type))
    static = [size for size in shape if size is not None]
    size = width * math.prod(static) if width and len(static) == len(shape) else None
    return OutOfPlace(op_of(op.origin), value.name, position, str(type), size, "unknown", "the time ran out")
