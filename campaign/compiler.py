"""Runs `mlir-opt` on many programs at once, since starting it costs more than most pipelines."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Sequence

MLIR_OPT = "mlir-opt-22"
_MARKER = "// -----\n"
_SECONDS = 20


def pipeline_flag(passes: Sequence[str]) -> str:
    return f"--pass-pipeline=builtin.module({','.join(passes)})"


def compile_each(texts: Sequence[str], passes: Sequence[str] = ()) -> list[str | None]:
    """The output for each text, or `None` if the compiler rejects it, dies of it or hangs."""
    if not texts:
        return []
    # With a local scope, maps are printed where they are used, so that a mutation changes one place.
    flags = ["--split-input-file", "--mlir-disable-threading", "--mlir-print-local-scope"]
    try:
        done = subprocess.run(
            [MLIR_OPT, *flags, pipeline_flag(passes)],
            input=_MARKER.join(texts),
            capture_output=True,
            text=True,
            timeout=_SECONDS,
            check=False,
        )
        outputs = done.stdout.split(_MARKER) if done.returncode in (0, 1) else []
    except subprocess.TimeoutExpired:
        outputs = []
    if len(outputs) == len(texts):
        return [_without_module(each) if each.strip() else None for each in outputs]
    if len(texts) == 1:
        return [None]
    half = len(texts) // 2
    return compile_each(texts[:half], passes) + compile_each(texts[half:], passes)


def _without_module(output: str) -> str:
    """Drops the outermost module, and the empty one that an erased script leaves."""
    inner = "".join(f"{line[2:]}\n" for line in output.strip().splitlines()[1:-1])
    return re.sub(r"(?m)^module .*\{\n\}\n", "", inner)
