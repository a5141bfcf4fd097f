"""Checks of the named linalg ops. Shapes are written out here, and owe nothing to the table under test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tests.native.checks import Check

UNSIGNED = "{cast = #linalg.type_fn<cast_unsigned>}"


@dataclass(frozen=True)
class Named:
    """One named op on arguments, of which the last is the output."""

    op: str
    shapes: str
    """`s` stands for a scalar, and `r` for a tensor of rank 0."""
    attributes: str = ""
    elements: str = "f32 f32"
    """The types of the first operands. The last but one is repeated, and the last is the output's."""

    @property
    def name(self) -> str:
        kinds = "".join(f"-{word}" for word in ("unsigned", "maps") if word in self.attributes)
        return f"linalg.{self.op}-{self.elements.replace(' ', '-')}{kinds}"

    def text(self, container: str = "tensor", dynamic: bool = False) -> str:
        *leading, output = self.elements.split()
        shapes = self.shapes.split()
        elements = [*(leading + leading[-1:] * len(shapes))[: len(shapes) - 1], output]
        types = [
            element if shape == "s" else f"{container}<{_sizes(shape, dynamic)}{element}>"
            for shape, element in zip(shapes, elements, strict=True)
        ]
        arguments = ", ".join(f"%a{at}: {type}" for at, type in enumerate(types))
        inputs = ", ".join(f"%a{at}" for at in range(len(types) - 1))
        op = f"linalg.{self.op} {self.attributes} ins({inputs} : {', '.join(types[:-1])})"
        op += f" outs(%a{len(types) - 1} : {types[-1]})"
        if container == "memref":
            return f"func.func @f({arguments}) {{\n{op}\nfunc.return\n}}\n"
        body = f"%r = {op} -> {types[-1]}\nfunc.return %r : {types[-1]}"
        return f"func.func @f({arguments}) -> {types[-1]} {{\n{body}\n}}\n"

    def inputs(self) -> list[str]:
        """The shapes as they are given, and with every dimension empty."""
        shapes = ["-" if shape in "sr" else shape for shape in self.shapes.split()]
        empty = [shape if shape == "-" else "x".join("0" * len(shape.split("x"))) for shape in shapes]
        if "div" in self.op + self.attributes and self.elements.startswith("i"):
            shapes[1] += ":1..100"
        return [" ".join(shapes), " ".join(empty)]


def _sizes(shape: str, dynamic: bool) -> str:
    return "" if shape == "r" else "".join(f"{'?' if dynamic else size}x" for size in shape.split("x"))


def _window(rank: int) -> str:
    strides, dilations = (f"dense<{each[-rank:]}> : tensor<{rank}xi64>" for each in ([2, 1, 3], [1, 3, 2]))
    return f"{{strides = {strides}, dilations = {dilations}}}"


def _maps(loops: str, *operands: str) -> str:
    maps = (f"affine_map<({', '.join(loops)}) -> ({', '.join(operand)})>" for operand in operands)
    return f"indexing_maps = [{', '.join(maps)}]"


_CONTRACTIONS = {
    "dot": "5 5 r",
    "matvec": "2x3 3 2",
    "vecmat": "3 3x4 4",
    "matmul": "2x3 3x4 2x4",
    "batch_matvec": "2x3x4 2x4 2x3",
    "batch_vecmat": "2x3 2x3x4 2x4",
    "batch_matmul": "2x3x4 2x4x5 2x3x5",
    "batch_reduce_matmul": "2x3x4 2x4x5 3x5",
    "mmt4d": "2x3x1x2 4x3x5x2 2x4x1x5",
    "batch_mmt4d": "2x2x3x1x2 2x4x3x5x2 2x2x4x1x5",
    "conv_1d": "6 3 4",
    "conv_2d": "5x6 2x3 4x4",
    "conv_3d": "3x4x5 2x2x3 2x3x3",
}
_CONVOLUTIONS = {
    "conv_1d_nwc_wcf": "2x8x3 3x3x4 2x2x4",
    "conv_1d_ncw_fcw": "2x3x8 4x3x3 2x4x2",
    "conv_2d_nhwc_hwcf": "1x6x8x2 2x3x2x4 1x3x2x4",
    "conv_2d_nhwc_fhwc": "1x6x8x2 4x2x3x2 1x3x2x4",
    "conv_2d_nchw_fchw": "1x2x6x8 4x2x2x3 1x4x3x2",
    "conv_2d_ngchw_fgchw": "1x3x2x6x8 4x3x2x2x3 1x3x4x3x2",
    "conv_2d_ngchw_gfchw": "1x3x2x6x8 3x4x2x2x3 1x3x4x3x2",
    "conv_2d_nhwgc_gfhwc": "1x6x8x3x2 3x4x2x3x2 1x3x2x3x4",
    "conv_3d_ndhwc_dhwcf": "1x4x6x8x2 2x2x3x2x3 1x2x3x2x3",
    "conv_3d_ncdhw_fcdhw": "1x2x4x6x8 3x2x2x2x3 1x3x2x3x2",
    "depthwise_conv_1d_nwc_wc": "2x8x4 3x4 2x2x4",
    "depthwise_conv_1d_ncw_cw": "2x4x8 4x3 2x4x2",
    "depthwise_conv_1d_nwc_wcm": "2x8x4 3x4x5 2x2x4x5",
    "depthwise_conv_2d_nhwc_hwc": "1x6x8x4 2x3x4 1x3x2x4",
    "depthwise_conv_2d_nchw_chw": "1x4x6x8 4x2x3 1x4x3x2",
    "depthwise_conv_2d_nhwc_hwcm": "1x6x8x4 2x3x4x2 1x3x2x4x2",
    "depthwise_conv_3d_ndhwc_dhwc": "1x4x6x8x2 2x2x3x2 1x2x3x2x2",
    "depthwise_conv_3d_ncdhw_cdhw": "1x2x4x6x8 2x2x2x3 1x2x2x3x2",
    "depthwise_conv_3d_ndhwc_dhwcm": "1x4x6x8x2 2x2x3x2x3 1x2x3x2x2x3",
}
_QUANTIZED = """conv_2d_nhwc_hwcf conv_2d_nhwc_fhwc conv_2d_nchw_fchw conv_2d_ngchw_gfchw conv_2d_nhwgc_gfhwc
    conv_3d_ndhwc_dhwcf depthwise_conv_2d_nhwc_hwc depthwise_conv_2d_nhwc_hwcm"""
_POOLINGS = {
    "nwc": ("2x8x4 3 2x2x4", "sum max min max_unsigned min_unsigned"),
    "ncw": ("2x4x8 3 2x4x2", "sum max"),
    "nhwc": ("1x6x8x4 2x3 1x3x2x4", "sum max min max_unsigned min_unsigned"),
    "nchw": ("1x4x6x8 2x3 1x4x3x2", "sum max"),
    "ndhwc": ("1x4x6x8x2 2x2x3 1x2x3x2x2", "sum max min"),
}
UNARY = "exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf"
_INEXACT = ("exp", "log", "rsqrt", "tanh", "erf", "powf")


def _with_zero_points(shapes: str) -> str:
    left, right, output = shapes.split()
    return f"{left} {right} s s {output}"


def windowed(op: str, shapes: str) -> Named:
    rank = 3 if "3d" in op or "ndhwc" in op else 2 if "2d" in op or "h" in op.split("_")[1] else 1
    return Named(op, shapes, _window(rank))


def _kind(function: str) -> str:
    return f"kind=#linalg.elementwise_kind<{function}>"


def named_ops() -> Iterator[Named]:
    """Every op of MLIR 22 that `--linalg-generalize-named-ops` applies to and that has the usual syntax."""
    for op, shapes in _CONTRACTIONS.items():
        yield from (Named(op, shapes), Named(op, shapes, elements="i8 i16 i32"))
    for op, shapes in _CONVOLUTIONS.items():
        yield from (windowed(op, shapes), replace(windowed(op, shapes), elements="i8 i32"))
    for op in _QUANTIZED.split():
        yield replace(windowed(f"{op}_q", _with_zero_points(_CONVOLUTIONS[op])), elements="i8 i8 i32 i32")
    for op in ("matmul", "batch_matmul"):
        yield Named(f"quantized_{op}", _with_zero_points(_CONTRACTIONS[op]), elements="i8 i8 i32 i32")
    for layout, (shapes, kinds) in _POOLINGS.items():
        for kind in kinds.split():
            pooling = windowed(f"pooling_{layout}_{kind}", shapes)
            yield replace(pooling, elements="i8 i32")
            yield from [] if "unsigned" in kind else [pooling]
    for elements in ("i1 i1", "i1 i8", "i8 f32", "f16 bf16 f32", "f64 f32", "complex<f32> complex<f32>"):
        yield Named("matmul", _CONTRACTIONS["matmul"], elements=elements)
    for op in ("matmul", "batch_matmul", "batch_reduce_matmul"):
        yield Named(op, _CONTRACTIONS[op], UNSIGNED, "i8 i32")
    yield Named("matmul", "3x2 3 2x4", _maps("mnk", "km", "k", "mn"))
    yield Named("batch_matmul", "3x4 2x5x4 2x3x5", _maps("bmnk", "mk", "bnk", "bmn"))
    yield Named("batch_reduce_matmul", "2x4x3 4x5 3x5", _maps("bmnk", "bkm", "kn", "mn"))
    yield Named("contract", "4x2x3 3x5x4 5x2", _maps("ikjl", "lik", "kjl", "ji"))
    yield Named("contract", "2x3 3 2", f"{_maps('ik', 'ik', 'k', 'i')} {UNSIGNED}", "i8 f32")
    yield from _elementwise_ops()


def _elementwise_ops() -> Iterator[Named]:
    yield from (Named(op, "3x4 3x4") for op in UNARY.split())
    yield from (Named(op, "3x4 3x4 3x4") for op in ("add", "sub", "mul", "div", "max", "min", "powf"))
    for op in ("add", "sub", "mul", "div", "div_unsigned", "max", "min"):
        yield Named(op, "3x4 3x4 3x4", elements="i8 i8")
    yield from (Named(op, "3x4 3x4 3x4", elements="i1 i1") for op in ("add", "mul", "max", "min"))
    yield from (Named("add", "3x4 s 3x4", elements="f64 f64"), Named("sub", "r r r", elements="f16 f16"))
    yield Named("select", "3x4 3x4 3x4 3x4", elements="i1 f32 f32")
    yield from (Named("fill", "s 3x4"), Named("fill", "s r", elements="i8 i8"))
    yield Named("fill_rng_2d", "s s s 3x4", elements="f64 f64 i32 f32")
    for elements in ("f32 f32", "i8 i32", "i32 i8", "i1 f32", "index i8", "f32 f16", "i8 complex<f32>"):
        yield from (Named("copy", "3x4 3x4", cast, elements) for cast in ("", UNSIGNED))
    yield Named("copy", "3 3", elements="complex<f64> complex<f32>")
    yield Named("elementwise", "3x4 3x4", _kind("floor"))
    yield Named("elementwise", "4x3 4 3x4", f"{_kind('sub')} {_maps('ij', 'ji', 'j', 'ij')}")
    yield Named("elementwise", "3x4 3x4 3x4", _kind("max_unsigned"), "i8 i8")
    yield Named("elementwise", "3x4 3x4 3x4", _kind("min_unsigned"), "i32 i32")
    yield Named("elementwise", "3x4 3x4 3x4 3x4", _kind("select"), "i1 i8 i8")


def _older_ops() -> Iterator[tuple[Named, Named]]:
    """Each op that MLIR 22 lacks, with one of MLIR 22 that its documentation makes equal to it."""

    def contraction(op: str, shapes: str, loops: str, *operands: str, cast="", elements="i8 f32"):
        new = Named("contract", shapes, f"{_maps(loops, *operands)} {cast}", elements)
        return Named(op, shapes, "" if "unsigned" in op else cast, elements), new

    yield contraction("matmul_transpose_a", "3x2 3x4 2x4", "mnk", "km", "kn", "mn")
    yield contraction("matmul_transpose_b", "2x3 4x3 2x4", "mnk", "mk", "nk", "mn", cast=UNSIGNED)
    yield contraction("matmul_unsigned", "2x3 3x4 2x4", "mnk", "mk", "kn", "mn", cast=UNSIGNED)
    yield contraction("matmul_column_major", "3x2 4x3 4x2", "mnk", "km", "nk", "nm", elements="f32 f32")
    yield contraction("batch_matmul_transpose_a", "2x4x3 2x4x5 2x3x5", "bmnk", "bkm", "bkn", "bmn")
    yield contraction("batch_matmul_transpose_b", "2x3x4 2x5x4 2x3x5", "bmnk", "bmk", "bnk", "bmn")
    for op in ("dot", "matmul", "batch_matmul"):
        for type in ("i8", "i16", "i32"):
            new = Named(op, _CONTRACTIONS[op], elements=f"{type} i32")
            yield replace(new, op=f"{op}_{type}_{type}_i32"), new
    renamed = {
        "conv_1d_input_nwc_filter_wcf": "conv_1d_nwc_wcf",
        "conv_2d_nchw": "conv_2d_nchw_fchw",
        "conv_2d_input_nhwc_filter_hwcf": "conv_2d_nhwc_hwcf",
        "conv_2d_input_nhwc_filter_ohwi_poly": "conv_2d_nhwc_fhwc",
        "conv_3d_input_ndhwc_filter_dhwcf": "conv_3d_ndhwc_dhwcf",
        "depthwise_conv_2d_input_nhwc_filter_hwc": "depthwise_conv_2d_nhwc_hwc",
        "depthwise_conv_2d_input_nhwc_filter_hwc_poly": "depthwise_conv_2d_nhwc_hwc",
        "depthwise_conv_2d_input_nhwc_filter_hwcf": "depthwise_conv_2d_nhwc_hwcm",
    }
    for old, op in renamed.items():
        new = windowed(op, _CONVOLUTIONS[op])
        yield replace(new, op=old), new
    new = windowed("conv_2d_nhwc_fhwc_q", _with_zero_points(_CONVOLUTIONS["conv_2d_nhwc_fhwc"]))
    new = replace(new, elements="i8 i8 i32 i32")
    yield replace(new, op="conv_2d_input_nhwc_filter_ohwi_poly_q"), new
    new = Named("conv_2d_nhwc_fhwc", "1x4x5x2 4x2x3x2 1x3x3x4")
    yield replace(new, op="conv_2d_nhwc"), new
    yield Named("elemwise_unary", "3x4 3x4"), Named("exp", "3x4 3x4")
    yield (
        Named("elemwise_unary", "3 3", "{fun = #linalg.unary_fn<ceil>}", "f64 f64"),
        Named("ceil", "3 3", "", "f64 f64"),
    )
    yield Named("elemwise_binary", "3x4 s 3x4"), Named("add", "3x4 s 3x4")


def _check(named: Named, **options) -> Check:
    inexact = named.op in (*_INEXACT, "elemwise_unary")
    return Check(named.name, named.text(dynamic=True), named.inputs(), ulps=4 * inexact, **options)


def _generic(named: Named, loops: str, *operands: str) -> str:
    """A float convolution as a `linalg.generic`. The loops that the output lacks are reductions."""
    maps = ", ".join(f"affine_map<({', '.join(loops)}) -> ({each})>" for each in operands)
    kinds = ", ".join('"parallel"' if loop in operands[-1] else '"reduction"' for loop in loops)
    text = replace(
        named, op="generic", attributes=f"{{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
    )
    body = """{ ^bb0(%x: f32, %y: f32, %sum: f32):
        %product = arith.mulf %x, %y : f32
        %next = arith.addf %sum, %product : f32
        linalg.yield %next : f32 }"""
    return f") {body} -> tensor".join(text.text(dynamic=True).rsplit(") -> tensor", 1))


def _convolutions_of_13() -> Iterator[Check]:
    """The maps are those that MLIR 13 gives these ops."""
    rows = [
        (Named("conv_1d_nwc", "2x5x2 4x3x2 2x3x4"), "nwfzc", "n, w + z, c", "f, z, c", "n, w, f"),
        (Named("conv_1d_ncw", "2x2x5 4x2x3 2x4x3"), "nfwzc", "n, c, w + z", "f, c, z", "n, f, w"),
        (
            Named("conv_3d_ndhwc", "1x3x4x5x2 3x2x2x3x2 1x2x3x3x3"),
            *("ndhwfxyzc", "n, d + x, h + y, w + z, c", "f, x, y, z, c", "n, d, h, w, f"),
        ),
        (
            Named("conv_3d_ncdhw", "1x2x3x4x5 3x2x2x2x3 1x3x2x3x3"),
            *("nfdhwxyzc", "n, c, d + x, h + y, w + z", "f, c, x, y, z", "n, f, d, h, w"),
        ),
        (
            windowed("conv_1d_input_ncw_filter_wcf", "2x3x8 3x3x4 2x4x2"),
            *("nfwzc", "n, c, w * 3 + z * 2", "z, c, f", "n, f, w"),
        ),
        (
            windowed("conv_2d_input_nchw_filter_hwcf", "1x2x6x8 2x3x2x4 1x4x3x2"),
            *("nfhwyzc", "n, c, h + y * 3, w * 3 + z * 2", "y, z, c, f", "n, f, h, w"),
        ),
        (
            windowed("conv_3d_input_ncdhw_filter_dhwcf", "1x2x4x6x8 2x2x3x2x3 1x3x2x3x2"),
            *("nfdhwxyzc", "n, c, d * 2 + x, h + y * 3, w * 3 + z * 2", "x, y, z, c, f", "n, f, d, h, w"),
        ),
    ]
    for named, *indexing in rows:
        yield _check(named, instead=_generic(named, *indexing), why="the op is older than MLIR 22")


def linalg_checks() -> list[Check]:
    older = (
        _check(old, instead=new.text(dynamic=True), why="the op is older than MLIR 22")
        for old, new in _older_ops()
    )
    on_buffers = (
        Check(f"{named.name}-memref", named.text("memref"))
        for named in named_ops()
        if named.op in ("matmul", "fill", "copy", "conv_2d_nhwc_hwcf", "pooling_nhwc_max")
    )
    grouped = windowed("conv_2d_ngchw_gfchw", _CONVOLUTIONS["conv_2d_ngchw_gfchw"])
    misnamed = Check(
        "linalg.conv_2d_ngchw_fgchw-16",
        replace(grouped, op="conv_2d_ngchw_fgchw").text(),
        instead=grouped.text(),
        why="MLIR 15 and 16 have the groups first",
    )
    return [*map(_check, named_ops()), *on_buffers, misnamed, *older, *_convolutions_of_13()]
