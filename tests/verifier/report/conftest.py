import pytest

from verifier.counterexample.model import Counterexample, Input, Mismatch, Picture, Place, Plane
from verifier.job import Invocation, Job, Program
from verifier.report.model import FunctionId, FunctionReport, PassReport, Report
from verifier.verdict import Verdict

MARKUP = "</code></script><img src=x onerror=alert(1)> ``` **[a](b)** \x1b[2J"


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture
def report():
    """A refuted pass with markup in every string that comes from the user."""
    place = Place("after", MARKUP, 700)
    planes = (Plane((0,), ("...", "..."), 0), Plane((1,), (".XX", "?.."), 2))
    mismatch = Mismatch(
        "result0", MARKUP, (1, 0, 1), "1", "2", None, place, 2, 12, Picture((2, 2, 3), (1, 1), planes, 2)
    )
    given = Input("arg0", MARKUP, MARKUP, (2,), "[1, 2]")
    example = Counterexample("value", MARKUP, (given,), mismatch, explanation=(MARKUP,), guilty=(place,))
    function = FunctionReport(FunctionId(MARKUP), Verdict.REFUTED, counterexample=example)
    long = "\n".join(f"line {number} {MARKUP}" for number in range(1, 5001))
    job = Job(Program(f"short\n{MARKUP}\n", MARKUP), Program(long, MARKUP))
    step = PassReport(1, MARKUP, Report((function,), job=job))
    return Report(notes=(MARKUP,), passes=(step,), job=job, compiler=Invocation("opt", (MARKUP,)))
