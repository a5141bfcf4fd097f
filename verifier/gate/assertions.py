"""Assertions for the tests of a compiler that is driven from Python."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Unpack

from verifier.api import Settings, check
from verifier.files import Input
from verifier.job import Program
from verifier.report.model import Report
from verifier.verdict import Verdict


def assert_proved(before: object, after: object, **settings: Unpack[Settings]) -> Report:
    """Raises `AssertionError`, with the whole report, unless every function is proved.

    Each side is a `Path`, a `Program`, MLIR text, or anything that prints as MLIR, such as a module.
    """
    __tracebackhide__ = True
    report = check(_input(before, "<before>"), _input(after, "<after>"), **settings)
    if report.verdict is not Verdict.PROVED:
        raise AssertionError(f"the transformation is not proved:\n{report}")
    return report


@contextmanager
def preserving(module: object, **settings: Unpack[Settings]) -> Iterator[None]:
    """Asserts that the block, which rewrites `module` in place, keeps its meaning."""
    __tracebackhide__ = True
    before = str(module)
    yield
    assert_proved(before, str(module), **settings)


def _input(side: object, name: str) -> Input:
    return side if isinstance(side, Program | os.PathLike) else Program(str(side), name)
