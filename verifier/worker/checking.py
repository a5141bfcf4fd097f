"""The task behind `check` and `pass`: parse, pair the functions, and decide each. Runs in the worker."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from semantics.core.assumptions import assume
from semantics.core.pair import Pair
from semantics.core.program import Event, UnsupportedError
from semantics.core.traversal import walk
from semantics.pairing import FunctionPair, Status, pair_functions
from semantics.source import Source
from verifier.analysis.leaks import leak_notes
from verifier.errors import UserError
from verifier.job import Job, Options, Program
from verifier.proof.outcome import Outcome
from verifier.report.model import IDENTICAL, NOTHING_TO_CHECK, Failure, FunctionId, FunctionReport
from verifier.verdict import Gap, Requirement, Verdict
from verifier.worker.protocol import GRACE_SECONDS, Limit
from verifier.worker.reading import as_user_error, identity, parse, select
from verifier.worker.supervise import Listing, Started, blank_report

_VALUES_SHARE = 0.75
"""Of the time, where requirements have to be checked as well."""
_NOTES = {
    Status.MISSING_PRIVATE: "{} is private, and gone from after",
    Status.CHECKED_THROUGH_CALLERS: "{} is private, and is checked through its callers",
}
_UNSUPPORTED_ADVICE = "check the passes up to where it appears (`pass --each`); `ops` lists what is supported"

Lowered = Pair | UnsupportedError | UserError


@dataclass(frozen=True, slots=True)
class Candidate:
    """One function, paired as the user wrote it and as the compiler reprints it. At least one is there."""

    written: FunctionPair | None
    reprinted: FunctionPair | None

    @property
    def status(self) -> Status:
        pairing = self.reprinted or self.written
        assert pairing
        return pairing.status

    @property
    def is_missing(self) -> bool:
        return self.status in (Status.MISSING_PUBLIC, Status.MISSING_PRIVATE)


def candidates(job: Job) -> dict[FunctionId, Candidate]:
    sources: dict[str, Source] = {}

    def source(program: Program) -> Source:
        if program.text not in sources:
            sources[program.text] = parse(program, job.options)
        return sources[program.text]

    def paired(before: Program) -> dict[FunctionId, FunctionPair]:
        with as_user_error():
            if job.inplace:
                from verifier.analysis.decisions import decided_functions

                pairs = decided_functions(source(job.after))
            else:
                pairs = pair_functions(source(before), source(job.after))
        return {identity(each): each for each in pairs}

    if job.reprinted is None:
        return {function: Candidate(each, None) for function, each in paired(job.before).items()}
    reprinted, written = paired(job.reprinted), {}
    if any(each.status is not Status.IDENTICAL for each in reprinted.values()):
        # The compiler took the text, so it is valid: if we cannot read it, the compiler's print will do.
        with suppress(UserError):
            written = paired(job.before)
    return {function: Candidate(written.get(function), each) for function, each in reprinted.items()}


def check_job(assignment: tuple[Job, int]) -> Iterator[Limit | Listing | Started | FunctionReport]:
    job, done = assignment
    options = job.options
    yield Limit(options.setup_timeout)
    found = candidates(job)
    functions, notes = [], []
    for function in select(list(found), options, job.before):
        note = _NOTES.get(found[function].status)
        if note and not options.functions:
            notes.append(note.format(function))
        else:
            functions.append(function)
    yield Listing(tuple(functions), tuple(notes))
    if not functions:
        raise UserError(f"nothing to check: {job.before.name} has no function to compare", NOTHING_TO_CHECK)
    for index in range(done, len(functions)):
        yield Started(index)
        yield from _check_function(blank_report(functions[index], options), found[functions[index]], job)


def _check_function(
    blank: FunctionReport, candidate: Candidate, job: Job
) -> Iterator[Limit | FunctionReport]:
    options = job.options
    yield Limit(options.setup_timeout)
    identical, required = candidate.status is Status.IDENTICAL, options.required
    if identical:
        # An unchanged function allocates nothing new, but may break the other requirements.
        required = tuple(each for each in required if each is not Requirement.NO_NEW_ALLOCATIONS)
    if identical and not required:
        yield replace(blank, verdict=Verdict.PROVED, method=IDENTICAL)
        return
    if candidate.is_missing:
        message = f"the function is missing from {job.after.name}: no func.func with a body has its name"
        yield replace(blank, verdict=Verdict.ERROR, failure=Failure("missing-function", message))
        return
    # Imported only now, because unchanged functions need neither isl nor z3; and off the function's clock.
    from verifier.proof.order import decide

    yield Limit(options.timeout + GRACE_SECONDS)
    started, cpu_started = time.monotonic(), time.process_time()

    def timed(report: FunctionReport) -> FunctionReport:
        cpu_seconds = time.process_time() - cpu_started
        return replace(report, seconds=time.monotonic() - started, cpu_seconds=cpu_seconds)

    pair, reprinted = lower(candidate, options)
    blank = timed(replace(blank, reprinted=reprinted))
    if isinstance(pair, UnsupportedError):
        yield replace(blank, gap=_unsupported(pair))
        return
    if isinstance(pair, UserError):
        yield replace(blank, verdict=Verdict.ERROR, failure=Failure.of(pair))
        return
    remaining = max(0.0, options.timeout - blank.seconds)
    assumed = frozenset(options.assume)
    seconds = remaining * (_VALUES_SHARE if required else 1)
    outcomes: Iterable[Outcome] = [Outcome(Verdict.PROVED, IDENTICAL)]
    if not identical:
        outcomes = decide(pair, assumed, seconds, verbose=options.verbose, dump_smt=options.dump_smt)
    if required:
        from verifier.analysis.requirements import with_requirements

        outcomes = with_requirements(outcomes, assume(pair, assumed), required, started + options.timeout)
    for outcome in outcomes:
        yield replace(
            timed(blank),
            verdict=outcome.verdict,
            method=outcome.method,
            holds_if=outcome.holds_if,
            defined_on=outcome.defined_on,
            affected=outcome.affected,
            counterexample=outcome.counterexample,
            gap=outcome.gap,
            steps=outcome.steps,
            notes=leak_notes(pair.after) if outcome.verdict is Verdict.PROVED else (),
        )


def lower(candidate: Candidate, options: Options) -> tuple[Lowered, bool]:
    """The pair or why there is none, and whether that comes from the compiler's print of *before*.

    The user's own text is preferred, for its names and lines. But an unknown op is known only by its
    spelling, so one that the compiler spells differently would look like another op.
    """
    written, reprinted = candidate.written, candidate.reprinted
    if written is None or written.status is not candidate.status:
        assert reprinted
        return _lowered(reprinted, options), True
    mine = _lowered(written, options)
    if reprinted is None or (isinstance(mine, Pair) and not _events(mine)):
        return mine, False
    theirs = _lowered(reprinted, options)
    if isinstance(mine, Pair) and isinstance(theirs, Pair):
        alike = _events(mine) == _events(theirs)
    else:
        alike = type(mine) is type(theirs)
    return (mine, False) if alike else (theirs, True)


def _lowered(pairing: FunctionPair, options: Options) -> Lowered:
    try:
        with as_user_error():
            return pairing.lower(options.condition)
    except (UnsupportedError, UserError) as error:
        return error


def _events(pair: Pair) -> list[str]:
    return [each.name for each in walk(pair.before.body) if isinstance(each, Event)]


def _unsupported(error: UnsupportedError) -> Gap:
    op, line = (error.origin.op, error.origin.line) if error.origin else (None, None)
    return Gap("unsupported", str(error), error.side, op, line, advice=_UNSUPPORTED_ADVICE)
