"""Exact integer expressions as nodes of the value graph, for those that depend on data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from semantics.core.expressions import Expr, Term, Var
from semantics.core.program import Let, Origin, UnsupportedError
from semantics.core.types import BOOL, INDEX, Int
from verifier.polyhedral import forms
from verifier.polyhedral.graph import Index, Operand, Operation, Source, only
from verifier.polyhedral.scopes import Scope, Site

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model

_PRIMITIVES = {"+": "addi", "*": "muli", "min": "minsi", "max": "maxsi", "<=": "sle", "==": "eq"}
_CONNECTIVES = {"and": "andi", "or": "ori"}
_WIDTHS = (64, 128, 256, 512)


class Expressions:
    """Each operation is done in a type so wide that it cannot wrap."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def integer(self, expression: Expr, site: Site) -> Source:
        return self._at(
            self._kind(expression, site.statement.origin), expression, site.scope, site.statement.origin
        )

    def exact(self, expression: Expr, scope: Scope, origin: Origin) -> Source:
        """A size, a stride or an offset, which fits an index because its array exists."""
        if isinstance(expression, Term) and (form := self._model.indices.form(expression)) is not None:
            form = self._model.domains.of(scope).narrowed(form, INDEX.lowest, INDEX.highest)
            return self._index(INDEX, form, scope, origin)
        return self._at(INDEX, expression, scope, origin)

    def let(self, statement: Let, site: Site) -> Source:
        kind = statement.result.type
        assert isinstance(kind, Int)
        form = self._model.indices.form(statement.result)
        if form is None:
            return self._at(kind, statement.value, site.scope, statement.origin)
        return self._index(kind, form, site.scope, statement.origin)

    def condition(self, expression: Expr, site: Site) -> Source:
        return self._at(BOOL, expression, site.scope, site.statement.origin)

    def operation(self, name: str, kind: Int, scope: Scope, origin: Origin, *operands: Source) -> Source:
        def find() -> tuple[Operand, ...]:
            return tuple([Operand(self._model.values.settled(each, points)) for each in operands])

        points = self._model.domains.of(scope).points
        return only(Operation(kind, points, scope.depth, origin, primitive=name, find_operands=find))

    def _index(self, kind: Int, form: forms.Form, scope: Scope, origin: Origin) -> Source:
        if not form.terms:
            return only(self._model.values.literal(kind, form.constant))
        if not form.counters:
            scope = self._model.structure.top
        return only(Index(kind, self._model.domains.of(scope).points, scope.depth, origin, form=form))

    def _interval(self, expression: Expr) -> tuple[int, int]:
        form = self._model.indices.form(expression)
        if isinstance(expression, Var) and expression in self._model.structure.scope_of:
            assert isinstance(expression.type, Int)
            low, high = expression.type.lowest, expression.type.highest
            return (low, high) if form is None else (max(form.low, low), min(form.high, high))
        if form is not None:
            return form.low, form.high
        assert isinstance(expression, Term)
        left, right = self._interval(expression.left), self._interval(expression.right)
        match expression.operator:
            case "+":
                return left[0] + right[0], left[1] + right[1]
            case "*":
                corners = [x * y for x in left for y in right]
                return min(corners), max(corners)
            case "floordiv" | "mod" | "min" | "max":
                return min(0, left[0], right[0]), max(0, left[1], right[1])
        return 0, 1

    def _kind(self, expression: Expr, origin: Origin) -> Int:
        low, high = self._interval(expression)
        for kind in map(Int, _WIDTHS):
            if kind.lowest <= low and high <= kind.highest:
                return kind
        raise UnsupportedError("an index expression is too large", origin)

    def _at(self, kind: Int, expression: Expr, scope: Scope, origin: Origin) -> Source:
        """The expression's value, wrapped to `kind`."""
        own: Int
        if isinstance(expression, Var) and expression in self._model.structure.scope_of:
            assert isinstance(expression.type, Int)
            own, source = expression.type, self._model.values.source(expression)
        elif (form := self._model.indices.form(expression)) is not None:
            fits = kind.lowest <= form.low and form.high <= kind.highest
            own = kind if fits else self._kind(expression, origin)
            source = self._index(own, form, scope, origin)
        else:
            assert isinstance(expression, Term)
            own, source = self._term(expression, scope, origin)
        if own == kind:
            return source
        cast = "trunci" if kind.width < own.width else "extui" if own == BOOL else "extsi"
        return self.operation(cast, kind, scope, origin, source)

    def _term(self, term: Term, scope: Scope, origin: Origin) -> tuple[Int, Source]:
        def make(name: str, kind: Int, *operands: Source) -> Source:
            return self.operation(name, kind, scope, origin, *operands)

        if term.operator in _CONNECTIVES:
            left, right = (self._at(BOOL, each, scope, origin) for each in (term.left, term.right))
            return BOOL, make(_CONNECTIVES[term.operator], BOOL, left, right)
        kind = max(
            (self._kind(each, origin) for each in (term, term.left, term.right)), key=lambda k: k.width
        )
        left, right = (self._at(kind, each, scope, origin) for each in (term.left, term.right))
        if term.operator in _PRIMITIVES:
            result = BOOL if term.operator in ("<=", "==") else kind
            return result, make(_PRIMITIVES[term.operator], result, left, right)
        value = make("floordivsi", kind, left, right)
        if term.operator == "mod":
            value = make("subi", kind, left, make("muli", kind, value, right))
        if self._interval(term.right)[0] < 1:
            zero = only(self._model.values.literal(kind, 0))
            value = make("select", kind, make("slt", BOOL, zero, right), value, zero)
        return kind, value
