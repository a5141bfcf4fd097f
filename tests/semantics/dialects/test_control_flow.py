"""The scf, affine, cf and func ops."""

import random
from itertools import product

import pytest

from semantics.core.program import Apply, Fault, Inspect, Loop, UnsupportedError, While
from semantics.core.traversal import walk
from semantics.core.types import Int
from tests.semantics.scalar_runs import lowered, one_op, outcome


def kinds(function):
    return {type(statement) for statement in walk(function.body)}


def sum_of_counters(type, keyword=""):
    return f"""func.func @f(%lower: {type}, %upper: {type}, %step: {type}) -> {type} {{
      %zero = arith.constant 0 : {type}
      %r = scf.for {keyword} %i = %lower to %upper step %step iter_args(%sum = %zero) -> {type} : {type} {{
        %next = arith.addi %sum, %i : {type}
        scf.yield %next : {type}
      }}
      return %r : {type}
    }}"""


@pytest.mark.parametrize(
    ("type", "keyword", "bounds", "expected"),
    [
        ("index", "", (-2, 5, 3), 3),
        ("index", "", (5, 2, 1), 0),
        ("index", "", (0, 2, 0), Fault.BAD_STEP),
        ("i8", "", (100, 127, 100), 100),
        ("i8", "", (126, -126, 1), 0),
        ("i8", "unsigned", (126, -126, 1), -2),
        ("i64", "unsigned", (-3, -1, 1), -5),
        ("i64", "unsigned", (-1, 3, 1), 0),
    ],
)
def test_for(type, keyword, bounds, expected):
    assert outcome(sum_of_counters(type, keyword), *bounds) == expected


GROWING = """func.func @f(%t: tensor<?xi8>, %n: index) -> tensor<?xi8> {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> tensor<?xi8> {{
    %b = {}
    scf.yield %b : tensor<?xi8>
  }}
  %sum = arith.addi %r, %r : tensor<?xi8>
  return %sum : tensor<?xi8>
}}"""


def test_a_carried_tensor_may_change_its_size():
    text = GROWING.format("tensor.concat dim(0) %a, %t : (tensor<?xi8>, tensor<?xi8>) -> tensor<?xi8>")
    assert outcome(text, [1, 2], 2) == [2, 4] * 3


def test_a_size_that_is_handed_on_is_inspected_once():
    function = lowered(GROWING.format("arith.addi %a, %a : tensor<?xi8>"))
    assert sum(isinstance(each, Inspect) for each in walk(function.body)) == 1
    assert outcome(function, [1, 2], 2) == [8, 16]


COUNTING = """func.func @f(%start: i8, %end: i8) -> (i8, i8) {{
  %step = arith.constant {} : i8
  %zero = arith.constant 0 : i8
  %r:2 = scf.while (%i = %start, %n = %zero) : (i8, i8) -> (i8, i8) {{
    %go = arith.cmpi slt, %i, %end : i8
    scf.condition(%go) %i, %n : i8, i8
  }} do {{
  ^bb0(%i: i8, %n: i8):
    %one = arith.constant 1 : i8
    %j = arith.addi %i, %step : i8
    %m = arith.addi %n, %one : i8
    scf.yield %j, %m : i8, i8
  }}
  return %r#0, %r#1 : i8, i8
}}"""


def test_a_counting_while_is_a_loop():
    function = lowered(COUNTING.format(1))
    assert Loop in kinds(function)
    assert [outcome(function, 2, 5), outcome(function, 7, 5)] == [[5, 3], [7, 0]]


def _counted(counter, end, step, signed=True):
    """What `COUNTING` gives, or `None` if it never ends."""
    for trips in range(257):
        if counter >= end if signed else counter % 256 >= end % 256:
            return [counter, Int(8).wrap(trips)]
        counter = Int(8).wrap(counter + step)
    return None


_EDGES = (-128, -3, 0, 1, 27, 28, 29, 100, 126, 127)


@pytest.mark.parametrize("predicate", ["slt", "ult"])
@pytest.mark.parametrize("step", [1, 3, 100, 127, -5])
def test_a_counter_that_can_wrap_is_counted_exactly(predicate, step):
    function = lowered(COUNTING.format(step).replace("slt", predicate))
    assert (Loop in kinds(function)) == (step > 0)
    for start, end in product(_EDGES, repeat=2):
        if expected := _counted(start, end, step, predicate == "slt"):
            assert outcome(function, start, end) == expected


def test_a_step_may_be_known_only_at_run_time():
    text = COUNTING.format(0).replace("%step = arith.constant 0 : i8", "")
    function = lowered(text.replace("%end: i8", "%end: i8, %step: i8"))
    assert Loop in kinds(function)
    for arguments in product(_EDGES, repeat=3):
        if expected := _counted(*arguments):
            assert outcome(function, *arguments) == expected


def test_a_step_that_is_never_added_may_be_poison():
    function = lowered(COUNTING.format(0).replace("%step = arith.constant 0", "%step = ub.poison"))
    assert [outcome(function, 5, 5), outcome(function, 4, 5)] == [[5, 0], Fault.POISON_USE]


def test_nested_counters_that_can_wrap_do_not_double_the_code_at_each_level():
    body = ""
    for level in range(12):
        body = f"""%r{level} = scf.while (%i{level} = %end) : (i8) -> i8 {{
          %go{level} = arith.cmpi slt, %i{level}, %start : i8
          scf.condition(%go{level}) %i{level} : i8
        }} do {{
        ^bb0(%j{level}: i8):
          {body}
          %next{level} = arith.addi %j{level}, %step : i8
          scf.yield %next{level} : i8
        }}"""
    text = f"func.func @f(%start: i8, %end: i8, %step: i8) {{\n{body}\nreturn\n}}"
    assert sum(isinstance(each, Loop | While) for each in walk(lowered(text).body)) < 12 * 12


def test_a_counter_below_a_dimension_cannot_wrap():
    text = COUNTING.format(4).replace("i8", "index").replace("%end: index", "%t: tensor<?xi1>")
    size = "%c0 = arith.constant 0 : index\n%end = tensor.dim %t, %c0 : tensor<?xi1>\n%step ="
    function = lowered(text.replace("%step =", size))
    assert While not in kinds(function)
    assert outcome(function, 1, [True] * 6) == [9, 2]


def test_while_with_different_types_in_its_regions():
    text = """func.func @f(%a: i32) -> i64 {
      %ten = arith.constant 10 : i32
      %r = scf.while (%x = %a) : (i32) -> i64 {
        %go = arith.cmpi slt, %x, %ten : i32
        %wide = arith.extsi %x : i32 to i64
        scf.condition(%go) %wide : i64
      } do {
      ^bb0(%y: i64):
        %z = arith.addi %y, %y : i64
        %narrow = arith.trunci %z : i64 to i32
        scf.yield %narrow : i32
      }
      return %r : i64
    }"""
    assert [outcome(text, 3), outcome(text, 11)] == [12, 11]


def test_index_switch():
    cases = "".join(
        f"\n{label} {{\n%v = arith.constant {value} : i8\nscf.yield %v : i8\n}}"
        for label, value in [("case 2", 20), ("case -5", 50), ("default", 1)]
    )
    function = lowered(one_op(f"scf.index_switch %a -> i8{cases}", "index", "i8"))
    assert [outcome(function, selector) for selector in (2, -5, 0)] == [20, 50, 1]


@pytest.mark.parametrize("reduce", ["scf.reduce(%x : f32) {}", "scf.reduce(%x) : f32 {}\nscf.yield"])
def test_parallel_reduction_has_no_order(reduce):
    combiner = "{\n^bb0(%p: f32, %q: f32):\n%s = arith.addf %p, %q : f32\nscf.reduce.return %s : f32\n}"
    body = f"%x = arith.mulf %a, %a : f32\n{reduce.format(combiner)}"
    loop = f"scf.parallel (%i) = (%b) to (%c) step (%b) init (%a) -> f32 {{\n{body}\n}}"
    function = lowered(one_op(loop, "f32 index index", "f32"))
    assert outcome(function, 3.0, 1, 3) == 21.0
    flags = {each.primitive: each.flags for each in walk(function.body) if isinstance(each, Apply)}
    assert flags == {"mulf": set(), "addf": {"reassoc"}}


FORALL = """func.func @f(%t: tensor<4xi8>) -> (tensor<4xi8>, tensor<4xi8>) {{
  %r = scf.forall (%i) = (0) to (3) step ({}) shared_outs(%o = %t) -> tensor<4xi8> {{
    %s = tensor.extract_slice %o[%i] [2] [1] : tensor<4xi8> to tensor<2xi8>
    %d = arith.addi %s, %s : tensor<2xi8>
    scf.forall.in_parallel {{
      tensor.parallel_insert_slice %d into %o[%i] [2] [1] : tensor<2xi8> into tensor<4xi8>
    }}
  }}
  return %r, %t : tensor<4xi8>, tensor<4xi8>
}}"""


def test_forall():
    assert outcome(FORALL.format(2), [1, 2, 3, 4]) == [[2, 4, 6, 8], [1, 2, 3, 4]]
    assert outcome(FORALL.format(1), [1, 2, 3, 4]) == Fault.RACE


@pytest.mark.parametrize(
    ("op", "result", "arguments", "expected"),
    [
        ("affine.apply affine_map<(d0)[s0] -> (-d0 floordiv 2 + s0 mod 3)>(%a)[%b]", "index", (3, -1), 0),
        ("affine.apply affine_map<(d0)[s0] -> (d0 ceildiv s0)>(%a)[%b]", "index", (7, 2), 4),
        ("affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%a)[%b]", "index", (7, 0), Fault.DIVISION),
        ("affine.min affine_map<(d0, d1) -> (4, d0 - d1)>(%a, %b)", "index", (7, 5), 2),
        ("affine.delinearize_index %a into (%b, 3) : index, index, index", "index " * 3, (23, 2), [3, 1, 2]),
        ("affine.delinearize_index %a into (2, %b) : index, index", "index " * 2, (-1, 4), [-1, 3]),
        ("affine.linearize_index [%a, %b] by (5) : index", "index", (2, 7), 17),
        ("affine.linearize_index disjoint [%a, %b] by (3, 5) : index", "index", (2, 7), Fault.ASSERTION),
        (
            "affine.if affine_set<(d0)[s0] : (d0 <= s0, d0 mod 2 == 0)>(%a)[%b] -> index "
            "{ affine.yield %a : index } else { affine.yield %b : index }",
            "index",
            (2, 5),
            2,
        ),
        (
            "affine.for %i = max affine_map<()[s0] -> (1, s0)>()[%a] to %b step 2 "
            "iter_args(%s = %a) -> index { affine.yield %i : index }",
            "index",
            (-4, 6),
            5,
        ),
        (
            'affine.parallel (%i, %j) = (0, %a) to (min(3, %b), 4) reduce ("addi", "maxs") -> (index, index) '
            "{ affine.yield %i, %j : index, index }",
            "index index",
            (2, 9),
            [6, 3],
        ),
    ],
)
def test_affine(op, result, arguments, expected):
    assert outcome(one_op(op, "index index", result), *arguments) == expected


def test_affine_accesses():
    text = """func.func @f(%m: memref<2x4xi8>, %0: index) -> memref<2x4xi8> {
      %v = affine.vector_load %m[0, symbol(%0)] : memref<2x4xi8>, vector<2xi8>
      affine.vector_store %v, %m[1, %0-1] : memref<2x4xi8>, vector<2xi8>
      %x = affine.load %m[1, 3] : memref<2x4xi8>
      affine.store %x, %m[0, 0] : memref<2x4xi8>
      return %m : memref<2x4xi8>
    }"""
    assert outcome(text, [[1, 2, 3, 4], [5, 6, 7, 8]], 2) == [[8, 2, 3, 4], [5, 3, 4, 8]]
    assert outcome(text, [[1, 2, 3, 4], [5, 6, 7, 8]], 3) == Fault.OUT_OF_BOUNDS


def test_a_counting_cycle_of_blocks_is_a_loop():
    function = lowered("""func.func @f(%n: index) -> index {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      cf.br ^head(%c0, %c0 : index, index)
    ^exit:
      %r = arith.addi %sum, %i : index
      return %r : index
    ^head(%i: index, %sum: index):
      %go = arith.cmpi slt, %i, %n : index
      cf.cond_br %go, ^body, ^exit
    ^body:
      %s = arith.addi %sum, %i : index
      %j = arith.addi %i, %c1 : index
      cf.br ^head(%j, %s : index, index)
    }""")
    assert While not in kinds(function)
    assert [outcome(function, 4), outcome(function, -3)] == [10, 0]


def random_graph(generator, size):
    """For each block, its successors. The last block returns, and any block with fuel left may jump back."""
    return [
        [generator.randrange(1, size) for _ in range(generator.randrange(3))]
        + [generator.randrange(at + 1, size)]
        for at in range(size - 1)
    ]


def graph_text(graph):
    lines = ["func.func @f(%x0: i32, %fuel0: i32) -> i32 {", "%c0 = arith.constant 0 : i32"]
    lines += [f"%c{value} = arith.constant {value} : i32" for value in range(1, 10)]
    for at, (*others, forward) in enumerate(graph):
        edge = f"(%y{at}, %left{at} : i32, i32)"
        cases = "".join(f", {case}: ^b{target}{edge}" for case, target in enumerate(others, 1))
        lines += [
            f"^b{at}(%x{at}: i32, %fuel{at}: i32):" if at else "",
            f"%m{at} = arith.muli %x{at}, %c7 : i32",
            f"%y{at} = arith.addi %m{at}, %c{at + 1} : i32",
            f"%left{at} = arith.subi %fuel{at}, %c1 : i32",
            f"%pick{at} = arith.remui %y{at}, %c3 : i32",
            f"%go{at} = arith.cmpi sgt, %left{at}, %c0 : i32",
            f"%flag{at} = arith.select %go{at}, %pick{at}, %c0 : i32",
            f"cf.switch %flag{at} : i32, [default: ^b{forward}{edge}{cases}]",
        ]
    return "\n".join([*lines, f"^b{len(graph)}(%r: i32, %unused: i32):", "return %r : i32", "}"])


def follow(graph, value, fuel):
    at = 0
    while at < len(graph):
        value, fuel = (value * 7 + at + 1) % 2**32, fuel - 1
        *others, forward = graph[at]
        at = dict(enumerate(others, 1)).get(value % 3 if fuel > 0 else 0, forward)
    return (value + 2**31) % 2**32 - 2**31


def test_random_graphs_of_blocks():
    generator, loops = random.Random(4), 0
    for _ in range(120):
        graph = random_graph(generator, generator.randrange(3, 9))
        try:
            function = lowered(graph_text(graph))
        except UnsupportedError as error:
            assert "two entries" in str(error)
            continue
        loops += While in kinds(function)
        for value in range(4):
            assert outcome(function, value, 12) == follow(graph, value, 12), graph
    assert loops > 30


def test_assertions_and_unreachable_code():
    text = """func.func @f(%a: i1, %b: i1) -> i1 {
      cf.assert %a, "a {holds}"
      cf.cond_br %b, ^fine, ^never
    ^never:
      ub.unreachable
    ^fine:
      return %b : i1
    }"""
    assert [outcome(text, *each) for each in ((True, True), (False, True), (True, False))] == [True] + [
        Fault.ASSERTION
    ] * 2


def test_a_callee_is_inlined_and_its_stack_ends():
    text = """func.func private @g() -> memref<i8> {
      %m = memref.alloca() : memref<i8>
      return %m : memref<i8>
    }
    func.func @f() -> i8 {
      %m = call @g() : () -> memref<i8>
      %v = memref.load %m[] : memref<i8>
      return %v : i8
    }"""
    assert outcome(text) == Fault.USE_AFTER_FREE


def test_recursion_is_unsupported():
    with pytest.raises(UnsupportedError, match="recursive call of @f"):
        lowered("func.func @f() {\ncall @f() : () -> ()\nreturn\n}")


INDIRECT = """func.func @twice(%x: i8) -> i8 {
  %r = arith.addi %x, %x : i8
  return %r : i8
}
func.func @apply(%g: (i8) -> i8, %x: i8) -> i8 {
  %r = func.call_indirect %g(%x) : (i8) -> i8
  return %r : i8
}"""


def test_an_indirect_call_of_a_constant_is_inlined():
    caller = """func.func @f(%x: i8) -> i8 {
      %g = func.constant @twice : (i8) -> i8
      %r = func.call @apply(%g, %x) : ((i8) -> i8, i8) -> i8
      return %r : i8
    }"""
    assert outcome(f"{INDIRECT}\n{caller}", 21) == 42


def test_a_call_of_an_argument_is_unsupported():
    with pytest.raises(UnsupportedError, match="chosen at run time"):
        lowered(INDIRECT)
