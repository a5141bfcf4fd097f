"""Runs a compiler with IR dumps, for the program after each of its passes."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from semantics.syntax.splits import split_texts
from verifier.compiler.dumps import read_log
from verifier.compiler.snapshots import History, Snapshot, rebuild
from verifier.compiler.tool import run_tool
from verifier.errors import UserError
from verifier.job import Invocation, Job

_DUMP_FLAGS = ("print-ir-before-all", "print-ir-after-all", "print-ir-module-scope")
_BETWEEN_SPLITS = "// -----\n"


def record(compiler: Invocation, source: str | bytes, seconds: float) -> History:
    """Runs the compiler on one split of an input, with dumps. Raises `UserError`."""
    # Up to MLIR 14 these flags had no prefix.
    for prefix in ("--mlir-", "--"):
        flags = (*(prefix + flag for flag in _DUMP_FLAGS), "--mlir-disable-threading")
        # Old releases refuse a flag that is given twice, and the generic form hides where functions lie.
        dropped = {"mlir-print-op-generic", *(flag.lstrip("-") for flag in flags)}
        kept = (flag for flag in compiler.flags if flag.lstrip("-") not in dropped)
        done = run_tool(replace(compiler, flags=(*flags, *kept)), source, seconds)
        if f"Unknown command line argument '{flags[0]}'" not in done.log:
            break
    dumps = read_log(done.log)
    if not dumps:
        done.require_success()
        raise UserError(f"{compiler.name} printed no IR dump: it ran no pass", "compiler")
    history = rebuild(dumps)
    return replace(history, failed=history.failed or dumps[-1].name) if done.status else history


def record_job(job: Job) -> History:
    """The snapshots of a job that `compile_job` made. Raises `UserError`."""
    assert job.compiler
    # Nothing in a log says where one split ends, so each is compiled alone.
    parts = split_texts(job.before.text) if job.options.split_input_file else [job.before.text]
    return _joined([record(job.compiler, part.encode(), job.options.setup_timeout) for part in parts])


def _joined(histories: Sequence[History]) -> History:
    """A split without functions skips the nested passes, so the longest history sets the order."""
    if len(histories) == 1:
        return histories[0]
    texts = [history.start for history in histories]
    start = _BETWEEN_SPLITS.join(texts)
    pending = [deque(history.snapshots) for history in histories]
    snapshots = []
    while any(pending):
        name = max(pending, key=len)[0].name
        for split, queue in enumerate(pending):
            if queue and queue[0].name == name:
                texts[split] = queue.popleft().text
        snapshots.append(Snapshot(name, _BETWEEN_SPLITS.join(texts)))
    return History(start, tuple(snapshots), next((each.failed for each in histories if each.failed), None))
