"""`tensor.pad`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from semantics.core.expressions import Expr, Var, all_of, any_of, at_most, below
from semantics.core.program import Fault
from semantics.dialects import Lowering, Operation, op
from semantics.dialects.arrays import cells
from semantics.dialects.arrays.checks import check_same_element, check_shape, ranked
from semantics.dialects.arrays.slices import is_empty, statics


def padded(
    cx: Lowering,
    source: Var,
    low: Sequence[Expr],
    high: Sequence[Expr],
    padding: Callable[[tuple[Var, ...]], Var],
) -> Var:
    """The source with `padding(index)` around its leading dimensions, where `index` is into the result.

    As for the slice that it is inserted into, only an empty source may reach outside the result.
    """
    inner = cx.sizes(source)
    for amount in (*low, *high):
        fits = any_of(at_most(0, amount), is_empty(inner))
        cx.require(fits, Fault.NEGATIVE_SIZE, "the padding {} is negative", amount)
    sizes = [before + size + after for before, size, after in zip(low, inner, high, strict=False)]
    result = cx.allocate(source.array.element, [*sizes, *inner[len(sizes) :]])
    with cx.nest(sizes) as index:
        origin = [at - before for at, before in zip(index, low, strict=True)]
        inside = all_of(
            *[at_most(0, at) for at, before in zip(origin, low, strict=True) if before != 0],
            *[below(at, size) for at, size, after in zip(origin, inner, high, strict=False) if after != 0],
        )
        (element,) = cx.branch(inside, lambda: [cells.read(cx, source, origin)], lambda: [padding(index)])
        cells.write(cx, element, result, index)
    return result


@op(
    "tensor.pad",
    "%source unit(nofold) low mixed(low,static_low) high mixed(high,static_high) (? into %output )?"
    " region attr-dict : type(source) to type(result)",
    aliases="linalg.pad_tensor",
)
def pad(cx: Lowering, op: Operation) -> Var:
    type = ranked(op, op["source"])
    low, high = op.mixed("low", "static_low"), op.mixed("high", "static_high")
    op.check(len(low) == len(high) == type.rank, f"{type} needs {type.rank} low and high amounts")
    if op.groups["output"]:
        raise cx.unsupported("padding into a given tensor, which only release 13 has,")
    check_same_element(op, op["source"], op.result)
    parts = zip(statics(low), type.shape, statics(high), strict=True)
    check_shape(op, op.result, [None if None in each else sum(filter(None, each)) for each in parts])
    return padded(
        cx,
        cx[op["source"]],
        cx.indices(low),
        cx.indices(high),
        lambda index: cx.inline(op.region(), index, [type.element])[0],
    )
