"""An answer that is right for the rows must not fail for their rounded kernel matrix. A wrong one must."""

import numpy as np
import pytest
from sklearn.svm import SVC

import svmref


def precomputed(X, y, C=1, kind=float):
    return svmref.Problem((X @ X.T).astype(kind), y, C, kernel=svmref.Precomputed())


def test_a_negative_row_between_two_positive_ones_has_w_zero():
    rng, y = np.random.default_rng(0), [1, -1, 1]
    for x in [np.array([1.1, 5.3, 9.7]), *np.sort(rng.uniform(0, 10, (60, 3)))]:
        share = (x[1] - x[0]) / (x[2] - x[0])  # the negative row is this mixture of the other two
        svmref.audit(precomputed(x[:, None], y), alpha=[1 - share, 1, share], b=1).assert_passed()
        K = np.outer(x, x)
        svmref.audit_estimator(SVC(kernel="precomputed", tol=1e-6).fit(K, y), K, y).assert_passed()


@pytest.mark.parametrize("kind", [float, np.float32])
@pytest.mark.parametrize("C", [1e-3, 1, 1e3, 1e6])
def test_the_exact_optimum_of_the_rows_never_fails(kind, C):
    rng = np.random.default_rng(1)
    for _ in range(12):
        N, d = rng.integers(3, 30), rng.integers(1, 4)
        X = rng.normal(rng.choice([0, 5, 100]), size=(N, d))
        y = np.r_[-1, 1, rng.choice([-1, 1], N - 2, p=[0.2, 0.8])]
        optimum = svmref.solve(svmref.Problem(X, y, C))
        report = svmref.audit(precomputed(X, y, C, kind), alpha=optimum.alpha, b=optimum.b, diagnose=False)
        assert report.verdict != "fail", report


@pytest.mark.parametrize(("kind", "factor"), [(float, 0.97), (np.float32, 0.5)])
def test_wrong_answers_still_fail(kind, factor):
    rng = np.random.default_rng(2)
    y = rng.choice([-1, 1], 100)
    X = rng.normal(size=(100, 5)) + y[:, None] / 2
    optimum, problem = svmref.solve(svmref.Problem(X, y)).floats(), precomputed(X, y, kind=kind)
    assert svmref.audit(problem, alpha=optimum.alpha, b=optimum.b).passed
    assert svmref.audit(problem, alpha=optimum.alpha * factor, b=optimum.b).verdict == "fail"
    assert svmref.audit(problem, alpha=optimum.alpha, b=optimum.b + 4 * (1 - factor)).verdict == "fail"


def test_a_matrix_of_short_binary_fractions_is_taken_as_exact():
    problem = precomputed(np.array([[0.25], [0.5], [1.25]]), [-1, -1, 1], C=2**20)
    optimum = svmref.solve(problem).floats()
    assert svmref.audit(problem, alpha=optimum.alpha * 1.02, b=optimum.b * 1.02).verdict == "fail"


def test_doubt_about_the_matrix_is_no_pass():
    problem = precomputed(np.array([[100.0], [100.003]]), [-1, 1], 1e-4, np.float32)
    assert svmref.audit(problem, alpha=[0, 0], b=0).verdict == "undecided"  # the rows need α = C


def test_a_float32_matrix_that_rounding_has_made_whole():
    X, y = np.array([[3001.1], [3002.2]]), [-1, 1]
    optimum = svmref.solve(svmref.Problem(X, y, 100))
    assert (
        svmref.audit(precomputed(X, y, 100, np.float32), alpha=optimum.alpha, b=optimum.b).verdict != "fail"
    )


@pytest.mark.parametrize(
    ("last_row", "alpha"), [([0, 0, -(10**6)], [2e-4, 2e-4, 1.5e-6]), ([10**9, 0, 1], [1e-3, 1e-3, 1e-9])]
)
def test_a_row_of_no_weight_cannot_hide_an_error(last_row, alpha):
    K = [[1, 0, last_row[0]], [0, 1, 0], last_row]
    problem = svmref.Problem(K, [-1, 1, 1], 1e-3, [1, 1, 0], kernel=svmref.Precomputed())
    assert svmref.audit(problem, alpha=[1e-3, 1e-3, 0], b=0).passed
    assert svmref.audit(problem, alpha=alpha, b=0).verdict == "fail"
