"""`deps` on small random nests, against a trace of every access that they make."""

import itertools
from collections import defaultdict
from dataclasses import dataclass, field
from random import Random

import islpy as isl
import pytest

from verifier import Program, find_dependences

VIEWS = {
    "%a": ("memref<64x64xf32>", "%a", lambda row, column: (row, column)),
    "%b": ("memref<64x64xf32>", "%b", lambda row, column: (row, column)),
    "%window": ("memref<40x32xf32, strided<[64, 2], offset: 64>>", "%a", lambda r, c: (r + 1, 2 * c)),
    "%flat": ("memref<4096xf32>", "%b", lambda at: divmod(at, 64)),
}
PROLOGUE = [
    "func.func @f(%a: memref<64x64xf32>, %b: memref<64x64xf32>, %x: f32) {",
    f"%window = memref.subview %a[1, 0] [40, 32] [1, 2] : memref<64x64xf32> to {VIEWS['%window'][0]}",
    "%flat = memref.collapse_shape %b [[0, 1]] : memref<64x64xf32> into memref<4096xf32>",
]


@dataclass(frozen=True)
class Access:
    line: int
    writes: bool
    iteration: tuple
    cell: tuple


@dataclass
class Nest:
    line: int
    depth: int
    trace: list = field(default_factory=list)


def random_nest(random, lines):
    """Appends its text to `lines`, and runs it."""
    nest = Nest(len(lines) + 1, random.randint(1, 3))
    points = [()]
    for level in range(nest.depth):
        lower, count, step = random.randint(0, 1), random.randint(2, 3), random.choice((1, 1, 2))
        upper = lower + count * step
        slanted = level == 1 and random.random() < 0.3
        start = "affine_map<(d) -> (d)>(%i0)" if slanted else lower
        lines.append(f"affine.for %i{level} = {start} to {upper} step {step} {{")
        points = [(*at, value) for at in points for value in range(at[0] if slanted else lower, upper, step)]
    body = []
    for writes in random.sample([True, False, True, False], random.randint(2, 4)):
        view = random.choice(("%a", "%a", "%a", "%window", "%b", "%flat"))
        rows = [[random.choice((0, 0, 1, 1, -1)) for _ in range(nest.depth)] for _ in range(2)]
        forms = [(row, 12 + random.randint(0, 1)) for row in rows[: 1 if view == "%flat" else 2]]
        forms = [(row, 12 * 64 + 12) for row, _ in forms] if view == "%flat" else forms
        forms = [forms[0], (forms[1][0], 6)] if view == "%window" and min(rows[1]) >= 0 else forms
        index = ", ".join(
            " + ".join([*(f"%i{at} * {c}" for at, c in enumerate(row)), str(k)]) for row, k in forms
        )
        index = index if view != "%flat" else f"{index} + %i0 * 64"
        guarded = random.random() < 0.2
        place = f"{view}[{index}] : {VIEWS[view][0]}"
        text = f"affine.store %x, {place}" if writes else f"%v{len(lines)} = affine.load {place}"
        lines.append(f"affine.if affine_set<(d) : (d mod 2 == 0)>(%i0) {{ {text} }}" if guarded else text)
        body.append((len(lines), writes, view, forms, guarded))
    lines += "}" * nest.depth
    for point, (line, writes, view, forms, guarded) in itertools.product(points, body):
        index = [sum(c * i for c, i in zip(row, point, strict=True)) + k for row, k in forms]
        index[0] += 64 * point[0] * (view == "%flat")
        if not (guarded and point[0] % 2):
            nest.trace.append(Access(line, writes, point, (VIEWS[view][1], *VIEWS[view][2](*index))))
    return nest


def direct_dependences(trace):
    found, writer, readers = set(), {}, defaultdict(list)
    for access in trace:
        sources = (
            [("output" if access.writes else "flow", writer[access.cell])] if access.cell in writer else []
        )
        if access.writes:
            sources += [("anti", each) for each in readers.pop(access.cell, [])]
            writer[access.cell] = access
        else:
            readers[access.cell].append(access)
        found |= {
            (kind, each.line, access.line, *each.iteration, *access.iteration) for kind, each in sources
        }
    return found


def conflicts(couples):
    return [(one, two) for one, two in couples if one.cell == two.cell and (one.writes or two.writes)]


def points_of(dependence):
    found = []
    isl.Map(dependence.relation).wrap().flatten().foreach_point(found.append)
    count = range(found[0].get_space().dim(isl.dim_type.set))
    return [
        tuple(each.get_coordinate_val(isl.dim_type.set, at).to_python() for at in count) for each in found
    ]


def assert_answer(answer, broken):
    assert answer.legal == (not broken)
    assert not answer.approximate
    if broken:
        witness = tuple(
            Access(
                each.op.line,
                each.action == "writes",
                tuple(dict(each.iteration).values()),
                (each.buffer, *each.cell),
            )
            for each in (answer.witness.first, answer.witness.second)
        )
        assert witness in broken


def assert_nest(found, nest):
    clashes = conflicts(itertools.combinations(nest.trace, 2))

    def where(is_broken):
        return [(one, two) for one, two in clashes if is_broken(one.iteration, two.iteration)]

    for at, loop in enumerate(found.loops):
        assert_answer(loop.parallel, where(lambda i, j, at=at: i[:at] == j[:at] and i[at] != j[at]))
    assert_answer(found.tiling, where(lambda i, j: any(x > y for x, y in zip(i, j, strict=True))))
    swaps = itertools.combinations(range(nest.depth), 2)
    for interchange, (outer, inner) in zip(found.interchanges, swaps, strict=True):
        order = [{outer: inner, inner: outer}.get(at, at) for at in range(nest.depth)]
        assert_answer(interchange.answer, where(lambda i, j, o=order: [i[k] for k in o] > [j[k] for k in o]))


def assert_fusion(fusions, producer, consumer):
    clashes = conflicts(itertools.product(producer.trace, consumer.trace))
    assert len(fusions) == any(one.writes and not two.writes for one, two in clashes)
    for fusion in fusions:
        depths = range(1, min(producer.depth, consumer.depth) + 1)
        broken = [
            [(one, two) for one, two in clashes if one.iteration[:k] > two.iteration[:k]] for k in depths
        ]
        assert fusion.depth == broken.count([])
        assert_answer(fusion.answer, broken[0])
        if 0 < fusion.depth < len(depths):
            assert_answer(fusion.deeper, broken[fusion.depth])


@pytest.mark.parametrize("seed", range(60))
def test_random_nests(seed):
    random, lines = Random(seed), list(PROLOGUE)
    nests = [random_nest(random, lines) for _ in range(2)]
    text = "\n".join([*lines, "return", "}"])
    (function,) = find_dependences(Program(text), assume="no-alias").functions
    found = function.findings
    assert found, function
    listed = {
        (each.kind, each.source.line, each.sink.line, *point)
        for each in found.dependences
        for point in points_of(each)
    }
    assert listed == direct_dependences([*nests[0].trace, *nests[1].trace]), text
    for each in found.dependences:
        assert not each.approximate
        depth = len(each.distance)
        for at, distance in enumerate(each.distance):
            steps = {point[depth + at] - point[at] for point in points_of(each)}
            assert distance == (steps.pop() if len(steps) == 1 else None)
    for answers, nest in zip(found.nests, nests, strict=True):
        assert_nest(answers, nest)
    assert_fusion(found.fusions, *nests)
