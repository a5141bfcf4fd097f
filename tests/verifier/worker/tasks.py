"""Tasks that misbehave on request."""

import os
import re
import sys

from verifier.worker.protocol import Limit


def echo(argument):
    print("noise on standard output")
    yield argument


def hang(seconds):
    """Holds the interpreter's lock in C code, as isl does."""
    yield Limit(seconds)
    yield os.getpid()
    re.match(r"(a+)+$", "a" * 80 + "b")


def crash(_):
    print("last words", file=sys.stderr, flush=True)
    yield os._exit(7)


def fail(_):
    yield {}["key"]


def allocate(megabytes):
    yield len(bytearray(megabytes << 20))


def recurse(depth):
    def down(remaining):
        return remaining and 1 + sum(map(down, [remaining - 1]))

    yield down(depth)
