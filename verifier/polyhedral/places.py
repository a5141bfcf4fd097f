"""Which cells of which allocation an access touches, through views, loops and branches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

import islpy as isl

from semantics.core.expressions import Expr, Var, product
from semantics.core.pair import SIZE_LIMIT
from semantics.core.program import (
    Allocate,
    Collapse,
    Inspect,
    Load,
    Origin,
    Property,
    Reinterpret,
    Store,
    Table,
    UnsupportedError,
    View,
)
from semantics.core.types import INDEX, Float, Int
from verifier.polyhedral import forms
from verifier.polyhedral.context import Size
from verifier.polyhedral.domains import Domain, free_counter
from verifier.polyhedral.forms import Form
from verifier.polyhedral.graph import Reference, follow
from verifier.polyhedral.radices import Positions
from verifier.polyhedral.relations import OUT, deepened, identity, outer_range
from verifier.polyhedral.scopes import Allocation, Site
from verifier.polyhedral.strides import subscripts

if TYPE_CHECKING:
    from verifier.polyhedral.model import Model


class Reach(Enum):
    """What it means if an access within its view has subscripts outside its allocation."""

    VIEW = auto()
    """It cannot happen."""
    ALLOCATION = auto()
    """The access is out of bounds."""
    UNKNOWN = auto()
    """The model does not know which cell is meant."""


@dataclass(frozen=True, slots=True)
class Access:
    """Each subscript in `dynamic` is not affine. It adds a dimension to `instances` that runs over every
    value that the subscript could have."""

    instances: isl.Set
    cells: dict[Allocation, isl.Map]
    dynamic: tuple[Expr, ...] = ()
    subscripts: tuple[Form, ...] | None = None
    """The cell, where there is one allocation and it is reached by views alone."""
    reach: Reach = Reach.VIEW


class Places:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.positions = Positions(model)
        self._accesses: dict[Site, Access] = {}
        self._inspected: dict[tuple[Var, Property, int], Var] = {}
        self._placements: dict[Var, Access | None] = {}

    def _maker(self, array: Var) -> object:
        site = self._model.structure.definition.get(array)
        return site.statement if site else None

    def _origin(self, array: Var) -> Origin | None:
        site = self._model.structure.definition.get(array)
        return site.statement.origin if site else None

    def inspect(self, array: Var, what: Property, dimension: int = 0) -> Expr:
        """A size, a stride or the offset of an array."""
        match self._maker(array), what:
            case Allocate(sizes=sizes) | Table(shape=sizes) | Reinterpret(sizes=sizes), Property.SIZE:
                return sizes[dimension]
            case Reinterpret(offset=offset, strides=strides), _:
                return offset if what is Property.OFFSET else strides[dimension]
            case View(axes=axes), Property.SIZE:
                return axes[dimension].size
            case View(source=source, axes=axes), Property.STRIDE:
                axis = axes[dimension]
                return 0 if axis.source is None else axis.stride * self.inspect(source, what, axis.source)
            case View(source=source, offsets=offsets), _:
                steps = (
                    start * self.inspect(source, Property.STRIDE, at) for at, start in enumerate(offsets)
                )
                return sum(steps, self.inspect(source, what))
            case Collapse(source=source, groups=groups), Property.SIZE:
                return product(*(self.inspect(source, what, at) for at in groups[dimension]))
            case Collapse(source=source), Property.OFFSET:
                return self.inspect(source, what)
            case Collapse(source=source, groups=groups), _:
                return self._collapsed_stride(source, groups[dimension])
        if (
            what is not Property.SIZE
            and array in self._model.structure.allocations
            and self._is_row_major(array)
        ):
            inner = range(dimension + 1, array.array.rank)
            return 0 if what is Property.OFFSET else product(*(self.size(array, at) for at in inner))
        key = (array, what, dimension)
        if key not in self._inspected:
            self._inspected[key] = self._unknown_property(array, what, dimension)
        return self._inspected[key]

    def _collapsed_stride(self, source: Var, group: Sequence[int]) -> Expr:
        """The stride of the group's last dimension, which says nothing where that dimension has size 1."""
        last = self._model.indices.form(self.size(source, group[-1]))
        whole = source in self._model.structure.allocations and self._is_row_major(source)
        if len(group) > 1 and not whole and (last is None or last.low < 2):
            raise UnsupportedError("the stride of a collapsed dimension is not known", self._origin(source))
        return self.inspect(source, Property.STRIDE, group[-1])

    def _is_row_major(self, root: Var) -> bool:
        parameter = self._model.structure.parameters.get(root)
        return parameter is None or parameter.strides is None

    def _unknown_property(self, array: Var, what: Property, dimension: int) -> Var:
        model = self._model
        parameter = model.structure.parameters.get(array)
        if parameter is None:
            site, result = model.structure.definition[array], Var()
            question = Inspect(site.statement.origin, result, array, what, dimension)
            scope = model.structure.scope_of[result] = model.structure.scope_of[array]
            model.structure.definition[result] = Site(question, scope, site.position, site.order)
            return result
        key = parameter.key
        if what is Property.SIZE:
            static = model.inputs[key].shape[dimension]
            meaning: object = Size(key, dimension)
            name, low, high = f"dim({key}, {dimension})", 0, SIZE_LIMIT - 1
        else:
            assert parameter.strides is not None
            static = parameter.offset if what is Property.OFFSET else parameter.strides[dimension]
            meaning = name = f"offset({key})" if what is Property.OFFSET else f"stride({key}, {dimension})"
            low, high = INDEX.lowest, INDEX.highest
        form = model.context.symbol(meaning, name, low, high) if static is None else forms.number(static)
        return model.indices.define(form)

    def size(self, array: Var, dimension: int) -> Expr:
        return self.inspect(array, Property.SIZE, dimension)

    def _size_form(self, array: Var, dimension: int) -> Form:
        form = self._model.indices.form(self.size(array, dimension))
        if form is None:
            raise UnsupportedError("the size of an array depends on data", self._origin(array))
        return form

    def extent(self, allocation: Allocation, depth: int) -> isl.Set:
        """The cells of the allocation, after `depth` counters that are those of a block that can see it."""
        array, start = allocation.variable, depth + allocation.prefix
        if allocation.carried or allocation.depth > depth:
            return self._model.context.convert.set(forms.TRUE, start + array.array.rank)
        bounds = [_within(start + at, self._size_form(array, at)) for at in range(array.array.rank)]
        return self._model.context.convert.set(forms.join(True, bounds), start + array.array.rank)

    def access(self, site: Site) -> Access:
        if site not in self._accesses:
            statement = site.statement
            assert isinstance(statement, Load | Store)
            domain = self._model.domains.of(site.scope)
            self._accesses[site] = self._locate(statement.array, statement.index, domain, domain.points)
        return self._accesses[site]

    def placement(self, array: Var) -> Access:
        """Where each cell of a view lies. The instances are its block's counters, then the subscripts."""
        if array not in self._placements:
            self._placements[array] = None
            model = self._model
            domain = model.domains.of(model.structure.scope_of[array])
            depth, rank = len(domain.counters), array.array.rank
            index = [model.indices.define(free_counter(depth + at)) for at in range(rank)]
            bounds = forms.join(True, [_within(depth + at, self._size_form(array, at)) for at in range(rank)])
            points = deepened(domain.points, depth + rank).intersect(
                model.context.convert.set(bounds, depth + rank)
            )
            self._placements[array] = self._locate(array, index, domain, points)
        placement = self._placements[array]
        if placement is None or placement.dynamic or placement.reach is not Reach.VIEW:
            raise UnsupportedError("the cells of this view are not an affine function", self._origin(array))
        return placement

    def _locate(self, array: Var, index: Sequence[Expr], domain: Domain, points: isl.Set) -> Access:
        model, convert = self._model, self._model.context.convert
        array, index, reach = self._through_views(array, index)
        depth = points.dim(isl.dim_type.set)
        affine, dynamic, bounds = [], [], []
        known = [model.indices.form(expression) for expression in index]
        if model.approach.whole_gathers and None in known:
            known = [None] * len(known)
        for at, (expression, form) in enumerate(zip(index, known, strict=True)):
            if form is None:
                form = free_counter(depth)
                bounds.append(_within(depth, self._size_form(array, at)))
                dynamic.append(expression)
                depth += 1
            affine.append(form)
        if dynamic:
            points = deepened(points, depth).intersect(convert.set(forms.join(True, bounds), depth))
        allocation = model.structure.allocations.get(array)
        if allocation is not None:
            cell = (*map(free_counter, range(allocation.prefix)), *affine)
            cells = {allocation: convert.map(cell, depth).intersect_domain(points)}
            return Access(points, cells, tuple(dynamic), cell, reach)
        cells = {}
        for piece in model.values.source(array):
            view = piece[0]
            if not isinstance(view, Reference) or reach is not Reach.VIEW:
                raise UnsupportedError("which buffer is accessed depends on data", self._origin(array))
            counters = follow(outer_range(identity(points), len(domain.counters)), piece)
            relation = counters.flat_range_product(convert.map(affine, depth))
            for allocation, placed in self.placement(view.array).cells.items():
                found = relation.apply_range(placed)
                cells[allocation] = (
                    cells[allocation].union(found).coalesce() if allocation in cells else found
                )
        assert all(found.dim(OUT) == each.prefix + each.variable.array.rank for each, found in cells.items())
        return Access(points, cells, tuple(dynamic))

    def underlying(self, array: Var) -> Var:
        """The array itself, unless a loop or a branch only passes another one along."""
        match self._model.values.source(array):
            case [(Reference(array=passed), None)]:
                return passed
        return array

    def same_view(self, first: Var, second: Var) -> bool:
        """Whether two arrays are made by the same views of one array."""
        first, second = self.underlying(first), self.underlying(second)
        one, other = self._maker(first), self._maker(second)
        if first is second or not (isinstance(one, View) and isinstance(other, View)):
            return first is second
        return (one.offsets, one.axes) == (other.offsets, other.axes) and self.same_view(
            one.source, other.source
        )

    def _through_views(self, array: Var, index: Sequence[Expr]) -> tuple[Var, Sequence[Expr], Reach]:
        index = [self.positions.spelled(subscript) for subscript in index]
        while True:
            array = self.underlying(array)
            match self._maker(array):
                case View(source=source) as view:
                    inner = [offset + self._moved(view, at, index) for at, offset in enumerate(view.offsets)]
                case Collapse(source=source, groups=groups):
                    inner = [0] * source.array.rank
                    for group, subscript in zip(groups, index, strict=True):
                        sizes = [self.size(source, at) for at in group]
                        parts = self.positions.parted(subscript, sizes) or _delinearized(subscript, sizes)
                        inner[group[0] : group[-1] + 1] = parts
                case Reinterpret() as view:
                    return self._reinterpreted(view, index)
                case _:
                    return array, index, Reach.VIEW
            array, index = source, inner

    def _moved(self, view: View, dimension: int, index: Sequence[Expr]) -> Expr:
        """How far the subscripts of a view move along one dimension of its source."""
        moving = [(at, axis) for at, axis in zip(index, view.axes, strict=True) if axis.source == dimension]
        if not all(isinstance(axis.stride, int) for _, axis in moving) and len(moving) > 1:
            digits = tuple((at, axis.size) for at, axis in moving)
            if (position := self.positions.joined(digits, [axis.stride for _, axis in moving])) is not None:
                return position
        return sum((at * axis.stride for at, axis in moving), 0)

    def base(self, array: Var) -> Var:
        """The array that a chain of views starts from, all with one aligned pointer."""
        while isinstance(view := self._maker(array := self.underlying(array)), View | Collapse | Reinterpret):
            if isinstance(view, Reinterpret) and view.byte_shift is not None:
                raise UnsupportedError("the pointer of a view of bytes is used", view.origin)
            array = view.source
        return array

    def _reinterpreted(self, view: Reinterpret, index: Sequence[Expr]) -> tuple[Var, Sequence[Expr], Reach]:
        root = self.base(view.source)
        if root not in self._model.structure.allocations:
            raise UnsupportedError("a buffer that a loop or a branch chose is reinterpreted", view.origin)
        position = sum((at * stride for at, stride in zip(index, view.strides, strict=True)), view.offset)
        if view.byte_shift is not None:
            return root, [view.byte_shift + position * self._element_bytes(view, root)], Reach.ALLOCATION
        rank = root.array.rank
        sizes = [self.size(root, at) for at in range(rank)]
        if (
            self._is_row_major(root)
            and rank
            and not any(self._size_form(root, at).terms for at in range(1, rank))
        ):
            return root, _delinearized(position, sizes), Reach.ALLOCATION
        strides = [self.inspect(root, Property.STRIDE, at) for at in range(rank)]
        if (found := subscripts(self._model, position, self.inspect(root, Property.OFFSET), strides)) is None:
            raise UnsupportedError(
                "the strides of a reinterpreted view do not match its buffer's", view.origin
            )
        return root, found, Reach.UNKNOWN

    def _element_bytes(self, view: Reinterpret, root: Var) -> int:
        """Elements are tracked by their first byte, so all must have one type and be aligned to its size."""
        assert view.byte_shift is not None
        allocation, element = self._model.structure.allocations[root], view.result.array.element
        accesses = [site.statement for site in allocation.accesses]
        types = {each.array.array.element for each in accesses if isinstance(each, Load | Store)}
        width = element.width if isinstance(element, Int | Float) else 0
        own = isinstance(self._maker(root), Allocate) and root.array.rank == 1
        if own and types == {element} and width in (8, 16, 32, 64):
            ends = [
                self._model.indices.form(each % (width // 8))
                for each in (view.byte_shift, self.size(root, 0))
            ]
            if all(end == forms.number(0) for end in ends):
                return width // 8
        raise UnsupportedError("the bytes of a buffer are seen as several types", view.origin)


def _within(position: int, size: Form) -> forms.Condition:
    counter = free_counter(position)
    return forms.join(True, (forms.nonnegative(counter), forms.nonnegative(size - counter - 1)))


def _delinearized(position: Expr, sizes: Sequence[Expr]) -> list[Expr]:
    """Row-major subscripts. The first is not reduced, so a position past the end stays out of bounds."""
    index = []
    for at, size in enumerate(sizes):
        quotient = position // product(*sizes[at + 1 :])
        index.append(quotient % size if at else quotient)
    return index
