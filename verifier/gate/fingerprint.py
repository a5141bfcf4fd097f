"""A digest of all that decides a verdict, other than the job: our code, the solvers and the plugins."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterator
from importlib.metadata import distributions, entry_points
from importlib.util import find_spec
from pathlib import Path

PLUGIN_GROUP = "mlir_prove.dialects"
"""As in `semantics.registry`, which is too heavy for the supervising process to import."""
_LARGEST_READ = 4 << 20
_LIBRARIES = ("islpy", "z3-solver", "numpy", "ml_dtypes", "lark")


def installation_digest() -> str:
    """Sources are read, because an editable install or a plugin changes without a new version."""
    digest = hashlib.sha256()
    for part in _parts():
        digest.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return digest.hexdigest()


def _parts() -> Iterator[str | bytes]:
    yield str(sys.version_info[:2])
    for library in _LIBRARIES:
        yield str([found.version for found in distributions(name=library)][:1])
    packages = {"semantics", "verifier"}
    for plugin in entry_points(group=PLUGIN_GROUP):
        yield f"{plugin.name} {plugin.value} {plugin.dist and plugin.dist.version}"
        packages.add(plugin.module.partition(".")[0])
    for package in sorted(packages):
        yield from _sources(package)


def _sources(package: str) -> Iterator[str | bytes]:
    """Data files count too. Finding a top-level package does not import it."""
    spec = find_spec(package)
    if spec and spec.submodule_search_locations:
        for folder in dict.fromkeys(spec.submodule_search_locations):
            for file in sorted(Path(folder).rglob("*")):
                if "__pycache__" not in file.parts and file.is_file():
                    yield from (ascii(str(file.relative_to(folder))), _contents(file))
    elif spec and spec.origin and Path(spec.origin).is_file():
        yield _contents(Path(spec.origin))


def _contents(file: Path) -> str | bytes:
    """A plugin may ship a whole compiler, which would take too long to read."""
    status = file.stat()
    return file.read_bytes() if status.st_size <= _LARGEST_READ else f"{status.st_size} {status.st_mtime_ns}"
