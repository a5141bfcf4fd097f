"""`mlir-prove-opt`: takes the place of an opt tool, and validates each call on the side.

The real tool runs with the same words and streams, so its output cannot differ. The command line is all
the tool's, so our own settings come from the environment and the configuration.
"""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from verifier.api import options_of
from verifier.compiler.tool import find_tool
from verifier.errors import UserError
from verifier.files import STANDARD_INPUT, decode, make_folder, read_bytes
from verifier.gate.cache import Cache, default_folder
from verifier.gate.case import Case, Compilation
from verifier.gate.checking import Checker
from verifier.gate.config import Config, find_config, layered
from verifier.gate.findings import Result, judge
from verifier.gate.fingerprint import installation_digest
from verifier.gate.opt_command import DIAGNOSTICS, OptCommand, parse_opt_command
from verifier.gate.reports.json_form import case_json, functions_json
from verifier.process_setup import prepare_process
from verifier.report.json_form import FORMAT
from verifier.report.model import Failure
from verifier.verdict import Verdict, worst

_FAIL_ON = {
    "refuted": (Verdict.REFUTED,),
    "unproved": (Verdict.REFUTED, Verdict.ERROR, Verdict.UNKNOWN),
    "never": (),
}
_INSIDE = "MLIR_PROVE_STANDING_IN"


@dataclass(frozen=True, slots=True)
class _Call:
    command: OptCommand
    tool: str
    config: Config
    program: bytes
    """Read before the tool runs, which may consume or overwrite it."""


def main() -> int:
    prepare_process()
    try:
        return _stand_in(sys.argv[1:])
    except Exception as error:
        print(f"mlir-prove-opt: {Failure.of(error).message}", file=sys.stderr)
        return Verdict.ERROR.exit_status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def _stand_in(words: Sequence[str]) -> int:
    fail_on = _FAIL_ON.get(os.environ.get("MLIR_PROVE_FAIL_ON") or "refuted")
    if fail_on is None:
        raise UserError(f"$MLIR_PROVE_FAIL_ON must be one of {', '.join(_FAIL_ON)}")
    command = parse_opt_command(words)
    config = find_config(None, [Path(command.input)] if command.input else [])
    tool = _real_tool(config)
    if command.only_informs or not (command.input is None or os.path.isfile(command.input)):
        return _run([tool, *words], None)
    call = _Call(command, tool, config, read_bytes(command.input or STANDARD_INPUT))
    if status := _run([tool, *words], None if command.input else call.program):
        return status
    result = _validated(call)
    if log := os.environ.get("MLIR_PROVE_LOG"):
        _record(result, Path(log))
    failing = [finding.verdict for finding in result.failing if finding.verdict in fail_on]
    if not failing:
        return 0
    print(f"mlir-prove-opt: {result.case.name}\n{result.checked.explanation}", file=sys.stderr)
    return worst(failing).exit_status


def _real_tool(config: Config) -> str:
    """Under the name `mlir-opt`, or as `$MLIR_OPT`, the stand-in could find itself."""
    if os.environ.get(_INSIDE):
        raise UserError("it was called as its own compiler; name the real one in $MLIR_PROVE_OPT")
    os.environ[_INSIDE] = "1"
    return find_tool(os.environ.get("MLIR_PROVE_OPT") or config.opt)


def _run(command: list[str], piped: bytes | None) -> int:
    try:
        status = subprocess.run(command, input=piped, close_fds=False).returncode
    except OSError as error:
        raise UserError(f"{command[0]} cannot be run: {error.strerror}") from None
    if status < 0:
        # `not --crash` must see the same signal. That of SIGKILL cannot be set, and need not be.
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    return status


def _validated(call: _Call) -> Result:
    save = os.environ.get("MLIR_PROVE_SAVE")
    cache = Cache(default_folder(), installation_digest())
    checker = Checker(
        cache=cache, tool=call.tool, stop_at=call.config.table.stop_at, save=Path(save) if save else None
    )
    return judge(checker.check(_case(call)))


def _case(call: _Call) -> Case:
    command = call.command
    path, label = Path(command.input or "<stdin>"), " ".join(command.flags)
    if command.tests_diagnostics(call.program.decode(errors="replace")):
        return Case(path, DIAGNOSTICS, pipeline=label)
    try:
        still_there = command.input and command.input != command.output
        source = path if still_there else decode(call.program, str(path))
    except UserError as error:
        return Case(path, Failure.of(error), pipeline=label)
    options = options_of(layered(*call.config.settings_for(path, label)))
    return Case(path, Compilation(source, (command.flags,), os.path.basename(call.tool)), options, label)


def _record(result: Result, folder: Path) -> None:
    """A file for each call, since lit makes many at once."""
    make_folder(folder)
    record = {"format": FORMAT, **case_json(result), "functions": functions_json(result)}
    try:
        descriptor, _ = tempfile.mkstemp(".json", f"{record['verdict']}-", folder)
        with open(descriptor, "w") as file:
            json.dump(record, file, indent=2)
    except OSError as error:
        raise UserError(f"cannot write in {folder}: {error.strerror}") from None
