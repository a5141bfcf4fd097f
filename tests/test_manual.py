"""The manual's examples run, and its generated parts are current. UPDATE_DOCS=1 rewrites those parts."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.tools import COMMAND, ROOT, tool
from tests.verifier.programs import SUM, scalar
from verifier.cli.main import COMMANDS, main
from verifier.gate.baseline import Baseline
from verifier.gate.config import find_config

DOCS = ROOT / "docs"
MANUAL = (DOCS / "commands.md").read_text()
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted(DOCS.glob("*.md")))}
WITH_EXAMPLES = ("README.md", "tutorial.md", "commands.md", "api.md", "gate.md", "analysis.md")


@pytest.fixture(params=["mlir-opt-22", "iree-opt"])
def any_compiler(request, monkeypatch):
    monkeypatch.setenv("MLIR_OPT", tool(request.param))


def write_files(text):
    """A fence names its file after the language."""
    for name, contents in re.findall(r"(?s)```\w+ (\S+)\n(.*?)```", text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(contents)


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


@pytest.mark.usefixtures("any_compiler")
@pytest.mark.parametrize("page", WITH_EXAMPLES)
def test_the_examples_run_and_print_what_they_show(page, prove):
    text = PAGES[page].read_text()
    Path("cases").symlink_to(ROOT / "cases")
    write_files(text)
    commands = re.findall(r"(?m)^\$ mlir-prove (.*)\n((?:[^$`\n].*\n|\n)*)", text)
    scripts = re.findall(r"(?s)```python\n(.*?)```", text)
    assert commands or scripts
    for command, expected in commands:
        printed = prove(*shlex.split(command)).out
        for line in expected.splitlines():
            assert line.removesuffix("...") in printed, command
    defined = {}
    exec("\n".join(scripts), defined)
    for name in [name for name in defined if name.startswith("test_")]:
        defined[name]()


def test_the_configuration_and_the_baseline_of_the_gate_are_valid(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(PAGES["gate.md"].read_text())
    assert find_config(Path("project/mlir-prove.toml")).table.pipeline
    assert Baseline.read(Path("project/baseline.jsonl")).entries


@pytest.mark.usefixtures("any_compiler")
def test_the_first_command_of_the_readme_proves():
    (command,) = re.findall(r"&& mlir-prove (.*)", PAGES["README.md"].read_text())
    done = subprocess.run([*COMMAND, *shlex.split(command)], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "proved: 1 proved")


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text())
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
