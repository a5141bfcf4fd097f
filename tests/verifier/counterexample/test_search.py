"""The search finds rare inputs, and what it finds is made small and explained."""

import numpy as np
import pytest

from verifier.counterexample.explain import explain
from verifier.counterexample.model import Place
from verifier.counterexample.picture import draw
from verifier.counterexample.search import Search
from verifier.counterexample.shrink import shrink
from verifier.lead import Lead

AMPLE = 60


def report(pair):
    witness = Search(pair).thorough(AMPLE)
    assert witness is not None
    return explain(pair, shrink(pair, witness, AMPLE), AMPLE)


def doubling(bound):
    return f"""
        %c0 = arith.constant 0 : index
        %n = memref.dim %m, %c0 : memref<?xi32>
        affine.for %i = 0 to min affine_map<()[n] -> ({bound})>()[%n] {{
          %v = affine.load %m[%i] : memref<?xi32>
          %w = arith.addi %v, %v : i32
          affine.store %w, %m[%i] : memref<?xi32>
        }}
        return"""


def test_sizes_come_from_the_constants_and_shrink_to_the_least(bodies):
    found = report(bodies("(%m: memref<?xi32>)", doubling("n"), doubling("n, 300")))
    assert found.inputs[0].shape == (301,)
    assert (found.mismatch.label, found.mismatch.before, found.mismatch.after) == ("%m[300]", "602", "301")
    assert (found.mismatch.differing, found.mismatch.elements) == (1, 301)


def test_a_run_that_was_cut_short_is_finished(bodies):
    search = Search(bodies("(%m: memref<?xi32>)", doubling("n"), doubling("n, 15000")))
    assert search.finish(AMPLE) is None
    assert search.follow(Lead({("arg0", 0): 15001}), 0) is None
    assert search.finish(AMPLE).inputs.values["arg0"].shape == (15001,)


def test_the_search_is_deterministic(bodies):
    pair = bodies("(%m: memref<?xi32>)", doubling("n"), doubling("n floordiv 2"))
    assert Search(pair).quick(AMPLE).inputs == Search(pair).quick(AMPLE).inputs


def test_a_lead_gives_what_no_search_finds(bodies):
    after = """
        %k = arith.constant 7919 : i32
        %t = arith.constant 977763092 : i32
        %p = arith.muli %x, %k : i32
        %hit = arith.cmpi eq, %p, %t : i32
        %r = arith.select %hit, %k, %x : i32
        return %r : i32"""
    pair = bodies("(%x: i32) -> i32", "return %x : i32", after)
    search = Search(pair)
    assert search.thorough(AMPLE) is None
    assert search.follow(Lead(values={("arg0", ()): 5}), AMPLE) is None
    assert search.follow(Lead(values={("arg0", ()): 977763092 * pow(7919, -1, 1 << 32) % (1 << 32)}), AMPLE)


def test_a_lead_that_fits_nothing_is_harmless(bodies):
    pair = bodies("(%m: memref<?xi32>)", doubling("n"), doubling("n, n + 1"))
    lead = Lead({("arg0", 0): -4, ("arg9", 2): 1}, {("arg0", (7, 7)): 1}, (("arg0", ()), ("arg3", (1,))))
    assert Search(pair).follow(lead, AMPLE) is None


def test_tied_sizes_are_found(bodies):
    signature = "(%in: tensor<?xi32>, %w: tensor<?xi32>, %out: tensor<?xi32>) -> tensor<?xi32>"
    before = """
        %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (3 * i + k + 20)>,
            affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}
            ins(%in, %w : tensor<?xi32>, tensor<?xi32>) outs(%out : tensor<?xi32>) {
        ^bb0(%a: i32, %b: i32, %c: i32):
          %s = arith.addi %a, %c : i32
          linalg.yield %s : i32
        } -> tensor<?xi32>
        return %r : tensor<?xi32>"""
    found = report(bodies(signature, before, "return %out : tensor<?xi32>"))
    assert [each.shape for each in found.inputs] == [(21,), (1,), (1,)]


def test_the_caller_can_supply_sizes(bodies):
    guard = """%c0 = arith.constant 0 : index
        %k = arith.constant 7569 : index
        %d = memref.dim %m, %c0 : memref<?xi32>
        %square = arith.muli %d, %d : index
        %x = arith.xori %square, %k : index
        %fits = arith.cmpi eq, %x, %c0 : index
        cf.assert %fits, "the size"
        """
    before = guard + doubling("n").replace("%c0 = arith.constant 0 : index", "")
    pair = bodies("(%m: memref<?xi32>)", before, "return")
    blind = Search(pair)
    assert blind.quick(AMPLE) is None
    assert (blind.before_defined, blind.before_fault.origin.op) == (False, "cf.assert")
    assert Search(pair, lambda wish: Lead({("arg0", 0): 87})).quick(AMPLE)


def test_overlap_is_tried_unless_ruled_out(bodies):
    signature = "(%a: memref<3xi32>, %b: memref<3xi32>, %x: i32) -> i32"
    load, store = "%v = affine.load %a[1] : memref<3xi32>\n", "affine.store %x, %b[0] : memref<3xi32>\n"
    before, after = (order + "return %v : i32" for order in (load + store, store + load))
    first, second, _ = report(bodies(signature, before, after)).inputs
    assert (first.placement.buffer, second.placement.buffer) == ("arg0", "arg0")
    assert second.placement.offset - first.placement.offset == 1
    assert Search(bodies(signature, before, after, "no-alias")).thorough(AMPLE) is None


def test_a_dynamic_layout_gets_gaps(bodies):
    kind = "memref<4xi32, strided<[?], offset: ?>>"
    before = f"%v = affine.load %m[1] : {kind}\nreturn %v : i32"
    after = f"""%d = memref.cast %m : {kind} to memref<4xi32>
        %v = affine.load %d[1] : memref<4xi32>
        return %v : i32"""
    assert report(bodies(f"(%m: {kind}) -> i32", before, after)).reason == "layout-mismatch"


def test_only_the_special_value_survives_shrinking(bodies):
    kind = "tensor<5x7xf32>"
    before, after = (f"%r = arith.{op} %a, %b : {kind}\nreturn %r : {kind}" for op in ("maximumf", "maxnumf"))
    found = report(bodies(f"(%a: {kind}, %b: {kind}) -> {kind}", before, after))
    assert [each for given in found.inputs for each in given.cells] == [(found.mismatch.cell, "nan")]


def test_a_changed_epsilon_shows_on_tiny_values(bodies):
    def normalising(epsilon):
        return f"""%e = arith.constant {epsilon} : f32
            %square = arith.mulf %x, %x : f32
            %sum = arith.addf %square, %e : f32
            %scale = math.rsqrt %sum : f32
            %r = arith.mulf %x, %scale : f32
            return %r : f32"""

    assert not report(bodies("(%x: f32) -> f32", normalising("1.0e-6"), normalising("1.0e-7"))).rounding


def test_bounds_read_from_an_array_get_far_apart(bodies):
    def segment_sum(end):
        return f"""%c1 = arith.constant 1 : index
            %c16 = arith.constant 16 : index
            %zero = arith.constant 0 : i32
            %from = affine.load %bounds[0] : memref<?xindex>
            %to = affine.load %bounds[1] : memref<?xindex>
            %cap = arith.addi %from, %c16 : index
            %capped = arith.minsi %to, %cap : index
            %r = scf.for %i = %from to {end} step %c1 iter_args(%s = %zero) -> i32 {{
              %v = memref.load %values[%i] : memref<?xi32>
              %n = arith.addi %s, %v : i32
              scf.yield %n : i32
            }}
            return %r : i32"""

    signature = "(%bounds: memref<?xindex>, %values: memref<?xi32>) -> i32"
    assert report(bodies(signature, segment_sum("%to"), segment_sum("%capped"))).inputs[1].shape >= (17,)


def test_a_wrong_read_is_explained(bodies):
    def window(row):
        return f"""%r = tensor.extract_slice %frame[{row}, 1][2, 2][1, 1] : tensor<9x9xf32> to tensor<2x2xf32>
            %n = arith.negf %r : tensor<2x2xf32>
            return %n : tensor<2x2xf32>"""

    found = report(bodies("(%frame: tensor<9x9xf32>) -> tensor<2x2xf32>", window(2), window(4)))
    assert "before reads %frame[2, 1] (line 3), after reads %frame[4, 1] (line 3)" in found.explanation[1]
    assert (found.mismatch.after_place.op, found.lines("after")) == ("arith.negf", {3})


def test_one_element_of_a_program_too_large_to_run(bodies):
    size = 1 << 36
    kind = f"memref<{size}xi32>"

    def doubled(count):
        return f"""affine.for %i = 0 to {count} {{
              %v = affine.load %in[%i] : {kind}
              %w = arith.addi %v, %v : i32
              affine.store %w, %out[%i] : {kind}
            }}
            return"""

    signature = f"(%in: {kind}, %out: {kind})"
    found = report(bodies(signature, doubled(size), doubled(size - 1), "no-alias"))
    assert (found.mismatch.label, found.mismatch.differing) == (f"%out[{size - 1}]", None)
    assert f"after leaves %out[{size - 1}] as it is" in found.explanation[0]
    assert report(bodies(signature, doubled(size), doubled(size + 1), "no-alias")).reason == "out-of-bounds"
    undefined = Search(bodies(signature, doubled(size + 1), doubled(size - 1), "no-alias"))
    assert undefined.quick(AMPLE) is None


def test_a_clobbered_buffer_is_explained(bodies):
    def staged(second):
        return f"""%p = memref.alloca() : memref<f32>
            %q = memref.alloca() : memref<f32>
            memref.store %x, %p[] : memref<f32>
            memref.store %y, {second}[] : memref<f32>
            %r = memref.load %p[] : memref<f32>
            return %r : f32"""

    found = report(bodies("(%x: f32, %y: f32) -> f32", staged("%q"), staged("%p")))
    assert found.explanation[1:] == (
        "write: memref.store at line 4 puts the right value, 1.0, in %p",
        "overwrite: memref.store at line 5 replaces it with 2.0",
        "read: memref.load at line 6 then reads %p",
    )


def test_a_fault_names_the_op_the_iteration_and_the_bound(bodies):
    found = report(bodies("(%m: memref<?xi32>)", doubling("n"), doubling("n + 1")))
    assert found.fault.place == Place("after", "affine.load", 5, found.fault.place.column)
    assert (found.reason, found.fault.iteration, found.inputs[0].shape) == (
        "out-of-bounds",
        (("%i", 1),),
        (1,),
    )


def test_a_race_names_both_iterations(bodies):
    body = """{
        %v = affine.load %m[%i] : memref<3xi32>
        affine.store %v, %m[%i + 1] : memref<3xi32>
        }
        return"""
    pair = bodies(
        "(%m: memref<3xi32>)", f"affine.for %i = 0 to 2 {body}", f"affine.parallel (%i) = (0) to (2) {body}"
    )
    assert report(pair).explanation == (
        "affine.store at line 4 (%i = 0) writes %m[1]",
        "affine.load at line 3 (%i = 1) reads %m[1]",
    )


@pytest.mark.parametrize("shape", [(5,), (3, 4), (1000, 3000), (500, 2, 3, 3)])
def test_a_picture_is_bounded_and_keeps_the_difference(shape):
    differing = np.zeros(shape, bool)
    differing.flat[-1] = True
    picture = draw(differing, np.zeros(shape, bool))
    marks = "".join(row for plane in picture.planes for row in plane.rows)
    assert len(marks) <= 1 << 15
    assert marks == "." * (len(marks) - 1) + "X"
    assert picture.planes[-1].index == tuple(size - 1 for size in shape[:-2])


def test_overlaps_are_tried_at_sizes_beyond_a_tile_however_many_arguments_there_are(bodies):
    def nest(loops):
        return f"""
        %c0 = arith.constant 0 : index
        %n = memref.dim %a, %c0 : memref<?x?xf32>
        {loops}
          %x = affine.load %a[%j, %i] : memref<?x?xf32>
          %y = affine.load %b[%i, %j] : memref<?x?xf32>
          %z = arith.addf %x, %y : f32
          affine.store %z, %c[%i, %j] : memref<?x?xf32>
        {"}" * loops.count("{")}
        return"""

    tile = "affine_map<(t) -> (t)>(%t) to min affine_map<(t)[n] -> (t + 16, n)>(%t)[%n]"
    pair = bodies(
        "(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>)",
        nest("affine.for %i = 0 to %n { affine.for %j = 0 to %n {"),
        nest(f"affine.for %t = 0 to %n step 16 {{ affine.for %i = 0 to %n {{ affine.for %j = {tile} {{"),
    )
    witness = Search(pair).among_overlaps(AMPLE)
    assert witness.trial.arrangement.overlaps
    assert witness.inputs.values["arg0"].shape[0] > 16
