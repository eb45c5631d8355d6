"""The fast exact types and the sign filter, against plain Fractions."""

import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from svmref.arithmetic import matrix
from svmref.arithmetic.linear_systems import Singular, solve
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Rationals
from svmref.equations.notation import is_negative, positive_part
from tests.arithmetic.enclosures import margin_signs

DOUBLES = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from(
    [0.0, 1.0, -1.0, 0.1, 2.0**53 - 1]
)
NUMBERS = st.fractions() | st.integers(-(2**200), 2**200).map(Fraction) | DOUBLES.map(Fraction)


def arrays(elements, *shape):
    size = int(np.prod(shape))
    return st.lists(elements, min_size=size, max_size=size).map(lambda x: np.array(x, object).reshape(shape))


def same(fast, plain):
    return fast.shape == plain.shape and (fast.fractions() == plain).all()


@st.composite
def matrices(draw, n, d):
    """A Matrix in one of its four forms, and its entries."""
    is_doubles, is_sparse = draw(st.booleans()), draw(st.booleans())
    plain = draw(arrays((DOUBLES.map(Fraction) if is_doubles else NUMBERS) | st.just(Fraction(0)), n, d))
    if is_doubles:
        return Matrix.of_doubles((sparse.csr_array if is_sparse else np.array)(plain.astype(float))), plain
    if is_sparse:
        return Matrix.from_entries((n, d), *plain.nonzero(), plain[plain.nonzero()]), plain
    return Matrix.of_rationals(Rationals.of(plain)), plain


@given(arrays(NUMBERS, 4), arrays(NUMBERS, 4), NUMBERS, arrays(DOUBLES, 4))
def test_rationals(u, v, c, doubles):
    U, V = Rationals.of(u), Rationals.of(v)
    exact_doubles = np.array([Fraction(x) for x in doubles])
    for op in (operator.add, operator.sub, operator.mul):
        assert same(op(U, V), op(u, v)) and same(op(U, c), op(u, c)) and same(op(c, U), op(c, u))
        assert same(op(doubles.astype(float), U), op(exact_doubles, u))
    assert (U @ V, U.sum(), U[2], U.any()) == (u @ v, u.sum(), u[2], any(u))
    assert same(-U, -u) and same(abs(U), abs(u)) and same(U**3, u**3) and same((U * 6).reduced() / -6, -u)
    assert same(positive_part(U), np.maximum(u, 0)) and same(is_negative(U), (u < 0) * 1)
    assert list(U.sign()) == [(x > 0) - (x < 0) for x in u] and list(U.floats()) == [float(x) for x in u]
    assert same(Rationals.join([U, V]), np.concatenate([u, v]))
    assert same(U.put([3, 0], V[:2]), np.array([v[1], u[1], u[2], v[0]])) and same(U, u)


@pytest.mark.parametrize("small", [0, matrix.SMALL])
@given(st.data(), st.integers(1, 4), st.integers(1, 4))
def test_products(small, data, n, d):
    (A, a), (B, b) = data.draw(matrices(n, d)), data.draw(matrices(d, 2))
    u, v = data.draw(arrays(NUMBERS, n)), data.draw(arrays(NUMBERS, d))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matrix, "SMALL", small)
        patch.setattr(matrix, "MAX_TERMS", 3)
        assert same(A @ Rationals.of(v), a @ v) and same(Rationals.of(u) @ A, u @ a) and same(A @ B, a @ b)
        assert same(A.T[[d - 1]].rationals(), a.T[[d - 1]])
        weights = data.draw(arrays(st.fractions(), d))
        assert same(A.weighted_product(Rationals.of(weights), B), (a * weights) @ b)


@pytest.mark.parametrize("n", [2**13 - 1, 2**21 - 1, 2**21 + 1])
def test_long_sums_of_the_largest_digits_stay_exact(n):
    x, v = 2**53 - 1, 2**47 - 1
    row = Matrix.of_doubles(np.full((1, n), float(x)))
    assert (row @ Rationals(np.full(n, v, dtype=object)))[0] == n * x * v
    assert (row @ row.T)[0, 0] == n * x * x
    if n < 2**20:
        assert row.weighted_product(Rationals(np.full(n, v, dtype=object)), row.T)[0, 0] == n * x * x * v


@given(st.data(), st.sampled_from([0, 1]), st.sampled_from([0, 1, -1]), st.integers(0, 1200))
def test_signs_are_exact_however_near_the_boundary(data, level, side, closeness):
    (X, plain), w = data.draw(matrices(3, 3)), data.draw(arrays(NUMBERS, 3))
    y = np.array([1, -1, 1])
    b = level - plain[0] @ w + Fraction(side, 2**closeness)
    expected = [(m > level) - (m < level) for m in y.astype(object) * (plain @ w + b)]
    assert list(margin_signs(level, X, y, Rationals.of(w), b)) == expected


@given(arrays(st.fractions(), 2, 2), arrays(NUMBERS, 2))
def test_linear_systems(A, x):
    if A[0, 0] * A[1, 1] == A[0, 1] * A[1, 0]:
        with pytest.raises(Singular):
            solve(Rationals.of(A), Rationals.of(A @ x))
    else:
        assert same(solve(Rationals.of(A), Rationals.of(A @ x)), x)


def test_a_vector_that_mostly_repeats_one_long_number():
    rng = np.random.default_rng(0)
    X, long = rng.normal(size=(300, 2)), Fraction(3**99, 7)
    v = np.array([long * int(k) / 2 for k in rng.choice([-2, -2, 2, 2, 2, 1, 0], 300)])
    assert same(Rationals.of(v) @ Matrix.of_doubles(X), v @ np.vectorize(Fraction)(X))
    assert same(Rationals.of(v) * long, v * long) and same(Rationals.of(v) + 1 / long, v + 1 / long)


@pytest.mark.parametrize("bits", [15, 16, 31, 32, 47, 48, 62, 63, 64])
def test_integers_at_the_edge_of_a_digit(bits, monkeypatch):
    monkeypatch.setattr(matrix, "SMALL", 0)
    v = np.array([2**bits - 1, -(2**bits) + 1, -1, 0], dtype=object)
    for vector in v, v - 1, v * [1, 0, 0, 0]:
        assert same(Matrix.of_doubles(np.eye(4) * 3) @ Rationals(vector), 3 * vector)


@pytest.mark.parametrize("places", [0, 62, 999, 1000, 1074, 1130])
def test_binary_fractions_round_once(places):
    ties = [0, 2**53 + 1, 2**53 + 3, 2**70 + 2**17, 2**70 + 3 * 2**17, 2**56 + 2**55, 2**1023]
    values = [Fraction(sign * tie + k, 2**places) for tie in ties for k in (-1, 0, 1) for sign in (-1, 1)]
    assert list(Rationals.of(values).floats()) == [float(value) for value in values]
