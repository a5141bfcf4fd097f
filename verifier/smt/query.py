"""A question of refinement between two terms, and its answers."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from verifier.smt.terms import Term


@dataclass(frozen=True, slots=True)
class Query:
    """Where all of `given` are true, is `before` poison, or `after` not poison and equal to it?"""

    before: Term
    after: Term
    given: tuple[Term, ...]
    signed_zeros: bool

    @property
    def roots(self) -> tuple[Term, ...]:
        return (self.before, self.after, *self.given)


@dataclass(frozen=True, slots=True)
class Holds:
    pass


@dataclass(frozen=True, slots=True)
class Fails:
    """Values that may tell the terms apart. They can rest on an open choice or an uninterpreted op."""

    model: Mapping[Hashable, int]
    """By variable name, and for a call by `(name, operand values)`, as in `Constant.value`.

    Inputs that are poison or do not matter are left out.
    """


@dataclass(frozen=True, slots=True)
class Undecided:
    pass


Answer = Holds | Fails | Undecided


def model_key(term: Term, operands: tuple[int, ...]) -> Hashable:
    return (term.name, operands) if operands else term.name
