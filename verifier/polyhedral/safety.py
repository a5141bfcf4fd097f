"""Where a program has undefined behaviour.

A `Hazard` is a set of instances that fault. A `Check` is a condition on data that must be true. For *before*
they say which inputs need no proof, so leaving one out is sound. For *after* each must be ruled out, so none
may be left out.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import islpy as isl

from semantics.core.expressions import Expr, Term, Var, all_of, at_most, equal, variables, within
from semantics.core.program import (
    Allocate,
    Copy,
    Fault,
    If,
    Let,
    Load,
    Loop,
    Reinterpret,
    Require,
    Store,
    UnsupportedError,
    View,
)
from semantics.core.traversal import operands
from semantics.core.types import BOOL, INDEX
from verifier.polyhedral import forms, memory_safety
from verifier.polyhedral.domains import conjuncts
from verifier.polyhedral.forms import Condition
from verifier.polyhedral.graph import Source, only
from verifier.polyhedral.memory_safety import Hazard
from verifier.polyhedral.model import Model
from verifier.polyhedral.places import Reach
from verifier.polyhedral.relations import SET
from verifier.polyhedral.scopes import Scope, Site


@dataclass(frozen=True, slots=True, eq=False)
class Check:
    """On every one of `instances`, `value` is true and not poison."""

    site: Site
    fault: Fault
    value: Source
    instances: isl.Set


def obligations(model: Model) -> Iterator[Hazard | Check]:
    """In the order of the text, so that each may rely on the ones before it."""
    yield from _Statements(model).all()
    yield from memory_safety.hazards(model)


class _Statements:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._seen: set[tuple[Scope, Condition | Expr]] = set()
        self._checked: set[tuple[Scope, Var]] = set()
        """The variables that a check reads, and so shows not to be poison."""

    def all(self) -> Iterator[Hazard | Check]:
        yield from self._signature()
        for site in self._model.structure.sites:
            yield from self._statement(site)

    def _signature(self) -> Iterator[Hazard | Check]:
        model = self._model
        for parameter in model.program.function.parameters:
            for dimension, static in enumerate(parameter.shape):
                size = model.places.size(parameter.variable, dimension)
                if static is not None and model.inputs[parameter.key].shape[dimension] != static:
                    yield from self._require(
                        model.structure.sites[0], equal(size, static), Fault.SIZE_MISMATCH
                    )

    def _statement(self, site: Site) -> Iterator[Hazard | Check]:
        model = self._model
        match statement := site.statement:
            case Require(condition=condition, fault=fault):
                yield from self._require(site, condition, fault)
            case Allocate(sizes=sizes):
                if any(model.indices.form(size) is None for size in sizes):
                    raise UnsupportedError("the size of an array depends on data", statement.origin)
                yield from self._require(
                    site, all_of(*(at_most(0, each) for each in sizes)), Fault.NEGATIVE_SIZE
                )
            case Copy(source=source, target=target):
                for at in range(source.array.rank):
                    sizes = (model.places.size(source, at), model.places.size(target, at))
                    yield from self._require(site, equal(*sizes), Fault.SIZE_MISMATCH)
            case Loop(axes=axes):
                model.domains.of(site.inner[0])
                yield from self._require(
                    site, all_of(*(at_most(1, each.step) for each in axes)), Fault.BAD_STEP
                )
            case If(condition=condition):
                if model.domains.is_data_dependent(site):
                    yield from self._not_poison(site, condition)
            case Let(value=value, affine=False):
                yield from self._not_poison(site, value)
            case Let(value=value) if model.is_before:
                yield from self._overflows(site, value)
            case View(source=source) | Reinterpret(source=source):
                for variable in operands(statement):
                    if variable is not source and (site.scope, variable) not in self._checked:
                        yield from self._not_poison(site, variable)
            case Load() | Store():
                yield from self._access(site, statement)

    def _access(self, site: Site, statement: Load | Store) -> Iterator[Hazard | Check]:
        model = self._model
        if statement not in model.program.in_bounds:
            for at, subscript in enumerate(statement.index):
                size = model.places.size(statement.array, at)
                if not model.places.positions.is_below(subscript, size):
                    yield from self._require(site, within(subscript, size), Fault.OUT_OF_BOUNDS)
        if model.structure.reinterprets and (access := model.places.access(site)).reach is not Reach.VIEW:
            ((allocation, cells),) = access.cells.items()
            if access.dynamic or allocation.carried:
                raise UnsupportedError(
                    "a reinterpreted view is accessed at an unknown position", statement.origin
                )
            depth = site.scope.depth
            extent = model.places.extent(allocation, depth)
            touched = cells.wrap().flatten()
            outside = touched.subtract(extent).project_out(SET, depth, extent.dim(SET) - depth)
            if access.reach is Reach.UNKNOWN and model.is_before and model.context.possible(outside):
                raise UnsupportedError(
                    "a reinterpreted view may run across the rows of its buffer", statement.origin
                )
            yield Hazard(site, Fault.OUT_OF_BOUNDS, outside, certain=not model.domains.of(site.scope).guards)

    def _require(self, site: Site, expression: Expr, fault: Fault) -> Iterator[Hazard | Check]:
        model = self._model
        if isinstance(expression, Term) and expression.operator == "and":
            yield from self._require(site, expression.left, fault)
            yield from self._require(site, expression.right, fault)
            return
        if expression == 1 or not self._is_new(site, expression):
            return
        domain, condition = model.domains.of(site.scope), model.indices.condition(expression)
        if condition is None or (domain.guards and not model.indices.holds(condition, domain)):
            self._checked.update((site.scope, each) for each in variables(expression))
            yield self._check(site, fault, model.values.condition(expression, site))
        elif not domain.guards:
            for part in conjuncts(condition):
                if part not in domain.facts and self._is_new(site, part):
                    yield Hazard(site, fault, domain.where(forms.negated(part)))

    def _is_new(self, site: Site, requirement: Condition | Expr) -> bool:
        new = (site.scope, requirement) not in self._seen
        self._seen.add((site.scope, requirement))
        return new

    def _not_poison(self, site: Site, expression: Expr) -> Iterator[Check]:
        model = self._model
        for variable in dict.fromkeys(variables(expression)):
            if model.indices.form(variable) is None:
                value = model.values.source(variable)
                same = model.values.computed("eq", BOOL, site.scope, site.statement.origin, value, value)
                yield self._check(site, Fault.POISON_USE, same)

    def _check(self, site: Site, fault: Fault, value: Source) -> Check:
        values, domain = self._model.values, self._model.domains.of(site.scope)
        for guard in reversed(domain.guards):
            choice = (values.condition(guard, site), value, only(values.literal(BOOL, 1)))
            value = values.computed("select", BOOL, site.scope, site.statement.origin, *choice)
        return Check(site, fault, value, domain.points)

    def _overflows(self, site: Site, expression: Expr) -> Iterator[Hazard]:
        """The inputs on which a part of one of the program's affine expressions leaves 64 bits."""
        domain = self._model.domains.of(site.scope)
        if isinstance(expression, int | Var) or domain.guards:
            return
        yield from self._overflows(site, expression.left)
        yield from self._overflows(site, expression.right)
        if (form := self._model.indices.form(expression)) is not None:
            outside = forms.negated(forms.inside(form, INDEX.lowest, INDEX.highest))
            if outside != forms.FALSE:
                yield Hazard(site, Fault.EXCLUDED, domain.where(outside), extreme=True)
