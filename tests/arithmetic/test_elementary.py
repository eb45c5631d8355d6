"""exp and log, in doubles and in higher precision, against 200 digits."""

import operator
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref.arithmetic import elementary
from svmref.arithmetic.balls import TINY, Ball, U
from svmref.arithmetic.precise import Precise
from svmref.arithmetic.rationals import Rationals
from svmref.equations.notation import exp, positive_part, softplus, xlogx
from tests.arithmetic.enclosures import DOUBLES, FRACTIONS, assert_holds, ball_and_point, mp, stacked

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
ARGUMENTS = DOUBLES | st.floats(-760, 760)
TRUTH = {
    exp: mpmath.exp,
    softplus: lambda x: max(x, 0) + mpmath.log1p(mpmath.exp(-abs(x))),
    xlogx: lambda x: x * mpmath.log(x) if x else x,
}


@pytest.fixture(autouse=True, scope="module")
def digits():
    with mpmath.workdps(200):
        yield


def test_the_constants():
    assert float(mpmath.log(2) - elementary.LN2_HEAD) == elementary.LN2_TAIL
    assert (elementary.LN2_HEAD * 2**32).is_integer()


def test_exp_is_within_its_stated_error():
    rng = np.random.default_rng(0)
    worst = (np.arange(-1074, 1023) + 0.5) * np.log(2)  # where the reduced argument is largest
    x = np.r_[worst, np.nextafter(worst, 0), rng.uniform(-750, 709, 2000), rng.normal(size=2000)]
    for argument, value in zip(x, elementary.exp_of_doubles(x), strict=True):
        assert abs(mpmath.exp(argument) - value) <= 8 * U * value + TINY


@pytest.mark.parametrize("function", TRUTH)
@given(st.lists(ball_and_point(ARGUMENTS), min_size=1, max_size=4))
def test_balls(function, pairs):
    ball, x = stacked(pairs)
    ball, x = (abs(ball), abs(x)) if function is xlogx else (ball, x)
    assert_holds(function(ball), [TRUTH[function](mp(z)) for z in x])


@given(ball_and_point(st.floats(-0.99, 50)))
def test_log1p_within_and_beyond_its_range(pair):
    ball, x = pair
    if x > -1:
        assert_holds(elementary.log1p(ball), mpmath.log1p(mp(x)))


@pytest.mark.parametrize("function", TRUTH)
def test_a_ball_that_holds_everything_gives_no_false_bound(function):
    for mid, rad in (np.nan, np.nan), (np.inf, np.inf), (-np.inf, np.inf), (0, np.inf), (1, np.nan):
        for x in mp(0), mp("1/3"), mp(800):
            assert_holds(function(Ball(np.array([mid], dtype=float), np.array([rad]))), TRUTH[function](x))


@pytest.mark.parametrize("function", TRUTH)
def test_ordinary_values_stay_narrow(function):
    ball = function(Ball.of(np.array([1e-200, 0.3, 2, 40, 600])))
    assert np.all(ball.rad < 1e-14 * abs(ball.mid))


@given(st.lists(FRACTIONS, min_size=4, max_size=4), st.sampled_from([8, 53, 128, 2000]))
def test_precise_arithmetic(values, bits):
    x, y = np.array(values[:2]), np.array([value or Fraction(1) for value in values[2:]])
    with flint.ctx.workprec(bits):
        a, b = Precise.of(Rationals.of(x)), Precise.of(Rationals.of(y))
        for operation in operator.add, operator.sub, operator.mul, operator.truediv:
            assert_holds(operation(a, b).ball(), operation(x, y))
            assert_holds(operation(x[0], b).ball(), operation(x[0], y))
            assert_holds(operation(a, Rationals.of(y)).ball(), operation(x, y))
        for function in operator.neg, abs, positive_part, lambda z: z.sum(), lambda z: z @ z:
            assert_holds(function(a + b - b).ball(), function(x))


@pytest.mark.parametrize("function", TRUTH)
@given(ARGUMENTS, st.sampled_from([8, 53, 128]), st.sampled_from([0, 1, 10**6]))
def test_precise_functions(function, x, bits, blur):
    x = Fraction(abs(x) if function is xlogx else x) / 3
    with flint.ctx.workprec(bits):
        z = Precise.of(Rationals.of([x])) + Fraction(blur, 7) - Fraction(blur, 7)
        assert_holds(function(z).ball(), [TRUTH[function](mp(x))])
