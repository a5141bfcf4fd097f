"""Runs the compiler for a case, and finds the steps of its pipeline that can still be read."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from verifier.compiler.pipeline import compile_job
from verifier.errors import UserError
from verifier.files import name_of
from verifier.gate.case import Compilation, Skip
from verifier.job import Invocation, Job, Options, Program

TARGET_DIALECTS = (
    *("llvm", "nvvm", "rocdl", "xevm", "spv", "spirv", "emitc"),
    *("gpu", "nvgpu", "amdgpu", "xegpu", "omp", "acc", "async"),
    *("amx", "x86", "x86vector", "arm_neon", "arm_sve", "arm_sme"),
)
"""Lowering to one of these ends what can be checked. Any other unknown op leaves a function `unknown`."""

_BRANCHES = frozenset({("cf.br", "cf"), ("cf.cond_br", "cf")})
_OP = re.compile(r'^[ \t]*(?:%[^=\n]*= )?"?(([a-z_]\w*)\.[\w.]+)', re.MULTILINE)
_NOT_IN_THIS_TOOL = re.compile(
    r"Unknown command line argument '([^'=]*)|'([^']*)' does not refer to a registered pass"
    r"|[Dd]ialect [`'](\w+)' not found|custom op '([^']*)' is unknown|unregistered operation '([^']*)'"
    r"|dialect \"(\w+)\" is not|unregistered dialect|no such option (\S+)|printed its help"
)


@dataclass(frozen=True, slots=True)
class Step:
    """The program after some pass, or after a whole call of the compiler."""

    name: str
    text: str


@dataclass(frozen=True, slots=True)
class Shortened:
    """A pipeline that cannot be followed to its end."""

    start: Job
    """Its `after` is to be replaced by a step."""
    steps: Sequence[Step]
    obstacle: Skip
    """What comes after the last step."""

    def dissolves_loops(self, step: Step) -> bool:
        """Whether the step has turned structured control flow into branches."""
        return not _BRANCHES.isdisjoint(
            _ops(step.text) - _ops((self.start.reprinted or self.start.before).text)
        )


def compile_case(
    work: Compilation, tool: str, options: Options, stop_at: Collection[str]
) -> Job | Shortened | Skip:
    """Raises `UserError` if the compiler fails."""
    whole: Job | None = None
    steps: list[Step] = []
    for position, flags in enumerate(work.stages, 1):
        try:
            job = compile_job(whole.after if whole else work.source, Invocation(tool, flags), options)
        except UserError as error:
            if skip := _needs_own_tool(error, work, tool):
                return Shortened(whole, steps, skip) if whole else skip
            raise
        # Tests of one call each do not say again how to split what the first call joined.
        options = job.options
        whole = replace(whole, after=_output(job), compiler=None) if whole else _without_tool_name(job, work)
        known = _ops((job.reprinted or job.before).text)
        if _new_target_op(job.after.text, known, stop_at):
            readable, obstacle = _readable_passes(job, known, stop_at)
            return Shortened(whole, [*steps, *readable], obstacle)
        steps.append(Step(f"call {position} of the compiler", job.after.text))
    assert whole
    return whole


def _output(job: Job) -> Program:
    return replace(job.after, name="<output>")


def _without_tool_name(job: Job, work: Compilation) -> Job:
    """The same output from another compiler is the same job, and is found in the cache."""
    name = name_of(work.source)
    reprinted = job.reprinted and replace(job.reprinted, name=f"<{name} as the compiler prints it>")
    return replace(job, before=replace(job.before, name=name), after=_output(job), reprinted=reprinted)


def _needs_own_tool(error: UserError, work: Compilation, tool: str) -> Skip | None:
    """Only a test written for another tool is excused. The project's own compiler must know its passes."""
    ours = Invocation(tool).name
    missing = _NOT_IN_THIS_TOOL.search(f"{error}\n{error.detail}") if error.reason == "compiler" else None
    if not missing or not work.written_for or _family(work.written_for) == _family(ours):
        return None
    what = next(filter(None, missing.groups()), "one of them")
    return Skip(
        "needs-own-tool", f"it needs {work.written_for}'s own passes or dialects: {ours} lacks {what}"
    )


def _family(tool: str) -> str:
    return re.sub(r"(-[0-9]+)?(\.exe)?$", "", tool.strip("%{}")).replace("_", "-")


def _ops(text: str) -> set[tuple[str, str]]:
    return set(_OP.findall(text))


def _new_target_op(text: str, known: set[tuple[str, str]], stop_at: Collection[str]) -> str | None:
    new = (op for op, dialect in _ops(text) - known if dialect in TARGET_DIALECTS or dialect in stop_at)
    return min(new, default=None)


def _readable_passes(
    job: Job, known: set[tuple[str, str]], stop_at: Collection[str]
) -> tuple[list[Step], Skip]:
    from verifier.compiler.recording import record_job

    steps: list[Step] = []
    snapshots = record_job(job).snapshots
    for position, snapshot in enumerate(snapshots, 1):
        name = f"{snapshot.name} (pass {position} of {len(snapshots)})"
        if op := _new_target_op(snapshot.text, known, stop_at):
            return steps, Skip("leaves-dialects", f"{name} lowers to {op}")
        steps.append(Step(name, snapshot.text))
    raise UserError("the compiler's dumps do not show which pass left the supported dialects", "compiler")
