"""isl's last writers equal those of a trace that is made by running the loops in Python."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from random import Random

import islpy as isl
import pytest

from semantics.core.program import Load, Loop
from semantics.source import lower_function, read_source
from verifier.polyhedral.context import Context
from verifier.polyhedral.elementary import elementary
from verifier.polyhedral.model import Model

BUFFER = "memref<4096x4096xi32>"
MARGIN = 1000
"""Keeps every subscript inside the buffer."""
SIZES = (-1, 0, 1, 2, 5)


@dataclass(frozen=True)
class Affine:
    """A sum over `n` and the loop variables, then perhaps one division."""

    factors: tuple[int, ...]
    constant: int
    division: str = ""

    def at(self, values):
        total = self.constant + sum(map(int.__mul__, self.factors, values))
        return {"": total, "floordiv 2": total // 2, "ceildiv 3": -(-total // 3), "mod 3": total % 3}[
            self.division
        ]

    def __str__(self):
        names = ["s0", *(f"d{at}" for at in range(len(self.factors) - 1))]
        terms = " + ".join(f"{name} * {factor}" for name, factor in zip(names, self.factors, strict=True))
        return f"({terms} + {self.constant}) {self.division}"


@dataclass(eq=False)
class Access:
    writes: bool
    cell: tuple[Affine, Affine]
    line: int = 0


@dataclass(eq=False)
class For:
    lower: Affine
    upper: Affine
    step: int
    body: list


@dataclass(eq=False)
class If:
    nonnegative: Affine
    then: list
    otherwise: list


def affine(random, depth, low, high):
    factors = (random.choice([0, 0, 0, 1]), *random.choices([0, 0, 1, 1, -1, 2], k=depth))
    division = random.choice([*[""] * 9, "floordiv 2", "ceildiv 3", "mod 3"])
    return Affine(factors, random.randint(low, high), division)


def loop(random, depth, room):
    bounds = affine(random, depth, -1, 1), affine(random, depth, 2, 4), random.choice([1, 1, 2, 3])
    return For(*bounds, block(random, depth + 1, room))


def statement(random, depth, room):
    """Rows are often constant, so that reads and writes meet."""
    kind = random.choice(["access", "loop", "if" if depth else "loop"]) if room else "access"
    if kind == "loop":
        return loop(random, depth, room - 1)
    if kind == "if":
        return If(affine(random, depth, -2, 1), block(random, depth, 0), block(random, depth, 0))
    row = affine(random, depth, 0, 1) if random.random() < 0.3 else Affine((0,) * (depth + 1), 0)
    return Access(random.random() < 0.5, (row, affine(random, depth, 0, 2)))


def block(random, depth, room):
    return [statement(random, depth, room) for _ in range(random.randint(1, 2) + (room == 0))]


def written(program):
    """The program in MLIR. Tells each access its line."""
    lines, names = [f"func.func @f(%m: {BUFFER}, %n: index, %x: i32) {{"], count()

    def applied(body, depth, kind="map"):
        dimensions, operands = (", ".join(f"{prefix}{at}" for at in range(depth)) for prefix in ("d", "%i"))
        arrow = "->" if kind == "map" else ":"
        return f"affine_{kind}<({dimensions})[s0] {arrow} ({body})>({operands})[%n]"

    def write(block, depth):
        for statement in block:
            match statement:
                case Access(writes, cell):
                    row, column, value = (f"%v{next(names)}" for _ in range(3))
                    for name, subscript in zip((row, column), cell, strict=True):
                        lines.append(f"{name} = affine.apply {applied(f'{subscript} + {MARGIN}', depth)}")
                    op = "memref.store %x," if writes else f"{value} = memref.load"
                    lines.append(f"{op} %m[{row}, {column}] : {BUFFER}")
                    statement.line = len(lines)
                case For(lower, upper, step, body):
                    bounds = f"{applied(lower, depth)} to {applied(upper, depth)} step {step}"
                    lines.append(f"affine.for %i{depth} = {bounds} {{")
                    write(body, depth + 1)
                    lines.append("}")
                case If(nonnegative, then, otherwise):
                    lines.append(f"affine.if {applied(f'{nonnegative} >= 0', depth, 'set')} {{")
                    write(then, depth)
                    lines.append("} else {")
                    write(otherwise, depth)
                    lines.append("}")

    write(program, 0)
    return "\n".join([*lines, "return", "}"])


def traced(program, n):
    """Each read, as its line and iteration, with the write that it sees or `None`."""
    latest, flow = {}, set()

    def execute(block, values):
        for statement in block:
            match statement:
                case Access(True, cell, line):
                    latest[tuple(each.at(values) for each in cell)] = (line, values[1:])
                case Access(False, cell, line):
                    flow.add(((line, values[1:]), latest.get(tuple(each.at(values) for each in cell))))
                case For(lower, upper, step, body):
                    for counter in range(lower.at(values), upper.at(values), step):
                        execute(body, (*values, counter))
                case If(nonnegative, then, otherwise):
                    execute(then if nonnegative.at(values) >= 0 else otherwise, values)

    execute(program, (n,))
    return flow


def loop_values(model, site):
    """From the model's counters to the values of the loop variables."""
    loops = [scope.owner for scope in site.scope.ancestry() if isinstance(scope.owner, Loop)]
    forms = [model.domains.loop_variables[axis.variable] for loop in loops[::-1] for axis in loop.axes]
    return model.context.convert.map(forms, site.scope.depth)


def points(instances, n):
    for at in range(instances.dim(isl.dim_type.param)):
        instances = instances.fix_val(isl.dim_type.param, at, n)
    found, kind = [], isl.dim_type.set
    instances.foreach_point(found.append)
    return [
        tuple(each.get_coordinate_val(kind, at).to_python() for at in range(instances.dim(kind)))
        for each in found
    ]


def analysed(text):
    """The same as `traced`, for each of `SIZES`, from one analysis with a symbolic `n`."""
    function = lower_function(read_source(text, "nest.mlir").functions[0])
    model = Model(elementary(function, (), ()), Context())
    flows = {n: set() for n in SIZES}
    for site in (each for each in model.structure.sites if isinstance(each.statement, Load)):
        line, depth = site.statement.origin.line, site.scope.depth
        for allocation, cells in model.places.access(site).cells.items():
            if allocation.key != "arg0":
                continue
            writers, unwritten = model.dataflow.last_writers(allocation, cells, site.scope, site.position)
            for write, last in writers:
                edges = last.apply_domain(loop_values(model, site)).apply_range(
                    loop_values(model, write.site)
                )
                for n, flow in flows.items():
                    for edge in points(edges.wrap().flatten(), n):
                        flow.add(((line, edge[:depth]), (write.site.statement.origin.line, edge[depth:])))
            for n, flow in flows.items() if unwritten is not None else ():
                reads = points(unwritten.domain().apply(loop_values(model, site)), n)
                flow.update(((line, read), None) for read in reads)
    return flows


@pytest.mark.parametrize("seed", range(60))
def test_last_writers_are_those_of_a_trace(seed):
    """The seeds are fixed, since a rare nest with many divisions takes isl minutes."""
    random = Random(seed)
    program = [loop(random, 0, 2), *block(random, 0, 1)]
    assert analysed(written(program)) == {n: traced(program, n) for n in SIZES}


def test_the_trace_and_the_analysis_see_a_recurrence():
    row = Affine((0, 0), 0)
    read, write = Access(False, (row, Affine((0, 1), 0))), Access(True, (row, Affine((0, 1), 1)))
    program = [For(Affine((0,), 0), Affine((1,), 0), 1, [read, write])]
    flows = analysed(written(program))
    expected = {((read.line, (0,)), None), ((read.line, (1,)), (write.line, (0,)))}
    assert flows[2] == traced(program, 2) == expected
