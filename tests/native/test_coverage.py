"""No op is supported without a check against MLIR, under any of its names."""

import re
from dataclasses import replace

import numpy as np
import pytest

from semantics.registry import BUILT_IN, all_definitions
from tests.native.checks import Check
from tests.native.suite import BATCHES, interpret

CHECKS = [check for batch in BATCHES.values() for check in batch]
CHECKED_BY_ITS_OUTPUT = {"vector.print"}

_RENAMED = """
    arith.addui_carry arith.addui_extended    arith.maxf arith.maximumf    arith.minf arith.minimumf
    bufferization.to_memref bufferization.to_buffer    builtin.func func.func    math.abs math.absf
    linalg.collapse_shape memref.collapse_shape    linalg.expand_shape memref.expand_shape
    tensor.pack linalg.pack    tensor.unpack linalg.unpack
    std.and arith.andi    std.or arith.ori    std.xor arith.xori    std.constant arith.constant
    std.divi_signed arith.divsi    std.divi_unsigned arith.divui
    std.remi_signed arith.remsi    std.remi_unsigned arith.remui
    std.ceildivi_signed arith.ceildivsi    std.floordivi_signed arith.floordivsi
    std.shift_left arith.shli    std.shift_right_signed arith.shrsi    std.shift_right_unsigned arith.shrui
    std.sexti arith.extsi    std.zexti arith.extui    std.fpext arith.extf    std.fptrunc arith.truncf
    std.maxf arith.maximumf    std.minf arith.minimumf
    std.ceilf math.ceil    std.floorf math.floor    std.fmaf math.fma
    std.call_indirect func.call_indirect
    std.call func.call    std.return func.return    std.rank tensor.rank    std.splat tensor.splat
"""


def supported_spellings() -> set[str]:
    built_in = (each for each in all_definitions() if each.name.partition(".")[0] in BUILT_IN)
    return {name for each in built_in if not each.unsupported for name in (each.name, *each.aliases)}


def renamings() -> dict[str, str]:
    """Ops whose syntax has stayed the same. Most ops of std kept their names when they left it."""
    written = frozenset().union(*(check.spellings for check in CHECKS))
    moved = {
        f"std.{name.partition('.')[2]}": name
        for dialect in ("memref", "cf", "math", "arith")
        for name in written
        if name.startswith(f"{dialect}.")
    }
    words = _RENAMED.split()
    candidates, supported = moved | dict(zip(words[::2], words[1::2], strict=True)), supported_spellings()
    return {old: new for old, new in sorted(candidates.items()) if old in supported}


RENAMINGS = renamings()


def unchecked(checks: list[Check]) -> set[str]:
    written = set().union(*(check.spellings for check in checks))
    written |= {old for old, new in RENAMINGS.items() if new in written}
    return supported_spellings() - written - CHECKED_BY_ITS_OUTPUT


def test_every_supported_op_has_a_check():
    assert unchecked(CHECKS) == set()


def test_a_missing_check_is_noticed():
    others = [check for check in CHECKS if "math.tanh" not in check.spellings]
    assert "math.tanh" in unchecked(others)


def test_a_substitute_has_its_reason():
    assert [check.name for check in CHECKS if bool(check.instead) != bool(check.why)] == []


@pytest.mark.parametrize(("old", "new"), RENAMINGS.items())
def test_an_older_name_means_what_its_successor_does(old, new):
    check = [check for check in CHECKS if new in check.spellings and not check.name.startswith("older")][-1]
    respelled = replace(check, text=re.sub(rf"{re.escape(new)}\b", old, check.text))
    assert old in respelled.spellings
    for (inputs, ours), (_, theirs) in zip(interpret(respelled), interpret(check), strict=True):
        shown = ([*run.results, *run.final.values()] for run in (ours, theirs))
        for mine, other in zip(*shown, strict=True):
            assert np.array_equal(mine.poison, other.poison), inputs
            assert mine.values[~mine.poison].tobytes() == other.values[~other.poison].tobytes(), inputs
