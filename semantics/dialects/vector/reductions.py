"""Reductions and products. Each starts from its accumulator and goes on in lexicographic order."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from semantics.core.expressions import Expr, Var
from semantics.core.program import UnsupportedError, ViewAxis
from semantics.core.types import Array, Float, Int
from semantics.core.types import Type as CoreType
from semantics.dialects import Lowering, Operation, Reader, Value, element_type, op, shape_of
from semantics.dialects.arith.scalars import FASTMATH, fastmath, require_kind, resize
from semantics.dialects.arrays.checks import check_same_element, check_type
from semantics.dialects.vector.kinds import combiner, neutral
from semantics.dialects.vector.lanes import choose, lanes_of, result_lanewise, vector_or_scalar
from semantics.dialects.vector.masks import enclosing_mask, is_on, mask_array
from semantics.syntax.affine import AffineMap, Dim
from semantics.syntax.attributes import ArrayAttr, DictionaryAttr, OpaqueAttr, StringAttr
from semantics.syntax.types import Type, VectorType, element_of

_NO_FLAGS: frozenset[str] = frozenset()


def _own_combiner(cx: Lowering, op: Operation, default: str | None = None) -> str:
    return combiner(cx, op.keyword("kind", default), element_type(op.results[0].type))


def _float_flags(op: Operation) -> frozenset[str]:
    return fastmath(op) if isinstance(element_type(op.result.type), Float) else _NO_FLAGS


def _accumulate(
    cx: Lowering,
    initial: Var,
    shape: Sequence[int],
    kept: Sequence[int],
    combine: Callable[[Var, Sequence[Var]], Var],
) -> Var:
    """Run over a space and `combine` each point into the total at its dimensions `kept`.

    A point that an enclosing `vector.mask` turns off is left out.
    """
    mask, scalar = mask_array(cx, enclosing_mask(cx), shape), not isinstance(initial.type, Array)
    totals = cx.generate(initial.type, (), lambda _: initial) if scalar else cx.clone(initial)
    with cx.nest(shape, [at in kept for at in range(len(shape))]) as point, cx.when(is_on(cx, mask, point)):
        place = [point[at] for at in kept]
        cx.store(combine(cx.load(totals, place), point), totals, place)
    return cx.load(totals, ()) if scalar else totals


def _reduce(cx: Lowering, op: Operation, reduced: Sequence[int]) -> Var:
    source, shape, accumulator = cx[op["source"]], lanes_of(op, op["source"]), op.optional("acc")
    kept = [at for at in range(len(shape)) if at not in reduced]
    sizes = [shape[at] for at in kept]
    check_type(op, op.result, vector_or_scalar(sizes, element_of(op["source"].type)))
    primitive, flags = _own_combiner(cx, op), _float_flags(op)
    if accumulator is None:
        start = neutral(cx, primitive, source.array.element)
        initial = cx.generate(start.type, sizes, lambda _: start) if sizes else start
    else:
        check_type(op, accumulator, op.result.type)
        initial = cx[accumulator]
    return _accumulate(
        cx,
        initial,
        shape,
        kept,
        lambda total, at: cx.apply(primitive, total, cx.load(source, at), flags=flags),
    )


@op(
    "vector.reduction",
    f"$kind:angle , %source (? , %acc? )? {FASTMATH} attr-dict : type(source) into type(result)",
)
def reduction(cx: Lowering, op: Operation) -> Var:
    op.check(len(lanes_of(op, op["source"])) <= 1, "the vector must have rank 0 or 1")
    return _reduce(cx, op, [0])


@op(
    "vector.multi_reduction",
    f"$kind:angle , %source (? , %acc )? {FASTMATH} attr-dict $reduction_dims:integers {FASTMATH} attr-dict"
    " : type(source) to type(result)",
)
def multi_reduction(cx: Lowering, op: Operation) -> Var:
    """It has no accumulator before release 15."""
    reduced, rank = op.integers("reduction_dims"), len(lanes_of(op, op["source"]))
    op.check(all(0 <= at < rank for at in reduced), f"{reduced} are not dimensions of {op['source'].type}")
    return _reduce(cx, op, reduced)


def _read_contract(reader: Reader, op: Operation) -> Sequence[Type]:
    trait = reader.attribute()
    if not isinstance(trait, DictionaryAttr):
        raise op.error("it needs a dictionary with its indexing maps and iterator types")
    op.attributes |= dict(trait.entries)
    operands = reader.operands()
    op.check(len(operands) >= 3, "it needs two factors and an accumulator")
    op.groups = {"lhs": operands[:1], "rhs": operands[1:2], "acc": operands[2:3], "masks": operands[3:]}
    if reader.accept("fastmath"):
        op.attributes["fastmath"] = OpaqueAttr("#arith.fastmath", reader.angle_body())
    op.attributes |= reader.attribute_dict()
    reader.expect(":")
    reader.types_for(operands[:2])
    reader.expect("into")
    return [reader.type_for(op["acc"])]


def _contraction_space(op: Operation, operands: Sequence[Value]) -> tuple[list[int], list[list[int]]]:
    """The size of each iterator, and the iterators that index each operand."""
    iterators = [
        item.body if isinstance(item, OpaqueAttr) else item.value if isinstance(item, StringAttr) else ""
        for item in op.attribute("iterator_types", ArrayAttr).items
    ]
    maps = op.items("indexing_maps", AffineMap)
    op.check(len(maps) == len(operands), "it needs three indexing maps")
    sizes: dict[int, int] = {}
    used = []
    for map, value in zip(maps, operands, strict=True):
        dims = [result.position for result in map.results if isinstance(result, Dim)]
        shape = shape_of(value.type)
        fits = map.dims == len(iterators) and len(set(dims)) == len(map.results) == len(shape)
        op.check(fits, f"{map} does not pick distinct iterators for the dimensions of {value.type}")
        for at, size in zip(dims, shape, strict=True):
            op.check(sizes.setdefault(at, size or 0) == size, f"the sizes along iterator {at} disagree")
        used.append(dims)
    op.check(len(sizes) == len(iterators), "an iterator indexes no operand")
    expected = ["parallel" if at in used[-1] else "reduction" for at in range(len(iterators))]
    if any(sizes[at] > 1 and kind != expected[at] for at, kind in enumerate(iterators)):
        raise UnsupportedError(
            "a contraction whose parallel iterators are not those of its result is not supported"
        )
    return [sizes[at] for at in range(len(iterators))], used


def _promoted(cx: Lowering, value: Var, type: CoreType) -> Var:
    match value.type, type:
        case same, _ if same == type:
            return value
        case Int(narrow), Int(wide) if narrow < wide:
            return resize(cx, value, type, signed=True)
        case Float(width=narrow), Float(width=wide) if narrow < wide:
            return cx.apply("convertf", value, type=type)
    raise cx.unsupported(f"a contraction of {value.type} into {type}")


@op(
    "vector.contract",
    _read_contract,
    operands="lhs rhs acc masks*",
    attributes="indexing_maps iterator_types kind fastmath doc",
)
def contract(cx: Lowering, op: Operation) -> Var:
    if op.groups["masks"]:
        raise cx.unsupported("a contraction with mask operands, which never had a lowering,")
    factors = [op["lhs"], op["rhs"]]
    for factor in factors:
        op.typed(factor, VectorType)
    check_type(op, op["acc"], op.result.type)
    shape, (*indexed, kept) = _contraction_space(op, [*factors, op["acc"]])
    arrays, element, primitive = cx.all(factors), element_type(op.result.type), _own_combiner(cx, op, "add")
    flags = _float_flags(op)
    # MLIR fixes no order for the terms of a float contraction.
    unordered = flags | {"reassoc"} if isinstance(element, Float) else flags

    def combine(total: Var, point: Sequence[Var]) -> Var:
        left, right = (
            _promoted(cx, cx.load(array, [point[at] for at in dims]), element)
            for array, dims in zip(arrays, indexed, strict=True)
        )
        term = cx.apply(combiner(cx, "mul", element), left, right, flags=flags)
        return cx.apply(primitive, total, term, flags=unordered)

    return _accumulate(cx, cx[op["acc"]], shape, kept, combine)


def _outer_type(op: Operation, _: Sequence[Type] = ()) -> list[Type]:
    left, right = op.typed(op["lhs"], VectorType), op["rhs"].type
    scalable = (0,) * len(left.scalable) + (1,) * len(right.scalable if isinstance(right, VectorType) else ())
    return [VectorType(left.shape + shape_of(right), left.element, scalable=scalable)]


@op(
    "vector.outerproduct",
    "%lhs , %rhs (? , %acc )? attr-dict : type(lhs) , type(rhs)",
    attributes="kind",
    infer=_outer_type,
)
def outerproduct(cx: Lowering, op: Operation) -> Var:
    """The right side may be a scalar. A float sum with the accumulator is fused."""
    left, right, accumulator = cx[op["lhs"]], cx[op["rhs"]], op.optional("acc")
    check_type(op, op.result, *_outer_type(op))
    check_same_element(op, op["lhs"], op["rhs"])
    is_vector = isinstance(right.type, Array)
    op.check(
        left.array.rank == 1 and (not is_vector or right.array.rank == 1), "the vectors must have rank 1"
    )
    element, shape, primitive = left.array.element, lanes_of(op, op.result), _own_combiner(cx, op, "add")
    multiply = combiner(cx, "mul", element)

    def factors(lane: Sequence[Var]) -> tuple[Var, Var]:
        return cx.load(left, lane[:1]), cx.load(right, lane[1:]) if is_vector else right

    def combine(total: Var, lane: Sequence[Var]) -> Var:
        if primitive == "addf":
            return cx.apply("fma", *factors(lane), total)
        return cx.apply(primitive, total, cx.apply(multiply, *factors(lane)))

    if accumulator is not None:
        check_type(op, accumulator, op.result.type)
        return _accumulate(cx, cx[accumulator], shape, range(len(shape)), combine)
    mask = mask_array(cx, enclosing_mask(cx), shape)
    return result_lanewise(
        cx,
        op,
        lambda at: choose(
            cx, is_on(cx, mask, at), lambda: cx.apply(multiply, *factors(at)), lambda: cx.poison(element)
        ),
    )


@op("vector.fma", "%lhs , %rhs , %acc attr-dict : type(lhs,rhs,acc,result)")
def fma(cx: Lowering, op: Operation) -> Var:
    require_kind(cx, element_type(op.result.type), Float)
    for value in op.operands:
        check_type(op, value, op.result.type)
    arrays = cx.all(op.operands)
    return result_lanewise(cx, op, lambda lane: cx.apply("fma", *[cx.load(array, lane) for array in arrays]))


@op(
    "vector.scan",
    "$kind:angle , %source , %initial (? reduction_dim = $reduction_dim:integer , inclusive = $inclusive )?"
    " attr-dict : type(source,result) , type(initial,result)",
)
def scan(cx: Lowering, op: Operation) -> list[Var]:
    """Gives the running totals and the last of them. An inclusive scan starts from the first element."""
    shape, along, inclusive = lanes_of(op, op["source"]), op.integer("reduction_dim"), op.integer("inclusive")
    op.check(0 <= along < len(shape), f"{op['source'].type} has no dimension {along}")
    others = [at for at in range(len(shape)) if at != along]
    check_type(
        op, op["initial"], VectorType(tuple(shape[at] for at in others), element_of(op["source"].type))
    )
    op.check(len(op.results) == 2, "it has two results")
    source, primitive = cx[op["source"]], _own_combiner(cx, op)

    def layer(array: Var, position: Expr) -> Var:
        offsets = [position if at == along else 0 for at in range(len(shape))]
        return cx.view(array, offsets, [ViewAxis(shape[at], at) for at in others])

    totals = cx.allocate(source.array.element, shape)
    cx.copy(layer(source, 0) if inclusive else cx[op["initial"]], layer(totals, 0))
    steps = [size - (at == along) for at, size in enumerate(shape)]
    with cx.nest(steps, [at != along for at in range(len(shape))]) as previous:
        current = [index + int(at == along) for at, index in enumerate(previous)]
        term = cx.load(source, current if inclusive else previous)
        cx.store(cx.apply(primitive, cx.load(totals, previous), term), totals, current)
    return [totals, layer(totals, shape[along] - 1)]
