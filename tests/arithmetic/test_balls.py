"""Every operation on balls holds the result of the same operation on fractions."""

import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Rationals
from svmref.equations.notation import positive_part
from tests.arithmetic.enclosures import (
    DOUBLES,
    FRACTIONS,
    assert_holds,
    ball_and_point,
    margin_signs,
    stacked,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
BINARY = [operator.add, operator.sub, operator.mul, operator.truediv]
UNARY = [operator.neg, abs, positive_part, lambda x: x**0, lambda x: x**3, lambda x: 1 - x, lambda x: 3 * x]
exactly = np.vectorize(Fraction, otypes=[object])


@given(st.lists(FRACTIONS | st.integers(-(2**63), 2**63 - 1), min_size=1, max_size=3), st.integers(-400, 400))
def test_exact_values(values, exponent):
    scaled = [x * Fraction(10) ** exponent for x in values]
    assert_holds(Ball.of(scaled[0]), scaled[0])
    assert_holds(Ball.of(Rationals.of(scaled)), scaled)
    assert_holds(Ball.of(np.array(values)), values)


@given(st.lists(st.tuples(ball_and_point(), ball_and_point()), min_size=4, max_size=4))
def test_two_operations_in_a_row(pairs):
    """The second one meets whatever infinities and NaNs the first has made."""
    (a, x), (b, y) = map(stacked, zip(*pairs, strict=True))
    y, b = np.where(y == 0, 1, y), Ball(np.where(y == 0, 1, b.mid), b.rad)
    for first in BINARY:
        c, z = first(a, b), first(x, y)
        assert_holds(c, z)
        for second in UNARY:
            assert_holds(second(c), second(z))
        for second in BINARY:
            assert_holds(second(c, b), second(z, y))
        assert_holds(a[z != 0] / c[z != 0], x[z != 0] / z[z != 0])


@given(ball_and_point(), st.integers(-800, 800))
def test_roots(pair, exponent):
    ball, x = pair
    scaled = abs(x) * Fraction(10) ** exponent
    for root, square in (abs(ball).sqrt(), abs(x)), (Ball.root(scaled), scaled):
        assert root.lo <= 0 or Fraction(root.lo) ** 2 <= square
        assert root.hi == np.inf or (root.hi > 0 and Fraction(root.hi) ** 2 >= square)


@given(DOUBLES, DOUBLES)
def test_between(a, b):
    assert_holds(Ball.between(min(a, b), max(a, b)), [Fraction(a), Fraction(b)])


@given(st.lists(ball_and_point(), min_size=1, max_size=5), st.sampled_from([1, 13, 67]))
def test_sums(pairs, copies):
    ball, x = stacked(pairs * copies)
    assert_holds(ball.sum(), x.sum())
    assert_holds(ball @ ball[::-1], x @ x[::-1])


@pytest.mark.parametrize("n", [7, 64, 1001])
def test_a_sum_whose_every_addition_rounds_one_way(n):
    x = np.array([1.0] + [2.0**-53] * n)
    assert_holds(Ball.of(x).sum(), 1 + Fraction(n, 2**53))
    row = Matrix.of_doubles(csr_array(x[None]))  # scipy adds from left to right
    assert_holds(row @ Ball.of(np.ones(n + 1)), 1 + Fraction(n, 2**53))


@pytest.mark.parametrize("scale", [2.0**-1060, 2.0**-1000, 1, 2.0**1000, 2.0**1019])
def test_long_sums_that_cancel(scale):
    rng = np.random.default_rng(0)
    half = rng.uniform(0, 1, (3, 500)) ** 9 * scale
    M, v = np.c_[half, -half[:, ::-1], half[:, :1] * 1e-30], rng.uniform(1, 1 + 1e-15, 1001)
    exact = exactly(M.ravel()).reshape(M.shape)
    assert_holds(Ball.of(M[0]).sum(), exact[0].sum())
    assert_holds(Ball.of(M) @ v, exact @ exactly(v))
    if scale == 1:  # the error does not grow with the length
        assert Ball.of(M[0]).sum().rad < 1e-22
        assert np.all((Ball.of(M) @ v).rad < 1.01 * 2.0**-53 * abs(M).sum(1))


def matrices(entries):
    """The same 2 × 3 table of doubles or fractions, dense and sparse."""
    if all(isinstance(x, float) for x in entries):
        M = np.reshape(entries, (2, 3))
        return [Matrix.of_doubles(M), Matrix.of_doubles(csr_array(M))]
    M = exactly(entries)
    sparse = Matrix.from_entries((2, 3), *np.divmod(np.arange(6), 3), M)
    return [Matrix.of_rationals(Rationals.of(M.reshape(2, 3))), sparse]


TABLES = st.one_of(st.lists(entry, min_size=6, max_size=6) for entry in (DOUBLES, FRACTIONS))


@given(TABLES, st.lists(ball_and_point(), min_size=9, max_size=9))
def test_matrix_products(entries, pairs):
    (v, x), (A, a) = stacked(pairs[:3]), stacked(pairs[3:])
    for M in matrices(entries):
        assert_holds(M @ v, exactly(entries).reshape(2, 3) @ x)
    assert_holds(Ball(A.mid.reshape(2, 3), A.rad.reshape(2, 3)) @ v, a.reshape(2, 3) @ x)


@given(TABLES, st.lists(FRACTIONS, min_size=3, max_size=3), st.sampled_from([0, 1, -1]))
def test_signs_at_a_tie_and_a_hair_from_it(entries, w, side):
    f = exactly(entries).reshape(2, 3) @ np.array(w)
    b, y = 1 - f[0] + Fraction(side, 10**700), np.array([1, -1])
    for M in matrices(entries):
        assert (margin_signs(1, M, y, Rationals.of(w), b) == np.sign(y * (f + b) - 1)).all()


def test_ordinary_balls_stay_narrow():
    x = Ball.of(Rationals.of([Fraction(1, k) for k in range(1, 500)]))
    for ball in x + x, x * x, x / 7, x.sqrt(), x.sum(), x @ x, Ball.root(Fraction(2)):
        assert np.all(ball.rad < 1e-14 * ball.mid)
