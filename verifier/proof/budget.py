"""Limits isl's work, and turns each way in which modelling can stop into a gap."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import islpy as isl

from semantics.core.program import Fault, Require, UnsupportedError
from verifier.polyhedral.domains import StaleModelError
from verifier.proof.obligations import UndefinedSourceError
from verifier.verdict import Gap

_OPERATIONS_PER_SECOND = 2_000_000
"""isl cannot be interrupted, but it can count its operations."""


class NoAnswerError(Exception):
    """Models that were in use may be half built."""

    def __init__(self, gap: Gap) -> None:
        super().__init__(gap.message)
        self.gap = gap


@contextmanager
def modelling(seconds: float, side: str | None = None) -> Iterator[None]:
    """`side` is what a gap calls the function whose definedness is assumed."""
    context = isl.DEFAULT_CONTEXT
    context.reset_operations()
    context.set_max_operations(max(1, int(seconds * _OPERATIONS_PER_SECOND)))
    try:
        yield
    except UndefinedSourceError as error:
        statement = error.hazard.site.statement
        origin = statement.origin
        inputs = "unless a dynamic size is 0" if error.only_empty else "on every input"
        message = f"{side or 'the function'} is undefined {inputs}: {error.hazard.fault} in {origin}"
        if isinstance(statement, Require) and statement.fault is Fault.EXCLUDED:
            message = (
                f"every input{' without a size of 0' * error.only_empty} is excluded: {statement.message}"
            )
        raise NoAnswerError(Gap("undefined-source", message, side, origin.op, origin.line)) from None
    except UnsupportedError as error:
        op, line = (error.origin.op, error.origin.line) if error.origin else (None, None)
        raise NoAnswerError(Gap("unsupported", str(error), None, op, line)) from None
    except StaleModelError:
        raise NoAnswerError(Gap("unsupported", "an index or a choice of buffer is not affine")) from None
    except isl.Error as error:
        if "maximal number of operations" not in str(error):
            raise
        raise NoAnswerError(Gap("timeout", "isl ran out of time")) from None
    finally:
        context.set_max_operations(0)
