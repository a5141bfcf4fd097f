"""The command as a process: broken streams, locales and signals never pass for a verdict."""

import json
import os
import select
import signal
import subprocess
from pathlib import Path

import pytest

from tests.tools import COMMAND
from tests.verifier.programs import DIFFERENCE, SUM, SWAPPED, scalar

PROVABLE = (*COMMAND, "check", "a.mlir", "b.mlir")


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.mlir").write_text(scalar(SUM))
    Path("b.mlir").write_text(scalar(SWAPPED))


def test_closed_standard_output():
    done = subprocess.run(PROVABLE, preexec_fn=lambda: os.close(1), stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")


def test_closed_standard_input():
    done = subprocess.run([*PROVABLE[:-1], "-"], preexec_fn=lambda: os.close(0), capture_output=True)
    assert (done.returncode, done.stderr) == (2, b"error: <stdin>: the file is empty\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk(unbuffered, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    with open("/dev/full", "w") as full:
        done = subprocess.run([*PROVABLE, "--json"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "error: cannot write: No space left on device\n")


def test_a_reader_that_has_gone():
    gone, pipe = os.pipe()
    os.close(gone)
    done = subprocess.run(PROVABLE, stdout=pipe, stderr=subprocess.PIPE)
    os.close(pipe)
    assert (done.returncode, done.stderr) == (128 + signal.SIGPIPE, b"")


def test_an_ascii_locale():
    for name, expression in (("a.mlir", SUM), ("b.mlir", DIFFERENCE)):
        Path(name).write_bytes(scalar(expression, '"größe"').encode())
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([*PROVABLE, "--markdown", "r.md"], env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")
    assert "größe" in Path("r.md").read_bytes().decode()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_compiler_too(number):
    """The call with no pass is made second, so by then both are being watched."""
    os.mkfifo("alive")
    os.mkfifo("second")
    Path("stuck").write_text('#!/bin/sh\n[ "$2" ] || exec true > second\nexec 3> alive\nexec sleep 100\n')
    Path("stuck").chmod(0o755)
    words = [*COMMAND, "pass", "a.mlir", "--opt", "./stuck", "--json", "--", "--cse"]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        with open("alive") as alive, open("second"):
            process.send_signal(number)
            printed = process.communicate()[0]
            assert select.select([alive], [], [], 60)[0], "the compiler lives on"
        assert process.returncode == 128 + number
    if number == signal.SIGINT:
        assert json.loads(printed)["error"]["reason"] == "interrupted"
