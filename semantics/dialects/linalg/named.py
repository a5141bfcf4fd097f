"""The named ops of all releases, as rows of a table. Where releases differ, MLIR 22 decides."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from semantics.core.expressions import Var
from semantics.dialects import Definition, Lowering, Operation, op, unsupported
from semantics.dialects.linalg import functions
from semantics.dialects.linalg.functions import ARITY, Formula, mapped, multiply_add, named_body
from semantics.dialects.linalg.layouts import Layout, convolution, einsum, pooling
from semantics.dialects.linalg.structured import Indexing, lower_structured, rank_of
from semantics.dialects.linalg.syntax import read_elementwise, read_named, read_named_or_positional
from semantics.syntax.affine import AffineMap, Dim

_MEMOIZED_MAPS = "linalg.memoized_indexing_maps"
_ATTRIBUTES = "cast indexing_maps strides dilations doc library_call"
"""Passes copy these from one named op to another, and MLIR ignores those that an op does not define."""


@dataclass(frozen=True, slots=True)
class Row:
    layout: Layout
    formula: Formula = multiply_add
    signed: bool = True
    attributes: str = ""
    """Those of `cast`, `indexing_maps` and `strides` (with `dilations`) that the op defines."""
    aliases: str = ""


def _quantized(row: Row) -> Row:
    layout = replace(row.layout, inputs=(*row.layout.inputs, "", ""))
    return replace(row, layout=layout, formula=functions.quantized_multiply_add, aliases="")


def _typed_spellings(name: str) -> str:
    return " ".join(f"linalg.{name}_{type}_{type}_i32" for type in ("i8", "i16", "i32"))


_MATMUL = Row(einsum("mk,kn->mn"), attributes="cast indexing_maps", aliases=_typed_spellings("matmul"))
_BATCH_MATMUL = replace(_MATMUL, layout=einsum("bmk,bkn->bmn"), aliases=_typed_spellings("batch_matmul"))

_CONTRACTIONS: Mapping[str, Row] = {
    "dot": Row(einsum("k,k->"), aliases=_typed_spellings("dot")),
    "matvec": Row(einsum("mk,k->m")),
    "vecmat": Row(einsum("k,kn->n")),
    "matmul": _MATMUL,
    "matmul_unsigned": Row(_MATMUL.layout, signed=False),
    "matmul_transpose_a": Row(einsum("km,kn->mn"), attributes="cast"),
    "matmul_transpose_b": Row(einsum("mk,nk->mn"), attributes="cast"),
    "matmul_column_major": Row(einsum("km,nk->nm")),
    "quantized_matmul": _quantized(Row(_MATMUL.layout)),
    "batch_matvec": Row(einsum("bmk,bk->bm")),
    "batch_vecmat": Row(einsum("bk,bkn->bn")),
    "batch_matmul": _BATCH_MATMUL,
    "batch_matmul_transpose_a": Row(einsum("bkm,bkn->bmn")),
    "batch_matmul_transpose_b": Row(einsum("bmk,bnk->bmn")),
    "quantized_batch_matmul": _quantized(Row(_BATCH_MATMUL.layout)),
    # This op takes a `cast`, but every release builds its body with signed casts.
    "batch_reduce_matmul": Row(einsum("bmk,bkn->mn", "bmnk"), attributes="indexing_maps"),
    "mmt4d": Row(einsum("mkxz,nkyz->mnxy", "mnkxyz")),
    "batch_mmt4d": Row(einsum("bmkxz,bnkyz->bmnxy", "bmnkxyz")),
}

_CONVOLUTIONS = """
    conv_1d_ncw_fcw conv_1d_nwc_wcf
    conv_2d_nchw_fchw conv_2d_nhwc_fhwc conv_2d_nhwc_hwcf
    conv_2d_ngchw_fgchw conv_2d_ngchw_gfchw conv_2d_nhwgc_gfhwc
    conv_3d_ncdhw_fcdhw conv_3d_ndhwc_dhwcf
    depthwise_conv_1d_ncw_cw depthwise_conv_1d_nwc_wc depthwise_conv_1d_nwc_wcm
    depthwise_conv_2d_nchw_chw depthwise_conv_2d_nhwc_hwc depthwise_conv_2d_nhwc_hwcm
    depthwise_conv_3d_ncdhw_cdhw depthwise_conv_3d_ndhwc_dhwc depthwise_conv_3d_ndhwc_dhwcm
    conv_1d_input_ncw_filter_wcf conv_2d_input_nchw_filter_hwcf conv_3d_input_ncdhw_filter_dhwcf
"""
_QUANTIZED_CONVOLUTIONS = """
    conv_2d_nchw_fchw conv_2d_nhwc_fhwc conv_2d_nhwc_hwcf conv_2d_ngchw_gfchw conv_2d_nhwgc_gfhwc
    conv_3d_ndhwc_dhwcf depthwise_conv_2d_nhwc_hwc depthwise_conv_2d_nhwc_hwcm
"""
_SPELLINGS_IN_13: Mapping[str, str] = {
    "conv_1d_nwc_wcf": "linalg.conv_1d_input_nwc_filter_wcf",
    "conv_2d_nchw_fchw": "linalg.conv_2d_nchw",
    "conv_2d_nhwc_fhwc": "linalg.conv_2d_input_nhwc_filter_ohwi_poly",
    "conv_2d_nhwc_fhwc_q": "linalg.conv_2d_input_nhwc_filter_ohwi_poly_q",
    "conv_2d_nhwc_hwcf": "linalg.conv_2d_input_nhwc_filter_hwcf",
    "conv_3d_ndhwc_dhwcf": "linalg.conv_3d_input_ndhwc_filter_dhwcf",
    "depthwise_conv_2d_nhwc_hwc": (
        "linalg.depthwise_conv_2d_input_nhwc_filter_hwc linalg.depthwise_conv_2d_input_nhwc_filter_hwc_poly"
    ),
    "depthwise_conv_2d_nhwc_hwcm": "linalg.depthwise_conv_2d_input_nhwc_filter_hwcf",
}
_UNSTRIDED_CONVOLUTIONS: Mapping[str, Layout] = {
    **{name: convolution(name) for name in ("conv_1d", "conv_2d", "conv_3d")},
    "conv_1d_nwc": einsum("nwc,fWc->nwf"),
    "conv_1d_ncw": einsum("ncw,fcW->nfw", "nfwWc"),
    "conv_2d_nhwc": einsum("nhwc,fHWc->nhwf"),
    "conv_3d_ndhwc": einsum("ndhwc,fDHWc->ndhwf"),
    "conv_3d_ncdhw": einsum("ncdhw,fcDHW->nfdhw", "nfdhwDHWc"),
}
_POOLINGS: Mapping[str, str] = {
    "nwc": "sum max min max_unsigned min_unsigned",
    "nhwc": "sum max min max_unsigned min_unsigned",
    "ndhwc": "sum max min",
    "ncw": "sum max",
    "nchw": "sum max",
}
_RENAMED_FUNCTIONS: Mapping[str, str] = {"sum": "add", "max": "max_signed", "min": "min_signed"}


def _rows() -> Iterator[tuple[str, Row]]:
    yield from _CONTRACTIONS.items()
    for name in _CONVOLUTIONS.split():
        yield name, Row(convolution(name), attributes="strides")
    for name in _QUANTIZED_CONVOLUTIONS.split():
        yield f"{name}_q", _quantized(Row(convolution(name), attributes="strides"))
    for name, layout in _UNSTRIDED_CONVOLUTIONS.items():
        yield name, Row(layout)
    for image, kinds in _POOLINGS.items():
        for kind in kinds.split():
            formula = functions.accumulated(_RENAMED_FUNCTIONS.get(kind, kind))
            yield f"pooling_{image}_{kind}", Row(pooling(image), formula, "unsigned" not in kind, "strides")
    yield "fill_rng_2d", Row(einsum(",,->mn"), functions.random_number)
    yield "soft_plus_2d", Row(einsum("mn->mn"), functions.soft_plus)


def _casts_signed(op: Operation) -> bool:
    cast = op.keyword("cast", "cast_signed")
    op.check(cast in ("cast_signed", "cast_unsigned"), f"'{cast}' is not a cast")
    return cast == "cast_signed"


def window_steps(op: Operation, name: str, count: int) -> list[int]:
    steps = op.integers(name) if name in op.attributes else [1] * count
    op.check(len(steps) == count, f"'{name}' must hold {count} integers")
    return steps


def _has_groups_first(op: Operation) -> bool:
    """MLIR 15 and 16 lay out the filter of `conv_2d_ngchw_fgchw` as gfchw. Static sizes can show that."""
    image, kernel, output = (op.shaped(value).shape for value in op.operands)
    if not len(image) == len(kernel) == len(output) == 5:
        return False
    return None not in kernel[:2] and kernel[:2] == output[1:3] and kernel[0] != kernel[1]


def _indexing(op: Operation, row: Row) -> Indexing:
    layout = row.layout
    if op.name == "linalg.conv_2d_ngchw_fgchw" and _has_groups_first(op):
        layout = convolution("conv_2d_ngchw_gfchw")
    if "indexing_maps" in row.attributes and "indexing_maps" in op.attributes:
        return Indexing(op.items("indexing_maps", AffineMap), layout.parallel)
    if _MEMOIZED_MAPS in op.attributes and (maps := op.items(_MEMOIZED_MAPS, AffineMap)):
        # MLIR trusts these over the op's name and strides, and they tell which release made the op.
        return Indexing.reducing_to_output(maps)
    strides = dilations = [1] * len(layout.sliding)
    if "strides" in row.attributes:
        strides, dilations = (
            window_steps(op, name, len(layout.sliding)) for name in ("strides", "dilations")
        )
    return Indexing(layout.maps(strides, dilations), layout.parallel)


def _check_inputs(op: Operation, count: int) -> None:
    op.check(len(op.groups["ins"]) == count, f"it takes {count} inputs")
    op.check(len(op.groups["outs"]) == 1, "it takes one output")


def _define_row(name: str, row: Row) -> Definition:
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        _check_inputs(op, len(row.layout.inputs))
        signed = _casts_signed(op) if "cast" in row.attributes else row.signed
        return lower_structured(cx, op, _indexing(op, row), named_body(op, row.formula, signed=signed))

    aliases = _SPELLINGS_IN_13.get(name, row.aliases)
    return op(f"linalg.{name}", read_named, operands="ins* outs", attributes=_ATTRIBUTES, aliases=aliases)(
        lower
    )


ROWS: Mapping[str, Row] = dict(_rows())
TABLE = [_define_row(name, row) for name, row in ROWS.items()]


def _define_function(name: str) -> Definition:
    function = _RENAMED_FUNCTIONS.get(name, name)

    def lower(cx: Lowering, op: Operation) -> list[Var]:
        _check_inputs(op, ARITY[function])
        return lower_structured(cx, op, Indexing.elementwise(op), named_body(op, mapped(function)))

    return op(f"linalg.{name}", read_named, operands="ins* outs", attributes=_ATTRIBUTES)(lower)


_FUNCTIONS = """
    exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf
    add sub mul div div_unsigned max min powf select
"""
FUNCTIONS = [_define_function(name) for name in _FUNCTIONS.split()]


def _define_elemwise(name: str, default: str) -> Definition:
    def lower(cx: Lowering, op: Operation) -> list[Var]:
        function = op.keyword("fun", default)
        op.check(ARITY.get(function) == ARITY[default], f"'{function}' is not a function of its inputs")
        _check_inputs(op, ARITY[function])
        body = named_body(op, mapped(function, casting=True), signed=_casts_signed(op))
        return lower_structured(cx, op, Indexing.elementwise(op), body)

    return op(name, read_named, operands="ins* outs", attributes=f"fun {_ATTRIBUTES}")(lower)


ELEMWISE = [
    _define_elemwise("linalg.elemwise_unary", "exp"),
    _define_elemwise("linalg.elemwise_binary", "add"),
]


@op("linalg.elementwise", read_elementwise, operands="ins* outs", attributes=f"kind {_ATTRIBUTES}")
def elementwise(cx: Lowering, op: Operation) -> list[Var]:
    function, rank = op.keyword("kind"), rank_of(op["outs"])
    if function not in ARITY:
        raise cx.unsupported(f"the element-wise function '{function}'")
    _check_inputs(op, ARITY[function])
    given = op.items("indexing_maps", AffineMap) if "indexing_maps" in op.attributes else []
    indexing = Indexing(given or [AffineMap.identity(rank)] * len(op.operands), [True] * rank)
    return lower_structured(cx, op, indexing, named_body(op, mapped(function)))


@op("linalg.contract", read_named, operands="ins* outs", attributes=_ATTRIBUTES)
def contract(cx: Lowering, op: Operation) -> list[Var]:
    _check_inputs(op, 2)
    maps = op.items("indexing_maps", AffineMap)
    op.check(len(maps) == 3, "it takes three indexing maps")
    for each in maps:
        loops = {subscript for subscript in each.results if isinstance(subscript, Dim)}
        op.check(len(loops) == len(each.results), "each indexing map must be a projected permutation")
    body = named_body(op, multiply_add, signed=_casts_signed(op))
    return lower_structured(cx, op, Indexing.reducing_to_output(maps), body)


@op("linalg.fill", read_named_or_positional, operands="ins outs", attributes=_ATTRIBUTES)
def fill(cx: Lowering, op: Operation) -> list[Var]:
    op.check(rank_of(op["ins"]) == 0, "its input must be a scalar")
    return lower_structured(cx, op, Indexing.elementwise(op), named_body(op, functions.converted))


_PERMUTATIONS_IN_13 = ("inputPermutation", "outputPermutation")


@op(
    "linalg.copy",
    read_named_or_positional,
    operands="ins outs",
    attributes=" ".join((_ATTRIBUTES, *_PERMUTATIONS_IN_13)),
)
def copy(cx: Lowering, op: Operation) -> list[Var]:
    _check_inputs(op, 1)
    plain = Indexing.elementwise(op)
    maps = [
        op.attribute(name, AffineMap) if name in op.attributes else default
        for name, default in zip(_PERMUTATIONS_IN_13, plain.maps, strict=True)
    ]
    body = named_body(op, functions.converted, signed=_casts_signed(op))
    return lower_structured(cx, op, Indexing(maps, plain.parallel), body)


CONTRADICTORY = unsupported(
    f"{_typed_spellings('matvec')} {_typed_spellings('vecmat')}",
    "its indexing maps in MLIR 13 contradict its documentation",
)
NEWER = unsupported("linalg.scaled_contract", "it is newer than MLIR 22")
WINOGRAD = unsupported(
    "linalg.winograd_filter_transform linalg.winograd_input_transform linalg.winograd_output_transform",
    "its constants and order of operations are left to the pass that decomposes it",
)
