"""Which integer values are quasi-affine in the loop counters and the symbols.

A form is the value exactly, wrapping included. `None` is always a safe answer: the value is then data.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

import islpy as isl

from semantics.core.expressions import Expr, Term, Var
from semantics.core.program import Apply, Constant, Let, Loop
from semantics.core.types import BOOL, Int
from verifier.polyhedral import forms
from verifier.polyhedral.arithmetic import Arithmetic
from verifier.polyhedral.conversion import Reader
from verifier.polyhedral.domains import Domain, StaleModelError, conjuncts
from verifier.polyhedral.elementary import FUEL
from verifier.polyhedral.forms import Condition, Counter, Form
from verifier.polyhedral.graph import Index, Input, Literal, Node, Operation, Reference, Source, follow
from verifier.polyhedral.invariants import Invariants
from verifier.polyhedral.relations import identity, union_of_sets

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model

_HEAVIEST = 400
_MOST_PIECES = 64
_SHORT_RANGE = 16


class Indices:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._forms: dict[Var, Form | None] = {}
        self._open: dict[Var, bool] = {}
        self._invariants = Invariants(model)
        self.wrapped = False
        """Whether some form had to model wrapping, which a narrower context may make needless."""

    def define(self, form: Form) -> Var:
        """A new variable with this form."""
        variable = Var()
        self._forms[variable] = form
        return variable

    def form(self, expression: Expr) -> Form | None:
        if isinstance(expression, int):
            return forms.number(expression)
        if isinstance(expression, Var):
            return self._forms[expression] if expression in self._forms else self._new_variable(expression)
        if expression.operator in ("<=", "==", "and", "or"):
            condition = self.condition(expression)
            return None if condition is None else forms.indicator(condition)
        if (digit := self._model.places.positions.digit(expression)) is not None:
            return digit
        left = self.form(expression.left)
        right = None if left is None else self.form(expression.right)
        if left is None or right is None:
            return None
        match expression.operator:
            case "+":
                return left + right
            case "*":
                return self.product(left, right)
            case "min" | "max":
                return forms.extreme(1 if expression.operator == "max" else -1, left, right)
        if right.terms or right.constant < 1:
            return self._invariants.quotient(expression.operator, left, right)
        result = left // right.constant if expression.operator == "floordiv" else left % right.constant
        return self._model.context.with_named_quotients(result)

    def condition(self, expression: Expr) -> Condition | None:
        if not isinstance(expression, Term) or expression.operator not in ("<=", "==", "and", "or"):
            form = self.form(expression)
            return None if form is None else forms.nonnegative(form - 1)
        if expression.operator in ("and", "or"):
            first, second = self.condition(expression.left), self.condition(expression.right)
            every = expression.operator == "and"
            return None if first is None or second is None else forms.join(every, (first, second))
        left, right = self.form(expression.left), self.form(expression.right)
        if left is None or right is None:
            return None
        return forms.nonnegative(right - left) if expression.operator == "<=" else forms.zero(left - right)

    def product(self, left: Form, right: Form) -> Form | None:
        if not (left.terms and right.terms):
            return right * left.constant if right.terms else left * right.constant
        if not (left.counters or right.counters):
            return self._model.context.product(left, right)
        short, other = sorted((left, right), key=lambda form: (not form.counters, form.high - form.low))
        if short.high - short.low > _SHORT_RANGE:
            return None
        # A thread number times a chunk size: one case for each thread.
        if not other.counters and self._model.context.name_quotients(other):
            raise StaleModelError
        self._model.context.split_counters.update(short.counters)
        result = other * short.high
        for value in reversed(range(short.low, short.high)):
            result = forms.choice(forms.nonnegative(forms.number(value) - short), other * value, result)
        return result

    def holds(self, condition: Condition, domain: Domain) -> bool:
        """Whether the condition is true on every instance."""
        return not any(
            self._model.context.possible(domain.where(forms.negated(part)))
            for part in conjuncts(condition)
            if part not in domain.facts
        )

    def _new_variable(self, variable: Var) -> Form | None:
        if variable is FUEL:
            return self._model.context.symbol(FUEL, FUEL.name, 0, 1 << 64)
        if variable in self._model.context.constants or not isinstance(variable.type, Int):
            return self._model.context.constants.get(variable)
        if variable in self._open:
            # The value depends on itself. What was derived meanwhile took it for data, so it must stay data.
            self._open[variable] = True
            return None
        self._open[variable] = False
        form = self._derive(variable, variable.type)
        circular = self._open.pop(variable)
        if circular or (form is not None and (form.weight > _HEAVIEST or form.pieces > _MOST_PIECES)):
            form = None
        self._forms[variable] = form
        return form

    def _derive(self, variable: Var, kind: Int) -> Form | None:
        model = self._model
        site = model.structure.definition.get(variable)
        statement = site.statement if site else None
        if isinstance(statement, Constant):
            return forms.number(statement.value)
        domain = model.domains.of(model.structure.scope_of[variable])
        form = None
        if isinstance(statement, Loop) and variable in model.domains.loop_variables:
            return model.domains.loop_variables[variable]
        if isinstance(statement, Let):
            form = self.form(statement.value)
            if form is not None and statement.affine and model.is_before and not domain.guards:
                return domain.narrowed(form, kind.lowest, kind.highest)
            return None if form is None else Arithmetic(model, domain).wrapped(form, kind)
        if isinstance(statement, Apply):
            form = self._address_test(statement, domain) or Arithmetic(model, domain).apply(statement)
            return form or model.places.positions.digit(variable) or self._invariants.result(statement)
        return self._of_source(model.values.source(variable), domain, kind)

    def of_node(self, node: Node) -> Form | None:
        match node:
            case Index(form=form):
                return form
            case Literal(Int(), bits=bits):
                return forms.number(bits)
            case Operation(variable=Var() as variable):
                return self.form(variable)
            case Input(Int(), depth=0):
                return self._invariants.content((node, None))
        return None

    def _of_source(self, source: Source, domain: Domain, kind: Int) -> Form | None:
        cases: list[tuple[isl.Set, Form]] = []
        for piece in source:
            node, function = piece
            form = self._invariants.content(piece) if isinstance(node, Input) else self.of_node(node)
            if form is not None and function is None:
                return form
            relation = follow(identity(domain.points), piece)
            if form is not None:
                cases += self._pulled_back(form, relation, domain, kind)
            elif isinstance(node, Input) and node.contents is not None and node.contents.size <= _SHORT_RANGE:
                cases += self._pulled_back(_table_form(node), relation, domain, kind)
            else:
                return None
        if not cases:
            return forms.number(0)
        if kind == BOOL:
            true = [points for points, form in cases if form.constant]
            return forms.indicator(self._read(union_of_sets(true), domain) if true else forms.FALSE)
        result = cases[-1][1]
        for points, form in cases[-2::-1]:
            result = forms.choice(forms.TRUE if form == result else self._read(points, domain), form, result)
        return result

    def _pulled_back(
        self, form: Form, relation: isl.Map, domain: Domain, kind: Int
    ) -> Sequence[tuple[isl.Set, Form]]:
        convert, depth = self._model.context.convert, relation.dim(isl.dim_type.out)
        if kind == BOOL:
            true = convert.set(forms.nonnegative(form - 1), depth)
            return [(relation.intersect_range(true).domain(), forms.number(1))]
        if not form.counters:
            return [(relation.domain(), form)]
        reader = Reader(domain.counters, self._model.context.form_named)
        values = relation.apply_range(convert.map((form,), depth)).lexmin_pw_multi_aff()
        return [(points, reader.form(affine)) for points, affine in values.get_pw_aff(0).get_pieces()]

    def _read(self, points: isl.Set, domain: Domain) -> Condition:
        reader = Reader(domain.counters, self._model.context.form_named)
        return reader.condition(points.coalesce().gist(domain.points))

    def _address_test(self, statement: Apply, domain: Domain) -> Form | None:
        """Two addresses are equal where they belong to one allocation."""
        if statement.primitive not in ("eq", "ne") or not self._model.structure.takes_addresses:
            return None
        left, right = map(self._model.values.source, statement.operands)
        if not all(isinstance(node, Reference) and node.address for node, _ in (*left, *right)):
            return None
        here, same = identity(domain.points), []
        for first, second in product(left, right):
            mine, theirs = follow(here, first), follow(here, second)
            if first[0] is second[0]:
                same.append(mine.intersect(theirs).domain())
            elif (shared := self._same_pointer(first[0], second[0])) is not None:
                same.append(mine.domain().intersect(theirs.domain()).intersect(domain.where(shared)))
        equal = self._read(union_of_sets(same), domain) if same else forms.FALSE
        return forms.indicator(equal if statement.primitive == "eq" else forms.negated(equal))

    def _same_pointer(self, *addresses: Node) -> Condition | None:
        """Whether two arguments that may overlap have one pointer is an input."""
        model = self._model
        allocations = [
            model.structure.allocations[each.array] for each in addresses if isinstance(each, Reference)
        ]
        if not all(map(model.overlap.includes, allocations)):
            return None
        name = (
            f"same_pointer({', '.join(sorted(each.parameter.key for each in allocations if each.parameter))})"
        )
        return forms.nonnegative(model.context.symbol(name, name, 0, 1) - 1)


def _table_form(table: Input) -> Form:
    """The element of a short constant table, as a function of its cell."""
    assert table.contents is not None
    position = forms.number(0)
    for dimension, size in enumerate(table.contents.shape):
        position = position * size + forms.of(Counter(dimension, 0, size - 1))
    values = [int(value) for value in table.contents.flat]
    result = forms.number(values[-1])
    for at in reversed(range(len(values) - 1)):
        result = forms.choice(
            forms.nonnegative(forms.number(at) - position), forms.number(values[at]), result
        )
    return result
