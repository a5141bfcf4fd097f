"""Writes small suites, and a compiler whose passes are known."""

import sys
from pathlib import Path

from tests.verifier.programs import DIFFERENCE, SUM, SWAPPED, scalar

UNKNOWN_OP = '"ours.mix"(%x, %y) : (i32, i32) -> i32 //'
AFTER = {"proved": SWAPPED, "unchanged": SUM, "refuted": DIFFERENCE, "error": "arith.addi %x, %z"}

_COMPILER = """\
import sys
words = sys.argv[1:]
files = [word for word in words if not word.startswith("-")]
text = open(files[0]).read() if files else sys.stdin.read()
for flag in (word.lstrip("-") for word in words if word.startswith("-")):
    if flag == "swap":
        text = text.replace("%x, %y :", "%y, %x :")
    elif flag == "break":
        text = text.replace("addi", "subi")
    elif flag == "chatter":
        print("a remark", file=sys.stderr)
    elif flag == "abort":
        import os
        os.abort()
    elif flag == "hang":
        import time
        open("hanging", "w").close()
        time.sleep(600)
    elif flag != "split-input-file":
        sys.exit(f"opt: Unknown command line argument '-{flag}'.")
sys.stdout.write(text)
"""


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def pair(folder, status, label=""):
    """A stored pair that gets this status."""
    before = UNKNOWN_OP if status == "unknown" else SUM
    after = UNKNOWN_OP.replace("%x, %y", "%y, %x") if status == "unknown" else AFTER[status]
    return stored(folder, scalar(before), scalar(after), label)


def stored(folder, before, after, label=""):
    for name, text in (("before.mlir", before), ("after.mlir", after), ("case.toml", label)):
        write(Path(folder, name), text)
    return Path(folder)


def compiler(name="toy-opt"):
    """`-swap` is right, `-break` is wrong, and it knows no other pass."""
    path = write(Path("bin", name), f"#!{sys.executable} -IS\n{_COMPILER}")
    path.chmod(0o755)
    return path.absolute()


def lit_test(path, *runs, body=None):
    return write(path, "".join(f"// RUN: {run}\n" for run in runs) + (body or scalar(SUM)))


def by_case(ran, key="verdict"):
    return {case["name"]: case[key] for case in ran.json["cases"]}
