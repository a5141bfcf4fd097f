"""The manual's examples run, and its generated parts are current. UPDATE_DOCS=1 rewrites those parts."""

import os
import re
import shlex
from pathlib import Path

import pytest

from tests.cli.programs import SUM, scalar
from verifier.cli.main import COMMANDS, main

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "commands.md").read_text()


def assert_current(page, text):
    """Line breaks and headings in help text vary with Python's version."""
    if os.environ.get("UPDATE_DOCS"):
        page.write_text(text)
    assert page.read_text().split() == text.split(), "run with UPDATE_DOCS=1"


def test_the_help_text_is_current(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "110")
    monkeypatch.setenv("NO_COLOR", "1")

    def helped(match):
        with pytest.raises(SystemExit):
            main([*match[2].split(), "--help"])
        return f"{match[1]}```text\n{capsys.readouterr().out}```\n<!-- end -->"

    assert_current(DOCS / "commands.md", re.sub(r"(?s)(<!-- help(.*?) -->\n).*?<!-- end -->", helped, MANUAL))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_in_the_manual(command):
    assert f"<!-- help {command} -->" in MANUAL


def test_the_table_of_ops_is_current(prove):
    table = prove("ops", "--markdown").out
    assert_current(DOCS / "ops.md", table)
    assert "`extract_slice`" in table
    listed = {each["name"]: each["unsupported"] for each in prove("ops", "--json").json["ops"]}
    assert listed["linalg.matmul"] is None
    assert listed["memref.dma_start"] in prove("ops").out


def test_every_json_field_is_described(prove):
    shown = prove("check", "a.mlir", "a.mlir", "--json", a=scalar(SUM)).json
    described = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| (.*?) \|", MANUAL.split("## JSON")[1])))
    assert sorted(described) == sorted([*shown, *shown["functions"][0]])


def test_the_commands_in_the_manual(prove, opt, monkeypatch):
    monkeypatch.setenv("MLIR_OPT", opt)
    for name, text in re.findall(r"(?s)```mlir (\S+)\n(.*?)```", MANUAL):
        Path(name).write_text(text)
    examples = re.findall(r"(?m)^\$ mlir-prove (.*)\n((?:[^$`].*\n)*)", MANUAL)
    assert examples
    for command, expected in examples:
        printed = prove(*shlex.split(command)).out
        for line in expected.splitlines():
            assert line.removesuffix("...") in printed, command


def test_the_examples_of_the_api(opt, monkeypatch):
    monkeypatch.setenv("MLIR_OPT", opt)
    examples = re.findall(r"(?s)```python\n(.*?)```", (DOCS / "api.md").read_text())
    assert examples
    exec("\n".join(examples), {})
