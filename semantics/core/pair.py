"""Two versions of a function, and what is compared between them."""

from __future__ import annotations

from dataclasses import dataclass

from semantics.core.program import Function, Parameter, Passing

SIZE_LIMIT = 1 << 40
"""Every dimension of an argument is below this."""


@dataclass(frozen=True, slots=True, eq=False)
class Pair:
    """Both functions list the same parameter keys in the same order, and have as many results.

    A parameter or result has the same core type on both sides, but may be a tensor on one and a memref on
    the other. The static sizes of *before* hold for the inputs; *after* requires those that it adds.
    """

    before: Function
    after: Function
    no_alias: bool = False
    """Whether the memref arguments of *before* are assumed not to overlap."""
    signed_zeros: bool = True
    """Whether an observed -0.0 differs from +0.0."""

    def observed(self) -> list[Parameter]:
        """The parameters of *before* whose final contents are compared, unless *before* frees them."""
        return [
            mine
            for mine, theirs in zip(self.before.parameters, self.after.parameters, strict=True)
            if mine.passing in (Passing.MEMREF, Passing.GLOBAL)
            or (theirs.passing is Passing.MEMREF and not (mine.writable and theirs.writable))
        ]

    def overlapping(self) -> list[Parameter]:
        """The parameters of *before* that may share cells with one another."""
        memrefs = [each for each in self.before.parameters if each.passing is Passing.MEMREF]
        return [] if self.no_alias or len(memrefs) < 2 else memrefs
