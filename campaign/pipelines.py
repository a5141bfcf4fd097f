"""Which passes are run on which kind of program."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from campaign import schedules
from campaign.programs import families
from campaign.programs.families import Family
from campaign.schedules import Schedule

TRANSFORM = ("transform-interpreter", "test-transform-dialect-erase-schedule")
_EXACT = (
    *[schedules.tile] * 3,
    *[schedules.fuse] * 2,
    schedules.tile_in_parallel,
    schedules.peel,
    schedules.unroll,
    schedules.interchange,
    schedules.pad,
    schedules.pack,
)
_REORDERING = (*[schedules.split_reduction] * 2, *[schedules.vectorize] * 3, schedules.tile, schedules.pad)
_ON_BUFFERS = (schedules.tile, schedules.tile_in_parallel, schedules.peel, schedules.interchange)


@dataclass(frozen=True, slots=True)
class Pipeline:
    family: Family
    passes: tuple[str, ...]
    preparation: tuple[str, ...] = ()
    """Passes whose output is *before*."""
    schedules: tuple[Schedule, ...] = ()
    reorders: bool = False
    """Whether float reductions may be reordered, so that the check needs `reassoc`."""


def _some(random: Random, passes: Sequence[str], most: int = 3) -> tuple[str, ...]:
    return tuple(random.sample(passes, random.randint(1, most)))


def _cleanup(random: Random) -> tuple[str, ...]:
    return random.choice([(), ("canonicalize",), ("canonicalize", "cse"), ("cse", "canonicalize")])


def _bufferization(random: Random) -> tuple[str, ...]:
    options = "bufferize-function-boundaries allow-return-allocs-from-loops"
    options += random.choice(["", *[" function-boundary-type-conversion=identity-layout-map"] * 3])
    options += random.choice(["", "", "", " copy-before-write", " analysis-heuristic=top-down"])
    first = ("eliminate-empty-tensors",) if random.random() < 0.3 else ()
    return (*first, "convert-elementwise-to-linalg", f"one-shot-bufferize{{{options}}}")


def _to_loops(random: Random) -> str:
    return f"convert-linalg-to-{random.choice(['loops', 'loops', 'affine-loops', 'parallel-loops'])}"


def _tensor_passes(random: Random) -> Pipeline:
    passes = [
        "canonicalize",
        "cse",
        "sccp",
        "loop-invariant-code-motion",
        "loop-invariant-subset-hoisting",
        "linalg-generalize-named-ops,linalg-fuse-elementwise-ops",
        "linalg-generalize-named-ops,linalg-fuse-elementwise-ops",
        "linalg-generalize-named-ops,linalg-fold-unit-extent-dims",
        "linalg-fold-unit-extent-dims{use-rank-reducing-slices}",
        "linalg-specialize-generic-ops",
        "linalg-inline-scalar-operands",
        "linalg-fold-into-elementwise",
        "fold-tensor-subset-ops",
        "resolve-shaped-type-result-dims",
        "scf-for-loop-peeling",
    ]
    family = random.choice([families.TENSORS, families.TENSORS, families.TENSOR_VIEWS, families.LINALG])
    return Pipeline(family, (*_some(random, passes, 4), *_cleanup(random)))


def _scheduled(random: Random) -> Pipeline:
    if random.random() < 0.15:
        return Pipeline(families.BUFFERS, (*TRANSFORM, *_cleanup(random)), schedules=_ON_BUFFERS)
    reorders = random.random() < 0.35
    later = _bufferization(random) if not reorders and random.random() < 0.2 else ()
    passes = (*TRANSFORM, *_cleanup(random), *later)
    return Pipeline(families.LINALG, passes, (), _REORDERING if reorders else _EXACT, reorders)


def _buffer_management(random: Random) -> tuple[str, ...]:
    placement = ["func.func(buffer-hoisting)", "func.func(buffer-loop-hoisting)"]
    placement += ["func.func(promote-buffers-to-stack)", "buffer-deallocation-pipeline"]
    return tuple(each for each in placement if random.random() < 0.35)


def _bufferized(random: Random) -> Pipeline:
    family = random.choice([*[families.TENSORS] * 4, families.TENSOR_VIEWS, families.TENSOR_VECTORS])
    later = (*_buffer_management(random), *([_to_loops(random)] if random.random() < 0.35 else []))
    if later and random.random() < 0.25:
        return Pipeline(family, (*later, *_cleanup(random)), _bufferization(random))
    return Pipeline(family, (*_bufferization(random), *later, *_cleanup(random)))


def _buffer_passes(random: Random) -> Pipeline:
    passes = [
        _to_loops(random),
        _to_loops(random),
        "linalg-generalize-named-ops",
        "fold-memref-alias-ops",
        "expand-strided-metadata",
        "loop-invariant-code-motion",
        "func.func(optimize-allocation-liveness)",
        "canonicalize",
    ]
    return Pipeline(families.BUFFERS, (*_some(random, passes, 4), *_cleanup(random)))


def _affine_passes(random: Random) -> Pipeline:
    factor = random.randint(2, 4)
    passes = [
        f"affine-loop-tile{{tile-size={factor}}}",
        f"affine-loop-tile{{tile-size={factor} separate}}",
        f"affine-loop-unroll{{unroll-factor={factor}}}",
        "affine-loop-unroll-jam{unroll-jam-factor=2}",
        f"affine-loop-fusion{{{random.choice(['', 'maximal', 'mode=producer', 'mode=sibling'])}}}",
        "affine-scalrep",
        "affine-parallelize",
        "affine-loop-invariant-code-motion",
        "affine-loop-normalize",
        "affine-loop-coalescing",
        "affine-simplify-structures",
    ]
    chosen = [f"func.func({each})" for each in _some(random, passes, 2)]
    chosen += ["lower-affine"] if random.random() < 0.3 else []
    if random.random() < 0.25:
        return Pipeline(families.BUFFERS, (*chosen, *_cleanup(random)), ("convert-linalg-to-affine-loops",))
    preparation = ("canonicalize",) if random.random() < 0.7 else ()
    return Pipeline(families.AFFINE, (*chosen, *_cleanup(random)), preparation)


def _loop_passes(random: Random) -> Pipeline:
    if random.random() < 0.2:
        tiling = f"scf-parallel-loop-tiling{{parallel-loop-tile-sizes={random.randint(2, 3)},2}}"
        passes = _some(random, [tiling, "scf-parallel-loop-fusion", "canonicalize"], 2)
        return Pipeline(families.BUFFERS, passes, ("convert-linalg-to-parallel-loops",))
    choices = [
        "scf-for-loop-peeling",
        "scf-for-loop-peeling{peel-front}",
        "scf-for-loop-specialization",
        "scf-for-loop-range-folding",
        "scf-for-loop-canonicalization",
        "loop-invariant-code-motion",
        f"test-loop-unrolling{{unroll-factor={random.randint(2, 3)}}}",
        "int-range-optimizations",
        "control-flow-sink",
        "lower-affine",
        "arith-expand",
    ]
    return Pipeline(families.LOOPS, (*_some(random, choices), *_cleanup(random)))


def _vector_passes(random: Random) -> Pipeline:
    passes = [
        "canonicalize",
        "cse",
        "fold-tensor-subset-ops",
        "fold-memref-alias-ops",
        "loop-invariant-subset-hoisting",
        "convert-vector-to-scf{full-unroll lower-tensors}",
        "func.func(test-vector-transferop-opt)",
        "scf-for-loop-peeling",
    ]
    family = random.choice([families.TENSOR_VECTORS, families.BUFFER_VECTORS])
    return Pipeline(family, (*_some(random, passes), *_cleanup(random)))


_WEIGHTS: dict[Callable[[Random], Pipeline], float] = {
    _tensor_passes: 4,
    _scheduled: 5,
    _bufferized: 4,
    _buffer_passes: 2,
    _affine_passes: 4,
    _loop_passes: 2,
    _vector_passes: 1.5,
}


def random_pipeline(random: Random) -> Pipeline:
    return random.choices(list(_WEIGHTS), list(_WEIGHTS.values()))[0](random)
