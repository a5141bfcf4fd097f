"""Modules as tables of symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from semantics.syntax.attributes import StringAttr, SymbolAttr
from semantics.syntax.ir import Operation
from semantics.syntax.strings import unquote
from semantics.syntax.tokens import STRING


@dataclass(slots=True, eq=False)
class Module:
    path: tuple[str, ...]
    """The names of the modules around it and its own. An unnamed module that stands alone is left out."""
    op: Operation | None = None
    parent: Module | None = None
    symbols: dict[str, Operation] = field(default_factory=dict)
    children: dict[str, Module] = field(default_factory=dict)
    foreign_definitions: dict[str, list[Operation]] = field(default_factory=dict)
    """Ops in an unknown syntax, under each name that they mention and so might define."""
    functions: list[Operation] = field(default_factory=list)
    others: list[Operation] = field(default_factory=list)
    """The ops in it that are not modules, functions or a transform script."""

    @property
    def inner_path(self) -> tuple[str, ...]:
        """The path without the name of the outermost module, which the two sides need not share."""
        root = self
        while root.parent is not None:
            root = root.parent
        return self.path[len(root.path) :]

    def may_define(self, reference: SymbolAttr) -> bool:
        return self.resolve(reference) is not None or reference.path[0] in self.foreign_definitions

    def walk(self) -> Iterator[Module]:
        yield self
        for child in self.children.values():
            yield from child.walk()

    def resolve(self, reference: SymbolAttr) -> tuple[Module, Operation] | None:
        """The op that a reference from within this module names, and the module that holds it."""
        module = self
        for name in reference.path[:-1]:
            if name not in module.children:
                return None
            module = module.children[name]
        op = module.symbols.get(reference.path[-1])
        return None if op is None else (module, op)


_REFERENCE = re.compile(rf"@([\w$.]+|{STRING})")


def symbol_name(op: Operation) -> str | None:
    name = op.attributes.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


def mentioned_symbols(text: str) -> list[str]:
    """The names that follow an `@` in the spelling of an attribute, a type or an unknown op."""
    return [unquote(name) if name[0] == '"' else name for name in _REFERENCE.findall(text)]
