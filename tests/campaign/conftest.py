import shutil

import pytest

from campaign.compiler import MLIR_OPT
from campaign.native import RUNNER


@pytest.fixture
def compiler():
    if not (shutil.which(MLIR_OPT) and shutil.which(RUNNER)):
        pytest.skip(f"needs {MLIR_OPT} and {RUNNER}")
