import json
from dataclasses import dataclass

import pytest

from tests.tools import tool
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
def prove(capsys, tmp_path, monkeypatch, own_cache):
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
    return tool("mlir-opt-22", "iree-opt")


@pytest.fixture
def own_cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("MLIR_PROVE_CACHE", str(folder))
    return folder


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """Installs a dialect plugin for this process and the workers that it starts from now on."""

    def install(module):
        site = tmp_path / ".site"
        (site / "plugin-1.dist-info").mkdir(parents=True)
        (site / "plugin-1.dist-info/METADATA").write_text("Name: plugin\nVersion: 1\n")
        (site / "plugin-1.dist-info/entry_points.txt").write_text(f"[mlir_prove.dialects]\nours = {module}\n")
        monkeypatch.syspath_prepend(site)
        return site

    return install
