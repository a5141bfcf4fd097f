"""A seeded slice of the campaign, and what it stands on."""

import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from campaign.cases import batch
from campaign.compiler import compile_each
from campaign.judge import Effort
from campaign.programs import families
from campaign.tally import Tally
from campaign.workers import Workers

pytestmark = pytest.mark.usefixtures("compiler")
FAMILIES = {name: each for name, each in vars(families).items() if isinstance(each, families.Family)}


def test_a_slice_shows_no_fault():
    tally, faults = Tally(), []
    with Workers(1, Effort(seconds=10, native=0.05)) as workers:
        for case, finding in workers.findings(seed=0, pairs=200):
            tally.add(case, finding)
            faults += [(case.name, finding.detail)] if finding.fault else []
    assert faults == []
    assert tally.pairs == 200
    assert tally.wrong >= tally.pairs / 3
    assert tally.decided >= 0.95 * tally.pairs
    assert tally.native > 0


@pytest.mark.parametrize("name", FAMILIES)
def test_generated_programs_are_valid(name):
    texts = [families.generate(FAMILIES[name], Random(seed)).text for seed in range(40)]
    assert [text for text, output in zip(texts, compile_each(texts), strict=True) if output is None] == []


def test_a_seed_gives_the_same_pairs_again():
    assert batch(7, 3) == batch(7, 3) != batch(8, 3)


def test_one_rejected_program_does_not_spoil_its_batch():
    good = "func.func @f() {\n  return\n}\n"
    assert compile_each([good, "func.func @f() { nonsense }\n", good]) == [good, None, good]


def test_the_command_reports_its_tally():
    command = [sys.executable, "-m", "campaign", "--seed", "5", "--pairs", "6", "--jobs", "2"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Finished: 6 pairs")
