"""Uses what fast-math flags license, and the laws of associative primitives, to bring two terms together.

A term with licence flags stands for a set of results. `before` may be narrowed to some of its results and
`after` widened to more: if the new pair is a refinement, so was the old.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterator
from dataclasses import replace

from semantics.core.primitives import LICENCE_FLAGS, PRIMITIVES, ROUNDING_FLAGS
from semantics.core.types import Float
from verifier.smt.query import Query
from verifier.smt.terms import Term, Terms, float_one, is_float_zero, reachable

_REORDERED_UNDER = {
    "addf": {"reassoc"},
    "mulf": {"reassoc"},
    "maxnumf": {"nsz"},
    "minnumf": {"nsz"},
    **{name: set() for name in ("maximumf", "minimumf", "maxsi", "minsi", "maxui", "minui")},
    **{name: set() for name in ("addi", "muli", "andi", "ori", "xori")},
}
"""The flags that each operation of a chain needs in `before` for the chain to have no order."""

_OBSERVERS = ("is_poison", "freeze")
"""These tell poison from values, so nothing under them may be widened or narrowed."""

_BLIND_TO_ZERO_SIGNS = frozenset(
    {"addf", "mulf", "fma", "negf", "sqrt", "convertf", "select", "floor", "ceil", "trunc"}
    | {"maximumf", "minimumf", "maxnumf", "minnumf", "round", "roundeven"}
)
"""The sign of a zero operand of these can change no more than the sign of a zero result."""

_IGNORE_ZERO_SIGNS = frozenset({"absf", "oeq", "one", "ord", "olt", "ole", "fptosi", "fptoui"})


def licensed_variants(terms: Terms, query: Query) -> Iterator[Query]:
    """Queries each of which implies `query`. The first is the closest to it."""
    if "nsz" in query.before.flags:
        query = replace(query, signed_zeros=False)
    yield replace(query, after=_matched(terms, query.before, query.after))
    granted = frozenset().union(*(each.flags for each in reachable([query.before]))) & LICENCE_FLAGS
    if granted or not query.signed_zeros:
        before = _rewritten(terms, query.before, query.signed_zeros, None)
        after = _rewritten(terms, query.after, query.signed_zeros, granted)
        yield replace(query, before=before, after=_matched(terms, before, after))


def _open_part(root: Term) -> list[Term]:
    """The terms under `root` that may be replaced, operands first."""
    observers = {each for each in reachable([root]) if each.primitive in _OBSERVERS}
    return [each for each in reachable([root], observers) if each not in observers]


def _rewritten(terms: Terms, root: Term, signed_zeros: bool, granted: frozenset[str] | None) -> Term:
    """Narrows `before` (`granted` is `None`), or widens `after` by the licences that `before` grants."""
    order = _open_part(root)
    sign_matters = {root} if signed_zeros else set()
    for term in reversed(order):
        licensed = granted is None and "nsz" in term.flags
        if licensed:
            sign_matters.discard(term)
        if licensed or term.primitive in _IGNORE_ZERO_SIGNS:
            continue
        if term in sign_matters or term.primitive not in _BLIND_TO_ZERO_SIGNS:
            blind_dividend = term.primitive == "divf" and term not in sign_matters
            sign_matters.update(term.operands[blind_dividend:])
    images: dict[Term, Term] = {}
    for term in order:
        image = terms.rebuilt(term, [images.get(each, each) for each in term.operands])
        kind = term.type
        if isinstance(kind, Float) and kind.ieee and image.primitive == term.primitive in PRIMITIVES:
            image = _in_sums_and_products(terms, image, kind, term in sign_matters, granted)
        images[term] = image
    return images.get(root, root)


def _in_sums_and_products(
    terms: Terms, term: Term, kind: Float, sign_matters: bool, granted: frozenset[str] | None
) -> Term:
    primitive, operands, flags = term.primitive, term.operands, term.flags
    if granted is None:
        strict = terms.apply(primitive, operands, kind, flags - LICENCE_FLAGS)
        if strict.value is not None or strict in operands:
            return strict
        if not sign_matters and primitive in _BLIND_TO_ZERO_SIGNS:
            flags |= {"nsz"}
    allowed = flags if granted is None else granted
    match primitive:
        case "addf" if not sign_matters and is_float_zero(operands[1]) and _may_drop(flags, granted):
            return operands[0]
        case "mulf" if granted is None and {"nsz", "nnan"} <= flags and is_float_zero(operands[1]):
            return terms.constant(kind, 0)
        case "fma" if "contract" in allowed:
            product = terms.apply("mulf", operands[:2], kind, flags | {"contract"})
            if product.primitive == "mulf":
                return terms.apply("addf", (product, operands[2]), kind, flags | {"contract"})
        case "divf" if "arcp" in allowed and operands[0].value != float_one(kind):
            one = terms.constant(kind, float_one(kind))
            if operands[1].value is None:
                reciprocal = terms.apply("divf", (one, operands[1]), kind, flags | {"arcp"})
                return terms.apply("mulf", (operands[0], reciprocal), kind, flags | {"arcp"})
            if granted is None:
                return terms.apply(
                    "mulf", (operands[0], terms.apply("divf", (one, operands[1]), kind)), kind, flags
                )
    return terms.apply(primitive, operands, kind, flags)


def _may_drop(flags: frozenset[str], granted: frozenset[str] | None) -> bool:
    """An operation of `after` may vanish only if its flags make no poison and free no order."""
    return granted is None or flags <= {"nsz"}


def _chain(root: Term, inside: Callable[[Term], bool]) -> tuple[Hashable, list[Term]]:
    """The multiset of operands of the chain of one primitive that ends in `root`, and its links."""
    links, pending = {root}, [root]
    while pending:
        for operand in pending.pop().operands:
            if operand.primitive == root.primitive and operand not in links and inside(operand):
                links.add(operand)
                pending.append(operand)
    uses = Counter({root: 1})
    for link in sorted(links, key=lambda each: -each.number):
        count = uses.pop(link)
        for operand in link.operands:
            uses[operand] += count
    return (root.primitive, frozenset(uses.items())), list(links)


def _has_no_order(term: Term) -> bool:
    needed = _REORDERED_UNDER.get(term.primitive)
    return needed is not None and needed <= term.flags


def _chain_ends(order: list[Term], is_link: Callable[[Term], bool]) -> Container[Term]:
    ends = set(order[-1:])
    for term in order:
        ends.update(each for each in term.operands if each.primitive != term.primitive or not is_link(term))
    return {each for each in ends if is_link(each)}


def _operation(term: Term) -> Hashable:
    return term.primitive, term.operands, term.type, term.flags & ROUNDING_FLAGS


def _matched(terms: Terms, before: Term, after: Term) -> Term:
    """`after`, with each part whose results are among those of a part of `before` replaced by that part.

    A part of `before` makes its choice once, so it stands in for at most one part of `after`.
    """
    order = _open_part(before)
    ends = _chain_ends(order, _has_no_order)
    offers: dict[Hashable, list[tuple[Term, frozenset[str]]]] = {}
    for term in order:
        if term.flags and term.primitive in PRIMITIVES:
            offers.setdefault(_operation(term), []).append((term, term.flags))
        if term in ends:
            key, links = _chain(term, _has_no_order)
            offers.setdefault(key, []).append(
                (term, term.flags.intersection(*(each.flags for each in links)))
            )
    if not offers:
        return after
    own = set(order)
    order = _open_part(after)
    ends = _chain_ends(order, lambda term: term.primitive in _REORDERED_UNDER)
    images: dict[Term, Term] = {}
    taken = own.intersection(order)

    def stand_in(key: Hashable, flags: frozenset[str]) -> Term | None:
        return next((term for term, most in offers.get(key, ()) if flags <= most and term not in taken), None)

    for term in order:
        image = terms.rebuilt(term, [images.get(each, each) for each in term.operands])
        found = None if image in own else stand_in(_operation(image), image.flags)
        if found is None and image not in own and term in ends and image.primitive == term.primitive:
            key, links = _chain(image, lambda each: each not in own or _has_no_order(each))
            flags = image.flags.union(*(each.flags for each in links))
            # A promise not to overflow is about one order only.
            if isinstance(image.type, Float) or not flags:
                found = stand_in(key, flags)
        images[term] = found or image
        taken.add(images[term])
    return images.get(after, after)
