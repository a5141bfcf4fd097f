"""Families of programs: *before*, a right *after*, and wrong ones that differ from it in one place.

`«a|b|c|d»` reads `a` in *before*, `b` in the right *after*, and `c`, `d`... in the wrong ones. `=` repeats
`a`, and a wrong program without an alternative of its own reads like the right one. `// assume NAMES` in
front of a function gives its assumptions.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from semantics.core.assumptions import assume
from semantics.core.pair import Pair
from semantics.pairing import pair_functions
from semantics.source import read_source
from verifier.proof.polyhedral import PolyhedralMethod

_SECONDS = 60
_ALTERNATIVES = re.compile("«(.*?)»", re.DOTALL)
_MODULE = """
func.func private @show(f32)
func.func private @next() -> index
func.func private @fill(memref<?xf32>)
memref.global "private" constant @primes : memref<4xindex> = dense<[2, 3, 5, 7]>
memref.global @state : memref<4xf32>
"""
_CONSTANTS = {
    **{f"c{value}": f"{value} : index" for value in (0, 1, 2, 3, 4, 5, 7, 8, 16, 100)},
    **{f"k{value}": f"{value} : i32" for value in (0, 1, 2, 3, 4)},
    "true": "true",
    "false": "false",
    "zero": "0.0 : f32",
    "minus_zero": "-0.0 : f32",
    "one": "1.0 : f32",
    "two": "2.0 : f32",
}


@dataclass(frozen=True)
class Family:
    name: str
    text: str
    assumed: frozenset[str]

    @property
    def wrong(self) -> range:
        return range(2, max(each.count("|") for each in _ALTERNATIVES.findall(self.text)) + 1)

    def program(self, variant: int) -> str:
        def chosen(match: re.Match[str]) -> str:
            options = match[1].split("|")
            option = options[variant if variant < len(options) else 1]
            return options[0] if option.strip() == "=" else option

        head, body = _ALTERNATIVES.sub(chosen, self.text).split("{\n", 1)
        used = [name for name in _CONSTANTS if re.search(rf"%{name}\b", body)]
        constants = "".join(f"  %{name} = arith.constant {_CONSTANTS[name]}\n" for name in used)
        return f"{head}{{\n{constants}{body}{_MODULE}"

    def pair(self, variant: int = 1) -> Pair:
        before, after = (read_source(self.program(each), self.name) for each in (0, variant))
        return assume(pair_functions(before, after)[0].lower(), self.assumed)


def families(text: str) -> dict[str, Family]:
    found = {}
    for chunk in text.strip().split("\n\n"):
        (name,) = re.findall(r"func\.func @(\w+)", chunk)
        found[name] = Family(name, chunk, frozenset(" ".join(re.findall("// assume (.*)", chunk)).split()))
    return found


def is_proved(pair: Pair) -> bool:
    """By the polyhedral model, even where the two sides run in lockstep."""
    method = PolyhedralMethod(pair)
    method.method = "polyhedral"
    return method.prove(_SECONDS, thorough=False) or method.prove(_SECONDS, thorough=True)
