"""The gate from end to end: find, check, judge."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from verifier.api import Location, Settings, options_of
from verifier.compiler.tool import find_tool
from verifier.errors import UserError
from verifier.files import make_folder
from verifier.gate.baseline import Baseline
from verifier.gate.cache import Cache, default_folder
from verifier.gate.case import Compilation
from verifier.gate.checking import Checker
from verifier.gate.config import find_config
from verifier.gate.discovery import Suite, discover
from verifier.gate.findings import Result, judge
from verifier.gate.fingerprint import installation_digest
from verifier.gate.parallel import check_all, usable_cores
from verifier.gate.summary import Summary
from verifier.job import Options
from verifier.report.model import NOTHING_TO_CHECK, Failure

Observer = Callable[[Result, int, int], None]
"""Told each result as it comes, how many there are now, and how many there will be."""


def run_gate(
    paths: Location | Iterable[Location] = (),
    *,
    opt: Location | None = None,
    config: Location | None = None,
    baseline: Location | None = None,
    update_baseline: bool = False,
    jobs: int | None = None,
    cache: Location | bool = True,
    shard: tuple[int, int] = (1, 1),
    dask: str | None = None,
    pages: Location | None = None,
    observe: Observer | None = None,
    **settings: Unpack[Settings],
) -> Summary:
    """Does what `mlir-prove gate` does. Raises `UserError` for what keeps it from starting.

    After Ctrl-C it returns the results so far, with a failure whose reason is `interrupted`.
    """
    started = time.monotonic()
    _validate(jobs, shard, settings)
    roots = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    found = find_config(_path(config), roots)
    accepted = _baseline(_path(baseline) or found.baseline, update_baseline)
    opt = opt or found.opt
    suite = discover(roots, found, settings, [os.path.basename(opt)] if opt else [])
    cases = suite.shard(*shard)
    tool = find_tool(opt) if any(isinstance(case.work, Compilation) for case in cases) else None
    checker = Checker(
        tool=tool, stop_at=found.table.stop_at, save=_path(settings.get("save")), pages=_path(pages)
    )
    installation = installation_digest() if cache or dask else ""
    if cache:
        checker = replace(
            checker, cache=Cache(default_folder() if cache is True else Path(cache), installation)
        )

    results: list[Result] = []
    failure = None
    with ExitStack() as stack:
        threads = usable_cores()
        if dask:
            from verifier.gate.cluster import cluster_prover

            prove, threads = stack.enter_context(cluster_prover(dask, installation))
            checker = replace(checker, prove=prove)
        try:
            for checked in stack.enter_context(closing(check_all(checker, cases, jobs or threads))):
                results.append(accepted.applied(judge(checked)) if accepted else judge(checked))
                if observe:
                    observe(results[-1], len(results), len(cases))
        except KeyboardInterrupt:
            failure = Failure("interrupted", f"interrupted after {len(results)} of {len(cases)} cases")

    results.sort(key=lambda result: (str(result.case.path), result.case.line or 0, result.case.pipeline))
    summary = Summary(
        tuple(results), failure or _nothing_checked(results, suite, options_of(settings)), compiler=tool
    )
    if accepted and not summary.failure:
        summary = _with_baseline(summary, accepted, suite, update_baseline)
    return replace(summary, seconds=time.monotonic() - started)


def _path(location: Location | None) -> Path | None:
    return None if location is None else Path(location)


def _validate(jobs: int | None, shard: tuple[int, int], settings: Settings) -> None:
    if jobs is not None and jobs < 1:
        raise UserError("the number of jobs must be 1 or more")
    if not 1 <= shard[0] <= shard[1]:
        raise UserError(f"there is no shard {shard[0]}/{shard[1]}: K/N needs K from 1 to N")
    if folder := options_of(settings).dump_smt:
        make_folder(folder)


def _baseline(file: Path | None, updating: bool) -> Baseline | None:
    if file is None:
        if updating:
            raise UserError("--update-baseline needs --baseline FILE, or `baseline` in the configuration")
        return None
    is_new = not os.path.exists(file) or os.path.getsize(file) == 0
    return Baseline.of(file, ()) if updating and is_new else Baseline.read(file)


def _nothing_checked(results: list[Result], suite: Suite, options: Options) -> Failure | None:
    """No baseline can make a run pass in which no function was compared, or not one that was asked for."""
    findings = [finding for result in results for finding in result.findings]
    # A shard cannot know what the others hold.
    for name in options.functions if len(results) == len(suite.cases) else ():
        if not any(finding.id and finding.id.answers_to(name) for finding in findings):
            return Failure("usage", f"no case has a function @{name}")
    if any(finding.function or finding.excuse == "expected" for finding in findings):
        return None
    if results:
        why = "every case was skipped or could not be read"
    else:
        why = "there are more shards than cases" if suite.cases else "no test, pair or pipeline was found"
    return Failure(NOTHING_TO_CHECK, f"nothing was checked: {why}")


def _with_baseline(summary: Summary, baseline: Baseline, suite: Suite, updating: bool) -> Summary:
    unneeded = tuple(baseline.unneeded(suite, summary.results))
    if not updating:
        return replace(summary, unneeded=unneeded)
    baseline = baseline.updated(suite, summary.results)
    try:
        baseline.write()
    except UserError as error:
        return replace(summary, failure=Failure.of(error))
    note = (
        f"wrote {baseline.file}: {sum(map(len, baseline.entries.values()))} accepted, {len(unneeded)} removed"
    )
    return replace(summary, results=tuple(map(baseline.applied, summary.results)), notes=(note,))
