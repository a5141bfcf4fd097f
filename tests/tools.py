"""What tests find outside themselves: the checkout, the command and other programs."""

import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
COMMAND = (sys.executable, "-m", "verifier.cli")


def tool(*names):
    """The first of these programs that is on the PATH or beside Python. Skips the test if none is."""
    found = (shutil.which(name, path=path) for name in names for path in (None, Path(sys.executable).parent))
    return next(filter(None, found), None) or pytest.skip(f"needs {' or '.join(names)}")
