"""Every command from a cold start, on a small and a large input."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

from benchmarks import programs
from benchmarks.bench import IMPORTS, MLIR_PROVE, REPEATS, Bench, SkippedError
from benchmarks.growth import compiled_encoder
from benchmarks.meters import Cost, UnmeasurableError, Word, command, execute, median, warm
from benchmarks.table import Comparison, Target
from verifier.execution.model import RunRequest
from verifier.gate.parallel import usable_cores
from verifier.job import Options, Program
from verifier.worker.pool import WORKERS

_GATE_CASES = 1000


def _against_imports(bench: Bench, work: str, *words: Word, status: int = 0) -> Comparison:
    cost = command(MLIR_PROVE, *words, status=status, repeats=3)
    return Comparison(work, cost, "the imports", bench.imports)


def cold_start(bench: Bench) -> Iterator[Comparison]:
    cost = command(MLIR_PROVE, "check", *programs.tiled_matmul(64).write(bench.folder()), repeats=REPEATS)
    yield Comparison("Cold `check` of a tiled matmul", cost, f"`{IMPORTS}`", bench.imports, Target(2.5))


def _suite(bench: Bench, cases: int) -> Path:
    suite = bench.folder()
    for number in range(cases):
        before, _ = programs.tiled_matmul(16 + 8 * number).write(suite / f"matmul{number}")
        before.with_name("case.toml").write_text('expect = "proved"\n')
    return suite


def every_command(bench: Bench) -> Iterator[Comparison]:
    yield _against_imports(bench, "`ops`", "ops")
    for size in (16, 4096):
        files, saved = programs.tiled_matmul(size, missing=8).write(bench.folder()), bench.folder()
        work = f"`check --save`, a wrong {size}³ tiling"
        yield _against_imports(bench, work, "check", *files, "--save", saved, status=1)
        yield _against_imports(bench, "`replay` of it", "replay", min(saved.iterdir()), status=1)
    for cases in (1, 100):
        suite, cache = _suite(bench, cases), bench.folder()
        yield _against_imports(bench, f"`gate` on {cases}", "gate", "-j", "1", "--no-cache", suite)
        command(MLIR_PROVE, "gate", "--cache-dir", cache, suite)
        yield _against_imports(bench, "The same, cached", "gate", "-j", "1", "--cache-dir", cache, suite)
    yield _against_imports(bench, "`run`, an 8³ matmul", "run", bench.file(programs.matmul(8)))
    tiled = bench.file(programs.tiled_matmul(64).after)
    yield _against_imports(bench, "`deps`, a tiled matmul", "deps", tiled)
    buffers = bench.file(programs.memref_arguments(3).before)
    yield _against_imports(bench, "`inplace`, three buffers", "inplace", buffers)
    lowered = bench.file(compiled_encoder(bench, 1).after)
    yield _against_imports(bench, "`deps`, a lowered encoder layer", "deps", lowered)
    yield _against_imports(bench, "`inplace`, the same", "inplace", lowered)
    for count in (2, 200):
        source = bench.file(programs.linalg_chain(count).before)
        work = f"`pass`, fusing {count} ops"
        yield _against_imports(bench, work, "pass", source, "--", "--linalg-fuse-elementwise-ops")


def interpreter(bench: Bench) -> Iterator[Comparison]:
    yield from _run(bench, "matmul", "a 256³ matmul", programs.matmul(256), [(256, 256)] * 3)
    shapes = [(1, 58, 58, 64), (3, 3, 64, 64), (1, 56, 56, 64)]
    yield from _run(bench, "convolution", "a ResNet convolution", programs.convolution(56, 64), shapes)


def _run(
    bench: Bench, kernel: str, work: str, text: str, shapes: Sequence[tuple[int, ...]]
) -> Iterator[Comparison]:
    """Both sides load the same inputs and save their results, which must be equal."""
    source = bench.file(text)
    inputs, ours, theirs = (source.with_name(f"{name}.npz") for name in ("inputs", "ours", "theirs"))
    by_hand = (sys.executable, "-m", "benchmarks.by_hand")
    command(*by_hand, "inputs", inputs, *("x".join(map(str, shape)) for shape in shapes))
    loops = [execute(*by_hand, kernel, inputs, theirs) for _ in range(REPEATS)]
    cold = command(MLIR_PROVE, "run", source, "--input", inputs, "--output", ours, repeats=REPEATS)
    with ZipFile(ours) as one, ZipFile(theirs) as other:
        if one.read("result0.npy") != other.read("result0.npy"):
            raise UnmeasurableError(f"`run` and numpy disagree on {work}")
    script = median(loop.cost for loop in loops)
    yield Comparison(f"`run`, {work}", cold, "a numpy script", script, Target(5))
    loop = median(replace(loop.cost, cpu=float(loop.output)) for loop in loops)
    request = RunRequest(Program(text), Options(), str(source.parent), (inputs.name,), output=ours.name)
    yield Comparison("The same, warm", _warm_run(request), "its loop alone", loop, Target(5))


def _warm_run(request: RunRequest) -> Cost:
    def run() -> None:
        with WORKERS.borrow() as worker:
            worker.call("verifier.execution.task:run_function", request, request.options.memory_limit)

    with warm(run) as meter:
        return median(meter.cost(run) for _ in range(REPEATS))


def two_cores(bench: Bench) -> Iterator[Comparison]:
    if usable_cores() < 2:
        raise SkippedError("it needs two cores")
    suite = _suite(bench, _GATE_CASES)
    two, one = (command(MLIR_PROVE, "gate", "--no-cache", "-j", jobs, suite) for jobs in "21")
    work = f"`gate -j 2` on {_GATE_CASES:,} tilings, elapsed"
    yield Comparison(work, two, "`-j 1`", one, Target(1 / 1.7), wall=True)
