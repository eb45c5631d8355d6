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
    for j, power in enumerate(elementary.POWERS):
        assert abs(power / mpmath.mpf(2) ** (j / 256) - 1) <= 1.1 * U


def test_exp_is_within_its_stated_error():
    rng = np.random.default_rng(0)
    steps = np.r_[-300:300, rng.integers(-1074 * 256, 1023 * 256, 2000)]  # which meet each entry of the table
    worst = (steps + 0.5) * np.log(2) / 256  # where the reduced argument is largest
    edges = [0, 5e-324, -5e-324, -700, -700.1, -745, -1e308, 709.78]
    x = np.r_[worst, np.nextafter(worst, 0), edges, rng.uniform(-750, 709, 2000), rng.normal(size=2000)]
    for argument, value in zip(x, elementary.exp_of_doubles(x), strict=True):
        assert abs(mpmath.exp(argument) - value) <= 2.5 * U * value + TINY


def test_exp_of_what_is_beyond_the_doubles():
    values = elementary.exp_of_doubles(np.array([709.79, 1e308, np.inf, np.nan]))
    np.testing.assert_array_equal(values, [np.inf, np.inf, np.inf, np.nan])


def test_log1p_is_within_its_stated_error():
    rng = np.random.default_rng(0)
    t = np.r_[-0.5, 0, 1, 5e-324, rng.uniform(-0.5, 1, 3000), 10 ** rng.uniform(-320, 0, 1000)]
    ball = elementary.log1p(Ball.of(t))
    assert_holds(ball, [mpmath.log1p(x) for x in t])
    assert np.all(ball.rad <= 6.1 * U * abs(ball.mid) + 2 * TINY)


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


@given(st.lists(ball_and_point(), min_size=1, max_size=3))
def test_a_ball_of_doubles_in_higher_precision(pairs):
    ball, x = stacked(pairs)
    assert_holds(Precise.of(ball).ball(), x)


def test_a_ball_that_holds_everything_still_does_in_higher_precision():
    ball = Ball(np.array([np.nan, np.inf, -np.inf, 0, 1]), np.array([np.nan, np.inf, np.inf, np.inf, np.nan]))
    for x in -800, 800:
        assert_holds(Precise.of(ball).ball(), Fraction(x))
        assert_holds(positive_part(Precise.of(ball)).ball(), Fraction(max(x, 0)))
