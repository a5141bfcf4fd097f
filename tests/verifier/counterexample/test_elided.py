from verifier import Program, Verdict, check

TEXT = """
func.func @f() -> tensor<2xi32> {{
  %t = arith.constant {} : tensor<2xi32>
  %r = arith.{} %t, %t : tensor<2xi32>
  return %r : tensor<2xi32>
}}
"""
ELIDED = "dense_resource<__elided__>"


def test_a_constant_is_not_refuted_against_its_elided_printing():
    report = check(Program(TEXT.format("dense<[1, 2]>", "addi")), Program(TEXT.format(ELIDED, "addi")))
    assert report.verdict is Verdict.UNKNOWN
    assert "elided" in str(report)


def test_a_constant_elided_on_both_sides_is_an_input():
    report = check(Program(TEXT.format(ELIDED, "addi")), Program(TEXT.format(ELIDED, "muli")))
    assert report.verdict is Verdict.REFUTED
