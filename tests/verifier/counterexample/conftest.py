"""Builds pairs from MLIR text."""

from collections.abc import Callable

import pytest

from semantics.core.assumptions import assume
from semantics.core.pair import Pair
from semantics.pairing import Status, pair_functions
from semantics.source import read_source


def _lower(before: str, after: str, *assumed: str) -> Pair:
    functions = pair_functions(read_source(before, "before.mlir"), read_source(after, "after.mlir"))
    changed = next(each for each in functions if each.status is Status.CHANGED)
    return assume(changed.lower(), frozenset(assumed))


@pytest.fixture
def lower() -> Callable[..., Pair]:
    return _lower


@pytest.fixture
def bodies() -> Callable[..., Pair]:
    """A pair of functions with one signature. Each body begins on line 2."""

    def build(signature: str, before: str, after: str, *assumed: str, rest: str = "") -> Pair:
        texts = (f"func.func @f{signature} {{\n{body.strip()}\n}}\n{rest}" for body in (before, after))
        return _lower(*texts, *assumed)

    return build
