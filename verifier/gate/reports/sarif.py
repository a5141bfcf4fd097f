"""SARIF 2.1.0, for code scanning: one result for each finding that fails the gate."""

from __future__ import annotations

import json
import os
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from verifier.gate.findings import Finding, Result
from verifier.gate.summary import Summary

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULES = {
    "refuted": ("The compiler changed what a function does", "Run both programs on the reported input."),
    "error": ("A transformation could not be checked", "Mend the input, or the call of the compiler."),
    "unknown": ("A transformation was neither proved nor refuted", "Try assumptions, or fewer passes."),
}


def sarif_summary(summary: Summary) -> str:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": meaning},
            "fullDescription": {"text": f"{meaning}."},
            "help": {"text": advice},
        }
        for name, (meaning, advice) in _RULES.items()
    ]
    troubles = [{"level": "error", "message": _message(summary.failure.message)}] if summary.failure else []
    run = {
        "tool": {"driver": {"name": "mlir-prove", "version": version("mlir-prove"), "rules": rules}},
        "invocations": [{"executionSuccessful": not troubles, "toolExecutionNotifications": troubles}],
        "results": [_result(result, finding) for result in summary.results for finding in result.failing],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(result: Result, finding: Finding) -> dict[str, object]:
    file, line = result.place(finding)
    place = {"artifactLocation": {"uri": _uri(file)}, "region": {"startLine": line}}
    return {
        "ruleId": finding.verdict.value,
        "level": "warning" if finding.verdict == "unknown" else "error",
        "message": _message(f"{result.case.name}: {finding}"),
        "locations": [{"physicalLocation": place}],
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, `[a](b)` would be a link and `{0}` a placeholder."""
    return {"text": text.replace("](", "] (").replace("{", "{{").replace("}", "}}")}


def _uri(file: Path) -> str:
    """Relative to the working directory, which code scanning takes for the root of the checkout."""
    absolute = Path(os.path.abspath(file))
    inside = absolute.is_relative_to(Path.cwd())
    return quote(os.fsencode(os.path.relpath(absolute))) if inside else absolute.as_uri()
