"""The leaks that show without a model, so that every proof can mention them. `inplace` finds the rest."""

from __future__ import annotations

from semantics.core.expressions import Var
from semantics.core.program import Allocate, Clone, Event, Free, Function, Loop, Storage, Store, While
from semantics.core.traversal import operands, results, walk
from semantics.core.types import Array


def leak_notes(after: Function) -> tuple[str, ...]:
    leaks = _plain_leaks(after)
    if not leaks:
        return ()
    more = f" and {len(leaks) - 1} more" if len(leaks) > 1 else ""
    return (f"after never frees the buffer of {leaks[0].origin}{more}; --require no-leaks makes that fail",)


def _plain_leaks(function: Function) -> list[Allocate | Clone]:
    """Heap allocations from which nothing derives that is freed, returned, stored or given to a callee."""
    statements = list(walk(function.body))
    made = [
        each for each in statements if isinstance(each, Allocate | Clone) and each.storage is Storage.HEAP
    ]
    if not made:
        return []
    escaping = list(function.body.results)
    derived_from: dict[Var, list[Var]] = {}
    for statement in statements:
        match statement:
            case Free(array=handed) | Store(value=handed):
                escaping.append(handed)
            case Event():
                escaping += statement.operands
            case _:
                carried = statement.carried if isinstance(statement, Loop | While) else ()
                if arrays := [
                    each for each in (*results(statement), *carried) if isinstance(each.type, Array)
                ]:
                    derived_from |= dict.fromkeys(arrays, operands(statement))
    escaped = set()
    while escaping:
        escaped.add(variable := escaping.pop())
        escaping += derived_from.pop(variable, ())
    return [each for each in made if each.result not in escaped]
