"""How a dialect module defines an op: its syntax and its lowering, side by side."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from semantics.core.expressions import Expr
from semantics.syntax.format import Infer, attribute_names, format_reader, operand_groups
from semantics.syntax.ir import Operation
from semantics.syntax.reader import OpSyntax, ReadOp

if TYPE_CHECKING:
    from semantics.lowering import Lowering

Lowered = Expr | Sequence[Expr] | None
"""The results of an op. An expression that is not a variable becomes one of the result's type."""

Lower = Callable[["Lowering", Operation], Lowered]


@dataclass(frozen=True, slots=True)
class Definition:
    """A module defines an op by holding one of these, or a list or tuple of them, in a global name."""

    syntax: OpSyntax
    lower: Lower | None = None
    aliases: tuple[str, ...] = ()
    attributes: frozenset[str] = frozenset()
    """Those that the lowering understands or may ignore. Others must be discardable."""
    terminator: bool = False
    unsupported: str = ""
    """Why the op cannot be modelled, if it cannot."""

    @property
    def name(self) -> str:
        return self.syntax.name


def op(
    name: str,
    syntax: str | Sequence[str] | ReadOp,
    *,
    operands: str | None = None,
    attributes: str = "",
    infer: Infer | None = None,
    aliases: str = "",
    upgrade: Callable[[Operation], None] | None = None,
    isolated: bool = False,
    terminator: bool = False,
) -> Callable[[Lower | None], Definition]:
    """Define an op by the function that lowers it.

    syntax: an assembly format (see `semantics.syntax.format`), several to try in turn, or a reader.
    operands: the operand groups in generic order, like `"source indices* mask?"`. The default is their
        order in the first format.
    attributes: the names of those that the format does not mention.
    infer: gives the result types that the format does not spell out.
    aliases: the op's names in other releases.
    upgrade: rewrites the generic form before its operands are divided into groups.
    isolated: whether its regions see no value from outside.
    """
    formats = [] if callable(syntax) else [syntax] if isinstance(syntax, str) else list(syntax)
    if operands is None:
        groups = operand_groups(formats[0]) if formats else {}
    else:
        groups = operand_groups(" ".join(f"%{group}" for group in operands.split()))
    read = syntax if callable(syntax) else format_reader(formats, infer)
    known = frozenset(
        [*attributes.split(), *(each for format in formats for each in attribute_names(format))]
    )
    op_syntax = OpSyntax(name, groups, read, isolated, upgrade)
    return lambda lower: Definition(op_syntax, lower, tuple(aliases.split()), known, terminator)


def terminator(name: str, *, aliases: str = "") -> Definition:
    """An op like `scf.yield %a, %b : f32, f32`, whose operands `Lowering.inline` gives."""
    syntax = "attr-dict (? %values* attr-dict : types(values) )?"
    return op(name, syntax, aliases=aliases, terminator=True)(None)


def unsupported(names: str, reason: str) -> list[Definition]:
    """Ops that cannot be modelled. A function that holds one is `unknown` unless it is unchanged."""
    return [Definition(OpSyntax(name), unsupported=reason) for name in names.split()]
