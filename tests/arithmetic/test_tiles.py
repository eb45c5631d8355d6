"""Lengths, inner products and distances of rows, and kernels made of them, against exact values."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import svmref
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Rationals
from svmref.arithmetic.tiles import Tiles, lengths
from svmref.form.features import Explicit, Implicit
from svmref.proof.scores import feature_lengths, scores
from tests.arithmetic.enclosures import DOUBLES, FRACTIONS, assert_holds, mp

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
ALL = slice(None)


@st.composite
def tables(draw):
    """Three rows, often close together and far from the origin: in any kind of Matrix, and as fractions."""
    offset = Fraction(draw(st.sampled_from([0, 0, 1e4, 1e9, 1e17])))
    entries = st.lists(draw(st.sampled_from([st.floats(-2, 2), DOUBLES])), min_size=6, max_size=6)
    exact = np.array([(Fraction(x) + offset) / 3 for x in draw(entries)])
    rows, columns = np.divmod(np.arange(6), 2)
    width, doubles, sparse = draw(st.sampled_from([2, 1001])), draw(st.booleans()), draw(st.booleans())
    if doubles:
        exact = np.array([Fraction(float(x)) for x in exact])
        M = csr_array((exact.astype(float), (rows, columns)), shape=(3, width))
        return Matrix.of_doubles(M if sparse else M.toarray()), exact.reshape(3, 2)
    if sparse:
        return Matrix.from_entries((3, width), rows, columns, exact), exact.reshape(3, 2)
    return Matrix.of_rationals(Rationals.of(exact.reshape(3, 2))), exact.reshape(3, 2)


def distances(x):
    return ((x[:, None] - x[None]) ** 2).sum(2)


@given(tables(), st.sampled_from([1e-300, 1.0, 1e300]))
def test_tiles(table, unit):
    X, x = table
    for length, row in zip(lengths(X), x, strict=True):
        assert length == np.inf or Fraction(length) ** 2 >= row @ row
    assert_holds(Tiles(X, X).inner_products(ALL, ALL), x @ x.T)
    assert_holds(Tiles(X, X).squared_distances(ALL, ALL, unit), distances(x))


def exact_rows(M):
    return np.frompyfunc(Fraction, 1, 1)(M)


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("unit", [2.0**-540, 2.0**-499, 1, 2.0**505, 2.0**510])
@pytest.mark.parametrize("kind", ["opposite", "close", "integers", "mixed"])
def test_rows_that_strain_the_exact_part(kind, unit, sparse):
    """The longest row is just short of a power of two, so that the heads' sums come close to 2⁵² steps."""
    rng = np.random.default_rng(0)
    x = rng.uniform(0.9, 1, (6, 16)) * 0.99999
    x[0] = 0.99999
    x = {
        "opposite": x * np.c_[[1, -1, 1, -1, 1, -1]],
        "close": x[0] - 1e-9 * x,
        "integers": np.rint(x * 2**23) * np.c_[[1, -1, 1, -1, 1, -1]] / 2**23,
        "mixed": x * 10.0 ** -rng.integers(0, 12, (6, 1)) * rng.integers(-1, 2, x.shape),
    }[kind] * unit
    X = Matrix.of_doubles(csr_array(np.c_[x, np.zeros((6, 1000))]) if sparse else x)
    tiles, exact = Tiles(X, X), exact_rows(x)
    assert_holds(tiles.inner_products(ALL, ALL), exact @ exact.T)
    assert_holds(tiles.squared_distances(ALL, ALL, np.inf), distances(exact))


def test_the_error_does_not_grow_with_the_number_of_columns():
    x = np.random.default_rng(0).uniform(1, 2, (5, 400))
    tiles = Tiles(Matrix.of_doubles(x[:2]), Matrix.of_doubles(x[2:]))
    for ball in tiles.inner_products(ALL, ALL), tiles.squared_distances(ALL, ALL, 400):
        assert np.all(ball.rad < 1.1 * 2.0**-53 * ball.mid)


def test_a_row_whose_length_overflows_spoils_only_its_own_inner_products():
    x = np.array([[1e200, 1], [0.1, 0.3], [3, 0.7]])
    ball = Tiles(Matrix.of_doubles(x), Matrix.of_doubles(x)).inner_products(ALL, ALL)
    assert_holds(ball, exact_rows(x) @ exact_rows(x).T)
    assert np.all(ball.rad[1:, 1:] < 1e-14)
    features = Implicit(Matrix.of_doubles(x), svmref.Polynomial(2))
    assert np.all(scores(features, Rationals.of([0, 1, -1])).rad[1:] < 1e-12)


GAMMAS = st.sampled_from([1, 0, Fraction(1, 3), 1e-300, 1e300, Fraction(1, 10**400), 1e-8, 40])
KERNELS = st.builds(svmref.RBF, GAMMAS) | st.builds(
    svmref.Polynomial, st.integers(0, 4), GAMMAS, st.sampled_from([0, 1, Fraction(-1, 3)])
)


@given(
    tables(), st.none() | KERNELS | KERNELS, st.lists(FRACTIONS | st.fractions(-2, 2), min_size=3, max_size=3)
)
def test_products(table, kernel, beta):
    (X, x), beta = table, np.array(beta)
    features = Explicit(X) if kernel is None else Implicit(X, kernel, gram=X)  # a formula needs no gram here
    with mpmath.workdps(200):
        if kernel is None:
            K, truth = x @ x.T, x @ beta[:2]
            beta = np.r_[beta[:2], [0] * (X.shape[1] - 2)]
        elif isinstance(kernel, svmref.RBF):
            K = np.frompyfunc(lambda z: mpmath.exp(-mp(z)), 1, 1)(kernel.gamma * distances(x))
            truth = K @ np.array([mp(entry) for entry in beta])
        else:
            K = (kernel.gamma * (x @ x.T) + kernel.coef0) ** kernel.degree
            truth = K @ beta
        assert_holds(scores(features, Rationals.of(beta)), truth)
    for length, square in zip(feature_lengths(features), K.diagonal(), strict=True):
        assert length == np.inf or mp(length) ** 2 >= mp(square)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_products_across_many_tiles_are_narrow(offset):
    rng = np.random.default_rng(0)
    X, beta = rng.integers(0, 3, size=(1100, 2)), rng.integers(-5, 6, size=1100)
    ball = scores(Implicit(Matrix.of_doubles(X + float(offset)), svmref.RBF(1)), Rationals.of(beta))
    with mpmath.workdps(200):
        truth = sum(((distances(X) == d) @ beta).astype(object) * mpmath.exp(-d) for d in range(9))
        assert_holds(ball, truth)
    assert np.max(ball.rad) < 1e-10
