"""How the cost of a check grows with its input. All are warm, so that start-up hides nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from benchmarks import programs
from benchmarks.bench import REPEATS, Bench, SkippedError, warm_check
from benchmarks.encoder import encoder, pipeline
from benchmarks.meters import execute
from benchmarks.programs import Rewrite
from benchmarks.table import Comparison, Target
from verifier.verdict import Verdict

FAMILIES: tuple[tuple[str, Callable[[int], Rewrite], int], ...] = (
    ("scalar ops", programs.scalar_chain, 2000),
    ("linalg ops", programs.linalg_chain, 100),
    ("functions", programs.many_functions, 20),
    ("kB of constants", programs.large_constant, 2000),
    ("memref arguments", programs.memref_arguments, 10),
    ("dynamic sizes", programs.dynamic_sizes, 10),
)
"""What is counted, its generator, and the smaller count."""


def shapes(_: Bench) -> Iterator[Comparison]:
    large, small = (warm_check(programs.tiled_matmul(size), repeats=REPEATS) for size in (4096, 64))
    yield Comparison("Tiled 4096³ matmul, warm", large, "64³", small, Target(1.5))
    large, small = (warm_check(programs.tiled_matmul(n, missing=8), Verdict.REFUTED) for n in (4096, 64))
    yield Comparison("The same with a tile missing, refuted", large, "64³", small)


def compiled_encoder(bench: Bench, layers: int) -> Rewrite:
    source = encoder(layers)
    run = execute(bench.compiler, bench.file(source), *pipeline(bench.folder() / "schedule.mlir"))
    if run.status:
        raise SkippedError(f"{bench.compiler} does not take the pipeline; mlir-opt 22 does")
    return Rewrite(source, run.output)


def layers(bench: Bench) -> Iterator[Comparison]:
    deep, shallow = (warm_check(compiled_encoder(bench, count)) for count in (12, 1))
    yield Comparison("12 encoder layers, warm", deep, "1 layer", shallow, Target(15, megabytes=1000))


def tenfold(_: Bench) -> Iterator[Comparison]:
    for counted, generator, count in FAMILIES:
        large, small = warm_check(generator(10 * count)), warm_check(generator(count))
        yield Comparison(f"{10 * count:,} {counted}, warm", large, f"{count:,}", small, Target(12, 12))
