"""How the cost of a check grows with its input. All are warm, so that start-up hides nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from benchmarks import programs
from benchmarks.bench import REPEATS, Bench, SkippedError, warm_checks
from benchmarks.encoder import encoder, pipeline
from benchmarks.meters import execute
from benchmarks.programs import Rewrite
from benchmarks.table import Comparison, Target
from verifier.verdict import Verdict

FAMILIES: tuple[tuple[str, Callable[[int], Rewrite], int], ...] = (
    ("scalar ops", programs.scalar_chain, 2000),
    ("linalg ops", programs.linalg_chain, 100),
    ("functions", programs.many_functions, 20),
    ("kB of constants", programs.large_constant, 500),
    ("kB of constants", programs.large_constant, 2000),
    ("memref arguments", programs.memref_arguments, 10),
    ("dynamic sizes", programs.dynamic_sizes, 10),
)
"""What is counted, its generator, and the smaller count."""


def shapes(_: Bench) -> Iterator[Comparison]:
    large, small = warm_checks([programs.tiled_matmul(size) for size in (4096, 64)], repeats=REPEATS)
    yield Comparison("Tiled 4096³ matmul, warm", large, "64³", small, Target(1.5))
    large, small = warm_checks([programs.tiled_matmul(n, missing=8) for n in (4096, 64)], Verdict.REFUTED)
    yield Comparison("Refuting a 4096³ tiling that drops a tile, warm", large, "64³", small)


def compiled_encoder(bench: Bench, layers: int) -> Rewrite:
    source = encoder(layers)
    run = execute(bench.compiler, bench.file(source), *pipeline(bench.folder() / "schedule.mlir"))
    if run.status:
        raise SkippedError(f"{bench.compiler} does not take the pipeline; mlir-opt 22 does")
    return Rewrite(source, run.output)


def layers(bench: Bench) -> Iterator[Comparison]:
    deep, shallow = warm_checks([compiled_encoder(bench, count) for count in (12, 1)])
    yield Comparison("12 encoder layers, warm", deep, "1 layer", shallow, Target(15, megabytes=1000))


def tenfold(_: Bench) -> Iterator[Comparison]:
    for counted, generator, count in FAMILIES:
        large, small = warm_checks([generator(10 * count), generator(count)])
        yield Comparison(f"{10 * count:,} {counted}, warm", large, f"{count:,}", small, Target(12, 12))
