"""Verdicts depend neither on hash seeds, nor on the order of the functions, nor on the number of jobs."""

import json
import os
import subprocess
import tomllib

from tests.tools import COMMAND, ROOT

STORIES = ROOT / "cases" / "stories"


def report(*words, hash_seed):
    done = subprocess.run(
        [*COMMAND, *words, "--json", "--timeout=120"],
        cwd=ROOT,
        env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
        capture_output=True,
        text=True,
        timeout=1200,
    )
    return json.loads(done.stdout)


def verdicts_in_one_run(folders, scratch, hash_seed):
    """One worker checks all the pairs in turn, so that anything it kept from one would reach the next."""
    for name in ("before.mlir", "after.mlir"):
        (scratch / name).write_text("\n// -----\n".join((each / name).read_text() for each in folders))
    found = report(
        "check", scratch / "before.mlir", scratch / "after.mlir", "--split-input-file", hash_seed=hash_seed
    )
    return {
        (folders[each["split"]].name, each["name"]): (each["verdict"], each["holds_if"])
        for each in found["functions"]
    }


def test_hash_seeds_and_order_do_not_matter(tmp_path):
    labels = sorted(STORIES.glob("*/case.toml"))
    folders = [each.parent for each in labels if not tomllib.loads(each.read_text()).get("assume")]
    orders = [folders, folders[::-1], folders[1::2] + folders[::2]]
    first, *others = (verdicts_in_one_run(order, tmp_path, seed) for seed, order in enumerate(orders))
    assert {verdict for verdict, _ in first.values()} == {"proved", "refuted"}
    assert others == [first, first]


def test_the_number_of_jobs_does_not_matter():
    def verdicts(jobs):
        found = report("gate", STORIES, "--no-cache", f"--jobs={jobs}", hash_seed=10 + jobs)
        return [(each["name"], each["verdict"]) for each in found["functions"]]

    alone = verdicts(1)
    assert {verdict for _, verdict in alone} == {"proved", "refuted"}
    assert verdicts(3) == alone
