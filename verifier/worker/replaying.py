"""The task behind `replay`. Runs in the worker."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from semantics.core.assumptions import assume
from semantics.core.pair import Pair
from semantics.core.program import UnsupportedError
from verifier.counterexample.folder import load
from verifier.counterexample.replay import Replay, replay
from verifier.counterexample.storage import restore
from verifier.errors import UserError
from verifier.job import Job
from verifier.report.model import FunctionId, FunctionReport
from verifier.verdict import Requirement, Verdict
from verifier.worker.checking import candidates, lower
from verifier.worker.protocol import Limit
from verifier.worker.supervise import blank_report


def replay_folder(request: tuple[Path, Job, FunctionId]) -> Iterator[Limit | FunctionReport]:
    """The verdict is `refuted` if the two still differ, and else `unknown`: one input proves nothing."""
    folder, job, function = request
    options = job.options
    yield Limit(options.setup_timeout)
    candidate = candidates(job).get(function)
    if candidate is None or candidate.is_missing:
        raise UserError(
            f"{function} is not in both {job.before.name} and {job.after.name}", "missing-function"
        )
    yield Limit(options.timeout)
    pair, reprinted = lower(candidate, options)
    if isinstance(pair, UserError):
        raise pair
    if isinstance(pair, UnsupportedError):
        raise UserError(f"cannot replay {function}: {pair}", "input")
    pair = assume(pair, frozenset(options.assume))
    try:
        result = replay(folder, pair)
        if options.required and not result.counterexample:
            result = _with_requirements(folder, pair, options.required) or result
    except UserError as error:
        raise UserError(f"cannot replay {function}: {error}", "input") from None
    yield replace(
        blank_report(function, options),
        verdict=Verdict.REFUTED if result.counterexample else Verdict.UNKNOWN,
        method="replay",
        counterexample=result.counterexample,
        notes=() if result.counterexample else (result.note,),
        reprinted=reprinted,
    )


def _with_requirements(folder: Path, pair: Pair, required: Sequence[Requirement]) -> Replay | None:
    from verifier.analysis.breaches import breach_on

    broken = breach_on(pair, required, restore(pair, load(folder).counterexample.evidence), math.inf)
    return Replay(broken, broken.summary) if broken else None
