"""The figures of a campaign, and the folders that it leaves for pairs worth a look."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from campaign.cases import Case
from campaign.compiler import MLIR_OPT, pipeline_flag
from campaign.judge import Fault, Finding
from verifier.verdict import Verdict


@dataclass(slots=True)
class Tally:
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    faults: Counter[Fault] = field(default_factory=Counter)
    wrong: int = 0
    miscompiled: int = 0
    """Wrong without a planted mistake."""
    missed: int = 0
    """Wrong, and `unknown`."""
    undefined: int = 0
    untested: int = 0
    """Proved, but the oracle found no input on which *before* is defined."""
    runs: int = 0
    native: int = 0

    @property
    def pairs(self) -> int:
        return self.verdicts.total()

    @property
    def decided(self) -> int:
        return self.verdicts[Verdict.PROVED] + self.verdicts[Verdict.REFUTED]

    def add(self, case: Case, finding: Finding) -> None:
        self.verdicts[finding.verdict] += 1
        self.faults.update([finding.fault] if finding.fault else [])
        self.wrong += finding.wrong
        self.miscompiled += finding.wrong and not case.mistake
        self.missed += finding.wrong and finding.verdict is Verdict.UNKNOWN
        self.undefined += finding.undefined
        self.untested += finding.verdict is Verdict.PROVED and not finding.runs
        self.runs += finding.runs
        self.native += finding.native

    def __str__(self) -> str:
        verdicts, pairs = self.verdicts, max(self.pairs, 1)
        return (
            f"{self.pairs} pairs, {self.wrong} wrong ({self.wrong / pairs:.1%}; {self.miscompiled} by the "
            f"compiler), {self.decided / pairs:.2%} decided: {verdicts[Verdict.PROVED]} proved "
            f"({self.untested} untested), {verdicts[Verdict.REFUTED]} refuted, {verdicts[Verdict.UNKNOWN]} "
            f"unknown ({self.missed} wrong, {self.undefined} undefined); {self.runs} runs, {self.native} "
            f"native; {', '.join(f'{self.faults[fault]} {fault}' for fault in Fault)}"
        )


def category(case: Case, finding: Finding) -> str | None:
    """Why the pair is worth keeping, if it is."""
    if finding.fault:
        return finding.fault
    if finding.wrong and not case.mistake:
        return "miscompile"
    return "unknown" if finding.verdict is Verdict.UNKNOWN else None


def save(folder: Path, case: Case, finding: Finding) -> None:
    """Writes the pair as `mlir-prove gate` reads it, with what the oracle saw as the expected verdict."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "before.mlir").write_text(case.before)
    (folder / "after.mlir").write_text(case.after)
    if case.script:
        (folder / "input.mlir").write_text(case.before + case.script)
    entries: dict[str, object] = {
        "expect": "refuted" if finding.wrong else "proved",
        "assume": sorted(case.assumed),
        "why": f"{finding.verdict}: {finding.detail}",
    }
    if case.mistake:
        entries["why"] = f"{entries['why']} ({case.mistake} after {','.join(case.passes)})"
    else:
        entries |= {"compiler": MLIR_OPT, "args": [pipeline_flag(case.passes)]}
    (folder / "case.toml").write_text(
        "".join(f"{key} = {json.dumps(each)}\n" for key, each in entries.items())
    )
