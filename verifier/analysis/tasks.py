"""The tasks behind `deps` and the listings of `inplace`. They run in the worker."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from semantics.core.assumptions import assume
from semantics.core.pair import Pair
from semantics.core.program import Function, Passing
from semantics.core.reuse import reuse_storage
from semantics.signature import lower_alone
from semantics.source import SourceFunction
from semantics.syntax.types import MemRefType
from verifier.analysis.accesses import Accesses
from verifier.analysis.buffers import BufferUse
from verifier.analysis.decisions import is_annotated
from verifier.analysis.dependences import dependences
from verifier.analysis.model import Buffers, Dependences
from verifier.analysis.modelling import memref_keys, model_despite_races, model_of
from verifier.analysis.nests import Nests
from verifier.analysis.report import Analysed, Request
from verifier.analysis.savings import Savings
from verifier.errors import UserError
from verifier.job import Options
from verifier.proof.budget import NoAnswerError, modelling
from verifier.report.model import Failure
from verifier.worker.protocol import GRACE_SECONDS, Limit
from verifier.worker.reading import as_user_error, identity, parse, select
from verifier.worker.supervise import Listing, Started

Message = Limit | Listing | Started | Analysed


def find_dependences(assignment: tuple[Request, int]) -> Iterator[Message]:
    request, done = assignment
    options = request.options
    no_alias = "no-alias" in options.assume

    def analyse(function: SourceFunction) -> Iterator[Dependences]:
        with modelling(options.timeout):
            accesses = Accesses(model_despite_races(_lowered(function, options)))
            nests = Nests(accesses, no_alias=no_alias)
            direct, sizes = dependences(accesses, no_alias=no_alias), accesses.model.context.describe()
            found = Dependences(direct, nests.nests(), nests.fusions(), sizes)
        yield found

    yield Limit(options.setup_timeout)
    functions = [each for each in parse(request.program, options).functions if each.has_body]
    yield from _each(request, done, functions, lambda _: True, analyse)


def list_buffers(assignment: tuple[Request, int]) -> Iterator[Message]:
    request, done = assignment
    options = request.options
    yield Limit(options.setup_timeout)
    functions = [each for each in parse(request.program, options).functions if each.has_body]
    annotated = {each for each in functions if is_annotated(each)}
    savings = Savings(functions, options)

    def is_wanted(function: SourceFunction) -> bool:
        """A decision can only be called needless where the others are right."""
        return identity(function) in request.proved if function in annotated else _has_memrefs(function)

    def analyse(function: SourceFunction) -> Iterator[Buffers]:
        with modelling(options.timeout):
            if function in annotated:
                yield from map(Buffers, savings.of(function, time.monotonic() + options.timeout))
                return
            lowered = _lowered(function, options)
            observed = [
                each.key for each in lowered.parameters if each.passing in (Passing.MEMREF, Passing.GLOBAL)
            ]
            overlapping = frozenset() if "no-alias" in options.assume else memref_keys(lowered)
            found = BufferUse(model_of(lowered, observed, overlapping)).summary()
        yield found

    yield from _each(request, done, functions, is_wanted, analyse)


def _each(
    request: Request,
    done: int,
    functions: list[SourceFunction],
    is_wanted: Callable[[SourceFunction], bool],
    analyse: Callable[[SourceFunction], Iterator[Dependences | Buffers]],
) -> Iterator[Message]:
    found = {identity(each): each for each in functions}
    chosen = [
        each for each in select(list(found), request.options, request.program) if is_wanted(found[each])
    ]
    yield Listing(tuple(chosen))
    for index in range(done, len(chosen)):
        yield Started(index)
        yield Limit(request.options.timeout + GRACE_SECONDS)
        blank, started = Analysed(chosen[index]), time.monotonic()
        try:
            with as_user_error():
                for findings in analyse(found[blank.id]):
                    yield replace(blank, findings=findings, seconds=time.monotonic() - started)
        except NoAnswerError as error:
            yield replace(blank, gap=error.gap, seconds=time.monotonic() - started)
        except UserError as error:
            yield replace(blank, failure=Failure.of(error))


def _has_memrefs(function: SourceFunction) -> bool:
    values = (value for op in function.op.walk() for value in (*op.operands, *op.results))
    return any(isinstance(value.type, MemRefType) for value in values)


def _lowered(function: SourceFunction, options: Options) -> Function:
    lowered = reuse_storage(lower_alone(function.op, function.parent, function.declared, options.condition))
    return assume(Pair(lowered, lowered), frozenset(options.assume)).before
