"""The object that `gate --json` prints."""

from __future__ import annotations

from dataclasses import asdict

import msgspec

from verifier.gate.case import Skip
from verifier.gate.findings import Result
from verifier.gate.summary import Summary
from verifier.report.json_form import FORMAT, function_json


def summary_json(summary: Summary) -> dict[str, object]:
    return {
        "format": FORMAT,
        "verdict": summary.verdict.value,
        "passed": summary.passed,
        "error": summary.failure and asdict(summary.failure),
        "compiler": summary.compiler and {"tool": summary.compiler},
        "counts": summary.counts,
        "cached": summary.cached,
        "seconds": round(summary.seconds, 4),
        "unknown_causes": [{"cause": cause, "count": count} for cause, count in summary.causes("unknown")],
        "unneeded": [msgspec.structs.asdict(entry) for entry in summary.unneeded],
        "notes": list(summary.notes),
        "cases": [case_json(result) for result in summary.results],
        "functions": [each for result in summary.results for each in functions_json(result)],
    }


def case_json(result: Result) -> dict[str, object]:
    case, checked, outcome = result.case, result.checked, result.checked.outcome
    return {
        "name": case.name,
        "path": str(case.path),
        "line": case.line,
        "pipeline": case.pipeline,
        "verdict": "skipped" if isinstance(outcome, Skip) else outcome.verdict.value,
        "expect": case.expect,
        "passed": not result.failing,
        "excuse": result.excuse,
        "message": result.headline,
        "skipped": asdict(outcome) if isinstance(outcome, Skip) else None,
        "error": None if isinstance(outcome, Skip) else outcome.failure and asdict(outcome.failure),
        "stopped": checked.stopped,
        "cached": checked.cached,
        "seconds": round(checked.seconds, 4),
        "report": checked.page and str(checked.page),
    }


def functions_json(result: Result) -> list[dict[str, object]]:
    return [
        {"case": result.case.name, **function_json(each.function), "excuse": each.excuse}
        for each in result.findings
        if each.function
    ]
