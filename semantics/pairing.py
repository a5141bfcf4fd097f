"""Pairs the functions of two files, and says which of them need a proof."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from semantics.core.pair import Pair
from semantics.core.program import UnsupportedError
from semantics.core.reuse import reuse_storage
from semantics.errors import InputError
from semantics.fingerprint import Comparison, fingerprint
from semantics.signature import Located, lower_pair
from semantics.source import Source, SourceFunction
from semantics.symbols import Module, symbol_name
from semantics.syntax.attributes import StringAttr
from semantics.syntax.ir import Operation

TOP_LEVEL = "<top level>"
"""The name under which a change to the ops outside all functions is reported."""


class Status(StrEnum):
    CHANGED = "changed"
    IDENTICAL = "identical"
    MISSING_PUBLIC = "missing-public"
    MISSING_PRIVATE = "missing-private"
    CHECKED_THROUGH_CALLERS = "checked-through-callers"


@dataclass(frozen=True, slots=True, eq=False)
class FunctionPair:
    split: int
    module: tuple[str, ...]
    name: str
    line: int
    """In *before*."""
    status: Status
    before: SourceFunction | None = None
    after: SourceFunction | None = None
    changed_op: Operation | None = None
    """For `TOP_LEVEL`, the op that was changed, added or removed."""

    def lower(self, where: str | None = None, *, reuse: bool = True) -> Pair:
        """Raises `UnsupportedError` or `InputError`."""
        if self.before is None:
            assert self.changed_op is not None
            message = (
                f"{self.changed_op.name} in {self.changed_op.document.path} stands outside any func.func"
            )
            raise UnsupportedError(f"{message}, and is not the same on both sides", self.changed_op.origin)
        if self.after is None:
            raise self.before.op.error(f"@{self.name} is missing from after")
        before, after = (Located(each.op, each.parent) for each in (self.before, self.after))
        pair = lower_pair(before, after, self.before.declared, where)
        if not reuse:
            return pair
        return replace(pair, before=reuse_storage(pair.before), after=reuse_storage(pair.after))


def pair_functions(before: Source, after: Source) -> list[FunctionPair]:
    """One entry for each function of *before* that has a body, and for each change outside functions."""
    if len(before.splits) != len(after.splits):
        raise InputError(
            f"it has {len(after.splits)} splits, but {before.path} has {len(before.splits)}", after.path
        )
    comparison = Comparison()
    counterparts = {_identity(each): each for each in after.functions if each.has_body}
    covered = {op for root in before.splits for module in root.walk() for op in _covered(module, comparison)}
    pairs = []
    for mine in (each for each in before.functions if each.has_body):
        theirs = counterparts.get(_identity(mine))
        if theirs is None:
            status = Status.MISSING_PRIVATE if mine.visibility != "public" else Status.MISSING_PUBLIC
        elif comparison.identical(mine.parent, mine.op, theirs.parent, theirs.op):
            status = Status.IDENTICAL
        else:
            status = Status.CHECKED_THROUGH_CALLERS if mine.op in covered else Status.CHANGED
        pairs.append(FunctionPair(mine.split, mine.module, mine.name, mine.line, status, mine, theirs))
    for split, (old, new) in enumerate(zip(before.splits, after.splits, strict=True)):
        for path, op in _changes_outside_functions(old, new):
            pairs.append(FunctionPair(split, path, TOP_LEVEL, op.origin.line, Status.CHANGED, changed_op=op))
    return sorted(pairs, key=lambda pair: pair.split)


def _identity(function: SourceFunction) -> tuple[int, tuple[str, ...], str]:
    return function.split, function.parent.inner_path, function.name


def _covered(module: Module, comparison: Comparison) -> set[Operation]:
    """The private functions that are only ever called, and are reached from one that is checked itself."""
    private = {
        op.string("sym_name"): op for op in module.functions if op.string("sym_visibility", "") == "private"
    }
    private = {name: op for name, op in private.items() if op.regions and op.regions[0].blocks}
    if not private:
        return set()
    mentions = {op: comparison.fingerprint(op).mentions for op in (*module.functions, *module.others)}
    called = {name for op in module.functions for name, user in mentions[op] if user == "func.call"}
    escaped = {name for each in mentions.values() for name, user in each if user != "func.call"}
    waiting = {name: op for name, op in private.items() if name in called and name not in escaped}
    reached = [op for op in module.functions if op.string("sym_name") not in waiting]
    roots = len(reached)
    for op in reached:
        reached += [waiting.pop(name) for name, _ in mentions[op] if name in waiting]
    return set(reached[roots:])


def _changes_outside_functions(old: Module, new: Module) -> Iterator[tuple[tuple[str, ...], Operation]]:
    mine, theirs = ({each.inner_path: each for each in root.walk()} for root in (old, new))
    for path in mine | theirs:
        module, other = mine.get(path, Module(path)), theirs.get(path, Module(path))
        changed = _changed_global(module, other) or _changed_op(module, other)
        if changed is not None:
            yield module.path, changed


def _changed_global(module: Module, other: Module) -> Operation | None:
    """A private constant matters only to its users. Other globals are seen from outside or start the run."""
    for op in (each for each in module.others if each.name == "memref.global"):
        private = op.attributes.get("sym_visibility") == StringAttr("private")
        counterpart = other.symbols.get(symbol_name(op) or "")
        if private and (counterpart is None or "constant" in op.attributes):
            continue
        facts = ("type", "initial_value", "constant")
        if counterpart is None or any(
            op.attributes.get(name) != counterpart.attributes.get(name) for name in facts
        ):
            return op
    return None


def _changed_op(module: Module, other: Module) -> Operation | None:
    mine, theirs = ([op for op in each.others if op.name != "memref.global"] for each in (module, other))
    if fingerprint(mine) == fingerprint(theirs):
        return None
    differing = (
        op for op, rival in zip(mine, theirs, strict=False) if fingerprint([op]) != fingerprint([rival])
    )
    return next(differing, None) or max(mine, theirs, key=len)[-1]
