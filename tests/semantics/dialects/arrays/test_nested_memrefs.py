import pytest

from semantics.core.pair import Pair
from semantics.core.program import Fault
from tests.semantics.dialects.arrays.examples import (
    PRINTERS,
    check_printings,
    check_unsupported,
    example,
    execute,
    function_text,
)
from tests.semantics.scalar_runs import lowered
from verifier.proof.order import decide
from verifier.verdict import Verdict

ROW = "memref<?xi32>"
ROWS = f"memref<?x{ROW}>"

EXAMPLES = {
    "each cell keeps its own allocation": example(
        "%n: index, %at: index",
        f"""%rows = memref.alloc(%n) : {ROWS}
            scf.for %i = %c0 to %n step %c1 {{
              %row = memref.alloc(%i) : {ROW}
              memref.store %row, %rows[%i] : {ROWS}
            }}
            %copy = memref.alloc(%n) : {ROWS}
            memref.copy %rows, %copy : {ROWS} to {ROWS}
            %one = memref.load %copy[%at] : {ROWS}
            memref.store %pad, %one[%c1] : {ROW}
            %same = memref.load %rows[%at] : {ROWS}
            return %same : {ROW}""",
        (100, 3, [None, -1, None]),
        (100, 1, Fault.OUT_OF_BOUNDS),
    ),
    "a memref is freed while a cell holds it": example(
        "%early: i1",
        f"""%rows = memref.alloca(%c1) : {ROWS}
            %row = memref.alloc(%c1) : {ROW}
            memref.store %pad, %row[%c0] : {ROW}
            memref.store %row, %rows[%c0] : {ROWS}
            scf.if %early {{
              memref.dealloc %row : {ROW}
            }}
            %held = memref.load %rows[%c0] : {ROWS}
            %r = memref.load %held[%c0] : {ROW}
            return %r : i32""",
        (False, -1),
        (True, Fault.USE_AFTER_FREE),
    ),
    "an alloca leaves its scope through memory": example(
        "",
        f"""%rows = memref.alloca(%c1) : {ROWS}
            memref.alloca_scope {{
              %row = memref.alloca(%c1) : {ROW}
              memref.store %row, %rows[%c0] : {ROWS}
            }}
            %held = memref.load %rows[%c0] : {ROWS}
            memref.store %pad, %held[%c0] : {ROW}""",
        (Fault.USE_AFTER_FREE,),
    ),
    "iterations race through a memref that they load": example(
        f"%row: {ROW}, %n: index",
        f"""%rows = memref.alloca(%c1) : {ROWS}
            memref.store %row, %rows[%c0] : {ROWS}
            scf.parallel (%i) = (%c0) to (%n) step (%c1) {{
              %held = memref.load %rows[%c0] : {ROWS}
              memref.store %pad, %held[%c0] : {ROW}
            }}""",
        ([3], 1, ()),
        ([3], 100, Fault.RACE),
    ),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name):
    EXAMPLES[name].check()


@PRINTERS
def test_printings(printer):
    check_printings(EXAMPLES, *printer)


def test_loading_an_uninitialised_memref_gives_no_answer():
    body = f"%rows = memref.alloca(%c1) : {ROWS}\n%row = memref.load %rows[%c0] : {ROWS}"
    assert "uninitialised memref" in execute(lowered(function_text("", body)), []).gave_up


def test_the_outside_world_can_neither_give_nor_see_one():
    made = f"%rows = memref.alloc(%c1) : {ROWS}\n"
    check_unsupported(f"%rows: {ROWS}", "", "is not local")
    check_unsupported("", f"{made}return %rows : {ROWS}", "is not local")
    check_unsupported("", f'{made}"my.keep"(%rows) : ({ROWS}) -> ()', "is not local")


@pytest.mark.parametrize(("flag", "verdict"), [("false", Verdict.PROVED), ("true", Verdict.REFUTED)])
def test_a_pair_is_refuted_or_proved_in_lockstep(flag, verdict):
    text = EXAMPLES["a memref is freed while a cell holds it"].text
    before, after = (
        lowered(text.replace("scf.if %early", f"%now = arith.constant {each}\nscf.if %now"))
        for each in ("false", flag)
    )
    *_, last = decide(Pair(before, after), frozenset(), 5)
    assert last.verdict is verdict
