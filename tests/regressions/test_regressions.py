"""Pairs from the campaign on which the product once failed. Each gets its verdict, and the oracle agrees."""

import tomllib
from pathlib import Path

import pytest

from campaign.cases import Case
from campaign.judge import Effort, judge

FOLDERS = sorted(label.parent for label in Path(__file__).parent.glob("*/case.toml"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_pair_gets_its_verdict(folder):
    label = tomllib.loads((folder / "case.toml").read_text())
    before, after = ((folder / name).read_text() for name in ("before.mlir", "after.mlir"))
    case = Case(folder.name, before, after, frozenset(label.get("assume", ())))
    finding = judge(case, Effort(seconds=120, native=0))
    assert (finding.verdict, finding.fault) == (label["expect"], None), finding.detail
    assert finding.runs > 0
