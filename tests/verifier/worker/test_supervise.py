from verifier.errors import TaskFailed
from verifier.job import Job, Options, Program
from verifier.report.model import FunctionId, FunctionReport
from verifier.verdict import Gap, Verdict
from verifier.worker.process import Worker
from verifier.worker.supervise import Listing, Started, run_job


def functions(bodies):
    return Program(
        "".join(f"func.func @{name}() {{\n  {body}\n  return\n}}\n" for name, body in bodies.items())
    )


def test_each_kind_of_trouble_costs_one_function(plugin):
    plugin("tests.verifier.worker.troubled_dialect")
    bodies = {name: f"trouble.{name}" for name in ("hang", "crash", "bug", "hoard")} | {"last": ""}
    job = Job(functions(dict.fromkeys(bodies, "")), functions(bodies), Options(timeout=1))
    with Worker() as worker:
        report = run_job(worker, job)
    assert [(each.name, each.verdict, each.reason) for each in report.functions] == [
        ("hang", "unknown", "timeout"),
        ("crash", "error", "crash"),
        ("bug", "error", "internal"),
        ("hoard", "unknown", "memory"),
        ("last", "proved", None),
    ]


class KilledAfter:
    """Stands in for a worker that is killed once it has handed in one outcome."""

    def __init__(self, outcome):
        self.outcome = outcome

    def stream(self, *_):
        yield from (Listing((self.outcome.id,), ()), Started(0), self.outcome)
        raise TaskFailed("the time limit passed", "timeout")


def after_a_kill(outcome):
    (function,) = run_job(KilledAfter(outcome), Job(Program(""), Program(""))).functions
    return function


def test_a_kill_keeps_a_verdict():
    function = after_a_kill(FunctionReport(FunctionId("f"), Verdict.REFUTED))
    assert function.verdict is Verdict.REFUTED
    assert "cut short" in function.notes[0]


def test_a_kill_keeps_what_was_established():
    gap = Gap("unproved", "the values are open", established=("after is safe",))
    function = after_a_kill(FunctionReport(FunctionId("f"), Verdict.UNKNOWN, gap=gap))
    assert (function.reason, function.gap.established) == ("timeout", ("after is safe",))
