"""Symbols for integers that are not affine but are the same throughout a run.

A symbol is named by how its value follows from the inputs, so both sides get the same symbol only for the
same value. Nothing else is known about it, which can lose a proof but never gives one.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from semantics.core.expressions import Var
from semantics.core.pair import SIZE_LIMIT
from semantics.core.primitives import PRIMITIVES
from semantics.core.program import Apply, Effect, Event
from semantics.core.types import Int
from verifier.polyhedral.context import Content
from verifier.polyhedral.forms import Form
from verifier.polyhedral.graph import Index, Input, Literal, Operation, Piece
from verifier.polyhedral.relations import OUT

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model

# These give poison only where a requirement in front of them has failed.
_DIVISIONS = frozenset({"divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"})


class Invariants:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._names: dict[Var, int | None] = {}

    def content(self, piece: Piece) -> Form | None:
        """The value of an integer argument, or of one fixed cell of an input."""
        node, cell = piece[0], _fixed_cell(piece)
        if cell is None or not isinstance(node, Input) or not isinstance(node.key, str):
            return None
        assert isinstance(node.type, Int)
        name = f"{node.key}{list(cell) if cell else ''}"
        return self._model.context.symbol(Content(node.key, cell), name, node.type.lowest, node.type.highest)

    def quotient(self, operator: str, dividend: Form, divisor: Form) -> Form | None:
        if dividend.counters or divisor.counters:
            return None
        if operator == "mod":
            low, high = 0, max(divisor.high - 1, 0)
        else:
            low, high = min(dividend.low, 0), max(dividend.high, 0)
        name = f"({dividend}) {operator} ({divisor})"
        return self._model.context.derived((operator, dividend, divisor), name, low, high)

    def result(self, statement: Apply) -> Form | None:
        name, kind = self._name(statement.result), statement.result.type
        if name is None:
            return None
        assert isinstance(kind, Int)
        is_size = statement.primitive.startswith("size ")
        low, high = (0, SIZE_LIMIT - 1) if is_size else (kind.lowest, kind.highest)
        return self._model.context.derived(name, f"<{statement.origin}>", low, high)

    def _name(self, variable: Var) -> int | None:
        if variable not in self._names:
            self._names[variable] = None
            recipe = self._recipe(variable)
            self._names[variable] = None if recipe is None else self._model.context.number(recipe)
        return self._names[variable]

    def _recipe(self, variable: Var) -> Hashable | None:
        structure = self._model.structure
        site = structure.definition.get(variable)
        if site is not None and isinstance(event := site.statement, Event):
            # The results of the n-th event of a name are inputs.
            alike = [
                each
                for each in structure.sites[: site.order + 1]
                if isinstance(each.statement, Event) and each.statement.name == event.name
            ]
            certain = event.effect is not Effect.PURE and all(each.scope is structure.top for each in alike)
            return (event.name, len(alike)) if certain else None
        if site is not None and isinstance(apply := site.statement, Apply):
            primitive = PRIMITIVES.get(apply.primitive)
            if apply.flags or (primitive and primitive.partial and primitive.name not in _DIVISIONS):
                return None
            names = []
            for operand in apply.operands:
                names.append(self._name(operand))
                if names[-1] is None:
                    return None
            return apply.primitive, variable.type, *names
        match self._model.values.source(variable):
            case [(Literal(kind, bits=bits), _)]:
                return kind, bits
            case [(Index(kind, form=form), _)] if not form.counters:
                return kind, form
            case [(Input(key=key), _) as piece] if (cell := _fixed_cell(piece)) is not None:
                return "input", key, cell
            case [(Operation(variable=Var() as producer), _)] if (name := self._name(producer)) is not None:
                return self._model.context.recipe(name)
        return None


def _fixed_cell(piece: Piece) -> tuple[int, ...] | None:
    node, function = piece
    if function is None:
        return None if node.depth else ()
    values = [function.plain_get_val_if_fixed(OUT, position) for position in range(node.depth)]
    return None if any(value.is_nan() for value in values) else tuple(value.to_python() for value in values)
