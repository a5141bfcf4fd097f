"""Proves that a pass preserved a program, or finds an input on which it did not."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verifier.analysis.api import audit_inplace, find_dependences
    from verifier.api import check, check_dumps, check_pass
    from verifier.errors import UserError
    from verifier.gate.assertions import assert_proved, preserving
    from verifier.gate.run import run_gate
    from verifier.job import Program
    from verifier.report.model import FunctionReport, Report
    from verifier.verdict import Verdict

__all__ = [
    "FunctionReport",
    "Program",
    "Report",
    "UserError",
    "Verdict",
    "assert_proved",
    "audit_inplace",
    "check",
    "check_dumps",
    "check_pass",
    "find_dependences",
    "preserving",
    "run_gate",
]

_HOMES = {
    "assert_proved": "gate.assertions",
    "audit_inplace": "analysis.api",
    "find_dependences": "analysis.api",
    "preserving": "gate.assertions",
    "run_gate": "gate.run",
}
"""The other names are in `api`."""

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The API is loaded on first use: the worker and the command import this package too."""
        if name not in __all__:
            raise AttributeError(f"module 'verifier' has no attribute '{name}'")
        return getattr(import_module(f"verifier.{_HOMES.get(name, 'api')}"), name)
