"""Side by side with mlir-tv, on folders of cases that hold `before.mlir`, `after.mlir` and `case.toml`."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.bench import MLIR_PROVE, REPEATS, Bench, SkippedError, warm_up
from benchmarks.meters import Cost, UnmeasurableError, command, execute, median, total, warm
from benchmarks.programs import scalar_chain
from benchmarks.table import Comparison, Target
from verifier.api import check

_PEER_TIMED_OUT = 101
_PEER_ANSWERS = (0, _PEER_TIMED_OUT, 102, 103, 104)
"""mlir-tv's exit statuses for: correct, timeout, and three kinds of mismatch."""


@dataclass(frozen=True, slots=True)
class _Case:
    before: Path
    after: Path
    assume: tuple[str, ...]
    peer_args: tuple[str, ...]

    @classmethod
    def read(cls, label: Path) -> _Case:
        fields = tomllib.loads(label.read_text())
        before, after = label.with_name("before.mlir"), label.with_name("after.mlir")
        return cls(before, after, tuple(fields.get("assume", ())), tuple(fields.get("peer_args", ())))

    def check(self) -> None:
        check(self.before, self.after, assume=self.assume)


def _given(path: Path | None, option: str) -> Path:
    if path is None:
        raise SkippedError(f"it needs {option}")
    return path


def _cases(suite: Path) -> list[_Case]:
    if cases := [_Case.read(label) for label in sorted(suite.rglob("case.toml"))]:
        return cases
    raise UnmeasurableError(f"{suite} holds no case.toml")


def _peer_costs(bench: Bench, cases: list[_Case]) -> tuple[list[Cost], str]:
    """mlir-tv has no other mode than one process for each pair. Also says how it fared."""
    binary = _given(bench.peer_binary, "--peer-binary").absolute()
    runs = [execute(binary, case.before, case.after, *case.peer_args) for case in cases]
    timeouts = sum(run.status == _PEER_TIMED_OUT for run in runs)
    failures = sum(run.status not in _PEER_ANSWERS for run in runs)
    if failures == len(runs):
        raise UnmeasurableError(f"{binary} failed on every pair")
    fared = f", {timeouts} timing out" * bool(timeouts) + f", {failures} failing" * bool(failures)
    return [run.cost for run in runs], f"mlir-tv{fared}"


def _gate(suite: Path) -> tuple[Cost, str]:
    """Also says how many of the cases got the verdict that they expect."""
    run = execute(MLIR_PROVE, "gate", "-j", "1", "--no-cache", "--json", suite)
    cases = json.loads(run.output)["cases"]
    right = sum(case["passed"] for case in cases)
    return run.cost, f"`gate -j 1` on `{suite.name}`, {right} of {len(cases)} as labelled"


def peer_suite(bench: Bench) -> Iterator[Comparison]:
    suite = _given(bench.peer_suite, "--peer-suite")
    cases = _cases(suite)
    theirs, peer = _peer_costs(bench, cases)
    ours, work = _gate(suite)
    yield Comparison(work, ours, peer, total(theirs), Target(1 / 10))
    with warm(warm_up) as meter:
        typical = median(meter.cost(case.check) for case in cases)
    yield Comparison("Its median pair, warm", typical, "mlir-tv's median", median(theirs), Target(1 / 2))


def scale_suite(bench: Bench) -> Iterator[Comparison]:
    suite = _given(bench.scale_suite, "--scale-suite")
    theirs, peer = _peer_costs(bench, _cases(suite))
    ours, work = _gate(suite)
    yield Comparison(work, ours, peer, total(theirs), Target(1 / 50))


def tiny_pair(bench: Bench) -> Iterator[Comparison]:
    binary = _given(bench.peer_binary, "--peer-binary").absolute()
    files = scalar_chain(1).write(bench.folder())
    ours = command(MLIR_PROVE, "check", *files, repeats=REPEATS)
    yield Comparison(
        "Cold `check` of one addition", ours, "mlir-tv", command(binary, *files, repeats=REPEATS)
    )
