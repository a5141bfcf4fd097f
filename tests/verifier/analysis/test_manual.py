import re
import shlex
from pathlib import Path

MANUAL = (Path(__file__).parents[3] / "docs/analysis.md").read_text()


def test_the_examples_run_and_print_what_they_show(prove):
    for name, text in re.findall(r"(?s)```mlir (\S+)\n(.*?)```", MANUAL):
        Path(name).write_text(text)
    examples = re.findall(r"(?m)^\$ mlir-prove (.*)\n((?:[^$`].*\n)*)", MANUAL)
    assert examples
    for command, expected in examples:
        printed = prove(*shlex.split(command)).out
        for line in expected.splitlines():
            assert line.removesuffix("...") in printed, command
    (script,) = re.findall(r"(?s)```python\n(.*?)```", MANUAL)
    exec(script, {})
