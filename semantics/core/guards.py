"""Adds `Unchanged` checks to blocks that are built already.

A tensor may come to be watched in the middle of a loop's body. The uses that the text has before that
place come after it in the next iteration, so they need the check too.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from semantics.core.expressions import Var
from semantics.core.program import Block, Origin, Statement, Unchanged
from semantics.core.traversal import with_blocks


@dataclass(frozen=True, slots=True, eq=False)
class Use:
    """A use of an array that was defined in an enclosing block."""

    origin: Origin
    position: int
    """How many statements of its block come before it."""
    missed: list[Var] = field(default_factory=list)
    """The tokens that began to guard the array later."""


def with_missed_checks(block: Block, uses: Mapping[Block, Sequence[Use]]) -> Block:
    checks: dict[int, list[Statement]] = defaultdict(list)
    for use in uses.get(block, ()):
        checks[use.position] += [Unchanged(use.origin, token) for token in use.missed]
    statements = [*checks[0]]
    for count, statement in enumerate(block.statements, 1):
        statements.append(with_blocks(statement, lambda inner: with_missed_checks(inner, uses)))
        statements += checks[count]
    return Block(tuple(statements), block.results)
