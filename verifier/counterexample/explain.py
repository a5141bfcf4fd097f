"""Says why an element differs, by tracing both runs and walking the two provenances side by side."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from semantics.core.estimate import least_steps
from semantics.core.pair import Pair
from semantics.core.primitives import PRIMITIVES
from semantics.core.program import Function, Origin
from semantics.interpreter.execution import run
from semantics.interpreter.focus import run_focused
from semantics.interpreter.provenance import Computed, Given, Known, Loaded, Stored, Trace, Uninitialised
from verifier.counterexample import notation
from verifier.counterexample.describe import describe
from verifier.counterexample.difference import Elements
from verifier.counterexample.formulas import Formulas, moves, producer, source
from verifier.counterexample.model import Counterexample, Place, Side
from verifier.counterexample.witness import Trial, Witness, limits_until

Couple = tuple[Trace, Trace]
"""A value of *before*, and the one that stands for it in *after*."""

_SHORT_RUN = 20_000
_TRACEABLE = 200_000
_STEPS_PER_ELEMENT = 100_000
_LISTED = 4
_SUSPECTS = 200
_OVERWRITES = 10_000


def explain(pair: Pair, witness: Witness, seconds: float) -> Counterexample:
    """As `describe`, and with the reasons if both sides can be traced in time."""
    deadline = time.monotonic() + seconds
    plain = describe(pair, witness)
    difference = witness.difference
    if not isinstance(difference, Elements) or plain.mismatch is None:
        return plain
    if _is_too_deep(pair, witness, difference):
        return plain
    after = _trace(pair.after, witness.trial, difference, deadline, after=True)
    before = after and _trace(pair.before, witness.trial, difference, deadline, after=False)
    if before is None or after is None:
        return plain
    story = _Story(Formulas(notation.parameter_names(pair.before)))
    story.tell(plain.mismatch.label, (before, after))
    mine, theirs = producer(before), producer(after)
    mismatch = replace(
        plain.mismatch,
        before_place=notation.place("before", mine) if mine else plain.mismatch.before_place,
        after_place=notation.place("after", theirs) if theirs else plain.mismatch.after_place,
    )
    guilty = tuple(dict.fromkeys(story.places)) or plain.guilty
    return replace(plain, mismatch=mismatch, explanation=tuple(story.lines), guilty=guilty)


def _is_too_deep(pair: Pair, witness: Witness, difference: Elements) -> bool:
    """Whether each element of the output takes so many steps that a trace of one would not end in time."""
    steps = least_steps(pair.before) + least_steps(pair.after)
    return witness.trial.focus is None and steps > _STEPS_PER_ELEMENT * difference.mask.size


def _trace(
    function: Function, trial: Trial, difference: Elements, deadline: float, *, after: bool
) -> Trace | None:
    """A whole run knows every write that a cell had. A focused one is quick at any size."""

    limits = partial(limits_until, deadline)

    def whole(steps: int | None = None) -> Trace | None:
        contents = difference.output.of(run(function, trial.inputs, limits(steps), after=after, trace=True))
        return None if contents is None else contents.trace(difference.cell)

    def focused() -> Trace | None:
        if trial.inputs.placements or difference.output.origins:
            return None
        key, cell = difference.output.key, difference.cell
        shown = run_focused(function, trial.inputs, key, cell, limits(), after=after, trace=True).run.results
        trace = shown[0].trace() if shown else None
        # A focused run fetches the element with a load that the function does not have.
        return trace.source if cell and isinstance(trace, Loaded) else trace

    if trial.focus or max(trial.elements, difference.mask.size) > _TRACEABLE:
        return focused()
    steps = least_steps(function)
    short = whole(_SHORT_RUN) if max(trial.elements, steps) < _SHORT_RUN else None
    return short or focused() or (whole() if steps < _TRACEABLE else None)


@dataclass(slots=True)
class _Story:
    formulas: Formulas
    lines: list[str] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)

    def tell(self, label: str, couple: Couple) -> None:
        self.lines.append(f"{label}: {self._contrast(couple)}")
        parting = couple
        while len(unlike := self._unlike_operands(parting)) == 1:
            parting = unlike[0]
        if parting is not couple:
            self.lines.append(f"they part where {self._contrast(parting)}")
        if self._tell_clobber(couple):
            return
        if couple[1].value is None:
            self._tell_poison(couple[1])
        elif any(isinstance(source(each), Computed) for each in parting):
            self._tell_inputs(couple)

    def _at(self, side: Side, origin: Origin) -> str:
        self.places.append(notation.place(side, origin))
        return str(origin)

    def _contrast(self, couple: Couple) -> str:
        return f"{self._deed('before', couple[0])}, {self._deed('after', couple[1])}"

    def _deed(self, side: Side, trace: Trace) -> str:
        node, origin, text = source(trace), producer(trace), self.formulas.text(trace)
        if origin is None:
            return f"{side} {'leaves' if isinstance(node, Given) and node.cell else 'takes'} {text} as it is"
        self._at(side, origin)
        verb = {Computed: "computes", Given: "reads", Known: "has the number", Uninitialised: "has"}[
            type(node)
        ]
        return f"{side} {verb} {text} (line {origin.line})"

    def _unlike_operands(self, couple: Couple) -> list[Couple]:
        """If both sides apply one primitive, the operands on which they disagree."""
        mine, theirs = map(source, couple)
        if (
            not (isinstance(mine, Computed) and isinstance(theirs, Computed))
            or mine.primitive != theirs.primitive
        ):
            return []
        orders = [theirs.operands]
        if PRIMITIVES[mine.primitive].commutative:
            orders.append((theirs.operands[1], theirs.operands[0], *theirs.operands[2:]))
        options = (
            [each for each in zip(mine.operands, order, strict=True) if not _agree(each)] for order in orders
        )
        return min(options, key=len)

    def _suspects(self, couple: Couple) -> Iterator[Couple]:
        waiting = [couple]
        while waiting:
            yield (suspect := waiting.pop(0))
            unlike = self._unlike_operands(suspect)
            # Where several operands differ the sides may be out of step, and a constant matches by chance.
            waiting += [each for each in unlike if len(unlike) == 1 or not isinstance(source(each[0]), Known)]

    def _tell_clobber(self, couple: Couple) -> bool:
        """Looks for a cell that held what *before* uses, until *after* wrote something else into it."""
        for wanted, actual in itertools.islice(self._suspects(couple), _SUSPECTS):
            reader: Loaded | Stored | None = None
            for move in moves(actual):
                if isinstance(move, Stored) and (found := self._overwritten(move, wanted)):
                    right, wrong = found
                    # An op that updates its own result, or one write too many, is no clash of two values.
                    if right.origin != wrong.origin if isinstance(right, Stored) else reader:
                        self._tell_overwrite(right, wrong, reader)
                        return True
                reader = move
        return False

    def _overwritten(self, write: Stored, wanted: Trace) -> tuple[Trace, Stored] | None:
        for _ in range(_OVERWRITES):
            old = write.overwrote
            if (
                old is not None
                and _agree((wanted, old))
                and self.formulas.number(old) == self.formulas.number(wanted)
            ):
                return old, write
            if not isinstance(old, Stored):
                break
            write = old
        return None

    def _tell_overwrite(self, right: Trace, wrong: Stored, reader: Loaded | Stored | None) -> None:
        cell = notation.buffer_name(wrong.name, self.formulas.names) + notation.subscripts(wrong.cell)
        value = notation.number(right.value)
        if isinstance(right, Stored):
            self.lines.append(f"write: {self._event(right)} puts the right value, {value}, in {cell}")
        else:
            self.lines.append(f"entry: {cell} holds the right value, {value}")
        self.lines.append(f"overwrite: {self._event(wrong)} replaces it with {notation.number(wrong.value)}")
        self.lines.append(
            f"read: {self._event(reader)} then reads {cell}" if reader else f"read: {cell} is then shown"
        )

    def _event(self, move: Loaded | Stored) -> str:
        return self._at("after", move.origin) + notation.when(move.iteration)

    def _tell_poison(self, trace: Trace) -> None:
        node = source(trace)
        while isinstance(node, Computed) and (bad := [each for each in node.operands if each.value is None]):
            trace, node = bad[-1], source(bad[-1])
        if isinstance(node, Uninitialised):
            cell = node.name + notation.subscripts(node.cell)
            self.lines.append(f"{self._at('after', node.origin)} makes {cell}, and nothing writes it in time")
            if loads := [each for each in moves(trace) if isinstance(each, Loaded)]:
                self.lines.append(f"{self._event(loads[-1])} reads it")
        elif isinstance(node, Computed):
            operands = " and ".join(notation.number(each.value) for each in node.operands)
            self.lines.append(
                f"{self._at('after', node.origin)} gives poison" + (f" on {operands}" if operands else "")
            )

    def _tell_inputs(self, couple: Couple) -> None:
        mine, theirs = (dict.fromkeys(self.formulas.inputs(each)) for each in couple)
        for side, used, others in (("before", mine, theirs), ("after", theirs, mine)):
            if only := [cell for cell in used if cell not in others]:
                more = f" and {len(only) - _LISTED} more" * (len(only) > _LISTED)
                self.lines.append(f"only {side} uses {', '.join(only[:_LISTED])}{more}")


def _agree(couple: Couple) -> bool:
    """Texts tell the zeros apart and make all NaNs equal. Poison in *before* allows anything."""
    return couple[0].value is None or notation.number(couple[0].value) == notation.number(couple[1].value)
