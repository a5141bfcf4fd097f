"""Decides whether a function is unchanged, with everything that it refers to.

An op is flattened to a list that holds all of it except the names of values and blocks, locations and
comments. Aliases and resources were already resolved when it was read. A verdict of `proved` rests on this.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from semantics.registry import definition_of
from semantics.symbols import Module, mentioned_symbols
from semantics.syntax.attributes import DenseAttr, FloatAttr, IntegerAttr
from semantics.syntax.ir import Block, Operation, Value

_PLAIN = IntegerAttr | FloatAttr | DenseAttr
_IMPLIED_TERMINATORS = ("scf.yield", "affine.yield")
_MODULE_ATTRIBUTES_WITHOUT_MEANING = ("sym_name", "sym_visibility", "transform.with_named_sequence")


@dataclass(slots=True)
class Fingerprint:
    parts: list[object] = field(default_factory=list)
    mentions: list[tuple[str, str]] = field(default_factory=list, compare=False)
    """Each symbol that it mentions, with the name of the op that does."""


class _Flattener:
    def __init__(self) -> None:
        self.fingerprint = Fingerprint()
        self._numbers: dict[Value | Block, int] = {}
        self._seen_types: set[int] = set()
        self.unresolved: list[tuple[str, ...]] = []
        self.unordered = False

    def _number(self, item: Value | Block) -> int:
        return self._numbers.setdefault(item, len(self._numbers))

    def _values(self, values: Sequence[Value]) -> list[object]:
        for value in values:
            if id(value.type) not in self._seen_types:
                self._seen_types.add(id(value.type))
                self.fingerprint.mentions += [(name, "") for name in mentioned_symbols(str(value.type))]
        return [(self._number(value), value.type) for value in values]

    def operation(self, op: Operation) -> None:
        groups = [[self._number(value) for value in group] for group in op.groups.values()]
        successors = [self._number(block) for block in op.successors]
        text = op.foreign.text if op.foreign else None
        parts = self.fingerprint.parts
        parts.append(
            (op.name, groups, self._values(op.results), op.attributes, successors, text, len(op.regions))
        )
        spelled = [str(each) for each in op.attributes.values() if not isinstance(each, _PLAIN)]
        self.fingerprint.mentions += [
            (name, op.name) for name in mentioned_symbols(" ".join([*spelled, text or ""]))
        ]
        if op.foreign and op.foreign.unresolved:
            self.unresolved.append(op.foreign.unresolved)
        for region in op.regions:
            parts.append(len(region.blocks))
            self.unordered |= len(region.blocks) > 1 or definition_of(op.name) is None
            for block in region.blocks:
                operations = block.operations
                if operations and _is_implied(operations[-1]):
                    operations = operations[:-1]
                parts.append((self._number(block), self._values(block.arguments), len(operations)))
                for inner in operations:
                    self.operation(inner)

    def names(self) -> list[str]:
        return [item.name for item in self._numbers]


def _is_implied(op: Operation) -> bool:
    return op.name in _IMPLIED_TERMINATORS and not (op.operands or op.attributes or op.regions or op.results)


def fingerprint(operations: Sequence[Operation]) -> Fingerprint:
    flattener = _Flattener()
    for op in operations:
        flattener.operation(op)
    outside_functions = any(op.name != "func.func" for op in operations)
    if flattener.unresolved and (flattener.unordered or outside_functions):
        # A name in an unknown op may be that of a value or block defined further down, so names matter.
        flattener.fingerprint.parts += [flattener.unresolved, flattener.names()]
    return flattener.fingerprint


class Comparison:
    """Compares the symbols of two modules, remembering what it has flattened and found equal."""

    def __init__(self) -> None:
        self._fingerprints: dict[Operation, Fingerprint] = {}
        self._equal: set[tuple[Operation, Operation]] = set()
        self._different: set[tuple[Operation, Operation]] = set()

    def fingerprint(self, op: Operation) -> Fingerprint:
        if op not in self._fingerprints:
            self._fingerprints[op] = fingerprint([op])
        return self._fingerprints[op]

    def identical(self, module: Module, op: Operation, other_module: Module, other: Operation) -> bool:
        if _context(module) != _context(other_module):
            return False
        pending, seen = [(module, op, other_module, other)], {(op, other)}
        while pending:
            here, mine, there, theirs = pending.pop()
            if (mine, theirs) in self._equal:
                continue
            same = (mine, theirs) not in self._different and self.fingerprint(mine) == self.fingerprint(
                theirs
            )
            for name, _ in self.fingerprint(mine).mentions if same else ():
                ours, others = list(_candidates(here, name)), list(_candidates(there, name))
                same = same and len(ours) == len(others)
                for (left_module, left), (right_module, right) in zip(ours, others, strict=False):
                    same = same and left_module.inner_path == right_module.inner_path
                    if (left, right) not in seen:
                        seen.add((left, right))
                        pending.append((left_module, left, right_module, right))
            if not same:
                self._different.add((op, other))
                return False
        self._equal |= seen
        return True


def _context(module: Module | None) -> list[object]:
    """The attributes of a module and of those around it, such as a data layout."""
    attributes: list[object] = []
    while module is not None:
        given = module.op.attributes if module.op else {}
        attributes.append(
            {name: given[name] for name in given if name not in _MODULE_ATTRIBUTES_WITHOUT_MEANING}
        )
        module = module.parent
    return [each for each in attributes if each]


def _candidates(module: Module | None, name: str) -> Iterator[tuple[Module, Operation]]:
    """Every op that the name could refer to."""
    while module is not None:
        if name in module.symbols:
            yield module, module.symbols[name]
        yield from ((module, op) for op in module.foreign_definitions.get(name, ()))
        module = module.parent
