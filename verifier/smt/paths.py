"""Splits the inputs into paths, on each of which every loop has one trip count and every array one shape.

A run asks its path to `decide` conditions, and is run again for each other feasible answer. The paths
together cover every input on which *before* is defined, unless one of them ends in `BeyondBound`.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from verifier.smt.query import Answer, Holds, Query
from verifier.smt.refinement import refines
from verifier.smt.terms import Term, Terms

_STEPS_PER_SECOND = 60_000
_MOST_STEPS = 500_000
"""Bounds the memory that terms take."""


class Abandoned(Exception):
    """Unrolling cannot go on, for the reason in the message."""


class BeyondBound(Exception):
    """The path needs more iterations, or a larger size, than the unrolling allows."""


class Solver:
    """The terms of one unrolling, and the work that it may still spend."""

    def __init__(self, seconds: float, dump: Path | None) -> None:
        self.terms = Terms()
        self._most_steps = min(int(seconds * _STEPS_PER_SECOND), _MOST_STEPS)
        self.steps = 0
        self._deadline = time.process_time() + seconds
        self._dump = dump
        self._answers: dict[Query, Answer] = {}

    def foresee(self, steps: int) -> None:
        if steps > self._most_steps:
            raise Abandoned("there is too much to unroll")

    def spend(self, steps: int) -> None:
        self.steps += steps
        self.foresee(self.steps)

    def refines(self, before: Term, after: Term, given: Sequence[Term], signed_zeros: bool = True) -> Answer:
        query = Query(before, after, tuple(given), signed_zeros)
        if query not in self._answers:
            left = self._deadline - time.process_time()
            if left <= 0:
                raise Abandoned("the time for unrolling ran out")
            self._answers[query] = refines(
                self.terms,
                before,
                after,
                given=given,
                signed_zeros=signed_zeros,
                seconds=left / 2,
                dump=self._dump,
            )
        return self._answers[query]

    def refute(self, conditions: Sequence[Term]) -> Answer:
        """`Holds` if the conditions cannot all be true, and `Fails` with inputs on which they are."""
        return self.refines(self.terms.true, self.terms.false, conditions)


class Route:
    """One path: what is known of the inputs that take it."""

    def __init__(self, solver: Solver, answers: Sequence[bool], pending: list[list[bool]]) -> None:
        self.solver = solver
        self.facts: list[Term] = []
        self.known: dict[Term, Term] = {}
        """The constants that the facts make of some terms."""
        self._answers = list(answers)
        self._asked = 0
        self._pending = pending

    def assume(self, fact: Term) -> None:
        if self.value(fact) != 1:
            self.facts.append(fact)
            self._learn(fact)

    def _learn(self, fact: Term) -> None:
        terms = self.solver.terms
        pending = [fact]
        while pending:
            fact = pending.pop()
            if fact.value is not None or fact in self.known:
                continue
            self.known[fact] = terms.true
            self.known[terms.negation(fact)] = terms.false
            if fact.primitive == "andi":
                pending.extend(fact.operands)
            elif fact.primitive == "eq" and fact.operands[1].value is not None:
                self.known[fact.operands[0]] = fact.operands[1]

    def value(self, term: Term) -> int | None:
        return self.known.get(term, term).value

    def allows(self, condition: Term) -> bool:
        """False only if no input on this path makes the condition true."""
        return not isinstance(self.solver.refute([*self.facts, condition]), Holds)

    def decide(self, condition: Term, first: bool = True) -> bool:
        """The value of the condition on this path. If it can have both, a later path takes `not first`."""
        if (value := self.value(condition)) is not None:
            return bool(value)
        outcomes = {True: condition, False: self.solver.terms.negation(condition)}
        if self._asked == len(self._answers):
            possible = self.allows(outcomes[first])
            if possible and self.allows(outcomes[not first]):
                self._pending.append([*self._answers, not first])
            self._answers.append(first if possible else not first)
        answer = self._answers[self._asked]
        self._asked += 1
        self.assume(outcomes[answer])
        return answer


def routes(solver: Solver) -> Iterator[Route]:
    """Each must be run before the next is taken. Runs must be deterministic, for they replay the answers."""
    pending: list[list[bool]] = [[]]
    while pending:
        yield Route(solver, pending.pop(), pending)
