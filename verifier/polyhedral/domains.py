"""The iteration domain of each block."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import islpy as isl

from semantics.core.expressions import Expr, Var, negation
from semantics.core.program import If, Loop, UnsupportedError
from verifier.polyhedral import forms
from verifier.polyhedral.conversion import Converter
from verifier.polyhedral.forms import Condition, Counter, Form, Junction, Symbol
from verifier.polyhedral.relations import IN, OUT, agreeing, deepened, pairs
from verifier.polyhedral.scopes import Scope, Site

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model

UNBOUNDED = 1 << 400


class StaleModelError(Exception):
    """The model has to be built again: the context has new symbols, or `loop` has to run on fuel, or the
    program has to fork at `choice`, an array that data decides."""

    def __init__(self, loop: Loop | None = None, choice: Var | None = None) -> None:
        self.loop = loop
        self.choice = choice


def free_counter(position: int) -> Form:
    return forms.of(Counter(position, -UNBOUNDED, UNBOUNDED))


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, Junction) and condition.every else (condition,)


@dataclass(eq=False)
class Domain:
    """The instances of a block. Under a condition that is not affine they include those that do not run."""

    outer: Domain | isl.Set
    convert: Converter
    counters: tuple[Form, ...] = ()
    condition: Condition = forms.TRUE
    facts: frozenset[Condition] = frozenset()
    """Conditions that hold on every instance."""
    guards: tuple[Expr, ...] = ()
    """The conditions around the block that are not affine, outermost first."""

    @cached_property
    def points(self) -> isl.Set:
        outer = self.outer.points if isinstance(self.outer, Domain) else self.outer
        depth = len(self.counters)
        return deepened(outer, depth).intersect(self.convert.set(self.condition, depth))

    def where(self, condition: Condition) -> isl.Set:
        return self.points.intersect(self.convert.set(condition, len(self.counters)))

    def narrowed(self, form: Form, low: int, high: int) -> Form:
        """The form, known to lie in this interval on every instance.

        A form without counters can leave its block, so its interval must hold throughout the function.
        """
        leaves = isinstance(self.outer, Domain) and not form.counters
        return form if leaves else forms.narrowed(form, low, high)


class Domains:
    def __init__(self, model: Model) -> None:
        self._model = model
        top = Domain(isl.Set.from_params(model.context.hull), model.context.convert)
        self._domains = {model.structure.top: top}
        self.loop_variables: dict[Var, Form] = {}

    def of(self, scope: Scope) -> Domain:
        if scope not in self._domains:
            assert scope.site is not None
            outer, owner = self.of(scope.site.scope), scope.owner
            if isinstance(owner, Loop):
                self._domains.setdefault(scope, self._of_loop(owner, outer))
            else:
                assert isinstance(owner, If)
                self._enter_branch(scope.site, owner, outer)
        return self._domains[scope]

    def is_data_dependent(self, site: Site) -> bool:
        """Whether the statement is a branch whose condition is not affine."""
        return isinstance(site.statement, If) and self.of(site.inner[0]).guards != self.of(site.scope).guards

    def _enter_branch(self, site: Site, branch: If, outer: Domain) -> None:
        taken = self._model.indices.condition(branch.condition)
        if site.inner[0] in self._domains:
            return
        if taken is not None:
            self._model.context.note_branch(taken)
        arms = zip(site.inner, (branch.condition, negation(branch.condition)), strict=True)
        for arm, (scope, guard) in enumerate(arms):
            condition = forms.TRUE if taken is None else forms.negated(taken) if arm else taken
            guards = (*outer.guards, guard) if taken is None else outer.guards
            facts = outer.facts.union(conjuncts(condition))
            self._domains[scope] = Domain(outer, outer.convert, outer.counters, condition, facts, guards)

    def _of_loop(self, loop: Loop, outer: Domain) -> Domain:
        counters, conditions, facts = list(outer.counters), [], set(outer.facts)
        for axis in loop.axes:
            lower, upper, stride = map(self._model.indices.form, (axis.lower, axis.upper, axis.step))
            if lower is None or upper is None or stride is None or stride.terms:
                if loop not in self._model.program.loops:
                    raise UnsupportedError("the loop's bounds are not affine", loop.origin)
                raise StaleModelError(self._model.program.loops[loop])
            position, step = len(counters), max(stride.constant, 1)
            free = free_counter(position)
            last = ((upper - lower).high - 1) // step
            if last <= 0:
                counter, value = forms.number(0), lower
                conditions += [forms.zero(free), forms.nonnegative(upper - lower - 1)]
            elif step > 1 and all(isinstance(atom, Counter | Symbol) for atom, _ in lower.terms):
                counter = forms.of(Counter(position, 0, last))
                value = lower + counter * step
                conditions += [forms.nonnegative(free), forms.nonnegative(upper - lower - free * step - 1)]
            else:
                # Counting from a lower bound that holds a division would hide the relation to the other side.
                counter = value = forms.of(Counter(position, lower.low, upper.high - 1))
                conditions += [forms.nonnegative(free - lower), forms.nonnegative(upper - free - 1)]
                conditions.append(forms.zero((free - lower) % step))
            counters.append(counter)
            for fact in (forms.nonnegative(value - lower), forms.nonnegative(upper - value - 1)):
                facts.update(conjuncts(fact))
            if value.counters:
                value = forms.narrowed(value, lower.low, max(lower.low, upper.high - 1))
            self.loop_variables[axis.variable] = value
        condition = forms.join(True, conditions)
        return Domain(outer, outer.convert, tuple(counters), condition, frozenset(facts), outer.guards)

    def precedes(self, first: Site, second: Site) -> isl.Map:
        """From each instance of `first` to the instances of `second` that run after it."""
        shared = common_depth(first, second)
        every = pairs(self.of(first.scope).points, self.of(second.scope).points)
        in_order = first.order < second.order and not _in_other_arms(first, second)
        result = agreeing(every, shared) if in_order else isl.Map.empty(every.get_space())
        for level in range(shared):
            result = result.union(agreeing(every, level).order_lt(IN, level, OUT, level))
        return result


def _in_other_arms(first: Site, second: Site) -> bool:
    arms = {scope.site: scope for scope in first.scope.ancestry()}
    return any(arms.get(scope.site, scope) is not scope for scope in second.scope.ancestry())


def common_depth(first: Site, second: Site) -> int:
    """The number of loop axes around both statements."""
    around = set(first.scope.ancestry())
    return next((scope.depth for scope in second.scope.ancestry() if scope in around), 0)
