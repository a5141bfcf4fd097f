"""Small programs for the tests of the commands."""


def scalar(expression, name="f", visibility=""):
    return (
        f"func.func {visibility} @{name}(%x: i32, %y: i32) -> i32 {{\n"
        f"  %r = {expression} : i32\n"
        "  return %r : i32\n"
        "}\n"
    )


SUM, SWAPPED, DIFFERENCE = "arith.addi %x, %y", "arith.addi %y, %x", "arith.subi %x, %y"

REDUNDANT = """\
// Two equal sums.
func.func @twice(%x: i32, %y: i32) -> i32 {
  %a = arith.addi %x, %y : i32
  %b = arith.addi %x, %y : i32
  %r = arith.muli %a, %b : i32
  return %r : i32
}
"""
