"""Forms mean what Python's integers do, in their intervals, in isl, and when read back from isl."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from verifier.polyhedral import forms
from verifier.polyhedral.conversion import Converter, Reader
from verifier.polyhedral.forms import Counter, Symbol
from verifier.polyhedral.relations import PARAM, SET

COUNTER, SIZE = forms.of(Counter(0, -3, 6)), forms.of(Symbol("n", 0, 5))
POINTS = list(product(range(-3, 7), range(6)))


def combined(parts):
    """Each value is a form with the Python function that it stands for."""
    two, divisor = st.tuples(parts, parts), st.integers(1, 5)

    def binary(on_forms, on_integers):
        return two.map(
            lambda xy: (on_forms(xy[0][0], xy[1][0]), lambda *at: on_integers(xy[0][1](*at), xy[1][1](*at)))
        )

    def by_constant(constants, operation):
        return st.builds(
            lambda x, c: (operation(x[0], c), lambda *at: operation(x[1](*at), c)), parts, constants
        )

    return st.one_of(
        binary(lambda x, y: x + y, lambda x, y: x + y),
        binary(lambda x, y: forms.extreme(-1, x, y), min),
        binary(lambda x, y: forms.extreme(1, x, y), max),
        binary(lambda x, y: forms.indicator(forms.zero(x - y)), lambda x, y: int(x == y)),
        binary(
            lambda x, y: forms.choice(forms.negated(forms.nonnegative(x)), y, x),
            lambda x, y: y if x < 0 else x,
        ),
        by_constant(st.integers(-3, 3), lambda x, c: x * c),
        by_constant(divisor, lambda x, c: x // c),
        by_constant(divisor, lambda x, c: x % c),
    )


LEAVES = st.sampled_from([(COUNTER, lambda i, n: i), (SIZE, lambda i, n: n)]) | st.integers(-9, 9).map(
    lambda value: (forms.number(value), lambda i, n: value)
)
VALUES = st.recursive(LEAVES, combined, max_leaves=6)


@given(VALUES)
@settings(max_examples=300, deadline=None, derandomize=True)
def test_a_form_has_its_value_within_its_interval(value):
    form, meaning = value
    for i, n in POINTS:
        assert form.low <= form.at((i,), {"n": n}) == meaning(i, n) <= form.high


@given(VALUES)
@settings(max_examples=100, deadline=None, derandomize=True)
def test_a_condition_survives_isl_and_the_way_back(value):
    form, meaning = value
    convert = Converter()
    convert.declare("n")
    points = convert.set(forms.nonnegative(form - 1), 1)
    read = forms.indicator(Reader([COUNTER], lambda _: SIZE).condition(points))
    for i, n in POINTS:
        held = not points.fix_val(SET, 0, i).fix_val(PARAM, 0, n).is_empty()
        assert held == (meaning(i, n) >= 1) == bool(read.at((i,), {"n": n}))


def test_conditions_are_written_for_readers():
    size = forms.of(Symbol("dim(arg0, 0)", 0, 100))
    assert str(forms.Constraint(size % 8, exact=True)) == "dim(arg0, 0) % 8 == 0"
    assert str(forms.nonnegative(forms.number(7) - size)) == "dim(arg0, 0) <= 7"
