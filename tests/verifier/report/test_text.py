import pytest

from verifier.job import Job, Program
from verifier.report.markdown import markdown_report
from verifier.report.model import FunctionId, FunctionReport, Report
from verifier.report.terminal import terminal_report
from verifier.verdict import Gap, Verdict


def alone(function):
    return Report(
        (function,), job=Job(Program("first\nsecond", "a.mlir"), Program("third\nfourth", "b.mlir"))
    )


def test_escape_sequences_from_the_input_never_reach_the_terminal(report):
    assert "\x1b" not in terminal_report(report)
    coloured = terminal_report(report, colour=True)
    assert "\x1b[1;31mrefuted" in coloured
    assert "\x1b[2J" not in coloured


def test_unknown_explains_itself():
    gap = Gap("unproved", "a value is open", "after", "scf.for", 2, ("after is safe",), "try this")
    text = str(alone(FunctionReport(FunctionId("f"), Verdict.UNKNOWN, gap=gap, holds_if=("nsz", "reassoc"))))
    for said in ("a value is open", "scf.for at b.mlir:2", "2 | fourth", "after is safe", "try this"):
        assert said in text
    assert "proved with --assume nsz,reassoc" in text


def test_proved_explains_itself():
    function = FunctionReport(
        FunctionId("f", ("inner",), 2),
        Verdict.PROVED,
        "polyhedral",
        ("nsz",),
        ("arg0 > 0",),
        defined_on="N = M",
    )
    text = str(alone(function))
    for said in ("@inner::@f (split 2): polyhedral proof", "nsz, arg0 > 0", "N = M"):
        assert said in text


def test_the_input_stays_text_in_markdown(report):
    parser = pytest.importorskip("markdown_it").MarkdownIt()
    text = markdown_report(report)
    rendered = parser.render(text)
    assert "&lt;img" in rendered
    assert not any(tag in rendered for tag in ("<img", "<a ", "</script"))
    assert ".XX\n?.." in text
    assert [line[:8] for line in text.splitlines() if line.endswith("// <--")] == ["line 700"]
    assert len(text.splitlines()) < 250
