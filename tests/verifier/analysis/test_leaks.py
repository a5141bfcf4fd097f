import pytest

from verifier import Program, check

BUFFER = "memref<4xf32>"
ALLOCATE = f"%m = memref.alloc() : {BUFFER}\nmemref.copy %a, %m : {BUFFER} to {BUFFER}\n"
RETURN = f"return %a : {BUFFER}"


def function(body):
    head = f"func.func @f(%a: {BUFFER}, %c: i1) -> {BUFFER}"
    return Program(f"func.func private @take({BUFFER})\n{head} {{\n{body}\n}}")


def notes(before, after):
    (checked,) = check(function(before), function(after)).functions
    assert checked.status == "proved"
    return checked.notes


def test_a_leak_is_noted_and_is_no_refutation():
    (note,) = notes(RETURN, ALLOCATE + ALLOCATE.replace("%m", "%n") + RETURN)
    assert "never frees the buffer of memref.alloc at line 3 and 1 more" in note


@pytest.mark.parametrize(
    "after",
    [
        f"{ALLOCATE}memref.dealloc %m : {BUFFER}\n{RETURN}",
        f"{ALLOCATE}%v = memref.cast %m : {BUFFER} to memref<?xf32>\n"
        f"memref.dealloc %v : memref<?xf32>\n{RETURN}",
        f"{ALLOCATE}%r = arith.select %c, %m, %a : {BUFFER}\nreturn %r : {BUFFER}",
        f"{ALLOCATE}%r = affine.for %i = 0 to 2 iter_args(%b = %m) -> {BUFFER} {{\n"
        f"affine.yield %b : {BUFFER}\n}}\nreturn %r : {BUFFER}",
        ALLOCATE.replace("alloc", "alloca") + RETURN,
    ],
)
def test_what_is_freed_or_returned_is_not(after):
    assert notes(RETURN, after) == ()


def test_a_callee_may_free_it():
    body = f"{ALLOCATE}func.call @take(%m) : ({BUFFER}) -> ()\n{RETURN}"
    assert notes(body, f"%unused = arith.constant 0 : i8\n{body}") == ()
