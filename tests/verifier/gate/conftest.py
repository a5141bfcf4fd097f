import shutil
import sys
from pathlib import Path

import pytest

from tests.cli.conftest import opt, prove  # noqa: F401


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("MLIR_PROVE_CACHE", str(folder))
    return folder


@pytest.fixture
def gate(prove):  # noqa: F811
    """Runs the command in this process, in an empty folder, on one warm worker unless told otherwise."""
    return lambda *words: prove("gate", "-j", "1", *words)


@pytest.fixture
def tool():
    """Finds a program on the PATH or beside Python, or skips the test."""

    def find(name):
        found = shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent)
        return found or pytest.skip(f"needs {name}")

    return find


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
