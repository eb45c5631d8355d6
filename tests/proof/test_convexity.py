"""Kernel matrices are proven convex, refuted or repaired. The independent checker confirms each outcome."""

import itertools
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import eye_array
from sklearn.metrics import pairwise

import svmref
from svmref import checker
from svmref.arithmetic import cholesky
from svmref.exact import certificate
from svmref.proof import definiteness


def precomputed(K, **options):
    return svmref.Problem(K, np.arange(np.shape(K)[0]) % 2, kernel=svmref.Precomputed(), **options)


def confirm_proof(problem):
    """The checker accepts the proof of convexity alone, so that large cases need no solve."""
    claim = {"kind": "bounds", "lower": "0", "upper": "inf", "scale": "0", "b": "0"}
    svmref.verify(problem.certificate(claim, {"alpha": {}}))


def refutation(problem):
    with pytest.raises(svmref.NotConvex) as caught:
        svmref.solve(problem)
    assert checker.verify(caught.value.certificate()).startswith("not convex")
    return caught.value.witness


def is_semidefinite(K):
    """The characteristic polynomial of a semidefinite matrix has alternating signs."""
    return all((-1) ** k * c >= 0 for k, c in enumerate(sympy.Matrix(K).charpoly().all_coeffs()))


@st.composite
def nearly_singular(draw):
    n, rank = draw(st.integers(2, 6)), draw(st.integers(0, 6))
    X = np.array([[draw(st.integers(-2, 2)) for _ in range(rank)] for _ in range(n)], dtype=object)
    K = X @ X.T + Fraction(0)
    for _ in range(draw(st.integers(0, 3))):
        i, j = draw(st.integers(0, n - 1)), draw(st.integers(0, n - 1))
        change = Fraction(draw(st.integers(-1, 2)), 3 * 10 ** draw(st.sampled_from([0, 9, 15, 30, 90])))
        K[i, j] = K[j, i] = K[i, j] + change
    scale = np.array([Fraction(10) ** draw(st.sampled_from([0, 0, 100, -100])) for _ in range(n)])
    return K * np.outer(scale, scale)


@given(nearly_singular())
def test_exact_matrices_are_decided_exactly(K):
    problem = precomputed(K)
    if is_semidefinite(K):
        assert problem.repair == 0
        confirm_proof(problem)
    else:
        v = refutation(problem)
        assert v @ K @ v < 0


def test_an_indefinite_kernel_gets_a_short_witness():
    K = np.array([[2, 3, -3, 0], [3, 2, 0, -1], [-3, 0, 2, -3], [0, -1, -3, 2]])
    v = refutation(precomputed(K))
    assert v @ K @ v < 0 and set(abs(v)) <= {0, 1, 2}


@pytest.mark.parametrize(
    "K",
    [
        [[1, 1 + 1e-9], [1 + 1e-9, 1]],
        [[1e20, 0, 0], [0, 1.1, 1.2], [0, 1.2, 1.1]],  # a large row excuses no other
        [[10**15, 10**15 + 1], [10**15 + 1, 10**15]],  # integers were not rounded
        [[1e-300, 1e300], [1e300, 1e-300]],
        [[1, 9], [9, -1]],
        [[0, 1], [1, 0]],
        [[0, 1e-200], [1e-200, 1]],
        [[1, 1.5], [np.nextafter(1.5, 2), 1]],
    ],
)
def test_what_rounding_cannot_explain_is_not_convex(K):
    refutation(precomputed(K))


def test_a_singular_corner_does_not_hide_a_witness():
    tiny = Fraction(1, 10**200)
    K = np.array([[1, 1, 0], [1, 1, tiny], [0, tiny, 1]])
    block = definiteness.Submatrix(precomputed(K).X, np.arange(3))
    with pytest.raises(svmref.NotConvex) as caught:
        definiteness._factor(block)
    assert caught.value.witness @ K @ caught.value.witness < 0


def test_an_unlucky_prime_is_noticed():
    prime = sympy.nextprime(2**62)
    K = np.array([[3**100, 3**100], [3**100, 3**100 + prime]])
    assert sorted(precomputed(K).convexity.proof.basis) == [0, 1]


@pytest.mark.parametrize("kind", [int, float, np.float32])
def test_a_singular_matrix_is_never_repaired(kind):
    X = np.random.default_rng(0).integers(-3, 4, size=(60, 4))
    X[7], X[30], X[50] = 0, X[2], X[40]
    X = X if kind is int else (X / 8).astype(kind)
    problem = precomputed(X @ X.T)
    solution = svmref.solve(problem)
    assert solution.exact and problem.repair == 0 and len(problem.convexity.proof.basis) == 4
    assert solution.objective == svmref.solve(svmref.Problem(X, problem.y)).objective
    assert "precomputed kernel" in checker.verify(solution.certificate())


def test_a_barely_definite_matrix_is_never_repaired():
    hilbert = 1 / (1 + np.add.outer(np.arange(12), np.arange(12)))
    assert is_semidefinite([[Fraction(x) for x in row] for row in hilbert])
    problem = precomputed(hilbert)
    assert problem.repair == 0 and cholesky.in_doubles(hilbert) is None
    confirm_proof(problem)


KERNELS = [
    pairwise.linear_kernel,
    pairwise.polynomial_kernel,
    pairwise.rbf_kernel,
    pairwise.cosine_similarity,
]


@pytest.mark.parametrize(
    ("kernel", "kind", "offset"), list(itertools.product(KERNELS, [float, np.float32], [0, 100]))
)
def test_scikit_learns_matrices_are_usable(kernel, kind, offset):
    X = np.random.default_rng(1).normal(offset, size=(80, 2)).astype(kind)
    X[5] = X[4]
    G = kernel(X)
    problem = precomputed(G)
    confirm_proof(problem)
    change = abs(problem.features.design.floats - G)
    assert change.max() == pytest.approx(float(problem.repair), rel=1e-9, abs=0)
    assert (
        change <= np.sqrt(np.outer(G.diagonal(), G.diagonal())) * (2e-5 if kind is np.float32 else 5e-11)
    ).all()


@pytest.mark.parametrize("asymmetric", [False, True])
def test_a_repair_is_reported(asymmetric):
    X = np.random.default_rng(2).normal(size=(12, 2))
    G = X @ X.T + asymmetric * np.eye(12)
    G[0, 1] *= 1 + asymmetric * 2.0**-50
    problem = precomputed(G)
    solution = svmref.solve(problem)
    assert not solution.exact and 0 < problem.repair < 1e-12
    assert (problem.features.design.floats.diagonal() == G.diagonal()).all() == asymmetric
    assert "REPAIRED" in svmref.verify(solution.certificate())
    certificate.confirm_data(solution.certificate(), G, problem.labels)


@pytest.mark.parametrize("entry", [0.5 + 1e-9, 0, Fraction(1, 2) + Fraction(1, 10**30)])
def test_asymmetry_is_bad_input(entry):
    with pytest.raises(svmref.BadInput, match=r"not symmetric.*K\[1, 2\] is 0.5 and K\[2, 1\]"):
        svmref.solve(precomputed([[1.1, 0, 0], [0, 1, 0.5], [0, entry, 1]]))


def test_rows_without_weight_take_no_part():
    problem = precomputed([[2, 1, 7], [1, 2, 0], [5, 9, -1]], sample_weight=[1, 1, 0], C=math.inf)
    assert checker.verify(svmref.solve(problem).certificate()).startswith("optimal, with objective 1 ")


def test_zero_and_sparse_matrices():
    confirm_proof(precomputed(np.zeros((3, 3))))
    assert precomputed(eye_array(300)).repair == 0
    with pytest.raises(svmref.TooLarge, match="8,192"):
        svmref.solve(precomputed(eye_array(10**5)))


def test_a_polynomial_with_a_negative_coef0_takes_the_test():
    kernel = svmref.Polynomial(3, 1, -1)
    refutation(svmref.Problem([[1], [2], [3]], [0, 1, 1], kernel=kernel))
    solution = svmref.solve(svmref.Problem([[2, 0], [0, 2]], [0, 1], kernel=kernel))
    assert solution.objective == Fraction(1, 28)  # K = [[27, −1], [−1, 27]]
    assert checker.verify(solution.certificate()).startswith("optimal")


def test_a_sigmoid_takes_the_test():
    x = [1, 2, 3]
    with pytest.raises(svmref.NotConvex) as caught:
        _ = svmref.Problem(x, [0, 1, 1], kernel=svmref.Sigmoid()).repair
    v = caught.value.witness
    with mpmath.workdps(50):
        assert sum(int(v[i] * v[j]) * mpmath.tanh(x[i] * x[j]) for i in range(3) for j in range(3)) < -1e-9
    assert svmref.verify(caught.value.certificate()).startswith("not convex")
    assert 0 < svmref.Problem(np.eye(2), [0, 1], kernel=svmref.Sigmoid()).repair < 1e-14


@given(st.integers(2, 8), st.integers(0, 10**6), st.floats(-4, 4))
def test_a_factor_in_doubles_is_a_proof_at_the_edge(n, seed, multiple):
    X = np.random.default_rng(seed).normal(size=(n, n - 1))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    A = X @ X.T + multiple * cholesky.shift(n) * np.eye(n)
    L = cholesky.in_doubles(A)
    assert L is not None or multiple < 1.5
    if L is not None:
        exact = np.vectorize(Fraction, otypes=[object])
        R = exact(A) - exact(L) @ exact(L).T
        assert all(R[i, i] >= (n - 1) * abs(R[i, j]) for i in range(n) for j in range(n) if i != j)


def test_a_wrong_factor_from_lapack_is_not_believed(monkeypatch):
    monkeypatch.setattr(np.linalg, "cholesky", lambda A: np.eye(len(A)) * (1 - 1e-14))
    assert cholesky.in_doubles(np.array([[1, 1.5], [1.5, 1]])) is None


def test_a_repair_that_lifts_a_diagonal_entry_past_a_power_of_two():
    x = np.array([[0.1, 0.7], [0.5, 0.5], [0.3, 0.2], [0.9, 0.1], [0.6, 0.3], [0.7, 0.1], [0.2, 0.3]])
    K = x @ x.T
    np.fill_diagonal(K, np.where(abs(K.diagonal() - 0.5) < 1e-9, np.nextafter(0.5, 0), K.diagonal()))
    solution = svmref.solve(svmref.Problem(K, [0, 1, 0, 1, 0, 1, 0], kernel=svmref.Precomputed()))
    assert 0 < solution.problem.repair < 1e-12 and "REPAIRED" in svmref.verify(solution.certificate())


def test_underflow_is_no_witness():
    with pytest.raises(svmref.TooLarge, match="too small"):
        svmref.solve(svmref.Problem([1.1e-160, 2.3e-160], [-1, 1], kernel=svmref.Sigmoid(0.01)))
