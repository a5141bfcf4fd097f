"""`python -m campaign`: exits with 1 if any pair shows a fault."""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from campaign.cases import Case, batch
from campaign.compiler import MLIR_OPT
from campaign.judge import Effort, Finding
from campaign.native import RUNNER
from campaign.reduction import reduced
from campaign.tally import Tally, category, save
from campaign.workers import Workers

_REPORT_EVERY = 250


def _parser() -> argparse.ArgumentParser:
    usual = Effort()
    parser = argparse.ArgumentParser(
        "python -m campaign",
        description="Holds the verdicts on random pairs of programs to their execution.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--seed", type=int, default=0, help="chooses the pairs")
    parser.add_argument("--pairs", type=int, default=1000, help="how many to check")
    parser.add_argument("--jobs", type=int, default=1, help="worker processes")
    parser.add_argument("--timeout", type=float, default=usual.seconds, help="seconds for each verdict")
    parser.add_argument("--native", type=float, default=usual.native, help="share of pairs to run natively")
    parser.add_argument("--save", type=Path, metavar="DIR", help="keep faults, miscompiles and unknowns here")
    parser.add_argument("--shrink", type=float, default=30, metavar="SECONDS", help="for each saved fault")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="check and shrink just these pairs")
    return parser


def _named(name: str) -> Case:
    seed, number = map(int, name.split("-")[:2])
    return {case.name: case for case in batch(seed, number)}[name]


def _shrunk(workers: Workers, case: Case, finding: Finding, seconds: float) -> tuple[Case, Finding]:
    def persists(candidate: Case) -> bool:
        again = workers.finding(candidate)
        return (again.verdict, again.fault, again.wrong) == (finding.verdict, finding.fault, finding.wrong)

    smaller = reduced(case, persists, seconds)
    return smaller, finding if smaller is case else workers.finding(smaller)


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    for tool in (MLIR_OPT, RUNNER) if options.native else (MLIR_OPT,):
        if not shutil.which(tool):
            parser.error(f"{tool} is not on the PATH")
    try:
        chosen = [_named(name) for name in options.only or ()]
    except (KeyError, ValueError):
        parser.error("--only takes the names of pairs, as a campaign prints them")
    tally, effort = Tally(), replace(Effort(), seconds=options.timeout, native=options.native)
    with suppress(KeyboardInterrupt), Workers(options.jobs, effort) as workers:
        found = [(case, workers.finding(case)) for case in chosen]
        for case, finding in found or workers.findings(options.seed, options.pairs):
            tally.add(case, finding)
            if finding.fault:
                print(f"{finding.fault} in {case.name}: {finding.detail}", flush=True)
            if options.save and (kind := category(case, finding)):
                seconds = options.shrink if finding.fault or chosen else 0
                kept = _shrunk(workers, case, finding, seconds) if seconds else (case, finding)
                save(options.save / f"{kind}-{case.name}", *kept)
            if tally.pairs % _REPORT_EVERY == 0:
                print(tally, flush=True)
    print(f"Finished: {tally}; {sum(os.times()[:4]):.0f} s of CPU")
    return 1 if tally.faults else 0


if __name__ == "__main__":
    sys.exit(main())
