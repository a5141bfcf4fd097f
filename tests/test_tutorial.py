"""The README and the tutorial work word for word, through the installed command."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(command, folder):
    words = [sys.executable, "-m", "verifier.cli", *shlex.split(command)]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)


@pytest.fixture(params=["mlir-opt-22", "iree-opt"])
def compiler(request, monkeypatch):
    monkeypatch.setenv("MLIR_OPT", shutil.which(request.param) or pytest.skip(f"needs {request.param}"))


@pytest.mark.usefixtures("compiler")
@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_examples_print_what_they_show(page, tmp_path):
    text = (ROOT / page).read_text()
    (tmp_path / "cases").symlink_to(ROOT / "cases")
    for name, program in re.findall(r"(?s)```mlir (\S+)\n(.*?)```", text):
        (tmp_path / name).write_text(program)
    examples = re.findall(r"(?m)^\$ mlir-prove (.*)\n((?:[^$`].*\n)*)", text)
    assert examples
    for command, expected in examples:
        printed = run(command, tmp_path).stdout
        for line in expected.splitlines():
            assert line.removesuffix("...") in printed, command


@pytest.mark.usefixtures("compiler")
def test_the_first_command_of_the_readme_proves():
    (command,) = re.findall(r"&& mlir-prove (.*)", (ROOT / "README.md").read_text())
    done = run(command, ROOT)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "proved: 1 proved")


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```", "", page.read_text())
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], (
                anchor
            )
