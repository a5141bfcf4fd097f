"""The scalar primitives: their names and algebraic laws.

Their meaning is written twice, for numpy in the interpreter and for z3 in the prover.
No primitive is undefined behaviour: division by zero and `MIN / -1` give poison here, and the lowering
puts a requirement in front. Every primitive but `select` gives poison when any operand is poison.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Primitive:
    name: str
    arity: int
    commutative: bool = False
    """Whether the first two operands may be swapped."""
    inexact: bool = False
    """Whether MLIR leaves the rounding to the implementation. Proofs do not interpret these."""
    partial: bool = False
    """Whether some operands give poison even without flags."""


def _family(
    names: str, arity: int, *, commutative: bool = False, inexact: bool = False, partial: bool = False
) -> dict[str, Primitive]:
    return {name: Primitive(name, arity, commutative, inexact, partial) for name in names.split()}


PRIMITIVES: Mapping[str, Primitive] = {
    **_family("poison", 0, partial=True),
    **_family("select", 3),
    **_family("addi muli andi ori xori maxsi minsi maxui minui", 2, commutative=True),
    **_family("subi", 2),
    **_family(
        "divsi divui remsi remui ceildivsi ceildivui floordivsi shli shrsi shrui ipowi", 2, partial=True
    ),
    **_family("absi ctlz cttz ctpop", 1),
    # Comparisons give i1. The other predicates are these with swapped operands or a negated result.
    **_family("eq ne oeq one ord", 2, commutative=True),
    **_family("slt sle ult ule olt ole", 2),
    # Casts take their target from the type of the result. `convertf` is both `extf` and `truncf`.
    **_family("extsi extui trunci sitofp uitofp convertf bitcast", 1),
    **_family("fptosi fptoui", 1, partial=True),
    **_family("addf mulf maximumf minimumf maxnumf minnumf", 2, commutative=True),
    **_family("subf divf remf copysign", 2),
    **_family("fma", 3, commutative=True),
    **_family("negf absf sqrt floor ceil trunc round roundeven", 1),
    **_family("exp exp2 expm1 log log2 log10 log1p rsqrt cbrt erf erfc", 1, inexact=True),
    **_family("sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh", 1, inexact=True),
    **_family("atan2 powf fpowi", 2, inexact=True),
    **_family("complex", 2),
    **_family("real imag", 1),
}

POISON_FLAGS = frozenset({"nsw", "nuw", "exact", "nneg", "nnan", "ninf"})
"""Flags that make the result poison when their promise is broken."""

LICENCE_FLAGS = frozenset({"reassoc", "contract", "nsz", "arcp", "afn"})
"""Fast-math flags that allow more than one result."""

ROUNDING_FLAGS = frozenset({"upward", "downward", "toward_zero", "to_nearest_away"})
"""On `convertf`, a rounding mode other than to nearest even."""
