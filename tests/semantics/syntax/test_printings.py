"""What real compilers print means what they were given, and mutations of it give only located errors."""

import random
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from semantics.core.printer import show
from semantics.core.program import UnsupportedError
from semantics.errors import InputError
from semantics.pairing import Status, pair_functions
from semantics.source import lower_function, read_source
from tests.tools import tool

SAMPLER = Path(__file__).with_name("sampler.mlir").read_text()
GENERIC = ("--mlir-print-op-generic", "--mlir-print-debuginfo")


def sampler_for(printer):
    if printer == "mlir-opt-13":
        return Path(__file__).with_name("sampler-13.mlir").read_text()
    # IREE has no index dialect.
    return re.sub(r".*= index\..*\n", "", SAMPLER) if printer == "iree-opt" else SAMPLER


def printed(printer, *flags):
    command = [tool(printer), "--allow-unregistered-dialect", *flags]
    return subprocess.run(
        command, input=sampler_for(printer), capture_output=True, text=True, check=True
    ).stdout


def core(function):
    """The function's core, without origins and names."""
    listing, numbers = re.sub("  // .*", "", show(lower_function(function))), {}
    return re.sub(r"%[\w#.]+|\bt\.\d+", lambda name: f"v{numbers.setdefault(name[0], len(numbers))}", listing)


def cores(text):
    return [core(each) for each in read_source(text, "").functions if each.has_body]


@pytest.mark.parametrize("flags", [(), GENERIC], ids=["custom", "generic"])
@pytest.mark.parametrize("printer", ["mlir-opt-13", "mlir-opt-22", "iree-opt"])
def test_every_printing_lowers_alike(printer, flags):
    assert cores(printed(printer, *flags)) == cores(sampler_for(printer))


def test_the_oldest_spellings_need_no_compiler():
    scalars, loops = cores(sampler_for("mlir-opt-13"))
    assert all(f"Apply {primitive} " in scalars for primitive in ("andi", "remsi", "ceil", "fma", "extui"))
    assert loops.count("Loop [parallel") == 2


def test_printing_leaves_every_function_identical():
    pairs = pair_functions(
        read_source(SAMPLER, ""), read_source(printed("mlir-opt-22", "--mlir-print-debuginfo"), "")
    )
    assert {pair.status for pair in pairs} == {Status.IDENTICAL}


def mutate(text, generator):
    words = re.findall(r"[%^@#!]?[\w.]+|\s+|.", text)
    places = [at for at, word in enumerate(words) if not word.isspace()]
    at = generator.choice(places)
    alike = [words[other] for other in places if words[other][0].isalpha() == words[at][0].isalpha()]
    same_sigil = [word for word in alike if word[0] == words[at][0]]
    choices = ["", words[at] * 2, generator.choice(alike), *generator.choices(same_sigil, k=4)]
    words[at] = generator.choice(choices + ["0", "-1", "9" * 20] * words[at].isdigit())
    lines = "".join(words).splitlines()
    if generator.random() < 0.3:
        lines = text.splitlines()
        lines[generator.randrange(len(lines))] = generator.choice(["", generator.choice(lines)])
    return "\n".join(lines)


@pytest.mark.parametrize("form", ["custom", "generic"])
def test_mutations_give_only_located_errors(form):
    original = SAMPLER if form == "custom" else printed("mlir-opt-22", GENERIC[0])
    generator, rejected, rounds = random.Random(form), 0, 150
    for _ in range(rounds):
        try:
            for function in read_source(mutate(original, generator), "mutant.mlir").functions:
                with suppress(UnsupportedError):
                    assert not function.has_body or lower_function(function).name == function.name
        except InputError as error:
            assert error.path == "mutant.mlir"
            assert 1 <= error.column <= len(error.source_line) + 1
            rejected += 1
    assert rounds / 4 < rejected < rounds
