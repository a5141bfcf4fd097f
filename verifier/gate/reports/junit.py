"""JUnit XML: one test for each case."""

from __future__ import annotations

import io
import re

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from verifier.gate.findings import Result
from verifier.gate.summary import Summary
from verifier.verdict import Verdict, worst

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _legal(text: str) -> str:
    """XML 1.0 cannot hold these characters, even escaped."""
    return _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], text)


def junit_summary(summary: Summary) -> str:
    tests = [_test(result) for result in summary.results]
    if summary.failure:
        tests.append(TestCase("the gate", "mlir-prove"))
        tests[-1].result = [Error(_legal(summary.failure.message), summary.failure.reason)]
    suite, document, written = TestSuite("mlir-prove"), JUnitXml(), io.BytesIO()
    suite.add_testcases(tests)
    document.add_testsuite(suite)
    document.update_statistics()  # type: ignore[no-untyped-call]
    document.write(written)
    return written.getvalue().decode()


def _test(result: Result) -> TestCase:
    case, message = result.case, _legal(result.headline)
    name = f"{case.path.name} [{case.pipeline}]" if case.pipeline else case.path.name
    test = TestCase(_legal(name), _legal(str(case.path.parent)), round(result.checked.seconds, 3))
    if result.failing:
        verdict = worst(finding.verdict for finding in result.failing)
        fault = (Error if verdict is Verdict.ERROR else Failure)(message, verdict.value)
        fault.text = _legal(result.checked.explanation)
        test.result = [fault]
    elif result.excuse == "baseline":
        test.result = [Skipped(f"{result.status}, accepted by the baseline: {message}")]
    elif result.status == "skipped":
        test.result = [Skipped(message)]
    if result.checked.stopped:
        test.system_out = _legal(result.checked.stopped)
    return test
