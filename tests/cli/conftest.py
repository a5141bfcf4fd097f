import json
import shutil
from dataclasses import dataclass

import pytest

from verifier.cli.main import main


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def verdicts(self):
        return {each["name"]: (each["verdict"], each["reason"]) for each in self.json["functions"]}


@pytest.fixture
def prove(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder. Keywords are files to put there first."""
    monkeypatch.chdir(tmp_path)

    def run(*words, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.mlir").write_bytes(text if isinstance(text, bytes) else text.encode())
        status = main([str(word) for word in words])
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def opt():
    return shutil.which("mlir-opt-22") or shutil.which("iree-opt") or pytest.skip("needs a compiler")
