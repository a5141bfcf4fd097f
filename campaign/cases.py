"""Turns a seed into pairs of programs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from random import Random

from campaign.compiler import compile_each
from campaign.mutation import random_mutants
from campaign.pipelines import TRANSFORM, random_pipeline
from campaign.programs.families import generate
from campaign.programs.values import Shape
from campaign.schedules import script_for

_PROGRAMS = 8
_MUTANTS_TRIED = 3


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    before: str
    after: str
    assumed: frozenset[str] = frozenset()
    shapes: tuple[Shape, ...] = ()
    """How the generator meant the arguments' sizes to be related, if that is known."""
    passes: tuple[str, ...] = ()
    script: str = ""
    """The transform script that follows *before* in the compiler's input."""
    mistake: str | None = None
    """The kind of mistake that was planted in the compiler's output."""


def batch(seed: int, number: int) -> list[Case]:
    """The pairs of one pipeline. They depend on nothing but the arguments and the compiler's release."""
    random = Random(f"{seed}/{number}")
    pipeline = random_pipeline(random)
    programs = [generate(pipeline.family, random, exact=pipeline.reorders) for _ in range(_PROGRAMS)]
    cases = []
    prepared = compile_each([each.text for each in programs], pipeline.preparation)
    for at, (program, before) in enumerate(zip(programs, prepared, strict=True)):
        if before is None:
            continue
        assumed = {"reassoc"} if pipeline.reorders else set()
        assumed |= {"no-alias"} if "memref" in before and random.random() < 0.5 else set()
        script = ""
        if TRANSFORM[0] in pipeline.passes:
            script = script_for(program.text, pipeline.schedules, random, reorder=pipeline.reorders)
        name = f"{seed}-{number}-{at}"
        cases.append(Case(name, before, "", frozenset(assumed), program.shapes, pipeline.passes, script))
    outputs = compile_each([each.before + each.script for each in cases], pipeline.passes)
    cases = [replace(case, after=after) for case, after in zip(cases, outputs, strict=True) if after]
    return [case for case in cases if case.after != case.before] + _mutated(cases, random)


def _mutated(cases: list[Case], random: Random) -> list[Case]:
    """One or two valid mutants of each output."""
    tried = [(case, each) for case in cases for each in random_mutants(case.after, random, _MUTANTS_TRIED)]
    valid = compile_each([mutant.text for _, mutant in tried])
    kept: list[Case] = []
    for case in cases:
        texts = [
            (text, mutant.kind)
            for (parent, mutant), text in zip(tried, valid, strict=True)
            if parent is case and text and text not in (case.after, case.before)
        ]
        for at, (text, kind) in enumerate(texts[: random.choice([1, 1, 2])]):
            kept.append(replace(case, name=f"{case.name}-m{at}", after=text, mistake=kind))
    return kept
