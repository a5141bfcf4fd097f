import json
import os
import pty
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.verifier.gate.suites import pair, write
from tests.verifier.programs import SUM, scalar
from verifier import run_gate
from verifier.gate.reports.terminal import showing_progress

AWKWARD = "<b>&`[x](y) {0}|#\x1b"


@pytest.fixture
def written(gate):
    """Writes one kind of report about a suite with every status, and returns its text."""
    pair("accepted", "unknown")
    gate("--baseline", "known", "--update-baseline")
    for status in ("proved", "unknown", "error"):
        pair(status, status)
    pair(AWKWARD, "refuted")
    write("plain.mlir", scalar(SUM))

    def run(option):
        ran = gate("--baseline", "known", option, "out/report")
        assert ran.status == 1
        assert "\x1b" not in ran.out
        return Path("out/report").read_text()

    return run


def test_junit(written):
    root = ElementTree.fromstring(written("--junit"))
    assert [root[0].get(key) for key in ("tests", "failures", "errors", "skipped")] == ["6", "2", "1", "2"]
    assert {test.get("name"): [part.tag for part in test] for test in root.iter("testcase")} == {
        AWKWARD.replace("\x1b", "\\x1b"): ["failure"],
        "accepted": ["skipped"],
        "error": ["error"],
        "plain.mlir": ["skipped"],
        "proved": [],
        "unknown": ["failure"],
    }
    assert "arith.subi" in next(root.iter("failure")).text


def test_junit_is_red_when_nothing_was_checked(gate):
    gate("--junit", "report.xml")
    assert ElementTree.parse("report.xml").getroot().get("errors") == "1"


def test_sarif(written):
    (run,) = json.loads(written("--sarif"))["runs"]
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert [result["ruleId"] for result in run["results"]] == rules
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert re.fullmatch(r"[\w%/.]+", place["artifactLocation"]["uri"])
    lines = Path(unquote(place["artifactLocation"]["uri"])).read_text().splitlines()
    assert "arith.subi" in lines[place["region"]["startLine"] - 1]
    assert "[x] (y) {{0}}" in run["results"][0]["message"]["text"]


def test_markdown(written):
    page = MarkdownIt("commonmark").enable("table").render(written("--markdown"))
    assert "<table>" in page
    assert "Causes of unknown" in page
    assert "&lt;b&gt;&amp;`[x](y)" in page
    assert not re.search("<b>|<a ", page)


def test_the_html_index_links_each_report(written):
    index = written("--html")
    assert "<b>&" not in index
    pages = [Path("out", unquote(link)).read_text() for link in re.findall(r'href="(.*?)"', index)]
    assert len(pages) == 4
    assert "subi" in pages[0]


def test_a_report_that_cannot_be_written_keeps_the_results(gate):
    pair("case", "proved")
    ran = gate("--junit", "case")
    assert ran.status == 2
    assert "1 proved" in ran.out
    assert "cannot write case" in ran.out


def test_a_terminal_gets_a_bar(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.chdir(tmp_path)
    pair("good", "proved")
    pair("[bold]bad", "refuted")
    reading, writing = pty.openpty()
    with open(writing, "w") as terminal:
        with showing_progress(terminal) as observe:
            run_gate(jobs=1, observe=observe)
        print("the end", file=terminal, flush=True)
        shown = b""
        while b"the end" not in shown:
            shown += os.read(reading, 1 << 16)
    os.close(reading)
    assert b"2/2" in shown
    assert b"[bold]bad" in shown
    assert b"good" not in shown
