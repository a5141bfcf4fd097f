"""A plugin whose ops bring down the worker that lowers them."""

import os
import re

from semantics.definition import op


@op("trouble.hang", "attr-dict")
def hang(lowering, operation):
    re.match(r"(a+)+$", "a" * 80 + "b")


@op("trouble.crash", "attr-dict")
def crash(lowering, operation):
    os._exit(9)


@op("trouble.bug", "attr-dict")
def bug(lowering, operation):
    raise ZeroDivisionError


@op("trouble.hoard", "attr-dict")
def hoard(lowering, operation):
    bytearray(1 << 50)
