"""The object that `--json` prints."""

from __future__ import annotations

from dataclasses import asdict

from verifier.report.model import FunctionReport, PassReport, Report
from verifier.report.wording import counts

FORMAT = 1


def report_json(report: Report) -> dict[str, object]:
    compiler, culprit = report.compiler, report.first_bad_pass
    return {
        "format": FORMAT,
        **_results(report),
        "compiler": compiler and {"tool": compiler.tool, "flags": list(compiler.flags)},
        "passes": [_pass_json(each) for each in report.passes],
        "first_bad_pass": culprit and {"position": culprit.position, "name": culprit.name},
    }


def _results(report: Report) -> dict[str, object]:
    return {
        "verdict": report.verdict.value,
        "error": report.failure and asdict(report.failure),
        "before": report.job and report.job.before.name,
        "after": report.job and report.job.after.name,
        "counts": counts(report.functions),
        "functions": [function_json(function) for function in report.functions],
        "notes": list(report.notes),
    }


def _pass_json(checked: PassReport) -> dict[str, object]:
    return {"position": checked.position, "name": checked.name, **_results(checked.report)}


def function_json(function: FunctionReport) -> dict[str, object]:
    gap = function.gap
    return {
        "name": function.name,
        "module": list(function.id.module),
        "split": function.id.split,
        "verdict": function.verdict.value,
        "method": function.method,
        "reason": function.reason,
        "assumed": list(function.assumed),
        "where": list(function.where),
        "required": list(function.required),
        "holds_if": None if function.holds_if is None else list(function.holds_if),
        "seconds": round(function.seconds, 4),
        "defined_on": function.defined_on,
        "affected": function.affected,
        "counterexample": function.counterexample and function.counterexample.to_json(),
        "gap": gap and {**asdict(gap), "established": list(gap.established)},
        "error": function.failure and asdict(function.failure),
        "steps": list(function.steps),
        "notes": list(function.notes),
        "saved": function.saved,
    }
