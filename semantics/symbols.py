"""Modules as tables of symbols."""

from __future__ import annotations

from dataclasses import dataclass, field

from semantics.syntax.attributes import SymbolAttr
from semantics.syntax.ir import Operation


@dataclass(slots=True, eq=False)
class Module:
    path: tuple[str, ...]
    """The names of the modules around it and its own. An unnamed outermost module is left out."""
    op: Operation | None = None
    parent: Module | None = None
    symbols: dict[str, Operation] = field(default_factory=dict)
    children: dict[str, Module] = field(default_factory=dict)
    others: list[Operation] = field(default_factory=list)
    """The ops in it that are neither modules nor functions."""

    def resolve(self, reference: SymbolAttr) -> tuple[Module, Operation] | None:
        """The op that a reference from within this module names, and the module that holds it."""
        module = self
        for name in reference.path[:-1]:
            if name not in module.children:
                return None
            module = module.children[name]
        op = module.symbols.get(reference.path[-1])
        return None if op is None else (module, op)
