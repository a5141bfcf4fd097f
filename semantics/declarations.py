"""What the user says about ops that we do not know."""

from __future__ import annotations

from dataclasses import dataclass
from fnmatch import fnmatchcase

from semantics.core.program import Effect


@dataclass(frozen=True, slots=True)
class Declarations:
    """Op names or globs. An op that matches both kinds is effectful."""

    pure: tuple[str, ...] = ()
    effectful: tuple[str, ...] = ()

    def effect_of(self, name: str) -> Effect:
        if any(fnmatchcase(name, pattern) for pattern in self.effectful):
            return Effect.EXTERNAL
        if any(fnmatchcase(name, pattern) for pattern in self.pure):
            return Effect.PURE
        return Effect.UNKNOWN
