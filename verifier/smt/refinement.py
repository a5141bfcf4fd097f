"""Decides whether one scalar term refines another, by the cheapest means that does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from verifier.smt.licences import licensed_variants
from verifier.smt.query import Answer, Fails, Holds, Query, Undecided
from verifier.smt.sampling import confirmed, failing_sample
from verifier.smt.terms import Term, Terms, reachable

__all__ = ["Answer", "Fails", "Holds", "Undecided", "refines"]

_FIRST_SAMPLES = 14
_MORE_SAMPLES = 200
"""These cost less than the smallest bit-exact query about rounding."""

_TERMS_PER_SECOND = 3000
"""Building a formula takes time too, which z3's own limits do not count."""


def refines(
    terms: Terms,
    before: Term,
    after: Term,
    *,
    given: Sequence[Term] = (),
    signed_zeros: bool = True,
    seconds: float,
    dump: Path | None = None,
) -> Answer:
    """Whether `before` is poison, or `after` is not poison and equal to it, wherever `given` are true.

    All NaNs are equal. `dump` is a folder for the formulas that z3 gets.
    """
    assert before.type == after.type, "only terms of one type can be compared"
    if before is after or before.primitive == "poison" or terms.false in given:
        return Holds()
    query = Query(before, after, tuple(each for each in given if each is not terms.true), signed_zeros)
    variants: dict[Query, None] = {}
    for variant in licensed_variants(terms, query):
        if variant.before is variant.after:
            return Holds()
        variants[variant] = None
    # Matching hides what is known of a matched term, so the query as it was asked comes last.
    variants[Query(before, after, query.given, variant.signed_zeros)] = None
    samples = {each: failing_sample(each, _FIRST_SAMPLES) for each in variants}
    hopeful = [each for each, sample in samples.items() if sample is None]
    answer: Answer = Undecided()
    for variant in hopeful:
        answer = _solved(variant, seconds / len(hopeful), dump)
        if isinstance(answer, Holds):
            return answer
    return next((each for each in reversed(samples.values()) if each is not None), answer)


def _solved(query: Query, seconds: float, dump: Path | None) -> Answer:
    from verifier.smt.encoding import Encoding

    answer: Answer = Undecided()
    for cuts, exact, share in _abstractions(query):
        if len(reachable(query.roots, cuts)) > _TERMS_PER_SECOND * max(seconds, 0.1):
            return Undecided()
        answer = Encoding(query, cuts, exact=exact).solve(seconds * share, dump)
        if isinstance(answer, Holds):
            break
        failure = confirmed(query, answer) if isinstance(answer, Fails) else None
        if failure := failure or (None if exact else failing_sample(query, _MORE_SAMPLES)):
            return failure
    return answer


def _abstractions(query: Query) -> Iterator[tuple[frozenset[Term], bool, float]]:
    """Coarsest first: what to treat as variables, whether floats are bit-exact, and the budget share."""
    from verifier.smt.scalars import ROUNDS

    costly = ROUNDS | {"muli", "divsi", "divui", "remsi", "remui"}
    shared = set(reachable([query.before])).intersection(reachable([query.after]))
    cuts = frozenset(each for each in shared if each.primitive in costly)
    if any(each.primitive in ROUNDS for each in reachable(query.roots, cuts) if each not in cuts):
        yield cuts, False, 0.15
    if cuts:
        yield cuts, True, 0.25
    yield frozenset(), True, 0.6
