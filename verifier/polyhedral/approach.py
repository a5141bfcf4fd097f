"""The ways in which a program can be modelled. Each is exact or errs on the safe side."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Approach:
    """The default suits most pairs. The others are tried when a proof fails where they would matter."""

    lumped: bool = False
    """Arguments that may overlap are one memory."""
    drop_neutral: bool = False
    """Steps of a reduction that add a neutral element are skipped."""
    unmerge: bool = False
    """Loops and allocations whose size is a product of dynamic sizes are split into its factors."""
    whole_gathers: bool = False
    """If one subscript of an access depends on data, all are taken to."""


PLAIN = Approach()
