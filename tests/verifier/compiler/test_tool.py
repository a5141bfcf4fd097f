import sysconfig

import pytest

from verifier.compiler.pipeline import compile_job
from verifier.compiler.tool import find_tool, run_tool
from verifier.errors import UserError
from verifier.job import Invocation, Options, Program


@pytest.fixture
def script(tmp_path):
    def make(name, body=""):
        path = tmp_path / name
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return str(path)

    return make


def test_the_order_of_discovery(script, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("MLIR_OPT", raising=False)
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(tmp_path))
    with pytest.raises(UserError, match="no compiler was found"):
        find_tool()
    for better in ("iree-opt", "mlir-opt-9", "mlir-opt-22", "mlir-opt"):
        assert script(better) == find_tool()
    monkeypatch.setenv("MLIR_OPT", script("from-environment"))
    assert find_tool().endswith("from-environment")
    assert script("named") == find_tool("named")
    with pytest.raises(UserError, match="'absent'"):
        find_tool("absent")


@pytest.mark.parametrize(
    ("body", "message", "detail"),
    [
        ("echo 'no such pass' >&2; exit 1", "exited with status 1", "no such pass"),
        ("kill -KILL $$", "signal 9", ""),
        ("true", "printed no program", ""),
    ],
)
def test_each_failure_has_its_own_message(script, body, message, detail):
    with pytest.raises(UserError, match=message) as failed:
        compile_job(Program("module {}"), Invocation(script("opt", body), ("--cse",)), Options())
    assert (failed.value.reason, failed.value.detail) == ("compiler", detail)


def test_a_hang_is_ended(script):
    with pytest.raises(UserError, match="did not finish within 2 s") as failed:
        run_tool(Invocation(script("opt", "echo 'in cse' >&2; sleep 600")), b"", 2)
    assert failed.value.detail == "in cse"


@pytest.mark.parametrize("stream", [1, 2])
def test_a_flood_is_ended_before_the_time_limit(script, monkeypatch, stream):
    monkeypatch.setattr("verifier.compiler.tool.FILE_SIZE_LIMIT", 1 << 20)
    with pytest.raises(UserError, match="printed more than 1 MB"):
        run_tool(Invocation(script("opt", f"head -c 2000000 /dev/zero >&{stream}; sleep 600")), b"", 60)


def test_flags_reach_the_tool_as_they_are_and_the_reprint_runs_no_pass(script):
    flags = ("--allow-unregistered-dialect", "--pass=a b;$(c)")
    tool = script("opt", 'printf "%s\\n" "$@"')
    job = compile_job(Program("module {}"), Invocation(tool, flags), Options(split_input_file=True))
    assert job.after.text.splitlines() == ["--split-input-file", *flags]
    assert job.reprinted.text.splitlines() == ["--split-input-file", flags[0]]
    assert job.before.text == "module {}"
