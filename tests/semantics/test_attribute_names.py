import re
from pathlib import Path

import pytest

from semantics.attribute_names import DECLARED
from semantics.registry import BUILT_IN


def test_every_name_that_iree_declares_is_listed():
    folders = pytest.importorskip("iree.compiler.dialects").__path__
    bindings = [Path(folder, f"_{dialect}_ops_gen.py") for folder in folders for dialect in BUILT_IN]
    text = "".join(each.read_text(encoding="utf-8") for each in bindings if each.exists())
    assert set(re.findall(r'attributes\["(\w+)"\]', text)) - DECLARED == {"doc"}
