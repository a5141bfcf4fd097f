import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgspec
import pytest

from tests.verifier.programs import DIFFERENCE, REDUNDANT, SUM, SWAPPED, scalar
from verifier import Program, Report, UserError, Verdict, check, check_pass


def test_threads_get_their_own_answers():
    def verdict(expression):
        return check(Program(scalar(SUM)), Program(scalar(expression))).verdict

    with ThreadPoolExecutor(2) as threads:
        found = list(threads.map(verdict, [SWAPPED, DIFFERENCE] * 4))
    assert found == [Verdict.PROVED, Verdict.REFUTED] * 4


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "script.py").write_text(
        "from verifier import Program, check\n"
        "print('started')\n"
        f"print(check(Program({scalar(SUM)!r}), Program({scalar(SWAPPED)!r})).verdict)\n"
    )
    done = subprocess.run([sys.executable, "-Xdev", tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("started\nproved\n", "")


def test_check_pass_takes_text(opt):
    report = check_pass(Program(REDUNDANT), ["--cse"], opt=opt)
    assert [(each.name, each.status) for each in report.functions] == [("twice", "proved")]


def test_bad_input_is_a_report_and_a_bad_option_raises():
    assert "Program(text)" in check(scalar(SUM), scalar(SUM)).failure.message
    with pytest.raises(UserError, match="unknown assumption"):
        check("a", "b", assume="fast")
    with pytest.raises(UserError, match="whole number"):
        check("a", "b", memory_limit=1e4)
    with pytest.raises(TypeError, match="asume"):
        check("a", "b", asume="nsz")


def test_a_report_survives_serialisation_with_its_evidence():
    report = replace(check(Program(scalar(SUM)), Program(scalar(DIFFERENCE))), job=None)
    copy = msgspec.msgpack.decode(msgspec.msgpack.encode(report), type=Report)
    assert copy == report
    assert copy.functions[0].counterexample.evidence == report.functions[0].counterexample.evidence
